//! Tables of several shapes, drawn afresh for each run.

use rand::{RngExt, SeedableRng};

#[derive(serde::Serialize)]
pub struct Shape {
    pub name: &'static str,
    pub rows: usize,
    predictors: usize,
    /// Of the category `g`, which is in the model if it has more than one.
    levels: usize,
}

pub const SHAPES: [Shape; 5] = [
    Shape { name: "small", rows: 200, predictors: 3, levels: 1 },
    Shape { name: "class", rows: 5000, predictors: 10, levels: 1 },
    Shape { name: "tall", rows: 1_000_000, predictors: 10, levels: 1 },
    Shape { name: "wide", rows: 5000, predictors: 200, levels: 1 },
    Shape { name: "levels", rows: 5000, predictors: 3, levels: 300 },
];

impl Shape {
    pub fn with_rows(&self, rows: usize) -> Self {
        Self { rows, ..*self }
    }

    /// The right-hand side of its model.
    pub fn terms(&self) -> String {
        let terms = (1..=self.predictors).map(|j| format!("x{j}")).chain((self.levels > 1).then(|| "g".into()));
        terms.collect::<Vec<_>>().join("+")
    }

    /// A response, its predictors, an instrument `z`, weights `w`, a 0/1 response `d` and clusters `c`.
    pub fn csv(&self, seed: u64) -> String {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut text = format!("y,{},z,w,d,c\n", self.terms().replace('+', ","));
        for _ in 0..self.rows {
            let x: Vec<f64> = (0..self.predictors).map(|_| random.random_range(20.0..80.0)).collect();
            let (noise, level): (f64, _) =
                (random.sample(rand_distr::StandardNormal), random.random_range(0..self.levels));
            let y = 100.0 + x.iter().take(10).sum::<f64>() / 3.0 + (level % 7) as f64 + 8.0 * noise;
            text.extend([y].iter().chain(&x).map(|value| format!("{value:.4},")));
            text.extend((self.levels > 1).then(|| format!("place {level},")));
            let (z, d) = (x[0] + random.random_range(0.0..40.0), u8::from(random.random_range(-100.0..200.0) < x[0]));
            text += &format!("{z:.4},{},{d},{}\n", random.random_range(1..5), random.random_range(0..500));
        }
        text
    }
}

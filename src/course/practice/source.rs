//! The data of a problem: made up, or some rows of the user's own.

use crate::model::Model;
use crate::numeric::display::{self, trimmed};
use crate::simulate::{self, Draws, Sample};
use crate::view::{Block, Cell, Grid, Row};
use crate::working::{Notation, Term, known};

/// A name, a mean and a standard deviation.
type Variable = (&'static str, f64, f64);

/// What the rows are, then the response and three predictors.
#[rustfmt::skip]
const STORIES: [(&str, [Variable; 4]); 5] = [
    ("shops", [("sales", 90.0, 18.0), ("adverts", 12.0, 3.0), ("floor_area", 60.0, 12.0), ("staff", 14.0, 3.0)]),
    ("flats", [("rent", 950.0, 170.0), ("size", 65.0, 14.0), ("floor", 9.0, 2.0), ("windows", 8.0, 2.0)]),
    ("students", [("mark", 62.0, 9.0), ("hours", 16.0, 4.0), ("classes", 24.0, 4.0), ("sleep", 49.0, 5.0)]),
    ("fields", [("harvest", 48.0, 8.0), ("fertiliser", 20.0, 5.0), ("rain", 55.0, 10.0), ("sunshine", 30.0, 5.0)]),
    ("workers", [("pay", 26.0, 5.0), ("schooling", 13.0, 2.5), ("experience", 18.0, 4.5), ("training", 10.0, 2.5)]),
];

pub struct Source<'a> {
    pub draws: Draws,
    own: Option<&'a Model>,
    pub notation: Notation,
    /// What the rows of the last sample are.
    pub rows: &'static str,
}

/// A value as a problem prints it. Its solution uses that, as the student must.
pub fn printed(value: f64, digits: usize) -> f64 {
    crate::numeric::display::rounded(value, digits)
}

pub fn shown(value: f64) -> String {
    trimmed(value, 8)
}

impl<'a> Source<'a> {
    pub fn new(seed: u64, stream: usize, own: Option<&'a Model>, notation: Notation) -> Self {
        Self { draws: Draws::new(seed, stream, 0), own, notation, rows: "rows of your data" }
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.draws.whole(0, choices.len() as i32 - 1) as usize]
    }

    fn some_of(&mut self, mut all: Vec<usize>, count: usize) -> Vec<usize> {
        let mut chosen: Vec<usize> = (0..count.min(all.len()))
            .map(|_| all.swap_remove(self.draws.whole(0, all.len() as i32 - 1) as usize))
            .collect();
        chosen.sort_unstable();
        chosen
    }

    /// With rows and predictors in these ranges, as far as the data has them.
    pub fn sample(&mut self, rows: (i32, i32), predictors: (i32, i32)) -> Sample {
        let (n, k) = (self.draws.whole(rows.0, rows.1) as usize, self.draws.whole(predictors.0, predictors.1) as usize);
        if let Some(model) = self.own {
            let rows: Vec<u32> =
                self.some_of((0..model.fit.n).collect(), n).into_iter().map(|i| model.rows()[i]).collect();
            let columns = self
                .some_of(model.slopes(), k)
                .into_iter()
                .map(|j| (display::shortened(model.label(j), 30), model.product(j).at(&rows)));
            return std::iter::once((model.design.response.name.clone(), model.design.response.values.at(&rows)))
                .chain(columns)
                .collect();
        }
        let (rows, variables) = self.one_of(&STORIES);
        let (shared, strength) = (self.one_of(&[0.5, 1.0, 2.0, 4.0f64]), self.one_of(&[0.2, 0.4, 0.6, 0.9]));
        let mut columns = vec![Vec::new(); k + 1];
        for _ in 0..n {
            let common = self.draws.normal();
            let x: Vec<f64> = (0..k).map(|_| (shared * common + self.draws.normal()) / shared.hypot(1.0)).collect();
            let y = strength * x.iter().sum::<f64>() / k as f64 + 0.6 * self.draws.normal();
            columns
                .iter_mut()
                .zip(std::iter::once(y).chain(x))
                .zip(variables)
                .for_each(|((column, z), (_, mean, sd))| column.push((mean + sd * z).round().max(1.0)));
        }
        self.rows = rows;
        variables.into_iter().map(|variable| variable.0.into()).zip(columns).collect()
    }

    /// A fit with something left to test.
    pub fn model(&mut self, rows: (i32, i32), predictors: (i32, i32)) -> Option<Model> {
        let model = simulate::fitted(&self.sample(rows, predictors), true).ok()?;
        (model.fit.redundant.is_empty() && model.fit.df() > 2 && !model.fit.is_exact()).then_some(model)
    }

    /// "sales is regressed on adverts and staff, with an intercept, for 24 shops."
    pub fn setting(&self, model: &Model) -> String {
        let predictors = display::listed(model.slopes().into_iter().map(|j| model.label(j)));
        format!(
            "For {} {}, {} is regressed on {predictors}, with an intercept.",
            model.fit.n, self.rows, model.design.response.name
        )
    }

    /// The step to the residual degrees of freedom, in the book's k.
    pub fn df(&self, model: &Model) -> crate::working::Step {
        let k: Term = known("k", self.notation.k(model.fit.rank(), true) as f64);
        crate::working::laws::residual_df(self.notation, known("n", model.fit.n as f64), k, true)
    }
}

pub fn table<H: Into<Cell>>(
    name: &str,
    head: impl IntoIterator<Item = H>,
    rows: impl IntoIterator<Item = (String, Vec<String>)>,
) -> Block {
    Grid::new(name, head, rows.into_iter().map(|(label, cells)| Row::new(label, cells.into_iter().map(Cell::from))))
        .into()
}

//! Random numbers that depend only on the seed, the sample and the purpose.
//!
//! Each has a stream of its own, so a change of setting reuses the same draws, and more rows only add to them.

use crate::numeric::{dot, norm, sample};
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal, StudentT};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Draws(Xoshiro256PlusPlus);

/// Each has mean 0 and variance 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Normal,
    /// Exponential.
    Skewed,
    /// Student's t on 5 degrees of freedom.
    Heavy,
}

impl Draws {
    /// Samples count from 1; what is the same in all of them is drawn as sample 0.
    pub fn new(seed: u64, sample: usize, stream: u8) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed << 32 ^ (sample as u64) << 8 ^ u64::from(stream)))
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn normals(mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.normal()).collect()
    }

    pub fn shaped(&mut self, shape: Shape) -> f64 {
        match shape {
            Shape::Normal => self.normal(),
            Shape::Skewed => self.0.sample::<f64, _>(Exp1) - 1.0,
            Shape::Heavy => StudentT::new(5.0).map_or(0.0, |t| self.0.sample(t)) * 0.6f64.sqrt(),
        }
    }

    /// From `low` to `high`, both included.
    pub fn whole(&mut self, low: i32, high: i32) -> i32 {
        self.0.random_range(low..=high)
    }
}

/// Bell-shaped columns with a mean of exactly 0, a standard deviation of exactly 1, and no correlation at all.
pub fn predictors(seed: u64, rows: usize, count: usize) -> Vec<Vec<f64>> {
    let (mut columns, length) = (Vec::<Vec<f64>>::new(), (rows as f64 - 1.0).sqrt());
    for stream in 0..count {
        let mut column = sample::deviations(&Draws::new(seed, 0, stream as u8).normals(rows));
        for other in &columns {
            let overlap = dot(&column, other) / (length * length);
            column.iter_mut().zip(other).for_each(|(x, other)| *x -= overlap * other);
        }
        let scale = length / norm(&column);
        columns.push(column.iter().map(|x| x * scale).collect());
    }
    columns
}

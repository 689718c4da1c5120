//! How a response arises at fixed predictors: a true mean for each row, and an error about it.

use super::{Draws, Shape};

#[derive(Clone, Debug, Default)]
pub struct Process {
    pub mean: Vec<f64>,
    /// Each row's error's standard deviation.
    pub spread: Vec<f64>,
    pub shape: Shape,
    /// The correlation of each error with the one before.
    pub rho: f64,
    /// The rows in time order.
    pub order: Vec<usize>,
}

impl Process {
    /// With independent normal errors of one spread.
    pub fn new(mean: impl IntoIterator<Item = f64>, spread: f64) -> Self {
        let mean = Vec::from_iter(mean);
        Self { spread: vec![spread; mean.len()], order: (0..mean.len()).collect(), mean, ..Self::default() }
    }

    /// Makes the spread go with `pattern`, and keeps its root mean square.
    pub fn uneven(self, pattern: &[f64]) -> Self {
        let scale = crate::numeric::norm(&self.spread) / crate::numeric::norm(pattern);
        Self { spread: pattern.iter().map(|share| share * scale).collect(), ..self }
    }

    pub fn fill(&self, mut draws: Draws, y: &mut [f64]) {
        let (mut error, mut fresh) = (0.0, 1.0);
        let later = (1.0 - self.rho * self.rho).sqrt();
        for &i in &self.order {
            error = self.rho * error + fresh * draws.shaped(self.shape);
            (y[i], fresh) = (self.mean[i] + self.spread[i] * error, later);
        }
    }

    pub fn response(&self, draws: Draws) -> Vec<f64> {
        let mut y = self.mean.clone();
        self.fill(draws, &mut y);
        y
    }

    /// The exact mean and standard deviation of Σaᵢyᵢ.
    pub fn moments(&self, multiples: &[f64]) -> (f64, f64) {
        let (mut carried, mut variance) = (0.0, 0.0);
        for own in self.order.iter().map(|&i| multiples[i] * self.spread[i]) {
            variance += own * (own + 2.0 * carried);
            carried = self.rho * (carried + own);
        }
        (crate::numeric::dot(multiples, &self.mean), variance.sqrt())
    }
}

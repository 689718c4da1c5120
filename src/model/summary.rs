//! How well a model fits, and the size of each coefficient.

use super::{Estimate, Fit, Inference, Test};
use crate::numeric::{Distribution, finite, norm};
use std::f64::consts::TAU;

/// Sums of squares, about the mean if there is an intercept and about 0 if not. One that overflows is none.
#[derive(Clone, Debug)]
pub struct Anova {
    pub model: (Option<f64>, usize),
    pub residual: (Option<f64>, usize),
    pub total: (Option<f64>, usize),
    /// The classical F.
    pub f: Option<Test>,
}

#[derive(Clone, Debug, Default)]
pub struct Goodness {
    /// Uncentred if there is no intercept.
    pub r_squared: Option<f64>,
    pub adjusted: Option<f64>,
    /// For a model with no intercept whose columns can make one.
    pub centred: Option<f64>,
    pub aic: Option<f64>,
    pub bic: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Coefficient {
    pub estimate: Option<Estimate>,
    /// b·sd(x)/sd(y).
    pub standardized: Option<f64>,
}

impl Fit {
    /// √(explained sum of squares). It is 0 if what is explained is only rounding error.
    pub fn explained_length(&self) -> f64 {
        let slopes = &self.estimates[usize::from(self.intercept)..];
        if slopes.iter().flatten().all(|&slope| slope == 0.0) {
            0.0
        } else {
            norm(&self.effects[usize::from(self.intercept)..])
        }
    }

    /// Explained over total; none if the response does not vary.
    pub fn r_squared(&self) -> Option<f64> {
        let explained = self.explained_length();
        finite((explained / explained.hypot(self.residual_length)).powi(2)).filter(|_| self.response_spread > 0.0)
    }

    pub fn anova(&self) -> Anova {
        let (explained, slopes) = (self.explained_length(), self.rank() - usize::from(self.intercept));
        let squared = |length: f64| finite(length * length).filter(|&square| square > 0.0 || length == 0.0);
        let f = self.sigma().and_then(|sigma| finite((explained / sigma).powi(2) / slopes as f64));
        Anova {
            model: (squared(explained), slopes),
            residual: (squared(self.residual_length), self.df()),
            total: (squared(explained.hypot(self.residual_length)), slopes + self.df()),
            f: f.map(|f| Test::upper(f, Distribution::F(slopes as f64, self.df() as f64))),
        }
    }

    pub fn goodness(&self) -> Goodness {
        let (n, r_squared) = (self.cases as f64, self.r_squared());
        let adjust = |r_squared: f64| 1.0 - (1.0 - r_squared) * (n - f64::from(self.intercept)) / self.df() as f64;
        // R's: the full normal likelihood, counting the error variance as a parameter.
        let deviance = deviance(n, self.residual_length) - self.log_weight;
        let criterion = |penalty: f64| finite(deviance + penalty * (self.rank() + 1) as f64);
        Goodness {
            r_squared,
            adjusted: r_squared.map(adjust).and_then(finite),
            centred: finite(1.0 - (self.residual_length / self.response_spread).powi(2))
                .filter(|_| !self.intercept && self.spans_constant),
            aic: criterion(2.0),
            bic: criterion(n.ln()),
        }
    }

    /// 1/(1 − Rⱼ²) = Σ(x − x̄)² × [(X′X)⁻¹]ⱼⱼ, which needs an intercept.
    pub fn vif(&self, coefficient: usize) -> Option<f64> {
        let weights = self.weights_of(coefficient).filter(|_| self.intercept && coefficient > 0)?;
        finite((norm(weights) * self.spreads[coefficient]).powi(2).max(1.0))
    }
}

impl Inference<'_> {
    pub fn coefficients(&self) -> Vec<Coefficient> {
        let fit = &self.model.fit;
        let coefficient = |j: usize| {
            let slope = fit.estimates[j].filter(|_| (!fit.intercept || j > 0) && self.model.is_ordinary());
            Coefficient {
                estimate: self.coefficient(j),
                standardized: slope.and_then(|b| finite(b * fit.spreads[j] / fit.response_spread)),
            }
        };
        (0..fit.estimates.len()).map(coefficient).collect()
    }
}

/// −2 log L of `n` normal errors of one spread, from the length of their residuals.
pub fn deviance(n: f64, residual_length: f64) -> f64 {
    n * (TAU.ln() + 2.0 * residual_length.ln() - n.ln() + 1.0)
}

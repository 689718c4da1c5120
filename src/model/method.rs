//! What a model keeps when it is not plain least squares.
//!
//! Nearly every estimator ends in a least-squares problem on changed columns, its working regression. That supplies the
//! whitened coordinates, so covariances, tests, contrasts and predictions are the same code for them all.

use super::{Covariance, Effort, Estimator, Fit, Model};
use crate::data::Table;
use crate::formula::{Matrix, Product};
use crate::numeric::{Applies, Distribution};
use std::any::Any;

/// A regression with a column for every coefficient, the intercept too.
pub struct Working {
    pub fit: Fit,
    pub matrix: Matrix,
    pub y: Product,
    /// Those that the standard errors rest on.
    pub residuals: Vec<f64>,
}

impl Working {
    pub async fn new(matrix: Matrix, y: Product, effort: Effort) -> Applies<Self> {
        let fit = Fit::new(&matrix, false, &y, effort).await?;
        Ok(Self { residuals: fit.residuals(&matrix, &y), fit, matrix, y })
    }
}

/// The curve from an index Xb to a probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Logit,
    Probit,
}

impl Link {
    pub fn probability(self, index: f64) -> f64 {
        match self {
            Self::Logit => 1.0 / (1.0 + (-index).exp()),
            Self::Probit => Distribution::Normal.below(index),
        }
    }

    pub fn density(self, index: f64) -> f64 {
        if self == Self::Logit { self.split(index).2 } else { Distribution::Normal.density(index) }
    }

    /// The probabilities of an event and of none, each to full precision, and the density.
    pub fn split(self, index: f64) -> (f64, f64, f64) {
        let less = self.probability(-index.abs());
        let density = if self == Self::Logit { less * (1.0 - less) } else { self.density(index) };
        if index < 0.0 { (less, 1.0 - less, density) } else { (1.0 - less, less, density) }
    }
}

/// A model that is not Xb: for a table of inputs, its value in each row, and its derivative by each coefficient.
pub type Curve = Box<dyn Fn(&Table) -> Option<(Vec<f64>, Matrix)>>;

#[derive(Default)]
pub struct Method {
    pub estimator: Estimator,
    pub working: Option<Working>,
    /// For each row used: its weight, and how many cases it stands for.
    pub weights: Option<Vec<f64>>,
    pub counts: Option<Vec<f64>>,
    pub curve: Option<Curve>,
    /// In place of the working regression's.
    pub covariance: Option<Applies<Covariance>>,
    /// What else the estimator found, in a type of its own.
    pub detail: Option<Box<dyn Any>>,
}

impl Model {
    pub fn is_ordinary(&self) -> bool {
        self.method.estimator == Estimator::Ordinary
    }

    /// Whether it makes a sum of squares of y − Xb least, weighted or not, so that R² and the ANOVA table apply.
    pub fn is_least_squares(&self) -> bool {
        use Estimator::*;
        matches!(self.method.estimator, Ordinary | Weighted | Frequency | Percentage | Feasible)
    }

    /// Whether a new case would have the error spread s.
    pub fn has_one_spread(&self) -> bool {
        use Estimator::*;
        self.method.weights.is_none()
            && matches!(self.method.estimator, Ordinary | Frequency | Instrumental | Nonlinear | Bayesian)
    }

    /// Whether s measures its errors, or those of its working regression.
    pub fn has_sigma(&self) -> bool {
        self.link().is_none() && self.method.covariance.is_none()
    }

    pub fn link(&self) -> Option<Link> {
        if let Estimator::Binary(link) = self.method.estimator { Some(link) } else { None }
    }

    /// Whether its prediction is Xb.
    pub fn is_linear(&self) -> bool {
        self.link().is_none() && self.method.curve.is_none()
    }

    pub fn detail<T: Any>(&self) -> Option<&T> {
        self.method.detail.as_ref()?.downcast_ref()
    }

    /// The rows used, each as often as its frequency.
    pub fn cases(&self) -> usize {
        if self.method.counts.is_some() { self.fit.cases } else { self.fit.n }
    }

    /// How many cases the i-th row used stands for.
    pub fn count(&self, i: usize) -> f64 {
        self.method.counts.as_ref().map_or(1.0, |counts| counts[i])
    }

    /// Its weight times its frequency.
    pub fn weight(&self, i: usize) -> f64 {
        self.count(i) * self.method.weights.as_ref().map_or(1.0, |weights| weights[i])
    }

    /// The fit, the columns and the residuals that standard errors rest on.
    pub fn working(&self) -> (&Fit, &Matrix, &[f64]) {
        match &self.method.working {
            Some(working) => (&working.fit, &working.matrix, &working.residuals),
            None => (&self.fit, &self.design.matrix, &self.residuals),
        }
    }

    /// The leverage of one case of each row, in the working regression.
    pub fn working_leverage(&self) -> std::borrow::Cow<'_, [f64]> {
        let Some(working) = &self.method.working else { return self.leverage().into() };
        working.fit.leverage(&working.matrix).iter().enumerate().map(|(i, h)| h / self.count(i)).collect()
    }
}

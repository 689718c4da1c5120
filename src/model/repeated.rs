//! One design fitted to many responses. Its factorisation is made once, so each fit is a few dot products.

use super::Model;
use crate::numeric::dot;

pub struct Repeated {
    model: Model,
    q: Vec<Vec<f64>>,
}

impl Repeated {
    pub fn new(model: Model) -> Self {
        Self { q: model.whitened(), model }
    }

    /// The model with the estimates, sums of squares and residuals of this response, which is all that a covariance
    /// or a test needs. Its table and its predictions remain those of the first.
    pub fn fit(&mut self, y: &[f64]) -> &Model {
        let Model { fit, residuals, seconds, .. } = &mut self.model;
        seconds.get_mut().clear();
        residuals.copy_from_slice(y);
        for (effect, column) in fit.effects.iter_mut().zip(&self.q) {
            *effect = dot(column, residuals);
            residuals.iter_mut().zip(column).for_each(|(e, u)| *e -= *effect * u);
        }
        fit.residual_length = dot(residuals, residuals).sqrt();
        for (&j, weights) in fit.kept.iter().zip(&fit.weights) {
            fit.estimates[j] = Some(dot(weights, &fit.effects));
        }
        &self.model
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The a for which a coefficient's estimate is Σaᵢyᵢ.
    pub fn multiples(&self, coefficient: usize) -> Vec<f64> {
        self.model.fit.along(
            &self.model.design.matrix,
            self.model.fit.weights_of(coefficient).unwrap_or(&vec![0.0; self.q.len()]),
        )
    }
}

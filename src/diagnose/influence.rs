//! How unusual each row is, and how much the fit leans on it.

use crate::model::Model;
use crate::numeric::{dot, finite, norm};

/// A measure is none where it does not apply: in an exact fit, or for a row with leverage 1.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    pub leverage: f64,
    /// The squared distance from the predictors' means, (n − 1)(h − 1/n).
    pub mahalanobis: Option<f64>,
    /// r = e / (s√(1 − h)).
    pub standardized: Option<f64>,
    /// The same, with s from the fit without this row.
    pub studentized: Option<f64>,
    /// r²h / (p(1 − h)).
    pub cooks: Option<f64>,
    /// t√(h/(1 − h)).
    pub dffits: Option<f64>,
}

/// For the i-th row used.
pub fn influence(model: &Model, i: usize) -> Influence {
    let (fit, h) = (&model.fit, model.leverage()[i]);
    let (n, df) = (fit.n as f64, fit.df() as f64);
    let standardized = fit.sigma().and_then(|sigma| finite(model.residuals[i] / (sigma * (1.0 - h).sqrt())));
    // If the other rows fit exactly, the row is infinitely far out.
    let studentized =
        standardized.filter(|r| df - r * r > 1e-11 * df).and_then(|r| finite(r * ((df - 1.0) / (df - r * r)).sqrt()));
    let studentized = studentized.filter(|_| df > 1.0);
    Influence {
        leverage: h,
        mahalanobis: fit.spans_constant.then(|| ((n - 1.0) * (h - 1.0 / n)).max(0.0)),
        standardized,
        studentized,
        cooks: standardized.and_then(|r| finite(r * r * h / (fit.rank() as f64 * (1.0 - h)))),
        dffits: studentized.map(|t| t * (h / (1.0 - h)).sqrt()),
    }
}

/// For each of the ascending `rows` (positions among those used), how far each of the `coefficients` falls without
/// it, in standard errors: (W u)ⱼ / |Wⱼ| × t / √(1 − h).
pub fn dfbetas(model: &Model, rows: &[usize], coefficients: &[usize]) -> Vec<Vec<Option<f64>>> {
    let mut matrix = model.design.matrix.clone();
    matrix.rows = rows.iter().map(|&i| model.rows()[i]).collect::<Vec<_>>().into();
    let direction = |&j: &usize| model.fit.weights_of(j).map(|weights| (weights, norm(weights)));
    let directions: Vec<_> = coefficients.iter().map(direction).collect();
    let of_row = |(&i, u): (&usize, Vec<f64>)| {
        let Influence { leverage, studentized, .. } = influence(model, i);
        let change =
            |(weights, length): (&[f64], f64)| Some(dot(weights, &u) / length * studentized? / (1.0 - leverage).sqrt());
        directions.iter().map(|direction| direction.and_then(change)).collect()
    };
    rows.iter().zip(model.fit.whiten(&matrix)).map(of_row).collect()
}

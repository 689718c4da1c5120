//! Least squares with weights that are given, or made from the response or the residuals.

use super::refuse;
use crate::formula::{Mistake, Product};
use crate::model::{Effort, Fit, Model, Working};

/// Makes Σwe² least.
pub async fn fit(model: Model, effort: Effort) -> Result<Model, Mistake> {
    let (matrix, y) = model.scaled(&model.design.y(), &model.roots());
    let mut model = model.adopt(Working::new(matrix, y, effort).await?)?;
    let total = |value: &dyn Fn(usize) -> f64| (0..model.fit.n).map(value).sum::<f64>();
    let y = model.response();
    let mean = total(&|i| model.weight(i) * y[i]) / total(&|i| model.weight(i));
    let log_weight = total(&|i| model.count(i) * (model.weight(i) / model.count(i)).ln());
    (model.fit.response_mean, model.fit.log_weight) = (mean, log_weight);
    Ok(model)
}

/// Tofallis's: weights 1/y² make Σ(e/y)² least.
pub async fn percentage(mut model: Model, effort: Effort) -> Result<Model, Mistake> {
    let weights: Vec<f64> = model.response().iter().map(|y| y.powi(-2)).collect();
    if let Some(i) = weights.iter().position(|weight| !weight.is_normal()) {
        let (name, value) = (&model.design.response.name, model.design.response.brief(model.response()[i]));
        return refuse(format!(
            "A miss cannot be a percentage of {value}, which {name} is in row {}.",
            model.row_id(i)
        ));
    }
    model.method.weights = Some(weights);
    fit(model, effort).await
}

/// Regresses log e² on the predictors and a constant, which takes up y's units, and weights by 1/exp(fitted).
pub async fn feasible(model: Model, effort: Effort) -> Result<Model, Mistake> {
    let mut model = if model.method.counts.is_some() { fit(model, effort).await? } else { model };
    model.has_residuals()?;
    let floor = 1e-11 * crate::numeric::norm(&model.residuals) / (model.fit.n as f64).sqrt();
    if let Some(i) = model.residuals.iter().position(|e| e.abs() <= floor) {
        let row = model.row_id(i);
        return refuse(format!(
            "Feasible GLS takes the log of each squared residual, and row {row} is fitted exactly."
        ));
    }
    let logs = model.column(model.residuals.iter().map(|e| 2.0 * e.abs().ln()).collect());
    let (roots, mut columns) = (model.roots(), model.changed(|j| model.product(j)));
    columns.extend((!model.fit.intercept).then(Product::default));
    let scaled = model.design.matrix.with(columns.iter().map(|column| column.times(&roots)).collect());
    let variance = Fit::new(&scaled, false, &logs.times(&roots), effort).await?;
    model.method.weights =
        Some(variance.values(&model.design.matrix.with(columns)).iter().map(|log| (-log).exp()).collect());
    fit(model, effort).await
}

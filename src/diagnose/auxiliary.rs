//! A second regression, on the model's rows, that a test rests on.

use crate::formula::Product;
use crate::model::{Effort, Fit, Model, Test};
use crate::numeric::{Applies, Distribution, because};
use foldhash::quality::FixedState;
use std::hash::BuildHasher;

#[derive(Clone, Debug)]
pub struct Auxiliary {
    pub response: String,
    /// One for each coefficient.
    pub labels: Vec<String>,
    pub y: Product,
    pub columns: Vec<Product>,
    pub fit: Fit,
    pub test: Test,
}

pub(super) type Columns = Vec<(String, Product)>;

/// The model's own predictors that have an estimate.
pub(super) fn predictors(model: &Model) -> Columns {
    let design = &model.design;
    model
        .kept_columns()
        .into_iter()
        .map(|at| (design.columns[at].label.clone(), design.matrix.columns[at].clone()))
        .collect()
}

/// Residuals in their own units, unless their squares would overflow or vanish. No test depends on the units.
pub(super) fn safe_residuals(model: &Model) -> Vec<f64> {
    let length = model.fit.residual_length;
    let scale = if (1e-70..1e70).contains(&length) { 1.0 } else { length };
    model.residuals.iter().map(|e| e / scale).collect()
}

/// Fitted values in standard units, whose powers are far from collinear. They are centred only if that changes no test.
pub(super) fn standard_fitted(model: &Model) -> Applies<Product> {
    let fit = &model.fit;
    let centre = if fit.spans_constant { fit.response_mean } else { 0.0 };
    let fitted: Vec<f64> = model.fitted().iter().map(|value| value - centre).collect();
    let length = crate::numeric::norm(&fitted);
    if length <= 1e-7 * fit.response_spread {
        return because("The fitted values are all the same, so there is no pattern to look for.");
    }
    let scale = length / (fit.n as f64).sqrt();
    Ok(model.spread(fitted.iter().map(|value| value / scale).collect()).into())
}

/// Fits a named response on the columns, and makes `test` of that fit. `order` is the time order, if the columns
/// depend on one.
pub(super) async fn regress(
    model: &Model,
    intercept: bool,
    columns: Columns,
    (response, y): (&str, Product),
    order: &[usize],
    test: impl FnOnce(&Fit) -> Applies<Test>,
) -> Applies<Auxiliary> {
    model.has_residuals()?;
    let (labels, columns): (Vec<String>, Vec<Product>) = columns.into_iter().unzip();
    let name = format!("{response} on {labels:?} in order {}", FixedState::default().hash_one(order));
    let known = model.seconds.borrow().iter().find(|(own, _)| *own == name).map(|(_, fit)| fit.clone());
    let fit = match known {
        Some(fit) => fit,
        None => {
            let fit = Fit::new(&model.design.matrix.with(columns.clone()), intercept, &y, Effort::Quick).await?;
            model.seconds.borrow_mut().push((name, fit.clone()));
            fit
        }
    };
    if fit.df() == 0 {
        return because("There are too few rows for the second regression that this test needs.");
    }
    let labels = intercept.then(|| "Intercept".into()).into_iter().chain(labels).collect();
    Ok(Auxiliary { response: response.into(), labels, y, columns, test: test(&fit)?, fit })
}

/// The Lagrange multiplier form, n·R², with this many degrees of freedom.
pub(super) fn n_r_squared(fit: &Fit, df: usize) -> Applies<Test> {
    match fit.r_squared() {
        _ if df == 0 => because("The model has no predictor for this test to use."),
        Some(r_squared) => Ok(Test::upper(fit.n as f64 * r_squared, Distribution::ChiSquared(df as f64))),
        None => because("Every residual has the same size, so there is no pattern to look for."),
    }
}

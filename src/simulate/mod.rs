//! A known truth, sampled again and again.

mod draws;
mod power;
mod process;
mod runs;

pub use draws::{Draws, Shape, predictors};
pub use power::{power, rows_needed};
pub use process::Process;
pub use runs::{Rate, Runs};

use crate::data::{Column, Table};
use crate::formula::{Formula, Rows};
use crate::model::{Covariance, Effort, Errors, Model};

/// Named columns, the response first.
pub type Sample = Vec<(String, Vec<f64>)>;

pub fn sample<const N: usize>(columns: [(&str, &[f64]); N]) -> Sample {
    columns.map(|(name, values)| (name.into(), values.into())).into()
}

pub fn table(sample: &Sample) -> Table {
    Table::new(sample.iter().map(|(name, values)| Column::number(name, values.clone())).collect())
}

/// The first column on all the others.
pub fn formula(sample: &Sample) -> Formula {
    sample[1..].iter().fold(Formula::of_mean(&sample[0].0), |formula, (name, _)| formula.with_predictor(name))
}

pub fn fitted(sample: &Sample, intercept: bool) -> Result<Model, String> {
    let (table, formula) = (table(sample), Formula { intercept, ..formula(sample) });
    crate::numeric::pace::finish(Model::of(&formula, &table, Rows::all(&table), Effort::Quick))
        .map_err(|mistake| mistake.message)
}

/// A coefficient's estimate and standard error.
pub fn estimate(model: &Model, coefficient: usize, errors: &Errors, order: Option<&[usize]>) -> [f64; 2] {
    let error = Covariance::new(model, errors, order).ok().zip(model.fit.weights_of(coefficient));
    [model.fit.estimates[coefficient], error.map(|(covariance, weights)| covariance.error_of(weights))]
        .map(|value| value.unwrap_or(f64::NAN))
}

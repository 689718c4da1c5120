//! Bayesian regression with a conjugate prior.
//!
//! Each slope is normal given σ, with a standard deviation in proportion to σ; the intercept and log σ are flat. Each
//! such prior is worth one more row of data, so the posterior is the t distribution of a longer regression.

use super::refuse;
use crate::data::Values;
use crate::formula::{Matrix, Mistake, Product};
use crate::model::{Effort, Model, Working};

/// The default standard deviation, in units of sd(y)/sd(x).
const WIDE: f64 = 2.5;

#[derive(Clone, Debug, Default)]
pub struct Prior {
    /// The coefficient's name.
    pub name: String,
    pub mean: Option<f64>,
    /// Its standard deviation when σ is the least-squares s.
    pub sd: Option<f64>,
}

pub struct Beliefs {
    /// Each coefficient that has a prior, with its mean and standard deviation.
    pub priors: Vec<(usize, f64, f64)>,
    /// Least squares alone.
    pub data: crate::model::Fit,
}

pub async fn fit(model: Model, chosen: &[Prior], effort: Effort) -> Result<Model, Mistake> {
    model.has_residuals()?;
    let (fit, s) = (&model.fit, model.fit.sigma().unwrap_or_default());
    let prior = |j: usize| {
        let own = chosen.iter().find(|prior| prior.name == model.name(j)).cloned().unwrap_or_default();
        let sd = own.sd.or(crate::numeric::finite(WIDE * fit.response_spread / fit.spreads[j]))?;
        Some((j, own.mean.unwrap_or(0.0), sd))
    };
    let priors: Vec<(usize, f64, f64)> = model.slopes().into_iter().filter_map(prior).collect();
    if let Some(&(j, ..)) = priors.iter().find(|prior| prior.2 <= 0.0) {
        return refuse(format!("The prior standard deviation of {} must be above 0.", model.label(j)));
    }
    let longer = |data: Vec<f64>, cell: &dyn Fn(usize, f64) -> f64| -> Product {
        Values::from_iter(data.into_iter().chain(priors.iter().map(|&(j, mean, sd)| cell(j, mean) * s / sd))).into()
    };
    let columns = model.changed(|j| model.product(j));
    let columns = columns.iter().enumerate().map(|(j, x)| longer(x.at(model.rows()), &|own, _| f64::from(own == j)));
    let cases = fit.n + priors.len();
    let matrix = Matrix { columns: columns.collect(), rows: Vec::from_iter(0..cases as u32).into() };
    let working = Working::new(matrix, longer(model.response(), &|_, mean| mean), effort).await?;
    let (data, mut model) = (fit.clone(), model);
    model.fit.cases = cases;
    Ok(model.adopt(working)?.with_detail(Beliefs { priors, data }))
}

//! Do errors follow those before them? `order` lists the rows used in time order.

use super::auxiliary::{Auxiliary, n_r_squared, predictors, regress, safe_residuals};
use crate::model::Model;
use crate::numeric::{Applies, because, dot, sample};

/// The residuals on the predictors and their own `lags` earlier values, taking those before the start as 0.
pub async fn breusch_godfrey(model: &Model, order: &[usize], lags: usize) -> Applies<Auxiliary> {
    model.has_residuals()?;
    if lags >= model.fit.df() {
        return because("There are too few rows for so many lags.");
    }
    let (residuals, mut columns) = (safe_residuals(model), predictors(model));
    for lag in 1..=lags {
        let mut earlier = vec![0.0; residuals.len()];
        order.iter().zip(&order[lag..]).for_each(|(&before, &now)| earlier[now] = residuals[before]);
        columns.push((format!("residual, {lag} earlier"), model.spread(earlier).into()));
    }
    let response = ("residual", model.spread(residuals).into());
    regress(model, model.fit.intercept, columns, response, order, |fit| n_r_squared(fit, lags)).await
}

/// The residuals' correlation with themselves at lags 1 to `lags`, as R's `acf`.
pub fn autocorrelations(model: &Model, order: &[usize], lags: usize) -> Vec<f64> {
    let series =
        sample::standardized(&order.iter().map(|&at| model.residuals[at]).collect::<Vec<_>>()).unwrap_or_default();
    (1..series.len().min(lags + 1)).map(|lag| dot(&series, &series[lag..])).collect()
}

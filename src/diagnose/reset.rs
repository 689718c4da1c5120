//! Do powers of the fitted values (Ramsey's RESET), or squares of the predictors, add anything?

use super::auxiliary::{Auxiliary, Columns, predictors, regress, standard_fitted};
use crate::model::{Fit, Model, Test};
use crate::numeric::{Applies, Distribution, because, display, finite, norm, sample};

/// The F test of the powers from 2 to `highest`.
pub async fn reset(model: &Model, highest: usize) -> Applies<Auxiliary> {
    model.has_residuals()?;
    let (fitted, mut columns) = (standard_fitted(model)?, predictors(model));
    let mut power = fitted.clone();
    for exponent in 2..=highest {
        power = power.times(&fitted);
        columns.push((display::raised("(standardized fitted value)", exponent as i32), power.clone()));
    }
    gain_from(model, columns).await
}

/// The F test of the squares of the numeric predictors. RESET misses a curve in one that matters little to the fit.
pub async fn squares(model: &Model) -> Applies<Auxiliary> {
    model.has_residuals()?;
    let (design, mut columns) = (&model.design, predictors(model));
    for at in model.kept_columns().into_iter().take(50) {
        let [part] = &design.columns[at].parts[..] else { continue };
        let is_alone =
            design.formula.variables().iter().all(|other| **other == part.expr || other.inputs() != part.expr.inputs());
        if part.level.is_none()
            && is_alone
            && !matches!(part.expr.as_call(), Some(("poly", _)))
            && model.fit.spans_constant
        {
            let Some(unit) = sample::standardized(&design.matrix.columns[at].at(model.rows())) else { continue };
            let square = model.spread(unit.iter().map(|u| u * u * (model.fit.n - 1) as f64).collect());
            columns.push((format!("(standardized {})²", design.columns[at].label), square.into()));
        }
    }
    if columns.len() == model.slopes().len() {
        return because("No predictor is left to square.");
    }
    gain_from(model, columns).await
}

/// The F test of the columns that follow the model's own.
async fn gain_from(model: &Model, columns: Columns) -> Applies<Auxiliary> {
    let test = |fit: &Fit| {
        let added = fit.rank().saturating_sub(model.fit.rank());
        if added == 0 {
            return because(
                "The model already has a separate mean for each group, so there is no curve for it to miss.",
            );
        }
        let gain = norm(&fit.effects[fit.rank() - added..]);
        match fit.sigma().and_then(|sigma| finite((gain / sigma).powi(2) / added as f64)) {
            Some(f) => Ok(Test::upper(f, Distribution::F(added as f64, fit.df() as f64))),
            None => because("With the powers added the fit is exact: the data lies on a curve."),
        }
    };
    let response = &model.design.response;
    regress(model, model.fit.intercept, columns, (&response.name, response.values.clone().into()), &[], test).await
}

//! Ramsey's RESET: do powers of the fitted values add anything?

use super::auxiliary::{Auxiliary, predictors, regress, standard_fitted};
use crate::model::{Model, Test};
use crate::numeric::{Applies, Distribution, because, display, finite, norm};

/// The F test of the powers from 2 to `highest`.
pub async fn reset(model: &Model, highest: usize) -> Applies<Auxiliary> {
    model.has_residuals()?;
    let (fitted, mut columns) = (standard_fitted(model)?, predictors(model));
    let mut power = fitted.clone();
    for exponent in 2..=highest {
        power = power.times(&fitted);
        columns.push((display::raised("(standardized fitted value)", exponent as i32), power.clone()));
    }
    let response = model.design.response.values.clone().into();
    let (labels, fit) = regress(model, model.fit.intercept, columns, &response).await?;
    let added = fit.rank().saturating_sub(model.fit.rank());
    if added == 0 {
        return because("The model already has a separate mean for each group, so there is no curve for it to miss.");
    }
    let gain = norm(&fit.effects[fit.rank() - added..]);
    let Some(f) = fit.sigma().and_then(|sigma| finite((gain / sigma).powi(2) / added as f64)) else {
        return because("With the powers added the fit is exact: the data lies on a curve.");
    };
    let test = Test::upper(f, Distribution::F(added as f64, fit.df() as f64));
    Ok(Auxiliary { response: model.design.response.name.clone(), labels, fit, test })
}

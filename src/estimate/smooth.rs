//! A lowess curve as a model with no coefficients.

use super::refuse;
use crate::formula::{Evaluator, Matrix, Mistake};
use crate::model::{Effort, Fit, Model};
use crate::numeric::lowess::{interpolate, lowess};
use crate::numeric::{because, sample};

pub async fn fit(mut model: Model, span: f64) -> Result<Model, Mistake> {
    let expr = match (&model.design.columns[..], &model.design.formula.variables()[..]) {
        ([column], [expr]) if column.parts[0].level.is_none() => (*expr).clone(),
        _ => return refuse("A lowess curve follows one numeric predictor. Keep just one, as in y ~ x."),
    };
    let (x, y) = (model.design.matrix.columns[0].at(model.rows()), model.response());
    let (low, high) = sample::extremes(&x);
    if low == high || x.len() < 3 {
        return refuse(format!("A lowess curve needs three rows, and more than one value of {expr}."));
    }
    let knots = lowess(&x, &y, span).await;
    model.residuals = x.iter().zip(y).map(|(&x, y)| y - interpolate(&knots, x)).collect();
    let mut evaluator = Evaluator::new(&model.table);
    evaluator.column(&expr)?;
    let memory = evaluator.memory;
    (model.design.columns, model.design.matrix.columns) = Default::default();
    model.fit = Fit::new(&model.design.matrix, false, &model.column(model.residuals.clone()), Effort::Quick).await?;
    model.method.covariance = Some(because("A lowess curve has no coefficients, and so no standard errors or tests."));
    model.method.curve = Some(Box::new(move |cases| {
        let x = Evaluator::for_new_cases(cases, &memory).column(&expr).ok()?.values;
        // A place that rounding alone puts outside the data is at its edge.
        let within = |x: f64| if (x - x.clamp(low, high)).abs() < 1e-9 * (high - low) { x.clamp(low, high) } else { x };
        Some((
            x.iter().map(|&x| interpolate(&knots, within(x))).collect(),
            Matrix { columns: Vec::new(), rows: cases.positions().into() },
        ))
    }));
    Ok(model.refreshed())
}

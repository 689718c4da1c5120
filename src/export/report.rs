//! Every result at full precision, in the format of docs/report.md. What does not apply is null.

use crate::data::{Column, Kind, Table};
use crate::diagnose::{self, VarianceTest};
use crate::model::{Inference, Restrictions, Test};
use crate::numeric::{Applies, finite};
use serde_json::{Value, json};

const MOST_ROWS: usize = 10_000;

fn column(column: &Column) -> Value {
    let summary = column.values.summary();
    let [mean, min, max] = [summary.mean, summary.min, summary.max].map(|value| match (finite(value), &column.kind) {
        (Some(value), Kind::Number) => json!(value),
        (Some(value), Kind::Date) => json!(column.text(value)),
        _ => Value::Null,
    });
    json!({ "name": column.name, "kind": column.kind.name(), "count": summary.count, "mean": mean, "min": min, "max": max })
}

fn test(test: Applies<Test>) -> Value {
    let test = test.ok();
    json!({ "statistic": test.map(|test| test.statistic), "p": test.map(|test| test.p) })
}

fn model(inference: &Inference) -> Value {
    let fit = &inference.model.fit;
    let (goodness, overall) = (fit.goodness(), inference.overall().ok());
    json!({
        "formula": inference.model.design.formula.to_string(), "n": fit.n, "df_residual": fit.df(),
        "r_squared": goodness.r_squared, "adj_r_squared": goodness.adjusted, "sigma": fit.sigma(),
        "ss_residual": fit.anova().residual.0, "f": overall.map(|test| test.statistic), "f_p": overall.map(|test| test.p),
        "aic": goodness.aic, "bic": goodness.bic, "se": inference.errors.to_string(), "level": inference.level,
    })
}

fn terms(inference: &Inference) -> Value {
    let term = |(j, coefficient): (usize, crate::model::Coefficient)| {
        let estimate = coefficient.estimate;
        let interval = estimate.and_then(|estimate| estimate.interval);
        json!({
            "name": inference.model.name(j), "estimate": estimate.map(|estimate| estimate.value),
            "se": estimate.and_then(|estimate| estimate.se), "t": estimate.and_then(|estimate| estimate.t),
            "p": estimate.and_then(|estimate| estimate.p), "low": interval.map(|interval| interval.0),
            "high": interval.map(|interval| interval.1), "standardized": coefficient.standardized,
            "vif": inference.model.fit.vif(j),
        })
    };
    inference.coefficients().into_iter().enumerate().map(term).collect()
}

async fn tests(inference: &Inference<'_>, order: &[usize], restrictions: Option<&Restrictions>) -> Value {
    let model = inference.model;
    let auxiliary = |auxiliary: Applies<diagnose::Auxiliary>| test(auxiliary.map(|auxiliary| auxiliary.test));
    let durbin_watson =
        diagnose::durbin_watson(model, order).map(|d| Test { statistic: d.statistic, p: d.below, distribution: None });
    json!({
        "breusch_pagan": auxiliary(diagnose::breusch_pagan(model, VarianceTest::Predictors).await),
        "white": auxiliary(diagnose::white(model, VarianceTest::Predictors).await),
        "durbin_watson": test(durbin_watson),
        "breusch_godfrey": auxiliary(diagnose::breusch_godfrey(model, order, 1).await),
        "reset": auxiliary(diagnose::reset(model, 3).await),
        "shapiro_wilk": test(diagnose::shapiro_wilk(model)),
        "jarque_bera": test(diagnose::jarque_bera(model)),
        "restriction": restrictions.map(|restrictions| test(restrictions.test(inference))),
    })
}

fn rows(inference: &Inference) -> Value {
    let model = inference.model;
    let row = |(i, fitted): (usize, f64)| {
        let influence = diagnose::influence(model, i);
        json!({
            "row": model.row_id(i), "fitted": fitted, "residual": model.residuals[i], "leverage": influence.leverage,
            "studentized": influence.studentized, "cooks": influence.cooks,
        })
    };
    model.fitted().into_iter().enumerate().take(MOST_ROWS).map(row).collect()
}

/// With a model come the rows' order for the serial tests, and any restrictions.
pub async fn report(table: &Table, fitted: Option<(&Inference<'_>, &[usize], Option<&Restrictions>)>) -> Value {
    let data = json!({ "rows": table.rows(), "columns": table.columns.iter().map(column).collect::<Value>() });
    let Some((inference, order, restrictions)) = fitted else {
        return json!({ "format": 1, "data": data, "model": null, "terms": [], "tests": null, "rows": [] });
    };
    let tests = tests(inference, order, restrictions).await;
    json!({ "format": 1, "data": data, "model": model(inference), "terms": terms(inference), "tests": tests, "rows": rows(inference) })
}

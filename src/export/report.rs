//! Every result at full precision, in the format of docs/report.md. What does not apply is null.

use crate::data::{Column, Kind, Table};
use crate::diagnose::{self, VarianceTest};
use crate::estimate::{Likelihood, Serial, Stages};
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

pub fn model(inference: &Inference) -> Value {
    let (model, fit) = (inference.model, &inference.model.fit);
    let (goodness, likelihood) =
        (if model.is_least_squares() { fit.goodness() } else { Default::default() }, model.detail::<Likelihood>());
    let (overall, has_sigma) = (inference.overall().ok().filter(|_| likelihood.is_none()), model.has_sigma());
    json!({
        "formula": model.formula(), "estimator": model.method.estimator.to_string(), "n": model.cases(),
        "df_residual": (fit.rank() > 0 || model.is_linear()).then(|| fit.df()),
        "r_squared": goodness.r_squared, "adj_r_squared": goodness.adjusted, "sigma": fit.sigma().filter(|_| has_sigma),
        "ss_residual": fit.anova().residual.0.filter(|_| has_sigma),
        "f": overall.map(|test| test.statistic), "f_p": overall.map(|test| test.p),
        "aic": likelihood.map(|own| own.criterion(model, 2.0)).or(goodness.aic),
        "bic": likelihood.map(|own| own.criterion(model, (model.cases() as f64).ln())).or(goodness.bic),
        "log_likelihood": likelihood.map(|own| own.log), "rho": model.detail::<Serial>().map(|serial| serial.rho),
        "se": inference.errors.to_string(), "level": inference.level,
    })
}

pub fn terms(inference: &Inference) -> Value {
    let term = |(j, coefficient): (usize, crate::model::Coefficient)| {
        let estimate = coefficient.estimate;
        let interval = estimate.and_then(|estimate| estimate.interval);
        json!({
            "name": inference.model.name(j), "estimate": estimate.map(|estimate| estimate.value),
            "se": estimate.and_then(|estimate| estimate.se), "t": estimate.and_then(|estimate| estimate.t),
            "p": estimate.and_then(|estimate| estimate.p), "low": interval.map(|interval| interval.0),
            "high": interval.map(|interval| interval.1), "standardized": coefficient.standardized,
            "vif": inference.model.fit.vif(j).filter(|_| inference.model.is_ordinary()),
        })
    };
    inference.coefficients().into_iter().enumerate().map(term).collect()
}

async fn tests(inference: &Inference<'_>, order: &[usize], restrictions: Option<&Restrictions>) -> Value {
    let model = inference.model;
    let restriction = restrictions.map(|restrictions| test(restrictions.test(inference)));
    if !model.is_ordinary() {
        let names =
            ["breusch_pagan", "white", "durbin_watson", "breusch_godfrey", "reset", "shapiro_wilk", "jarque_bera"];
        let mut tests: Value = names.into_iter().map(|name| (name, json!({ "statistic": null, "p": null }))).collect();
        tests["restriction"] = json!(restriction);
        if let Some(stages) = model.detail::<Stages>() {
            tests["first_stage"] = stages.first.iter().map(|(.., gain)| test(gain.test())).collect();
            (tests["wu_hausman"], tests["sargan"]) =
                (test(stages.hausman.test()), test(stages.overidentification(model.fit.n)));
        }
        return tests;
    }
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
        "restriction": restriction,
    })
}

pub fn rows(inference: &Inference) -> Value {
    let model = inference.model;
    let row = |(i, fitted): (usize, f64)| {
        let influence = model.is_ordinary().then(|| diagnose::influence(model, i));
        json!({
            "row": model.row_id(i), "fitted": fitted, "residual": model.residuals[i], "leverage": influence.map(|own| own.leverage),
            "studentized": influence.and_then(|own| own.studentized),
            "cooks": influence.and_then(|own| own.cooks),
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

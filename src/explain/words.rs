//! What a model says, in a sentence. Effects are differences between predictions, so any formula can be read.

use super::transform;
use crate::data::{Column, Kind};
use crate::formula::Expr;
use crate::model::{Estimate, Estimator, Inference, Model};
use crate::numeric::display::{self, brief, listed, percent};
use crate::view::strong;

/// A difference in a column's units: "$1.20", "2 years", "0.5 percentage points".
pub fn amount(value: f64, column: &Column) -> String {
    let (size, one) = (brief(value), brief(value.abs()) == "1");
    match if column.kind == Kind::Date { "days" } else { column.unit.as_str() } {
        "" => size,
        "%" => format!("{size} percentage point{}", if one { "" } else { "s" }),
        sign @ ("$" | "C$" | "€" | "£") if value >= 0.0 => format!("{sign}{size}"),
        unit if one && unit.starts_with(|c: char| c.is_ascii_digit() || c == '$') => unit.into(),
        unit if unit.starts_with(|c: char| c.is_ascii_digit() || c == '$') => format!("{size} × {unit}"),
        unit if one => {
            let (noun, rest) = unit.split_at(unit.find(' ').unwrap_or(unit.len()));
            format!(
                "1 {}{rest}",
                noun.strip_suffix(if noun.ends_with("ches") { "es" } else { "s" })
                    .filter(|noun| noun.len() > 2)
                    .unwrap_or(noun)
            )
        }
        unit => format!("{size} {unit}"),
    }
}

pub fn quantile_name(share: f64) -> String {
    if share == 0.5 { "median".into() } else { format!("{} quantile", display::plain(share)) }
}

/// What a model's fitted value estimates.
pub fn target(model: &Model) -> String {
    match model.method.estimator {
        Estimator::Quantile(share) => quantile_name(share),
        Estimator::Binary(_) => "probability".into(),
        _ => "mean".into(),
    }
}

/// "on average", or "at the median".
pub(super) fn where_measured(model: &Model) -> String {
    if let Estimator::Quantile(_) = model.method.estimator {
        format!("at the {}", target(model))
    } else {
        "on average".into()
    }
}

/// "2.38 points higher on average (95% interval: 0.351 to 4.4)", in percent if the response is a log.
fn change(inference: &Inference, estimate: Estimate) -> String {
    let (model, logged) = (
        inference.model,
        transform(&inference.model.design.formula.response)
            .filter(|transform| transform.is_log() && inference.model.link().is_none()),
    );
    let column = logged.and_then(|logged| model.table.column(logged.column)).unwrap_or(&model.design.response);
    let (points, scale) =
        (Column { unit: "%".into(), ..Column::number("", Vec::new()) }, model.link().map_or(1.0, |_| 100.0));
    let convert = |value: f64| logged.map_or(value * scale, |logged| 100.0 * (logged.inverse.apply(value) - 1.0));
    let (value, sign) = (convert(estimate.value), if logged.is_some() { "%" } else { "" });
    let size = if logged.is_some() {
        format!("{}%", brief(value.abs()))
    } else {
        amount(value.abs(), model.link().map_or(column, |_| &points))
    };
    let difference = if value == 0.0 {
        "the same".into()
    } else {
        format!("{size} {}", if value < 0.0 { "lower" } else { "higher" })
    };
    let interval = estimate.interval.map(|(low, high)| {
        let [low, high] = [low, high].map(convert);
        let [from, to] = [low, high].map(|end| format!("{}{sign}", brief(end.abs())));
        let span = match (low < 0.0, high < 0.0) {
            (true, true) => format!("{to} to {from} lower"),
            (true, false) => format!("from {from} lower to {to} higher"),
            _ => format!("{from} to {to} higher"),
        };
        format!(" ({} interval: {span})", display::level(inference.level))
    });
    let (name, difference, interval) = (column.phrase(), strong(difference), interval.unwrap_or_default());
    match model.link() {
        Some(_) => format!("the probability of {name} is {difference}{interval}"),
        None => format!("{name} is {difference} {}{interval}", where_measured(model)),
    }
}

/// What goes with a difference in one input. `rows` is what the rows are, such as "workers".
pub fn effect(inference: &Inference, at: usize, rows: &str) -> Option<String> {
    let (model, input) = (inference.model, &inference.model.inputs()[at]);
    let (column, formula) = (&input.column, &model.design.formula);
    let uses = |expr: &&Expr| expr.inputs().contains(&&input.expr);
    let variables: Vec<&Expr> = formula.variables().into_iter().filter(uses).collect();
    let logged =
        model.is_linear() && variables.iter().all(|expr| transform(expr).is_some_and(|transform| transform.is_log()));
    let straight = model.is_linear()
        && variables.len() == 1
        && (logged
            || *variables[0].bare() == input.expr
            || matches!(variables[0].as_call(), Some(("scale", inner)) if *inner == input.expr));
    let (mut from, mut to) = (input.typical, input.typical);
    let (name, start) = (column.phrase(), column.brief(input.typical));
    let difference = match input.groups {
        Some(_) => {
            (from, to) = (input.reference, input.others().next()?);
            format!("where {name} is {} and not {}", column.text(to), column.text(from))
        }
        None if logged => {
            to *= 1.1;
            format!("where {name} is 10% higher")
        }
        None => {
            // One unit, unless that is a negligible or an enormous share of the range.
            let power = ((input.range.1 - input.range.0) / 2.0).log10().floor();
            let step = if (-1.0..2.0).contains(&power) || !power.is_finite() {
                1.0
            } else {
                10f64.powf(power - f64::from(power > 2.0))
            };
            (from, to) = (input.typical - step / 2.0, input.typical + step / 2.0);
            format!(
                "where {name} is {} higher{}",
                amount(step, column),
                if straight { String::new() } else { format!(", near its mean of {start}") }
            )
        }
    };
    let estimate = inference.difference(&model.typical_case(), at, from, to)?;
    if input.groups.is_none() && !straight && estimate.value == 0.0 {
        return None;
    }
    let joint = |other: &Expr| model.is_linear() && formula.joins(&input.expr, other);
    let others = || model.inputs().iter().filter(|other| other.expr != input.expr);
    let fixed: Vec<&str> = others().filter(|other| !joint(&other.expr)).map(|other| other.column.phrase()).collect();
    let mut among: Vec<String> = others()
        .filter(|other| joint(&other.expr))
        .map(|other| format!("{} {}", other.column.phrase(), other.column.brief(other.typical)))
        .collect();
    among.extend(match fixed.len() {
        0 => None,
        _ if !model.is_linear() => Some("the other predictors at their typical values".into()),
        1..=3 => Some(format!("the same {}", listed(fixed))),
        _ => Some("the other predictors the same".into()),
    });
    let among = if among.is_empty() { String::new() } else { format!("among {rows} with {}, ", listed(among)) };
    Some(display::capitalized(&format!("{among}{difference}, {}.", change(inference, estimate))))
}

pub fn share_explained(model: &Model) -> Option<String> {
    if !model.is_least_squares() {
        return None;
    }
    let (fit, response) = (&model.fit, model.design.response.phrase());
    if model.design.columns.is_empty() {
        return Some(format!(
            "With no predictor, the best guess for {response} is its mean, {}.",
            strong(display::number(fit.response_mean))
        ));
    }
    let share = if fit.intercept { fit.r_squared() } else { fit.goodness().centred }?;
    let weighted = if model.method.weights.is_some() { "weighted " } else { "" };
    Some(format!("The model accounts for {} of the {weighted}variation in {response}.", strong(percent(share))))
}

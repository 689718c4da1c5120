//! A fitted equation as a book prints it: its prediction, and what a change in each variable goes with.

use super::{Exercise, Given, Solution};
use crate::data::{Column, Table};
use crate::explain::transform;
use crate::formula::{Expr, Node, evaluate, parse};
use crate::numeric::display::{brief, number, trimmed};
use crate::view::strong;
use crate::working::{Derivation, Step, Term, known};

pub const EQUATION: Exercise = Exercise {
    id: "equation",
    title: "An equation",
    about: "Type the fitted equation, and a value for each of its variables.",
    fields: &[
        ("text", "Equation", "log(wage) = 0.284 + 0.092 educ + 0.04 exper - 0.0007 exper^2"),
        ("values", "Values", "educ = 12, exper = 10"),
    ],
    solve,
};

/// Books leave out the × in 0.8 x.
fn with_products(text: &str) -> String {
    let text = text.replace(['×', '·'], "*").replace(['−', '–'], "-").replace('²', "^2");
    let (mut rest, mut out) = (&text[..], String::new());
    while let Some(first) = rest.chars().next() {
        let starts_number = (first.is_ascii_digit() || first == '.')
            && !out.ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c));
        let number = fast_float2::parse_partial::<f64, _>(rest).ok().filter(|_| starts_number);
        let (piece, after) = rest.split_at(number.map_or(first.len_utf8(), |(_, length)| length));
        out += piece;
        out.extend(
            (number.is_some() && after.trim_start().starts_with(|c: char| c.is_alphabetic() || "(`".contains(c)))
                .then_some('*'),
        );
        rest = after;
    }
    out
}

fn value(expr: &Expr, case: &[(String, f64)]) -> Result<f64, String> {
    let table = Table::with_rows(case.iter().map(|(name, value)| Column::number(name, vec![*value])).collect(), 1);
    let value = evaluate(&expr.to_string(), &table).map_err(|mistake| mistake.message)?.values[0];
    crate::numeric::finite(value).ok_or_else(|| format!("{expr} is undefined at these values."))
}

/// Arithmetic stays as it was typed; any other part is shown by its value.
fn term(expr: &Expr, case: &[(String, f64)]) -> Result<Term, String> {
    Ok(match &expr.node {
        Node::Number(value) => Term::Number(*value),
        Node::Group(inner) => term(inner, case)?,
        Node::Infix(left, sign @ ("+" | "-" | "*" | "/" | "^"), right) => {
            match (term(left, case)?, *sign, term(right, case)?) {
                (a, "+", b) => a + b,
                (a, "-", b) => a - b,
                (a, "*", b) => a * b,
                (a, "/", b) => a / b,
                (a, _, b) => a.power(b),
            }
        }
        _ => known(expr.title().replace('_', "ˍ"), value(expr, case)?),
    })
}

fn case(given: &Given, names: &[&str]) -> Result<Vec<(String, f64)>, String> {
    let pairs: Vec<(&str, &str)> = given
        .text("values")
        .split([',', ';'])
        .filter(|pair| !pair.trim().is_empty())
        .map(|pair| pair.split_once('=').ok_or(pair))
        .collect::<Result<_, _>>()
        .map_err(|part| {
            format!("“{}” is not a value. Write each as x = 12.5, with commas between them.", part.trim())
        })?;
    let read = |name: &&str| {
        let text = pairs.iter().find(|(own, _)| own.trim().trim_matches('`') == *name).map(|(_, text)| text.trim());
        Ok((
            name.to_string(),
            text.and_then(crate::import::read_number)
                .ok_or_else(|| format!("Give a number for {name} under “Values”, as {name} = 10."))?,
        ))
    };
    names.iter().map(read).collect()
}

fn solve(given: &Given) -> Solution {
    if given.text("text").len() > 500 {
        return Err("An equation may have 500 characters.".into());
    }
    let Node::Infix(left, "=" | "~", right) =
        parse(&with_products(given.text("text"))).map_err(|mistake| mistake.message)?.node
    else {
        return Err("Write it as an equation, such as y = 2.5 + 0.8 x.".into());
    };
    let mut names: Vec<&str> = Vec::new();
    right.names().into_iter().for_each(|name| names.extend((!names.contains(&name)).then_some(name)));
    let (case, logged) = (case(given, &names)?, transform(&left).filter(|response| response.is_log()));
    let prediction = Step::new("Put in the values", "ŷ", term(&right, &case)?);
    let unlogged = logged.map(|response| {
        Step::new("Undo the log", response.column, Term::from(response.inverse.apply(1.0)).power(prediction.result()))
            .noting("This is a typical case. The mean is somewhat higher.")
    });
    let meaning = format!("The predicted {} is {}.", left.title(), strong(number(prediction.value)));
    let mut parts =
        vec![Derivation::new("The prediction", meaning, std::iter::once(prediction.clone()).chain(unlogged).collect())];
    for (at, (name, start)) in case.iter().enumerate() {
        let is_logged =
            !right.find(&|part| transform(part).is_some_and(|own| own.is_log() && own.column == name)).is_empty();
        let mut moved = case.clone();
        moved[at].1 = 0.0;
        // A 1 is most likely a dummy's, which has no 2.
        let is_dummy = *start == 1.0 && term(&right, &moved).is_ok_and(|term| term.evaluate().is_finite());
        if !is_dummy {
            moved[at].1 = if is_logged { start * 1.01 } else { start + 1.0 };
        }
        let after = Step::new(
            format!("Predict again, with {name} at {}", trimmed(moved[at].1, 8)),
            "ŷ_new",
            term(&right, &moved)?,
        );
        let change = Step::new(
            "Subtract",
            "Δ",
            if is_dummy { prediction.result() - after.result() } else { after.result() - prediction.result() },
        );
        let percent = logged.map(|response| {
            Step::new(
                "As a percentage",
                "percent",
                100.0 * (Term::from(response.inverse.apply(1.0)).power(change.result()) - 1.0),
            )
        });
        let size = percent
            .as_ref()
            .map_or_else(|| brief(change.value.abs()), |percent| format!("{}%", brief(percent.value.abs())));
        let (y, side) = (
            logged.map_or_else(|| left.title(), |response| response.column.into()),
            if change.value < 0.0 { "lower" } else { "higher" },
        );
        let meaning = format!(
            "At these values, {name} {} goes with {y} {}, the rest held fixed.",
            if is_dummy {
                "at 1 and not 0"
            } else if is_logged {
                "higher by 1%"
            } else {
                "higher by 1"
            },
            strong(format!("{size} {side}"))
        );
        parts.push(Derivation::new(
            format!("The effect of {name}"),
            meaning,
            [after, change].into_iter().chain(percent).collect(),
        ));
    }
    Ok(parts)
}

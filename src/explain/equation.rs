//! Models and hypotheses as mathematics.

use crate::model::{Model, Redundancy, Restriction};
use crate::numeric::display::{self, number, shortened, trimmed};
use crate::view::{Math, Token};

/// An equation with more terms than the first number shows only as many as the second.
const MOST_TERMS: usize = 14;
const FIRST_TERMS: usize = 8;

fn term(model: &Model, coefficient: usize) -> Option<Token> {
    let column = model.column_of(coefficient)?;
    let part = |part: &crate::formula::Part| match (part.label(), &part.level) {
        (label, Some(_)) => format!("[{label}]"),
        (label, None)
            if part.subject().children().len() == 2 && label.contains(' ') && part.subject().as_call().is_none() =>
        {
            format!("({label})")
        }
        (label, None) => label,
    };
    Some(Token::Name(shortened(&column.parts.iter().map(part).collect::<Vec<_>>().join("·"), 44)))
}

/// The model's equation with these estimates.
pub fn equation(model: &Model, estimates: &[Option<f64>]) -> Math {
    let response = Token::Name(shortened(&model.design.response.name, 44));
    let mut math =
        Math { tokens: vec![Token::Word("predicted".into()), response, Token::Operator("=".into())], lead: true };
    let known: Vec<(usize, f64)> =
        estimates.iter().enumerate().filter_map(|(j, estimate)| Some((j, (*estimate)?))).collect();
    let shown = if known.len() <= MOST_TERMS { MOST_TERMS } else { FIRST_TERMS };
    for (at, &(j, estimate)) in known.iter().enumerate().take(shown) {
        math.add(estimate, at == 0, |size| Some(Token::Estimate(number(size))), term(model, j));
    }
    match known.len() {
        0 => math.tokens.push(Token::Number("0".into())),
        terms if terms > MOST_TERMS => {
            math.add(1.0, false, |_| None, Some(Token::Word(format!("{} more", terms - shown))))
        }
        _ => {}
    }
    math
}

/// With β for each coefficient; `relation` stands between the two sides.
pub fn restriction(model: &Model, restriction: &Restriction, relation: &str) -> Math {
    let mut math = Math::default();
    for (at, (j, &multiple)) in
        restriction.multiples.iter().enumerate().filter(|(_, multiple)| **multiple != 0.0).enumerate()
    {
        let beta = Token::Subscript("β".into(), shortened(model.label(j), 30));
        math.add(multiple, at == 0, |size| (size != 1.0).then(|| Token::Number(trimmed(size, 6))), Some(beta));
    }
    math.tokens.extend([Token::Operator(relation.into()), Token::Number(trimmed(restriction.target, 10))]);
    math
}

/// Why a column was left out, such as "female = 1 − male".
pub fn dependency(model: &Model, redundancy: &Redundancy) -> String {
    let mut text = format!("{} =", model.label(redundancy.coefficient));
    for (at, &(j, multiple)) in redundancy.combination.iter().enumerate().take(6) {
        let sign = if multiple < 0.0 {
            if at == 0 { " −" } else { " − " }
        } else if at == 0 {
            " "
        } else {
            " + "
        };
        text += &match (trimmed(multiple.abs(), 6), model.column_of(j)) {
            (size, None) => format!("{sign}{size}"),
            (size, Some(column)) if size == "1" => format!("{sign}{}", column.label),
            (size, Some(column)) => format!("{sign}{size} × {}", column.label),
        };
    }
    match redundancy.combination.len() {
        0 => text + " 0",
        terms @ 7.. => format!("{text} + {}", display::counted(terms - 6, "more term")),
        _ => text,
    }
}

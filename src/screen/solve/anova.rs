//! Completes an ANOVA table from any part that determines it.

use super::inference::test;
use super::{Exercise, Given, Solution};
use crate::numeric::Distribution;
use crate::numeric::display::{listed, number, percent};
use crate::view::strong;
use crate::working::{Derivation, Step, Term, known, laws, pictures};

pub const TABLE: Exercise = Exercise {
    id: "anova",
    title: "ANOVA table",
    about: "Fill in the cells that you have, and leave the rest empty.",
    fields: &[
        ("explained", "Explained sum", "258.77"),
        ("residual", "Residual sum", "395.59"),
        ("total", "Total sum", ""),
        ("df1", "Explained df", "1"),
        ("df2", "Residual df", "83"),
        ("df", "Total df, n − 1", ""),
        ("ms1", "Explained mean square", ""),
        ("ms2", "Residual mean square", ""),
        ("f", "F", ""),
        ("r2", "R²", ""),
    ],
    solve: complete,
};

/// Three places among the fields, where the third is the sum of the others, or else their product.
const RELATIONS: [([usize; 3], bool); 6] = [
    ([0, 1, 2], true),
    ([3, 4, 5], true),
    ([6, 3, 0], false),
    ([7, 4, 1], false),
    ([8, 7, 6], false),
    ([9, 2, 0], false),
];
const DEGREES: std::ops::Range<usize> = 3..6;

/// What follows from a whole table.
pub fn conclusions(given: &Given, [explained, residual]: [f64; 2], [slopes, df]: [f64; 2], f: Vec<Step>) -> Solution {
    let (notation, total) = (given.notation, explained + residual);
    let (left, df_term) = (known(notation.residual, residual), || known("df", df));
    let share = laws::r_squared(left.clone(), known(notation.total, total));
    let meaning = format!("The model accounts for {} of the variation.", strong(percent(share.value)));
    let steps = vec![
        share.clone(),
        laws::adjusted(share.result(), known("df_total", slopes + df), df_term()),
        laws::sigma(left, df_term()),
    ];
    let fit = Derivation::new("The fit", meaning, steps).pictured(pictures::variation_picture(explained, residual));
    Ok(vec![test(given, "H₀: every slope is 0", Distribution::F(slopes, df), f)?, fit])
}

fn complete(given: &Given) -> Solution {
    let notation = given.notation;
    let symbols = [
        notation.explained,
        notation.residual,
        notation.total,
        "df_model",
        "df",
        "df_total",
        "MS_model",
        "MS_residual",
        "F",
        "R²",
    ];
    let read = |(at, field): (usize, &super::Field)| match given.text(field.0) {
        "" => Ok(None),
        _ if field.0 == "r2" => given
            .checked("r2", "between 0 and 1", |share| share > 0.0 && share < 1.0)
            .map(|term| Some(term.named("R²"))),
        _ => if DEGREES.contains(&at) { given.whole(field.0) } else { given.positive(field.0) }
            .map(|term| Some(term.named(symbols[at]))),
    };
    let (mut cells, mut steps): (Vec<Option<Term>>, _) =
        (TABLE.fields.iter().enumerate().map(read).collect::<Result<_, _>>()?, Vec::new());
    let next = |cells: &[Option<Term>]| {
        let by_relation = RELATIONS.into_iter().find_map(|(places, adds)| match places.map(|at| cells[at].clone()) {
            [Some(a), Some(b), None] => Some((places[2], if adds { a + b } else { a * b })),
            [Some(a), None, Some(c)] => Some((places[1], if adds { c - a } else { c / a })),
            [None, Some(b), Some(c)] => Some((places[0], if adds { c - b } else { c / b })),
            _ => None,
        });
        by_relation.or_else(|| match (&cells[1..5], &cells[8..]) {
            ([Some(residual), None, ..], [_, Some(share)]) => Some((2, residual.clone() / (1.0 - share.clone()))),
            ([.., Some(slopes), Some(df)], [Some(f), None]) => {
                Some((9, f.clone() * slopes.clone() / (f.clone() * slopes.clone() + df.clone())))
            }
            ([.., Some(slopes), Some(df)], [None, Some(share)]) => {
                Some((8, (share.clone() / slopes.clone()) / ((1.0 - share.clone()) / df.clone())))
            }
            _ => None,
        })
    };
    while let Some((at, formula)) = next(&cells) {
        let step = Step::new(TABLE.fields[at].1, symbols[at], formula);
        if !(step.value > 0.0 && step.value.is_finite())
            || (DEGREES.contains(&at) && (step.value - step.value.round()).abs() > 0.02 * step.value.clamp(2.0, 20.0))
        {
            return Err(format!(
                "These cells make “{}” {}, which cannot be. Check them against the exercise.",
                step.title,
                number(step.value)
            ));
        }
        cells[at] = Some(known(symbols[at], if DEGREES.contains(&at) { step.value.round() } else { step.value }));
        steps.push(step);
    }
    let value = |at: usize| cells[at].as_ref().map(Term::evaluate);
    // Books round. A sum is judged by its smaller part, which a mistake in the total would distort most.
    let disagrees = |(places, adds): &([usize; 3], bool)| match places.map(value) {
        [Some(a), Some(b), Some(c)] if DEGREES.contains(&places[2]) => a + b != c,
        [Some(a), Some(b), Some(c)] if *adds => (a + b - c).abs() > (0.02 * a.min(b)).max(5e-4 * c),
        [Some(a), Some(b), Some(c)] => (a * b - c).abs() > 0.02 * c,
        _ => false,
    };
    let f_disagrees = match [3, 4, 8, 9].map(value) {
        [Some(slopes), Some(df), Some(f), Some(share)] => (f * slopes / (f * slopes + df) - share).abs() > 0.015,
        _ => false,
    };
    let clash = RELATIONS.into_iter().find(disagrees).map(|(places, _)| places.to_vec());
    if let Some(places) = clash.or(f_disagrees.then(|| vec![3, 4, 8, 9])) {
        return Err(format!(
            "{} disagree. Check them against the exercise.",
            listed(places.into_iter().map(|at| format!("“{}”", TABLE.fields[at].1)))
        ));
    }
    let missing =
        listed((0..cells.len()).filter(|&at| cells[at].is_none()).map(|at| format!("“{}”", TABLE.fields[at].1)));
    let [Some(explained), Some(residual), Some(slopes), Some(df), Some(f)] = [0, 1, 3, 4, 8].map(value) else {
        let part = Derivation::new("Part of the table", format!("That is too little to find {missing}."), steps);
        let [Some(slopes), Some(df), Some(f)] = [3, 4, 8].map(value) else { return Ok(vec![part]) };
        let f = vec![Step::found("From the table", "F", f, "")];
        return Ok(vec![part, test(given, "H₀: every slope is 0", Distribution::F(slopes, df), f)?]);
    };
    let rest =
        conclusions(given, [explained, residual], [slopes, df], vec![Step::found("From the table", "F", f, "")])?;
    Ok(std::iter::once(Derivation::new("The empty cells", "", steps)).chain(rest).collect())
}

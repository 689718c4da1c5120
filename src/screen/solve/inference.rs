//! Tests and intervals from a few reported numbers.

use super::{Exercise, Field, Given, Solution};
use crate::diagnose::{Zone, bounds};
use crate::numeric::display::{self, fixed, trimmed};
use crate::numeric::{Distribution, Tail};
use crate::screen::check::number_line;
use crate::view::strong;
use crate::working::{Derivation, Step, Term, known, laws, pictures, wording};

const K: Field = ("k", "k (one slope if empty)", "");

pub const SLOPE: Exercise = Exercise {
    id: "slope",
    title: "b and its SE",
    about: "Tests a coefficient, and gives its interval.",
    fields: &[
        ("b", "Estimate, b", "1.670"),
        ("SE", "Standard error", "0.157"),
        ("n", "Rows, n", "14"),
        K,
        ("null", "Value under H₀", ""),
    ],
    solve: |given| {
        let df = counts(given)?.1;
        let mut parts = coefficient(
            given,
            "the coefficient",
            (given.number("b")?, given.positive("SE")?),
            given.optional("null")?.unwrap_or(0.0),
            df.value,
        )?;
        parts[0].steps.insert(0, df);
        Ok(parts)
    },
};

pub const FIT: Exercise = Exercise {
    id: "fit",
    title: "r or R²",
    about: "Give one of the two. Tests whether the model explains anything.",
    fields: &[("r", "Correlation, r", "0.72"), ("R²", "R²", ""), ("n", "Rows, n", "20"), K],
    solve: from_fit,
};

pub const RESTRICTED: Exercise = Exercise {
    id: "restricted",
    title: "Two models",
    about: "The F test of restrictions, from the residual sums of squares. k is that of the unrestricted model.",
    fields: &[
        ("bound", "Restricted sum", "198.31"),
        ("free", "Unrestricted sum", "183.19"),
        ("q", "Restrictions, q", "3"),
        ("n", "Rows, n", "353"),
        ("k", K.1, "5"),
    ],
    solve: |given| {
        let (([slopes, df], q), free, name) =
            ((<[Step; 2]>::from(counts(given)?), given.whole("q")?), given.positive("free")?, given.notation.residual);
        let bound = given.checked("bound", "at least the unrestricted one", |sum| sum >= free.evaluate())?;
        if q.evaluate() > slopes.value + 1.0 {
            return Err("There cannot be more restrictions than coefficients. Check q and k.".into());
        }
        let f = laws::partial_f(bound.named(format!("{name}_restricted")), free.named(name), q.clone(), df.result());
        Ok(vec![test(given, "H₀: the restrictions are true", Distribution::F(q.evaluate(), df.value), vec![df, f])?])
    },
};

pub const WATSON: Exercise = Exercise {
    id: "watson",
    title: "Durbin-Watson",
    about: "Computes dL and dU for a one-sided test at α, in place of the table.",
    fields: &[("D", "D", "0.883"), ("n", "Rows, n", "15"), K],
    solve: from_watson,
};

/// The explained and the residual degrees of freedom, from n and the book's k.
fn counts(given: &Given) -> Result<(Step, Step), String> {
    let k = if given.text("k").is_empty() { known("k", given.notation.k(2, true) as f64) } else { given.whole("k")? };
    match (
        laws::explained_df(given.notation, k.clone(), true),
        laws::residual_df(given.notation, given.whole("n")?, k, true),
    ) {
        (slopes, _) if slopes.value < 1.0 => Err("k counts the intercept too, so it must be at least 2.".into()),
        (_, df) if df.value < 1.0 => Err("There must be more rows than coefficients. Check n and k.".into()),
        counts => Ok(counts),
    }
}

/// Ends steps whose last gives a statistic with its critical value, its p and the decision.
pub fn test(
    given: &Given,
    title: &str,
    distribution: Distribution,
    mut steps: Vec<Step>,
) -> Result<Derivation, String> {
    let (tail, alpha) = (if distribution.is_symmetric() { Tail::Both } else { Tail::Upper }, given.alpha()?);
    let statistic = steps
        .last()
        .map(Step::result)
        .filter(|statistic| statistic.evaluate().is_finite())
        .ok_or("These numbers leave no error to test against.")?;
    let (picture, p) = (
        pictures::tail_picture(distribution, tail, statistic.evaluate(), alpha),
        laws::p_value(distribution, tail, statistic),
    );
    let (halved, conclusion) = (
        format!("One-sided, in the direction of the estimate, it is {}.", display::p_value(p.value / 2.0)),
        wording::decision(p.value, alpha),
    );
    let meaning = format!(
        "{} is {}, with {}.",
        distribution,
        strong(display::number(steps[steps.len() - 1].value)),
        display::p_equals(p.value)
    );
    steps.extend([laws::critical(distribution, tail, alpha), if tail == Tail::Both { p.noting(halved) } else { p }]);
    Ok(Derivation::new(title, meaning, steps).pictured(picture).concluding(conclusion))
}

/// The t test of an estimate, and its interval.
pub fn coefficient(given: &Given, name: &str, (b, se): (Term, Term), null: f64, df: f64) -> Solution {
    let (distribution, level) = (Distribution::T(df), given.level()?);
    let multiplier = laws::multiplier(distribution, level);
    let [low, high] = laws::ends(b.clone(), multiplier.result(), se.clone());
    let meaning = format!("It runs from {}.", strong(display::interval(low.value, high.value)));
    let interval =
        Derivation::new(format!("{} interval for {name}", display::level(level)), meaning, vec![multiplier, low, high]);
    Ok(vec![
        test(given, &format!("H₀: {name} is {}", trimmed(null, 10)), distribution, vec![laws::t_ratio(b, null, se)])?,
        interval,
    ])
}

fn from_fit(given: &Given) -> Solution {
    let (slopes, df) = counts(given)?;
    let (first, r, share) = match (given.text("r"), given.text("R²")) {
        ("", _) => {
            let share = given.checked("R²", "from 0 to below 1", |share| (0.0..1.0).contains(&share))?;
            let root = Step::new("Take the root", "R", share.clone().sqrt())
                .noting("With one predictor, r is this with the sign of the slope.");
            (root.clone(), root.result(), share)
        }
        (_, "") => {
            let r = given.checked("r", "between −1 and 1", |r| r.abs() < 1.0)?;
            let square = Step::new("Square it", "R²", r.clone().squared());
            (square.clone(), r, square.result())
        }
        _ => return Err("Give r or R², not both.".into()),
    };
    let meaning = format!("The model accounts for {} of the variation.", strong(display::percent(share.evaluate())));
    let adjusted = laws::adjusted(share.clone(), given.whole("n")? - 1.0, df.result());
    let f = laws::f_ratio(share.clone() / slopes.result(), (1.0 - share) / df.result());
    let overall =
        test(given, "H₀: every slope is 0", Distribution::F(slopes.value, df.value), vec![slopes.clone(), f])?;
    let correlation = (slopes.value == 1.0).then(|| {
        test(
            given,
            "H₀: the correlation is 0",
            Distribution::T(df.value),
            vec![laws::correlation_t(r, given.whole("n")?)],
        )
    });
    Ok([Derivation::new("The fit", meaning, vec![first, df, adjusted]), overall]
        .into_iter()
        .chain(correlation.transpose()?)
        .collect())
}

fn from_watson(given: &Given) -> Solution {
    let (d, n, slopes) = (
        given.checked("D", "from 0 to 4", |d| (0.0..=4.0).contains(&d))?,
        given.whole("n")?.evaluate(),
        counts(given)?.0.value,
    );
    let (lower, upper) = bounds(n as usize, slopes as usize, given.alpha()?)?;
    let (place, verdict) = Zone::of(d.evaluate(), (lower, upper)).in_words();
    let bound = |title, symbol, value| {
        Step::found(title, symbol, value, "").noting(format!("Tables print it as {}.", fixed(value, 2)))
    };
    let (meaning, picture) = (format!("D is {place}: {}.", strong(verdict)), number_line(d.evaluate(), (lower, upper)));
    let steps = vec![
        bound("Lower bound", "d_L", lower),
        bound("Upper bound", "d_U", upper),
        Step::new("The autocorrelation that D implies, roughly", "ρ", 1.0 - d / 2.0),
    ];
    Ok(vec![Derivation::new("H₀: the errors are independent", meaning, steps).pictured(picture)])
}

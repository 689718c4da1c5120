//! The textbook's steps. The working of a fit and of an exercise with only summary numbers are both made of these.

use super::{Notation, Step, Term, known};
use crate::numeric::display::{self};
use crate::numeric::{Distribution, Tail};

pub fn residual_df(notation: Notation, n: Term, k: Term, intercept: bool) -> Step {
    Step::new(
        "Residual degrees of freedom",
        "df",
        if intercept && !notation.k_counts_intercept { n - k - 1.0 } else { n - k },
    )
}

pub fn explained_df(notation: Notation, k: Term, intercept: bool) -> Step {
    Step::new(
        "Explained degrees of freedom",
        "df_model",
        if intercept && notation.k_counts_intercept { k - 1.0 } else { k },
    )
}

pub fn explained_mean(explained: Term, df: Term) -> Step {
    Step::new("Explained mean square", "MS_model", explained / df)
}

pub fn residual_mean(residual: Term, df: Term) -> Step {
    Step::new("Residual mean square", "MS_residual", residual / df)
}

pub fn sigma(residual: Term, df: Term) -> Step {
    Step::new("Standard error of estimate", "s", (residual / df).sqrt())
}

pub fn r_squared(residual: Term, total: Term) -> Step {
    Step::new("Share explained", "R²", 1.0 - residual / total)
}

pub fn adjusted(r_squared: Term, total_df: Term, df: Term) -> Step {
    Step::new("Adjusted R²", "R²_adjusted", 1.0 - (1.0 - r_squared) * (total_df / df))
}

pub fn f_ratio(explained_mean: Term, residual_mean: Term) -> Step {
    Step::new("F statistic", "F", explained_mean / residual_mean)
}

/// What q restrictions cost, against the residual variance.
pub fn partial_f(restricted: Term, free: Term, q: Term, df: Term) -> Step {
    Step::new("F statistic", "F", ((restricted - free.clone()) / q) / (free / df))
}

pub fn t_ratio(estimate: Term, null: f64, se: Term) -> Step {
    Step::new("Test statistic", "t", if null == 0.0 { estimate / se } else { (estimate - known("β_H₀", null)) / se })
}

pub fn correlation_t(r: Term, n: Term) -> Step {
    Step::new("Test statistic", "t", r.clone() * (n - 2.0).sqrt() / (1.0 - r.squared()).sqrt())
}

/// The multiple of a standard error that gives an interval at this level.
pub fn multiplier(distribution: Distribution, level: f64) -> Step {
    let symbol = if distribution == Distribution::Normal { "z*" } else { "t*" };
    Step::new(
        format!("Critical value for {}", display::level(level)),
        symbol,
        Term::Critical(distribution, Box::new((1.0 - known("level", level)) / 2.0)),
    )
}

pub fn ends(centre: Term, multiplier: Term, se: Term) -> [Step; 2] {
    [
        Step::new("Lower end", "low", centre.clone() - multiplier.clone() * se.clone()),
        Step::new("Upper end", "high", centre + multiplier * se),
    ]
}

pub fn p_value(distribution: Distribution, tail: Tail, statistic: Term) -> Step {
    Step::new("Area in the tail", "p", Term::Area(distribution, tail, statistic.into()))
}

/// The critical value; for a two-sided test, the upper one.
pub fn critical(distribution: Distribution, tail: Tail, alpha: f64) -> Step {
    let area = match (tail, known("α", alpha)) {
        (Tail::Both, alpha) => alpha / 2.0,
        (Tail::Upper, alpha) => alpha,
        (Tail::Lower, alpha) => 1.0 - alpha,
    };
    Step::new("Critical value", "c", Term::Critical(distribution, area.into()))
}

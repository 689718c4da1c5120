//! The textbook's steps. The working of a fit and of an exercise with only summary numbers are both made of these.

use super::{Notation, Step, Term, known};
use crate::numeric::display::{self, brief, percent};
use crate::numeric::{Distribution, Tail};
use crate::plot::{Axis, Ink, Mark, Plot, Scale, density};
use crate::view::strong;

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

/// "about 2.5%".
pub fn how_often(p: f64) -> String {
    if p < 1e-4 { format!("fewer than {}", strong("1 in 10,000")) } else { format!("about {} of", strong(percent(p))) }
}

pub fn decision(p: f64, alpha: f64) -> String {
    let level = display::level(alpha);
    if p < alpha {
        format!("At the {level} level, {}.", strong("reject H₀"))
    } else {
        format!("At the {level} level, {}. That does not show it to be true.", strong("do not reject H₀"))
    }
}

/// The stretches of an axis that lie beyond these ascending edges.
pub fn beyond(edges: &[f64], tail: Tail) -> Vec<(f64, f64)> {
    let (below, above) = ((f64::NEG_INFINITY, edges[0]), (edges[edges.len() - 1], f64::INFINITY));
    [(tail != Tail::Upper).then_some(below), (tail != Tail::Lower).then_some(above)].into_iter().flatten().collect()
}

/// The values that leave `area` in the tail or tails, ascending.
pub fn critical_values(distribution: Distribution, area: f64, tail: Tail) -> Vec<f64> {
    let lower = |area: f64| {
        if distribution.is_symmetric() { -distribution.critical(area) } else { distribution.critical(1.0 - area) }
    };
    match tail {
        Tail::Lower => vec![lower(area)],
        Tail::Upper => vec![distribution.critical(area)],
        Tail::Both => vec![lower(area / 2.0), distribution.critical(area / 2.0)],
    }
}

/// A statistic on its distribution, with p shaded and the critical values dashed.
pub fn tail_picture(distribution: Distribution, tail: Tail, statistic: f64, alpha: f64) -> Plot {
    let name = distribution.to_string();
    let mut marks = vec![(
        statistic,
        format!("{} = {}", name.split('(').next().unwrap_or_default(), display::number(statistic)),
        Ink::Model,
    )];
    marks.extend(
        critical_values(distribution, alpha, tail).into_iter().map(|value| (value, display::number(value), Ink::Muted)),
    );
    let edges = if tail == Tail::Both { vec![-statistic.abs(), statistic.abs()] } else { vec![statistic] };
    density(distribution, &beyond(&edges, tail), &marks)
}

/// The total variation as a bar, above its two parts.
pub fn variation_picture(explained: f64, residual: f64) -> Plot {
    let (total, y) =
        (explained + residual, Axis::labels("", ["Residual", "Explained", "Total"].map(String::from).into()));
    let description =
        format!("Of a total of {}, {} is explained and {} is left.", brief(total), brief(explained), brief(residual));
    let bar = |row: f64, from: f64, to: f64, ink| Mark::Bars(vec![[(from, row - 0.36), (to, row + 0.36)]], ink);
    let marks = vec![
        bar(2.0, 0.0, total, Ink::Data),
        bar(1.0, 0.0, explained, Ink::Model),
        bar(0.0, explained, total, Ink::Residual),
    ];
    Plot { marks, ..Plot::new(Axis::from_zero("Sum of squares", total).scaled(Scale::Number), y, description) }
}

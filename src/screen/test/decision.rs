//! A test as the textbook draws it: the statistic, the critical values, and the area that is p.

use crate::numeric::display::{self, number, p_equals};
use crate::numeric::{Distribution, Tail};
use crate::plot::{Ink, density};
use crate::view::{Block, Height, Stat, Tone, strong};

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

/// The stretches of the axis that lie beyond these ascending edges.
pub fn beyond(edges: &[f64], tail: Tail) -> Vec<(f64, f64)> {
    let (below, above) = ((f64::NEG_INFINITY, edges[0]), (edges[edges.len() - 1], f64::INFINITY));
    [(tail != Tail::Upper).then_some(below), (tail != Tail::Lower).then_some(above)].into_iter().flatten().collect()
}

/// `claim` is the alternative hypothesis in words. Only a symmetric distribution is tested in both tails.
pub fn decision(statistic: f64, distribution: Distribution, tail: Tail, alpha: f64, claim: &str) -> Vec<Block> {
    let (p, critical) = (distribution.p_value(statistic, tail), critical_values(distribution, alpha, tail));
    let symbol = if let Distribution::F(..) = distribution { "F" } else { "t" };
    let mut marks = vec![(statistic, format!("{symbol} = {}", number(statistic)), Ink::Model)];
    marks.extend(critical.iter().map(|&value| (value, number(value), Ink::Muted)));
    let edges = if tail == Tail::Both { vec![-statistic.abs(), statistic.abs()] } else { vec![statistic] };
    let stats = vec![
        Stat::new(distribution.to_string(), number(statistic), "The test statistic, with its degrees of freedom"),
        Stat::new(
            "Critical value",
            format!("{}{}", if tail == Tail::Both { "±" } else { "" }, number(critical[critical.len() - 1])),
            "Dashed in the plot",
        ),
        Stat::new(
            "p",
            display::p_value(p),
            "Shaded in the plot: the chance of a statistic this extreme if H₀ were true",
        ),
    ];
    let (level, p_is) = (display::level(alpha), p_equals(p));
    let conclusion = match p < alpha {
        true => {
            format!("{} There is evidence that {claim} ({p_is}).", strong(format!("Reject H₀ at the {level} level.")))
        }
        false => format!(
            "{} There is too little evidence that {claim} ({p_is}). That does not show H₀ to be true.",
            strong(format!("Do not reject H₀ at the {level} level."))
        ),
    };
    vec![
        Block::Stats(stats),
        Block::Plot(density(distribution, &beyond(&edges, tail), &marks), Height::Short),
        Block::Notice(Tone::Neutral, conclusion, Vec::new()),
    ]
}

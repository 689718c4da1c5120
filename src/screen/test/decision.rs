//! A test as the textbook draws it: the statistic, the critical values, and the area that is p.

use crate::numeric::display::{self, number, p_equals};
use crate::numeric::{Distribution, Tail};
use crate::view::{Block, Height, Of, Stat, Tone, What, strong};
use crate::working::pictures::{critical_values, tail_picture};

/// `claim` is the alternative hypothesis in words. Only a symmetric distribution is tested in both tails.
pub fn decision(of: Of, statistic: f64, distribution: Distribution, tail: Tail, alpha: f64, claim: &str) -> Vec<Block> {
    let (p, critical) = (distribution.p_value(statistic, tail), critical_values(distribution, alpha, tail));
    let stats = [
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
    let stats = stats
        .into_iter()
        .zip([What::Statistic, What::Critical, What::P])
        .map(|(stat, what)| stat.why(what.of(of, 0)))
        .collect();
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
        Block::Plot(tail_picture(distribution, tail, statistic, alpha), Height::Short),
        Block::Notice(Tone::Neutral, conclusion, Vec::new()),
    ]
}

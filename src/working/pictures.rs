//! The pictures that go with the steps: tails of distributions, and variation.

use crate::numeric::display::{self, brief};
use crate::numeric::{Distribution, Tail};
use crate::plot::{Axis, Ink, Mark, Plot, Scale, density};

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

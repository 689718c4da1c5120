//! The tables at the back of the book.

use crate::document::{Settings, key};
use crate::numeric::display::{self, listed, plain, significant};
use crate::numeric::{Distribution, Tail};
use crate::plot::{Ink, density};
use crate::view::{Block, Card, Control, Height, Input, strong};
use crate::working::pictures::{beyond, critical_values};

const CURVES: [(&str, &str); 4] = [("", "t"), ("f", "F"), ("chi", "χ²"), ("normal", "Normal")];
const FINDS: [(&str, &str); 2] = [("", "Critical value"), ("p", "Tail area (p)")];
const SIDES: [(&str, &str); 3] = [("both", "Both"), ("upper", "Upper"), ("lower", "Lower")];

fn distribution(settings: &Settings, curve: &str, usual: [usize; 2]) -> Result<Distribution, String> {
    let df = |key, usual: usize| match settings.number(key, "The degrees of freedom", usual as f64)? {
        df if (1.0..=1e7).contains(&df) => Ok(df),
        _ => Err("The degrees of freedom must be from 1 to 10,000,000.".to_string()),
    };
    Ok(match curve {
        "f" => Distribution::F(df(key::DF, usual[0])?, df(key::DF2, usual[1])?),
        "chi" => Distribution::ChiSquared(df(key::DF, usual[0])?),
        "normal" => Distribution::Normal,
        _ => Distribution::T(df(key::DF, usual[0])?),
    })
}

fn answer(settings: &Settings, distribution: Distribution, finds_area: bool, tail: Tail) -> Result<Vec<Block>, String> {
    let place = match tail {
        Tail::Both => "the two tails together",
        Tail::Upper => "the upper tail",
        Tail::Lower => "the lower tail",
    };
    let (edges, text) = if finds_area {
        let value = settings.number(key::GIVEN, "The statistic", 2.0)?;
        let p = distribution.p_value(value, tail);
        let edges = if tail == Tail::Both { critical_values(distribution, p.max(1e-300), tail) } else { vec![value] };
        let area = if p > 1e-4 { significant(p, 5) } else { display::p_value(p) };
        (
            edges,
            format!("For {distribution} at {}, the area in {place} is {}.", display::trimmed(value, 10), strong(area)),
        )
    } else {
        let area = settings.share(key::AREA, "The area", 0.05)?;
        if area < 1e-10 {
            return Err("The area must be at least 0.0000000001.".into());
        }
        let edges = critical_values(distribution, area, tail);
        let text = format!(
            "For {distribution}, an area of {} lies in {place} beyond {}.",
            plain(area),
            strong(listed(edges.iter().map(|&edge| significant(edge, 5))))
        );
        (edges, text)
    };
    let marks: Vec<_> = edges.iter().map(|&edge| (edge, display::number(edge), Ink::Model)).collect();
    Ok(vec![Block::Plot(density(distribution, &beyond(&edges, tail), &marks), Height::Short), Block::Text(text)])
}

/// `df` is the model's residual degrees of freedom, which the boxes start from.
pub fn card(settings: &Settings, df: usize) -> Card {
    let ((curve, curves), (find, finds)) = (
        Control::pick(settings, "Distribution", key::CURVE, &CURVES),
        Control::pick(settings, "Find", key::FIND, &FINDS),
    );
    let mut sides = SIDES;
    sides.rotate_left(usize::from(matches!(curve, "f" | "chi")));
    let (side, sides) = Control::pick(settings, "Tail", key::SIDE, &sides);
    let usual = [if curve.is_empty() { df } else { 1 }, df];
    let box_for = |label: &str, key: &str, usual: &dyn ToString| {
        Control::setting(settings, label, key, usual.to_string(), Input::Short)
    };
    let mut boxes = match curve {
        "f" => vec![box_for("Numerator df", key::DF, &usual[0]), box_for("Denominator df", key::DF2, &usual[1])],
        "normal" => Vec::new(),
        _ => vec![box_for("df", key::DF, &usual[0])],
    };
    boxes.extend([
        sides,
        if find == "p" { box_for("Statistic", key::GIVEN, &2) } else { box_for("Area (α)", key::AREA, &0.05) },
    ]);
    let tail = if side == "both" {
        Tail::Both
    } else if side == "upper" {
        Tail::Upper
    } else {
        Tail::Lower
    };
    let result =
        distribution(settings, curve, usual).and_then(|distribution| answer(settings, distribution, find == "p", tail));
    let controls = [Block::Controls(vec![curves.spread(), finds.spread()]), Block::Controls(boxes)];
    Card::new(
        "calculator",
        "Distribution calculator",
        controls.into_iter().chain(result.unwrap_or_else(|message| vec![Block::alert(message)])).collect(),
    )
}

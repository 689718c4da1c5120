//! The Compare tab: pinned models side by side, searches over terms, validation, and curves.

mod curves;
mod lineup;
mod models;
mod nested;
mod search;
mod subsets;
mod validate;

use super::{Scene, method};
use crate::document::key;
use crate::view::{Block, Card, Control, Width};

const PARTS: [(&str, &str); 5] = [
    ("models", "Pinned models"),
    ("select", "Stepwise"),
    ("subsets", "Best subsets"),
    ("validate", "Validation"),
    ("curves", "Curves"),
];

/// A part's card of tables, and its plot.
type Part = Result<(Vec<Block>, Vec<Block>), String>;

pub async fn cards(scene: &Scene<'_>) -> Vec<Card> {
    let (id, choice) = Control::pick(scene.settings(), "Compare", key::PART, &PARTS);
    let menu = Card::new("compare-parts", "", vec![Block::Controls(vec![choice.spread()])]).wide();
    let (title, controls, part) = match id {
        "models" => ("Models side by side", lineup::controls(scene), models::part(scene).await),
        "validate" => ("How well they predict new rows", validate::controls(scene), validate::part(scene).await),
        _ if !scene.model.is_ordinary() => {
            return vec![menu, method::does_not_apply(scene, id, "Searches over terms and curves")];
        }
        "select" => ("One term at a time", search::controls(scene, true), search::part(scene).await),
        "subsets" => ("The best model of each size", search::controls(scene, false), subsets::part(scene).await),
        _ => ("Eight curves, ranked", curves::controls(scene), curves::part(scene).await),
    };
    let (blocks, picture) = part.unwrap_or_else(|message| (vec![Block::alert(message)], Vec::new()));
    let is_crowded = id == "models" && scene.subject.document.pins().len() > 2;
    let (main, side) = if is_crowded { (Width::Full, Width::Full) } else { (Width::Major, Width::Minor) };
    let picture = (!picture.is_empty()).then(|| Card::new("compare-plot", "", picture).sized(side));
    [Some(menu), Some(Card::new(id, title, controls).with(blocks).sized(main)), picture].into_iter().flatten().collect()
}

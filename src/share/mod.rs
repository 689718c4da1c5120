//! Work that leaves the page or outlives it: saved files, links with data in them, scenes, and recent work.

mod bundle;
mod links;
mod recent;
mod scenes;

pub use bundle::{Bundle, Stored};
pub use links::{linked, needed};

use crate::document::{Settings, key};
use crate::view::{Block, Card, Control};

/// The paths of the dialog's parts.
pub const PARTS: [(&str, &str); 3] =
    [("desk/share", "Share"), ("desk/scenes", "Scenes"), ("desk/recent", "Recent work")];

/// `files` are those that a link would need, or why they cannot go in one.
pub fn cards(settings: &Settings, files: Result<Vec<Stored>, String>) -> Vec<Card> {
    let (part, choice) = Control::pick(settings, "Part", key::PATH, &PARTS);
    let blocks = match part {
        "desk/scenes" => scenes::blocks(settings),
        "desk/recent" => recent::blocks(settings),
        _ => links::blocks(settings, files),
    };
    vec![
        Card::new("desk-parts", "", vec![Block::Controls(vec![choice.spread()])]).wide(),
        Card::new(&part.replace('/', "-"), "", blocks).wide(),
    ]
}

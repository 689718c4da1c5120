//! The few cards of a tab that a lesson shows.

use crate::document::key;
use crate::screen::{Problem, Subject, sidebar};
use crate::view::{Block, Card, Control, Input, Target, Width};

/// `cards` is none if there is a problem. If a button has led to a tab with none of those wanted, all of it is shown.
pub fn excerpt(subject: Subject, cards: Option<Vec<Card>>, problem: Option<&Problem>) -> Vec<Card> {
    let wanted: Vec<&str> = subject.settings().get(key::SHOW).split(',').map(str::trim).collect();
    let formula = wanted
        .contains(&"formula")
        .then(|| Control::field("Model", subject.document.formula(), Target::Model, Input::Code));
    let controls: Vec<Control> = formula
        .into_iter()
        .chain(sidebar::errors_controls(subject, None).into_iter().filter(|_| wanted.contains(&"errors")))
        .collect();
    let top: Vec<Block> = (!controls.is_empty())
        .then_some(Block::Controls(controls))
        .into_iter()
        .chain(problem.cloned().map(Block::from))
        .collect();

    // Another layout takes the place of the result, and a remedy's card comes with whichever offered it.
    let place = |card: &Card| match &card.id[..] {
        "result" | "output" => wanted.iter().position(|id| ["result", "output"].contains(id)),
        "remedy" => Some(wanted.len()),
        own => wanted.iter().position(|id| *id == own),
    };
    let mut cards = cards.unwrap_or_default();
    if cards.iter().any(|card| place(card).is_some()) {
        cards.retain(|card| place(card).is_some());
        cards.sort_by_key(place);
        let is_narrow = |card: &Card| !matches!(card.width, Width::Full | Width::Quarter);
        let narrow = cards.iter().filter(|card| is_narrow(card)).count();
        for (at, card) in cards.iter_mut().filter(|card| is_narrow(card)).enumerate() {
            card.width = if at + 1 == narrow && narrow % 2 == 1 { Width::Full } else { Width::Half };
        }
    }
    (!top.is_empty()).then(|| Card::new("model", "", top).wide()).into_iter().chain(cards).collect()
}

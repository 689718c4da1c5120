//! The Scenes part of the dialog.

use super::bundle::MOST_SCENES;
use crate::document::scenes::{ORDER, SCENE, desk, key, slides};
use crate::document::{Change, Settings};
use crate::view::{Action, Block, Control, Input};

pub fn blocks(settings: &Settings) -> Vec<Block> {
    let (slides, view) = (slides(settings), settings.get(desk::VIEW));
    let ids: Vec<&str> = slides.iter().map(|slide| slide.id).collect();
    let order = |ids: &[&str]| Change::set(ORDER, ids.join(","));
    let go = |what: &str, at: usize| [Change::set(desk::WITH, at), Change::set(desk::DO, what)];

    // A removed scene keeps its settings, so that it can be put back.
    let known: Vec<&str> =
        settings.iter().filter_map(|(key, _)| key.strip_prefix(SCENE)?.strip_suffix(".link")).collect();
    let new = (1 + known.iter().filter_map(|id| id.parse::<u32>().ok()).max().unwrap_or(0)).to_string();
    let title = match crate::document::Link::parse(view).settings().tab() {
        crate::document::Tab::Fit => settings.get(desk::TITLE).into(),
        tab => format!("{}: {}", settings.get(desk::TITLE), tab.title()),
    };
    let add = [
        Change::set(&key(&new, "link"), view),
        Change::set(&key(&new, "title"), title),
        order(&[&ids[..], &[&new]].concat()),
    ];
    let removed = settings.get("removed");
    let restore = (known.contains(&removed) && !ids.contains(&removed))
        .then(|| Action::new("Put back the last removed", [order(&[&ids[..], &[removed]].concat())]));
    let top = [
        Control::Primary(Action::new("Add this view as a scene", add.into_iter().filter(|_| ids.len() < MOST_SCENES))),
        Control::Button(Action::new("Present", go(desk::PRESENT, 0))),
    ];
    let about = "A scene is any state of Analyze, a lab or a lesson, and stays live. F2 starts and ends presenting. Step with the arrow keys or a clicker, and cover the results with C.";
    let mut blocks = vec![
        Block::Aside(about.into()),
        Block::Controls(top.into_iter().chain(restore.map(Control::Button)).collect()),
    ];
    for (at, slide) in slides.iter().enumerate() {
        let moved = |label: &str, to: Option<usize>| {
            let swapped = |to: usize| {
                let mut ids = ids.clone();
                ids.swap(at, to);
                order(&ids)
            };
            Control::Button(Action::new(label, to.filter(|&to| to < ids.len()).map(swapped)))
        };
        blocks.push(Block::Controls(vec![
            Control::setting(settings, &format!("Scene {}", at + 1), &key(slide.id, "title"), "Title", Input::Long),
            Control::Toggle(
                Action::new(
                    "Covered",
                    [Change::set(&key(slide.id, "covered"), if slide.is_covered { "" } else { "yes" })],
                ),
                slide.is_covered,
            ),
            Control::Button(Action::new("Show", go(desk::VISIT, at))),
            Control::Button(Action::new(
                "Replace",
                (slide.link != view).then(|| Change::set(&key(slide.id, "link"), view)),
            )),
            moved("Up", at.checked_sub(1)),
            moved("Down", Some(at + 1)),
            Control::Button(Action::new(
                "Remove",
                [order(&[&ids[..at], &ids[at + 1..]].concat()), Change::set("removed", slide.id)],
            )),
        ]));
    }
    blocks
}

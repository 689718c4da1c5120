//! The Recent work part of the dialog.

use super::Bundle;
use crate::document::scenes::{self, desk};
use crate::document::{Change, Document, Link, Settings};
use crate::numeric::display::{counted, shortened};
use crate::view::{Action, Block, Tone, strong};

fn ago(milliseconds: f64) -> String {
    match (milliseconds / 60_000.0) as usize {
        0 => "just now".into(),
        minutes @ ..60 => counted(minutes, "minute") + " ago",
        minutes @ ..2880 => counted(minutes / 60, "hour") + " ago",
        minutes => counted(minutes / 1440, "day") + " ago",
    }
}

pub fn blocks(settings: &Settings) -> Vec<Block> {
    let time = |own: &Settings| own.get(desk::TIME).parse::<f64>().unwrap_or(0.0);
    let mut records: Vec<(&str, Settings)> = settings
        .iter()
        .filter_map(|(key, text)| Some((key.strip_prefix(desk::RECENT)?, Link::parse(text).settings())))
        .collect();
    records.sort_by(|a, b| time(&b.1).total_cmp(&time(&a.1)));
    let forget = |label: &str, name: &str| {
        Action::new(label, [Change::set(desk::WITH, name), Change::set(desk::DO, desk::FORGET)])
    };
    let entry = |(name, own): &(&str, Settings)| {
        let (slides, mut own) = (scenes::slides(own), own.clone());
        let (title, detail) = match slides.first() {
            Some(first) => (format!("Lecture of {}", counted(slides.len(), "scene")), first.title.to_string()),
            None => (
                own.get(desk::TITLE).into(),
                Link::parse(own.get(desk::VIEW))
                    .document(&Document::default())
                    .map(|document| document.formula().into())
                    .unwrap_or_default(),
            ),
        };
        slides.first().iter().for_each(|first| own.set(desk::VIEW, first.link));
        let open = Bundle::new(&own, Vec::new()).changes().into_iter().filter(|change| !matches!(change, Change::Set(key, _) | Change::Clear(key) if key.starts_with(crate::document::key::KEPT)));
        let text = format!(
            "{} · {} · {}",
            strong(shortened(&title, 50)),
            shortened(&detail, 60),
            ago(time(settings) - time(&own))
        );
        Block::Notice(Tone::Neutral, text, vec![Action::new("Open", open), forget("Delete", name)])
    };
    let about = if records.is_empty() {
        "Nothing yet. Your work and its data are kept in this browser as you go."
    } else {
        "Kept in this browser as you work, with its data. The latest 50 stay."
    };
    let warning = "This deletes all recent work, its data, scenes and lesson progress from this browser, for good. The browser’s own history still lists the addresses visited.";
    let confirm = || vec![Block::Notice(Tone::Caution, warning.into(), vec![forget("Delete everything", "")])];
    let clear = Block::folded(settings, "clear", "On a shared computer: clear everything", confirm);
    [Block::Aside(about.into()), clear].into_iter().chain(records.iter().map(entry)).collect()
}

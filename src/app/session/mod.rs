//! A document being worked on, and the engine's latest answer to it.

mod address;
mod asking;
pub mod files;
pub mod kept;
mod local;
mod opening;
mod remote;
mod saving;
mod why;

pub use address::follow_address;

use crate::reactive::Shared;
use leastwise::data::RowId;
use leastwise::document::{Change, Document, Edit, FileId, History, Source, Tab, key};
use leastwise::engine::{Ask, Page};
use leastwise::view::{Block, Card, Figure};
use leptos::prelude::*;

pub const OPENING: &str = "opening";

#[derive(Clone, Copy)]
pub struct Session {
    /// What the user asked for. It runs ahead of `page` while an answer is on its way.
    pub document: Shared<Document>,
    pub history: Shared<History>,
    /// The latest answer, without its cards.
    pub page: Shared<Page>,
    pub cards: Shared<Vec<Card>>,
    /// The cards are those of the last model that worked.
    pub stale: Shared<bool>,
    pub findings: Shared<Vec<Block>>,
    /// The numbers that led to the one being explained, which is the last.
    pub trail: Shared<Vec<Figure>>,
    /// Its title and its blocks.
    pub explanation: Shared<(String, Vec<Block>)>,
    pub panel_on_left: Shared<bool>,
    /// Why the last thing tried was not done.
    pub refusal: Shared<Option<String>>,
    /// A linked document whose file has yet to be opened.
    pub awaited: Shared<Option<Document>>,
    /// A file just opened, until the browser has stored it or has failed to.
    pub unsaved: Shared<Option<FileId>>,
    pub busy: Shared<bool>,
    pub revision: Shared<u32>,
    pub progress: Shared<Option<(String, Option<f64>)>>,
    pub hovered: Shared<Option<RowId>>,
    /// In ascending order.
    pub selected: Shared<Vec<RowId>>,
    pub dragging: Shared<bool>,
    work: StoredValue<asking::Work>,
    /// Every file opened in this visit, so that undo can go back to it. A file's serial is its place, from 1.
    files: StoredValue<Vec<(FileId, web_sys::File)>, LocalStorage>,
    /// Counts the links and files opened.
    pub turn: StoredValue<u32>,
}

pub fn use_session() -> Session {
    expect_context()
}

impl Session {
    /// `ask` is what it wants of the engine: Analyze, another page, or the start page's plot.
    pub fn new(ask: Ask) -> Self {
        Self {
            document: Default::default(),
            history: Default::default(),
            page: Default::default(),
            cards: Default::default(),
            stale: Default::default(),
            findings: Default::default(),
            trail: Default::default(),
            explanation: Default::default(),
            panel_on_left: Default::default(),
            refusal: Default::default(),
            awaited: Default::default(),
            unsaved: Default::default(),
            busy: Default::default(),
            revision: Default::default(),
            progress: Default::default(),
            hovered: Default::default(),
            selected: Default::default(),
            dragging: Default::default(),
            work: StoredValue::new(asking::Work::new(ask)),
            files: StoredValue::new_local(Vec::new()),
            turn: Default::default(),
        }
    }

    /// One that can read the same files.
    pub fn beside(self, ask: Ask) -> Self {
        Self { files: self.files, ..Self::new(ask) }
    }

    pub fn shows_unsaved_file(self) -> bool {
        matches!(&self.page.read().document.source, Source::File(id, _) if self.unsaved.read().as_ref() == Some(id))
    }

    /// Steps with the same `gesture` are undone as one.
    pub fn go(self, document: Document, gesture: Option<&str>) {
        self.work.write_value().gesture = gesture.map(String::from);
        let (before, path) = (self.document.get_untracked().settings, document.settings.get(key::PATH));
        // A page that is opened has just read what is kept.
        let is_kept = gesture == Some(OPENING) || kept::keep(&before, &document.settings).is_some() || path.is_empty();
        self.refusal.set(
            (!is_kept)
                .then(|| "This browser will not store your progress, so it lasts only as long as this page.".into()),
        );
        self.document.set(document);
        self.ask();
    }

    pub fn change(self, changes: impl IntoIterator<Item = Change>) {
        let (changes, refusal): (Vec<Change>, _) = (changes.into_iter().collect(), self.refusal.get_untracked());
        self.work.write_value().new_data |= changes.iter().any(|change| matches!(change, Change::Reread(_)));
        let is_typing = changes.iter().any(|change| matches!(change, Change::Edit(Edit::Type { .. })));
        self.go(self.document.with_untracked(|document| document.with(changes)), None);
        // Someone typing a column of numbers is not looking, and must still learn that one was refused.
        if is_typing {
            self.refusal.set(refusal);
        }
    }

    /// One step of a gesture, such as a keystroke or a part of a drag.
    pub fn adjust(self, gesture: &str, change: Change) {
        self.go(self.document.with_untracked(|document| document.with([change])), Some(gesture));
    }

    pub fn refuse(self, message: String) {
        self.refusal.set(Some(message));
        self.settle();
    }

    /// Marks the latest input as answered.
    pub fn settle(self) {
        self.busy.set(false);
        self.hide_progress();
        self.revision.update(|revision| *revision += 1);
    }

    /// Takes a step of [`History::undo`] or [`History::redo`].
    pub fn travel(self, step: fn(&mut History, &Document) -> Option<Document>) {
        let destination = step(&mut self.history.write(), &self.work.read_value().recorded);
        if let Some(document) = destination {
            self.work.write_value().recorded = document.clone();
            self.go(document, None);
        }
    }

    pub fn select(self, mut rows: Vec<RowId>) {
        rows.sort_unstable();
        rows.dedup();
        if rows == *self.selected.read_untracked() {
            return;
        }
        self.selected.set(rows);
        // Plots of large data merge rows, and must be told which to keep apart. Check refits without them.
        if self.page.with_untracked(|page| page.large || page.document.settings.tab() == Tab::Check) {
            self.ask();
        }
    }

    /// A click on a row: alone it selects just that row, or nothing if that is selected; `extend` keeps the others.
    pub fn pick(self, row: RowId, extend: bool) {
        let mut rows = self.selected.get_untracked();
        let was_picked = if extend { rows.contains(&row) } else { rows == [row] };
        rows.retain(|&other| extend && other != row);
        rows.extend((!was_picked).then_some(row));
        self.select(rows);
    }

    pub fn hover(self, row: Option<RowId>) {
        if self.hovered.get_untracked() != row {
            self.hovered.set(row);
        }
    }

    pub fn is_selected(self, row: RowId) -> bool {
        self.selected.read().binary_search(&row).is_ok()
    }

    /// Whether the selected rows are all excluded.
    pub fn selection_is_excluded(self) -> bool {
        let (document, selected) = (self.document.read(), self.selected.read());
        document.excluded.iter().filter(|row| selected.binary_search(row).is_ok()).count() == selected.len()
    }

    pub fn toggle_exclusion(self) {
        self.change([Change::Exclude(self.selected.get_untracked(), !untrack(|| self.selection_is_excluded()))]);
    }

    pub fn row_name(self, row: RowId) -> String {
        let name = self.page.with(|page| {
            page.row_names.iter().find(|(id, name)| *id == row && !name.is_empty()).map(|(_, name)| name.clone())
        });
        name.unwrap_or_else(|| format!("Row {row}"))
    }
}

//! Work is saved as it changes. Each opening of a link or a file starts a record of its own, and so does each tab.

use super::Desk;
use crate::session::files::stored_name;
use crate::storage;
use leastwise::document::scenes::{self, desk};
use leastwise::document::{Document, Link, Settings, Source};
use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen_futures::spawn_local;

const RECORD: &str = "record ";
const MOST_RECORDS: usize = 50;
const DELAY: Duration = Duration::from_millis(250);
/// The scene on screen, and whether it is being presented.
const PLACE: [&str; 2] = ["at", "on"];
const UNSAVED: &str = "This browser’s storage is full or blocked, so your work is not being saved. You can go on; to keep it, use Share and save a file.";

/// Names this tab's scenes, which a reload keeps and a second tab does not share. Nor does another copy of the app.
fn deck_name() -> String {
    format!("leastwise.scenes {}", window().location().pathname().unwrap_or_default())
}

/// Each record's name and text.
pub async fn records() -> Vec<(String, String)> {
    storage::texts(RECORD).await
}

/// A record but for when it was changed.
fn content(text: &str) -> Settings {
    let mut settings = Link::parse(text).settings();
    settings.set(desk::TIME, "");
    settings
}

/// Drops the record `new` while it only repeats another, as after a reload; the records that were changed longest ago;
/// and the files that none of the rest uses.
async fn tidy(new: &str) {
    let (names, mut records) = (storage::names().await, records().await);
    if let Some(at) = records.iter().position(|(name, _)| name == new)
        && let own = content(&records[at].1)
        && records.iter().any(|(name, text)| name != new && content(text) == own)
    {
        storage::delete(&records.remove(at).0).await;
    }
    while records.len() > MOST_RECORDS {
        let changed = |at: &usize| Link::parse(&records[*at].1).get(desk::TIME).map(String::from);
        let oldest = (0..records.len()).min_by_key(changed).unwrap_or(0);
        storage::delete(&records.remove(oldest).0).await;
    }
    let used: Vec<String> = records
        .iter()
        .flat_map(|(_, text)| leastwise::share::needed(&Link::parse(text).settings()))
        .map(|file| stored_name(&file))
        .collect();
    for name in names.iter().filter(|name| !name.starts_with(RECORD) && !used.contains(name)) {
        storage::delete(name).await;
    }
}

/// One record; or with no name everything, after which the page starts afresh so that nothing is saved again.
pub async fn forget(name: String) {
    if !name.is_empty() {
        storage::delete(&name).await;
        return tidy("").await;
    }
    crate::session::kept::forget();
    _ = window().session_storage().ok().flatten().map(|storage| storage.remove_item(&deck_name()));
    storage::clear().await;
    _ = window()
        .history()
        .and_then(|history| history.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some("#/")));
    _ = window().location().reload();
}

fn text_of(settings: Settings) -> String {
    Document { settings, ..Document::default() }.link()
}

impl Desk {
    async fn write(self, name: &str, settings: Settings) -> Option<()> {
        let (files, stored) = (leastwise::share::needed(&settings), storage::names().await);
        storage::put(name, &text_of(settings).into()).await?;
        for (id, file) in files
            .iter()
            .filter(|id| !id.is_hosted && !stored.contains(&stored_name(id)))
            .filter_map(|id| self.own.known_file(id))
        {
            storage::put(&stored_name(&id), &file).await?;
        }
        if !stored.iter().any(|own| own == name) {
            tidy(name).await;
        }
        Some(())
    }

    /// `which` is 0 for the analysis and 1 for the scenes. Changes that come close together are written once.
    fn save(self, which: usize, mut settings: Settings, waiting: StoredValue<Vec<(String, Settings)>>) {
        let now = js_sys::Date::now();
        // Pasted data is nowhere else, so a record's first version does not wait.
        let is_first = self.records.read_value()[which].is_empty();
        if is_first {
            self.records.write_value()[which] = format!("{RECORD}{now} {}", js_sys::Math::random());
        }
        let name = self.records.read_value()[which].clone();
        settings.set(desk::TIME, &now.to_string());
        waiting.write_value().retain(|(own, _)| *own != name);
        waiting.write_value().push((name, settings));
        let flush = async move {
            let due = std::mem::take(&mut *waiting.write_value());
            for (name, settings) in due {
                let files = leastwise::share::needed(&settings);
                if self.write(&name, settings).await.is_none() && self.look.warning.get_untracked().is_none() {
                    self.look.warning.set(Some(UNSAVED));
                }
                if self.analyze.unsaved.get_untracked().is_some_and(|id| files.iter().any(|file| file.is(&id))) {
                    self.analyze.unsaved.set(None);
                }
            }
        };
        set_timeout(move || spawn_local(flush), if is_first { Duration::ZERO } else { DELAY });
    }

    pub(super) fn save_as_it_changes(self) {
        let (waiting, tab) = (StoredValue::new(Vec::new()), || window().session_storage().ok().flatten());
        if let Some(text) = tab().and_then(|tab| tab.get_item(&deck_name()).ok()?) {
            let settings = Link::parse(&text).settings();
            self.scene.set(settings.get(PLACE[0]).into());
            self.look.presenting.set(!settings.get(PLACE[1]).is_empty() && !self.look.is_embedded);
            self.own.document.write().settings = settings;
        }

        // An example that was only looked at is not work.
        Effect::new(move |opened: Option<(u32, Document)>| {
            let (page, turn) = (self.analyze.page.read(), self.analyze.turn.get_value());
            let opened = opened
                .filter(|(own, document)| *own == turn && document.source == page.document.source)
                .unwrap_or_else(|| {
                    self.records.write_value()[0].clear();
                    (turn, page.document.without_view())
                });
            let is_new_file = matches!(&page.document.source, Source::File(file, _) if !file.is_hosted)
                && (self.scene.read_untracked().is_empty() || untrack(|| self.analyze.shows_unsaved_file()));
            let is_begun = !self.records.read_value()[0].is_empty();
            if (is_begun || is_new_file || opened.1 != page.document.without_view())
                && !self.look.is_embedded
                && !self.analyze.dragging.get_untracked()
            {
                let mut settings = Settings::default();
                settings.set(desk::VIEW, &page.document.link());
                settings.set(desk::TITLE, &page.title);
                self.save(0, settings, waiting);
            }
            opened
        });

        Effect::new(move |before: Option<Settings>| {
            let (mut deck, own) = (Settings::default(), self.own.document.read());
            // An order to open other scenes comes first, so that they get a record of their own.
            if !own.settings.get(desk::DO).is_empty() {
                return before.unwrap_or_default();
            }
            own.settings
                .iter()
                .filter(|(key, _)| key.starts_with(scenes::SCENE))
                .for_each(|(key, value)| deck.set(key, value));
            if !self.look.is_embedded {
                let mut placed = deck.clone();
                placed.set(PLACE[0], &self.scene.read());
                placed.set(PLACE[1], if self.look.presenting.get() { "yes" } else { "" });
                _ = tab().map(|tab| tab.set_item(&deck_name(), &text_of(placed)));
                if before.is_some_and(|before| before != deck) && !scenes::slides(&deck).is_empty() {
                    self.save(1, deck.clone(), waiting);
                }
            }
            deck
        });
    }
}

//! Files and links, made into documents.

use super::Session;
use super::files::id_of;
use leastwise::document::{Document, FileId, Link, Source, examples, key};
use leptos::prelude::*;
use web_sys::File;

impl Session {
    /// The model and options stay if the file has their columns. The file that a link is waiting for gets all its work back.
    pub fn open_file(self, file: File) {
        let (id, mut document) =
            (self.add_file(id_of(&file), file), self.awaited.get_untracked().unwrap_or(self.document.get_untracked()));
        *self.turn.write_value() += 1;
        self.awaited.set(None);
        self.unsaved.set(Some(id.clone()));
        // A copy on another computer has another date.
        if let Source::File(wanted @ FileId { serial: 0, .. }, _) = &mut document.source
            && (&wanted.name, wanted.size) == (&id.name, id.size)
        {
            *wanted = id;
            return self.go(document, None);
        }
        let Document { model, mut settings, .. } = document;
        [key::OPEN, key::SORT, key::PAGE, key::BEFORE].into_iter().for_each(|key| settings.set(key, ""));
        self.work.write_value().new_data = true;
        self.go(
            Document { source: Source::File(id, Default::default()), model, settings, ..Document::default() },
            None,
        );
    }

    pub fn open_pasted(self, text: &str) {
        self.open_file(crate::browser::text_file("Pasted data", text));
    }

    /// The document that is open, or else the first example.
    fn open(self) -> Document {
        let open = self.document.get_untracked();
        if open.source == Source::None { Document::of(Source::Example(examples()[0].id.clone())) } else { open }
    }

    /// A page other than Analyze, which may use what is open there.
    pub(super) fn open_page(self, link: &Link, analyze: Self) {
        match link.page(&analyze.open()) {
            Ok(document) => self.with_its_file(document, move |mut document, _| {
                super::kept::recall(&mut document.settings);
                self.go(document, Some(super::OPENING));
            }),
            Err(message) => self.refuse(message),
        }
    }

    pub(super) fn open_link(self, link: &Link) {
        self.awaited.set(None);
        self.retrace(usize::MAX);
        self.work.write_value().new_data = false;
        let then = move |document: Document, is_found| match &document.source {
            _ if is_found => self.go(document, None),
            Source::File(file, _) if file.is_hosted => {
                self.refuse(format!(
                    "{} was not found. A link may name only a file on the same site as the app.",
                    file.name
                ));
            }
            _ => {
                self.awaited.set(Some(document));
                self.settle();
            }
        };
        match link.document(&self.open()) {
            Ok(document) => self.with_its_file(document, then),
            Err(message) => self.refuse(message),
        }
    }
}

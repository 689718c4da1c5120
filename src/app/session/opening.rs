//! Files and links, made into documents.

use super::Session;
use leastwise::document::{Document, FileId, Link, Source, examples, key};
use leptos::prelude::*;
use web_sys::File;

const PASTED: &str = "Pasted data";

fn is_named_by(file: &File, id: &FileId) -> bool {
    file.name() == id.name && file.size() as u64 == id.size
}

impl Session {
    pub(super) fn file_of(self, document: &Document) -> Option<File> {
        let Source::File(id, _) = &document.source else { return None };
        self.files.with_value(|files| files.get(id.serial.checked_sub(1)? as usize).cloned())
    }

    /// The model and options stay if the file has their columns. The file that a link is waiting for gets all its work back.
    pub fn open_file(self, file: File) {
        let (awaited, open) = (self.awaited.get_untracked(), self.document.get_untracked());
        self.files.write_value().push(file.clone());
        self.awaited.set(None);
        if let Some(document) = awaited.clone().and_then(|awaited| self.with_its_file(awaited).ok()) {
            return self.go(document, None);
        }
        let Document { model, mut settings, .. } = awaited.unwrap_or(open);
        [key::OPEN, key::SORT, key::PAGE, key::BEFORE].into_iter().for_each(|key| settings.set(key, ""));
        let id = FileId { name: file.name(), size: file.size() as u64, serial: self.files.read_value().len() as u32 };
        self.work.write_value().new_data = true;
        self.go(
            Document { source: Source::File(id, Default::default()), model, settings, ..Document::default() },
            None,
        );
    }

    pub fn open_pasted(self, text: String) {
        self.open_file(self.keep_pasted(text));
    }

    /// Pasted text has no file to open again, so a short one is kept for the browser's history, which outlives a reload.
    pub(super) fn keep_pasted(self, text: String) -> File {
        let file = crate::browser::text_file(PASTED, &text);
        self.pasted.set_value(Some(text).filter(|text| text.len() < 1_000_000));
        file
    }

    /// The text to keep with a document's address.
    pub(super) fn pasted_text(self, document: &Document) -> Option<String> {
        let Source::File(id, _) = &document.source else { return None };
        self.pasted.get_value().filter(|text| id.name == PASTED && id.size == text.len() as u64)
    }

    /// Matches a linked file with the latest of its name and size that was opened; the error is the document as it was.
    fn with_its_file(self, mut document: Document) -> Result<Document, Box<Document>> {
        if let Source::File(id @ FileId { serial: 0, .. }, _) = &mut document.source {
            match self.files.with_value(|files| files.iter().rposition(|file| is_named_by(file, id))) {
                Some(at) => id.serial = at as u32 + 1,
                None => return Err(document.into()),
            }
        }
        Ok(document)
    }

    /// The document that is open, or else the first example.
    fn open(self) -> Document {
        let open = self.document.get_untracked();
        if open.source == Source::None { Document::of(Source::Example(examples()[0].id.clone())) } else { open }
    }

    /// A page other than Analyze, which may use what is open there.
    pub(super) fn open_page(self, link: &Link, analyze: Self) {
        match link.page(&analyze.open()) {
            Ok(document) => {
                let mut document = self.with_its_file(document).unwrap_or_else(|awaited| *awaited);
                super::kept::recall(&mut document.settings);
                self.go(document, Some(super::OPENING));
            }
            Err(message) => self.refuse(message),
        }
    }

    pub(super) fn open_link(self, link: &Link) {
        let open = self.open();
        self.awaited.set(None);
        self.work.write_value().new_data = false;
        match link.document(&open).map(|document| self.with_its_file(document)) {
            Ok(Ok(document)) => self.go(document, None),
            Ok(Err(document)) => {
                self.awaited.set(Some(*document));
                self.settle();
            }
            Err(message) => self.refuse(message),
        }
    }
}

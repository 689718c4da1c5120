//! The files of this visit, and the places where one that a link names may be found.

use super::Session;
use crate::storage;
use leastwise::document::{Document, FileId, Source};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FilePropertyBag, Response, Url};

pub fn id_of(file: &File) -> FileId {
    FileId { name: file.name(), size: file.size() as u64, stamp: file.last_modified() as u64, ..FileId::default() }
}

/// Its name in the browser's database.
pub fn stored_name(file: &FileId) -> String {
    format!("file {} {} {}", file.stamp, file.size, file.name)
}

/// `content` is bytes or a blob.
pub fn made(file: &FileId, content: &JsValue) -> Option<File> {
    let options = FilePropertyBag::new();
    options.set_last_modified(file.stamp as f64);
    File::new_with_blob_sequence_and_options(&js_sys::Array::of1(content), &file.name, &options).ok()
}

/// A file beside the app. An address on any other site is never requested.
async fn hosted(file: &FileId) -> Option<File> {
    let here = window().location();
    let address = Url::new_with_base(&file.name, &here.href().ok()?)
        .ok()
        .filter(|address| Ok(address.origin()) == here.origin() && address.search().is_empty())?;
    let response = JsFuture::from(window().fetch_with_str(&address.href())).await.ok()?.unchecked_into::<Response>();
    made(file, &JsFuture::from(Some(response).filter(Response::ok)?.blob().ok()?).await.ok()?)
}

impl Session {
    /// Gives the file's id, with its serial.
    pub fn add_file(self, id: FileId, file: File) -> FileId {
        let id = FileId { serial: self.files.read_value().len() as u32 + 1, ..id };
        self.files.write_value().push((id.clone(), file));
        id
    }

    /// The latest opened that a link's file could be.
    pub fn known_file(self, wanted: &FileId) -> Option<(FileId, File)> {
        self.files.with_value(|files| files.iter().rfind(|(id, _)| wanted.is(id)).cloned())
    }

    /// From this visit, the site, or the browser's database.
    pub async fn find_file(self, wanted: &FileId) -> Option<FileId> {
        if let Some((id, _)) = self.known_file(wanted) {
            return Some(id);
        }
        let file = if wanted.is_hosted {
            hosted(wanted).await?
        } else {
            storage::get(&stored_name(wanted)).await?.dyn_into().ok()?
        };
        Some(self.add_file(wanted.clone(), file))
    }

    /// Goes on with the document once its file, if it has one, has been looked for; unless another came since.
    pub(super) fn with_its_file(self, mut document: Document, then: impl FnOnce(Document, bool) + 'static) {
        let turn = self.turn.get_value() + 1;
        self.turn.set_value(turn);
        if !matches!(document.source, Source::File(FileId { serial: 0, .. }, _)) {
            return then(document, true);
        }
        self.busy.set(true);
        wasm_bindgen_futures::spawn_local(async move {
            let Source::File(id, _) = &mut document.source else { return };
            let is_found = self.find_file(id).await.map(|found| *id = found).is_some();
            if self.turn.try_get_value() == Some(turn) {
                then(document, is_found);
            }
        });
    }
}

//! Files and the clipboard.

use super::Session;
use crate::browser;
use leastwise::engine::{Ask, Reply};
use leastwise::view::{Export, TableFormat};
use leptos::prelude::*;

impl Session {
    /// A plot is saved as a PNG if `as_picture`; a table for the clipboard is copied; anything else is downloaded.
    pub fn export(self, format: Export, as_picture: bool) {
        let is_one_file = format == Export::OneFile;
        let is_copy = matches!(format, Export::Table(_, TableFormat::Copy));
        let save = move |reply| {
            let outcome = match reply {
                Reply::File { bytes, .. } if is_copy => browser::copy(&String::from_utf8_lossy(&bytes)),
                Reply::File { name, bytes } if is_one_file => {
                    return wasm_bindgen_futures::spawn_local(async move {
                        let page = crate::host::one_file(&String::from_utf8_lossy(&bytes))
                            .await
                            .ok()
                            .and_then(|page| page.as_string());
                        let saved = page.and_then(|page| browser::download(&name, page.as_bytes()));
                        self.refusal.set(saved.is_none().then(|| {
                            "The app’s own file, leastwise.html, could not be fetched from this site.".into()
                        }));
                    });
                }
                Reply::File { name, bytes } if as_picture => browser::download_as_png(name, &bytes),
                Reply::File { name, bytes } => browser::download(&name, &bytes),
                Reply::Refused(message) => return self.refusal.set(Some(message)),
                _ => unreachable!("a file was asked for"),
            };
            self.refusal.set(
                outcome
                    .is_none()
                    .then(|| format!("The browser would not {} it.", if is_copy { "copy" } else { "save" })),
            );
        };
        let id = self.send(self.request(Ask::Export(format)), save);
        self.work.write_value().exports.push(id);
    }
}

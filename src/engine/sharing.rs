//! Answers for the dialog that shares and saves, and for links and files that hold saved work.

use super::{Ask, Engine, Files, Page, Reply, Request};
use crate::document::scenes::desk;
use crate::document::{FileId, key};
use crate::share::{self, Bundle, Stored};
use crate::view::Export;

/// More data than this could not be compressed into a link.
const MOST_LINKED: u64 = 2_000_000;

impl<F: Files> Engine<F> {
    async fn stored(&self, files: Vec<FileId>, room: u64, holder: &str) -> Result<Vec<Stored>, String> {
        let (mut stored, mut left) = (Vec::new(), room);
        for file in files {
            let bytes =
                self.store.files.bytes(&file, left).await.map_err(|refusal| format!("{}: {refusal}", file.name))?;
            let bytes = bytes
                .ok_or_else(|| format!("{holder} may hold {} MB of data, and this work has more.", room / 1_000_000))?;
            left -= bytes.len() as u64;
            stored.push(Stored(file, bytes));
        }
        Ok(stored)
    }

    pub(super) async fn share(&self, request: &Request) -> Result<Reply, String> {
        let settings = &request.document.settings;
        let opened = |bundle: Bundle| Reply::Opened(bundle.changes(), bundle.files);
        Ok(match &request.ask {
            Ask::OpenLink(text) => opened(Bundle::of_text(text, "link", 2 * MOST_LINKED)?),
            Ask::OpenPacked(text) => opened(Bundle::of_text(text, "file", Bundle::MOST_BYTES)?),
            Ask::OpenFile(file) => opened(Bundle::unpack(
                &self.stored(vec![file.clone()], Bundle::MOST_BYTES, "A saved file").await?[0].1,
                "file",
                Bundle::MOST_BYTES,
            )?),
            Ask::Export(format) => {
                // The index needs a little room too.
                let bundle = Bundle::new(
                    settings,
                    self.stored(share::needed(settings), Bundle::MOST_BYTES - 20_000_000, "A saved file").await?,
                );
                let title = if crate::document::scenes::slides(settings).is_empty() {
                    settings.get(desk::TITLE)
                } else {
                    "lecture"
                };
                let (ending, bytes) = if *format == Export::OneFile {
                    ("html", bundle.text()?.into())
                } else {
                    ("leastwise", bundle.pack()?)
                };
                Reply::File { name: format!("{}.{ending}", super::files::slug(title)), bytes }
            }
            _ => {
                let is_wanted = |file: &FileId| !file.is_hosted && settings.get(key::PATH) == share::PARTS[0].0;
                let files = self
                    .stored(share::needed(settings).into_iter().filter(is_wanted).collect(), MOST_LINKED, "A link")
                    .await;
                Reply::Page(Box::new(Page {
                    document: request.document.clone(),
                    cards: Some(share::cards(settings, files)),
                    ..Page::default()
                }))
            }
        })
    }
}

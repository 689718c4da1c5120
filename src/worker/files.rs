//! A browser's file, as the reader's source of bytes.

use js_sys::Uint8Array;
use leastwise::document::FileId;
use leastwise::engine::Files;
use leastwise::import::{self, Bytes, Import, Options, Refusal};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

/// The files that came with the job at work: all of the visit's, in the order of their serials.
#[derive(Clone, Default)]
pub struct Opened(pub Rc<RefCell<Vec<File>>>);

struct Content(File);

fn unreadable<E>(_: E) -> Refusal {
    Refusal("The browser cannot read it. If it was moved or saved again, open it once more.".into())
}

impl Bytes for Content {
    fn size(&self) -> usize {
        self.0.size() as usize
    }

    fn part(&self, range: Range<usize>) -> impl Future<Output = Result<Vec<u8>, Refusal>> {
        let slice = self.0.slice_with_f64_and_f64(range.start as f64, range.end as f64);
        let fetch = slice.map(|slice| JsFuture::from(slice.array_buffer()));
        async { Ok(Uint8Array::new(&fetch.map_err(unreadable)?.await.map_err(unreadable)?).to_vec()) }
    }
}

impl Opened {
    /// By its serial, or else as a link names it.
    fn content(&self, id: &FileId) -> Result<Content, Refusal> {
        let is_named = |file: &&File| {
            id.is(&FileId {
                name: file.name(),
                size: file.size() as u64,
                stamp: file.last_modified() as u64,
                ..id.clone()
            })
        };
        let files = self.0.borrow();
        let file = id.serial.checked_sub(1).map_or_else(|| files.iter().rfind(is_named), |at| files.get(at as usize));
        file.cloned().map(Content).ok_or_else(|| Refusal("It is not open. Open it again first.".into()))
    }
}

impl Files for Opened {
    async fn read(&self, id: &FileId, options: &Options) -> Result<Import, Refusal> {
        import::read(&self.content(id)?, options).await
    }

    async fn bytes(&self, id: &FileId, most: u64) -> Result<Option<Vec<u8>>, Refusal> {
        let content = self.content(id)?;
        if content.0.size() > most as f64 { Ok(None) } else { content.part(0..content.size()).await.map(Some) }
    }
}

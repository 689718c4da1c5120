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

/// The file that came with the job at work.
#[derive(Clone, Default)]
pub struct Opened(pub Rc<RefCell<Option<File>>>);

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

impl Files for Opened {
    async fn read(&self, _: &FileId, options: &Options) -> Result<Import, Refusal> {
        let file = self.0.borrow().clone().ok_or_else(|| unreadable(()))?;
        import::read(&Content(file), options).await
    }
}

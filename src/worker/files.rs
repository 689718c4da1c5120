//! A browser's file, as the reader's source of bytes.

use js_sys::Uint8Array;
use leastwise::document::FileId;
use leastwise::engine::Files;
use leastwise::import::{self, Bytes, Import, Options, Refusal};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, ReadableStreamDefaultReader, ReadableStreamReadResult};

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

    /// One stream takes a third of the time that a slice for each part does.
    fn reader(&self) -> impl AsyncFnMut(usize) -> Result<Vec<u8>, Refusal> {
        let (stream, mut left) = (Stream(self.0.stream().get_reader().unchecked_into()), self.size());
        let mut chunk = Uint8Array::new_with_length(0);
        async move |most| {
            let (wanted, mut bytes) = (most.min(left), Vec::new());
            bytes.reserve_exact(wanted);
            left -= wanted;
            while bytes.len() < wanted {
                if chunk.length() == 0 {
                    chunk = stream.next().await?;
                }
                let (filled, taken) = (bytes.len(), chunk.length().min((wanted - bytes.len()) as u32));
                bytes.resize(filled + taken as usize, 0);
                chunk.subarray(0, taken).copy_to(&mut bytes[filled..]);
                chunk = chunk.subarray(taken, chunk.length());
            }
            Ok(bytes)
        }
    }
}

struct Stream(ReadableStreamDefaultReader);

impl Stream {
    async fn next(&self) -> Result<Uint8Array, Refusal> {
        let result = JsFuture::from(self.0.read()).await.map_err(unreadable)?;
        result.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into().map_err(unreadable)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let cancelled = JsFuture::from(self.0.cancel());
        wasm_bindgen_futures::spawn_local(async { _ = cancelled.await });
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
        if content.0.size() > most as f64 { Ok(None) } else { content.whole().await.map(Some) }
    }
}

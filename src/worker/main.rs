//! The engine behind messages. Opened files and their tables stay here, off the page's thread.

mod files;
mod pacing;

use files::Opened;
use js_sys::{Array, Uint8Array};
use leastwise::engine::{Engine, News, Order, Request};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, MessageEvent};

struct Job {
    id: u32,
    request: Box<Request>,
    files: Vec<File>,
}

struct Desk {
    /// The first is the one at work.
    jobs: RefCell<VecDeque<Rc<Job>>>,
    /// Taken out while it works.
    engine: Cell<Option<Engine<Opened>>>,
    file: Opened,
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn tell(news: &News) {
    let bytes = Uint8Array::from(&postcard::to_vec(news).expect("news can be encoded")[..]);
    scope().post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).expect("bytes can be posted");
}

impl Desk {
    fn current(&self) -> Option<Rc<Job>> {
        self.jobs.borrow().front().cloned()
    }

    fn remove(&self, id: u32) {
        self.jobs.borrow_mut().retain(|job| job.id != id);
    }

    async fn work(self: Rc<Self>) {
        let Some(mut engine) = self.engine.take() else { return };
        while let Some(job) = self.current() {
            self.file.0.replace(job.files.clone());
            let report = |task: &str, share| tell(&News::Progress(job.id, task.into(), share));
            let is_wanted = || self.current().is_some_and(|current| current.id == job.id);
            if let Some(reply) = pacing::drive(engine.answer(&job.request), report, is_wanted).await {
                tell(&News::Done(job.id, reply));
            }
            self.remove(job.id);
        }
        self.engine.set(Some(engine));
    }

    /// A message is an encoded order and the files that it may be about.
    fn receive(self: &Rc<Self>, message: &Array) {
        let bytes = message.get(0).unchecked_into::<Uint8Array>().to_vec();
        match postcard::from_bytes(&bytes).expect("the page and the worker are of one build") {
            Order::Cancel(id) => self.remove(id),
            Order::Start(id, request) => {
                self.jobs.borrow_mut().push_back(Rc::new(Job {
                    id,
                    request,
                    files: message.get(1).unchecked_into::<Array>().iter().map(JsCast::unchecked_into).collect(),
                }));
                wasm_bindgen_futures::spawn_local(self.clone().work());
            }
        }
    }
}

fn main() {
    console_error_panic_hook::set_once();
    let file = Opened::default();
    let desk = Rc::new(Desk { jobs: RefCell::default(), engine: Some(Engine::new(file.clone())).into(), file });
    let listener =
        Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| desk.receive(&event.data().unchecked_into()));
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    tell(&News::Ready);
}

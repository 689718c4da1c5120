//! The page's end of the worker.

use js_sys::{Array, Uint8Array};
use leastwise::engine::{News, Order, Reply, Request};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Event, File, MessageEvent, Worker};

const BROKEN: &str = "The calculation stopped: the browser ran out of memory, or a part of Leastwise failed to load or run. Your work is as it was.";

pub enum Heard {
    Progress(String, f64),
    Done(Reply),
}

type Listener = Rc<dyn Fn(Heard)>;

#[derive(Default)]
struct Remote {
    worker: Option<Worker>,
    ready: bool,
    /// Messages kept until the worker listens.
    unsent: Vec<Array>,
    listeners: Vec<(u32, Listener)>,
    last_id: u32,
}

thread_local! {
    static REMOTE: RefCell<Remote> = RefCell::default();
}

impl Remote {
    fn send(&mut self, order: &Order, file: Option<File>) {
        let bytes = Uint8Array::from(&postcard::to_stdvec(order).expect("an order can be encoded")[..]);
        self.unsent.push(Array::of2(&bytes, &file.into()));
        self.flush();
    }

    fn flush(&mut self) {
        if let Some(worker) = self.worker.as_ref().filter(|_| self.ready) {
            self.unsent
                .drain(..)
                .for_each(|message| worker.post_message(&message).expect("bytes and a file can be posted"));
        }
    }
}

fn hear(event: MessageEvent) {
    let (id, heard) = match postcard::from_bytes(&event.data().unchecked_into::<Uint8Array>().to_vec()) {
        Ok(News::Progress(id, task, share)) => (id, Heard::Progress(task, share)),
        Ok(News::Done(id, reply)) => (id, Heard::Done(reply)),
        Ok(News::Ready) => {
            return REMOTE.with_borrow_mut(|remote| {
                remote.ready = true;
                remote.flush();
            });
        }
        Err(_) => return give_up(),
    };
    let listener = REMOTE.with_borrow_mut(|remote| {
        let at = remote.listeners.iter().position(|(own, _)| *own == id)?;
        Some(if let Heard::Done(_) = heard { remote.listeners.remove(at).1 } else { remote.listeners[at].1.clone() })
    });
    if let Some(listener) = listener {
        listener(heard);
    }
}

/// Refuses every job. The next one starts a new worker, which reads its file again.
fn give_up() {
    let broken = REMOTE
        .with_borrow_mut(|remote| std::mem::replace(remote, Remote { last_id: remote.last_id, ..Remote::default() }));
    broken.worker.iter().for_each(Worker::terminate);
    broken.listeners.iter().for_each(|(_, listener)| listener(Heard::Done(Reply::Refused(BROKEN.into()))));
}

pub fn start() {
    REMOTE.with_borrow_mut(|remote| {
        remote.worker.get_or_insert_with(|| {
            let worker = Worker::new("./worker_loader.js").expect("the browser has workers");
            worker.set_onmessage(Some(Closure::<dyn Fn(MessageEvent)>::new(hear).into_js_value().unchecked_ref()));
            worker.set_onerror(Some(Closure::<dyn Fn(Event)>::new(|_| give_up()).into_js_value().unchecked_ref()));
            worker
        });
    });
}

pub fn is_ready() -> bool {
    REMOTE.with_borrow(|remote| remote.ready)
}

/// Queues a job and returns its id.
pub fn ask(request: Request, file: Option<File>, listener: impl Fn(Heard) + 'static) -> u32 {
    start();
    REMOTE.with_borrow_mut(|remote| {
        remote.last_id += 1;
        remote.listeners.push((remote.last_id, Rc::new(listener)));
        remote.send(&Order::Start(remote.last_id, request.into()), file);
        remote.last_id
    })
}

/// Nothing more is heard of the job.
pub fn cancel(id: u32) {
    REMOTE.with_borrow_mut(|remote| {
        remote.listeners.retain(|(own, _)| *own != id);
        remote.send(&Order::Cancel(id), None);
    });
}

//! The page's end of the worker.

use js_sys::{Array, Uint8Array};
use leastwise::engine::{News, Order, Reply, Request};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker};

const BROKEN: &str = "The calculation stopped: the browser ran out of memory, or a part of Leastwise failed to load or run. Your work is as it was.";

/// A job that ends sooner shows no progress.
const SILENCE: std::time::Duration = std::time::Duration::from_millis(70);

pub enum Heard {
    /// With the share that is done, if that is known.
    Progress(String, Option<f64>),
    Done(Reply),
}

struct Job {
    id: u32,
    /// The order and the files, kept in case the worker must be started again.
    message: Array,
    listener: Rc<dyn Fn(Heard)>,
    is_retried: bool,
}

#[derive(Default)]
struct Remote {
    is_started: bool,
    worker: Option<Worker>,
    ready: bool,
    jobs: Vec<Job>,
    last_id: u32,
}

thread_local! {
    static REMOTE: RefCell<Remote> = RefCell::default();
}

fn message(order: &Order, files: &Array) -> Array {
    Array::of2(&Uint8Array::from(&postcard::to_vec(order).expect("an order can be encoded")[..]), files)
}

impl Remote {
    fn post(&self, message: &Array) {
        self.worker
            .iter()
            .filter(|_| self.ready)
            .for_each(|worker| worker.post_message(message).expect("bytes and files can be posted"));
    }
}

fn hear(event: MessageEvent) {
    let (id, heard) = match postcard::from_bytes(&event.data().unchecked_into::<Uint8Array>().to_vec()) {
        Ok(News::Progress(id, task, share)) => (id, Heard::Progress(task, Some(share))),
        Ok(News::Done(id, reply)) => (id, Heard::Done(reply)),
        Ok(News::Ready) => {
            return REMOTE.with_borrow_mut(|remote| {
                remote.ready = true;
                remote.jobs.iter().for_each(|job| remote.post(&job.message));
            });
        }
        Err(_) => return restart(),
    };
    tell(id, heard);
}

fn tell(id: u32, heard: Heard) {
    let listener = REMOTE.with_borrow_mut(|remote| {
        let at = remote.jobs.iter().position(|job| job.id == id)?;
        Some(if let Heard::Done(_) = heard {
            remote.jobs.remove(at).listener
        } else {
            remote.jobs[at].listener.clone()
        })
    });
    if let Some(listener) = listener {
        listener(heard);
    }
}

/// A new worker takes each job once more, and reads its file again. A job that has seen two die is refused.
fn restart() {
    let (refused, has_jobs) = REMOTE.with_borrow_mut(|remote| {
        if let Some(worker) = remote.worker.take() {
            worker.set_onerror(None);
            worker.set_onmessage(None);
            worker.terminate();
        }
        (remote.is_started, remote.ready) = (false, false);
        let refused: Vec<Job> =
            remote.jobs.extract_if(.., |job| std::mem::replace(&mut job.is_retried, true)).collect();
        (refused, !remote.jobs.is_empty())
    });
    refused.iter().for_each(|job| (job.listener)(Heard::Done(Reply::Refused(BROKEN.into()))));
    if has_jobs {
        start();
    }
}

pub fn start() {
    if REMOTE.with_borrow_mut(|remote| std::mem::replace(&mut remote.is_started, true)) {
        return;
    }
    wasm_bindgen_futures::spawn_local(async {
        let Ok(worker) = crate::host::worker().await.map(Worker::unchecked_from_js) else { return restart() };
        worker.set_onmessage(Some(Closure::<dyn Fn(MessageEvent)>::new(hear).into_js_value().unchecked_ref()));
        worker.set_onerror(Some(Closure::<dyn Fn(Event)>::new(|_| restart()).into_js_value().unchecked_ref()));
        REMOTE.with_borrow_mut(|remote| remote.worker = Some(worker));
    });
}

pub fn is_ready() -> bool {
    REMOTE.with_borrow(|remote| remote.ready)
}

/// Queues a job and returns its id. `files` are all of this visit's, in order.
pub fn ask(request: Request, files: &Array, listener: impl Fn(Heard) + 'static) -> u32 {
    start();
    REMOTE.with_borrow_mut(|remote| {
        remote.last_id += 1;
        let (id, message) = (remote.last_id, message(&Order::Start(remote.last_id, request.into()), files));
        remote.post(&message);
        remote.jobs.push(Job { id, message, listener: Rc::new(listener), is_retried: false });
        // Not every step of a job can pause to report, and the worker may yet be loading.
        leptos::prelude::set_timeout(move || tell(id, Heard::Progress("Working".into(), None)), SILENCE);
        id
    })
}

/// Nothing more is heard of the job.
pub fn cancel(id: u32) {
    REMOTE.with_borrow_mut(|remote| {
        remote.jobs.retain(|job| job.id != id);
        remote.post(&message(&Order::Cancel(id), &Array::new()));
    });
}

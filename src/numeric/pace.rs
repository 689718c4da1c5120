//! Long jobs are futures that pause between steps. Whoever drives one can report progress, or cancel it by dropping it.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// What a job is doing, and the share of that which is done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub task: &'static str,
    pub share: f64,
}

thread_local! {
    static LATEST: Cell<Option<Progress>> = const { Cell::new(None) };
}

/// Hands control back to the driver once.
pub async fn pause(task: &'static str, done: usize, of: usize) {
    let mut progress = Some(Progress { task, share: done as f64 / of.max(1) as f64 });
    poll_fn(|_| match progress.take() {
        Some(progress) => {
            LATEST.set(Some(progress));
            Poll::Pending
        }
        None => Poll::Ready(()),
    })
    .await;
}

/// After a pending poll: the progress, if the job paused itself and can be polled again at once.
pub fn paused() -> Option<Progress> {
    LATEST.take()
}

/// Runs a job that waits on nothing outside itself to its end.
pub fn finish<T>(job: impl Future<Output = T>) -> T {
    let mut job = pin!(job);
    loop {
        if let Poll::Ready(result) = job.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

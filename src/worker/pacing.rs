//! Runs a job in slices, so that a message can cancel it.

use js_sys::{Date, Promise};
use leastwise::numeric::pace;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

const SLICE_MS: f64 = 12.0;
/// Each report makes the page paint, which on a small machine takes time from the job.
const SLICES_TO_A_REPORT: u32 = 8;

/// Lets waiting messages in. A timer would do, but browsers stretch nested ones to 4 ms.
async fn next_task() -> Result<JsValue, JsValue> {
    let channel = MessageChannel::new()?;
    let arrival = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    channel.port2().post_message(&JsValue::NULL)?;
    let arrived = JsFuture::from(arrival).await;
    channel.port1().close();
    arrived
}

/// The job's result; none if it stopped being wanted.
pub async fn drive<T>(
    job: impl Future<Output = T>,
    report: impl Fn(&str, f64),
    is_wanted: impl Fn() -> bool,
) -> Option<T> {
    let (mut job, mut since, mut slices) = (pin!(job), Date::now(), 0);
    while is_wanted() {
        let step = poll_fn(|context| match job.as_mut().poll(context) {
            Poll::Ready(result) => Poll::Ready(Ok(result)),
            Poll::Pending => pace::paused().map_or(Poll::Pending, |progress| Poll::Ready(Err(progress))),
        });
        match step.await {
            Ok(result) => return Some(result),
            Err(progress) if Date::now() - since >= SLICE_MS => {
                slices += 1;
                if slices % SLICES_TO_A_REPORT == 0 {
                    report(progress.task, progress.share);
                }
                next_task().await.expect("a worker can message itself");
                since = Date::now();
            }
            Err(_) => {}
        }
    }
    None
}

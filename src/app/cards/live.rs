//! A view of Analyze or a lab inside a lesson, with a session of its own.

use crate::pages;
use crate::session::use_session;
use leastwise::document::{Document, key};
use leastwise::engine::Ask;
use leptos::prelude::*;

/// How many live views await an answer.
#[derive(Clone, Copy)]
pub struct Waiting(pub RwSignal<i32>);

pub fn live(document: Document) -> AnyView {
    let (session, Waiting(waiting)) = (use_session().beside(Ask::Other), expect_context());
    let (path, start) = (document.settings.get(key::PATH).to_string(), StoredValue::new(document));
    let restart = move || session.go(start.get_value(), None);
    restart();
    let counted = StoredValue::new(0);
    let count = move |now: i32| {
        *waiting.write() += now - counted.try_update_value(|own| std::mem::replace(own, now)).unwrap_or(now)
    };
    count(1);
    Effect::new(move || count(session.busy.get().into()));
    on_cleanup(move || count(0));
    let content = move || {
        provide_context(session);
        view! {
            <div class="live" data-path=path.clone()>
                <div class="work">{super::cards()}</div>
                <div class="controls">
                    <button on:click=move |_| restart()>"Start over"</button>
                    <a class="button" href=move || session.document.read().link()>"Open in full"</a>
                </div>
                {pages::explanation()}
                {pages::refusal()}
                {pages::selection()}
            </div>
        }
    };
    (move || untrack(&content)).into_any()
}

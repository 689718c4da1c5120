//! The address bar and the session follow each other.

use super::Session;
use leastwise::document::{Document, Link, Route, Source};
use leptos::ev;
use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen::JsValue;

/// Safari refuses more than 100 changes of address in 30 seconds.
const REST: Duration = Duration::from_millis(320);

fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

/// An exercise is a blank document's settings, at an address of its own.
pub fn exercise_link(solver: Session) -> String {
    let link = solver.page.read().document.link();
    link.split_once('&').map_or("#/solve".into(), |(_, settings)| format!("#/solve?{settings}"))
}

/// Returns the route. Setting it to Analyze goes there without reading the address.
pub fn follow_address(session: Session, solver: Session) -> RwSignal<Route> {
    let route = RwSignal::new(Link::parse(&hash()).route);
    let read = move |hash: &str| {
        let link = Link::parse(hash);
        if link.route != route.get_untracked() {
            route.set(link.route);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        match link.route {
            Route::Analyze => session.open_link(&link),
            Route::Solve => {
                let blank = Document {
                    source: Source::Blank,
                    settings: session.document.read_untracked().settings.clone(),
                    ..Document::default()
                };
                let document = link.document(&blank).inspect_err(|message| session.refuse(message.clone()));
                solver.go(Document { source: Source::Blank, ..document.unwrap_or(blank) }, None);
            }
            _ => session.settle(),
        }
    };
    if let Some(text) = window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_string())
    {
        let file = session.keep_pasted(text);
        session.files.write_value().push(file);
    }
    read(&hash());
    window_event_listener(ev::hashchange, move |event| {
        read(event.new_url().split_once('#').map_or("", |(_, hash)| hash))
    });

    let resting = RwSignal::new(false);
    Effect::new(move || {
        let (session, link) = match route.get() {
            Route::Analyze if session.page.read().document.source != Source::None => {
                (session, session.page.read().document.link())
            }
            Route::Solve => (solver, exercise_link(solver)),
            _ => return,
        };
        if session.busy.get() || resting.get() || session.awaited.read().is_some() || link == hash() {
            return;
        }
        let Ok(history) = window().history() else { return };
        // Arriving from another page or other data is a step that Back undoes. An address too long to set stays as it was.
        let (now, next) = (Link::parse(&hash()), Link::parse(&link));
        let is_step = now.route != next.route || now.data_name().is_some_and(|name| Some(name) != next.data_name());
        let write =
            if is_step { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        let state = JsValue::from(session.pasted_text(&session.page.read().document));
        if write(&history, &state, "", Some(&link)).is_ok() && hash() == link {
            resting.set(true);
            set_timeout(move || resting.set(false), REST);
        }
    });
    route
}

//! The address bar and the session follow each other.

use super::Session;
use crate::desk::Desk;
use leastwise::document::{Document, Link, Route, Source, key};
use leastwise::engine::Ask;
use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen::{JsCast, JsValue};

/// Safari refuses more than 100 changes of address in 30 seconds.
const REST: Duration = Duration::from_millis(320);

fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

/// Setting the route to Analyze goes there without reading the address.
pub fn follow_address(session: Session, guest: Session, desk: Desk) {
    let route = desk.route;
    route.set(Link::parse(&hash()).route);
    let read = move |hash: &str| {
        let link = Link::parse(hash);
        if link.route != route.get_untracked()
            || (link.route == Route::Page && link.path != guest.document.read_untracked().settings.get(key::PATH))
        {
            route.set(link.route);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        match link.route {
            Route::Analyze if link.path == "open" => match link.check_version() {
                Ok(()) => desk.unpack(Ask::OpenLink(link.get("work").unwrap_or_default().into()), true),
                Err(message) => session.refuse(message),
            },
            Route::Analyze => session.open_link(&link),
            Route::Page => guest.open_page(&link, session),
            _ => session.settle(),
        }
    };
    match crate::host::work() {
        work if work.is_empty() => read(&hash()),
        work => desk.unpack(Ask::OpenPacked(work), hash().is_empty()),
    }
    // An event that the page sends itself has no address.
    window_event_listener_untyped("hashchange", move |event| {
        let address = event.dyn_ref::<web_sys::HashChangeEvent>().map_or_else(hash, |event| event.new_url());
        read(address.split_once('#').map_or("", |(_, hash)| hash));
    });

    // An embedded view keeps the address that its page gave it.
    let resting = RwSignal::new(expect_context::<crate::look::Look>().is_embedded);
    Effect::new(move || {
        let (session, link) = match route.get() {
            Route::Analyze if session.page.read().document.source != Source::None => {
                (session, session.page.read().document.link())
            }
            Route::Page if guest.page.read().document != Document::default() => {
                (guest, guest.page.read().document.link())
            }
            _ => return,
        };
        // A reload must find the file that the address names.
        if session.busy.get()
            || session.shows_unsaved_file()
            || resting.get()
            || session.awaited.read().is_some()
            || session.refusal.read().is_some() && route.get() == Route::Page
            || link == hash()
        {
            return;
        }
        let Ok(history) = window().history() else { return };
        // Arriving from another page or other data is a step that Back undoes. An address too long to set stays as it was.
        let (now, next) = (Link::parse(&hash()), Link::parse(&link));
        let is_step = now.path != next.path || now.data_name().is_some_and(|name| Some(name) != next.data_name());
        let write =
            if is_step { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        if write(&history, &JsValue::NULL, "", Some(&link)).is_ok() && hash() == link {
            resting.set(true);
            set_timeout(move || resting.set(false), REST);
        }
    });
}

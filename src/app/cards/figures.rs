//! Numbers that open their working when clicked or focused.

use crate::browser::is_within;
use crate::session::{Session, use_session};
use leastwise::view::Figure;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};

/// The panel's width, and some room.
const PANEL: f64 = 410.0;

pub fn ask_about(session: Session, figure: &Figure, event: &Event) {
    // A click on a number is not one on its row.
    event.stop_propagation();
    let (element, inside) = (event_target::<Element>(event), is_within(event, ".explanation"));
    if !inside {
        unmark();
        _ = element.class_list().add_1("asked");
        // The panel must not cover the number that it explains.
        let width = document().document_element().map_or(0, |root| root.client_width());
        session.panel_on_left.set(element.get_bounding_client_rect().right() > f64::from(width) - PANEL);
    }
    session.explain(figure.clone(), inside);
}

pub fn unmark() {
    if let Ok(Some(marked)) = document().query_selector(".asked") {
        _ = marked.class_list().remove_1("asked");
    }
}

/// Plain text if there is no figure.
pub fn figure(text: &str, figure: Option<&Figure>) -> AnyView {
    let (session, text, Some(figure)) = (use_session(), text.to_string(), figure.cloned()) else {
        return text.to_string().into_any();
    };
    let focused = figure.clone();
    view! {
        <button class="figure" on:click=move |event| ask_about(session, &figure, &event)
            on:focus=move |event| ask_about(session, &focused, &event)>{text}</button>
    }
    .into_any()
}

/// Arrow keys move among a table's numbers.
pub fn step(event: &KeyboardEvent) -> Option<()> {
    let key = event.key();
    let mut cell = event_target::<Element>(event).closest("td").ok()??;
    let column = js_sys::Reflect::get(&cell, &"cellIndex".into()).ok()?.as_f64()? as u32;
    let is_across = key == "ArrowLeft" || key == "ArrowRight";
    if !is_across {
        cell = cell.parent_element()?;
    }
    loop {
        cell = match key.as_str() {
            "ArrowLeft" | "ArrowUp" => cell.previous_element_sibling()?,
            "ArrowRight" | "ArrowDown" => cell.next_element_sibling()?,
            _ => return None,
        };
        if let Some(next) = cell
            .query_selector(&if is_across { ".figure".into() } else { format!(":nth-child({}) > .figure", column + 1) })
            .ok()?
        {
            event.prevent_default();
            return next.unchecked_into::<HtmlElement>().focus().ok();
        }
    }
}

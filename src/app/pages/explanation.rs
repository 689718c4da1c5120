//! The panel that shows where a number comes from.

use crate::cards::{blocks, unmark};
use crate::reactive::List;
use crate::session::use_session;
use leptos::prelude::*;

pub fn explanation() -> AnyView {
    let (session, node) = (use_session(), NodeRef::<leptos::html::Aside>::new());
    Effect::new(move |_| {
        if session.trail.read().is_empty() {
            unmark();
        } else if let Some(panel) = node.get() {
            panel.set_scroll_top(0);
        }
    });
    view! {
        <aside class="explanation" aria-label="Explanation" node_ref=node class:left=move || session.panel_on_left.get() hidden=move || session.explanation.read().0.is_empty()>
            <div class="controls">
                <span class="hint">"Where this number comes from"</span>
                <button hidden=move || session.trail.read().len() < 2 on:click=move |_| session.retrace(1)>"Back"</button>
                <button on:click=move |_| session.retrace(usize::MAX)>"Close"</button>
            </div>
            <h2 aria-live="polite">{move || session.explanation.read().0.clone()}</h2>
            {blocks(List::within(session.explanation, |(_, blocks)| blocks))}
        </aside>
    }
    .into_any()
}

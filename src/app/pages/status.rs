//! What floats above a page: a refusal, progress, and the selected rows.

use crate::session::use_session;
use leastwise::document::{Change, Edit, Tab};
use leastwise::numeric::display::counted;
use leptos::prelude::*;

pub fn refusal() -> AnyView {
    let session = use_session();
    let alert = move |message: String| {
        view! {
            <div class="notice alert refusal">
                <p role="alert">{message}</p>
                <button on:click=move |_| session.refusal.set(None)>"Dismiss"</button>
            </div>
        }
    };
    (move || session.refusal.get().map(alert)).into_any()
}

pub fn progress() -> AnyView {
    let session = use_session();
    let progress = move || session.progress.get().unwrap_or_default();
    view! {
        <div class="float progress" hidden=move || session.progress.read().is_none()>
            <label>{move || progress().0} <progress value=move || progress().1></progress></label>
            <button on:click=move |_| session.cancel()>"Cancel"</button>
        </div>
    }
    .into_any()
}

pub fn selection() -> AnyView {
    let session = use_session();
    let name = move || match session.selected.read()[..] {
        [row] => session.row_name(row),
        ref rows => counted(rows.len(), "row"),
    };
    let delete = move |_| {
        session.change([Change::Edit(Edit::DeleteRows(session.selected.get()))]);
        session.select(Vec::new());
    };
    view! {
        <div class="float" role="group" aria-label="Selected rows" hidden=move || session.selected.read().is_empty()>
            <strong aria-live="polite">{name}</strong>
            <button on:click=move |_| session.toggle_exclusion()>
                {move || if session.selection_is_excluded() { "Include again" } else { "Exclude from fit" }}
            </button>
            <button hidden=move || session.document.read().settings.tab() != Tab::Data on:click=delete>"Delete"</button>
            <button on:click=move |_| session.select(Vec::new())>"Deselect"</button>
        </div>
    }
    .into_any()
}

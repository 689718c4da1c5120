//! The pages, and the parts that only they use.

mod analyze;
mod explanation;
mod gallery;
mod sidebar;
mod solve;
mod start;
mod status;
mod variables;

pub use analyze::analyze;
pub use gallery::gallery;
pub use solve::solve;
pub use start::start;

use crate::shell::Opener;
use leptos::prelude::*;

const BLANK_SHEET: &str = "#/analyze?data=blank&tab=data";

fn open_button(text: &'static str, class: &'static str) -> AnyView {
    let opener: Opener = expect_context();
    let open = move |input: web_sys::HtmlInputElement| {
        input.files().and_then(|files| files.get(0)).into_iter().for_each(|file| opener.open(file));
        // Or choosing the same file again would go unnoticed.
        input.set_value("");
    };
    view! {
        <label class=format!("button file {class}")>
            {text} <input type="file" aria-label="Open data file" on:change=move |event| open(event_target(&event)) />
        </label>
    }
    .into_any()
}

fn set_title(title: &str) {
    document().set_title(&format!("{title} · Leastwise"));
}

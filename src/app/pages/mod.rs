//! The pages, and the parts that only they use.

mod analyze;
mod explanation;
mod gallery;
mod other;
mod sidebar;

mod start;
mod status;
mod variables;

pub use analyze::analyze;
pub use explanation::explanation;
pub use gallery::gallery;
pub use other::other;
pub use start::start;
pub use status::{progress, refusal, selection};

use crate::shell::Opener;
use leptos::prelude::*;

const BLANK_SHEET: &str = "#/analyze?data=blank&tab=data";

pub fn file_button(text: String, name: String, class: &'static str, open: Callback<web_sys::File>) -> AnyView {
    let choose = move |input: web_sys::HtmlInputElement| {
        input.files().and_then(|files| files.get(0)).into_iter().for_each(|file| open.run(file));
        // Or choosing the same file again would go unnoticed.
        input.set_value("");
    };
    view! {
        <label class=format!("button file {class}")>
            {text} <input type="file" aria-label=name on:change=move |event| choose(event_target(&event)) />
        </label>
    }
    .into_any()
}

fn open_button(text: &str, class: &'static str) -> AnyView {
    let opener: Opener = expect_context();
    file_button(text.into(), "Open data file".into(), class, Callback::new(move |file| opener.open(file)))
}

fn set_title(title: &str) {
    document().set_title(&format!("{title} · Leastwise"));
}

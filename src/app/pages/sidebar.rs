//! The data's name, its variables and the options.

use super::{BLANK_SHEET, open_button, variables};
use crate::cards::blocks;
use crate::reactive::List;
use crate::session::{Session, use_session};
use leastwise::document::{Change, Example};
use leptos::prelude::*;

fn about(session: Session, example: &'static Example) -> AnyView {
    let models = example.models.iter().map(|model| {
        let pressed = move || (session.document.read().formula() == model.formula).to_string();
        let choose = move |_| session.change([Change::Model(model.formula.clone())]);
        view! { <button title=model.formula.as_str() aria-pressed=pressed on:click=choose>{model.title.as_str()}</button> }
    });
    view! {
        <section class="suggestions"><h2>"Models to try"</h2> {models.collect_view()}</section>
        <section class="story">
            <h2>"About this data"</h2>
            <p>{example.story.as_str()}</p>
            <p class="aside">{format!("Source: {}", example.source)}</p>
        </section>
    }
    .into_any()
}

pub fn sidebar() -> AnyView {
    let (session, unfolded) = (use_session(), RwSignal::new(false));
    let example = Memo::new(move |_| session.page.read().document.example());
    view! {
        <div class="sidebar">
            <h1>{move || session.page.read().title.clone()}</h1>
            <p class="aside">{move || session.page.read().size.clone()}</p>
            <div class="controls">
                {open_button("Open file", "")}
                <a class="button" href=BLANK_SHEET>"New sheet"</a>
                <button class="unfold" aria-expanded=move || unfolded.get().to_string() on:click=move |_| unfolded.set(!unfolded.get())>
                    "Variables"
                </button>
            </div>
            {blocks(List::within(session.page, |page| &page.notes))}
            <div class="sidebar-rest" class:unfolded=move || unfolded.get()>
                {variables::variables()}
                <section class="options">{blocks(List::within(session.page, |page| &page.options))}</section>
                {move || example.get().map(|example| about(session, example))}
            </div>
        </div>
    }
    .into_any()
}

//! Analyze: the formula box, the tabs and their cards, beside the sidebar.

use super::{BLANK_SHEET, open_button, set_title, sidebar, status};
use crate::cards::{action_button, cards};
use crate::reactive::afresh;
use crate::session::{Session, use_session};
use leastwise::document::{Change, Source, Tab, key};
use leastwise::screen::Problem;
use leptos::prelude::*;

/// The height of the bar at the top, in pixels, and a little more.
const HEADER: f64 = 64.0;

fn formula_box(session: Session) -> AnyView {
    view! {
        <textarea class="formula" rows="1" aria-label="Model formula" placeholder="y ~ x" spellcheck="false" autocomplete="off" autocapitalize="off"
            aria-invalid=move || session.stale.get().to_string()
            prop:value=move || session.document.read().formula().to_string()
            on:input=move |event| session.adjust("formula", Change::Model(event_target_value(&event)))
            on:keydown=move |event| if event.key() == "Enter" {
                event.prevent_default();
                session.history.write().end_gesture();
            }
            on:change=move |_| session.history.write().end_gesture()></textarea>
    }
    .into_any()
}

/// The message, and what was typed with the fault marked.
fn problem(problem: Problem) -> AnyView {
    let place = problem.place.map(|(text, span)| {
        let before: Vec<char> = text[..span.start].chars().rev().take(40).collect();
        let (fault, after) = (text[span.clone()].chars().take(80), text[span.end..].chars().take(40));
        view! { <code>{String::from_iter(before.iter().rev())}<mark>{String::from_iter(fault)}</mark>{String::from_iter(after)}</code> }
    });
    view! { <div class="notice alert">{place} <p role="alert">{problem.message}</p> {problem.fix.map(action_button)}</div> }.into_any()
}

fn tabs(session: Session) -> AnyView {
    let tab = move |tab: Tab| {
        let current = move || (session.document.read().settings.tab() == tab).then_some("page");
        let go = move |_| session.change([Change::tab(tab), Change::set(key::PAGE, ""), Change::set(key::FOCUS, "")]);
        view! { <button aria-current=current on:click=go>{tab.title()}</button> }
    };
    view! { <nav class="tabs" aria-label="Views">{Tab::ALL.map(tab).collect_view()}</nav> }.into_any()
}

fn workspace(session: Session) -> AnyView {
    Effect::new(move || set_title(&session.page.read().title));
    let trouble = Memo::new(move |_| session.page.read().problem.clone());
    // Another tab or other data starts at its top, unless a card is to be shown.
    let (node, view) = (
        NodeRef::<leptos::html::Div>::new(),
        Memo::new(move |_| {
            session.page.with(|page| (page.document.source.clone(), page.document.settings.tab() as u8))
        }),
    );
    Effect::new(move || {
        _ = view.read();
        let is_free = session.page.read_untracked().document.settings.get(key::FOCUS).is_empty();
        let work = node.get_untracked().filter(|_| is_free && window().scroll_y().is_ok_and(|y| y > 0.0));
        if let Some(top) = work.map(|work| work.get_bounding_client_rect().top()).filter(|&top| top < 0.0) {
            window().scroll_by_with_x_and_y(0.0, top - HEADER);
        }
    });
    let is_leaving = move || session.document.read().source != session.page.read().document.source;
    view! {
        <div class="analyze">
            {sidebar::sidebar()}
            <div class="work" node_ref=node class:stale=move || session.stale.get() class:leaving=is_leaving>
                <div class="model">
                    {formula_box(session)} {tabs(session)}
                    <div class="problem">{move || trouble.get().map(problem)}</div>
                </div>
                {cards()}
            </div>
            {super::explanation::explanation()}
        </div>
    }
    .into_any()
}

/// In place of the workspace while no data is open, or a link waits for its file.
fn invitation(session: Session) -> AnyView {
    let awaited = move || match session.awaited.get()?.source {
        Source::File(file, _) => Some(file.name),
        _ => None,
    };
    let heading = move || awaited().map_or("Open some data".into(), |name| format!("Open {name} again"));
    let why = "This address holds a model and edits for a file that this browser does not have. Open that file and they all come back.";
    view! {
        <div class="page invitation">
            <h1>{heading}</h1>
            <p>{move || awaited().map_or("Choose a file, drop one here, or paste cells.", |_| why)}</p>
            <div class="controls">
                {open_button("Open data file", "primary")}
                <a class="button" href="#/examples">"Pick an example"</a>
                <a class="button" href=BLANK_SHEET>"Type in data"</a>
            </div>
        </div>
    }
    .into_any()
}

pub fn analyze() -> AnyView {
    let session = use_session();
    let has_data = Memo::new(move |_| {
        let has_data = session.page.read().document.source != Source::None && session.awaited.read().is_none();
        (has_data || !session.busy.get()).then_some(has_data)
    });
    let content = move || if has_data.get() == Some(true) { workspace(session) } else { invitation(session) };
    view! {
        {afresh(move || has_data.get().map(|has| has.to_string()), content)}
        {status::refusal()}
        {status::progress()}
        {status::selection()}
    }
    .into_any()
}

//! Prose, mathematics and labelled figures.

use super::figures::{ask_about, figure};
use crate::session::use_session;
use leastwise::view::{Math, Stat, runs};
use leptos::prelude::*;
use web_sys::{Element, Event};

pub fn prose(text: &str) -> AnyView {
    let run = |(run, strong): (&str, bool)| {
        if strong { view! { <strong>{run.to_string()}</strong> }.into_any() } else { run.to_string().into_any() }
    };
    runs(text).map(run).collect_view().into_any()
}

pub fn markup(html: &str) -> AnyView {
    view! { <div class="markup" inner_html=html.to_string()></div> }.into_any()
}

pub fn math(math: &Math) -> AnyView {
    let (session, mut figures) = (use_session(), Vec::new());
    let markup = math.markup(&mut figures);
    let ask = move |event: &Event| {
        let at = event_target::<Element>(event).get_attribute("data-figure").and_then(|at| at.parse::<usize>().ok());
        at.and_then(|at| figures.get(at)).into_iter().for_each(|figure| ask_about(session, figure, event));
    };
    let on_key = ask.clone();
    view! {
        <div class=if math.lead { "math lead" } else { "math" } inner_html=markup
            on:click=move |event| ask(&event) on:keydown=move |event| if event.key() == "Enter" { on_key(&event) }></div>
    }
    .into_any()
}

pub fn stats(stats: &[Stat]) -> AnyView {
    let stat = |stat: &Stat| view! { <div title=stat.hint.clone()><dt>{stat.label.clone()}</dt> <dd>{figure(&stat.value, stat.figure.as_ref())}</dd></div> };
    view! { <dl class="stats">{stats.iter().map(stat).collect_view()}</dl> }.into_any()
}

//! The variable list. It reads its roles from the formula and writes them back, so the two always agree.

use crate::reactive::{Lasting, List, Shared, each};
use crate::session::{Session, use_session};
use leastwise::document::Change;
use leastwise::formula::{Formula, named_constant};
use leastwise::numeric::display::count;
use leastwise::screen::sidebar::Variable;
use leastwise::view::Action;
use leptos::prelude::*;

/// A longer list gets a search box, and shows this many matches.
const MOST_LISTED: usize = 60;

fn outline(bars: &[f32]) -> String {
    let width = (40.0 / bars.len().max(1) as f32).min(10.0);
    let bar = |(at, height): (usize, &f32)| {
        let height = if *height > 0.0 { 1.0 + 13.0 * height } else { 0.0 };
        format!("M{:.1} 14v-{height:.1}h{:.1}V14z", at as f32 * width, 0.8 * width)
    };
    bars.iter().enumerate().map(bar).collect()
}

fn choices(session: Session, variable: &Variable, formula: Option<&Formula>) -> AnyView {
    let choice = move |(action, on): (Action, bool)| {
        view! { <button aria-pressed=on.to_string() on:click=move |_| session.change(action.changes.clone())>{action.label.clone()}</button> }
    };
    let group = |(title, items): (&'static str, Vec<_>)| {
        view! { <div role="group" aria-label=title><h3>{title}</h3> {items.into_iter().map(choice).collect_view()}</div> }
    };
    let groups = formula.map(|formula| variable.menu(formula, &session.page.read().document)).unwrap_or_default();
    view! { <div class="choices"><p class="aside">{variable.detail.clone()}</p> {groups.into_iter().map(group).collect_view()}</div> }.into_any()
}

fn row(variable: Memo<Variable>, formula: Lasting<Memo<Option<Formula>>>, opened: Shared<String>) -> AnyView {
    let (session, name) = (use_session(), move || variable.read().name.clone());
    let has = move |role: fn(&Formula, &str) -> bool| {
        move || formula.read().as_ref().is_some_and(|formula| role(formula, &name())).to_string()
    };
    let set = move |model: Option<String>| session.change(model.map(Change::Model));
    let is_open = move || *opened.read() == name();
    view! {
        <li>
            <button class="role response" aria-label=format!("{} as response, Y", name()) title="Response: the dependent variable"
                aria-pressed=has(Formula::has_response)
                on:click=move |_| set(Some(variable.get().as_response(formula.get().as_ref())))>"Y"</button>
            <button class="role" aria-label=format!("{} as predictor, X", name()) title="Predictor: an independent variable"
                aria-pressed=has(Formula::has_predictor) disabled=move || formula.read().is_none()
                on:click=move |_| set(formula.get().and_then(|formula| variable.get().toggled(&formula)))>"X"</button>
            <button class="variable" title=move || variable.read().detail.clone() aria-expanded=move || is_open().to_string()
                on:click=move |_| opened.set(if is_open() { String::new() } else { name() })>
                <span>{name()}</span>
                <svg viewBox="0 0 40 14" aria-hidden="true" class:labels=move || !variable.read().numeric>
                    <path d=move || outline(&variable.read().outline) />
                </svg>
            </button>
            {move || is_open().then(|| choices(session, &variable.read(), formula.read().as_ref()))}
        </li>
    }
    .into_any()
}

pub fn variables() -> AnyView {
    let (session, opened, search) = (use_session(), Shared::new(String::new()), RwSignal::new(String::new()));
    // While a formula is half typed, the roles are those of the last one that could be read.
    let formula = Memo::new(move |old: Option<&Option<Formula>>| {
        let page = session.page.read();
        let names: Vec<&str> = page.variables.iter().map(|variable| variable.name.as_str()).collect();
        let is_known = |formula: &Formula| {
            formula
                .variables()
                .iter()
                .chain([&formula.response].iter())
                .all(|part| part.names().iter().all(|name| names.contains(name) || named_constant(name).is_some()))
        };
        let parsed = Formula::parse(page.document.formula(), &names).ok();
        [parsed, old.cloned().flatten().filter(|_| !page.document.formula().trim().is_empty())]
            .into_iter()
            .flatten()
            .find(is_known)
    });
    let total = move || session.page.read().variables.len();
    let listed = Memo::new(move |_| {
        let wanted = if total() > MOST_LISTED { search.read().to_lowercase() } else { String::new() };
        let matches = |variable: &&Variable| variable.name.to_lowercase().contains(wanted.trim());
        session.page.read().variables.iter().filter(matches).take(MOST_LISTED).cloned().collect::<Vec<_>>()
    });
    view! {
        <section class="variables">
            <h2>"Variables: Y is explained by X"</h2>
            <input type="search" aria-label="Find a variable" hidden=move || total() <= MOST_LISTED
                placeholder=move || format!("Find among {}", count(total())) on:input=move |event| search.set(event_target_value(&event)) />
            <ul>{each(List::within(Lasting(listed), Vec::as_slice), |variable| variable.name.clone(), move |variable| row(variable, Lasting(formula), opened))}</ul>
        </section>
    }
    .into_any()
}

//! Typeset tables.

use super::action_button;
use crate::session::use_session;
use leastwise::view::{Cell, Grid, Row};
use leptos::prelude::*;

fn whisker(ends: [f64; 3]) -> AnyView {
    let [low, middle, high] = ends.map(|end| if end.is_finite() { 32.0 + 28.0 * end } else { 32.0 });
    view! {
        <svg class="whisker" viewBox="0 0 64 16" aria-hidden="true">
            <path class="zero" d="M32 0v16" />
            <path class="span" d=format!("M{low:.1} 8H{high:.1}") />
            <path class="point" d=format!("M{middle:.1} 8h0") />
        </svg>
    }
    .into_any()
}

fn content(cell: &Cell) -> AnyView {
    match cell.action.clone() {
        Some(action) => action_button(action),
        None => (cell.text.clone(), cell.whisker.map(whisker)).into_any(),
    }
}

fn heading(cell: &Cell, scope: &'static str) -> AnyView {
    view! { <th scope=scope title=(!cell.hint.is_empty()).then(|| cell.hint.clone())>{content(cell)}</th> }.into_any()
}

fn row(row: &Row, width: usize) -> AnyView {
    let (session, id) = (use_session(), row.id);
    let cell = |(at, cell): (usize, &Cell)| {
        let span = if at + 1 == row.cells.len() { width.saturating_sub(at).max(1) } else { 1 };
        let tint = cell.shade.map(|shade| {
            format!("--tint: var(--ink-{}); --strength: {:.0}%", u8::from(shade < 0.0), 30.0 * shade.abs())
        });
        let (class, hint) = (cell.flagged.then_some("flagged"), (!cell.hint.is_empty()).then(|| cell.hint.clone()));
        view! { <td colspan=span class=class style=tint title=hint data-pad=cell.pad.clone()>{content(cell)}</td> }
    };
    let muted = row.muted;
    let class = move || match id {
        Some(id) if session.is_selected(id) => "linked selected",
        Some(id) if session.hovered.get() == Some(id) => "linked hovered",
        Some(_) => "linked",
        None if muted => "muted",
        None => "",
    };
    let pick = move || id.into_iter().for_each(|id| session.pick(id, true));
    view! {
        <tr class=class tabindex=id.map(|_| 0) on:pointerenter=move |_| session.hovered.set(id) on:pointerleave=move |_| session.hovered.set(None)
            on:click=move |_| pick() on:keydown=move |event| if event.key() == "Enter" { pick() }>
            {heading(&row.cells[0], "row")}
            {row.cells.iter().enumerate().skip(1).map(cell).collect_view()}
        </tr>
    }
    .into_any()
}

pub fn grid(grid: &Grid) -> AnyView {
    view! {
        <div class="scroll" tabindex="0">
            <table aria-label=grid.name.clone() class=grid.wordy.then_some("wordy")>
                <thead><tr>{grid.head.iter().map(|cell| heading(cell, "col")).collect_view()}</tr></thead>
                <tbody>{grid.rows.iter().map(|own| row(own, grid.head.len())).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

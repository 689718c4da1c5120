//! Typeset tables.

use super::{action_button, figures, save_menu};
use crate::session::use_session;
use leastwise::view::{Cell, Export, Grid, Row, TableFormat};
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

fn content(cell: &Cell, is_stop: bool) -> AnyView {
    match cell.action.clone() {
        Some(action) => action_button(action),
        None => (figures::figure(&cell.text, cell.figure.as_ref(), is_stop), cell.whisker.map(whisker)).into_any(),
    }
}

fn heading(cell: &Cell, scope: &'static str) -> AnyView {
    view! { <th scope=scope title=(!cell.hint.is_empty()).then(|| cell.hint.clone())>{content(cell, false)}</th> }
        .into_any()
}

/// `stop` is the one cell of the table that the Tab key reaches.
fn row(row: &Row, width: usize, stop: Option<&Cell>) -> AnyView {
    let (session, id) = (use_session(), row.id);
    let cell = |(at, cell): (usize, &Cell)| {
        let span = if at + 1 == row.cells.len() { width.saturating_sub(at).max(1) } else { 1 };
        let tint = cell.shade.map(|shade| {
            format!("--tint: var(--ink-{}); --strength: {:.0}%", u8::from(shade < 0.0), 30.0 * shade.abs())
        });
        let (class, hint) = (cell.flagged.then_some("flagged"), (!cell.hint.is_empty()).then(|| cell.hint.clone()));
        view! { <td colspan=span class=class style=tint title=hint data-pad=cell.pad.clone()>{content(cell, stop.is_some_and(|stop| std::ptr::eq(stop, cell)))}</td> }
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
            on:click=move |_| pick() on:keydown=move |event| if event.key() == "Enter" && !crate::browser::is_within(&event, "button") { pick() }>
            {heading(&row.cells[0], "row")}
            {row.cells.iter().enumerate().skip(1).map(cell).collect_view()}
        </tr>
    }
    .into_any()
}

pub fn grid(grid: &Grid) -> AnyView {
    const FORMATS: [TableFormat; 4] = [TableFormat::Copy, TableFormat::Markdown, TableFormat::Latex, TableFormat::Csv];
    let (session, own) = (use_session(), Box::new(grid.clone()));
    let save = Callback::new(move |at: usize| session.export(Export::Table(own.clone(), FORMATS[at]), false));
    let stop = grid.rows.iter().flat_map(|row| &row.cells).find(|cell| cell.figure.is_some());
    let class = if grid.printed {
        "printed"
    } else if grid.wordy {
        "wordy"
    } else {
        ""
    };
    view! {
        <div class="table">
            <div class="scroll" tabindex="0" on:keydown=|event| _ = figures::step(&event)>
                <table aria-label=grid.name.clone() class=class>
                    <thead><tr>{grid.head.iter().map(|cell| heading(cell, "col")).collect_view()}</tr></thead>
                    <tbody>{grid.rows.iter().map(|own| row(own, grid.head.len(), stop)).collect_view()}</tbody>
                </table>
            </div>
            {save_menu(&grid.name, &["Copy for Word or Excel", "Markdown", "LaTeX", "CSV"], save)}
        </div>
    }
    .into_any()
}

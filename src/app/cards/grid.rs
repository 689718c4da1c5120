//! Typeset tables. One is set as markup in a single step, and hears the events of all its cells.

use super::{figures, save_menu};
use crate::session::use_session;
use leastwise::view::{Block, Export, Grid, TableFormat};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlTableCellElement, HtmlTableElement, HtmlTableRowElement};

const FORMATS: [TableFormat; 4] = [TableFormat::Copy, TableFormat::Markdown, TableFormat::Latex, TableFormat::Csv];
/// A table of more rows than the first number starts with the second. Hundreds would bury the rest of the page.
const LONG: (usize, usize) = (60, 30);

/// A block read in place, which spares a long table being copied at each event.
#[derive(Clone, Copy)]
struct Table(Memo<Block>);

impl Table {
    fn with<T>(self, read: impl FnOnce(&Grid) -> T) -> T {
        self.0.with(
            |block| if let Block::Grid(grid) = block { read(grid) } else { unreachable!("the key fixes the variant") },
        )
    }
}

/// The row and the column of an event. Row 0 holds the headings.
fn place(event: &Event) -> Option<(usize, usize)> {
    let within = |selector| event_target::<Element>(event).closest(selector).ok().flatten();
    let column = within("td, th").map_or(0, |cell| cell.unchecked_into::<HtmlTableCellElement>().cell_index());
    Some((within("tr")?.unchecked_into::<HtmlTableRowElement>().row_index() as usize, column as usize))
}

pub fn grid(block: Memo<Block>) -> AnyView {
    let grid = Table(block);
    let (session, node, is_whole) = (use_session(), NodeRef::<leptos::html::Div>::new(), RwSignal::new(false));
    let length = move || grid.with(|grid| grid.rows.len());
    let is_cut = move || length() > LONG.0 && !is_whole.get();
    let row_of = move |event: &Event| grid.with(|grid| grid.rows.get(place(event)?.0.checked_sub(1)?)?.id);
    let press = move |event: &Event, is_click: bool| {
        let (row, column) = place(event)?;
        if !crate::browser::is_within(event, "button") {
            return row_of(event).filter(|_| is_click).map(|id| session.pick(id, true));
        }
        let cell = grid.with(|grid| {
            row.checked_sub(1).map_or(Some(&grid.head), |at| Some(&grid.rows.get(at)?.cells))?.get(column).cloned()
        })?;
        match cell.action {
            Some(action) => is_click.then(|| session.change(action.changes)),
            None => cell.figure.map(|figure| figures::ask_about(session, &figure, event)),
        }
    };
    let mark_rows = move || {
        let ids: Vec<_> = grid.with(|grid| grid.rows.iter().map_while(|row| row.id).collect());
        let table = node.get().filter(|_| !ids.is_empty())?.first_element_child()?;
        let (rows, hovered, selected) =
            (table.unchecked_into::<HtmlTableElement>().rows(), session.hovered.get(), session.selected.read());
        is_whole.track();
        for (at, id) in (1..).zip(ids) {
            let mark = if hovered == Some(id) { "linked hovered" } else { "linked" };
            rows.item(at)?.set_class_name(if selected.binary_search(&id).is_ok() { "linked selected" } else { mark });
        }
        Some(())
    };
    Effect::new(move || _ = mark_rows());
    let key = move |event: leptos::ev::KeyboardEvent| {
        let is_row = event.key() == "Enter" && !crate::browser::is_within(&event, "button");
        _ = if is_row { press(&event, true) } else { figures::step(&event) };
    };
    let save = Callback::new(move |at: usize| {
        session.export(Export::Table(grid.with(Grid::clone).into(), FORMATS[at]), false)
    });
    view! {
        <div class="table">
            <div class="scroll" tabindex="0" node_ref=node inner_html=move || grid.with(|grid| grid.markup(if is_cut() { LONG.1 } else { usize::MAX }))
                on:click=move |event| _ = press(&event, true) on:focusin=move |event| _ = press(&event, false) on:keydown=key
                on:pointerover=move |event| session.hover(row_of(&event)) on:pointerleave=move |_| session.hover(None)></div>
            {move || is_cut().then(|| view! { <button class="more" on:click=move |_| is_whole.set(true)>{format!("Show all {} rows", length())}</button> })}
            {save_menu(&grid.with(|grid| grid.name.clone()), &["Copy for Word or Excel", "Markdown", "LaTeX", "CSV"], save)}
        </div>
    }
    .into_any()
}

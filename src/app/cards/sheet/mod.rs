//! The data sheet. Only the cells in view are elements, and they hold still while the data scrolls through them.

mod cursor;

use crate::browser::size_of;
use crate::reactive::Shared;
use crate::session::{Session, use_session};
use cursor::Cursor;
use leastwise::document::{Change, Edit, key};
use leastwise::view::{Sheet, SheetColumn};
use leptos::prelude::*;

/// In pixels: a cell's height and width, the heading row's height, and the width of the row numbers.
const CELL: (f64, f64) = (28.0, 132.0);
const MARGIN: (f64, f64) = (48.0, 76.0);
/// Browsers cap an element's height, so beyond this a pixel scrolls by more than a pixel.
const TALLEST: f64 = 8e6;
/// Empty rows to type in.
const SPARE_ROWS: usize = 12;

/// The part of the sheet that is in view. Pairs are (row, column).
#[derive(Clone, Copy)]
struct Viewport {
    sheet: Memo<Sheet>,
    node: NodeRef<leptos::html::Div>,
    first: Shared<(usize, usize)>,
    /// Whole cells that fit.
    room: Memo<(usize, usize)>,
}

impl Viewport {
    /// The last row and column that can come first. One more column holds the button that adds a column.
    fn reach(self) -> (usize, usize) {
        let (size, room) = (self.sheet.read().size, self.room.get());
        ((size.0 + SPARE_ROWS).saturating_sub(room.0), (size.1 + 1).saturating_sub(room.1))
    }

    /// Pixels of scrolling for one row.
    fn pitch(self) -> f64 {
        CELL.0.min(TALLEST / self.reach().0.max(1) as f64)
    }

    fn follow_scroll(self) {
        let Some(node) = self.node.get() else { return };
        let row = (f64::from(node.scroll_top()) / self.pitch()).round() as usize;
        let first = (row.min(self.reach().0), (f64::from(node.scroll_left()) / CELL.1).round() as usize);
        self.first.maybe_update(|old| std::mem::replace(old, first) != first);
    }

    fn reveal(self, cell: (usize, usize)) {
        let (first, room) = (self.first.get(), self.room.get());
        let within = |first: usize, cell: usize, room: usize| first.clamp((cell + 1).saturating_sub(room), cell);
        let wanted = (within(first.0, cell.0, room.0), within(first.1, cell.1, room.1));
        if let Some(node) = self.node.get().filter(|_| wanted != first) {
            node.scroll_to_with_x_and_y(wanted.1 as f64 * CELL.1, wanted.0 as f64 * self.pitch());
            self.follow_scroll();
        }
    }

    fn rows(self) -> std::ops::Range<usize> {
        self.first.get().0..self.first.get().0 + self.room.get().0 + 1
    }

    fn columns(self) -> std::ops::Range<usize> {
        self.first.get().1..(self.first.get().1 + self.room.get().1 + 1).min(self.sheet.read().size.1)
    }
}

fn heading(session: Session, column: Option<&SheetColumn>) -> AnyView {
    let Some(SheetColumn { name, detail, chosen, ascending, .. }) = column.cloned() else {
        return view! { <div role="columnheader"></div> }.into_any();
    };
    let (order, arrow, next) = match ascending {
        None => ("none", "↕", format!("+{name}")),
        Some(true) => ("ascending", "↑", format!("-{name}")),
        Some(false) => ("descending", "↓", String::new()),
    };
    let (choose, label, title) =
        (Change::set(key::COLUMN, &name), format!("Sort by {name}"), format!("{name}: {detail}"));
    view! {
        <div role="columnheader" aria-sort=order class=chosen.then_some("chosen")>
            <button title=title on:click=move |_| session.change([choose.clone()])><b>{name}</b> <small>{detail}</small></button>
            <button class="sort" aria-label=label on:click=move |_| session.change([Change::set(key::SORT, &next)])>{arrow}</button>
        </div>
    }
    .into_any()
}

fn line(session: Session, viewport: Viewport, cursor: Cursor, row: usize) -> AnyView {
    let sheet = viewport.sheet.read();
    let (id, excluded) = sheet.row(row).map_or((None, false), |(id, excluded, _)| (Some(*id), *excluded));
    let cell = |column: usize| {
        let kind = sheet.column(column).map_or("", |column| {
            if column.computed {
                "number computed"
            } else if column.numeric {
                "number"
            } else {
                ""
            }
        });
        let at = (row, column);
        view! {
            <div role="gridcell" class=kind id=format!("cell-{row}-{column}") aria-selected=move || cursor.covers(at).to_string()
                on:click=move |event| cursor.click(at, &event)>{sheet.text(at).to_string()}</div>
        }
    };
    let class = move || match id {
        Some(id) if session.is_selected(id) => "selected",
        Some(id) if session.hovered.get() == Some(id) => "hovered",
        _ => "",
    };
    view! {
        <div role="row" aria-rowindex=row + 2 class=class data-excluded=excluded on:pointerenter=move |_| session.hovered.set(id)>
            <div role="rowheader" on:click=move |event| cursor.pick_row(row, event.shift_key())>{id}</div>
            {viewport.columns().map(cell).collect_view()}
        </div>
    }
    .into_any()
}

pub fn sheet(sheet: Signal<Sheet>) -> AnyView {
    let (session, node, sheet) = (use_session(), NodeRef::new(), Memo::new(move |_| sheet.get()));
    let size = size_of(node);
    let fitting = |length: f64, cell: f64| ((length / cell) as usize).max(1);
    let room = Memo::new(move |_| (fitting(size.get().1 - MARGIN.0, CELL.0), fitting(size.get().0 - MARGIN.1, CELL.1)));
    let viewport = Viewport { sheet, node, first: Shared::new((0, 0)), room };
    let cursor = Cursor::new(session, viewport);
    // The window starts a little before the view and moves in strides, so that most scrolling needs no answer.
    Effect::new(move || {
        let (row, column) = viewport.first.get();
        untrack(|| session.scroll_to(((row / 16).saturating_sub(1) * 16, column.saturating_sub(2) / 2 * 2)));
    });
    node.on_load(move |node| _ = (sheet.read_untracked().size.0 == 0).then(|| node.focus()));
    let chosen = Memo::new(move |_| sheet.read().chosen);
    Effect::new(move |before: Option<()>| {
        let column = chosen.get();
        if before.is_some() {
            request_animation_frame(move || {
                _ = viewport.first.try_get_untracked().map(|first| viewport.reveal((first.0, column)))
            });
        }
    });
    let extent = move || {
        let ((rows, columns), (width, height)) = (viewport.reach(), size.get());
        format!("width: {}px; height: {}px", width + columns as f64 * CELL.1, height + rows as f64 * viewport.pitch())
    };
    let pane = move || {
        let (width, height) = size.get();
        format!(
            "width: {width}px; height: {height}px; --row: {}px; --column: {}px; --head: {}px; --side: {}px",
            CELL.0, CELL.1, MARGIN.0, MARGIN.1
        )
    };
    let add_column = move |_| {
        let name = sheet.read().free_name.clone();
        session.change([Change::set(key::COLUMN, &name), Change::Edit(Edit::AddColumn(name))]);
    };
    view! {
        <div class="sheet" node_ref=node role="grid" aria-label="Data" tabindex="0" aria-rowcount=move || sheet.read().size.0 + 1
            aria-activedescendant=move || cursor.element_id()
            on:scroll=move |_| viewport.follow_scroll() on:pointerleave=move |_| session.hovered.set(None)
            on:keydown=move |event| cursor.key(&event) on:paste=move |event| cursor.paste(&event) on:copy=move |event| cursor.copy(&event)>
            <div style=extent>
                <div class="pane" style=pane>
                    <div role="row" class="head" aria-rowindex="1">
                        <div role="columnheader">"Row"</div>
                        {move || viewport.columns().map(|column| heading(session, sheet.read().column(column))).collect_view()}
                        <div role="columnheader"><button class="add" on:click=add_column>"+ Column"</button></div>
                    </div>
                    {move || viewport.rows().map(|row| line(session, viewport, cursor, row)).collect_view()}
                    {cursor.editor()}
                </div>
            </div>
        </div>
    }
    .into_any()
}

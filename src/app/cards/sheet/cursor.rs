//! Moving about the sheet and typing in it, as in a spreadsheet.

use super::{CELL, MARGIN, SPARE_ROWS, Viewport};
use crate::browser::is_within;
use crate::reactive::Shared;
use crate::session::Session;
use leastwise::document::{Change, Edit};
use leastwise::export::spreadsheet_text;
use leastwise::import::read_block;
use leptos::prelude::*;
use std::ops::RangeInclusive;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, KeyboardEvent, MouseEvent, PointerEvent};

type Place = (usize, usize);

#[derive(Clone, Copy)]
pub struct Cursor {
    session: Session,
    viewport: Viewport,
    at: Shared<Place>,
    /// The other corner of the marked block.
    anchor: Shared<Place>,
    /// Where a run of Tabs began, to which Enter returns.
    home: StoredValue<usize>,
    editing: Shared<bool>,
    input: NodeRef<leptos::html::Input>,
}

fn between(a: usize, b: usize) -> RangeInclusive<usize> {
    a.min(b)..=a.max(b)
}

impl Cursor {
    pub fn new(session: Session, viewport: Viewport) -> Self {
        let (at, anchor, home, editing, input) = Default::default();
        Self { session, viewport, at, anchor, home, editing, input }
    }

    fn block(self) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let (at, anchor) = (self.at.get(), self.anchor.get());
        (between(at.0, anchor.0), between(at.1, anchor.1))
    }

    pub fn covers(self, (row, column): Place) -> bool {
        let (rows, columns) = self.block();
        rows.contains(&row) && columns.contains(&column)
    }

    pub fn element_id(self) -> Option<String> {
        let (row, column) = self.at.get();
        (self.viewport.rows().contains(&row) && self.viewport.columns().contains(&column))
            .then(|| format!("cell-{row}-{column}"))
    }

    fn go(self, (row, column): Place, extend: bool) {
        let size = self.viewport.sheet.read().size;
        let at = (row.min(size.0 + SPARE_ROWS - 1), column.min(size.1.saturating_sub(1)));
        self.at.set(at);
        if !extend {
            self.anchor.set(at);
        }
        self.viewport.reveal(at);
    }

    /// A finger has no key to start typing with, so its second tap opens the cell, ready to be typed over.
    pub fn click(self, at: Place, event: &MouseEvent) {
        let is_touch = event.dyn_ref::<PointerEvent>().is_some_and(|event| event.pointer_type() == "touch");
        if at == self.at.get() && (is_touch || event.detail() == 2) {
            self.edit(None);
            return self.input.get().filter(|_| is_touch).iter().for_each(|input| input.select());
        }
        self.go(at, event.shift_key());
        self.home.set_value(at.1);
    }

    /// With `extend`, every row from the cursor's to this one.
    pub fn pick_row(self, row: usize, extend: bool) {
        let (rows, sheet) = (if extend { between(self.at.get().0, row) } else { row..=row }, self.viewport.sheet.get());
        let ids: Option<Vec<_>> = rows.filter(|&row| row < sheet.size.0).map(|row| sheet.id(row)).collect();
        match ids.as_deref() {
            Some(&[id]) => self.session.pick(id, true),
            Some(ids) => self.session.select(ids.to_vec()),
            None => self.too_far(),
        }
        self.go((row, self.at.get().1), false);
    }

    fn too_far(self) {
        self.session.refuse("That block reaches too far out of view. For many rows, use a filter, or Export.".into());
    }

    /// Opens the cell for typing, with its own text or with the first letter typed.
    fn edit(self, start: Option<String>) {
        let (Some(input), at) = (self.input.get(), self.at.get()) else { return };
        self.go(at, false);
        input.set_value(&start.unwrap_or_else(|| self.viewport.sheet.read().text(at).into()));
        self.editing.set(true);
        _ = input.focus();
    }

    fn finish(self, keep: bool) {
        let (Some(input), true) = (self.input.get(), self.editing.get()) else { return };
        self.editing.set(false);
        if keep && input.value() != self.viewport.sheet.read().text(self.at.get()) {
            self.write(self.at.get(), vec![vec![input.value()]]);
        }
    }

    /// In a sorted or filtered view, each line goes to the row that is shown there.
    fn write(self, (top, left): Place, block: Vec<Vec<String>>) {
        let sheet = self.viewport.sheet.get();
        let parts = if sheet.in_order { vec![block] } else { block.into_iter().map(|line| vec![line]).collect() };
        let edit = |(row, block)| {
            Some(Change::Edit(Edit::Type { row: sheet.id(row)?, column: sheet.column(left)?.name.clone(), block }))
        };
        match (top..).zip(parts).map(edit).collect::<Option<Vec<_>>>() {
            Some(changes) => self.session.change(changes),
            None => self.too_far(),
        }
    }

    fn clear(self) {
        let ((rows, columns), size) = (self.block(), self.viewport.sheet.read().size);
        let blanks: Vec<_> = rows
            .clone()
            .take_while(|&row| row < size.0)
            .map(|_| vec![String::new(); columns.clone().count()])
            .collect();
        if !blanks.is_empty() {
            self.write((*rows.start(), *columns.start()), blanks);
        }
    }

    pub fn key(self, event: &KeyboardEvent) {
        if is_within(event, "button") {
            return;
        }
        let ((row, column), key, editing) = (self.at.get(), event.key(), self.editing.get());
        let (shift, command) = (event.shift_key(), event.ctrl_key() || event.meta_key());
        let (size, page) = (self.viewport.sheet.read().size, self.viewport.room.get().0);
        let (last, leap) = (size.0.saturating_sub(1), if command { usize::MAX / 2 } else { 1 });
        let to = match key.as_str() {
            "ArrowUp" => Some((row.saturating_sub(leap), column)),
            "ArrowDown" => Some((if command { last } else { row + 1 }, column)),
            "ArrowLeft" if !editing => Some((row, column.saturating_sub(leap))),
            "ArrowRight" if !editing => Some((row, column + leap)),
            "PageUp" => Some((row.saturating_sub(page), column)),
            "PageDown" => Some((row + page, column)),
            "Enter" if editing => Some((row + 1, self.home.get_value())),
            // At either end of a row Tab leaves the sheet, unless a cell is being typed in.
            "Tab" if shift => (editing || column > 0).then_some((row, column.saturating_sub(1))),
            "Tab" if editing || column + 1 < size.1 => {
                Some(if column + 1 < size.1 { (row, column + 1) } else { (row + 1, self.home.get_value()) })
            }
            "Escape" if editing => Some((row, column)),
            _ => None,
        };
        match (to, key.as_str()) {
            (Some(to), _) => {
                self.finish(key != "Escape");
                self.viewport.node.get().map(|node| node.focus());
                self.go(to, shift && !editing && key != "Tab");
                if key != "Tab" {
                    self.home.set_value(self.at.get().1);
                }
            }
            _ if editing || command => return,
            (_, "Enter" | "F2") => self.edit(None),
            (_, "Delete" | "Backspace") => self.clear(),
            (_, " ") => self.pick_row(self.anchor.get().0, true),
            _ if key.chars().count() == 1 => self.edit(Some(key)),
            _ => return,
        }
        event.prevent_default();
    }

    pub fn paste(self, event: &ClipboardEvent) {
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
        let block = read_block(&text);
        if block.is_empty() || (self.editing.get() && block.len() == 1 && block[0].len() == 1) {
            return;
        }
        event.prevent_default();
        self.finish(false);
        self.viewport.node.get().map(|node| node.focus());
        // A table pasted on an empty sheet may have names above it, so it is read as a file is.
        if self.viewport.sheet.read().size.0 == 0
            && block.len() > 1
            && block[0].iter().any(|cell| cell.contains(char::is_alphabetic))
        {
            return self.session.open_pasted(&text);
        }
        let (rows, columns) = self.block();
        self.write((*rows.start(), *columns.start()), block);
    }

    pub fn copy(self, event: &ClipboardEvent) {
        let (Some(data), false) = (event.clipboard_data(), self.editing.get()) else { return };
        let ((rows, columns), sheet) = (self.block(), self.viewport.sheet.get());
        let cell = |at: Place| {
            let (_, column) = (sheet.row(at.0)?, sheet.column(at.1)?);
            Some(if column.numeric { sheet.text(at).into() } else { spreadsheet_text(sheet.text(at)) })
        };
        let line =
            |row| Some(columns.clone().map(|column| cell((row, column))).collect::<Option<Vec<_>>>()?.join("\t"));
        match rows.take_while(|&row| row < sheet.size.0).map(line).collect::<Option<Vec<_>>>() {
            Some(lines) => _ = data.set_data("text/plain", &lines.join("\n")),
            None => self.too_far(),
        }
        event.prevent_default();
    }

    /// The one box that moves to whichever cell is typed in.
    pub fn editor(self) -> AnyView {
        let place = move || {
            let (at, first) = (self.at.get(), self.viewport.first.get());
            let offset = |at: usize, first: usize, cell: f64| (at as f64 - first as f64) * cell;
            format!(
                "top: {}px; left: {}px",
                MARGIN.0 + offset(at.0, first.0, CELL.0),
                MARGIN.1 + offset(at.1, first.1, CELL.1)
            )
        };
        view! {
            <div role="row" class="editor" class:editing=move || self.editing.get() style=place>
                <div role="gridcell">
                    <input type="text" aria-label="Cell" tabindex="-1" autocomplete="off" node_ref=self.input
                        on:blur=move |_| if !self.editing.is_disposed() { self.finish(true) } />
                </div>
            </div>
        }
        .into_any()
    }
}

//! The part of the data sheet that is in view.

use crate::data::RowId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetColumn {
    pub name: String,
    /// Its kind and unit, or its formula.
    pub detail: String,
    pub numeric: bool,
    pub computed: bool,
    pub chosen: bool,
    /// Whether the rows are sorted by it, ascending or not.
    pub ascending: Option<bool>,
}

/// The part of the data that is in view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// Rows and columns in all.
    pub size: (usize, usize),
    /// The first row and column given.
    pub corner: (usize, usize),
    pub columns: Vec<SheetColumn>,
    /// Each row's id, whether it is excluded, and its cells.
    pub rows: Vec<(RowId, bool, Vec<String>)>,
    /// The position of the column whose settings are shown.
    pub chosen: usize,
    /// The id of the first empty row below them.
    pub next_id: RowId,
    /// A name for one more column.
    pub free_name: String,
    /// Whether rows that are neighbours here are neighbours in the table.
    pub in_order: bool,
}

impl Sheet {
    pub fn column(&self, at: usize) -> Option<&SheetColumn> {
        self.columns.get(at.checked_sub(self.corner.1)?)
    }

    pub fn row(&self, at: usize) -> Option<&(RowId, bool, Vec<String>)> {
        self.rows.get(at.checked_sub(self.corner.0)?)
    }

    /// The id of a row in the window, or that an empty row below the data would get.
    pub fn id(&self, at: usize) -> Option<RowId> {
        at.checked_sub(self.size.0).map(|beyond| self.next_id + beyond as RowId).or_else(|| Some(self.row(at)?.0))
    }

    /// Empty outside the window.
    pub fn text(&self, (row, column): (usize, usize)) -> &str {
        self.row(row).and_then(|(_, _, cells)| cells.get(column.checked_sub(self.corner.1)?)).map_or("", String::as_str)
    }
}

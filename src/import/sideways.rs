//! A table printed with a line for each variable, as textbooks do to save room.

use crate::data::{Column, Kind, Table};

/// The table the usual way up, if it is a few different names each followed by a much longer run of numbers.
pub fn upright(table: &Table) -> Option<Table> {
    let (names, cases) = table.columns.split_first()?;
    let is_sideways =
        names.levels()?.len() == table.rows() && (2..=6).contains(&table.rows()) && cases.len() >= 2 * table.rows();
    let variable = |at: usize| {
        Column::number(names.text(names.values[at]), cases.iter().map(|case| case.values[at]).collect::<Vec<_>>())
    };
    (is_sideways && cases.iter().all(|case| case.kind == Kind::Number))
        .then(|| Table::new((0..table.rows()).map(variable).collect()))
}

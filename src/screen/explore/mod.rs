//! The Explore tab: the data before any model.

mod pairs;
mod single;
mod summary;
mod time;

use super::Subject;
use crate::data::{Column, RowId};
use crate::document::key;
use crate::view::{Card, Figure, Of, What};

/// More groups than this make a column a label.
const MOST_GROUPS: usize = 20;

/// The rows that pass the filter, and the variable in focus.
struct Sample<'a> {
    subject: Subject<'a>,
    rows: Vec<u32>,
    chosen: &'a Column,
    /// The model's variables first, then the rest in the table's order.
    columns: Vec<&'a Column>,
}

impl Sample<'_> {
    /// The rows among these where a column has a value.
    fn complete(column: &Column, rows: &[u32]) -> Vec<u32> {
        rows.iter().copied().filter(|&row| column.values[row as usize].is_finite()).collect()
    }

    fn ids(&self, rows: &[u32]) -> Vec<RowId> {
        rows.iter().map(|&row| self.subject.table.ids[row as usize]).collect()
    }

    /// A number of a column, over all rows or those of the group at this place from 1.
    fn figure(&self, what: What, column: &Column, group: usize) -> Figure {
        what.of(Of::Column, self.subject.table.names().position(|name| name == column.name).unwrap_or(0)).and(group)
    }
}

/// Each group of a column that has some of these rows, with its label.
fn groups(column: &Column, rows: &[u32]) -> Option<Vec<(String, Vec<u32>)>> {
    let values = column.few_distinct(MOST_GROUPS)?;
    let mut groups: Vec<_> =
        values.iter().map(|&value| (column.text(value), Vec::new())).chain([("missing".into(), Vec::new())]).collect();
    for &row in rows {
        let value = column.values[row as usize];
        groups[if value.is_finite() { values.partition_point(|&other| other < value) } else { values.len() }]
            .1
            .push(row);
    }
    Some(groups.into_iter().filter(|(_, rows)| !rows.is_empty()).collect())
}

/// The rows that the tab describes, or those of one of its groups.
pub fn rows(subject: Subject, group: Option<usize>) -> Option<Vec<u32>> {
    let rows = subject.filtered().ok()?.used;
    let Some(group) = group else { return Some(rows) };
    Some(groups(subject.table.column(subject.settings().get(key::BY))?, &rows)?.into_iter().nth(group)?.1)
}

/// None if the filter cannot be applied.
pub async fn cards(subject: Subject<'_>) -> Option<Vec<Card>> {
    let (table, model) = (subject.table, crate::formula::parse(subject.document.formula()).ok());
    let in_model = model.as_ref().map(|model| model.names()).unwrap_or_default();
    let mut columns: Vec<&Column> = table.columns.iter().collect();
    columns.sort_by_key(|column| in_model.iter().position(|name| *name == column.name).unwrap_or(usize::MAX));
    let chosen = table.column(subject.settings().get(key::VARIABLE)).or(columns.first().copied())?;
    let sample = Sample { subject, rows: rows(subject, None)?, chosen, columns };
    let mut cards = vec![summary::card(&sample).await];
    cards.extend(single::cards(&sample));
    cards.extend(pairs::cards(&sample).await);
    cards.extend(time::card(&sample));
    Some(cards)
}

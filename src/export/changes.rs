//! What the user did to the data, for whoever reads a report or a script.

use crate::data::{RowId, Table};
use crate::document::{Document, Edit, key};
use crate::numeric::display::{listed, plain};
use crate::numeric::pace::finish;

/// Every row, with runs as 3–7.
fn rows(ids: &[RowId]) -> String {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    let run =
        |run: &[RowId]| if let [first, .., last] = run { format!("{first}–{last}") } else { run[0].to_string() };
    format!(
        "row{} {}",
        if ids.len() == 1 { "" } else { "s" },
        ids.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
    )
}

/// `after` is the table as the edit left it.
fn sentence(edit: &Edit, after: &Table) -> Option<String> {
    let values = |cells: &[(String, f64)]| {
        cells.iter().map(|(name, value)| format!("{name} = {}", plain(*value))).collect::<Vec<_>>().join(", ")
    };
    Some(match edit {
        Edit::Move { row, cells } => format!("Row {row} was dragged to {}.", values(cells)),
        Edit::AddPoint(cells) => format!("Row {} was added, with {}.", after.ids.last()?, values(cells)),
        Edit::Type { row, column, block } => match &block[..] {
            [line] if line.len() == 1 => format!("In row {row}, {column} was set to “{}”.", line[0]),
            _ => {
                let width = block.iter().map(Vec::len).max()?;
                let columns = listed(after.names().skip_while(|name| name != column).take(width));
                format!(
                    "Typed or pasted: {columns} in {}.",
                    rows(after.ids[after.position(*row)?..].get(..block.len())?)
                )
            }
        },
        Edit::DeleteRows(ids) => format!("Deleted: {}.", rows(ids)),
        Edit::Arrange(column) => format!("The rows were sorted by {column} and numbered afresh."),
        Edit::Rename { column, name } => format!("{column} was renamed {name}."),
        Edit::Kind { column, kind } => format!("{column} was made a {}.", format!("{kind:?}").to_lowercase()),
        Edit::Merge(column) => format!("In {column}, labels that differed only by case or spaces were merged."),
        Edit::Compute { name, formula } => format!("{name} is computed as {formula}."),
        Edit::Save { name, what, model, .. } => format!(
            "{name} holds the {} of {model}.",
            if *what == crate::document::Saved::Fitted { "fitted values" } else { "residuals" }
        ),
        Edit::AddColumn(_) | Edit::DeleteColumn(_) | Edit::Label { .. } | Edit::Unit { .. } | Edit::Order { .. } => {
            return None;
        }
    })
}

/// A sentence for each change that can affect a result, in order. `source` is the table before any of them.
pub fn changes(document: &Document, source: &Table) -> Vec<String> {
    let edits = document.edits.iter().scan(source.clone(), |table, edit| {
        *table = finish(edit.apply(table)).ok()?;
        Some(sentence(edit, table))
    });
    let filter = Some(document.settings.get(key::FILTER).trim())
        .filter(|filter| !filter.is_empty())
        .map(|filter| format!("Only rows where {filter} are used."));
    let excluded =
        (!document.excluded.is_empty()).then(|| format!("Excluded from the fit: {}.", rows(&document.excluded)));
    edits.flatten().chain(filter).chain(excluded).collect()
}

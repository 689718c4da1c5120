//! The model that newly opened data starts with.

use crate::data::{Column, Kind, Table};
use crate::document::{Document, key};
use crate::formula::{Formula, Rows, named_constant, parse};
use crate::model::Errors;

/// Keeps the document's model and options if the table has their columns; else they give way to a simple model.
pub fn settle(document: &mut Document, table: &Table) {
    let start = parse(document.settings.get(key::START)).ok();
    let is_known = |name: &&str| {
        table.column(name).is_some()
            || named_constant(name).is_some()
            || start.as_ref().is_some_and(|start| start.names().contains(name))
    };
    let has_columns = |text: &str| parse(text).is_ok_and(|expr| expr.names().iter().all(is_known));
    if !document.model.as_deref().is_some_and(has_columns) {
        if document.model.is_some() {
            let tab = document.settings.tab();
            let old = std::mem::take(&mut document.settings);
            [key::NOTATION, key::K, key::LAYOUT].into_iter().for_each(|key| document.settings.set(key, old.get(key)));
            document
                .settings
                .set(key::TAB, &Some(tab).filter(|tab| !tab.needs_model()).map(|tab| tab.id()).unwrap_or_default());
        }
        document.model = Some(simple(table).map(|formula| formula.to_string()).unwrap_or_default());
        return;
    }
    let settings = &mut document.settings;
    let time = settings.get(key::TIME);
    let stale = [
        (key::TIME, ![key::ROW_ORDER, key::NO_ORDER].contains(&time) && table.column(time).is_none()),
        (key::FILTER, Rows::filtered(table, settings.get(key::FILTER)).is_err()),
        (key::ERRORS, matches!(settings.errors(), Ok(Errors::Clustered(name)) if table.column(&name).is_none())),
        (key::WITHOUT, true),
        (key::WEIGHTS, table.column(settings.get(key::WEIGHTS)).is_none()),
        (key::FREQ, table.column(settings.get(key::FREQ)).is_none()),
    ];
    stale.into_iter().filter(|(_, stale)| *stale).for_each(|(key, _)| settings.set(key, ""));
}

/// Row numbers and codes describe the file, not its subject.
fn is_index(column: &Column) -> bool {
    let counts_up = column.values.len() > 2 && column.values.array_windows().all(|&[a, b]| b == a + 1.0);
    counts_up || ["id", "row", "rownames", "index", "obs", "code", "#"].contains(&column.name.to_lowercase().as_str())
}

/// What a course most often sets out to explain.
const OUTCOMES: [&str; 8] = ["sales", "price", "wage", "salary", "earnings", "score", "yield", "consumption"];

/// A column called y, or else the last usual outcome or measurement, on the first.
fn simple(table: &Table) -> Option<Formula> {
    let is_usable = |column: &&Column| {
        let summary = column.values.summary();
        table.rows() == 0 || (summary.min < summary.max && 2 * summary.count >= table.rows())
    };
    let is_small =
        |column: &&Column| column.levels().is_none_or(|levels| levels.len() <= 12 && levels.len() < table.rows());
    let columns = || table.columns.iter().filter(is_usable).filter(is_small);
    let rank = |column: &Column, name: &str| {
        (
            column.name.eq_ignore_ascii_case(name),
            name == "y"
                && column.name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| OUTCOMES.contains(&word)),
            !column.is_category() && !is_index(column),
            column.kind == Kind::Number,
        )
    };
    let is_measured = |column: &Column| column.few_distinct(2).is_none();
    let response = columns()
        .filter(|column| column.kind == Kind::Number)
        .max_by_key(|column| (rank(column, "y"), is_measured(column)));
    let response = response.or_else(|| {
        table.columns.iter().rfind(|column| column.kind == Kind::Number && column.values.summary().count > 0)
    })?;
    let overlaps = |column: &&Column| {
        table.rows() == 0 || column.values.iter().zip(response.values.iter()).any(|(x, y)| (x + y).is_finite())
    };
    let predictor = columns()
        .filter(|column| column.name != response.name)
        .filter(overlaps)
        .rev()
        .max_by_key(|column| rank(column, "x"));
    let formula = Formula::of_mean(&response.name);
    Some(predictor.map_or_else(|| formula.clone(), |column| formula.with_predictor(&column.name)))
}

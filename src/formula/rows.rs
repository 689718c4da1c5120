//! Which rows take part, and why the others do not.

use super::{Evaluator, Expr, Mistake, parse};
use crate::data::{RowId, Table, Values};
use crate::numeric::display::{count, counted};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Filter,
    Excluded,
    Missing(String),
    /// Its weight or frequency, in this column, is 0.
    Weightless(String),
    /// An expression has no finite value, as the log of 0.
    Undefined(String),
    /// A lag or difference reaches past the data or into a gap.
    NoEarlierRow(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dropped {
    pub cause: Cause,
    pub rows: usize,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = count(self.rows);
        match &self.cause {
            Cause::Filter => write!(f, "{rows} outside the filter"),
            Cause::Excluded => write!(f, "{rows} excluded by you"),
            Cause::Missing(column) => write!(f, "{rows} missing {column}"),
            Cause::Weightless(column) => write!(f, "{rows} where {column} is 0"),
            Cause::Undefined(expr) => write!(f, "{rows} where {expr} is undefined"),
            Cause::NoEarlierRow(expr) => write!(f, "{rows} with no earlier row for {expr}"),
        }
    }
}

/// Ascending positions of the rows still in, and a count of the others by their first cause.
#[derive(Clone, Debug)]
pub struct Rows {
    pub used: Vec<u32>,
    pub dropped: Vec<Dropped>,
}

impl Rows {
    /// With no account of the rest.
    pub fn only(used: Vec<u32>) -> Self {
        Self { used, dropped: Vec::new() }
    }

    pub fn all(table: &Table) -> Self {
        Self { used: table.positions(), dropped: Vec::new() }
    }

    /// The rows where a condition is true; all of them if it is blank.
    pub fn filtered(table: &Table, filter: &str) -> Result<Self, Mistake> {
        let mut rows = Self::all(table);
        if !filter.trim().is_empty() {
            let holds = parse(filter).and_then(|expr| Evaluator::new(table).condition(&expr));
            let holds = holds.map_err(|mistake| mistake.or_unquoted_name(filter, table.names()))?;
            rows.keep(Cause::Filter, |row| super::eval::cell(&holds, row) == 1.0);
        }
        Ok(rows)
    }

    pub fn excluding(mut self, table: &Table, excluded: &[RowId]) -> Self {
        if !excluded.is_empty() {
            let excluded: foldhash::HashSet<_> = excluded.iter().collect();
            self.keep(Cause::Excluded, |row| !excluded.contains(&table.ids[row]));
        }
        self
    }

    pub fn keep(&mut self, cause: Cause, test: impl Fn(usize) -> bool) {
        let before = self.used.len();
        self.used.retain(|&row| test(row as usize));
        if self.used.len() < before {
            self.dropped.push(Dropped { cause, rows: before - self.used.len() });
        }
    }

    pub fn require(&mut self, cause: impl FnOnce() -> Cause, values: &Values) {
        if !values.is_complete() {
            self.keep(cause(), |row| values[row].is_finite());
        }
    }

    /// Drops the rows where a variable has no value, and blames the nearest thing to the data.
    pub(super) fn require_variable(&mut self, table: &Table, expr: &Expr, values: &Values) {
        if values.is_complete() {
            return;
        }
        let inputs = expr.inputs();
        for column in inputs.iter().filter_map(|input| table.column(input.as_name()?)) {
            self.keep(Cause::Missing(column.name.clone()), |row| {
                values[row].is_finite() || !column.values[row].is_nan()
            });
        }
        let cause = if expr.bare().looks_across_rows() { Cause::NoEarlierRow } else { Cause::Undefined };
        self.require(|| cause(expr.bare().title()), values);
    }

    /// The message for when none are left.
    pub(super) fn none_left(&self, total: usize) -> Mistake {
        if total == 0 {
            return Mistake::new("The data has no rows yet.");
        }
        let causes = crate::numeric::display::listed(&self.dropped);
        Mistake::new(format!("No rows are left to fit. Of {}, there are {causes}.", counted(total, "row")))
    }
}

use super::Column;
use std::rc::Rc;

/// A row's number, from 1. It stays with the row through filters, sorting, exclusion and the deletion of others.
pub type RowId = u32;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// Ascending.
    pub ids: Rc<Vec<RowId>>,
}

impl Table {
    pub fn new(columns: Vec<Column>) -> Self {
        let rows = columns.first().map_or(0, |column| column.values.len());
        Self::with_rows(columns, rows)
    }

    pub fn with_rows(columns: Vec<Column>, rows: usize) -> Self {
        Self { columns, ids: Rc::new((1..rows as u32 + 1).collect()) }
    }

    pub fn rows(&self) -> usize {
        self.ids.len()
    }

    /// Every row's position.
    pub fn positions(&self) -> Vec<u32> {
        (0..self.rows() as u32).collect()
    }

    /// The id that a new row would get.
    pub fn next_id(&self) -> RowId {
        self.ids.last().map_or(1, |last| last + 1)
    }

    pub fn position(&self, id: RowId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// `wanted`, or `wanted_2` and so on if that is taken.
    pub fn free_name(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        std::iter::once(wanted.to_string()).chain(numbered).find(|name| self.column(name).is_none()).unwrap_or_default()
    }

    /// The message for a name that is not a column's, with the likeliest intended one.
    pub fn no_such_column(&self, name: &str) -> String {
        match nearest(name, self.names()) {
            Some(near) => format!("There is no column named “{name}”. Did you mean “{near}”?"),
            None => format!("There is no column named “{name}”."),
        }
    }
}

/// The candidate that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let begun = if name.starts_with(&typed) { 0.6 } else { 0.0 };
        let length = name.chars().count().max(typed.chars().count());
        (1.0 - strsim::osa_distance(&typed, &name) as f64 / length as f64).max(begun)
    };
    let scored = candidates.into_iter().map(|name| (likeness(name), name)).filter(|(score, _)| *score >= 0.5);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, name)| name)
}

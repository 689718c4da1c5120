//! What stands beside every tab: the variables and their roles, the options, and what the reader decided.

mod notes;
mod options;
mod variable;

pub use notes::notes;
pub use options::{errors_controls, filter_field, level_field, likely_clusters, options, time_choice};
pub use variable::Variable;

use super::{Scene, Subject};
use crate::document::Source;
use crate::numeric::display::{self, counted};

pub fn title(subject: Subject) -> String {
    match (&subject.document.source, subject.document.example()) {
        (_, Some(example)) => example.title.clone(),
        (Source::File(file, _), _) => file.name.clone(),
        _ => "New sheet".into(),
    }
}

/// "16 rows · 4 columns · all used".
pub fn size(subject: Subject, scene: Option<&Scene>) -> String {
    let (rows, columns) = (subject.table.rows(), subject.table.columns.len());
    let used = scene.map(|scene| {
        if scene.model.fit.n == rows {
            " · all used".into()
        } else {
            format!(" · {} used", display::count(scene.model.fit.n))
        }
    });
    format!("{} · {}{}", counted(rows, "row"), counted(columns, "column"), used.unwrap_or_default())
}

//! What a click or a keystroke does to the document.

use super::{Document, Edit, Source, key};
use crate::data::RowId;
use crate::formula::parse;
use crate::import;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Model(String),
    Set(String, String),
    /// Restores every setting that starts with this.
    Clear(String),
    Fold(String, bool),
    Edit(Edit),
    Exclude(Vec<RowId>, bool),
    /// Reads the file again with other options.
    Reread(import::Options),
    /// Puts back moved, added and excluded points.
    Reset,
}

impl Change {
    pub fn set(key: &str, value: impl ToString) -> Self {
        Self::Set(key.into(), value.to_string())
    }

    pub fn tab(tab: super::Tab) -> Self {
        Self::set(key::TAB, tab.id())
    }

    pub(super) fn apply(self, document: &mut Document) {
        match self {
            Self::Model(formula) => {
                document.model = Some(formula);
                document.settings.set(key::BEFORE, "");
            }
            Self::Set(key, value) => {
                // The default tab depends on the restrictions, so typing or clearing them must not change it.
                if key == key::TEST {
                    document.settings.set(key::TAB, &document.settings.tab().id());
                }
                document.settings.set(&key, &value);
            }
            Self::Clear(prefix) => document.settings.clear(&prefix),
            Self::Fold(fold, open) => document.settings.set_open(&fold, open),
            Self::Edit(edit) => record(edit, document),
            Self::Exclude(rows, exclude) => {
                let changed: foldhash::HashSet<RowId> = rows.into_iter().collect();
                document.excluded.retain(|row| !changed.contains(row));
                document.excluded.extend(changed.into_iter().filter(|_| exclude));
            }
            Self::Reread(options) => {
                if let Source::File(_, reading) = &mut document.source {
                    // Edits name rows and columns, which another layout would change under them.
                    let layout = |options: &import::Options| (options.sheet.clone(), options.delimiter, options.header);
                    if layout(reading) != layout(&options) {
                        (document.edits, document.excluded) = (Vec::new(), Vec::new());
                    }
                    *reading = options;
                }
            }
            Self::Reset => *document = document.untouched().unwrap_or_else(|| document.clone()),
        }
    }
}

fn record(edit: Edit, document: &mut Document) {
    match (&edit, document.edits.last()) {
        // A drag is one edit, however many places it passes through.
        (Edit::Move { row, cells }, Some(Edit::Move { row: last, cells: before }))
            if row == last && cells.iter().map(|cell| &cell.0).eq(before.iter().map(|cell| &cell.0)) =>
        {
            document.edits.pop();
        }
        (Edit::DeleteRows(rows), _) => Change::Exclude(rows.clone(), false).apply(document),
        (Edit::Rename { column, name }, _) => follow_rename(document, column, name.trim()),
        _ => {}
    }
    document.edits.push(edit);
}

fn follow_rename(document: &mut Document, old: &str, new: &str) {
    let renamed = |text: &str| parse(text).map_or_else(|_| text.into(), |expr| expr.renamed(text, old, new));
    document.model = document.model.as_deref().map(renamed);
    if document.time() == Some(old) {
        document.settings.set(key::TIME, new);
    }
    let pins = document.pins().into_iter().map(|slot| format!("{}{slot}", key::PIN));
    let settings = &mut document.settings;
    for key in pins.chain([key::FILTER, key::TEST].map(String::from)) {
        settings.set(&key, &renamed(settings.get(&key)));
    }
    let naming = [
        (key::ERRORS, "cluster:"),
        (key::WEIGHTS, ""),
        (key::FREQ, ""),
        (key::COLUMN, ""),
        (key::INTEREST, ""),
        (key::X, ""),
        (key::GROUP, ""),
        (key::BY, ""),
        (key::VARIABLE, ""),
        (key::SPLIT, ""),
        (key::SORT, "+"),
        (key::SORT, "-"),
    ];
    for (key, value) in settings.clone().iter() {
        let option = key.strip_prefix(key::PIN).and_then(|rest| rest.split_once('.')).map_or(key, |(_, option)| option);
        if let Some((_, prefix)) =
            naming.iter().find(|(own, prefix)| *own == option && value.strip_prefix(prefix) == Some(old))
        {
            settings.set(key, &format!("{prefix}{new}"));
        }
        // These keys end in the name of an input or a coefficient.
        if let Some(name) =
            [key::PRIOR_MEAN, key::PRIOR_SD, key::AT].iter().find_map(|start| option.strip_prefix(start))
        {
            let name_now = if name == old { new.into() } else { renamed(name) };
            settings.set(key, "");
            settings.set(&format!("{}{name_now}", &key[..key.len() - name.len()]), value);
        }
    }
}

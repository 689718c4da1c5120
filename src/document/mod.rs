//! All that the user chose, as one value. The screen is a function of it; undo and links are copies of it.

mod change;
mod edit;
mod examples;
mod history;
mod link;
mod pins;
pub mod scenes;
mod settings;

pub use change::Change;
pub use edit::{Edit, Saved};
pub use examples::{Example, examples};
pub use history::History;
pub use link::{FORMAT, Link, NEWER, Route};
pub use pins::MOST_PINS;
pub use settings::{Settings, Tab, key};

use crate::data::RowId;
use crate::formula::{Node, parse};
use crate::import;
use crate::model::Estimator;
use serde::{Deserialize, Serialize};

/// A file that the user opened. Its content stays outside the document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileId {
    pub name: String,
    pub size: u64,
    /// When it was last changed, which tells two versions of one file apart; 0 if that is not known.
    pub stamp: u64,
    /// Its name is then its address, on the site that the app came from.
    pub is_hosted: bool,
    /// Tells apart the files opened during one visit.
    pub serial: u32,
}

impl FileId {
    /// Whether `other` can be the file that a link names by this.
    pub fn is(&self, other: &Self) -> bool {
        self.name == other.name
            && self.is_hosted == other.is_hosted
            && (self.is_hosted || self.size == other.size && [0, other.stamp].contains(&self.stamp))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// Nothing is open.
    #[default]
    None,
    /// An empty sheet to type in.
    Blank,
    Example(String),
    File(FileId, import::Options),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub source: Source,
    /// Applied to the source in order.
    pub edits: Vec<Edit>,
    pub excluded: Vec<RowId>,
    /// None until a first model has been chosen for the data.
    pub model: Option<String>,
    pub settings: Settings,
}

impl Document {
    pub fn of(source: Source) -> Self {
        let mut document = Self { source, ..Self::default() };
        document.model = document.example().map(|example| example.models[0].formula.clone());
        document
    }

    pub fn example(&self) -> Option<&'static Example> {
        let Source::Example(id) = &self.source else { return None };
        examples().iter().find(|example| example.id == *id)
    }

    pub fn formula(&self) -> &str {
        self.model.as_deref().unwrap_or_default()
    }

    /// The one that is named; or else the one that instruments, weights or frequencies call for.
    pub fn estimator(&self) -> Result<Estimator, String> {
        let named = Estimator::parse(self.settings.get(key::ESTIMATOR))?;
        let has_bar = |formula: crate::formula::Expr| matches!(formula.node, Node::Infix(_, "~", right) if matches!(right.node, Node::Infix(_, "|", _)));
        Ok(match named {
            Estimator::Ordinary | Estimator::Weighted | Estimator::Frequency
                if parse(self.formula()).is_ok_and(has_bar) =>
            {
                Estimator::Instrumental
            }
            Estimator::Ordinary | Estimator::Frequency if !self.settings.get(key::WEIGHTS).is_empty() => {
                Estimator::Weighted
            }
            Estimator::Ordinary if !self.settings.get(key::FREQ).is_empty() => Estimator::Frequency,
            named => named,
        })
    }

    pub fn is_ordinary(&self) -> bool {
        self.estimator() == Ok(Estimator::Ordinary)
    }

    /// The document before any point was moved, added or excluded; none if that is this one.
    pub fn untouched(&self) -> Option<Self> {
        let mut earlier = Self { excluded: Vec::new(), ..self.clone() };
        while earlier.edits.pop_if(|edit| edit.is_of_point()).is_some() {}
        (earlier != *self).then_some(earlier)
    }

    /// The column that puts the rows in time order, or [`key::ROW_ORDER`]; none unless one was declared.
    pub fn time(&self) -> Option<&str> {
        match self.settings.get(key::TIME) {
            "" => self.example()?.time.as_deref(),
            key::NO_ORDER => None,
            column => Some(column),
        }
    }

    pub fn with(&self, changes: impl IntoIterator<Item = Change>) -> Self {
        let mut document = self.clone();
        changes.into_iter().for_each(|change| change.apply(&mut document));
        document
    }
}

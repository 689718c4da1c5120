//! Text → syntax with spans → terms → design columns. The same expressions serve computed columns and filters.

mod design;
mod eval;
mod functions;
mod matrix;
mod roles;
mod rows;
mod slopes;
mod syntax;
mod terms;
mod tokens;

pub use design::{Design, DesignColumn, MAX_COLUMNS, Part};
pub use eval::named_constant;
pub use eval::{Evaluator, Memory, evaluate};
pub use functions::arguments;
pub use matrix::{Factor, Matrix, Product};
pub use roles::Form;
pub use rows::{Cause, Dropped, Rows};
pub use slopes::Parameter;
pub use syntax::{Expr, Node, parse, quoted};
pub use terms::Formula;
pub use terms::distinct;

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What is wrong with something the user typed, where, and what they probably meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    pub message: String,
    /// Bytes of the text; empty if the fault has no one place.
    pub span: Range<usize>,
    /// A likely replacement for those bytes.
    pub fix: Option<String>,
}

impl Mistake {
    pub fn new(message: impl Into<String>) -> Self {
        Self::at(&(0..0), message)
    }

    pub fn at(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { message: message.into(), span: span.clone(), fix: None }
    }

    pub fn with_fix(self, fix: Option<String>) -> Self {
        Self { fix, ..self }
    }

    /// A name typed with its spaces or signs but no backticks fails in odd ways, so look for that cause first.
    pub fn or_unquoted_name<'a>(self, text: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let overlapping = |name: &'a str| {
            let spans = text.match_indices(name).map(|(at, _)| at..at + name.len());
            let mut bare = spans.filter(|span| text[..span.start].matches('`').count().is_multiple_of(2));
            bare.find(|span| span.start <= self.span.end && self.span.start <= span.end).map(|span| (name, span))
        };
        let awkward = names.into_iter().filter(|name| !name.is_empty() && quoted(name) != *name);
        match awkward.filter_map(overlapping).max_by_key(|(name, _)| name.len()) {
            Some((name, span)) if !self.span.is_empty() && span.len() >= self.span.len() => {
                Self::at(&span, format!("The name “{name}” needs backticks around it.")).with_fix(Some(quoted(name)))
            }
            _ => self,
        }
    }
}

impl From<crate::numeric::Because> for Mistake {
    fn from(because: crate::numeric::Because) -> Self {
        Self::new(because.0)
    }
}

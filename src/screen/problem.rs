//! A mistake or a refusal, with its place and its fix.

use crate::document::Change;
use crate::formula::Mistake;
use crate::numeric::display;
use crate::view::{Action, Block};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What stops a model, a filter or a test from working.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub message: String,
    /// What was typed, and the bytes at fault.
    pub place: Option<(String, Range<usize>)>,
    pub fix: Option<Action>,
}

impl Problem {
    /// `change` puts mended text back where it was typed.
    pub fn in_text(mistake: Mistake, text: &str, change: impl Fn(String) -> Change) -> Self {
        let Mistake { message, span, fix } = mistake;
        let found = !span.is_empty() && text.get(span.clone()).is_some();
        let fix = fix.filter(|_| found).map(|fix| {
            let mended = format!("{}{fix}{}", &text[..span.start], &text[span.end..]);
            Action::new(format!("Use {}", display::shortened(fix.trim(), 40)), [change(mended)])
        });
        Self { message, place: found.then(|| (text.into(), span)), fix }
    }
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl From<Problem> for Block {
    fn from(problem: Problem) -> Self {
        Self::Alert(problem.message, Vec::from_iter(problem.fix))
    }
}

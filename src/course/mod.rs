//! Lessons, the glossary and practice problems.

mod excerpt;
mod figures;
pub mod glossary;
mod lesson;
mod markdown;
mod mathematics;
pub mod practice;
mod reading;

pub use excerpt::excerpt;
pub use glossary::further;
pub use lesson::{Lesson, Part};
pub use reading::{index, read};

/// Each lesson's id and text, in order.
pub const LESSONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

/// A mistake in a lesson file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("Line {0}: {1}")]
pub struct Fault(pub usize, pub String);

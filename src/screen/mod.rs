//! The cards of each tab, made from a document and its data. Only what is in view is computed.

pub mod by_hand;
pub mod check;
pub mod data;
pub mod explore;
pub mod fit;
pub mod interpret;
pub mod predict;
pub mod report;
mod scene;
pub mod sidebar;
pub mod solve;
pub mod test;
pub mod why;

pub use scene::{Problem, Scene, Subject};

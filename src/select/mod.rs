//! Choosing among models: searches over terms, and splits of the rows for validation.

mod best;
mod pool;
mod splits;
mod stepwise;

pub use best::best_subsets;
pub use pool::{Pool, Subset};
pub use splits::Scheme;
pub use stepwise::{Criterion, Decision, Direction, Move, stepwise};

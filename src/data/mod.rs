//! Tables of typed columns. Every cell is an f64, and NaN is a missing value.

pub mod accents;
mod column;
pub mod date;
mod levels;
mod table;
mod values;

pub use column::{Column, Kind};
pub use levels::{categorize, near_duplicates};
pub use table::{RowId, Table, nearest};
pub use values::{Summary, Values};

//! Results and data, in forms that leave the app.

mod csv;
mod report;

pub use csv::{csv, spreadsheet_text};
pub use report::report;

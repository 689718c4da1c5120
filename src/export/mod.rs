//! Results and data, in forms that leave the app.

mod csv;
mod report;

pub use csv::csv;
pub use report::report;

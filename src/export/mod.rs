//! Results and data, in forms that leave the app. In every one of them a user's text stays text.

mod changes;
mod code;
mod csv;
mod html;
pub mod report;
mod svg;
mod table;
mod workbook;

use crate::view::escaped;

pub use crate::view::{Export, Language, TableFormat};
pub use changes::changes;
pub use code::code;
pub use csv::{csv, spreadsheet_text};
pub use html::html;
pub use report::report;
pub use svg::svg;
pub use table::table;
pub use workbook::{with_fit, workbook};

//! What can be asked for as a file.

use super::Grid;
use crate::plot::Plot;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Language {
    R,
    Python,
    Stata,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TableFormat {
    /// For the clipboard: HTML, a NUL, and the same with tabs.
    Copy,
    Markdown,
    Latex,
    Csv,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    /// Every result, as JSON.
    Report,
    Data,
    /// The data with fitted values and residuals.
    FitCsv,
    FitWorkbook,
    Html,
    /// Practice problems in several versions, with their key.
    Worksheet,
    /// The view, the scenes and their data: as a file, and as text for the page to put inside a copy of the app.
    Work,
    OneFile,
    Code(Language),
    Table(Box<Grid>, TableFormat),
    Svg(Box<Plot>),
}

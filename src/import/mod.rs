//! Files as people really save them, to tables. Whatever is decided or skipped on the way is said in a note.
//!
//! Text is split into records (`delimited`) and a workbook gives its rows as records too. The first records settle
//! where the table starts (`layout`), `sheet` gathers the rest, and each column's cells settle its kind (`kinds`).

mod aligned;
mod cells;
mod dates;
mod delimited;
mod footer;
mod gathered;
mod kinds;
mod layout;
mod numbers;
mod sheet;
mod sideways;
mod stata;
mod text;
mod workbook;

pub use cells::is_missing;
pub use delimited::Delimiter;
pub use kinds::{convert, not_a_number, read_date, read_number};
pub use numbers::Mark;
pub use text::{read_block, read_text};

use crate::data::{RowId, Table};
use crate::numeric::display::count;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const MAX_BYTES: usize = 500_000_000;
pub const MAX_CELLS: usize = 60_000_000;
pub const MAX_COLUMNS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KindChoice {
    Number,
    Category,
    Date,
}

/// How to read a file. Whatever is not given is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub sheet: Option<String>,
    pub delimiter: Option<Delimiter>,
    pub decimal: Option<Mark>,
    pub day_first: Option<bool>,
    /// The line that holds the names, from 1; 0 if there is none.
    pub header: Option<usize>,
    /// Rows to leave out at the foot.
    pub footer: Option<usize>,
    pub kinds: BTreeMap<String, KindChoice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub text: String,
    /// The reader should check this: a guess was needed, or something was left out.
    pub check: bool,
    /// Rows that may not be data.
    pub doubtful_rows: Vec<RowId>,
}

/// One line of a file, or one row of a sheet.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub line: usize,
    pub cells: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Import {
    pub table: Table,
    pub notes: Vec<Note>,
    /// What was given or worked out. Options that do not apply to the format are none.
    pub reading: Options,
    pub sheets: Vec<String>,
    /// The first records as they stand in the file.
    pub preview: Vec<Record>,
    /// The line on which the data starts.
    pub first_line: usize,
}

/// Why a file cannot be opened, as a sentence for the reader.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A file's content.
pub trait Bytes {
    fn size(&self) -> usize;

    /// Reads from the start. Each call gives as many bytes as it asks for, or those that are left.
    fn reader(&self) -> impl AsyncFnMut(usize) -> Result<Vec<u8>, Refusal>;

    fn whole(&self) -> impl Future<Output = Result<Vec<u8>, Refusal>> {
        async { self.reader()(self.size()).await }
    }
}

impl Bytes for [u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn reader(&self) -> impl AsyncFnMut(usize) -> Result<Vec<u8>, Refusal> {
        let mut rest = self;
        async move |most| Ok(rest.split_off(..rest.len().min(most)).unwrap_or_default().to_vec())
    }
}

impl Note {
    fn said(text: impl Into<String>) -> Self {
        Self { text: text.into(), check: false, doubtful_rows: Vec::new() }
    }

    fn check(text: impl Into<String>) -> Self {
        Self { check: true, ..Self::said(text) }
    }
}

pub fn within_limits(rows: usize, columns: usize) -> Result<(), Refusal> {
    if columns > MAX_COLUMNS {
        return Err(Refusal(format!("The table has {} columns; the limit is {}.", count(columns), count(MAX_COLUMNS))));
    }
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Err(Refusal(format!("The table has more than {} million cells, the limit.", MAX_CELLS / 1_000_000)));
    }
    Ok(())
}

fn within_size(bytes: u128, subject: &str) -> Result<(), Refusal> {
    if bytes <= MAX_BYTES as u128 {
        return Ok(());
    }
    Err(Refusal(format!("{subject} more than {} MB, the limit.", MAX_BYTES / 1_000_000)))
}

/// Reads any supported file. Its content decides the format, whatever its name says.
pub async fn read(file: &(impl Bytes + ?Sized), options: &Options) -> Result<Import, Refusal> {
    within_size(file.size() as u128, "The file is")?;
    let start = file.reader()(512).await?;
    let other = |what: &str| {
        Err(Refusal(format!("This is {what}, not a table. Open a CSV, Excel, OpenDocument or Stata file.")))
    };
    let opening = String::from_utf8_lossy(&start).trim_start_matches(['\u{feff}', ' ', '\r', '\n']).to_lowercase();
    match &start[..] {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => workbook::read(&file.whole().await?, options).await,
        [102..=115, 0..=2, 1, ..] => stata::read(&file.whole().await?).await,
        _ if opening.starts_with("<stata_dta>") => stata::read(&file.whole().await?).await,
        _ if opening.starts_with("%pdf") => other("a PDF document"),
        _ if opening.starts_with("{\\rtf") => other("a rich text document"),
        _ if opening.starts_with("$fl2") => other("an SPSS file"),
        _ if ["<!doctype", "<html", "<?xml", "<table"].iter().any(|tag| opening.starts_with(tag)) => {
            other("a web page or XML")
        }
        _ if ["{\"", "[{", "[["].iter().any(|mark| opening.replace(char::is_whitespace, "").starts_with(mark)) => {
            other("JSON")
        }
        [0x1f, 0x8b, ..] => other("a compressed file"),
        _ => text::read(file, options).await,
    }
}

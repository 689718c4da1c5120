//! Excel and OpenDocument workbooks. A sheet's rows go through the same steps as a text file's records.

use super::delimited::{Fields, Sink};
use super::sheet::{Outcome, SAMPLE, Sheet};
use super::{Import, Note, Options, Record, Refusal, cells, numbers, within_limits, within_size};
use crate::numeric::display::{counted, listed};
use crate::numeric::pace::pause;
use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use std::io::{Cursor, Write};

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

fn damaged(error: impl std::fmt::Display) -> Refusal {
    Refusal(format!(
        "This cannot be read as a workbook: it may be damaged, locked by a password, or another kind of file ({error})."
    ))
}

/// A % in a cell's format shows 0.26 as 26%, unless it is quoted or escaped.
fn scales_by_100(format: &str) -> bool {
    format.split('"').step_by(2).any(|part| part.replace("\\%", "").contains('%'))
}

/// A sheet's filled rows, packed as text. Only filled cells take room, so one far-off cell cannot exhaust memory.
#[derive(Default)]
struct Packed {
    bytes: Vec<u8>,
    /// Each cell's column and its end in `bytes`.
    cells: Vec<(u32, u32)>,
    /// Each row's number, from 1, and its end in `cells`.
    rows: Vec<(usize, usize)>,
    columns: Option<(u32, u32)>,
}

impl Packed {
    fn add(&mut self, (row, column): (u32, u32), value: &Data) -> Result<(), Refusal> {
        let start = self.bytes.len();
        let _infallible = match value {
            Data::Empty => return Ok(()),
            Data::Bool(value) => write!(self.bytes, "{}", if *value { "TRUE" } else { "FALSE" }),
            Data::DateTime(time) if time.is_datetime() && time.as_f64() >= 1.0 => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                let clock = if (hour, minute, second) == (0, 0, 0) {
                    String::new()
                } else {
                    format!(" {hour:02}:{minute:02}:{second:02}")
                };
                write!(self.bytes, "{year:04}-{month:02}-{day:02}{clock}")
            }
            value => write!(self.bytes, "{value}"),
        };
        // A stored number has no decimal mark to doubt: a trailing zero keeps 1.234 from being taken for thousands.
        let written = str::from_utf8(&self.bytes[start..]).unwrap_or_default();
        let three_decimals = written.len() > 4 && written.as_bytes()[written.len() - 4] == b'.';
        if matches!(value, Data::Float(_))
            && three_decimals
            && numbers::read(written).is_some_and(|number| number.is_ambiguous())
        {
            self.bytes.push(b'0');
        }
        self.cells.push((column, self.bytes.len() as u32));
        self.rows.pop_if(|last| last.0 == row as usize + 1);
        self.rows.push((row as usize + 1, self.cells.len()));
        let (first, last) =
            self.columns.map_or((column, column), |(first, last)| (first.min(column), last.max(column)));
        self.columns = Some((first, last));
        within_size(self.bytes.len() as u128, "The sheet holds")?;
        within_limits(self.rows.len(), (last - first + 1) as usize)
    }

    async fn of(book: &mut Book<'_>, name: &str) -> Result<Self, Refusal> {
        let mut packed = Self::default();
        if let Sheets::Xlsx(book) = book {
            let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
            let rows = reader.dimensions().end.0 as usize;
            let is_percent: Vec<bool> = reader
                .styles()
                .iter()
                .map(|style| style.number_format.as_ref().is_some_and(|format| scales_by_100(&format.format_code)))
                .collect();
            while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
                let value = match cell.get_value().clone().into() {
                    // With an exponent, no mark can be taken for thousands.
                    Data::Float(share) if is_percent.get(style) == Some(&true) => {
                        Data::String(format!("{:.14e}%", 100.0 * share))
                    }
                    value => value,
                };
                packed.add(cell.get_position(), &value)?;
                if packed.cells.len() % 20_000 == 1 {
                    pause("Reading", packed.rows.len(), rows.max(packed.rows.len())).await;
                }
            }
        } else {
            let range = book.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            range
                .used_cells()
                .try_for_each(|(row, column, value)| packed.add((top + row as u32, left + column as u32), value))?;
        }
        Ok(packed)
    }

    fn for_each_row(&self, most: usize, mut sink: impl Sink) -> Result<(), Refusal> {
        let (first, last) = self.columns.unwrap_or_default();
        let (mut cell, mut byte, mut ends) = (0, 0, Vec::new());
        for &(line, end) in self.rows.iter().take(most) {
            ends.clear();
            let mut length = 0;
            for &(column, cell_end) in &self.cells[cell..end] {
                ends.resize((column - first) as usize, length);
                length = cell_end as usize - byte;
                ends.push(length);
            }
            ends.resize((last - first + 1) as usize, length);
            sink.push(line, Fields { bytes: &self.bytes[byte..byte + length], ends: &ends })?;
            (cell, byte) = (end, byte + length);
        }
        Ok(())
    }

    fn import(&self, options: &Options) -> Result<Import, Refusal> {
        let (mut start, mut keep_text) = (Vec::new(), Vec::new());
        self.for_each_row(SAMPLE, |line, fields: Fields| {
            start.push(Record {
                line,
                cells: fields.iter().map(|cell| cells::tidy(&String::from_utf8_lossy(cell))).collect(),
            });
            Ok(())
        })?;
        loop {
            let mut sheet = Sheet::new(&start, self.rows.len(), None, options, &keep_text)?;
            self.for_each_row(usize::MAX, |line, fields: Fields| sheet.push(line, fields))?;
            match sheet.finish()? {
                Outcome::Read(import) => return Ok(*import),
                Outcome::Again(columns) => keep_text.extend(columns),
            }
        }
    }
}

/// Reads the chosen sheet; or else the first with a table of numbers; or else the first with any table.
pub async fn read(bytes: &[u8], options: &Options) -> Result<Import, Refusal> {
    if let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        let inflated = (0..archive.len())
            .filter_map(|at| archive.by_index_raw(at).ok().map(|entry| u128::from(entry.size())))
            .sum();
        within_size(inflated, "The workbook unpacks to")?;
    }
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets: Vec<_> = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).collect();
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let sheets: Vec<String> = sheets.into_iter().map(|sheet| sheet.name.clone()).collect();
    let mut best = Err(Refusal("The workbook is empty: there is no data in it.".into()));
    for name in sheets.iter().filter(|&name| options.sheet.as_ref().is_none_or(|chosen| chosen == name)) {
        let packed = Packed::of(&mut book, name).await?;
        let import = packed.import(options).map(|import| Import {
            reading: Options { sheet: Some(name.clone()), ..import.reading.clone() },
            ..import
        });
        let is_numeric = |column: &crate::data::Column| !column.is_category() && column.values.summary().count > 1;
        let found = import.as_ref().is_ok_and(|import| import.table.columns.iter().any(is_numeric));
        if found || (best.is_err() && !packed.rows.is_empty()) {
            best = import;
        }
        if found {
            break;
        }
    }
    let mut import = best?;
    if let Some(name) = import.reading.sheet.as_ref().filter(|_| sheets.len() > 1) {
        let others = listed(sheets.iter().filter(|other| *other != name).map(|other| format!("“{other}”")));
        import.notes.insert(
            0,
            Note::said(format!("Read “{name}”, one of {}. Not read: {others}.", counted(sheets.len(), "sheet"))),
        );
    }
    Ok(Import { sheets, ..import })
}

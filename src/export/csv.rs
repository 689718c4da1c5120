//! A table as CSV.

use crate::data::{Kind, Table};
use crate::numeric::pace::pause;
use std::fmt::Write;

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub(super) fn guarded(text: &str) -> String {
    let runs = text.trim_start().starts_with(['=', '+', '-', '@'])
        && text.len() > 1
        && fast_float2::parse::<f64, _>(text).is_err();
    if runs { format!("'{text}") } else { text.into() }
}

/// Text as one cell, among cells parted by commas or tabs.
pub fn spreadsheet_text(text: &str) -> String {
    let text = guarded(text);
    if text.contains(['"', ',', ';', '\t', '\r', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// UTF-8 with a byte order mark, which Excel needs; numbers keep every digit.
pub async fn csv(table: &Table, rows: &[u32]) -> String {
    let mut out = String::from('\u{feff}');
    let separator = |at: usize| if at + 1 == table.columns.len() { "\r\n" } else { "," };
    for (at, name) in table.names().enumerate() {
        out += &spreadsheet_text(name);
        out += separator(at);
    }
    for (done, &row) in rows.iter().enumerate() {
        for (at, column) in table.columns.iter().enumerate() {
            match (column.values[row as usize], &column.kind) {
                (value, _) if !value.is_finite() => out += if table.columns.len() == 1 { "NA" } else { "" },
                (value, Kind::Number) => {
                    _ = if (1e-5..1e16).contains(&value.abs()) || value == 0.0 {
                        write!(out, "{value}")
                    } else {
                        write!(out, "{value:e}")
                    }
                }
                (value, Kind::Date) => out += &column.text(value),
                (value, _) => out += &spreadsheet_text(&column.text(value)),
            }
            out += separator(at);
        }
        if done % 4096 == 0 {
            pause("Writing", done, rows.len()).await;
        }
    }
    out
}

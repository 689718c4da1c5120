//! The data with its fit, and any table as an Excel workbook.

use crate::data::{Column, Kind, Table};
use crate::model::Model;
use crate::numeric::pace::pause;
use rust_xlsxwriter::{Format, Workbook, XlsxError};

const MOST_ROWS: usize = 1_048_575;
/// The workbook is built in memory, at about 150 bytes a cell.
const MOST_CELLS: usize = 5_000_000;
/// Excel's count of days on 1 January 1970.
const EPOCH: f64 = 25_569.0;

/// Row numbers first; last, a fitted value for every row that has its predictors and a residual for every row used.
pub fn with_fit(model: &Model) -> Table {
    let mut table = model.table.clone();
    table.columns.insert(
        0,
        Column::number(table.free_name("row"), table.ids.iter().map(|&id| f64::from(id)).collect::<Vec<_>>()),
    );
    for (name, values) in [("fitted", model.predicted()), ("residual", model.spread(model.residuals.clone()))] {
        table.columns.push(Column::number(table.free_name(name), values));
    }
    table
}

async fn write(table: &Table) -> Result<Vec<u8>, XlsxError> {
    let (mut book, bold) = (Workbook::new(), Format::new().set_bold());
    let [day, moment] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|format| Format::new().set_num_format(format));
    let sheet = book.add_worksheet().set_freeze_panes(1, 0)?;
    for (at, column) in (0..).zip(&table.columns) {
        pause("Writing", at.into(), table.columns.len()).await;
        sheet.set_column_width(at, column.name.chars().count().clamp(11, 40) as f64 + 1.0)?.write_string_with_format(
            0,
            at,
            &column.name,
            &bold,
        )?;
        for (row, &value) in (1..).zip(column.values.iter()).filter(|(_, value)| value.is_finite()) {
            match column.kind {
                Kind::Number => sheet.write_number(row, at, value)?,
                // Excel's calendar is wrong before March 1900, and has nothing before that year.
                Kind::Date if value + EPOCH > 60.0 => sheet.write_number_with_format(
                    row,
                    at,
                    value + EPOCH,
                    if value.fract() == 0.0 { &day } else { &moment },
                )?,
                _ => sheet.write_string(row, at, column.text(value))?,
            };
        }
    }
    book.save_to_buffer()
}

pub async fn workbook(table: &Table) -> Result<Vec<u8>, String> {
    if table.rows() > MOST_ROWS || table.rows() * table.columns.len() > MOST_CELLS {
        return Err("A workbook may have 1,048,575 rows and 5 million cells. Export this data as CSV.".into());
    }
    write(table).await.map_err(|error| format!("The workbook could not be written: {error}"))
}

//! Excel, OpenDocument and Stata files.

use crate::support::{cells, read, try_read};
use leastwise::import::Options;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};
use std::io::{Cursor, Write};

fn workbook() -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Read me")?.write_column(0, 0, ["About", "Sales by day"])?;
    let sheet =
        book.add_worksheet().set_name("Sales")?.write(0, 1, "Daily sales")?.write_row(2, 1, ["day", "amount"])?;
    for (row, amount) in [(3, 1.234), (4, 2.5)] {
        sheet
            .write_with_format(
                row,
                1,
                &ExcelDateTime::from_ymd(2021, 2, row as u8)?,
                &Format::new().set_num_format("dd/mm/yy"),
            )?
            .write(row, 2, amount)?;
    }
    book.add_worksheet()
        .set_name("Costs")?
        .write_row_matrix(0, 0, [["a", "b"], ["1", "2"], ["3", "4"]])?
        .write_with_format(2, 1, 0.04, &Format::new().set_num_format("0%"))?;
    book.save_to_buffer()
}

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn excel_opens_at_its_first_table_and_offers_the_others() {
    let (bytes, costs) = (workbook().unwrap(), Options { sheet: Some("Costs".into()), ..Options::default() });
    let import = read(&bytes);
    assert_eq!(
        (cells(&import.table), import.sheets.len()),
        ("day|amount / 2021-02-03|1.234 / 2021-02-04|2.5".into(), 3)
    );
    assert_eq!(cells(&try_read(&bytes, &costs).unwrap().table), "a|b / 1|2 / 3|4");
    assert!(try_read(&bytes[..bytes.len() / 2], &costs).unwrap_err().contains("damaged"));
}

#[test]
fn a_workbook_that_inflates_past_the_limit_is_refused() {
    let mut bytes = workbook().unwrap();
    // An entry's unpacked size stands 24 bytes into its record in the directory.
    let record = bytes.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bytes[record + 24..record + 28].copy_from_slice(&600_000_000u32.to_le_bytes());
    assert!(try_read(bytes, &Options::default()).unwrap_err().contains("500 MB"));
}

#[test]
fn open_document() {
    let word = |text: &str| {
        format!("<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>")
    };
    let number = |value: f64| format!("<table:table-cell office:value-type=\"float\" office:value=\"{value}\"/>");
    let rows = [word("x") + &word("y"), number(1.0) + &number(2.5), number(2.0) + &number(-4.0)]
        .map(|row| format!("<table:table-row>{row}</table:table-row>"));
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"One\">{}</table:table></office:spreadsheet></office:body></office:document-content>",
        rows.concat()
    );
    let bytes = zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ]);
    assert_eq!(cells(&read(bytes).table), "x|y / 1|2.5 / 2|-4");
}

#[test]
fn stata_brings_its_labels() {
    for version in [7, 10] {
        let bytes = std::fs::read(format!("tests/files/survey{version}.dta")).unwrap();
        let table = read(&bytes).table;
        assert_eq!(
            cells(&table),
            "wage|grade|town|hired / 10.5|low|Ely|2020-02-29 / |high|Bath|1959-12-31 / 7.25|low|Ely| / 12|mid|York|2001-09-01"
        );
        assert_eq!(
            (table.columns[0].label.as_str(), table.columns[1].levels().unwrap().join(" ")),
            ("Hourly wage", "low mid high".into())
        );
        assert!(try_read(&bytes[..bytes.len() / 2], &Options::default()).unwrap_err().contains("cut short"));
    }
}

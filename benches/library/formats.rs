//! One table in each file format.

use dta::stata::dta::{byte_order::ByteOrder, dta_writer::DtaWriter, header::Header, release::Release, schema::Schema};
use dta::stata::dta::{value::Value, variable::Variable, variable_type::VariableType};
use dta::stata::stata_double::StataDouble;
use std::error::Error;
use std::io::Write;
use std::path::Path;

/// An `.xls` sheet ends at row 65,536.
const OLD_ROWS: usize = 60_000;

/// The few BIFF8 records that make a sheet of numbers. No crate writes this format.
fn old_workbook(names: &str, rows: &[Vec<f64>]) -> Vec<u8> {
    let words = |words: &[usize]| Vec::from_iter(words.iter().flat_map(|&word| (word as u16).to_le_bytes()));
    let record = |kind: usize, head: &[usize], tail: &[u8]| {
        [&words(&[kind, 2 * head.len() + tail.len()]), &words(head), tail].concat()
    };
    let (begin, end) = (|part: usize| record(0x809, &[0x600, part], &[0; 12]), record(0xa, &[], &[]));
    let book = |sheet_at: usize| [begin(5), record(0x85, &[sheet_at, 0, 0, 4], b"Data"), end.clone()].concat();
    let mut bytes = [book(book(0).len()), begin(0x10)].concat();
    for (column, name) in names.split(',').enumerate() {
        bytes.extend(record(0x204, &[0, column, 0, name.len()], format!("\0{name}").as_bytes()));
    }
    for (row, cells) in (1..).zip(rows) {
        bytes.extend((0..).zip(cells).flat_map(|(column, cell)| record(0x203, &[row, column, 0], &cell.to_le_bytes())));
    }
    [bytes, end].concat()
}

/// Writes a table of numbers as `formats.*`.
pub fn write(csv: &str, folder: &Path) -> Result<(), Box<dyn Error>> {
    let path = |ending: &str| folder.join(format!("formats.{ending}"));
    std::fs::write(path("csv"), csv)?;
    std::fs::write(path("tsv"), csv.replace(',', "\t"))?;
    std::fs::write(path("semicolons.csv"), csv.replace(',', ";").replace('.', ","))?;
    std::fs::write(path("quoted.csv"), format!("\"{}\"", csv.trim().replace(',', "\",\"").replace('\n', "\"\r\n\"")))?;
    std::fs::write(path("spaces.txt"), csv.replace(',', " "))?;

    let (names, body) = csv.split_once('\n').ok_or("no names")?;
    let rows: Vec<Vec<f64>> = body.lines().map(|line| line.split(',').flat_map(str::parse).collect()).collect();
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_row(0, 0, names.split(','))?.write_row_matrix(1, 0, rows.clone())?;
    book.save(path("xlsx"))?;

    cfb::create(path("xls"))?.create_stream("Workbook")?.write_all(&old_workbook(names, &rows[..OLD_ROWS]))?;

    let variable = |name| Variable::builder(VariableType::Double, name).format("%10.0g");
    let schema = names.split(',').map(variable).fold(Schema::builder(), |schema, own| schema.add_variable(own));
    let header = Header::builder(Release::V118, ByteOrder::LittleEndian).build();
    let writer = DtaWriter::new().from_path(path("dta"))?.write_header(header)?;
    let mut writer = writer.write_schema(schema.build()?)?.into_record_writer()?;
    for row in &rows {
        writer.write_record(&Vec::from_iter(row.iter().map(|&cell| Value::Double(StataDouble::Present(cell)))))?;
    }
    writer.into_long_string_writer()?.into_value_label_writer()?.finish()?;

    let mut archive = zip::ZipWriter::new(std::fs::File::create(path("ods"))?);
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#),
    };
    let row =
        |line: &str| format!("<table:table-row>{}</table:table-row>", String::from_iter(line.split(',').map(cell)));
    let content =
        format!(r#"<table:table table:name="Data">{}</table:table>"#, String::from_iter(csv.lines().map(row)));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest/>"),
        ("content.xml", &content),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(text.as_bytes())?;
    }
    Ok(archive.finish().map(drop)?)
}

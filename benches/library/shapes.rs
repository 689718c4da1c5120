//! Tables of several shapes, drawn afresh for each run, and the same table in each file format.

use dta::stata::dta::{byte_order::ByteOrder, dta_writer::DtaWriter, header::Header, release::Release, schema::Schema};
use dta::stata::dta::{value::Value, variable::Variable, variable_type::VariableType};
use dta::stata::stata_double::StataDouble;
use rand::{RngExt, SeedableRng};
use std::error::Error;
use std::io::Write;
use std::path::Path;

#[derive(serde::Serialize)]
pub struct Shape {
    pub name: &'static str,
    pub rows: usize,
    predictors: usize,
    /// Of the category `g`, which is in the model if it has more than one.
    levels: usize,
}

pub const SHAPES: [Shape; 5] = [
    Shape { name: "small", rows: 200, predictors: 3, levels: 1 },
    Shape { name: "class", rows: 5000, predictors: 10, levels: 1 },
    Shape { name: "tall", rows: 1_000_000, predictors: 10, levels: 1 },
    Shape { name: "wide", rows: 5000, predictors: 200, levels: 1 },
    Shape { name: "levels", rows: 5000, predictors: 3, levels: 300 },
];

impl Shape {
    pub fn with_rows(&self, rows: usize) -> Self {
        Self { rows, ..*self }
    }

    /// The right-hand side of its model.
    pub fn terms(&self) -> String {
        let terms = (1..=self.predictors).map(|j| format!("x{j}")).chain((self.levels > 1).then(|| "g".into()));
        terms.collect::<Vec<_>>().join("+")
    }

    /// A response, its predictors, an instrument `z`, weights `w`, a 0/1 response `d` and clusters `c`.
    pub fn csv(&self, seed: u64) -> String {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut text = format!("y,{},z,w,d,c\n", self.terms().replace('+', ","));
        for _ in 0..self.rows {
            let x: Vec<f64> = (0..self.predictors).map(|_| random.random_range(20.0..80.0)).collect();
            let (noise, level): (f64, _) =
                (random.sample(rand_distr::StandardNormal), random.random_range(0..self.levels));
            let y = 100.0 + x.iter().take(10).sum::<f64>() / 3.0 + (level % 7) as f64 + 8.0 * noise;
            text.extend([y].iter().chain(&x).map(|value| format!("{value:.4},")));
            text.extend((self.levels > 1).then(|| format!("place {level},")));
            let (z, d) = (x[0] + random.random_range(0.0..40.0), u8::from(random.random_range(-100.0..200.0) < x[0]));
            text += &format!("{z:.4},{},{d},{}\n", random.random_range(1..5), random.random_range(0..500));
        }
        text
    }
}

/// Writes a table of numbers as `formats.*`.
pub fn write_formats(csv: &str, folder: &Path) -> Result<(), Box<dyn Error>> {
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

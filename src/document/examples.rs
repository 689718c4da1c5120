//! The bundled data sets, described in assets/examples/catalog.json.

use crate::data::{Column, Kind, Table, categorize};
use crate::import::Import;
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Debug, Deserialize, PartialEq)]
pub struct Example {
    pub id: String,
    pub title: String,
    pub teaches: String,
    pub story: String,
    pub source: String,
    /// What one row is, and what several are.
    pub row: String,
    pub rows: String,
    /// The column that names a row.
    pub row_name: Option<String>,
    pub time: Option<String>,
    /// The column whose groups are shown side by side.
    pub split: Option<String>,
    columns: Vec<Described>,
    /// The first opens with the example.
    pub models: Vec<Suggestion>,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Described {
    name: String,
    label: String,
    unit: String,
    #[serde(default)]
    category: bool,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Suggestion {
    pub formula: String,
    pub title: String,
}

macro_rules! bundled {
    ($($id:literal)*) => { [$(($id, include_str!(concat!("../../assets/examples/", $id, ".csv")))),*] };
}

const FILES: [(&str, &str); 16] = bundled!(
    "anscombe" "caschools" "cps1985" "engel" "galton" "hald_cement" "house_prices" "longley" "mroz" "mtcars" "penguins"
    "sic33" "stackloss" "ten_points" "treasury" "us_macro"
);

const SMALL_FILES: [Option<(&str, &str)>; FILES.len()] = {
    let (mut small, mut at) = ([None; FILES.len()], 0);
    while at < FILES.len() {
        small[at] = if FILES[at].1.len() < 2000 { Some(FILES[at]) } else { None };
        at += 1;
    }
    small
};

/// In teaching order.
pub fn examples() -> &'static [Example] {
    static CATALOG: LazyLock<Vec<Example>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../assets/examples/catalog.json")).expect("the catalog is valid")
    });
    &CATALOG
}

impl Example {
    pub fn text(&self) -> &'static str {
        FILES.iter().find(|(id, _)| *id == self.id).map_or("", |(_, text)| text)
    }

    /// The text, if it is under 2 kB. Calling only this leaves the larger ones out of a build.
    pub fn small_text(&self) -> Option<&'static str> {
        SMALL_FILES.iter().flatten().find(|(id, _)| *id == self.id).map(|(_, text)| *text)
    }

    /// The example's text as a table, with its labels and units. These files are plain, with no quoted cell, so the page
    /// can read them without the code that works out how a file is laid out.
    pub fn read(&self, text: &str) -> Import {
        let rows: Vec<Vec<&str>> = text.lines().skip(1).map(|line| line.split(',').collect()).collect();
        let column = |(at, described): (usize, &Described)| {
            let cells: Vec<&str> = rows.iter().map(|row| row.get(at).copied().unwrap_or_default()).collect();
            let number = |cell: &&str| if cell.is_empty() { Some(f64::NAN) } else { fast_float2::parse(cell).ok() };
            let column = match cells.iter().map(number).collect::<Option<Vec<f64>>>().filter(|_| !described.category) {
                Some(numbers) => Column::number(&described.name, numbers),
                None => {
                    let (levels, codes) = categorize(&cells);
                    Column::new(&described.name, Kind::Category(levels.into()), codes)
                }
            };
            let label = if described.label == described.name { String::new() } else { described.label.clone() };
            Column { label, unit: described.unit.clone(), ..column }
        };
        Import { table: Table::new(self.columns.iter().enumerate().map(column).collect()), ..Import::default() }
    }
}

//! The bundled data sets, described in assets/examples/catalog.json.

use crate::import::{Import, KindChoice, Options, Refusal, read_text};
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

    /// The example's text as a table, with its labels and units.
    pub fn read(&self, text: &str) -> Result<Import, Refusal> {
        let mut options =
            Options { delimiter: Some(crate::import::Delimiter::Comma), footer: Some(0), ..Options::default() };
        options.kinds.extend(
            self.columns
                .iter()
                .filter(|column| column.category)
                .map(|column| (column.name.clone(), KindChoice::Category)),
        );
        let mut table = read_text(text, &options)?.table;
        for (column, described) in table.columns.iter_mut().zip(&self.columns) {
            column.label = if described.label == described.name { String::new() } else { described.label.clone() };
            column.unit = described.unit.clone();
        }
        Ok(Import { table, ..Import::default() })
    }
}

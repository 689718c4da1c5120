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

/// In teaching order.
pub fn examples() -> &'static [Example] {
    static CATALOG: LazyLock<Vec<Example>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../assets/examples/catalog.json")).expect("the catalog is valid")
    });
    &CATALOG
}

impl Example {
    pub fn load(&self) -> Result<Import, Refusal> {
        let text = FILES.iter().find(|(id, _)| *id == self.id).map_or("", |(_, text)| text);
        let categories = self
            .columns
            .iter()
            .filter(|column| column.category)
            .map(|column| (column.name.clone(), KindChoice::Category));
        let options = Options {
            delimiter: Some(crate::import::Delimiter::Comma),
            footer: Some(0),
            kinds: categories.collect(),
            ..Options::default()
        };
        let mut table = read_text(text, &options)?.table;
        for (column, described) in table.columns.iter_mut().zip(&self.columns) {
            column.label = if described.label == described.name { String::new() } else { described.label.clone() };
            column.unit = described.unit.clone();
        }
        Ok(Import { table, ..Import::default() })
    }
}

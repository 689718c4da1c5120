//! Short ways to fit a model, ask the engine, and read its cards.

use leastwise::data::Table;
use leastwise::document::{Change, Document, FileId, Source};
use leastwise::engine::{Engine, Files, Page, Reply, Request};
use leastwise::formula::{Mistake, Rows};
use leastwise::import::{self, Import, Options};
use leastwise::model::{Effort, Model};
use leastwise::numeric::pace::finish;
use leastwise::view::{Block, Grid, runs};
use serde_json::Value;
use std::sync::LazyLock;

/// R's answers; see tests/reference/reference.R.
pub static R: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../reference/expected.json")).unwrap());

/// See tests/reference/estimators.R.
pub static ESTIMATORS: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../reference/estimators.json")).unwrap());

/// The document of a link's query; with no `data`, on an opened file.
pub fn linked(query: &str) -> Document {
    leastwise::document::Link::parse(&format!("#/analyze?{query}")).document(&opened()).unwrap()
}

pub fn report(query: &str, file: &str) -> Value {
    let request = Request {
        document: linked(query),
        ask: leastwise::engine::Ask::Export(leastwise::view::Export::Report),
        ..Request::default()
    };
    let Reply::File { bytes, .. } = finish(Engine::new(file.as_bytes().to_vec()).answer(&request)) else {
        panic!("no report for {query}")
    };
    let report: Value = serde_json::from_slice(&bytes).unwrap();
    assert!(!report["model"].is_null(), "{query}: {:?}", Screen::linked(query, file).0.problem);
    report
}

pub fn example(id: &str) -> Document {
    Document::of(Source::Example(id.into()))
}

pub fn example_table(id: &str) -> Table {
    Vec::new().example(example(id).example().unwrap()).table
}

pub fn read(bytes: impl AsRef<[u8]>) -> Import {
    try_read(bytes, &Options::default()).unwrap()
}

pub fn try_read(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Import, String> {
    finish(import::read(bytes.as_ref(), options)).map_err(|refusal| refusal.0)
}

/// Names, then each row, with cells as they would be typed.
pub fn cells(table: &Table) -> String {
    let row =
        |at: usize| table.columns.iter().map(|column| column.text(column.values[at])).collect::<Vec<_>>().join("|");
    std::iter::once(table.names().collect::<Vec<_>>().join("|"))
        .chain((0..table.rows()).map(row))
        .collect::<Vec<_>>()
        .join(" / ")
}

pub fn try_fit(table: &Table, formula: &str) -> Result<Model, Mistake> {
    finish(Model::new(formula, table, Rows::all(table), Effort::Full))
}

pub fn fit(table: &Table, formula: &str) -> Model {
    try_fit(table, formula).unwrap()
}

pub fn estimates(model: &Model) -> Vec<f64> {
    model.fit.estimates.iter().map(|estimate| estimate.unwrap()).collect()
}

/// Every number in a value, in order.
pub fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| vec![value.as_f64().unwrap()], |items| items.iter().flat_map(numbers).collect())
}

#[track_caller]
pub fn assert_close(what: &str, actual: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs();
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_close),
        "{what}:\n{actual:?}\nexpected\n{expected:?}"
    );
}

/// `file` is what any opened file holds.
pub fn answer(document: Document, file: &str) -> Reply {
    finish(Engine::new(file.as_bytes().to_vec()).answer(&Request { document, ..Request::default() }))
}

pub fn opened() -> Document {
    Document::of(Source::File(
        FileId { name: "data.csv".into(), size: 0, serial: 1, ..FileId::default() },
        Options::default(),
    ))
}

/// Settings as in a link, with `model` among them.
pub fn set(document: &Document, settings: &[(&str, &str)]) -> Document {
    document.with(
        settings
            .iter()
            .map(|&(key, value)| if key == "model" { Change::Model(value.into()) } else { Change::set(key, value) }),
    )
}

pub struct Screen(pub Page);

impl Screen {
    pub fn of(document: Document, file: &str) -> Self {
        match answer(document, file) {
            Reply::Page(page) => Self(*page),
            other => panic!("no page: {other:?}"),
        }
    }

    /// A page other than Analyze, or a view within a lesson.
    pub fn other(document: Document) -> Self {
        let request = Request { document, ask: leastwise::engine::Ask::Other, ..Request::default() };
        let Reply::Page(page) = finish(Engine::new(Vec::new()).answer(&request)) else { panic!("no page") };
        Self(*page)
    }

    pub fn page(address: &str) -> Self {
        Self::other(leastwise::document::Link::parse(address).page(&Document::default()).unwrap())
    }

    pub fn controls(&self, card: &str) -> Vec<&leastwise::view::Control> {
        self.blocks(card)
            .into_iter()
            .flat_map(|block| if let Block::Controls(controls) = block { &controls[..] } else { &[] })
            .collect()
    }

    pub fn linked(query: &str, file: &str) -> Self {
        Self::of(linked(query), file)
    }

    pub fn example(id: &str, settings: &[(&str, &str)]) -> Self {
        Self::of(set(&example(id), settings), "")
    }

    /// Of the cards whose id starts with this.
    pub fn blocks(&self, card: &str) -> Vec<&Block> {
        fn all(block: &Block) -> Vec<&Block> {
            std::iter::once(block).chain(block.children().into_iter().flat_map(all)).collect()
        }
        self.0
            .cards
            .iter()
            .flatten()
            .filter(|own| own.id.starts_with(card))
            .flat_map(|card| &card.blocks)
            .flat_map(all)
            .collect()
    }

    pub fn grid(&self, name: &str) -> &Grid {
        let grids = self
            .blocks("")
            .into_iter()
            .filter_map(|block| if let Block::Grid(grid) = block { Some(grid) } else { None });
        grids
            .into_iter()
            .find(|grid| grid.name == name)
            .unwrap_or_else(|| panic!("no table {name} in {}", self.text("")))
    }

    /// The numbers shown in a row, after its heading.
    pub fn row(&self, grid: &str, at: usize) -> Vec<f64> {
        self.grid(grid).rows[at].cells[1..].iter().flat_map(|cell| figures(&cell.text)).collect()
    }

    pub fn column(&self, grid: &str, at: usize) -> Vec<f64> {
        self.grid(grid).rows.iter().flat_map(|row| figures(&row.cells[at].text)).collect()
    }

    pub fn stat(&self, card: &str, label: &str) -> f64 {
        let stats = self
            .blocks(card)
            .into_iter()
            .flat_map(|block| if let Block::Stats(stats) = block { &stats[..] } else { &[] });
        figures(&stats.into_iter().find(|stat| stat.label.starts_with(label)).unwrap().value)[0]
    }

    /// What can be read in a card.
    pub fn text(&self, card: &str) -> String {
        let text = |block: &Block| match block {
            Block::Text(text)
            | Block::Aside(text)
            | Block::Heading(text)
            | Block::Code(text)
            | Block::Notice(_, text, _)
            | Block::Alert(text, _) => runs(text).map(|run| run.0).collect(),
            Block::Grid(grid) => {
                grid.rows.iter().flat_map(|row| &row.cells).map(|cell| format!("{} ", cell.text)).collect()
            }
            Block::Stats(stats) => stats.iter().map(|stat| format!("{} {} ", stat.label, stat.value)).collect(),
            Block::Math(math) => format!("{:?}", math.tokens),
            Block::Plot(plot, _) => plot.description.clone(),
            Block::Markup(html) => html.clone(),
            Block::Answer(action, feedback) => format!("{} {feedback:?}", action.label),
            _ => String::new(),
        };
        self.blocks(card).into_iter().map(text).collect::<Vec<String>>().join("\n").replace('\u{a0}', " ")
    }

    #[track_caller]
    pub fn says(&self, card: &str, part: &str) -> &Self {
        assert!(self.text(card).contains(part), "“{part}” is not in:\n{}", self.text(card));
        self
    }
}

/// The numbers in a text as it is shown.
pub fn figures(text: &str) -> Vec<f64> {
    let plain = |c: char| {
        "⁰¹²³⁴⁵⁶⁷⁸⁹"
            .chars()
            .position(|digit| digit == c)
            .map_or(if "−⁻".contains(c) { '-' } else { c }, |digit| char::from(b'0' + digit as u8))
    };
    let text: String = text.replace("\u{a0}×\u{a0}10", "e").replace(',', "").chars().map(plain).collect();
    text.split([' ', '(', ')', '\n']).filter_map(|word| word.trim_matches(['.', '±']).parse().ok()).collect()
}

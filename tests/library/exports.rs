//! Files that leave the app, above all with text that would be markup or code in them.

use crate::support::{Screen, cells, example, opened, read, set};
use leastwise::document::{Change, Document, Edit};
use leastwise::engine::{Ask, Engine, Reply, Request};
use leastwise::numeric::pace::finish;
use leastwise::view::{Block, Export, Language, TableFormat};

const FILE: &str = "y,=g<b>,day\n1,=1+1,2021-03-01\n2,=1+1,2021-03-02\n4,\"a\"\"$x`_%|<i>\\\",2021-03-03\n7,\"a\"\"$x`_%|<i>\\\",2021-03-04\n,=1+1,2021-03-05\n";

fn exported(document: Document, format: Export) -> Vec<u8> {
    match finish(Engine::new(FILE.as_bytes().to_vec()).answer(&Request {
        document,
        ask: Ask::Export(format),
        ..Request::default()
    })) {
        Reply::File { bytes, .. } => bytes,
        other => panic!("no file: {other:?}"),
    }
}

fn text(document: Document, format: Export) -> String {
    String::from_utf8(exported(document, format)).unwrap()
}

fn awkward() -> Document {
    set(&opened(), &[("model", "y ~ `=g<b>`")])
}

#[test]
fn tables() {
    let grid = Screen::of(awkward(), FILE).grid("Coefficients").clone();
    let formats = [TableFormat::Copy, TableFormat::Markdown, TableFormat::Latex, TableFormat::Csv];
    insta::assert_snapshot!(
        formats
            .map(|format| text(opened(), Export::Table(grid.clone().into(), format))
                .replace(['\0', '\r', '\u{feff}'], ""))
            .join("\n")
    );
    let anova = Screen::example("treasury", &[]).grid("Analysis of variance").clone();
    assert!(text(opened(), Export::Table(anova.into(), TableFormat::Csv)).contains("48.62,9.2E-7"));
}

#[test]
fn a_plot_has_its_titles_and_legend() {
    let svg = |screen: Screen| {
        let plot = screen
            .blocks("picture")
            .into_iter()
            .find_map(|block| if let Block::Plot(plot, _) = block { Some(plot.clone()) } else { None });
        text(opened(), Export::Svg(plot.unwrap().into()))
    };
    let wages = svg(Screen::example("cps1985", &[]));
    assert!([">education (years)<", ">log(wage)<", " female<"].iter().all(|part| wages.contains(part)), "{wages}");
    let awkward = svg(Screen::of(awkward(), FILE));
    assert!(awkward.contains("=g&lt;b&gt;") && !awkward.contains("<b>") && !awkward.contains("<i>"));
}

#[test]
fn the_data_with_its_fit() {
    let document = awkward().with([Change::Exclude(vec![1], true)]);
    let book = read(exported(document.clone(), Export::FitWorkbook)).table;
    assert!(
        cells(&book)
            .starts_with("row|y|=g<b>|day|fitted|residual / 1|1|=1+1|2021-03-01|2| / 2|2|=1+1|2021-03-02|2|0 / 3|4|a"),
        "{}",
        cells(&book)
    );
    assert!(text(document, Export::FitCsv).ends_with("5,,'=1+1,2021-03-05,2,\r\n"));
}

#[test]
fn a_report_holds_its_sections_the_notes_and_every_change() {
    let changes = [
        Change::Edit(Edit::Move { row: 3, cells: vec![("bond10".into(), 12.5)] }),
        Change::Exclude(vec![7, 8, 9, 12], true),
    ];
    let document = set(&example("treasury"), &[("note.fit", "<script>alert(1)</script>"), ("sections", "fit,steps")])
        .with(changes);
    let report = text(document.clone(), Export::Html);
    for part in [
        "Row 3 was dragged to bond10 = 12.5",
        "rows 7–9, 12",
        "&lt;script&gt;",
        "p-value for tbill3m",
        "<svg",
        "<mfrac>",
    ] {
        assert!(report.contains(part), "{part}");
    }
    assert!(!report.contains("<script") && !report.contains("In words") && !report.contains("href"));
    for language in [Language::R, Language::Python, Language::Stata] {
        let code = text(document.clone(), Export::Code(language));
        assert!(code.contains("Row 3 was dragged") && code.contains("rows 7–9, 12"));
    }
    let everything =
        text(set(&awkward(), &[("sections", "fit,words,steps,hand,check,test,predict,explore,code")]), Export::Html);
    assert!(!everything.contains("<i>") && !everything.contains("=g<b>"));
}

#[test]
fn a_report_names_pasted_and_added_rows_and_is_not_paged() {
    let block = vec![vec!["20".to_string(), "6".into()]; 3];
    let edits = [
        Edit::DeleteRows(vec![3]),
        Edit::Type { row: 2, column: "mpg".into(), block },
        Edit::AddPoint(vec![("mpg".into(), 20.0), ("wt".into(), 3.0)]),
    ];
    let document = set(&example("mtcars"), &[("sections", "hand")]).with(edits.map(Change::Edit));
    let report = text(Document { model: Some("mpg ~ wt".into()), ..document }, Export::Html);
    for part in ["mpg and cyl in rows 2, 4–5.", "Row 33 was added", ">33</td>"] {
        assert!(report.contains(part), "{part}");
    }
}

/// tests/reference/generated_code.rs runs the R and the Python.
#[test]
fn code() {
    let compute = Change::Edit(Edit::Compute { name: "exp2".into(), formula: "experience^2".into() });
    let settings = [
        ("model", "log(wage) ~ education * gender + exp2"),
        ("filter", "age >= 30 & sector != \"other\""),
        ("se", "hc1"),
    ];
    let wages = set(&example("cps1985").with([compute, Change::Exclude(vec![171], true)]), &settings);
    let all = |document: &Document| {
        [Language::R, Language::Python, Language::Stata]
            .map(|language| text(document.clone(), Export::Code(language)))
            .join("\n")
    };
    insta::assert_snapshot!(format!("{}\n{}", all(&wages), all(&awkward())));
}

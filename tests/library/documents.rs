//! Edits, undo, links and exports.

use crate::support::{Screen, answer, cells, example, opened, read, set};
use leastwise::document::{Change, Document, Edit, History, Link, Saved, Source};
use leastwise::engine::{Engine, Reply, Request};
use leastwise::export::csv;
use leastwise::import::KindChoice;
use leastwise::numeric::pace::finish;

const FILE: &str = "x,y,g\n1,2,b\n2,5,a\n3,5,B\n";

fn edited(edits: &[Edit]) -> Result<String, String> {
    edits.iter().try_fold(read(FILE).table, |table, edit| finish(edit.apply(&table))).map(|table| cells(&table))
}

fn typed(row: u32, column: &str, block: &[&[&str]]) -> Edit {
    Edit::Type {
        row,
        column: column.into(),
        block: block.iter().map(|line| line.iter().map(|&cell| cell.into()).collect()).collect(),
    }
}

fn compute(name: &str, formula: &str) -> Edit {
    Edit::Compute { name: name.into(), formula: formula.into() }
}

#[test]
fn edits_change_the_table() {
    let rename = Edit::Rename { column: "x".into(), name: "x 1".into() };
    let save = Edit::Save {
        name: "e".into(),
        what: Saved::Residuals,
        model: "y ~ x".into(),
        filter: String::new(),
        excluded: Vec::new(),
    };
    for (edits, expected) in [
        (vec![typed(3, "g", &[&["c", "7"], &["a", "8"]])], "x|y|g|V4 / 1|2|b| / 2|5|a| / 3|5|c|7 / ||a|8"),
        (vec![typed(5, "x", &[&["1,5"]])], "x|y|g / 1|2|b / 2|5|a / 3|5|B / || / 1.5||"),
        (vec![compute("d", "diff(x)"), rename, typed(1, "x 1", &[&["0"]])], "x 1|y|g|d / 0|2|b| / 2|5|a|2 / 3|5|B|1"),
        (vec![Edit::DeleteRows(vec![2]), typed(3, "y", &[&["NA"]]), Edit::DeleteColumn("g".into())], "x|y / 1|2 / 3|"),
        (vec![Edit::Merge("g".into()), save], "x|y|g|e / 1|2|b|-0.5 / 2|5|a|1 / 3|5|b|-0.5"),
    ] {
        assert_eq!(edited(&edits).unwrap(), expected);
    }
}

#[test]
fn an_edit_that_would_lose_something_is_refused() {
    for (edits, said) in [
        (vec![typed(1, "x", &[&["abc"]])], "not a clear number"),
        (vec![typed(1, "x", &[&["1,234"]])], "not a clear number"),
        (vec![compute("d", "x * 2"), Edit::DeleteColumn("x".into())], "d is computed as x * 2"),
        (vec![Edit::Rename { column: "x".into(), name: "y".into() }], "already a column"),
        (vec![Edit::Kind { column: "g".into(), kind: KindChoice::Number }], "No cell of g"),
        (vec![typed(u32::MAX, "x", &[&["1"]])], "limit"),
    ] {
        let message = edited(&edits).unwrap_err();
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn a_rename_reaches_the_model_and_the_filter() {
    let rename = Change::Edit(Edit::Rename { column: "x".into(), name: "unit cost".into() });
    let document = set(&opened(), &[("model", "y ~ log(x)"), ("filter", "x>0")]).with([rename]);
    assert_eq!((document.formula(), document.settings.get("filter")), ("y ~ log(`unit cost`)", "`unit cost`>0"));
    assert_eq!(Screen::of(document, FILE).0.problem, None);
}

#[test]
fn a_link_holds_the_whole_document() {
    let edits = [
        Change::Edit(Edit::Move { row: 3, cells: vec![("wt".into(), 0.1 + 0.2)] }),
        Change::Edit(compute("a&b=%", "wt + 1")),
        Change::Exclude(vec![4, 9], true),
    ];
    let document = set(
        &example("mtcars"),
        &[("model", "mpg ~ wt + I(hp^2)"), ("filter", "model != \"#é\" & am == 1"), ("at.wt", "3")],
    )
    .with(edits);
    assert_eq!(Link::parse(&document.link()).document(&Document::default()), Ok(document));
}

#[test]
fn links_typed_by_hand() {
    let open = |hash: &str| Link::parse(hash).document(&example("engel"));
    assert_eq!(
        open("#/analyze?data=caschools&model=score~stratio+english&who=me").unwrap().formula(),
        "score~stratio+english"
    );
    assert_eq!(open("#/analyze?level=0.9").unwrap().source, Source::Example("engel".into()));
    assert!(open("#/analyze?data=tresury").unwrap_err().contains("Did you mean “treasury”"));
    assert!(open("#/analyze?edits=[{").unwrap_err().contains("damaged"));
}

#[test]
fn undo_takes_a_gesture_as_one_step_and_skips_the_view() {
    let (mut history, start) = (History::default(), example("engel"));
    let mut current = start.clone();
    for (change, gesture) in [
        (Change::Model("f".into()), Some("typing")),
        (Change::Model("fo".into()), Some("typing")),
        (Change::set("tab", "data"), None),
    ] {
        let next = current.with([change]);
        history.record(&current, &next, gesture);
        current = next;
    }
    assert_eq!((history.undo(&current), history.can_undo()), (Some(start.clone()), false));
    assert_eq!(history.redo(&start), Some(current));
}

#[test]
fn a_new_file_keeps_the_model_only_if_it_has_the_columns() {
    let model_after = |formula: &str| {
        let request = Request { document: set(&opened(), &[("model", formula)]), new_data: true, ..Request::default() };
        let Reply::Page(page) = finish(Engine::new(FILE.as_bytes().to_vec()).answer(&request)) else {
            panic!("refused")
        };
        page.document.formula().to_string()
    };
    assert_eq!([model_after("x ~ log(y)"), model_after("wage ~ age")], ["x ~ log(y)", "y ~ x"]);
    assert!(matches!(answer(opened(), ""), Reply::Refused(message) if message.contains("empty")));
}

#[test]
fn a_moved_point_leaves_the_earlier_fit_in_view() {
    let moved = example("ten_points").with([Change::Edit(Edit::AddPoint(vec![("x".into(), 30.0), ("y".into(), 0.0)]))]);
    Screen::of(moved.clone(), "").says("result", "n 11").says("picture", "Before your changes");
    assert_eq!(moved.with([Change::Reset]), example("ten_points"));
}

#[test]
fn exported_text_stays_text() {
    let table = read("name,x\n=1+1,0.1\n\"a,\"\"b\"\"\",-3e-20\n@A1,\n").table;
    assert_eq!(
        finish(csv(&table, &table.positions())),
        "\u{feff}name,x\r\n'=1+1,0.1\r\n\"a,\"\"b\"\"\",-3e-20\r\n'@A1,\r\n"
    );
}

#[test]
fn the_pages_quick_reading_of_an_example_is_the_importers() {
    for example in leastwise::document::examples() {
        let text = std::fs::read_to_string(format!("assets/examples/{}.csv", example.id)).unwrap();
        let [quick, full] = [example.read(&text), crate::support::read(&text)].map(|import| import.table);
        // One of Galton's families is 136A, which the importer would take for a slip among numbers.
        for (own, other) in quick.columns.iter().zip(&full.columns).filter(|(own, _)| own.name != "family") {
            let texts = |column: &leastwise::data::Column| {
                Vec::from_iter(column.values.iter().map(|&value| column.text(value)))
            };
            assert_eq!((&own.name, texts(own)), (&other.name, texts(other)), "{}", example.id);
        }
    }
}

//! Every lesson, its blocks, links and figures; the glossary; and practice problems over many seeds.

use crate::support::{Screen, example_table, fit};
use leastwise::course::practice::{KINDS, Mark, problem};
use leastwise::course::{LESSONS, Lesson, Part, glossary};
use leastwise::document::{Change, Document, key};
use leastwise::view::{Block, Control};
use leastwise::working::Notation;

fn answered(id: &str) -> Document {
    Screen::page(&format!("lessons/{id}")).0.document.with((0..10).map(|at| Change::set(&format!("kept.{id}.{at}"), 0)))
}

fn own(text: &str) -> Screen {
    Screen::other(Screen::page("lessons/own").0.document.with([Change::set("kept.own.text", text)]))
}

#[test]
fn every_lesson_reads_through() {
    assert_eq!(LESSONS.len(), 19);
    for (id, text) in LESSONS {
        let (lesson, screen) = (Lesson::parse(text).0, Screen::other(answered(id)));
        assert_eq!(screen.0.title, lesson.title, "{id}:\n{}", screen.text(""));
        screen.says("prose", "Try this on your own data").says("prose", "<math");
        let kinds = |wanted: bool| {
            lesson
                .parts
                .iter()
                .filter(|part| matches!(part, Part::Question { is_prediction, .. } if *is_prediction == wanted))
                .count()
        };
        assert!(kinds(true) >= 1 && kinds(false) >= 2, "{id}");
        for block in screen.blocks("live") {
            let Block::Live(document) = block else { panic!("{id}") };
            let live = Screen::other((**document).clone());
            assert!(!live.blocks("").iter().any(|block| matches!(block, Block::Alert(..))), "{id}: {}", live.text(""));
            for wanted in document
                .settings
                .get(key::SHOW)
                .split(',')
                .map(str::trim)
                .filter(|id| !["", "formula", "errors"].contains(id))
            {
                assert!(live.0.cards.iter().flatten().any(|card| card.id == wanted), "{id} has no card {wanted}");
            }
            crate::plots::draw_all(&live);
        }
    }
}

#[test]
fn a_prediction_holds_back_the_rest() {
    let before = Screen::page("lessons/multiple-regression");
    assert!(
        before.0.cards.as_ref().unwrap().last().unwrap().title == "Predict" && before.blocks("lesson-end").is_empty()
    );
    let list = Screen::other(answered("multiple-regression").with([Change::set(key::PATH, "lessons")]));
    assert_eq!(list.text("index").matches("class=\"badge").count(), 1);
}

/// Treasury's values are those of the tests against R.
#[test]
fn figures_come_from_the_engine() {
    let block = "# T\n\nS\n\n```model m\ndata=treasury\n```\n\n";
    let figures = r#"{{b(m, "tbill3m")}} {{p(m, "tbill3m")}} {{percent(r2(m))}} {{n(m)}} {{round(case_high(m, fed_funds = 9, tbill3m = 6.67), 2)}} {{-2 * b(m, "fed_funds")}} {{shown(m, "Coefficients", "fed_funds", "Std. error")}}"#;
    own(&format!("{block}{figures}")).says("prose", "2.38 0.0249 88% 16 10.03 2.70 0.7750");
}

#[test]
fn html_stays_text_and_nothing_is_fetched() {
    let text = "# <b>T</b>\n\nS\n\n<script>alert(1)</script>\n\nA <img src=x onerror=y> ![alt](https://example.org/a.png) $\\text{<i>}$\n\n```question\nQ <u>\n+ <a href=x>\n  <hr>\n- b\n  c\n```\n";
    let screen = Screen::other(own(text).0.document.with([Change::set("kept.own.0", 0)]));
    let html = screen.text("")
        + &Screen::other(screen.0.document.with([Change::set(key::PATH, "lessons")]))
            .text("")
            .replace("<a href=\"#/", "");
    assert!(
        ["<script", "<img", "<i>", "<u>", "<a ", "<hr", "<b>", "example.org"].iter().all(|tag| !html.contains(tag)),
        "{html}"
    );
    screen.says("prose", "&lt;script&gt;");
}

#[test]
fn mistakes_are_reported_by_line() {
    for (text, fault) in [
        ("No title\n", "Line 1: A lesson starts with its title"),
        ("# T\n\nS\n\n```analyze a\ndata=treasury\nmodle=y\n```\n", "Line 7: “modle” is not a key"),
        ("# T\r\n\r\nS\r\n\r\n```analyze a\r\ndata=tresury\r\n```\r\n", "Line 5: There is no example named “tresury”"),
        ("# T\n\nS\n\n```analyze a\ndata=treasury\nmodel=y ~ x\n```\n", "Line 5: There is no column"),
        ("# T\n\nS\n\nOne\ntwo {{b(a, \"x\")}}\n", "Line 6: No block"),
        ("# T\n\nS\n\n[x](javascript:alert(1))\n", "Line 5: A link starts with"),
        ("# T\n\nS\n\n\n[x](#/lessons/none) [y](glossary:none)\n", "Line 6: The glossary has no entry"),
        ("# T\n\nS\n\n$\\frak{$}$ $\\nosuch$\n", "Line 5: In the mathematics"),
        ("# T\n\nS\n\n```question\nQ\n+ a\n- b\n  c\n```\n", "Line 7: This answer needs feedback"),
        ("# T\n\nS\n\n```lab a\nlab=sampling\n", "Line 5: This block is empty, or never closed"),
        ("# T\n\nS\n\n```lab a\nlab=sampling\nrows=5\n```\n", "Line 7: “rows” is not a key"),
        (&"# T\n\n".repeat(50_000), "at most 200 kB"),
    ] {
        own(text).says("faults", fault);
    }
}

#[test]
fn the_glossary_is_whole_and_searchable() {
    let mut faults = Vec::new();
    assert!(
        glossary::ENTRIES.iter().all(|entry| entry.html(&mut faults).contains("#/lessons/")) && faults.is_empty(),
        "{faults:?}"
    );
    assert_eq!(glossary::ENTRIES.len(), include_str!("../../assets/glossary.md").matches("\n## ").count() + 1);
    let first = |words: &str| Screen::page(&format!("glossary?q={words}")).0.cards.unwrap()[1].id.clone();
    assert_eq!(
        [first("root MSE"), first("COOK"), first("adjusted r2")],
        ["standard-error-of-estimate", "cooks-distance", "adjusted-r-squared"]
    );
}

#[test]
fn each_solution_is_accepted_and_each_slip_diagnosed() {
    let model = fit(&example_table("cps1985"), "wage ~ education + experience + gender");
    for (kind, (id, ..)) in KINDS.into_iter().enumerate() {
        let mut diagnosed = 0;
        for (seed, own) in (1..=150).map(|seed| (seed, (seed % 3 == 0).then_some(&model))) {
            let made = problem(kind, seed, own, Notation::of(&Default::default()))
                .unwrap_or_else(|message| panic!("{id} {seed}: {message}"));
            for ask in &made.asks {
                let key = if ask.choices.is_empty() { ask.answer() } else { ask.value.to_string() };
                let place = format!("{id} {seed} {}", ask.label);
                assert_eq!(
                    [ask.mark(&key), ask.mark(&ask.value.to_string())],
                    [Mark::Right, Mark::Right],
                    "{place}: {key}"
                );
                for (value, diagnosis) in &ask.slips {
                    assert_eq!(ask.mark(&format!("{value:.12e}")), Mark::Slip(diagnosis.clone()), "{place}");
                    diagnosed += 1;
                }
                assert_ne!(ask.mark(&format!("{:.12e}", 3.3 * ask.value + 1e4)), Mark::Right, "{place}");
            }
        }
        assert!(diagnosed >= 250, "{id}: {diagnosed}");
    }
}

#[test]
fn rounding_is_allowed_for_and_guessing_is_not() {
    let ask = leastwise::course::practice::Ask::number("R²", 0.8821).slip(0.9392, "R");
    for typed in ["0.88", ".882", "0,882", "88.2%", " 0.8830"] {
        assert_eq!(ask.mark(typed), Mark::Right, "{typed}");
    }
    assert_eq!(
        ["1", "0.87", "0.94", "", "high"].map(|typed| ask.mark(typed)),
        [Mark::Wrong, Mark::Wrong, Mark::Slip("R".into()), Mark::Unread, Mark::Unread]
    );
}

/// The problem's own rows, fitted in the usual way.
#[test]
fn a_line_by_hand_is_the_least_squares_line() {
    for seed in 1..20 {
        let screen = Screen::page(&format!("practice?kind=line&seed={seed}"));
        let [x, y] = [0, 1].map(|row| screen.row("The data", row));
        let model = leastwise::simulate::fitted(&leastwise::simulate::sample([("y", &y), ("x", &x)]), true).unwrap();
        let typed = [1, 0].map(|j| model.fit.estimates[j].unwrap());
        let marked = Screen::other(screen.0.document.with([
            Change::set("try.0", typed[0]),
            Change::set("try.1", typed[1]),
            Change::set("try.checked", "now"),
        ]));
        assert_eq!(marked.text("problem").matches("Right.").count(), 2);
        assert!(matches!(marked.controls("problem")[2], Control::Primary(next) if next.label == "Next problem"));
    }
}

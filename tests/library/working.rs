//! Every shown number has a derivation, and every derivation comes to its number.

use crate::support::{Screen, assert_close, example, example_table, figures, set};
use leastwise::document::{Change, Document, Settings, Tab};
use leastwise::import::Import;
use leastwise::model::Effort;
use leastwise::numeric::pace::finish;
use leastwise::screen::{Subject, solve, why};
use leastwise::view::{Block, Figure, Of, What, Within};
use leastwise::working::Derivation;
use std::rc::Rc;

const FOLDS: &str = "rows,reset,squares,pagan,white,godfrey,serial,bootstrap,restricted,correlations,anova";
/// These are themselves working, or only repeat what was typed.
const PLAIN_TABLES: [&str; 8] =
    ["Iterations", "Worksheet", "Matrix X", "Matrix y", "Matrix X′X", "Matrix X′y", "Matrix (X′X)⁻¹", "Levels"];

/// Each number on a screen, with its figure if it has one.
fn shown(screen: &Screen) -> Vec<(String, Option<Figure>)> {
    let is_number = |text: &str| {
        !figures(&text.replace(['%', '*'], "")).is_empty()
            && !text.replace(" to ", "").contains(|c: char| c.is_alphabetic() && !"eE".contains(c))
    };
    let of_block = |block: &Block| match block {
        Block::Stats(stats) => stats.iter().map(|stat| (stat.value.clone(), stat.figure.clone())).collect(),
        Block::Grid(grid) if !PLAIN_TABLES.contains(&&grid.name[..]) => {
            let typed = grid.head.iter().position(|cell| cell.text == "Prediction").unwrap_or(1);
            grid.rows
                .iter()
                .flat_map(|row| row.cells.iter().skip(typed))
                .map(|cell| (cell.text.clone(), cell.figure.clone()))
                .collect()
        }
        Block::Math(math) => {
            let found = std::cell::RefCell::new(Vec::new());
            math.clone().tokens.iter_mut().for_each(|token| {
                if let leastwise::view::Token::Figure(text, figure) = token {
                    found.borrow_mut().push((text.clone(), Some(figure.clone())));
                }
            });
            found.into_inner()
        }
        _ => Vec::new(),
    };
    screen.blocks("").into_iter().flat_map(of_block).filter(|(text, _)| is_number(text)).collect()
}

/// Those that are counted, read from the data or found by a search, and so end in no formula.
fn is_found(figure: &Figure, is_curve: bool) -> bool {
    matches!(figure.what, What::Predictors | What::TermDf | What::Datum | What::Count | What::Tally)
        || figure.name.starts_with("Observed")
        || (matches!(figure.what, What::Estimate | What::Fitted) && is_curve)
        || matches!((figure.what, figure.of), (What::P, Of::Watson | Of::Shapiro))
}

/// How far a number may be from its text: half a unit in the last place.
fn is_shown_as(value: f64, word: f64) -> bool {
    let digits = format!("{:e}", word.abs()).split('e').next().unwrap().replace('.', "").len() as i32;
    word == 0.0 && value.abs() < 0.05
        || (value - word).abs() <= 0.5001 * 10f64.powi(word.abs().log10().floor() as i32 + 1 - digits)
}

fn assert_adds_up(derivation: &Derivation) {
    let scale = derivation
        .steps
        .iter()
        .flat_map(|step| step.formula.iter().flat_map(|formula| formula.links()))
        .map(|link| link.1.abs())
        .fold(1e-3, f64::max);
    for step in &derivation.steps {
        let result = step.formula.as_ref().map_or(step.value, |formula| formula.evaluate());
        assert!(
            (result - step.value).abs() <= 1e-7 * step.value.abs() + 1e-13 * scale,
            "{}, {}: the formula gives {result}, the engine {}",
            derivation.title,
            step.title,
            step.value
        );
    }
}

/// Checks every number on every tab, and follows each input down to the data. Returns the kinds that it met.
fn check(id: &str, settings: &[(&str, &str)]) -> Vec<What> {
    let (document, table, import) =
        (set(&set(&example(id), &[("open", FOLDS), ("draws", "200")]), settings), example_table(id), Import::default());
    let subject = Subject { document: &document, import: &import, table: &table, selected: &[] };
    let model = Rc::new(finish(subject.fit(document.formula(), Effort::Full)).unwrap());
    let views = Tab::ALL
        .map(|tab| set(&document, &[("tab", &tab.id())]))
        .into_iter()
        .chain(["excel", "r", "stata"].map(|layout| set(&document, &[("tab", "fit"), ("layout", layout)])));
    let mut waiting: Vec<(Figure, Vec<f64>, bool)> = Vec::new();
    for (text, figure, tab) in views.flat_map(|view: Document| {
        shown(&Screen::of(view.clone(), "")).into_iter().map(move |(text, figure)| (text, figure, view.settings.tab()))
    }) {
        let figure = figure.map(|figure| {
            if figure.what == What::Entry { figure.within(Within::Changed(vec![Change::tab(tab)])) } else { figure }
        });
        waiting.push((
            figure.unwrap_or_else(|| panic!("{text} has no working in {id} with {settings:?}")),
            figures(&text.replace(['%', '*'], "")),
            true,
        ));
    }
    let (mut done, mut kinds) = (std::collections::HashMap::<String, usize>::new(), Vec::new());
    while let Some((figure, values, is_rounded)) = waiting.pop() {
        // A few of each kind are enough, and a regression within a regression within a third adds nothing.
        let met = done
            .entry(format!(
                "{:?}",
                (
                    figure.what,
                    figure.of,
                    figure.within.first().map(std::mem::discriminant),
                    figure.within.len(),
                    figure.name.get(..5),
                    is_rounded
                )
            ))
            .or_default();
        *met += 1;
        if *met > 12 || figure.within.len() > 2 {
            continue;
        }
        let derivation = finish(why::derive(subject, Some(model.clone()), &figure))
            .unwrap_or_else(|| panic!("{figure:?} has no derivation in {id} with {settings:?}"));
        assert_adds_up(&derivation);
        assert!(
            !derivation.meaning.is_empty()
                && (derivation.steps.last().unwrap().formula.is_some()
                    || is_found(&figure, model.method.curve.is_some())),
            "{figure:?}"
        );
        for value in values {
            let agrees = |own: f64| {
                if is_rounded { is_shown_as(own, value) } else { (own - value).abs() <= 1e-6 * value.abs() + 1e-11 }
            };
            assert!(
                derivation.steps.iter().rev().take(2).any(|step| agrees(step.value)),
                "{figure:?} in {id} with {settings:?} is {value}, but not in {derivation:#?}"
            );
        }
        let links = derivation.steps.iter().flat_map(|step| step.formula.iter().flat_map(|formula| formula.links()));
        waiting.extend(links.map(|(input, value)| {
            (figure.within.iter().rev().cloned().fold(input.clone(), Figure::within), vec![value], false)
        }));
        assert!(
            figure.what == What::Entry || leastwise::course::further(&figure).is_some(),
            "{figure:?} has no lesson"
        );
        kinds.push(figure.what);
    }
    kinds
}

#[test]
fn treasury() {
    let kinds = check(
        "treasury",
        &[("test", "b1 + b2 = 1"), ("split", "year"), ("cases", "9, 6.67"), ("null", "1"), ("tail", "less")],
    );
    assert!(
        [What::Datum, What::Partialled, What::Covariance, What::Vif, What::Restricted, What::ExcelResidual]
            .iter()
            .all(|what| kinds.contains(what))
    );
}

#[test]
fn one_predictor_in_each_notation() {
    check("ten_points", &[("notation", "ess"), ("k", "all"), ("variance", "original"), ("method", "spearman")]);
    check("ten_points", &[("notation", "wooldridge"), ("model", "y ~ 0 + x"), ("variance", "fitted")]);
    check("anscombe", &[]);
}

#[test]
fn each_kind_of_standard_error() {
    for se in ["hc0", "hc1", "hc2", "hc3", "cluster:carb", "hac:2"] {
        check("mtcars", &[("model", "mpg ~ wt * hp"), ("se", se), ("test", "b1 = b2, b3 = 0"), ("before", "variance")]);
    }
}

#[test]
fn logs_categories_and_missing_values() {
    let settings = [
        ("split", "island"),
        ("by", "species"),
        ("cases", "200, Gentoo, male"),
        ("filter", "row() %% 3 == 1"),
        ("test", "species = 0"),
    ];
    check("penguins", &[&settings[..], &[("model", "log(body_mass_g) ~ flipper_length_mm + species * sex")]].concat());
    check(
        "mtcars",
        &[
            ("model", "log1p(mpg) ~ 0 + factor(cyl) + log(wt) + I(hp^2)"),
            ("was", "log1p(mpg) ~ 0 + factor(cyl) + log(wt) + I(hp^2) + qsec"),
        ],
    );
}

#[test]
fn each_weighted_estimator() {
    let cars = |more: &[(&str, &str)]| {
        check("mtcars", &[&[("model", "mpg ~ wt * am"), ("test", "b1 = b2"), ("cases", "3, 1")], more].concat())
    };
    cars(&[("weights", "cyl")]);
    cars(&[("freq", "carb"), ("se", "hc3")]);
    cars(&[("estimator", "percentage"), ("se", "cluster:carb")]);
    cars(&[("estimator", "fgls"), ("se", "hc1")]);
    cars(&[("estimator", "prais"), ("time", "(rows)")]);
}

#[test]
fn each_other_estimator() {
    check("mtcars", &[("model", "mpg ~ wt + am | disp + drat + am"), ("test", "b1 = b2")]);
    check("mtcars", &[("model", "vs ~ mpg + am"), ("estimator", "logit"), ("test", "b1 = b2"), ("cases", "20, 1")]);
    check("mtcars", &[("model", "am ~ wt"), ("estimator", "probit"), ("se", "hc1"), ("freq", "carb")]);
    check("mtcars", &[("model", "mpg ~ wt + hp"), ("estimator", "quantile:0.7"), ("test", "b1 = b2")]);
    check(
        "mtcars",
        &[("model", "mpg ~ a * wt^b"), ("estimator", "nls"), ("start", "a = 30, b = -1"), ("test", "b = -1")],
    );
    check("mtcars", &[("model", "mpg ~ wt"), ("estimator", "lowess")]);
    check("treasury", &[("estimator", "bayes"), ("prior.sd.tbill3m", "0.5")]);
}

#[test]
fn each_part_of_compare() {
    for part in ["models", "select", "subsets", "validate", "curves"] {
        check(
            "hald_cement",
            &[("model", "y ~ x1 + x2 + x4"), ("part", part), ("pin.1", "y ~ x1"), ("pin.2", "log(y) ~ x2")],
        );
    }
}

#[test]
fn the_steps_follow_the_options() {
    let text = |settings: &[(&str, &str)], figure: Figure| {
        let request = leastwise::engine::Request {
            document: set(&example("treasury"), settings),
            ask: leastwise::engine::Ask::Why(figure),
            ..Default::default()
        };
        format!("{:?}", finish(leastwise::engine::Engine::new(Vec::new()).answer(&request)))
    };
    assert!(
        text(&[("se", "hc1")], What::Se.at(1)).contains("sandwich") && !text(&[], What::Se.at(1)).contains("sandwich")
    );
    assert!(
        text(&[("notation", "ess")], What::RSquared.into()).contains("Name(\"RSS\")")
            && text(&[("notation", "wooldridge")], What::RSquared.into()).contains("Name(\"SSR\")")
    );
    assert!(
        text(&[("k", "all")], What::ResidualDf.into()).contains("Figure(\"3\"")
            && text(&[], What::ResidualDf.into()).contains("Figure(\"2\"")
    );
    assert!(text(&[], What::Se.at(9)).contains("No such number"));
}

/// The value of each step with this symbol, for an exercise with these boxes filled in.
fn solved(exercise: &str, boxes: &[(&str, &str)], symbol: &str) -> Result<Vec<f64>, String> {
    let mut settings = Settings::default();
    settings.set("exercise", exercise);
    boxes.iter().for_each(|(name, value)| settings.set(&format!("at.{exercise}.{name}"), value));
    Ok(solve::solution(&settings)?
        .into_iter()
        .flat_map(|derivation| derivation.steps)
        .filter(|step| step.symbol == symbol)
        .map(|step| step.value)
        .collect())
}

#[test]
fn textbook_exercises() {
    let agrees = |exercise, boxes: &[(&str, &str)], symbol, expected: &[f64]| {
        assert_close(symbol, &solved(exercise, boxes, symbol).unwrap(), expected, 4e-4)
    };
    let slope = [("b", "1.670"), ("SE", "0.157"), ("n", "14")];
    agrees("slope", &slope, "low", &[1.328]);
    agrees("slope", &slope, "high", &[2.012]);
    agrees("anova", &[("explained", "258.77"), ("residual", "395.59"), ("df1", "1"), ("df2", "83")], "F", &[54.29; 2]);
    agrees("anova", &[("total", "654.36"), ("f", "54.29"), ("df1", "1"), ("df", "84")], "SSE", &[395.59]);
    agrees(
        "restricted",
        &[("bound", "198.311"), ("free", "183.186"), ("q", "3"), ("n", "353"), ("k", "5")],
        "F",
        &[9.55],
    );
    agrees("watson", &[("D", "0.883"), ("n", "15")], "d_L", &[1.077]);
    agrees("equation", &[("text", "y = 2 + 0.5x1 − 3 log(z) + 2e1 x1²"), ("values", "x1 = 2, z = 1")], "ŷ", &[83.0]);
    assert!(
        solved("anova", &[("explained", "5"), ("residual", "5"), ("total", "12")], "F")
            .unwrap_err()
            .contains("disagree")
    );
    assert!(solved("slope", &[("b", "1")], "t").unwrap_err().contains("Fill in"));
    assert!(
        solved("sums", &[("n", "3"), ("Σx", "6"), ("Σy", "1"), ("Σx²", "5"), ("Σxy", "1")], "t")
            .unwrap_err()
            .contains("no data has them")
    );
}

#[test]
fn exercises_read_numbers_as_books_print_them_and_refuse_impossible_ones() {
    let first = |exercise, boxes: &[(&str, &str)], symbol| solved(exercise, boxes, symbol).unwrap()[0];
    let found = [
        first("slope", &[("b", "1.3"), ("SE", "(0.52)"), ("n", "20")], "t"),
        first("anova", &[("df1", "2"), ("df2", "20"), ("r2", "85%")], "F"),
        first("equation", &[("text", "y = 3 + 2 female + female^2"), ("values", "female = 1")], "Δ"),
    ];
    assert_close("t, F and a dummy's effect", &found, &[2.5, 170.0 / 3.0, 3.0], 1e-12);
    let sums = |n| [("n", n), ("Σx", "3"), ("Σy", "5"), ("Σx²", "5"), ("Σxy", "8"), ("Σy²", "50")];
    let impossible: [(_, &[_], _); 5] = [
        ("anova", &[("df1", "2"), ("df2", "20"), ("r2", "85")], "between 0 and 1"),
        ("anova", &[("df1", "2"), ("df2", "20"), ("r2", "0.9"), ("f", "10")], "disagree"),
        ("anova", &[("explained", "990"), ("residual", "20"), ("total", "1000")], "disagree"),
        ("sums", &sums("2"), "must be exact"),
        ("sums", &sums("1"), "two rows"),
    ];
    for (exercise, boxes, cause) in impossible {
        assert!(solved(exercise, boxes, "F").unwrap_err().contains(cause), "{boxes:?}");
    }
}

#[test]
fn the_square_of_a_sum_has_brackets() {
    let tokens = leastwise::working::known("Σx", 3.0).squared().in_symbols();
    assert!(matches!(&tokens[..], [leastwise::view::Token::Power(base, _)] if base.len() == 3), "{tokens:?}");
}

/// The sums of a data set must give what its rows give.
#[test]
fn exercises_agree_with_the_fit_to_the_rows() {
    let (table, text) =
        (example_table("treasury"), |values: Vec<f64>| values.iter().map(f64::to_string).collect::<Vec<_>>().join(" "));
    let [one, y, x, z] = [
        vec![1.0; 16],
        table.columns[1].values.to_vec(),
        table.columns[2].values.to_vec(),
        table.columns[3].values.to_vec(),
    ];
    let (dot, fitted) = (leastwise::numeric::dot, |model| Screen::example("treasury", &[("model", model)]));
    let sums = [(&one, &one), (&x, &one), (&y, &one), (&x, &x), (&x, &y), (&y, &y)].map(|(a, b)| dot(a, b).to_string());
    let boxes: Vec<_> =
        ["n", "Σx", "Σy", "Σx²", "Σxy", "Σy²"].into_iter().zip(sums.iter().map(String::as_str)).collect();
    let simple = fitted("bond10 ~ fed_funds");
    assert_close("t from sums", &solved("sums", &boxes, "t").unwrap(), &simple.column("Coefficients", 3), 4e-4);
    let r = leastwise::numeric::sample::correlation(&x, &y).unwrap().to_string();
    assert_close(
        "F from r",
        &solved("fit", &[("r", &r), ("n", "16")], "F").unwrap(),
        &[simple.stat("result", "F(")],
        4e-4,
    );
    let (xx, xy) = (
        text([&one, &x, &z].iter().flat_map(|a| [&one, &x, &z].map(|b| dot(a, b))).collect()),
        text([&one, &x, &z].map(|a| dot(a, &y)).into()),
    );
    let errors = solved("matrices", &[("xx", &xx), ("xy", &xy), ("y′y", &sums[5])], "SE").unwrap();
    assert_close("SE from matrices", &errors, &fitted("bond10 ~ fed_funds + tbill3m").column("Coefficients", 2), 4e-4);
    for exercise in ["slope", "anova", "fit", "restricted", "watson", "sums", "matrices", "equation"] {
        assert!(solved(exercise, &[], "").is_ok(), "the example of {exercise}");
    }
}

#[test]
fn by_hand() {
    let screen = Screen::example("ten_points", &[("tab", "hand")]);
    let added: Vec<f64> = (1..=10).map(|column| screen.column("Worksheet", column)[..10].iter().sum()).collect();
    assert!(
        added.iter().zip(screen.row("Worksheet", 10)).all(|(added, total)| (added - total).abs() < 2e-3),
        "{added:?}"
    );
    let (inverse, moments) = ([0, 1].map(|row| screen.row("Matrix (X′X)⁻¹", row)), screen.column("Matrix X′y", 1));
    assert_close("b", &inverse.map(|row| leastwise::numeric::dot(&row, &moments)), &screen.column("Matrix b", 1), 2e-4);
    assert_eq!(
        [screen.row("Matrix X′X", 0)[0], screen.row("Matrix X′X", 1)[1]],
        [10.0, screen.column("Worksheet", 1)[..10].iter().map(|x| x * x).sum()]
    );
}

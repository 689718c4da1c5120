//! The Compare tab against R's anova, step and regsubsets.

use crate::support::{ESTIMATORS as R, Screen, assert_close, example_table, fit, linked, numbers};
use leastwise::document::{Change, Document};
use leastwise::numeric::pace::finish;
use leastwise::select::{Pool, Scheme, best_subsets};

fn compare(part: &str, link: &str) -> Screen {
    Screen::linked(&format!("{link}&tab=compare&part={part}"), "")
}

fn row(screen: &Screen, heading: &str) -> Vec<f64> {
    screen.row("Models", screen.grid("Models").rows.iter().position(|row| row.cells[0].text == heading).unwrap())
}

#[test]
fn models_share_their_rows_and_nested_ones_are_tested() {
    let screen = compare(
        "models",
        "data=mroz&model=log(wage) ~ educ + exper + age&pin.1=log(wage) ~ educ&pin.2=log(wage) ~ exper + kidslt6",
    );
    assert_close("F", &[screen.row("Nested models", 0)[0]], &numbers(&R["nested"])[..1], 6e-4);
    assert_eq!(screen.grid("Nested models").rows.len(), 1);
    let holes =
        compare("models", "data=mroz&model=educ ~ log(hours)&pin.1=educ ~ age&pin.2=educ ~ poly(log(exper), 2)");
    assert_eq!(row(&holes, "n"), [423.0; 3]);
    holes.says("models", "423 rows that they share");
    // A line is within a quadratic, whatever their columns are called.
    let f = |model: &str| {
        compare("models", &format!("data=engel&model=foodexp ~ {model}&pin.1=foodexp ~ income")).row("Nested models", 0)
            [0]
    };
    assert_eq!(f("poly(income, 2)"), f("income + I(income^2)"));
}

#[test]
fn other_scales_are_ranked_only_as_y() {
    let screen = compare("models", "data=engel&model=log(foodexp) ~ log(income)&pin.1=foodexp ~ income");
    assert_close("AIC", &row(&screen, "AIC as foodexp"), &numbers(&R["on_y_scale"]), 1e-5);
    let apart = compare("models", "data=engel&model=income ~ foodexp&pin.1=foodexp ~ income");
    assert!(!apart.grid("Models").rows.iter().any(|row| row.cells[0].text.contains("AIC")));
}

#[test]
fn a_pin_keeps_its_options_and_follows_a_rename() {
    let document = linked("data=caschools&model=score ~ stratio&weights=students&se=hc1");
    let pinned = document.with(document.pin().unwrap());
    assert!(pinned.pin().is_none());
    let rename = Change::Edit(leastwise::document::Edit::Rename { column: "students".into(), name: "size".into() });
    let moved = pinned.with([
        Change::Model("score ~ income".into()),
        Change::set("weights", ""),
        Change::set("estimator", "lad"),
        rename,
    ]);
    let back = moved.with(moved.recall(1));
    assert_eq!(
        [back.formula(), back.settings.get("weights"), back.settings.get("estimator")],
        ["score ~ stratio", "size", ""]
    );
    assert!(!back.with(Document::unpin(1)).link().contains("pin"));
}

#[test]
fn searches_end_where_step_does() {
    for case in R["searches"].as_array().unwrap() {
        let link = case["link"].as_str().unwrap();
        let screen = compare("select", &format!("{link}&step=end"));
        screen.says("select", &format!("After {} step", case["steps"])).says("select", "too small");
        let stay = screen.row("Moves", screen.grid("Moves").rows.len() - 1);
        assert!((stay[0] - case["aic"].as_f64().unwrap()).abs() < 0.006, "{link}: {stay:?}, {case}");
    }
}

/// Draper and Smith's worked example.
#[test]
fn by_p_value_with_locks_and_a_shuffle() {
    let ends = |more: &str| compare("select", &format!("data=hald_cement&model=y ~ .&step=end&{more}"));
    ends("search=forward").says("select", "has x1, x4.");
    ends("search=backward").says("select", "has x1, x2.");
    ends("search=backward&lock=x3").says("select", "x3");
    let first = compare("select", "data=hald_cement&model=y ~ .");
    first.says("select", "Next: Add x4");
    assert_eq!(first.row("Moves", 0)[0], 22.8);
    assert_ne!(ends("shuffle=1").says("select", "luck").text("select"), ends("shuffle=2").text("select"));
}

#[test]
fn best_subsets_agree_with_leaps() {
    let screen =
        compare("subsets", "data=mtcars&model=mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb");
    for (column, key) in [(1, "adjusted"), (2, "cp"), (3, "bic")] {
        assert_close(key, &screen.column("Best subsets", column)[1..], &numbers(&R["subsets"][key]), 1e-3);
    }
}

#[test]
fn best_subsets_with_categories_and_interactions_miss_nothing() {
    let model = fit(&example_table("cps1985"), "wage ~ education * gender + occupation * union + age + sector");
    let pool = finish(Pool::new(&model.design, &model.design.response.values.clone().into(), &[])).unwrap();
    let terms = &pool.formula.terms;
    let is_whole = |chosen: &Vec<usize>| {
        chosen.iter().flat_map(|&term| &terms[term]).all(|part| chosen.iter().any(|&own| terms[own] == [part.clone()]))
    };
    let all: Vec<_> = (0..1 << terms.len())
        .map(|bits| pool.all().filter(|term| bits >> term & 1 == 1).collect())
        .filter(is_whole)
        .map(|chosen| pool.subset(&chosen))
        .collect();
    for best in finish(best_subsets(&pool)).unwrap() {
        let least = all.iter().filter(|own| own.rank == best.rank).map(|own| own.squares).fold(f64::INFINITY, f64::min);
        let refit = fit(&model.table, &pool.formula_of(&best).to_string()).fit;
        assert_close("least", &[best.squares; 2], &[least, refit.residual_length.powi(2)], 1e-10);
    }
}

#[test]
fn validation() {
    let stats = |more: &str| {
        ["Training", "Test", "Predicted"].map(|label| {
            compare("validate", &format!("data=mtcars&model=mpg ~ wt + hp&{more}")).stat("validate", label)
        })
    };
    assert_close("leave one out", &stats("scheme=loo"), &numbers(&R["left_out"]), 6e-4);
    assert_close("by refitting", &stats("scheme=loo")[1..], &stats("folds=32")[1..], 1e-9);
    assert_close("the last rows", &stats("scheme=last")[..2], &numbers(&R["held_out"]), 6e-4);
    assert!(stats("seed=1") == stats("seed=1") && stats("seed=1") != stats("seed=2"));
    let mut rounds = Scheme::Folds(3).held_out((0..10).collect(), 1).concat();
    rounds.sort_unstable();
    assert_eq!(rounds, Vec::from_iter(0..10));
}

#[test]
fn curves() {
    let screen = compare("curves", "data=mtcars&model=log(mpg) ~ hp");
    assert_close("indexes", &screen.column("Curves", 1), &numbers(&R["indexes"]), 7e-4);
    compare("curves", "data=cps1985&model=wage ~ experience").says("curves", "not above 0");
}

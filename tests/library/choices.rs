//! A choice made in one place holds in the others.

use crate::support::{Screen, assert_close, example, fit, linked, read, set};
use leastwise::document::{Change, Edit};
use leastwise::view::{Action, Block, Control};

/// The button, or the entry of a list, whose label starts so.
fn action(screen: &Screen, label: &str) -> Action {
    let of_control = |control: &Control| match control {
        Control::Button(action) => vec![action.clone()],
        Control::Choice(choice) => choice.options.clone(),
        _ => Vec::new(),
    };
    let in_notices = screen.blocks("").into_iter().flat_map(|block| match block {
        Block::Notice(_, _, actions) => actions.clone(),
        _ => Vec::new(),
    });
    let fix = screen.0.problem.clone().and_then(|problem| problem.fix);
    let mut all = screen.controls("").into_iter().flat_map(of_control).chain(in_notices).chain(fix);
    all.find(|action| action.label.starts_with(label)).unwrap_or_else(|| panic!("no {label}"))
}

fn after(screen: &Screen, label: &str, file: &str) -> Screen {
    Screen::of(screen.0.document.with(action(screen, label).changes), file)
}

#[test]
fn a_named_constant_is_no_input() {
    let table = read("x,y\n1,2\n2,3\n4,9\n5,8\n").table;
    for formula in ["y ~ poly(x, 2, raw = T)", "y ~ I(pi * x)"] {
        assert_eq!(Vec::from_iter(fit(&table, formula).inputs().iter().map(|input| input.name())), ["x"]);
    }
}

#[test]
fn a_prior_follows_its_column_through_a_rename() {
    let settings = [("model", "mpg ~ log(wt)"), ("estimator", "bayes"), ("prior.sd.log(wt)", "0.3")];
    let document = set(&example("mtcars"), &settings);
    let renamed = document.with([Change::Edit(Edit::Rename { column: "wt".into(), name: "weight".into() })]);
    let [before, after] = [document, renamed].map(|own| Screen::of(own, "").row("Coefficients", 1)[0]);
    assert!(before == after && before > -3.0, "{before} {after}");
}

#[test]
fn a_row_with_no_time_is_not_put_last() {
    let file = "t,x,y\n1,1,2\n2,3,3\n,2,7\n4,5,4\n5,4,9\n6,8,8\n";
    let screen = Screen::linked("model=y ~ x&time=t&tab=check", file);
    assert!(screen.0.problem.as_ref().unwrap().message.starts_with("Row 3 has no t"));
    assert!(after(&screen, "Leave out", file).0.size.ends_with("5 used"));
}

#[test]
fn a_remedy_goes_back_to_the_errors_that_were_in_use() {
    let screen = Screen::example("us_macro", &[("model", "infl ~ unemp"), ("se", "hc3"), ("tab", "check")]);
    let remedied = after(&screen, "Use Newey-West", "");
    remedied.says("remedy", "Before: Robust (HC3)");
    assert_eq!(after(&remedied, "Go back", "").0.document.settings.get("se"), "hc3");
}

#[test]
fn effects_are_measured_from_the_chosen_reference() {
    let model = "wage ~ relevel(gender, ref = \"male\") * education";
    let screen = Screen::example("cps1985", &[("model", model), ("tab", "interpret")]);
    assert!(screen.says("input0", "female − male").says("input0", "is female and not male").0.problem.is_none());
}

/// The values are R's, from `summary` and `car::linearHypothesis`.
#[test]
fn the_overall_test_is_one_click_and_a_label_names_its_coefficient() {
    let screen = Screen::example("mtcars", &[("model", "mpg ~ wt + hp"), ("tab", "test")]);
    let overall = after(&screen, "Every slope", "");
    assert_eq!(overall.says("restrictions", "69.21").0.document.settings.get("test"), "b1 = 0, b2 = 0");
    let typed = [("model", "wage ~ gender * education"), ("tab", "test"), ("test", "gender: male × education = 0")];
    Screen::example("cps1985", &typed).says("restrictions", "1.206");
}

#[test]
fn the_next_period_takes_its_lags_from_the_last_rows() {
    let file = "y\n1\n4\n2\n7\n5\n9\n6\n11\n";
    let screen = after(&Screen::linked("model=y ~ lag(y) + lag(y, 2)&tab=predict", file), "Fill in the lags", file);
    let settings = &screen.0.document.settings;
    assert_eq!([settings.get("at.lag(y)"), settings.get("at.lag(y, 2)")], ["11", "6"]);
}

#[test]
fn a_prais_winsten_forecast_carries_the_last_residual() {
    let y = [3.0, 5.0, 8.0, 9.0, 9.5, 10.0, 12.5, 16.0, 19.0, 21.5];
    let file = String::from("x,y\n") + &String::from_iter((1..).zip(y).map(|(x, y)| format!("{x},{y}\n")));
    let query = "model=y ~ x&estimator=prais&time=x";
    let fitted = Screen::linked(query, &file);
    let ([a, b], rho) = ([0, 1].map(|j| fitted.row("Coefficients", j)[0]), fitted.stat("result", "ρ"));
    let text = Screen::of(linked(&format!("{query}&tab=predict&at.x=11")), &file).text("case");
    let shown = crate::support::figures(text.split("which gives").nth(1).unwrap())[0];
    assert_close("forecast", &[shown], &[a + 11.0 * b + rho * (21.5 - a - 10.0 * b)], 1e-3);
}

#[test]
fn an_explanation_outlives_its_coefficient() {
    let document = linked("model=y ~ 1&estimator=lad&draws=20");
    let ask = leastwise::engine::Ask::Why(leastwise::view::What::Estimate.at(1));
    let request = leastwise::engine::Request { document, ask, ..Default::default() };
    let mut engine = leastwise::engine::Engine::new(b"y\n1\n4\n2\n7\n".to_vec());
    assert!(matches!(leastwise::numeric::pace::finish(engine.answer(&request)), leastwise::engine::Reply::Why(..)));
}

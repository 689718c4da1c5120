//! What the tabs show, against R and at the precision shown.

use crate::support::{R, Screen, assert_close, example, figures, numbers, opened, set};
use leastwise::view::{Block, Control};

#[track_caller]
fn shows(key: &str, actual: &[f64]) {
    assert_close(key, actual, &numbers(&R["shown"][key]), 6e-4);
}

fn predict(id: &str, settings: &[(&str, &str)]) -> Screen {
    Screen::example(id, &[settings, &[("tab", "predict")]].concat())
}

#[test]
fn hidden_extrapolation_is_warned_of() {
    let screen = predict("treasury", &[("at.fed_funds", "9"), ("at.tbill3m", "6.67")]);
    screen
        .says("case", "6.601")
        .says("case", "3.168 to 10.035")
        .says("case", "4.664 to 8.538")
        .says("case", "Hidden extrapolation");
    predict("treasury", &[("at.fed_funds", "20")]).says("case", "fed_funds runs only from");
    assert!(!predict("treasury", &[]).text("case").contains("xtrapolation"));
}

#[test]
fn a_logged_response_comes_back_in_its_units() {
    let screen = predict(
        "cps1985",
        &[("at.education", "16"), ("at.gender", "female"), ("cases", "gender\teducation\nFemale\t16")],
    );
    shows("logged", &screen.row("Predictions", 0)[1..6]);
    shows("smeared", &[screen.stat("case", "Mean wage")]);
    predict("cps1985", &[("cases", "12, male\n12, robot")])
        .says("cases", "In case 2: No row of the fit has gender “robot”");
}

#[test]
fn rows_with_no_response_are_predicted() {
    let screen = Screen::of(set(&opened(), &[("model", "y ~ x"), ("tab", "predict")]), "x,y\n1,1\n2,3\n3,2\n2.5,\n");
    assert_eq!(screen.row("Predictions", 0)[..2], [2.5, 2.25]);
}

#[test]
fn marginal_effects() {
    let effect = |id, settings: &[(&str, &str)], row| predict(id, settings).row("Marginal effects", row)[..2].to_vec();
    let curve = [("model", "log(wage) ~ education + experience + I(experience^2)"), ("x", "experience")];
    shows("slope_of_square", &effect("cps1985", &curve, 1));
    shows("slope_by_group", &effect("cps1985", &[("model", "wage ~ education * gender")], 1));
    shows("slope_by_number", &effect("cps1985", &[("model", "wage ~ education * experience"), ("at", "10, 30")], 0));
    shows("gap_by_group", &effect("cps1985", &[("model", "wage ~ gender * union")], 1));
    shows("slope_of_log", &effect("engel", &[("model", "foodexp ~ log(income)")], 1));
    shows("turning", &figures(predict("cps1985", &curve).text("curves").split_once("peaks").unwrap().1));
    for model in ["wage ~ age", "wage ~ log(age)", "wage ~ poly(age, 3)"] {
        assert!(!predict("cps1985", &[("model", model)]).text("curves").contains("The curve"), "{model}");
    }
}

#[test]
fn one_coefficient_against_a_value() {
    // t = (2.3760 − 1)/0.9374 on 13 degrees of freedom, where the tables give 1.350 for 10%.
    let screen = Screen::example(
        "treasury",
        &[("tab", "test"), ("term", "tbill3m"), ("null", "1"), ("tail", "greater"), ("alpha", "0.1")],
    );
    assert_eq!([screen.stat("coefficient", "t(13)"), screen.stat("coefficient", "Critical")], [1.468, 1.35]);
    screen.says("coefficient", "Reject H₀ at the 10% level");
    Screen::example("treasury", &[("tab", "test")]).says("coefficient", "Do not reject H₀");
}

#[test]
fn restrictions() {
    let screen = Screen::example("sic33", &[("tab", "test"), ("test", "b1 + b2 = 1"), ("open", "restricted")]);
    shows("restricted", &screen.column("Restricted fit", 2)[..4]);
    shows("combination", &[screen.stat("restrictions", "Left side"), screen.stat("restrictions", "Std. error")]);
    Screen::example("sic33", &[("tab", "test"), ("test", "b1 = 0, b1 = 1")]).says("restrictions", "contradicts");
    Screen::example("sic33", &[("tab", "test"), ("test", "b1 * b2 = 1")]).says("restrictions", "must be linear");
}

#[test]
fn elasticities_respect_logs() {
    let models = [
        ("engel", "foodexp ~ income"),
        ("sic33", "log(output) ~ log(labor) + log(capital)"),
        ("cps1985", "log(wage) ~ education + gender"),
        ("engel", "foodexp ~ log(income)"),
    ];
    shows(
        "elasticities",
        &models.map(|(id, model)| Screen::example(id, &[("tab", "test"), ("model", model)]).row("Elasticities", 0)[1]),
    );
}

#[test]
fn lags_refuse_rows_that_run_backwards() {
    let file = "date,y\n2020-04-01,41\n2020-03-01,28\n2020-02-01,22\n2020-01-01,11\n";
    let page = Screen::of(set(&opened(), &[("model", "diff(y) ~ 1")]), file).0;
    let mended = Screen::of(page.document.with(page.problem.unwrap().fix.unwrap().changes), file);
    assert_eq!(mended.row("Coefficients", 0)[0], 10.0);
}

#[test]
fn chow() {
    for (key, id, settings) in [
        ("chow_groups", "cps1985", [("model", "wage ~ education"), ("split", "ethnicity"), ("split_at", "")]),
        ("chow_break", "us_macro", [("model", "infl ~ unemp"), ("split", "year"), ("split_at", "1984")]),
    ] {
        let screen = Screen::example(id, &[&settings[..], &[("tab", "test")]].concat());
        let expected = numbers(&R["shown"][key]);
        assert_close(key, &[screen.stat("chow", "F(")], &expected[..1], 6e-4);
        assert_close(key, &[screen.stat("chow", "p")], &expected[1..], 0.05);
    }
}

/// R's figures come from its own draws, so they agree to within simulation error.
#[test]
fn resampling() {
    let engel = |seed| {
        Screen::example("engel", &[("tab", "test"), ("open", "bootstrap"), ("draws", "5000"), ("seed", seed)])
            .row("Bootstrap intervals", 1)
    };
    assert_close("bootstrap", &engel("1")[1..], &numbers(&R["shown"]["bootstrap"]), 0.03);
    assert!(engel("1") == engel("1") && engel("1") != engel("2"));
    let cars = Screen::example(
        "mtcars",
        &[("tab", "test"), ("model", "qsec ~ gear"), ("open", "permutation"), ("draws", "20000")],
    );
    assert_close(
        "permutation",
        &figures(cars.text("resampling").rsplit_once("p =").unwrap().1),
        &numbers(&R["shown"]["permutation"]),
        0.04,
    );
}

#[test]
fn the_calculator_agrees_with_printed_tables() {
    let calculator = |settings: &[(&str, &str)]| Screen::example("treasury", &[settings, &[("tab", "test")]].concat());
    calculator(&[]).says("calculator", "−2.1604 and 2.1604");
    calculator(&[("curve", "f"), ("df", "3"), ("df2", "20")]).says("calculator", "beyond 3.0984");
    calculator(&[("curve", "chi"), ("df", "10"), ("side", "lower")]).says("calculator", "beyond 3.9403");
    calculator(&[("curve", "normal"), ("find", "p"), ("given", "1.96")]).says("calculator", "0.049996");
}

#[test]
fn refit_without_rows() {
    let screen = Screen::example("stackloss", &[("tab", "check"), ("without", "4, 21")]);
    shows("without", &screen.column("Estimates with and without the rows", 2));
    assert_eq!(screen.grid("Row by row").rows[0].id, Some(21));
}

#[test]
fn a_remedy_shows_before_and_after() {
    let check = Screen::example("engel", &[("tab", "check")]);
    let click = |label: &str| {
        let controls = check
            .blocks("")
            .into_iter()
            .flat_map(|block| if let Block::Controls(controls) = block { &controls[..] } else { &[] });
        let action = controls.into_iter().find_map(|control| {
            if let Control::Button(action) = control {
                Some(action).filter(|action| action.label == label)
            } else {
                None
            }
        });
        Screen::of(check.0.document.with(action.unwrap().changes.clone()), "")
    };
    let logged = click("Take logs of both sides");
    assert_eq!(logged.0.document.formula(), "log(foodexp) ~ log(income)");
    logged.says("remedy", "Before").says("remedy", "cannot be compared");
    let robust = click("Use robust standard errors");
    assert!(robust.row("After: Robust (HC1)", 1)[1] > 3.0 * robust.row("Before: Classical", 1)[1]);
}

#[test]
fn durbin_watson_needs_a_time_order() {
    Screen::example("caschools", &[("tab", "check"), ("open", "serial")])
        .says("independence", "With no time order there is no verdict");
    Screen::example("us_macro", &[("tab", "check")]).says("independence", "positive autocorrelation");
    Screen::example("us_macro", &[("tab", "check"), ("model", "infl ~ lag(infl)")])
        .says("independence", "use Breusch-Godfrey");
}

#[test]
fn explore() {
    let document = set(&example("penguins"), &[("tab", "explore"), ("variable", "body_mass_g"), ("by", "species")]);
    let screen = Screen::of(document.clone(), "");
    shows("summary", &screen.row("Summary statistics", 5));
    shows("by_group", &screen.column("body_mass_g by species", 3));
    shows("pearson", &screen.row("Correlation matrix", 0)[1..2]);
    let spearman = Screen::of(set(&document, &[("method", "spearman")]), "").row("Correlation matrix", 0);
    assert_close("spearman", &spearman[1..2], &numbers(&R["shown"]["spearman"]), 1.2e-3);
    shows("frequencies", &screen.column("Frequencies of body_mass_g", 1));
}

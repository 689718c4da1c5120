//! Each estimator against R, and each way for one to fail.

use crate::support::{ESTIMATORS as R, Screen, assert_close, linked, numbers, report};
use leastwise::document::Tab;
use serde_json::Value;

fn column(report: &Value, part: &str, key: &str) -> Vec<f64> {
    report[part].as_array().unwrap().iter().map(|item| item[key].as_f64().unwrap()).collect()
}

#[test]
fn fits_agree_with_r() {
    for case in R["fits"].as_array().unwrap() {
        let (link, found) = (case["link"].as_str().unwrap(), report(case["link"].as_str().unwrap(), ""));
        // R's nls stops sooner, and takes its derivatives on one side.
        let tolerance = if link.contains("nls") { 1e-5 } else { 1e-7 };
        for key in ["estimate", "se", "p", "high"].into_iter().filter(|key| !case[key].is_null()) {
            assert_close(
                &format!("{key} of {link}"),
                &column(&found, "terms", key),
                &numbers(&case[key]),
                if key == "p" { 300.0 * tolerance } else { tolerance },
            );
        }
        for (key, value) in case["model"].as_object().into_iter().flatten() {
            assert_close(&format!("{key} of {link}"), &numbers(&found["model"][key]), &numbers(value), tolerance);
        }
        if !case["tests"].is_null() {
            let tests = [&found["tests"]["first_stage"][0], &found["tests"]["wu_hausman"], &found["tests"]["sargan"]];
            assert_close(
                link,
                &tests.map(|test| [&test["statistic"], &test["p"]].map(|value| value.as_f64().unwrap())).concat(),
                &numbers(&case["tests"]),
                1e-7,
            );
        }
    }
}

#[test]
fn quantiles_with_ties_reach_the_least_sum() {
    let link = "data=cps1985&model=wage ~ education + gender + occupation&estimator=quantile:0.25&draws=20";
    let sum = column(&report(link, ""), "rows", "residual").iter().map(|e| e * (0.25 - f64::from(*e < 0.0))).sum();
    assert_close("the tilted sum", &[sum], &numbers(&R["tied"]), 1e-9);
    Screen::linked("model=y ~ 1&estimator=lad", "y\n1\n2\n3\n4\n").says("method", "exactly as well");
}

#[test]
fn quantile_standard_errors() {
    assert_close(
        "bootstrap",
        &column(&report("data=engel&estimator=lad&draws=5000", ""), "terms", "se"),
        &numbers(&R["bootstrap"]),
        0.04,
    );
    let row = |i: u64| (((i * 7919) % 1009) as f64 / 100.0, (i * i % 10007) as f64 / 10007.0);
    let file: String = (1..=30_000).map(row).map(|(x, noise)| format!("{x},{}\n", x + (1.0 + x) * noise)).collect();
    let found = report("model=y ~ x&estimator=quantile:0.75", &format!("x,y\n{file}"));
    let [b, se] = ["estimate", "se"].map(|key| column(&found, "terms", key));
    assert_close("kernel", &[b[0], se[0], b[1], se[1]], &numbers(&R["kernel"]), 1e-6);
}

#[test]
fn lowess() {
    let fitted = |link: &str| column(&report(link, ""), "rows", "fitted")[..8].to_vec();
    let tied = ["lowess:0.1", "lowess"]
        .map(|estimator| fitted(&format!("data=cps1985&model=wage ~ age&estimator={estimator}")));
    assert_close("with ties", &tied.concat(), &numbers(&R["lowess"]), 1e-9);
    assert_close("with gaps", &fitted("data=engel&estimator=lowess:0.3"), &numbers(&R["lowess_spaced"]), 1e-9);
}

#[test]
fn what_a_binary_fit_shows() {
    let shows = |key: &str, actual: &[f64]| assert_close(key, actual, &numbers(&R[key]), 6e-4);
    let probit = Screen::linked("data=cps1985&model=union ~ wage + gender&estimator=probit", "");
    shows("margins", &[0, 1].map(|row| probit.row("Average marginal effects", row)[..2].to_vec()).concat());
    let line = Screen::linked("data=cps1985&model=union ~ wage + gender&se=hc1", "");
    assert_eq!(probit.row("Average marginal effects", 0)[2..], line.row("Coefficients", 1)[..2]);
    let link = "data=mroz&model=inlf ~ educ + age + I(age^2) + factor(city)&estimator=logit";
    let logit = Screen::linked(link, "");
    shows("margin_of_square", &logit.row("Average marginal effects", 1)[..2]);
    shows("odds", &logit.row("Odds ratios", 0));
    shows("classified", &[0, 1].map(|row| logit.row("Classification", row)).concat());
    let case = Screen::linked(&format!("{link}&tab=predict&cases=16, 35, 1"), "");
    shows("probability", &case.row("Predictions", 0)[3..6]);
    let curve = Screen::linked(
        "data=engel&model=foodexp ~ a * income^b&estimator=nls&start=a = 1, b = 1&tab=predict&at.income=1000&cases=1000",
        "",
    );
    shows("curve", &[curve.row("Predictions", 0)[1], curve.row("Intervals for the prediction", 0)[0]]);
}

#[test]
fn each_failure_names_its_cause() {
    let file =
        "x,y,two,g,w,z\n1,2,0,a,1,5\n2,0,0,a,-1,5\n3,5,1,b,1.5,5\n4,4,0,b,1,5\n5,8,1,c,2,5\n6,7,1,a,1,5\n7,9,1,c,1,5\n";
    for (link, cause) in [
        ("model=I(x > 3) ~ x&estimator=logit", "Separation: x predicts"),
        ("model=two ~ g&estimator=logit", "Separation: g predicts"),
        ("model=two ~ g&estimator=probit", "Separation: g predicts"),
        ("model=I(x > 3) ~ pmin(x, 3.5) + pmax(x, 3.5)&estimator=probit", "Separation"),
        ("model=y ~ x&estimator=logit", "must have two values"),
        ("model=z ~ x&estimator=logit", "same in every row"),
        ("model=y ~ x + two | w", "too few instruments: 1 for 2"),
        ("model=y ~ x | z", "too few instruments: 0 for 1"),
        ("model=y ~ x | x", "ordinary least squares"),
        ("model=y ~ x&estimator=2sls", "Add an instrument"),
        ("model=two ~ x | w&estimator=logit", "takes none"),
        ("model=y ~ x&weights=w", "cannot be negative, and w is −1 in row 2"),
        ("model=y ~ x&freq=w&exclude=2", "whole number"),
        ("model=y ~ x&weights=g", "must be a number"),
        ("model=y ~ x&weights=nothing", "no column named"),
        ("model=two ~ x&weights=z&estimator=logit", "takes no precision weights"),
        ("model=y ~ x&estimator=percentage", "in row 2"),
        ("model=y ~ g&estimator=fgls&exclude=4", "row 3 is fitted exactly"),
        ("model=y ~ x&estimator=prais", "order in time"),
        ("model=I(3^x) ~ 0 + I(x == 1)&estimator=prais&time=x", "between −1 and 1"),
        ("model=y ~ a * b * x&estimator=nls&start=a = 1, b = 1", "did not converge"),
        (
            "model=I(2 * w + 2) ~ a * (1 - exp(-b * (z - 4 + two)))&estimator=nls&start=a = 1, b = 100",
            "did not converge",
        ),
        ("model=y ~ a * log(x - b)&estimator=nls&start=a = 1, b = 2", "in row 1"),
        ("model=y ~ a * x^b&estimator=nls&start=a = 1", "add b = 1"),
        ("model=y ~ x + w&estimator=lowess", "one numeric predictor"),
        ("model=y ~ x&estimator=quantile:90", "between 0 and 1"),
        ("model=y ~ x&estimator=lad&se=hc1", "of its own"),
        ("model=y ~ x&estimator=bayes&prior.sd.x=0", "above 0"),
        ("model=y ~ x&estimator=ridge", "not an estimator"),
    ] {
        let message = Screen::linked(link, file).0.problem.map(|problem| problem.message).unwrap_or_default();
        assert!(message.contains(cause), "{link}: {message}");
    }
}

#[test]
fn no_tab_shows_a_figure_of_least_squares() {
    let plain = Screen::linked("data=engel", "");
    let (slope, r_squared) =
        (plain.grid("Coefficients").rows[1].cells[1].text.clone(), format!("R² {}", plain.stat("result", "R²")));
    for estimator in ["fgls", "percentage", "lad", "lowess", "prais&time=(rows)"] {
        for tab in Tab::ALL.into_iter().filter(|tab| *tab != Tab::Fit) {
            let text =
                Screen::linked(&format!("data=engel&estimator={estimator}&tab={}&layout=excel", tab.id()), "").text("");
            assert!(!text.contains(&slope) && !text.contains(&r_squared), "{estimator} on {tab:?}: {text}");
        }
        let found = report(&format!("data=engel&estimator={estimator}"), "");
        assert!(found["tests"]["white"]["p"].is_null() && found["rows"][0]["cooks"].is_null());
    }
}

#[test]
fn clicking_variables_keeps_the_instruments_right() {
    let document = linked("data=mroz&model=wage ~ educ + age | fatheduc + age");
    let formula = leastwise::formula::Formula::parse(document.formula(), &[]).unwrap();
    let changed = [formula.with_predictor("exper"), formula.without("age"), formula.toggle_square("educ")]
        .map(|new| formula.changed_to(new));
    assert_eq!(
        changed,
        [
            "wage ~ educ + age + exper | fatheduc + age + exper",
            "wage ~ educ | fatheduc",
            "wage ~ educ + age + I(educ^2) | fatheduc + age"
        ]
    );
}

fn file_of(header: &str, rows: usize, row: impl Fn(f64) -> String) -> String {
    (1..=rows).map(|i| row(i as f64)).fold(header.to_string(), |file, line| file + "\n" + &line)
}

fn estimates_of(query: &str, file: &str) -> Vec<f64> {
    column(&report(query, file), "terms", "estimate")
}

#[test]
fn a_median_fit_ignores_how_far_an_outlier_is() {
    let fit = |outlier: f64| {
        let y = |x: f64| if x == 7.0 { outlier } else { 1.0 + 0.5 * x + (x * x).sin() };
        estimates_of("model=y ~ x&estimator=lad", &file_of("x,y", 41, |x| format!("{x},{}", y(x))))
    };
    for outlier in [999_999_999.0, 1e12] {
        assert_close("median line", &fit(outlier), &fit(100.0), 1e-5);
    }
}

#[test]
fn a_quantile_has_no_standard_error_where_resampling_cannot_find_one() {
    let file = file_of("x,y,tied,g,lone", 200, |x| {
        let tied = if x % 13.0 == 0.0 { 3.0 } else { 1.0 + x % 2.0 };
        format!("{x},{},{tied},{},{}", x.sin(), x % 2.0, u8::from(x == 1.0))
    });
    for query in ["tied ~ g&estimator=lad", "y ~ x + lone&estimator=lad", "y ~ x&estimator=quantile:0.999"] {
        assert!(report(&format!("model={query}"), &file)["terms"][1]["p"].is_null(), "{query}");
    }
    assert!(report("model=y ~ x&estimator=lad", &file)["terms"][1]["p"].is_number());
}

#[test]
fn feasible_gls_through_the_origin_follows_the_units() {
    let file = file_of("x,y", 40, |x| format!("{x},{}", 2.0 * x + x * (x * x).sin()));
    let slope = |y: &str| estimates_of(&format!("model={y} ~ 0 + x&estimator=fgls"), &file)[0];
    assert_close("slope", &[slope("I(1000 * y)")], &[1000.0 * slope("y")], 1e-9);
}

#[test]
fn prais_winsten_needs_one_row_for_each_time() {
    for (time, cause) in [("1", "have the same t"), ("", "Row 4 has no t")] {
        let file =
            file_of("t,y", 20, |t| format!("{},{}", if t == 4.0 { time.into() } else { t.to_string() }, t.sin()));
        let problem = Screen::linked("model=y ~ 1&estimator=prais&time=t", &file).0.problem.unwrap();
        assert!(problem.message.contains(cause), "{}", problem.message);
    }
}

#[test]
fn hard_curves_converge() {
    let meyer = file_of("x,y", 16, |i| format!("{},{}", 45.0 + 5.0 * i, 0.0056 * (6181.0 / (390.0 + 5.0 * i)).exp()));
    let found = estimates_of("model=y ~ a * exp(b / (x + c))&estimator=nls&start=a=0.02,b=4000,c=250", &meyer);
    assert_close("Meyer's", &found, &[0.0056, 6181.0, 345.0], 1e-6);
    let timed = file_of("x,y", 60, |i| format!("{},{}", 1.7e9 + 100.0 * i, 90.0 / (1.0 + ((32.0 - i) / 5.0).exp())));
    let found =
        estimates_of("model=y ~ a / (1 + exp((b - x) / c))&estimator=nls&start=a=100,b=1700003000,c=600", &timed);
    assert_close("a timestamp", &found, &[90.0, 1_700_003_200.0, 500.0], 1e-6);
}

#[test]
fn one_far_row_is_not_separation() {
    let file = file_of("x,y", 60, |i| format!("{},{}", i / 20.0, u8::from(i / 30.0 + (i * i).sin() > 1.0)));
    for link in ["logit", "probit"] {
        let query = format!("model=y ~ x&estimator={link}");
        for far in ["1e6,1", "1e8,1", "1e9,1", "1e11,1", "-1e10,0"] {
            let with = estimates_of(&query, &format!("{file}\n{far}"));
            assert_close(&format!("{link} {far}"), &with, &estimates_of(&query, &file), 1e-6);
        }
    }
}

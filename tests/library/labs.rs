//! Each lab against its theory, within simulation error.

use crate::support::{ESTIMATORS as R, Screen, assert_close, numbers};
use leastwise::document::{Document, Link};
use leastwise::labs::LABS;
use leastwise::simulate::{power, rows_needed};
use leastwise::view::{Block, Control};

const TABLE: &str = "Over the samples";

fn lab(address: &str) -> Screen {
    Screen::page(&format!("labs/{address}"))
}

/// A value and its simulation error, from a cell such as "94.8% ± 0.2".
fn cell(screen: &Screen, row: usize, column: usize) -> Vec<f64> {
    crate::support::figures(&screen.grid(TABLE).rows[row].cells[column].text.replace(['%', '\u{a0}'], " "))
}

#[track_caller]
fn near(screen: &Screen, row: usize, column: usize, theory: f64) {
    let own = cell(screen, row, column);
    assert!((own[0] - theory).abs() <= 4.0 * own[1], "{own:?} against {theory} in\n{}", screen.text("lab-point"));
}

fn opened(screen: &Screen) -> Document {
    let link = screen
        .controls("lab-controls")
        .into_iter()
        .find_map(|control| if let Control::Link(_, link) = control { Some(link) } else { None });
    Link::parse(link.unwrap()).document(&Document::default()).unwrap()
}

#[test]
fn sampling() {
    let screen = lab("sampling?n=10&noise=3&spread=0.5&samples=40000&seed=3");
    near(&screen, 0, 1, 2.0);
    near(&screen, 0, 3, 95.0);
    // σ/(sd(x)·√(n − 1)).
    assert_close("spread", &[cell(&screen, 0, 2)[0], cell(&screen, 1, 2)[0]], &[2.0; 2], 0.015);
    for errors in ["skewed", "heavy"] {
        let screen = lab(&format!("sampling?n=200&errors={errors}&samples=20000"));
        near(&screen, 0, 3, 95.0);
        assert_close(errors, &cell(&screen, 0, 2), &cell(&screen, 1, 2), 0.02);
    }
}

#[test]
fn a_slider_reuses_the_draws_and_a_seed_changes_them() {
    let miss = |more: &str| {
        Screen::of(
            crate::support::set(&opened(&lab(&format!("sampling?samples=5&{more}"))), &[("model", "I(y - 2 * x) ~ x")]),
            "",
        )
        .row("Coefficients", 1)[0]
    };
    assert_close("twice the noise", &[miss("noise=6")], &[2.0 * miss("noise=3")], 0.01);
    assert!(miss("seed=2") != miss("seed=1") && miss("sample=4") != miss("sample=5"));
    // The browser's test expects the same.
    insta::assert_snapshot!(lab("sampling?n=100&samples=5000&seed=7").text("lab-point"));
}

#[test]
fn gauss_markov() {
    // The end points' variance is 2σ²/36, and that of least squares σ²/Σx².
    let ratio = 2.0 / 36.0 * leastwise::numeric::sample::steps(-3.0, 3.0, 30).iter().map(|x| x * x).sum::<f64>();
    let screen = lab("gauss-markov?samples=40000");
    assert_close("ratio", &[cell(&screen, 1, 3)[0], cell(&screen, 1, 4)[0]], &[ratio; 2], 0.03);
    for rival in ["ends", "halves", "thirds"] {
        let screen = lab(&format!("gauss-markov?samples=20000&rival={rival}&n=31"));
        near(&screen, 1, 1, 2.0);
        assert!(cell(&screen, 1, 3)[0] > 1.05);
    }
}

#[test]
fn omitted_variables_measurement_error_and_instruments() {
    for n in [20, 500] {
        let screen = lab(&format!("omitted-variable?samples=5000&link=-0.5&effect=1.5&n={n}"));
        near(&screen, 0, 1, -1.75);
        near(&screen, 1, 1, -1.0);
        near(&screen, 1, 4, 95.0);
    }
    near(&lab("omitted-variable?story=measurement&blur=2&samples=2000"), 0, 1, -0.2);
    let [strong, weak] = ["1", "0.02"]
        .map(|strength| lab(&format!("omitted-variable?story=instrument&n=200&samples=400&strength={strength}")));
    assert_close("medians", &[cell(&strong, 0, 1)[0], cell(&strong, 1, 1)[0]], &[1.4 / 1.74 - 1.0, -1.0], 0.12);
    near(&strong, 1, 3, 95.0);
    assert!(cell(&weak, 1, 1)[0] > 0.0);
    weak.says("lab-point", "weak");
}

#[test]
fn heteroscedasticity() {
    let screen = lab("heteroscedasticity?samples=10000");
    near(&screen, 0, 1, 2.0);
    assert!(
        (84.5..87.5).contains(&cell(&screen, 0, 4)[0]) && cell(&screen, 1, 4)[0] > 93.5,
        "{}",
        screen.text("lab-point")
    );
    near(&screen, 2, 4, 95.0);
    assert!(cell(&lab("heteroscedasticity?samples=10000&shape=fan"), 0, 4)[0] > 91.5);
    // One sample's weighted fit is the one that Analyze makes.
    let one = lab("heteroscedasticity?samples=1");
    let weighted =
        Screen::of(crate::support::set(&opened(&one), &[("weights", "true_weight")]), "").row("Coefficients", 1);
    assert_close("weighted", &[cell(&one, 2, 1)[0], cell(&one, 2, 3)[0]], &weighted[..2], 4e-3);
}

#[test]
fn autocorrelation() {
    let screen = lab("autocorrelation?samples=4000&n=400");
    assert_close(
        "spread and D",
        &[cell(&screen, 0, 2)[0], screen.stat("lab-point", "Mean D")],
        &[screen.stat("lab-point", "Spread"), 0.8],
        0.04,
    );
    // The true variance is (1 + ρ)/(1 − ρ) = 4 times the claimed one.
    assert!((cell(&screen, 0, 4)[0] - 67.3).abs() < 3.0 && cell(&screen, 1, 4)[0] > 88.0);
    near(&lab("autocorrelation?samples=4000&rho=0"), 0, 4, 95.0);
    // Granger and Newbold's result.
    let walks = lab("autocorrelation?story=walks&samples=2000");
    near(&walks, 0, 1, 76.0);
    near(&walks, 1, 1, 5.0);
}

#[test]
fn collinearity() {
    let [apart, close] = ["0", "0.95"].map(|r| lab(&format!("collinearity?samples=10000&r={r}")));
    for (row, screen) in (0..3).flat_map(|row| [(row, &apart), (row, &close)]) {
        assert_close("spread", &cell(screen, row, 1), &cell(screen, row, 2), 0.03);
    }
    assert_close(
        "√VIF",
        &[cell(&close, 0, 1)[0] / cell(&apart, 0, 1)[0]],
        &[close.stat("lab-point", "VIF").sqrt()],
        0.03,
    );
    assert!(cell(&close, 1, 1)[0] < cell(&apart, 1, 1)[0] && cell(&close, 2, 1)[0] > 3.0 * cell(&apart, 2, 1)[0]);
}

#[test]
fn overfitting() {
    let screen = lab("overfitting?samples=4000");
    let [one, many, theory] = [0, 1, 2].map(|row| screen.row(TABLE, row));
    assert_close("theory", &many, &theory, 0.04);
    assert!(many[0] > one[0] + 0.15 && (many[1] - one[1]).abs() < 0.01 && many[2] < one[2] - 0.15);
    near(&lab("overfitting?story=stepwise&samples=600&n=200&predictors=10"), 0, 1, 100.0 * (1.0 - 0.95f64.powi(10)));
}

#[test]
fn exact_and_simulated_power() {
    assert_close(
        "R's pf",
        &[power(0.3, 40, 2, 0.05), power(1.0, 13, 10, 0.05), power(0.05, 1000, 1, 0.05)],
        &numbers(&R["power"]),
        1e-7,
    );
    let needed = rows_needed(0.3, 2, 0.05, 0.8).unwrap();
    assert!(
        power(0.3, needed, 2, 0.05) >= 0.8
            && power(0.3, needed - 1, 2, 0.05) < 0.8
            && rows_needed(0.0, 2, 0.05, 0.8).is_none()
    );
    near(&lab("power?samples=10000"), 0, 3, 100.0 * power(0.3, 40, 2, 0.05));
    near(&lab("power?samples=10000&effect=0"), 0, 3, 5.0);
}

#[test]
fn my_model() {
    let own = |more: &str| lab(&format!("my-model?data=caschools&model=score ~ stratio + english&samples=2000&{more}"));
    near(&own(""), 0, 2, 95.0);
    near(&own(""), 0, 1, 0.0);
    // The slope is −2.280 alone, and −1.101 beside english.
    near(&own("break=omit"), 0, 1, -1.179);
    let uneven = own("break=variance");
    assert!(cell(&uneven, 0, 2)[0] < 85.0 && cell(&uneven, 1, 2)[0] > 92.5);
    own("estimator=lad&draws=20").says("lab-fault", "ordinary least-squares");
}

#[test]
fn the_dragged_labs_agree_with_analyze() {
    let screen = lab("fit-by-hand?reveal=yes");
    let fitted = Screen::of(opened(&screen), "");
    assert_close("least", &[screen.stat("lab-point", "The least")], &fitted.row("Analysis of variance", 1)[1..2], 2e-3);
    let b = fitted.column("Coefficients", 1);
    lab(&format!("fit-by-hand?reveal=yes&intercept={}&slope={}", b[0], b[1])).says("lab-point", "% above the least");
    for (place, verdict) in
        [("x=17&y=5", "influential"), ("x=17&y=17.2", "little influence"), ("x=6&y=14", "little leverage")]
    {
        lab(&format!("influence?{place}")).says("lab-point", verdict);
    }
}

/// At both ends of every slider, and under every choice.
#[test]
fn every_setting_draws_and_opens() {
    for id in LABS.map(|lab| lab.id) {
        let start =
            Screen::page(&format!("labs/{id}?samples=3{}", if id == "my-model" { "&data=cps1985" } else { "" }));
        let varied = |screen: &Screen| -> Vec<Screen> {
            let changes = screen.controls("lab-controls").into_iter().flat_map(|control| match control {
                Control::Choice(choice) => choice.options.iter().map(|option| option.changes.clone()).collect(),
                Control::Field(field) => match field.input {
                    leastwise::view::Input::Slider([least, most, ..]) => {
                        [least, most].map(|end| vec![field.target.change(end.to_string())]).into()
                    }
                    _ => Vec::new(),
                },
                _ => Vec::new(),
            });
            changes.map(|changes| Screen::other(screen.0.document.with(changes))).collect()
        };
        for screen in varied(&start).iter().flat_map(varied) {
            let (link, text) = (screen.0.document.link(), screen.text(""));
            let is_beyond_lags = text.contains("lags must be");
            assert!(
                is_beyond_lags
                    || screen.blocks("").iter().filter(|block| matches!(block, Block::Plot(..))).count() == 2,
                "{link}: {text}"
            );
            assert!(!text.contains("NaN") && !text.contains("inf "), "{link}: {text}");
            crate::plots::draw_all(&screen);
        }
        assert!(Screen::of(opened(&start), "").0.problem.is_none(), "{id}");
    }
    lab("sampling?n=2").says("lab-fault", "Rows must be a whole number from 3");
    lab("sampling?samples=9999999").says("lab-fault", "1,000,000");
}

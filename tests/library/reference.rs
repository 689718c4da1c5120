//! Every statistic against R, at full precision.

use crate::support::{R, assert_close, example_table, fit, numbers};
use leastwise::diagnose::{self, Auxiliary, VarianceTest};
use leastwise::model::{Errors, Inference, Model, Test};
use leastwise::numeric::pace::finish;
use leastwise::numeric::{Applies, Distribution, Tail, sample};
use serde_json::Value;

/// Runs `test` on each of R's cases, giving it a function that compares values with those under a key.
fn for_each_case(group: &str, test: impl Fn(&Model, &Value, &dyn Fn(&str, Vec<f64>))) {
    for case in R[group].as_array().unwrap() {
        let formula = case["model"].as_str().unwrap();
        let agrees = |key: &str, actual: Vec<f64>| {
            assert_close(&format!("{key} of {formula}"), &actual, &numbers(&case[key]), 1e-7)
        };
        test(&fit(&example_table(case["data"].as_str().unwrap()), formula), case, &agrees);
    }
}

fn table(inference: &Inference) -> Vec<f64> {
    let estimates = inference.coefficients().into_iter().map(|coefficient| coefficient.estimate.unwrap());
    estimates
        .flat_map(|b| {
            [b.value, b.se.unwrap(), b.t.unwrap(), b.p.unwrap(), b.interval.unwrap().0, b.interval.unwrap().1]
        })
        .collect()
}

fn pair(test: Applies<Test>) -> Vec<f64> {
    test.map(|test| vec![test.statistic, test.p]).unwrap()
}

fn outcome(test: impl Future<Output = Applies<Auxiliary>>) -> Vec<f64> {
    pair(finish(test).map(|auxiliary| auxiliary.test))
}

#[test]
fn fits() {
    for_each_case("fits", |model, case, agrees| {
        let (fit, goodness, inference) = (&model.fit, model.fit.goodness(), Inference::classical(model, 0.9));
        let names: Vec<&str> = (0..fit.estimates.len()).map(|j| model.name(j)).collect();
        assert_eq!(serde_json::json!(names), case["names"]);
        agrees("coefficients", table(&inference));
        let f = inference.overall().ok().map(|test| test.statistic);
        agrees(
            "summary",
            [
                Some(fit.n as f64),
                goodness.r_squared,
                goodness.adjusted,
                fit.sigma(),
                f,
                fit.anova().residual.0,
                goodness.aic,
                goodness.bic,
            ]
            .map(Option::unwrap)
            .into(),
        );
        agrees("fitted", model.fitted()[..8].into());
        agrees("residuals", model.residuals[..8].into());
    });
}

#[test]
fn standard_errors_and_restrictions() {
    for_each_case("errors", |model, case, agrees| {
        let inference = Inference::new(model, &Errors::parse(case["se"].as_str().unwrap()).unwrap(), 0.95, None);
        agrees("coefficients", table(&inference));
        agrees("wald", pair(model.restrictions(case["test"].as_str().unwrap()).unwrap().test(&inference)));
    });
}

#[test]
fn tests_of_assumptions() {
    for_each_case("diagnostics", |model, _, agrees| {
        let order: Vec<usize> = (0..model.fit.n).collect();
        agrees("koenker", outcome(diagnose::breusch_pagan(model, VarianceTest::Predictors)));
        agrees("pagan", outcome(diagnose::breusch_pagan(model, VarianceTest::Original)));
        agrees("pagan_fitted", outcome(diagnose::breusch_pagan(model, VarianceTest::Fitted)));
        agrees("white", outcome(diagnose::white(model, VarianceTest::Predictors)));
        agrees("white_fitted", outcome(diagnose::white(model, VarianceTest::Fitted)));
        agrees("reset", (2..=4).flat_map(|highest| outcome(diagnose::reset(model, highest))).collect());
        agrees("squares", outcome(diagnose::squares(model)));
        agrees(
            "godfrey",
            [1, 4].into_iter().flat_map(|lags| outcome(diagnose::breusch_godfrey(model, &order, lags))).collect(),
        );
        agrees("watson", vec![diagnose::durbin_watson(model, &order).unwrap().statistic]);
        agrees("shapiro", pair(diagnose::shapiro_wilk(model)));
        agrees("jarque_bera", pair(diagnose::jarque_bera(model)));
        agrees("autocorrelations", diagnose::autocorrelations(model, &order, 4));
        agrees("scores", (0..8).map(|i| diagnose::normal_score(i, model.fit.n)).collect());
    });
}

#[test]
fn influence_and_collinearity() {
    for_each_case("diagnostics", |model, _, agrees| {
        let rows: Vec<usize> = (0..8).collect();
        let measures = rows.iter().map(|&i| diagnose::influence(model, i));
        agrees(
            "influence",
            measures
                .flat_map(|row| {
                    [Some(row.leverage), row.mahalanobis, row.standardized, row.studentized, row.cooks, row.dffits]
                })
                .flatten()
                .collect(),
        );
        agrees("dfbetas", diagnose::dfbetas(model, &rows, &model.fit.kept).into_iter().flatten().flatten().collect());
        agrees("vif", model.slopes().into_iter().filter_map(|j| model.fit.vif(j)).collect());
        agrees("gvif", diagnose::inflation(model, false).unwrap().iter().map(|term| term.gvif).collect());
        agrees("condition", Vec::from_iter(diagnose::condition_number(model)));
        agrees("correlations", diagnose::correlations(model).unwrap().row(0).iter().copied().collect());
    });
}

#[test]
fn terms_and_their_sizes() {
    for_each_case("diagnostics", |model, case, agrees| {
        let inference = Inference::classical(model, 0.95);
        let (coefficients, terms) = (inference.coefficients(), diagnose::term_tests(&inference));
        agrees("standardized", coefficients.iter().filter_map(|b| b.standardized).collect());
        agrees(
            "sequential",
            terms
                .iter()
                .flat_map(|term| [vec![term.sequential.0.unwrap()], pair(Ok(term.sequential.1.unwrap()))].concat())
                .collect(),
        );
        agrees(
            "joint",
            terms
                .iter()
                .flat_map(|term| [pair(term.joint.clone()), vec![term.partial_r_squared.unwrap()]].concat())
                .collect(),
        );
        let (x, y) = diagnose::added_variable(model, 1).unwrap();
        agrees("added", (0..8).flat_map(|i| [x[i], y[i]]).collect());
        let r = sample::correlation(&model.design.matrix.columns[0].at(model.rows()), &model.response()).unwrap();
        let test = diagnose::correlation_test(r, model.fit.n, 0.95);
        agrees(
            "correlation",
            vec![r, test.t.unwrap(), test.p.unwrap(), test.interval.unwrap().0, test.interval.unwrap().1],
        );
        // R's lowess rounds the outermost weights.
        let curve = diagnose::smooth(&model.fitted(), &model.residuals);
        assert_close("smoother", &[curve[0].1, curve[curve.len() - 1].1], &numbers(&case["smoother_ends"]), 1e-4);
    });
}

#[test]
fn exact_durbin_watson() {
    for_each_case("watson", |model, _, agrees| {
        let watson = diagnose::durbin_watson(model, &Vec::from_iter(0..model.fit.n)).unwrap();
        agrees("tails", [Tail::Lower, Tail::Both, Tail::Upper].map(|tail| watson.p_value(tail)).into());
    });
}

/// The figures are from Savin and White's tables (1977).
#[test]
fn durbin_watson_bounds() {
    for (n, k, alpha, expected) in [
        (15, 1, 0.05, [1.077, 1.361]),
        (50, 3, 0.05, [1.421, 1.674]),
        (100, 5, 0.01, [1.441, 1.647]),
        (200, 2, 0.05, [1.748, 1.789]),
    ] {
        assert_close("dL and dU", &<[f64; 2]>::from(diagnose::bounds(n, k, alpha).unwrap()), &expected, 7e-4);
    }
    let [exact, approximate] = [600, 601].map(|n| <[f64; 2]>::from(diagnose::bounds(n, 3, 0.05).unwrap()));
    assert_close("either side of the switch to a normal curve", &approximate, &exact, 2e-4);
}

#[test]
fn distributions() {
    for case in R["distributions"].as_array().unwrap() {
        let distribution =
            match (case["kind"].as_str().unwrap(), case["a"].as_f64().unwrap(), case["b"].as_f64().unwrap()) {
                ("z", ..) => Distribution::Normal,
                ("t", df, _) => Distribution::T(df),
                ("chi", df, _) => Distribution::ChiSquared(df),
                (_, top, bottom) => Distribution::F(top, bottom),
            };
        let agrees = |from: &str, function: fn(Distribution, f64) -> f64, to: &str| {
            let actual: Vec<f64> =
                numbers(&case[from]).into_iter().map(|value| function(distribution, value)).collect();
            assert_close(&format!("{to} of {distribution}"), &actual, &numbers(&case[to]), 1e-6);
        };
        agrees("x", Distribution::above, "above");
        agrees("x", Distribution::density, "density");
        agrees("above", Distribution::critical, "x");
    }
}

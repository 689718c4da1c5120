//! The user's own fit as the truth, on their own predictors, with one assumption broken.

use super::bench::{Bench, Outcome};
use super::pictures::{Intervals, Series, about, mean, pile, scatter, table};
use crate::document::{Change, key};
use crate::model::{Errors, Repeated};
use crate::numeric::display::{self, brief};
use crate::numeric::{dot, sample};
use crate::plot::{Axis, Ink};
use crate::screen::Scene;
use crate::simulate::{Draws, Process, Sample, Shape, estimate, formula};
use crate::view::{Control, strong};

/// Rows × coefficients.
const MOST_CELLS: usize = 500_000;
const BREAKS: [(&str, &str); 5] = [
    ("none", "Nothing"),
    ("variance", "Even spread"),
    ("serial", "Independence"),
    ("skew", "Normality"),
    ("omit", "Leave out a variable"),
];

pub async fn run(bench: &mut Bench<'_>, scene: &Scene<'_>) -> Result<Outcome, String> {
    let (model, slopes, n) = (scene.model, scene.model.slopes(), scene.model.fit.n);
    bench.add(Control::Note(format!(
        "{}: {}",
        crate::screen::sidebar::title(scene.subject),
        display::shortened(&model.formula(), 70)
    )));
    model.has_residuals()?;
    let j = match scene.coefficient(key::TERM).filter(|j| slopes.contains(j)).or(slopes.first().copied()) {
        _ if !model.is_ordinary() => {
            return Err(format!(
                "This lab takes an ordinary least-squares fit, and Analyze has “{}”.",
                model.method.estimator.title()
            ));
        }
        _ if n * model.fit.rank() > MOST_CELLS => {
            return Err(format!(
                "This lab takes {} rows × coefficients. Filter the rows in Analyze.",
                display::count(MOST_CELLS)
            ));
        }
        chosen => chosen.ok_or("The model in Analyze has no predictor yet.")?,
    };
    bench.add(scene.coefficient_choice("Watch", key::TERM, &slopes, j));
    let term_of = |j: usize| model.column_of(j).map(|column| column.term);
    let mut others: Vec<usize> =
        slopes.iter().filter_map(|&k| term_of(k)).filter(|&term| Some(term) != term_of(j)).collect();
    others.dedup();
    let broken = bench.pick("Break", "break", &BREAKS[..if others.is_empty() { 4 } else { 5 }]);
    let (mut process, mut kept) = (
        Process { order: scene.order(), ..Process::new(model.fitted(), model.fit.sigma().unwrap_or(0.0)) },
        model.fit.kept.clone(),
    );
    match broken {
        "variance" => {
            let (strength, distances) = (
                bench.slider("Unevenness", "strength", 0.9, [0.0, 0.98, 0.02]),
                sample::deviations(&model.product(j).at(model.rows())),
            );
            let usual = sample::mean(&distances.iter().map(|x| x.abs()).collect::<Vec<_>>()).max(f64::MIN_POSITIVE);
            process = process
                .uneven(&distances.iter().map(|x| 1.0 - strength + strength * x.abs() / usual).collect::<Vec<_>>());
        }
        "serial" => process.rho = bench.slider("Autocorrelation", "rho", 0.6, [-0.9, 0.95, 0.05]),
        "skew" => process.shape = Shape::Skewed,
        "omit" => {
            let labels: Vec<String> = others.iter().map(|&term| model.design.term_label(term)).collect();
            let at = labels.iter().position(|label| label == bench.settings.get("omit")).unwrap_or(0);
            bench.add(Control::names("Leave out", "omit", &labels[at], labels.iter().map(String::as_str)));
            kept.retain(|&k| term_of(k) != Some(others[at]));
        }
        _ => {}
    }
    let mut fits = Repeated::new(
        model.regression(None, &kept, model.rows()).await.ok_or("The model cannot be fitted without that.")?,
    );
    let (place, truth) = (kept.partition_point(|&k| k < j), model.fit.estimates[j].unwrap_or(0.0));
    let (multiples, df, mut y) = (fits.multiples(place), fits.model().fit.df(), process.response(bench.draws()));
    let (theory, robust) = (
        process.moments(&multiples),
        if broken == "serial" { Errors::NeweyWest(Errors::usual_lags(n).min(n - 1)) } else { Errors::Robust(1) },
    );

    // The added-variable plot shows one coefficient of many as a line.
    let (length, own) = (dot(&multiples, &multiples), fits.fit(&y));
    let (x, b): (Vec<f64>, _) =
        (multiples.iter().map(|a| a / length).collect(), own.fit.estimates[place].unwrap_or(0.0));
    let net: Vec<f64> = own.residuals.iter().zip(&x).map(|(e, x)| e + b * x).collect();
    let title = |name: &str| format!("{}, net of the rest", display::shortened(name, 20));
    let one = scatter(
        (Axis::over(title(model.label(j)), &x), &x),
        (Axis::over(title(&model.design.response.name), &net), &net),
    )
    .against_truth((0.0, truth), (0.0, b));
    let mut data: Sample =
        own.table.columns.iter().map(|column| (column.name.clone(), column.values.at(own.rows()))).collect();
    data[0].1.clone_from(&y);
    let changes =
        vec![Change::Model(crate::formula::Formula { intercept: model.fit.intercept, ..formula(&data) }.to_string())];

    let [estimates, classical, sandwich] = bench
        .repeat(n * kept.len().pow(2), |seed, at| {
            process.fill(Draws::new(seed, at, 0), &mut y);
            let own = fits.fit(&y);
            let [b, error] = estimate(own, place, &Errors::Classical, None);
            [b, error, estimate(own, place, &robust, Some(&process.order))[1]]
        })
        .await?;
    let axis = about(
        &format!("Coefficient of {}", display::shortened(model.label(j), 30)),
        (truth + theory.0) / 2.0,
        (truth - theory.0).abs() / 2.0 + 4.2 * theory.1,
    );
    let many = pile(
        bench,
        axis,
        Some(truth),
        &[Series { label: "the estimate", ink: Ink::Model, values: &estimates, theory: Some(theory) }],
    );
    let bias = mean(&estimates.iter().map(|b| b - truth).collect::<Vec<_>>());
    let row = |label: String, errors: &[f64]| {
        let own = Intervals::new(&estimates, errors, df);
        [label, bias.clone(), own.coverage(truth).to_string(), own.rejection().to_string()]
    };
    let figures = table(
        [&format!("True value {}", brief(truth)), "Bias", "Coverage", "Rejects 0"],
        [row("Classical".into(), &classical), row(robust.label(), &sandwich)],
    );
    let point = match broken {
        "none" => format!(
            "With every assumption met there is no bias, and 95% of intervals cover. “Rejects 0” is {}, if the truth is as large as your estimate.",
            strong("your study’s power")
        ),
        "omit" => format!(
            "On your predictors, leaving that out biases this coefficient by exactly {}. No kind of standard error mends a bias.",
            strong(brief(theory.0 - truth))
        ),
        "skew" => format!(
            "Skewed errors bias nothing. {}, and the nearer the more rows you have.",
            strong("Coverage stays near 95%")
        ),
        "serial" => format!(
            "Each error follows the one before, in {}. The estimate stays unbiased. {}",
            if scene.time_order.is_some() { "time order" } else { "the order of the rows" },
            strong("Coverage suffers as far as this predictor runs in streaks too.")
        ),
        _ => format!(
            "The spread now grows with this predictor’s distance from its mean. The estimate stays unbiased. {}",
            strong("Compare the two coverages.")
        ),
    };
    Ok(Outcome {
        plots: [(bench.one(), one), (bench.many("The estimate"), many)],
        figures: vec![figures],
        point,
        sample: data,
        changes,
    })
}

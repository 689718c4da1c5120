//! Errors that follow each other, and the spurious regression of two random walks.

use super::bench::{Bench, Outcome};
use super::pictures::{Intervals, Series, about, line, mean, pile, reach, scatter, scorecard, table};
use crate::diagnose::watson_statistic;
use crate::document::{Change, key};
use crate::model::{Errors, Repeated};
use crate::numeric::display::{self, fixed};
use crate::numeric::sample::{range, steps};
use crate::plot::{Axis, Ink, Mark, Plot, Stroke};
use crate::simulate::{Draws, Process, estimate, fitted, sample};
use crate::view::{Block, Stat, strong};

const TRUTH: (f64, f64) = (1.0, 0.1);

fn in_time() -> Vec<Change> {
    vec![Change::set(key::TIME, key::ROW_ORDER)]
}

async fn walks(bench: &mut Bench<'_>, n: usize) -> Result<Outcome, String> {
    let moves = |seed, at| [0, 1].map(|stream| Draws::new(seed, at, stream).normals(n));
    let walk = |moves: &Vec<f64>| {
        moves
            .iter()
            .scan(0.0, |total, step| {
                *total += step;
                Some(*total)
            })
            .collect::<Vec<f64>>()
    };
    let regress = |[y, x]: &[Vec<f64>; 2]| {
        fitted(&sample([("y", y), ("x", x)]), true).map_or([f64::NAN; 4], |model| {
            let [b, se] = estimate(&model, 1, &Errors::Classical, None);
            [b, se, model.fit.r_squared().unwrap_or(0.0), watson_statistic(&model.residuals)]
        })
    };
    let found = bench
        .repeat(40 * n, |seed, at| -> [f64; 8] {
            let moves = moves(seed, at);
            let both = [regress(&moves.each_ref().map(walk)), regress(&moves)];
            std::array::from_fn(|at| both[at / 4][at % 4])
        })
        .await?;

    let [y, x] = moves(bench.seed, bench.shown).each_ref().map(walk);
    let mut one = Plot::new(
        Axis::new("Time", (1.0, n as f64)),
        Axis::new("", range([&y[..], &x].concat())),
        "Two random walks that have nothing to do with each other.",
    );
    for (label, values, ink, stroke) in [("y", &y, Ink::Data, Stroke::Bold), ("x", &x, Ink::Residual, Stroke::Dashed)] {
        one = one
            .with(Mark::Line(
                values.iter().zip(1..).map(|(&value, time)| (f64::from(time), value)).collect(),
                ink,
                stroke,
            ))
            .keyed(label, ink, stroke);
    }
    let ratios = [0, 4].map(|at| found[at].iter().zip(&found[at + 1]).map(|(b, se)| b / se).collect::<Vec<f64>>());
    let series = [
        Series { label: "levels", ink: Ink::Model, values: &ratios[0], theory: None },
        Series { label: "changes", ink: Ink::Residual, values: &ratios[1], theory: Some((0.0, 1.0)) },
    ];
    let many = pile(bench, about("t of the slope", 0.0, 2.0 * (n as f64).sqrt()), Some(0.0), &series);
    let row = |label: &str, at: usize| {
        [
            label.into(),
            Intervals::new(&found[at], &found[at + 1], n - 2).rejection().to_string(),
            mean(&found[at + 2]),
            mean(&found[at + 3]),
        ]
    };
    let figures =
        table(["True slope 0", "“Significant”", "Mean R²", "Mean D"], [row("y on x", 0), row("Their changes", 4)]);
    let point = format!(
        "The two walks are unrelated, yet {} More rows make it worse. A D near 0 gives it away, and regressing the changes mends it.",
        strong("the slope is “significant” far more than 5% of the time.")
    );
    Ok(Outcome {
        plots: [(bench.one(), one), (bench.many("t"), many)],
        figures: vec![figures],
        point,
        sample: sample([("y", &y), ("x", &x)]),
        changes: in_time(),
    })
}

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let story = bench.pick("Story", "story", &[("errors", "Errors with a memory"), ("walks", "Two random walks")]);
    let n = bench.rows(100, 10, 1000);
    if story == "walks" {
        return walks(bench, n).await;
    }
    let (rho, usual) = (bench.slider("Autocorrelation", "rho", 0.6, [-0.9, 0.95, 0.05]), 2 * Errors::usual_lags(n));
    let lags = bench.slider("Newey-West lags", "lags", usual.min(n - 1) as f64, [0.0, 40f64.min(n as f64 - 1.0), 1.0])
        as usize;
    let x = steps(1.0, n as f64, n);
    let process = Process { rho, ..Process::new(x.iter().map(|x| TRUTH.0 + TRUTH.1 * x), 3.0) };
    let mut y = process.response(bench.draws());
    let data = sample([("y", &y), ("time", &x)]);
    let mut fits = Repeated::new(fitted(&data, true)?);
    let (own, theory, statistic) =
        (line(fits.model()), process.moments(&fits.multiples(1)), watson_statistic(&fits.model().residuals));
    let [slopes, classical, robust, watson] = bench
        .repeat(5 * n, |seed, at| {
            process.fill(Draws::new(seed, at, 0), &mut y);
            let model = fits.fit(&y);
            let [slope, error] = estimate(model, 1, &Errors::Classical, None);
            [slope, error, estimate(model, 1, &Errors::NeweyWest(lags), None)[1], watson_statistic(&model.residuals)]
        })
        .await?;

    let mut one = scatter(
        (Axis::new("Time", (1.0, n as f64)), &x),
        (Axis::new("y", (-8.0, 10.0 + TRUTH.1 * n as f64)), &data[0].1),
    )
    .against_truth(TRUTH, own);
    one.marks
        .insert(0, Mark::Line(x.iter().copied().zip(data[0].1.iter().copied()).collect(), Ink::Data, Stroke::Thin));
    let [plain, newey] = [&classical, &robust].map(|errors| Intervals::new(&slopes, errors, n - 2));
    let many = plain.ladder(about("Slope", TRUTH.1, reach(0.09, 3.5 * theory.1)), TRUTH.1);
    let stats = [
        ("Mean D", mean(&watson)),
        ("2(1 − ρ)", fixed(2.0 * (1.0 - rho), 2)),
        ("Spread in theory", display::significant(theory.1, 3)),
    ];
    let figures = vec![
        scorecard(TRUTH.1, [("Classical", plain), ("Newey-West", newey)]),
        Block::Stats(stats.map(|(label, value)| Stat::new(label, value, "")).into()),
    ];
    let point = match rho {
        0.0 => "With independent errors, D is near 2 and the classical interval is right.".into(),
        ..0.0 => {
            format!("Errors that alternate cancel each other, so {}", strong("the classical interval is too wide."))
        }
        _ => format!(
            "Runs of errors tilt the line, so {} Newey-West closes much of the gap, and more of it in a long series.",
            strong("the classical interval is too narrow.")
        ),
    };
    let title = format!("{}: D = {}", bench.one(), fixed(statistic, 2));
    Ok(Outcome {
        plots: [(title, one), (bench.many("Classical 95% intervals"), many)],
        figures,
        point,
        sample: data,
        changes: in_time(),
    })
}

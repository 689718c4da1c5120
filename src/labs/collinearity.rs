//! Two predictors that move together: their slopes are lost, and their sum is not.

use super::bench::{Bench, Outcome};
use super::pictures::{Intervals, about, reach, scatter, spread, table};
use crate::model::{Errors, Repeated};
use crate::numeric::display::{brief, significant};
use crate::numeric::{Distribution, sample::steps};
use crate::plot::{Ink, Mark, Stroke};
use crate::simulate::{Draws, Process, Rate, estimate, fitted, predictors, sample};
use crate::view::{Block, Stat, strong};

/// Both slopes are 1.
const SLOPE: f64 = 1.0;

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let r = bench.slider("Correlation", "r", 0.95, [0.0, 0.99, 0.01]);
    let (n, noise) = (bench.rows(40, 6, 1000), bench.slider("Noise", "noise", 2.0, [0.1, 6.0, 0.1]));
    let [first, other] = &predictors(bench.seed, n, 2)[..] else { return Err(String::new()) };
    let second: Vec<f64> = first.iter().zip(other).map(|(a, b)| r * a + (1.0 - r * r).sqrt() * b).collect();
    let process = Process::new(first.iter().zip(&second).map(|(a, b)| SLOPE * (a + b)), noise);
    let mut y = process.response(bench.draws());
    let data = sample([("y", &y), ("x1", first), ("x2", &second)]);
    let mut fits = Repeated::new(fitted(&data, true)?);
    let [a, b1, b2] = [0, 1, 2].map(|j| fits.multiples(j));
    let theory = |[w, x1, x2]: [f64; 3]| {
        process.moments(&(0..n).map(|i| w * a[i] + x1 * b1[i] + x2 * b2[i]).collect::<Vec<_>>()).1
    };
    let [heights, one, one_error, two, two_error, f] = bench
        .repeat(2 * n, |seed, at| {
            process.fill(Draws::new(seed, at, 0), &mut y);
            let model = fits.fit(&y);
            let [[one, one_error], [two, two_error]] = [1, 2].map(|j| estimate(model, j, &Errors::Classical, None));
            [
                model.fit.estimates[0].unwrap_or(0.0),
                one,
                one_error,
                two,
                two_error,
                model.fit.anova().f.map_or(0.0, |test| test.p),
            ]
        })
        .await?;

    let mut cloud = scatter((about("x1", 0.0, 3.5), first), (about("x2", 0.0, 3.5), &second));
    for (place, label) in [((1.0, 1.0), "inside"), ((1.0, -1.0), "outside")] {
        cloud.marks.extend([
            Mark::Dot(place, Ink::Strong),
            Mark::Label((place.0 + 0.75, place.1 * 1.3 - 0.15), label.into(), Ink::Strong),
        ]);
    }
    let (sd, radius) = (theory([0.0, 1.0, 0.0]), Distribution::ChiSquared(2.0).critical(0.05).sqrt());
    let axis = |title: &str| about(title, SLOPE, reach(3.6, 2.6 * sd));
    let rim = steps(0.0, std::f64::consts::TAU, 121)
        .into_iter()
        .map(|angle| (SLOPE + radius * sd * angle.cos(), SLOPE + radius * sd * (angle + (-r).acos()).cos()));
    let many = scatter((axis("Slope of x1"), &one), (axis("Slope of x2"), &two))
        .with(Mark::Line(rim.collect(), Ink::Strong, Stroke::Thin))
        .with(Mark::Dot((SLOPE, SLOPE), Ink::Strong));
    let (tests, samples) =
        ([Intervals::new(&one, &one_error, n - 3), Intervals::new(&two, &two_error, n - 3)], one.len());
    let row = |label: &str, [w, x1, x2]: [f64; 3]| {
        [
            label.into(),
            spread(&(0..samples).map(|at| w * heights[at] + x1 * one[at] + x2 * two[at]).collect::<Vec<_>>()),
            significant(theory([w, x1, x2]), 3),
        ]
    };
    let rows = [
        row("Slope of x1", [0.0, 1.0, 0.0]),
        row("Prediction inside", [1.0, 1.0, 1.0]),
        row("Prediction outside", [1.0, 1.0, -1.0]),
    ];
    let neither = Rate::of(samples, |at| f[at] < 0.05 && tests.iter().all(|test| test.covers(at, 0.0)));
    let stats = [
        ("VIF", brief(1.0 / (1.0 - r * r))),
        ("F significant", Rate::of(samples, |at| f[at] < 0.05).to_string()),
        ("F but neither t", neither.to_string()),
    ];
    let point = if r < 0.5 {
        format!(
            "The predictors vary apart, so {} Now raise the correlation.",
            strong("the data can tell their slopes apart.")
        )
    } else {
        format!(
            "The data knows the sum of the slopes, and not how to split it. {} Predictions stay good inside the cloud of the data, and only there.",
            strong("So F can be significant while neither t is.")
        )
    };
    let plots = [
        (format!("{}: the predictors", bench.one()), cloud),
        (bench.many("Both slopes"), many.keyed("95% in theory", Ink::Strong, Stroke::Thin)),
    ];
    let figures = vec![
        table(["Estimate", "Spread", "In theory"], rows),
        Block::Stats(stats.map(|(label, value)| Stat::new(label, value, "")).into()),
    ];
    Ok(Outcome { plots, figures, point, sample: data, changes: Vec::new() })
}

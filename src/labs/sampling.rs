//! The slope's sampling distribution, and intervals that cover or miss.

use super::bench::{Bench, Outcome};
use super::pictures::{Intervals, Series, about, line, mean, pile, reach, scatter, spread, table};
use crate::model::{Errors, Repeated};
use crate::numeric::display::significant;
use crate::plot::{Ink, Mark, Stroke};
use crate::simulate::{Draws, Process, Shape, estimate, fitted, predictors, sample};
use crate::view::strong;

const TRUTH: (f64, f64) = (1.0, 2.0);

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let (n, noise) = (bench.rows(25, 3, 1000), bench.slider("Noise", "noise", 3.0, [0.1, 8.0, 0.1]));
    let width = bench.slider("Spread of x", "spread", 1.0, [0.2, 2.0, 0.05]);
    let shape =
        match bench.pick("Errors", "errors", &[("normal", "Normal"), ("skewed", "Skewed"), ("heavy", "Heavy tails")]) {
            "skewed" => Shape::Skewed,
            "heavy" => Shape::Heavy,
            _ => Shape::Normal,
        };
    let view = bench.pick("Show", "view", &[("slopes", "Slopes"), ("intervals", "Intervals")]);
    let x: Vec<f64> = predictors(bench.seed, n, 1)[0].iter().map(|x| x * width).collect();
    let process = Process { shape, ..Process::new(x.iter().map(|x| TRUTH.0 + TRUTH.1 * x), noise) };
    let data = sample([("y", &process.response(bench.draws())), ("x", &x)]);
    let (mut fits, mut y) = (Repeated::new(fitted(&data, true)?), vec![0.0; n]);
    let (own, theory) = (line(fits.model()), process.moments(&fits.multiples(1)));
    let [heights, slopes, errors] = bench
        .repeat(n, |seed, at| {
            process.fill(Draws::new(seed, at, 0), &mut y);
            let model = fits.fit(&y);
            let [slope, error] = estimate(model, 1, &Errors::Classical, None);
            [line(model).0, slope, error]
        })
        .await?;

    let mut one = scatter((about("x", 0.0, 5.0), &x), (about("y", TRUTH.0, reach(16.0, 3.0 * noise)), &data[0].1));
    let earlier = heights.iter().zip(&slopes).rev().take(30).map(|(a, b)| [(-5.0, a - 5.0 * b), (5.0, a + 5.0 * b)]);
    one.marks.splice(
        0..0,
        earlier.map(|[from, to]| {
            Mark::Area(vec![from, to, (to.0, to.1 + 0.14), (from.0, from.1 + 0.14)], Ink::Model, 0.3)
        }),
    );
    let (intervals, axis) = (Intervals::new(&slopes, &errors, n - 2), |times: f64| {
        about("Slope", TRUTH.1, reach(f64::max(2.5, 0.8 * times), times * theory.1))
    });
    let many = match view {
        "intervals" => (bench.many("95% intervals"), intervals.ladder(axis(4.5), TRUTH.1)),
        _ => (
            bench.many("The slope"),
            pile(
                bench,
                axis(2.5),
                Some(TRUTH.1),
                &[Series { label: "the slope", ink: Ink::Model, values: &slopes, theory: Some(theory) }],
            ),
        ),
    };
    let rows = [
        ["Simulated".into(), mean(&slopes), spread(&slopes), intervals.coverage(TRUTH.1).to_string()],
        [
            "Theory".into(),
            TRUTH.1.to_string(),
            significant(theory.1, 3),
            if shape == Shape::Normal { "95%" } else { "near 95%" }.into(),
        ],
    ];
    let point = match (view, shape) {
        ("intervals", _) => format!(
            "Each sample has its own interval, and the truth stays put. {} Nothing in one sample says whether it is one that misses.",
            strong("The 95% describes the method.")
        ),
        (_, Shape::Normal) => format!(
            "The slopes centre on the truth, and {} It shrinks with more rows, less noise, or a wider spread of x.",
            strong("their spread is the standard error.")
        ),
        _ => format!(
            "The errors are far from normal, yet {} That is the central limit theorem. Try 5 rows, and then 50.",
            strong("with enough rows the slopes are nearly normal.")
        ),
    };
    let one = one.against_truth(TRUTH, own).keyed("earlier fits", Ink::Model, Stroke::Thin);
    Ok(Outcome {
        plots: [(bench.one(), one), many],
        figures: vec![table(["Slopes", "Mean", "Spread", "Coverage"], rows)],
        point,
        sample: data,
        changes: Vec::new(),
    })
}

//! Least squares against other slopes that are linear in y and unbiased.

use super::bench::{Bench, Outcome};
use super::pictures::{Series, about, line, mean, pile, reach, scatter, spread, table};
use crate::model::Repeated;
use crate::numeric::display::significant;
use crate::numeric::{self, dot, sample::steps};
use crate::plot::{Ink, Stroke};
use crate::simulate::{Draws, Process, fitted, sample};
use crate::view::strong;

const TRUTH: (f64, f64) = (1.0, 2.0);
const RIVALS: [(&str, &str); 3] =
    [("ends", "End points"), ("halves", "Means of halves"), ("thirds", "Means of outer thirds")];

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let (n, noise) = (bench.rows(30, 4, 500), bench.slider("Noise", "noise", 3.0, [0.1, 8.0, 0.1]));
    let rival = bench.pick("Rival: a line through", "rival", &RIVALS);
    let (x, group) = (
        steps(-3.0, 3.0, n),
        match rival {
            "halves" => n / 2,
            "thirds" => n / 3,
            _ => 1,
        },
    );
    // The rise from the lowest group to the highest, over the run.
    let sides: Vec<f64> = (0..n).map(|i| f64::from(i >= n - group) - f64::from(i < group)).collect();
    let multiples: Vec<f64> = sides.iter().map(|side| side / dot(&sides, &x)).collect();
    let process = Process::new(x.iter().map(|x| TRUTH.0 + TRUTH.1 * x), noise);
    let data = sample([("y", &process.response(bench.draws())), ("x", &x)]);
    let (mut fits, mut y) = (Repeated::new(fitted(&data, true)?), vec![0.0; n]);
    let (own, best, other) = (line(fits.model()), process.moments(&fits.multiples(1)), process.moments(&multiples));
    let [slopes, rivals] = bench
        .repeat(n, |seed, at| {
            process.fill(Draws::new(seed, at, 0), &mut y);
            [line(fits.fit(&y)).1, dot(&multiples, &y)]
        })
        .await?;

    let (y, used) = (&data[0].1, sides.iter().map(|side| side.abs() / (2 * group) as f64).collect::<Vec<_>>());
    let one = scatter((about("x", 0.0, 3.4), &x), (about("y", TRUTH.0, reach(14.0, 3.0 * noise)), y))
        .against_truth(TRUTH, own);
    let one = one.ruled("rival", (dot(&used, y), dot(&multiples, y)), Ink::Residual, Stroke::Dashed);
    let series = [
        Series { label: "rival", ink: Ink::Residual, values: &rivals, theory: Some(other) },
        Series { label: "least squares", ink: Ink::Model, values: &slopes, theory: Some(best) },
    ];
    let many = pile(bench, about("Slope", TRUTH.1, reach(2.2, 2.5 * other.1)), Some(TRUTH.1), &series);
    let variance = |values: &[f64]| numeric::sample::sd(values).map_or(f64::NAN, |sd| sd * sd);
    let row = |label: &str, values: &[f64], sd: f64| {
        [
            label.into(),
            mean(values),
            spread(values),
            significant(variance(values) / variance(&slopes), 3),
            significant((sd / best.1).powi(2), 3),
        ]
    };
    let figures = table(
        ["True slope 2", "Mean", "Spread", "Variance ratio", "In theory"],
        [row("Least squares", &slopes, best.1), row("Rival", &rivals, other.1)],
    );
    let point = format!(
        "Both are right on average. But of all unbiased slopes that are weighted sums of y, {} That needs independent errors of one spread, and not normal ones.",
        strong("least squares varies least.")
    );
    Ok(Outcome {
        plots: [(bench.one(), one), (bench.many("The slope"), many)],
        figures: vec![figures],
        point,
        sample: data,
        changes: Vec::new(),
    })
}

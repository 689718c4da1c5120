//! Classical, robust and weighted, when the errors' spread is uneven.

use super::bench::{Bench, Outcome};
use super::pictures::{Intervals, Series, about, line, pile, reach, scatter, scorecard};
use crate::document::Change;
use crate::model::{Errors, Repeated};
use crate::numeric::sample::steps;
use crate::plot::{Ink, Mark, band};
use crate::simulate::{Draws, Process, estimate, fitted, sample};
use crate::view::strong;

const TRUTH: (f64, f64) = (1.0, 2.0);

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let (n, strength) = (bench.rows(100, 10, 1000), bench.slider("Unevenness", "strength", 0.9, [0.0, 0.98, 0.02]));
    let shape =
        bench.pick("The spread grows", "shape", &[("bowtie", "Away from the middle"), ("fan", "From left to right")]);
    let view = bench.pick("Show", "view", &[("intervals", "Classical intervals"), ("slopes", "Slopes")]);
    let x = steps(-3.0, 3.0, n);
    let pattern: Vec<f64> = x
        .iter()
        .map(|x| 1.0 - strength + strength * if shape == "fan" { (x + 3.0) / 3.0 } else { x.abs() / 1.5 })
        .collect();
    let process = Process::new(x.iter().map(|x| TRUTH.0 + TRUTH.1 * x), 3.0).uneven(&pattern);
    let even =
        |values: &[f64]| values.iter().zip(&process.spread).map(|(value, spread)| value / spread).collect::<Vec<f64>>();
    let (mut y, roots) = (process.response(bench.draws()), even(&vec![1.0; n]));
    let mut data = sample([("y", &y), ("x", &x)]);
    let (mut fits, mut weighted) = (
        Repeated::new(fitted(&data, true)?),
        Repeated::new(fitted(&sample([("y", &even(&y)), ("one", &roots), ("x", &even(&x))]), false)?),
    );
    let (own, theories) =
        (line(fits.model()), [process.moments(&fits.multiples(1)), process.moments(&even(&weighted.multiples(1)))]);
    let [slopes, classical, robust, efficient, errors] = bench
        .repeat(3 * n, |seed, at| {
            process.fill(Draws::new(seed, at, 0), &mut y);
            let model = fits.fit(&y);
            let ([slope, classical], [efficient, error]) = (
                estimate(model, 1, &Errors::Classical, None),
                estimate(weighted.fit(&even(&y)), 1, &Errors::Classical, None),
            );
            [slope, classical, estimate(model, 1, &Errors::Robust(1), None)[1], efficient, error]
        })
        .await?;

    let mut one =
        scatter((about("x", 0.0, 3.3), &x), (about("y", TRUTH.0, 18.0), &data[0].1)).against_truth(TRUTH, own);
    let edges: Vec<_> = (0..n)
        .map(|i| (x[i], process.mean[i] - 2.0 * process.spread[i], process.mean[i] + 2.0 * process.spread[i]))
        .collect();
    one.marks.insert(0, Mark::Area(band(&edges), Ink::Strong, 0.06));
    let [plain, sandwich, wls] =
        [(&slopes, &classical), (&slopes, &robust), (&efficient, &errors)].map(|(b, se)| Intervals::new(b, se, n - 2));
    let axis = about("Slope", TRUTH.1, reach(1.1, 3.5 * theories[0].1));
    let series = [
        Series { label: "least squares", ink: Ink::Model, values: &slopes, theory: Some(theories[0]) },
        Series { label: "weighted", ink: Ink::Residual, values: &efficient, theory: Some(theories[1]) },
    ];
    let many = if view == "slopes" {
        (bench.many("The slope"), pile(bench, axis, Some(TRUTH.1), &series))
    } else {
        (bench.many("Classical 95% intervals"), plain.ladder(axis, TRUTH.1))
    };
    let point = match shape {
        _ if strength == 0.0 => "With an even spread all three agree. Raise the unevenness.".into(),
        "fan" => format!(
            "A plain fan {}: the noise is high at one end and low at the other, and the two cancel. Weights still give a tighter estimate.",
            strong("barely moves the coverage")
        ),
        _ => format!(
            "The slope stays unbiased, but {} Robust errors mend the interval. The true weights also tighten the estimate.",
            strong("the classical interval is too narrow.")
        ),
    };
    let figures = scorecard(TRUTH.1, [("Classical", plain), ("Robust (HC1)", sandwich), ("Weighted", wls)]);
    let formula = crate::simulate::formula(&data).to_string();
    data.push(("true_weight".into(), even(&roots)));
    Ok(Outcome {
        plots: [(bench.one(), one), many],
        figures: vec![figures],
        point,
        sample: data,
        changes: vec![Change::Model(formula)],
    })
}

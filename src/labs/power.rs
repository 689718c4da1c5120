//! Power against the number of rows and the size of the effect, beside two rules of thumb.

use super::bench::{Bench, Outcome};
use super::pictures::{Intervals, about, line, scatter, table};
use crate::model::{Errors, Repeated};
use crate::numeric::Distribution;
use crate::numeric::display::{count, level, p_equals, percent};
use crate::numeric::sample::steps;
use crate::plot::{Axis, Ink, Mark, Plot, Stroke};
use crate::simulate::{Draws, Process, Sample, estimate, fitted, power, predictors, rows_needed};
use crate::view::strong;

const ALPHA: f64 = 0.05;

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let (n, effect) =
        (bench.rows(40, 13, 1000), bench.slider("Effect: slope × sd(x)/σ", "effect", 0.3, [0.0, 1.0, 0.01]));
    let (k, target) = (
        bench.slider("Predictors", "predictors", 2.0, [1.0, 10.0, 1.0]) as usize,
        bench.slider("Power wanted", "target", 0.8, [0.5, 0.99, 0.01]),
    );
    let view = bench.pick("Power against", "view", &[("rows", "Rows"), ("effect", "Effect")]);
    let columns = predictors(bench.seed, n, k);
    let process = Process::new(columns[0].iter().map(|x| effect * x), 1.0);
    let mut y = process.response(bench.draws());
    let data: Sample = std::iter::once(("y".into(), y.clone()))
        .chain(columns.iter().zip(1..).map(|(x, number)| (format!("x{number}"), x.clone())))
        .collect();
    let mut fits = Repeated::new(fitted(&data, true)?);
    let (own, [b, se], df) = (line(fits.model()), estimate(fits.model(), 1, &Errors::Classical, None), n - k - 1);
    let [slopes, errors] = bench
        .repeat(n * k, |seed, at| {
            process.fill(Draws::new(seed, at, 0), &mut y);
            estimate(fits.fit(&y), 1, &Errors::Classical, None)
        })
        .await?;

    let (found, needed) = (Intervals::new(&slopes, &errors, df).rejection(), rows_needed(effect, k, ALPHA, target));
    let exact = |rows: usize| power(effect, rows, k, ALPHA);
    let (axis, here, curve): (_, _, Vec<_>) = match view {
        "effect" => (
            Axis::new("Effect", (0.0, 1.0)),
            effect,
            steps(0.0, 1.0, 41).into_iter().map(|effect| (effect, power(effect, n, k, ALPHA))).collect(),
        ),
        _ => {
            let most = 200.0 * (n.max(needed.unwrap_or(0).min(5000)) as f64 / 180.0).log2().ceil().max(0.0).exp2();
            (
                Axis::from_zero("Rows", most),
                n as f64,
                steps(k as f64 + 2.0, most, 60)
                    .into_iter()
                    .map(|rows| (rows.round(), exact(rows.round() as usize)))
                    .collect(),
            )
        }
    };
    let many = Plot::new(
        axis,
        Axis::new("Power", (0.0, 1.0)),
        format!("Power rises with the {view}. Here it is {}.", percent(exact(n))),
    );
    let many = many
        .ruled("wanted", (target, 0.0), Ink::Muted, Stroke::Dashed)
        .with(Mark::Line(curve, Ink::Strong, Stroke::Bold))
        .keyed("exact", Ink::Strong, Stroke::Bold);
    let reach = [-2.0, 2.0].map(|times| (here, found.share + times * found.error));
    let many = many
        .with(Mark::Segments(vec![reach], Ink::Model, Stroke::Bold))
        .with(Mark::Dot((here, found.share), Ink::Model))
        .keyed("simulated", Ink::Model, Stroke::Bold);
    let rule = |label: &str, rows: Option<usize>| {
        [
            label.into(),
            rows.map_or("over a million".into(), count),
            rows.map_or(String::new(), |rows| percent(exact(rows))),
            String::new(),
        ]
    };
    let mut rows = [
        rule("Here", Some(n)),
        rule("10 rows per predictor", Some(10 * k)),
        rule("N = mᵏ, with m = 5", Some(5usize.pow(k as u32))),
        rule(&format!("Needed for {}", level(target)), needed),
    ];
    rows[0][3] = found.to_string();
    let p = Distribution::T(df as f64).p_value(b / se, crate::numeric::Tail::Both);
    let one = scatter((about("x1", 0.0, 3.5), &columns[0]), (about("y", 0.0, 4.0), &data[0].1))
        .against_truth((0.0, effect), own);
    let point = format!(
        "Power is the chance that the 5% test finds a real effect. {} Halve the effect and you need four times the rows. The rules of thumb never ask how large it is.",
        strong("A test that finds nothing may just have too few rows.")
    );
    let plots = [(format!("{}: {}", bench.one(), p_equals(p)), one), (bench.many("Power"), many)];
    Ok(Outcome {
        plots,
        figures: vec![table(["Plan", "Rows", "Exact power", "Simulated"], rows)],
        point,
        sample: data,
        changes: Vec::new(),
    })
}

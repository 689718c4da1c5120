//! Useless predictors raise R², and a search finds "significant" ones in pure noise.

use super::bench::{Bench, Outcome};
use super::pictures::{about, line, mean, scatter, table};
use crate::document::{Change, Tab, key};
use crate::model::{Model, Repeated};
use crate::numeric::display::{counted, fixed, percent};
use crate::numeric::pace::finish;
use crate::numeric::{dot, sample};
use crate::plot::{Axis, Ink, Mark, Plot, Scale, Stroke};
use crate::select::{Criterion, Direction, Pool, Subset, stepwise};
use crate::simulate::{Draws, Process, Rate, Sample, fitted, predictors};
use crate::view::strong;

const MOST: usize = 20;
/// The slope of the one real predictor. The errors' standard deviation is 1.
const SLOPE: f64 = 1.0;

fn named(y: Vec<f64>, columns: &[Vec<f64>]) -> Sample {
    std::iter::once(("y".into(), y))
        .chain(columns.iter().zip(1..).map(|(column, number)| (format!("x{number}"), column.clone())))
        .collect()
}

async fn search(bench: &mut Bench<'_>, n: usize, k: usize) -> Result<Outcome, String> {
    let columns = predictors(bench.seed, n, k);
    let data = named(bench.draws().normals(n), &columns);
    let model = fitted(&data, true)?;
    let chosen = |y: Vec<f64>| -> Option<(Subset, f64)> {
        let pool = finish(Pool::new(&model.design, &crate::data::Values::from(y).into(), &[])).ok()?;
        let path = finish(stepwise(&pool, Direction::Forward, Criterion::P)).ok()?;
        Some((path.last()?.from.clone(), 1.0 - path.last()?.from.squares / path[0].from.squares))
    };
    let [sizes, shares] = bench
        .repeat(20 * n * k, |seed, at| {
            chosen(Draws::new(seed, at, 0).normals(n)).map_or([0.0; 2], |(own, share)| [own.terms.len() as f64, share])
        })
        .await?;

    let found = chosen(data[0].1.clone()).map(|(own, _)| own.terms).unwrap_or_default();
    let (name, x) = &data[1 + found.first().copied().unwrap_or(0)];
    let one = scatter((about(name, 0.0, 3.5), x), (about("y", 0.0, 3.5), &data[0].1))
        .against_truth((0.0, 0.0), line(&fitted(&vec![data[0].clone(), (name.clone(), x.clone())], true)?));
    let share_of = |size: usize| {
        sizes.iter().filter(|&&own| (own as usize).min(8) == size).count() as f64 / bench.goal.max(100) as f64 * 100.0
    };
    let bars = (0..=8).map(|size| [(size as f64 - 0.4, 0.0), (size as f64 + 0.4, share_of(size))]).collect::<Vec<_>>();
    let none = 0.95f64.powi(k as i32);
    let y = Axis::from_zero("% of samples", sample::range(bars.iter().map(|bar| bar[1].1).chain([100.0 * none])).1);
    let many = Plot::new(
        Axis::new("Predictors found “significant”", (-0.1, 8.1)).scaled(Scale::Whole),
        y,
        "How many predictors the search keeps, when none matters.",
    );
    let many = many.with(Mark::Bars(bars[..1].into(), Ink::Residual)).with(Mark::Bars(bars[1..].into(), Ink::Model));
    let many = many
        .with(Mark::Segments(vec![[(-0.5, 100.0 * none), (0.5, 100.0 * none)]], Ink::Strong, Stroke::Bold))
        .keyed("theory", Ink::Strong, Stroke::Bold);
    let rows = [
        ["Simulated".into(), Rate::of(sizes.len(), |at| sizes[at] > 0.0).to_string(), mean(&sizes), mean(&shares)],
        ["Theory".into(), format!("about {}", percent(1.0 - none)), String::new(), String::new()],
    ];
    let point = format!(
        "y is pure noise. Each of {} gets a 5% chance, so {} Its p-values look as good as real ones.",
        counted(k, "candidate"),
        strong("the search often finds something.")
    );
    let title = format!(
        "{}: {}",
        bench.one(),
        if found.is_empty() { "nothing is kept".into() } else { format!("{name} is “significant”") }
    );
    let changes = vec![Change::tab(Tab::Compare), Change::set(key::PART, "select")];
    Ok(Outcome {
        plots: [(title, one), (bench.many("What is kept"), many)],
        figures: vec![table(["No real effect", "Finds any", "Mean kept", "Mean R²"], rows)],
        point,
        sample: data,
        changes,
    })
}

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let story =
        bench.pick("Story", "story", &[("noise", "Add useless predictors"), ("stepwise", "Search in pure noise")]);
    let n = bench.rows(30, MOST + 4, 500);
    let k = bench.slider(
        "Predictors",
        "predictors",
        if story == "noise" { 12.0 } else { MOST as f64 },
        [1.0, MOST as f64, 1.0],
    ) as usize;
    if story == "stepwise" {
        return search(bench, n, k).await;
    }
    let columns = predictors(bench.seed, n, MOST);
    let process = Process::new(columns[0].iter().map(|x| SLOPE * x), 1.0);
    let (mut y, mut again) = (process.response(bench.draws()), vec![0.0; n]);
    let (mut fits, data) = (Repeated::new(fitted(&named(y.clone(), &columns), true)?), named(y.clone(), &columns[..k]));
    // One fit gives every smaller one: dropping a column gives back its effect. The lists are for 0 to 20 predictors.
    let found = bench
        .repeat(2 * n * MOST, |seed, at| -> [f64; 2 * MOST + 2] {
            let effects = |model: &Model| model.fit.effects.clone();
            process.fill(Draws::new(seed, at, 0), &mut y);
            process.fill(Draws::new(seed, at, 1), &mut again);
            let (own, other) = (effects(fits.fit(&y)), effects(fits.fit(&again)));
            std::array::from_fn(|at| match at.checked_sub(MOST + 1) {
                None => dot(&y, &y) - dot(&own[..=at], &own),
                Some(at) => dot(&again, &again) - 2.0 * dot(&own[..=at], &other) + dot(&own[..=at], &own),
            })
        })
        .await?;

    let (left, rows) = (found.each_ref().map(|list| sample::mean(list)), n as f64);
    let measures = |k: usize, [total, own, fresh_total, fresh]: [f64; 4]| {
        [1.0 - own / total, 1.0 - own / total * (rows - 1.0) / (rows - 1.0 - k as f64), 1.0 - fresh / fresh_total]
    };
    let simulated = |k: usize| measures(k, [left[0], left[k], left[MOST + 1], left[MOST + 1 + k]]);
    let signal = SLOPE * SLOPE * (rows - 1.0);
    let expected = |k: usize| {
        measures(k, [signal + rows - 1.0, rows - 1.0 - k as f64, signal + rows + 1.0, rows + 1.0 + k as f64])
    };
    let labels = [("R²", Ink::Model), ("adjusted", Ink::Data), ("on new data", Ink::Residual)];
    let mut many = Plot::new(
        Axis::new("Predictors, of which one is real", (1.0, MOST as f64)).scaled(Scale::Whole),
        Axis::new("", (0.0, 1.0)),
        "R² rises with each useless predictor, adjusted R² stays level, and R² on new data falls.",
    );
    for (at, (label, ink)) in labels.into_iter().enumerate() {
        let curve = |measure: &dyn Fn(usize) -> [f64; 3]| (1..=MOST).map(|k| (k as f64, measure(k)[at])).collect();
        many.marks.extend([
            Mark::Line(curve(&simulated), ink, Stroke::Bold),
            Mark::Line(curve(&expected), Ink::Strong, Stroke::Dashed),
            Mark::Dot((k as f64, simulated(k)[at]), ink),
        ]);
        many.marks.push(Mark::Label((MOST as f64 - 3.0, simulated(MOST - 3)[at] + 0.03), label.into(), ink));
    }
    let (model, x) = (fitted(&data, true)?, &columns[0]);
    let (values, share) = (model.fitted(), model.fit.r_squared().unwrap_or(0.0));
    let chase = Mark::Line(
        sample::order(x.iter().copied()).into_iter().map(|i| (x[i], values[i])).collect(),
        Ink::Model,
        Stroke::Bold,
    );
    let one = scatter((about("x1, the real predictor", 0.0, 3.2), x), (about("y", 0.0, 4.5), &data[0].1))
        .ruled("truth", (0.0, SLOPE), Ink::Strong, Stroke::Bold)
        .with(chase)
        .keyed("fit", Ink::Model, Stroke::Bold);
    let row = |label: String, [a, b, c]: [f64; 3]| [label, fixed(a, 3), fixed(b, 3), fixed(c, 3)];
    let figures = table(
        ["Over all samples", "R²", "Adjusted R²", "R² on new data"],
        [
            row("x1 alone".into(), simulated(1)),
            row(counted(k, "predictor"), simulated(k)),
            row("In theory".into(), expected(k)),
        ],
    );
    let point = format!(
        "Only x1 matters, and the rest is noise. {} Adjusted R² is not fooled, and predictions of new data get worse with each one.",
        strong("R² rises all the same, as the fit chases the errors.")
    );
    let plots = [
        (format!("{}: R² = {}", bench.one(), fixed(share, 2)), one),
        (bench.many("Three measures of fit"), many.keyed("theory", Ink::Strong, Stroke::Dashed)),
    ];
    Ok(Outcome { plots, figures: vec![figures], point, sample: data, changes: Vec::new() })
}

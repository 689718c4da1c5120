//! The plots and tables that labs share. The truth and the theory are black.

use super::bench::Bench;
use crate::numeric::display::{self, brief};
use crate::numeric::{Distribution, sample};
use crate::plot::{Axis, Handle, Ink, Mark, Plot, Point, Points, Scale, Stroke};
use crate::simulate::Rate;
use crate::view::{Block, Cell, Grid, Row};

const BINS: usize = 60;

/// `usual`, or as many times more or less by fours as shows `needed`. An axis that holds still lets a change be seen.
pub fn reach(usual: f64, needed: f64) -> f64 {
    let steps = (needed / usual).log(4.0).ceil();
    usual * 4f64.powf(if steps < 0.0 { steps + 1.0 } else { steps })
}

pub fn about(title: &str, centre: f64, reach: f64) -> Axis {
    Axis { range: (centre - reach, centre + reach), ..Axis::new(title, (0.0, 0.0)) }
}

pub fn scatter((x_axis, x): (Axis, &[f64]), (y_axis, y): (Axis, &[f64])) -> Plot {
    let description = format!("{} against {}: {}.", y_axis.title, x_axis.title, display::counted(x.len(), "point"));
    let points = Points::gather(x.len(), |i| ((x[i], y[i]), i as u32 + 1, None), (&x_axis, &y_axis), &[]);
    Plot { handle: Handle::Knobs(Vec::new()), ..Plot::new(x_axis, y_axis, description).with(Mark::Points(points)) }
}

impl Plot {
    /// A named line, by its intercept and slope.
    pub(super) fn ruled(self, label: &str, (a, b): Point, ink: Ink, stroke: Stroke) -> Self {
        self.with_line(|x| a + b * x, ink, stroke).keyed(label, ink, stroke)
    }

    pub(super) fn against_truth(self, truth: Point, fit: Point) -> Self {
        self.ruled("truth", truth, Ink::Strong, Stroke::Bold).ruled("fit", fit, Ink::Model, Stroke::Bold)
    }
}

/// The intercept and the first slope.
pub fn line(model: &crate::model::Model) -> Point {
    (model.fit.estimates[0].unwrap_or(0.0), model.fit.estimates[1].unwrap_or(0.0))
}

/// One way to estimate, and what it gave in each sample.
pub struct Series<'a> {
    pub label: &'a str,
    pub ink: Ink,
    pub values: &'a [f64],
    /// The mean and standard deviation that theory gives.
    pub theory: Option<(f64, f64)>,
}

/// Histograms that grow to meet their theoretical curves. The end bars take what lies beyond the axis.
pub fn pile(bench: &Bench, x: Axis, truth: Option<f64>, series: &[Series]) -> Plot {
    let ((low, high), mut tallest, mut marks) = (x.range, 0.0f64, Vec::new());
    let (width, full) = ((high - low) / BINS as f64, bench.goal.max(100) as f64);
    for Series { ink, values, theory, .. } in series {
        let mut counts = [0.0; BINS];
        values
            .iter()
            .filter(|value| value.is_finite())
            .for_each(|value| counts[(((value - low) / width) as usize).min(BINS - 1)] += 1.0);
        let bar =
            |(at, &count): (usize, &f64)| [(low + at as f64 * width, 0.0), (low + (at + 1) as f64 * width, count)];
        marks.push(Mark::Bars(counts.iter().enumerate().filter(|bin| *bin.1 > 0.0).map(bar).collect(), *ink));
        tallest = tallest.max(sample::range(counts).1);
        if let &Some((mean, sd)) = theory {
            let height = |x: f64| full * width * Distribution::Normal.density((x - mean) / sd) / sd;
            let curve = sample::steps(mean - 4.5 * sd, mean + 4.5 * sd, 91).into_iter().map(|x| (x, height(x)));
            marks.push(Mark::Line(curve.collect(), Ink::Strong, Stroke::Thin));
            tallest = tallest.max(1.15 * height(mean).min(full));
        }
    }
    let summary = |own: &Series| format!("{} centres on {}", own.label, brief(sample::quartiles(own.values)[1]));
    let description = format!(
        "{} in {}: {}.",
        x.title,
        display::counted(bench.samples, "sample"),
        display::listed(series.iter().map(summary))
    );
    let mut plot =
        Plot { marks, ..Plot::new(x, Axis::from_zero("", 1.08 * tallest).scaled(Scale::Hidden), description) };
    plot.legend
        .extend(series.iter().filter(|_| series.len() > 1).map(|own| (own.label.into(), own.ink, Some(Stroke::Bold))));
    plot.marks.extend(
        series.iter().filter_map(|own| Some(Mark::Dot((*own.values.get(bench.shown - 1)?, 0.03 * tallest), own.ink))),
    );
    if series.iter().any(|own| own.theory.is_some()) {
        plot = plot.keyed("theory", Ink::Strong, Stroke::Thin);
    }
    truth.into_iter().fold(plot, |plot, truth| {
        plot.with_upright(truth, Ink::Strong, Stroke::Dashed).keyed("truth", Ink::Strong, Stroke::Dashed)
    })
}

/// Estimates with their standard errors, and the multiple that makes a 95% interval.
#[derive(Clone, Copy)]
pub struct Intervals<'a> {
    pub estimates: &'a [f64],
    pub errors: &'a [f64],
    pub critical: f64,
}

impl<'a> Intervals<'a> {
    pub fn new(estimates: &'a [f64], errors: &'a [f64], df: usize) -> Self {
        Self { estimates, errors, critical: Distribution::T(df as f64).critical(0.025) }
    }

    pub fn covers(self, at: usize, value: f64) -> bool {
        (self.estimates[at] - value).abs() <= self.critical * self.errors[at]
    }

    pub fn coverage(self, truth: f64) -> Rate {
        Rate::of(self.estimates.len(), |at| self.covers(at, truth))
    }

    /// Of the hypothesis that the coefficient is 0.
    pub fn rejection(self) -> Rate {
        Rate::of(self.estimates.len(), |at| !self.covers(at, 0.0))
    }

    /// The last hundred, each marked by whether it covers the truth.
    pub fn ladder(self, x: Axis, truth: f64) -> Plot {
        let first = self.estimates.len().saturating_sub(100);
        let y = Axis::new("Sample", (first as f64 + 1.0, first as f64 + 100.0)).scaled(Scale::Whole);
        let rung = |at: usize| {
            [-1.0, 1.0].map(|side| (self.estimates[at] + side * self.critical * self.errors[at], at as f64 + 1.0))
        };
        let (hits, misses): (Vec<usize>, Vec<usize>) =
            (first..self.estimates.len()).partition(|&at| self.covers(at, truth));
        let plot = Plot::new(
            x,
            y,
            format!("Of the last {} intervals, {} miss the truth.", hits.len() + misses.len(), misses.len()),
        );
        let kinds = [("covers", hits, Ink::Data, Stroke::Thin), ("misses", misses, Ink::Model, Stroke::Bold)];
        let plot = kinds.into_iter().fold(plot, |plot, (label, rungs, ink, stroke)| {
            plot.with(Mark::Segments(rungs.into_iter().map(rung).collect(), ink, stroke)).keyed(label, ink, stroke)
        });
        plot.with_upright(truth, Ink::Strong, Stroke::Bold).keyed("truth", Ink::Strong, Stroke::Bold)
    }
}

/// A mean, with its simulation error.
pub fn mean(values: &[f64]) -> String {
    let Some(error) = sample::sd(values).map(|sd| sd / (values.len() as f64).sqrt()).filter(|error| error.is_normal())
    else {
        return brief(sample::mean(values));
    };
    let decimals = (-error.log10().floor()).clamp(0.0, 12.0) as usize;
    format!("{} ±\u{a0}{}", display::fixed(sample::mean(values), decimals), display::fixed(error, decimals))
}

pub fn spread(values: &[f64]) -> String {
    display::significant(sample::sd(values).unwrap_or(f64::NAN), 3)
}

pub fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Block {
    let row = |cells: [String; N]| Row::new(&cells[0], cells[1..].iter().map(Cell::from));
    let hint = |text: &str| {
        Cell::hinted(text, "After ± comes the simulation error: one standard error, from having only so many samples")
    };
    Grid::new("Over the samples", head.map(hint), rows.into_iter().map(row)).into()
}

/// For each way to estimate: its mean, its true spread, the spread that it claims, and how often it covers.
pub fn scorecard<'a>(truth: f64, rows: impl IntoIterator<Item = (&'a str, Intervals<'a>)>) -> Block {
    let row = |(label, own): (&str, Intervals)| {
        [
            label.into(),
            mean(own.estimates),
            spread(own.estimates),
            display::significant(sample::mean(own.errors), 3),
            own.coverage(truth).to_string(),
        ]
    };
    table(
        [&format!("True slope {}", brief(truth)), "Mean", "Spread", "Mean std. error", "Coverage"],
        rows.into_iter().map(row),
    )
}

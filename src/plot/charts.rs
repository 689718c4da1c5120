//! Pictures of one distribution.

use super::{Axis, Ink, Mark, Plot, Point, Points, Scale, Stroke, round_step};
use crate::data::RowId;
use crate::numeric::{Distribution, display, sample};

/// Round bins that include their upper edge, as R's.
#[derive(Clone, Copy, Debug)]
pub struct Bins {
    start: f64,
    width: f64,
    pub count: usize,
}

impl Bins {
    pub fn over(values: &[f64]) -> Self {
        let ((low, high), n) = (sample::extremes(values), values.len() as f64);
        let (low, high) = if low <= high { (low.max(-1e307), high.min(1e307)) } else { (0.0, 0.0) };
        let whole = values.iter().all(|value| value.fract() == 0.0);
        let rough = (high - low) / (2.4 * n.cbrt()).clamp(6.0, 60.0);
        let width = if rough > 1e-13 * high.abs() {
            round_step(if whole { rough.max(1.0) } else { rough })
        } else {
            round_step(high.abs().max(10.0) / 10.0)
        };
        // A bin for each whole number stands over that number.
        let start = if whole && width == 1.0 { low - 0.5 } else { (low / width).floor() * width };
        Self { start, width, count: Self { start, width, count: 200 }.of(high) + 1 }
    }

    pub fn of(self, value: f64) -> usize {
        (((value - self.start) / self.width - 1e-7).ceil() as usize).clamp(1, self.count) - 1
    }

    /// The lower edge of a bin. Counting in widths keeps an edge at 0 exactly there.
    pub fn edge(self, at: usize) -> f64 {
        ((2.0 * self.start / self.width).round() / 2.0 + at as f64) * self.width
    }
}

/// Also gives the bins' width.
pub fn histogram(values: &[f64], axis: impl FnOnce((f64, f64)) -> Axis) -> (Plot, f64) {
    let bins = Bins::over(values);
    let mut counts = vec![0.0; bins.count];
    values.iter().filter(|value| value.is_finite()).for_each(|&value| counts[bins.of(value)] += 1.0);
    let edge = |at: usize| bins.edge(at);
    let tallest = (0..counts.len()).fold(0, |best, at| if counts[at] > counts[best] { at } else { best });
    let x = axis((edge(0), edge(counts.len())));
    let [from, to] = [tallest, tallest + 1].map(|at| display::trimmed(edge(at), 5));
    let description = format!("Histogram of {}. The most frequent values are from {from} to {to}.", x.title);
    let bars = counts
        .iter()
        .enumerate()
        .filter(|(_, count)| **count > 0.0)
        .map(|(at, &count)| [(edge(at), 0.0), (edge(at + 1), count)]);
    (
        Plot::new(x, Axis::from_zero("Rows", counts[tallest]).scaled(Scale::Whole), description)
            .with(Mark::Bars(bars.collect(), Ink::Data)),
        bins.width,
    )
}

/// Tukey's: quartiles, and whiskers to the last values within 1.5 box lengths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoxSummary {
    pub quartiles: [f64; 3],
    pub whiskers: (f64, f64),
}

impl BoxSummary {
    pub fn of(values: &[f64]) -> Self {
        let quartiles = sample::quartiles(values);
        let reach = 1.5 * (quartiles[2] - quartiles[0]);
        Self {
            quartiles,
            whiskers: sample::range(
                values.iter().copied().filter(|x| (quartiles[0] - reach..=quartiles[2] + reach).contains(x)),
            ),
        }
    }
}

/// A horizontal box for each named group of finite values and their rows.
pub fn box_plot(x: Axis, groups: &[(String, Vec<f64>, Vec<RowId>)]) -> Plot {
    let y = Axis::labels("", groups.iter().rev().map(|group| group.0.clone()).collect());
    let (mut plot, mut outliers, mut medians) = (Plot::new(x, y, ""), Vec::new(), Vec::new());
    for (at, (name, values, rows)) in groups.iter().rev().enumerate().filter(|(_, group)| !group.1.is_empty()) {
        let (BoxSummary { quartiles: [first, median, third], whiskers: (low, high) }, y) =
            (BoxSummary::of(values), at as f64);
        plot.marks.extend([
            Mark::Segments(vec![[(low, y), (first, y)], [(third, y), (high, y)]], Ink::Data, Stroke::Thin),
            Mark::Bars(vec![[(first, y - 0.25), (third, y + 0.25)]], Ink::Data),
            Mark::Segments(vec![[(median, y - 0.25), (median, y + 0.25)]], Ink::Data, Stroke::Bold),
        ]);
        outliers.extend(
            values.iter().zip(rows).filter(|(x, _)| !(low..=high).contains(*x)).map(|(&x, &row)| ((x, y), row, None)),
        );
        medians.push(format!("{name} {}", display::brief(median)));
    }
    plot.description = format!("Box plot of {}. Median: {}.", plot.x.title, display::listed(medians));
    let points = Points::gather(outliers.len(), |i| outliers[i], (&plot.x, &plot.y), &[]);
    plot.with(Mark::Points(points))
}

/// Lines of `stem | leaves`, with a key.
pub fn stem_and_leaf(values: &[f64]) -> String {
    let (low, high) = sample::extremes(values);
    let per_line = round_step(((high - low) / (4.0 * (values.len() as f64).log10() + 4.0)).max(1e-300));
    // A line holds 2, 5 or 10 different leaves.
    let unit = 10f64.powf((per_line / 1.5).log10().floor());
    let leaves_per_line = (per_line / unit).round().max(1.0) as i64;
    let rounded: Vec<i64> = sample::sorted(values.to_vec()).iter().map(|value| (value / unit).round() as i64).collect();
    let line_of = |value: i64| if value < 0 { value / leaves_per_line - 1 } else { value / leaves_per_line };
    let (Some(&first), Some(&last)) = (rounded.first(), rounded.last()) else { return String::new() };
    let line = |line: i64| {
        let stem = if line < 0 {
            format!("−{}", -(line + 1) * leaves_per_line / 10)
        } else {
            (line * leaves_per_line / 10).to_string()
        };
        let leaves: Vec<String> = rounded
            .iter()
            .filter(|&&value| line_of(value) == line)
            .map(|value| (value.abs() % 10).to_string())
            .collect();
        let more =
            leaves.len().checked_sub(40).filter(|&more| more > 0).map(|more| format!(" +{}", display::count(more)));
        format!("{stem:>4} | {}{}\n", leaves[..leaves.len().min(40)].concat(), more.unwrap_or_default())
    };
    format!(
        "{}\n   1 | 2 stands for {}",
        (line_of(first)..=line_of(last)).map(line).collect::<String>(),
        display::brief(12.0 * unit)
    )
}

/// A distribution's curve, with the area shaded over each of `shaded` and a labelled line at each of `marks`.
pub fn density(distribution: Distribution, shaded: &[(f64, f64)], marks: &[(f64, String, Ink)]) -> Plot {
    let far = distribution.critical(0.01) * 1.5;
    // A statistic far out is drawn at the edge, so that the curve keeps its shape.
    let reach = marks.iter().map(|mark| 1.1 * mark.0.abs()).fold(far, f64::max).min(2.2 * far);
    let low = if distribution.is_symmetric() { -reach } else { 0.0 };
    let curve = |from: f64, to: f64| {
        sample::steps(from, to, 161)
            .into_iter()
            .map(|x| (x, distribution.density(if x == 0.0 { reach * 1e-6 } else { x })))
    };
    let top = sample::range(curve(low, reach).skip(4).map(|point| point.1)).1 * 1.2;
    let x = Axis { range: (low, reach), ..Axis::new(distribution.to_string(), (0.0, 0.0)) };
    let description =
        format!("The {distribution} distribution, marked at {}.", display::listed(marks.iter().map(|mark| &mark.1)));
    let mut plot = Plot::new(x, Axis::from_zero("", top).scaled(Scale::Hidden), description);
    for (from, to) in shaded.iter().map(|(from, to)| (from.max(low), to.min(reach))).filter(|(from, to)| from < to) {
        let outline: Vec<Point> = curve(from, to).chain([(to, 0.0), (from, 0.0)]).collect();
        plot.marks.push(Mark::Area(outline, Ink::Model, 0.3));
    }
    plot.marks.push(Mark::Line(curve(low, reach).collect(), Ink::Strong, Stroke::Thin));
    for (value, label, ink) in marks {
        let (x, main) = (value.clamp(low * 0.99, reach * 0.99), *ink == Ink::Model);
        let (height, stroke) = if main { (0.8 * top, Stroke::Bold) } else { (0.42 * top, Stroke::Dashed) };
        let label = if value.abs() <= reach {
            label.clone()
        } else if *value > 0.0 {
            format!("{label} →")
        } else {
            format!("← {label}")
        };
        plot.marks
            .extend([Mark::Line(vec![(x, 0.0), (x, height)], *ink, stroke), Mark::Label((x, height), label, *ink)]);
    }
    plot
}

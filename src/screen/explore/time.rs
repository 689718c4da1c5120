//! The chosen variable over time.

use super::Sample;
use crate::data::Kind;
use crate::document::key;
use crate::numeric::{display, sample};
use crate::plot::{Axis, Ink, Mark, Plot, Point, Points, Scale, Stroke};
use crate::screen::sidebar;
use crate::view::{Block, Card, Control};

/// A longer series is drawn through the lowest and the highest value of each of this many runs, which looks the same.
const RUNS: usize = 800;

fn outline(series: &[Point]) -> Vec<Point> {
    let extremes = |run: &[Point]| {
        let (low, high) = sample::range(run.iter().map(|point| point.1));
        [(run[0].0, low), (run[run.len() - 1].0, high)]
    };
    if series.len() <= 4 * RUNS {
        series.to_vec()
    } else {
        series.chunks(series.len() / RUNS).flat_map(extremes).collect()
    }
}

pub fn card(sample: &Sample) -> Option<Card> {
    let (subject, table) = (sample.subject, sample.subject.table);
    let column = std::iter::once(sample.chosen)
        .chain(sample.columns.iter().copied())
        .find(|column| column.kind == Kind::Number)?;
    let declared = subject.document.time();
    let time = declared
        .map_or_else(|| table.columns.iter().find(|column| column.kind == Kind::Date), |name| table.column(name));
    let when = |row: u32| time.map_or(table.ids[row as usize].into(), |time| time.values[row as usize]);
    let rows: Vec<u32> = sample::order(sample.rows.iter().map(|&row| when(row)))
        .into_iter()
        .map(|at| sample.rows[at])
        .filter(|&row| when(row).is_finite())
        .collect();
    let series: Vec<Point> = rows.iter().map(|&row| (when(row), column.values[row as usize])).collect();
    let span = (series.first()?.0, series.last()?.0);
    let x = time.map_or_else(|| Axis::new("Row", span).scaled(Scale::Whole), |time| Axis::of(time, span));
    let (low, high) = sample::range(series.iter().map(|point| point.1));
    let description = format!(
        "{} in order of {}, between {} and {}.",
        column.title(),
        x.title,
        display::brief(low),
        display::brief(high)
    );
    let mut plot = Plot::new(x, Axis::of(column, (low, high)), description).with(Mark::Line(
        outline(&series),
        Ink::Data,
        Stroke::Thin,
    ));
    if series.len() <= 300 {
        plot.marks.push(Mark::Points(Points::gather(
            series.len(),
            |i| (series[i], table.ids[rows[i] as usize], None),
            (&plot.x, &plot.y),
            &[],
        )));
    }
    let numbers = table.columns.iter().filter(|column| column.kind == Kind::Number).map(|column| column.name.as_str());
    let controls = vec![Control::names("Series", key::VARIABLE, &column.name, numbers), sidebar::time_choice(subject)];
    let title = if time.is_some() || declared.is_some() { "Over time" } else { "In the order of the rows" };
    Some(Card::new("time", title, vec![Block::Controls(controls), Block::Plot(plot, crate::view::Height::Tall)]))
}

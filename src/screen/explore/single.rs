//! One variable's distribution, overall and by group.

use super::{MOST_GROUPS, Sample, summary};
use crate::data::Column;
use crate::document::key;
use crate::numeric::display::{self, shortened};
use crate::numeric::sample;
use crate::plot::{Axis, Bins, Ink, Mark, Plot, Scale, box_plot, histogram};
use crate::view::{Block, Card, Cell, Control, Figure, Grid, Height, Row, What};

const MOST_LISTED: usize = 60;

type Groups = [(String, Vec<u32>)];

/// What a frequency table counts: the labels of its classes, and the class of a value.
fn classes<'a>(column: &'a Column, values: &[f64]) -> (Vec<String>, Box<dyn Fn(f64) -> usize + 'a>) {
    if let Some(levels) = column.levels() {
        return (levels.to_vec(), Box::new(|code| code as usize));
    }
    if let Some(few) = column.few_distinct(MOST_GROUPS) {
        return (
            few.iter().map(|&value| column.text(value)).collect(),
            Box::new(move |value| few.partition_point(|&other| other < value)),
        );
    }
    let bins = Bins::over(values);
    let edge = |at: usize| {
        if column.kind == crate::data::Kind::Date {
            column.text(bins.edge(at))
        } else {
            display::trimmed(bins.edge(at), 12)
        }
    };
    let label = |at: usize| format!("{}{} to {}", if at == 0 { "" } else { "over " }, edge(at), edge(at + 1));
    ((0..bins.count).map(label).collect(), Box::new(move |value| bins.of(value)))
}

/// The table, and each listed class with its count.
fn frequencies(
    column: &Column,
    values: &[f64],
    groups: &Groups,
    figure: &Figure,
) -> (Vec<Block>, Vec<(String, usize)>) {
    let (labels, class) = classes(column, values);
    let tally = |values: &[f64]| {
        let mut counts = vec![0; labels.len()];
        values.iter().filter(|value| value.is_finite()).for_each(|&value| counts[class(value)] += 1);
        counts
    };
    let (counts, by_group) =
        (tally(values), groups.iter().map(|(_, rows)| tally(&column.values.at(rows))).collect::<Vec<_>>());
    let mut listed: Vec<usize> = (0..labels.len()).filter(|&at| counts[at] > 0 || !column.is_category()).collect();
    let remark = (listed.len() > MOST_LISTED && column.is_category()).then(|| {
        let remark = format!("The {MOST_LISTED} most frequent of {}.", display::counted(listed.len(), "level"));
        listed.sort_by_key(|&at| std::cmp::Reverse(counts[at]));
        listed.truncate(MOST_LISTED);
        Block::Aside(remark)
    });
    let (mut so_far, count) = (0, |count: usize| Cell::count(count).why(figure.clone().given([count as f64])));
    let share = |count: usize| {
        let (part, whole) = (count as f64, values.len() as f64);
        Cell::from(format!("{}%", display::fixed(100.0 * part / whole, 1)))
            .why(figure.its(What::Share).given([part, whole]))
    };
    let row = |&at: &usize| {
        so_far += counts[at];
        Row::new(
            &labels[at],
            [count(counts[at]), share(counts[at]), share(so_far)]
                .into_iter()
                .chain(by_group.iter().map(|counts| count(counts[at]))),
        )
    };
    let head = [&column.name[..], "Rows", "Share", "Cumulative"]
        .into_iter()
        .chain(groups.iter().map(|(label, _)| &label[..]))
        .map(|text| shortened(text, 18));
    let grid = Grid::new(&format!("Frequencies of {}", column.name), head, listed.iter().map(row));
    (
        std::iter::once(grid.into()).chain(remark).collect(),
        listed.iter().map(|&at| (labels[at].clone(), counts[at])).collect(),
    )
}

fn bar_chart(column: &Column, counts: &[(String, usize)]) -> Plot {
    let x =
        Axis::from_zero("Rows", counts.iter().map(|(_, count)| *count).max().unwrap_or(0) as f64).scaled(Scale::Whole);
    let y = Axis::labels(column.title(), counts.iter().rev().map(|(label, _)| label.clone()).collect());
    let bars = counts
        .iter()
        .rev()
        .enumerate()
        .map(|(at, (_, count))| [(0.0, at as f64 - 0.35), (*count as f64, at as f64 + 0.35)]);
    let description = format!(
        "Rows at each level of {}: {}.",
        column.name,
        display::listed(counts.iter().map(|(label, count)| format!("{label} {count}")))
    );
    Plot::new(x, y, description).with(Mark::Bars(bars.collect(), Ink::Data))
}

pub fn cards(sample: &Sample) -> Vec<Card> {
    let (column, table, settings) = (sample.chosen, sample.subject.table, sample.subject.settings());
    let groupings = || {
        table.columns.iter().filter(|other| {
            other.name != column.name
                && other.few_distinct(MOST_GROUPS).is_some_and(|few| 2 * few.len() <= table.rows())
        })
    };
    let by = groupings().find(|other| other.name == settings.get(key::BY));
    let groups = by.and_then(|by| super::groups(by, &sample.rows)).unwrap_or_default();
    let options =
        std::iter::once(("", "None")).chain(groupings().map(|other| (other.name.as_str(), other.name.as_str())));
    let controls = vec![
        Control::names("Variable", key::VARIABLE, &column.name, table.names()),
        Control::select("By group", key::BY, settings.get(key::BY), options),
    ];
    let (mut blocks, values) =
        (vec![Block::Controls(controls)], column.values.at(&Sample::complete(column, &sample.rows)));
    if values.is_empty() {
        blocks.push(Block::neutral(format!("{} has no values in these rows.", column.name)));
        return vec![Card::new("variable", "One variable", blocks).wide()];
    }
    let (frequencies, counts) = frequencies(column, &values, &groups, &sample.figure(What::Tally, column, 0));
    if column.is_category() {
        blocks.push(Block::plot(bar_chart(column, &counts)));
    } else {
        let all = [(String::new(), sample.rows.clone())];
        let complete = |(label, rows): &(String, Vec<u32>)| {
            let rows = Sample::complete(column, rows);
            (label.clone(), column.values.at(&rows), sample.ids(&rows))
        };
        let boxes: Vec<_> = if groups.is_empty() { &all[..] } else { &groups }.iter().map(complete).collect();
        let boxes = box_plot(Axis::of(column, sample::extremes(&values)), &boxes);
        blocks.push(Block::plot(histogram(&values, |range| Axis::of(column, range)).0));
        blocks.push(Block::Plot(boxes, if groups.len() > 4 { Height::Usual } else { Height::Short }));
    }
    let mut cards = vec![
        Card::new("variable", "One variable", blocks),
        Card::new("frequencies", format!("Frequencies of {}", column.name), frequencies),
    ];
    cards.extend(by.filter(|_| !column.is_category()).map(|by| {
        let title = format!("{} by {}", column.name, by.name);
        let grid = Grid::new(
            &title,
            summary::head(&by.name),
            groups.iter().zip(1..).map(|((label, rows), at)| {
                summary::row(label.into(), column, rows, &sample.figure(What::Count, column, at))
            }),
        );
        Card::new("groups", title, vec![grid.into()]).wide()
    }));
    cards
}

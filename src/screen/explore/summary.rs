//! Summary statistics.

use super::Sample;
use crate::data::{Column, Kind};
use crate::document::{Change, key};
use crate::numeric::display::{self, counted};
use crate::numeric::pace::pause;
use crate::numeric::{finite, sample};
use crate::view::{Action, Block, Card, Cell, Figure, Grid, Row, What};

pub fn head(first: &str) -> [Cell; 10] {
    let quartile = "By interpolation, as R’s default and Excel’s QUARTILE.INC";
    let hints = [
        (first, ""),
        ("n", "Rows with a value"),
        ("Missing", ""),
        ("Mean", ""),
        ("SD", "Standard deviation, dividing by n − 1"),
        ("Min", ""),
        ("Q1", quartile),
        ("Median", ""),
        ("Q3", quartile),
        ("Max", ""),
    ];
    hints.map(|(text, hint)| Cell::hinted(text, hint))
}

/// `count` is the figure of the first cell.
pub fn row(heading: Cell, column: &Column, rows: &[u32], count: &Figure) -> Row {
    let figures = [What::Count, What::Missing, What::Mean, What::Sd].map(|what| count.its(what));
    let figures =
        figures.into_iter().chain([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| count.its(What::Quartile).given([share])));
    statistics(heading, column, rows).why(figures.take(if column.kind == Kind::Number { 9 } else { 2 }))
}

fn statistics(heading: Cell, column: &Column, rows: &[u32]) -> Row {
    let mut values = column.values.at(rows);
    values.retain(|value| value.is_finite());
    let counts = [Cell::count(values.len()), Cell::count(rows.len() - values.len()).flag(values.len() < rows.len())];
    if let Some(levels) = column.levels() {
        let frequencies = column.frequencies(rows);
        let most = (0..levels.len()).rev().max_by_key(|&code| frequencies[code]).filter(|&code| frequencies[code] > 1);
        let most = most.map(|code| {
            format!("; most often {} ({})", display::shortened(&levels[code], 30), display::count(frequencies[code]))
        });
        let remark = format!(
            "{}{}",
            counted(frequencies.iter().filter(|&&count| count > 0).count(), "level"),
            most.unwrap_or_default()
        );
        return Row::new(heading, counts.into_iter().chain([remark.into()]));
    }
    let ((low, high), [first, median, third]) = (sample::extremes(&values), sample::quartiles(&values));
    let is_date = column.kind == Kind::Date;
    // More digits than usual, so that a year or a price keeps its own.
    let shown = |value: f64| {
        finite(value)
            .map_or(display::NONE.into(), |value| {
                if is_date {
                    column.brief(value)
                } else {
                    display::trimmed(value, if value.abs() < 1000.0 { 4 } else { 6 })
                }
            })
            .into()
    };
    let mean = shown(sample::mean(&values));
    let sd = sample::sd(&values).map_or(display::NONE.into(), |sd| {
        format!("{}{}", display::trimmed(sd, if sd < 1000.0 { 4 } else { 5 }), if is_date { " days" } else { "" })
    });
    Row::new(heading, counts.into_iter().chain([mean, sd.into()]).chain([low, first, median, third, high].map(shown)))
}

pub async fn card(sample: &Sample<'_>) -> Card {
    let columns = &sample.subject.table.columns;
    let ((range, pages), mut rows) = (Block::pages(sample.subject.settings(), columns.len(), 15), Vec::new());
    for column in &columns[range.clone()] {
        pause("Summarizing", rows.len(), range.len()).await;
        let choose =
            Action::new(&column.name, [Change::set(key::VARIABLE, &column.name), Change::set(key::FOCUS, "variable")]);
        rows.push(row(
            Cell { hint: column.title(), ..Cell::doing(choose) },
            column,
            &sample.rows,
            &sample.figure(What::Count, column, 0),
        ));
    }
    let title = format!("Summary of {}", counted(sample.rows.len(), "row"));
    Card::new(
        "summary",
        title,
        std::iter::once(Grid::new("Summary statistics", head("Variable"), rows).into()).chain(pages).collect(),
    )
    .wide()
}

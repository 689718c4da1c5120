//! Typeset tables, and a window on the data sheet.

use super::{Action, Block, Figure, What};
use crate::data::RowId;
use crate::model::Estimate;
use crate::numeric::display;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    /// Invisible text after it, which lines up the decimal points of a column.
    pub pad: String,
    pub hint: String,
    pub action: Option<Action>,
    pub figure: Option<Figure>,
    /// Past a rule of thumb.
    pub flagged: bool,
    /// A tint, from −1 to 1.
    pub shade: Option<f64>,
    /// A picture of an interval: its low end, estimate and high end from −1 to 1, where the line at 0 is no effect.
    pub whisker: Option<[f64; 3]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The first is the row's heading. If there are too few, the last spans the rest.
    pub cells: Vec<Cell>,
    /// The data row that it shows.
    pub id: Option<RowId>,
    pub muted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub name: String,
    pub head: Vec<Cell>,
    pub rows: Vec<Row>,
    /// Cells hold words, and so line up on the left.
    pub wordy: bool,
    /// In the type of a program's output.
    pub printed: bool,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

pub(super) fn is_shown(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

impl Cell {
    /// Has no effect on a cell that shows no number.
    pub fn why(self, figure: impl Into<Figure>) -> Self {
        Self { figure: is_shown(&self.text).then(|| figure.into()), ..self }
    }

    pub fn number(value: impl Into<Option<f64>>) -> Self {
        display::optional(value.into()).into()
    }

    pub fn count(count: usize) -> Self {
        display::count(count).into()
    }

    pub fn p(p: impl Into<Option<f64>>) -> Self {
        p.into().map_or(display::NONE.into(), display::p_value).into()
    }

    pub fn interval(interval: Option<(f64, f64)>) -> Self {
        interval.map_or(display::NONE.into(), |(low, high)| display::interval(low, high)).into()
    }

    /// Tinted by its size unless it lies on a matrix's diagonal.
    pub fn correlation(r: Option<f64>, tinted: bool) -> Self {
        Self {
            shade: Some(r.filter(|_| tinted).unwrap_or(0.0)),
            ..r.map_or(display::NONE.into(), |r| display::fixed(r, 3)).into()
        }
    }

    pub fn hinted(text: impl Into<String>, hint: &str) -> Self {
        Self { hint: hint.into(), ..Self::from(text) }
    }

    pub fn flag(self, flagged: bool) -> Self {
        Self { flagged, ..self }
    }

    pub fn doing(action: Action) -> Self {
        Self { action: Some(action.clone()), ..action.label.into() }
    }

    /// How many characters follow the units digit, if it is a plain number.
    fn fraction(&self) -> Option<usize> {
        let plain = !self.text.is_empty() && self.text.chars().all(|c| c.is_ascii_digit() || "−,.".contains(c));
        plain.then(|| self.text.find('.').map_or(0, |point| self.text.len() - point))
    }
}

impl Row {
    pub fn new(heading: impl Into<Cell>, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { cells: std::iter::once(heading.into()).chain(cells).collect(), ..Self::default() }
    }

    /// What the cells after the heading show, in order. A remark shows nothing.
    pub fn why<F: Into<Figure>>(mut self, figures: impl IntoIterator<Item = F>) -> Self {
        if !(self.muted && self.cells.len() == 2) {
            self.cells[1..].iter_mut().zip(figures).for_each(|(cell, figure)| *cell = std::mem::take(cell).why(figure));
        }
        self
    }

    /// A correlation with its t, p and interval.
    pub fn correlation(heading: &str, test: Option<Estimate>, figure: &Figure) -> Self {
        let cells = |test: Estimate| {
            [display::fixed(test.value, 3).into(), Cell::number(test.t), Cell::p(test.p), Cell::interval(test.interval)]
        };
        test.map_or_else(
            || Self::remark(heading, "One of the two does not vary."),
            |test| {
                Self::new(heading, cells(test))
                    .why([What::Correlation, What::T, What::P, What::Interval].map(|what| figure.its(what)))
            },
        )
    }

    /// A quiet row with a remark in place of its numbers.
    pub fn remark(heading: impl Into<Cell>, remark: impl ToString) -> Self {
        Self { muted: true, ..Self::new(heading, [remark.to_string().into()]) }
    }
}

impl Grid {
    pub fn new<H: Into<Cell>>(
        name: &str,
        head: impl IntoIterator<Item = H>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let mut grid = Self {
            name: name.into(),
            head: head.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
            ..Self::default()
        };
        for column in 1..grid.head.len() {
            let longest = grid.rows.iter().filter_map(|row| row.cells.get(column)?.fraction()).max().unwrap_or(0);
            for cell in grid.rows.iter_mut().filter_map(|row| row.cells.get_mut(column)) {
                let own = cell.fraction().unwrap_or(longest);
                cell.pad = (own..longest).map(|at| if at == 0 { '.' } else { '0' }).collect();
            }
        }
        grid
    }

    /// Estimates with stars over standard errors in brackets, lined up on their decimal points all the same.
    pub fn journal<H: Into<Cell>>(
        name: &str,
        head: impl IntoIterator<Item = H>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let mut grid = Self::new(name, head, rows);
        let tail = |cell: &Cell| match cell.figure {
            Some(_) => {
                cell.text.find('.').map_or(cell.text.len() - cell.text.trim_end_matches(['*', ')']).len(), |point| {
                    cell.text[point..].chars().count()
                })
            }
            None if cell.text == display::NONE => 3,
            // Words stand under the heading.
            None => usize::MAX,
        };
        for column in 1..grid.head.len() {
            let longest =
                grid.rows.iter().map(|row| tail(&row.cells[column])).filter(|&tail| tail < 12).max().unwrap_or(0);
            grid.rows
                .iter_mut()
                .for_each(|row| row.cells[column].pad = "0".repeat(longest.saturating_sub(tail(&row.cells[column]))));
        }
        grid
    }
}

impl From<Grid> for Block {
    fn from(grid: Grid) -> Self {
        Self::Grid(grid)
    }
}

//! Notes and totals at the foot of a table.

use super::cells::{Look, is_remark, is_total, look};
use super::gathered::Gathered;
use super::numbers::{self, Mark};
use crate::numeric::sample;

const MOST: usize = 40;

/// The last rows of a table being read.
pub struct Foot<'a> {
    pub columns: &'a [Gathered],
    pub valued: &'a [bool],
    /// The first row after the last blank line.
    pub after_blank: Option<usize>,
    /// The last row that had as many cells as the header.
    pub last_full: usize,
}

impl Foot<'_> {
    fn cells(&self, row: usize) -> Vec<String> {
        self.columns.iter().map(|column| column.text(row)).collect()
    }

    pub fn describe(&self, row: usize) -> String {
        self.cells(row).into_iter().find(|cell| !cell.is_empty()).unwrap_or_default()
    }

    /// How many rows at the end are not data.
    pub fn rows(&self) -> usize {
        let rows = self.columns.first().map_or(0, |column| column.cells.len());
        let mut end = rows;
        // A line that continues a note is not marked as one, so plain text counts if a note stands above it.
        for row in (rows.saturating_sub(MOST).max(1)..rows).rev() {
            let cells = self.cells(row);
            if self.is_note(row, &cells) || self.is_summary(row, &cells) {
                end = row;
            } else if self.values(&cells) > 0 || !self.valued.contains(&true) {
                break;
            }
        }
        rows - end
    }

    fn values(&self, cells: &[String]) -> usize {
        cells.iter().zip(self.valued).filter(|(cell, valued)| **valued && look(cell) == Look::Value).count()
    }

    fn is_note(&self, row: usize, cells: &[String]) -> bool {
        let Some(first) = cells.iter().position(|cell| !cell.is_empty()) else { return false };
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        let (values, set_apart) = (self.values(cells), self.after_blank.is_some_and(|start| start <= row));
        let remark = is_remark(&cells[first]) && (self.valued[first] || !is_remark(&self.columns[first].text(0)));
        let lone = filled == 1 && cells.len() > 1 && (row > self.last_full || self.valued[first] && first == 0);
        let sparse = values == 0 && (self.valued.contains(&true) || filled < cells.len());
        let labelled = (cells[first].ends_with(':')
            || remark && (self.valued[first] || set_apart || row > self.last_full))
            && filled <= 2;
        (look(&cells[first]) == Look::Word || remark) && (labelled || sparse && (remark || set_apart || lone))
    }

    /// Labelled as a total, or unlabelled and equal to the sums above it.
    fn is_summary(&self, row: usize, cells: &[String]) -> bool {
        let Some(first) = cells.iter().position(|cell| look(cell) != Look::Blank) else { return false };
        let number = |text: &str| numbers::read(text).map(|number| number.value(Mark::Point));
        let above = |column: &Gathered| -> Vec<f64> {
            (0..row)
                .filter_map(|above| {
                    Some(column.cells[above]).filter(|cell| !cell.is_nan()).or_else(|| number(&column.text(above)))
                })
                .collect()
        };
        if is_total(&cells[first]) {
            // "Average" may be one of a column's ordinary labels: then it comes up again, or its numbers are no means.
            let is_no_mean = |(column, cell): (&Gathered, &String)| {
                let values = above(column);
                Some((number(cell)? - sample::mean(&values)).abs() > 0.25 * sample::sd(&values)?)
            };
            let is_rating = cells[first].eq_ignore_ascii_case("average")
                && (0..row).all(|above| look(&self.columns[first].text(above)) == Look::Word)
                && self.columns[first].texts().len() <= row
                && self.columns.iter().zip(cells).filter_map(is_no_mean).any(|differs| differs);
            return !is_rating
                && !(row.saturating_sub(500)..row).any(|above| self.columns[first].text(above) == cells[first]);
        }
        let sums_up = |(column, cell): (&Gathered, &String)| {
            let (total, sum): (f64, f64) = (number(cell)?, above(column).iter().sum());
            Some(total != 0.0 && (total - sum).abs() <= 1e-6 * sum.abs())
        };
        let agreeing = || {
            self.columns
                .iter()
                .zip(cells)
                .map_while(|pair| sums_up(pair).unwrap_or(true).then(|| usize::from(number(pair.1).is_some())))
        };
        row > 3 && agreeing().count() == cells.len() && agreeing().sum::<usize>() >= if first > 0 { 1 } else { 2 }
    }
}

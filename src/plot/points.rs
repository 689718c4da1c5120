//! Rows as points. Large data is merged cell by cell, so every row counts and outliers stay where they are.

use super::{Axis, Point};
use crate::data::RowId;
use serde::{Deserialize, Serialize};

const MOST_DRAWN: usize = 20_000;
/// Cells across and down.
pub(super) const CELLS: (usize, usize) = (220, 140);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Points {
    pub places: Vec<Point>,
    /// For a merged point, one of its rows.
    pub rows: Vec<RowId>,
    /// Empty if there are no groups.
    pub groups: Vec<u8>,
    /// How many rows each point stands for; empty if none were merged.
    pub counts: Vec<u32>,
    /// Shown, but not part of the fit.
    pub excluded: bool,
}

impl Points {
    /// `point(i)` gives the i-th of `n` points' place, row and group. Rows in `keep` stay points of their own.
    pub fn gather(
        n: usize,
        point: impl Fn(usize) -> (Point, RowId, Option<u8>),
        (x, y): (&Axis, &Axis),
        keep: &[RowId],
    ) -> Self {
        Self::merged(n, point, (x, y), keep, 1)
    }

    /// The same for a thumbnail, which has room for fewer points.
    pub fn sketch(n: usize, point: impl Fn(usize) -> (Point, RowId, Option<u8>), axes: (&Axis, &Axis)) -> Self {
        Self::merged(n, point, axes, &[], 3)
    }

    fn merged(
        n: usize,
        point: impl Fn(usize) -> (Point, RowId, Option<u8>),
        (x, y): (&Axis, &Axis),
        keep: &[RowId],
        coarseness: usize,
    ) -> Self {
        let cells = (CELLS.0 / coarseness, CELLS.1 / coarseness);
        let mut points = Self::default();
        let is_drawn = |((x, y), ..): &(Point, RowId, Option<u8>)| x.is_finite() && y.is_finite();
        if n <= MOST_DRAWN / coarseness.pow(2) {
            (0..n).map(point).filter(is_drawn).for_each(|point| points.push(point));
            return points;
        }
        let per_unit = (cells.0 as f64 / (x.range.1 - x.range.0), cells.1 as f64 / (y.range.1 - y.range.0));
        // Adding 2⁵² leaves a whole number in the low bits, and is far quicker than a cast in WebAssembly.
        let step = |value: f64, axis: &Axis, per_unit: f64, cells: usize| {
            let place = ((value - axis.range.0) * per_unit - 0.5).clamp(0.0, cells as f64 - 1.0);
            ((place + (1u64 << 52) as f64).to_bits() as u32 as usize).min(cells - 1)
        };
        let mut kept: Vec<RowId> = keep.iter().copied().take(MOST_DRAWN).collect();
        kept.sort_unstable();
        // Each cell's count, and its point.
        let mut grid = vec![(0u32, 0u32); cells.0 * cells.1];
        for i in 0..n {
            let point @ (place, row, group) = point(i);
            let slot =
                &mut grid[step(place.1, y, per_unit.1, cells.1) * cells.0 + step(place.0, x, per_unit.0, cells.0)];
            if !is_drawn(&point) {
                continue;
            }
            if !kept.is_empty() && kept.binary_search(&row).is_ok() {
                points.push(point);
                continue;
            }
            if slot.0 == 0 {
                slot.1 = points.rows.len() as u32;
                points.push(point);
            } else if let Some(group) = group.filter(|_| row.wrapping_mul(0x9e37_79b9) < u32::MAX / (slot.0 + 1)) {
                // Each of a cell's rows is as likely to give it its colour, even in a file sorted by group.
                points.groups[slot.1 as usize] = group;
            }
            slot.0 += 1;
        }
        points.counts = vec![1; points.rows.len()];
        grid.into_iter().filter(|slot| slot.0 > 0).for_each(|(count, at)| points.counts[at as usize] = count);
        points
    }

    #[inline(never)]
    fn push(&mut self, (place, row, group): (Point, RowId, Option<u8>)) {
        self.places.push(place);
        self.rows.push(row);
        self.groups.extend(group);
    }

    /// Whether there are too many to draw one by one.
    pub fn is_dense(&self) -> bool {
        !self.excluded && (self.rows.len() > 1000 || !self.counts.is_empty())
    }

    /// The count of the fullest merged point, or more.
    pub fn fullest(&self) -> u32 {
        self.counts.iter().copied().max().unwrap_or(1).max(30)
    }

    /// The opacity of a merged point.
    pub fn shade(&self, at: usize, fullest: u32) -> Option<f32> {
        self.counts.get(at).map(|&count| 0.25 + 0.7 * ((count as f32).ln() / (fullest as f32).ln()).powi(2))
    }

    /// In pixels, for text of this size.
    pub fn radius(&self, font: f64) -> f64 {
        font * (0.62 - 0.128 * (self.rows.len().max(10) as f64).log10()).clamp(0.15, 0.42)
    }
}

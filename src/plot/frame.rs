//! Where a plot lies on its surface: the one transform for drawing and for hit testing.

use super::{Axis, Plot, Point, Scale};
use crate::data::RowId;
use crate::numeric::display::{abridged, tidied};
use crate::numeric::finite;

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub size: (f64, f64),
    pub font: f64,
    /// The top left and bottom right of the area inside the axes.
    pub corners: [Point; 2],
    pub x: Axis,
    pub y: Axis,
    pub x_ticks: Vec<(f64, String)>,
    pub y_ticks: Vec<(f64, String)>,
}

/// Measuring text through the page is slow, and figures all have about this width.
pub(super) fn text_width(text: &str, font: f64) -> f64 {
    0.6 * font * text.chars().count() as f64
}

fn widest(ticks: &[(f64, String)], font: f64) -> f64 {
    ticks.iter().map(|(_, label)| text_width(label, font)).fold(0.0, f64::max)
}

impl Frame {
    pub fn new(x: Axis, y: Axis, size: (f64, f64), font: f64) -> Self {
        let (top, bottom) = (0.6 * font, size.1 - if x.scale == Scale::Hidden { 0.6 } else { 1.8 } * font);
        let spacing = if matches!(y.scale, Scale::Labels(_)) { 1.2 } else { 2.6 };
        let mut y_ticks = y.ticks(((bottom - top) / (spacing * font)) as usize);
        if let Scale::Labels(_) = y.scale {
            y_ticks.iter_mut().for_each(|(_, label)| *label = abridged(label, 14));
        }
        let (left, right) = (widest(&y_ticks, font) + 0.7 * font, size.0 - 0.6 * font);
        let room = |ticks: &[(f64, String)]| match ticks {
            [first, second, ..] => (second.0 - first.0) / (x.range.1 - x.range.0) * (right - left),
            _ => right - left,
        };
        let mut x_ticks = x.ticks(((right - left) / (3.6 * font)) as usize);
        if let Scale::Labels(_) = x.scale {
            let letters = ((room(&x_ticks) / text_width("0", font)) as usize).max(3);
            x_ticks.iter_mut().for_each(|(_, label)| *label = abridged(label, letters));
        } else {
            let fitting = (2..=x_ticks.len())
                .rev()
                .map(|most| x.ticks(most))
                .find(|ticks| widest(ticks, font) + font < room(ticks));
            x_ticks = if widest(&x_ticks, font) + font < room(&x_ticks) {
                x_ticks
            } else {
                fitting.unwrap_or_else(|| x.ticks(1))
            };
        }
        Self {
            size,
            font,
            corners: [(left, top), (right.max(left + 1.0), bottom.max(top + 1.0))],
            x,
            y,
            x_ticks,
            y_ticks,
        }
    }

    pub fn to_pixels(&self, (x, y): Point) -> Point {
        let [(left, top), (right, bottom)] = self.corners;
        let share = |value: f64, (low, high): (f64, f64)| (value - low) / (high - low);
        (left + share(x, self.x.range) * (right - left), bottom - share(y, self.y.range) * (bottom - top))
    }

    /// The values under a pixel, kept inside the axes and rounded to no more digits than a pixel can show.
    pub fn to_values(&self, (x, y): Point) -> Point {
        let [(left, top), (right, bottom)] = self.corners;
        let value = |pixels: f64, length: f64, (low, high): (f64, f64)| {
            let (value, digits) =
                (low + (pixels / length).clamp(0.0, 1.0) * (high - low), -((high - low) / length).log10().floor());
            finite(tidied((value * 10f64.powf(digits)).round() / 10f64.powf(digits))).unwrap_or(value)
        };
        (value(x - left, right - left, self.x.range), value(bottom - y, bottom - top, self.y.range))
    }

    pub fn holds(&self, (x, y): Point) -> bool {
        let [(left, top), (right, bottom)] = self.corners;
        (left - 1.0..=right + 1.0).contains(&x) && (top - 1.0..=bottom + 1.0).contains(&y)
    }

    /// Each row's point, with its pixel.
    pub fn rows<'a>(&'a self, plot: &'a Plot) -> impl Iterator<Item = (RowId, Point, Point)> + 'a {
        plot.points()
            .flat_map(|points| points.rows.iter().zip(&points.places))
            .map(|(&row, &place)| (row, place, self.to_pixels(place)))
    }

    /// The row nearest a pixel, if one is within `reach`.
    pub fn nearest(&self, plot: &Plot, pixel: Point, reach: f64) -> Option<(RowId, Point, Point)> {
        let distance = |at: Point| (at.0 - pixel.0).powi(2) + (at.1 - pixel.1).powi(2);
        self.rows(plot)
            .filter(|row| distance(row.2) <= reach * reach)
            .min_by(|a, b| distance(a.2).total_cmp(&distance(b.2)))
    }
}

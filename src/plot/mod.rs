//! A plot is data: marks over two axes. It is drawn through plotters, to a canvas or to SVG.

mod axis;
mod charts;
mod clip;
mod draw;
mod frame;
mod handle;
mod points;
mod raster;

pub use axis::{Axis, Scale, round_step};
pub use charts::{Bins, BoxSummary, box_plot, density, histogram, stem_and_leaf};
pub use draw::{FINE, Palette, draw};
pub use frame::Frame;
pub use handle::{Handle, Inverse, Knob};
pub use points::Points;
pub use raster::rasterize;

use serde::{Deserialize, Serialize};

pub type Point = (f64, f64);

/// One colour for each idea.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ink {
    Data,
    Model,
    Residual,
    Strong,
    Muted,
    /// Groups differ by the shape of their points as well.
    Group(u8),
}

/// More groups than this cannot be told apart.
pub const MAX_GROUPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stroke {
    Thin,
    Bold,
    Dashed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Points(Points),
    /// A point that is not finite breaks the line.
    Line(Vec<Point>, Ink, Stroke),
    Segments(Vec<[Point; 2]>, Ink, Stroke),
    /// A filled outline, with its opacity.
    Area(Vec<Point>, Ink, f64),
    /// Rectangles between opposite corners.
    Bars(Vec<[Point; 2]>, Ink),
    /// True squares on screen, each on a vertical side.
    Squares(Vec<[Point; 2]>),
    /// A value that is not a row, such as a mean.
    Dot(Point, Ink),
    Label(Point, String, Ink),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
    /// For those who cannot see it.
    pub description: String,
    pub legend: Vec<(String, Ink, Option<Stroke>)>,
    pub handle: Handle,
}

impl Plot {
    pub fn new(x: Axis, y: Axis, description: impl Into<String>) -> Self {
        Self { x, y, description: description.into(), ..Self::default() }
    }

    pub fn with(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    /// With an entry for a line in the legend.
    pub fn keyed(mut self, label: &str, ink: Ink, stroke: Stroke) -> Self {
        self.legend.push((label.into(), ink, Some(stroke)));
        self
    }

    /// A line across the whole plot.
    pub fn with_line(self, height: impl Fn(f64) -> f64, ink: Ink, stroke: Stroke) -> Self {
        // It runs on past the ends, since the page may keep a wider axis from the plot before.
        let (left, right) = self.x.range;
        let (left, right) = (left - (right - left) / 2.0, right + (right - left) / 2.0);
        self.with(Mark::Line(vec![(left, height(left)), (right, height(right))], ink, stroke))
    }

    pub fn with_upright(self, x: f64, ink: Ink, stroke: Stroke) -> Self {
        let (bottom, top) = self.y.range;
        self.with(Mark::Line(vec![(x, bottom), (x, top)], ink, stroke))
    }

    pub fn points(&self) -> impl Iterator<Item = &Points> {
        self.marks.iter().filter_map(|mark| if let Mark::Points(points) = mark { Some(points) } else { None })
    }
}

/// The outline of the region between a lower and an upper curve, each given as (x, low, high).
pub fn band(curve: &[(f64, f64, f64)]) -> Vec<Point> {
    curve.iter().map(|&(x, low, _)| (x, low)).chain(curve.iter().rev().map(|&(x, _, high)| (x, high))).collect()
}

//! Two numeric predictors in three dimensions: the points, the fitted surface, and the residuals between them.

use crate::document::key;
use crate::model::Case;
use crate::numeric::{display, sample};
use crate::plot::{Axis, Handle, Ink, Mark, Plot, Point, Points, Scale, Stroke};
use crate::screen::Scene;
use crate::view::{Block, Card, Height};

/// Lines of the surface's mesh each way.
const MESH: usize = 11;
const MOST_STICKS: usize = 1000;

/// Looks at the box of these ranges.
struct Camera {
    ranges: [(f64, f64); 3],
    /// The sine and cosine of each angle.
    around: (f64, f64),
    above: (f64, f64),
}

impl Camera {
    /// A place in the cube from −1 to 1, on the page.
    fn flatten(&self, [x, y, z]: [f64; 3]) -> Point {
        let ((sin, cos), (rise, run)) = (self.around, self.above);
        (x * cos - y * sin, z * run + (x * sin + y * cos) * rise)
    }

    fn see(&self, values: [f64; 3]) -> Point {
        self.flatten(std::array::from_fn(|at| {
            2.0 * (values[at] - self.ranges[at].0) / (self.ranges[at].1 - self.ranges[at].0) - 1.0
        }))
    }

    /// The floor and an upright, named and with their ends marked. Labels go on the two edges nearest the eye.
    fn axes(&self, names: [&str; 3]) -> Vec<Mark> {
        let (sin, cos) = self.around;
        let (near_x, near_y, left) = (-sin.signum(), -cos.signum(), [-cos.signum(), sin.signum()]);
        let floor: Vec<Point> = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|(x, y)| self.flatten([x, y, -1.0]))
            .into();
        let upright = [-1.0, 1.0].map(|z| self.flatten([left[0], left[1], z])).into();
        let mut marks = vec![
            Mark::Area(floor.clone(), Ink::Muted, 0.07),
            Mark::Line(floor, Ink::Muted, Stroke::Thin),
            Mark::Line(upright, Ink::Muted, Stroke::Thin),
        ];
        let beside = |axis: usize, along: f64| match axis {
            0 => self.flatten([along, 1.2 * near_y, -1.2]),
            1 => self.flatten([1.2 * near_x, along, -1.2]),
            _ => self.flatten([1.17 * left[0], 1.17 * left[1], along - 0.1]),
        };
        marks.extend(
            (0..3).map(|axis| Mark::Label(beside(axis, 0.0), display::shortened(names[axis], 16), Ink::Strong)),
        );
        for (axis, (low, high)) in self.ranges.into_iter().enumerate() {
            marks.extend(
                [(-1.0, low), (1.0, high)]
                    .map(|(along, value)| Mark::Label(beside(axis, along), display::brief(value), Ink::Muted)),
            );
        }
        marks
    }
}

/// The knots of the surface. They keep to the strip that holds the data: over the empty corners of correlated
/// predictors the surface climbs so far that the residuals would shrink to nothing.
fn mesh([x, y]: [Vec<f64>; 2]) -> Option<Vec<Case>> {
    let (slope, mean) =
        (sample::correlation(&x, &y)? * sample::sd(&y)? / sample::sd(&x)?, (sample::mean(&x), sample::mean(&y)));
    let (middle, (low, high)) = (|x: f64| mean.1 + slope * (x - mean.0), sample::extremes(&y));
    let reach = x.iter().zip(&y).map(|(&x, y)| (y - middle(x)).abs()).fold(0.15 * (high - low), f64::max);
    let column = |x: f64| {
        sample::steps((middle(x) - reach).clamp(low, high), (middle(x) + reach).clamp(low, high), MESH)
            .into_iter()
            .map(move |y| vec![x, y])
    };
    let span = sample::extremes(&x);
    Some(sample::steps(span.0, span.1, MESH).into_iter().flat_map(column).collect())
}

pub fn card(scene: &Scene) -> Option<Card> {
    let model = scene.model;
    let [first, second] = model.inputs() else { return None };
    if [first, second].iter().any(|input| input.groups.is_some() || input.range.0 >= input.range.1)
        || model.fit.response_spread == 0.0
    {
        return None;
    }
    let knots = mesh([first, second].map(|input| input.column.values.at(model.rows())))?;
    let heights: Vec<f64> = scene
        .inference
        .predict(&knots)
        .into_iter()
        .map(|prediction| prediction.map_or(f64::NAN, |prediction| prediction.mean.value))
        .collect();
    let (response, angles) = (model.response(), scene.settings().get(key::TURN).split_once(','));
    let angle = |text: Option<&str>, usual: f64| text.and_then(crate::import::read_number).unwrap_or(usual);
    let ranges = [first.range, second.range, sample::range(response.iter().chain(&heights).copied())];
    let usual = if heights[0] > heights[heights.len() - 1] { 145.0 } else { 325.0 };
    let (around, above) = (angle(angles.map(|angles| angles.0), usual), angle(angles.map(|angles| angles.1), 18.0));
    let camera = Camera { ranges, around: around.to_radians().sin_cos(), above: above.to_radians().sin_cos() };

    let knot = |i: usize, j: usize| camera.see([knots[i * MESH + j][0], knots[i * MESH + j][1], heights[i * MESH + j]]);
    let mut marks = camera.axes([first.name(), second.name(), &model.design.response.name]);
    let patches = (1..MESH)
        .flat_map(|i| (1..MESH).map(move |j| vec![knot(i - 1, j - 1), knot(i, j - 1), knot(i, j), knot(i - 1, j)]));
    marks.extend(
        patches
            .filter(|patch| patch.iter().all(|corner| corner.1.is_finite()))
            .map(|patch| Mark::Area(patch, Ink::Model, 0.1)),
    );
    let threads = (0..MESH)
        .flat_map(|i| (1..MESH).flat_map(move |j| [[knot(i, j - 1), knot(i, j)], [knot(j - 1, i), knot(j, i)]]));
    marks.push(Mark::Segments(threads.collect(), Ink::Model, Stroke::Thin));
    let lowered = |i: usize, by: f64| {
        camera.see([
            first.column.values[model.rows()[i] as usize],
            second.column.values[model.rows()[i] as usize],
            response[i] - by,
        ])
    };
    let sticks = (0..if model.fit.n <= MOST_STICKS { model.fit.n } else { 0 })
        .map(|i| [lowered(i, 0.0), lowered(i, model.residuals[i])]);
    marks.push(Mark::Segments(
        sticks.collect(),
        Ink::Residual,
        if model.fit.n <= 60 { Stroke::Bold } else { Stroke::Thin },
    ));

    let hidden = |reach: f64| Axis::new("", (-reach, reach)).scaled(Scale::Hidden);
    let (x, y) = (hidden(1.8), hidden(camera.flatten([0.0, 0.0, 1.15]).1.abs() + 1.65 * camera.above.0.abs()));
    marks.push(Mark::Points(Points::gather(
        model.fit.n,
        |i| (lowered(i, 0.0), model.row_id(i), None),
        (&x, &y),
        scene.subject.selected,
    )));
    let description = format!(
        "{} against {} and {} in three dimensions, with the fitted surface.",
        model.design.response.name,
        first.name(),
        second.name()
    );
    let plot = Plot { marks, handle: Handle::Turn(around, above), ..Plot::new(x, y, description) };
    let about = "Drag to turn it. Each stick is a residual: least squares picks the surface that makes their squares smallest in sum.";
    Some(
        Card::new("surface", "The fitted surface", vec![Block::Aside(about.into()), Block::Plot(plot, Height::Tall)])
            .wide(),
    )
}

//! Clipping to a rectangle. plotters clamps vertices instead, which would change the slope of a line that leaves the frame.

use super::Point;

/// For each side, how far inside it a point is.
fn sides([(left, top), (right, bottom)]: [Point; 2]) -> [impl Fn(Point) -> f64; 4] {
    [(1.0, 0.0, -left), (-1.0, 0.0, right), (0.0, 1.0, -top), (0.0, -1.0, bottom)]
        .map(|(a, b, c)| move |(x, y): Point| a * x + b * y + c)
}

fn crossing(from: Point, to: Point, depth: impl Fn(Point) -> f64) -> Point {
    let share = depth(from) / (depth(from) - depth(to));
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}

fn is_finite(point: Point) -> bool {
    point.0.is_finite() && point.1.is_finite()
}

/// The runs of a line that lie inside.
pub fn line(points: &[Point], corners: [Point; 2]) -> Vec<Vec<Point>> {
    let mut runs: Vec<Vec<Point>> = Vec::new();
    for &[start, end] in points.array_windows().filter(|&&[start, end]| is_finite(start) && is_finite(end)) {
        let inside = sides(corners).iter().try_fold((start, end), |(from, to), depth| {
            match (depth(from) >= 0.0, depth(to) >= 0.0) {
                (true, true) => Some((from, to)),
                (true, false) => Some((from, crossing(from, to, depth))),
                (false, true) => Some((crossing(from, to, depth), to)),
                (false, false) => None,
            }
        });
        match (inside, runs.last_mut()) {
            (Some((from, to)), Some(run)) if run.last() == Some(&from) => run.push(to),
            (Some((from, to)), _) => runs.push(vec![from, to]),
            (None, _) => {}
        }
    }
    runs
}

/// Sutherland and Hodgman's method.
pub fn polygon(points: &[Point], corners: [Point; 2]) -> Vec<Point> {
    sides(corners).iter().fold(
        points.iter().copied().filter(|&point| is_finite(point)).collect(),
        |outline: Vec<Point>, depth| {
            let edge = |(&from, &to): (&Point, &Point)| {
                let crosses = (depth(from) >= 0.0) != (depth(to) >= 0.0);
                [(depth(from) >= 0.0).then_some(from), crosses.then(|| crossing(from, to, depth))]
            };
            outline.iter().zip(outline.iter().cycle().skip(1)).flat_map(edge).flatten().collect()
        },
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_that_leaves_keeps_its_slope() {
        assert_eq!(super::line(&[(0.0, 0.0), (10.0, 40.0)], [(0.0, 0.0), (10.0, 10.0)]), [[(0.0, 0.0), (2.5, 10.0)]]);
    }
}

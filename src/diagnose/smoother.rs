//! A curve through a scatter, to guide the eye.

use crate::numeric::lowess::local_line;
use crate::numeric::sample;

const SPAN: f64 = 2.0 / 3.0;
/// Larger data is first averaged within this many narrow strips; every row still counts.
const STRIPS: usize = 1000;

/// Local linear regression with tricube weights on the nearest two thirds of the rows: R's `lowess` with `iter = 0`.
pub fn smooth(x: &[f64], y: &[f64]) -> Vec<(f64, f64)> {
    let pairs = || x.iter().zip(y).map(|(&x, &y)| (x, y)).filter(|(x, y)| x.is_finite() && y.is_finite());
    let (low, high) = sample::range(pairs().map(|(x, _)| x));
    if x.len() < 8 || low >= high {
        return Vec::new();
    }
    // Each point is its place from 0 to 1, its value and its weight.
    let mut points: Vec<(f64, f64, f64)> = Vec::new();
    if x.len() <= STRIPS {
        points.extend(pairs().map(|(x, y)| ((x - low) / (high - low), y, 1.0)));
    } else {
        points.resize(STRIPS + 1, (0.0, 0.0, 0.0));
        for (place, y) in pairs().map(|(x, y)| ((x - low) / (high - low), y)) {
            let strip = &mut points[(place * STRIPS as f64) as usize];
            *strip = (strip.0 + place, strip.1 + y, strip.2 + 1.0);
        }
        points =
            points.into_iter().filter(|strip| strip.2 > 0.0).map(|(x, y, rows)| (x / rows, y / rows, rows)).collect();
    }
    let wanted = (SPAN * points.iter().map(|point| point.2).sum::<f64>() + 1e-7).floor();
    let at = |place: f64| {
        let mut rows = 0.0;
        let by_distance = sample::order(points.iter().map(|point| (point.0 - place).abs()));
        let farthest = by_distance.into_iter().find(|&i| {
            rows += points[i].2;
            rows >= wanted
        })?;
        let reach = (points[farthest].0 - place).abs().max(1e-9);
        Some((low + place * (high - low), local_line(&points, place, reach, 1.0)?))
    };
    sample::steps(0.0, 1.0, 41).into_iter().filter_map(at).collect()
}

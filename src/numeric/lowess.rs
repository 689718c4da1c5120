//! Cleveland's locally weighted regression, with the cut-offs of his program, which R's `lowess` keeps.

use super::sample;

/// x, y, and how much the point counts.
pub type Weighed = (f64, f64, f64);

/// (1 − |d|ᵖ)ᵖ: the tricube for p = 3, and the bisquare for p = 2.
fn kernel(distance: f64, reach: f64, power: i32) -> f64 {
    match distance.abs() {
        distance if distance <= 0.001 * reach => 1.0,
        distance if distance <= 0.999 * reach => (1.0 - (distance / reach).powi(power)).powi(power),
        _ => 0.0,
    }
}

/// The height at `place` of the line through the points within `reach`. `range` is the width of all the data.
pub fn local_line(points: &[Weighed], place: f64, reach: f64, range: f64) -> Option<f64> {
    let [mut w, mut wx, mut wxx, mut wy, mut wxy] = [0.0; 5];
    for &(x, y, count) in points {
        let (x, weight) = ((x - place) / range, count * kernel(x - place, reach, 3));
        [w, wx, wxx, wy, wxy] =
            [w + weight, wx + weight * x, wxx + weight * x * x, wy + weight * y, wxy + weight * x * y];
    }
    let spread = wxx - wx * wx / w;
    let slope = if spread > 1e-6 * w { (wxy - wx * wy / w) / spread } else { 0.0 };
    (w > 0.0).then(|| (wy - slope * wx) / w)
}

/// Straight lines between knots of ascending x; NaN outside them.
pub fn interpolate(knots: &[(f64, f64)], x: f64) -> f64 {
    let at = knots.partition_point(|knot| knot.0 < x);
    match (at.checked_sub(1).map(|before| knots[before]), knots.get(at)) {
        (_, Some(&(place, height))) if place == x => height,
        (Some(left), Some(right)) => left.1 + (right.1 - left.1) * ((x - left.0) / (right.0 - left.0)),
        _ => f64::NAN,
    }
}

/// One pass: a local line at least every hundredth of the range, where there are points.
fn knots(points: &[Weighed], nearest: usize) -> Vec<(f64, f64)> {
    let (n, mut knots, mut left, mut at) = (points.len(), Vec::new(), 0, 0);
    let range = points[n - 1].0 - points[0].0;
    while at < n {
        let place = points[at].0;
        while left + nearest < n && place - points[left].0 > points[left + nearest].0 - place {
            left += 1;
        }
        let reach = (place - points[left].0).max(points[left + nearest - 1].0 - place);
        let after = |limit: f64| points.partition_point(|point| point.0 <= limit);
        knots.push((
            place,
            local_line(&points[left..after(place + reach)], place, reach, range).unwrap_or(points[at].1),
        ));
        at = after(place).max(after(place + 0.01 * range) - 1);
    }
    knots
}

/// The curve's knots. Each line takes the share `span` of the rows, and three more passes play down outliers.
pub async fn lowess(x: &[f64], y: &[f64], span: f64) -> Vec<(f64, f64)> {
    let mut points: Vec<Weighed> = sample::order(x.iter().copied()).into_iter().map(|i| (x[i], y[i], 1.0)).collect();
    let nearest = ((span * x.len() as f64 + 1e-7) as usize).max(2).min(x.len());
    let mut curve = knots(&points, nearest);
    for pass in 1..4 {
        super::pace::pause("Smoothing", pass, 4).await;
        let misses: Vec<f64> = points.iter().map(|point| (point.1 - interpolate(&curve, point.0)).abs()).collect();
        let reach = 6.0 * sample::quartiles(&misses)[1];
        if reach <= 1e-7 * sample::mean(&misses) {
            break;
        }
        points.iter_mut().zip(misses).for_each(|(point, miss)| point.2 = kernel(miss, reach, 2));
        curve = knots(&points, nearest);
    }
    curve
}

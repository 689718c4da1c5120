//! How a prediction changes with one input. Everything is a contrast of predictions, so any formula will do.

use super::{Case, Estimate, Inference, Prediction};

/// Where a quadratic turns.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub place: f64,
    /// By the delta method.
    pub interval: Option<(f64, f64)>,
    pub is_peak: bool,
}

/// The case with one input changed.
pub fn varied(case: &Case, input: usize, value: f64) -> Case {
    case.iter().enumerate().map(|(at, &own)| if at == input { value } else { own }).collect()
}

impl Inference<'_> {
    fn along<const N: usize>(&self, case: &Case, input: usize, values: [f64; N]) -> Option<[Prediction; N]> {
        self.predict(&values.map(|value| varied(case, input, value)))
            .into_iter()
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    }

    /// The prediction at `to` less that at `from`.
    pub fn difference(&self, case: &Case, input: usize, from: f64, to: f64) -> Option<Estimate> {
        let [before, after] = self.along(case, input, [from, to])?;
        Some(self.contrast(&[(1.0, &after), (-1.0, &before)]))
    }

    /// The values on either side of a case between which its slope is taken.
    pub fn slope_span(&self, case: &Case, input: usize) -> [f64; 2] {
        let (x, step) = (case[input], self.model.inputs()[input].nudge(case[input]));
        [x - step, x + step]
    }

    /// The derivative at a case, by a central difference: exact up to squares, and good to about eight digits otherwise.
    pub fn slope(&self, case: &Case, input: usize) -> Option<Estimate> {
        let [from, to] = self.slope_span(case, input);
        let ([before, after], run) = (self.along(case, input, [from, to])?, to - from);
        (run > 0.0).then(|| self.contrast(&[(1.0 / run, &after), (-1.0 / run, &before)]))
    }

    /// The turning point, if the prediction is a quadratic in the input or in its log.
    pub fn turning_point(&self, case: &Case, input: usize) -> Option<Turn> {
        let (low, high) = self.model.inputs()[input].range;
        self.turn(case, input, (low, high), |x| x).or_else(|| self.turn(case, input, (low.ln(), high.ln()), f64::exp))
    }

    fn turn(&self, case: &Case, input: usize, (low, high): (f64, f64), value: fn(f64) -> f64) -> Option<Turn> {
        let (middle, step) = ((low + high) / 2.0, (high - low) / 4.0);
        let points = self.along(case, input, [-2.0, -1.0, 0.0, 1.0, 2.0].map(|k| value(middle + k * step)))?;
        let weighted = |weights: [f64; 5]| self.contrast(&weights.into_iter().zip(&points).collect::<Vec<_>>());
        let (first, second) = ([0.0, -0.5, 0.0, 0.5, 0.0], [0.0, 1.0, -2.0, 1.0, 0.0]);
        let (slope, bend) = (weighted(first).value, weighted(second).value);
        // A quadratic has a second difference, and no third.
        let third =
            weighted([-1.0, 3.0, -3.0, 1.0, 0.0]).value.abs() + weighted([0.0, -1.0, 3.0, -3.0, 1.0]).value.abs();
        if bend.abs() <= 1e-9 * (slope.abs() + 1e-3 * points[2].mean.value.abs()) || third > 1e-6 * bend.abs() {
            return None;
        }
        let place = middle - step * slope / bend;
        let gradient = std::array::from_fn(|k| -step * (first[k] - second[k] * slope / bend) / bend);
        let margin =
            weighted(gradient).se.filter(|&se| se > 0.0).zip(self.critical).map(|(se, critical)| se * critical);
        let interval =
            margin.map(|margin| (value(place - margin), value(place + margin))).filter(|ends| ends.1.is_finite());
        value(place).is_finite().then_some(Turn { place: value(place), interval, is_peak: bend < 0.0 })
    }
}

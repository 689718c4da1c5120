//! Statistics of one or two lists of finite values.

use super::real::sum;
use super::{dot, finite, norm};

pub fn mean(values: &[f64]) -> f64 {
    let n = values.len() as f64;
    let first = sum(values, |value| value * n.recip());
    // A second pass removes the rounding error of the first.
    if values.is_empty() { f64::NAN } else { first + sum(values, |value| value - first) / n }
}

pub fn deviations(values: &[f64]) -> Vec<f64> {
    let mean = mean(values);
    values.iter().map(|value| value - mean).collect()
}

/// The standard deviation, dividing by n − 1.
pub fn sd(values: &[f64]) -> Option<f64> {
    (values.len() > 1).then(|| norm(&deviations(values)) / (values.len() as f64 - 1.0).sqrt())
}

/// Deviations from the mean, scaled to length 1; none if the values do not vary.
pub fn standardized(values: &[f64]) -> Option<Vec<f64>> {
    let mut deviations = deviations(values);
    let length = norm(&deviations);
    deviations.iter_mut().for_each(|value| *value /= length);
    (length > 0.0).then_some(deviations)
}

/// Pearson's r.
pub fn correlation(x: &[f64], y: &[f64]) -> Option<f64> {
    correlation_with(x, &standardized(y)?)
}

/// The same, with one side already standardized.
pub fn correlation_with(x: &[f64], unit: &[f64]) -> Option<f64> {
    let deviations = deviations(x);
    finite(dot(&deviations, unit) / norm(&deviations)).map(|r| r.clamp(-1.0, 1.0))
}

/// The smallest and largest finite values; (∞, −∞) if there are none.
pub fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), x: f64| (if x < low { x } else { low }, if x > high { x } else { high });
    values.into_iter().filter(|x| x.is_finite()).fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}

/// The same for a list, several values at a time.
pub fn extremes(values: &[f64]) -> (f64, f64) {
    let ((chunks, rest), mut lows, mut highs) = (values.as_chunks::<8>(), [f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
    for chunk in chunks {
        for (i, &x) in chunk.iter().enumerate() {
            // Nought times an infinite value is NaN, which wins no comparison.
            let x = x + 0.0 * x;
            lows[i] = if x < lows[i] { x } else { lows[i] };
            highs[i] = if x > highs[i] { x } else { highs[i] };
        }
    }
    range(lows.into_iter().chain(highs).chain(rest.iter().copied()))
}

/// An integer that sorts as the value does, which is quicker to compare.
pub fn sort_key(value: f64) -> i64 {
    let bits = (value + 0.0).to_bits() as i64;
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by_key(|&value| sort_key(value));
    values
}

/// Positions in ascending order of value. Ties keep their order, and missing values come last.
pub fn order(values: impl IntoIterator<Item = f64>) -> Vec<usize> {
    let key = |value: f64| if value.is_nan() { i64::MAX } else { sort_key(value) };
    let mut keyed: Vec<(i64, usize)> = values.into_iter().map(key).zip(0..).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, at)| at).collect()
}

/// The quantile by linear interpolation, as R's default and Excel's PERCENTILE.INC.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = share * last as f64;
    let below = position as usize;
    sorted[below] + position.fract() * (sorted[(below + 1).min(last)] - sorted[below])
}

/// Ranks from 1; ties share their mean rank.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    let mut before = 0;
    for ties in order(values.iter().copied()).chunk_by(|&a, &b| values[a] == values[b]) {
        ties.iter().for_each(|&at| ranks[at] = before as f64 + (ties.len() + 1) as f64 / 2.0);
        before += ties.len();
    }
    ranks
}

/// Skewness and kurtosis as moment ratios: 0 and 3 for a normal distribution.
pub fn shape(values: &[f64]) -> Option<(f64, f64)> {
    let (unit, n) = (standardized(values)?, values.len() as f64);
    Some((sum(&unit, |u| u * u * u) * n.sqrt(), sum(&unit, |u| (u * u) * (u * u)) * n))
}

/// `count` evenly spaced values from `low` to `high`.
pub fn steps(low: f64, high: f64, count: usize) -> Vec<f64> {
    (0..count).map(|i| low + (high - low) * (i as f64 / (count - 1) as f64)).collect()
}

/// The same as [`quantile`] at ¼, ½ and ¾, without a full sort.
pub fn quartiles(values: &[f64]) -> [f64; 3] {
    // Each search leaves the smaller values on the left, where the next need not look.
    let (mut values, mut passed) = (values.to_vec(), 0);
    [0.25, 0.5, 0.75].map(|share| {
        let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
        let position = share * last as f64;
        let (_, &mut below, above) =
            values[passed..].select_nth_unstable_by_key(position as usize - passed, |&value| sort_key(value));
        passed = position as usize;
        if position.fract() == 0.0 { below } else { below + position.fract() * (extremes(above).0 - below) }
    })
}

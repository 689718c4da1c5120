//! The exact power of the two-sided t test of a slope.

use crate::numeric::Distribution;

/// For a slope of `effect` error standard deviations to one of x, where x is unrelated to the other predictors.
/// t² is a noncentral F: a Poisson mixture of central ones.
pub fn power(effect: f64, rows: usize, predictors: usize, alpha: f64) -> f64 {
    let (df, half) = ((rows - predictors - 1) as f64, effect * effect * (rows as f64 - 1.0) / 2.0);
    let critical = Distribution::F(1.0, df).critical(alpha);
    let (mut weight, mut missed) = ((-half).exp(), 0.0);
    for j in (0..2000).map(f64::from) {
        let below = Distribution::F(1.0 + 2.0 * j, df).below(critical / (1.0 + 2.0 * j));
        missed += weight * below;
        weight *= half / (j + 1.0);
        if below < 1e-13 || (weight < 1e-13 && j > half) {
            break;
        }
    }
    1.0 - missed
}

/// The fewest rows that reach the target; none past a million.
pub fn rows_needed(effect: f64, predictors: usize, alpha: f64, target: f64) -> Option<usize> {
    let (mut short, mut enough) = (predictors + 1, 1_000_001);
    while enough - short > 1 {
        let middle = (short + enough) / 2;
        if power(effect, middle, predictors, alpha) >= target { enough = middle } else { short = middle }
    }
    (enough <= 1_000_000).then_some(enough)
}

//! Durbin and Watson's D = e′Ae / e′e, where A takes squared successive differences.
//!
//! Under independent normal errors D = Σλᵢzᵢ² / Σzᵢ², with λ the eigenvalues of A on the space of the residuals.

use crate::model::Model;
use crate::numeric::{Applies, Distribution, Tail, because, dot, sample, solve_decreasing};
use nalgebra::DMatrix;
use std::f64::consts::PI;

/// Above this many rows, a normal distribution with D's exact mean and variance stands in.
const EXACT_UP_TO: usize = 600;

#[derive(Clone, Copy, Debug)]
pub struct DurbinWatson {
    pub statistic: f64,
    /// P(D ≤ d), the p-value against positive autocorrelation.
    pub below: f64,
    pub above: f64,
    pub exact: bool,
}

/// The verdict of the bounds test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Positive,
    Inconclusive,
    NoEvidence,
    Negative,
}

impl Zone {
    /// Where D lies, and the verdict.
    pub fn in_words(self) -> (&'static str, &'static str) {
        match self {
            Self::Positive => ("below dL", "positive autocorrelation"),
            Self::Negative => ("above 4 − dL", "negative autocorrelation"),
            Self::Inconclusive => ("between the bounds", "the bounds test is inconclusive"),
            Self::NoEvidence => ("between dU and 4 − dU", "no evidence of autocorrelation"),
        }
    }

    pub fn of(statistic: f64, (lower, upper): (f64, f64)) -> Self {
        match statistic.min(4.0 - statistic) {
            nearer if nearer < lower => {
                if statistic < 2.0 {
                    Self::Positive
                } else {
                    Self::Negative
                }
            }
            nearer if nearer <= upper => Self::Inconclusive,
            _ => Self::NoEvidence,
        }
    }
}

impl DurbinWatson {
    pub fn p_value(&self, tail: Tail) -> f64 {
        match tail {
            Tail::Lower => self.below,
            Tail::Upper => self.above,
            Tail::Both => (2.0 * self.below.min(self.above)).min(1.0),
        }
    }
}

fn differences(series: &[f64]) -> Vec<f64> {
    series.array_windows().map(|[before, after]| after - before).collect()
}

/// A × series.
fn second_differences(series: &[f64]) -> Vec<f64> {
    differences(&[&[0.0], &differences(series)[..], &[0.0]].concat()).iter().map(|x| -x).collect()
}

/// Σ(eₜ − eₜ₋₁)² / Σeₜ².
pub fn watson_statistic(residuals: &[f64]) -> f64 {
    (crate::numeric::norm(&differences(residuals)) / crate::numeric::norm(residuals)).powi(2)
}

pub fn durbin_watson(model: &Model, order: &[usize]) -> Applies<DurbinWatson> {
    model.has_residuals()?;
    let (n, m) = (model.fit.n, model.fit.df());
    if m < 2 {
        return because("With one residual degree of freedom, D can take only one value.");
    }
    let in_order = |values: &[f64]| order.iter().map(|&at| values[at]).collect::<Vec<f64>>();
    let statistic = watson_statistic(&in_order(&model.residuals));
    let q: Vec<Vec<f64>> = model.whitened().into_iter().map(|column| in_order(&column)).collect();
    if n > EXACT_UP_TO {
        // With M = I − QQ′: tr(MA) = tr A − tr Q′AQ, and tr(MAMA) = tr A² − 2|AQ|² + |Q′AQ|².
        let (mut sum, mut squares) = (2.0 * (n as f64 - 1.0), 6.0 * n as f64 - 8.0);
        for column in &q {
            let applied = second_differences(column);
            sum -= dot(column, &applied);
            squares += q.iter().map(|other| dot(other, &applied).powi(2)).sum::<f64>() - 2.0 * dot(&applied, &applied);
        }
        let (mean, sd) = moments(m as f64, sum, squares);
        let z = (statistic - mean) / sd;
        return Ok(DurbinWatson {
            statistic,
            below: Distribution::Normal.below(z),
            above: Distribution::Normal.above(z),
            exact: false,
        });
    }
    let eigenvalues = residual_eigenvalues(&q, n);
    let (below, above) = tails(&eigenvalues[n - m..], statistic);
    Ok(DurbinWatson { statistic, below, above, exact: true })
}

/// The eigenvalues of MAM, ascending; the first p are the zeros that belong to the predictors.
fn residual_eigenvalues(q: &[Vec<f64>], n: usize) -> Vec<f64> {
    // MAM = A − QB′ − BQ′, where B = AQ − Q(Q′AQ)/2.
    let applied = DMatrix::from_iterator(n, q.len(), q.iter().flat_map(|column| second_differences(column)));
    let q = DMatrix::from_iterator(n, q.len(), q.iter().flatten().copied());
    let half = (&applied - &q * (q.transpose() * &applied) / 2.0) * q.transpose();
    let a = |i: usize, j: usize| match i.abs_diff(j) {
        0 => 2.0 - f64::from(i == 0 || i == n - 1),
        gap => -f64::from(gap == 1),
    };
    let projected = DMatrix::from_fn(n, n, |i, j| a(i, j) - half[(i, j)] - half[(j, i)]);
    sample::sorted(projected.symmetric_eigenvalues().as_slice().to_vec())
}

/// D's mean and standard deviation from the sum and the sum of squares of its m eigenvalues.
fn moments(m: f64, sum: f64, squares: f64) -> (f64, f64) {
    (sum / m, (2.0 * (m * squares - sum * sum) / (m * m * (m + 2.0))).sqrt())
}

/// P(D ≤ d) and P(D > d). The smaller is computed directly, so it keeps its digits.
fn tails(eigenvalues: &[f64], d: f64) -> (f64, f64) {
    let sign = if d <= sample::mean(eigenvalues) { 1.0 } else { -1.0 };
    let near = chance_negative(&eigenvalues.iter().map(|lambda| sign * (lambda - d)).collect::<Vec<_>>());
    if sign > 0.0 { (near, 1.0 - near) } else { (1.0 - near, near) }
}

/// P(Σwᵢzᵢ² < 0) = (1/π)∫₀^∞ Re[M(s)/s] dy along s = c + iy, where M(s) = Π(1 + 2swᵢ)^(−½).
/// Taking c at the saddle point leaves no cancellation, however small the chance is.
fn chance_negative(weights: &[f64]) -> f64 {
    let least = sample::extremes(weights).0;
    if least >= 0.0 {
        return 0.0;
    }
    let ratios = |c: f64| weights.iter().map(move |w| 2.0 * w / (1.0 + 2.0 * c * w));
    let c = solve_decreasing(|c| ratios(c).sum::<f64>() / 2.0 + 1.0 / c, 0.0, (0.0, -0.5 / least), 30);
    let rates: Vec<f64> = ratios(c).collect();
    let width = (dot(&rates, &rates) / 2.0 + 1.0 / (c * c)).sqrt().recip();
    // The trapezoid rule in u, with y = width × sinh u, converges geometrically.
    const STEP: f64 = 0.1;
    let mut integral = 0.5;
    for u in (1..600).map(|step| f64::from(step) * STEP) {
        let y = width * u.sinh();
        let (mut size, mut angle) = (-(y / c).hypot(1.0).ln(), (y / c).atan());
        for rate in &rates {
            size -= (rate * y).powi(2).ln_1p() / 4.0;
            angle += (rate * y).atan() / 2.0;
        }
        let size = size.exp() * u.cosh();
        integral += size * angle.cos();
        if size < 1e-11 {
            break;
        }
    }
    let log_m: f64 = weights.iter().map(|w| -(2.0 * c * w).ln_1p() / 2.0).sum();
    (log_m.exp() / c * width * STEP * integral / PI).clamp(0.0, 1.0)
}

/// dL and dU for n rows, k predictors besides the intercept, and a one-sided level α.
/// Whatever the predictors, the eigenvalues lie between the smallest and the largest n − k − 1 of A's own.
pub fn bounds(n: usize, k: usize, alpha: f64) -> Applies<(f64, f64)> {
    if n < k + 3 {
        return because("The bounds need at least three more rows than predictors.");
    }
    let eigenvalues: Vec<f64> = (1..n).map(|j| 2.0 * (1.0 - (PI * j as f64 / n as f64).cos())).collect();
    let bound = |eigenvalues: &[f64]| {
        if n <= EXACT_UP_TO {
            return solve_decreasing(|d| tails(eigenvalues, d).1, 1.0 - alpha, (0.0, 4.0), 16);
        }
        let (mean, sd) = moments(eigenvalues.len() as f64, eigenvalues.iter().sum(), dot(eigenvalues, eigenvalues));
        mean - sd * Distribution::Normal.critical(alpha)
    };
    Ok((bound(&eigenvalues[..n - 1 - k]), bound(&eigenvalues[k..])))
}

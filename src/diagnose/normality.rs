//! Could the residuals have come from a normal distribution?

use crate::model::{Model, Test};
use crate::numeric::{Applies, Distribution, because, dot, sample};
use std::f64::consts::PI;

/// The value expected at position `i`, from 0, of a sorted normal sample, by R's `ppoints`.
pub fn normal_score(i: usize, n: usize) -> f64 {
    let offset = if n <= 10 { 0.375 } else { 0.5 };
    -Distribution::Normal.critical((i as f64 + 1.0 - offset) / (n as f64 + 1.0 - 2.0 * offset))
}

/// Half the width of the pointwise 95% band of a normal Q-Q plot at score z: 1.96 √(P(1 − P)/n) / φ(z).
pub fn envelope(z: f64, n: usize) -> f64 {
    let normal = Distribution::Normal;
    normal.critical(0.025) * (normal.below(z) * normal.above(z) / n as f64).sqrt() / normal.density(z)
}

/// n/6 × (skewness² + (kurtosis − 3)²/4).
pub fn jarque_bera(model: &Model) -> Applies<Test> {
    model.has_residuals()?;
    let Some((skewness, kurtosis)) = sample::shape(&model.residuals) else {
        return because("The residuals are all the same.");
    };
    let statistic = model.fit.n as f64 / 6.0 * (skewness.powi(2) + (kurtosis - 3.0).powi(2) / 4.0);
    Ok(Test::upper(statistic, Distribution::ChiSquared(2.0)))
}

fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

/// W with the weights and the p-value of Royston (1992).
pub fn shapiro_wilk(model: &Model) -> Applies<Test> {
    model.has_residuals()?;
    let (count, n) = (model.fit.n, model.fit.n as f64);
    if !(3..=5000).contains(&count) {
        return because("Shapiro-Wilk is defined for 3 to 5,000 rows.");
    }
    let Some(sorted) = sample::standardized(&sample::sorted(model.residuals.clone())) else {
        return because("The residuals are all the same.");
    };
    let w = dot(&royston_weights(count), &sorted).powi(2).min(1.0);
    let p = match count {
        3 => (6.0 / PI * (w.sqrt().asin() - PI / 3.0)).max(0.0),
        4..=11 => {
            let y = -(-2.273 + 0.459 * n - (1.0 - w).ln()).max(0.0).ln();
            let mean = polynomial(&[0.544, -0.39978, 0.025054, -6.714e-4], n);
            Distribution::Normal.above((y - mean) / polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], n).exp())
        }
        _ => {
            let mean = polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], n.ln());
            Distribution::Normal
                .above(((1.0 - w).ln() - mean) / polynomial(&[-0.4803, -0.082676, 0.0030302], n.ln()).exp())
        }
    };
    Ok(Test { statistic: w, p, distribution: None })
}

/// Blom's scores scaled to length 1, with the outermost one or two corrected.
pub fn royston_weights(n: usize) -> Vec<f64> {
    const CORRECTIONS: [[f64; 6]; 2] = [
        [0.0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    let score = |i: usize| -Distribution::Normal.critical((i as f64 + 0.625) / (n as f64 + 0.25));
    let mut weights: Vec<f64> = (0..n).map(score).collect();
    let (length, ends) = (dot(&weights, &weights).sqrt(), usize::from(n > 3) + usize::from(n > 5));
    let mut left = 1.0;
    for (end, correction) in CORRECTIONS.iter().enumerate().take(ends) {
        let weight = -weights[end] / length + polynomial(correction, (n as f64).sqrt().recip());
        (weights[end], weights[n - 1 - end]) = (-weight, weight);
        left -= 2.0 * weight * weight;
    }
    let middle = &mut weights[ends..n - ends];
    let scale = (left / dot(middle, middle)).sqrt();
    middle.iter_mut().for_each(|weight| *weight *= scale);
    weights
}

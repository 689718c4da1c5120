//! Inference by resampling. The draws depend only on the seed, because seeds go into links.

use super::Model;
use crate::numeric::pace::pause;
use crate::numeric::{Applies, because, dot, norm, weighted_gram};
use nalgebra::DVector;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const TOO_RARE: &str =
    "Most resamples lack the rows needed to estimate every coefficient. Some group or value is too rare.";

#[derive(Clone, Debug)]
pub struct Resampled {
    /// For each kept coefficient, its estimate in each usable resample.
    pub estimates: Vec<Vec<f64>>,
    /// Resamples that lacked the rows to estimate every coefficient.
    pub unusable: usize,
}

/// The pairs bootstrap. A resample that takes row i wᵢ times has b* = b + W(Σwuu′)⁻¹Σwue.
pub async fn bootstrap(model: &Model, draws: usize, seed: u64) -> Applies<Resampled> {
    model.has_residuals()?;
    let (fit, q) = (&model.fit, model.whitened());
    let (n, p) = (fit.n, fit.rank());
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut resampled = Resampled { estimates: vec![Vec::with_capacity(draws); p], unusable: 0 };
    let (mut times, mut weighted) = (vec![0.0; n], vec![0.0; n]);
    for draw in 0..draws {
        pause("Resampling", draw, draws).await;
        times.fill(0.0);
        (0..n).for_each(|_| times[random.random_range(0..n as u32) as usize] += 1.0);
        weighted.iter_mut().zip(&times).zip(&model.residuals).for_each(|((out, w), e)| *out = w * e);
        let (gram, score) = (weighted_gram(&q, &times), DVector::from_fn(p, |j, _| dot(&weighted, &q[j])));
        // The whitened columns are orthonormal in the sample, so a usable resample's pivots are near 1.
        let Some(root) = gram.cholesky().filter(|root| root.l_dirty().diagonal().min() > 1e-5) else {
            resampled.unusable += 1;
            continue;
        };
        let step = root.solve(&score);
        for ((estimates, weights), &j) in resampled.estimates.iter_mut().zip(&fit.weights).zip(&fit.kept) {
            estimates.push(fit.estimates[j].unwrap_or_default() + dot(weights, step.as_slice()));
        }
    }
    if resampled.unusable * 2 > draws {
        return because(TOO_RARE);
    }
    Ok(resampled)
}

/// Freedman and Lane's permutation test: the classical t of a slope, then its t in each shuffle of the residuals of
/// the model without it. With one predictor this is the same as shuffling the response.
pub async fn permute(model: &Model, coefficient: usize, draws: usize, seed: u64) -> Applies<(f64, Vec<f64>)> {
    model.has_residuals()?;
    let fit = &model.fit;
    let (Some(weights), Some(estimate)) = (fit.weights_of(coefficient), fit.estimates[coefficient]) else {
        return because("This coefficient was left out as redundant.");
    };
    let (q, length) = (model.whitened(), norm(weights));
    let direction: Vec<f64> = weights.iter().map(|weight| weight / length).collect();
    let effect = estimate / length / fit.residual_length;
    let mut reduced: Vec<f64> = model.residuals.iter().map(|e| e / fit.residual_length).collect();
    for (column, share) in q.iter().zip(&direction) {
        reduced.iter_mut().zip(column).for_each(|(e, u)| *e += effect * share * u);
    }
    let (total, root_df) = (1.0 + effect * effect, (fit.df() as f64).sqrt());
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut statistics = Vec::with_capacity(draws);
    for draw in 0..draws {
        pause("Shuffling", draw, draws).await;
        reduced.shuffle(&mut random);
        let effects: Vec<f64> = q.iter().map(|column| dot(column, &reduced)).collect();
        statistics.push(root_df * dot(&direction, &effects) / (total - dot(&effects, &effects)).max(1e-16).sqrt());
    }
    Ok((effect * root_df, statistics))
}

//! Quantile regression, with the pairs bootstrap for its standard errors.

use super::simplex::Simplex;
use super::{Recipe, refuse};
use crate::formula::Mistake;
use crate::model::{Covariance, Model};
use crate::numeric::pace::pause;
use crate::numeric::{Applies, Distribution, because, sample, weighted_gram};
use nalgebra::{DMatrix, DVector};
use rand::SeedableRng;
use rand_distr::{Binomial, Distribution as _};

/// Rows × coefficients. Past this the bootstrap would take many seconds, and the kernel estimate is close to it.
const MOST_RESAMPLED: usize = 50_000;

pub struct Vertex {
    /// The positions of the rows that the fit passes through.
    pub rows: Vec<usize>,
    /// For each kept coefficient, the multiple of y in each of those rows that makes it.
    pub multiples: Vec<Vec<f64>>,
    /// Whether other coefficients fit exactly as well.
    pub is_tied: bool,
    /// Each usable resample's whitened estimates, less a constant; empty if the kernel estimate was used.
    pub resamples: Vec<Vec<f64>>,
}

async fn descend(simplex: &mut Simplex<'_>, weights: &[f64], progress: (&'static str, usize, usize)) -> Applies<()> {
    for step in 0..1000 + 200 * simplex.held.len() {
        if step == 0 || weights.len() > 5000 {
            pause(progress.0, progress.1, progress.2).await;
        }
        if !simplex.step(weights) {
            return Ok(());
        }
    }
    because("Quantile regression did not converge. The predictors are too nearly collinear.")
}

/// Each resample starts from the sample's own vertex, which is a few steps from its own.
async fn resample(model: &Model, y: &[f64], best: &Simplex<'_>, recipe: &Recipe<'_>) -> Applies<Vec<Vec<f64>>> {
    let (mut random, mut resamples) = (rand_chacha::ChaCha8Rng::seed_from_u64(recipe.seed), Vec::new());
    for draw in 0..recipe.draws {
        // A multinomial draw, one row at a time, so that the cost does not grow with the frequencies.
        let (mut left, mut unseen) = (model.cases() as u64, model.cases() as f64);
        let weight = |i: usize| {
            let times = Binomial::new(left, model.count(i) / unseen).map_or(left, |times| times.sample(&mut random));
            (left, unseen) = (left - times, unseen - model.count(i));
            times as f64 * model.weight(i) / model.count(i)
        };
        let (weights, mut simplex): (Vec<f64>, _) = ((0..model.fit.n).map(weight).collect(), best.clone());
        descend(&mut simplex, &weights, ("Resampling", draw, recipe.draws)).await?;
        resamples.extend(simplex.solution(y));
    }
    Ok(resamples)
}

fn spread_of(resamples: &[Vec<f64>], draws: usize) -> Applies<DMatrix<f64>> {
    if 2 * resamples.len() < draws.max(4) {
        return because(crate::model::TOO_RARE);
    }
    let mut estimates = DMatrix::from_fn(resamples.len(), resamples[0].len(), |draw, k| resamples[draw][k]);
    estimates.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
    Ok(estimates.tr_mul(&estimates) / (resamples.len() - 1) as f64)
}

/// Powell's sandwich τ(1 − τ)H⁻¹JH⁻¹, with Hall and Sheather's bandwidth: R's `se = "ker"`.
fn kernel(model: &Model, q: &[Vec<f64>], share: f64) -> Applies<DMatrix<f64>> {
    let (normal, e) = (Distribution::Normal, &model.residuals);
    let z = -normal.critical(share);
    let mut reach =
        (normal.critical(0.025).powi(2) * 1.5 * normal.density(z).powi(2) / (2.0 * z * z + 1.0) / model.cases() as f64)
            .cbrt();
    while reach >= share.min(1.0 - share) {
        reach /= 2.0;
    }
    let [first, _, third] = sample::quartiles(e);
    let width = (normal.critical(share - reach) - normal.critical(share + reach))
        * sample::sd(e).unwrap_or(0.0).min((third - first) / 1.34);
    let gram = |weight: &dyn Fn(usize) -> f64| weighted_gram(q, &Vec::from_iter((0..e.len()).map(weight)));
    let Some(bread) =
        gram(&|i| model.weight(i) * normal.density(e[i] / width) / width).cholesky().filter(|_| width > 0.0)
    else {
        return because("Too many rows lie exactly on the fit to estimate its standard errors.");
    };
    let bread = bread.inverse();
    Ok(&bread * gram(&|i| model.weight(i).powi(2) / model.count(i)) * &bread * (share * (1.0 - share)))
}

/// The third quartile of the residuals' sizes, among those above `floor`.
fn typical(residuals: &[f64], floor: f64) -> Option<f64> {
    let sizes: Vec<f64> = residuals.iter().map(|e| e.abs()).filter(|&size| size > floor).collect();
    (!sizes.is_empty()).then(|| sample::quartiles(&sizes)[2])
}

fn shift(model: &mut Model, step: &[f64]) {
    model.fit.shift(step);
    model.residuals = model.fit.residuals(&model.design.matrix, &model.design.y());
}

/// Whether resampling, or the kernel, can say anything about this quantile's error.
fn has_enough_rows(model: &Model, share: f64) -> Applies<()> {
    if model.cases() as f64 * share.min(1.0 - share) < 1.0 {
        return because("No row is expected beyond this quantile, so its standard errors cannot be estimated.");
    }
    if model.leverage().iter().enumerate().any(|(i, &h)| h > 1.0 - 1e-9 && model.count(i) == 1.0) {
        return because("One row alone decides a coefficient, so resampling cannot find its error. Merge its group.");
    }
    Ok(())
}

pub async fn fit(mut model: Model, share: f64, recipe: &Recipe<'_>) -> Result<Model, Mistake> {
    let (q, weights) = (model.whitened(), (0..model.fit.n).map(|i| model.weight(i)).collect::<Vec<_>>());
    let (mut size, enough) = (typical(&model.residuals, 0.0).unwrap_or(1.0), has_enough_rows(&model, share));
    // A wild row inflates the least-squares residuals and the nudge with them, so search again on the finer scale.
    let (best, start) = loop {
        let (mut best, start) = (Simplex::new(&q, &model.residuals, share, 1e-9 * size), model.residuals.clone());
        descend(&mut best, &weights, ("Fitting", 0, 1)).await?;
        let Some(step) = best.solution(&start) else {
            return refuse("The rows say nothing about some coefficient.");
        };
        shift(&mut model, &step);
        match typical(&model.residuals, 1e-13 * size) {
            Some(finer) if finer < 1e-2 * size => size = finer,
            _ => break (best, start),
        }
    };
    let is_small = model.fit.n * q.len() <= MOST_RESAMPLED;
    let resamples =
        if is_small && enough.is_ok() { resample(&model, &start, &best, recipe).await? } else { Vec::new() };

    let rows: Vec<usize> = best.held.iter().flatten().copied().collect();
    rows.iter().for_each(|&row| model.residuals[row] = 0.0);
    model.residuals.iter_mut().filter(|e| e.abs() <= 1e-11 * size).for_each(|e| *e = 0.0);
    let spread = if is_small { spread_of(&resamples, recipe.draws) } else { kernel(&model, &q, share) };
    let spread = enough.and(spread).and_then(|spread| {
        let is_still = |weights: &Vec<f64>| {
            let direction = DVector::from_column_slice(weights).normalize();
            direction.dot(&(&spread * &direction)) <= (1e-12 * spread.trace()).max((1e-10 * size).powi(2))
        };
        if model.fit.weights.iter().any(is_still) {
            return because(
                "So many rows are tied that every resample gives the same estimate, and no standard error.",
            );
        }
        Ok(spread)
    });
    model.method.covariance =
        Some(model.has_residuals().and(spread).map(|spread| Covariance::given(&spread, model.fit.df())));
    let multiples = |weights: &Vec<f64>| best.edges.tr_mul(&DVector::from_column_slice(weights)).as_slice().into();
    let vertex =
        Vertex { rows, multiples: model.fit.weights.iter().map(multiples).collect(), is_tied: best.is_tied, resamples };
    Ok(model.with_detail(vertex))
}

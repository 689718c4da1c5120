//! Prais and Winsten's estimator for errors that follow uₜ = ρuₜ₋₁ + εₜ, iterated until ρ settles.

use super::refuse;
use crate::formula::{Mistake, Product};
use crate::model::{Effort, Model, Working};
use crate::numeric::{display, sample};

const MOST_ROUNDS: usize = 500;

pub struct Serial {
    pub rho: f64,
    pub rounds: usize,
    /// Positions among the rows used of each two rows that are one period apart.
    pub pairs: Vec<(usize, usize)>,
    /// The residuals of ordinary least squares.
    pub before: Vec<f64>,
}

pub async fn fit(model: Model, periods: Option<&[u32]>, effort: Effort) -> Result<Model, Mistake> {
    let Some(periods) = periods else {
        return refuse("Prais-Winsten needs the rows’ order in time. Set it under “Filter and time order”.");
    };
    model.has_residuals()?;
    let period = |i: usize| periods[model.rows()[i] as usize];
    let order = sample::order((0..model.fit.n).map(|i| period(i).into()));
    let steps: Vec<_> = order.array_windows().map(|&[a, b]| (a, b, period(b) - period(a))).collect();
    let pairs: Vec<_> = steps.iter().filter(|step| step.2 == 1).map(|step| (step.0, step.1)).collect();
    if pairs.len() < 3 {
        return refuse("Prais-Winsten needs at least three rows that directly follow another in time.");
    }
    let (y, mut residuals, mut rho) = (model.response(), model.residuals.clone(), f64::NAN);
    for rounds in 1..=MOST_ROUNDS {
        crate::numeric::pace::pause("Estimating ρ", rounds, 20).await;
        let total = |product: &dyn Fn(f64, f64) -> f64| {
            pairs.iter().map(|&(a, b)| product(residuals[a], residuals[b])).sum::<f64>()
        };
        let last =
            std::mem::replace(&mut rho, total(&|before, now| before * now) / total(&|before, _| before * before));
        if rho.is_nan() || rho.abs() >= 1.0 {
            return refuse(format!(
                "The errors’ autocorrelation comes to {}, and Prais-Winsten needs it between −1 and 1. The series may wander without a mean: model its differences, with diff().",
                display::number(rho)
            ));
        }
        // Across a gap of g periods the correlation is ρᵍ. The first row has none to subtract.
        let whiten = |x: Vec<f64>| -> Product {
            let mut out: Vec<f64> = x.iter().map(|x| x * (1.0 - rho * rho).sqrt()).collect();
            for &(before, now, gap) in &steps {
                let carried = rho.powi(gap as i32);
                out[now] = (x[now] - carried * x[before]) * ((1.0 - rho * rho) / (1.0 - carried * carried)).sqrt();
            }
            model.column(out)
        };
        let is_settled = (rho - last).abs() < 1e-10;
        let matrix = model.design.matrix.with(model.changed(|j| whiten(model.product(j).at(model.rows()))));
        let working = Working::new(matrix, whiten(y.clone()), effort).await?;
        if is_settled {
            let serial = Serial { rho, rounds, pairs, before: model.residuals.clone() };
            return Ok(model.adopt(working)?.with_detail(serial));
        }
        residuals = y.iter().zip(model.index(&working.fit)).map(|(y, fitted)| y - fitted).collect();
    }
    refuse(format!("Prais-Winsten did not converge: ρ was still moving after {MOST_ROUNDS} rounds."))
}

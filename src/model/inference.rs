//! Standard errors, tests and intervals under one covariance and one confidence level.

use super::{Case, Covariance, Errors, Estimator, Model};
use crate::numeric::{Applies, Distribution, Tail, because, dot, finite, norm};
use nalgebra::{DMatrix, DVector};

pub struct Inference<'a> {
    pub model: &'a Model,
    pub errors: Errors,
    pub covariance: Applies<Covariance>,
    pub level: f64,
    /// The t value that leaves (1 − level)/2 in each tail.
    pub critical: Option<f64>,
}

/// A value with its uncertainty. The test is against 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub se: Option<f64>,
    pub t: Option<f64>,
    pub p: Option<f64>,
    pub interval: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub statistic: f64,
    pub p: f64,
    /// None for a statistic with a distribution of its own.
    pub distribution: Option<Distribution>,
}

#[derive(Clone, Debug)]
pub struct Prediction {
    /// For the mean of all such cases.
    pub mean: Estimate,
    /// The interval for one case.
    pub case: Option<(f64, f64)>,
    pub leverage: f64,
    pub whitened: Vec<f64>,
}

impl Test {
    /// A test that rejects for large values.
    pub fn upper(statistic: f64, distribution: Distribution) -> Self {
        Self { statistic, p: distribution.above(statistic), distribution: Some(distribution) }
    }
}

impl Estimate {
    /// An estimate whose ratio to its standard error has this distribution.
    pub fn new(value: f64, se: Option<f64>, distribution: Distribution, critical: Option<f64>) -> Self {
        let t = se.and_then(|se| finite(value / se));
        let interval = t.and(se).zip(critical).map(|(se, critical)| (value - critical * se, value + critical * se));
        Self { value, se, t, p: t.map(|t| distribution.p_value(t, Tail::Both)), interval }
    }
}

/// Hypotheses u·Q′y = constant, rewritten as orthonormal rows u and how far the estimates are from meeting each.
pub(super) fn orthonormal(hypotheses: impl IntoIterator<Item = (Vec<f64>, f64)>) -> Vec<(Vec<f64>, f64)> {
    let mut basis: Vec<(Vec<f64>, f64)> = Vec::new();
    for (mut u, mut gap) in hypotheses {
        // Gram-Schmidt twice over is accurate however nearly parallel the rows are.
        for (other, other_gap) in basis.iter().chain(&basis) {
            let overlap = dot(&u, other);
            u.iter_mut().zip(other).for_each(|(u, other)| *u -= overlap * other);
            gap -= overlap * other_gap;
        }
        let length = norm(&u);
        basis.push((u.iter().map(|u| u / length).collect(), gap / length));
    }
    basis
}

impl<'a> Inference<'a> {
    pub fn new(model: &'a Model, errors: &Errors, level: f64, order: Option<&[usize]>) -> Self {
        Self::with(model, errors, Covariance::new(model, errors, order), level)
    }

    fn with(model: &'a Model, errors: &Errors, covariance: Applies<Covariance>, level: f64) -> Self {
        let critical =
            covariance.as_ref().ok().map(|covariance| covariance.distribution().critical((1.0 - level) / 2.0));
        Self { model, errors: errors.clone(), covariance, level, critical }
    }

    pub fn classical(model: &'a Model, level: f64) -> Self {
        Self::with(model, &Errors::Classical, Covariance::classical(model), level)
    }

    pub fn distribution(&self) -> Distribution {
        self.covariance.as_ref().map_or(Distribution::T(1.0), Covariance::distribution)
    }

    /// What an estimate over its standard error is called.
    pub fn ratio_name(&self) -> &'static str {
        if self.model.link().is_some() { "z" } else { "t" }
    }

    /// The covariance, if tests may rest on it.
    pub fn testable(&self) -> Applies<&Covariance> {
        let covariance = self.covariance.as_ref().map_err(Clone::clone)?;
        self.model.has_residuals()?;
        Ok(covariance)
    }

    /// For a combination of the coefficients whose whitened coordinates are `u`.
    pub fn estimate(&self, value: f64, u: &[f64]) -> Estimate {
        let se = self.covariance.as_ref().ok().and_then(|covariance| finite(covariance.error_of(u)));
        let estimate = Estimate::new(value, se, self.distribution(), self.critical);
        if self.model.method.estimator == Estimator::Bayesian {
            Estimate { t: None, p: None, ..estimate }
        } else {
            estimate
        }
    }

    pub fn coefficient(&self, coefficient: usize) -> Option<Estimate> {
        Some(self.estimate(self.model.fit.estimates[coefficient]?, self.model.fit.weights_of(coefficient)?))
    }

    /// The covariance of two coefficients.
    pub fn between(&self, j: usize, k: usize) -> Option<f64> {
        finite(self.covariance.as_ref().ok()?.between(self.model.fit.weights_of(j)?, self.model.fit.weights_of(k)?))
    }

    /// F = d′V⁻¹d / q for q independent hypotheses, each given as its whitened row and its gap d; or χ² = d′V⁻¹d.
    pub fn wald(&self, hypotheses: Vec<(Vec<f64>, f64)>) -> Applies<Test> {
        let (covariance, rows) = (self.can_test(hypotheses.len())?, hypotheses.len());
        let basis = orthonormal(hypotheses);
        let middle = (!covariance.is_classical()).then(|| {
            let applied: Vec<Vec<f64>> = basis.iter().map(|(u, _)| covariance.apply(u)).collect();
            DMatrix::from_fn(rows, rows, |i, j| if i < j { 0.0 } else { dot(&basis[i].0, &applied[j]) })
        });
        Self::test_gaps(covariance, &Vec::from_iter(basis.iter().map(|(_, gap)| *gap)), middle)
    }

    /// The covariance, if it can test this many hypotheses together.
    fn can_test(&self, count: usize) -> Applies<&Covariance> {
        match self.testable()? {
            _ if count == 0 => because("There is no coefficient to test."),
            _ if self.model.method.estimator == Estimator::Bayesian => {
                because("A posterior gives probabilities of coefficients, and no tests.")
            }
            covariance if matches!(self.errors, Errors::Clustered(_)) && covariance.df < count => {
                because("There are too few clusters to test so many coefficients at once.")
            }
            covariance => Ok(covariance),
        }
    }

    /// For gaps along orthonormal directions, and the lower triangle of their middle matrix.
    fn test_gaps(covariance: &Covariance, gaps: &[f64], middle: Option<DMatrix<f64>>) -> Applies<Test> {
        let (q, mut gaps) = (gaps.len() as f64, DVector::from_column_slice(gaps) / covariance.sigma);
        if let Some(root) = middle.map(|middle| middle.cholesky().map(|root| root.unpack())) {
            match root.filter(|root| root.diagonal().min() > 1e-6 * root.diagonal().max().max(0.1)) {
                Some(root) => root.solve_lower_triangular_unchecked_mut(&mut gaps),
                None => {
                    return because(
                        "These standard errors give no variance to some of the coefficients, so they cannot be tested together.",
                    );
                }
            }
        }
        Ok(match covariance.is_normal {
            true => Test::upper(gaps.norm_squared(), Distribution::ChiSquared(q)),
            false => Test::upper(gaps.norm_squared() / q, Distribution::F(q, covariance.df as f64)),
        })
    }

    /// That all these coefficients are 0.
    pub fn all_zero(&self, coefficients: impl IntoIterator<Item = usize>) -> Applies<Test> {
        let fit = &self.model.fit;
        let tested: Vec<usize> = coefficients.into_iter().filter(|&j| fit.estimates[j].is_some()).collect();
        // W is triangular, so the last coefficients are 0 just when their effects are.
        if fit.kept.ends_with(&tested) && self.model.method.curve.is_none() {
            let (covariance, effects) = (self.can_test(tested.len())?, &fit.effects[fit.rank() - tested.len()..]);
            return Self::test_gaps(covariance, effects, covariance.last(tested.len()));
        }
        self.wald(tested.iter().filter_map(|&j| Some((fit.weights_of(j)?.to_vec(), fit.estimates[j]?))).collect())
    }

    /// That every coefficient but the intercept is 0.
    pub fn overall(&self) -> Applies<Test> {
        let covariance = self.testable()?;
        let anova = self.model.fit.anova();
        match anova.f {
            Some(test) if covariance.is_classical() && self.model.is_least_squares() => Ok(test),
            _ if self.model.method.curve.is_some() => because("A curve has no slopes to test together."),
            _ => self.all_zero(self.model.slopes()),
        }
    }

    /// None for a case that the model cannot encode or the data says nothing about.
    pub fn predict(&self, cases: &[Case]) -> Vec<Option<Prediction>> {
        let fit = &self.model.fit;
        let mut predictions = vec![None; cases.len()];
        let Some((values, matrix)) = self.model.encode(cases) else { return predictions };
        let spread = self.testable().ok().filter(|_| self.model.has_one_spread()).map(|covariance| covariance.sigma);
        for ((&row, value), mut whitened) in matrix.rows.iter().zip(values).zip(fit.whiten(&matrix)) {
            if value.is_finite() && (fit.redundant.is_empty() || fit.can_estimate(&matrix.row(row))) {
                let (mut mean, leverage) = (self.estimate(value, &whitened), dot(&whitened, &whitened));
                let margin = spread.and_then(|spread| Some(self.critical? * mean.se?.hypot(spread)));
                let case = margin.map(|margin| (value - margin, value + margin));
                // The interval is made for the index, so that it stays between 0 and 1.
                if let Some(link) = self.model.link() {
                    let (density, to) = (link.density(value), |index| link.probability(index));
                    whitened.iter_mut().for_each(|u| *u *= density);
                    let (se, interval) =
                        (mean.se.map(|se| se * density), mean.interval.map(|(low, high)| (to(low), to(high))));
                    mean = Estimate { value: to(value), se, t: None, p: None, interval };
                }
                predictions[row as usize] = Some(Prediction { mean, case, leverage, whitened });
            }
        }
        predictions
    }

    /// A weighted sum of predictions, such as the difference between two.
    pub fn contrast(&self, parts: &[(f64, &Prediction)]) -> Estimate {
        let u = (0..self.model.fit.rank()).map(|k| parts.iter().map(|(weight, part)| weight * part.whitened[k]).sum());
        self.estimate(parts.iter().map(|(weight, part)| weight * part.mean.value).sum(), &u.collect::<Vec<f64>>())
    }
}

impl Model {
    /// Whether there is any error to study.
    pub fn has_residuals(&self) -> Applies<()> {
        match &self.fit {
            fit if fit.df() == 0 => {
                because("There are as many coefficients as rows, so there are no residuals to study.")
            }
            fit if !fit.is_exact() || self.link().is_some() => Ok(()),
            fit if fit.response_spread == 0.0 => because(format!(
                "{} is the same in every row, so there is no variation to explain and tests do not apply.",
                self.design.response.name
            )),
            _ => because(
                "The model fits every row exactly. With no error to compare the estimates with, tests do not apply.",
            ),
        }
    }
}

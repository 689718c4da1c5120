//! The covariance of the whitened estimates Q′y. Each kind of standard error supplies only this middle matrix.

use super::Model;
use super::least_squares::leverage_of;
use crate::numeric::{Applies, BLOCK, Distribution, add_cross_products, because, display, dot, norm};
use nalgebra::DMatrix;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Errors {
    #[default]
    Classical,
    /// HC0 to HC3.
    Robust(u8),
    /// By the values of a column.
    Clustered(String),
    /// With this many lags.
    NeweyWest(usize),
}

impl Errors {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.split_once(':') {
            None if matches!(text, "" | "classical") => Ok(Self::Classical),
            None if matches!(text, "hc0" | "hc1" | "hc2" | "hc3") => Ok(Self::Robust(text.as_bytes()[2] - b'0')),
            Some(("cluster", column)) => Ok(Self::Clustered(column.into())),
            Some(("hac", lags)) => lags
                .parse()
                .map(Self::NeweyWest)
                .map_err(|_| format!("Newey-West needs a whole number of lags, not “{lags}”.")),
            _ => Err(format!(
                "“{text}” is not a kind of standard error. Use classical, hc0 to hc3, cluster:COLUMN or hac:LAGS."
            )),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Classical => "Classical".into(),
            Self::Robust(kind) => format!("Robust (HC{kind})"),
            Self::Clustered(column) => format!("Clustered by {column}"),
            Self::NeweyWest(lags) => format!("Newey-West, {}", display::counted(*lags, "lag")),
        }
    }

    /// Newey and West's rule of thumb, 4(n/100)^(2/9).
    pub fn usual_lags(rows: usize) -> usize {
        ((4.0 * (rows as f64 / 100.0).powf(2.0 / 9.0)) as usize).max(1)
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Classical => write!(f, "classical"),
            Self::Robust(kind) => write!(f, "hc{kind}"),
            Self::Clustered(column) => write!(f, "cluster:{column}"),
            Self::NeweyWest(lags) => write!(f, "hac:{lags}"),
        }
    }
}

/// Var(Q′y) = s² × middle.
#[derive(Clone, Debug)]
pub struct Covariance {
    pub sigma: f64,
    /// None is the identity.
    middle: Option<DMatrix<f64>>,
    pub df: usize,
    /// From a likelihood, whose tests are z and χ².
    pub is_normal: bool,
}

impl Covariance {
    /// Or the estimator's own, if it has one.
    pub fn classical(model: &Model) -> Applies<Self> {
        if let Some(given) = &model.method.covariance {
            return given.clone();
        }
        let (fit, is_normal) = (model.working().0, model.link().is_some());
        let Some(sigma) = fit.sigma().map(|sigma| if is_normal { 1.0 } else { sigma }) else {
            return because(format!(
                "With {} and {}, the fit passes through every point and nothing is left to measure error with. \
                 Standard errors and tests need more rows than coefficients.",
                display::counted(fit.n, "row"),
                display::counted(fit.rank(), "coefficient"),
            ));
        };
        Ok(Self { sigma, middle: None, df: fit.df(), is_normal })
    }

    /// `order` lists the rows used in time order; Newey-West alone needs it.
    pub fn new(model: &Model, errors: &Errors, order: Option<&[usize]>) -> Applies<Self> {
        let (mut covariance, (fit, matrix, residuals)) = (Self::classical(model)?, model.working());
        if model.method.covariance.is_some() || fit.is_exact() || *errors == Errors::Classical {
            return Ok(covariance);
        }
        let (sigma, n) = (covariance.sigma, model.cases() as f64);
        let mut middle = DMatrix::zeros(fit.rank(), fit.rank());
        let mut residuals: Vec<f64> = residuals.iter().map(|e| e / sigma).collect();
        let small_sample = n / fit.df() as f64;
        let factor = match errors {
            Errors::Classical => 1.0,
            // Σ eᵢ² uᵢuᵢ′, times n/(n − p) for HC1; over (1 − hᵢ) for HC2 and its square for HC3.
            &Errors::Robust(kind) => {
                // A row of f cases has its columns and its residual each scaled by √f.
                model.method.counts.iter().flatten().zip(&mut residuals).for_each(|(count, e)| *e /= count.sqrt());
                let mut alone = None;
                fit.for_each_whitened(matrix, |start, block| {
                    let residuals = &mut residuals[start..fit.n.min(start + BLOCK)];
                    let leverage = if kind >= 2 { leverage_of(block, residuals.len()) } else { Vec::new() };
                    for ((e, h), i) in residuals.iter_mut().zip(leverage).zip(start..) {
                        let room = 1.0 - h / model.count(i);
                        alone = alone.or((room == 0.0).then_some(i));
                        *e /= if kind == 2 { room.sqrt() } else { room };
                    }
                    block.iter_mut().for_each(|column| column.iter_mut().zip(&*residuals).for_each(|(u, e)| *u *= e));
                    add_cross_products(&mut middle, block);
                });
                if let Some(row) = alone.map(|i| model.row_id(i)) {
                    return because(format!(
                        "HC{kind} divides by 1 − leverage, and row {row} has leverage 1. HC1 applies here."
                    ));
                }
                if kind == 1 { small_sample } else { 1.0 }
            }
            // Scores are summed within each cluster; the factor is Stata's G/(G − 1) × (n − 1)/(n − p).
            Errors::Clustered(name) => {
                let Some(column) = model.table.column(name) else { return because(model.table.no_such_column(name)) };
                let column = column.as_category();
                let counts = column.frequencies(model.rows());
                let clusters = counts.iter().filter(|&&count| count > 0).count();
                if clusters < 2 {
                    return because(format!("Clustering needs at least two groups, and {name} has one."));
                }
                let codes: Vec<u32> = model.rows().iter().map(|&row| column.values[row as usize] as u32).collect();
                covariance.df = clusters - 1;
                add_cross_products(&mut middle, &fit.whitened_sums(matrix, &residuals, &codes, counts.len()));
                clusters as f64 / covariance.df as f64 * (n - 1.0) / fit.df() as f64
            }
            Errors::NeweyWest(_) if model.method.counts.is_some() => {
                return because("Newey-West needs one case in each period, so it takes no frequencies.");
            }
            // Bartlett's weights 1 − l/(L + 1) are what the squares of moving sums of L + 1 scores give.
            &Errors::NeweyWest(lags) => {
                if lags >= fit.n {
                    return because(format!(
                        "Newey-West needs fewer lags than the {} used.",
                        display::counted(fit.n, "row")
                    ));
                }
                let (mut columns, mut scores) = (model.whitened(), vec![0.0; fit.n + 2 * lags + 1]);
                for column in &mut columns {
                    let in_order = (0..fit.n).map(|t| order.map_or(t, |order| order[t]));
                    scores.splice(lags + 1..lags + 1 + fit.n, in_order.map(|i| column[i] * residuals[i]));
                    let mut window = 0.0;
                    column.clear();
                    column.extend(scores[lags + 1..].iter().zip(&scores).map(|(entering, leaving)| {
                        window += entering - leaving;
                        window
                    }));
                }
                add_cross_products(&mut middle, &columns);
                small_sample / (lags + 1) as f64
            }
        };
        middle.fill_upper_triangle_with_lower_triangle();
        Ok(Self { middle: Some(middle * factor), ..covariance })
    }

    /// From the covariance of the whitened estimates themselves.
    pub fn given(spread: &DMatrix<f64>, df: usize) -> Self {
        let sigma = spread.diagonal().max().sqrt().max(f64::MIN_POSITIVE);
        Self { sigma, middle: Some(spread / sigma / sigma), df, is_normal: false }
    }

    pub fn distribution(&self) -> Distribution {
        if self.is_normal { Distribution::Normal } else { Distribution::T(self.df as f64) }
    }

    /// middle × u.
    pub(super) fn apply(&self, u: &[f64]) -> Vec<f64> {
        let rows = |middle: &DMatrix<f64>| middle.as_slice().chunks(u.len().max(1)).map(|row| dot(row, u)).collect();
        self.middle.as_ref().map_or_else(|| u.to_vec(), rows)
    }

    /// The middle matrix of the last `count` whitened estimates; none for the identity.
    pub(super) fn last(&self, count: usize) -> Option<DMatrix<f64>> {
        let middle = self.middle.as_ref()?;
        Some(middle.view_range(middle.nrows() - count.., middle.nrows() - count..).into())
    }

    /// The covariance of u·Q′y and v·Q′y.
    pub fn between(&self, u: &[f64], v: &[f64]) -> f64 {
        self.sigma * dot(u, &self.apply(v)) * self.sigma
    }

    pub fn is_classical(&self) -> bool {
        self.middle.is_none()
    }

    /// The standard error of u·Q′y. A variance that is only rounding error is 0.
    pub fn error_of(&self, u: &[f64]) -> f64 {
        let length = norm(u);
        if self.is_classical() || length == 0.0 {
            return self.sigma * length;
        }
        let unit: Vec<f64> = u.iter().map(|u| u / length).collect();
        let ratio = dot(&unit, &self.apply(&unit));
        if ratio > 1e-15 { self.sigma * length * ratio.sqrt() } else { 0.0 }
    }
}

impl Model {
    /// The columns of Q, over the rows used.
    pub fn whitened(&self) -> Vec<Vec<f64>> {
        let (fit, matrix, _) = self.working();
        let mut columns: Vec<_> = (0..fit.rank()).map(|_| Vec::with_capacity(fit.n)).collect();
        fit.for_each_whitened(matrix, |_, block| {
            columns.iter_mut().zip(&*block).for_each(|(column, part)| column.extend_from_slice(part));
        });
        columns
    }
}

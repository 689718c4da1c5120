//! Least squares by a QR factorisation of shifted and scaled columns.
//!
//! With X = QR, a row x has whitened coordinates u = R⁻ᵀx. There the estimates are Q′y and uncorrelated, leverage is
//! |u|², and every covariance is a small matrix, so no later step meets the design's conditioning again.

mod moved;
mod reduction;
mod whitened;

pub(super) use whitened::leverage_of;

use crate::formula::{Matrix, Product};
use crate::numeric::{Applies, BLOCK, Precise, Real, because, dot, norm};
use moved::{Frame, Moved};
use reduction::Reduction;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    /// Plain f64: for drags, resampling and auxiliary regressions.
    Quick,
    /// Double-double as well, when the table is small or the design is ill-conditioned.
    Full,
}

/// A column left out because it is a combination of earlier ones.
#[derive(Clone, Debug)]
pub struct Redundancy {
    pub coefficient: usize,
    /// The earlier coefficients' columns that it is made of, with their multiples.
    pub combination: Vec<(usize, f64)>,
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub n: usize,
    /// What the degrees of freedom are counted from: the rows, each as often as its frequency.
    pub cases: usize,
    /// Σ log w, which weights add to the likelihood.
    pub log_weight: f64,
    pub intercept: bool,
    /// The intercept, if any, then one for each column; none for a redundant one.
    pub estimates: Vec<Option<f64>>,
    /// The coefficients that have an estimate.
    pub kept: Vec<usize>,
    pub redundant: Vec<Redundancy>,
    /// √SSE, which is 0 for a fit that is exact to rounding error. Lengths are kept because squares overflow.
    pub residual_length: f64,
    /// √Σ(y − ȳ)², which is 0 for a constant response.
    pub response_spread: f64,
    /// √Σ(x − x̄)² for each coefficient's column.
    pub spreads: Vec<f64>,
    /// The mean of each coefficient's column.
    pub means: Vec<f64>,
    pub response_mean: f64,
    /// Q′y: each kept column's signed share of the response, given the earlier ones.
    pub effects: Vec<f64>,
    /// A row for each kept coefficient, such that b = WQ′y and (X′X)⁻¹ = WW′.
    pub weights: Vec<Vec<f64>>,
    /// Whether the columns can make a constant.
    pub spans_constant: bool,
    /// How each kept column, and last the response, was moved before the factorisation.
    frames: Vec<Frame>,
    /// The estimates for the moved columns.
    solution: Vec<Precise>,
    /// The columns of R⁻¹ for the moved columns, without their trailing zeros.
    inverse: Vec<Vec<Precise>>,
    precise: bool,
}

/// Rows × columns², the cost of a fit: up to the first, double-double is always used; up to the second, when needed.
const ALWAYS_PRECISE: f64 = 5e4;
const PRECISE_IF_NEEDED: f64 = 5e7;
/// From this cost, cross-products are tried first.
const WORTH_CROSS_PRODUCTS: f64 = 2e6;

fn cost(x: &Matrix) -> f64 {
    x.rows.len() as f64 * ((x.columns.len() + 2) as f64).powi(2)
}

impl Fit {
    pub async fn new(x: &Matrix, intercept: bool, y: &Product, effort: Effort) -> Applies<Self> {
        let moved = Moved::of(x, y)?;
        if effort == Effort::Quick || cost(x) > ALWAYS_PRECISE {
            let fit = Self::reduce(x, &moved, intercept).await.finish().checked()?;
            if effort == Effort::Quick || cost(x) > PRECISE_IF_NEEDED || !fit.is_delicate() {
                return Ok(fit);
            }
        }
        Reduction::new(moved.by_reflections::<Precise>().await, moved.frames, x.rows.len(), intercept)
            .finish()
            .checked()
    }

    /// Whether f64 may have left fewer than nine digits.
    fn is_delicate(&self) -> bool {
        let inflated = self.kept.iter().zip(&self.weights).any(|(&j, row)| norm(row) * self.spreads[j] > 1e6);
        inflated || (self.residual_length > 0.0 && self.residual_length < 1e-6 * self.response_spread)
    }

    /// Short columns of length 1 with the same correlations as the columns of `x` and then `y`; and √Σ(y − ȳ)².
    /// A column that does not vary is 0.
    pub async fn compress(x: &Matrix, y: &Product) -> Applies<(Vec<Vec<f64>>, f64)> {
        let Reduction { triangle, moments, .. } = Self::reduce(x, &Moved::of(x, y)?, true).await;
        let unit = |(column, &(spread, _)): (&Vec<f64>, &(f64, f64))| {
            let scale = if spread > 0.0 { 1.0 / norm(&column[1..]) } else { 0.0 };
            column[1..].iter().map(|cell| cell * scale).collect()
        };
        Ok((triangle.columns.iter().zip(&moments).skip(1).map(unit).collect(), moments[moments.len() - 1].0))
    }

    async fn reduce(x: &Matrix, moved: &Moved, intercept: bool) -> Reduction<f64> {
        let quick = if cost(x) > WORTH_CROSS_PRODUCTS { moved.by_cross_products().await } else { None };
        let triangle = if let Some(triangle) = quick { triangle } else { moved.by_reflections().await };
        Reduction::new(triangle, moved.frames.clone(), x.rows.len(), intercept)
    }

    fn checked(self) -> Applies<Self> {
        if self.estimates.iter().flatten().any(|estimate| !estimate.is_finite()) {
            return because("The coefficients are too large to compute with. Change the units of the response.");
        }
        Ok(self)
    }

    pub fn rank(&self) -> usize {
        self.kept.len()
    }

    /// Residual degrees of freedom.
    pub fn df(&self) -> usize {
        self.cases - self.rank()
    }

    pub fn is_exact(&self) -> bool {
        self.residual_length == 0.0
    }

    /// s = √(SSE / (n − p)).
    pub fn sigma(&self) -> Option<f64> {
        (self.df() > 0).then(|| self.residual_length / (self.df() as f64).sqrt())
    }

    /// The row of W for a coefficient that has an estimate.
    pub fn weights_of(&self, coefficient: usize) -> Option<&[f64]> {
        self.kept.binary_search(&coefficient).ok().map(|at| &self.weights[at][..])
    }

    fn kept_columns<'a>(&self, x: &'a Matrix) -> impl Iterator<Item = (Option<&'a Product>, Frame)> {
        let column =
            |&coefficient: &usize| coefficient.checked_sub(usize::from(self.intercept)).map(|at| &x.columns[at]);
        self.kept.iter().map(column).zip(self.frames.iter().copied())
    }

    /// For multiples g of the moved columns: y − Xg; or, with no `y`, Xg. `frame` is the result's.
    fn combine<T: Real>(&self, x: &Matrix, multiples: &[Precise], y: Option<&Product>, frame: Frame) -> Vec<f64> {
        let constant = Product::default();
        let mut result = Vec::with_capacity(x.rows.len());
        let (mut sum, mut cells) = ([T::of(0.0); BLOCK], [T::of(0.0); BLOCK]);
        for rows in x.rows.chunks(BLOCK) {
            let (sum, cells) = (&mut sum[..rows.len()], &mut cells[..rows.len()]);
            match y {
                Some(y) => frame.fill(y, rows, sum),
                None => sum.fill(T::of(-frame.shift * frame.scale)),
            }
            for ((column, frame), estimate) in self.kept_columns(x).zip(multiples) {
                frame.fill(column.unwrap_or(&constant), rows, cells);
                let estimate = T::narrowed(*estimate);
                sum.iter_mut().zip(&*cells).for_each(|(sum, &cell)| *sum = *sum - estimate * cell);
            }
            let unscale = if y.is_some() { 1.0 } else { -1.0 } / frame.scale;
            result.extend(sum.iter().map(|sum| sum.value() * unscale));
        }
        result
    }

    pub fn residuals(&self, x: &Matrix, y: &Product) -> Vec<f64> {
        match self {
            _ if self.is_exact() => vec![0.0; x.rows.len()],
            Self { precise: true, .. } => {
                // A row that the fit must pass through is left with rounding error alone.
                let residuals = self.combine::<Precise>(x, &self.solution, Some(y), self.frames[self.rank()]);
                residuals.into_iter().map(|e| if e.abs() < 1e-24 * self.residual_length { 0.0 } else { e }).collect()
            }
            _ => self.combine::<f64>(x, &self.solution, Some(y), self.frames[self.rank()]),
        }
    }

    /// The model's value for each row of `x`.
    pub fn values(&self, x: &Matrix) -> Vec<f64> {
        self.combine::<f64>(x, &self.solution, None, self.frames[self.rank()])
    }

    /// Q × direction: each row's whitened coordinates, projected.
    pub fn along(&self, x: &Matrix, direction: &[f64]) -> Vec<f64> {
        let multiples = (0..self.rank()).map(|i| self.multiple(i, direction).into());
        self.combine::<f64>(x, &Vec::from_iter(multiples), None, Frame { shift: 0.0, scale: 1.0 })
    }

    /// Entry i of R⁻¹ × direction.
    fn multiple(&self, i: usize, direction: &[f64]) -> f64 {
        (i..self.rank()).map(|k| self.inverse[k][i].value() * direction[k]).sum()
    }

    /// Moves the fitted values by Q × step.
    pub fn shift(&mut self, step: &[f64]) {
        for i in 0..self.rank() {
            let change = self.multiple(i, step) * self.frames[self.rank()].scale;
            (self.solution[i], self.effects[i]) = (self.solution[i] + change, self.effects[i] + step[i]);
            let (estimate, change) = (&mut self.estimates[self.kept[i]], dot(&self.weights[i], step));
            *estimate = estimate.map(|old| if (old + change).abs() < 1e-13 * old.abs() { 0.0 } else { old + change });
        }
    }

    /// This fit, of changed columns with the constant among them, as one of the columns of `plain`.
    pub fn standing_for(&self, plain: &Self) -> Self {
        let Self { n, intercept, response_spread, response_mean, .. } = *plain;
        let (redundant, spreads, means) = (plain.redundant.clone(), plain.spreads.clone(), plain.means.clone());
        Self {
            n,
            intercept,
            spans_constant: intercept,
            redundant,
            response_spread,
            response_mean,
            spreads,
            means,
            ..self.clone()
        }
    }

    /// Whether the data says anything about a design row: it must share each dependency of the left-out columns.
    pub fn can_estimate(&self, row: &[f64]) -> bool {
        let cell = |coefficient: usize| coefficient.checked_sub(usize::from(self.intercept)).map_or(1.0, |at| row[at]);
        self.redundant.iter().all(|Redundancy { coefficient, combination }| {
            let parts =
                combination.iter().map(|&(other, multiple)| multiple * cell(other)).chain([-cell(*coefficient)]);
            let (sum, size) = parts.fold((0.0, 0.0), |(sum, size), part| (sum + part, size + part.abs()));
            sum.abs() <= 1e-7 * size
        })
    }
}

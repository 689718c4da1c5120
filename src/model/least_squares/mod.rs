//! Least squares by Householder QR, on shifted and scaled columns.
//!
//! With X = QR, a row x has whitened coordinates u = R⁻ᵀx. There the estimates are Q′y and uncorrelated, leverage is
//! |u|², and every covariance is a small matrix, so no later step meets the design's conditioning again.

mod reduction;

use crate::formula::{Matrix, Product};
use crate::numeric::pace::pause;
use crate::numeric::{Applies, BLOCK, Precise, Real, Triangle, add_multiples, because, dot, norm, sample};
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

/// A value is stored as (x − shift) × scale. The scale is a power of two, so it adds no rounding.
#[derive(Clone, Copy, Debug)]
struct Frame {
    shift: f64,
    scale: f64,
}

/// Rows × columns², the cost of a fit: up to the first, double-double is always used; up to the second, when needed.
const ALWAYS_PRECISE: f64 = 5e4;
const PRECISE_IF_NEEDED: f64 = 5e7;

impl Frame {
    fn of(column: &Product, rows: &[u32]) -> Applies<Self> {
        let mut scale = 1.0;
        if !(1e-60..1e60).contains(&column.bound()) {
            let cells = column.at(rows);
            let (low, high) = sample::extremes(&cells);
            if cells.iter().any(|cell| !cell.is_finite()) || !(high - low).is_finite() {
                return because("The model's values are too large to compute with. Use larger units.");
            }
            scale = (-low.abs().max(high.abs()).log2().round()).clamp(-1000.0, 1000.0).exp2();
        }
        Ok(Self { shift: sample::mean(&column.at(&rows[..rows.len().min(BLOCK)])), scale })
    }

    fn fill<T: Real>(self, column: &Product, rows: &[u32], out: &mut [T]) {
        let (cells, padding) = out.split_at_mut(rows.len());
        column.fill(rows, cells);
        cells.iter_mut().for_each(|cell| *cell = (*cell - T::of(self.shift)) * T::of(self.scale));
        padding.fill(T::of(0.0));
    }
}

impl Fit {
    pub async fn new(x: &Matrix, intercept: bool, y: &Product, effort: Effort) -> Applies<Self> {
        let cost = x.rows.len() as f64 * ((x.columns.len() + 2) as f64).powi(2);
        if effort == Effort::Full && cost <= ALWAYS_PRECISE {
            return Self::solve::<Precise>(x, intercept, y).await;
        }
        let fit = Self::solve::<f64>(x, intercept, y).await?;
        if effort == Effort::Full && cost <= PRECISE_IF_NEEDED && fit.is_delicate() {
            return Self::solve::<Precise>(x, intercept, y).await;
        }
        Ok(fit)
    }

    /// Whether f64 may have left fewer than nine digits.
    fn is_delicate(&self) -> bool {
        let inflated = self.kept.iter().zip(&self.weights).any(|(&j, row)| norm(row) * self.spreads[j] > 1e6);
        inflated || (self.residual_length > 0.0 && self.residual_length < 1e-6 * self.response_spread)
    }

    /// Short columns of length 1 with the same correlations as the columns of `x` and then `y`; and √Σ(y − ȳ)².
    /// A column that does not vary is 0.
    pub async fn compress(x: &Matrix, y: &Product) -> Applies<(Vec<Vec<f64>>, f64)> {
        let Reduction { triangle, moments, .. } = Self::reduce::<f64>(x, true, y).await?;
        let unit = |(column, &(spread, _)): (&Vec<f64>, &(f64, f64))| {
            let scale = if spread > 0.0 { 1.0 / norm(&column[1..]) } else { 0.0 };
            column[1..].iter().map(|cell| cell * scale).collect()
        };
        Ok((triangle.columns.iter().zip(&moments).skip(1).map(unit).collect(), moments[moments.len() - 1].0))
    }

    async fn reduce<T: Real>(x: &Matrix, intercept: bool, y: &Product) -> Applies<Reduction<T>> {
        // A constant column always comes first. Without an intercept it only serves to undo the shifts afterwards.
        let constant = Product::default();
        let columns: Vec<&Product> = [&constant].into_iter().chain(&x.columns).chain([y]).collect();
        let mut frames = columns.iter().map(|column| Frame::of(column, &x.rows)).collect::<Applies<Vec<_>>>()?;
        frames[0].shift = 0.0;
        let mut triangle = Triangle::<T>::new(columns.len());
        let mut block = Vec::new();
        for (step, rows) in x.rows.chunks(BLOCK).enumerate() {
            let height = Triangle::<T>::padded(rows.len());
            block.resize(height * columns.len(), T::of(0.0));
            for ((column, frame), out) in columns.iter().zip(&frames).zip(block.chunks_mut(height)) {
                frame.fill(column, rows, out);
            }
            triangle.absorb(&mut block);
            if (step + 1) % (1 + 4000 / columns.len().pow(2)) == 0 {
                pause("Fitting", step * BLOCK, x.rows.len()).await;
            }
        }
        Ok(Reduction::new(triangle, frames, x.rows.len(), intercept))
    }

    async fn solve<T: Real>(x: &Matrix, intercept: bool, y: &Product) -> Applies<Self> {
        let fit = Self::reduce::<T>(x, intercept, y).await?.finish();
        if fit.estimates.iter().flatten().any(|estimate| !estimate.is_finite()) {
            return because("The coefficients are too large to compute with. Change the units of the response.");
        }
        Ok(fit)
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
            Self { precise: true, .. } => self.combine::<Precise>(x, &self.solution, Some(y), self.frames[self.rank()]),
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

    /// |u|² for each row of `x`.
    pub fn leverage(&self, x: &Matrix) -> Vec<f64> {
        let mut leverage = vec![0.0; x.rows.len()];
        self.for_each_whitened(x, |start, block| {
            block.iter().for_each(|column| leverage[start..].iter_mut().zip(column).for_each(|(h, u)| *h += u * u));
        });
        leverage.iter().map(|&h| if (h - 1.0).abs() < 1e-10 { 1.0 } else { h }).collect()
    }

    /// Calls `visit` with each block's first position among the rows, and its whitened columns.
    pub fn for_each_whitened(&self, x: &Matrix, mut visit: impl FnMut(usize, &mut [Vec<f64>])) {
        if !self.precise {
            return self.whiten_blocks::<f64>(x, &mut visit);
        }
        // In an ill-conditioned design, f64 would cost 1 − h its digits.
        self.whiten_blocks::<Precise>(x, &mut |start, block| {
            let rounded = |column: &Vec<Precise>| column.iter().map(|u| u.value()).collect();
            visit(start, &mut Vec::from_iter(block.iter().map(rounded)));
        });
    }

    fn whiten_blocks<T: Real>(&self, x: &Matrix, visit: &mut impl FnMut(usize, &mut [Vec<T>])) {
        let (constant, mut multiples) = (Product::default(), Vec::new());
        let mut block = vec![Vec::new(); self.rank()];
        for (step, rows) in x.rows.chunks(BLOCK).enumerate() {
            for ((column, frame), cells) in self.kept_columns(x).zip(&mut block) {
                cells.resize(rows.len(), T::of(0.0));
                frame.fill(column.unwrap_or(&constant), rows, cells);
            }
            // Column k needs only columns up to k, so going backwards works in place.
            for (k, column) in self.inverse.iter().enumerate().rev() {
                multiples.clear();
                multiples.extend(column.iter().map(|&cell| T::narrowed(cell)));
                let (earlier, own) = block.split_at_mut(k);
                own[0].iter_mut().for_each(|u| *u = *u * multiples[k]);
                add_multiples(&mut own[0], earlier, &multiples);
            }
            visit(step * BLOCK, &mut block);
        }
    }

    /// The whitened coordinates of each row of a small matrix.
    pub fn whiten(&self, x: &Matrix) -> Vec<Vec<f64>> {
        let mut rows = Vec::new();
        self.for_each_whitened(x, |start, block| {
            let height = BLOCK.min(x.rows.len() - start);
            rows.extend((0..height).map(|i| block.iter().map(|column| column[i]).collect::<Vec<_>>()));
        });
        rows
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

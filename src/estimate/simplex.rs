//! The least sum of tilted absolute residuals, by moving from vertex to vertex as Barrodale and Roberts do.
//!
//! At a vertex the fit passes through p rows. A step frees the row that lowers the sum fastest, and follows that edge
//! past every residual that changes sign while the sum still falls.

use crate::numeric::{add_multiples, dot};
use nalgebra::DMatrix;

#[derive(Clone)]
pub struct Simplex<'a> {
    /// Orthonormal columns.
    q: &'a [Vec<f64>],
    share: f64,
    residuals: Vec<f64>,
    /// The rows passed through; none in a place that is not yet held.
    pub held: Vec<Option<usize>>,
    /// Column k moves the fit by 1 in held row k, and not in the others.
    pub edges: DMatrix<f64>,
    /// Whether some edge leaves the sum as it is.
    pub is_tied: bool,
}

/// The row at which the rates, added in order of distance, first reach `needed`.
fn crossing(mut breaks: &mut [(f64, f64, usize)], mut needed: f64) -> Option<(f64, usize)> {
    while breaks.len() > 1 {
        let middle = breaks.len() / 2;
        breaks.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
        let (near, far) = breaks.split_at_mut(middle);
        let passed: f64 = near.iter().map(|point| point.1).sum();
        (breaks, needed) = if passed >= needed { (near, needed) } else { (far, needed - passed) };
    }
    breaks.first().map(|point| (point.0, point.2))
}

impl<'a> Simplex<'a> {
    /// Ties would let it cycle, so each value is nudged by up to `size`, too little to change which vertex is best.
    pub fn new(q: &'a [Vec<f64>], y: &[f64], share: f64, size: f64) -> Self {
        let nudged = |(i, y): (usize, &f64)| y + size * (43_758.545_3 * (i as f64 + 1.0).sin()).fract();
        let (residuals, p) = (y.iter().enumerate().map(nudged).collect(), q.len());
        Self { q, share, residuals, held: vec![None; p], edges: DMatrix::identity(p, p), is_tied: false }
    }

    /// Takes one step under these weights. False if no edge leads down.
    pub fn step(&mut self, weights: &[f64]) -> bool {
        let mut pulls: Vec<f64> =
            self.residuals.iter().zip(weights).map(|(&r, w)| w * (self.share - f64::from(r < 0.0))).collect();
        self.held.iter().flatten().for_each(|&row| pulls[row] = 0.0);
        let gradient: Vec<f64> = self.q.iter().map(|column| dot(column, &pulls)).collect();
        let edge = |k: usize| {
            let (column, own) = (self.edges.column(k), self.held[k].map_or(0.0, |row| weights[row]));
            let pull = dot(&gradient, column.as_slice());
            let (up, down) = (own * (1.0 - self.share) - pull, own * self.share + pull);
            let (slope, sign) = if up < down { (up, 1.0) } else { (down, -1.0) };
            // A place that is empty, or held by a row with no weight, is filled first.
            (if own == 0.0 { f64::NEG_INFINITY } else { slope / column.norm() }, k, slope, sign, own)
        };
        let edges: Vec<_> = (0..self.q.len()).map(edge).collect();
        self.is_tied = edges.iter().any(|&(_, _, slope, _, own)| slope.abs() <= 1e-9 * own);
        let falling = edges.into_iter().filter(|&(_, _, slope, _, own)| own == 0.0 || slope < -1e-9 * own);
        let Some((_, k, slope, sign, _)) = falling.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };

        let mut moves = vec![0.0; weights.len()];
        add_multiples(&mut moves, self.q, self.edges.column(k).as_slice());
        self.held.iter().flatten().for_each(|&row| pulls[row] = f64::NAN);
        let least = 1e-9 * self.edges.column(k).norm() / (moves.len() as f64).sqrt();
        let toward = |sign: f64| {
            let counts = |&i: &usize| weights[i] > 0.0 && !pulls[i].is_nan() && moves[i].abs() > least;
            let ahead = |&i: &usize| (self.residuals[i] < 0.0) == (sign * moves[i] < 0.0);
            let point = |i: usize| ((self.residuals[i] / moves[i]).abs(), weights[i] * moves[i].abs(), i);
            let mut breaks: Vec<_> = (0..moves.len()).filter(counts).filter(ahead).map(point).collect();
            crossing(&mut breaks, -slope).map(|(distance, row)| (sign * distance, row))
        };
        let Some((distance, row)) = toward(sign).or_else(|| toward(-sign)) else {
            self.held[k] = None;
            return false;
        };
        self.residuals.iter_mut().zip(&moves).for_each(|(r, change)| *r -= distance * change);
        let (entering, pivot) =
            (self.q.iter().map(|column| column[row]).collect::<Vec<_>>(), self.edges.column(k) / moves[row]);
        for mut column in self.edges.column_iter_mut() {
            column.axpy(-dot(&entering, column.as_slice()), &pivot, 1.0);
        }
        self.edges.set_column(k, &pivot);
        self.held[k] = Some(row);
        true
    }

    /// The multiples of the columns that pass through `y` in the held rows; none if the weights leave one free.
    pub fn solution(&self, y: &[f64]) -> Option<Vec<f64>> {
        let targets = self.held.iter().map(|row| Some(y[(*row)?])).collect::<Option<Vec<f64>>>()?;
        Some((&self.edges * nalgebra::DVector::from_vec(targets)).as_slice().into())
    }
}

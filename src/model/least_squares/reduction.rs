//! From the triangle of all the columns to a fit: which columns to keep, and the estimates.

use super::{Fit, Frame, Redundancy};
use crate::numeric::{Real, Triangle, dot, norm};

/// The relative error of data written with 15 digits, with a margin.
const DATA_ROUNDING: f64 = 4e-15;

fn length<T: Real>(values: &[T]) -> f64 {
    dot(values, values).root().value()
}

/// The second stage, on the small triangle: keep columns in formula order unless they add only rounding error.
pub(super) struct Reduction<T> {
    pub triangle: Triangle<T>,
    frames: Vec<Frame>,
    n: usize,
    intercept: bool,
    /// How much of each column may be rounding error, from the data and from the arithmetic.
    noise: Vec<f64>,
    /// Each column's length about its mean, and its mean, in its own units.
    pub moments: Vec<(f64, f64)>,
    kept: Vec<usize>,
}

impl<T: Real> Reduction<T> {
    pub fn new(mut triangle: Triangle<T>, mut frames: Vec<Frame>, n: usize, intercept: bool) -> Self {
        let root_n = triangle.columns[0][0];
        let arithmetic = 4.0 * T::EPSILON * (8.0 + (n as f64).sqrt());
        let (mut noise, mut moments) = (Vec::new(), Vec::new());
        for (column, frame) in triangle.columns.iter_mut().zip(&mut frames) {
            let unshifted = column[0] + T::of(frame.shift * frame.scale) * root_n;
            let spread = length(&column[1..]);
            let raw = spread.hypot(unshifted.value());
            if !intercept {
                (column[0], frame.shift) = (unshifted, 0.0);
            }
            noise.push(DATA_ROUNDING * raw + arithmetic * length(column));
            let varies = spread > noise[noise.len() - 1];
            moments
                .push((if varies { spread / frame.scale } else { 0.0 }, unshifted.over(root_n).value() / frame.scale));
        }
        // The constant is exact.
        noise[0] = 0.0;
        if !intercept {
            // It moves to the end, where it shows whether the other columns span it.
            triangle.columns.rotate_left(1);
            frames.rotate_left(1);
            noise.rotate_left(1);
            moments.rotate_left(1);
        }
        Self { triangle, frames, n, intercept, noise, moments, kept: Vec::new() }
    }

    /// A column's multiples of the kept ones, the length left over, and the length that rounding could explain.
    fn project(&self, column: usize) -> (Vec<T>, f64, f64) {
        let cells = &self.triangle.columns[column];
        let multiples = self.triangle.solve(&self.kept, cells);
        let carried: f64 =
            multiples.iter().zip(&self.kept).map(|(multiple, &j)| multiple.value().abs() * self.noise[j]).sum();
        let left = if self.kept.len() == self.n { 0.0 } else { length(&cells[self.kept.len()..]) };
        (multiples, left, self.noise[column] + carried)
    }

    /// Turns multiples of the moved columns into multiples of the columns as given, per unit of the moved target.
    fn unmoved(&self, multiples: &[T], target_shift: f64) -> Vec<T> {
        let mut result: Vec<T> =
            multiples.iter().zip(&self.kept).map(|(&g, &j)| g * T::of(self.frames[j].scale)).collect();
        if self.intercept {
            let shifts: Vec<T> = self.kept.iter().map(|&j| T::of(self.frames[j].shift)).collect();
            result[0] = result[0] + T::of(target_shift) - dot(&result, &shifts);
        }
        result
    }

    fn in_units_of(&self, column: usize, multiples: &[T]) -> Vec<f64> {
        let Frame { shift, scale } = self.frames[column];
        self.unmoved(multiples, shift * scale).iter().map(|multiple| multiple.value() / scale).collect()
    }

    fn redundancy(&self, coefficient: usize, multiples: &[T]) -> Redundancy {
        let size = |j: usize| self.moments[j].0.hypot(self.moments[j].1 * (self.n as f64).sqrt());
        let parts = self.kept.iter().copied().zip(self.in_units_of(coefficient, multiples));
        let combination = parts.filter(|&(j, multiple)| multiple.abs() * size(j) > 1e-9 * size(coefficient)).collect();
        Redundancy { coefficient, combination }
    }

    pub fn finish(mut self) -> Fit {
        let response = self.frames.len() - if self.intercept { 1 } else { 2 };
        let (mut redundant, mut inverse) = (Vec::new(), Vec::<Vec<T>>::new());
        for column in 0..response {
            let (multiples, left, noise) = self.project(column);
            if left > noise {
                self.triangle.eliminate(column, self.kept.len());
                let share = T::of(1.0).over(self.triangle.columns[column][self.kept.len()]);
                inverse.push(multiples.iter().map(|&multiple| -multiple * share).chain([share]).collect());
                self.kept.push(column);
            } else {
                redundant.push(self.redundancy(column, &multiples));
            }
        }
        let (rank, frame) = (self.kept.len(), self.frames[response]);
        let mut weights = vec![vec![0.0; rank]; rank];
        for (k, column) in inverse.iter().enumerate() {
            self.unmoved(column, 0.0).iter().enumerate().for_each(|(j, weight)| weights[j][k] = weight.value());
        }
        let (solution, left, noise) = self.project(response);
        let residual_length = if left > noise { left / frame.scale } else { 0.0 };
        // An estimate that the data's rounding alone could produce, and that no test could tell from 0, is 0.
        let floor = if left > noise { (1e-9 * left / (self.n as f64).sqrt()).min(noise) } else { noise } / frame.scale;
        let mut estimates = vec![None; response];
        for ((&j, estimate), row) in self.kept.iter().zip(self.in_units_of(response, &solution)).zip(&weights) {
            estimates[j] = Some(if estimate.abs() / norm(row) <= floor / 8.0 { 0.0 } else { estimate });
        }
        let mut effects: Vec<f64> =
            self.triangle.columns[response][..rank].iter().map(|z| z.value() / frame.scale).collect();
        if self.intercept {
            effects[0] += frame.shift * self.triangle.columns[0][0].value();
        }
        let spans_constant = self.intercept || self.project(response + 1).1 <= 1e-9 * (self.n as f64).sqrt();
        Fit {
            n: self.n,
            cases: self.n,
            log_weight: 0.0,
            intercept: self.intercept,
            estimates,
            redundant,
            residual_length,
            response_spread: self.moments[response].0,
            response_mean: self.moments[response].1,
            spreads: self.moments[..response].iter().map(|moments| moments.0).collect(),
            means: self.moments[..response].iter().map(|moments| moments.1).collect(),
            effects,
            weights,
            spans_constant,
            frames: self.kept.iter().map(|&j| self.frames[j]).chain([frame]).collect(),
            solution: solution.iter().map(|g| g.widened()).collect(),
            inverse: inverse.iter().map(|column| column.iter().map(|cell| cell.widened()).collect()).collect(),
            precise: T::EPSILON < f64::EPSILON,
            kept: self.kept,
        }
    }
}

//! Rows in whitened coordinates, u = R⁻ᵀx.

use super::Fit;
use crate::formula::{Matrix, Product};
use crate::numeric::{BLOCK, Precise, Real, add_multiples, few_rows};

/// |u|² for each of a block's rows.
pub fn leverage_of(block: &[Vec<f64>], rows: usize) -> Vec<f64> {
    let mut leverage = vec![0.0; rows];
    block.iter().for_each(|column| leverage.iter_mut().zip(column).for_each(|(h, u)| *h += u * u));
    leverage.iter_mut().filter(|h| (**h - 1.0).abs() < 1e-10).for_each(|h| *h = 1.0);
    leverage
}

fn rounded(block: &[Vec<Precise>]) -> Vec<Vec<f64>> {
    block.iter().map(|column| column.iter().map(|u| u.value()).collect()).collect()
}

impl Fit {
    /// For each row of `x`.
    pub fn leverage(&self, x: &Matrix) -> Vec<f64> {
        let mut leverage = Vec::with_capacity(x.rows.len());
        self.for_each_whitened(x, |start, block| leverage.extend(leverage_of(block, BLOCK.min(x.rows.len() - start))));
        leverage
    }

    /// Calls `visit` with each block's first position among the rows, and its whitened columns.
    pub fn for_each_whitened(&self, x: &Matrix, mut visit: impl FnMut(usize, &mut [Vec<f64>])) {
        // In an ill-conditioned design, f64 would cost 1 − h its digits.
        if self.precise {
            self.for_each_moved(x, &mut |start, block| visit(start, &mut rounded(self.whitening(block))));
        } else {
            self.for_each_moved(x, &mut |start, block| visit(start, self.whitening(block)));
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

    /// Σ wᵢuᵢ within each of `count` groups, as columns. Whitening is linear, so only the sums need it.
    pub fn whitened_sums(&self, x: &Matrix, weights: &[f64], groups: &[u32], count: usize) -> Vec<Vec<f64>> {
        fn sums<T: Real>(fit: &Fit, x: &Matrix, weights: &[f64], groups: &[u32], count: usize) -> Vec<Vec<T>> {
            let mut sums = vec![vec![T::of(0.0); count]; fit.rank()];
            fit.for_each_moved::<T>(x, &mut |start, block| {
                for (column, sums) in block.iter().zip(&mut sums) {
                    for ((&cell, &weight), &group) in column.iter().zip(&weights[start..]).zip(&groups[start..]) {
                        sums[group as usize] = sums[group as usize] + cell * T::of(weight);
                    }
                }
            });
            fit.whitening(&mut sums);
            sums
        }
        if self.precise {
            rounded(&sums(self, x, weights, groups, count))
        } else {
            sums(self, x, weights, groups, count)
        }
    }

    fn for_each_moved<T: Real>(&self, x: &Matrix, visit: &mut dyn FnMut(usize, &mut [Vec<T>])) {
        let (constant, mut block) = (Product::default(), vec![Vec::new(); self.rank()]);
        for (step, rows) in x.rows.chunks(BLOCK).enumerate() {
            for ((column, frame), cells) in self.kept_columns(x).zip(&mut block) {
                cells.resize(rows.len(), T::of(0.0));
                frame.fill(column.unwrap_or(&constant), rows, cells);
            }
            visit(step * BLOCK, &mut block);
        }
    }

    /// Multiplies moved columns by R⁻¹. Column k needs only columns up to k, so going backwards works in place.
    fn whitening<'a, T: Real>(&self, block: &'a mut [Vec<T>]) -> &'a mut [Vec<T>] {
        let (few, mut multiples): (Vec<_>, _) = (block.iter().map(|column| few_rows(column)).collect(), Vec::new());
        for (k, column) in self.inverse.iter().enumerate().rev() {
            multiples.clear();
            multiples.extend(column.iter().map(|&cell| T::narrowed(cell)));
            let (earlier, [own, ..]) = block.split_at_mut(k) else { continue };
            own.iter_mut().for_each(|u| *u = *u * multiples[k]);
            for ((column, multiple), rows) in earlier.iter().zip(&mut multiples).zip(&few) {
                let Some(rows) = rows else { continue };
                rows.iter().for_each(|&i| own[i] = own[i] + *multiple * column[i]);
                *multiple = T::of(0.0);
            }
            add_multiples(own, earlier, &multiples);
        }
        block
    }
}

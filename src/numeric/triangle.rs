//! Householder QR that streams: blocks of rows are folded into a small triangle R, so a tall matrix is never held.

use super::real::{LANES, Real, dot, total};
use nalgebra::DMatrix;

/// Rows per block: a dozen such columns fit in the fastest cache.
pub const BLOCK: usize = 256;

/// A square matrix with the same cross-products as all rows absorbed so far: R′R = A′A.
pub struct Triangle<T> {
    pub columns: Vec<Vec<T>>,
}

/// The reflection that sends (head, tail) to (length, 0).
struct Reflection<T> {
    length: T,
    head: T,
    factor: T,
}

impl<T: Real> Reflection<T> {
    fn new(head: T, tail_squares: T) -> Option<Self> {
        if tail_squares.value() < 1e-270 {
            return None;
        }
        let length = (head * head + tail_squares).root();
        let length = if head.value() > 0.0 { -length } else { length };
        let head = head - length;
        Some(Self { length, head, factor: T::of(1.0).over(length * head) })
    }

    /// Reflects another column's head, and gives the multiple of our tail to add to its tail.
    fn apply(&self, head: &mut T, tail_product: T) -> T {
        let multiple = (self.head * *head + tail_product) * self.factor;
        *head = *head + multiple * self.head;
        multiple
    }
}

/// Adds `multiple × step` to `column` and returns `column · next`, in one pass over memory.
fn update_and_dot<T: Real>(column: &mut [T], multiple: T, step: &[T], next: &[T]) -> T {
    let mut lanes = [T::of(0.0); LANES];
    let sources = step.as_chunks::<LANES>().0.iter().zip(next.as_chunks::<LANES>().0);
    for (column, (step, next)) in column.as_chunks_mut::<LANES>().0.iter_mut().zip(sources) {
        for i in 0..LANES {
            column[i] = column[i] + multiple * step[i];
            lanes[i] = lanes[i] + column[i] * next[i];
        }
    }
    total(lanes)
}

fn update<T: Real>(column: &mut [T], multiple: T, step: &[T]) {
    column.iter_mut().zip(step).for_each(|(value, &step)| *value = *value + multiple * step);
}

impl<T: Real> Triangle<T> {
    pub fn new(width: usize) -> Self {
        Self { columns: vec![vec![T::of(0.0); width]; width] }
    }

    /// The height to give a block of this many rows; the extra rows must be zero.
    pub fn padded(rows: usize) -> usize {
        rows.next_multiple_of(LANES)
    }

    /// Folds in a column-major block of padded height, which is used as scratch space.
    pub fn absorb(&mut self, block: &mut [T]) {
        let width = self.columns.len();
        let height = block.len() / width;
        // Entry k is the product of block column k with the column being eliminated.
        let mut products: Vec<T> = block.chunks(height).map(|column| dot(&block[..height], column)).collect();
        for j in 0..width {
            let reflection = Reflection::new(self.columns[j][j], products[j]);
            if let Some(reflection) = &reflection {
                self.columns[j][j] = reflection.length;
            }
            let mut multiple = |k: usize, product: T| match &reflection {
                Some(reflection) => reflection.apply(&mut self.columns[k][j], product),
                None => T::of(0.0),
            };
            let (step, later) = block[j * height..].split_at_mut(height);
            let Some((next, later)) = later.split_at_mut_checked(height) else { break };
            update(next, multiple(j + 1, products[j + 1]), step);
            products[j + 1] = dot(next, next);
            for (k, column) in (j + 2..).zip(later.chunks_mut(height)) {
                products[k] = update_and_dot(column, multiple(k, products[k]), step, next);
            }
        }
    }

    /// Clears `column` below `row`, reflecting every later column with it.
    pub fn eliminate(&mut self, column: usize, row: usize) {
        let (earlier, later) = self.columns.split_at_mut(column + 1);
        let (head, tail) = earlier[column].split_at_mut(row + 1);
        let Some(reflection) = Reflection::new(head[row], dot(tail, tail)) else { return };
        for other in later {
            let (other_head, other_tail) = other.split_at_mut(row + 1);
            let multiple = reflection.apply(&mut other_head[row], dot(tail, other_tail));
            update(other_tail, multiple, tail);
        }
        head[row] = reflection.length;
        tail.fill(T::of(0.0));
    }

    /// Back-substitution: the weights on the `kept` columns that give the leading entries of `target`.
    pub fn solve(&self, kept: &[usize], target: &[T]) -> Vec<T> {
        let mut weights = target[..kept.len()].to_vec();
        for (i, &column) in kept.iter().enumerate().rev() {
            let column = &self.columns[column];
            let weight = weights[i].over(column[i]);
            weights[i] = weight;
            update(&mut weights[..i], -weight, column);
        }
        weights
    }
}

impl Triangle<f64> {
    /// By Cholesky, from the lower triangle of A′A. None if some column's variance inflation, 1/(1 − R²) on all the
    /// others, is above `most`: the error grows with that, where a reflection's grows with its root.
    pub fn root_of(mut products: DMatrix<f64>, most: f64) -> Option<Self> {
        let (width, squares) = (products.nrows(), products.diagonal());
        // A column of zeros stands aside.
        (0..width).filter(|&j| squares[j] == 0.0).for_each(|j| products[(j, j)] = 1.0);
        let lower = products.cholesky()?.unpack();
        let mut triangle = Self { columns: lower.row_iter().map(|row| row.iter().copied().collect()).collect() };
        let (all, mut variances) = (Vec::from_iter(0..width), vec![0.0; width]);
        for k in 0..width {
            let column = triangle.solve(&all[..=k], &Vec::from_iter((0..=k).map(|i| f64::from(i == k))));
            variances.iter_mut().zip(column).for_each(|(variance, cell)| *variance += cell * cell);
        }
        (0..width).filter(|&j| squares[j] == 0.0).for_each(|j| triangle.columns[j][j] = 0.0);
        variances.iter().zip(&squares).all(|(variance, squares)| variance * squares <= most).then_some(triangle)
    }
}

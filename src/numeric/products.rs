//! Products of many long columns. Each pass over memory serves several, which is what makes them quick.

use super::real::{Real, dot};
use nalgebra::DMatrix;

/// Adds Σ multiple × column to `out`.
pub fn add_multiples<T: Real>(out: &mut [T], columns: &[Vec<T>], multiples: &[T]) {
    let (count, n) = (columns.len().min(multiples.len()), out.len());
    let ((columns, other_columns), (multiples, others)) =
        (columns[..count].as_chunks::<4>(), multiples[..count].as_chunks::<4>());
    for (columns, m) in columns.iter().zip(multiples) {
        let [a, b, c, d] = columns.each_ref().map(|column| &column[..n]);
        (0..n).for_each(|i| out[i] = out[i] + (m[0] * a[i] + m[1] * b[i]) + (m[2] * c[i] + m[3] * d[i]));
    }
    for (column, &multiple) in other_columns.iter().zip(others) {
        out.iter_mut().zip(column).for_each(|(out, &x)| *out = *out + multiple * x);
    }
}

/// Each of two columns times each of four.
fn tile(left: [&[f64]; 2], right: [&[f64]; 4]) -> [[f64; 4]; 2] {
    let pairs = left[0].len() / 2;
    let ([a, b], others) = (
        left.map(|column| &column.as_chunks::<2>().0[..pairs]),
        right.map(|column| &column.as_chunks::<2>().0[..pairs]),
    );
    let mut sums = [[[0.0; 2]; 4]; 2];
    for i in 0..pairs {
        for k in 0..4 {
            for lane in 0..2 {
                sums[0][k][lane] += a[i][lane] * others[k][i][lane];
                sums[1][k][lane] += b[i][lane] * others[k][i][lane];
            }
        }
    }
    let rest = |j: usize, k: usize| dot(&left[j][2 * pairs..], &right[k][2 * pairs..]);
    std::array::from_fn(|j| std::array::from_fn(|k| sums[j][k][0] + sums[j][k][1] + rest(j, k)))
}

/// Adds G′G, for the columns of G, to the lower triangle of `sum`.
pub fn add_cross_products(sum: &mut DMatrix<f64>, columns: &[Vec<f64>]) {
    let p = columns.len();
    for j in (0..p).step_by(2) {
        for k in (0..p.min(j + 2)).step_by(4) {
            // Past the last column a tile repeats it, and those products are not used.
            let column = |at: usize| &columns[at.min(p - 1)][..];
            let products = tile([j, j + 1].map(column), [k, k + 1, k + 2, k + 3].map(column));
            for row in j..p.min(j + 2) {
                (k..(k + 4).min(row + 1)).for_each(|column| sum[(row, column)] += products[row - j][column - k]);
            }
        }
    }
}

/// Σ wᵢuᵢuᵢ′ over the rows uᵢ of these columns. Rows of weight 0 cost nothing.
pub fn weighted_gram(columns: &[Vec<f64>], weights: &[f64]) -> DMatrix<f64> {
    let (mut gram, mut block) = (DMatrix::zeros(columns.len(), columns.len()), vec![Vec::new(); columns.len()]);
    let rows: Vec<(usize, f64)> = weights.iter().map(|w| w.sqrt()).enumerate().filter(|row| row.1 != 0.0).collect();
    for rows in rows.chunks(super::BLOCK) {
        for (out, column) in block.iter_mut().zip(columns) {
            out.clear();
            out.extend(rows.iter().map(|&(i, root)| root * column[i]));
        }
        add_cross_products(&mut gram, &block);
    }
    gram.fill_upper_triangle_with_lower_triangle();
    gram
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_cover_any_shape() {
        for (n, p) in [(1, 1), (7, 3), (300, 6), (33, 9)] {
            let columns: Vec<Vec<f64>> =
                (0..p).map(|j| (0..n).map(|i| f64::from((i * i + 3 * j * i + j) % 11)).collect()).collect();
            let weights: Vec<f64> = (0..n).map(|i| f64::from(i % 3).powi(2)).collect();
            let plain =
                |j: usize, k: usize| (0..weights.len()).map(|i| weights[i] * columns[j][i] * columns[k][i]).sum();
            assert_eq!(weighted_gram(&columns, &weights), DMatrix::from_fn(p as usize, p as usize, plain));
        }
    }
}

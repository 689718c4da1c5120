//! Products of many long columns. Each pass over memory serves several, which is what makes them quick.

use super::BLOCK;
use super::real::Real;
use nalgebra::DMatrix;
use wide::f64x2;

/// The rows where a column is not 0, if they are so few that picking them out is quicker, as for a rare level.
pub fn few_rows<T: Real>(column: &[T]) -> Option<Vec<usize>> {
    let rows = || (0..column.len()).filter(|&i| column[i].value() != 0.0);
    rows().nth(column.len() / 10).is_none().then(|| rows().collect())
}

/// Adds Σ multiple × column to `out`.
pub fn add_multiples<T: Real>(out: &mut [T], columns: &[Vec<T>], multiples: &[T]) {
    let (count, n) = (columns.len().min(multiples.len()), out.len());
    let ((columns, other_columns), (multiples, others)) =
        (columns[..count].as_chunks::<4>(), multiples[..count].as_chunks::<4>());
    for (columns, m) in columns.iter().zip(multiples).filter(|(_, m)| m.iter().any(|m| m.value() != 0.0)) {
        let [a, b, c, d] = columns.each_ref().map(|column| &column[..n]);
        (0..n).for_each(|i| out[i] = out[i] + (m[0] * a[i] + m[1] * b[i]) + (m[2] * c[i] + m[3] * d[i]));
    }
    for (column, &multiple) in other_columns.iter().zip(others) {
        out.iter_mut().zip(column).for_each(|(out, &x)| *out = *out + multiple * x);
    }
}

/// Each of two columns times each of four. Left to itself, the compiler makes this three times slower.
fn tile(left: [&[f64]; 2], right: [&[f64]; 4]) -> [[f64; 4]; 2] {
    let pairs = left[0].len() / 2;
    let (own, others) = (
        left.map(|column| &column.as_chunks::<2>().0[..pairs]),
        right.map(|column| &column.as_chunks::<2>().0[..pairs]),
    );
    let mut sums = [[f64x2::ZERO; 4]; 2];
    for i in 0..pairs {
        for k in 0..4 {
            (0..2).for_each(|j| sums[j][k] += f64x2::from(own[j][i]) * f64x2::from(others[k][i]));
        }
    }
    let last = |j: usize, k: usize| left[j].get(2 * pairs).map_or(0.0, |cell| cell * right[k][2 * pairs]);
    std::array::from_fn(|j| std::array::from_fn(|k| sums[j][k].reduce_add() + last(j, k)))
}

fn add_block(sum: &mut DMatrix<f64>, columns: &[&[f64]]) {
    let few: Vec<_> = columns.iter().map(|column| few_rows(column)).collect();
    let full: Vec<usize> = (0..columns.len()).filter(|&j| few[j].is_none()).collect();
    let p = full.len();
    for j in (0..p).step_by(2) {
        for k in (0..p.min(j + 2)).step_by(4) {
            // Past the last column a tile repeats it, and those products are not used.
            let column = |at: usize| columns[full[at.min(p - 1)]];
            let products = tile([j, j + 1].map(column), [k, k + 1, k + 2, k + 3].map(column));
            for row in j..p.min(j + 2) {
                (k..(k + 4).min(row + 1)).for_each(|at| sum[(full[row], full[at])] += products[row - j][at - k]);
            }
        }
    }
    for (j, rows) in few.iter().enumerate() {
        for &i in rows.iter().flatten() {
            let partners = full.iter().copied().take_while(|&k| k < j).chain(j..columns.len());
            partners.for_each(|k| sum[(j.max(k), j.min(k))] += columns[j][i] * columns[k][i]);
        }
    }
}

/// Adds G′G, for the columns of G, to the lower triangle of `sum`.
pub fn add_cross_products(sum: &mut DMatrix<f64>, columns: &[impl AsRef<[f64]>]) {
    let n = columns.first().map_or(0, |column| column.as_ref().len());
    for start in (0..n).step_by(BLOCK) {
        add_block(sum, &Vec::from_iter(columns.iter().map(|column| &column.as_ref()[start..n.min(start + BLOCK)])));
    }
}

/// Σ wᵢuᵢuᵢ′ over the rows uᵢ of these columns. Rows of weight 0 cost nothing.
pub fn weighted_gram(columns: &[Vec<f64>], weights: &[f64]) -> DMatrix<f64> {
    let (mut gram, mut block) = (DMatrix::zeros(columns.len(), columns.len()), vec![Vec::new(); columns.len()]);
    let rows: Vec<(usize, f64)> = weights.iter().map(|w| w.sqrt()).enumerate().filter(|row| row.1 != 0.0).collect();
    for rows in rows.chunks(BLOCK) {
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
        for (n, p) in [(1, 1), (7, 3), (300, 6), (33, 9), (901, 50)] {
            // Every third column is mostly 0.
            let cell = |i: u32, j: u32| {
                if j % 3 == 1 && !(i + j).is_multiple_of(13) { 0 } else { (i * i + 3 * j * i + j) % 11 }
            };
            let columns: Vec<Vec<f64>> = (0..p).map(|j| (0..n).map(|i| cell(i, j).into()).collect()).collect();
            let weights: Vec<f64> = (0..n).map(|i| f64::from(i % 3).powi(2)).collect();
            let plain =
                |j: usize, k: usize| (0..weights.len()).map(|i| weights[i] * columns[j][i] * columns[k][i]).sum();
            assert_eq!(weighted_gram(&columns, &weights), DMatrix::from_fn(p as usize, p as usize, plain));
        }
    }
}

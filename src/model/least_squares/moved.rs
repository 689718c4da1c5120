//! From a design's columns to their triangle R, a block of rows at a time.

use crate::formula::{Factor, Matrix, Product};
use crate::numeric::pace::pause;
use crate::numeric::{Applies, BLOCK, Real, Triangle, add_cross_products, because, sample};
use nalgebra::DMatrix;

/// A value is stored as (x − shift) × scale. The scale is a power of two, so it adds no rounding.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub shift: f64,
    pub scale: f64,
}

/// Cross-products lose about ε × inflation × √n of a standard error. Up to this, that is below a hundred-millionth.
const MOST_LOSS: f64 = 3e6;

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
        // A level's column keeps its zeros, which cost nothing.
        let is_level = column.0.iter().any(|factor| matches!(factor, Factor::Indicator(..)));
        let shift = if is_level { 0.0 } else { sample::mean(&column.at(&rows[..rows.len().min(BLOCK)])) };
        Ok(Self { shift, scale })
    }

    pub fn fill<T: Real>(self, column: &Product, rows: &[u32], out: &mut [T]) {
        let (cells, padding) = out.split_at_mut(rows.len());
        column.fill(rows, cells);
        if (self.shift, self.scale) != (0.0, 1.0) {
            cells.iter_mut().for_each(|cell| *cell = (*cell - T::of(self.shift)) * T::of(self.scale));
        }
        padding.fill(T::of(0.0));
    }
}

/// A constant, the design's columns and the response, each in its frame. Without an intercept, the constant only
/// serves to undo the shifts afterwards.
pub struct Moved {
    matrix: Matrix,
    pub frames: Vec<Frame>,
}

impl Moved {
    pub fn of(x: &Matrix, y: &Product) -> Applies<Self> {
        let matrix = x.with([&[Product::default()], &x.columns[..], std::slice::from_ref(y)].concat());
        let mut frames = matrix.columns.iter().map(|column| Frame::of(column, &x.rows)).collect::<Applies<Vec<_>>>()?;
        frames[0].shift = 0.0;
        Ok(Self { matrix, frames })
    }

    /// Each block is column-major, of padded height.
    async fn for_each_block<T: Real>(&self, visit: &mut dyn FnMut(&mut [T])) {
        let (Matrix { columns, rows: all }, mut block) = (&self.matrix, Vec::new());
        for (step, rows) in all.chunks(BLOCK).enumerate() {
            let height = Triangle::<T>::padded(rows.len());
            block.resize(height * columns.len(), T::of(0.0));
            for ((column, frame), out) in columns.iter().zip(&self.frames).zip(block.chunks_mut(height)) {
                frame.fill(column, rows, out);
            }
            visit(&mut block);
            if (step + 1) % (1 + 4000 / columns.len().pow(2)) == 0 {
                pause("Fitting", step * BLOCK, all.len()).await;
            }
        }
    }

    pub async fn by_reflections<T: Real>(&self) -> Triangle<T> {
        let mut triangle = Triangle::new(self.frames.len());
        self.for_each_block(&mut |block| triangle.absorb(block)).await;
        triangle
    }

    /// Several times quicker; none unless the columns are so far from collinear that it is as good.
    pub async fn by_cross_products(&self) -> Option<Triangle<f64>> {
        let width = self.frames.len();
        let mut products = DMatrix::zeros(width, width);
        let add = &mut |block: &mut [f64]| {
            add_cross_products(&mut products, &Vec::from_iter(block.chunks(block.len() / width)));
        };
        self.for_each_block(add).await;
        Triangle::root_of(products, MOST_LOSS / (self.matrix.rows.len() as f64).sqrt())
    }
}

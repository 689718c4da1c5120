//! An immutable list of cells, shared between tables, that summarises itself once.

use crate::numeric::sample::extremes;
use crate::numeric::sum;
use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Values(Rc<Shared>);

#[derive(Debug)]
struct Shared {
    cells: Vec<f64>,
    summary: OnceCell<Summary>,
    outline: OnceCell<[u32; BINS]>,
    few: OnceCell<Option<Vec<f64>>>,
}

const BINS: usize = 10;
const FEW: usize = 50;

/// Of the finite cells.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub count: usize,
    pub mean: f64,
    pub min: f64,
    pub max: f64,
}

impl Values {
    pub fn summary(&self) -> Summary {
        *self.0.summary.get_or_init(|| {
            // Summing distances from one of the values keeps the digits of timestamps and the like.
            let origin = self.iter().copied().find(|x| x.is_finite()).unwrap_or(f64::NAN);
            let (mut count, mut total) = (self.len(), sum(self, |x| x - origin));
            if !total.is_finite() {
                count = sum(self, |x| f64::from(x.is_finite())) as usize;
                total = sum(self, |x| if x.is_finite() { x - origin } else { 0.0 });
            }
            let (min, max) = if count > 0 { extremes(self) } else { (origin, origin) };
            Summary { count, mean: origin + total / count as f64, min, max }
        })
    }

    /// Counts in equal bins from the least value to the greatest, for a thumbnail. A long list is sampled.
    pub fn outline(&self) -> [u32; BINS] {
        *self.0.outline.get_or_init(|| {
            let Summary { min, max, .. } = self.summary();
            let (mut counts, scale) = ([0; BINS], BINS as f64 / (max - min));
            self.iter()
                .step_by((self.len() / 100_000) | 1)
                .filter(|x| x.is_finite())
                .for_each(|x| counts[(((x - min) * scale) as usize).min(BINS - 1)] += 1);
            counts
        })
    }

    /// The different finite values, ascending, unless there are many.
    pub fn few(&self) -> Option<&[f64]> {
        let find = || {
            let mut seen: Vec<f64> = Vec::new();
            for &value in self.iter().filter(|value| value.is_finite()) {
                let at = seen.partition_point(|&other| other < value);
                if seen.get(at) != Some(&value) {
                    (seen.len() < FEW).then(|| seen.insert(at, value))?;
                }
            }
            Some(seen)
        };
        self.0.few.get_or_init(find).as_deref()
    }

    pub fn is_complete(&self) -> bool {
        self.summary().count == self.len()
    }

    /// The cells at these positions.
    pub fn at(&self, rows: &[u32]) -> Vec<f64> {
        let cells: &[f64] = self;
        rows.iter().map(|&row| cells[row as usize]).collect()
    }

    /// `length` cells, missing but for `values` at the positions `rows`.
    pub fn scattered(length: usize, rows: &[u32], values: Vec<f64>) -> Self {
        if rows.len() == length {
            return values.into();
        }
        let mut cells = vec![f64::NAN; length];
        rows.iter().zip(values).for_each(|(&row, value)| cells[row as usize] = value);
        cells.into()
    }

    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        self.iter().map(|&x| change(x)).collect()
    }
}

impl Deref for Values {
    type Target = [f64];
    fn deref(&self) -> &[f64] {
        &self.0.cells
    }
}

impl From<Vec<f64>> for Values {
    fn from(cells: Vec<f64>) -> Self {
        Self(Rc::new(Shared { cells, summary: OnceCell::new(), outline: OnceCell::new(), few: OnceCell::new() }))
    }
}

impl FromIterator<f64> for Values {
    fn from_iter<I: IntoIterator<Item = f64>>(cells: I) -> Self {
        Vec::from_iter(cells).into()
    }
}

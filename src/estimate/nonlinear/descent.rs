//! Levenberg and Marquardt's damped Gauss-Newton steps.

use super::expression::{Expression, Traced};
use crate::data::Table;
use crate::formula::Mistake;
use crate::numeric::{dot, norm, pace::pause};
use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 1000;
/// With more rows than the first number, the first step is a whole search on about the second.
const LARGE: (usize, usize) = (100_000, 20_000);

/// A curve, and the rows that it is fitted to.
pub struct Descent<'a> {
    pub curve: &'a Expression,
    pub table: &'a Table,
    pub rows: &'a [u32],
    /// For each of those rows: the root of its weight, and its response.
    pub roots: Vec<f64>,
    pub y: Vec<f64>,
}

/// Parameters, with their curve and the weighted residuals of the rows used.
pub struct Place {
    pub parameters: Vec<f64>,
    pub curve: Traced,
    pub residuals: Vec<f64>,
    pub squares: f64,
}

pub struct Arrival {
    pub place: Place,
    /// The weighted derivatives in the rows used.
    pub slopes: Vec<Vec<f64>>,
    /// The sum of squares and the parameters, at the start and after each step.
    pub path: Vec<(f64, Vec<f64>)>,
}

impl Descent<'_> {
    /// The weighted values of the rows used.
    pub fn weigh(&self, values: &[f64]) -> Vec<f64> {
        self.rows.iter().zip(&self.roots).map(|(&row, root)| root * values[row as usize]).collect()
    }

    pub fn place(&self, parameters: Vec<f64>) -> Result<Place, Mistake> {
        let curve = self.curve.trace(self.table, &parameters)?;
        let values: &[f64] = &curve.values;
        let miss = |((&row, root), y): ((&u32, &f64), &f64)| root * y - root * values[row as usize];
        let residuals: Vec<f64> = self.rows.iter().zip(&self.roots).zip(&self.y).map(miss).collect();
        Ok(Place { squares: dot(&residuals, &residuals), parameters, curve, residuals })
    }

    /// Where a search of evenly spaced rows ends.
    async fn rehearse(&self, start: &[f64]) -> Option<Place> {
        let stride = self.rows.len() / LARGE.1;
        let [roots, y] = [&self.roots, &self.y].map(|all| all.iter().copied().step_by(stride).collect());
        let rows: Vec<u32> = self.rows.iter().copied().step_by(stride).collect();
        let table = Table::new(self.table.columns.iter().map(|column| column.with(column.values.at(&rows))).collect());
        let few = Descent { curve: self.curve, table: &table, rows: &table.positions(), roots, y };
        let arrival = Box::pin(few.run(few.place(start.into()).ok()?)).await.ok()?;
        self.place(arrival.place.parameters).ok()
    }

    pub async fn run(&self, mut place: Place) -> Result<Arrival, Mistake> {
        let (p, mut path, mut damping) = (place.parameters.len(), Vec::new(), 1e-3);
        if self.rows.len() > LARGE.0
            && let Some(near) = self.rehearse(&place.parameters).await.filter(|near| near.squares < place.squares)
        {
            path.push((place.squares, place.parameters));
            (place, damping) = (near, 1e-9);
        }
        loop {
            path.push((place.squares, place.parameters.clone()));
            pause("Searching", path.len(), 30).await;
            let slopes: Vec<Vec<f64>> = place.curve.derivatives.iter().map(|column| self.weigh(column)).collect();
            let lengths: Vec<f64> = slopes.iter().map(|column| norm(column).max(1e-150)).collect();
            let gram = DMatrix::from_fn(p, p, |j, k| dot(&slopes[j], &slopes[k]) / lengths[j] / lengths[k]);
            let (pull, mut better) = (DVector::from_fn(p, |j, _| dot(&slopes[j], &place.residuals) / lengths[j]), None);
            while better.is_none() && damping < 1e10 && path.len() <= MOST_STEPS {
                if let Some(step) = (&gram + DMatrix::identity(p, p) * damping).cholesky().map(|root| root.solve(&pull))
                {
                    // More damping would only promise less.
                    if step.dot(&pull) < 4e-16 * place.squares {
                        break;
                    }
                    let next = self.place((0..p).map(|j| place.parameters[j] + step[j] / lengths[j]).collect())?;
                    better = Some(next).filter(|next| next.squares < place.squares * (1.0 - 1e-15));
                }
                damping = if better.is_some() { (damping / 5.0).max(1e-15) } else { damping * 2.0 };
            }
            let Some(better) = better else { return Ok(Arrival { place, slopes, path }) };
            place = better;
        }
    }
}

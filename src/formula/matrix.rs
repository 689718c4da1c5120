//! A design matrix as recipes. Its cells are made a block at a time, in either precision, and never stored.

use crate::data::Values;
use crate::numeric::Real;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Factor {
    /// Powers stay unevaluated, because rounding x¹⁰ to an f64 costs NIST's Filip half its digits.
    Power(Values, u32),
    /// 1 where the cell is this level's code, else 0.
    Indicator(Values, f64),
}

/// One column: the product of its factors, or 1 if there are none.
#[derive(Clone, Debug, Default)]
pub struct Product(pub Vec<Factor>);

#[derive(Clone, Debug)]
pub struct Matrix {
    pub columns: Vec<Product>,
    /// Ascending positions of the table's rows.
    pub rows: Rc<Vec<u32>>,
}

impl Factor {
    pub fn power(values: &Values, power: u32) -> Self {
        if power > 1 && !Self::Power(values.clone(), power).bound().is_finite() {
            // Evaluating it lets the rows that overflow be dropped like any other undefined value.
            return Self::Power(values.map(|x| x.powi(power as i32)), 1);
        }
        Self::Power(values.clone(), power)
    }

    pub fn values(&self) -> &Values {
        let (Self::Power(values, _) | Self::Indicator(values, _)) = self;
        values
    }

    /// No cell is larger than this.
    fn bound(&self) -> f64 {
        let Self::Power(values, power) = self else { return 1.0 };
        let summary = values.summary();
        summary.min.abs().max(summary.max.abs()).powi(*power as i32)
    }
}

impl From<Values> for Product {
    fn from(values: Values) -> Self {
        Self(vec![Factor::Power(values, 1)])
    }
}

impl Product {
    pub fn times(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }

    pub fn bound(&self) -> f64 {
        self.0.iter().map(Factor::bound).product()
    }

    /// Whether it is 0 throughout because every row is of some other level.
    pub fn is_of_absent_level(&self) -> bool {
        self.0.iter().any(|factor| {
            let summary = factor.values().summary();
            matches!(factor, Factor::Indicator(_, code) if !(summary.min..=summary.max).contains(code))
        })
    }

    /// Writes the cells of the ascending `rows` to the start of `out`.
    pub fn fill<T: Real>(&self, rows: &[u32], out: &mut [T]) {
        if let [Factor::Power(values, 1)] = &self.0[..] {
            return visit(values, rows, out, |_, x| T::of(x));
        }
        out[..rows.len()].fill(T::of(1.0));
        for factor in &self.0 {
            match factor {
                Factor::Power(values, power) => {
                    (0..*power).for_each(|_| visit(values, rows, out, |so_far, x| so_far * T::of(x)))
                }
                Factor::Indicator(values, code) => visit(values, rows, out, |so_far, x| match x {
                    x if x == *code => so_far,
                    x => T::of(x * 0.0),
                }),
            }
        }
    }

    pub fn at(&self, rows: &[u32]) -> Vec<f64> {
        let mut cells = vec![0.0; rows.len()];
        self.fill(rows, &mut cells);
        cells
    }
}

fn visit<T: Real>(values: &[f64], rows: &[u32], out: &mut [T], update: impl Fn(T, f64) -> T) {
    match rows {
        // An unbroken run of rows can be read with SIMD.
        &[first, .., last] if (last - first) as usize + 1 == rows.len() => {
            out.iter_mut().zip(&values[first as usize..=last as usize]).for_each(|(out, &x)| *out = update(*out, x));
        }
        _ => out.iter_mut().zip(rows).for_each(|(out, &row)| *out = update(*out, values[row as usize])),
    }
}

impl Matrix {
    /// Other columns on the same rows.
    pub fn with(&self, columns: Vec<Product>) -> Self {
        Self { columns, rows: self.rows.clone() }
    }

    /// The cells of one table row.
    pub fn row(&self, row: u32) -> Vec<f64> {
        self.columns.iter().map(|column| column.at(&[row])[0]).collect()
    }
}

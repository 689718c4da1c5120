//! Candidate terms, reduced once to a small triangle. No search looks at the rows again.

use crate::formula::{Design, Formula, Product};
use crate::model::{Fit, deviance};
use crate::numeric::{Applies, because, dot, norm};
use std::ops::Range;

const MOST_COLUMNS: usize = 200;
/// As in R, a column is redundant if less than this share of its length is new.
const TOLERANCE: f64 = 1e-7;

pub struct Pool {
    pub formula: Formula,
    pub n: usize,
    /// The terms that stay in every model.
    pub locked: Vec<usize>,
    columns: Vec<Range<usize>>,
    /// What the intercept leaves of each column, and last of the response, each of length 1 or 0.
    start: Remainder,
    total: f64,
}

/// What some terms leave of every column.
#[derive(Clone)]
pub(super) struct Remainder {
    cells: Vec<f64>,
    height: usize,
    /// Coefficients so far, with the intercept.
    pub rank: usize,
}

/// A model made of some of the terms.
#[derive(Clone, Debug)]
pub struct Subset {
    pub terms: Vec<usize>,
    pub rank: usize,
    /// The residual sum of squares.
    pub squares: f64,
}

impl Remainder {
    /// The share of the response's variation that is left.
    pub fn left(&self) -> f64 {
        let y = &self.cells[self.cells.len() - self.height..];
        Some(dot(y, y)).filter(|&left| left > 1e-24).unwrap_or(0.0)
    }
}

impl Pool {
    /// `locked` terms bring their parents with them.
    pub async fn new(design: &Design, y: &Product, locked: &[usize]) -> Applies<Self> {
        let formula = design.formula.clone();
        if !formula.intercept {
            return because("A search keeps the intercept in every model, and this one has none.");
        }
        if design.columns.len() > MOST_COLUMNS {
            return because(format!(
                "A search may have {MOST_COLUMNS} columns, and these terms need {}.",
                design.columns.len()
            ));
        }
        let (columns, spread) = Fit::compress(&design.matrix, y).await?;
        if spread == 0.0 || !(spread * spread).is_normal() {
            return because(format!("{} does not vary, or is too large to square.", design.response.name));
        }
        let start = Remainder { height: columns[0].len(), cells: columns.concat(), rank: 1 };
        let edge = |term: usize| design.columns.partition_point(|column| column.term < term);
        let columns = (0..formula.terms.len()).map(|term| edge(term)..edge(term + 1)).collect();
        let mut pool =
            Self { formula, n: design.matrix.rows.len(), locked: Vec::new(), columns, start, total: spread * spread };
        pool.locked =
            pool.all().filter(|&term| locked.iter().any(|&own| own == term || pool.is_parent(term, own))).collect();
        Ok(pool)
    }

    pub fn all(&self) -> Range<usize> {
        0..self.columns.len()
    }

    /// Whether `child` is an interaction of `parent` with something.
    pub(super) fn is_parent(&self, parent: usize, child: usize) -> bool {
        parent != child
            && self.formula.terms[parent].iter().all(|variable| self.formula.terms[child].contains(variable))
    }

    pub(super) fn can_add(&self, term: usize, terms: &[usize]) -> bool {
        self.formula.terms[term].len() == 1
            || self.all().all(|other| !self.is_parent(other, term) || terms.contains(&other))
    }

    pub(super) fn width(&self, term: usize) -> usize {
        self.columns[term].len()
    }

    /// Modified Gram-Schmidt: takes the terms' columns out of every other.
    pub(super) fn adding(&self, from: &Remainder, terms: &[usize]) -> Remainder {
        let (mut remainder, height) = (from.clone(), from.height);
        for at in terms.iter().flat_map(|&term| self.columns[term].clone()) {
            let own = remainder.cells[at * height..][..height].to_vec();
            let length = norm(&own);
            if length > TOLERANCE {
                remainder.rank += 1;
                for column in remainder.cells.chunks_mut(height) {
                    let multiple = dot(column, &own) / (length * length);
                    column.iter_mut().zip(&own).for_each(|(cell, own)| *cell -= multiple * own);
                }
            }
        }
        remainder
    }

    pub(super) fn remainder(&self, terms: &[usize]) -> Remainder {
        self.adding(&self.start, terms)
    }

    pub(super) fn described(&self, mut terms: Vec<usize>, remainder: &Remainder) -> Subset {
        terms.sort_unstable();
        Subset { terms, rank: remainder.rank, squares: remainder.left() * self.total }
    }

    pub fn subset(&self, terms: &[usize]) -> Subset {
        self.described(terms.into(), &self.remainder(terms))
    }

    pub fn formula_of(&self, subset: &Subset) -> Formula {
        Formula {
            terms: subset.terms.iter().map(|&term| self.formula.terms[term].clone()).collect(),
            ..self.formula.clone()
        }
    }

    /// R's AIC for a penalty of 2, and its BIC for log n.
    pub fn criterion(&self, subset: &Subset, penalty: f64) -> f64 {
        deviance(self.n as f64, subset.squares.sqrt()) + penalty * (subset.rank + 1) as f64
    }
}

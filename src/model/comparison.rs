//! Two nested fits, and the partial F test between them.

use super::{Fit, Test};
use crate::numeric::{Applies, Distribution, because, finite};

/// The residual sums of squares without and with `added` columns, and the latter's degrees of freedom.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub without: f64,
    pub with: f64,
    pub added: usize,
    pub df: usize,
}

impl Comparison {
    pub fn of(small: &Fit, large: &Fit) -> Self {
        let squares = |fit: &Fit| fit.residual_length.powi(2);
        Self {
            without: squares(small),
            with: squares(large),
            added: large.rank().saturating_sub(small.rank()),
            df: large.df(),
        }
    }

    /// The partial F test.
    pub fn test(self) -> Applies<Test> {
        let (added, df) = (self.added as f64, self.df as f64);
        match finite((self.without / self.with - 1.0) * df / added) {
            Some(f) if self.df > 0 => Ok(Test::upper(f.max(0.0), Distribution::F(added, df))),
            _ => because("The larger model adds nothing, or fits exactly."),
        }
    }
}

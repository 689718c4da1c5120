//! The four distributions of regression. This is the only module that calls statrs.

use serde::{Deserialize, Serialize};
use statrs::function::{beta::beta_reg, erf::erfc_inv, gamma};
use std::f64::consts::{PI, SQRT_2};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Distribution {
    Normal,
    T(f64),
    F(f64, f64),
    ChiSquared(f64),
}

/// The side or sides on which a test rejects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tail {
    Lower,
    Upper,
    Both,
}

/// Past this many denominator degrees of freedom the beta function loses more digits than its limit does.
const UNLIMITED: f64 = 1e9;

/// P(B < a/(a+b)) for B ~ Beta(p, q). The ratio is formed here so that a tiny one keeps its digits.
fn beta(p: f64, q: f64, a: f64, b: f64) -> f64 {
    let x = 1.0 / (1.0 + b / a);
    if x > 1e-12 {
        return beta_reg(p, q, x);
    }
    // statrs rounds a tiny x to 0, where the series' first terms are exact.
    let log_beta = gamma::ln_gamma(p) + gamma::ln_gamma(q) - gamma::ln_gamma(p + q);
    (p * x.ln() + q * (-x).ln_1p() - log_beta).exp() / p * (1.0 + (p + q) / (p + 1.0) * x)
}

impl Distribution {
    /// P(X > x), accurate far into the tail.
    pub fn above(self, x: f64) -> f64 {
        match self {
            _ if x.is_nan() => f64::NAN,
            Self::Normal | Self::T(_) if x < 0.0 => 1.0 - self.above(-x),
            Self::Normal => 0.5 * libm::erfc(x / SQRT_2),
            Self::T(df) => 0.5 * Self::F(1.0, df).above(x * x),
            _ if x <= 0.0 => 1.0,
            _ if x == f64::INFINITY => 0.0,
            Self::F(top, bottom) if bottom > UNLIMITED => Self::ChiSquared(top).above(x * top),
            Self::F(top, _) if top * x < 1e-3 => 1.0 - self.below(x),
            Self::F(top, bottom) => beta(bottom / 2.0, top / 2.0, bottom, top * x),
            Self::ChiSquared(df) => gamma::gamma_ur(df / 2.0, x / 2.0),
        }
    }

    /// P(X ≤ x), accurate far into the tail.
    pub fn below(self, x: f64) -> f64 {
        match self {
            _ if x.is_nan() => f64::NAN,
            Self::Normal | Self::T(_) => self.above(-x),
            _ if x <= 0.0 => 0.0,
            _ if x == f64::INFINITY => 1.0,
            Self::F(top, bottom) if bottom > UNLIMITED => Self::ChiSquared(top).below(x * top),
            Self::F(top, bottom) => beta(top / 2.0, bottom / 2.0, top * x, bottom),
            Self::ChiSquared(df) => gamma::gamma_lr(df / 2.0, x / 2.0),
        }
    }

    pub fn p_value(self, statistic: f64, tail: Tail) -> f64 {
        match tail {
            Tail::Lower => self.below(statistic),
            Tail::Upper => self.above(statistic),
            Tail::Both => (2.0 * self.below(statistic).min(self.above(statistic))).min(1.0),
        }
    }

    /// The x with `area` above it. statrs' own t and F quantiles drift, then hang, as the degrees of freedom grow.
    pub fn critical(self, area: f64) -> f64 {
        match self {
            Self::Normal => SQRT_2 * erfc_inv(2.0 * area),
            Self::T(_) if area == 0.5 => 0.0,
            Self::T(_) if area > 0.5 => -self.critical(1.0 - area),
            _ => solve_decreasing(|log_x| self.above(log_x.exp()).ln(), area.ln(), (-700.0, 700.0), 62).exp(),
        }
    }

    pub fn density(self, x: f64) -> f64 {
        let ln_gamma = gamma::ln_gamma;
        match self {
            Self::Normal => (-x * x / 2.0).exp() / (2.0 * PI).sqrt(),
            Self::T(df) => {
                let log = ln_gamma((df + 1.0) / 2.0) - ln_gamma(df / 2.0) - (df + 1.0) / 2.0 * (x * x / df).ln_1p();
                log.exp() / (df * PI).sqrt()
            }
            _ if x <= 0.0 => 0.0,
            Self::F(top, bottom) => {
                let (a, b, ratio) = (top / 2.0, bottom / 2.0, top * x / bottom);
                (ln_gamma(a + b) - ln_gamma(a) - ln_gamma(b) + a * ratio.ln() - (a + b) * ratio.ln_1p()).exp() / x
            }
            Self::ChiSquared(df) => (df / 2.0 * (x / 2.0).ln() - x / 2.0 - ln_gamma(df / 2.0)).exp() / x,
        }
    }

    pub fn is_symmetric(self) -> bool {
        matches!(self, Self::Normal | Self::T(_))
    }
}

impl std::fmt::Display for Distribution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Normal => write!(f, "z"),
            Self::T(df) => write!(f, "t({df})"),
            Self::F(top, bottom) => write!(f, "F({top}, {bottom})"),
            Self::ChiSquared(df) => write!(f, "χ²({df})"),
        }
    }
}

/// Where a decreasing function meets `target`, by bisection, which always ends.
pub fn solve_decreasing(
    function: impl Fn(f64) -> f64,
    target: f64,
    (mut low, mut high): (f64, f64),
    steps: u32,
) -> f64 {
    for _ in 0..steps {
        let middle = (low + high) / 2.0;
        if function(middle) > target { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}

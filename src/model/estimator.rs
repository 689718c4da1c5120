//! The ways to fit a formula, by the names that links give them.

use super::Link;
use crate::numeric::display;
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Estimator {
    #[default]
    Ordinary,
    Weighted,
    Frequency,
    Percentage,
    Feasible,
    Prais,
    Instrumental,
    Binary(Link),
    /// With the share of rows to lie below the line.
    Quantile(f64),
    Nonlinear,
    /// With the share of rows in each local line.
    Lowess(f64),
    Bayesian,
}

/// Each one's name in a link, its title, and when to use it.
#[rustfmt::skip]
const ALL: [(Estimator, &str, &str, &str); 14] = [
    (Estimator::Ordinary, "ols", "Least squares", ""),
    (Estimator::Weighted, "wls", "Weighted least squares", "For rows of known, unequal precision, such as means of groups of different sizes."),
    (Estimator::Frequency, "freq", "Frequency weights", "For grouped data, where a column says how many cases each row stands for."),
    (Estimator::Percentage, "percentage", "Percentage least squares", "For when a miss matters as a share of the true value."),
    (Estimator::Feasible, "fgls", "Feasible GLS", "For an uneven spread whose weights must be estimated."),
    (Estimator::Prais, "prais", "Prais-Winsten", "For a time series in which each error follows the last."),
    (Estimator::Instrumental, "2sls", "Two-stage least squares", "For a predictor that goes with the error, when an instrument does not."),
    (Estimator::Binary(Link::Logit), "logit", "Logit", "For a response with two values. Its coefficients give odds ratios."),
    (Estimator::Binary(Link::Probit), "probit", "Probit", "For a response with two values, through the normal curve."),
    (Estimator::Quantile(0.5), "lad", "Least absolute deviations", "For the median, which outliers in y hardly move."),
    (Estimator::Quantile(0.9), "quantile", "Quantile regression", "For the top or the bottom of the response, and not its middle."),
    (Estimator::Nonlinear, "nls", "Nonlinear least squares", "For a curve that no change of variables makes linear."),
    (Estimator::Lowess(2.0 / 3.0), "lowess", "Lowess curve", "For the shape of one relation, with no formula imposed."),
    (Estimator::Bayesian, "bayes", "Bayesian regression", "For joining the data with what was known before it."),
];

impl Estimator {
    /// In the order of the menu.
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.into_iter().map(|entry| entry.0)
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, share) = text.split_once(':').map_or((text, None), |(name, share)| (name, Some(share)));
        let share = share.map(|share| fast_float2::parse(share.trim()).unwrap_or(f64::NAN));
        match (ALL.iter().find(|entry| entry.1 == name).map(|entry| entry.0), share) {
            _ if text.is_empty() => Ok(Self::Ordinary),
            (Some(Self::Quantile(_)), None) => Ok(Self::Quantile(0.5)),
            (Some(estimator), None) => Ok(estimator),
            (Some(Self::Quantile(_)), Some(share)) if share > 0.0 && share < 1.0 => Ok(Self::Quantile(share)),
            (Some(Self::Quantile(_)), _) => Err("The quantile must lie between 0 and 1, as in 0.9.".into()),
            (Some(Self::Lowess(_)), Some(share)) if share > 0.0 && share <= 1.0 => Ok(Self::Lowess(share)),
            (Some(Self::Lowess(_)), _) => Err("The span must be above 0 and at most 1, as in 0.5.".into()),
            _ => Err(format!("“{text}” is not an estimator. Use {}.", ALL.map(|entry| entry.1).join(", "))),
        }
    }

    /// Its place in the menu.
    pub fn place(self) -> usize {
        let listed = match self {
            Self::Quantile(share) if share != 0.5 => Self::Quantile(0.9),
            Self::Lowess(_) => Self::Lowess(2.0 / 3.0),
            other => other,
        };
        ALL.iter().position(|entry| entry.0 == listed).unwrap_or(0)
    }

    pub fn title(self) -> &'static str {
        ALL[self.place()].2
    }

    pub fn purpose(self) -> &'static str {
        ALL[self.place()].3
    }

    /// Whether robust, clustered and Newey-West errors can stand in for its own.
    pub fn has_sandwich(self) -> bool {
        !matches!(self, Self::Quantile(_) | Self::Lowess(_) | Self::Bayesian)
    }
}

impl fmt::Display for Estimator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Quantile(share) => write!(f, "quantile:{}", display::plain(share)),
            Self::Lowess(span) if span != 2.0 / 3.0 => write!(f, "lowess:{}", display::plain(span)),
            _ => f.write_str(ALL[self.place()].1),
        }
    }
}

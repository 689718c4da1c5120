//! Arithmetic that knows nothing of tables or models.

pub mod display;
mod distribution;
pub mod lowess;
pub mod pace;
mod products;
mod real;
pub mod sample;
mod triangle;

pub use distribution::{Distribution, Tail, solve_decreasing};
pub use products::{add_cross_products, add_multiples, few_rows, weighted_gram};
pub use real::{Precise, Real, dot, norm, sum};
pub use triangle::{BLOCK, Triangle};

/// Why a statistic does not apply, as a sentence for the reader.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Because(pub String);

/// A statistic, or the reason there is none.
pub type Applies<T> = Result<T, Because>;

pub fn because<T>(reason: impl Into<String>) -> Applies<T> {
    Err(Because(reason.into()))
}

/// The value, unless it is NaN or infinite.
pub fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

impl From<Because> for String {
    fn from(because: Because) -> Self {
        because.0
    }
}

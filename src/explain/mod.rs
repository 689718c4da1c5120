//! A model in words and in symbols, on the user's own data.

mod coefficient;
mod equation;
mod findings;
mod response;
mod words;

pub use coefficient::{Reading, interpret};
pub use equation::{dependency, equation, restriction};
pub use findings::{Topic, Verdict, findings};
pub use response::{Transform, elasticity, share_per_unit, transform};
pub use words::{amount, effect, quantile_name, share_explained, target};

//! Tests and measures of a fitted model's assumptions. One that does not apply says why.

mod auxiliary;
mod chow;
mod collinearity;
mod correlation;
mod durbin_watson;
mod influence;
mod normality;
mod reset;
mod serial;
mod smoother;
mod terms;
mod variance;

pub use auxiliary::Auxiliary;
pub use chow::{Chow, chow};
pub use collinearity::{Inflation, condition_number, correlations, inflation, singular_range};
pub use correlation::correlation_test;
pub use durbin_watson::{DurbinWatson, Zone, bounds, durbin_watson, watson_statistic};
pub use influence::{Influence, dfbetas, influence};
pub use normality::{envelope, jarque_bera, normal_score, royston_weights, shapiro_wilk};
pub use reset::{reset, squares};
pub use serial::{autocorrelations, breusch_godfrey};
pub use smoother::smooth;
pub use terms::{TermTest, added_variable, term_tests};
pub use variance::{VarianceTest, breusch_pagan, spread_ratio, white};

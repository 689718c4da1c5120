//! Tests and measures of a fitted model's assumptions. One that does not apply says why.

mod auxiliary;
mod collinearity;
mod durbin_watson;
mod influence;
mod normality;
mod reset;
mod serial;
mod smoother;
mod terms;
mod variance;

pub use auxiliary::Auxiliary;
pub use collinearity::{Inflation, condition_number, correlations, inflation, singular_range};
pub use durbin_watson::{DurbinWatson, Zone, bounds, durbin_watson, watson_statistic};
pub use influence::{Influence, dfbetas, influence};
pub use normality::{envelope, jarque_bera, normal_score, royston_weights, shapiro_wilk};
pub use reset::{reset, squares};
pub use serial::{autocorrelations, breusch_godfrey};
pub use smoother::smooth;
pub use terms::{Chow, TermTest, added_variable, chow, correlation_test, term_tests};
pub use variance::{VarianceTest, breusch_pagan, spread_ratio, white};

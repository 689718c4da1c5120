//! What a p-value says, in words.

use crate::numeric::display::{self, percent};
use crate::view::strong;

/// "about 2.5%".
pub fn how_often(p: f64) -> String {
    if p < 1e-4 { format!("fewer than {}", strong("1 in 10,000")) } else { format!("about {} of", strong(percent(p))) }
}

pub fn decision(p: f64, alpha: f64) -> String {
    let level = display::level(alpha);
    if p < alpha {
        format!("At the {level} level, {}.", strong("reject H₀"))
    } else {
        format!("At the {level} level, {}. That does not show it to be true.", strong("do not reject H₀"))
    }
}

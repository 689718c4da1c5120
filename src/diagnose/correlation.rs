//! The test and the interval of a correlation.

use crate::model::Estimate;
use crate::numeric::Distribution;

/// t = r√(n − 2)/√(1 − r²), with Fisher's interval tanh(atanh r ± z/√(n − 3)).
pub fn correlation_test(r: f64, n: usize, level: f64) -> Estimate {
    let df = n as f64 - 2.0;
    let se = (n > 2 && 1.0 - r.abs() > 1e-15).then(|| ((1.0 - r * r) / df).sqrt());
    let margin = Distribution::Normal.critical((1.0 - level) / 2.0) / (df - 1.0).sqrt();
    let interval = se.filter(|_| n > 3).map(|_| ((r.atanh() - margin).tanh(), (r.atanh() + margin).tanh()));
    Estimate { interval, ..Estimate::new(r, se, Distribution::T(df), None) }
}

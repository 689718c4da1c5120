//! The symbols of the course's book. SSR and ESS each mean opposite things in different ones.

use crate::document::{Settings, key};
use crate::view::Control;

const BOOKS: [(&str, &str); 3] =
    [("", "SSR + SSE = SST"), ("ess", "ESS + RSS = TSS"), ("wooldridge", "SSE + SSR = SST (Wooldridge)")];
const COUNTS: [(&str, &str); 2] = [("", "The slopes"), ("all", "Every coefficient")];

#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub explained: &'static str,
    pub residual: &'static str,
    pub total: &'static str,
    pub k_counts_intercept: bool,
}

impl Notation {
    pub fn of(settings: &Settings) -> Self {
        let [explained, residual, total] = match settings.get(key::NOTATION) {
            "ess" => ["ESS", "RSS", "TSS"],
            "wooldridge" => ["SSE", "SSR", "SST"],
            _ => ["SSR", "SSE", "SST"],
        };
        Self { explained, residual, total, k_counts_intercept: settings.get(key::K) == "all" }
    }

    pub fn controls(settings: &Settings) -> Vec<Control> {
        vec![
            Control::pick(settings, "Explained + residual = total", key::NOTATION, &BOOKS).1,
            Control::pick(settings, "k counts", key::K, &COUNTS).1,
        ]
    }

    /// The book's k for a model with this many coefficients.
    pub fn k(self, coefficients: usize, intercept: bool) -> usize {
        coefficients - usize::from(intercept && !self.k_counts_intercept)
    }
}

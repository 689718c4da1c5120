//! NIST's Statistical Reference Datasets for linear least squares, a work of the US government.

use crate::support::{fit, read};
use leastwise::model::Inference;
use serde_json::{Map, Value};

#[test]
fn thirteen_digits_on_every_set() {
    let sets: Map<String, Value> = serde_json::from_str(include_str!("../nist/certified.json")).unwrap();
    assert_eq!(sets.len(), 11);
    for (name, set) in sets {
        let powers: String = (2..=set["degree"].as_u64().unwrap()).map(|power| format!(" + I(x^{power})")).collect();
        let formula = format!("y ~ {} + .{powers}", u8::from(set["intercept"] == true));
        let model = fit(&read(std::fs::read(format!("tests/nist/{name}.csv")).unwrap()).table, &formula);
        for (j, coefficient) in Inference::classical(&model, 0.95).coefficients().into_iter().enumerate() {
            let estimate = coefficient.estimate.unwrap();
            for (actual, key) in [(estimate.value, "estimates"), (estimate.se.unwrap(), "standard_deviations")] {
                let certified: f64 = set[key][j].as_str().unwrap().parse().unwrap();
                let scale = if certified == 0.0 { 1.0 } else { certified.abs() };
                assert!(
                    (actual - certified).abs() <= 1e-13 * scale,
                    "{name} {key} {j}: {actual}, certified {certified}"
                );
            }
        }
    }
}

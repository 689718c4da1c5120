//! What must hold of least squares on any data, tried on seeded tables.

use crate::support::{assert_close, estimates, fit};
use leastwise::data::{Column, Table};
use leastwise::model::Inference;
use leastwise::numeric::{dot, norm};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const MODEL: &str = "y ~ a + b + factor(g)";

/// Sizes fall on both sides of the block size and of the switch to double-double.
fn for_each_table(test: impl Fn(&Table, &mut ChaCha8Rng)) {
    for (seed, rows) in [12, 40, 255, 256, 257, 900, 1100, 3000].into_iter().cycle().take(24).enumerate() {
        let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
        let mut draw = || (0..rows).map(|_| random.random_range(-1.0..1.0)).collect::<Vec<f64>>();
        let (a, other, noise) = (draw(), draw(), draw());
        let b: Vec<f64> = a.iter().zip(other).map(|(a, other)| 100.0 + a + other / 2.0).collect();
        let g: Vec<f64> = (0..rows).map(|i| (i % 3) as f64).collect();
        let y = (0..rows).map(|i| 2.0 * a[i] - b[i] + g[i] + noise[i]).collect();
        test(
            &Table::new(
                [("y", y), ("a", a), ("b", b), ("g", g)].map(|(name, values)| Column::number(name, values)).into(),
            ),
            &mut random,
        );
    }
}

fn slope_ts(table: &Table, formula: &str) -> Vec<f64> {
    let model = fit(table, formula);
    Inference::classical(&model, 0.95).coefficients()[1..].iter().map(|b| b.estimate.unwrap().t.unwrap()).collect()
}

#[test]
fn residuals_are_orthogonal_to_the_design() {
    for_each_table(|table, _| {
        let model = fit(table, MODEL);
        for column in
            model.design.matrix.columns.iter().map(|column| column.at(model.rows())).chain([vec![1.0; table.rows()]])
        {
            assert!(dot(&column, &model.residuals).abs() < 1e-12 * norm(&column) * norm(&model.residuals));
        }
        assert_close("the sum of the leverages", &[model.leverage().iter().sum()], &[5.0], 1e-11);
    });
}

#[test]
fn row_order_does_not_matter() {
    for_each_table(|table, random| {
        let mut order = table.positions();
        order.shuffle(random);
        let shuffled = Table::new(table.columns.iter().map(|column| column.with(column.values.at(&order))).collect());
        assert_close("estimates", &estimates(&fit(&shuffled, MODEL)), &estimates(&fit(table, MODEL)), 1e-9);
    });
}

#[test]
fn units_do_not_change_t() {
    for_each_table(|table, random| {
        let [p, q] = [(); 2].map(|()| random.random_range(-140..140));
        let rescaled = format!("I(y * 1e{p}) ~ I(a * 1e{q}) + I(b * 86400 + 1.7e9) + factor(g)");
        assert_close(&rescaled, &slope_ts(table, &rescaled), &slope_ts(table, MODEL), 1e-8);
    });
}

#[test]
fn frisch_waugh_lovell() {
    for_each_table(|table, _| {
        let net = |name: &str| Column::number(name, fit(table, &format!("{name} ~ b + factor(g)")).residuals);
        let (partial, whole) = (fit(&Table::new(vec![net("y"), net("a")]), "y ~ 0 + a"), fit(table, MODEL));
        assert_close(
            "the slope and √SSE",
            &[estimates(&partial)[0], partial.fit.residual_length],
            &[estimates(&whole)[1], whole.fit.residual_length],
            1e-10,
        );
    });
}

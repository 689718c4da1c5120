//! Where a library we use goes wrong, or could change under us.

use crate::support::{Screen, assert_close};
use leastwise::numeric::{Distribution, Precise, Real, norm};

#[test]
fn statrs_is_never_given_nan_nor_asked_for_a_far_tail_by_subtraction() {
    assert!(Distribution::T(5.0).above(f64::NAN).is_nan());
    // For F(2, d), P(F > x) = (1 + 2x/d)^(−d/2).
    assert_close("F", &[Distribution::F(2.0, 10.0).above(1e20)], &[(1.0 + 2e19f64).powi(-5)], 1e-9);
}

#[test]
fn lengths_neither_overflow_nor_vanish() {
    assert_close("lengths", &[norm(&[3e200, 4e200]), norm(&[3e-200, 4e-200])], &[5e200, 5e-200], 1e-15);
}

#[test]
fn double_double_division_keeps_its_digits() {
    let [one, three] = [1.0, 3.0].map(Precise::of);
    assert!((three * one.over(three) - one).value().abs() < 1e-30);
}

/// Seeds go into links, so a new version of rand must not change what one draws.
#[test]
fn a_seed_gives_the_same_draws_as_ever() {
    insta::assert_snapshot!(
        Screen::example(
            "ten_points",
            &[("tab", "test"), ("open", "bootstrap,permutation"), ("seed", "7"), ("model", "y ~ I(x > 8)")]
        )
        .text("resampling")
    );
}

/// 1 − h is 4 × 10⁻⁵ in the first row. The value is from 100-digit arithmetic.
#[test]
fn cooks_distance_keeps_its_digits_in_an_ill_conditioned_design() {
    let table = crate::support::read(include_str!("../files/leverage.csv")).table;
    let model = crate::support::fit(&table, "y ~ 0 + x + twin + (x + b + h)^2");
    assert_close("Cook's distance", &[leastwise::diagnose::influence(&model, 0).cooks.unwrap()], &[4120.055699], 1e-8);
}

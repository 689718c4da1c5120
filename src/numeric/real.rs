//! The two precisions that least squares runs in.

use std::ops::{Add, Mul, Neg, Sub};

/// Double-double: about 32 significant digits.
pub type Precise = twofloat::TwoFloat;

pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self> {
    /// The relative error of one operation.
    const EPSILON: f64;
    fn of(value: f64) -> Self;
    fn value(self) -> f64;
    fn over(self, divisor: Self) -> Self;
    fn root(self) -> Self;

    fn widened(self) -> Precise {
        Precise::new_add(self.value(), (self - Self::of(self.value())).value())
    }

    fn narrowed(value: Precise) -> Self {
        Self::of(value.hi()) + Self::of(value.lo())
    }
}

impl Real for f64 {
    const EPSILON: f64 = f64::EPSILON;
    fn of(value: f64) -> Self {
        value
    }
    fn value(self) -> f64 {
        self
    }
    fn over(self, divisor: Self) -> Self {
        self / divisor
    }
    fn root(self) -> Self {
        self.sqrt()
    }
}

impl Real for Precise {
    const EPSILON: f64 = 4.0 * f64::EPSILON * f64::EPSILON;
    fn of(value: f64) -> Self {
        value.into()
    }
    fn value(self) -> f64 {
        self.hi() + self.lo()
    }
    /// Long division: twofloat's own quotient is only as accurate as an f64.
    fn over(self, divisor: Self) -> Self {
        let first = self.hi() / divisor.hi();
        Self::new_add(first, (self - divisor * first).hi() / divisor.hi())
    }
    /// One Newton step from the f64 root.
    fn root(self) -> Self {
        let first = self.hi().sqrt();
        if first == 0.0 {
            return Self::of(0.0);
        }
        Self::new_add(first, (self - Self::new_mul(first, first)).hi() / (2.0 * first))
    }
}

/// Independent running sums, which the compiler turns into SIMD lanes.
pub(super) const LANES: usize = 8;

pub(super) fn total<T: Real>(lanes: [T; LANES]) -> T {
    lanes.into_iter().fold(T::of(0.0), Add::add)
}

/// Of a function of each value.
pub fn sum(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let ((chunks, rest), mut lanes) = (values.as_chunks::<LANES>(), [0.0; LANES]);
    chunks.iter().for_each(|chunk| (0..LANES).for_each(|i| lanes[i] += term(chunk[i])));
    rest.iter().fold(total(lanes), |sum, &value| sum + term(value))
}

pub fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<LANES>(), b[..length].as_chunks::<LANES>());
    let mut lanes = [T::of(0.0); LANES];
    for (a, b) in a.iter().zip(b) {
        for i in 0..LANES {
            lanes[i] = lanes[i] + a[i] * b[i];
        }
    }
    a_rest.iter().zip(b_rest).fold(total(lanes), |sum, (&a, &b)| sum + a * b)
}

/// Euclidean length, safe near the ends of the float range.
pub fn norm(values: &[f64]) -> f64 {
    if let squares @ 1e-250..1e300 = dot(values, values) {
        return squares.sqrt();
    }
    let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
    if largest == 0.0 {
        return 0.0;
    }
    largest * values.iter().map(|value| (value / largest).powi(2)).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn precise_division_and_roots_keep_both_halves() {
        let (one, three) = (Precise::of(1.0), Precise::of(3.0));
        assert!((three * one.over(three) - one).value().abs() < 1e-31);
        assert!((three.root() * three.root() - three).value().abs() < 1e-30);
    }

    #[test]
    fn norm_does_not_overflow() {
        assert!((norm(&[3e200, 4e200]) / 5e200 - 1.0).abs() < 1e-15);
    }
}

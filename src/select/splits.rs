//! Which rows to hold out.

use rand::SeedableRng;
use rand::seq::SliceRandom;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    Folds(usize),
    LeaveOneOut,
    /// This share of the rows.
    Random(f64),
    Last(f64),
}

impl Scheme {
    /// The ascending positions held out in each round. `order` lists all of them, in time order if there is one.
    pub fn held_out(self, mut order: Vec<usize>, seed: u64) -> Vec<Vec<usize>> {
        let n = order.len();
        if matches!(self, Self::Folds(_) | Self::Random(_)) {
            order.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(seed));
        }
        let mut rounds: Vec<Vec<usize>> = match self {
            Self::Folds(folds) => {
                (0..folds.min(n)).map(|fold| order.iter().copied().skip(fold).step_by(folds).collect()).collect()
            }
            Self::LeaveOneOut => order.into_iter().map(|i| vec![i]).collect(),
            Self::Random(share) | Self::Last(share) => {
                vec![order.split_off(n - ((share * n as f64).round() as usize).clamp(1, n))]
            }
        };
        rounds.iter_mut().for_each(|round| round.sort_unstable());
        rounds
    }
}

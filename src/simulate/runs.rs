//! What each sample gave. It is kept, so that drawing more samples computes only those.

use crate::numeric::pace::pause;

#[derive(Default)]
pub struct Runs(Vec<Vec<f64>>);

impl Runs {
    /// A list for each of the N things that `trial` finds, over the samples from 1 to `samples`.
    /// `cost` is about the number of cells in one sample.
    pub async fn of<const N: usize>(
        &mut self,
        samples: usize,
        cost: usize,
        mut trial: impl FnMut(usize) -> [f64; N],
    ) -> [Vec<f64>; N] {
        self.0.resize(N, Vec::new());
        for sample in self.0[0].len() + 1..=samples {
            self.0.iter_mut().zip(trial(sample)).for_each(|(list, value)| list.push(value));
            if sample % (1 + 50_000 / cost) == 0 {
                pause("Drawing samples", sample, samples).await;
            }
        }
        std::array::from_fn(|at| self.0[at][..samples].into())
    }
}

/// How often something happened.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub share: f64,
    /// Its standard error, from having only so many samples.
    pub error: f64,
}

impl Rate {
    pub fn of(samples: usize, happened: impl Fn(usize) -> bool) -> Self {
        let share = (0..samples).filter(|&at| happened(at)).count() as f64 / samples as f64;
        Self { share, error: (share * (1.0 - share) / samples as f64).sqrt() }
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let percent = |share: f64| {
            crate::numeric::display::fixed(100.0 * share, if self.error < 0.001 && self.error > 0.0 { 2 } else { 1 })
        };
        write!(f, "{}%", percent(self.share))?;
        if self.error > 0.0 { write!(f, " ±\u{a0}{}", percent(self.error)) } else { Ok(()) }
    }
}

//! The best model of each size, by branch and bound: no subset of some terms leaves less than all of them do.

use super::pool::{Pool, Subset};
use crate::numeric::{Applies, because};

const MOST_TERMS: usize = 30;

/// The free terms: parents before interactions, and otherwise the most useful first, so that bounds bite early.
fn in_order(pool: &Pool) -> Vec<usize> {
    let (mut order, mut remainder) = (pool.locked.clone(), pool.remainder(&pool.locked));
    loop {
        let open = pool.all().filter(|term| !order.contains(term) && pool.can_add(*term, &order));
        let best =
            open.map(|term| (term, pool.adding(&remainder, &[term]))).min_by(|a, b| a.1.left().total_cmp(&b.1.left()));
        let Some((term, next)) = best else { return order.split_off(pool.locked.len()) };
        order.push(term);
        remainder = next;
    }
}

/// One for each number of coefficients that leaves a residual degree of freedom.
pub async fn best_subsets(pool: &Pool) -> Applies<Vec<Subset>> {
    if pool.all().len() - pool.locked.len() > MOST_TERMS {
        return because(format!(
            "Best subsets takes {MOST_TERMS} candidates. Lock or leave out some, or search stepwise."
        ));
    }
    let (order, start) = (in_order(pool), pool.remainder(&pool.locked));
    let mut best: Vec<(f64, Vec<usize>)> =
        vec![(f64::INFINITY, Vec::new()); pool.remainder(&Vec::from_iter(pool.all())).rank + 1];
    // Each branch has its terms, what they leave, the place of the next term to decide, and a bound on what it can leave.
    let (mut branches, mut visited, mut settled) = (vec![(pool.locked.clone(), start, 0, None)], 0usize, 0.0);
    while let Some((terms, remainder, next, bound)) = branches.pop() {
        visited += 1;
        if visited % 256 == 0 {
            crate::numeric::pace::pause("Searching subsets", (settled * 1e6) as usize, 1_000_000).await;
        }
        if let Some(own) = best.get_mut(remainder.rank).filter(|own| remainder.left() < own.0 * (1.0 - 1e-12)) {
            *own = (remainder.left(), terms.clone());
        }
        let rest = &order[next..];
        let bound = bound.unwrap_or_else(|| pool.adding(&remainder, rest).left());
        let mut within_reach =
            best.iter().skip(remainder.rank + 1).take(rest.iter().map(|&term| pool.width(term)).sum());
        if within_reach.all(|own| own.0 * (1.0 - 1e-12) <= bound) {
            settled += 0.5f64.powi(next as i32);
            continue;
        }
        let with = pool
            .can_add(rest[0], &terms)
            .then(|| ([&terms[..], &rest[..1]].concat(), pool.adding(&remainder, &rest[..1]), next + 1, Some(bound)));
        branches.push((terms, remainder, next + 1, None));
        branches.extend(with);
    }
    Ok(best.iter().take(pool.n).filter(|own| own.0.is_finite()).map(|own| pool.subset(&own.1)).collect())
}

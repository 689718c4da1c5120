//! One term in or out at a time.

use super::pool::{Pool, Remainder, Subset};
use crate::model::Comparison;
use crate::numeric::{Applies, because};

/// The usual rule of thumb.
const ENTER: f64 = 0.05;
const REMOVE: f64 = 0.10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
    /// From the smallest model, and free to take a term out again.
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Criterion {
    P,
    /// AIC or BIC, by its penalty for each coefficient.
    Penalty(f64),
}

#[derive(Clone, Debug)]
pub struct Move {
    pub term: usize,
    pub adds: bool,
    pub to: Subset,
    pub comparison: Comparison,
    /// None for a term that is a combination of the others.
    pub p: Option<f64>,
}

/// A model on the way, and the moves open to it. The one taken, if any, is the first.
#[derive(Clone, Debug)]
pub struct Decision {
    pub from: Subset,
    pub moves: Vec<Move>,
    pub is_last: bool,
}

/// What is left with all of `terms` but one, for each in turn. Halving shares the work between them.
fn without_each(pool: &Pool, base: &Remainder, terms: &[usize], visit: &mut dyn FnMut(usize, &Remainder)) {
    match terms.split_at(terms.len() / 2) {
        ([], []) => {}
        ([], &[only]) => visit(only, base),
        (first, second) => {
            without_each(pool, &pool.adding(base, second), first, visit);
            without_each(pool, &pool.adding(base, first), second, visit);
        }
    }
}

fn moves(pool: &Pool, from: &Subset, direction: Direction) -> Vec<Move> {
    let (mut moves, terms) = (Vec::new(), &from.terms);
    let mut offer = |term: usize, remainder: &Remainder| {
        let adds = !terms.contains(&term);
        let to = pool.described(
            terms.iter().copied().filter(|&own| own != term).chain(adds.then_some(term)).collect(),
            remainder,
        );
        let (small, large) = if adds { (from, &to) } else { (&to, from) };
        let (added, df) = (large.rank.saturating_sub(small.rank), pool.n.saturating_sub(large.rank));
        let comparison = Comparison { without: small.squares, with: large.squares, added, df };
        let p = if large.squares == 0.0 && small.squares > 0.0 {
            Some(0.0)
        } else {
            comparison.test().ok().map(|test| test.p)
        };
        if !adds || (added > 0 && df > 0) {
            moves.push(Move { term, adds, to, comparison, p: p.filter(|_| added > 0) });
        }
    };
    if direction != Direction::Forward {
        let is_free =
            |&term: &usize| !pool.locked.contains(&term) && !terms.iter().any(|&child| pool.is_parent(term, child));
        let (free, kept): (Vec<usize>, Vec<usize>) = terms.iter().copied().partition(is_free);
        without_each(pool, &pool.remainder(&kept), &free, &mut offer);
    }
    if direction != Direction::Backward && from.squares > 0.0 {
        let now = pool.remainder(terms);
        for term in pool.all().filter(|term| !terms.contains(term) && pool.can_add(*term, terms)) {
            offer(term, &pool.adding(&now, &[term]));
        }
    }
    moves
}

pub async fn stepwise(pool: &Pool, direction: Direction, criterion: Criterion) -> Applies<Vec<Decision>> {
    let mut from =
        pool.subset(&if direction == Direction::Backward { pool.all().collect() } else { pool.locked.clone() });
    if from.rank >= pool.n || from.squares == 0.0 {
        return because(
            "The model that the search starts from fits every row exactly. Use fewer terms, or search forward.",
        );
    }
    let mut path: Vec<Decision> = Vec::new();
    loop {
        crate::numeric::pace::pause("Searching", path.len(), pool.all().len()).await;
        // Below 0 is worth taking. By p, a removal comes before any entry.
        let merit = |step: &Move| match (criterion, step.p) {
            (_, None) if !step.adds => f64::NEG_INFINITY,
            (Criterion::Penalty(penalty), _) => pool.criterion(&step.to, penalty) - pool.criterion(&from, penalty),
            (_, Some(p)) if step.adds => (p / ENTER).max(1e-300).ln(),
            (_, Some(p)) if p > REMOVE => -1000.0 - p,
            (_, p) => 1001.0 - p.unwrap_or(0.0),
        };
        let mut moves = moves(pool, &from, direction);
        moves.sort_by(|a, b| merit(a).total_cmp(&merit(b)).then(a.to.squares.total_cmp(&b.to.squares)));
        let is_new = |step: &&Move| path.iter().all(|earlier| earlier.from.terms != step.to.terms);
        let next = moves.first().filter(|step| merit(step) < -1e-9).filter(is_new).map(|step| step.to.clone());
        path.push(Decision { from, moves, is_last: next.is_none() });
        match next {
            Some(next) => from = next,
            None => return Ok(path),
        }
    }
}

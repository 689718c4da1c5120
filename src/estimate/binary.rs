//! Logit and probit, by Fisher scoring: least squares again and again, with weights from the last fit.

use super::refuse;
use crate::formula::{Matrix, Mistake, Product};
use crate::model::{Effort, Fit, Link, Model, Working};
use crate::numeric::display::listed;
use crate::numeric::sample;

const MOST_ROUNDS: usize = 200;
/// A row that is 10ᵏ spreads from the rest looks like separation for about 2.3k rounds.
const ROUNDS_OF_DOUBT: usize = 40;

pub struct Likelihood {
    pub log: f64,
    /// With the intercept alone; with no intercept, at a probability of ½.
    pub null: f64,
    pub rounds: usize,
    /// Xb for each row used.
    pub index: Vec<f64>,
}

impl Likelihood {
    /// −2 log L, plus `penalty` for each coefficient.
    pub fn criterion(&self, model: &Model, penalty: f64) -> f64 {
        -2.0 * self.log + penalty * model.fit.rank() as f64
    }
}

/// The response as 0 and 1: the larger of two values is the event.
fn code_response(model: &mut Model) -> Result<(), Mistake> {
    let (y, response) = (model.response(), &model.design.response);
    let (low, high) = sample::extremes(&y);
    if low == high {
        return refuse(format!(
            "{} is the same in every row used, so there is no probability to model.",
            response.name
        ));
    }
    if let Some(&third) = y.iter().find(|&&y| y != low && y != high) {
        let values = [low, third, high].map(|value| response.brief(value));
        return refuse(format!(
            "The response must have two values, and {} has more: {}.",
            response.name,
            listed(values)
        ));
    }
    if (low, high) != (0.0, 1.0) {
        let values = response.values.map(|y| if y.is_nan() { y } else { f64::from(y == high) });
        model.design.response =
            crate::data::Column::number(format!("[{} = {}]", response.name, response.text(high)), values);
    }
    Ok(())
}

/// `direction` is a set of coefficients along which the likelihood rises for ever.
fn separation<T>(model: &Model, direction: &[f64]) -> Result<T, Mistake> {
    let size = |j: usize| (direction[j] * model.fit.spreads[j]).abs();
    let largest = sample::range(model.slopes().into_iter().map(size)).1;
    let mut terms: Vec<usize> = model
        .slopes()
        .into_iter()
        .filter(|&j| size(j) > 1e-3 * largest)
        .filter_map(|j| Some(model.column_of(j)?.term))
        .collect();
    terms.dedup();
    refuse(format!(
        "Separation: {} predicts {} perfectly in some or all rows, so the best coefficients are infinite. Leave out a predictor, or merge or filter out the group that has only one outcome.",
        listed(terms.into_iter().map(|term| model.design.term_label(term))),
        model.design.response.name,
    ))
}

/// The log-likelihood at an index, and the working regression there.
struct Score {
    log: f64,
    matrix: Matrix,
    y: Product,
}

/// `signs` is 1 for an event and −1 for none.
fn score(model: &Model, link: Link, index: &[f64], signs: &[f64]) -> Score {
    let (limit, mut log) = (if link == Link::Logit { 300.0 } else { 25.0 }, 0.0);
    let row = |i: usize| {
        let (signed, count) = (signs[i] * index[i], model.count(i));
        let (right, wrong, density) = link.split(signed.clamp(-limit, limit));
        log += count * if signed < -limit { link.probability(signed) } else { right }.ln();
        (index[i] + signs[i] * wrong / density, density * (count / (right * wrong)).sqrt())
    };
    let (y, roots): (Vec<f64>, Vec<f64>) = (0..index.len()).map(row).unzip();
    let (matrix, y) = model.scaled(&model.column(y), &model.column(roots));
    Score { log, matrix, y }
}

pub async fn fit(mut model: Model, link: Link, effort: Effort) -> Result<Model, Mistake> {
    code_response(&mut model)?;
    let (n, y) = (model.fit.n, model.response());
    let signs: Vec<f64> = y.iter().map(|y| 2.0 * y - 1.0).collect();
    let (mut index, mut estimates, mut last_move) = (vec![0.0; n], vec![0.0; model.fit.estimates.len()], f64::INFINITY);
    let (mut here, mut doubt) = (score(&model, link, &index, &signs), None);
    for rounds in 1..=MOST_ROUNDS {
        crate::numeric::pace::pause("Maximising the likelihood", rounds, 10).await;
        let fit = Fit::new(&here.matrix, false, &here.y, Effort::Quick).await?;
        let (mut next, b) = (model.index(&fit), Vec::from_iter(fit.estimates.iter().map(|b| b.unwrap_or(0.0))));
        let (against, towards) = sample::range((0..n).map(|i| signs[i] * (next[i] - index[i])));
        if (0..n).all(|i| signs[i] * next[i] > 1e-6) {
            return separation(&model, &b);
        }
        // A step that helps some rows and harms none can be repeated without end. Rounding can hide that the harm is
        // none, and one row far from the rest can make it small; but only then does the search come to an end.
        let harm = if towards > 1e-3 { -against / towards } else { 1.0 };
        if harm < 1e-7 {
            doubt.get_or_insert_with(|| (rounds, Vec::from_iter(b.iter().zip(&estimates).map(|(new, old)| new - old))));
        }
        if let Some((since, step)) = &doubt
            && (harm < 1e-13 || rounds > since + ROUNDS_OF_DOUBT)
        {
            return separation(&model, step);
        }
        let moved = towards.max(-against) / sample::range(next.iter().map(|index| index.abs())).1.max(1.0);
        if moved < 1e-9 || (moved < 1e-6 && moved >= last_move) {
            let Score { log, matrix, y: target } = score(&model, link, &next, &signs);
            let working = Working::new(matrix, target, effort).await?;
            let index = model.index(&working.fit);
            let events = (0..n).map(|i| model.count(i) * y[i]).sum::<f64>();
            let (others, cases) = (model.cases() as f64 - events, model.cases() as f64);
            let share = if model.fit.intercept { events / cases } else { 0.5 };
            let found = Likelihood { log, null: events * share.ln() + others * (1.0 - share).ln(), rounds, index };
            let mut model = model.adopt(working)?;
            model.residuals = y.iter().zip(&found.index).map(|(y, &index)| y - link.probability(index)).collect();
            return Ok(model.with_detail(found));
        }
        let floor = here.log - 1e-10 * here.log.abs();
        here = score(&model, link, &next, &signs);
        for _ in 0..30 {
            if here.log >= floor {
                break;
            }
            next.iter_mut().zip(&index).for_each(|(next, last)| *next = (*next + last) / 2.0);
            here = score(&model, link, &next, &signs);
        }
        (index, estimates, last_move) = (next, b, moved);
    }
    refuse(format!(
        "The fit did not converge in {MOST_ROUNDS} rounds. The predictors come close to separating the two outcomes."
    ))
}

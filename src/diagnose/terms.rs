//! What each term adds to a model.

use crate::model::{Inference, Model, Test};
use crate::numeric::{Applies, Distribution, finite, norm};

#[derive(Clone, Debug)]
pub struct TermTest {
    pub term: usize,
    pub df: usize,
    /// What the term adds to those before it, with its classical F: R's `anova`.
    pub sequential: (Option<f64>, Option<Test>),
    /// That its coefficients are all 0 given every other term, under the chosen standard errors.
    pub joint: Applies<Test>,
    /// Its share of the variation that the other terms leave.
    pub partial_r_squared: Option<f64>,
}

pub fn term_tests(inference: &Inference) -> Vec<TermTest> {
    let (model, classical) = (inference.model, Inference::classical(inference.model, inference.level));
    let fit = &model.fit;
    let of_term = |term: usize| {
        let own = |at: &usize| model.column_of(fit.kept[*at]).is_some_and(|column| column.term == term);
        let positions: Vec<usize> = (0..fit.rank()).filter(own).collect();
        let coefficients = || positions.iter().map(|&at| fit.kept[at]);
        let (df, added) =
            (positions.len() as f64, norm(&positions.iter().map(|&at| fit.effects[at]).collect::<Vec<_>>()));
        let f = fit.sigma().and_then(|sigma| finite((added / sigma).powi(2) / df));
        let partial = classical.all_zero(coefficients()).ok().map(|test| test.statistic * df);
        TermTest {
            term,
            df: positions.len(),
            sequential: (finite(added * added), f.map(|f| Test::upper(f, Distribution::F(df, fit.df() as f64)))),
            joint: inference.all_zero(coefficients()),
            partial_r_squared: partial.map(|ratio| ratio / (ratio + fit.df() as f64)),
        }
    };
    (0..model.design.formula.terms.len()).map(of_term).filter(|test| test.df > 0).collect()
}

/// The parts of a predictor and of the response that the other predictors do not explain. By Frisch-Waugh-Lovell the
/// first is X(X′X)⁻¹ⱼ / (X′X)⁻¹ⱼⱼ, and the second is the residual plus b times it.
pub fn added_variable(model: &Model, coefficient: usize) -> Option<(Vec<f64>, Vec<f64>)> {
    let (fit, estimate) = (&model.fit, model.fit.estimates[coefficient]?);
    let weights = fit.weights_of(coefficient)?;
    let length = norm(weights);
    let direction: Vec<f64> = weights.iter().map(|weight| weight / length).collect();
    let mut x = fit.along(&model.design.matrix, &direction);
    x.iter_mut().for_each(|x| *x /= length);
    let y = x.iter().zip(&model.residuals).map(|(x, e)| e + estimate * x).collect();
    Some((x, y))
}

//! What each term adds to a model, and whether one model serves two groups.

use crate::formula::{Matrix, Product};
use crate::model::{Effort, Estimate, Fit, Inference, Model, Test};
use crate::numeric::{Applies, Distribution, because, display, finite, norm};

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

#[derive(Clone, Debug)]
pub struct Chow {
    pub test: Test,
    /// The same model in each group.
    pub fits: Vec<Fit>,
}

/// Chow's test that groups of rows (positions in the table) share all their coefficients.
pub async fn chow(model: &Model, groups: Vec<Vec<u32>>) -> Applies<Chow> {
    model.has_residuals()?;
    if groups.len() < 2 || groups.iter().any(Vec::is_empty) {
        return because("The split must leave rows on both sides.");
    }
    let (mut fits, response) = (Vec::new(), Product::from(model.design.response.values.clone()));
    for rows in groups {
        let matrix = Matrix { columns: model.design.matrix.columns.clone(), rows: rows.into() };
        fits.push(Fit::new(&matrix, model.fit.intercept, &response, Effort::Full).await?);
    }
    let df: usize = fits.iter().map(Fit::df).sum();
    let added = model.fit.df().saturating_sub(df);
    let separate = norm(&fits.iter().map(|fit| fit.residual_length).collect::<Vec<_>>());
    match finite(((model.fit.residual_length / separate).powi(2) - 1.0).max(0.0) * df as f64 / added as f64) {
        Some(f) if df > 0 => Ok(Chow { test: Test::upper(f, Distribution::F(added as f64, df as f64)), fits }),
        _ if added == 0 => because("The model already gives each of these groups its own coefficients."),
        _ => because(format!(
            "With {} each, the groups are fitted exactly.",
            display::counted(model.fit.rank(), "coefficient")
        )),
    }
}

/// t = r√(n − 2)/√(1 − r²), with Fisher's interval tanh(atanh r ± z/√(n − 3)).
pub fn correlation_test(r: f64, n: usize, level: f64) -> Estimate {
    let df = n as f64 - 2.0;
    let se = (n > 2 && 1.0 - r.abs() > 1e-15).then(|| ((1.0 - r * r) / df).sqrt());
    let margin = Distribution::Normal.critical((1.0 - level) / 2.0) / (df - 1.0).sqrt();
    let interval = se.filter(|_| n > 3).map(|_| ((r.atanh() - margin).tanh(), (r.atanh() + margin).tanh()));
    Estimate { interval, ..Estimate::new(r, se, Distribution::T(df), None) }
}

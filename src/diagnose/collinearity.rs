//! How far the predictors move together.

use crate::model::Model;
use crate::numeric::{Applies, because, finite};
use nalgebra::DMatrix;

/// The variance inflation of a whole term.
#[derive(Clone, Debug)]
pub struct Inflation {
    pub term: usize,
    pub df: usize,
    /// Fox and Monette's generalized VIF, which for one column is the VIF.
    pub gvif: f64,
}

impl Inflation {
    /// GVIF^(1/df): on the scale of one column's VIF.
    pub fn per_column(&self) -> f64 {
        self.gvif.powf(1.0 / self.df as f64)
    }
}

/// The correlation matrix of the kept predictors is R′R for this triangle R; its inverse is WW′ for the second.
fn roots(model: &Model) -> Applies<(DMatrix<f64>, DMatrix<f64>)> {
    let fit = &model.fit;
    if !fit.intercept {
        return because("Collinearity is measured about the means, so it needs a model with an intercept.");
    }
    let k = fit.rank() - 1;
    let inverse = DMatrix::from_fn(k, k, |i, j| fit.weights[i + 1][j + 1] * fit.spreads[fit.kept[i + 1]]);
    match inverse.solve_upper_triangular(&DMatrix::identity(k, k)).filter(|_| k > 1) {
        Some(root) => Ok((root, inverse)),
        None => because("Collinearity needs at least two predictors."),
    }
}

/// Between the kept predictors.
pub fn correlations(model: &Model) -> Applies<DMatrix<f64>> {
    roots(model).map(|(root, _)| root.tr_mul(&root))
}

/// The determinant of the columns' cross-products.
fn volume(columns: DMatrix<f64>) -> f64 {
    columns.qr().r().diagonal().iter().map(|pivot| pivot * pivot).product()
}

/// The inflation of a set of kept predictors (positions among them) by all the others: det(C₁₁) × det((C⁻¹)₁₁).
fn joint((root, inverse): &(DMatrix<f64>, DMatrix<f64>), set: &[usize]) -> f64 {
    (volume(root.select_columns(set)) * volume(inverse.select_rows(set).transpose())).max(1.0)
}

/// For each term. With `apart`, terms that share a variable are measured together, so that the collinearity of a
/// variable with its own powers and interactions does not count.
pub fn inflation(model: &Model, apart: bool) -> Applies<Vec<Inflation>> {
    let (roots, design, kept) = (roots(model)?, &model.design, model.kept_columns());
    let inputs: Vec<Vec<_>> =
        design.formula.terms.iter().map(|term| term.iter().flat_map(|expr| expr.inputs()).collect()).collect();
    let mut family: Vec<usize> = (0..inputs.len()).collect();
    for a in 0..inputs.len() * usize::from(apart) {
        for b in (0..a).filter(|&b| inputs[a].iter().any(|input| inputs[b].contains(input))) {
            let (from, to) = (family[a].max(family[b]), family[a].min(family[b]));
            family.iter_mut().filter(|head| **head == from).for_each(|head| *head = to);
        }
    }
    let of_term = |term: usize| {
        let set: Vec<usize> = (0..kept.len()).filter(|&at| family[design.columns[kept[at]].term] == term).collect();
        (!set.is_empty()).then(|| finite(joint(&roots, &set)))?.map(|gvif| Inflation { term, df: set.len(), gvif })
    };
    Ok((0..inputs.len()).filter_map(of_term).collect())
}

/// Belsley's: the largest singular value over the smallest, with every column, the constant too, scaled to length 1.
pub fn condition_number(model: &Model) -> Option<f64> {
    singular_range(model).and_then(|(least, most)| finite(most / least))
}

/// The smallest and the largest of those singular values.
pub fn singular_range(model: &Model) -> Option<(f64, f64)> {
    let fit = &model.fit;
    let length = |j: usize| fit.spreads[j].hypot(fit.means[j] * (fit.n as f64).sqrt());
    let inverse = DMatrix::from_fn(fit.rank(), fit.rank(), |i, j| fit.weights[i][j] * length(fit.kept[i]));
    let root = inverse.solve_upper_triangular(&DMatrix::identity(fit.rank(), fit.rank()))?;
    let largest =
        |matrix: DMatrix<f64>| matrix.try_svd(false, false, f64::EPSILON, 100_000).map(|svd| svd.singular_values.max());
    (fit.rank() > 0).then(|| Some((1.0 / largest(inverse)?, largest(root)?)))?
}

//! Linear hypotheses: the fit that obeys them, and their F.

use super::quantities::{Desk, linked};
use crate::diagnose::term_tests;
use crate::document::key;
use crate::model::{Inference, Restriction, Restrictions};
use crate::numeric::display::{listed, percent};
use crate::view::{Figure, Of, What, Within, strong};
use crate::working::{Derivation, Step, Term, known, laws, sum};
use nalgebra::{DMatrix, DVector};

/// The kept coefficients of the terms that pass a test.
fn of_terms(desk: &Desk, test: impl Fn(Option<usize>) -> bool) -> Vec<usize> {
    desk.fit.kept.iter().copied().filter(|&j| test(desk.model.column_of(j).map(|column| column.term))).collect()
}

fn restrictions(desk: &Desk, figure: &Figure) -> Option<Restrictions> {
    let zero = |j: usize| Restriction {
        multiples: (0..desk.fit.estimates.len()).map(|k| f64::from(k == j)).collect(),
        target: 0.0,
    };
    let zeroed = match figure.of {
        Of::Restrictions => return desk.model.restrictions(desk.scene.settings().get(key::TEST)).ok(),
        Of::Overall => desk.model.slopes(),
        _ => of_terms(desk, |term| term == Some(figure.at.0)),
    };
    (!zeroed.is_empty()).then(|| Restrictions(zeroed.into_iter().map(zero).collect()))
}

/// Each restriction's gap d, and V⁻¹d for the gaps' covariance V.
fn weighted_gaps(inference: &Inference, restrictions: &Restrictions) -> Option<(Vec<f64>, Vec<f64>)> {
    let (covariance, (rows, gaps)): (_, (Vec<_>, Vec<_>)) =
        (inference.testable().ok()?, restrictions.hypotheses(inference.model).into_iter().unzip());
    let v = DMatrix::from_fn(rows.len(), rows.len(), |i, j| covariance.between(&rows[i], &rows[j]));
    let solved = v.cholesky()?.solve(&DVector::from_column_slice(&gaps));
    Some((gaps, solved.as_slice().into()))
}

fn restricted_residual(desk: &Desk, figure: &Figure, restrictions: &Restrictions) -> Term {
    linked(
        format!("{}_restricted", desk.notation.residual),
        restrictions.fit(desk.model).1.powi(2),
        figure.its(What::RestrictedResidual),
    )
}

/// The steps to F: by sums of squares under classical errors, else Wald's.
pub fn f_steps(desk: &Desk, figure: &Figure) -> Option<Vec<Step>> {
    let (restrictions, inference) = (restrictions(desk, figure)?, &desk.scene.inference);
    let q = known("q", restrictions.0.len() as f64);
    if inference.testable().ok()?.is_classical() && desk.model.is_ordinary() {
        let step = laws::partial_f(
            restricted_residual(desk, figure, &restrictions),
            desk.get(What::Residual),
            q,
            desk.get(What::ResidualDf),
        );
        return Some(vec![step.noting("q is the number of restrictions.")]);
    }
    let (gaps, solved) = weighted_gaps(inference, &restrictions)?;
    let gap = |r: usize| {
        let Restriction { multiples, target } = &restrictions.0[r];
        let side = if figure.of == Of::Restrictions {
            What::Estimate.of(Of::Restriction, r)
        } else {
            What::Estimate.at(multiples.iter().position(|&a| a != 0.0).unwrap_or(0))
        };
        (linked("L_r", gaps[r] + target, side) - known("H_r", *target)) * known("z_r", solved[r])
    };
    let note = format!(
        "Each restriction says that L equals H. With d = L − H, this is d′V⁻¹d and z = V⁻¹d. V is the covariance of the L: {}.",
        inference.errors.label()
    );
    let wald = Step::new("Wald’s distance", "W", sum(gaps.len(), gap)).noting(note);
    let each = desk.model.link().is_none().then(|| Step::new("For each of the q restrictions", "F", wald.result() / q));
    Some(std::iter::once(wald).chain(each).collect())
}

pub fn derive(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let (model, at, residual) = (desk.model, figure.at.0, desk.get(What::Residual));
    let restrictions = restrictions(desk, figure)?;
    let (estimates, bound) = (restrictions.fit(model).0, restricted_residual(desk, figure, &restrictions));
    let term = || term_tests(&desk.scene.inference).into_iter().find(|test| test.term == at);
    Some(match figure.what {
        What::TermDf => {
            let step = Step::found(
                "Count",
                "df",
                restrictions.0.len() as f64,
                listed(of_terms(desk, |term| term == Some(at)).into_iter().map(|j| model.label(j))),
            );
            Derivation::new(
                format!("Degrees of freedom of {}", model.design.term_label(at)),
                "One for each of its coefficients.",
                vec![step],
            )
        }
        What::Restricted => {
            let classical = Inference::classical(model, 0.95);
            let (solved, rows, own) =
                (weighted_gaps(&classical, &restrictions)?.1, restrictions.hypotheses(model), desk.fit.weights_of(at)?);
            let covariance = classical.testable().ok()?;
            let shift =
                sum(rows.len(), |r| known("C_r", covariance.between(own, &rows[r].0)) * known("z_r", solved[r]));
            let note = "C is this coefficient’s classical covariance with each restriction’s left side. z = V⁻¹d weighs the gaps d by their covariance V.";
            let step = Step::new("Move as little as will do", "b_restricted", desk.b(at) - shift)
                .giving(estimates[at]?)
                .noting(note);
            Derivation::new(
                format!("Restricted coefficient of {}", model.label(at)),
                "The best fit among those that obey the restrictions.",
                vec![step],
            )
        }
        What::RestrictedResidual => {
            let mut fitted = vec![0.0; desk.fit.n];
            for &j in &desk.fit.kept {
                fitted.iter_mut().zip(desk.column(j)).for_each(|(value, x)| *value += estimates[j].unwrap_or(0.0) * x);
            }
            let step = Step::to(
                "Square and add",
                &bound,
                sum(desk.fit.n, |i| (desk.y(i) - known("ŷ_i", fitted[i])).squared()),
            )
            .noting("Here ŷ is from the fit that obeys H₀.");
            Derivation::new(
                "Restricted sum of squares",
                "The variation left when the model is made to obey H₀. It is never below the free fit’s.",
                vec![step],
            )
        }
        What::RestrictedDf => {
            let step = Step::new(
                "Add the restrictions",
                "df_restricted",
                desk.get(What::ResidualDf) + known("q", restrictions.0.len() as f64),
            );
            Derivation::new(
                "Restricted degrees of freedom",
                "Each restriction leaves one coefficient fewer to estimate.",
                vec![step],
            )
        }
        What::PartialRSquared => {
            let (share, label) = (term()?.partial_r_squared?, model.design.term_label(at));
            let step =
                Step::new("Compare without and with", "R²_partial", (bound.clone() - residual) / bound).giving(share);
            Derivation::new(
                format!("Partial R² of {label}"),
                format!("{label} accounts for {} of what the other terms leave.", strong(percent(share))),
                vec![step],
            )
        }
        _ => {
            let left_by = |symbol: &str, kept: Vec<usize>| {
                let squares = residual.evaluate()
                    + desk.fit.effects[kept.len()..].iter().map(|effect| effect * effect).sum::<f64>();
                let own = known(format!("{}_{symbol}", desk.notation.residual), squares);
                if kept.is_empty() {
                    own
                } else {
                    own.linked(Figure::from(What::Residual).within(Within::Regression(None, kept)))
                }
            };
            let fall = left_by("before", of_terms(desk, |term| term < Some(at)))
                - left_by("after", of_terms(desk, |term| term <= Some(at)));
            let (step, label) = (
                Step::new("Fit without it, then with it", "SS", fall).giving(term()?.sequential.0?),
                model.design.term_label(at),
            );
            Derivation::new(
                format!("Sequential sum of squares of {label}"),
                format!("How far the unexplained variation falls when {label} joins the terms before it."),
                vec![step],
            )
        }
    })
}

//! How the predictors vary, alone and together, and the sizes of their slopes.

use super::combination::sandwich;
use super::quantities::{Desk, linked};
use crate::diagnose;
use crate::explain::{elasticity, share_per_unit, transform};
use crate::numeric::display::{brief, percent};
use crate::numeric::dot;
use crate::view::{Figure, Of, What, Within, strong};
use crate::working::{Derivation, Step, known, sum};

fn of_coefficient(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let ((j, k), fit) = (figure.at, desk.fit);
    let (weights, label) = (fit.weights_of(j)?, desk.model.label(j));
    let vif = linked("VIF", fit.vif(j), What::Vif.at(j));
    let (title, meaning, steps) = match figure.what {
        What::Spread => {
            let (part, net) =
                (desk.partialled(j), if desk.is_simple() { "" } else { " in ways that the other predictors do not" });
            (
                "Variation",
                format!("How much {label} varies{net}. The more, the surer its coefficient."),
                vec![Step::to("Square and add", &desk.spread(j), sum(fit.n, |i| part(i).squared()))],
            )
        }
        What::Covariance => {
            let (other, value) = (fit.weights_of(k)?, desk.scene.inference.between(j, k)?);
            let classical = Step::new(
                "Noise times an entry of the inverse",
                "Cov",
                desk.get(What::Sigma).squared() * known("(X′X)⁻¹_jk", dot(weights, other)),
            )
            .giving(value);
            let meaning = if j == k {
                "The square of its standard error.".into()
            } else {
                format!("How its errors go with those of {}, from sample to sample.", desk.model.label(k))
            };
            (
                if j == k { "Variance" } else { "Covariance" },
                meaning,
                sandwich(desk, "Cov", [weights, other], value).unwrap_or(vec![classical]),
            )
        }
        What::Standardized => {
            let value = desk.scene.inference.coefficients()[j].standardized?;
            let sd = |symbol: &str, spread: f64, of: Figure| linked(symbol, spread / (fit.n as f64 - 1.0).sqrt(), of);
            let formula = desk.b(j)
                * (sd("s_x", fit.spreads[j], What::Sd.of(Of::Design, j))
                    / sd("s_y", fit.response_spread, What::Sd.of(Of::Response, 0)));
            let meaning = format!(
                "One standard deviation more of {label} goes with a difference of {} standard deviations in {}.",
                strong(brief(value)),
                desk.response()
            );
            ("Standardized slope", meaning, vec![Step::new("Change the units", "beta", formula).giving(value)])
        }
        What::Vif => {
            let others = Within::Regression(Some(j), fit.kept.iter().copied().filter(|&other| other != j).collect());
            let shared = linked("R²_j", 1.0 - 1.0 / vif.evaluate(), Figure::from(What::RSquared).within(others));
            let meaning = format!(
                "The other predictors account for {} of {label}, which multiplies the variance of its coefficient by this.",
                strong(percent(shared.evaluate()))
            );
            (
                "Variance inflation",
                meaning,
                vec![Step::to("Regress it on the other predictors", &vif, 1.0 / (1.0 - shared))],
            )
        }
        What::Tolerance => (
            "Tolerance",
            format!("The share of {label} that the other predictors do not account for."),
            vec![Step::new("Invert", "tolerance", 1.0 / vif)],
        ),
        _ => (
            "Inflated standard error",
            "How many times larger the standard error is than with unrelated predictors.".into(),
            vec![Step::new("Take the root", "times", vif.sqrt())],
        ),
    };
    Some(Derivation::new(format!("{title} of {label}"), meaning, steps))
}

fn generalized(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let (model, term) = (desk.model, figure.at.0);
    let (own, matrix) = (
        diagnose::inflation(model, false).ok()?.into_iter().find(|own| own.term == term)?,
        diagnose::correlations(model).ok()?,
    );
    let gvif = linked("GVIF", own.gvif, What::Gvif.at(term));
    let determinant = |symbol: &str, keep: &dyn Fn(usize) -> bool| {
        let set: Vec<usize> = (0..)
            .zip(model.kept_columns())
            .filter(|(_, column)| keep(model.design.columns[*column].term))
            .map(|(at, _)| at)
            .collect();
        known(symbol, matrix.select_rows(&set).select_columns(&set).determinant())
    };
    let step = if figure.what == What::Gvif {
        let formula = determinant("D_own", &|other| other == term) * determinant("D_others", &|other| other != term)
            / determinant("D_all", &|_| true);
        Step::to("Compare determinants", &gvif, formula).noting("Each D is the determinant of a correlation matrix: of the term’s own columns, of the other predictors, and of all.")
    } else {
        Step::new(
            "For one column, as a standard error",
            "times",
            gvif.power(1.0 / (2.0 * linked("df", own.df as f64, What::TermDf.of(Of::Term, term)))),
        )
    };
    let meaning = "The VIF of a term with several columns. It does not depend on which level is the reference.";
    Some(Derivation::new(format!("Generalized VIF of {}", model.design.term_label(term)), meaning, vec![step]))
}

pub fn derive(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let (model, at) = (desk.model, figure.at.0);
    match figure.what {
        What::Gvif | What::GvifRoot => generalized(desk, figure),
        What::Condition => {
            let (least, most) = diagnose::singular_range(model)?;
            let note = "σ are the singular values of the design, with each column scaled to length 1.";
            let step = Step::new("Longest direction over shortest", "κ", known("σ_max", most) / known("σ_min", least))
                .noting(note);
            Some(Derivation::new(
                "Condition number",
                "How near the columns, the constant included, come to being combinations of each other.",
                vec![step],
            ))
        }
        What::Elasticity => {
            let (input, inference, case) = (model.inputs().get(at)?, &desk.scene.inference, model.typical_case());
            let slope =
                linked("slope", inference.slope(&case, at)?.value, What::Estimate.of(Of::Effect, at).given(case));
            let (change, response) = (
                slope * linked("x̄", input.typical, What::Mean.of(Of::Input, at)),
                transform(&model.design.formula.response)?,
            );
            let formula = match share_per_unit(model)? {
                _ if !response.is_log() => change / desk.mean_y(),
                1.0 => change,
                log_base => change * known("ln base", log_base),
            };
            let value = elasticity(inference, at)?;
            let meaning = format!(
                "At the means, 1% more {} goes with a difference of about {} in {}.",
                input.name(),
                strong(format!("{}%", brief(value))),
                response.column
            );
            Some(Derivation::new(
                format!("Elasticity for {}", input.name()),
                meaning,
                vec![Step::new("Turn the slope into percentages", "elasticity", formula).giving(value)],
            ))
        }
        _ => of_coefficient(desk, figure),
    }
}

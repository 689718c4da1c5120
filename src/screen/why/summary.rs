//! The numbers of a whole fit: counts, sums of squares, and what is made of them.

use super::quantities::Desk;
use crate::explain::amount;
use crate::numeric::display::{self, listed, percent};
use crate::view::{What, strong};
use crate::working::{Derivation, Step, known, laws, pictures, sum};

pub fn derive(desk: &Desk, what: What) -> Option<Derivation> {
    let (get, fit, y, notation) = (|what| desk.get(what), desk.fit, desk.response(), desk.notation);
    let (own, n) = (get(what), fit.n);
    let (value, to) = (own.evaluate(), |title: &str, formula| Step::to(title, &own, formula));
    let about_mean = |value: crate::working::Term| if fit.intercept { value - desk.mean_y() } else { value };
    let centre = if fit.intercept { "its mean" } else { "0" };
    let criterion = |penalty| {
        let fit_term = get(What::Rows)
            * ((2.0 * known("π", std::f64::consts::PI) * get(What::Residual) / get(What::Rows)).through("ln", f64::ln)
                + 1.0);
        let fit_term = if fit.log_weight == 0.0 { fit_term } else { fit_term - known("Σ ln w", fit.log_weight) };
        to("Misfit, plus a penalty", fit_term + penalty * (desk.coefficients() + 1.0))
            .noting("As in R, the error variance counts as one more parameter. Other programs drop constants.")
    };
    let comparing = "A score for comparing models of the same response on the same rows: lower is better, and alone it says nothing.";
    let (title, meaning, step) = match what {
        What::Rows => {
            let (all, dropped) = (desk.model.table.rows(), &desk.model.design.dropped);
            let note = if dropped.is_empty() { String::new() } else { format!("Left out: {}.", listed(dropped)) };
            (
                "Rows used",
                "The rows that have every value the model needs.".into(),
                to("Count", known("rows", all as f64) - known("left out", (all - n) as f64)).noting(note),
            )
        }
        What::Predictors => {
            let counted = fit.kept.iter().skip(fit.rank() - value as usize).map(|&j| desk.model.label(j));
            (
                "k",
                format!("The number of {}.", if value as usize == fit.rank() { "coefficients" } else { "slopes" }),
                Step::found("Count", "k", value, listed(counted)),
            )
        }
        What::ExplainedDf => (
            "Explained degrees of freedom",
            "One for each slope.".into(),
            laws::explained_df(notation, get(What::Predictors), fit.intercept),
        ),
        What::ResidualDf => {
            let step = desk.residual_df();
            (
                "Residual degrees of freedom",
                "Each coefficient uses up one row’s worth of information. This is what is left to measure error with."
                    .into(),
                step,
            )
        }
        What::TestDf => {
            ("Degrees of freedom", "Which t distribution the tests and intervals use.".into(), desk.test_df()?)
        }
        What::TotalDf => (
            "Total degrees of freedom",
            "One for each row, less one for the mean if there is an intercept.".into(),
            to("Add the parts", get(What::ExplainedDf) + get(What::ResidualDf)),
        ),
        What::Explained => (
            "Explained sum of squares",
            format!("How much the fitted values of {y} vary about {centre}."),
            to("Square and add", sum(n, |i| desk.weighted(i, about_mean(desk.fitted(i)).squared()))),
        ),
        What::Residual => (
            "Residual sum of squares",
            format!("The variation in {y} that the model leaves. No other coefficients make it smaller."),
            to("Square and add", sum(n, |i| desk.weighted(i, desk.e(i).squared()))),
        ),
        What::Total => (
            "Total sum of squares",
            format!("How much {y} varies about {centre}, before any model."),
            to("Square and add", sum(n, |i| desk.weighted(i, about_mean(desk.y(i)).squared()))),
        ),
        What::ExplainedMean => (
            "Explained mean square",
            "The variation explained for each slope.".into(),
            laws::explained_mean(get(What::Explained), get(What::ExplainedDf)),
        ),
        What::ResidualMean => (
            "Residual mean square",
            "The estimate of the errors’ variance, s².".into(),
            laws::residual_mean(get(What::Residual), get(What::ResidualDf)),
        ),
        What::Sigma => {
            let meaning = format!(
                "The model typically misses {y} by about {}.",
                strong(amount(value, &desk.model.design.response))
            );
            let meaning = if desk.model.has_one_spread() {
                meaning
            } else {
                format!("The typical residual of the changed columns. {}", super::estimated::working_note(desk))
            };
            ("Standard error of estimate", meaning, laws::sigma(get(What::Residual), get(What::ResidualDf)))
        }
        What::R => (
            "Multiple R",
            format!(
                "How closely {y} and its fitted values go together. The share explained is its square, not R itself."
            ),
            to("Take the root", get(What::RSquared).sqrt()),
        ),
        What::RSquared => (
            "R²",
            format!("The model accounts for {} of the variation in {y} about {centre}.", strong(percent(value))),
            laws::r_squared(get(What::Residual), get(What::Total)),
        ),
        What::Adjusted => {
            let step = laws::adjusted(get(What::RSquared), get(What::TotalDf), get(What::ResidualDf));
            (
                "Adjusted R²",
                "R² rises with any new predictor. This rises only if the predictor does better than chance would."
                    .into(),
                step,
            )
        }
        What::Centred => {
            let total =
                Step::new("Variation about the mean", "S_yy", sum(n, |i| (desk.y(i) - desk.mean_y()).squared()))
                    .giving(fit.response_spread.powi(2));
            let steps = vec![total.clone(), to("Share explained", 1.0 - get(What::Residual) / total.result())];
            return Some(Derivation::new(
                "Centred R²",
                format!("The share of the variation in {y} about its mean that the model accounts for."),
                steps,
            ));
        }
        What::Aic => ("Akaike’s information criterion", comparing.into(), criterion(2.0.into())),
        What::Bic => {
            ("Schwarz’s Bayesian criterion", comparing.into(), criterion(get(What::Rows).through("ln", f64::ln)))
        }
        What::Multiplier => {
            let (inference, level) = (&desk.scene.inference, display::level(desk.scene.inference.level));
            let steps = desk
                .test_df()
                .into_iter()
                .chain([laws::multiplier(inference.distribution(), inference.level).giving(value)])
                .collect();
            return Some(Derivation::new(
                "Critical value",
                format!("A {level} interval reaches this many standard errors each way."),
                steps,
            ));
        }
        _ => return None,
    };
    let is_pictured = matches!(what, What::RSquared | What::Explained | What::Residual | What::Total);
    let picture = is_pictured
        .then(|| pictures::variation_picture(get(What::Explained).evaluate(), get(What::Residual).evaluate()));
    Some(Derivation::new(title, meaning, vec![step.giving(value)]).pictured(picture))
}

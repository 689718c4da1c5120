//! What only a prediction has: leverage, the interval for one case, and the way back from a log.

use super::combination::Combination;
use super::quantities::{Desk, linked};
use crate::numeric::dot;
use crate::plot::Inverse;
use crate::screen::predict::Unlog;
use crate::view::{Figure, Of, What};
use crate::working::{Derivation, Step, Term, known, laws, sum};

/// h = x′(X′X)⁻¹x for a design row x and its whitened coordinates.
pub fn leverage(desk: &Desk, row: &[f64], whitened: &[f64]) -> Step {
    let (kept, solved) = (&desk.fit.kept, desk.solved(whitened));
    let step = match kept[..] {
        [_, j] if desk.is_simple() => Step::new(
            "Distance from the middle of the data",
            "h",
            1.0 / desk.get(What::Rows) + (known("x", row[j]) - desk.mean_x(j)).squared() / desk.spread(j),
        ),
        _ => Step::new(
            "Distance from the middle of the data",
            "h",
            sum(kept.len(), |at| known("x_j", row[kept[at]]) * known("v_j", solved[at])),
        )
        .noting("This is x′(X′X)⁻¹x, with v = (X′X)⁻¹x. The By hand tab shows that inverse."),
    };
    step.giving(dot(whitened, whitened))
}

fn antilog(inverse: Inverse, value: Term) -> Term {
    match inverse {
        Inverse::PowerOf(base) => Term::from(base).power(value),
        Inverse::ExpMinusOne => value.through("exp", f64::exp) - 1.0,
        _ => value.through("exp", f64::exp),
    }
}

/// A prediction's figure with 1 as its second place is in the logged column's own units.
pub fn interval(
    desk: &Desk,
    figure: &Figure,
    title: String,
    meaning: String,
    (centre, se): (Term, Term),
    (low, high): (f64, f64),
) -> Derivation {
    let [lower, upper] = laws::ends(centre, desk.get(What::Multiplier), se);
    let mut steps = vec![lower.giving(low), upper.giving(high)];
    if let Some(unlog) = Unlog::of(desk.model).filter(|_| figure.of == Of::Prediction && figure.at.1 == 1) {
        let back = |end: &Step| {
            Step::new(
                format!("{}, as {}", end.title, unlog.name),
                format!("{}_{}", end.symbol, unlog.name),
                antilog(unlog.inverse, end.result()),
            )
        };
        steps.extend([back(&steps[0]), back(&steps[1])]);
    }
    Derivation::new(title, meaning, steps)
}

pub fn derive(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let (own, prediction) =
        (Combination::of(desk, figure)?, desk.scene.inference.predict(std::slice::from_ref(&figure.given)).pop()??);
    let (value, s, level) = (own.value(figure), desk.get(What::Sigma), desk.scene.level());
    let case_se = linked("SE_case", own.estimate.se.map(|se| se.hypot(s.evaluate())), figure.its(What::CaseSe).and(0));
    Some(match (figure.what, Unlog::of(desk.model)) {
        (What::CaseSe, _) => {
            let step = Step::to("Add the two variances", &case_se, (s.squared() + own.se(figure).squared()).sqrt());
            Derivation::new(
                "Standard error for one case",
                "A single case strays from the mean, and the mean is itself uncertain.",
                vec![step],
            )
        }
        (What::CaseInterval, _) => {
            let meaning = format!(
                "Where one new case with these values is likely to fall. With normal errors, {level} of such intervals cover it."
            );
            interval(
                desk,
                figure,
                format!("{level} interval for one case"),
                meaning,
                (value, case_se),
                prediction.case?,
            )
        }
        (What::Shortcut, _) => {
            let (centre, margin) = (value.evaluate(), desk.scene.inference.critical? * s.evaluate());
            let meaning = "A quick interval that treats the coefficients as known, and so is too narrow, most of all far from the data.";
            interval(
                desk,
                figure,
                "The shortcut interval".into(),
                meaning.into(),
                (value, s),
                (centre - margin, centre + margin),
            )
        }
        (What::Naive, Some(unlog)) => {
            let step =
                Step::new("Undo the log", unlog.name, antilog(unlog.inverse, value)).giving(unlog.naive(&prediction)?);
            Derivation::new(
                format!("Naive prediction of {}", unlog.name),
                "A typical case. The mean is higher, since undoing a log stretches high values more than low ones.",
                vec![step],
            )
        }
        (What::Smeared, Some(unlog)) => {
            let (plain, n) =
                (if unlog.inverse == Inverse::ExpMinusOne { Inverse::Exp } else { unlog.inverse }, desk.fit.n);
            let factor = plain.apply(unlog.smear);
            let total = Step::new("Undo the log of each residual, and add", "S", sum(n, |i| antilog(plain, desk.e(i))))
                .giving(factor * n as f64);
            let smeared = antilog(plain, value) * (total.result() / desk.get(What::Rows));
            let step = Step::new(
                "Scale by their mean",
                unlog.name,
                if plain == unlog.inverse { smeared } else { smeared - 1.0 },
            )
            .giving(unlog.smeared(&prediction)?);
            Derivation::new(
                format!("Mean {}, by smearing", unlog.name),
                "Duan’s estimate of the mean of all such cases, which needs no normal errors.",
                vec![total, step],
            )
        }
        _ => return None,
    })
}

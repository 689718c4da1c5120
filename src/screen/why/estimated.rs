//! The steps that differ when the estimator is not ordinary least squares.

use super::combination::{Combination, sandwich};
use super::quantities::{Desk, linked};
use crate::estimate::{Beliefs, Search, Vertex};
use crate::model::{Estimator, Link};
use crate::numeric::{display, dot, sample};
use crate::view::{Figure, Of, What, Within, strong};
use crate::working::{Derivation, Step, Term, known, laws, sum};

/// What the working regression is.
pub fn working_note(desk: &Desk) -> &'static str {
    match desk.model.method.estimator {
        Estimator::Prais => {
            "Starred columns are each row less ρ times the row before, and the first row times √(1 − ρ²)."
        }
        Estimator::Instrumental => {
            "Starred columns are the predictors’ fitted values from the first stage. The residuals are of the predictors themselves."
        }
        Estimator::Binary(_) => {
            "At the maximum of the likelihood, least squares on the starred columns gives back the same coefficients. They are the data times each row’s √weight, with the response straightened by the curve’s slope."
        }
        Estimator::Nonlinear => "Starred columns are the curve’s derivatives by each parameter.",
        Estimator::Bayesian => "Starred columns are the data, with one more row for each prior.",
        _ => "Starred columns are the data times the root of each row’s weight.",
    }
}

fn coefficient(desk: &Desk, j: usize) -> Option<Derivation> {
    let place = desk.fit.kept.binary_search(&j).ok()?;
    let (model, b) = (desk.model, desk.b(j));
    let step = if let Some(Vertex { rows, multiples, .. }) = model.detail() {
        let note = format!(
            "The best fit passes exactly through rows {}. a solves their equations.",
            display::listed(rows.iter().map(|&i| model.row_id(i)))
        );
        Step::to(
            "Solve for those rows",
            &b,
            sum(rows.len(), |at| known("a_i", multiples[place][at]) * desk.y(rows[at])),
        )
        .noting(note)
    } else if let Some(Search { path, .. }) = model.detail() {
        let before = known("b_before", path[path.len().saturating_sub(2)].1[j]);
        Step::to("Take the last step", &b, before.clone() + known("step", b.evaluate() - before.evaluate())).noting("Each step fits the residuals to the curve’s derivatives. The search stops when no step lowers the sum of squares.")
    } else if let Some(Beliefs { priors, data }) = model.detail() {
        let pull = |at: usize| {
            let (k, mean, sd) = priors[at];
            let share = dot(&desk.fit.weights[place], desk.fit.weights_of(k).unwrap_or_default())
                * (data.sigma().unwrap_or(0.0) / sd).powi(2);
            known("c_k", share) * (known("m_k", mean) - known("b_k", data.estimates[k]))
        };
        Step::to(
            "Move from the data towards the priors",
            &b,
            known("b_data", data.estimates[j]) + sum(priors.len(), pull),
        )
        .noting("m is a prior’s mean and b the least-squares estimate. c is the prior’s share of the precision.")
    } else {
        Step::to(
            "Least squares on changed columns",
            &b,
            linked("b*", b.evaluate(), What::Estimate.at(j).within(Within::Working)),
        )
        .noting(working_note(desk))
    };
    let meaning = match model.method.estimator {
        Estimator::Binary(Link::Logit) => "The change in the log-odds where this term is 1 higher.".into(),
        Estimator::Binary(Link::Probit) => {
            "The change in the z-score, whose normal area is the probability, where this term is 1 higher.".into()
        }
        Estimator::Nonlinear => "The value at which the curve’s squared misses are least.".into(),
        _ => crate::explain::interpret(&desk.scene.inference, j, desk.scene.subject.noun()).text,
    };
    Some(Derivation::new(format!("Coefficient of {}", model.label(j)), meaning, vec![step]))
}

fn covariance(desk: &Desk, (j, k): (usize, usize), symbol: &str) -> Option<Vec<Step>> {
    let (sides, value) = ([desk.fit.weights_of(j)?, desk.fit.weights_of(k)?], desk.scene.inference.between(j, k)?);
    let step = match desk.model.detail() {
        Some(Vertex { resamples, .. }) if resamples.is_empty() => Step::found(
            "Powell’s sandwich",
            symbol,
            value,
            "An entry of τ(1 − τ)H⁻¹X′XH⁻¹, where H weighs each row by how near its residual is to 0.",
        ),
        Some(Vertex { resamples, .. }) => {
            let [left, right] =
                sides.map(|side| sample::deviations(&resamples.iter().map(|draw| dot(side, draw)).collect::<Vec<_>>()));
            let products =
                sum(left.len(), |at| known("d_r", left[at]) * known(if j == k { "d_r" } else { "d′_r" }, right[at]));
            Step::new("Over the resamples", symbol, products / (known("B", left.len() as f64) - 1.0))
                .noting("d is how far the estimate in one of B resamples lies from their mean.")
        }
        None => {
            if let Some(steps) = sandwich(desk, symbol, sides, value) {
                return Some(steps);
            }
            let (entry, note) =
                (known("c", dot(sides[0], sides[1])), format!("c is this entry of (X*′X*)⁻¹. {}", working_note(desk)));
            Step::new(
                "From the changed columns",
                symbol,
                if desk.model.link().is_some() { entry } else { desk.get(What::Sigma).squared() * entry },
            )
            .noting(note)
        }
    };
    Some(vec![step.giving(value)])
}

/// The steps to the index of a design row, and then to its probability.
fn probability(desk: &Desk, link: Link, row: &[f64], result: &Term) -> Vec<Step> {
    let kept = &desk.fit.kept;
    let index = Step::new(
        "Put the case into the equation",
        "z",
        sum(kept.len(), |at| desk.b(kept[at]).named("b_j") * known("x_j", row[kept[at]])),
    );
    vec![index.clone(), Step::to("Turn it into a probability", result, through(link, index.result()))]
}

fn through(link: Link, index: Term) -> Term {
    match link {
        Link::Logit => 1.0 / (1.0 + (0.0 - index).through("exp", f64::exp)),
        Link::Probit => index.through("Φ", |z| Link::Probit.probability(z)),
    }
}

/// For a model that is not Xb: the value at a case, given its design row.
fn value(desk: &Desk, row: &[f64], result: &Term) -> Vec<Step> {
    let how = match (desk.model.link(), desk.model.detail::<Search>()) {
        (Some(link), _) => return probability(desk, link, row, result),
        (_, Some(search)) => format!("This is {} at the estimates.", search.expr),
        _ => "This is the height of a line fitted to the nearest rows.".into(),
    };
    vec![Step::found("Read off the curve", result.symbol(), result.evaluate(), how)]
}

fn of_combination(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let (model, own, inference) = (desk.model, Combination::of(desk, figure)?, &desk.scene.inference);
    let (name, se, inputs) = (&own.name, own.se(figure), model.inputs().len());
    Some(match (figure.what, figure.of, model.link()) {
        (What::Se, of, _) => {
            let mut steps = if of == Of::Coefficient {
                covariance(desk, (figure.at.0, figure.at.0), "Var")?
            } else {
                vec![own.variance(desk)?]
            };
            steps.push(Step::to("Take the root", &se, steps.last()?.result().sqrt()));
            let meaning = match model.method.estimator {
                Estimator::Bayesian => format!(
                    "Given the data and the priors, the true value is typically within {} of this estimate.",
                    strong(display::brief(se.evaluate()))
                ),
                _ => format!(
                    "From one sample to the next, this estimate would typically be off by about {}.",
                    strong(display::brief(se.evaluate()))
                ),
            };
            Derivation::new(format!("Standard error of {name}"), meaning, steps)
        }
        (What::Estimate, Of::Prediction, _) => Derivation::new(
            "The prediction",
            format!("What the model expects of {} for this case.", desk.response()),
            value(desk, &model.design_row(&figure.given)?, &own.value(figure)),
        ),
        (What::Estimate, ..) => {
            let case = figure.given.get(..inputs)?.to_vec();
            let ends = <[f64; 2]>::try_from(&figure.given[inputs..]).ok();
            let [from, to] = ends.unwrap_or_else(|| inference.slope_span(&case, figure.at.0));
            let height = |symbol: &str, x: f64| {
                let case = crate::model::varied(&case, figure.at.0, x);
                Some(linked(
                    symbol,
                    inference.predict(std::slice::from_ref(&case)).pop()??.mean.value,
                    What::Estimate.of(Of::Prediction, 0).given(case),
                ))
            };
            let rise = height("ŷ_after", to)? - height("ŷ_before", from)?;
            let step = Step::to(
                "Compare two predictions",
                &own.value(figure),
                if ends.is_some() { rise } else { rise / known("Δx", to - from) },
            );
            Derivation::new(
                display::capitalized(name),
                "How far the prediction moves with this variable, the others held fixed.",
                vec![step],
            )
        }
        (_, _, link) => {
            let (link, row) =
                (link?, crate::model::Restriction { multiples: model.design_row(&figure.given)?, target: 0.0 });
            let (index, (low, high)) = (row.estimate(inference), own.estimate.interval?);
            let ends = laws::ends(known("z", index.value), desk.get(What::Multiplier), known("SE_z", index.se));
            let back = |end: &Step, value| {
                Step::new(
                    format!("{}, as a probability", end.title),
                    format!("P_{}", end.symbol),
                    through(link, end.result()),
                )
                .giving(value)
            };
            let steps = vec![ends[0].clone(), ends[1].clone(), back(&ends[0], low), back(&ends[1], high)];
            Derivation::new(
                format!("{} interval for the probability", desk.scene.level()),
                "It is made for the index z and then turned into probabilities, so it stays between 0 and 1.",
                steps,
            )
        }
    })
}

/// The outer none is for a figure whose steps are those of ordinary least squares.
pub fn derive(desk: &Desk, figure: &Figure) -> Option<Option<Derivation>> {
    let (model, (i, k)) = (desk.model, figure.at);
    let is_mean = matches!(figure.of, Of::Prediction | Of::Effect);
    Some(match (figure.what, figure.of) {
        (What::Estimate, Of::Coefficient) => coefficient(desk, i),
        (What::Se, Of::Coefficient | Of::Restriction | Of::Prediction | Of::Effect) => of_combination(desk, figure),
        (What::Estimate, _) if is_mean && !model.is_linear() => of_combination(desk, figure),
        (What::Interval, Of::Prediction) if model.link().is_some() => of_combination(desk, figure),
        (What::Covariance, _) => covariance(desk, (i, k), "Cov").map(|steps| {
            Derivation::new(
                format!("Covariance of {} and {}", model.label(i), model.label(k)),
                "How the two estimates vary together.",
                steps,
            )
        }),
        (What::Fitted, _) if !model.is_linear() => model.rows().get(i).map(|&row| {
            Derivation::new(
                format!("Fitted value, {}", desk.row_name(i)),
                format!("What the model expects of {} here.", desk.response()),
                value(desk, &model.design_row_of(row), &desk.fitted(i)),
            )
        }),
        (What::Rows, _) if model.method.counts.is_some() => {
            let step = Step::to(
                "Add the frequencies",
                &desk.get(What::Rows),
                sum(model.fit.n, |i| known("f_i", model.count(i))),
            );
            Some(Derivation::new("Cases", "Each row counts as often as its frequency.", vec![step]))
        }
        (What::Residual, _) if !model.is_least_squares() && model.has_sigma() => {
            let e = model.working().2;
            let step =
                Step::to("Square and add", &desk.get(What::Residual), sum(e.len(), |i| known("e*_i", e[i]).squared()))
                    .noting(working_note(desk));
            Some(Derivation::new("Residual sum of squares", "The variation that the model leaves.", vec![step]))
        }
        (
            What::Explained
            | What::Total
            | What::R
            | What::RSquared
            | What::Adjusted
            | What::Aic
            | What::Bic
            | What::ExplainedMean
            | What::Residual,
            _,
        ) if !model.is_least_squares() => None,
        (What::Sigma | What::ResidualMean, _) if !model.has_sigma() => None,
        (What::Spread | What::Standardized | What::Vif | What::Leverage | What::Partialled, _) => None,
        _ => return None,
    })
}

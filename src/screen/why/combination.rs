//! An estimate with its standard error, t, p and interval. Each kind of estimate is a sum a′b of the coefficients.

use super::prediction;
use super::quantities::{Desk, linked};
use crate::document::key;
use crate::explain::interpret;
use crate::model::{Errors, Estimate, varied};
use crate::numeric::Tail;
use crate::numeric::display::{self, brief, trimmed};
use crate::screen::fit::added_variable;
use crate::view::{Figure, Of, What, strong};
use crate::working::{Derivation, Step, Term, known, laws, pictures, sum, wording};

pub struct Combination {
    /// To follow "of" or "for".
    pub name: String,
    symbol: String,
    /// One for each coefficient.
    pub multiples: Vec<f64>,
    pub whitened: Vec<f64>,
    pub estimate: Estimate,
    /// What t measures it against.
    null: f64,
}

impl Combination {
    /// An effect's figure is given its case, and then the two values of its input unless it is a slope.
    pub fn of(desk: &Desk, figure: &Figure) -> Option<Self> {
        let (model, inference, at, inputs) =
            (desk.model, &desk.scene.inference, figure.at.0, desk.model.inputs().len());
        let case = figure.given.get(..inputs).map(<[f64]>::to_vec);
        let (name, symbol, multiples, whitened, estimate, null) = match figure.of {
            Of::Coefficient => {
                let (whitened, unit) = (
                    model.fit.weights_of(at)?.to_vec(),
                    (0..model.fit.estimates.len()).map(|j| f64::from(j == at)).collect(),
                );
                (model.label(at).into(), desk.b(at).symbol().into(), unit, whitened, inference.coefficient(at)?, 0.0)
            }
            Of::Restriction => {
                let restriction =
                    model.restrictions(desk.scene.settings().get(key::TEST)).ok()?.0.into_iter().nth(at)?;
                let (whitened, estimate) = (restriction.combination(model).1, restriction.estimate(inference));
                (
                    "the restriction’s left side".into(),
                    "L".into(),
                    restriction.multiples,
                    whitened,
                    estimate,
                    restriction.target,
                )
            }
            Of::Prediction => {
                let prediction = inference.predict(std::slice::from_ref(case.as_ref()?)).pop()??;
                (
                    "the predicted mean".into(),
                    "ŷ".into(),
                    model.gradient(&case?)?,
                    prediction.whitened,
                    prediction.mean,
                    0.0,
                )
            }
            _ => {
                let (case, input) = (case.filter(|_| at < inputs)?, model.inputs().get(at)?);
                let ([from, to], is_slope) = <[f64; 2]>::try_from(&figure.given[inputs..])
                    .map_or_else(|_| (inference.slope_span(&case, at), true), |ends| (ends, false));
                let (cases, run) =
                    ([from, to].map(|value| varied(&case, at, value)), if is_slope { to - from } else { 1.0 });
                let [Some(before), Some(after)] = &inference.predict(&cases)[..] else { return None };
                let change = |before: &[f64], after: &[f64]| {
                    before.iter().zip(after).map(|(before, after)| (after - before) / run).collect::<Vec<f64>>()
                };
                let multiples = change(&model.gradient(&cases[0])?, &model.gradient(&cases[1])?);
                let estimate = inference.contrast(&[(1.0 / run, after), (-1.0 / run, before)]);
                (
                    format!("the effect of {}", input.name()),
                    "effect".into(),
                    multiples,
                    change(&before.whitened, &after.whitened),
                    estimate,
                    0.0,
                )
            }
        };
        Some(Self { name, symbol, multiples, whitened, estimate, null })
    }

    /// The coefficients that take part.
    pub fn parts(&self, desk: &Desk) -> Vec<usize> {
        desk.fit.kept.iter().copied().filter(|&j| self.multiples[j] != 0.0).collect()
    }

    /// From the covariances of the coefficients.
    pub fn variance(&self, desk: &Desk) -> Option<Step> {
        let parts = self.parts(desk);
        let pair = |at: usize| {
            let (j, k) = (parts[at / parts.len()], parts[at % parts.len()]);
            known("a_j", self.multiples[j])
                * known("a_k", self.multiples[k])
                * linked("Cov_jk", desk.scene.inference.between(j, k), What::Covariance.at(j).and(k))
        };
        let step = Step::new("Variance of a weighted sum", "Var", sum(parts.len().pow(2), pair))
            .giving(self.estimate.se?.powi(2));
        Some(step.noting("Over every pair of the coefficients in it. a is how fast it moves with each."))
    }

    pub fn value(&self, figure: &Figure) -> Term {
        linked(&self.symbol, self.estimate.value, figure.its(What::Estimate).and(0))
    }

    pub fn se(&self, figure: &Figure) -> Term {
        linked("SE", self.estimate.se, figure.its(What::Se).and(0))
    }
}

/// The covariance of two estimates under standard errors that are not classical. An estimate is Σwᵢyᵢ, so the
/// sandwich (X′X)⁻¹X′ΩX(X′X)⁻¹ comes down to a sum over rows.
pub fn sandwich(desk: &Desk, symbol: &str, sides: [&[f64]; 2], value: f64) -> Option<Vec<Step>> {
    let (model, get, n) = (desk.model, |what| desk.get(what), desk.fit.n);
    let ((working, matrix, residuals), leverage) = (model.working(), || model.working_leverage());
    let [left, right] = sides.map(|u| working.along(matrix, u));
    let e =
        |i: usize| if model.is_ordinary() { desk.e(i) } else { known("e*_i", residuals[i] / model.count(i).sqrt()) };
    let leverage = matches!(desk.scene.inference.errors, Errors::Robust(2..)).then(leverage).unwrap_or_default();
    let h = |i: usize| if model.is_ordinary() { desk.h(i) } else { known("h*_i", leverage[i]) };
    let is_variance = sides[0] == sides[1];
    let product = |i: usize| match is_variance {
        true => (known("w_i", left[i]) * e(i)).squared(),
        false => known("w_i", left[i]) * known("v_i", right[i]) * e(i).squared(),
    };
    let scores = |weights: &[f64]| weights.iter().zip(residuals).map(|(w, e)| w * e).collect::<Vec<f64>>();
    let small_sample = || get(What::Rows) / get(What::ResidualDf);
    let (filling, factor, how) = match &desk.scene.inference.errors {
        Errors::Classical => return None,
        Errors::Robust(kind @ ..2) => {
            (sum(n, product), (*kind == 1).then(small_sample), "Ω holds each row’s own squared residual.")
        }
        Errors::Robust(2) => (sum(n, |i| product(i) / (1.0 - h(i))), None, "Ω holds each squared residual over 1 − h."),
        Errors::Robust(_) => {
            (sum(n, |i| product(i) / (1.0 - h(i)).squared()), None, "Ω holds each squared residual over (1 − h)².")
        }
        Errors::Clustered(name) => {
            let codes = model.table.column(name)?.values.at(model.rows());
            let order = crate::numeric::sample::order(codes.iter().copied());
            let totals = |scores: Vec<f64>| {
                order
                    .chunk_by(|&a, &b| codes[a] == codes[b])
                    .map(|rows| rows.iter().map(|&i| scores[i]).sum())
                    .collect::<Vec<f64>>()
            };
            let (a, b) = (totals(scores(&left)), totals(scores(&right)));
            let clusters = || known("G", a.len() as f64);
            let factor = clusters() / (clusters() - 1.0) * ((get(What::Rows) - 1.0) / get(What::ResidualDf));
            (
                sum(a.len(), |g| known("U_g", a[g]) * known(if is_variance { "U_g" } else { "V_g" }, b[g])),
                Some(factor),
                "U is the sum of w·e within one of the G clusters.",
            )
        }
        &Errors::NeweyWest(lags) => {
            let (order, a, b) = (desk.scene.order(), scores(&left), scores(&right));
            let products = |lag: usize| {
                order
                    .iter()
                    .zip(&order[lag..])
                    .map(|(&before, &now)| a[before] * b[now] + a[now] * b[before])
                    .sum::<f64>()
                    / 2.0
            };
            let weighted = |at: usize| {
                (1.0 - known("l", (at + 1) as f64) / (known("L", lags as f64) + 1.0)) * known("Γ_l", products(at + 1))
            };
            (
                known("Γ_0", products(0)) + 2.0 * sum(lags, weighted),
                Some(small_sample()),
                "Γ is the sum of products of w·e with its own value l rows earlier, up to L lags.",
            )
        }
    };
    let about = format!(
        "The estimate is Σwᵢyᵢ, with weights w from (X′X)⁻¹X′, so this is an entry of the sandwich (X′X)⁻¹X′ΩX(X′X)⁻¹. {how}"
    );
    let filling = Step::new(
        format!("The sandwich: {}", desk.scene.inference.errors.label()),
        if factor.is_some() { "M" } else { symbol },
        filling,
    )
    .noting(about);
    let Some(factor) = factor else { return Some(vec![filling.giving(value)]) };
    let filling = filling.giving(value / factor.evaluate());
    Some(vec![
        filling.clone(),
        Step::new("Correct for the sample’s size", symbol, factor * filling.result()).giving(value),
    ])
}

fn estimate_of_coefficient(desk: &Desk, j: usize) -> Derivation {
    let (b, slopes, meaning) =
        (desk.b(j), desk.model.slopes(), interpret(&desk.scene.inference, j, desk.scene.subject.noun()).text);
    if desk.model.column_of(j).is_none() {
        let level = desk.mean_y()
            - sum(slopes.len(), |at| desk.b(slopes[at]).named("b_j") * desk.mean_x(slopes[at]).named("x̄_j"));
        return Derivation::new("Intercept", meaning, vec![Step::to("Pass through the means", &b, level)]);
    }
    let (part, spread) = (desk.partialled(j), desk.spread(j));
    let y = |i: usize| if desk.is_simple() { desk.y(i) - desk.mean_y() } else { desk.y(i) };
    let note = if desk.is_simple() {
        String::new()
    } else {
        format!(
            "u is what the other predictors leave of {}. That is what “holding them fixed” means.",
            desk.model.label(j)
        )
    };
    let products = Step::new("How they vary together", "S_xy", sum(desk.fit.n, |i| part(i) * y(i)))
        .giving(b.evaluate() * spread.evaluate())
        .noting(note);
    let steps =
        vec![products.clone(), Step::to("Divide by the predictor’s own variation", &b, products.result() / spread)];
    Derivation::new(format!("Coefficient of {}", desk.model.label(j)), meaning, steps)
        .pictured(added_variable(desk.scene, j).filter(|_| !desk.is_simple()))
}

fn standard_error(desk: &Desk, figure: &Figure, own: &Combination) -> Option<Vec<Step>> {
    let (se, s, j) = (own.se(figure), desk.get(What::Sigma), figure.at.0);
    let variance = se.evaluate().powi(2);
    let root = |mut steps: Vec<Step>| {
        steps.push(Step::to("Take the root", &se, known("Var", variance).sqrt()));
        steps
    };
    if let Some(steps) = sandwich(desk, "Var", [&own.whitened, &own.whitened], variance) {
        return Some(root(steps));
    }
    Some(match figure.of {
        Of::Coefficient if j > 0 || !desk.is_simple() => {
            vec![
                Step::to("Noise over the predictor’s spread", &se, s / desk.spread(j).sqrt())
                    .noting("1/Sₓₓ is this coefficient’s entry on the diagonal of (X′X)⁻¹."),
            ]
        }
        Of::Coefficient | Of::Prediction => {
            let leverage = prediction::leverage(desk, &own.multiples, &own.whitened);
            vec![leverage.clone(), Step::to("Scale the noise", &se, s * leverage.result().sqrt())]
        }
        _ => root(vec![own.variance(desk)?]),
    })
}

pub fn derive(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let (own, inference) = (Combination::of(desk, figure)?, &desk.scene.inference);
    let (name, value, se, null) = (&own.name, own.value(figure), own.se(figure), trimmed(own.null, 10));
    let t = Step { symbol: inference.ratio_name().into(), ..laws::t_ratio(value.clone(), own.null, se.clone()) };
    let t = own.estimate.t.filter(|_| own.null == 0.0).map_or(t.clone(), |engine| t.giving(engine));
    Some(match figure.what {
        What::Estimate if figure.of == Of::Coefficient => estimate_of_coefficient(desk, figure.at.0),
        What::Estimate => {
            let (meaning, symbol, note) = match figure.of {
                Of::Prediction => (
                    format!("What the model expects of {} for this case.", desk.response()),
                    "x_j",
                    "x is the case’s value of each column, and 1 for the intercept.",
                ),
                Of::Restriction => (
                    format!("H₀ says that this combination of the coefficients is {null}."),
                    "a_j",
                    "a is each coefficient’s multiple in the restriction.",
                ),
                _ => (
                    format!(
                        "How far the predicted {} moves with this variable, the others held fixed.",
                        desk.response()
                    ),
                    "a_j",
                    "a is how far each column moves with it.",
                ),
            };
            let parts = own.parts(desk);
            let total = sum(parts.len(), |at| desk.b(parts[at]).named("b_j") * known(symbol, own.multiples[parts[at]]));
            Derivation::new(
                display::capitalized(name),
                meaning,
                vec![Step::to("Weigh the coefficients", &value, total).noting(note)],
            )
        }
        What::Se => {
            let meaning = format!(
                "From one sample to the next, this estimate would typically be off by about {}.",
                strong(brief(se.evaluate()))
            );
            Derivation::new(format!("Standard error of {name}"), meaning, standard_error(desk, figure, &own)?)
        }
        What::T => Derivation::new(
            format!("{} for {name}", t.symbol),
            format!("The estimate lies {} standard errors from {null}.", strong(brief(t.value.abs()))),
            vec![t],
        ),
        What::P => {
            let (p, alpha) = (own.estimate.p?, desk.scene.settings().alpha().unwrap_or(0.05));
            let meaning = format!(
                "If the true value were 0, an estimate at least this many standard errors from 0 would turn up in {} samples.",
                wording::how_often(p)
            );
            let picture = pictures::tail_picture(inference.distribution(), Tail::Both, t.value, alpha);
            let area = laws::p_value(inference.distribution(), Tail::Both, t.result()).giving(p);
            let steps =
                [Some(t.noting("H₀ is that the true value is 0, and H₁ that it is not.")), desk.test_df(), Some(area)]
                    .into_iter()
                    .flatten()
                    .collect();
            Derivation::new(format!("p-value for {name}"), meaning, steps)
                .pictured(picture)
                .concluding(wording::decision(p, alpha))
        }
        _ => {
            let meaning = format!(
                "The values of {name} that the data is compatible with. Of intervals made this way, {} cover the truth.",
                strong(desk.scene.level())
            );
            let meaning = if desk.model.method.estimator == crate::model::Estimator::Bayesian {
                format!(
                    "Given the data, the priors and the model, the true value lies here with probability {}.",
                    strong(desk.scene.level())
                )
            } else {
                meaning
            };
            prediction::interval(
                desk,
                figure,
                format!("{} interval for {name}", desk.scene.level()),
                meaning,
                (value, se),
                own.estimate.interval?,
            )
        }
    })
}

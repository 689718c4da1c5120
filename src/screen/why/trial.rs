//! Every test: its statistic, its critical value and its p.

use super::hypothesis::f_steps;
use super::quantities::{Desk, linked};
use crate::diagnose::{self, VarianceTest};
use crate::document::key;
use crate::model::Test;
use crate::numeric::{Distribution, Tail, sample};
use crate::screen::{check, test};
use crate::view::{Figure, Of, What, Within};
use crate::working::{Derivation, Step, Term, known, laws, pictures, sum, wording};

struct Trial {
    name: String,
    /// To follow "If".
    null: String,
    test: Test,
    tail: Tail,
    /// The last gives the statistic.
    steps: Vec<Step>,
    /// Where p comes from, if not from a table.
    method: &'static str,
}

impl Trial {
    fn new(name: impl Into<String>, null: impl Into<String>, test: Test, steps: Vec<Step>) -> Self {
        Self { name: name.into(), null: null.into(), test, tail: Tail::Upper, steps, method: "" }
    }
}

fn numerator_df(test: Test) -> Term {
    known(
        "q",
        test.distribution
            .and_then(|distribution| if let Distribution::F(top, _) = distribution { Some(top) } else { None }),
    )
}

async fn on_second_regression(desk: &Desk<'_>, of: Of) -> Option<Trial> {
    let auxiliary = check::auxiliary(desk.scene, of).await.ok()?;
    let (fit, there) = (&auxiliary.fit, |symbol: String, value: Option<f64>, figure: Figure| {
        linked(symbol, value, figure.within(Within::Auxiliary(of)))
    });
    let (name, null) = match of {
        Of::Reset => ("RESET", "the model missed no curve"),
        Of::Squares => ("The test of squares", "the model missed no curve"),
        Of::Pagan => ("Breusch-Pagan", "the errors had one spread everywhere"),
        Of::White => ("White’s test", "the errors had one spread everywhere"),
        _ => ("Breusch-Godfrey", "the errors were independent over time"),
    };
    let step = match of {
        Of::Reset | Of::Squares => {
            let (free, df) = (
                there(format!("{}_added", desk.notation.residual), fit.anova().residual.0, What::Residual.into()),
                there("df_added".into(), Some(fit.df() as f64), What::ResidualDf.into()),
            );
            laws::partial_f(desk.get(What::Residual), free, numerator_df(auxiliary.test), df)
        }
        Of::Pagan if check::variance_form(desk.scene) != VarianceTest::Predictors => {
            let mean = there("m".into(), Some(fit.response_mean), What::Mean.of(Of::Response, 0));
            Step::new(
                "Half the explained variation, scaled",
                "χ²",
                there(desk.notation.explained.into(), fit.anova().model.0, What::Explained.into())
                    / (2.0 * mean.squared()),
            )
        }
        _ => Step::new(
            "Rows times the share explained",
            "χ²",
            desk.get(What::Rows) * there("R²_second".into(), fit.r_squared(), What::RSquared.into()),
        ),
    };
    let columns = crate::numeric::display::listed(auxiliary.labels.iter().skip(usize::from(fit.intercept)));
    Some(Trial::new(
        name,
        null,
        auxiliary.test,
        vec![step.noting(format!("The second regression is of {} on {columns}.", auxiliary.response))],
    ))
}

fn on_residuals(desk: &Desk, of: Of) -> Option<Trial> {
    let (model, n, e) = (desk.model, desk.fit.n, |i: usize| desk.e(i));
    let (mean, sd) = (sample::mean(&model.residuals), sample::sd(&model.residuals)?);
    let deviation = |i: usize| if desk.fit.spans_constant { e(i) } else { e(i) - known("ē", mean) };
    let squares = Step::new("Squares", "S_2", sum(n, |i| deviation(i).squared())).giving(sd * sd * (n - 1) as f64);
    Some(match of {
        Of::Watson => {
            let (order, tail, residual) =
                (desk.scene.order(), check::watson_tail(desk.scene), desk.get(What::Residual));
            let watson = diagnose::durbin_watson(model, &order).ok()?;
            let jumps = sum(n - 1, |t| (e(order[t + 1]).named("e_t") - e(order[t]).named("e_t−1")).squared());
            let jumps = Step::new("Jumps from each residual to the next", "J", jumps)
                .giving(watson.statistic * residual.evaluate());
            let ratio = Step::new("Against the residuals’ own size", "D", jumps.result() / residual)
                .noting("Near 2 for independent errors; near 0 if each follows the last.");
            let method = if watson.exact {
                "D’s distribution depends on the predictors, so no table gives it. This area is integrated numerically for this design, with normal errors."
            } else {
                "This area is under a normal curve with D’s exact mean and variance for this design."
            };
            let test = Test { statistic: watson.statistic, p: watson.p_value(tail), distribution: None };
            Trial {
                tail,
                method,
                ..Trial::new("Durbin-Watson", "the errors were independent over time", test, vec![jumps, ratio])
            }
        }
        Of::Shapiro => {
            let (test, order, weights) = (
                diagnose::shapiro_wilk(model).ok()?,
                sample::order(model.residuals.iter().copied()),
                diagnose::royston_weights(n),
            );
            let line =
                Step::new("Weigh the sorted residuals", "B", sum(n, |at| known("a_i", weights[at]) * e(order[at])))
                    .noting("The weights a follow the values expected of a sorted normal sample.");
            let ratio = Step::new("Compare", "W", line.result().squared() / squares.result())
                .noting("1 is a perfectly straight Q-Q plot.");
            Trial {
                method: "This area is from Royston’s approximation to the distribution of W.",
                ..Trial::new("Shapiro-Wilk", "the errors were normal", test, vec![line, squares, ratio])
            }
        }
        _ => {
            let (test, (skewness, kurtosis), rows) =
                (diagnose::jarque_bera(model).ok()?, sample::shape(&model.residuals)?, || desk.get(What::Rows));
            let moment = |name: &str, symbol: &str, power: f64, ratio: f64| {
                let scale = (squares.result() / rows()).power(power / 2.0);
                let total = Step::new(
                    format!("Powers of {power}"),
                    format!("S_{power}"),
                    sum(n, |i| deviation(i).power(power)),
                )
                .giving(ratio * scale.evaluate() * n as f64);
                [total.clone(), Step::new(name, symbol, (total.result() / rows()) / scale).giving(ratio)]
            };
            let (skew, tails) = (moment("Skewness", "S", 3.0, skewness), moment("Kurtosis", "K", 4.0, kurtosis));
            let last = Step::new(
                "Distance from a normal’s 0 and 3",
                "χ²",
                rows() / 6.0 * (skew[1].result().squared() + (tails[1].result() - 3.0).squared() / 4.0),
            );
            Trial::new(
                "Jarque-Bera",
                "the errors were normal",
                test,
                [vec![squares.clone()], skew.into(), tails.into(), vec![last]].concat(),
            )
        }
    })
}

async fn trial(desk: &Desk<'_>, figure: &Figure) -> Option<Trial> {
    let (scene, model, inference, at) = (desk.scene, desk.model, &desk.scene.inference, figure.at.0);
    let term = || {
        Some((diagnose::term_tests(inference).into_iter().find(|test| test.term == at)?, model.design.term_label(at)))
    };
    let (get, all_zero) = (|what| desk.get(what), "every slope were 0");
    Some(match figure.of {
        Of::Overall if !inference.testable().ok()?.is_classical() || !model.is_least_squares() => {
            Trial::new("The overall Wald test", all_zero, inference.overall().ok()?, f_steps(desk, figure)?)
        }
        Of::Overall | Of::Anova => Trial::new(
            "The overall F test",
            all_zero,
            desk.fit.anova().f?,
            vec![laws::f_ratio(get(What::ExplainedMean), get(What::ResidualMean))],
        ),
        Of::Term => term().and_then(|(test, label)| {
            Some(Trial::new(
                format!("The F test of {label}"),
                format!("{label} added nothing to the other terms"),
                test.joint.ok()?,
                f_steps(desk, figure)?,
            ))
        })?,
        Of::Sequence => {
            let (test, label) = term()?;
            let mean = linked("SS", test.sequential.0, What::Sequential.of(Of::Term, at))
                / linked("q", test.df as f64, What::TermDf.of(Of::Term, at));
            Trial::new(
                format!("The sequential test of {label}"),
                format!("{label} added nothing to the terms before it"),
                test.sequential.1?,
                vec![laws::f_ratio(mean, get(What::ResidualMean))],
            )
        }
        Of::Restrictions => {
            let test = model.restrictions(scene.settings().get(key::TEST)).ok()?.test(inference).ok()?;
            Trial::new("The test of the restrictions", "the restrictions were true", test, f_steps(desk, figure)?)
        }
        Of::Hypothesis => {
            let (j, (null, tail)) = (scene.coefficient(key::TERM)?, test::hypothesis(scene).ok()?);
            let t = laws::t_ratio(desk.b(j), null, linked("SE", inference.coefficient(j)?.se, What::Se.at(j)));
            let test = Test {
                statistic: t.value,
                p: inference.distribution().p_value(t.value, tail),
                distribution: Some(inference.distribution()),
            };
            let null = format!("the true coefficient were {}", crate::numeric::display::trimmed(null, 10));
            Trial {
                tail,
                ..Trial::new(
                    format!("The {} test of {}", inference.ratio_name(), model.label(j)),
                    null,
                    test,
                    desk.test_df().into_iter().chain([t]).collect(),
                )
            }
        }
        Of::Chow => {
            let chow = diagnose::chow(model, test::groups(scene)?.ok()?.into_iter().map(|group| group.1).collect())
                .await
                .ok()?;
            let part = |g: usize| {
                linked(
                    format!("{}_g", desk.notation.residual),
                    chow.fits[g].anova().residual.0,
                    Figure::from(What::Residual).within(Within::Group(g)),
                )
            };
            let apart = Step::new(
                "Fit each group alone, and add",
                format!("{}_apart", desk.notation.residual),
                sum(chow.fits.len(), part),
            );
            let df = known("df_apart", chow.fits.iter().map(|fit| fit.df() as f64).sum::<f64>());
            let ratio = laws::partial_f(get(What::Residual), apart.result(), numerator_df(chow.test), df)
                .noting("q is the number of extra coefficients that separate fits take.");
            Trial::new("The Chow test", "every group had the same coefficients", chow.test, vec![apart, ratio])
        }
        Of::Watson | Of::Shapiro | Of::JarqueBera => on_residuals(desk, figure.of)?,
        of => on_second_regression(desk, of).await?,
    })
}

pub async fn derive(desk: &Desk<'_>, figure: &Figure) -> Option<Derivation> {
    let Trial { name, null, test, tail, mut steps, method } = trial(desk, figure).await?;
    let (alpha, last) = (desk.scene.settings().alpha().unwrap_or(0.05), steps.pop()?.giving(test.statistic));
    let picture =
        test.distribution.map(|distribution| pictures::tail_picture(distribution, tail, test.statistic, alpha));
    steps.push(last.clone());
    let derivation = match figure.what {
        What::Statistic => Derivation::new(name, format!("How far the data is from what to expect if {null}."), steps),
        What::Critical => {
            let meaning = format!("If {null}, the statistic would pass this in {} samples.", wording::how_often(alpha));
            Derivation::new("Critical value", meaning, vec![laws::critical(test.distribution?, tail, alpha)])
        }
        _ => {
            let area =
                test.distribution.map(|distribution| laws::p_value(distribution, tail, last.result()).giving(test.p));
            steps.push(area.unwrap_or_else(|| Step::found("Area in the tail", "p", test.p, method)));
            let meaning =
                format!("If {null}, a statistic this extreme would turn up in {} samples.", wording::how_often(test.p));
            Derivation::new(format!("{name}: p-value"), meaning, steps).concluding(wording::decision(test.p, alpha))
        }
    };
    Some(derivation.pictured(picture))
}

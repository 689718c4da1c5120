//! Verdicts on a model's assumptions. A caution needs both evidence and size, because false alarms teach nothing.

use crate::diagnose::{self, VarianceTest, influence};
use crate::model::{Errors, Inference, Model};
use crate::numeric::display::{self, brief, listed, p_equals, percent};
use crate::numeric::pace::pause;
use crate::numeric::{Applies, Tail, because, sample};
use crate::view::Tone;

/// In the order of how much a failure matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Independence,
    Linearity,
    Variance,
    Influence,
    Collinearity,
    Normality,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub topic: Topic,
    pub tone: Tone,
    pub headline: String,
    pub detail: String,
}

/// Several tests are run on every model, so each must clear a higher bar than the usual 5%.
const STRONG_EVIDENCE: f64 = 0.01;
const SOME_EVIDENCE: f64 = 0.05;

impl Topic {
    pub fn id(self) -> &'static str {
        ["independence", "linearity", "variance", "influence", "collinearity", "normality"][self as usize]
    }

    fn says(self, tone: Tone, headline: impl Into<String>, detail: impl Into<String>) -> Applies<Verdict> {
        Ok(Verdict { topic: self, tone, headline: headline.into(), detail: detail.into() })
    }

    /// `fault` completes "No evidence of"; `size` is a sentence on how large it is.
    fn weighs(self, fault: &str, p: f64, large: bool, headline: &str, size: String) -> Applies<Verdict> {
        match p {
            p if p >= SOME_EVIDENCE => self.says(Tone::Calm, format!("No evidence of {fault}."), ""),
            p if p < STRONG_EVIDENCE && large => self.says(Tone::Caution, headline, size),
            _ if large => self.says(Tone::Neutral, format!("Some evidence of {fault} ({}).", p_equals(p)), size),
            _ => self.says(Tone::Neutral, format!("Evidence of {fault} ({}), but it is slight.", p_equals(p)), size),
        }
    }

    /// `order` is the rows' time order, if one was declared.
    pub async fn verdict(self, inference: &Inference<'_>, order: Option<&[usize]>) -> Verdict {
        let verdict = match self {
            Self::Independence => independence(inference, order).await,
            Self::Linearity => linearity(inference.model).await,
            Self::Influence => influential_rows(inference.model),
            Self::Variance => variance(inference).await,
            Self::Collinearity => collinearity(inference.model),
            Self::Normality => normality(inference.model),
        };
        verdict.unwrap_or_else(|because| Verdict {
            topic: self,
            tone: Tone::Neutral,
            headline: String::new(),
            detail: because.0,
        })
    }
}

/// The one or two cautions that matter most.
pub async fn findings(inference: &Inference<'_>, order: Option<&[usize]>) -> Vec<Verdict> {
    use Topic::{Collinearity, Independence, Influence, Linearity, Normality, Variance};
    let mut found = Vec::new();
    for topic in [Independence, Linearity, Variance, Influence, Collinearity, Normality] {
        pause("Checking", topic as usize, 6).await;
        if found.len() < 2 {
            found.extend(Some(topic.verdict(inference, order).await).filter(|verdict| verdict.tone == Tone::Caution));
        }
    }
    found
}

async fn linearity(model: &Model) -> Applies<Verdict> {
    const HEADLINE: &str = "The residuals follow a curve that the model misses.";
    let (reset, squares) = (diagnose::reset(model, 3).await?, diagnose::squares(model).await.ok());
    // The second test speaks only when it is the clearer by far, so that it adds few false alarms.
    let curved = squares.filter(|squares| squares.test.p < reset.test.p.min(STRONG_EVIDENCE) / 10.0).unwrap_or(reset);
    let share = 1.0 - (curved.fit.residual_length / model.fit.residual_length).powi(2);
    let size = format!("A curve would account for {} of what is left unexplained.", percent(share));
    Topic::Linearity.weighs("a missed curve", curved.test.p, share >= 0.05, HEADLINE, size)
}

async fn variance(inference: &Inference<'_>) -> Applies<Verdict> {
    let model = inference.model;
    // Breusch-Pagan finds a spread that grows along any predictor; White's short form finds a bow tie too.
    let along_predictors = diagnose::breusch_pagan(model, VarianceTest::Predictors).await?;
    let along_fit = diagnose::white(model, VarianceTest::Fitted).await.map_or(1.0, |white| 2.0 * white.test.p);
    let kept = model.kept_columns().into_iter().map(|at| model.design.matrix.columns[at].clone());
    let expected = along_predictors.fit.values(&model.design.matrix.with(kept.collect()));
    let ratio = diagnose::spread_ratio(&model.residuals, &expected)
        .max(diagnose::spread_ratio(&model.residuals, &model.fitted()));
    let size =
        format!("Residuals are {} times as large in one part of the data as in another", display::trimmed(ratio, 2));
    let p = along_predictors.test.p.min(if along_fit < STRONG_EVIDENCE { along_fit } else { 1.0 });
    let verdict = Topic::Variance.weighs(
        "uneven spread",
        p,
        ratio >= 1.5,
        "The spread of the residuals is uneven.",
        format!("{size}."),
    )?;
    match (verdict.tone, &inference.errors) {
        (Tone::Caution, Errors::Classical) => {
            Ok(Verdict { detail: format!("{size}, so classical standard errors may mislead."), ..verdict })
        }
        (Tone::Caution, _) => Ok(Verdict {
            tone: Tone::Neutral,
            detail: format!("{size}. The chosen standard errors allow for that."),
            ..verdict
        }),
        _ => Ok(verdict),
    }
}

async fn independence(inference: &Inference<'_>, order: Option<&[usize]>) -> Applies<Verdict> {
    let model = inference.model;
    model.has_residuals()?;
    let Some(order) = order else {
        return because(
            "These rows have no declared time order, so there is no verdict: a file sorted by anything can look correlated. Independence rests on how the data was collected.",
        );
    };
    let p = match model.has_lagged_response() {
        true => diagnose::breusch_godfrey(model, order, 1).await?.test.p,
        false => diagnose::durbin_watson(model, order)?.p_value(Tail::Both),
    };
    let correlation = diagnose::autocorrelations(model, order, 1).first().copied().unwrap_or_default();
    let size = format!("Each residual has a correlation of {} with the one before it", display::fixed(correlation, 2));
    let verdict = Topic::Independence.weighs(
        "serial correlation",
        p,
        correlation.abs() >= 0.2,
        "The errors are correlated over time.",
        format!("{size}."),
    )?;
    match (verdict.tone, &inference.errors) {
        (Tone::Caution, _) if model.has_lagged_response() => Ok(Verdict {
            detail: format!(
                "{size}. With a lagged response that biases the estimates, which no standard error repairs."
            ),
            ..verdict
        }),
        (Tone::Caution, Errors::NeweyWest(1..)) => {
            Ok(Verdict { tone: Tone::Neutral, detail: format!("{size}. Newey-West errors allow for that."), ..verdict })
        }
        (Tone::Caution, _) => Ok(Verdict { detail: format!("{size}, so the standard errors may mislead."), ..verdict }),
        _ => Ok(verdict),
    }
}

fn normality(model: &Model) -> Applies<Verdict> {
    let p = diagnose::shapiro_wilk(model).or_else(|_| diagnose::jarque_bera(model))?.p;
    let (skewness, kurtosis) = sample::shape(&model.residuals).unwrap_or((0.0, 3.0));
    let size = format!(
        "Skewness is {} and kurtosis {}; a normal distribution has 0 and 3.",
        display::fixed(skewness, 2),
        brief(kurtosis)
    );
    let large = skewness.abs() > 1.0 || !(1.8..6.0).contains(&kurtosis);
    let verdict =
        Topic::Normality.weighs("non-normal errors", p, large, "The residuals are far from normal.", size.clone())?;
    if verdict.tone == Tone::Caution && model.fit.df() >= 100 {
        let detail = format!(
            "{size} With this many rows that hardly affects tests of the coefficients, but intervals for one case may mislead."
        );
        return Ok(Verdict { tone: Tone::Neutral, detail, ..verdict });
    }
    Ok(verdict)
}

fn collinearity(model: &Model) -> Applies<Verdict> {
    let families = diagnose::inflation(model, true)?;
    let high: Vec<_> = families.iter().filter(|family| family.per_column() > 10.0).collect();
    if high.is_empty() {
        let own = diagnose::inflation(model, false)?.iter().any(|term| term.per_column() > 10.0);
        let detail = if own {
            "The high VIFs come from a variable’s own powers or interactions, which is harmless."
        } else {
            ""
        };
        return Topic::Collinearity.says(Tone::Calm, "No evidence of harmful collinearity.", detail);
    }
    let names = listed(high.iter().map(|family| model.design.term_label(family.term)));
    let largest = sample::range(high.iter().map(|family| family.per_column())).1;
    let (vif, times) = (brief(largest), display::trimmed(largest.sqrt(), 2));
    let headline = match high.len() {
        1 => format!("{names} is nearly a combination of the other predictors (VIF {vif})."),
        2 => format!("{names} move almost as one (VIF {vif})."),
        _ => format!("{names} move closely together (VIF up to {vif})."),
    };
    Topic::Collinearity.says(
        Tone::Caution,
        headline,
        format!("Their separate effects are hard to tell apart: a standard error is up to {times} times what it would be with unrelated predictors."),
    )
}

fn influential_rows(model: &Model) -> Applies<Verdict> {
    model.has_residuals()?;
    if model.fit.df() < 3 {
        return because("With so few rows, the fit leans heavily on every one of them.");
    }
    let rows = || (0..model.fit.n).map(|i| (i, influence(model, i)));
    // The only row of a group always has leverage 1, and decides only that group's mean.
    let has_groups = model.inputs().iter().any(|input| input.groups.is_some());
    if let Some((i, _)) = rows().find(|(_, row)| row.leverage == 1.0).filter(|_| !has_groups) {
        let headline = format!("Row {} alone decides part of the fit.", model.row_id(i));
        return Topic::Influence.says(
            Tone::Caution,
            headline,
            "Its leverage is 1: the model passes through it wherever it lies.",
        );
    }
    let Some((i, cooks, row)) =
        rows().filter_map(|(i, row)| Some((i, row.cooks?, row))).max_by(|a, b| a.1.total_cmp(&b.1))
    else {
        return because("Cook’s distance does not apply to any row.");
    };
    let (id, distance) = (model.row_id(i), brief(cooks));
    if cooks > 1.0 || (cooks > 0.5 && row.studentized.is_none_or(|t| t.abs() > 3.0)) {
        let headline = format!("Row {id} pulls hard on the fit (Cook’s distance {distance}).");
        return Topic::Influence.says(
            Tone::Caution,
            headline,
            "Check that it was recorded correctly, and see how much the result depends on it.",
        );
    }
    Topic::Influence.says(
        Tone::Calm,
        "No evidence that one row drives the fit.",
        format!("The largest Cook’s distance is {distance}, in row {id}."),
    )
}

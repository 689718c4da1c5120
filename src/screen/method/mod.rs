//! The Fit, Check and Interpret tabs for an estimator other than ordinary least squares.

mod bayes;
mod binary;
mod instruments;
mod others;
mod result;

pub use binary::criterion;

use super::{Scene, estimators, fit, predict};
use crate::document::{Change, Tab};
use crate::model::Estimator;
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Stroke};
use crate::view::{Action, Block, Card, Tone, Width};

/// In place of what only ordinary least squares has. `what` is plural.
pub fn does_not_apply(scene: &Scene, id: &str, what: &str) -> Card {
    let text = format!(
        "{what} are for ordinary least squares, and do not apply to “{}”.",
        scene.model.method.estimator.title()
    );
    let back = Action::new("Use least squares", estimators::switch(scene.subject, Estimator::Ordinary));
    Card::new(id, "", vec![Block::Notice(Tone::Neutral, text, vec![back])]).wide()
}

/// A button that changes the estimator and shows its fit.
pub fn offer(scene: &Scene, label: &str, estimator: Estimator) -> Action {
    Action::new(label, estimators::switch(scene.subject, estimator).into_iter().chain([Change::tab(Tab::Fit)]))
}

/// For a least-squares fit of a response with two values.
pub fn two_values(scene: &Scene) -> Option<Block> {
    use crate::model::Link::{Logit, Probit};
    scene.model.design.response.few_distinct(2).filter(|values| values.len() == 2 && scene.model.fit.n > 3)?;
    let text = format!(
        "{} has two values. A line can predict a probability below 0 or above 1; an S-shaped curve cannot.",
        scene.model.design.response.name
    );
    let offers = [("Use logit", Logit), ("Use probit", Probit)]
        .map(|(label, link)| offer(scene, label, Estimator::Binary(link)));
    Some(Block::Notice(Tone::Neutral, text, offers.into()))
}

/// The residuals that the estimator takes to be even and independent, against the fitted values.
fn residuals(scene: &Scene) -> Card {
    let (model, fitted) = (scene.model, scene.model.fitted());
    let (title, about, y): (_, _, Vec<f64>) = match model.method.estimator {
        Estimator::Binary(_) => return binary::classification(scene),
        Estimator::Prais => ("Innovation", "Each residual less ρ times the last.", model.working().2.into()),
        _ if model.method.weights.is_some() => {
            let weighted = (0..model.fit.n).map(|i| model.residuals[i] * (model.weight(i) / model.count(i)).sqrt());
            (
                "Weighted residual",
                "Each residual times the root of its weight. If the weights are right, the spread is even.",
                weighted.collect(),
            )
        }
        _ => ("Residual", "Look for a curve or a funnel.", model.residuals.clone()),
    };
    let y_axis = Axis::new(title, sample::range(y.iter().copied().chain([0.0])));
    let plot =
        scene.points((scene.fitted_axis(&fitted), &fitted), (y_axis, &y)).with_line(|_| 0.0, Ink::Model, Stroke::Bold);
    Card::new(
        "residuals",
        format!("{title}s against fitted values"),
        vec![Block::Aside(about.into()), Block::plot(plot)],
    )
}

pub async fn cards(scene: &Scene<'_>, earlier: Option<&Scene<'_>>) -> Vec<Card> {
    let own = match scene.model.method.estimator {
        Estimator::Binary(_) => binary::card(scene).await,
        Estimator::Instrumental => instruments::card(scene).await,
        Estimator::Bayesian => bayes::card(scene),
        _ => others::card(scene).await,
    };
    let reset = |_| Block::buttons([Action::new("Reset points", [Change::Reset])]);
    let rows = || fit::rows(scene, &scene.model.fitted());
    vec![
        result::card(scene).sized(Width::Major),
        fit::picture(scene, earlier).with(earlier.map(reset)).sized(Width::Minor),
        own.unwrap_or_default()
            .with([Block::folded(scene.settings(), "rows", "Fitted values and residuals", rows)])
            .sized(Width::Major),
        residuals(scene).sized(Width::Minor),
    ]
}

pub fn check(scene: &Scene) -> Vec<Card> {
    vec![
        does_not_apply(scene, "checks", "The tests of assumptions and the measures of influence"),
        residuals(scene).wide(),
    ]
}

/// For a model whose coefficients are not effects: each input's effect, as it changes.
pub fn effects(scene: &Scene) -> Vec<Card> {
    let about = "This model is a curve, so an effect has no single size. Each is shown across its variable, with the others at typical values.";
    let effect = |(at, input): (usize, &crate::model::Input)| {
        Card::new(&format!("input{at}"), input.column.title(), predict::marginal_blocks(scene, at))
    };
    let opening =
        Card::new("reading", "The model in words", vec![Block::Aside(about.into())]).with(binary::odds_in_words(scene));
    std::iter::once(opening.wide()).chain(scene.model.inputs().iter().enumerate().take(12).map(effect)).collect()
}

//! Remedies in one click, and the fit before and after one.

use super::{independence, linearity, normality, title, variance, verdict_block};
use crate::document::{Change, key};
use crate::explain::{self, Topic};
use crate::formula::{Form, Formula};
use crate::model::{Effort, Errors, Inference};
use crate::screen::{Scene, fit};
use crate::view::{Action, Block, Card, Math, Within, strong};

const CARD: &str = "remedy";

/// The setting [`key::BEFORE`] holds the topic and, after a colon, the earlier formula or standard errors.
fn remembering(label: String, change: Change, before: String) -> Action {
    Action::new(label, [change, Change::set(key::BEFORE, before), Change::set(key::FOCUS, CARD)])
}

pub fn new_model(scene: &Scene, topic: Topic, label: String, formula: &Formula) -> Action {
    remembering(
        label,
        Change::Model(formula.to_string()),
        format!("{}:{}", topic.id(), scene.subject.document.formula()),
    )
}

pub fn new_errors(scene: &Scene, topic: Topic, label: impl Into<String>, errors: &Errors) -> Option<Action> {
    let before = format!("{}:{}", topic.id(), scene.inference.errors);
    (scene.inference.errors != *errors).then(|| remembering(label.into(), Change::set(key::ERRORS, errors), before))
}

/// Only for a column that enters as it is and is positive in every row used, so that no row is lost.
pub fn logged(scene: &Scene, formula: &Formula, name: &str) -> Option<Formula> {
    let column = scene.model.table.column(name).filter(|column| column.kind == crate::data::Kind::Number)?;
    let is_positive = scene.model.rows().iter().all(|&row| column.values[row as usize] > 0.0);
    (is_positive && formula.form(name) == Some(Form::Plain)).then(|| formula.with_form(name, &Form::Log))
}

pub fn log_response(scene: &Scene, topic: Topic) -> Option<Action> {
    let formula = &scene.model.design.formula;
    let name = formula.response.as_name()?;
    Some(new_model(scene, topic, format!("Take the log of {name}"), &logged(scene, formula, name)?))
}

/// What goes wrong if the assumption fails, and what to try.
pub fn advice(consequence: &str, remedies: impl IntoIterator<Item = Option<Action>>) -> [Block; 2] {
    [Block::Text(format!("{} {consequence}", strong("If it fails:"))), Block::buttons(remedies.into_iter().flatten())]
}

async fn side(heading: &str, scene: &Scene<'_>, topic: Topic) -> Vec<Block> {
    let mut blocks = vec![
        Block::Heading(heading.into()),
        Block::Math(Math { lead: false, ..explain::equation(scene.model, &scene.model.fit.estimates) }),
    ];
    blocks.extend(scene.model.has_residuals().is_ok().then(|| match topic {
        Topic::Variance => Block::plot(variance::scale_location(scene)),
        Topic::Independence => Block::plot(independence::in_order(scene)),
        Topic::Normality => Block::plot(normality::quantile_plot(scene)),
        _ => Block::plot(linearity::against_fitted(scene)),
    }));
    blocks.push(verdict_block(topic.verdict(&scene.inference, scene.time_order.as_deref()).await));
    blocks
}

pub async fn before_and_after(scene: &Scene<'_>) -> Option<Card> {
    let before = scene.settings().get(key::BEFORE);
    let (id, formula) = before.split_once(':').unwrap_or((before, ""));
    let topic = [Topic::Linearity, Topic::Variance, Topic::Independence, Topic::Normality]
        .into_iter()
        .find(|topic| topic.id() == id)?;
    let (columns, remark, back) = if let Ok(errors) = Errors::parse(formula) {
        let side = |heading: &str, inference: &Inference| {
            let heading = format!("{heading}: {}", inference.errors.label());
            vec![
                Block::Heading(heading.clone()),
                fit::coefficients(inference, &heading)
                    .within(&Within::Changed(vec![Change::set(key::ERRORS, &inference.errors)])),
            ]
        };
        let columns = vec![
            side("Before", &Inference::new(scene.model, &errors, scene.inference.level, scene.time_order.as_deref())),
            side("After", &scene.inference),
        ];
        (
            columns,
            "The estimates and the residuals stay as they were. Only the standard errors change, and what rests on them.",
            Change::set(key::ERRORS, if errors == Errors::Classical { "" } else { formula }),
        )
    } else {
        let model = scene.subject.fit(formula, Effort::Full).await.ok()?;
        let columns = vec![
            side("Before", &Scene::new(scene.subject, &model).ok()?, topic).await,
            side("After", scene, topic).await,
        ];
        let rescaled = model.design.formula.response != scene.model.design.formula.response;
        (
            columns,
            if rescaled {
                "The response has a new scale, so R² and s cannot be compared between the two."
            } else {
                ""
            },
            Change::Model(formula.into()),
        )
    };
    let close = [Change::set(key::BEFORE, ""), Change::set(key::FOCUS, id)];
    let actions =
        [Action::new("Keep the change", close.clone()), Action::new("Go back", close.into_iter().chain([back]))];
    let blocks = vec![Block::Columns(columns), Block::Aside(remark.into()), Block::buttons(actions)];
    Some(Card::new(CARD, format!("{}: before and after", title(topic)), blocks).wide())
}

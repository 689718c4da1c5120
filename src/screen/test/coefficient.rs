//! One coefficient against any value.

use super::decision::decision;
use crate::document::key;
use crate::explain;
use crate::model::Restriction;
use crate::numeric::Tail;
use crate::numeric::display::{number, trimmed};
use crate::screen::Scene;
use crate::view::{Block, Card, Control, Input, Math, Of, Token};

const TAILS: [(&str, &str); 3] = [("", "Not equal"), ("greater", "Greater"), ("less", "Less")];

/// The value under H₀, and the side on which the test rejects.
pub fn hypothesis(scene: &Scene) -> Result<(f64, Tail), String> {
    let tail = match scene.settings().get(key::TAIL) {
        "greater" => Tail::Upper,
        "less" => Tail::Lower,
        _ => Tail::Both,
    };
    Ok((scene.settings().number(key::NULL, "The value under H₀", 0.0)?, tail))
}

fn outcome(scene: &Scene, j: usize) -> Result<Vec<Block>, String> {
    let (model, (null, tail), alpha) = (scene.model, hypothesis(scene)?, scene.settings().alpha()?);
    let (sign, words) = match tail {
        Tail::Upper => (">", "is greater than"),
        Tail::Lower => ("<", "is less than"),
        Tail::Both => ("≠", "differs from"),
    };
    let restriction =
        Restriction { multiples: (0..model.fit.estimates.len()).map(|k| f64::from(k == j)).collect(), target: null };
    let hypothesis = |index: &str, relation| {
        [Token::Subscript("H".into(), index.into()), Token::Word(":".into())]
            .into_iter()
            .chain(explain::restriction(model, &restriction, relation).tokens)
    };
    let tokens = hypothesis("0", "=").chain([Token::Operator("against".into())]).chain(hypothesis("1", sign)).collect();
    let mut blocks = vec![Block::Math(Math { tokens, lead: false })];
    let estimate = restriction.estimate(&scene.inference);
    let Some(se) = estimate.se.filter(|_| estimate.t.is_some()) else {
        blocks.push(Block::neutral(
            scene
                .inference
                .testable()
                .err()
                .map_or("This coefficient has no standard error, so it cannot be tested.".into(), |because| because.0),
        ));
        return Ok(blocks);
    };
    let t = (estimate.value - null) / se;
    let gap =
        format!("({} {} {})", number(estimate.value), if null < 0.0 { "+" } else { "−" }, trimmed(null.abs(), 10));
    let equals = || Token::Operator("=".into());
    let tokens = vec![
        Token::Name(scene.inference.ratio_name().into()),
        equals(),
        Token::Number(gap),
        Token::Operator("/".into()),
        Token::Number(number(se)),
        equals(),
        Token::Estimate(number(t)),
    ];
    blocks.push(Block::Math(Math { tokens, lead: false }));
    let subject = if model.column_of(j).is_some() {
        format!("the coefficient of {}", model.label(j))
    } else {
        "the intercept".into()
    };
    blocks.extend(decision(
        Of::Hypothesis,
        t,
        scene.inference.distribution(),
        tail,
        alpha,
        &format!("{subject} {words} {}", trimmed(null, 10)),
    ));
    Ok(blocks)
}

pub fn card(scene: &Scene) -> Card {
    let (settings, mut blocks) = (scene.settings(), Vec::new());
    if let Some(j) = scene.coefficient(key::TERM) {
        let choice = Control::pick(settings, "Alternative", key::TAIL, &TAILS).1;
        let (null, alpha) = (
            Control::setting(settings, "Value under H₀", key::NULL, 0, Input::Short),
            Control::setting(settings, "α", key::ALPHA, 0.05, Input::Short),
        );
        blocks.push(Block::Controls(vec![
            scene.coefficient_choice("Coefficient", key::TERM, &scene.model.fit.kept, j),
            null,
            choice,
            alpha,
        ]));
        blocks.extend(outcome(scene, j).unwrap_or_else(|message| vec![Block::alert(message)]));
    }
    Card::new("coefficient", "One coefficient", blocks)
}

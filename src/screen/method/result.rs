//! The equation, its meaning, the coefficients and the statistics that apply to an estimator.

use super::{bayes, binary, others};
use crate::estimate::Search;
use crate::explain;
use crate::formula::{Expr, Node};
use crate::model::{Estimator, Link};
use crate::numeric::display::{self, number};
use crate::screen::{Scene, fit};
use crate::view::{Block, Card, Math, Token};

/// A curve as typed, with each parameter's estimate in its place.
fn curve(scene: &Scene, expr: &Expr) -> Vec<Token> {
    let (model, inner) = (scene.model, |expr: &Expr| curve(scene, expr));
    let bracketed = |tokens| [vec![Token::Bracket("(".into())], tokens, vec![Token::Bracket(")".into())]].concat();
    let sign = |sign: &str| vec![Token::Operator(sign.replace('*', "·").replace('-', "−"))];
    match &expr.node {
        Node::Name(name) => {
            match (0..model.fit.rank()).find(|&j| model.name(j) == name).and_then(|j| model.fit.estimates[j]) {
                Some(value) if value < 0.0 => bracketed(vec![Token::Estimate(number(value))]),
                Some(value) => vec![Token::Estimate(number(value))],
                None => vec![Token::Name(name.clone())],
            }
        }
        Node::Infix(top, "/", bottom) => vec![Token::Fraction(inner(top.bare()), inner(bottom.bare()))],
        Node::Infix(base, "^", power) => vec![Token::Power(inner(base), inner(power.bare()))],
        Node::Infix(left, operator, right) => [inner(left), sign(operator), inner(right)].concat(),
        Node::Prefix(operator, operand) => [sign(operator), inner(operand)].concat(),
        Node::Group(content) => bracketed(inner(content)),
        Node::Call(function, arguments) => {
            let arguments: Vec<_> = arguments.iter().map(|(_, argument)| inner(argument)).collect();
            [vec![Token::Word(function.clone())], bracketed(arguments.join(&Token::Word(",".into())))].concat()
        }
        _ => vec![Token::Number(expr.to_string())],
    }
}

fn equation(scene: &Scene) -> Math {
    let model = scene.model;
    let mut math = explain::equation(model, &model.fit.estimates);
    match model.method.estimator {
        Estimator::Binary(Link::Logit) => math.tokens[0] = Token::Word("log-odds of".into()),
        Estimator::Binary(Link::Probit) => math.tokens[0] = Token::Word("z-score of".into()),
        Estimator::Quantile(share) => math.tokens[0] = Token::Word(format!("{} of", explain::quantile_name(share))),
        Estimator::Lowess(_) => {
            math.tokens[3] = Token::Word(format!("a smooth curve in {}", model.design.term_label(0)))
        }
        _ => {}
    }
    if let Some(search) = model.detail::<Search>() {
        math.tokens.splice(3.., curve(scene, &search.expr));
    }
    math
}

pub fn card(scene: &Scene) -> Card {
    let (model, estimator) = (scene.model, scene.model.method.estimator);
    let mut sentence = fit::sentences(scene, &fit::Scatter::new(scene));
    if estimator == Estimator::Instrumental && !sentence.is_empty() {
        sentence += " That is an effect, and not a comparison of the rows as they are, if the instruments are valid.";
    }
    let mut blocks = vec![Block::Math(equation(scene)), Block::Text(sentence)];
    blocks.extend(match estimator {
        Estimator::Lowess(_) => None,
        Estimator::Bayesian => Some(bayes::table(scene)),
        _ => Some(fit::coefficients(&scene.inference, "Coefficients")),
    });
    let shared = |label: &str| match label {
        "n" => true,
        _ if label.starts_with("Wald") && model.link().is_some() => scene.inference.errors != Default::default(),
        "s" => model.has_sigma(),
        _ => model.is_least_squares() || !(label.starts_with('R') || label.contains("R²")),
    };
    let own = if model.link().is_some() { binary::statistics(scene) } else { others::statistics(scene) };
    blocks.push(Block::Stats(
        own.into_iter().chain(fit::statistics(scene).into_iter().filter(|stat| shared(&stat.label))).collect(),
    ));
    blocks.extend(fit::remarks(scene));
    blocks.extend(scene.settings().layout().map(|layout| {
        Block::neutral(format!("The {} layout is for ordinary least squares.", display::capitalized(layout)))
    }));
    blocks.push(Block::Controls(vec![crate::view::Control::Note("Click any number for its steps.".into())]));
    Card::new("result", estimator.title(), blocks)
}

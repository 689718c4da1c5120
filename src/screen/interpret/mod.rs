//! The Interpret tab: each coefficient in words, and why one moves when a variable joins or leaves.

mod omitted;

pub use omitted::movement;

use super::Scene;
use super::predict::marginal_blocks;
use crate::document::key;
use crate::explain::{Reading, interpret};
use crate::numeric::display;
use crate::view::{Block, Card, Control, Math, Token, Tone, What};

/// Effects are plotted for this many variables.
const MOST_PLOTTED: usize = 12;
/// Any coefficients after this many are in a fold.
const MOST_READ: usize = 24;
/// So are those of one variable after this many, lest its card tower over the others.
const MOST_READ_OF_ONE: usize = 8;

fn reading(scene: &Scene, j: usize) -> (Vec<Block>, bool) {
    let (model, Reading { text, stands_alone }) = (scene.model, interpret(&scene.inference, j, scene.subject.noun()));
    let mut tokens = vec![Token::Subscript("b".into(), display::shortened(model.label(j), 50))];
    tokens.extend(
        model.fit.estimates[j]
            .into_iter()
            .flat_map(|b| [Token::Operator("=".into()), Token::Figure(display::number(b), What::Estimate.at(j))]),
    );
    let is_unclear = scene.inference.coefficient(j).and_then(|b| b.p).is_some_and(|p| p > 1.0 - scene.inference.level)
        && model.column_of(j).is_some();
    let doubt = if is_unclear {
        format!(" Its {} interval covers 0, so even the direction is uncertain.", scene.level())
    } else {
        String::new()
    };
    (vec![Block::Math(Math { tokens, lead: false }), Block::Text(format!("{text}{doubt}"))], stands_alone)
}

fn folded(scene: &Scene, name: &str, coefficients: &[usize]) -> Option<Block> {
    let title = format!("The other {}", display::counted(coefficients.len(), "coefficient"));
    let readings = || coefficients.iter().flat_map(|&j| reading(scene, j).0).collect();
    (!coefficients.is_empty()).then(|| Block::folded(scene.settings(), name, title, readings))
}

pub async fn cards(scene: &Scene<'_>) -> Vec<Card> {
    let (model, inputs, interest) = (scene.model, scene.model.inputs(), scene.interest());
    let options = std::iter::once(("", "None")).chain(inputs.iter().map(|input| (input.name(), input.name())));
    let choice = (inputs.len() > 1)
        .then(|| Control::select("Variable of interest", key::INTEREST, scene.settings().get(key::INTEREST), options));
    let caution = if model.design.formula.instruments.is_some() {
        "If the instruments are valid, each instrumented predictor’s sentence gives its effect, and not a comparison of the rows as they are."
    } else {
        "Each sentence compares rows that differ in one way: it says what goes with what. It does not say what would happen if you changed something."
    };
    let intercept = model.fit.intercept.then(|| reading(scene, 0).0);
    let opening = [Block::Controls(Vec::from_iter(choice)), Block::Aside(caution.into())]
        .into_iter()
        .chain(intercept.into_iter().flatten());
    let mut cards = vec![Card::new("reading", "The model in words", opening.collect()).wide()];

    let mut order: Vec<usize> = (0..inputs.len()).collect();
    order.sort_by_key(|&at| Some(at) != interest);
    let (mut left, mut plotted): (Vec<usize>, _) = ((model.coefficient_of(0)..model.fit.estimates.len()).collect(), 0);
    let (mut room, share) =
        if scene.settings().is_on_paper() { (usize::MAX, usize::MAX) } else { (MOST_READ, MOST_READ_OF_ONE) };
    for at in order {
        if room == 0 {
            break;
        }
        let own: Vec<usize> = left.extract_if(.., |j| model.involves(*j, at)).collect();
        let (first, rest) = own.split_at(own.len().min(room).min(share));
        let readings: Vec<_> = first.iter().map(|&j| reading(scene, j)).collect();
        room -= readings.len();
        let is_control = interest.is_some_and(|interest| interest != at);
        let is_plotted = readings.iter().any(|reading| !reading.1) && plotted < MOST_PLOTTED;
        let mut blocks: Vec<Block> = readings.into_iter().flat_map(|reading| reading.0).collect();
        if blocks.is_empty() {
            continue;
        }
        blocks.extend(folded(scene, &format!("readings{at}"), rest));
        if let Some(interest) = interest.filter(|_| is_control) {
            let role = format!(
                "It is here so that {} is compared among similar {}. Its own coefficient may stand in for things left out, so read little into it.",
                inputs[interest].name(),
                scene.subject.noun()
            );
            blocks.insert(0, Block::Aside(role));
        }
        plotted += usize::from(is_plotted);
        let together = is_plotted.then(|| crate::explain::effect(&scene.inference, at, scene.subject.noun()));
        blocks.extend(
            together.flatten().map(|text| Block::Text(format!("{} {text}", crate::view::strong("Taken together:")))),
        );
        blocks.extend(is_plotted.then(|| marginal_blocks(scene, at)).into_iter().flatten());
        let badge = interest
            .map(|_| if is_control { (Tone::Neutral, "Control".into()) } else { (Tone::Calm, "Of interest".into()) });
        cards.push(Card { badge, ..Card::new(&format!("input{at}"), inputs[at].column.title(), blocks) });
    }
    if room == 0 {
        cards.extend(folded(scene, "readings", &left).map(|fold| Card::new("rest", "", vec![fold]).wide()));
    }
    if model.is_ordinary() {
        cards.extend(omitted::card(scene).await);
    }
    cards
}

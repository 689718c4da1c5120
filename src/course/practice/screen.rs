//! The Practice page: one problem, its marks, a hint, and then the worked solution.

use super::{Ask, KINDS, Mark, Problem, problem};
use crate::document::{Change, Settings, key};
use crate::model::Model;
use crate::view::{Action, Block, Card, Control, Input, Tone, Width, strong};
use crate::working::{Derivation, Notation};

/// These all start alike, so that a new problem clears them.
const ATTEMPT: &str = "try.";
const CHECKED: &str = "try.checked";
const HELP: &str = "try.help";
/// The value of [`CHECKED`] that asks for whatever is typed to be marked.
const NOW: &str = "now";
const SOURCES: [(&str, &str); 2] = [("", "Made-up data"), ("own", "The data in Analyze")];

/// The user's model, if they asked for problems on it.
pub(super) fn chosen<'a>(settings: &Settings, own: Result<&'a Model, String>) -> Result<Option<&'a Model>, String> {
    match own {
        _ if settings.get("source") != "own" => Ok(None),
        Ok(model) if !model.is_ordinary() => {
            Err("Problems are on ordinary least squares, and Analyze has another estimator.".into())
        }
        own => own.map(Some),
    }
}

fn entry(settings: &Settings, ask: &Ask, key: &str) -> Control {
    if ask.choices.is_empty() {
        return Control::setting(settings, &ask.label, key, "", Input::Long);
    }
    let options = ask.choices.iter().enumerate().map(|(at, choice)| (at.to_string(), choice.as_str()));
    Control::select(&ask.label, key, settings.get(key), std::iter::once((String::new(), "Choose…")).chain(options))
}

fn attempt(problem: &Problem, settings: &mut Settings, next: Action) -> (Vec<Block>, Vec<Block>) {
    let keys: Vec<String> = (0..problem.asks.len()).map(|at| format!("{ATTEMPT}{at}")).collect();
    let typed = keys.iter().map(|key| settings.get(key)).collect::<Vec<_>>().join("|") + "|";
    if settings.get(CHECKED) == NOW {
        settings.set(CHECKED, &typed);
    }
    let marks: Vec<Mark> = problem
        .asks
        .iter()
        .zip(&keys)
        .map(|(ask, key)| ask.mark(settings.get(key)))
        .filter(|_| settings.get(CHECKED) == typed)
        .collect();
    let is_solved = !marks.is_empty() && marks.iter().all(|mark| *mark == Mark::Right);
    let check = if is_solved {
        Control::Primary(next.clone())
    } else {
        Control::Primary(Action::new("Check", [Change::set(CHECKED, NOW)]))
    };
    let mut blocks = vec![Block::Controls(
        problem.asks.iter().zip(&keys).map(|(ask, key)| entry(settings, ask, key)).chain([check]).collect(),
    )];
    blocks.extend(problem.asks.iter().zip(&marks).map(|(ask, mark)| {
        let (tone, text) = match mark {
            Mark::Right => (Tone::Calm, "Right."),
            Mark::Slip(diagnosis) => (Tone::Caution, diagnosis.as_str()),
            Mark::Wrong => (Tone::Caution, "Not yet. Check each step, or take the hint."),
            Mark::Unread => (Tone::Neutral, if ask.choices.is_empty() { "Type a number." } else { "Choose one." }),
        };
        Block::Notice(tone, format!("{} {text}", strong(format!("{}:", ask.label))), Vec::new())
    }));
    let (stage, help) = (settings.get(HELP), |label: &str, to: &str| Action::new(label, [Change::set(HELP, to)]));
    let offer = match stage {
        "" if !is_solved => Some(help("Show a hint", "hint")),
        "solution" => None,
        _ => Some(help("Show the worked solution", "solution")),
    };
    blocks.push(Block::buttons(offer.into_iter().chain((!is_solved).then_some(next))));
    let mut working =
        Vec::from_iter((!stage.is_empty()).then(|| Block::neutral(format!("{} {}", strong("Hint:"), problem.hint))));
    if stage == "solution" {
        working.extend(Derivation::new("", "", problem.steps.clone()).concluding(&problem.conclusion).blocks());
    }
    (blocks, working)
}

/// `settings` comes back with the answers that were checked. `own` is the model open in Analyze.
pub fn cards(settings: &mut Settings, own: Result<&Model, String>) -> Vec<Card> {
    let kinds: Vec<(&str, &str)> =
        std::iter::once(("", "A mix of all kinds")).chain(KINDS.map(|kind| (kind.0, kind.1))).collect();
    let mut lists =
        [Control::pick(settings, "Kind", "kind", &kinds).1, Control::pick(settings, "On", "source", &SOURCES).1];
    for list in &mut lists {
        if let Control::Choice(choice) = list {
            choice.options.iter_mut().for_each(|option| option.changes.push(Change::Clear(ATTEMPT.into())));
        }
    }
    let tables = Control::Link("Tables of t and F".into(), "#/analyze?tab=test&focus=calculator".into());
    let menu =
        Card::new("practice-menu", "", vec![Block::Controls(lists.into_iter().chain([tables]).collect())]).wide();
    let seed = settings.seed();
    let next = Action::new(
        "Next problem",
        [Change::set(key::SEED, seed.clone().unwrap_or(0) % 999_999_999 + 1), Change::Clear(ATTEMPT.into())],
    );
    let made = seed.and_then(|seed| {
        let kind = KINDS
            .iter()
            .position(|kind| kind.0 == settings.get("kind"))
            .unwrap_or((seed as usize + KINDS.len() - 1) % KINDS.len());
        Ok((
            format!("Problem {seed}: {}", KINDS[kind].1),
            problem(kind, seed, chosen(settings, own)?, Notation::of(settings))?,
        ))
    });
    let (card, working) = match made {
        Ok((title, problem)) => {
            let (blocks, working) = attempt(&problem, settings, next);
            (Card::new("problem", title, problem.prompt).with(blocks), working)
        }
        Err(message) => (Card::new("problem", "", vec![Block::Alert(message, vec![next])]), Vec::new()),
    };
    let working = (!working.is_empty()).then(|| Card::new("solution", "Help", working).sized(Width::Half));
    [Some(menu), Some(card), working, Some(super::worksheet::card(settings))].into_iter().flatten().collect()
}

//! Exercises that give summary numbers and no rows: type what is given, and get the rest with its steps.

mod anova;
mod equation;
mod inference;
mod sums;

use crate::document::{Change, Settings, key};
use crate::view::{Action, Block, Card, Control, Input, Tone, Width};
use crate::working::{Derivation, Notation, Term, known};

/// A box: its name in the settings, its label, and its value in the example.
type Field = (&'static str, &'static str, &'static str);
type Solution = Result<Vec<Derivation>, String>;

struct Exercise {
    id: &'static str,
    title: &'static str,
    about: &'static str,
    fields: &'static [Field],
    solve: fn(&Given) -> Solution,
}

const EXERCISES: [Exercise; 8] = [
    inference::SLOPE,
    anova::TABLE,
    inference::FIT,
    inference::RESTRICTED,
    inference::WATSON,
    sums::SUMS,
    sums::MATRICES,
    equation::EQUATION,
];

/// What was typed; or the example, while nothing was.
struct Given<'a> {
    settings: &'a Settings,
    exercise: &'a Exercise,
    notation: Notation,
    is_example: bool,
}

fn setting(exercise: &Exercise, name: &str) -> String {
    format!("{}{}.{name}", key::AT, exercise.id)
}

impl Given<'_> {
    fn field(&self, name: &str) -> Field {
        self.exercise.fields.iter().copied().find(|field| field.0 == name).unwrap_or_default()
    }

    fn text(&self, name: &str) -> &str {
        if self.is_example { self.field(name).2 } else { self.settings.get(&setting(self.exercise, name)).trim() }
    }

    fn optional(&self, name: &str) -> Result<Option<f64>, String> {
        let text = self.text(name);
        let unread = || format!("“{}” needs a number, such as 1250.5, and “{text}” is not one.", self.field(name).1);
        // Books put a standard error in brackets, and R² as a percentage.
        let bare = if name == "SE" { text.trim_matches(['(', ')']) } else { text };
        let scale = if self.field(name).1 == "R²" && text.ends_with('%') { 100.0 } else { 1.0 };
        (!text.is_empty())
            .then(|| crate::import::read_number(bare).map(|value| value / scale).ok_or_else(unread))
            .transpose()
    }

    /// A number that must be there, and must pass a test that `rule` puts in words.
    fn checked(&self, name: &str, rule: &str, test: impl Fn(f64) -> bool) -> Result<Term, String> {
        match (self.optional(name)?, self.field(name).1) {
            (Some(value), _) if test(value) => Ok(known(name, value)),
            (Some(_), label) => Err(format!("“{label}” must be {rule}.")),
            (None, label) => Err(format!("Fill in “{label}”.")),
        }
    }

    fn number(&self, name: &str) -> Result<Term, String> {
        self.checked(name, "", |_| true)
    }

    fn positive(&self, name: &str) -> Result<Term, String> {
        self.checked(name, "above 0", |value| value > 0.0)
    }

    fn whole(&self, name: &str) -> Result<Term, String> {
        self.checked(name, "a whole number from 1 to 1,000,000", |value| {
            value.fract() == 0.0 && (1.0..=1e6).contains(&value)
        })
    }

    fn level(&self) -> Result<f64, String> {
        self.settings.level()
    }

    fn alpha(&self) -> Result<f64, String> {
        self.settings.alpha()
    }
}

fn form(given: &Given) -> Card {
    let (settings, exercise) = (given.settings, given.exercise);
    let field = |&(name, label, example): &Field| {
        let input = if example.contains('\n') {
            Input::Lines
        } else if example.contains(' ') {
            Input::Code
        } else {
            Input::Short
        };
        Control::setting(settings, label, &setting(exercise, name), if given.is_example { example } else { "" }, input)
    };
    let fill = exercise
        .fields
        .iter()
        .map(|field| Change::set(&setting(exercise, field.0), if given.is_example { field.2 } else { "" }));
    let levels = [
        super::sidebar::level_field(settings, Input::Short),
        Control::setting(settings, "α", key::ALPHA, 0.05, Input::Short),
    ];
    let blocks = vec![
        Block::Aside(exercise.about.into()),
        Block::Controls(exercise.fields.iter().map(field).collect()),
        Block::buttons([Action::new(if given.is_example { "Start from the example" } else { "Clear" }, fill)]),
        Block::Controls(levels.into_iter().chain(Notation::controls(settings)).collect()),
    ];
    Card::new("given", "What the exercise gives", blocks).sized(Width::Minor)
}

/// The derivations for the chosen exercise.
pub fn solution(settings: &Settings) -> Solution {
    let given = given(settings);
    let derivations = (given.exercise.solve)(&given)?;
    match derivations.iter().flat_map(|derivation| &derivation.steps).find(|step| !step.value.is_finite()) {
        Some(step) => Err(format!("These numbers leave “{}” undefined. Check them against the exercise.", step.title)),
        None => Ok(derivations),
    }
}

fn given(settings: &Settings) -> Given<'_> {
    let exercise =
        EXERCISES.iter().find(|exercise| exercise.id == settings.get(key::EXERCISE)).unwrap_or(&EXERCISES[0]);
    let is_example = exercise.fields.iter().all(|field| settings.get(&setting(exercise, field.0)).trim().is_empty());
    Given { settings, exercise, notation: Notation::of(settings), is_example }
}

pub fn cards(settings: &Settings) -> Vec<Card> {
    let given = given(settings);
    let choice = Control::select(
        "Exercise",
        key::EXERCISE,
        given.exercise.id,
        EXERCISES.iter().map(|exercise| (exercise.id, exercise.title)),
    );
    let blocks = match solution(settings) {
        Ok(derivations) => derivations
            .iter()
            .flat_map(|derivation| std::iter::once(Block::Title(derivation.title.clone())).chain(derivation.blocks()))
            .collect(),
        Err(message) => vec![Block::alert(message)],
    };
    let badge = given.is_example.then(|| (Tone::Neutral, "An example: type your own numbers".into()));
    let steps = Card { badge, ..Card::new("solution", "The rest, step by step", blocks).sized(Width::Major) };
    vec![Card::new("exercise", "", vec![Block::Controls(vec![choice.spread()])]).wide(), form(&given), steps]
}

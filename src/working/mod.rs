//! Working as data: formulas that can be shown in symbols, shown in numbers, and evaluated.

pub mod laws;
mod notation;
pub mod pictures;
mod term;
pub mod wording;

pub use notation::Notation;
pub use term::{Term, known, sum};

use crate::plot::Plot;
use crate::view::{Block, Height, Math, Token};

#[derive(Clone, Debug)]
pub struct Step {
    pub title: String,
    /// As for [`known`].
    pub symbol: String,
    /// The engine's own value where there is one, so that the formula can be checked against it.
    pub value: f64,
    /// None for a value that is counted, read or searched for.
    pub formula: Option<Term>,
    pub note: String,
}

#[derive(Clone, Debug, Default)]
pub struct Derivation {
    pub title: String,
    /// What the number means here.
    pub meaning: String,
    pub picture: Option<Plot>,
    pub steps: Vec<Step>,
    pub conclusion: String,
}

impl Step {
    pub fn new(title: impl Into<String>, symbol: impl Into<String>, formula: Term) -> Self {
        Self { value: formula.evaluate(), formula: Some(formula), ..Self::found(title, symbol, 0.0, "") }
    }

    /// A value with no formula; `note` says where it comes from.
    pub fn found(title: impl Into<String>, symbol: impl Into<String>, value: f64, note: impl Into<String>) -> Self {
        Self { title: title.into(), symbol: symbol.into(), value, formula: None, note: note.into() }
    }

    /// The step that arrives at a known quantity.
    pub fn to(title: impl Into<String>, result: &Term, formula: Term) -> Self {
        Self::new(title, result.symbol(), formula).giving(result.evaluate())
    }

    pub fn giving(self, value: f64) -> Self {
        Self { value, ..self }
    }

    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// For use in a later step.
    pub fn result(&self) -> Term {
        known(&self.symbol, self.value)
    }

    fn blocks(&self, number: Option<usize>) -> Vec<Block> {
        let (equals, result) = (|| Token::Operator("=".into()), self.result());
        let answer = [equals(), Token::Estimate(term::shown(self.value))];
        let lines = match &self.formula {
            Some(formula) if formula.is_single() => {
                vec![[result.in_symbols(), vec![equals()], formula.in_symbols(), answer.into()].concat()]
            }
            Some(formula) => vec![
                [result.in_symbols(), vec![equals()], formula.in_symbols()].concat(),
                [vec![equals()], formula.in_numbers(), answer.into()].concat(),
            ],
            None => vec![[result.in_symbols(), answer.into()].concat()],
        };
        let heading =
            Block::Heading(number.map_or_else(|| self.title.clone(), |number| format!("{number} · {}", self.title)));
        let lines = lines.into_iter().map(|tokens| Block::Math(Math { tokens, lead: false }));
        std::iter::once(heading)
            .chain(lines)
            .chain((!self.note.is_empty()).then(|| Block::Aside(self.note.clone())))
            .collect()
    }
}

impl Derivation {
    pub fn new(title: impl Into<String>, meaning: impl Into<String>, steps: Vec<Step>) -> Self {
        Self { title: title.into(), meaning: meaning.into(), steps, ..Self::default() }
    }

    pub fn pictured(self, picture: impl Into<Option<Plot>>) -> Self {
        Self { picture: picture.into(), ..self }
    }

    pub fn concluding(self, conclusion: impl Into<String>) -> Self {
        Self { conclusion: conclusion.into(), ..self }
    }

    /// All but the title.
    pub fn blocks(&self) -> Vec<Block> {
        let steps =
            self.steps.iter().zip(1..).flat_map(|(step, number)| step.blocks((self.steps.len() > 1).then_some(number)));
        let prose = |text: &String| (!text.is_empty()).then(|| Block::Text(text.clone()));
        let height = |plot: &Plot| if plot.y.title.is_empty() { Height::Short } else { Height::Usual };
        let picture = self.picture.as_ref().map(|plot| Block::Plot(plot.clone(), height(plot)));
        prose(&self.meaning).into_iter().chain(picture).chain(steps).chain(prose(&self.conclusion)).collect()
    }
}

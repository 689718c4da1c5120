//! Emphasis and mathematics. Neither is markup, so a user's text can only ever be text.

use serde::{Deserialize, Serialize};

/// A control character, which names and labels never contain.
const EMPHASIS: char = '\u{2}';

pub fn strong(text: impl std::fmt::Display) -> String {
    format!("{EMPHASIS}{text}{EMPHASIS}")
}

/// Each run of a text, and whether it is strong.
pub fn runs(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split(EMPHASIS).zip([false, true].into_iter().cycle())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Token {
    Word(String),
    Name(String),
    Number(String),
    /// A number that the model estimated.
    Estimate(String),
    /// A line may break before one.
    Operator(String),
    Subscript(String, String),
    Bracket(String),
    /// A number that opens its own working.
    Figure(String, super::Figure),
    Fraction(Vec<Token>, Vec<Token>),
    Power(Vec<Token>, Vec<Token>),
    Root(Vec<Token>),
}

impl Token {
    pub fn for_each_figure(&mut self, visit: &dyn Fn(&mut super::Figure)) {
        match self {
            Self::Figure(_, figure) => visit(figure),
            Self::Fraction(a, b) | Self::Power(a, b) => a.iter_mut().chain(b).for_each(|token| token.for_each_figure(visit)),
            Self::Root(inner) => inner.iter_mut().for_each(|token| token.for_each_figure(visit)),
            _ => {}
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Math {
    pub tokens: Vec<Token>,
    /// The card's main statement, in larger type.
    pub lead: bool,
}

impl Math {
    /// Adds `multiple × what` to a sum, with its sign as the operator.
    pub fn add(&mut self, multiple: f64, first: bool, number: impl FnOnce(f64) -> Option<Token>, what: Option<Token>) {
        if multiple < 0.0 || !first {
            self.tokens.push(Token::Operator(if multiple < 0.0 { "−" } else { "+" }.into()));
        }
        self.tokens.extend(number(multiple.abs()).into_iter().chain(what));
    }
}

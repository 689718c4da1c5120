//! Emphasis and mathematics. Both are data, so a user's text can only ever be text.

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
            Self::Fraction(a, b) | Self::Power(a, b) => {
                a.iter_mut().chain(b).for_each(|token| token.for_each_figure(visit))
            }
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

/// For HTML and SVG, in text or in a quoted attribute.
pub fn escaped(text: &str) -> String {
    if !text.contains(|c: char| c.is_control() || "&<>\"".contains(c)) {
        return text.into();
    }
    let safe = text.replace(|c: char| c.is_control() && c != '\n', " ");
    safe.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// MathML for a run of tokens. Each figure is added to `figures`, and marked with its place there.
fn markup(tokens: &[Token], figures: &mut Vec<super::Figure>) -> String {
    let name = |text: &str| format!("<mi mathvariant=\"normal\">{}</mi>", escaped(text));
    let one = |token: &Token| match token {
        Token::Word(text) => format!("<mtext>{}</mtext>", escaped(text)),
        Token::Name(text) => name(text),
        Token::Number(text) => format!("<mn>{}</mn>", escaped(text)),
        Token::Estimate(text) => format!("<mn class=\"estimate\">{}</mn>", escaped(text)),
        Token::Operator(text) => format!("<mo lspace=\"0\" rspace=\"0\">{}</mo>", escaped(text)),
        Token::Bracket(text) => format!("<mn class=\"bracket\">{}</mn>", escaped(text)),
        Token::Subscript(base, below) => format!("<msub>{}<mtext>{}</mtext></msub>", name(base), escaped(below)),
        Token::Figure(text, figure) => {
            figures.push(figure.clone());
            format!("<mn class=\"figure\" tabindex=\"0\" data-figure=\"{}\">{}</mn>", figures.len() - 1, escaped(text))
        }
        Token::Fraction(top, bottom) => {
            format!("<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>", markup(top, figures), markup(bottom, figures))
        }
        Token::Power(base, above) => {
            format!("<msup><mrow>{}</mrow><mrow>{}</mrow></msup>", markup(base, figures), markup(above, figures))
        }
        // Without a font that has stretchy signs, a browser draws msqrt as a bare line.
        Token::Root(inner) => {
            format!("<mn class=\"radical\">√</mn><mrow class=\"root\">{}</mrow>", markup(inner, figures))
        }
    };
    tokens.iter().map(one).collect()
}

impl Math {
    /// As MathML, in pieces: browsers do not break lines inside it, so an operator starts a new one.
    pub fn markup(&self, figures: &mut Vec<super::Figure>) -> String {
        let pieces = self
            .tokens
            .chunk_by(|before, next| !matches!(next, Token::Operator(_)) || matches!(before, Token::Operator(_)));
        pieces.map(|piece| format!("<math>{}</math>", markup(piece, figures))).collect()
    }

    /// Adds `multiple × what` to a sum, with its sign as the operator.
    pub fn add(&mut self, multiple: f64, first: bool, number: impl FnOnce(f64) -> Option<Token>, what: Option<Token>) {
        if multiple < 0.0 || !first {
            self.tokens.push(Token::Operator(if multiple < 0.0 { "−" } else { "+" }.into()));
        }
        self.tokens.extend(number(multiple.abs()).into_iter().chain(what));
    }
}

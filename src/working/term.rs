//! A formula whose leaves are named values.

use crate::numeric::{Distribution, Tail, display};
use crate::view::{Figure, Token};

/// A longer sum is only ever shown, by its first parts, and is not added up here.
const MOST_SUMMED: usize = 20_000;
const PARTS_SHOWN: usize = 3;

#[derive(Clone, Debug)]
pub enum Term {
    /// A symbol, its value, and where its own working is.
    Known(String, f64, Option<Figure>),
    Number(f64),
    Operation(Box<Term>, char, Box<Term>),
    Call(&'static str, fn(f64) -> f64, Box<Term>),
    /// The first parts, and the sum of the rest if there are more.
    Sum(Vec<Term>, Option<f64>),
    /// The area beyond a value.
    Area(Distribution, Tail, Box<Term>),
    /// The value with this area above it.
    Critical(Distribution, Box<Term>),
}

/// What follows the first _ of a symbol is its subscript.
pub fn known(symbol: impl Into<String>, value: impl Into<Option<f64>>) -> Term {
    Term::Known(symbol.into(), value.into().unwrap_or(f64::NAN), None)
}

/// In symbols it reads as Σ and its first part, so the parts should use a running index.
pub fn sum(count: usize, part: impl Fn(usize) -> Term) -> Term {
    let shown = if count <= PARTS_SHOWN + 2 { count } else { PARTS_SHOWN };
    let rest = (shown < count)
        .then(|| if count > MOST_SUMMED { f64::NAN } else { (shown..count).map(|at| part(at).evaluate()).sum() });
    Term::Sum((0..shown).map(part).collect(), rest)
}

pub(super) fn shown(value: f64) -> String {
    // A number that someone typed keeps its digits, and 1 − R² needs enough to be followed.
    let is_typed = display::rounded(value, 10) == value;
    display::trimmed(
        value,
        if is_typed {
            10
        } else if (0.999..1.0).contains(&value.abs()) {
            9
        } else {
            5
        },
    )
}

macro_rules! operators {
    ($($trait:ident $method:ident $sign:literal),*) => {$(
        impl<T: Into<Term>> std::ops::$trait<T> for Term {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                Self::Operation(self.into(), $sign, Box::new(other.into()))
            }
        }
        impl std::ops::$trait<Term> for f64 {
            type Output = Term;
            fn $method(self, other: Term) -> Term {
                Term::Number(self).$method(other)
            }
        }
    )*};
}
operators!(Add add '+', Sub sub '−', Mul mul '×', Div div '/');

impl From<f64> for Term {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

fn parenthesized(tokens: Vec<Token>) -> Vec<Token> {
    [vec![Token::Bracket("(".into())], tokens, vec![Token::Bracket(")".into())]].concat()
}

impl Term {
    pub fn linked(self, figure: impl Into<Figure>) -> Self {
        Self::Known(self.symbol().into(), self.evaluate(), Some(figure.into()))
    }

    /// The same value under another symbol.
    pub fn named(self, symbol: impl Into<String>) -> Self {
        if let Self::Known(_, value, figure) = self { Self::Known(symbol.into(), value, figure) } else { self }
    }

    pub fn symbol(&self) -> &str {
        if let Self::Known(symbol, ..) = self { symbol } else { "" }
    }

    pub fn power(self, exponent: impl Into<Self>) -> Self {
        Self::Operation(self.into(), '^', Box::new(exponent.into()))
    }

    pub fn squared(self) -> Self {
        self.power(2.0)
    }

    pub fn sqrt(self) -> Self {
        self.through("√", f64::sqrt)
    }

    pub fn through(self, name: &'static str, function: fn(f64) -> f64) -> Self {
        Self::Call(name, function, self.into())
    }

    pub fn evaluate(&self) -> f64 {
        match self {
            Self::Known(_, value, _) | Self::Number(value) => *value,
            Self::Operation(left, sign, right) => match (left.evaluate(), sign, right.evaluate()) {
                (a, '+', b) => a + b,
                (a, '−', b) => a - b,
                (a, '×', b) => a * b,
                (a, '/', b) => a / b,
                (a, _, b) => a.powf(b),
            },
            Self::Call(_, function, inner) => function(inner.evaluate()),
            Self::Sum(parts, rest) => parts.iter().map(Self::evaluate).chain(*rest).sum(),
            Self::Area(distribution, tail, inner) => distribution.p_value(inner.evaluate(), *tail),
            Self::Critical(distribution, area) => distribution.critical(area.evaluate()),
        }
    }

    /// Each value in view that has working of its own.
    pub fn links(&self) -> Vec<(&Figure, f64)> {
        match self {
            Self::Known(_, value, figure) => figure.iter().map(|figure| (figure, *value)).collect(),
            Self::Number(_) => Vec::new(),
            Self::Operation(left, _, right) => [left.links(), right.links()].concat(),
            Self::Call(_, _, inner) | Self::Area(_, _, inner) | Self::Critical(_, inner) => inner.links(),
            Self::Sum(parts, _) => parts.iter().flat_map(Self::links).collect(),
        }
    }

    /// Whether putting in the numbers would only repeat the result.
    pub(super) fn is_single(&self) -> bool {
        matches!(self, Self::Known(_, _, None) | Self::Number(_))
    }

    pub fn in_symbols(&self) -> Vec<Token> {
        self.tokens(false)
    }

    pub fn in_numbers(&self) -> Vec<Token> {
        self.tokens(true)
    }

    /// How tightly it holds together as an operand.
    fn binding(&self, numbers: bool) -> u8 {
        match self {
            Self::Known(_, value, _) if numbers && (*value < 0.0 || shown(*value).contains('×')) => 1,
            Self::Number(value) if *value < 0.0 => 1,
            Self::Known(symbol, ..) if !numbers && symbol.starts_with(['-', '−']) => 1,
            // (Σx)² is not Σx².
            Self::Known(symbol, ..) if !numbers && symbol.starts_with('Σ') => 2,
            Self::Sum(parts, _) if numbers && parts.len() == 1 => parts[0].binding(numbers),
            Self::Operation(_, '+' | '−', _) => 1,
            Self::Sum(..) => 1 + u8::from(!numbers),
            Self::Operation(_, '×' | '/', _) => 2,
            Self::Operation(..) | Self::Area(..) => 3,
            _ => 4,
        }
    }

    fn tokens(&self, numbers: bool) -> Vec<Token> {
        let operand = |term: &Self, least: u8| {
            if term.binding(numbers) < least { parenthesized(term.tokens(numbers)) } else { term.tokens(numbers) }
        };
        let sign = |sign: &str| vec![Token::Operator(sign.into())];
        match self {
            Self::Known(_, value, Some(figure)) if numbers => vec![Token::Figure(shown(*value), figure.clone())],
            Self::Known(symbol, ..) if !numbers => {
                vec![symbol.split_once('_').map_or_else(
                    || Token::Name(symbol.clone()),
                    |(base, below)| Token::Subscript(base.into(), display::abridged(below, 18)),
                )]
            }
            Self::Known(_, value, _) | Self::Number(value) => vec![Token::Number(shown(*value))],
            Self::Operation(top, '/', bottom) => vec![Token::Fraction(top.tokens(numbers), bottom.tokens(numbers))],
            Self::Operation(base, '^', exponent) => vec![Token::Power(operand(base, 4), exponent.tokens(numbers))],
            Self::Operation(left, '×', right) => {
                [operand(left, 2), sign(if numbers { "×" } else { "·" }), operand(right, 2)].concat()
            }
            Self::Operation(left, own, right) => [operand(left, 1), sign(&own.to_string()), operand(right, 2)].concat(),
            Self::Call("√", _, inner) => vec![Token::Root(inner.tokens(numbers))],
            Self::Call(name, _, inner) => {
                [vec![Token::Word((*name).into())], parenthesized(inner.tokens(numbers))].concat()
            }
            Self::Sum(parts, _) if parts.is_empty() => vec![Token::Number("0".into())],
            Self::Sum(parts, _) if !numbers => [vec![Token::Word("Σ".into())], operand(&parts[0], 2)].concat(),
            Self::Sum(parts, rest) => {
                let parts =
                    parts.iter().map(|part| operand(part, 2)).chain(rest.map(|_| vec![Token::Word("…".into())]));
                parts.collect::<Vec<_>>().join(&Token::Operator("+".into()))
            }
            Self::Area(distribution, tail, inner) => {
                let (variable, relation, bar) =
                    (vec![Token::Word(distribution.to_string())], if *tail == Tail::Lower { "<" } else { ">" }, || {
                        vec![Token::Bracket("|".into())]
                    });
                let side =
                    |tokens: Vec<Token>| if *tail == Tail::Both { [bar(), tokens, bar()].concat() } else { tokens };
                [
                    vec![Token::Name("P".into())],
                    parenthesized([side(variable), sign(relation), side(inner.tokens(numbers))].concat()),
                ]
                .concat()
            }
            Self::Critical(distribution, area) => [
                vec![Token::Word(format!("the {distribution} with area"))],
                area.tokens(numbers),
                vec![Token::Word("above".into())],
            ]
            .concat(),
        }
    }
}

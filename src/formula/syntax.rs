//! Expressions in R's grammar, and their canonical text.

use super::Mistake;
use super::tokens::{Token, continues_name, starts_name, tokenize};
use crate::numeric::display;
use std::fmt;
use std::ops::Range;

const MAX_LENGTH: usize = 5000;
const MAX_DEPTH: usize = 50;

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Number(f64),
    Text(String),
    Name(String),
    /// `TRUE`, `FALSE`, `NA` or `.`.
    Keyword(&'static str),
    Group(Box<Expr>),
    Prefix(&'static str, Box<Expr>),
    Infix(Box<Expr>, &'static str, Box<Expr>),
    /// Each argument may have a name.
    Call(String, Vec<(Option<String>, Expr)>),
}

/// Expressions are equal if they say the same, wherever they stand.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl From<Node> for Expr {
    fn from(node: Node) -> Self {
        Self { node, span: 0..0 }
    }
}

const KEYWORDS: [&str; 4] = ["TRUE", "FALSE", "NA", "."];

/// A name as it must be typed.
pub fn quoted(name: &str) -> String {
    let like_number = name.strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let plain = name.starts_with(starts_name) && name.chars().all(continues_name);
    if plain && !like_number && !KEYWORDS.contains(&name) {
        return name.into();
    }
    format!("`{}`", name.replace('\\', "\\\\").replace('`', "\\`"))
}

impl Expr {
    pub fn name(name: &str) -> Self {
        Node::Name(name.into()).into()
    }

    pub fn call(function: &str, argument: Self) -> Self {
        Self { span: argument.span.clone(), node: Node::Call(function.into(), vec![(None, argument)]) }
    }

    pub fn infix(left: Self, operator: &'static str, right: Self) -> Self {
        Self { span: left.span.start..right.span.end, node: Node::Infix(left.into(), operator, right.into()) }
    }

    pub fn as_name(&self) -> Option<&str> {
        if let Node::Name(name) = &self.node { Some(name) } else { None }
    }

    /// The function and first argument of a call.
    pub fn as_call(&self) -> Option<(&str, &Self)> {
        let Node::Call(function, arguments) = &self.node else { return None };
        Some((function, &arguments.first()?.1))
    }

    pub fn as_constant(&self) -> Option<f64> {
        match &self.bare().node {
            Node::Number(value) => Some(*value),
            Node::Prefix("-", inner) => inner.as_constant().map(|value| -value),
            _ => None,
        }
    }

    /// Without enclosing parentheses or `I()`.
    pub fn bare(&self) -> &Self {
        match &self.node {
            Node::Group(inner) => inner.bare(),
            Node::Call(function, arguments) if function == "I" && arguments.len() == 1 => arguments[0].1.bare(),
            _ => self,
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.node {
            Node::Group(inner) | Node::Prefix(_, inner) => vec![inner],
            Node::Infix(left, _, right) => vec![left, right],
            Node::Call(_, arguments) => arguments.iter().map(|(_, argument)| argument).collect(),
            _ => Vec::new(),
        }
    }

    /// The outermost parts that pass `test`, in reading order.
    pub fn find(&self, test: &dyn Fn(&Self) -> bool) -> Vec<&Self> {
        let (mut found, mut waiting) = (Vec::new(), vec![self]);
        while let Some(part) = waiting.pop() {
            if test(part) { found.push(part) } else { waiting.extend(part.children().into_iter().rev()) }
        }
        found
    }

    pub fn names(&self) -> Vec<&str> {
        self.find(&|part| part.as_name().is_some()).into_iter().filter_map(Self::as_name).collect()
    }

    /// Whether its value comes from other rows, or from the row's place.
    pub fn looks_across_rows(&self) -> bool {
        matches!(&self.node, Node::Call(function, _) if ["lag", "diff", "row"].contains(&function.as_str()))
    }

    /// What must be given to evaluate this for one new case: columns, and lags or differences of them.
    pub fn inputs(&self) -> Vec<&Self> {
        self.find(&|part| part.as_name().is_some() || part.looks_across_rows())
    }

    /// The name of the column that holds its values.
    pub fn title(&self) -> String {
        self.as_name().map_or_else(|| self.to_string(), String::from)
    }

    /// The text that this was parsed from, with a column renamed and all else as typed.
    pub fn renamed(&self, text: &str, old: &str, new: &str) -> String {
        let mut text = text.to_string();
        for part in self.find(&|part| part.as_name() == Some(old)).into_iter().rev() {
            text.replace_range(part.span.clone(), &quoted(new));
        }
        text
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.node {
            Node::Number(value) => f.write_str(&display::plain(*value)),
            Node::Text(text) => write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            Node::Name(name) => f.write_str(&quoted(name)),
            Node::Keyword(word) => f.write_str(word),
            Node::Group(inner) => write!(f, "({inner})"),
            Node::Prefix(operator, inner) => write!(f, "{operator}{inner}"),
            // A chain leans left and may be thousands deep, so it is written in a loop.
            Node::Infix(..) => {
                let (mut first, mut rest) = (self, Vec::new());
                while let Node::Infix(left, operator, right) = &first.node {
                    rest.push((*operator, right));
                    first = left;
                }
                write!(f, "{first}")?;
                rest.into_iter().rev().try_for_each(|(operator, right)| match operator {
                    "^" | ":" | "/" => write!(f, "{operator}{right}"),
                    "," => write!(f, ", {right}"),
                    _ => write!(f, " {operator} {right}"),
                })
            }
            Node::Call(function, arguments) => {
                let argument = |(name, value): &(Option<String>, Self)| match name {
                    Some(name) => format!("{name} = {value}"),
                    None => value.to_string(),
                };
                write!(f, "{function}({})", arguments.iter().map(argument).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// How tightly each operator binds, as in R.
fn binding(operator: &str) -> Option<u8> {
    Some(match operator {
        "," => 1,
        "~" => ARGUMENT,
        "|" => 3,
        "&" => 4,
        "=" | "==" | "!=" | "<" | "<=" | ">" | ">=" => 6,
        "+" | "-" => 7,
        "*" | "/" => 8,
        "%%" | "%in%" => 9,
        ":" => 10,
        "^" => 12,
        _ => return None,
    })
}
const ARGUMENT: u8 = 2;
const NOT: u8 = 5;
const SIGN: u8 = 11;

pub fn parse(text: &str) -> Result<Expr, Mistake> {
    if text.chars().count() > MAX_LENGTH {
        return Err(Mistake::new(format!("This is too long: the limit is {} characters.", display::count(MAX_LENGTH))));
    }
    let mut parser = Parser { tokens: tokenize(text)?, at: 0, depth: 0 };
    let expr = parser.expression(0)?;
    match parser.peek() {
        Token::End => Ok(expr),
        Token::Symbol(")") => Err(parser.mistake("This closing parenthesis has no opening one.")),
        _ => Err(parser.missing_operator()),
    }
}

struct Parser {
    tokens: Vec<(Token, Range<usize>)>,
    at: usize,
    depth: usize,
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.at].0
    }

    fn accept(&mut self, symbol: &'static str) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.at += usize::from(found);
        found
    }

    fn mistake(&self, message: &str) -> Mistake {
        Mistake::at(&self.tokens[self.at].1, message)
    }

    fn missing_operator(&self) -> Mistake {
        let word = if let Token::Name(word) = self.peek() { word.to_lowercase() } else { String::new() };
        match [("and", "&"), ("or", "|")].into_iter().find(|(own, _)| *own == word) {
            Some((_, sign)) => self.mistake(&format!("Write {sign} for “{word}”.")).with_fix(Some(sign.into())),
            None => self.mistake("Something is missing before this, such as a + sign."),
        }
    }

    fn expression(&mut self, least: u8) -> Result<Expr, Mistake> {
        let mut left = self.operand()?;
        while let &Token::Symbol(operator) = self.peek() {
            let Some(power) = binding(operator).filter(|&power| power >= least) else { break };
            self.at += 1;
            let right = if operator == "^" { self.nested(power)? } else { self.expression(power + 1)? };
            left = Expr::infix(left, operator, right);
        }
        Ok(left)
    }

    fn nested(&mut self, least: u8) -> Result<Expr, Mistake> {
        if self.depth == MAX_DEPTH {
            return Err(self.mistake(&format!("This is nested too deeply: the limit is {MAX_DEPTH} levels.")));
        }
        self.depth += 1;
        let expr = self.expression(least);
        self.depth -= 1;
        expr
    }

    fn operand(&mut self) -> Result<Expr, Mistake> {
        let (token, span) = self.tokens[self.at].clone();
        if token == Token::End {
            return Err(match self.at.checked_sub(1).map(|last| &self.tokens[last]) {
                Some((Token::Symbol("("), span)) => unclosed(span),
                Some((Token::Symbol(symbol), span)) => {
                    Mistake::at(span, format!("Something must follow this {symbol}."))
                }
                _ => Mistake::new("There is nothing here yet."),
            });
        }
        self.at += 1;
        let node = match token {
            Token::Number(value) => Node::Number(value),
            Token::Text(text) => Node::Text(text),
            Token::Quoted(name) => Node::Name(name),
            Token::Name(name) if self.accept("(") => Node::Call(name, self.arguments()?),
            Token::Name(name) => {
                KEYWORDS.into_iter().find(|word| *word == name).map_or(Node::Name(name), Node::Keyword)
            }
            Token::Symbol(sign @ ("-" | "+")) => Node::Prefix(sign, self.nested(SIGN)?.into()),
            Token::Symbol("!") => Node::Prefix("!", self.nested(NOT)?.into()),
            Token::Symbol("(") => {
                let inner = self.nested(ARGUMENT)?;
                self.close(&span)?;
                Node::Group(inner.into())
            }
            Token::Symbol("~") => return Err(Mistake::at(&span, "Put the response before the ~, as in y ~ x.")),
            _ => return Err(Mistake::at(&span, "A name or a number is missing before this.")),
        };
        Ok(Expr { node, span: span.start..self.tokens[self.at - 1].1.end })
    }

    fn arguments(&mut self) -> Result<Vec<(Option<String>, Expr)>, Mistake> {
        let opening = self.tokens[self.at - 1].1.clone();
        let mut arguments = Vec::new();
        while *self.peek() != Token::Symbol(")") && (arguments.is_empty() || self.accept(",")) {
            let name = match &self.tokens[self.at..] {
                [(Token::Name(name), _), (Token::Symbol("="), _), ..] => Some(name.clone()),
                _ => None,
            };
            self.at += if name.is_some() { 2 } else { 0 };
            arguments.push((name, self.nested(ARGUMENT)?));
        }
        self.close(&opening)?;
        Ok(arguments)
    }

    fn close(&mut self, opening: &Range<usize>) -> Result<(), Mistake> {
        match self.peek() {
            Token::End | Token::Symbol(",") => Err(unclosed(opening)),
            _ => {
                if self.accept(")") {
                    Ok(())
                } else {
                    Err(self.missing_operator())
                }
            }
        }
    }
}

fn unclosed(opening: &Range<usize>) -> Mistake {
    Mistake::at(opening, "This parenthesis is never closed: add a ).")
}

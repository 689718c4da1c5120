//! Text to tokens.

use super::Mistake;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    Text(String),
    Name(String),
    /// A name in backticks, which is never a keyword or a function.
    Quoted(String),
    Symbol(&'static str),
    End,
}

/// Each spelling and its meaning, longest first. The typographic ones arrive in text pasted from slides.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 32] = [
    ("%in%", "%in%"), ("%%", "%%"), ("**", "^"), ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("<>", "!="),
    ("&&", "&"), ("||", "|"), ("~", "~"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("^", "^"), (":", ":"),
    ("(", "("), (")", ")"), (",", ","), ("<", "<"), (">", ">"), ("=", "="), ("!", "!"), ("&", "&"), ("|", "|"),
    ("−", "-"), ("–", "-"), ("×", "*"), ("∼", "~"), ("≤", "<="), ("≥", ">="),
];

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '.' || c == '_'
}

pub fn continues_name(c: char) -> bool {
    starts_name(c) || c.is_ascii_digit()
}

pub fn tokenize(text: &str) -> Result<Vec<(Token, Range<usize>)>, Mistake> {
    let mut tokens = Vec::new();
    let mut at = 0;
    loop {
        let rest = text[at..].trim_start();
        at = text.len() - rest.len();
        let Some(first) = rest.chars().next() else { break };
        let (token, length) =
            next(rest, first).map_err(|message| Mistake::at(&(at..at + first.len_utf8()), message))?;
        tokens.push((token, at..at + length));
        at += length;
    }
    tokens.push((Token::End, at..at));
    Ok(tokens)
}

fn next(rest: &str, first: char) -> Result<(Token, usize), String> {
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        let (value, length) = fast_float2::parse_partial::<f64, _>(rest).map_err(|_| "This is not a number.")?;
        return if value.is_finite() {
            Ok((Token::Number(value), length))
        } else {
            Err("This number is too large.".into())
        };
    }
    if starts_name(first) {
        let length = rest.find(|c| !continues_name(c)).unwrap_or(rest.len());
        return Ok((Token::Name(rest[..length].into()), length));
    }
    match first {
        '`' => enclosed(rest, "`").map(|(name, length)| (Token::Quoted(name), length)),
        '"' => enclosed(rest, "\"").map(|(text, length)| (Token::Text(text), length)),
        '“' | '”' => enclosed(rest, "\"“”").map(|(text, length)| (Token::Text(text), length)),
        '\'' | '‘' => enclosed(rest, "'’").map(|(text, length)| (Token::Text(text), length)),
        _ => match SYMBOLS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
            Some((spelling, symbol)) => Ok((Token::Symbol(symbol), spelling.len())),
            None if first == '²' => Err("Write a square as ^2.".into()),
            None => Err(format!("“{first}” has no meaning here.")),
        },
    }
}

/// The text between an opening mark and any of the `closing` ones. A backslash keeps the next character.
fn enclosed(rest: &str, closing: &str) -> Result<(String, usize), String> {
    let mut content = String::new();
    let mut chars = rest.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => content.extend(chars.next().map(|(_, c)| c)),
            c if closing.contains(c) => return Ok((content, at + c.len_utf8())),
            c => content.push(c),
        }
    }
    Err(format!("This {} is never closed.", if closing == "`" { "backtick" } else { "quotation mark" }))
}

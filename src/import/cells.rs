//! What a cell's text looks like.

use super::{dates, numbers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Blank,
    /// A number or a date.
    Value,
    Word,
}

/// Missing in a column of any kind.
pub fn is_missing(text: &str) -> bool {
    const SPELLINGS: [&str; 11] = ["", "NA", "<NA>", ".", "..", "...", "?", "NaN", "nan", "NULL", "null"];
    SPELLINGS.contains(&text) || ["n/a", "#n/a", "n.a."].iter().any(|spelling| text.eq_ignore_ascii_case(spelling))
}

/// Missing among numbers or dates, though it could be a label elsewhere.
pub fn is_no_value(text: &str) -> bool {
    const WORDS: [&str; 11] =
        ["na", "n.a", "nan", "nat", "nd", "n.d.", "null", "none", "missing", "no data", "not available"];
    is_missing(text)
        || (!text.chars().any(char::is_alphanumeric) && numbers::read(text).is_none())
        || WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// A spreadsheet's error, or an infinity: a failed number, and so no sign that its column holds labels.
pub fn is_failed_number(text: &str) -> bool {
    let word = text.trim_start_matches(['-', '+']).to_lowercase();
    word == "inf" || word == "infinity" || (text.starts_with('#') && text.ends_with(['!', '?']))
}

pub fn look(text: &str) -> Look {
    if is_no_value(text) || is_failed_number(text) {
        Look::Blank
    } else if numbers::read(text).is_some() || dates::read(text).is_some() {
        Look::Value
    } else {
        Look::Word
    }
}

/// Without outer spaces, invisible marks or line breaks, and with accents composed, so that what looks alike is alike.
pub fn tidy(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.trim().into();
    }
    let visible = crate::data::accents::composed(&text.replace("\r\n", " "));
    let visible = visible
        .chars()
        .filter(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{1a}'));
    visible.map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c }).collect::<String>().trim().into()
}

/// The label of a row that sums up the others.
pub fn is_total(text: &str) -> bool {
    const WORDS: [&str; 19] = [
        "total",
        "totals",
        "grand total",
        "subtotal",
        "sub-total",
        "sum",
        "mean",
        "average",
        "avg",
        "median",
        "overall",
        "summe",
        "gesamt",
        "insgesamt",
        "totale",
        "totaal",
        "razem",
        "итого",
        "合计",
    ];
    let text = text.to_lowercase();
    let text = text.split(['(', ':']).next().unwrap_or_default().trim_matches(|c: char| !c.is_alphanumeric());
    WORDS.contains(&text) || ["总计", "合計", "std dev", "standard deviation"].contains(&text)
}

/// A sentence or a credit, and not the name of a row.
pub fn is_remark(text: &str) -> bool {
    const OPENINGS: [&str; 11] =
        ["source", "note", "copyright", "data from", "last updated", "quelle", "fuente", "*", "©", "#", "```"];
    let text = text.to_lowercase();
    let opens = |opening: &&str| {
        text.strip_prefix(opening)
            .is_some_and(|rest| !rest.trim_start_matches('s').starts_with(char::is_alphanumeric) || opening.len() < 4)
    };
    OPENINGS.iter().any(opens)
        || text.contains(": ")
        || text.contains(['：', '。'])
        || text.split_whitespace().count() > 7
}

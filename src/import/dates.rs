//! Dates as people write them. Only the order of day and month in 03/04/2020 needs the rest of the column.

use crate::data::date::{MONTHS, days};

/// A cell's value under each order that makes a real date of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dated {
    pub day_first: Option<f64>,
    pub month_first: Option<f64>,
}

impl Dated {
    pub fn value(self, day_first: bool) -> Option<f64> {
        if day_first { self.day_first } else { self.month_first }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Piece {
    /// The value and the number of digits.
    Digits(i32, usize),
    Month(i32),
    /// The Q of a quarter or the M of a month.
    Period(char),
}

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

fn pieces(text: &str) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(['-', '/', '.', ',', ' ', '年', '月', '日']);
        let Some(first) = rest.chars().next() else { return Some(pieces) };
        let end = rest
            .find(|c: char| !c.is_ascii_alphanumeric() || c.is_ascii_digit() != first.is_ascii_digit())
            .unwrap_or(rest.len());
        let word = rest[..end].to_lowercase();
        let begins = |name: &&str| {
            word.len() >= 3 && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(&word))
        };
        match word.as_str() {
            _ if first.is_ascii_digit() => pieces.push(Piece::Digits(word.parse().ok()?, word.len())),
            "q" | "m" => pieces.push(Piece::Period(first.to_ascii_lowercase())),
            "st" | "nd" | "rd" | "th" | "of" => {}
            _ if WEEKDAYS.iter().any(begins) => {}
            _ => pieces.push(Piece::Month(MONTHS.iter().position(begins)? as i32 + 1)),
        }
        rest = &rest[end..];
    }
}

/// The share of a day in 14:30, 2:30:05 pm or 14:30:00+02:00. A time with an offset becomes universal time.
fn time_of_day(text: &str) -> Option<f64> {
    let text = text.to_lowercase();
    let text = text.trim_end_matches("utc").trim_end_matches("gmt").trim_end_matches('z').trim();
    let (clock, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let half = ["am", "pm"].iter().position(|half| clock.trim().ends_with(half));
    let mut fields = clock
        .trim()
        .trim_end_matches(['a', 'p', 'm'])
        .trim()
        .split(':')
        .map(|field| super::numbers::plain(field.as_bytes()));
    let (hour, minute, second) = (fields.next()??, fields.next()??, fields.next().unwrap_or(Some(0.0))?);
    let offset = if offset.is_empty() { 0 } else { format!("{:0<5}", offset.replace(':', "")).parse::<i32>().ok()? };
    let hour = half.map_or(hour, |half| hour % 12.0 + 12.0 * half as f64);
    let minutes = hour * 60.0 + minute - f64::from(offset / 100 * 60 + offset % 100);
    (hour <= 24.0 && minute < 60.0 && second <= 60.0).then_some((minutes * 60.0 + second) / 86_400.0)
}

pub fn read(text: &str) -> Option<Dated> {
    use Piece::{Digits, Month, Period};
    if text.len() > 48 || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (text, time) = match text.find(':').filter(|&colon| !text[colon..].contains('Q')) {
        Some(colon) => {
            let start = text[..colon].rfind([' ', 'T'])?;
            (&text[..start], time_of_day(&text[start + 1..])?)
        }
        None => (text, 0.0),
    };
    // Two-digit years turn at 1930, as in Excel.
    let year =
        |value: i32, digits: usize| if digits == 4 { value } else { value + if value < 30 { 2000 } else { 1900 } };
    let on = |year, month, day| days(year, month, day).filter(|_| (1000..3000).contains(&year)).map(|days| days + time);
    let sure = |value: Option<f64>| value.map(|_| Dated { day_first: value, month_first: value });
    let spaced = text.contains(' ') && !text.contains(['.', '-', '/', '年']);
    match pieces(&text.replace(':', " "))?[..] {
        [Digits(..), Digits(..), ..] if spaced || text.contains(',') => None,
        [Digits(y, 4), Digits(m, 1..=2) | Month(m), Digits(d, 1..=2)] => sure(on(y, m, d)),
        [Digits(a, 1..=2), Digits(b, 1..=2), Digits(y, digits @ (2 | 4))] => {
            let dated = Dated { day_first: on(year(y, digits), b, a), month_first: on(year(y, digits), a, b) };
            dated.day_first.or(dated.month_first).map(|_| dated)
        }
        [Digits(d, 1..=2), Month(m), Digits(y, digits @ (2 | 4))]
        | [Month(m), Digits(d, 1..=2), Digits(y, digits @ (2 | 4))] => sure(on(year(y, digits), m, d)),
        [Month(m), Digits(y, 2)] if text.contains('-') => sure(on(year(y, 2), m, 1)),
        [Digits(y, 4), Month(m)] | [Month(m), Digits(y, 4)] | [Digits(y, 4), Period('m'), Digits(m, 1..=2)] => {
            sure(on(y, m, 1))
        }
        [Digits(y, 4), Digits(m, 1..=2)] | [Digits(m, 1..=2), Digits(y, 4)] if !text.contains('.') => sure(on(y, m, 1)),
        [Digits(y, 4), Period('q'), Digits(q, 1)] | [Period('q'), Digits(q, 1), Digits(y, 4)] => {
            sure(on(y, 3 * q - 2, 1))
        }
        _ => None,
    }
}

/// 20210225, 202102 or 2021, for a column of digits that is known to hold dates.
pub fn read_digits(text: &str) -> Option<Dated> {
    let value: i32 = text.parse().ok()?;
    let value = match text.len() {
        4 => days(value, 1, 1),
        6 => days(value / 100, value % 100, 1),
        8 => days(value / 10_000, value / 100 % 100, value % 100),
        _ => None,
    };
    value.map(|_| Dated { day_first: value, month_first: value })
}

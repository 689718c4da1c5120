//! Numbers as people write them: 1,234.5   1.234,5   6 181,60   $12   26%   (40)   −3.

use serde::{Deserialize, Serialize};

/// The decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Point,
    Comma,
}

/// A cell's value under each decimal mark that makes sense of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub point: Option<f64>,
    pub comma: Option<f64>,
    /// Its currency or percent sign.
    pub unit: &'static str,
}

#[rustfmt::skip]
const UNITS: [&str; 32] = [
    "%", "US$", "R$", "C$", "A$", "$", "€", "£", "¥", "￥", "₹", "₩", "₽", "₺", "₪", "₫", "₦", "₱", "฿", "USD", "EUR", "GBP",
    "CHF", "CAD", "AUD", "JPY", "INR", "zł", "Kč", "kr.", "kr", "‰",
];

/// A unit of measurement that tables often use, in its usual spelling.
pub fn measure(text: &str) -> Option<&'static str> {
    const MEASURES: &str = "USD EUR g kg mg lb lbs oz t m cm mm km in ft mi l ml s sec ms min h hr hrs hours days weeks months years yr yrs \
        pct percent count units unit none °C °F ° K mph mpg kW kWh hp Pa kPa kcal dollars inches thousands millions m² m2 sqft";
    MEASURES.split(' ').find(|measure| measure.eq_ignore_ascii_case(text))
}

/// A number followed by its unit, such as 39.1 mm.
pub fn read_measured(text: &str) -> Option<Number> {
    let (digits, unit) = text.split_at(text.find(|c: char| c.is_alphabetic() || c == '°')?);
    // 5K and 5M are amounts, and 1990s is a decade.
    let unit = measure(unit).filter(|&own| own.len() > 1 || (own == unit && !["K", "s"].contains(&own)))?;
    Some(Number { unit, ..read(digits.trim()).filter(|number| number.unit.is_empty())? })
}

/// A number followed by a footnote mark or a statistics office's flag: 4.1*, 4.1[a], 4.1 p.
pub fn read_flagged(text: &str) -> Option<Number> {
    let starred = Some(text.trim_end_matches(['*', '†', '‡'])).filter(|rest| rest.len() < text.len());
    let cited = || text.strip_suffix(']')?.split_once('[').map(|(rest, _)| rest);
    let lettered = || {
        text.rsplit_once(' ')
            .filter(|(_, flag)| flag.len() <= 2 && flag.chars().all(|c| "bdepru()".contains(c)))
            .map(|(rest, _)| rest)
    };
    read(starred.or_else(cited).or_else(lettered)?.trim())
}

impl Number {
    /// A cell that only one mark makes sense of is read with that one.
    pub fn value(&self, mark: Mark) -> f64 {
        let (first, second) = if mark == Mark::Point { (self.point, self.comma) } else { (self.comma, self.point) };
        first.or(second).unwrap_or(f64::NAN)
    }

    pub fn evidence(&self) -> Option<Mark> {
        match (self.point, self.comma) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            _ => None,
        }
    }

    pub fn is_ambiguous(&self) -> bool {
        self.evidence().is_none() && self.point != self.comma
    }
}

/// Digits in the plain form that programs write, which is nearly every cell of a large file.
#[inline]
pub fn plain(cell: &[u8]) -> Option<f64> {
    plain_start(cell).filter(|(_, length)| *length == cell.len()).map(|(value, _)| value)
}

/// Such a number at the start of a text, with its length.
#[inline]
pub fn plain_start(text: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(text).ok().filter(|(value, _): &(f64, _)| value.is_finite())
}

fn ascii(c: char) -> char {
    match c {
        '−' | '–' | '‐' | '‑' => '-',
        '’' => '\'',
        '！'..='～' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '٠'..='٩' => char::from_u32(c as u32 - 0x630).unwrap_or(c),
        c if c.is_whitespace() => ' ',
        c => c,
    }
}

pub fn read(text: &str) -> Option<Number> {
    let folded: String;
    let mut rest = text;
    if !text.is_ascii() {
        folded = text.chars().map(ascii).collect();
        rest = &folded;
    }
    // Excel's ways to keep digits as text.
    rest = rest.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).or(rest.strip_prefix('\'')).unwrap_or(rest);
    // Accounting formats write zero as a dash beside the currency's sign.
    if let Some(unit) = rest
        .strip_suffix('-')
        .or(rest.strip_prefix('-'))
        .and_then(|sign| UNITS[1..].iter().find(|unit| **unit == sign.trim()))
    {
        return Some(Number { point: Some(0.0), comma: Some(0.0), unit });
    }
    let (mut sign, mut unit) = (None, "");
    let is_edge = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    while !(rest.starts_with(is_edge) && rest.ends_with(is_edge) && !rest.ends_with("kr.")) {
        let around = |mark: &str| rest.strip_prefix(mark).or(rest.strip_suffix(mark));
        let negative = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or(around("-"));
        if let Some(inner) = around(" ") {
            rest = inner;
        } else if let Some(inner) = negative.or(rest.strip_prefix('+')).filter(|_| sign.is_none()) {
            (rest, sign) = (inner, Some(if negative.is_some() { -1.0 } else { 1.0 }));
        } else {
            (rest, unit) = UNITS.iter().find_map(|&mark| Some((around(mark)?, mark))).filter(|_| unit.is_empty())?;
        }
    }
    let [point, comma] = b".,".map(|mark| digits(rest, mark).map(|value| sign.unwrap_or(1.0) * value));
    point.or(comma).map(|_| Number { point, comma, unit })
}

/// Thousands marks must be all alike and in threes, or in twos above the first three as in India.
fn digits(text: &str, mark: u8) -> Option<f64> {
    let end = text.bytes().position(|byte| byte == mark || byte == b'e' || byte == b'E').unwrap_or(text.len());
    let (whole, tail) = text.as_bytes().split_at(end);
    if let Some(&separator) = whole.iter().find(|byte| !byte.is_ascii_digit()) {
        let groups: Vec<&[u8]> = whole.split(|&byte| byte == separator).collect();
        let [first, middle @ .., last] = &groups[..] else { return None };
        let even = |size: usize| middle.iter().all(|group| group.len() == size) && (1..=size).contains(&first.len());
        let regular = last.len() == 3 && (even(3) || (separator == b',' && even(2))) && first[0] != b'0';
        if !(b".,' ".contains(&separator) && regular && groups.iter().all(|group| group.iter().all(u8::is_ascii_digit)))
        {
            return None;
        }
    }
    let other = b'.' + b',' - mark;
    if tail.contains(&other) || text.len() > 400 {
        return None;
    }
    let mut buffer = [0; 400];
    let kept = whole
        .iter()
        .filter(|byte| byte.is_ascii_digit())
        .chain(tail)
        .map(|&byte| if byte == mark { b'.' } else { byte });
    let length = buffer.iter_mut().zip(kept).map(|(slot, byte)| *slot = byte).count();
    plain(&buffer[..length])
}

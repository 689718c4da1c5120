//! Numbers as people read them.

/// Shown in place of a value that does not apply.
pub const NONE: &str = "–";

fn superscript(text: &str) -> String {
    let raise = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    text.chars().map(raise).collect()
}

/// `x` with a raised exponent, as in x².
pub fn raised(base: &str, exponent: i32) -> String {
    format!("{base}{}", superscript(&exponent.to_string()))
}

/// A fixed number of decimals, with a true minus sign and, from 10,000 up, thousands marks.
pub fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return NONE.into();
    }
    let mut text = format!("{:.decimals$}", value.abs());
    let whole = text.find('.').unwrap_or(text.len());
    if whole > 4 {
        (1..whole).rev().filter(|at| (whole - at) % 3 == 0).for_each(|at| text.insert(at, ','));
    }
    if value < 0.0 && text.bytes().any(|digit| digit > b'0') { format!("−{text}") } else { text }
}

/// At least this many significant digits; very small and very large values get a power of ten.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return fixed(value, 0);
    }
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..=11 => fixed(value, (digits as i32 - 1 - exponent).max(0) as usize),
        exponent => raised(&format!("{}\u{a0}×\u{a0}10", mantissa.replace('-', "−")), exponent),
    }
}

/// The usual form of a statistic.
pub fn number(value: f64) -> String {
    significant(value, 4)
}

pub fn optional(value: Option<f64>) -> String {
    number(value.unwrap_or(f64::NAN))
}

/// Without trailing zeros: for data values and figures in a sentence.
pub fn trimmed(value: f64, digits: usize) -> String {
    let text = significant(value, digits);
    let (front, back) = text.split_at(text.find('\u{a0}').unwrap_or(text.len()));
    let front = if front.contains('.') { front.trim_end_matches('0').trim_end_matches('.') } else { front };
    format!("{front}{back}")
}

/// Shortened in the middle, because labels such as “occupation: sales” differ at their ends.
pub fn abridged(text: &str, most: usize) -> String {
    let (length, head) = (text.chars().count(), most / 3);
    if length <= most {
        return text.into();
    }
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length + head + 1 - most)).collect()
}

pub fn brief(value: f64) -> String {
    trimmed(value, 3)
}

/// Differences of 2 matter in AIC or BIC, however large it is.
pub fn criterion(value: f64) -> String {
    fixed(value, 2)
}

/// To this many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    fast_float2::parse(format!("{value:.*e}", digits - 1)).unwrap_or(value)
}

/// Takes the dust off a product such as 3 × 0.1.
pub fn tidied(value: f64) -> f64 {
    rounded(value, 15)
}

/// Both ends with the same decimals, enough to show the width between them.
pub fn interval(low: f64, high: f64) -> String {
    let (width, largest) = (high - low, low.abs().max(high.abs()));
    let decimals = (if width < largest / 100.0 { 1.0 } else { 3.0 } - width.log10().floor()).max(0.0);
    let end = |value: f64| {
        if decimals <= 8.0 && largest < 1e12 && value.abs() * 10f64.powf(decimals) >= 10.0 {
            fixed(value, decimals as usize)
        } else {
            number(value)
        }
    };
    format!("{} to {}", end(low), end(high))
}

/// The shortest text that reads back as the value, to the 15 digits a spreadsheet shows.
pub fn plain(value: f64) -> String {
    let value = tidied(value);
    if value == 0.0 || (1e-6..1e16).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}

/// A p-value, which is never shown as 0.
pub fn p_value(p: f64) -> String {
    match p {
        p if p < 1e-300 => raised("<\u{a0}10", -300),
        p if p < 0.001 => significant(p, 2),
        p => fixed(p, 4),
    }
}

/// "p = 0.0249", for use in a sentence.
pub fn p_equals(p: f64) -> String {
    if p < 0.0001 { "p\u{a0}<\u{a0}0.0001".into() } else { format!("p\u{a0}=\u{a0}{}", p_value(p)) }
}

/// A value between −1 and 1, such as R², with enough decimals to tell it from 0 and from 1.
pub fn share(value: f64) -> String {
    match 1.0 - value.abs() {
        gap if gap > 0.0 && gap < 0.0005 => fixed(value, (-gap.log10()).ceil().min(16.0) as usize),
        _ if value != 0.0 && value.abs() < 0.01 => significant(value, 2),
        _ => fixed(value, 3),
    }
}

/// A share as a percentage, never rounded up to 100% or down to 0%.
pub fn percent(share: f64) -> String {
    let digits = (2..16).find(|&digits| share >= 1.0 || trimmed(100.0 * share, digits) != "100").unwrap_or(16);
    format!("{}%", trimmed(100.0 * share, digits))
}

/// A confidence or significance level exactly as chosen.
pub fn level(share: f64) -> String {
    format!("{}%", trimmed(100.0 * share, 10))
}

pub fn count(n: usize) -> String {
    match n {
        1000..10_000 => format!("{},{:03}", n / 1000, n % 1000),
        _ => fixed(n as f64, 0),
    }
}

/// "1 row", "2 rows".
pub fn counted(n: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(n), if n == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c"; a long list ends in "and 7 more".
pub fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(6).map(|item| item.to_string()).collect();
    if let more @ 1.. = items.count() {
        shown[5] = format!("{} more", count(more + 1));
    }
    match shown.pop() {
        Some(last) if !shown.is_empty() => format!("{} and {last}", shown.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// At most `limit` characters.
pub fn shortened(text: &str, limit: usize) -> String {
    if text.chars().count() <= limit { text.into() } else { text.chars().take(limit - 1).chain(['…']).collect() }
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_by_significant_digits() {
        let shown = [2.37601, -1.3491, 0.081234, 9.99996, 68121.6, 3.2e-9, 0.0].map(number);
        assert_eq!(shown, ["2.376", "−1.349", "0.08123", "10.00", "68,122", "3.200\u{a0}×\u{a0}10⁻⁹", "0"]);
    }

    #[test]
    fn never_rounds_to_a_boundary() {
        assert_eq!([p_value(0.0), p_value(0.00004)], ["<\u{a0}10⁻³⁰⁰", "4.0\u{a0}×\u{a0}10⁻⁵"]);
        assert_eq!([share(0.999_993_7), share(1.0), percent(0.9996)], ["0.999994", "1.000", "99.96%"]);
        assert_eq!(fixed(-0.0001, 2), "0.00");
    }

    #[test]
    fn lists_read_as_prose() {
        assert_eq!([listed(1..=3), listed(1..=9)], ["1, 2 and 3", "1, 2, 3, 4, 5 and 4 more"]);
    }
}

//! The order and identity of a category's labels.

use super::{Column, accents};
use indexmap::IndexMap;

/// Punctuation, then digits, then letters; accents and then case only break ties. This is R's order in English.
fn collation_key(label: &str) -> (Vec<(u8, char)>, String, Vec<bool>) {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    const ACCENTS: std::ops::RangeInclusive<char> = '\u{300}'..='\u{36f}';
    let lower = label.to_lowercase();
    let rank = |c: char| (PUNCTUATION.find(c).map_or(100 + u8::from(c.is_alphanumeric()), |at| at as u8), c);
    let parts = if lower.is_ascii() { lower.clone() } else { accents::decomposed(&lower) };
    let letters = parts.chars().filter(|c| !ACCENTS.contains(c)).map(rank).collect();
    (letters, lower, label.chars().map(char::is_uppercase).collect())
}

/// Sorted levels for labels in any order, with repeats, and the level of each label. An empty label is missing.
pub fn categorize<T: AsRef<str>>(labels: &[T]) -> (Vec<String>, Vec<f64>) {
    let label = |at: usize| labels[at].as_ref();
    let mut order: Vec<usize> = (0..labels.len()).filter(|&at| !label(at).is_empty()).collect();
    let as_number = |at: usize| fast_float2::parse(label(at)).ok().map(crate::numeric::sample::sort_key);
    let all_numbers = order.iter().all(|&at| as_number(at).is_some());
    order.sort_by_cached_key(|&at| (as_number(at).filter(|_| all_numbers), collation_key(label(at))));
    let (mut levels, mut codes) = (Vec::<String>::new(), vec![f64::NAN; labels.len()]);
    for at in order {
        if levels.last().is_none_or(|last| last != label(at)) {
            levels.push(label(at).into());
        }
        codes[at] = (levels.len() - 1) as f64;
    }
    (levels, codes)
}

/// Groups of levels that differ only by case or spaces, the most frequent spelling first.
pub fn near_duplicates(column: &Column) -> Vec<Vec<String>> {
    let levels = column.levels().unwrap_or_default();
    let mut groups = IndexMap::<String, Vec<usize>, foldhash::fast::FixedState>::default();
    for (code, level) in levels.iter().enumerate() {
        groups.entry(level.to_lowercase().split_whitespace().collect()).or_default().push(code);
    }
    groups.retain(|_, codes| codes.len() > 1);
    if groups.is_empty() {
        return Vec::new();
    }
    let counts = column.frequencies(&Vec::from_iter(0..column.values.len() as u32));
    let spellings = |codes: Vec<usize>| {
        let by_count = crate::numeric::sample::order(codes.iter().map(|&code| -(counts[code] as f64)));
        by_count.into_iter().map(|at| levels[codes[at]].clone()).collect()
    };
    groups.into_values().map(spellings).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_sort_as_in_r() {
        assert_eq!(categorize(&["B", "b", "A", "é", "a", "f", "", "a"]).0, ["a", "A", "b", "B", "é", "f"]);
        assert_eq!(categorize(&["10", "2"]), (vec!["2".to_string(), "10".into()], vec![1.0, 0.0]));
        assert_eq!(categorize(&["5-10%", ">10%", "<5%"]).0, ["<5%", ">10%", "5-10%"]);
    }
}

//! One column's cells as they are read, before its kind is known.

use super::cells::tidy;
use super::numbers::{self, Mark};
use indexmap::IndexMap;

/// Each cell is a number already read, or a NaN whose payload points into `texts`.
#[derive(Default)]
pub struct Gathered {
    pub cells: Vec<f64>,
    /// Each different text, in order of first appearance, and how many cells hold it.
    texts: IndexMap<Box<[u8]>, usize, foldhash::fast::FixedState>,
    /// Set when the first rows of a large file show numbers; they are then read at once and their text is not kept.
    pub quick: Option<Mark>,
    pub seen: Seen,
}

/// What the numbers of a column show about how they are written.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    /// Cells that only a decimal point, or only a decimal comma, makes sense of.
    pub points: usize,
    pub commas: usize,
    /// A cell that either makes sense of, with different results.
    pub ambiguous: Option<String>,
    /// Whether a cell is a whole number of three digits.
    pub hundreds: bool,
    pub units: Vec<&'static str>,
}

impl Seen {
    pub fn add(&mut self, text: &str, number: &numbers::Number, cells: usize) {
        match number.evidence() {
            Some(Mark::Point) => self.points += cells,
            Some(Mark::Comma) => self.commas += cells,
            None if self.ambiguous.is_none() && number.is_ambiguous() => self.ambiguous = Some(text.into()),
            None => {}
        }
        self.hundreds |= !text.contains(['.', ',']) && (100.0..1000.0).contains(&number.value(Mark::Point).abs());
        if !self.units.contains(&number.unit) {
            self.units.push(number.unit);
        }
    }

    /// 1.200 beside 950 is more likely twelve hundred than a decimal.
    pub fn suggests_thousands(&self) -> bool {
        self.hundreds && self.mark().is_none() && self.ambiguous.as_ref().is_some_and(|text| text.contains('.'))
    }

    pub fn mark(&self) -> Option<Mark> {
        (self.points != self.commas).then_some(if self.points > self.commas { Mark::Point } else { Mark::Comma })
    }
}

const QUIET_NAN: u64 = 0x7ff8 << 48;

/// The position among the texts of a cell that is not yet a number.
pub fn text_index(cell: f64) -> Option<usize> {
    cell.is_nan().then(|| (cell.to_bits() & 0xffff_ffff) as usize)
}

impl Gathered {
    #[inline]
    pub fn push(&mut self, cell: &[u8]) {
        let plain = if self.quick == Some(Mark::Point) { numbers::plain(cell) } else { None };
        let value = plain.unwrap_or_else(|| self.read_slowly(cell));
        self.cells.push(value);
    }

    /// Pushes the cell at the start of `text` and gives what follows it, unless it is ended by other than `end`.
    #[inline]
    pub fn take<'a>(&mut self, text: &'a [u8], separator: u8, end: u8) -> Option<&'a [u8]> {
        if self.quick == Some(Mark::Point)
            && let Some((value, length)) = numbers::plain_start(text)
            && text.get(length) == Some(&end)
        {
            self.cells.push(value);
            return Some(&text[length + 1..]);
        }
        let length = text.iter().position(|&byte| byte == separator || byte == b'\n').filter(|&at| text[at] == end)?;
        self.push(&text[..length]);
        Some(&text[length + 1..])
    }

    #[inline(never)]
    fn read_slowly(&mut self, cell: &[u8]) -> f64 {
        let cell = cell.trim_ascii();
        if let Some(mark) = self.quick
            && let Ok(text) = str::from_utf8(cell)
            && let Some(number) = numbers::read(text)
        {
            self.seen.add(text, &number, 1);
            return number.value(mark);
        }
        let index = self.texts.get_index_of(cell).unwrap_or_else(|| self.texts.insert_full(cell.into(), 0).0);
        self.texts[index] += 1;
        f64::from_bits(QUIET_NAN | index as u64)
    }

    pub fn pop(&mut self) {
        if let Some(index) = self.cells.pop().and_then(text_index) {
            self.texts[index] -= 1;
        }
    }

    /// Each different text with its count, which is 0 if its rows were taken back.
    pub fn texts(&self) -> Vec<(String, usize)> {
        self.texts.iter().map(|(text, &count)| (clean(text), count)).collect()
    }

    pub fn text(&self, row: usize) -> String {
        match text_index(self.cells[row]).and_then(|index| self.texts.get_index(index)) {
            Some((text, _)) => clean(text),
            None => self.cells[row].to_string(),
        }
    }
}

/// A quoted cell after a space, as in `1, "a"`, reaches here with its quotation marks.
pub fn clean(cell: &[u8]) -> String {
    let text = tidy(&String::from_utf8_lossy(cell));
    let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|inner| !inner.contains('"'));
    inner.map(String::from).unwrap_or(text)
}

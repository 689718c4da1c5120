//! Text whose cells are parted by spaces.

use super::cells::{Look, look};
use super::delimited::Fields;
use std::ops::Range;

/// Between spaces an empty cell leaves no mark, so a short row's cells go under those of the row above.
#[derive(Default)]
pub struct Aligned {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Where the cells of the last full row of values stood.
    above: Vec<Range<usize>>,
    /// For each place on a line, whether any of the first rows of values has something there.
    inked: Vec<bool>,
}

impl Aligned {
    /// Looks at the start of the text, once.
    pub fn find_gutters(&mut self, text: &[u8]) {
        if !self.inked.is_empty() {
            return;
        }
        let lines = text.split(|&byte| byte == b'\n').take(super::sheet::SAMPLE).map(String::from_utf8_lossy);
        for line in lines.filter(|line| {
            line.split_whitespace().next_back().is_some_and(|last| look(last) == Look::Value) && line.contains("  ")
        }) {
            self.inked.resize(self.inked.len().max(line.chars().count()), false);
            line.chars().zip(&mut self.inked).for_each(|(c, inked)| *inked |= c != ' ');
        }
    }

    /// Joins neighbours that no gutter parts. With no gutters, joins the words of a label that make a row too long.
    fn join(&self, line: &[u8], cells: &mut Vec<Range<usize>>, place: impl Fn(usize) -> usize) {
        let is_word = |cell: &Range<usize>| look(&String::from_utf8_lossy(&line[cell.clone()])) == Look::Word;
        if !self.inked.is_empty() {
            cells.dedup_by(|next, cell| {
                let is_one =
                    self.inked.get(place(cell.end)..place(next.start)).is_some_and(|gap| !gap.contains(&false))
                        && is_word(cell);
                cell.end = if is_one { next.end } else { cell.end };
                is_one
            });
        } else if let extra @ 1.. = cells.len().saturating_sub(self.above.len())
            && self.above.len() > 1
            && !line.contains(&b'"')
            && cells[..=extra].iter().all(is_word)
            && !cells[extra + 1..].iter().any(is_word)
        {
            cells[extra].start = cells[0].start;
            cells.drain(..extra);
        }
    }

    pub fn split(&mut self, line: &[u8], gap: usize) -> Fields<'_> {
        let line = line.trim_ascii_end();
        let mut cells: Vec<Range<usize>> = Vec::new();
        let mut start = 0;
        while start < line.len() {
            start = line.len() - line[start..].trim_ascii_start().len();
            let closing =
                (line[start] == b'"').then(|| line[start + 1..].iter().position(|&byte| byte == b'"')).flatten();
            let is_gap = |&at: &usize| line[at] == b'\t' || line[at..].starts_with(&b"  "[..gap]);
            let end = (start + closing.unwrap_or(0)..line.len()).find(is_gap).unwrap_or(line.len());
            cells.push(start..end);
            start = end;
        }
        // Places count characters, since that is what lines up on screen.
        let place = |at: usize| {
            if line.is_ascii() { at } else { line[..at].iter().filter(|&&byte| byte & 0xc0 != 0x80).count() }
        };
        // Neither the # before a row of names nor the frame around Stata's listings is a cell.
        cells.retain(|cell| line[cell.clone()] != *b"|" && !(cell.start == 0 && line[cell.clone()] == *b"#"));
        self.join(line, &mut cells, place);
        let places: Vec<Range<usize>> = cells.iter().map(|cell| place(cell.start)..place(cell.end)).collect();
        let under =
            |own: &Range<usize>| self.above.iter().position(|above| above.start == own.start || above.end == own.end);
        let placed =
            places.iter().map(under).collect::<Option<Vec<usize>>>().filter(|slots| slots.is_sorted_by(|a, b| a < b));
        let slots = placed.filter(|_| cells.len() < self.above.len());
        self.bytes.clear();
        self.ends.clear();
        for (at, cell) in cells.iter().enumerate() {
            self.ends.resize(slots.as_ref().map_or(at, |slots| slots[at]), self.bytes.len());
            let cell = &line[cell.clone()];
            self.bytes.extend(cell.strip_prefix(b"\"").and_then(|cell| cell.strip_suffix(b"\"")).unwrap_or(cell));
            self.ends.push(self.bytes.len());
        }
        if slots.is_some() {
            self.ends.resize(self.above.len(), self.bytes.len());
        } else {
            self.above = places;
        }
        Fields { bytes: &self.bytes, ends: &self.ends }
    }
}

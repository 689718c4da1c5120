//! Text to records, and the choice of what separates the cells.

use super::aligned::Aligned;
use super::cells::{Look, look, tidy};
use super::{Record, Refusal};
use csv_core::ReadRecordResult;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Delimiter {
    Tab,
    Semicolon,
    Comma,
    Pipe,
    /// Any run of spaces.
    Spaces,
    /// Two or more spaces, so that a cell may hold several words.
    Gaps,
    /// Spaces that run down through every line, so that a cell may hold several words and be one space from the next.
    Gutters,
    /// One column.
    None,
}

impl Delimiter {
    pub const ALL: [Self; 8] =
        [Self::Tab, Self::Semicolon, Self::Comma, Self::Pipe, Self::Spaces, Self::Gaps, Self::Gutters, Self::None];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tab => "tabs",
            Self::Semicolon => "semicolons",
            Self::Comma => "commas",
            Self::Pipe => "vertical bars",
            Self::Spaces => "spaces",
            Self::Gaps => "two or more spaces",
            Self::Gutters => "aligned columns",
            Self::None => "nothing",
        }
    }

    pub fn is_spaced(self) -> bool {
        matches!(self, Self::Spaces | Self::Gaps | Self::Gutters)
    }

    fn byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Comma => b',',
            Self::Pipe => b'|',
            // The unit separator, which text does not contain.
            Self::Spaces | Self::Gaps | Self::Gutters | Self::None => 0x1f,
        }
    }

    /// From Excel's `sep=;` line if there is one; else whichever makes the most table-like start.
    pub fn of(start: &[u8]) -> Self {
        let declared = start.strip_prefix(b"\"").unwrap_or(start).strip_prefix(b"sep=").and_then(<[u8]>::first);
        let declared = Self::ALL.into_iter().find(|delimiter| Some(&delimiter.byte()) == declared);
        let scored =
            Self::ALL.into_iter().map(|delimiter| (delimiter.score(&delimiter.first_records(start, 60)), delimiter));
        declared
            .or_else(|| scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1))
            .unwrap_or(Self::Comma)
    }

    /// Complete records from the start of a text.
    pub fn first_records(self, start: &[u8], most: usize) -> Vec<Record> {
        let mut records = Vec::new();
        let _enough = Splitter::new(self).feed(start, &mut |line, fields: Fields| {
            records
                .push(Record { line, cells: fields.iter().map(|cell| tidy(&String::from_utf8_lossy(cell))).collect() });
            if records.len() < most { Ok(()) } else { Err(Refusal(String::new())) }
        });
        records
    }

    /// Rewards even widths, cells that are values, and a header as wide as the rows; other delimiters left inside
    /// the cells count against.
    fn score(self, records: &[Record]) -> f64 {
        let rows: Vec<&[String]> = records
            .iter()
            .map(|record| &record.cells[..])
            .filter(|cells| cells.iter().any(|cell| !cell.is_empty()))
            .collect();
        let least = if self == Self::None { 1 } else { 2 };
        let Some(width) = super::layout::most_common(rows.iter().map(|row| row.len()).filter(|&width| width >= least))
        else {
            return 0.0;
        };
        let share = |test: &dyn Fn(&[String]) -> f64| rows.iter().map(|row| test(row)).sum::<f64>() / rows.len() as f64;
        let count = |row: &[String], wanted: Look| row.iter().filter(|cell| look(cell) == wanted).count();
        let values = share(&|row| count(row, Look::Value) as f64 / row.len() as f64);
        let is_header = |row: &&[String]| {
            row.len() == width && count(row, Look::Value) == 0 && count(row, Look::Word) >= least.min(width - 1).max(1)
        };
        let headed = rows.iter().take(if least == 1 { 1 } else { 20 }).any(is_header) && values > 0.0;
        let unsplit = |cell: &String| {
            let comma = cell.contains(',') && (self.is_spaced() || self == Self::None);
            look(cell) == Look::Word
                && (comma
                    || cell.contains([';', '|'])
                    || cell.split(' ').filter(|part| look(part) == Look::Value).count() > 1)
        };
        let handicap = match self {
            _ if self.is_spaced() && values == 0.0 => 1.0,
            Self::Gutters => 0.16,
            Self::Spaces | Self::Gaps => 0.15,
            Self::None => 0.3,
            _ => 0.0,
        };
        let even = share(&|row| (f64::from(row.len() == width) + f64::from(row.len() >= least)) / 2.0);
        let leftovers = share(&|row| f64::from(row.iter().any(unsplit))) * if self == Self::None { 1.0 } else { 0.35 };
        even + 0.5 * values + 0.6 * f64::from(headed) - leftovers - handicap
    }
}

/// One record's cells, end to end.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub bytes: &'a [u8],
    pub ends: &'a [usize],
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        self.ends.iter().scan(0, move |start, &end| Some(&self.bytes[std::mem::replace(start, end)..end]))
    }
}

pub trait Sink {
    /// A record, with the line on which it starts.
    fn push(&mut self, line: usize, fields: Fields) -> Result<(), Refusal>;

    /// A short cut for text with no quotation marks: takes its first line unsplit, if it can, and gives that line's length.
    fn take_line(&mut self, _line: usize, _text: &[u8], _separator: u8) -> Option<usize> {
        None
    }
}

impl<F: FnMut(usize, Fields) -> Result<(), Refusal>> Sink for F {
    fn push(&mut self, line: usize, fields: Fields) -> Result<(), Refusal> {
        self(line, fields)
    }
}

/// Splits text that arrives in parts. Lines must end in \n.
pub struct Splitter {
    delimiter: Delimiter,
    reader: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// How much of `bytes` and `ends` the unfinished record fills.
    filled: (usize, usize),
    /// The line on which the unfinished record starts, if there is one.
    line: Option<usize>,
    aligned: Aligned,
}

/// No real row is this long; without a bound, one stray quotation mark would copy the whole file.
const LONGEST_RECORD: usize = 1 << 24;

impl Splitter {
    pub fn new(delimiter: Delimiter) -> Self {
        let mut builder = csv_core::ReaderBuilder::new();
        builder.delimiter(delimiter.byte()).quoting(!delimiter.is_spaced());
        Self {
            delimiter,
            reader: builder.build(),
            bytes: vec![0; 1024],
            ends: vec![0; 64],
            filled: (0, 0),
            line: None,
            aligned: Aligned::default(),
        }
    }

    pub fn feed(&mut self, mut text: &[u8], sink: &mut impl Sink) -> Result<(), Refusal> {
        if self.delimiter == Delimiter::Gutters {
            self.aligned.find_gutters(text);
        }
        let is_plain = !self.delimiter.is_spaced() && memchr::memchr(b'"', text).is_none();
        while !text.is_empty() {
            if self.line.is_none() {
                while is_plain
                    && let Some(length) = sink.take_line(self.reader.line() as usize, text, self.delimiter.byte())
                {
                    self.reader.set_line(self.reader.line() + 1);
                    text = &text[length..];
                }
                let blank = text.iter().take_while(|&&byte| byte == b'\n').count();
                self.reader.set_line(self.reader.line() + blank as u64);
                text = &text[blank..];
                self.line = (!text.is_empty()).then_some(self.reader.line() as usize);
            }
            let Some(line) = self.line else { break };
            let (result, read, written, ended) =
                self.reader.read_record(text, &mut self.bytes[self.filled.0..], &mut self.ends[self.filled.1..]);
            (text, self.filled) = (&text[read..], (self.filled.0 + written, self.filled.1 + ended));
            match result {
                _ if self.filled.0.max(self.filled.1) >= LONGEST_RECORD => return Err(self.unfinished(line)),
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::Record => {
                    let mut fields = Fields { bytes: &self.bytes[..self.filled.0], ends: &self.ends[..self.filled.1] };
                    if self.delimiter.is_spaced() {
                        fields =
                            self.aligned.split(fields.bytes, if self.delimiter == Delimiter::Gaps { 2 } else { 1 });
                    }
                    (self.filled, self.line) = ((0, 0), None);
                    sink.push(line, fields)?;
                }
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
            }
        }
        Ok(())
    }

    fn unfinished(&self, line: usize) -> Refusal {
        Refusal(format!("Line {line} never ends: it opens a quotation mark that is not closed, or is far too long."))
    }

    pub fn finish(mut self, sink: &mut impl Sink) -> Result<(), Refusal> {
        self.feed(b"\n", sink)?;
        self.line.map_or(Ok(()), |line| Err(self.unfinished(line)))
    }
}

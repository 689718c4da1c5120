//! Records to a table: the part of reading that text files and workbooks share.

use super::cells::{Look, look};
use super::delimited::{Delimiter, Fields, Sink};
use super::footer::Foot;
use super::gathered::{Gathered, Seen, clean};
use super::kinds::{Habits, Survey};
use super::layout::{Layout, is_rule};
use super::{Import, KindChoice, Mark, Note, Options, Record, Refusal, within_limits};
use crate::data::Table;
use crate::numeric::display::{counted, listed, shortened};
use foldhash::HashSet;

/// How many of the first records settle the layout and how a large file's numbers are read.
pub const SAMPLE: usize = 200;
/// Up to this many rows every cell's text is kept, so nothing rests on the first rows alone.
const SMALL: usize = 5000;

pub struct Sheet<'a> {
    options: &'a Options,
    delimiter: Option<Delimiter>,
    layout: Layout,
    preview: Vec<Record>,
    columns: Vec<Gathered>,
    rows: usize,
    last_line: usize,
    after_blank: Option<usize>,
    last_full: usize,
    /// Lines that were padded, left out as ragged, skipped as repeated names, and that run on inside quotation marks.
    short: Vec<usize>,
    ragged: Vec<usize>,
    repeated: Vec<usize>,
    run_on: Vec<usize>,
    /// The line of another table's names, and the rows of ours before its title.
    second_table: Option<(usize, usize)>,
}

pub enum Outcome {
    Read(Box<Import>),
    /// Later rows contradict the first in these columns, so the file must be read again with their text kept.
    Again(Vec<usize>),
}

impl<'a> Sheet<'a> {
    pub fn new(
        start: &[Record],
        expected_rows: usize,
        delimiter: Option<Delimiter>,
        options: &'a Options,
        keep_text: &[usize],
    ) -> Result<Self, Refusal> {
        within_limits(
            0,
            start.iter().map(|record| record.cells.iter().filter(|cell| !cell.is_empty()).count()).max().unwrap_or(0),
        )?;
        let start: Vec<Record> = start
            .iter()
            .map(|record| Record {
                line: record.line,
                cells: record.cells.iter().map(|cell| clean(cell.as_bytes())).collect(),
            })
            .collect();
        let mut layout = Layout::of(&start, options.header)?;
        // Separators may run on past the table; a cell that far out makes its row ragged.
        let widest =
            start.iter().filter_map(|record| record.cells.iter().rposition(|cell| !cell.is_empty())).max().unwrap_or(0)
                + 1;
        layout.names.truncate(widest.max(super::MAX_COLUMNS));
        let mut sheet = Self {
            options,
            delimiter,
            columns: layout.names.iter().map(|_| Gathered::default()).collect(),
            last_line: layout.first_line,
            layout,
            preview: start.iter().take(30).cloned().collect(),
            rows: 0,
            after_blank: None,
            last_full: 0,
            short: Vec::new(),
            ragged: Vec::new(),
            repeated: Vec::new(),
            run_on: Vec::new(),
            second_table: None,
        };
        if expected_rows > SMALL {
            sheet.prepare_for_large(&start, expected_rows, keep_text);
        }
        Ok(sheet)
    }

    fn prepare_for_large(&mut self, start: &[Record], expected_rows: usize, keep_text: &[usize]) {
        let width = self.columns.len();
        let mut sample: Vec<Gathered> = (0..width).map(|_| Gathered::default()).collect();
        for record in start.iter().filter(|record| record.line >= self.layout.first_line && record.cells.len() <= width)
        {
            sample.iter_mut().zip(&record.cells).for_each(|(column, cell)| column.push(cell.as_bytes()));
        }
        let surveys = self.survey(sample);
        let habits = self.habits(&surveys);
        for (at, (column, survey)) in self.columns.iter_mut().zip(surveys).enumerate() {
            column.cells.reserve_exact(expected_rows.min(super::MAX_CELLS / width));
            if survey.kind == KindChoice::Number && !keep_text.contains(&at) {
                (column.quick, column.seen) = (Some(survey.mark(habits)), survey.seen);
            }
        }
    }

    /// A full row straight after the last needs no second look if it has a digit where the first value belongs.
    fn is_usual(&self, line: usize, first_value: Option<&[u8]>) -> bool {
        let has_digit = first_value.is_some_and(|cell| matches!(cell, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]));
        line == self.last_line + 1
            && self.second_table.is_none()
            && self.after_blank.is_none_or(|start| start + 2 < self.rows)
            && has_digit
    }

    fn first_valued(&self) -> usize {
        self.layout.valued.iter().position(|&valued| valued).unwrap_or(usize::MAX)
    }

    /// Whether a record is a row of this table.
    fn admits(&mut self, line: usize, fields: Fields) -> bool {
        if line < self.layout.first_line || self.second_table.is_some() || is_rule(fields.iter()) {
            return false;
        }
        let (width, given) = (self.columns.len(), fields.ends.len());
        let breaks = fields.bytes.iter().filter(|&&byte| byte == b'\n').count() * usize::from(self.delimiter.is_some());
        if line > self.last_line + 1 {
            self.after_blank = Some(self.rows);
        }
        self.last_line = line + breaks;
        let header = self.layout.header.as_ref().map_or(&[][..], |header| &header.cells);
        let repeats =
            given == header.len() && fields.iter().zip(header).all(|(cell, name)| cell.trim_ascii() == name.as_bytes());
        let since_blank =
            self.after_blank.map(|start| self.rows - start).filter(|&rows| rows <= 2 && self.options.footer.is_none());
        if since_blank.is_some_and(|titles| {
            (titles > 0 && self.last_full + titles < self.rows || !repeats) && self.holds_names(fields)
        }) {
            self.second_table =
                Some((line, if self.last_full + 1 < self.rows { self.last_full + 1 } else { self.rows }));
            return false;
        }
        if repeats && self.layout.valued.contains(&true) {
            self.repeated.push(line);
            return false;
        }
        // Between spaces, a short row that does not line up with the others could have its gap anywhere.
        let spaced = self.delimiter.is_some_and(Delimiter::is_spaced);
        if (spaced && given < width) || fields.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty()) {
            self.ragged.push(line);
            return false;
        }
        if breaks > 0
            && fields.iter().any(|cell| cell.split(|&byte| byte == b'\n').skip(1).any(|part| self.looks_like_row(part)))
        {
            self.run_on.push(line);
        }
        let alone = fields.iter().skip(1).all(<[u8]>::is_empty)
            && width > 1
            && self.after_blank.is_some_and(|start| start + 2 > self.rows);
        if given >= width && !alone {
            self.last_full = self.rows;
        } else if given < width {
            self.short.push(self.rows + 1);
        }
        true
    }

    fn looks_like_row(&self, text: &[u8]) -> bool {
        let records =
            self.delimiter.map(|delimiter| delimiter.first_records(&[text, b"\n"].concat(), 1)).unwrap_or_default();
        records.iter().any(|record| {
            record.cells.len() == self.columns.len() && record.cells.iter().any(|cell| look(cell) == Look::Value)
        })
    }

    /// Words, and no values, in at least two of the columns that hold values.
    fn holds_names(&self, fields: Fields) -> bool {
        let looks: Vec<Look> = fields
            .iter()
            .zip(&self.layout.valued)
            .filter(|(_, valued)| **valued)
            .map(|(cell, _)| look(&clean(cell)))
            .collect();
        let short = fields.iter().all(|cell| !super::cells::is_remark(&clean(cell)));
        short && !looks.contains(&Look::Value) && looks.iter().filter(|&&look| look == Look::Word).count() > 1
    }

    /// Unique names; an empty one is V and the column's number, or `row` for the first under a header.
    fn names(&self) -> Vec<String> {
        let given: HashSet<&String> = self.layout.names.iter().collect();
        let mut taken = HashSet::default();
        let unique = |(at, name): (usize, &String)| {
            let base = match name.as_str() {
                "" if at == 0 && self.layout.header.is_some() => "row".into(),
                "" => format!("V{}", at + 1),
                name => name.split_whitespace().collect::<Vec<_>>().join(" "),
            };
            let mut candidates = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
            candidates
                .find(|candidate| (candidate == name || !given.contains(candidate)) && taken.insert(candidate.clone()))
                .unwrap_or_default()
        };
        self.layout.names.iter().enumerate().map(unique).collect()
    }

    fn survey(&self, columns: Vec<Gathered>) -> Vec<Survey> {
        columns
            .into_iter()
            .zip(self.names())
            .map(|(column, name)| Survey::new(column, &name, self.options.kinds.get(&name).copied()))
            .collect()
    }

    /// With no proof in any column, 1,234 is a decimal only between semicolons. 1.234 is one unless it stands among
    /// whole hundreds, such as 950, in a file whose commas are free to be decimal marks.
    fn habits(&self, surveys: &[Survey]) -> Habits {
        let votes = |mark| surveys.iter().filter(|survey| survey.seen.mark() == Some(mark)).count();
        let overall = Seen { points: votes(Mark::Point), commas: votes(Mark::Comma), ..Seen::default() };
        let commas = surveys.iter().any(|survey| survey.seen.ambiguous.as_ref().is_some_and(|text| text.contains(',')));
        let (semicolons, thousands) = (
            self.delimiter == Some(Delimiter::Semicolon),
            surveys.iter().any(|survey| survey.seen.suggests_thousands()),
        );
        let is_continental =
            (commas && semicolons) || (thousands && !commas && self.delimiter != Some(Delimiter::Comma));
        let custom = if is_continental { Mark::Comma } else { Mark::Point };
        Habits {
            mark: self.options.decimal.or(overall.mark()).unwrap_or(custom),
            mark_given: self.options.decimal.is_some(),
            doubts_points: overall.mark().is_none() && (semicolons || thousands),
            day_first: self.options.day_first,
        }
    }

    fn take_back(&mut self, rows: usize) {
        self.columns.iter_mut().for_each(|column| (0..rows).for_each(|_| column.pop()));
        self.rows -= rows;
        self.short.retain(|&row| row <= self.rows);
    }

    /// Drops what follows the table, and gives the number of rows dropped as its foot.
    fn trim_foot(&mut self, notes: &mut Vec<Note>) -> usize {
        if let Some((line, rows)) = self.second_table {
            self.take_back(self.rows - rows);
            notes.push(Note::check(format!("Another table starts at line {line}. Only the first was read.")));
        }
        let foot = Foot {
            columns: &self.columns,
            valued: &self.layout.valued,
            after_blank: self.after_blank,
            last_full: self.last_full,
        };
        let rows = self.options.footer.unwrap_or_else(|| foot.rows()).min(self.rows);
        if rows > 0 {
            let (count, text) = (counted(rows, "row"), shortened(&foot.describe(self.rows - rows), 50));
            notes.push(Note::check(format!("Left out {count} at the foot, from “{text}”.")));
        }
        self.take_back(rows);
        rows
    }

    fn irregularities(&self) -> impl Iterator<Item = Note> {
        let places = |noun: &str, numbers: &[usize]| {
            format!("{noun}{} {}", if numbers.len() == 1 { "" } else { "s" }, listed(numbers))
        };
        let width = counted(self.columns.len(), "column");
        let notes = [
            (
                &self.ragged,
                Note::check(format!(
                    "Left out {}, whose cells cannot be matched to the {width}.",
                    places("line", &self.ragged)
                )),
            ),
            (
                &self.run_on,
                Note::check(format!(
                    "A quotation mark on {} runs on over what look like other rows.",
                    places("line", &self.run_on)
                )),
            ),
            (&self.short, Note::said(format!("Padded short {} with missing values.", places("row", &self.short)))),
            (&self.repeated, Note::said(format!("Skipped the names repeated on {}.", places("line", &self.repeated)))),
        ];
        notes.into_iter().filter(|(lines, _)| !lines.is_empty()).map(|(_, note)| note)
    }

    pub fn finish(mut self) -> Result<Outcome, Refusal> {
        let mut notes = std::mem::take(&mut self.layout.notes);
        let footer = self.trim_foot(&mut notes);
        notes.extend(self.irregularities());
        if self.rows == 0 || self.ragged.len() > self.rows {
            return Err(Refusal(match self.ragged.first() {
                Some(line) => format!(
                    "Most rows, from line {line} on, do not have one cell for each of the {}.",
                    counted(self.columns.len(), "column")
                ),
                None => "The file has no rows of data.".into(),
            }));
        }
        let gathered = std::mem::take(&mut self.columns);
        let mut surveys = self.survey(gathered);
        let habits = self.habits(&surveys);
        let misled = |survey: &Survey| {
            survey.gathered.quick.is_some_and(|mark| survey.kind != KindChoice::Number || mark != survey.mark(habits))
        };
        let again: Vec<usize> = (0..surveys.len()).filter(|&at| misled(&surveys[at])).collect();
        if !again.is_empty() {
            return Ok(Outcome::Again(again));
        }
        let (mut columns, mut renamed) = (Vec::new(), Vec::new());
        for (((survey, name), given), unit) in
            surveys.iter_mut().zip(self.names()).zip(&self.layout.names).zip(&self.layout.units)
        {
            if given.is_empty() && survey.is_empty() {
                continue;
            }
            let mut column = survey.column(&name, habits, &mut notes);
            // A long line under a name, such as a survey's question, describes the column.
            if !unit.is_empty() {
                *if unit.chars().count() > 20 || unit.ends_with('?') { &mut column.label } else { &mut column.unit } =
                    unit.clone();
            }
            renamed.extend(
                (self.layout.header.is_some() && !given.replace(' ', "").eq(&name.replace(' ', ""))).then_some(name),
            );
            columns.push(column);
        }
        within_limits(self.rows, columns.len())?;
        if !renamed.is_empty() {
            notes.push(Note::said(format!(
                "Columns with an empty or repeated name were named {}.",
                listed(renamed.iter().map(|name| format!("“{name}”")))
            )));
        }
        let spellings: indexmap::IndexSet<&String, foldhash::fast::FixedState> =
            surveys.iter().flat_map(|survey| &survey.missing_spellings).collect();
        if !spellings.is_empty() {
            notes.push(Note::said(format!(
                "Read {} as missing.",
                listed(spellings.iter().map(|text| format!("“{text}”")))
            )));
        }
        let reading = Options {
            delimiter: self.delimiter,
            decimal: Some(habits.mark),
            day_first: surveys.iter().find_map(|survey| survey.day_first),
            header: Some(self.layout.header.as_ref().map_or(0, |header| header.line)),
            footer: Some(footer),
            ..self.options.clone()
        };
        let (mut table, first_line) = (Table::new(columns), self.layout.first_line);
        if let Some(upright) =
            super::sideways::upright(&table).filter(|_| self.layout.header.is_none() && self.options.header.is_none())
        {
            table = upright;
            notes.retain(|note| note.text != super::layout::NO_NAMES);
            notes.push(Note::check("Each line was read as a variable, with its name first."));
        }
        Ok(Outcome::Read(Box::new(Import {
            table,
            notes,
            reading,
            sheets: Vec::new(),
            preview: self.preview,
            first_line,
        })))
    }
}

impl Sink for Sheet<'_> {
    #[inline]
    fn push(&mut self, line: usize, fields: Fields) -> Result<(), Refusal> {
        let is_whole = fields.ends.len() == self.columns.len() && memchr::memchr(b'\n', fields.bytes).is_none();
        if is_whole && self.is_usual(line, fields.iter().nth(self.first_valued())) {
            (self.last_line, self.last_full) = (line, self.rows);
        } else if !self.admits(line, fields) {
            return Ok(());
        }
        let mut cells = fields.iter();
        self.columns.iter_mut().for_each(|column| column.push(cells.next().unwrap_or_default()));
        self.rows += 1;
        within_limits(self.rows, self.columns.len())
    }

    /// Reading a number finds its end, so most of a large file is never searched for separators.
    /// A browser optimises a function only between calls, so this one, called for every line, must stay its own.
    #[inline(never)]
    fn take_line(&mut self, line: usize, text: &[u8], separator: u8) -> Option<usize> {
        let (width, mut rest) = (self.columns.len(), text);
        let first_value = match self.first_valued() {
            0 => Some(text),
            at => text.split(|&byte| byte == separator || byte == b'\n').take(width).nth(at),
        };
        if self.rows < SMALL || (self.rows + 1) * width > super::MAX_CELLS || !self.is_usual(line, first_value) {
            return None;
        }
        for at in 0..width {
            let Some(after) = self.columns[at].take(rest, separator, if at + 1 < width { separator } else { b'\n' })
            else {
                self.columns[..at].iter_mut().for_each(Gathered::pop);
                return None;
            };
            rest = after;
        }
        (self.last_line, self.last_full, self.rows) = (line, self.rows, self.rows + 1);
        Some(text.len() - rest.len())
    }
}

//! Where the table starts among titles, names and units, judged from the first records.

use super::cells::{Look, look};
use super::{Note, Record, Refusal, numbers};
use crate::numeric::display::{counted, listed, shortened};
use foldhash::{HashMap, HashSet};

#[derive(Clone, Debug)]
pub struct Layout {
    /// One for each column; some may be empty.
    pub names: Vec<String>,
    pub units: Vec<String>,
    /// Whether each column mostly holds numbers or dates.
    pub valued: Vec<bool>,
    pub header: Option<Record>,
    pub first_line: usize,
    pub notes: Vec<Note>,
}

pub const NO_NAMES: &str = "No row of names was found, so the columns are called V1, V2 and so on.";

/// Ties go to the larger.
pub fn most_common(values: impl IntoIterator<Item = usize>) -> Option<usize> {
    let mut counts = HashMap::default();
    values.into_iter().for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(value, count)| (count, value)).map(|(value, _)| value)
}

fn filled(record: &Record) -> usize {
    record.cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The width without empty cells at the end.
fn reach(record: &Record) -> usize {
    record.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// A blank line, or a ruled one such as `---|---`.
pub fn is_rule<'a>(cells: impl IntoIterator<Item = &'a [u8]>) -> bool {
    let ruled = |cell: &[u8]| cell.is_empty() || (cell.len() > 2 && cell.iter().all(|byte| b"-=_:+|` ".contains(byte)));
    cells.into_iter().all(|cell| ruled(cell.trim_ascii()))
}

fn is_year(text: &str) -> bool {
    text.parse::<u32>().is_ok_and(|year| (1800..=2100).contains(&year))
}

fn is_unit(text: &str) -> bool {
    let first = text.split(['/', ' ']).next().unwrap_or_default();
    text.starts_with(['(', '[']) || ["-", "%", "$", "€", "£"].contains(&first) || numbers::measure(first).is_some()
}

/// The first records, with what their columns mostly hold.
struct Start<'a> {
    rows: Vec<&'a Record>,
    width: usize,
    valued: Vec<bool>,
    /// Whether a column's values are themselves years.
    years: Vec<bool>,
}

impl<'a> Start<'a> {
    fn new(records: &'a [Record]) -> Self {
        let ruled =
            |record: &Record| is_rule(record.cells.iter().map(String::as_bytes)) || record.cells[0].starts_with("sep=");
        let rows: Vec<&Record> = records.iter().filter(|record| !ruled(record)).collect();
        let wide: Vec<&Record> = rows.iter().copied().filter(|row| filled(row) > 1).collect();
        let body = if wide.len() > 1 || rows.len() == wide.len() { &wide } else { &rows };
        let width = most_common(body.iter().map(|row| row.cells.len())).unwrap_or(1);
        let later = &body[body.len().saturating_sub(1).min(body.len() / 3 + 1).min(10)..];
        let count = |at: usize, test: &dyn Fn(&str) -> bool| {
            later.iter().filter(|row| row.cells.get(at).is_some_and(|cell| test(cell))).count()
        };
        let values = |at: usize| count(at, &|cell| look(cell) == Look::Value);
        let valued = (0..width).map(|at| values(at) > count(at, &|cell| look(cell) == Look::Word)).collect();
        let years = (0..width).map(|at| 2 * count(at, &is_year) > values(at)).collect();
        Self { rows, width, valued, years }
    }

    /// A row's cells in the columns that hold values.
    fn valued_cells(&self, row: &'a Record) -> impl Iterator<Item = (usize, &'a str)> {
        row.cells
            .iter()
            .map(String::as_str)
            .enumerate()
            .take(self.width)
            .filter(|(at, cell)| self.valued[*at] && look(cell) != Look::Blank)
    }

    /// Numbers that name columns: years above other values, or an even sequence such as 0, 1, 2 above uneven ones.
    fn has_numbers_as_names(&self, row: &'a Record) -> bool {
        let values = |row| self.valued_cells(row).filter(|(_, cell)| look(cell) == Look::Value).collect::<Vec<_>>();
        let is_sequence = |row| {
            let numbers: Vec<i64> = values(row).iter().map_while(|(_, cell)| cell.parse().ok()).collect();
            let steady = numbers.len() > 2
                && numbers.array_windows().all(|&[a, b]| b.wrapping_sub(a) == numbers[1].wrapping_sub(numbers[0]));
            steady && numbers[0] < numbers[1] && numbers.len() == values(row).len()
        };
        let own = values(row);
        let fractions_below = || {
            let below = self.rows.iter().filter(|other| other.line > row.line).flat_map(|other| values(other));
            let (all, whole) = below
                .fold((0, 0), |(all, whole), (_, cell)| (all + 1, whole + usize::from(cell.parse::<i64>().is_ok())));
            all > 5 && (4 * whole < all || own.len() > 5)
        };
        let dated = |cell: &str| numbers::read(cell).is_none();
        let years = own.iter().all(|(_, cell)| is_year(cell))
            && own.iter().any(|(at, _)| !self.years[*at])
            && self.are_headings(row, &own);
        let dates = own.iter().all(|(_, cell)| dated(cell))
            && self.rows.last().is_some_and(|last| own.len() > 1 && !values(last).iter().any(|(_, cell)| dated(cell)));
        let alone = own.len() == 1
            && self.valued_cells(row).count() == 1
            && row.line == self.rows[0].line
            && !self.valued.contains(&false);
        (years && !alone) || dates || (is_sequence(row) && fractions_below() && self.rows.len() > 3)
    }

    /// Whether numbers that could be years run like years, or else are unlike the values below them.
    fn are_headings(&self, row: &Record, cells: &[(usize, &str)]) -> bool {
        let value = |cell: &str| numbers::read(cell).map(|number| number.value(super::Mark::Point));
        let is_usual = |&(at, cell): &(usize, &str)| {
            let mut below =
                self.rows.iter().filter(|other| other.line > row.line).filter_map(|other| value(other.cells.get(at)?));
            below
                .any(|other| value(cell).is_some_and(|own| other.fract() == 0.0 && (0.6..1.6).contains(&(other / own))))
        };
        let is_close =
            |[(_, a), (_, b)]: &[(usize, &str); 2]| value(a).zip(value(b)).is_some_and(|(a, b)| (a - b).abs() <= 10.0);
        (cells.len() > 1 && cells.array_windows().all(is_close)) || !cells.iter().all(is_usual)
    }

    /// Words and true values among the valued columns.
    fn tally(&self, row: &'a Record) -> (usize, usize) {
        let (cells, words) = self
            .valued_cells(row)
            .fold((0, 0), |(cells, words), (_, cell)| (cells + 1, words + usize::from(look(cell) == Look::Word)));
        if cells > words && self.has_numbers_as_names(row) { (cells, 0) } else { (words, cells - words) }
    }

    fn is_data(&self, row: &'a Record) -> bool {
        let (words, values) = self.tally(row);
        values > words
    }

    /// Units or years that belong to the names above them.
    fn is_under_names(&self, row: &'a Record) -> bool {
        let (words, values) = self.tally(row);
        let labels =
            row.cells.iter().zip(&self.valued).filter(|(cell, valued)| !**valued && look(cell) == Look::Word).count();
        let units = self
            .valued_cells(row)
            .all(|(_, cell)| is_unit(cell) && !matches!(cell.as_bytes(), [b'(', b'A'..=b'Z', b')']));
        let words_differ = self.valued_cells(row).map(|(_, cell)| cell).collect::<HashSet<_>>().len() > 1;
        let only_signs = self.valued.contains(&true)
            && filled(row) + 1 >= self.width.max(2)
            && row.cells.iter().all(|cell| cell.is_empty() || is_unit(cell));
        values == 0 && (only_signs || words > 0 && (labels == 0 || words_differ || units))
    }

    /// The fullest row above the data. Of several, the last, unless it only gives units or years.
    fn header(&self) -> Result<Option<usize>, Refusal> {
        if !self.valued.contains(&true) {
            let usual =
                most_common(self.rows.iter().map(|row| filled(row)).filter(|&filled| filled >= self.width.min(2)))
                    .unwrap_or(1);
            return Ok(self
                .rows
                .iter()
                .position(|row| filled(row) >= usual.min(self.width - 1).max(self.width.min(2))));
        }
        // A line such as "Updated, 2021" can look like data, so the data starts below the last row of names near the top.
        let is_names = |at: &usize| {
            let (row, valued) = (self.rows[*at], self.valued.iter().filter(|&&valued| valued).count());
            let preamble =
                self.rows[..*at].iter().all(|above| filled(above) <= 2 && look(&above.cells[0]) != Look::Value);
            preamble
                && self.tally(row) == (valued, 0)
                && filled(row) >= self.width
                && (self.width > 2 || (valued == 2 || *at > 0 && self.rows[at - 1].line + 1 < row.line))
        };
        let from = (0..self.rows.len().saturating_sub(1).min(30)).rfind(is_names).unwrap_or(0);
        let is_first = |at: &usize| {
            self.is_data(self.rows[*at])
                && (filled(self.rows[*at]) > 1 || self.width == 1 || *at > 0 && filled(self.rows[at - 1]) > 1)
        };
        let data = (from..self.rows.len()).find(is_first).unwrap_or(self.rows.len());
        let is_named = |at: &usize| self.tally(self.rows[*at]).0 > 0 && !self.rows[*at].cells[0].starts_with("```");
        let above: Vec<usize> = (0..data).filter(is_named).collect();
        // A row may lack its first name, as when R writes row names.
        let fullness = |at: usize| filled(self.rows[at]).min(self.width);
        let Some(most) = above.iter().map(|&at| fullness(at)).max() else { return Ok(None) };
        let adds_to_names = |at: usize| {
            let row = self.rows[at];
            let units = row.cells.iter().filter(|cell| is_unit(cell) || is_year(cell)).count();
            let repeats = |row: &Record| row.cells.iter().collect::<HashSet<_>>().len() < row.cells.len();
            let follows = at > 0 && self.rows[at - 1].line + 1 == row.line && fullness(at - 1) == most;
            let under_good_names = || most > 2 && !repeats(self.rows[at - 1]);
            follows
                && (2 * units >= filled(row)
                    || repeats(row) && units > 0
                    || under_good_names()
                    || !self.is_under_names(row))
        };
        let Some(header) = above.into_iter().rfind(|&at| fullness(at) == most && !adds_to_names(at)) else {
            return Ok(None);
        };
        let (row, used) = (
            self.rows[header],
            most_common(self.rows[data.min(self.rows.len() - 1)..].iter().map(|row| reach(row))).unwrap_or(0),
        );
        if most < 2
            && used > 1
            && !row.cells[0].is_empty()
            && (used > 2 || row.cells.len() > 1 || row.cells[0].contains(' '))
        {
            return Ok(None);
        }
        if row.cells.len() + 1 < used && 2 * row.cells.len() >= used {
            return Err(Refusal(format!(
                "Line {} has {} but the rows below have {used} cells, so the names cannot be matched to the columns. \
                 If numbers contain the separator, put them in quotation marks.",
                row.line,
                counted(row.cells.len(), "name"),
            )));
        }
        Ok((row.cells.len() + 1 >= used).then_some(header))
    }

    /// Names that repeat take the group label above them, as in "Democrat Total".
    fn qualify(&self, names: &mut [String], header: usize) {
        let Some(groups) = header
            .checked_sub(1)
            .map(|above| self.rows[above])
            .filter(|row| filled(row) > 1 || row.cells[0].is_empty())
        else {
            return;
        };
        let (original, mut group) = (names.to_vec(), "");
        for (at, name) in names.iter_mut().enumerate() {
            let own = groups.cells.get(at).map_or("", String::as_str);
            group = if own.is_empty() { group } else { own };
            if name.is_empty() || original.iter().filter(|other| *other == name).count() > 1 {
                *name = format!("{} {name}", if name.is_empty() { own } else { group }).trim().into();
            }
        }
    }
}

impl Layout {
    /// `header` is a line from 1, or 0 for none.
    pub fn of(records: &[Record], header: Option<usize>) -> Result<Self, Refusal> {
        let start = Start::new(records);
        let rows = &start.rows;
        if rows.is_empty() {
            return Err(Refusal("The file is empty: there is no data in it.".into()));
        }
        let header = match header {
            None => start.header()?,
            Some(0) => None,
            Some(line) => Some(
                rows.iter()
                    .position(|row| row.line >= line)
                    .ok_or_else(|| Refusal(format!("There are no names on line {line}.")))?,
            ),
        };
        let mut first = header.map_or_else(
            || rows.iter().position(|row| filled(row) >= start.width.min(2)).unwrap_or(0),
            |header| header + 1,
        );
        let mut layout = Self {
            names: Vec::new(),
            units: Vec::new(),
            valued: start.valued.clone(),
            header: None,
            first_line: 0,
            notes: Vec::new(),
        };
        let titles = &rows[..header.unwrap_or(first)];
        if let Some(title) = titles.first() {
            let (lines, text) = (counted(titles.len(), "line"), shortened(title.cells.join(" ").trim(), 50));
            layout.notes.push(Note::said(format!("Skipped {lines} above the table, from “{text}”.")));
        }
        let mut width = start.width;
        if let Some(header) = header {
            layout.names = rows[header].cells.clone();
            let body = &rows[first..];
            let labels: HashSet<_> = body.iter().map(|row| &row.cells[0]).collect();
            if layout.names.len() + 1 == width && body.iter().any(|row| reach(row) == width) {
                if labels.len() < body.len() && start.valued[0] {
                    let (line, names) = (rows[header].line, counted(width - 1, "name"));
                    return Err(Refusal(format!(
                        "Line {line} has {names} but the rows below have {width} cells. Add the missing name."
                    )));
                }
                layout.names.insert(0, String::new());
                layout.notes.push(Note::check("There is one name fewer than columns, so the first column was taken as row names, as R writes them."));
            }
            start.qualify(&mut layout.names, header);
            width = layout.names.len().max(if layout.names.len() + 1 < width { width } else { 0 });
            layout.units.resize(width, String::new());
            while first + 1 < rows.len() && first <= header + 3 && start.is_under_names(rows[first]) {
                layout.take_units(rows[first]);
                first += 1;
            }
            layout.header = Some(rows[header].clone());
        } else {
            width = rows.iter().map(|row| row.cells.len()).filter(|&cells| cells == width).max().unwrap_or(width);
            layout.notes.push(Note::check(NO_NAMES));
        }
        let Some(row) = rows.get(first) else {
            return Err(Refusal("The file has column names but no rows of data.".into()));
        };
        layout.first_line = row.line;
        layout.names.resize(width, String::new());
        layout.units.resize(width, String::new());
        layout.valued.resize(width, false);
        Ok(layout)
    }

    fn take_units(&mut self, row: &Record) {
        for (unit, cell) in self
            .units
            .iter_mut()
            .zip(&row.cells)
            .filter(|(_, cell)| !matches!(cell.as_str(), "" | "-" | "[-]") && !cell.starts_with('{'))
        {
            let cell = if cell.starts_with(['(', '[']) { cell.trim_matches(['(', ')', '[', ']']) } else { cell };
            *unit = if unit.is_empty() { cell.into() } else { format!("{unit}, {cell}") };
        }
        let examples = listed(
            row.cells.iter().filter(|cell| !cell.is_empty()).take(3).map(|cell| format!("“{}”", shortened(cell, 20))),
        );
        self.notes.push(Note::check(format!("Line {} ({examples}) was taken as units, not data.", row.line)));
    }
}

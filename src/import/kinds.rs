//! Whether a column holds numbers, dates or labels, judged from all its cells.

use super::cells::{is_failed_number, is_missing, is_no_value, is_total};
use super::dates::{self, Dated};
use super::gathered::{Gathered, Seen, text_index};
use super::numbers::{self, Mark, Number};
use super::{KindChoice, Note};
use crate::data::{Column, Kind, categorize, date};
use crate::numeric::display::{self, counted, listed, shortened};

/// A column's cells, with each different text read as a number.
pub struct Survey {
    pub gathered: Gathered,
    texts: Vec<(String, usize)>,
    numbers: Vec<Option<Number>>,
    pub seen: Seen,
    pub kind: KindChoice,
    /// Day-first or not, if the column's dates depend on it.
    pub day_first: Option<bool>,
    pub missing_spellings: Vec<String>,
}

/// What the whole file, or the user, says where a column's own cells do not.
#[derive(Clone, Copy)]
pub struct Habits {
    pub mark: Mark,
    pub mark_given: bool,
    /// Whether the point in 1.234 may well be a thousands mark.
    pub doubts_points: bool,
    pub day_first: Option<bool>,
}

/// Among plain numbers, one with a footnote mark counts. With none, those that all have the same unit count.
fn read_numbers(texts: &[(String, usize)], has_plain: bool) -> Vec<Option<Number>> {
    let all =
        |read: fn(&str) -> Option<Number>| texts.iter().map(move |(text, cells)| read(text).filter(|_| *cells > 0));
    if has_plain || all(numbers::read).any(|number| number.is_some()) {
        return all(|text| numbers::read(text).or_else(|| numbers::read_flagged(text))).collect();
    }
    let mut units = all(numbers::read_measured).flatten().map(|number| number.unit);
    let is_one_unit = units.next().is_some_and(|first| units.all(|unit| unit == first));
    all(numbers::read_measured).map(|number| number.filter(|_| is_one_unit)).collect()
}

/// 2008-09, as a financial or school year is written.
fn is_year_span(text: &str) -> bool {
    let years = text.split_once(['-', '/']).filter(|(first, last)| (first.len(), last.len()) == (4, 2));
    years
        .and_then(|(first, last)| Some((first.parse::<u32>().ok()? + 1) % 100 == last.parse::<u32>().ok()?))
        .unwrap_or(false)
}

impl Survey {
    pub fn new(gathered: Gathered, name: &str, choice: Option<KindChoice>) -> Self {
        let texts = gathered.texts();
        let numbers = read_numbers(&texts, gathered.cells.iter().any(|cell| !cell.is_nan()));
        let seen = gathered.seen.clone();
        let mut survey = Self {
            gathered,
            texts,
            numbers,
            seen,
            kind: KindChoice::Category,
            day_first: None,
            missing_spellings: Vec::new(),
        };
        survey.kind = choice.unwrap_or_else(|| survey.judge(name));
        for ((text, cells), number) in
            survey.texts.iter().zip(&survey.numbers).filter(|_| survey.kind == KindChoice::Number)
        {
            number.iter().for_each(|number| survey.seen.add(text, number, *cells));
        }
        survey
    }

    /// Texts that are in use and stand for something, each with its count and whether it is a number.
    fn meaningful(&self) -> impl Iterator<Item = (&str, usize, bool)> {
        let all = self
            .texts
            .iter()
            .zip(&self.numbers)
            .map(|((text, cells), number)| (text.as_str(), *cells, number.is_some()));
        all.filter(|(text, cells, _)| *cells > 0 && !is_no_value(text) && !is_failed_number(text))
    }

    fn judge(&self, name: &str) -> KindChoice {
        let read_already = self.gathered.cells.len() - self.texts.iter().map(|(_, cells)| cells).sum::<usize>();
        let (mut numbers, mut different_numbers) = (read_already, read_already);
        let (mut words, mut different_words, mut dates, mut bands) = (0, 0, 0, 0);
        for (text, cells, is_number) in self.meaningful() {
            if is_number {
                (numbers, different_numbers) = (numbers + cells, different_numbers + 1);
                continue;
            }
            (words, different_words) = (words + cells, different_words + 1);
            dates += if dates::read(text).is_some() { cells } else { 0 };
            bands += if text.contains(|c: char| c.is_ascii_digit()) { cells } else { 0 };
        }
        let (all, share) = (numbers + words, numbers as f64 / (numbers + words) as f64);
        let digits_as_date =
            |(text, ..): (&str, usize, bool)| text.len() == 8 && text < "22" && dates::read_digits(text).is_some();
        if different_words > 1 && self.meaningful().all(|(text, ..)| is_year_span(text)) {
            return KindChoice::Category;
        }
        if dates > 0 && (10 * dates >= 9 * all || (dates + 1 == all && dates > 2)) {
            return KindChoice::Date;
        }
        if name.to_lowercase().contains("date") && read_already == 0 && all > 0 && self.meaningful().all(digits_as_date)
        {
            return KindChoice::Date;
        }
        // Labels that only look like numbers: 1, 2, 3+ is a short scale, and signs such as + and - are no gaps.
        let scale = bands > 1 && different_numbers <= 10 && bands > different_words;
        let signs = all == 0 && self.texts.iter().filter(|(text, cells)| *cells > 0 && !is_missing(text)).count() > 1;
        let few_words = share >= 0.9 || 10 * different_words <= different_numbers;
        let one_word = share > 0.5 && different_words <= 3 && different_numbers >= 2 * different_words;
        if !scale && !signs && (words == 0 || few_words || one_word) {
            KindChoice::Number
        } else {
            KindChoice::Category
        }
    }

    pub fn mark(&self, habits: Habits) -> Mark {
        self.seen.mark().filter(|_| !habits.mark_given).unwrap_or(habits.mark)
    }

    pub fn is_empty(&self) -> bool {
        self.texts.iter().filter(|(text, _)| text.is_empty()).map(|(_, cells)| cells).sum::<usize>()
            == self.gathered.cells.len()
    }

    pub fn column(&mut self, name: &str, habits: Habits, notes: &mut Vec<Note>) -> Column {
        let mut unit = "";
        let (kind, values): (Kind, Vec<f64>) = match self.kind {
            KindChoice::Number => {
                unit = self.describe_numbers(name, habits, notes);
                let mark = self.mark(habits);
                (
                    Kind::Number,
                    self.numbers
                        .iter()
                        .map(|number| number.as_ref().map_or(f64::NAN, |number| number.value(mark)))
                        .collect(),
                )
            }
            KindChoice::Date => (Kind::Date, self.dates(name, habits, notes)),
            KindChoice::Category => {
                let label = |(text, cells): &(String, usize)| {
                    if *cells == 0 || is_missing(text) { String::new() } else { text.clone() }
                };
                let (levels, codes) = categorize(&self.texts.iter().map(label).collect::<Vec<_>>());
                self.point_out_totals(name, notes);
                self.point_out_numbers(name, notes);
                (Kind::Category(levels.into()), codes)
            }
        };
        let lost = |at: usize| values[at].is_nan() && self.texts[at].1 > 0 && !self.texts[at].0.is_empty();
        let strays: Vec<bool> = (0..values.len()).map(|at| lost(at) && !is_no_value(&self.texts[at].0)).collect();
        self.missing_spellings =
            (0..values.len()).filter(|&at| lost(at) && !strays[at]).map(|at| self.texts[at].0.clone()).collect();
        if strays.contains(&true) {
            let rows = self.rows_holding(&strays);
            let examples =
                listed(rows.iter().map(|&(row, at)| format!("“{}” in row {row}", shortened(&self.texts[at].0, 24))));
            let (cells, what) = (counted(rows.len(), "cell"), kind.name());
            notes.push(Note::check(format!("{name} has {cells} with no {what}, read as missing: {examples}.")));
        }
        let mut cells = std::mem::take(&mut self.gathered.cells);
        if !values.is_empty() {
            cells.iter_mut().for_each(|cell| *cell = text_index(*cell).map_or(*cell, |at| values[at]));
        }
        cells.shrink_to_fit();
        Column { unit: unit.into(), ..Column::new(name, kind, cells) }
    }

    /// The id and text of each row whose text is marked.
    fn rows_holding(&self, marked: &[bool]) -> Vec<(u32, usize)> {
        (1..)
            .zip(&self.gathered.cells)
            .filter_map(|(row, &cell)| Some((row, text_index(cell).filter(|&at| marked[at])?)))
            .collect()
    }

    /// Says why a column that is mostly numbers was read as labels.
    fn point_out_numbers(&self, name: &str, notes: &mut Vec<Note>) {
        let (numbers, words): (Vec<_>, Vec<_>) = self.meaningful().partition(|(_, _, is_number)| *is_number);
        if !words.is_empty() && numbers.len() > words.len().max(5) {
            let examples = listed(words.iter().map(|(text, ..)| format!("“{}”", shortened(text, 24))));
            notes.push(Note::check(format!("{name} is mostly numbers, but was read as labels because of {examples}. The Data tab can change its kind.")));
        }
    }

    fn point_out_totals(&self, name: &str, notes: &mut Vec<Note>) {
        let marked: Vec<bool> = self
            .texts
            .iter()
            .map(|(text, cells)| *cells > 0 && text.len() < 30 && is_total(text) && text.to_lowercase().contains("tot"))
            .collect();
        if let Some(at) = marked.iter().position(|&marked| marked) {
            let doubtful_rows: Vec<u32> = self.rows_holding(&marked).into_iter().map(|(row, _)| row).collect();
            let (rows, label) = (counted(doubtful_rows.len(), "row"), &self.texts[at].0);
            notes.push(Note {
                doubtful_rows,
                ..Note::check(format!(
                    "{name} is “{label}” in {rows}, kept as data. A total does not belong in a regression."
                ))
            });
        }
    }

    /// Notes anything doubtful about how the numbers are written, and gives their unit.
    fn describe_numbers(&self, name: &str, habits: Habits, notes: &mut Vec<Note>) -> &'static str {
        let seen = &self.seen;
        let is_flagged = |(text, cells): &&(String, usize)| *cells > 0 && numbers::read_flagged(text).is_some();
        notes.extend(
            self.texts
                .iter()
                .find(is_flagged)
                .map(|(text, _)| Note::said(format!("In {name}, footnote marks as in “{text}” were dropped."))),
        );
        if seen.points > 0 && seen.commas > 0 {
            notes.push(Note::check(format!(
                "{name} has both decimal points and decimal commas. Each was read as a decimal mark."
            )));
        }
        let doubtful = seen
            .ambiguous
            .as_ref()
            .filter(|text| text.contains(',') || habits.mark == Mark::Comma || habits.doubts_points);
        if let Some(text) = doubtful.filter(|_| {
            seen.mark().is_none() && !habits.mark_given && !(habits.mark == Mark::Point && seen.units == ["$"])
        }) {
            let value = numbers::read(text).map_or(f64::NAN, |number| number.value(habits.mark));
            notes.push(Note::check(format!(
                "In {name}, “{text}” could be read two ways. It was read as {}.",
                display::plain(value)
            )));
        }
        let signs: Vec<&str> = seen.units.iter().copied().filter(|unit| !unit.is_empty()).collect();
        if signs.len() > 1 || (signs == ["%"] && seen.units.len() > 1) {
            let signs = listed(seen.units.iter().map(|&unit| if unit.is_empty() { "no sign" } else { unit }));
            notes.push(Note::check(format!(
                "{name} mixes numbers with {signs}. The signs were dropped and nothing was converted."
            )));
            return "";
        }
        signs.first().copied().unwrap_or_default()
    }

    fn dates(&mut self, name: &str, habits: Habits, notes: &mut Vec<Note>) -> Vec<f64> {
        let read = |(text, cells): &(String, usize)| {
            dates::read(text).or_else(|| dates::read_digits(text)).filter(|_| *cells > 0)
        };
        let read: Vec<Option<Dated>> = self.texts.iter().map(read).collect();
        let under = |day_first: bool| {
            read.iter().filter_map(|dated| dated.and_then(|dated| dated.value(day_first))).collect::<Vec<f64>>()
        };
        let Some(example) =
            read.iter().position(|dated| dated.is_some_and(|dated| dated.day_first != dated.month_first))
        else {
            return read.iter().map(|dated| dated.and_then(|dated| dated.day_first).unwrap_or(f64::NAN)).collect();
        };
        let (text, [by_day, by_month]) = (&self.texts[example].0, [true, false].map(under));
        // With no proof either way: first days of months, then the more even spacing, then the custom of the separator.
        let monthly = |days: &[f64]| days.iter().all(|&days| date::civil(days).2 == 1);
        let widest_gap = |days: &[f64]| days.array_windows().map(|[a, b]| (b - a).abs()).fold(0.0, f64::max);
        let guess = match () {
            () if by_day.len() != by_month.len() => by_day.len() > by_month.len(),
            () if by_day.len() > 2 && (monthly(&by_day) || monthly(&by_month)) => monthly(&by_day),
            () if 3.0 * widest_gap(&by_day) < widest_gap(&by_month) => true,
            () if 3.0 * widest_gap(&by_month) < widest_gap(&by_day) => false,
            () => !text.contains('/') || habits.mark == Mark::Comma,
        };
        let day_first = habits.day_first.unwrap_or(guess);
        if let Some(days) =
            read[example].and_then(|dated| dated.value(day_first)).filter(|_| by_day.len() == by_month.len())
        {
            let (year, month, day) = date::civil(days);
            let text = format!(
                "In {name}, “{text}” could be read two ways. It was read as {day} {} {year}.",
                date::MONTHS[month as usize - 1]
            );
            notes.push(Note { check: habits.day_first.is_none(), ..Note::said(text) });
        }
        self.day_first = Some(day_first);
        read.iter().map(|dated| dated.and_then(|dated| dated.value(day_first)).unwrap_or(f64::NAN)).collect()
    }
}

const TYPED: Habits = Habits { mark: Mark::Point, mark_given: false, doubts_points: false, day_first: None };

/// A number typed into a cell. 1,234 could be read two ways, so it is none.
pub fn read_number(text: &str) -> Option<f64> {
    numbers::read(text)
        .filter(|number| !(number.is_ambiguous() && text.contains(',')))
        .map(|number| number.value(Mark::Point))
}

/// Why [`read_number`] refused what was typed for `label`.
pub fn not_a_number(label: &str, text: &str) -> String {
    if numbers::read(text).is_none() {
        return format!("{label} must be a number, such as 1250.5, and “{text}” is not one.");
    }
    format!("{label}: “{text}” can be read two ways. Write {}, or {}.", text.replace(',', ""), text.replace(',', "."))
}

/// A date typed into a cell. 03/04/2020 could be read two ways, so it is none.
pub fn read_date(text: &str) -> Option<f64> {
    match dates::read(text)? {
        Dated { day_first: Some(a), month_first: Some(b) } => (a == b).then_some(a),
        dated => dated.day_first.or(dated.month_first),
    }
}

/// Texts read as one column, of a given kind or of whichever they look like.
pub fn convert(name: &str, texts: impl IntoIterator<Item = String>, kind: Option<KindChoice>) -> Column {
    let mut gathered = Gathered::default();
    texts.into_iter().for_each(|text| gathered.push(text.as_bytes()));
    Survey::new(gathered, name, kind).column(name, TYPED, &mut Vec::new())
}

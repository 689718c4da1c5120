//! A preview of the file as it stands, with the choices that turned it into a table.

use super::column::kind_choice;
use crate::document::{Change, Source};
use crate::import::{Delimiter, Mark, Options};
use crate::numeric::display::{self, shortened};
use crate::screen::Subject;
use crate::view::{Action, Block, Card, Cell, Control, Grid, Input, Row, Target};

const MOST_COLUMNS: usize = 40;

/// A list in which each (label, value) reads the file again with `set` applied.
fn choice<T: PartialEq + Clone>(
    label: &str,
    chosen: Option<T>,
    values: impl IntoIterator<Item = (String, T)>,
    set: impl Fn(T) -> Options,
) -> Option<Control> {
    let (chosen, values): (T, Vec<_>) = (chosen?, values.into_iter().collect());
    let options =
        values.iter().map(|(label, value)| Action::new(label, [Change::Reread(set(value.clone()))])).collect();
    Some(Control::list(label, options, values.iter().position(|(_, value)| *value == chosen)?))
}

fn preview(subject: Subject) -> Block {
    let import = subject.import;
    let width = import.preview.iter().map(|record| record.cells.len()).max().unwrap_or(0).min(MOST_COLUMNS);
    let row = |record: &crate::import::Record| {
        let role = match record.line {
            line if Some(line) == import.reading.header => "names",
            line if line < import.first_line => "skipped",
            _ => "data",
        };
        let cells = (0..width)
            .map(|at| Cell::from(shortened(record.cells.get(at).map_or("", String::as_str), 28)).flag(role == "names"));
        Row { muted: role == "skipped", ..Row::new(format!("{} · {role}", record.line), cells) }
    };
    let shown = import.preview.iter().take_while(|record| record.line < import.first_line + 6);
    let head = std::iter::once("Line".to_string()).chain((1..=width).map(|at| at.to_string()));
    Grid { wordy: true, ..Grid::new("The file’s first lines", head, shown.map(row)) }.into()
}

pub fn card(subject: Subject) -> Option<Card> {
    let (Source::File(_, given), import) = (&subject.document.source, subject.import) else { return None };
    import.preview.first()?;
    let (reading, given) = (&import.reading, || given.clone());
    let lines = import.preview.iter().map(|record| (format!("Line {}", record.line), record.line));
    let sheets = import.sheets.iter().map(|sheet| (sheet.clone(), sheet.clone()));
    let sheet =
        choice("Sheet", reading.sheet.clone(), sheets, |sheet| Options { sheet: Some(sheet), ..Options::default() });
    let controls = [
        choice(
            "Separator",
            reading.delimiter,
            Delimiter::ALL.map(|delimiter| (display::capitalized(delimiter.name()), delimiter)),
            |delimiter| Options { delimiter: Some(delimiter), ..given() },
        ),
        choice(
            "Decimal mark",
            reading.decimal,
            [("Point (1.5)".into(), Mark::Point), ("Comma (1,5)".into(), Mark::Comma)],
            |mark| Options { decimal: Some(mark), ..given() },
        ),
        choice("Dates", reading.day_first, [("Day first".into(), true), ("Month first".into(), false)], |first| {
            Options { day_first: Some(first), ..given() }
        }),
        choice("Names", reading.header, [("None".into(), 0)].into_iter().chain(lines), |line| Options {
            header: Some(line),
            ..given()
        }),
        Some(Control::field(
            "Rows to skip at the foot",
            &reading.footer.unwrap_or(0).to_string(),
            Target::FooterRows(given()),
            Input::Short,
        )),
    ];
    let kind = |column: &crate::data::Column| {
        kind_choice(&shortened(&column.name, 20), column, |kind| {
            let mut options = given();
            options.kinds.insert(column.name.clone(), kind);
            Change::Reread(options)
        })
    };
    let content = || {
        let kinds = import.table.columns.iter().take(MOST_COLUMNS).map(kind).collect();
        vec![
            Block::Controls(controls.into_iter().flatten().collect()),
            preview(subject),
            Block::Heading("Column kinds".into()),
            Block::Controls(kinds),
        ]
    };
    let is_at_risk =
        !subject.document.edits.is_empty() && (import.sheets.len() > 1 || subject.settings().is_open("reading"));
    let warning = is_at_risk.then(|| {
        Block::Aside(
            "Another sheet, separator or row of names starts afresh, without your edits. Undo brings them back.".into(),
        )
    });
    let fold = Block::folded(subject.settings(), "reading", "How the file was read", content);
    let sheet = sheet.filter(|_| import.sheets.len() > 1).map(|sheet| Block::Controls(vec![sheet]));
    Some(Card::new("reading", "", sheet.into_iter().chain([fold]).chain(warning).collect()).wide())
}

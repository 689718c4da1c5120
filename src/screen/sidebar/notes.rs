//! What the reader decided, and what looks wrong in the data.

use crate::data::{Column, near_duplicates};
use crate::document::{Change, Edit, Source, Tab};
use crate::numeric::display::{self, counted, listed};
use crate::screen::Subject;
use crate::view::{Action, Block, Tone};

/// Offers to take names that were typed into a new sheet's first row.
fn names_in_first_row(subject: Subject) -> Option<Block> {
    let table = Some(subject.table).filter(|table| subject.document.source == Source::Blank && table.rows() > 1)?;
    let is_number = |column: &Column, value: &f64| crate::import::read_number(&column.text(*value)).is_some();
    let is_headed = |column: &&Column| {
        column.is_category()
            && !is_number(column, &column.values[0])
            && column.values[1..].iter().any(|value| is_number(column, value))
    };
    table.columns.iter().find(is_headed)?;
    let named = table
        .columns
        .iter()
        .map(|column| (column, column.text(column.values[0])))
        .filter(|(column, name)| column.is_category() && !name.is_empty() && *name != column.name);
    let mut edits = vec![Edit::DeleteRows(vec![table.ids[0]])];
    edits.extend(
        table
            .columns
            .iter()
            .filter(is_headed)
            .map(|column| Edit::Kind { column: column.name.clone(), kind: crate::import::KindChoice::Number }),
    );
    edits.extend(named.map(|(column, name)| Edit::Rename { column: column.name.clone(), name }));
    let action = Action::new("Use as names", edits.into_iter().map(Change::Edit));
    Some(Block::Notice(Tone::Caution, "The first row holds words above numbers.".into(), vec![action]))
}

/// What was decided while reading the file. Doubts come first.
pub fn notes(subject: Subject) -> Vec<Block> {
    let (import, table) = (subject.import, subject.table);
    let mut blocks = Vec::from_iter(names_in_first_row(subject));
    for column in table
        .columns
        .iter()
        .filter(|column| {
            subject.document.example().is_none()
                || import.table.column(&column.name).is_none_or(|own| own.levels() != column.levels())
        })
        .filter(|column| column.formula.is_none() && column.levels().is_some_and(|levels| levels.len() <= 2000))
    {
        if let groups @ [_, ..] = &near_duplicates(column)[..] {
            let spellings = listed(
                groups
                    .iter()
                    .map(|group| group.iter().map(|label| format!("“{label}”")).collect::<Vec<_>>().join(" / ")),
            );
            let text = format!("{} has labels that differ only by case or spaces: {spellings}.", column.name);
            blocks.push(Block::Notice(
                Tone::Caution,
                text,
                vec![Action::edit("Merge them", Edit::Merge(column.name.clone()))],
            ));
        }
    }
    for note in import.notes.iter().filter(|note| note.check) {
        let rows: Vec<_> = note.doubtful_rows.iter().copied().filter(|&row| table.position(row).is_some()).collect();
        if rows.len() == note.doubtful_rows.len() {
            let delete = (!rows.is_empty())
                .then(|| Action::edit(format!("Delete {}", counted(rows.len(), "row")), Edit::DeleteRows(rows)));
            blocks.push(Block::Notice(Tone::Caution, note.text.clone(), Vec::from_iter(delete)));
        }
    }
    if let Source::File(..) = subject.document.source {
        let reading = &import.reading;
        let separator = reading
            .delimiter
            .filter(|&delimiter| delimiter != crate::import::Delimiter::None)
            .map(|delimiter| format!("separated by {}", delimiter.name()));
        let mark = (reading.decimal == Some(crate::import::Mark::Comma)).then(|| "decimal commas".into());
        let names = reading.header.filter(|&line| line > 0).map(|line| format!("names on line {line}"));
        let how: Vec<String> = [separator, mark, names].into_iter().flatten().collect();
        let how = (!how.is_empty()).then(|| format!("{}.", display::capitalized(&how.join(", "))));
        let said: Vec<String> = how
            .into_iter()
            .chain(import.notes.iter().filter(|note| !note.check).map(|note| note.text.clone()))
            .collect();
        if !import.preview.is_empty() {
            let preview =
                Action::new("See how it was read", [Change::tab(Tab::Data), Change::Fold("reading".into(), true)]);
            blocks.push(Block::Notice(Tone::Neutral, said.join(" "), vec![preview]));
        }
    }
    if blocks.len() > 3 {
        let rest = blocks.split_off(2);
        blocks.push(Block::folded(subject.settings(), "notes", counted(rest.len(), "more note"), || rest));
    }
    blocks
}

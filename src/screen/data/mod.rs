//! The Data tab: the sheet, the chosen column, new columns, and how the file was read.

mod column;
mod reading;

use super::{Scene, Subject, sidebar};
use crate::document::{Change, Edit, key};
use crate::formula::{evaluate, quoted};
use crate::numeric::{display, sample};
use crate::screen::Problem;
use crate::view::{Action, Block, Card, Control, Input, Sheet, SheetColumn};

/// Rows and columns sent at a time: more than a screen holds.
const WINDOW: (usize, usize) = (80, 24);

/// The column that the rows are sorted by, and whether ascending.
fn sorting(subject: Subject<'_>) -> Option<(&crate::data::Column, bool)> {
    let (sign, name) = subject.settings().get(key::SORT).split_at_checked(1)?;
    Some((subject.table.column(name)?, sign == "+"))
}

/// The positions of the rows that pass the filter, sorted. Sorting changes only this view, never lags or time order.
pub fn listed(subject: Subject) -> Vec<u32> {
    let rows = subject.filtered().map_or_else(|_| subject.table.positions(), |rows| rows.used);
    let Some((column, ascending)) = sorting(subject) else { return rows };
    let keys = rows.iter().map(|&row| column.values[row as usize] * if ascending { 1.0 } else { -1.0 });
    sample::order(keys).into_iter().map(|at| rows[at]).collect()
}

fn sheet(subject: Subject, rows: &[u32], corner: (usize, usize)) -> Sheet {
    let (table, sorting) = (subject.table, sorting(subject));
    let corner =
        (corner.0.min(rows.len().saturating_sub(WINDOW.0)), corner.1.min(table.columns.len().saturating_sub(WINDOW.1)));
    let columns = &table.columns[corner.1..table.columns.len().min(corner.1 + WINDOW.1)];
    let head = |column: &crate::data::Column| SheetColumn {
        name: column.name.clone(),
        detail: match (&column.formula, column.unit.as_str()) {
            (Some(formula), _) => format!("= {formula}"),
            (None, "") => column.kind.name().into(),
            (None, unit) => unit.into(),
        },
        numeric: !column.is_category(),
        computed: column.formula.is_some(),
        chosen: column::chosen(subject).is_some_and(|chosen| chosen.name == column.name),
        ascending: sorting.filter(|(sorted, _)| sorted.name == column.name).map(|(_, ascending)| ascending),
    };
    let row = |&position: &u32| {
        let id = table.ids[position as usize];
        (
            id,
            subject.document.excluded.contains(&id),
            columns.iter().map(|column| column.text(column.values[position as usize])).collect(),
        )
    };
    Sheet {
        size: (rows.len(), table.columns.len()),
        corner,
        columns: columns.iter().map(head).collect(),
        rows: rows[corner.0..].iter().take(WINDOW.0).map(row).collect(),
        chosen: table.names().position(|name| name == subject.settings().get(key::COLUMN)).unwrap_or(0),
        next_id: table.next_id(),
        free_name: table.free_name("new"),
        in_order: sorting.is_none() && rows.len() == table.rows(),
    }
}

/// A form for a computed column, with starting points and a look at its first values.
fn new_column(subject: Subject, scene: Option<&Scene>) -> Card {
    let (settings, table) = (subject.settings(), subject.table);
    let numeric = column::chosen(subject)
        .filter(|column| !column.is_category())
        .or(table.columns.iter().find(|column| !column.is_category()));
    let (name, mean) = numeric.map_or(("x", 0.0), |column| (&column.name, column.values.summary().mean));
    let (x, middle) = (quoted(name), display::plain(crate::numeric::finite(mean).unwrap_or(0.0).round()));
    let starts = [
        ("Log", format!("log_{name}"), format!("log({x})")),
        ("Lag", format!("lag_{name}"), format!("lag({x}, 1)")),
        ("Difference", format!("diff_{name}"), format!("diff({x})")),
        ("Condition", format!("high_{name}"), format!("ifelse({x} > {middle}, 1, 0)")),
        ("Bins", format!("{name}_bin"), format!("cut({x}, 4)")),
        ("Row number", "t".into(), "row()".into()),
    ];
    let start = |(label, name, formula): (&str, String, String)| {
        Action::new(label, [Change::set(key::NAME, table.free_name(&name)), Change::set(key::EXPRESSION, formula)])
    };
    let (formula, fallback) = (settings.get(key::EXPRESSION).trim(), table.free_name("new"));
    let name = Some(settings.get(key::NAME).trim()).filter(|name| !name.is_empty()).unwrap_or(&fallback);
    let (edit, preview) = match evaluate(formula, table) {
        _ if table.column(name).is_some() => (None, Block::alert(format!("There is already a column named “{name}”."))),
        _ if formula.is_empty() => (
            Some(Edit::AddColumn(name.into())),
            Block::Aside("With no formula, the column starts empty for you to type in.".into()),
        ),
        Ok(column) => {
            let shown = |&value: &f64| if value.is_finite() { column.brief(value) } else { "missing".into() };
            let first: Vec<String> = column.values.iter().take(5).map(shown).collect();
            let missing = display::counted(table.rows() - column.values.summary().count, "row");
            (
                Some(Edit::Compute { name: name.into(), formula: formula.into() }),
                Block::Aside(format!("It starts {}. No value in {missing}.", first.join("; "))),
            )
        }
        Err(mistake) => (None, Problem::in_text(mistake, formula, |text| Change::set(key::EXPRESSION, text)).into()),
    };
    let changes = edit.map(|edit| {
        [
            Change::Edit(edit),
            Change::set(key::NAME, ""),
            Change::set(key::EXPRESSION, ""),
            Change::set(key::COLUMN, name),
        ]
    });
    let form = vec![
        Control::setting(settings, "Its name", key::NAME, &fallback, Input::Short),
        Control::setting(settings, "Formula", key::EXPRESSION, format!("{x} / 100"), Input::Code),
        Control::Primary(Action::new("Add column", changes.into_iter().flatten())),
    ];
    let mut blocks = vec![Block::Controls(form), preview, Block::buttons(starts.map(start))];
    blocks.extend(scene.map(|scene| Block::buttons(super::fit::save_actions(scene))));
    Card::new("new", "New column", blocks)
}

pub fn cards(subject: Subject, scene: Option<&Scene>, rows: &[u32], corner: (usize, usize)) -> Vec<Card> {
    let hidden = subject.table.rows() - rows.len();
    let start = "Type the first value, then Tab to go right or Enter to go down; or paste cells. Name the columns under Column settings.";
    let mut controls = vec![sidebar::filter_field(subject)];
    controls.extend((subject.document.source == crate::document::Source::Blank).then(|| Control::Note(start.into())));
    controls.extend((hidden > 0).then(|| Control::Note(format!("{} hidden", display::counted(hidden, "row")))));
    let sheet =
        Card::new("sheet", "", vec![Block::Controls(controls), Block::Sheet(sheet(subject, rows, corner))]).wide();
    [reading::card(subject), Some(sheet), column::card(subject), Some(new_column(subject, scene))]
        .into_iter()
        .flatten()
        .collect()
}

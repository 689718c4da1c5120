//! The chosen column's name, label, unit, kind and levels.

use crate::data::Column;
use crate::document::{Change, Edit, key};
use crate::import::KindChoice;
use crate::screen::Subject;
use crate::view::{Action, Block, Card, Cell, Control, Grid, Input, Row, Target};

pub fn chosen(subject: Subject<'_>) -> Option<&Column> {
    subject.table.column(subject.settings().get(key::COLUMN)).or(subject.table.columns.first())
}

pub fn kind_choice(label: &str, column: &Column, change: impl Fn(KindChoice) -> Change) -> Control {
    let kinds = [("Number", KindChoice::Number), ("Category", KindChoice::Category), ("Date", KindChoice::Date)];
    let chosen = kinds.iter().position(|(name, _)| name.eq_ignore_ascii_case(column.kind.name())).unwrap_or_default();
    Control::list(label, kinds.map(|(name, kind)| Action::new(name, [change(kind)])).into(), chosen)
}

fn levels(subject: Subject, column: &Column, levels: &[String]) -> Vec<Block> {
    let (range, pages) = Block::pages(subject.settings(), levels.len(), 12);
    let counts = column.frequencies(&subject.table.positions());
    let order = |label: &str, first: Vec<String>| {
        Cell::doing(Action::edit(label, Edit::Order { column: column.name.clone(), first }))
    };
    let row = |at: usize| {
        let moves = match at {
            0 => [Cell::default(), "reference".into()],
            _ if column.formula.is_some() || at > 500 => Default::default(),
            _ => [
                order("Move up", [&levels[..at - 1], &levels[at..=at]].concat()),
                order("Make reference", vec![levels[at].clone()]),
            ],
        };
        Row::new(&levels[at], [Cell::count(counts[at])].into_iter().chain(moves))
    };
    [Some(Grid::new("Levels", ["Level", "Rows", "Order", "Reference"], range.map(row)).into()), pages]
        .into_iter()
        .flatten()
        .collect()
}

pub fn card(subject: Subject) -> Option<Card> {
    let column = chosen(subject)?;
    let name = || column.name.clone();
    let about = vec![
        Control::field("Name", &column.name, Target::Name(name()), Input::Short),
        Control::field("Label", &column.label, Target::Label(name()), Input::Long),
        Control::field("Unit", &column.unit, Target::Unit(name()), Input::Short),
    ];
    let kind = match &column.formula {
        Some(formula) => Control::field("Computed as", formula, Target::Formula(name()), Input::Code),
        None => kind_choice("Kind", column, |kind| Change::Edit(Edit::Kind { column: name(), kind })),
    };
    let choose = Control::names("Column", key::COLUMN, &column.name, subject.table.names());
    let delete = Control::Button(Action::edit("Delete column", Edit::DeleteColumn(name())));
    let mut blocks = vec![Block::Controls(vec![choose, kind, delete]), Block::Controls(about)];
    blocks.extend(column.levels().into_iter().flat_map(|own| levels(subject, column, &own)));
    Some(Card::new("column", "Column settings", blocks))
}

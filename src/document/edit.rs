//! Changes to the data. The source is never altered: edits are replayed on it.

use crate::data::{Column, Kind, RowId, Table, categorize, near_duplicates};
use crate::formula::{Rows, evaluate, parse};
use crate::import::{KindChoice, convert, is_missing, read_date, read_number, within_limits};
use crate::model::{Effort, Model};

use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// A dragged point's new values.
    Move {
        row: RowId,
        cells: Vec<(String, f64)>,
    },
    AddPoint(Vec<(String, f64)>),
    /// Typed or pasted cells, from this row and column on. The table grows to reach and hold them.
    Type {
        row: RowId,
        column: String,
        block: Vec<Vec<String>>,
    },
    DeleteRows(Vec<RowId>),
    /// Puts the rows in ascending order of a column, and numbers them afresh.
    Arrange(String),
    AddColumn(String),
    DeleteColumn(String),
    Rename {
        column: String,
        name: String,
    },
    Label {
        column: String,
        label: String,
    },
    Unit {
        column: String,
        unit: String,
    },
    Kind {
        column: String,
        kind: KindChoice,
    },
    /// These levels come first, in this order. The very first is the reference.
    Order {
        column: String,
        first: Vec<String>,
    },
    /// Joins labels that differ only by case or spaces.
    Merge(String),
    /// Adds a column that follows an expression, or changes such a column's expression.
    Compute {
        name: String,
        formula: String,
    },
    /// Adds a column from the model as it stands; later changes leave it alone.
    Save {
        name: String,
        what: Saved,
        model: String,
        filter: String,
        excluded: Vec<RowId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Saved {
    Fitted,
    Residuals,
}

type Outcome<T = ()> = Result<T, String>;

fn find<'a>(table: &'a mut Table, name: &str) -> Outcome<&'a mut Column> {
    let at = table.columns.iter().position(|column| column.name == name).ok_or_else(|| table.no_such_column(name))?;
    Ok(&mut table.columns[at])
}

fn typed_in(column: &mut Column) -> Outcome<&mut Column> {
    match &column.formula {
        Some(formula) => {
            Err(format!("{} is computed as {formula}. Change that formula, or the columns it uses.", column.name))
        }
        None => Ok(column),
    }
}

fn position(table: &Table, row: RowId) -> Outcome<usize> {
    table.position(row).ok_or_else(|| format!("There is no row {row}."))
}

fn new_name(table: &Table, name: &str) -> Outcome<String> {
    match name.trim() {
        "" => Err("A column needs a name.".into()),
        name if name.contains(char::is_control) => Err("A name cannot contain a line break or a tab.".into()),
        name if table.column(name).is_some() => Err(format!("There is already a column named “{name}”.")),
        name => Ok(name.into()),
    }
}

fn grow(table: &mut Table, rows: usize, columns: usize) -> Outcome {
    let (rows, columns) = (rows.max(table.rows()), columns.max(table.columns.len()));
    within_limits(rows, columns).map_err(|refusal| refusal.0)?;
    if rows > table.rows() {
        table.ids = Rc::new(table.ids.iter().copied().chain(table.next_id()..).take(rows).collect());
        let padded =
            |column: &Column| column.values.iter().copied().chain(std::iter::repeat(f64::NAN)).take(rows).collect();
        table.columns.iter_mut().for_each(|column| column.values = padded(column));
    }
    while table.columns.len() < columns {
        table
            .columns
            .push(Column::number(table.free_name(&format!("V{}", table.columns.len() + 1)), vec![f64::NAN; rows]));
    }
    Ok(())
}

fn add(table: &mut Table, column: Column) -> Outcome {
    within_limits(table.rows(), table.columns.len() + 1).map_err(|refusal| refusal.0)?;
    table.columns.push(Column { name: new_name(table, &column.name)?, ..column });
    Ok(())
}

fn place(table: &mut Table, at: usize, cells: &[(String, f64)]) -> Outcome {
    for (name, value) in cells {
        let column = typed_in(find(table, name)?)?;
        if column.levels().is_some_and(|levels| !(0.0..levels.len() as f64).contains(value) || value.fract() != 0.0) {
            return Err(format!("{name} holds labels, so a point cannot be placed along it."));
        }
        let mut values = column.values.to_vec();
        values[at] = *value;
        column.values = values.into();
    }
    Ok(())
}

/// Writes texts into a column. An empty column takes its kind from them; any other must be able to hold them.
fn write(column: &mut Column, cells: &[(usize, &str)], ids: &[RowId]) -> Outcome {
    if column.values.summary().count == 0 && column.kind == Kind::Number {
        column.kind = convert("", cells.iter().map(|(_, text)| text.to_string()), None).kind;
    }
    if let Some(old) = column.levels() {
        let labels =
            old.iter().map(String::as_str).chain(cells.iter().map(|(_, text)| *text).filter(|text| !is_missing(text)));
        let mut levels = categorize(&labels.collect::<Vec<_>>()).0;
        // An order that was chosen stays, and new labels join its end.
        if categorize(&old).0[..] != old[..] {
            let place = |level: &String| old.iter().position(|known| known == level).map_or(f64::NAN, |at| at as f64);
            levels = crate::numeric::sample::order(levels.iter().map(place))
                .into_iter()
                .map(|at| levels[at].clone())
                .collect();
        }
        let codes: Vec<f64> = old
            .iter()
            .map(|known| levels.iter().position(|level| level == known).map_or(f64::NAN, |at| at as f64))
            .collect();
        *column = column.recoded(levels, &codes);
    }
    let mut values = column.values.to_vec();
    for &(at, text) in cells {
        let (value, example) = match &column.kind {
            _ if is_missing(text) => (Some(f64::NAN), ""),
            Kind::Category(levels) => (levels.iter().position(|level| level == text).map(|code| code as f64), ""),
            Kind::Date => (read_date(text), "2021-02-25"),
            _ => (read_number(text), "1234.5"),
        };
        let (name, kind) = (&column.name, column.kind.name());
        values[at] = value.ok_or_else(|| {
            format!("Row {} was not changed: “{text}” is not a clear {kind}. Write it like {example}, or make {name} a category first.", ids[at])
        })?;
    }
    column.values = values.into();
    Ok(())
}

fn type_block(table: &mut Table, row: RowId, column: &str, block: &[Vec<String>]) -> Outcome {
    let top = row
        .checked_sub(table.next_id())
        .map_or_else(|| position(table, row), |beyond| Ok(table.rows().saturating_add(beyond as usize)))?;
    let left = table.names().position(|name| name == column).ok_or_else(|| table.no_such_column(column))?;
    let width = block.iter().map(Vec::len).max().unwrap_or(0);
    grow(table, top.saturating_add(block.len()), left + width)?;
    for (offset, column) in table.columns[left..left + width].iter_mut().enumerate() {
        let cells: Vec<(usize, &str)> =
            (top..).zip(block).filter_map(|(at, row)| Some((at, row.get(offset)?.trim()))).collect();
        write(typed_in(column)?, &cells, &table.ids)?;
    }
    Ok(())
}

fn change_kind(column: &Column, kind: KindChoice) -> Outcome<Column> {
    let changed = match (kind, &column.kind) {
        (KindChoice::Category, _) => return Ok(column.as_category()),
        (KindChoice::Number, Kind::Date) => Column::number("", column.values.clone()),
        _ => convert("", column.values.iter().map(|&value| column.text(value)), Some(kind)),
    };
    if changed.values.summary().count == 0 && column.values.summary().count > 0 {
        return Err(format!("No cell of {} can be read as a {}.", column.name, changed.kind.name()));
    }
    Ok(Column { kind: changed.kind, values: changed.values, ..column.clone() })
}

fn merge(column: &Column) -> Column {
    let (groups, old) = (near_duplicates(column), column.levels().unwrap_or_default());
    let spelling =
        |level: &String| groups.iter().find(|group| group.contains(level)).map_or(level, |group| &group[0]).clone();
    let levels: Vec<String> = old.iter().filter(|&level| spelling(level) == *level).cloned().collect();
    let code = |level| levels.iter().position(|kept| *kept == spelling(level)).map_or(f64::NAN, |at| at as f64);
    column.recoded(levels.clone(), &old.iter().map(code).collect::<Vec<_>>())
}

/// Works out the computed columns again, each from the columns before it.
fn recompute(table: &mut Table) -> Outcome {
    for at in 0..table.columns.len() {
        let Some(formula) = table.columns[at].formula.clone() else { continue };
        let earlier = Table { columns: table.columns[..at].to_vec(), ids: table.ids.clone() };
        let column = &mut table.columns[at];
        let value = evaluate(&formula, &earlier)
            .map_err(|mistake| format!("{} is computed as {formula}. {mistake}", column.name))?;
        let kind = if value.kind == Kind::Logical { Kind::Number } else { value.kind };
        *column = Column { kind, ..column.with(value.values.map(|x| if x.is_finite() { x } else { f64::NAN })) };
    }
    Ok(())
}

impl Edit {
    pub fn is_of_point(&self) -> bool {
        matches!(self, Self::Move { .. } | Self::AddPoint(_))
    }

    /// Makes an edit that moves or adds a point, and leaves computed columns as they are.
    pub fn place_point(&self, table: &mut Table) -> Outcome<()> {
        match self {
            Self::Move { row, cells } => place(table, position(table, *row)?, cells),
            Self::AddPoint(cells) => {
                grow(table, table.rows() + 1, 0).and_then(|()| place(table, table.rows() - 1, cells))
            }
            _ => Ok(()),
        }
    }

    /// The edited table, or why the edit cannot be made.
    pub async fn apply(&self, table: &Table) -> Outcome<Table> {
        let mut edited = table.clone();
        let table = &mut edited;
        match self {
            Self::Move { .. } | Self::AddPoint(_) => self.place_point(table)?,
            Self::Type { row, column, block } => type_block(table, *row, column, block)?,
            Self::DeleteRows(rows) => {
                let gone: foldhash::HashSet<RowId> = rows.iter().copied().collect();
                let kept: Vec<u32> =
                    table.positions().into_iter().filter(|&at| !gone.contains(&table.ids[at as usize])).collect();
                table.columns.iter_mut().for_each(|column| column.values = column.values.at(&kept).into());
                table.ids = Rc::new(kept.iter().map(|&at| table.ids[at as usize]).collect());
            }
            Self::Arrange(name) => {
                let order: Vec<u32> = crate::numeric::sample::order(find(table, name)?.values.iter().copied())
                    .into_iter()
                    .map(|at| at as u32)
                    .collect();
                *table = Table::new(table.columns.iter().map(|column| column.with(column.values.at(&order))).collect());
            }
            Self::AddColumn(name) => add(table, Column::number(name, vec![f64::NAN; table.rows()]))?,
            Self::DeleteColumn(_) if table.columns.len() == 1 => {
                return Err("A table needs at least one column.".into());
            }
            Self::DeleteColumn(name) => table.columns.retain(|column| column.name != *name),
            Self::Rename { column, name } => {
                let name = new_name(table, name)?;
                for formula in table.columns.iter_mut().filter_map(|other| other.formula.as_mut()) {
                    *formula =
                        parse(formula).map_or_else(|_| formula.clone(), |expr| expr.renamed(formula, column, &name));
                }
                find(table, column)?.name = name;
            }
            Self::Label { column, label } => find(table, column)?.label = label.trim().into(),
            Self::Unit { column, unit } => find(table, column)?.unit = unit.trim().into(),
            Self::Kind { column, kind } => typed_in(find(table, column)?)
                .and_then(|column| change_kind(column, *kind).map(|changed| *column = changed))?,
            Self::Order { column, first } => match typed_in(find(table, column)?)? {
                column if column.is_category() => *column = column.reordered(first),
                _ => return Err(format!("{column} is not a category, so it has no levels to order.")),
            },
            Self::Merge(column) => typed_in(find(table, column)?)
                .map(|column| *column = if column.is_category() { merge(column) } else { column.clone() })?,
            Self::Compute { name, formula } => match find(table, name) {
                Ok(Column { formula: Some(own), .. }) => *own = formula.clone(),
                _ => add(table, Column { formula: Some(formula.clone()), ..Column::number(name, Vec::new()) })?,
            },
            Self::Save { name, what, model, filter, excluded } => {
                let rows = Rows::filtered(table, filter).map_err(|mistake| mistake.message)?.excluding(table, excluded);
                let fitted = Model::new(model, table, rows, Effort::Full).await.map_err(|mistake| mistake.message)?;
                let (values, label) = match what {
                    Saved::Fitted => (fitted.predicted(), "fitted value"),
                    Saved::Residuals => (fitted.spread(fitted.residuals.clone()), "residual"),
                };
                let (label, unit) =
                    (format!("{label} of {}", fitted.design.response.name), fitted.design.response.unit.clone());
                add(table, Column { label, unit, ..Column::number(name, values) })?;
            }
        }
        recompute(table)?;
        Ok(edited)
    }
}

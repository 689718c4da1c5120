//! Stata's .dta files, with their variable labels, value labels and date formats.

use super::cells::tidy;
use super::{Import, Note, Refusal, within_limits};
use crate::data::{Column, Kind, Table, categorize, date};
use crate::numeric::display::listed;
use crate::numeric::pace::pause;
use dta::stata::dta::{
    dta_reader::DtaReader, long_string_table::LongStringTable, value::Value, value_label::ValueLabelSet,
};
use dta::stata::dta::{value_label_table::ValueLabelTable, variable::Variable};
use indexmap::IndexSet;
use std::io::Cursor;

fn damaged(error: impl std::fmt::Display) -> Refusal {
    Refusal(format!("This Stata file is damaged or cut short ({error})."))
}

/// Numbers, or positions among a string variable's texts.
#[derive(Clone, Default)]
struct Cells {
    values: Vec<f64>,
    texts: IndexSet<String, foldhash::fast::FixedState>,
}

impl Cells {
    fn push(&mut self, value: &Value, long_text: impl Fn(&dta::stata::dta::long_string_ref::LongStringRef) -> String) {
        let mut text = |text: &str| {
            Some(self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0) as f64)
        };
        let value = match value {
            Value::Byte(value) => value.present().map(f64::from),
            Value::Int(value) => value.present().map(f64::from),
            Value::Long(value) => value.present().map(f64::from),
            Value::Float(value) => value.present().map(f64::from),
            Value::Double(value) => value.present(),
            Value::String(value) => text(value),
            Value::LongStringRef(reference) => text(&long_text(reference)),
        };
        self.values.push(value.unwrap_or(f64::NAN));
    }
}

/// Stata counts days, milliseconds, weeks, months, quarters or half-years from 1960.
fn as_days(format: &str) -> Option<fn(f64) -> f64> {
    const FROM_1960: f64 = 3653.0;
    fn period(count: f64, per_year: f64) -> f64 {
        let (year, month) = (1960.0 + count.div_euclid(per_year), count.rem_euclid(per_year) * 12.0 / per_year);
        date::days(year as i32, month as i32 + 1, 1).filter(|_| !count.is_nan()).unwrap_or(f64::NAN)
    }
    Some(match format.trim_start_matches(['%', '-']).as_bytes() {
        [b'd', ..] | [b't', b'd', ..] => |days| days - FROM_1960,
        [b't', b'c' | b'C', ..] => |milliseconds| milliseconds / 86_400_000.0 - FROM_1960,
        [b't', b'w', ..] => |weeks| period(weeks.div_euclid(52.0), 1.0) + 7.0 * weeks.rem_euclid(52.0),
        [b't', b'm', ..] => |months| period(months, 12.0),
        [b't', b'q', ..] => |quarters| period(quarters, 4.0),
        [b't', b'h', ..] => |halves| period(halves, 2.0),
        _ => return None,
    })
}

/// A category in the order of its codes; none if the labels only annotate a few values of a quantity.
fn labelled(column: &Column, labels: &ValueLabelSet) -> Option<Column> {
    let distinct = column.distinct();
    let label =
        |value: f64| labels.label_for(value as i32).filter(|label| value.fract() == 0.0 && !label.trim().is_empty());
    if 2 * distinct.iter().filter(|&&value| label(value).is_some()).count() <= distinct.len() {
        return None;
    }
    let mut levels = IndexSet::<String>::new();
    for &value in &distinct {
        let text = label(value).map_or_else(|| column.text(value), tidy);
        levels.insert(if levels.contains(&text) { format!("{text} ({})", column.text(value)) } else { text });
    }
    Some(Column { kind: Kind::Category(levels.into_iter().collect()), ..column.with_levels_at(&distinct) })
}

fn column(variable: &Variable, cells: Cells, labels: Option<&ValueLabelSet>) -> Column {
    let column = Column { label: tidy(variable.label()), ..Column::number(tidy(variable.name()), cells.values) };
    if !cells.texts.is_empty() {
        let (levels, codes) = categorize(&cells.texts.iter().map(|text| tidy(text)).collect::<Vec<_>>());
        return column.recoded(levels, &codes);
    }
    if let Some(days) = as_days(variable.format()) {
        return Column { kind: Kind::Date, ..column.with(column.values.map(days)) };
    }
    labels.and_then(|labels| labelled(&column, labels)).unwrap_or(column)
}

pub async fn read(bytes: &[u8]) -> Result<Import, Refusal> {
    let records = || {
        let mut notes = DtaReader::new().from_reader(Cursor::new(bytes)).read_header()?.read_schema()?;
        notes.skip_to_end()?;
        notes.into_record_reader()
    };
    let mut reader = records().map_err(damaged)?;
    let (variables, encoding) = (reader.schema().variables().to_vec(), reader.encoding());
    let rows = usize::try_from(reader.header().observation_count()).unwrap_or(usize::MAX);
    within_limits(rows, variables.len())?;
    if rows == 0 || variables.is_empty() {
        return Err(Refusal("The Stata file has no rows of data.".into()));
    }
    // Long strings and value labels come after the rows.
    let (mut long_strings, mut labels) = (LongStringTable::for_reading(), ValueLabelTable::new());
    let mut rest = records()
        .and_then(|mut rows| rows.skip_to_end().and_then(|()| rows.into_long_string_reader()))
        .map_err(damaged)?;
    rest.read_remaining_into(&mut long_strings).map_err(damaged)?;
    rest.into_value_label_reader().and_then(|mut rest| rest.read_remaining_into(&mut labels)).map_err(damaged)?;
    let long_text = |reference: &_| {
        long_strings.get(reference).and_then(|text| Some(text.data_str(encoding)?.into_owned())).unwrap_or_default()
    };
    let mut cells = vec![Cells::default(); variables.len()];
    for row in 0.. {
        let Some(record) = reader.read_record().map_err(damaged)? else { break };
        cells.iter_mut().zip(record.values()).for_each(|(cells, value)| cells.push(value, long_text));
        if row % 4096 == 0 {
            pause("Reading", row, rows).await;
        }
    }
    let (mut table, mut partly_labelled) = (Table::with_rows(Vec::new(), rows), Vec::new());
    for (variable, cells) in variables.iter().zip(cells) {
        let labels = labels.get(variable.value_label_name());
        let column = column(variable, cells, labels);
        partly_labelled.extend(labels.filter(|_| column.kind == Kind::Number).map(|_| column.name.clone()));
        table.columns.push(Column { name: table.free_name(&column.name), ..column });
    }
    let note = format!(
        "Only a few values of {} have labels, so they stay numbers. Those may be codes for missing.",
        listed(&partly_labelled)
    );
    Ok(Import {
        table,
        notes: Vec::from_iter((!partly_labelled.is_empty()).then(|| Note::check(note))),
        ..Import::default()
    })
}

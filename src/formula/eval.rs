//! The value of an expression on a table. A constant is a column of one cell.

use super::{Expr, Mistake, Node, parse, quoted};
use crate::data::{Column, Kind, Table, Values, nearest};
use crate::numeric::display;

const CHAINED: [&str; 8] = ["+", "-", "*", "/", "^", "%%", "&", "|"];

pub type Evaluated = Result<Column, Mistake>;

/// What expressions such as `scale(x)` learnt from the data, so that new cases are encoded the same way.
#[derive(Clone, Debug, Default)]
pub struct Memory(Vec<(String, Vec<f64>)>);

pub struct Evaluator<'a> {
    pub(super) table: &'a Table,
    pub memory: Memory,
    /// The table holds new cases, with a column for each of the model's inputs.
    new_cases: bool,
}

/// A computed column or a filter.
pub fn evaluate(text: &str, table: &Table) -> Evaluated {
    let column = parse(text).and_then(|expr| Evaluator::new(table).column(&expr));
    column.map_err(|mistake| mistake.or_unquoted_name(text, table.names()))
}

/// What a name stands for where no column has it.
pub fn named_constant(name: &str) -> Option<Column> {
    match name {
        "pi" => Some(constant(Kind::Number, std::f64::consts::PI)),
        "T" | "F" => Some(constant(Kind::Logical, f64::from(name == "T"))),
        _ => None,
    }
}

pub(super) fn constant(kind: Kind, value: f64) -> Column {
    Column::new("", kind, vec![value])
}

/// The cell of a row, or the only cell of a constant.
pub(super) fn cell(values: &[f64], row: usize) -> f64 {
    values[if values.len() == 1 { 0 } else { row }]
}

/// Combines two columns row by row; the result is missing where either is.
pub(super) fn zip(a: &[f64], b: &[f64], combine: impl Fn(f64, f64) -> f64) -> Values {
    let both = |a: f64, b: f64| if a.is_nan() | b.is_nan() { f64::NAN } else { combine(a, b) };
    match (a, b) {
        (_, &[b]) => a.iter().map(|&a| both(a, b)).collect(),
        (&[a], _) => b.iter().map(|&b| both(a, b)).collect(),
        _ => a.iter().zip(b).map(|(&a, &b)| both(a, b)).collect(),
    }
}

/// All that stands to the left of an operator, the operator, and its right side.
type Step<'a> = (&'a Expr, &'static str, &'a Expr);

/// a + b + c + … leans left and may be thousands deep, so it is worked through as a first operand and a list of steps.
pub(super) fn unchained<'a>(mut expr: &'a Expr, operators: &[&str]) -> (&'a Expr, Vec<Step<'a>>) {
    let mut steps: Vec<Step> = Vec::new();
    while let Node::Infix(left, operator, right) = &expr.node
        && operators.contains(operator)
    {
        steps.push((left, operator, right));
        expr = left;
    }
    steps.reverse();
    (expr, steps)
}

impl<'a> Evaluator<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, memory: Memory::default(), new_cases: false }
    }

    pub fn for_new_cases(table: &'a Table, memory: &Memory) -> Self {
        Self { table, memory: memory.clone(), new_cases: true }
    }

    /// The same on a changed table. Only what was learnt before new cases came still holds there.
    pub(super) fn on<'b>(&self, table: &'b Table) -> Evaluator<'b> {
        if self.new_cases { Evaluator::for_new_cases(table, &self.memory) } else { Evaluator::new(table) }
    }

    pub(super) fn in_every_row(&self, value: Column) -> Column {
        match value.values.len() {
            rows if rows == self.table.rows() => value,
            _ => value.with(vec![value.values[0]; self.table.rows()]),
        }
    }

    /// A cell for every row, named after the expression.
    pub fn column(&mut self, expr: &Expr) -> Evaluated {
        let column = self.value(expr).map(|value| self.in_every_row(value))?;
        Ok(if expr.bare().as_name().is_some() {
            column
        } else {
            Column::new(expr.bare().title(), column.kind, column.values)
        })
    }

    pub(super) fn remember(&mut self, expr: &Expr, learn: impl FnOnce() -> Vec<f64>) -> Vec<f64> {
        let (Memory(learnt), text) = (&mut self.memory, expr.to_string());
        let at = learnt.iter().position(|(own, _)| *own == text).unwrap_or(learnt.len());
        if at == learnt.len() {
            learnt.push((text, learn()));
        }
        learnt[at].1.clone()
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Evaluated {
        let mistake = |message: &str| Err(Mistake::at(&expr.span, message));
        match &expr.node {
            Node::Number(value) => Ok(constant(Kind::Number, *value)),
            Node::Text(text) => Ok(constant(Kind::Category([text.clone()].into()), 0.0)),
            Node::Keyword(".") => mistake("A dot, meaning every other column, works only as a term of a model."),
            Node::Keyword("NA") => Ok(constant(Kind::Number, f64::NAN)),
            Node::Keyword(word) => Ok(constant(Kind::Logical, f64::from(*word == "TRUE"))),
            Node::Name(name) => self.lookup(name, expr),
            Node::Call(..) if self.new_cases && expr.looks_across_rows() => self.lookup(&expr.title(), expr),
            Node::Call(function, arguments) => self.call(expr, function, arguments),
            Node::Group(inner) => self.value(inner),
            Node::Prefix("!", inner) => Ok(Column::new("", Kind::Logical, self.condition(inner)?.map(|x| 1.0 - x))),
            Node::Prefix(sign, inner) => {
                let sign = if *sign == "-" { -1.0 } else { 1.0 };
                Ok(Column::number("", self.numbers(inner)?.map(|x| sign * x)))
            }
            Node::Infix(_, "~" | ":" | ",", _) => mistake("This is not something that can be worked out for each row."),
            Node::Infix(left, "%in%", list) => {
                let mut found = Values::from(vec![0.0]);
                for item in if matches!(list.as_call(), Some(("c", _))) { list.children() } else { vec![&**list] } {
                    found = zip(&found, &self.compare(left, "==", item)?, f64::max);
                }
                Ok(Column::new("", Kind::Logical, found.map(|x| f64::from(x == 1.0))))
            }
            Node::Infix(_, operator, _) if CHAINED.contains(operator) => self.chain(expr),
            Node::Infix(left, operator, right) => {
                Ok(Column::new("", Kind::Logical, self.compare(left, operator, right)?))
            }
        }
    }

    fn lookup(&self, name: &str, expr: &Expr) -> Evaluated {
        match self.table.column(name) {
            Some(column) => Ok(column.clone()),
            None => named_constant(name).ok_or_else(|| {
                let lagged = name.strip_prefix("L.").filter(|rest| self.table.column(rest).is_some());
                let is_trend = ["t", "time", "trend"].contains(&name.to_lowercase().as_str());
                if let Some(fix) = lagged.map(|rest| format!("lag({rest})")).or(is_trend.then(|| "row()".into())) {
                    let what = if is_trend { "a time trend" } else { "a lag" };
                    let message = format!("{} For {what}, write {fix}.", self.table.no_such_column(name));
                    return Mistake::at(&expr.span, message).with_fix(Some(fix));
                }
                let fix = nearest(name, self.table.names()).map(quoted);
                Mistake::at(&expr.span, self.table.no_such_column(name)).with_fix(fix)
            }),
        }
    }

    pub(super) fn numeric(&mut self, expr: &Expr) -> Evaluated {
        as_numbers(self.value(expr)?, expr)
    }

    pub(super) fn numbers(&mut self, expr: &Expr) -> Result<Values, Mistake> {
        Ok(self.numeric(expr)?.values)
    }

    /// 1 where true and 0 where false.
    pub fn condition(&mut self, expr: &Expr) -> Result<Values, Mistake> {
        as_condition(&self.value(expr)?, expr)
    }

    fn chain(&mut self, expr: &Expr) -> Evaluated {
        let (first, steps) = unchained(expr, &CHAINED);
        let first = self.value(first)?;
        steps.into_iter().try_fold(first, |so_far, (left, operator, right)| match operator {
            "&" | "|" => Ok(logic(&as_condition(&so_far, left)?, operator, &self.condition(right)?)),
            _ => Ok(arithmetic(&as_numbers(so_far, left)?, operator, &self.numeric(right)?)),
        })
    }

    fn compare(&mut self, left: &Expr, operator: &str, right: &Expr) -> Result<Values, Mistake> {
        let (a, b) = (self.value(left)?, self.operand_against(left, right)?);
        let (a, b) = (dated(a.clone(), &b, left)?, dated(b, &a, right)?);
        if matches!(a.kind, Kind::Category(_)) || matches!(b.kind, Kind::Category(_)) {
            return compare_labels((left, &a), operator, (right, &b));
        }
        let [less, same, more] = match operator {
            "!=" => [true, false, true],
            _ => ['<', '=', '>'].map(|sign| operator.contains(sign)),
        };
        if matches!(&left.node, Node::Infix(_, "<" | "<=" | ">" | ">=", _)) {
            return Err(Mistake::at(
                &(left.span.start..right.span.end),
                "Join two comparisons with &, as in x > 1 & x < 5.",
            ));
        }
        let [less, same, more] = [less, same, more].map(f64::from);
        Ok(zip(&a.values, &b.values, move |a, b| {
            if a < b {
                less
            } else if a > b {
                more
            } else {
                same
            }
        }))
    }

    /// The right side of a comparison, where an unknown name may be a label that lacks its quotation marks.
    fn operand_against(&mut self, left: &Expr, right: &Expr) -> Evaluated {
        self.value(right).map_err(|mistake| {
            let levels = self.value(left).ok().and_then(|column| column.levels()).unwrap_or_default();
            match levels.iter().find(|level| Some(level.as_str()) == right.as_name()) {
                Some(level) => Mistake::at(&right.span, format!("Put the label {level} in quotation marks."))
                    .with_fix(Some(Expr::from(Node::Text(level.clone())).to_string())),
                None => mistake,
            }
        })
    }
}

/// Text compared with dates is a date.
fn dated(column: Column, other: &Column, expr: &Expr) -> Evaluated {
    if other.kind != Kind::Date || column.kind == Kind::Date {
        return Ok(column);
    }
    let days = match &expr.node {
        Node::Text(text) => crate::import::read_date(text),
        _ if expr.names().is_empty() => None,
        _ => return Ok(column),
    };
    let days = days.ok_or_else(|| Mistake::at(&expr.span, "Write a date in quotation marks, as \"2021-02-25\"."))?;
    Ok(constant(Kind::Date, days))
}

fn compare_labels(left: (&Expr, &Column), operator: &str, right: (&Expr, &Column)) -> Result<Values, Mistake> {
    let [a, b] = [left.1, right.1].map(Column::as_category);
    let [a_levels, b_levels] = [&a, &b].map(|column| column.levels().unwrap_or_default());
    if !["=", "==", "!="].contains(&operator) {
        let span = left.0.span.start..right.0.span.end;
        return Err(Mistake::at(&span, "Labels have no size: compare them with == or !=."));
    }
    for ((typed, own), (column, levels)) in
        [((left.0, &a_levels), (right.0, &b_levels)), ((right.0, &b_levels), (left.0, &a_levels))]
    {
        if let (Node::Text(_) | Node::Number(_), [label]) = (&typed.node, &own[..])
            && !levels.contains(label)
        {
            let message = format!("{column} has no value “{label}”. It has {}.", display::listed(levels.iter()));
            let near = nearest(label, levels.iter().map(String::as_str));
            return Err(Mistake::at(&typed.span, message)
                .with_fix(near.map(|near| Expr::from(Node::Text(near.into())).to_string())));
        }
    }
    let equal = operator != "!=";
    Ok(zip(&a.values, &b.values, |a, b| f64::from((a_levels[a as usize] == b_levels[b as usize]) == equal)))
}

pub(super) fn as_numbers(column: Column, expr: &Expr) -> Evaluated {
    if let Kind::Category(_) = column.kind {
        return Err(Mistake::at(&expr.span, format!("A number is needed here, but {expr} holds labels.")));
    }
    Ok(column)
}

fn as_condition(column: &Column, expr: &Expr) -> Result<Values, Mistake> {
    if let Kind::Category(levels) = &column.kind {
        let example = Expr::from(Node::Text(levels.first().cloned().unwrap_or_default()));
        return Err(Mistake::at(&expr.span, format!("A condition is needed here, such as {expr} == {example}.")));
    }
    Ok(zip(&column.values, &[0.0], |x, zero| if x == zero { 0.0 } else { 1.0 }))
}

/// FALSE & NA is FALSE, and TRUE | NA is TRUE.
fn logic(a: &Values, operator: &str, b: &Values) -> Column {
    let decisive = f64::from(operator == "|");
    let decide = |(row, &x)| if cell(a, row) == decisive || cell(b, row) == decisive { decisive } else { x };
    Column::new("", Kind::Logical, Values::from_iter(zip(a, b, |_, _| 1.0 - decisive).iter().enumerate().map(decide)))
}

pub(super) fn arithmetic(left: &Column, operator: &str, right: &Column) -> Column {
    let (a, b) = (&left.values, &right.values);
    let values = match operator {
        "+" => zip(a, b, |a, b| a + b),
        "-" => zip(a, b, |a, b| a - b),
        "*" => zip(a, b, |a, b| a * b),
        "/" => zip(a, b, |a, b| a / b),
        "%%" => zip(a, b, |a, b| a - b * (a / b).floor()),
        _ => zip(a, b, |a, b| if b == 2.0 { a * a } else { a.powf(b) }),
    };
    let moved_date = matches!((&left.kind, operator, &right.kind), (Kind::Date, "+" | "-", Kind::Number));
    Column::new("", if moved_date { Kind::Date } else { Kind::Number }, values)
}

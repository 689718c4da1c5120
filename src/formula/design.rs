//! A formula applied to a table: the design's columns, and the encoding that repeats them for new cases.

use super::terms::distinct;
use super::{Dropped, Evaluator, Expr, Factor, Formula, Matrix, Memory, Mistake, Node, Product, Rows};
use crate::data::{Column, Kind, Table};
use crate::numeric::display;
use std::rc::Rc;

pub const MAX_COLUMNS: usize = 500;

#[derive(Clone, Debug)]
pub struct Design {
    /// As fitted: without categories that have only one level.
    pub formula: Formula,
    pub response: Column,
    /// Every column but the intercept.
    pub columns: Vec<DesignColumn>,
    pub matrix: Matrix,
    pub dropped: Vec<Dropped>,
    /// The reference level of each category that has one: its term's position, and the label.
    pub references: Vec<(usize, String)>,
    /// Categories left out for having one level, with that level.
    pub single_level: Vec<(String, String)>,
    variables: Vec<Variable>,
    memory: Memory,
}

#[derive(Clone, Debug)]
pub struct DesignColumn {
    /// R's name, such as `gendermale:education`.
    pub name: String,
    /// For reading: `gender: male × education`.
    pub label: String,
    /// The position of its term in the formula.
    pub term: usize,
    pub parts: Vec<Part>,
}

/// What one variable contributes to a column.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub expr: Expr,
    /// The level it indicates, if the variable is a category.
    pub level: Option<String>,
    variable: usize,
    /// The level's code, or the position among a polynomial's columns.
    index: usize,
}

#[derive(Clone, Debug)]
struct Variable {
    expr: Expr,
    /// For a category, the code and label of each level that has rows.
    levels: Option<Vec<(usize, String)>>,
}

enum Cells {
    Numeric(Vec<Factor>),
    Category(Column),
}

impl Cells {
    fn of(expr: &Expr, evaluator: &mut Evaluator) -> Result<Self, Mistake> {
        if let Some(columns) = evaluator.polynomial(expr)? {
            return Ok(Self::Numeric(columns));
        }
        if let Node::Infix(base, "^", power) = &expr.bare().node
            && let Some(power) =
                power.as_constant().filter(|power| power.fract() == 0.0 && (2.0..=30.0).contains(power))
        {
            evaluator.numeric(base)?;
            return Ok(Self::Numeric(vec![Factor::power(&evaluator.column(base)?.values, power as u32)]));
        }
        let column = evaluator.column(expr)?;
        Ok(if column.is_category() {
            Self::Category(column)
        } else {
            Self::Numeric(vec![Factor::power(&column.values, 1)])
        })
    }

    fn factor(&self, index: usize) -> Factor {
        match self {
            Self::Numeric(columns) => columns[index].clone(),
            Self::Category(column) => Factor::Indicator(column.values.clone(), index as f64),
        }
    }

    fn width(&self) -> usize {
        if let Self::Numeric(columns) = self { columns.len() } else { 1 }
    }
}

fn products(columns: &[DesignColumn], cells: &[Cells]) -> Vec<Product> {
    let product =
        |column: &DesignColumn| column.parts.iter().map(|part| cells[part.variable].factor(part.index)).collect();
    columns.iter().map(product).map(Product).collect()
}

/// The response as numbers. Two labels become 0 and 1.
fn numeric_response(expr: &Expr, column: Column, rows: &[u32]) -> Result<Column, Mistake> {
    let Kind::Category(_) = &column.kind else {
        return Ok(if column.kind == Kind::Logical { Column { kind: Kind::Number, ..column } } else { column });
    };
    match present_levels(&column, rows).as_slice() {
        [_, (event, label)] => {
            let values = column.values.map(|code| if code.is_nan() { code } else { f64::from(code == *event as f64) });
            Ok(Column::number(format!("[{} = {label}]", column.name), values))
        }
        levels => {
            let labels = display::listed(levels.iter().map(|(_, level)| display::shortened(level, 24)));
            Err(Mistake::at(
                &expr.span,
                format!("The response must be numbers, or two labels, but {expr} holds {labels}."),
            ))
        }
    }
}

fn present_levels(column: &Column, rows: &[u32]) -> Vec<(usize, String)> {
    let (levels, counts) = (column.levels().unwrap_or_default(), column.frequencies(rows));
    (0..levels.len()).filter(|&code| counts[code] > 0).map(|code| (code, levels[code].clone())).collect()
}

impl Design {
    /// The response as a column.
    pub fn y(&self) -> Product {
        self.response.values.clone().into()
    }

    pub fn new(formula: &Formula, table: &Table, mut rows: Rows) -> Result<Self, Mistake> {
        let mut evaluator = Evaluator::new(table);
        let response = evaluator.column(&formula.response)?;
        let exprs = formula.variables();
        let cells: Vec<Cells> = exprs.iter().map(|expr| Cells::of(expr, &mut evaluator)).collect::<Result<_, _>>()?;
        for name in formula.idle.iter().flat_map(|expr| expr.find(&|part| part.as_name().is_some())) {
            evaluator.column(name)?;
        }
        for (expr, cells) in exprs.iter().zip(&cells) {
            (0..cells.width()).for_each(|index| rows.require_variable(table, expr, cells.factor(index).values()));
        }
        rows.require_variable(table, &formula.response, &response.values);
        if rows.used.is_empty() {
            return Err(rows.none_left(table.rows()));
        }
        let variable = |(expr, cells): (&&Expr, &Cells)| Variable {
            expr: (*expr).clone(),
            levels: if let Cells::Category(column) = cells { Some(present_levels(column, &rows.used)) } else { None },
        };
        let mut design = Self {
            formula: formula.clone(),
            response: numeric_response(&formula.response, response, &rows.used)?,
            variables: exprs.iter().zip(&cells).map(variable).collect(),
            columns: Vec::new(),
            matrix: Matrix { columns: Vec::new(), rows: Rc::new(rows.used) },
            dropped: rows.dropped,
            references: Vec::new(),
            single_level: Vec::new(),
            memory: evaluator.memory,
        };
        design.leave_out_single_levels();
        design.lay_out(&cells)?;
        design.matrix.columns = products(&design.columns, &cells);
        Ok(design)
    }

    fn leave_out_single_levels(&mut self) {
        for Variable { expr, levels } in &self.variables {
            let Some([(_, level)]) = levels.as_deref() else { continue };
            self.single_level.push((subject(expr), level.clone()));
            self.formula.terms.iter_mut().for_each(|term| term.retain(|variable| variable != expr));
            // The one level's indicator is a column of ones.
            self.formula.intercept |= self.formula.terms.iter().any(Vec::is_empty);
            self.formula.terms = distinct(self.formula.terms.drain(..).filter(|term| !term.is_empty()));
            super::terms::by_degree(&mut self.formula.terms);
        }
    }

    /// R's coding: a category drops its first level when the rest of its term is already in the model.
    fn lay_out(&mut self, cells: &[Cells]) -> Result<(), Mistake> {
        let mut stands_for_intercept = !self.formula.intercept;
        for (position, term) in self.formula.terms.iter().enumerate() {
            let mut columns =
                vec![DesignColumn { name: String::new(), label: String::new(), term: position, parts: Vec::new() }];
            for expr in term {
                let variable = self.variables.iter().position(|variable| variable.expr == *expr).unwrap_or_default();
                let part = |index, level| Part { expr: expr.clone(), level, variable, index };
                let parts: Vec<Part> = match &self.variables[variable].levels {
                    None => (0..cells[variable].width()).map(|index| part(index, None)).collect(),
                    Some(levels) => {
                        let holds_rest =
                            |earlier: &Vec<Expr>| term.iter().all(|other| other == expr || earlier.contains(other));
                        let covered = term.len() == 1 || self.formula.terms[..position].iter().any(holds_rest);
                        let contrasts = !std::mem::take(&mut stands_for_intercept) && covered;
                        if contrasts && term.len() == 1 {
                            self.references.push((position, part(0, Some(levels[0].1.clone())).label()));
                        }
                        levels[usize::from(contrasts)..]
                            .iter()
                            .map(|(code, label)| part(*code, Some(label.clone())))
                            .collect()
                    }
                };
                if self.columns.len() + columns.len() * parts.len() + usize::from(self.formula.intercept) > MAX_COLUMNS
                {
                    let levels = self.variables[variable].levels.as_ref().map(Vec::len).filter(|&levels| levels > 10);
                    let cause = levels.map(|levels| format!(" {expr} has {} levels.", display::count(levels)));
                    let message = format!(
                        "The model needs more than {MAX_COLUMNS} columns, the limit.{}",
                        cause.unwrap_or_default()
                    );
                    return Err(Mistake::at(&expr.span, message));
                }
                columns = parts.iter().flat_map(|part| columns.iter().map(|column| column.times(part))).collect();
            }
            self.columns.extend(columns);
        }
        if self.columns.is_empty() && !self.formula.intercept {
            return Err(Mistake::new("The model has nothing to estimate. Add a predictor, or keep the intercept."));
        }
        Ok(())
    }

    /// The design's columns for other cases, and the cases it can encode: those with every input, at known levels.
    /// A lag or difference is read from a column of that name.
    /// The cells of each variable for a table of inputs; none for one that no term needs.
    fn cells_for(&self, cases: &Table) -> Result<Vec<Cells>, Mistake> {
        let (mut evaluator, mut needed) =
            (Evaluator::for_new_cases(cases, &self.memory), vec![false; self.variables.len()]);
        self.columns.iter().flat_map(|column| &column.parts).for_each(|part| needed[part.variable] = true);
        let cells = |(Variable { expr, .. }, is_needed): (&Variable, bool)| {
            if is_needed { Cells::of(expr, &mut evaluator) } else { Ok(Cells::Numeric(Vec::new())) }
        };
        self.variables.iter().zip(needed).map(cells).collect()
    }

    /// The columns for a table of inputs.
    pub fn columns_for(&self, cases: &Table) -> Result<Vec<Product>, Mistake> {
        Ok(products(&self.columns, &self.cells_for(cases)?))
    }

    pub fn encode(&self, cases: &Table) -> Result<Matrix, Mistake> {
        let (all, mut rows) = (self.cells_for(cases)?, cases.positions());
        for (cells, Variable { levels, .. }) in all.iter().zip(&self.variables).filter(|(cells, _)| cells.width() > 0) {
            let last = cells.factor(cells.width() - 1);
            let known = |x: f64| {
                levels.as_ref().is_none_or(|levels| levels.binary_search_by_key(&(x as usize), |level| level.0).is_ok())
            };
            rows.retain(|&row| last.values()[row as usize].is_finite() && known(last.values()[row as usize]));
        }
        Ok(Matrix { columns: products(&self.columns, &all), rows: Rc::new(rows) })
    }

    pub fn reference_of(&self, term: usize, part: &Part) -> Option<&str> {
        let (_, first) = self.variables[part.variable].levels.as_ref()?.first()?;
        let mut parts = self.columns.iter().filter(|column| column.term == term).flat_map(|column| &column.parts);
        (!parts.any(|other| other.variable == part.variable && other.level.as_ref() == Some(first))).then_some(first)
    }

    /// Whether the model treats this input as a set of groups.
    pub fn groups_by(&self, input: &Expr) -> bool {
        self.variables.iter().any(|variable| variable.levels.is_some() && grouped(&variable.expr) == input)
    }

    /// The first level of an input that the model treats as a set of groups.
    pub fn first_level(&self, input: &Expr) -> Option<&str> {
        let mut own = self.variables.iter().filter(|variable| grouped(&variable.expr) == input);
        own.find_map(|variable| variable.levels.as_ref()?.first()).map(|(_, label)| &label[..])
    }

    /// The position of the column that is this part and nothing else.
    pub fn column_alone(&self, part: &Part) -> Option<usize> {
        self.columns.iter().position(|column| column.parts == std::slice::from_ref(part))
    }

    pub fn term_label(&self, term: usize) -> String {
        self.formula.terms[term].iter().map(subject).collect::<Vec<_>>().join(" × ")
    }
}

/// What `factor` and `relevel` are applied to.
pub(super) fn grouped(expr: &Expr) -> &Expr {
    match expr.as_call() {
        Some(("factor" | "as.factor" | "relevel", inner)) => grouped(inner),
        _ => expr.bare(),
    }
}

/// A variable's name for reading: without the wrappers that only the formula needs.
fn subject(expr: &Expr) -> String {
    let expr = grouped(expr);
    match &expr.node {
        Node::Infix(base, "^", power) => match power.as_constant() {
            Some(power) if power.fract() == 0.0 && power.abs() < 100.0 => display::raised(&base.title(), power as i32),
            _ => expr.title(),
        },
        _ => expr.title(),
    }
}

impl Part {
    /// The expression without `factor`, `relevel` or `I`.
    pub fn subject(&self) -> &Expr {
        grouped(&self.expr)
    }

    fn name(&self) -> String {
        match (&self.level, self.expr.as_call()) {
            (Some(level), _) => format!("{}{level}", self.expr),
            (None, Some(("poly", _))) => format!("{}{}", self.expr, self.index + 1),
            (None, _) => self.expr.to_string(),
        }
    }

    pub fn label(&self) -> String {
        match (&self.level, self.expr.as_call()) {
            (Some(level), _) if level == "TRUE" && self.subject().as_name().is_none() => subject(&self.expr),
            (Some(level), _) => format!("{}: {level}", subject(&self.expr)),
            (None, Some(("poly", x))) => format!("poly({}) degree {}", x.title(), self.index + 1),
            (None, _) => subject(&self.expr),
        }
    }
}

impl DesignColumn {
    fn times(&self, part: &Part) -> Self {
        let parts: Vec<Part> = self.parts.iter().chain([part]).cloned().collect();
        let factor = |part: &Part| match part.label() {
            label
                if parts.len() > 1
                    && [" + ", " - ", " − "].iter().any(|sign| label.contains(sign))
                    && !label.ends_with(')') =>
            {
                format!("({label})")
            }
            label => label,
        };
        Self {
            name: Vec::from_iter(parts.iter().map(Part::name)).join(":"),
            label: Vec::from_iter(parts.iter().map(factor)).join(" × "),
            term: self.term,
            parts,
        }
    }
}

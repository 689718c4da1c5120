//! What describes one case to a model.

use super::Model;
use crate::data::{Column, Table};
use crate::formula::{Evaluator, Expr, Matrix};
use crate::numeric::sample;
use std::cell::OnceCell;

/// A value for each of the model's inputs.
pub type Case = Vec<f64>;

/// A column that the predictors are made from, or a lag or difference of one.
pub struct Input {
    pub expr: Expr,
    pub column: Column,
    /// Its values among the rows used, if it is a set of groups.
    pub groups: Option<Vec<f64>>,
    /// The group that the others are compared with.
    pub reference: f64,
    /// The mean, or the most frequent group.
    pub typical: f64,
    pub range: (f64, f64),
    quartiles: OnceCell<[f64; 3]>,
}

impl Input {
    fn new(model: &Model, expr: &Expr) -> Option<Self> {
        // A name that no column has is a constant, such as pi.
        if expr.as_name().is_some_and(|name| model.table.column(name).is_none()) {
            return None;
        }
        let column = Evaluator::new(&model.table).column(expr).ok()?;
        let used = if model.fit.n == model.table.rows() {
            column.values.clone()
        } else {
            column.values.at(model.rows()).into()
        };
        let summary = used.summary();
        let mut input = Self {
            expr: expr.clone(),
            groups: None,
            reference: summary.min,
            typical: summary.mean,
            range: (summary.min, summary.max),
            quartiles: OnceCell::new(),
            column,
        };
        if model.method.counts.is_some() {
            input.typical =
                used.iter().enumerate().map(|(i, x)| x * model.count(i)).sum::<f64>() / model.cases() as f64;
        }
        let is_dummy = input.range == (0.0, 1.0) && used.iter().all(|x| x.fract() == 0.0);
        if input.column.is_category() || is_dummy || model.design.groups_by(expr) {
            let sorted = sample::sorted(used.iter().copied().filter(|x| x.is_finite()).collect());
            let groups = || sorted.chunk_by(|a, b| a == b);
            input.typical = groups().rev().max_by_key(|group| group.len()).map_or(f64::NAN, |group| group[0]);
            let is_first = |&group: &f64| model.design.first_level(expr) == Some(&input.column.text(group));
            input.reference = groups().map(|group| group[0]).find(is_first).unwrap_or(summary.min);
            input.groups = Some(groups().map(|group| group[0]).collect());
        }
        Some(input)
    }

    /// Among the rows that its model uses.
    pub fn quartiles(&self, model: &Model) -> [f64; 3] {
        *self.quartiles.get_or_init(|| sample::quartiles(&self.column.values.at(model.rows())))
    }

    /// The groups but for the reference.
    pub fn others(&self) -> impl Iterator<Item = f64> {
        self.groups.iter().flatten().copied().filter(|&group| group != self.reference)
    }

    /// Such as "female − male".
    pub fn contrast(&self, group: f64) -> String {
        format!("{} − {}", self.column.text(group), self.column.text(self.reference))
    }

    /// The step for a slope at x. A log or a root bends on the scale of x itself.
    pub fn nudge(&self, x: f64) -> f64 {
        let (low, high) = self.range;
        1e-4 * if low > 0.0 && x > 0.0 { x.min(high - low) } else { high - low }
    }

    pub fn name(&self) -> &str {
        &self.column.name
    }
}

impl Model {
    pub fn inputs(&self) -> &[Input] {
        self.inputs.get_or_init(|| {
            self.design.formula.inputs().into_iter().filter_map(|expr| Input::new(self, expr)).collect()
        })
    }

    pub fn input(&self, name: &str) -> Option<usize> {
        self.inputs().iter().position(|input| input.name() == name)
    }

    /// Whether a coefficient's column is made from an input.
    pub fn involves(&self, coefficient: usize, input: usize) -> bool {
        let input = &self.inputs()[input].expr;
        let uses = |expr: &Expr| if expr.as_name().is_some() { expr == input } else { expr.inputs().contains(&input) };
        self.column_of(coefficient).is_some_and(|column| column.parts.iter().any(|part| uses(&part.expr)))
    }

    pub fn typical_case(&self) -> Case {
        self.inputs().iter().map(|input| input.typical).collect()
    }

    /// A case's value in the column of each coefficient.
    pub fn design_row(&self, case: &Case) -> Option<Vec<f64>> {
        let (_, matrix) = self.encode(std::slice::from_ref(case)).filter(|(_, matrix)| !matrix.rows.is_empty())?;
        Some(self.fit.intercept.then_some(1.0).into_iter().chain(matrix.row(0)).collect())
    }

    /// How fast a case's prediction moves with each coefficient.
    pub fn gradient(&self, case: &Case) -> Option<Vec<f64>> {
        let row = self.design_row(case)?;
        let index = row.iter().zip(&self.fit.estimates).map(|(x, b)| x * b.unwrap_or(0.0)).sum();
        Some(row.iter().map(|x| x * self.link().map_or(1.0, |link| link.density(index))).collect())
    }

    /// For a table of the inputs: Xb, or the curve's value, in each row that can be encoded; and those rows' columns.
    pub(super) fn evaluate(&self, inputs: &Table) -> Option<(Vec<f64>, Matrix)> {
        match &self.method.curve {
            Some(curve) => curve(inputs),
            None => self.design.encode(inputs).ok().map(|matrix| (self.fit.values(&matrix), matrix)),
        }
    }

    pub(super) fn encode(&self, cases: &[Case]) -> Option<(Vec<f64>, Matrix)> {
        let column =
            |(at, input): (usize, &Input)| input.column.with(cases.iter().map(|case| case[at]).collect::<Vec<_>>());
        self.evaluate(&Table::with_rows(self.inputs().iter().enumerate().map(column).collect(), cases.len()))
    }
}

impl Model {
    /// Whether an earlier value of the response is a predictor, which biases Durbin-Watson towards 2.
    pub fn has_lagged_response(&self) -> bool {
        let (formula, table) = (&self.design.formula, &self.table);
        let computed =
            |name: &str| table.column(name).and_then(|column| crate::formula::parse(column.formula.as_ref()?).ok());
        let lags_response = |expr: &crate::formula::Expr| {
            expr.inputs()
                .iter()
                .any(|input| input.looks_across_rows() && input.names().iter().any(|name| formula.has_response(name)))
        };
        formula.variables().into_iter().any(|expr| {
            lags_response(expr) || expr.names().into_iter().filter_map(computed).any(|expr| lags_response(&expr))
        })
    }
}

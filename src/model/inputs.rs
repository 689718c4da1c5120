//! What describes one case to a model.

use super::Model;
use crate::data::{Column, Table};
use crate::formula::{Evaluator, Expr, Matrix, Mistake};
use crate::numeric::sample;

/// A value for each of the model's inputs.
pub type Case = Vec<f64>;

/// A column that the predictors are made from, or a lag or difference of one.
pub struct Input {
    pub expr: Expr,
    pub column: Column,
    /// Its values among the rows used, if it is a set of groups.
    pub groups: Option<Vec<f64>>,
    /// The mean, or the most frequent group.
    pub typical: f64,
    pub range: (f64, f64),
}

impl Input {
    fn new(model: &Model, expr: &Expr) -> Option<Self> {
        let column = Evaluator::new(&model.table).column(expr).ok()?;
        let used = if model.fit.n == model.table.rows() {
            column.values.clone()
        } else {
            column.values.at(model.rows()).into()
        };
        let summary = used.summary();
        let mut input =
            Self { expr: expr.clone(), groups: None, typical: summary.mean, range: (summary.min, summary.max), column };
        let is_dummy = input.range == (0.0, 1.0) && used.iter().all(|x| x.fract() == 0.0);
        if input.column.is_category() || is_dummy || model.design.groups_by(expr) {
            let sorted = sample::sorted(used.iter().copied().filter(|x| x.is_finite()).collect());
            let groups = || sorted.chunk_by(|a, b| a == b);
            input.typical = groups().rev().max_by_key(|group| group.len()).map_or(f64::NAN, |group| group[0]);
            input.groups = Some(groups().map(|group| group[0]).collect());
        }
        Some(input)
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
        self.column_of(coefficient).is_some_and(|column| {
            column.parts.iter().any(|part| part.expr.inputs().contains(&&self.inputs()[input].expr))
        })
    }

    pub fn typical_case(&self) -> Case {
        self.inputs().iter().map(|input| input.typical).collect()
    }

    /// A case's value in the column of each coefficient.
    pub fn design_row(&self, case: &Case) -> Option<Vec<f64>> {
        let matrix = self.encode(std::slice::from_ref(case)).ok().filter(|matrix| !matrix.rows.is_empty())?;
        Some(self.fit.intercept.then_some(1.0).into_iter().chain(matrix.row(0)).collect())
    }

    pub(super) fn encode(&self, cases: &[Case]) -> Result<Matrix, Mistake> {
        let column =
            |(at, input): (usize, &Input)| input.column.with(cases.iter().map(|case| case[at]).collect::<Vec<_>>());
        self.design.encode(&Table::with_rows(self.inputs().iter().enumerate().map(column).collect(), cases.len()), true)
    }
}

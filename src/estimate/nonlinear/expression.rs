//! A curve as an expression in columns and parameters.

use crate::data::{Column, Table, Values};
use crate::formula::{Evaluator, Expr, Memory, Mistake, Parameter};

pub struct Expression {
    pub expr: Expr,
    pub parameters: Vec<Parameter>,
    /// What the expression learnt from the data, once it is fitted.
    pub memory: Option<Memory>,
}

/// In every row of a table.
pub struct Traced {
    pub values: Values,
    /// By each parameter.
    pub derivatives: Vec<Values>,
    pub memory: Memory,
}

impl Expression {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.parameters.iter().map(|parameter| &parameter.name)
    }

    pub fn trace(&self, table: &Table, parameters: &[f64]) -> Result<Traced, Mistake> {
        let mut table = table.clone();
        table.columns.extend(self.names().zip(parameters).map(|(name, &value)| Column::number(name, vec![value])));
        let mut evaluator = self
            .memory
            .as_ref()
            .map_or_else(|| Evaluator::new(&table), |memory| Evaluator::for_new_cases(&table, memory));
        let (values, derivatives) = evaluator.curve(&self.expr, &self.parameters)?;
        Ok(Traced { values, derivatives, memory: evaluator.memory })
    }
}

//! A curve as an expression in columns and parameters.

use crate::data::{Column, Table};
use crate::formula::{Evaluator, Expr, Memory, Mistake};

pub struct Expression {
    pub expr: Expr,
    pub names: Vec<String>,
    /// A size for each parameter, below which it counts as near 0.
    pub floors: Vec<f64>,
    /// What the expression learnt from the data, once it is fitted.
    pub memory: Option<Memory>,
}

impl Expression {
    pub fn evaluate(&self, table: &Table, parameters: &[f64]) -> Result<(Vec<f64>, Memory), Mistake> {
        let mut table = table.clone();
        table.columns.extend(self.names.iter().zip(parameters).map(|(name, &value)| Column::number(name, vec![value])));
        let mut evaluator = self
            .memory
            .as_ref()
            .map_or_else(|| Evaluator::new(&table), |memory| Evaluator::for_new_cases(&table, memory));
        match evaluator.column(&self.expr)? {
            column if column.is_category() => Err(Mistake::at(&self.expr.span, "The curve must be a number.")),
            column => Ok((column.values.to_vec(), evaluator.memory)),
        }
    }

    /// Where the curve's values are `here`. By central differences, over a shorter step wherever the curve bends within it, as it does for a date.
    pub fn derivatives(&self, table: &Table, parameters: &[f64], here: &[f64]) -> Result<Vec<Vec<f64>>, Mistake> {
        let largest = |value: &dyn Fn(usize) -> f64| (0..here.len()).map(|i| value(i).abs()).fold(0.0, f64::max);
        let derivative = |j: usize| {
            let (mut low, mut high, size) =
                (parameters.to_vec(), parameters.to_vec(), parameters[j].abs().max(self.floors[j]));
            let mut step = 3e-6 * size;
            loop {
                (low[j], high[j]) = (parameters[j] - step, parameters[j] + step);
                let (below, above) = (self.evaluate(table, &low)?.0, self.evaluate(table, &high)?.0);
                let bend = largest(&|i| above[i] + below[i] - 2.0 * here[i]);
                if step < 1e-13 * size || bend <= 1e-9 * largest(&|i| here[i]) {
                    return Ok(above.iter().zip(below).map(|(up, down)| (up - down) / (high[j] - low[j])).collect());
                }
                step /= 30.0;
            }
        };
        (0..parameters.len()).map(derivative).collect()
    }
}

//! Regressions made from a model's own columns, as models in their own right.

use super::{Effort, Model};
use crate::data::{Column, Table, Values};
use crate::formula::{Expr, Formula, Product, Rows};

impl Model {
    /// The column of a coefficient; for the intercept, a column of ones.
    pub fn product(&self, coefficient: usize) -> Product {
        coefficient
            .checked_sub(self.coefficient_of(0))
            .map(|column| self.design.matrix.columns[column].clone())
            .unwrap_or_default()
    }

    /// A named column on others, over some of the table's rows.
    pub async fn second(
        &self,
        y: (String, Product),
        columns: Vec<(String, Product)>,
        intercept: bool,
        rows: &[u32],
    ) -> Option<Self> {
        let mut table = Table { columns: Vec::new(), ids: self.table.ids.clone() };
        for (name, column) in std::iter::once(y).chain(columns) {
            table
                .columns
                .push(Column::number(table.free_name(&name), Values::scattered(table.rows(), rows, column.at(rows))));
        }
        let terms = table.names().skip(1).map(|name| vec![Expr::name(name)]).collect();
        let formula = Formula { intercept, terms, ..Formula::of_mean(&table.columns[0].name) };
        Self::of(&formula, &table, Rows::only(rows.into()), Effort::Full).await.ok()
    }

    /// The response, or the column of a coefficient, on the columns of the ascending coefficients `on`.
    pub async fn regression(&self, response: Option<usize>, on: &[usize], rows: &[u32]) -> Option<Self> {
        if on.iter().chain(&response).any(|&j| j >= self.fit.estimates.len()) {
            return None;
        }
        let (named, y) = (|j: usize| (self.label(j).to_string(), self.product(j)), &self.design.response);
        let intercept = self.fit.intercept && on.first() == Some(&0);
        let columns = on[usize::from(intercept)..].iter().map(|&j| named(j)).collect();
        self.second(response.map_or_else(|| (y.name.clone(), y.values.clone().into()), named), columns, intercept, rows)
            .await
    }
}

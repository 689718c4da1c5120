//! Least squares and the inference that rests on it. A fit is a small value, and everything else is a query on it.

mod bootstrap;
mod comparison;
mod covariance;
mod effects;
mod estimator;
mod inference;
mod inputs;
mod least_squares;
mod method;
mod repeated;
mod restriction;
mod second;
mod summary;

pub use bootstrap::{Resampled, TOO_RARE, bootstrap, permute};
pub use comparison::Comparison;
pub use covariance::{Covariance, Errors};
pub use effects::{Turn, varied};
pub use estimator::Estimator;
pub use inference::{Estimate, Inference, Prediction, Test};
pub use inputs::{Case, Input};
pub use least_squares::{Effort, Fit, Redundancy};
pub use method::{Link, Method, Working};
pub use repeated::Repeated;
pub use restriction::{Restriction, Restrictions};
pub use summary::{Anova, Coefficient, Goodness, deviance};

use crate::data::{Table, Values};
use crate::formula::{Design, Formula, Mistake, Rows};
use std::cell::{OnceCell, RefCell};

/// A formula fitted to a table.
pub struct Model {
    pub table: Table,
    pub design: Design,
    pub fit: Fit,
    /// One for each row used.
    pub residuals: Vec<f64>,
    pub method: Method,
    leverage: OnceCell<Vec<f64>>,
    inputs: OnceCell<Vec<Input>>,
    /// The second regressions of its tests, by name. A verdict and its card rest on the same ones.
    pub(crate) seconds: RefCell<Vec<(String, Fit)>>,
}

impl Model {
    pub async fn new(text: &str, table: &Table, rows: Rows, effort: Effort) -> Result<Self, Mistake> {
        let formula = Formula::parse(text, &table.names().collect::<Vec<_>>())?;
        Self::of(&formula, table, rows, effort).await.map_err(|mistake| mistake.or_unquoted_name(text, table.names()))
    }

    pub async fn of(formula: &Formula, table: &Table, rows: Rows, effort: Effort) -> Result<Self, Mistake> {
        if formula.instruments.is_some() {
            return Err(Mistake::new("What follows | is a list of instruments, which least squares does not use."));
        }
        let design = Design::new(formula, table, rows)?;
        let response = design.y();
        let fit = Fit::new(&design.matrix, design.formula.intercept, &response, effort).await?;
        let residuals = fit.residuals(&design.matrix, &response);
        let (method, leverage, inputs, seconds) = Default::default();
        Ok(Self { table: table.clone(), design, fit, residuals, method, leverage, inputs, seconds })
    }

    /// Forgets what was worked out from an earlier fit.
    pub(crate) fn refreshed(self) -> Self {
        Self { leverage: OnceCell::new(), seconds: RefCell::default(), ..self }
    }

    /// Positions in the table of the rows used.
    pub fn rows(&self) -> &[u32] {
        &self.design.matrix.rows
    }

    /// The id of the i-th row used.
    pub fn row_id(&self, i: usize) -> crate::data::RowId {
        self.table.ids[self.rows()[i] as usize]
    }

    pub fn response(&self) -> Vec<f64> {
        self.design.response.values.at(self.rows())
    }

    pub fn fitted(&self) -> Vec<f64> {
        let mut fitted = self.response();
        fitted.iter_mut().zip(&self.residuals).for_each(|(y, e)| *y -= e);
        fitted
    }

    /// Values for the rows used, as a column of the whole table.
    pub fn spread(&self, values: Vec<f64>) -> Values {
        Values::scattered(self.table.rows(), self.rows(), values)
    }

    /// The model's value for every row that has its predictors, whether or not it has a response.
    pub fn predicted(&self) -> Values {
        let inputs =
            Table { columns: self.inputs().iter().map(|input| input.column.clone()).collect(), ..self.table.clone() };
        let Some((index, matrix)) = self.evaluate(&inputs) else { return self.spread(self.fitted()) };
        let values = index.into_iter().map(|index| self.link().map_or(index, |link| link.probability(index)));
        Values::scattered(self.table.rows(), &matrix.rows, values.collect())
    }

    /// hᵢ = xᵢ′(X′X)⁻¹xᵢ for each row used.
    pub fn leverage(&self) -> &[f64] {
        self.leverage.get_or_init(|| self.fit.leverage(&self.design.matrix))
    }

    /// A table row's value in the column of each coefficient.
    pub fn design_row_of(&self, position: u32) -> Vec<f64> {
        self.fit.intercept.then_some(1.0).into_iter().chain(self.design.matrix.row(position)).collect()
    }

    /// The whitened coordinates of the i-th row used.
    pub fn whitened_row(&self, i: usize) -> Vec<f64> {
        self.fit
            .whiten(&crate::formula::Matrix { rows: vec![self.rows()[i]].into(), ..self.design.matrix.clone() })
            .concat()
    }

    /// Excel's "standard residual", e/√(SSE/(n − 1)).
    pub fn excel_residual(&self, i: usize) -> Option<f64> {
        crate::numeric::finite(self.residuals[i] * (self.fit.n as f64 - 1.0).sqrt() / self.fit.residual_length)
    }

    /// The coefficient of a design column, counting the intercept if there is one.
    pub fn coefficient_of(&self, column: usize) -> usize {
        column + usize::from(self.fit.intercept)
    }

    /// The design column of a coefficient; none for the intercept.
    pub fn column_of(&self, coefficient: usize) -> Option<&crate::formula::DesignColumn> {
        self.design.columns.get(coefficient.checked_sub(usize::from(self.fit.intercept))?)
    }

    pub fn label(&self, coefficient: usize) -> &str {
        self.column_of(coefficient).map_or("Intercept", |column| &column.label)
    }

    pub fn name(&self, coefficient: usize) -> &str {
        self.column_of(coefficient).map_or("(Intercept)", |column| &column.name)
    }

    /// The design columns that have an estimate.
    pub fn kept_columns(&self) -> Vec<usize> {
        (0..self.design.columns.len())
            .filter(|&column| self.fit.estimates[self.coefficient_of(column)].is_some())
            .collect()
    }

    /// The coefficients that have an estimate, but for the intercept.
    pub fn slopes(&self) -> Vec<usize> {
        self.kept_columns().into_iter().map(|column| self.coefficient_of(column)).collect()
    }
}

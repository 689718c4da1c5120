//! The estimators beyond ordinary least squares, one to a file. Each starts from the ordinary fit of the same formula,
//! which settles the rows, the columns and which of those are redundant.

mod bayes;
mod binary;
mod instruments;
mod margins;
mod nonlinear;
mod prais;
mod quantile;
mod simplex;
mod smooth;
mod weighted;

pub use bayes::{Beliefs, Prior};
pub use binary::Likelihood;
pub use instruments::Stages;
pub use margins::{Margin, average_effects};
pub use nonlinear::{Search, starting_values};
pub use prais::Serial;
pub use quantile::Vertex;

use crate::data::Table;
use crate::formula::{Cause, Formula, Matrix, Mistake, Product, Rows};
use crate::model::{Effort, Estimator, Fit, Method, Model, Working};
use crate::numeric::display;

/// All that decides a fit, beside the formula and the rows.
#[derive(Default)]
pub struct Recipe<'a> {
    pub estimator: Estimator,
    /// The columns of precision weights and of frequencies, or empty.
    pub weights: &'a str,
    pub freq: &'a str,
    /// Such as `a = 1, b = 0.5`.
    pub start: &'a str,
    pub priors: Vec<Prior>,
    /// The place in time of each of the table's rows, if they have an order.
    pub periods: Option<Vec<u32>>,
    pub seed: u64,
    pub draws: usize,
}

const MOST_CASES: f64 = 2e9;

fn refuse<T>(message: impl Into<String>) -> Result<T, Mistake> {
    Err(Mistake::new(message))
}

impl Recipe<'_> {
    fn check(&self, has_instruments: bool) -> Result<(), Mistake> {
        use Estimator::*;
        let (estimator, title) = (self.estimator, self.estimator.title());
        match estimator {
            Weighted if self.weights.is_empty() => refuse("Choose the column of weights, under Estimator."),
            Frequency if self.freq.is_empty() => refuse("Choose the column of frequencies, under Estimator."),
            Instrumental if !has_instruments => refuse(
                "Add an instrument under Estimator, or type y ~ x + w | z + w: after the bar come the instruments and the predictors that need none.",
            ),
            _ if has_instruments && estimator != Instrumental => {
                refuse(format!("What follows | is a list of instruments, and “{title}” takes none."))
            }
            _ if !self.weights.is_empty()
                && !matches!(estimator, Weighted | Instrumental | Nonlinear | Quantile(_)) =>
            {
                refuse(format!("“{title}” takes no precision weights, and {} is set as such.", self.weights))
            }
            Prais | Instrumental | Lowess(_) | Bayesian if !self.freq.is_empty() => {
                refuse(format!("“{title}” takes no frequencies, and {} is set as such.", self.freq))
            }
            _ => Ok(()),
        }
    }

    /// Drops the rows whose weight or frequency is missing or 0.
    fn weighed(&self, table: &Table, mut rows: Rows) -> Result<Rows, Mistake> {
        for (name, role) in [(self.weights, "weight"), (self.freq, "frequency")] {
            if name.is_empty() {
                continue;
            }
            let Some(column) = table.column(name) else {
                return refuse(format!("For the {role}: {}", table.no_such_column(name)));
            };
            if column.kind != crate::data::Kind::Number {
                return refuse(format!("A {role} must be a number, and {name} is a {}.", column.kind.name()));
            }
            rows.require(|| Cause::Missing(name.into()), &column.values);
            let is_wrong = |value: f64| value < 0.0 || (role == "frequency" && value.fract() != 0.0);
            if let Some(row) = rows.used.iter().map(|&row| row as usize).find(|&row| is_wrong(column.values[row])) {
                let rule = if column.values[row] < 0.0 { "cannot be negative" } else { "must be a whole number" };
                let (value, id) = (column.brief(column.values[row]), table.ids[row]);
                return refuse(format!("A {role} {rule}, and {name} is {value} in row {id}."));
            }
            rows.keep(Cause::Weightless(name.into()), |row| column.values[row] > 0.0);
        }
        Ok(rows)
    }

    /// The ordinary fit, with its rows' weights and frequencies noted.
    fn begin(&self, mut model: Model) -> Result<Model, Mistake> {
        let of = |name: &str| Some(model.table.column(name).filter(|_| !name.is_empty())?.values.at(model.rows()));
        let (weights, counts) = (of(self.weights), of(self.freq));
        let cases = counts.as_ref().map_or(model.fit.n as f64, |counts| counts.iter().sum());
        if cases > MOST_CASES {
            return refuse(format!(
                "The frequencies in {} add up to more than {}, the limit.",
                self.freq,
                display::fixed(MOST_CASES, 0)
            ));
        }
        model.fit.cases = cases as usize;
        model.method = Method { estimator: self.estimator, weights, counts, ..Method::default() };
        Ok(model)
    }
}

pub async fn estimate(
    text: &str,
    table: &Table,
    rows: Rows,
    recipe: &Recipe<'_>,
    effort: Effort,
) -> Result<Model, Mistake> {
    let formula = match recipe.estimator {
        Estimator::Nonlinear => nonlinear::inputs(text, table, recipe.start)?,
        _ => Formula::parse(text, &table.names().collect::<Vec<_>>())?,
    };
    recipe.check(formula.instruments.is_some())?;
    let (rows, named) =
        (recipe.weighed(table, rows)?, |mistake: Mistake| mistake.or_unquoted_name(text, table.names()));
    let rows = instruments::complete_rows(&formula, table, rows).map_err(named)?;
    let plain =
        Model::of(&Formula { instruments: None, ..formula.clone() }, table, rows, effort).await.map_err(named)?;
    let model = recipe.begin(plain)?;
    match recipe.estimator {
        Estimator::Ordinary => Ok(model),
        Estimator::Weighted | Estimator::Frequency => weighted::fit(model, effort).await,
        Estimator::Percentage => weighted::percentage(model, effort).await,
        Estimator::Feasible => weighted::feasible(model, effort).await,
        Estimator::Prais => prais::fit(model, recipe.periods.as_deref(), effort).await,
        Estimator::Instrumental => instruments::fit(model, formula, effort).await,
        Estimator::Binary(link) => binary::fit(model, link, effort).await,
        Estimator::Quantile(share) => quantile::fit(model, share, recipe).await,
        Estimator::Nonlinear => nonlinear::fit(model, text, recipe.start, effort).await,
        Estimator::Lowess(span) => smooth::fit(model, span).await,
        Estimator::Bayesian => bayes::fit(model, &recipe.priors, effort).await,
    }
}

impl Model {
    fn column(&self, values: Vec<f64>) -> Product {
        self.spread(values).into()
    }

    /// The root of each row's weight, as a factor; 1 if there are none.
    fn roots(&self) -> Product {
        if self.method.weights.is_none() && self.method.counts.is_none() {
            return Product::default();
        }
        self.column((0..self.fit.n).map(|i| self.weight(i).sqrt()).collect())
    }

    /// Each coefficient's column after a change. A redundant one becomes 0, so that rounding cannot bring it back.
    fn changed(&self, mut change: impl FnMut(usize) -> Product) -> Vec<Product> {
        let column =
            |j: usize| if self.fit.estimates[j].is_some() { change(j) } else { self.column(vec![0.0; self.fit.n]) };
        (0..self.fit.estimates.len()).map(column).collect()
    }

    /// The model's columns and `y`, with each row multiplied by its entry of `roots`.
    fn scaled(&self, y: &Product, roots: &Product) -> (Matrix, Product) {
        (self.design.matrix.with(self.changed(|j| self.product(j).times(roots))), y.times(roots))
    }

    /// Xb, for the estimates of a working regression.
    fn index(&self, working: &Fit) -> Vec<f64> {
        working.standing_for(&self.fit).values(&self.design.matrix)
    }

    /// Takes its estimates from a working regression.
    fn adopt(mut self, mut working: Working) -> Result<Self, Mistake> {
        if let Some(&lost) = self.fit.kept.iter().find(|&&j| working.fit.estimates[j].is_none()) {
            return refuse(format!("The rows that carry weight say nothing about {}.", self.label(lost)));
        }
        working.fit.cases = self.fit.cases;
        self.fit = working.fit.standing_for(&self.fit);
        self.residuals = self.fit.residuals(&self.design.matrix, &self.design.y());
        self.method.working = Some(working);
        Ok(self.refreshed())
    }

    fn with_detail(mut self, detail: impl std::any::Any) -> Self {
        self.method.detail = Some(Box::new(detail));
        self
    }
}

//! The data and its document, from which rows are chosen and models fitted.

use super::Problem;
use crate::data::{Column, Kind, RowId, Table};
use crate::document::{Change, Document, Edit, Settings, key};
use crate::estimate::{Prior, Recipe, estimate};
use crate::formula::{Cause, Expr, Rows, parse, quoted};
use crate::import::Import;
use crate::model::{Effort, Errors, Estimator, Model};
use crate::numeric::{display, sample};
use crate::view::{Action, Cell};

/// The data as edited, with the document that describes it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub document: &'a Document,
    pub import: &'a Import,
    pub table: &'a Table,
    pub selected: &'a [RowId],
}

impl<'a> Subject<'a> {
    pub fn settings(self) -> &'a Settings {
        &self.document.settings
    }

    /// What the names of exported files start with.
    pub fn file_stem(self) -> String {
        let title = self.document.example().map_or_else(|| super::sidebar::title(self), |example| example.id.clone());
        let stem = title.rsplit_once('.').map_or(&title[..], |(stem, _)| stem);
        stem.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "-")
    }

    /// What the rows are, such as "workers".
    pub fn noun(self) -> &'a str {
        self.document.example().map_or("rows", |example| &example.rows)
    }

    pub fn filtered(self) -> Result<Rows, Problem> {
        let filter = self.settings().get(key::FILTER);
        Rows::filtered(self.table, filter).map_err(|mistake| {
            let problem = Problem::in_text(mistake, filter, |text| Change::set(key::FILTER, text));
            Problem { message: format!("In the filter: {}", problem.message), ..problem }
        })
    }

    /// The rows that a model may use.
    pub fn rows(self) -> Result<Rows, Problem> {
        let mut rows = self.filtered()?.excluding(self.table, &self.document.excluded);
        if let Ok(Errors::Clustered(name)) = self.settings().errors() {
            let column = self
                .table
                .column(&name)
                .ok_or_else(|| format!("To cluster by: {}", self.table.no_such_column(&name)))?;
            rows.require(|| Cause::Missing(name.clone()), &column.values);
        }
        Ok(rows)
    }

    /// A filter that leaves only rows which all these models use.
    pub fn filter_like(self, models: &[&Model]) -> String {
        let typed = self.settings().get(key::FILTER).trim();
        let mut conditions = Vec::from_iter((!typed.is_empty()).then(|| format!("({typed})")));
        for design in models.iter().map(|model| &model.design) {
            for dropped in &design.dropped {
                conditions.extend(
                    match &dropped.cause {
                        Cause::Missing(name) => Some(format!("!is.na({})", quoted(name))),
                        Cause::Weightless(name) => Some(format!("{} > 0", quoted(name))),
                        // Nought times an infinite value is missing.
                        Cause::Undefined(text) | Cause::NoEarlierRow(text) => parse(text).ok().map(|expr| {
                            let expr = if let Some(("poly", inner)) = expr.as_call() { inner } else { &expr };
                            format!("!is.na(0 * as.numeric({expr}))")
                        }),
                        Cause::Filter | Cause::Excluded => None,
                    }
                    .filter(|condition| !conditions.contains(condition)),
                );
            }
        }
        conditions.join(" & ")
    }

    pub fn recipe(self) -> Result<Recipe<'a>, Problem> {
        let (settings, estimator) = (self.settings(), self.document.estimator()?);
        let mut recipe = Recipe {
            estimator,
            weights: settings.get(key::WEIGHTS),
            freq: settings.get(key::FREQ),
            start: settings.get(key::START),
            ..Recipe::default()
        };
        match estimator {
            Estimator::Quantile(_) => {
                (recipe.seed, recipe.draws) =
                    (settings.seed()?, settings.whole(key::DRAWS, "The number of resamples", 1000, 20..=100_000)?)
            }
            Estimator::Prais => recipe.periods = self.periods()?,
            Estimator::Bayesian => {
                for name in settings
                    .iter()
                    .filter_map(|(key, _)| key.strip_prefix(key::PRIOR_MEAN).or(key.strip_prefix(key::PRIOR_SD)))
                {
                    let read = |prefix: &str| {
                        settings
                            .number(&format!("{prefix}{name}"), &format!("The prior of {name}"), f64::NAN)
                            .map(crate::numeric::finite)
                    };
                    recipe.priors.push(Prior {
                        name: name.into(),
                        mean: read(key::PRIOR_MEAN)?,
                        sd: read(key::PRIOR_SD)?,
                    });
                }
            }
            _ => {}
        }
        Ok(recipe)
    }

    /// The values of the column that orders these rows in time.
    pub(super) fn times(self, clock: &Column, rows: &[u32]) -> Result<Vec<f64>, Problem> {
        let (times, name) = (clock.values.at(rows), &clock.name);
        let Some(at) = times.iter().position(|time| time.is_nan()) else { return Ok(times) };
        let (id, typed) = (self.table.ids[rows[at] as usize], self.settings().get(key::FILTER).trim());
        let earlier = if typed.is_empty() { String::new() } else { format!("({typed}) & ") };
        let filter = Change::set(key::FILTER, format!("{earlier}!is.na({})", quoted(name)));
        Err(Problem {
            message: format!("Row {id} has no {name}, so its place in time is unknown."),
            place: None,
            fix: Some(Action::new(format!("Leave out the rows with no {name}"), [filter])),
        })
    }

    /// Each row's place in time among those that pass the filter, so that a row left out is a gap.
    fn periods(self) -> Result<Option<Vec<u32>>, Problem> {
        let (Some(time), rows) = (self.document.time(), self.filtered()?.used) else { return Ok(None) };
        let by_row = || Ok(rows.iter().map(|&row| row.into()).collect());
        let times = self.table.column(time).map_or_else(by_row, |column| self.times(column, &rows))?;
        let (order, id) = (sample::order(times.iter().copied()), |at: usize| self.table.ids[rows[at] as usize]);
        // Rows that share a time and stand together, as a year's quarters do, keep their order.
        if let Some(&[a, b]) = order.array_windows().find(|&&[a, b]| times[a] == times[b] && b != a + 1) {
            let (a, b) = (id(a), id(b));
            return Err(
                format!("Rows {a} and {b} have the same {time}, and a series has one row for each time.").into()
            );
        }
        let mut periods = vec![0; self.table.rows()];
        order.into_iter().zip(0..).for_each(|(at, period)| periods[rows[at] as usize] = period);
        Ok(Some(periods))
    }

    /// By the document's estimator.
    pub async fn fit(self, formula: &str, effort: Effort) -> Result<Model, Problem> {
        if self.document.is_ordinary() {
            return self.least_squares(formula, effort).await;
        }
        let model = estimate(formula, self.table, self.rows()?, &self.recipe()?, effort).await;
        model.map_err(|mistake| Problem::in_text(mistake, formula, Change::Model))
    }

    pub async fn least_squares(self, formula: &str, effort: Effort) -> Result<Model, Problem> {
        let has_numbers = |column: &Column| !column.is_category() && column.values.summary().count > 0;
        if formula.is_empty() && self.table.rows() > 0 && !self.table.columns.iter().any(has_numbers) {
            Err("No column holds any numbers. The Data tab shows what was read.".to_string())?;
        }
        Model::new(formula, self.table, self.rows()?, effort)
            .await
            .map_err(|mistake| Problem::in_text(mistake, formula, Change::Model))
    }

    /// A lag shifts rows, so in rows that are out of time order it would not be the time before.
    pub(super) fn suits_lags(self, model: &Model) -> Result<(), Problem> {
        let (table, formula) = (self.table, &model.design.formula);
        let shifts = |expr: &Expr| !expr.find(&|part| matches!(part.as_call(), Some(("lag" | "diff", _)))).is_empty();
        let is_shifted = |name: &str| {
            table.column(name).and_then(|column| parse(column.formula.as_ref()?).ok()).is_some_and(|expr| shifts(&expr))
        };
        if !formula
            .variables()
            .into_iter()
            .chain([&formula.response])
            .any(|expr| shifts(expr) || expr.names().into_iter().any(is_shifted))
        {
            return Ok(());
        }
        let runs_backwards = |column: &&Column| column.kind == Kind::Date && column.values.iter().rev().is_sorted();
        let clock =
            self.document.time().map_or_else(|| table.columns.iter().find(runs_backwards), |name| table.column(name));
        let Some(clock) = clock.filter(|clock| !clock.values.iter().filter(|time| !time.is_nan()).is_sorted()) else {
            return Ok(());
        };
        let (order, excluded) = (sample::order(clock.values.iter().copied()), &self.document.excluded);
        let renumbered =
            (1..).zip(order).filter(|(_, was)| excluded.contains(&table.ids[*was])).map(|(id, _)| id).collect();
        let changes = [
            Change::Exclude(excluded.clone(), false),
            Change::Edit(Edit::Arrange(clock.name.clone())),
            Change::Exclude(renumbered, true),
        ];
        let message = format!(
            "A lag or difference takes the row above, but the rows are not in order of {}. Sort them, or set the time order to the order of the rows.",
            clock.name
        );
        Err(Problem { message, place: None, fix: Some(Action::new(format!("Sort by {}", clock.name), changes)) })
    }

    /// The example's choice, or else a column of labels that are all different.
    pub fn naming_column(self) -> Option<&'a Column> {
        match self.document.example() {
            Some(example) => self.table.column(example.row_name.as_ref()?),
            None => self.table.columns.iter().find(|column| {
                column.levels().is_some_and(|levels| levels.len() + 3 > self.table.rows() && levels.len() > 3)
            }),
        }
    }

    /// A row's own name, or else its number.
    pub fn row_name(self, position: usize) -> String {
        let name =
            self.naming_column().map(|column| column.text(column.values[position])).filter(|name| !name.is_empty());
        name.map_or_else(|| format!("Row {}", self.table.ids[position]), |name| display::shortened(&name, 24))
    }

    pub fn row_heading(self, position: usize) -> Cell {
        let id = self.table.ids[position];
        if self.naming_column().is_some() { format!("{id} · {}", self.row_name(position)) } else { id.to_string() }
            .into()
    }
}

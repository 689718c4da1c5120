//! Two-stage least squares, and its three tests.

use super::refuse;
use crate::data::Table;
use crate::formula::{Design, Formula, Mistake, Product, Rows};
use crate::model::{Comparison, Effort, Fit, Model, Test, Working};
use crate::numeric::display::{counted, listed};
use crate::numeric::{Applies, Distribution, because, finite, norm};

pub struct Stages {
    /// The label and column of each instrument, the predictors that serve as their own included.
    pub instruments: Vec<(String, Product)>,
    /// For each instrumented coefficient: its column, and what the outside instruments add to its first stage.
    pub first: Vec<(usize, Product, Comparison)>,
    /// Wu and Hausman's: what the first stages' fitted values add to least squares.
    pub hausman: Comparison,
    /// Sargan's: what the instruments explain of the residuals. `added` counts the spare instruments.
    pub sargan: Comparison,
}

impl Stages {
    /// n·R² of the residuals on the instruments.
    pub fn overidentification(&self, n: usize) -> Applies<Test> {
        let Comparison { without, with, added, .. } = self.sargan;
        match finite(n as f64 * (1.0 - with / without)) {
            _ if added == 0 => because("There is no instrument to spare, so their validity cannot be tested."),
            Some(statistic) => Ok(Test::upper(statistic, Distribution::ChiSquared(added as f64))),
            None => because("The model fits exactly."),
        }
    }
}

impl Model {
    /// The regression of the `at`-th instrumented predictor on the instruments.
    pub async fn first_stage(&self, at: usize) -> Option<Self> {
        let Stages { instruments, first, .. } = self.detail()?;
        let (j, column, _) = first.get(at)?;
        self.second((self.label(*j).into(), column.clone()), instruments.clone(), false, self.rows()).await
    }
}

/// The rows that have every instrument.
pub fn complete_rows(formula: &Formula, table: &Table, rows: Rows) -> Result<Rows, Mistake> {
    let Some(instruments) = &formula.instruments else { return Ok(rows) };
    let design = Design::new(instruments, table, rows)?;
    Ok(Rows { used: design.matrix.rows.to_vec(), dropped: design.dropped })
}

pub async fn fit(mut model: Model, formula: Formula, effort: Effort) -> Result<Model, Mistake> {
    let Some(listing) = formula.instruments else { return Ok(model) };
    let design = Design::new(&listing, &model.table, Rows::only(model.rows().into()))?;
    let (roots, on) = (model.roots(), |columns: Vec<Product>| model.design.matrix.with(columns));
    let labelled =
        design.columns.iter().zip(&design.matrix.columns).map(|(own, z)| (own.label.clone(), z.times(&roots)));
    let instruments: Vec<_> =
        design.formula.intercept.then(|| ("Intercept".into(), roots.clone())).into_iter().chain(labelled).collect();
    let z = on(instruments.iter().map(|(_, z)| z.clone()).collect());
    let (x, y) = (model.changed(|j| model.product(j).times(&roots)), roots.times(&model.design.y()));

    // A predictor that the instruments reproduce serves as its own.
    let (mut projected, mut stages, mut outside) = (x.clone(), Vec::new(), Vec::new());
    for &j in &model.fit.kept {
        let is_listed = design.columns.iter().any(|column| column.name == model.name(j));
        match if is_listed { None } else { Some(Fit::new(&z, false, &x[j], effort).await?) } {
            Some(stage) if !stage.is_exact() || stage.df() == 0 => {
                projected[j] = model.column(stage.values(&z));
                stages.push((j, stage));
            }
            _ => outside.push(x[j].clone()),
        }
    }
    let Some(rank) = stages.first().map(|(_, stage)| stage.rank()) else {
        return refuse(
            "Every predictor is also an instrument, so this is ordinary least squares. Leave the suspect one out of the list after the bar.",
        );
    };
    let names = listed(stages.iter().map(|(j, _)| model.label(*j)));
    if rank < model.fit.rank() {
        return refuse(format!(
            "There are too few instruments: {} for {} ({names}). After the bar, list an outside instrument for each, and every other predictor too.",
            rank.saturating_sub(outside.len()),
            counted(stages.len(), "instrumented predictor"),
        ));
    }
    if rank >= model.fit.n {
        return refuse("There are as many instruments as rows, so the first stage fits exactly and does nothing.");
    }
    let (mut first, outside) = (Vec::new(), on(outside));
    for (j, stage) in &stages {
        first.push((*j, x[*j].clone(), Comparison::of(&Fit::new(&outside, false, &x[*j], effort).await?, stage)));
    }
    let mut working = Working::new(on(projected.clone()), y.clone(), effort).await?;
    if working.fit.rank() < model.fit.rank() || first.iter().any(|(.., gain)| gain.with >= gain.without * (1.0 - 1e-13))
    {
        return refuse(format!("The instruments say nothing about {names} beyond what the other predictors do."));
    }
    // The errors are those of the predictors themselves, and not of their fitted values.
    working.fit.residual_length = 1.0;
    working.residuals = working.fit.residuals(&on(x.clone()), &y);
    working.fit.residual_length = if model.fit.is_exact() { 0.0 } else { norm(&working.residuals) };

    let widened = on(x.iter().cloned().chain(stages.iter().map(|(j, _)| projected[*j].clone())).collect());
    let hausman =
        Comparison::of(&Fit::new(&on(x), false, &y, effort).await?, &Fit::new(&widened, false, &y, effort).await?);
    let sargan =
        Comparison::of(&working.fit, &Fit::new(&z, false, &model.column(working.residuals.clone()), effort).await?);
    model.design.formula.instruments = Some(listing);
    Ok(model.adopt(working)?.with_detail(Stages { instruments, first, hausman, sargan }))
}

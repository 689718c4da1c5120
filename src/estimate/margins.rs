//! Average marginal effects: each row's own effect of an input, averaged over the rows.

use crate::data::Table;
use crate::formula::Product;
use crate::model::{Estimate, Inference, Input, Link, Model, Restriction};
use crate::numeric::{BLOCK, dot, finite};
use std::rc::Rc;

pub struct Margin {
    pub label: String,
    /// A row's effect is its entry times the number, so that many inputs can share one list.
    effects: (Rc<Vec<f64>>, f64),
    /// The mean effect's derivative by each coefficient, for the delta method.
    pub gradient: Vec<f64>,
    pub estimate: Estimate,
}

impl Margin {
    /// In the i-th row used.
    pub fn effect(&self, i: usize) -> f64 {
        self.effects.0[i] * self.effects.1
    }
}

/// The model's rows as they are.
struct Observed<'a> {
    inference: &'a Inference<'a>,
    /// Xb, and each row's share of the cases.
    index: Vec<f64>,
    shares: Vec<f64>,
    /// How fast each row's prediction moves with its index; the mean of that; and the mean's derivative by each coefficient.
    densities: Rc<Vec<f64>>,
    density: f64,
    bends: Vec<f64>,
}

/// The rows with one input changed.
struct Changed {
    /// Each row's prediction times its scale, and that product's derivative by the row's index, times its share.
    values: Vec<f64>,
    pulls: Vec<f64>,
    /// The mean's derivative by each coefficient that involves the input.
    gradient: Vec<f64>,
}

/// Σ wᵢxᵢ over the rows used.
fn weighted_sum(model: &Model, column: &Product, weights: &[f64]) -> f64 {
    model.rows().chunks(BLOCK).zip(weights.chunks(BLOCK)).map(|(rows, weights)| dot(&column.at(rows), weights)).sum()
}

fn add_multiple(model: &Model, index: &mut [f64], column: &Product, multiple: f64) {
    index.iter_mut().zip(column.at(model.rows())).for_each(|(index, x)| *index += multiple * x);
}

impl<'a> Observed<'a> {
    fn new(inference: &'a Inference<'a>) -> Self {
        let model = inference.model;
        let index = model.fit.values(&model.design.matrix);
        let shares: Vec<f64> = (0..model.fit.n).map(|i| model.count(i) / model.cases() as f64).collect();
        let row = |(&index, share): (&f64, &f64)| {
            let Some(link) = model.link() else { return (1.0, 0.0) };
            let (event, none, density) = link.split(index);
            (density, share * density * if link == Link::Logit { none - event } else { -index })
        };
        let (densities, turns): (Vec<f64>, Vec<f64>) = index.iter().zip(&shares).map(row).unzip();
        let bend = |j| model.link().map_or(0.0, |_| weighted_sum(model, &model.product(j), &turns));
        let (density, bends) = (dot(&densities, &shares), (0..model.fit.estimates.len()).map(bend).collect());
        Self { inference, index, shares, densities: densities.into(), density, bends }
    }

    fn b(&self, j: usize) -> f64 {
        self.inference.model.fit.estimates[j].unwrap_or(0.0)
    }

    fn margin(&self, label: String, effects: (Rc<Vec<f64>>, f64), gradient: Vec<f64>) -> Option<Margin> {
        let mean = finite(dot(&effects.0, &self.shares) * effects.1)?;
        let whitened = Restriction { multiples: gradient.clone(), target: 0.0 }.combination(self.inference.model).1;
        Some(Margin { label, effects, gradient, estimate: self.inference.estimate(mean, &whitened) })
    }

    /// For an input that is one column as it stands, the slope is b times the density.
    fn of_column(&self, input: &Input, j: usize) -> Option<Margin> {
        let mut gradient: Vec<f64> = self.bends.iter().map(|bend| self.b(j) * bend).collect();
        gradient[j] += self.density;
        self.margin(input.name().into(), (self.densities.clone(), self.b(j)), gradient)
    }

    /// Any other input is changed, and the predictions before and after are compared.
    fn by_changing(&self, at: usize, involved: &[usize]) -> Vec<Margin> {
        let model = self.inference.model;
        let (input, mut rest) = (&model.inputs()[at], self.index.clone());
        involved.iter().for_each(|&j| add_multiple(model, &mut rest, &model.product(j), -self.b(j)));
        let changed = |change: &dyn Fn(f64) -> f64, scale: &[f64]| {
            let mut columns: Vec<_> = model.inputs().iter().map(|input| input.column.clone()).collect();
            columns[at].values = columns[at].values.map(change);
            let products = model.design.columns_for(&Table { columns, ids: model.table.ids.clone() }).ok()?;
            let column =
                |j: usize| Some(&products[j - model.coefficient_of(0)]).filter(|own| !own.is_of_absent_level());
            let mut index = rest.clone();
            for (j, column) in involved.iter().filter_map(|&j| Some((j, column(j)?))) {
                add_multiple(model, &mut index, column, self.b(j));
            }
            let row = |(i, index): (usize, f64)| {
                let (value, _, density) = model.link().map_or((index, 0.0, 1.0), |link| link.split(index));
                (scale[i] * value, scale[i] * density * self.shares[i])
            };
            let (values, pulls): (_, Vec<f64>) = index.into_iter().enumerate().map(row).unzip();
            let slope = |&j: &usize| column(j).map_or(0.0, |column| weighted_sum(model, column, &pulls));
            Some(Changed { gradient: involved.iter().map(slope).collect(), values, pulls })
        };
        let margin = |label: String, before: &Changed, after: Changed| {
            let minus = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<f64>>();
            let pulls = minus(&after.pulls, &before.pulls);
            let slope = |j: usize| match involved.binary_search(&j) {
                Ok(k) => after.gradient[k] - before.gradient[k],
                Err(_) => model.link().map_or(0.0, |_| weighted_sum(model, &model.product(j), &pulls)),
            };
            let gradient = (0..model.fit.estimates.len()).map(slope).collect();
            self.margin(label, (minus(&after.values, &before.values).into(), 1.0), gradient)
        };
        if input.groups.is_some() {
            let scale = vec![1.0; model.fit.n];
            let Some(before) = changed(&|_| input.reference, &scale) else { return Vec::new() };
            let label = |group: f64| format!("{}: {}", input.name(), input.contrast(group));
            let groups = input.others().take(30);
            return groups.filter_map(|group| margin(label(group), &before, changed(&|_| group, &scale)?)).collect();
        }
        let scale: Vec<f64> = input.column.values.at(model.rows()).iter().map(|&x| 0.5 / input.nudge(x)).collect();
        let ends = changed(&|x| x - input.nudge(x), &scale).zip(changed(&|x| x + input.nudge(x), &scale));
        Vec::from_iter(ends.and_then(|(before, after)| margin(input.name().into(), &before, after)))
    }
}

/// For a number, its slope; for groups, each one's difference from the reference.
pub async fn average_effects(inference: &Inference<'_>) -> Vec<Margin> {
    let (model, observed, mut margins) = (inference.model, Observed::new(inference), Vec::new());
    for (at, input) in model.inputs().iter().enumerate() {
        crate::numeric::pace::pause("Averaging effects", at, model.inputs().len()).await;
        let involved: Vec<usize> = (0..model.fit.estimates.len()).filter(|&j| model.involves(j, at)).collect();
        let is_itself =
            |j| model.column_of(j).is_some_and(|own| matches!(&own.parts[..], [part] if part.expr == input.expr));
        match involved[..] {
            [j] if is_itself(j) && input.groups.is_none() && input.range.0 < input.range.1 => {
                margins.extend(observed.of_column(input, j))
            }
            _ => margins.extend(observed.by_changing(at, &involved)),
        }
    }
    margins
}

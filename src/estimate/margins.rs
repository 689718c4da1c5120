//! Average marginal effects: each row's own effect of an input, averaged over the rows.

use crate::data::Table;
use crate::model::{Estimate, Inference, Model, Restriction};
use crate::numeric::{add_multiples, dot, finite};

pub struct Margin {
    pub label: String,
    /// For each row used.
    pub effects: Vec<f64>,
    /// The mean effect's derivative by each coefficient, for the delta method.
    pub gradient: Vec<f64>,
    pub estimate: Estimate,
}

/// The model's rows as they are: each coefficient's column, and Xb.
struct Observed<'a> {
    model: &'a Model,
    columns: Vec<Vec<f64>>,
    index: Vec<f64>,
}

/// The rows with one input changed.
struct Changed {
    /// Each row's prediction times its scale, and that product's derivative by the row's index, over n.
    values: Vec<f64>,
    pulls: Vec<f64>,
    /// How far the columns of the coefficients that involve the input moved.
    moves: Vec<Vec<f64>>,
}

impl Observed<'_> {
    fn changed(&self, input: usize, involved: &[usize], change: &dyn Fn(f64) -> f64, scale: &[f64]) -> Option<Changed> {
        let (model, link) = (self.model, self.model.link());
        let mut columns: Vec<_> = model.inputs().iter().map(|input| input.column.clone()).collect();
        columns[input].values = columns[input].values.map(change);
        let products = model.design.columns_for(&Table { columns, ids: model.table.ids.clone() }).ok()?;
        let moved = |&j: &usize| {
            let mut cells = products[j - model.coefficient_of(0)].at(model.rows());
            cells.iter_mut().zip(&self.columns[j]).for_each(|(now, was)| *now -= was);
            cells
        };
        let (moves, mut index): (Vec<_>, _) = (involved.iter().map(moved).collect(), self.index.clone());
        add_multiples(
            &mut index,
            &moves,
            &Vec::from_iter(involved.iter().map(|&j| model.fit.estimates[j].unwrap_or(0.0))),
        );
        let row = |(i, index): (usize, f64)| {
            let (value, density) = link.map_or((index, 1.0), |link| (link.probability(index), link.density(index)));
            (scale[i] * value, scale[i] * density * model.count(i) / model.cases() as f64)
        };
        let (values, pulls) = index.into_iter().enumerate().map(row).unzip();
        Some(Changed { values, pulls, moves })
    }
}

/// For a number, its slope; for groups, each one's difference from the reference.
pub async fn average_effects(inference: &Inference<'_>) -> Vec<Margin> {
    let (model, mut margins) = (inference.model, Vec::new());
    let coefficients = 0..model.fit.estimates.len();
    let columns = coefficients.clone().map(|j| model.product(j).at(model.rows())).collect();
    let observed = Observed { model, columns, index: model.fit.values(&model.design.matrix) };
    let minus = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<f64>>();
    for (at, input) in model.inputs().iter().enumerate() {
        crate::numeric::pace::pause("Averaging effects", at, model.inputs().len()).await;
        let involved: Vec<usize> = coefficients.clone().filter(|&j| model.involves(j, at)).collect();
        let changed = |change: &dyn Fn(f64) -> f64, scale: &[f64]| observed.changed(at, &involved, change, scale);
        let margin = |label: String, before: &Changed, after: Changed| {
            let (effects, pulls) = (minus(&after.values, &before.values), minus(&after.pulls, &before.pulls));
            let mut gradient: Vec<f64> =
                observed.columns.iter().map(|column| model.link().map_or(0.0, |_| dot(&pulls, column))).collect();
            for (k, &j) in involved.iter().enumerate() {
                gradient[j] += dot(&after.pulls, &after.moves[k]) - dot(&before.pulls, &before.moves[k]);
            }
            let mean =
                finite((0..effects.len()).map(|i| model.count(i) * effects[i]).sum::<f64>() / model.cases() as f64)?;
            let whitened = Restriction { multiples: gradient.clone(), target: 0.0 }.combination(model).1;
            Some(Margin { label, effects, gradient, estimate: inference.estimate(mean, &whitened) })
        };
        if input.groups.is_some() {
            let scale = vec![1.0; model.fit.n];
            let Some(before) = changed(&|_| input.reference, &scale) else { continue };
            let label = |group: f64| format!("{}: {}", input.name(), input.contrast(group));
            margins.extend(
                input.others().take(30).filter_map(|group| margin(label(group), &before, changed(&|_| group, &scale)?)),
            );
        } else {
            let scale: Vec<f64> = input.column.values.at(model.rows()).iter().map(|&x| 0.5 / input.nudge(x)).collect();
            let ends = changed(&|x| x - input.nudge(x), &scale).zip(changed(&|x| x + input.nudge(x), &scale));
            margins.extend(ends.and_then(|(before, after)| margin(input.name().into(), &before, after)));
        }
    }
    margins
}

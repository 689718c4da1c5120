//! Average marginal effects: each row's own effect of an input, averaged over the rows.

use crate::data::Table;
use crate::model::{Estimate, Inference, Model, Restriction};
use crate::numeric::{dot, finite};

pub struct Margin {
    pub label: String,
    /// For each row used.
    pub effects: Vec<f64>,
    /// The mean effect's derivative by each coefficient, for the delta method.
    pub gradient: Vec<f64>,
    pub estimate: Estimate,
}

/// With one input changed in every row: each row's prediction times `scale`, and the gradient of their mean.
fn predictions(
    model: &Model,
    input: usize,
    change: &dyn Fn(f64) -> f64,
    scale: &[f64],
) -> Option<(Vec<f64>, Vec<f64>)> {
    let mut columns: Vec<_> = model.inputs().iter().map(|input| input.column.clone()).collect();
    columns[input].values = columns[input].values.map(change);
    let mut matrix = model.design.encode(&Table::new(columns)).ok()?;
    matrix.rows = model.design.matrix.rows.clone();
    let (index, link) = (model.fit.values(&matrix), model.link());
    let pull =
        |i: usize| scale[i] * model.count(i) * link.map_or(1.0, |link| link.density(index[i])) / model.cases() as f64;
    let pulls: Vec<f64> = (0..index.len()).map(pull).collect();
    let slopes = matrix.columns.iter().map(|column| dot(&pulls, &column.at(model.rows())));
    let gradient = model.fit.intercept.then(|| pulls.iter().sum()).into_iter().chain(slopes).collect();
    Some((
        index
            .iter()
            .zip(scale)
            .map(|(&index, scale)| scale * link.map_or(index, |link| link.probability(index)))
            .collect(),
        gradient,
    ))
}

/// For a number, its slope; for groups, each one's difference from the first.
pub async fn average_effects(inference: &Inference<'_>) -> Vec<Margin> {
    let (model, mut margins) = (inference.model, Vec::new());
    for (at, input) in model.inputs().iter().enumerate() {
        crate::numeric::pace::pause("Averaging effects", at, model.inputs().len()).await;
        let margin = |label: String, [from, to]: [&dyn Fn(f64) -> f64; 2], scale: Vec<f64>| {
            let (before, after) = (predictions(model, at, from, &scale)?, predictions(model, at, to, &scale)?);
            let change =
                |before: Vec<f64>, after: Vec<f64>| after.iter().zip(before).map(|(a, b)| a - b).collect::<Vec<f64>>();
            let (effects, gradient) = (change(before.0, after.0), change(before.1, after.1));
            let mean =
                finite((0..effects.len()).map(|i| model.count(i) * effects[i]).sum::<f64>() / model.cases() as f64)?;
            let whitened = Restriction { multiples: gradient.clone(), target: 0.0 }.combination(model).1;
            Some(Margin { label, effects, gradient, estimate: inference.estimate(mean, &whitened) })
        };
        match &input.groups {
            Some(_) => margins.extend(input.others().take(30).filter_map(|group| {
                let label = format!("{}: {}", input.name(), input.contrast(group));
                margin(label, [&|_| input.reference, &|_| group], vec![1.0; model.fit.n])
            })),
            None => {
                let scale = input.column.values.at(model.rows()).iter().map(|&x| 0.5 / input.nudge(x)).collect();
                margins.extend(margin(input.name().into(), [&|x| x - input.nudge(x), &|x| x + input.nudge(x)], scale));
            }
        }
    }
    margins
}

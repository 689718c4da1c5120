//! Does the model miss a curve?

use super::{regression_test, remedy, tests, with_smoother};
use crate::document::{Change, Tab, key};
use crate::explain::Topic;
use crate::model::Input;
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Plot, Stroke};
use crate::screen::{Scene, fit};
use crate::view::{Action, Block, Control, Of};

const TOPIC: Topic = Topic::Linearity;
pub const POWERS: [(&str, &str); 3] = [("3", "Squares and cubes"), ("2", "Squares"), ("4", "Up to fourth powers")];

fn against(scene: &Scene, axis: Axis, x: &[f64]) -> Plot {
    with_smoother(scene.residual_plot(axis, x), x, &scene.model.residuals)
}

pub fn against_fitted(scene: &Scene) -> Plot {
    let fitted = scene.model.fitted();
    against(scene, scene.fitted_axis(&fitted), &fitted)
}

/// The residual plus one column's part of the fit, b(x − x̄), against that column.
fn component_plus_residual(scene: &Scene, coefficient: usize) -> Option<Plot> {
    let (model, label) = (scene.model, scene.model.label(coefficient));
    let (slope, mean) = (model.fit.estimates[coefficient]?, model.fit.means[coefficient]);
    let x = model.design.matrix.columns[coefficient - model.coefficient_of(0)].at(model.rows());
    let y: Vec<f64> = x.iter().zip(&model.residuals).map(|(x, e)| e + slope * (x - mean)).collect();
    let plot = scene.points((Axis::over(label, &x), &x), (Axis::over("Component plus residual", &y), &y));
    Some(with_smoother(plot.with_line(|x| slope * (x - mean), Ink::Model, Stroke::Bold), &x, &y))
}

/// The choice is a column's name after "by:", or a coefficient's after "added:" or "partial:".
fn chosen_plot(scene: &Scene) -> (Control, Plot) {
    let (model, chosen) = (scene.model, scene.settings().get(key::AGAINST));
    let columns = model.table.columns.iter().filter(|column| column.levels().is_none_or(|levels| levels.len() <= 30));
    let mut options = vec![
        (String::new(), "Residuals against fitted values".to_string()),
        ("order".into(), "Residuals in order".into()),
    ];
    options.extend(columns.map(|column| (format!("by:{}", column.name), format!("Residuals against {}", column.name))));
    for (prefix, title) in [("partial", "Component plus residual"), ("added", "Added variable")] {
        options.extend(
            model
                .slopes()
                .into_iter()
                .map(|j| (format!("{prefix}:{}", model.name(j)), format!("{title}: {}", model.label(j)))),
        );
    }
    let (kind, name) = chosen.split_once(':').unwrap_or((chosen, ""));
    let slope = model.slopes().into_iter().find(|&j| model.name(j) == name);
    let plot = match kind {
        "order" => Some(super::independence::in_order(scene)),
        "partial" => slope.and_then(|j| component_plus_residual(scene, j)),
        "added" => slope.and_then(|j| fit::added_variable(scene, j)),
        _ => model.table.column(name).map(|column| {
            let x = column.values.at(model.rows());
            match column.levels() {
                Some(levels) => scene.residual_plot(Axis::labels(column.title(), levels.to_vec()), &x),
                None => against(scene, Axis::of(column, sample::extremes(&x)), &x),
            }
        }),
    };
    (Control::select("Plot", key::AGAINST, chosen, options), plot.unwrap_or_else(|| against_fitted(scene)))
}

/// For the predictor along which the residuals bend most.
fn remedies(scene: &Scene) -> Option<[Option<Action>; 3]> {
    let (model, formula) = (scene.model, &scene.model.design.formula);
    let bend = |input: &Input| {
        let squares: Vec<f64> = input
            .column
            .values
            .at(model.rows())
            .iter()
            .map(|x| ((x - input.typical) / (input.range.1 - input.range.0)).powi(2))
            .collect();
        sample::correlation(&squares, &model.residuals).map_or(0.0, f64::abs)
    };
    let can_bend = |input: &&Input| {
        input.groups.is_none()
            && input.column.few_distinct(2).is_none()
            && formula.form(input.name()).is_some()
            && !formula.has_square(input.name())
    };
    let name = model
        .inputs()
        .iter()
        .filter(can_bend)
        .map(|input| (bend(input), input.name()))
        .max_by(|a, b| a.0.total_cmp(&b.0))?
        .1;
    let log = remedy::logged(scene, formula, name);
    let both = log.as_ref().and_then(|log| remedy::logged(scene, log, formula.response.as_name()?));
    let offer = |label: String, formula: Option<_>| Some(remedy::new_model(scene, TOPIC, label, &formula?));
    Some([
        offer(format!("Add the square of {name}"), Some(formula.toggle_square(name))),
        offer(format!("Take the log of {name}"), log),
        offer("Take logs of both sides".into(), both),
    ])
}

pub async fn blocks(scene: &Scene<'_>) -> Vec<Block> {
    let ((choice, plot), powers) =
        (chosen_plot(scene), Control::pick(scene.settings(), "RESET adds", key::POWERS, &POWERS).1);
    let (reset, squares) = (
        regression_test(scene, Of::Reset, "RESET", "").await,
        regression_test(scene, Of::Squares, "the test of squares", "").await,
    );
    let rows = std::iter::once(reset.0).chain(squares.1.is_some().then_some(squares.0));
    let mut blocks = vec![Block::Controls(vec![choice, powers]), Block::plot(plot), tests(TOPIC, rows)];
    blocks.extend(reset.1.into_iter().chain(squares.1));
    let consequence =
        "predictions run too high in some places and too low in others, and one slope misdescribes the relation.";
    blocks.extend(remedy::advice(
        consequence,
        remedies(scene).into_iter().flatten().chain([
            remedy::log_response(scene, TOPIC),
            Some(Action::new("Compare curves", [Change::tab(Tab::Compare), Change::set(key::PART, "curves")])),
        ]),
    ));
    blocks
}

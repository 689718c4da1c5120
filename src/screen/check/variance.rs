//! Is the spread of the errors the same everywhere?

use super::{auxiliary_row, remedy, tests, with_smoother, working};
use crate::diagnose::{self, VarianceTest, influence};
use crate::document::key;
use crate::explain::Topic;
use crate::model::Errors;
use crate::numeric::sample;
use crate::plot::{Axis, Plot};
use crate::screen::Scene;
use crate::view::{Block, Control};

const TOPIC: Topic = Topic::Variance;
const FORMS: [(&str, &str); 3] =
    [("", "On the predictors"), ("original", "Original, for normal errors"), ("fitted", "On the fitted values")];

pub fn scale_location(scene: &Scene) -> Plot {
    let (model, x) = (scene.model, scene.model.fitted());
    let y: Vec<f64> =
        (0..model.fit.n).map(|i| influence(model, i).standardized.map_or(f64::NAN, |r| r.abs().sqrt())).collect();
    let y_axis = Axis::from_zero("√|standardized residual|", sample::range(y.iter().copied()).1);
    with_smoother(scene.points((scene.fitted_axis(&x), &x), (y_axis, &y)), &x, &y)
}

pub async fn blocks(scene: &Scene<'_>) -> Vec<Block> {
    let (form, choice) = Control::pick(scene.settings(), "Form of the tests", key::VARIANCE, &FORMS);
    let (form, names) = match form {
        "original" => (VarianceTest::Original, ["Breusch-Pagan, original", "White, n·R²"]),
        "fitted" => (VarianceTest::Fitted, ["Breusch-Pagan, fitted values", "White, fitted values"]),
        _ => (VarianceTest::Predictors, ["Breusch-Pagan, Koenker’s n·R²", "White, n·R²"]),
    };
    let (pagan, white) = (diagnose::breusch_pagan(scene.model, form).await, diagnose::white(scene.model, form).await);
    let mut blocks = vec![
        Block::Controls(vec![choice, Control::Note("An even spread gives a level smoother.".into())]),
        Block::plot(scale_location(scene)),
        tests(TOPIC, [auxiliary_row(names[0], &pagan), auxiliary_row(names[1], &white)]),
    ];
    blocks.extend(
        [working(scene, "pagan", "Breusch-Pagan", &pagan), working(scene, "white", "White’s test", &white)]
            .into_iter()
            .flatten(),
    );
    let robust = remedy::new_errors(scene, TOPIC, "Use robust standard errors", &Errors::Robust(1))
        .filter(|_| scene.inference.errors == Errors::Classical);
    let consequence = "the estimates stay unbiased, but classical standard errors, and so tests and intervals, can be too small or too large.";
    blocks.extend(remedy::advice(consequence, [robust, remedy::log_response(scene, TOPIC)]));
    blocks
}

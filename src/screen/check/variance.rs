//! Is the spread of the errors the same everywhere?

use super::{regression_test, remedy, tests, with_smoother};
use crate::diagnose::{VarianceTest, influence};
use crate::document::key;
use crate::explain::Topic;
use crate::model::{Errors, Estimator};
use crate::numeric::sample;
use crate::plot::{Axis, Plot};
use crate::screen::Scene;
use crate::screen::method::offer;
use crate::view::{Block, Control, Of};

const TOPIC: Topic = Topic::Variance;
const FORMS: [(&str, &str); 3] =
    [("", "On the predictors"), ("original", "Original, for normal errors"), ("fitted", "On the fitted values")];

pub fn scale_location(scene: &Scene) -> Plot {
    let (model, x) = (scene.model, scene.model.fitted());
    let y: Vec<f64> =
        (0..model.fit.n).map(|i| influence(model, i).standardized.map_or(f64::NAN, |r| r.abs().sqrt())).collect();
    let y_axis = Axis::from_zero("√|standardized residual|", sample::extremes(&y).1);
    with_smoother(scene.points((scene.fitted_axis(&x), &x), (y_axis, &y)), &x, &y)
}

pub fn variance_form(scene: &Scene) -> VarianceTest {
    match scene.settings().get(key::VARIANCE) {
        "original" => VarianceTest::Original,
        "fitted" => VarianceTest::Fitted,
        _ => VarianceTest::Predictors,
    }
}

pub async fn blocks(scene: &Scene<'_>) -> Vec<Block> {
    let choice = Control::pick(scene.settings(), "Form of the tests", key::VARIANCE, &FORMS).1;
    let forms = match variance_form(scene) {
        VarianceTest::Original => ["original", "n·R²"],
        VarianceTest::Fitted => ["fitted values"; 2],
        VarianceTest::Predictors => ["Koenker’s n·R²", "n·R²"],
    };
    let pagan = regression_test(scene, Of::Pagan, "Breusch-Pagan", forms[0]).await;
    let white = regression_test(scene, Of::White, "White’s test", forms[1]).await;
    let hint = Control::Note("An even spread gives a level smoother.".into());
    let mut blocks =
        vec![Block::Controls(vec![choice, hint]), Block::plot(scale_location(scene)), tests(TOPIC, [pagan.0, white.0])];
    blocks.extend(pagan.1.into_iter().chain(white.1));
    let robust = remedy::new_errors(scene, TOPIC, "Use robust standard errors", &Errors::Robust(1))
        .filter(|_| scene.inference.errors == Errors::Classical);
    let consequence = "the estimates stay unbiased, but classical standard errors, and so tests and intervals, can be too small or too large.";
    blocks.extend(remedy::advice(
        consequence,
        [robust, remedy::log_response(scene, TOPIC), Some(offer(scene, "Weight by feasible GLS", Estimator::Feasible))],
    ));
    blocks
}

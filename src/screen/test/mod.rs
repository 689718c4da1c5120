//! The Test tab: hypotheses about one coefficient or several, other standard errors, and the tables of distributions.

mod calculator;
mod coefficient;
mod decision;
mod errors;
mod groups;
mod resampling;
mod restrictions;
mod terms;

pub use coefficient::hypothesis;
pub use groups::groups;
pub use resampling::draws;

use super::Scene;
use crate::model::Estimator;
use crate::view::Card;

pub async fn cards(scene: &Scene<'_>) -> Vec<Card> {
    let calculator = calculator::card(scene.settings(), scene.model.fit.df().max(1));
    let absent = |what: &str| super::method::does_not_apply(scene, "terms", what);
    match scene.model.method.estimator {
        Estimator::Ordinary => {}
        Estimator::Lowess(_) | Estimator::Bayesian => return vec![absent("These tests"), calculator],
        estimator => {
            let errors = if estimator.has_sandwich() { Some(errors::card(scene).await) } else { None };
            let rest =
                [absent("Sums of squares by term, standardized slopes, resampling and the Chow test"), calculator];
            return [coefficient::card(scene), restrictions::card(scene)]
                .into_iter()
                .chain(errors)
                .chain(rest)
                .collect();
        }
    }
    vec![
        coefficient::card(scene),
        restrictions::card(scene),
        terms::whole_terms(scene),
        errors::card(scene).await,
        terms::sizes(scene),
        resampling::card(scene).await,
        groups::card(scene).await,
        calculator,
    ]
}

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
use crate::view::Card;

pub async fn cards(scene: &Scene<'_>) -> Vec<Card> {
    vec![
        coefficient::card(scene),
        restrictions::card(scene),
        terms::whole_terms(scene),
        errors::card(scene).await,
        terms::sizes(scene),
        resampling::card(scene).await,
        groups::card(scene).await,
        calculator::card(scene.settings(), scene.model.fit.df().max(1)),
    ]
}

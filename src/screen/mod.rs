//! The cards of each tab, made from a document and its data. Only what is in view is computed.

pub mod by_hand;
pub mod check;
pub mod compare;
pub mod data;
pub mod estimators;
pub mod explore;
pub mod fit;
pub mod interpret;
mod ledger;
pub mod method;
pub mod predict;
mod problem;
pub mod report;
mod scene;
pub mod sidebar;
pub mod solve;
mod subject;
pub mod test;
pub mod why;

pub use problem::Problem;
pub use scene::Scene;
pub use subject::Subject;

use crate::document::Tab;
use crate::view::Card;

/// The cards of a tab that shows a model.
pub async fn cards(scene: &Scene<'_>, tab: Tab) -> Vec<Card> {
    let is_ordinary = scene.model.is_ordinary();
    match tab {
        Tab::Fit if is_ordinary => fit::laid_out(scene, fit::cards(scene, None)),
        Tab::Fit => method::cards(scene, None).await,
        Tab::Interpret if scene.model.is_linear() => interpret::cards(scene).await,
        Tab::Interpret => method::effects(scene),
        Tab::Check if is_ordinary => check::cards(scene).await,
        Tab::Check => method::check(scene),
        Tab::Hand if is_ordinary => by_hand::cards(scene),
        Tab::Hand => vec![method::does_not_apply(scene, "worksheet", "The worksheet and the matrices")],
        Tab::Test => test::cards(scene).await,
        Tab::Predict => predict::cards(scene),
        Tab::Compare => compare::cards(scene).await,
        Tab::Report => report::cards(scene),
        Tab::Explore | Tab::Data => Vec::new(),
    }
}

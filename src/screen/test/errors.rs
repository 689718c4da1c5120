//! Every kind of standard error, side by side.

use crate::document::{Change, key};
use crate::model::{Errors, Inference};
use crate::numeric::pace::pause;
use crate::screen::Scene;
use crate::view::{Action, Block, Card, Cell, Grid, Row, What, Within};

pub async fn card(scene: &Scene<'_>) -> Card {
    let (model, chosen) = (scene.model, &scene.inference.errors);
    let mut kinds = vec![Errors::Classical, Errors::Robust(0), Errors::Robust(1), Errors::Robust(2), Errors::Robust(3)];
    kinds.extend((!kinds.contains(chosen)).then(|| chosen.clone()));
    if scene.time_order.is_some() && !matches!(chosen, Errors::NeweyWest(_)) {
        kinds.push(Errors::NeweyWest(Errors::usual_lags(model.fit.n)));
    }
    let mut inferences = Vec::new();
    for kind in &kinds {
        pause("Computing standard errors", inferences.len(), kinds.len()).await;
        inferences.push(Inference::new(model, kind, scene.inference.level, scene.time_order.as_deref()));
    }
    let row = |&j: &usize| {
        let errors = inferences.iter().map(|inference| {
            Cell::number(inference.coefficient(j).and_then(|estimate| estimate.se)).flag(inference.errors == *chosen)
        });
        Row::new(model.label(j), std::iter::once(Cell::number(model.fit.estimates[j])).chain(errors)).why(
            std::iter::once(What::Estimate.at(j)).chain(
                kinds.iter().map(|kind| What::Se.at(j).within(Within::Changed(vec![Change::set(key::ERRORS, kind)]))),
            ),
        )
    };
    let head = ["Term".into(), "Estimate".into()]
        .into_iter()
        .chain(kinds.iter().map(|kind| Cell::doing(Action::new(kind.label(), [Change::set(key::ERRORS, kind)]))));
    let about = "Robust errors allow an uneven spread: HC1 is Stata’s, and HC3 is safer in small samples. \
        Clustered errors allow any correlation within groups, and Newey-West errors correlation over time.";
    let how = scene
        .settings()
        .hint(" Choose either under Standard errors to add it here, or click a heading to use its kind.");
    let mut blocks = vec![
        Block::Aside(format!("Those in use are bold. {about}{how}")),
        Grid::new("Standard errors side by side", head, model.fit.kept.iter().map(row)).into(),
    ];
    let mut reasons: Vec<_> = inferences.iter().filter_map(|inference| inference.covariance.as_ref().err()).collect();
    reasons.dedup();
    blocks.extend(reasons.into_iter().map(Block::neutral));
    Card::new("errors", "Standard errors side by side", blocks).wide()
}

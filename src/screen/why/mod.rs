//! Where each shown number comes from: a derivation for every [`Figure`], on the data and options in force.

mod combination;
mod estimated;
mod hypothesis;
mod influence;
mod prediction;
mod predictors;
mod quantities;
mod sample;
mod summary;
mod trial;

use super::{Scene, Subject, check, test};
use crate::document::{Change, key};
use crate::model::{Effort, Model};
use crate::view::{Block, Figure, Of, What, Within};
use crate::working::{Derivation, Notation};
use quantities::Desk;
use std::rc::Rc;

/// The model that a step other than a change to the document leads to.
async fn derived(scene: &Scene<'_>, step: &Within) -> Option<Model> {
    let model = scene.model;
    match step {
        Within::Auxiliary(of) => {
            let auxiliary = check::auxiliary(scene, *of).await.ok()?;
            let labels = auxiliary.labels.into_iter().skip(usize::from(auxiliary.fit.intercept));
            model
                .second(
                    (auxiliary.response, auxiliary.y),
                    labels.zip(auxiliary.columns).collect(),
                    auxiliary.fit.intercept,
                    model.rows(),
                )
                .await
        }
        Within::Group(group) => {
            model
                .regression(
                    None,
                    &Vec::from_iter(0..model.fit.estimates.len()),
                    &test::groups(scene)?.ok()?.get(*group)?.1,
                )
                .await
        }
        Within::Regression(response, on) => model.regression(*response, on, model.rows()).await,
        Within::FirstStage(at) => model.first_stage(*at).await,
        Within::Working => {
            let working = model.method.working.as_ref()?;
            let columns = working
                .matrix
                .columns
                .iter()
                .enumerate()
                .map(|(j, column)| (format!("{}*", model.label(j)), column.clone()));
            model
                .second(
                    (format!("{}*", model.design.response.name), working.y.clone()),
                    columns.collect(),
                    false,
                    model.rows(),
                )
                .await
        }
        Within::Changed(_) => None,
    }
}

/// For a figure of the scene's own model.
pub async fn of_model(scene: &Scene<'_>, figure: &Figure) -> Option<Derivation> {
    use What::*;
    let desk = Desk::new(scene);
    let own = if scene.model.is_ordinary() { None } else { estimated::derive(&desk, figure) };
    let derivation = match (figure.what, figure.of) {
        _ if own.is_some() => own.flatten(),
        (_, Of::Response | Of::Residuals | Of::Design | Of::Input) => sample::of_model(&desk, figure),
        (Estimate | Se | T | P | Interval, Of::Coefficient | Of::Restriction | Of::Prediction | Of::Effect) => {
            combination::derive(&desk, figure)
        }
        (Statistic | P | Critical, _) => trial::derive(&desk, figure).await,
        (Restricted | RestrictedResidual | RestrictedDf | PartialRSquared | Sequential | TermDf, _) => {
            hypothesis::derive(&desk, figure)
        }
        (CaseSe | CaseInterval | Shortcut | Naive | Smeared, _) => prediction::derive(&desk, figure),
        (
            Spread | Covariance | Standardized | Vif | Tolerance | Inflation | Gvif | GvifRoot | Condition | Elasticity,
            _,
        ) => predictors::derive(&desk, figure),
        (BootstrapSe | BootstrapInterval, _) => sample::of_bootstrap(&desk, figure).await,
        (
            Datum | Fitted | Error | Partialled | Leverage | Mahalanobis | Internal | External | Cooks | Dffits
            | Dfbetas | ExcelResidual,
            _,
        ) => influence::derive(&desk, figure),
        _ => summary::derive(&desk, figure.what),
    };
    derivation.filter(|derivation| derivation.steps.iter().all(|step| step.value.is_finite()))
}

/// None if the figure does not apply, as when the model has changed under it. `model` is the subject's own.
/// The figures among its inputs are relative to the same model as it is.
pub async fn derive(subject: Subject<'_>, mut model: Option<Rc<Model>>, figure: &Figure) -> Option<Derivation> {
    if figure.of == Of::Column {
        return sample::of_data(subject, figure);
    }
    let mut document = subject.document.clone();
    for step in &figure.within {
        if let Within::Changed(changes) = step {
            document = document.with(changes.clone());
            model = Subject { document: &document, ..subject }
                .fit(document.formula(), Effort::Full)
                .await
                .ok()
                .map(Rc::new);
        } else {
            let own = model?;
            model =
                derived(&Scene::new(Subject { document: &document, ..subject }, &own).ok()?, step).await.map(Rc::new);
            document = document.with([Change::set(key::ERRORS, "")]);
        }
    }
    let (own, inside) = (model?, Figure { within: Vec::new(), ..figure.clone() });
    let mut scene = Scene::new(Subject { document: &document, ..subject }, &own).ok()?;
    if figure.what != What::Entry {
        return of_model(&scene, &inside).await;
    }
    scene.ledger.wanted = Some(figure.name.clone());
    super::cards(&scene, document.settings.tab()).await;
    scene.ledger.found.take()
}

/// The content of the panel: its title and its blocks.
pub async fn panel(subject: Subject<'_>, model: Option<Rc<Model>>, figure: &Figure) -> (String, Vec<Block>) {
    let Some(derivation) = derive(subject, model, figure).await else {
        return (
            "No such number now".into(),
            vec![Block::Text("It does not apply to the model as it stands. Click another.".into())],
        );
    };
    let mut blocks = derivation.blocks();
    for step in figure.within.iter().rev() {
        blocks = blocks.into_iter().map(|block| block.within(step)).collect();
    }
    let place = figure.within.last().map(|step| match step {
        Within::Auxiliary(_) => "This is in the second regression that the test rests on.",
        Within::Group(_) => "This is in the fit to one group alone.",
        Within::Regression(..) | Within::FirstStage(_) => "This is in another regression on the same rows.",
        Within::Working => "This is in the regression on changed columns that the estimator ends in.",
        Within::Changed(_) => "This is with the rows, model or options of the table that it came from.",
    });
    blocks.splice(0..0, place.map(|place| Block::Aside(place.into())));
    blocks.extend([
        Block::Aside("Underlined numbers open their own steps, down to the data.".into()),
        Block::Controls(Notation::controls(subject.settings())),
    ]);
    (derivation.title, blocks)
}

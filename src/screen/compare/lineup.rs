//! The pinned models and the current one, all fitted to the rows that they share.

use crate::document::{Change, Document, MOST_PINS, key};
use crate::explain::transform;
use crate::model::{Effort, Model};
use crate::numeric::display::{self, shortened};
use crate::plot::Inverse;
use crate::screen::{Scene, Subject};
use crate::view::{Action, Block, Control, Within};

/// The model on screen is not fitted a second time.
pub enum Held<'a> {
    Shown(&'a Model),
    Own(Box<Model>),
}

impl std::ops::Deref for Held<'_> {
    type Target = Model;
    fn deref(&self) -> &Model {
        match self {
            Self::Shown(model) => model,
            Self::Own(model) => model,
        }
    }
}

pub struct Entrant<'a> {
    /// "(1)", or "Now" for a model that is not pinned.
    pub name: String,
    pub slot: Option<usize>,
    /// From the document on screen to this model's, on the shared rows.
    changes: Vec<Change>,
    pub document: Document,
    pub model: Held<'a>,
}

impl Entrant<'_> {
    pub fn subject<'a>(&'a self, scene: &Scene<'a>) -> Subject<'a> {
        Subject { document: &self.document, ..scene.subject }
    }

    pub fn there(&self, more: impl IntoIterator<Item = Change>) -> Within {
        Within::Changed(self.changes.iter().cloned().chain(more).collect())
    }

    pub fn description(&self) -> String {
        let (estimator, errors) = (self.model.method.estimator, self.document.settings.errors().unwrap_or_default());
        let by = [key::WEIGHTS, key::FREQ]
            .map(|key| self.document.settings.get(key))
            .into_iter()
            .filter(|name| !name.is_empty());
        let options = [
            (!self.model.is_ordinary()).then(|| estimator.title().to_string()),
            (errors != Default::default()).then(|| errors.label()),
        ];
        std::iter::once(shortened(self.document.formula(), 120))
            .chain(options.into_iter().flatten())
            .chain(by.map(|name| format!("by {name}")))
            .collect::<Vec<_>>()
            .join(" · ")
    }
}

pub struct Lineup<'a> {
    pub entrants: Vec<Entrant<'a>>,
    /// Pins that no longer fit, and a word on the rows.
    pub remarks: Vec<Block>,
}

pub fn controls(scene: &Scene) -> Vec<Block> {
    let document = scene.subject.document;
    let note = match document.pin() {
        Some(_) => "Pin it, change the formula, and the two stand side by side.".into(),
        None if document.pin_in_force().is_some() => "This model is pinned. Change the formula to add another.".into(),
        None => format!("At most {MOST_PINS} models can be pinned."),
    };
    vec![Block::Controls(vec![
        Control::Primary(Action::new("Pin this model", document.pin().into_iter().flatten())),
        Control::Note(note),
    ])]
}

impl<'a> Lineup<'a> {
    pub async fn of(scene: &Scene<'a>) -> Result<Self, String> {
        let (subject, document, mut lineup) =
            (scene.subject, scene.subject.document, Self { entrants: Vec::new(), remarks: Vec::new() });
        let pinned = document.pins().into_iter().map(|slot| (Some(slot), document.recall(slot)));
        for (slot, changes) in pinned.chain(document.pin_in_force().is_none().then(|| (None, Vec::new()))) {
            let (own, name) = (document.with(changes.clone()), slot.map_or("Now".into(), |slot| format!("({slot})")));
            let model = match slot == document.pin_in_force() {
                true => Ok(Held::Shown(scene.model)),
                false => Subject { document: &own, ..subject }
                    .fit(own.formula(), Effort::Full)
                    .await
                    .map(|model| Held::Own(model.into())),
            };
            match model {
                Ok(model) => lineup.entrants.push(Entrant { name, slot, changes, document: own, model }),
                Err(problem) => {
                    let unpin = slot.map(|slot| Action::new("Unpin", Document::unpin(slot)));
                    lineup.remarks.push(Block::Alert(
                        format!("Model {name} does not fit this data. {}", problem.message),
                        Vec::from_iter(unpin),
                    ));
                }
            }
        }
        let models: Vec<&Model> = lineup.entrants.iter().map(|entrant| &*entrant.model).collect();
        if models.iter().any(|model| model.rows() != models[0].rows()) {
            let (most, filter) = (
                models.iter().map(|model| model.fit.n).max().unwrap_or(0),
                Change::set(key::FILTER, subject.filter_like(&models)),
            );
            for entrant in &mut lineup.entrants {
                entrant.changes.push(filter.clone());
                entrant.document = entrant.document.with([filter.clone()]);
                let refitted = entrant.subject(scene).fit(entrant.document.formula(), Effort::Full).await;
                let refitted = refitted
                    .map_err(|problem| format!("On the rows that all the models share: {}", problem.message))?;
                entrant.model = Held::Own(refitted.into());
            }
            let shared = display::counted(lineup.entrants[0].model.fit.n, "row");
            lineup.remarks.push(Block::neutral(format!(
                "Every model here is fitted to the {shared} that they share. Alone, one has {}.",
                display::count(most)
            )));
        }
        Ok(lineup)
    }

    pub fn has_one_response(&self) -> bool {
        let response = |entrant: &Entrant| entrant.model.design.formula.response.bare().clone();
        self.entrants.iter().all(|entrant| response(entrant) == response(&self.entrants[0]))
    }

    /// The column that every response is a simple function of, and the way back to it from each.
    pub fn common_scale(&self) -> Option<(&str, Vec<Inverse>)> {
        let transforms = self.entrants.iter().map(|entrant| {
            transform(&entrant.model.design.formula.response).filter(|_| entrant.model.link().is_none())
        });
        let transforms = transforms.collect::<Option<Vec<_>>>()?;
        let column = transforms.first()?.column;
        transforms
            .iter()
            .all(|own| own.column == column)
            .then(|| (column, transforms.iter().map(|own| own.inverse).collect()))
    }
}

/// The squared misses of a model's fitted values once they are turned back into `y`, and y's own variation.
pub fn misses(model: &Model, inverse: Inverse, y: &[f64]) -> (f64, f64) {
    let total = |part: &dyn Fn(usize) -> f64| (0..y.len()).map(|i| model.count(i) * part(i)).sum::<f64>();
    let (fitted, mean) = (model.fitted(), total(&|i| y[i]) / model.cases() as f64);
    (total(&|i| (y[i] - inverse.apply(fitted[i])).powi(2)), total(&|i| (y[i] - mean).powi(2)))
}

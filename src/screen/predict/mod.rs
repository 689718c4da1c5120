//! The Predict tab: one case, several, the effect of each input, and the fitted surface.

mod cases;
mod effects;
mod one;
mod surface;

pub use effects::marginal_blocks;

use super::Scene;
use crate::data::Kind;
use crate::explain::transform;
use crate::import::{read_date, read_number};
use crate::model::{Case, Input, Model, Prediction};
use crate::numeric::display::{brief, listed};
use crate::numeric::sample;
use crate::plot::Inverse;
use crate::view::{Card, Figure, Of, What};
use std::cell::OnceCell;

fn of_case(what: What, case: &Case) -> Figure {
    what.of(Of::Prediction, 0).given(case.clone())
}

/// A typed value of an input.
pub fn read_value(input: &Input, text: &str) -> Result<f64, String> {
    let (column, text) = (&input.column, text.trim());
    let number = if column.kind == Kind::Date { read_date(text) } else { read_number(text) };
    let Some(groups) = &input.groups else {
        return number.ok_or_else(|| match column.kind {
            Kind::Date => format!("{} must be a date, such as 2021-02-25, and “{text}” is not one.", input.name()),
            _ => crate::import::not_a_number(input.name(), text),
        });
    };
    let spelt = |matches: &dyn Fn(&str) -> bool| groups.iter().copied().find(|&group| matches(&column.text(group)));
    let found = spelt(&|label| label == text).or_else(|| spelt(&|label| label.to_lowercase() == text.to_lowercase()));
    let found = found.or(number.filter(|number| !column.is_category() && groups.contains(number)));
    found.ok_or_else(|| {
        format!(
            "No row of the fit has {} “{text}”. It has {}.",
            input.name(),
            listed(groups.iter().map(|&group| column.text(group)))
        )
    })
}

/// Tells whether a case lies outside the data.
struct Extent<'a> {
    model: &'a Model,
    /// Found only for a case that is not plainly among the rows, since it takes a pass over them all.
    largest_leverage: OnceCell<f64>,
}

impl<'a> Extent<'a> {
    fn of(model: &'a Model) -> Self {
        Self { model, largest_leverage: OnceCell::new() }
    }

    /// The largest leverage of any row, if this one is larger still.
    fn largest_below(&self, leverage: f64) -> Option<f64> {
        let (model, fit) = (self.model, &self.model.fit);
        // The leverages of an ordinary fit add up to its rank.
        if model.is_ordinary() && leverage <= fit.rank() as f64 / fit.n as f64 {
            return None;
        }
        let largest = *self.largest_leverage.get_or_init(|| sample::range(model.leverage().iter().copied()).1);
        (leverage > largest * (1.0 + 1e-9)).then_some(largest)
    }

    /// A headline and its reason, if it does.
    fn warning(&self, case: &Case, prediction: &Prediction) -> Option<(&'static str, String)> {
        let outside = self
            .model
            .inputs()
            .iter()
            .zip(case)
            .filter(|(input, value)| !(input.range.0..=input.range.1).contains(*value));
        let range = |(input, _): (&Input, _)| {
            format!(
                "{} runs only from {} to {}",
                input.name(),
                input.column.brief(input.range.0),
                input.column.brief(input.range.1)
            )
        };
        match listed(outside.map(range)) {
            ranges if !ranges.is_empty() => Some(("Extrapolation", format!("In the data, {ranges}."))),
            // With one input, every value in its range lies between rows of the data.
            _ if case.len() < 2 => None,
            _ => Some((
                "Hidden extrapolation",
                format!(
                    "Each value is within its own range, but no row combines them like this: leverage is {}, and the data’s largest is {}.",
                    brief(prediction.leverage),
                    brief(self.largest_below(prediction.leverage)?)
                ),
            )),
        }
    }
}

/// Brings predictions of a logged response back to the column's own units.
pub struct Unlog<'a> {
    pub name: &'a str,
    pub inverse: Inverse,
    /// The log of Duan's smearing factor, the mean of the residuals' antilogs, in the response's own base.
    pub smear: f64,
}

impl<'a> Unlog<'a> {
    pub fn of(model: &'a Model) -> Option<Self> {
        let logged = transform(&model.design.formula.response).filter(|_| model.is_ordinary())?;
        let log_base = match logged.inverse {
            Inverse::Exp | Inverse::ExpMinusOne => 1.0,
            Inverse::PowerOf(base) if base > 1.0 => base.ln(),
            _ => return None,
        };
        let factor = sample::mean(&model.residuals.iter().map(|e| (e * log_base).exp()).collect::<Vec<_>>());
        Some(Self { name: logged.column, inverse: logged.inverse, smear: factor.ln() / log_base })
    }

    pub fn naive(&self, prediction: &Prediction) -> Option<f64> {
        crate::numeric::finite(self.inverse.apply(prediction.mean.value))
    }

    pub fn smeared(&self, prediction: &Prediction) -> Option<f64> {
        crate::numeric::finite(self.inverse.apply(prediction.mean.value + self.smear))
    }

    fn interval(&self, interval: Option<(f64, f64)>) -> Option<(f64, f64)> {
        interval
            .map(|(low, high)| (self.inverse.apply(low), self.inverse.apply(high)))
            .filter(|ends| ends.1.is_finite())
    }
}

pub fn cards(scene: &Scene) -> Vec<Card> {
    let (extent, unlog) = (Extent::of(scene.model), Unlog::of(scene.model));
    let typed = one::typed_case(scene);
    let case = typed.clone().unwrap_or_else(|_| scene.model.typical_case());
    let mut cards = one::cards(scene, &typed, &extent, unlog.as_ref());
    cards.extend(effects::cards(scene, &case));
    cards.extend(cases::card(scene, &extent, unlog.as_ref()));
    cards.extend(scene.model.is_ordinary().then(|| surface::card(scene)).flatten());
    cards
}

//! What every tab starts from: the data, and the model fitted to it.

use super::ledger::Ledger;
use super::{Problem, Subject};
use crate::document::{Change, Settings, key};
use crate::model::{Errors, Inference, Model};
use crate::numeric::{display, sample};
use crate::plot::{Axis, Ink, Mark, Plot, Points, Stroke};
use crate::view::Action;

pub struct Scene<'a> {
    pub subject: Subject<'a>,
    pub model: &'a Model,
    pub inference: Inference<'a>,
    /// Positions among the rows used, in time order, if one was declared.
    pub time_order: Option<Vec<usize>>,
    pub ledger: Ledger,
}

impl<'a> Scene<'a> {
    pub fn new(subject: Subject<'a>, model: &'a Model) -> Result<Self, Problem> {
        let (scene, errors) = (Self::classical(subject, model)?, subject.settings().errors()?);
        if errors == Errors::Classical {
            return Ok(scene);
        }
        if !model.method.estimator.has_sandwich() {
            let (title, kind) = (model.method.estimator.title(), errors.label());
            return Err(Problem {
                message: format!("“{title}” has standard errors of its own, or none, and cannot use these: {kind}."),
                place: None,
                fix: Some(Action::new("Use its own", [Change::set(key::ERRORS, "")])),
            });
        }
        Ok(Self {
            inference: Inference::new(model, &errors, scene.inference.level, scene.time_order.as_deref()),
            ..scene
        })
    }

    /// Whatever errors the document asks for.
    pub fn classical(subject: Subject<'a>, model: &'a Model) -> Result<Self, Problem> {
        subject.suits_lags(model)?;
        let time_order = match subject.document.time().map(|name| (name, subject.table.column(name))) {
            Some((key::ROW_ORDER, _)) => Some((0..model.fit.n).collect()),
            Some((_, Some(column))) => Some(sample::order(subject.times(column, model.rows())?)),
            Some((name, None)) if name == subject.settings().get(key::TIME) => {
                Err(format!("For the time order: {}", subject.table.no_such_column(name)))?
            }
            _ => None,
        };
        let inference = Inference::classical(model, subject.settings().level()?);
        Ok(Self { subject, model, inference, time_order, ledger: Ledger::default() })
    }

    pub fn settings(&self) -> &'a Settings {
        self.subject.settings()
    }

    /// The time order, or else the order of the file.
    pub fn order(&self) -> Vec<usize> {
        self.time_order.clone().unwrap_or_else(|| (0..self.model.fit.n).collect())
    }

    /// "95%".
    pub fn level(&self) -> String {
        display::level(self.inference.level)
    }

    /// The input that the user marked as the variable of interest, which makes the others controls.
    pub fn interest(&self) -> Option<usize> {
        self.model.input(self.settings().get(key::INTEREST))
    }

    /// What to say beside an F test that rests on other than classical standard errors.
    pub fn wald_remark(&self) -> Option<String> {
        (self.inference.errors != Errors::Classical)
            .then(|| format!("This is a Wald test with these standard errors: {}.", self.inference.errors.label()))
    }

    /// The coefficient chosen under `key` among those with an estimate; by default the first slope.
    pub fn coefficient(&self, key: &str) -> Option<usize> {
        let (kept, chosen) = (&self.model.fit.kept, self.settings().get(key));
        kept.iter()
            .copied()
            .find(|&j| self.model.name(j) == chosen)
            .or(self.model.slopes().first().copied())
            .or(kept.first().copied())
    }

    pub fn coefficient_choice(&self, label: &str, key: &str, among: &[usize], chosen: usize) -> crate::view::Control {
        let model = self.model;
        crate::view::Control::select(
            label,
            key,
            model.name(chosen),
            among.iter().map(|&j| (model.name(j), model.label(j))),
        )
    }

    /// A point for each row used.
    pub fn points(&self, (x_axis, x): (Axis, &[f64]), (y_axis, y): (Axis, &[f64])) -> Plot {
        let span = |axis: &Axis, values: &[f64]| {
            // Going through a large column again would cost as much as the plot itself.
            let (low, high) = if values.len() > 100_000 { axis.range } else { sample::extremes(values) };
            format!("{}, from {} to {}", axis.title, display::brief(low), display::brief(high))
        };
        let description =
            format!("{} against {}: {}.", span(&y_axis, y), span(&x_axis, x), display::counted(x.len(), "point"));
        let (rows, ids) = (self.model.rows(), &self.subject.table.ids[..]);
        let points = Points::gather(
            x.len(),
            |i| ((x[i], y[i]), ids[rows[i] as usize], None),
            (&x_axis, &y_axis),
            self.subject.selected,
        );
        Plot::new(x_axis, y_axis, description).with(Mark::Points(points))
    }

    /// Residuals about a line at 0, with sticks while there are few enough to see.
    pub fn residual_plot(&self, x_axis: Axis, x: &[f64]) -> Plot {
        let (residuals, unit) = (&self.model.residuals, &self.model.design.response.unit);
        let (low, high) = sample::extremes(residuals);
        let (low, high) = (low.min(0.0), high.max(0.0));
        let y_axis =
            Axis::new(if unit.is_empty() { "Residual".into() } else { format!("Residual ({unit})") }, (low, high));
        let mut plot = self.points((x_axis, x), (y_axis, residuals)).with_line(|_| 0.0, Ink::Model, Stroke::Bold);
        if x.len() <= 60 {
            plot.marks.insert(
                0,
                Mark::Segments(
                    x.iter().zip(residuals).map(|(&x, &e)| [(x, 0.0), (x, e)]).collect(),
                    Ink::Residual,
                    Stroke::Thin,
                ),
            );
        }
        plot
    }

    pub fn fitted_axis(&self, fitted: &[f64]) -> Axis {
        let response = &self.model.design.response;
        Axis { title: format!("Fitted {}", response.phrase()), ..Axis::of(response, sample::extremes(fitted)) }
    }
}

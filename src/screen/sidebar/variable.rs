//! A column in the list of variables, and what its menu offers.

use crate::data::{Column, Kind};
use crate::document::{Change, Document, key};
use crate::formula::{Expr, Form, Formula};
use crate::numeric::display::counted;
use crate::view::Action;
use serde::{Deserialize, Serialize};

/// More levels than this make a column a label, not a set of groups.
const MOST_LEVELS: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// Its label, kind and range.
    pub detail: String,
    pub numeric: bool,
    pub positive: bool,
    /// Its labels, or its values if it holds a few whole numbers.
    pub levels: Vec<String>,
    /// Bar heights from 0 to 1.
    pub outline: Vec<f32>,
}

impl Variable {
    pub fn of(column: &Column) -> Self {
        let (summary, counts) = (column.values.summary(), column.values.outline());
        let few_values =
            summary.max - summary.min < 1e4 && column.values.iter().take(200).all(|x| x.is_nan() || x.fract() == 0.0);
        let levels = match column.levels() {
            Some(levels) => Some(levels).filter(|levels| levels.len() <= MOST_LEVELS).map(|levels| levels.to_vec()),
            None if column.kind == Kind::Number && few_values => {
                column.few_distinct(MOST_LEVELS).map(|values| values.iter().map(|&x| column.text(x)).collect())
            }
            None => None,
        };
        let values = match column.levels() {
            Some(levels) => counted(levels.len(), "level"),
            None if summary.count == 0 => "empty".into(),
            None => format!("{} to {}", column.brief(summary.min), column.brief(summary.max)),
        };
        let tallest = counts.iter().copied().max().unwrap_or(0).max(1) as f32;
        let outline = counts
            .iter()
            .filter(|&&count| count > 0 || !column.is_category())
            .map(|&count| count as f32 / tallest)
            .collect();
        let (numeric, positive) = (!column.is_category(), column.kind == Kind::Number && summary.max > 0.0);
        Self {
            name: column.name.clone(),
            detail: format!("{}: {values}", column.title()),
            numeric,
            positive,
            levels: levels.unwrap_or_default(),
            outline,
        }
    }

    /// The model after a click on Y. With no model yet, the variable starts one.
    pub fn as_response(&self, formula: Option<&Formula>) -> String {
        formula.map_or_else(|| Formula::of_mean(&self.name), |formula| formula.with_response(&self.name)).to_string()
    }

    /// The model after a click on X. The response trades places with the first predictor.
    pub fn toggled(&self, formula: &Formula) -> Option<String> {
        let name = &self.name;
        Some(match formula {
            _ if formula.has_predictor(name) => formula.changed_to(formula.without(name)),
            _ if formula.has_response(name) => {
                formula.with_response(formula.variables().first()?.names().first()?).with_predictor(name).to_string()
            }
            _ => formula.changed_to(formula.with_predictor(name)),
        })
    }

    /// Titled groups of choices, each with whether it is in force.
    pub fn menu(&self, formula: &Formula, document: &Document) -> Vec<(&'static str, Vec<(Action, bool)>)> {
        let interest = document.settings.get(key::INTEREST);
        let (name, form, response) = (self.name.as_str(), formula.form(&self.name), formula.has_response(&self.name));
        let item =
            |label: &str, new: Formula, on: bool| (Action::new(label, [Change::Model(formula.changed_to(new))]), on);
        let switch = |label: &str, wanted: Form, on: bool| {
            item(label, formula.with_form(name, if on { &Form::Plain } else { &wanted }), on)
        };
        let grouped = !self.numeric || matches!(form, Some(Form::Category | Form::Reference { .. }));
        let forms = [
            (self.positive).then(|| switch("Log", Form::Log, form == Some(Form::Log))),
            (!response && !grouped)
                .then(|| item("Add its square", formula.toggle_square(name), formula.has_square(name))),
            (!response && self.numeric && (grouped || !self.levels.is_empty()))
                .then(|| switch("As a category", Form::Category, grouped)),
        ];
        let reference = |(at, level): (usize, &String)| {
            let wanted = Form::Reference { level: level.clone(), numeric: self.numeric };
            let on = if let Some(Form::Reference { .. }) = form { form.as_ref() == Some(&wanted) } else { at == 0 };
            let first = if self.numeric { Form::Category } else { Form::Plain };
            item(level, formula.with_form(name, if at == 0 { &first } else { &wanted }), on)
        };
        let inputs = formula.inputs();
        let others = inputs
            .iter()
            .filter_map(|input| input.as_name())
            .filter(|other| *other != name && !response && crate::formula::named_constant(other).is_none());
        let mark = (
            Action::new("Variable of interest", [Change::set(key::INTEREST, if interest == name { "" } else { name })]),
            interest == name,
        );
        let in_time = |(label, function): (&str, &str)| {
            let (on, new) = formula.toggle_term(Expr::call(function, Expr::name(name)));
            item(label, new, on)
        };
        let shifts =
            [("Add its lag", "lag"), ("Add its change", "diff")].into_iter().take(if response { 1 } else { 2 });
        let groups = [
            ("Role", Vec::from_iter((formula.has_predictor(name) && inputs.len() > 1).then_some(mark))),
            ("Form", forms.into_iter().flatten().collect::<Vec<_>>()),
            ("Over time", shifts.filter(|_| self.numeric && document.time().is_some()).map(in_time).collect()),
            (
                "Reference level",
                self.levels.iter().enumerate().filter(|_| grouped && !response).map(reference).collect(),
            ),
            (
                "Interaction with",
                others
                    .map(|other| {
                        item(other, formula.toggle_interaction(name, other), formula.has_interaction(name, other))
                    })
                    .collect(),
            ),
        ];
        groups.into_iter().filter(|(_, items)| !items.is_empty()).collect()
    }
}

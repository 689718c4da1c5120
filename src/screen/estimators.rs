//! The estimator menu, and the settings of the one that is chosen.

use super::Subject;
use crate::data::Kind;
use crate::document::{Change, key};
use crate::formula::{Expr, Formula, parse, quoted};
use crate::model::Estimator;
use crate::view::{Action, Block, Control, Input};

/// The model as a formula of terms. A nonlinear curve gives its columns.
fn linear(subject: Subject) -> Option<Formula> {
    let (text, table) = (subject.document.formula(), subject.table);
    if subject.document.estimator() != Ok(Estimator::Nonlinear) {
        return Formula::parse(text, &table.names().collect::<Vec<_>>()).ok();
    }
    let curve = parse(text).ok()?;
    let mut names = curve.names().into_iter().filter(|name| table.column(name).is_some());
    let response = Formula::of_mean(names.next()?);
    Some(names.fold(response, |formula, name| formula.with_predictor(name)))
}

/// A power or exponential curve in the first numeric predictor, and starting values that make it flat.
fn first_curve(subject: Subject, formula: &Formula) -> Option<[Change; 2]> {
    let (table, number) =
        (subject.table, |name: &str| subject.table.column(name).filter(|column| column.kind == Kind::Number));
    let (y, x) = (
        number(formula.response.names().first()?)?,
        formula.variables().into_iter().flat_map(Expr::names).find_map(number)?,
    );
    let ([a, b], name) = (["a", "b"].map(|name| table.free_name(name)), quoted(&x.name));
    let curve = if x.values.summary().min > 0.0 { format!("{name}^{b}") } else { format!("exp({b} * {name})") };
    let start = format!("{a} = {:.2e}, {b} = 0", crate::numeric::finite(y.values.summary().mean).unwrap_or(1.0));
    Some([Change::Model(format!("{} ~ {a} * {curve}", quoted(&y.name))), Change::set(key::START, start)])
}

/// Changes to an estimator, and puts away the settings and the parts of the formula that only the last one had.
pub fn switch(subject: Subject, to: Estimator) -> Vec<Change> {
    use Estimator::*;
    let mut changes = vec![Change::set(key::ESTIMATOR, if to == Ordinary { String::new() } else { to.to_string() })];
    let stale = [
        (key::WEIGHTS, to != Weighted),
        (key::FREQ, matches!(to, Ordinary | Prais | Instrumental | Lowess(_) | Bayesian)),
        (key::ERRORS, !to.has_sandwich()),
        (key::START, true),
    ];
    changes.extend(stale.into_iter().filter(|stale| stale.1).map(|(key, _)| Change::set(key, "")));
    changes.extend((to == Prais && subject.document.time().is_none()).then(|| Change::set(key::TIME, key::ROW_ORDER)));
    match linear(subject) {
        Some(formula) if to == Nonlinear => changes.extend(first_curve(subject, &formula).into_iter().flatten()),
        Some(formula) if matches!(subject.document.estimator(), Ok(Nonlinear | Instrumental)) => {
            changes.push(Change::Model(Formula { instruments: None, ..formula }.to_string()));
        }
        _ => {}
    }
    changes
}

/// Lists that write the part of the formula after the bar.
fn instrument_lists(subject: Subject) -> Option<[Control; 2]> {
    let formula = linear(subject)?;
    let listed = formula.instruments.as_ref().map_or(formula.terms.get(1..)?, |instruments| &instruments.terms);
    let outside = || listed.iter().filter(|term| !formula.terms.contains(term));
    let with = |label: String, terms: Vec<Vec<Expr>>| {
        let instruments = Some(Box::new(Formula { terms, ..formula.clone() }));
        Action::new(label, [Change::Model(Formula { instruments, ..formula.clone() }.to_string())])
    };
    let suspect = |own: &Vec<Expr>| {
        let label = own.iter().map(Expr::title).collect::<Vec<_>>().join(":");
        with(label, outside().chain(formula.terms.iter().filter(|term| *term != own)).cloned().collect())
    };
    let is_free = |name: &&str| {
        !formula.has_predictor(name) && !formula.has_response(name) && !listed.contains(&vec![Expr::name(name)])
    };
    let added = subject
        .table
        .names()
        .filter(is_free)
        .map(|name| with(name.into(), [&[vec![Expr::name(name)]], listed].concat()));
    let chosen = formula.terms.iter().position(|term| !listed.contains(term)).unwrap_or(0);
    Some([
        Control::list("Suspect predictor", formula.terms.iter().map(suspect).collect(), chosen),
        Control::list("Add an instrument", std::iter::once(Action::new("Choose…", [])).chain(added).collect(), 0),
    ])
}

pub fn blocks(subject: Subject) -> Vec<Block> {
    let (settings, chosen) = (subject.settings(), subject.document.estimator().unwrap_or_default());
    let options = Estimator::all().map(|estimator| Action::new(estimator.title(), switch(subject, estimator)));
    let column = |label: &str, key: &str| {
        let numbers = subject.table.columns.iter().filter(|column| column.kind == Kind::Number);
        let options =
            std::iter::once(("", "None")).chain(numbers.map(|column| (column.name.as_str(), column.name.as_str())));
        Control::select(label, key, settings.get(key), options)
    };
    let own = [
        (chosen == Estimator::Weighted || !settings.get(key::WEIGHTS).is_empty())
            .then(|| column("Weights", key::WEIGHTS)),
        (matches!(chosen, Estimator::Frequency | Estimator::Binary(_)) || !settings.get(key::FREQ).is_empty())
            .then(|| column("Frequencies", key::FREQ)),
        (chosen == Estimator::Nonlinear)
            .then(|| Control::setting(settings, "Starting values", key::START, "a = 1, b = 0.5", Input::Code)),
    ];
    let instruments = (chosen == Estimator::Instrumental).then(|| instrument_lists(subject)).flatten();
    let mut blocks = vec![Block::Controls(vec![Control::list("Estimator", options.collect(), chosen.place())])];
    if chosen != Estimator::Ordinary {
        blocks.push(Block::Aside(chosen.purpose().into()));
        blocks.push(Block::Controls(own.into_iter().flatten().chain(instruments.into_iter().flatten()).collect()));
    }
    blocks
}

//! The changes to a formula that the variable list makes by click.

use super::design::grouped;
use super::terms::distinct;
use super::{Expr, Formula, Node};

/// How a column enters a model.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Plain,
    Log,
    Category,
    /// A category with this reference level; `numeric` if the column must first be made one.
    Reference {
        level: String,
        numeric: bool,
    },
}

fn square(base: Expr) -> Expr {
    Expr::call("I", Expr::infix(base, "^", Node::Number(2.0).into()))
}

fn squared_base(expr: &Expr) -> Option<&Expr> {
    match &expr.bare().node {
        Node::Infix(base, "^", power) if power.as_constant() == Some(2.0) => Some(base),
        _ => None,
    }
}

impl Form {
    fn apply(&self, name: &str) -> Expr {
        match self {
            Self::Plain => Expr::name(name),
            Self::Log => Expr::call("log", Expr::name(name)),
            Self::Category => Expr::call("factor", Expr::name(name)),
            Self::Reference { level, numeric } => {
                let category = if *numeric { Self::Category } else { Self::Plain }.apply(name);
                Node::Call(
                    "relevel".into(),
                    vec![(None, category), (Some("ref".into()), Node::Text(level.clone()).into())],
                )
                .into()
            }
        }
    }

    /// The form that `expr` gives this column, if it is one of these.
    fn of(expr: &Expr, name: &str) -> Option<Self> {
        match expr.as_call() {
            None => (expr.as_name() == Some(name)).then_some(Self::Plain),
            Some(("log" | "ln", inner)) => {
                (inner.as_name() == Some(name) && expr.children().len() == 1).then_some(Self::Log)
            }
            Some(_) if grouped(expr).as_name() != Some(name) => None,
            Some(("relevel", inner)) => {
                let Node::Text(level) = &expr.children().last()?.node else { return Some(Self::Category) };
                Some(Self::Reference { level: level.clone(), numeric: inner.as_name().is_none() })
            }
            Some(("I", _)) => Some(Self::Plain),
            Some(_) => Some(Self::Category),
        }
    }
}

fn mentions(term: &[Expr], name: &str) -> bool {
    term.iter().any(|variable| variable.names().contains(&name))
}

impl Formula {
    /// The model with only an intercept.
    pub fn of_mean(response: &str) -> Self {
        Self { response: Expr::name(response), intercept: true, terms: Vec::new(), idle: Vec::new(), instruments: None }
    }

    /// The text of a changed formula. Predictors that were their own instruments still are, and so is a new one unless
    /// it is made from an instrumented column.
    pub fn changed_to(&self, mut new: Self) -> String {
        if let Some(old) = &self.instruments {
            let is_suspect = |name: &str| self.has_predictor(name) && !old.has_predictor(name);
            let is_sound = |term: &&Vec<Expr>| match self.terms.contains(term) {
                true => old.terms.contains(term),
                false => !term.iter().flat_map(Expr::names).any(is_suspect),
            };
            let outside = old.terms.iter().filter(|term| !self.terms.contains(term));
            let terms = distinct(outside.chain(new.terms.iter().filter(is_sound)).cloned());
            new.instruments = Some(Box::new(Self { terms, ..(**old).clone() }));
        }
        new.to_string()
    }

    pub fn has_response(&self, name: &str) -> bool {
        self.response.names().contains(&name)
    }

    pub fn has_predictor(&self, name: &str) -> bool {
        self.terms.iter().any(|term| mentions(term, name))
    }

    /// The form of the column as the response, or else as a predictor.
    pub fn form(&self, name: &str) -> Option<Form> {
        std::iter::once(&self.response).chain(self.variables()).find_map(|expr| Form::of(expr, name))
    }

    fn variable(&self, name: &str) -> Expr {
        let known = self.variables().into_iter().find(|expr| Form::of(expr, name).is_some());
        known.cloned().unwrap_or_else(|| Expr::name(name))
    }

    fn keeping(&self, keep: impl Fn(&Vec<Expr>) -> bool) -> Self {
        Self { terms: self.terms.iter().filter(|term| keep(term)).cloned().collect(), ..self.clone() }
    }

    pub fn with_term(&self, term: Vec<Expr>) -> Self {
        let mut terms = distinct(self.terms.iter().cloned().chain([term]));
        super::terms::by_degree(&mut terms);
        Self { terms, ..self.clone() }
    }

    pub fn without(&self, name: &str) -> Self {
        self.keeping(|term| !mentions(term, name))
    }

    /// Making the only predictor the response swaps the two.
    pub fn with_response(&self, name: &str) -> Self {
        let mut formula = Self { response: Expr::name(name), ..self.without(name) };
        if formula.terms.is_empty() && self.has_predictor(name) && !self.has_response(name) {
            formula.terms.push(vec![self.response.clone()]);
        }
        formula
    }

    pub fn with_predictor(&self, name: &str) -> Self {
        if self.has_predictor(name) { self.clone() } else { self.with_term(vec![Expr::name(name)]) }
    }

    /// Changes the column's form wherever it stands, adding it as a predictor if it has no role.
    pub fn with_form(&self, name: &str, form: &Form) -> Self {
        let new = form.apply(name);
        if self.has_response(name) {
            return Self { response: new, ..self.clone() };
        }
        let numeric = matches!(form, Form::Plain | Form::Log);
        let change = |expr: &Expr| match squared_base(expr) {
            Some(base) if Form::of(base, name).is_some() => {
                if numeric {
                    square(new.clone())
                } else {
                    new.clone()
                }
            }
            _ if Form::of(expr, name).is_some() => new.clone(),
            _ => expr.clone(),
        };
        let terms = distinct(self.terms.iter().map(|term| distinct(term.iter().map(change))));
        let formula = Self { terms, ..self.clone() };
        if formula.variables().contains(&&new) { formula } else { formula.with_term(vec![new]) }
    }

    pub fn has_square(&self, name: &str) -> bool {
        self.variables().into_iter().filter_map(squared_base).any(|base| Form::of(base, name).is_some())
    }

    pub fn toggle_square(&self, name: &str) -> Self {
        let square = square(self.variable(name));
        if self.has_square(name) {
            return self
                .keeping(|term| !term.iter().filter_map(squared_base).any(|base| Form::of(base, name).is_some()));
        }
        self.with_predictor(name).with_term(vec![square])
    }

    /// Whether the variable is a term, and the formula in which that is the other way.
    pub fn toggle_term(&self, variable: Expr) -> (bool, Self) {
        let term = vec![variable];
        let has = self.terms.contains(&term);
        (has, if has { self.keeping(|own| *own != term) } else { self.with_term(term) })
    }

    pub fn has_interaction(&self, a: &str, b: &str) -> bool {
        self.terms.iter().any(|term| term.len() > 1 && mentions(term, a) && mentions(term, b))
    }

    pub fn toggle_interaction(&self, a: &str, b: &str) -> Self {
        if self.has_interaction(a, b) {
            return self.keeping(|term| !(term.len() > 1 && mentions(term, a) && mentions(term, b)));
        }
        self.with_predictor(a).with_predictor(b).with_term(vec![self.variable(a), self.variable(b)])
    }
}

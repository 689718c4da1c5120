//! A model formula expanded into terms, by R's rules.

use super::{Expr, MAX_COLUMNS, Mistake, Node, parse};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub response: Expr,
    pub intercept: bool,
    /// Each term is one variable, or several that interact. Lower orders come first.
    pub terms: Vec<Vec<Expr>>,
    /// What the formula takes away but never had, which is usually a slip.
    pub idle: Vec<Expr>,
    /// What follows a bar, as a formula for the same response.
    pub instruments: Option<Box<Formula>>,
}

/// A term as ascending positions in the list of variables.
type Term = Vec<usize>;

/// Terms may be made and then taken away, so more are allowed on the way than in the end.
const MAX_TERMS: usize = 4 * MAX_COLUMNS + 1;

impl Formula {
    /// `columns` are what a dot stands for.
    pub fn parse(text: &str, columns: &[&str]) -> Result<Self, Mistake> {
        Self::expand(text, columns).map_err(|mistake| mistake.or_unquoted_name(text, columns.iter().copied()))
    }

    fn expand(text: &str, columns: &[&str]) -> Result<Self, Mistake> {
        if text.trim().is_empty() {
            return Err(Mistake::new("Choose a response (Y) in the list of variables, or type a model such as y ~ x."));
        }
        let expr = parse(text)?;
        let (response, right) = match &expr.node {
            Node::Infix(response, "~", right) => (response, right),
            Node::Infix(left, "=", right) => {
                let mistake = Mistake::at(&(left.span.end..right.span.start), "A model has ~ where an equation has =.");
                return Err(mistake.with_fix(Some(" ~ ".into())));
            }
            Node::Infix(left, ",", right) => {
                let mistake = Mistake::at(&(left.span.end..right.span.start), "Join predictors with +, not commas.");
                return Err(mistake.with_fix(Some(" + ".into())));
            }
            _ => {
                return Err(Mistake::at(
                    &expr.span,
                    "A model needs a ~ between the response and the predictors: y ~ x.",
                ));
            }
        };
        let Node::Infix(predictors, "|", instruments) = &right.node else {
            return Self::of_sides(response, right, columns);
        };
        let instruments = Some(Box::new(Self::of_sides(response, instruments, columns)?));
        Ok(Self { instruments, ..Self::of_sides(response, predictors, columns)? })
    }

    fn of_sides(response: &Expr, right: &Expr, columns: &[&str]) -> Result<Self, Mistake> {
        if let Node::Infix(_, "|", _) = &right.node {
            return Err(Mistake::at(&right.span, "A model has one |, before its instruments. For “or”, use I()."));
        }
        let taken = response.names();
        let others = columns.iter().copied().filter(|name| !taken.contains(name)).collect();
        let mut expansion = Expansion { others, variables: Vec::new(), intercept: true, idle: Vec::new() };
        let mut terms = expansion.terms(right, true)?;
        by_degree(&mut terms);
        let terms: Vec<Vec<Expr>> = terms.iter().map(|term| expansion.variables_of(term)).collect();
        if let Some(twice) = terms.iter().flatten().find(|variable| variable.bare() == response.bare()) {
            return Err(Mistake::at(
                &twice.span,
                format!("{response} is the response, so it cannot be a predictor too."),
            ));
        }
        Ok(Self {
            response: response.clone(),
            intercept: expansion.intercept,
            terms,
            idle: expansion.idle,
            instruments: None,
        })
    }

    /// Each different variable on the right.
    pub fn variables(&self) -> Vec<&Expr> {
        // Terms differ, so only an interaction can repeat a variable. Comparing all pairs would slow a wide model.
        let alone = self.terms.iter().take_while(|term| term.len() == 1).count();
        let mut variables: Vec<&Expr> = self.terms[..alone].iter().flatten().collect();
        for variable in self.terms[alone..].iter().flatten() {
            variables.extend((!variables.contains(&variable)).then_some(variable));
        }
        variables
    }

    /// Whether some term uses both inputs, so that the effect of one depends on the other.
    pub fn joins(&self, a: &Expr, b: &Expr) -> bool {
        self.terms.iter().any(|term| [a, b].iter().all(|input| term.iter().any(|expr| expr.inputs().contains(input))))
    }

    /// What must be given to predict a new case.
    pub fn inputs(&self) -> Vec<&Expr> {
        distinct(self.variables().into_iter().flat_map(Expr::inputs))
    }
}

/// In the order of first appearance.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

impl Formula {
    fn right_side(&self) -> String {
        self.right_side_with(&|expr| match expr.node {
            Node::Infix(..) | Node::Prefix(..) => format!("I({expr})"),
            _ => expr.to_string(),
        })
    }

    /// With each variable as another language writes it.
    pub fn right_side_with(&self, variable: &dyn Fn(&Expr) -> String) -> String {
        let terms = self.terms.iter().map(|term| term.iter().map(variable).collect::<Vec<_>>().join(":"));
        let start = if self.intercept { self.terms.is_empty().then_some("1") } else { Some("0") };
        start.map(String::from).into_iter().chain(terms).collect::<Vec<_>>().join(" + ")
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ~ {}", self.response, self.right_side())?;
        self.instruments.iter().try_for_each(|instruments| write!(f, " | {}", instruments.right_side()))
    }
}

/// Main effects first, then pairs and so on, each in the order given.
pub(super) fn by_degree<T>(terms: &mut Vec<Vec<T>>) {
    let order = crate::numeric::sample::order(terms.iter().map(|term| term.len() as f64));
    *terms = order.into_iter().map(|at| std::mem::take(&mut terms[at])).collect();
}

struct Expansion<'a> {
    others: Vec<&'a str>,
    variables: Vec<Expr>,
    intercept: bool,
    idle: Vec<Expr>,
}

fn needs_arithmetic(expr: &Expr, lead: &str) -> Mistake {
    let message = format!("{lead} For arithmetic, put it inside I( ).");
    Mistake::at(&expr.span, message).with_fix(Some(format!("I({expr})")))
}

fn too_many(expr: &Expr) -> Mistake {
    Mistake::at(&expr.span, format!("This makes too many terms: a model may have {MAX_COLUMNS} columns."))
}

fn union(mut terms: Vec<Term>, more: impl IntoIterator<Item = Term>, expr: &Expr) -> Result<Vec<Term>, Mistake> {
    for term in more {
        if !terms.contains(&term) {
            terms.push(term);
        }
        if terms.len() > MAX_TERMS {
            return Err(too_many(expr));
        }
    }
    Ok(terms)
}

fn cross(left: &[Term], right: &[Term], expr: &Expr) -> Result<Vec<Term>, Mistake> {
    if left.len() * right.len() > 20 * MAX_TERMS {
        return Err(too_many(expr));
    }
    let join = |a: &Term, b: &Term| {
        let mut term = distinct([&a[..], b].concat());
        term.sort_unstable();
        term
    };
    union(Vec::new(), left.iter().flat_map(|a| right.iter().map(move |b| join(a, b))), expr)
}

impl Expansion<'_> {
    fn variables_of(&self, term: &Term) -> Vec<Expr> {
        term.iter().map(|&at| self.variables[at].clone()).collect()
    }

    fn variable(&mut self, expr: Expr) -> Term {
        let known = self.variables.iter().position(|variable| *variable == expr);
        vec![known.unwrap_or_else(|| {
            self.variables.push(expr);
            self.variables.len() - 1
        })]
    }

    /// `adding` is false under a minus sign, where 1 and 0 swap their meanings.
    fn terms(&mut self, expr: &Expr, adding: bool) -> Result<Vec<Term>, Mistake> {
        match &expr.node {
            &Node::Number(value @ (0.0 | 1.0)) => {
                self.intercept = (value == 1.0) == adding;
                Ok(Vec::new())
            }
            Node::Number(_) => {
                Err(Mistake::at(&expr.span, "A number is not a term. For arithmetic, use I( ), as in I(x + 2)."))
            }
            Node::Text(text) => Err(Mistake::at(&expr.span, "A column's name goes in backticks, not quotation marks.")
                .with_fix(Some(super::quoted(text)))),
            Node::Keyword(".") => {
                let name = |name: &&str| Expr { span: expr.span.clone(), ..Expr::name(name) };
                let variables: Vec<Expr> = self.others.iter().map(name).collect();
                Ok(variables.into_iter().map(|variable| self.variable(variable)).collect())
            }
            Node::Group(inner) | Node::Prefix("+", inner) => self.terms(inner, adding),
            Node::Prefix("-", inner) => self.without(Vec::new(), inner, adding),
            Node::Infix(left, "+", right) => union(self.terms(left, adding)?, self.terms(right, adding)?, expr),
            Node::Infix(left, "-", right) => {
                let terms = self.terms(left, adding)?;
                self.without(terms, right, adding)
            }
            Node::Infix(left, operator @ ("*" | ":"), right) => {
                if left.as_constant().or(right.as_constant()).is_some() {
                    return Err(needs_arithmetic(expr, &format!("In a model, {operator} makes an interaction.")));
                }
                let (left, right) = (self.terms(left, adding)?, self.terms(right, adding)?);
                let crossed = cross(&left, &right, expr)?;
                if *operator == ":" { Ok(crossed) } else { union(left, right.into_iter().chain(crossed), expr) }
            }
            Node::Infix(base, "^", power) => self.power(expr, base, power, adding),
            Node::Infix(_, "/" | "%%", _) => Err(needs_arithmetic(expr, "A model's terms cannot be divided.")),
            Node::Infix(_, "~" | ",", _) => {
                Err(Mistake::at(&expr.span, "A model has one ~, with its predictors joined by +."))
            }
            _ => Ok(vec![self.variable(expr.clone())]),
        }
    }

    fn without(&mut self, mut terms: Vec<Term>, removed: &Expr, adding: bool) -> Result<Vec<Term>, Mistake> {
        let (gone, before) = (self.terms(removed, !adding)?, terms.len());
        terms.retain(|term| !gone.contains(term));
        if !gone.is_empty() && terms.len() == before {
            self.idle.push(removed.clone());
        }
        Ok(terms)
    }

    /// One variable to a power is arithmetic; a sum to a power is its interactions up to that order.
    fn power(&mut self, expr: &Expr, base: &Expr, power: &Expr, adding: bool) -> Result<Vec<Term>, Mistake> {
        if matches!(base.bare().node, Node::Name(_) | Node::Call(..) | Node::Number(_)) || base.as_call().is_some() {
            return Ok(vec![self.variable(Expr::call("I", expr.clone()))]);
        }
        let confused = || needs_arithmetic(expr, "In a model, (a + b)^2 means a, b and their interaction.");
        let terms = self.terms(base, adding).map_err(|_| confused())?;
        let order = power.as_constant().filter(|order| order.fract() == 0.0 && *order >= 1.0);
        let order = order.filter(|_| terms.len() > 1 || !base.find(&|part| part.node == Node::Keyword(".")).is_empty());
        let order = (order.ok_or_else(confused)? as usize).min(terms.len());
        (1..order).try_fold(terms.clone(), |crossed, _| cross(&terms, &crossed, expr))
    }
}

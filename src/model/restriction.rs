//! Linear restrictions on the coefficients, as typed: `b2 + b3 = 1, education = 0`.

use super::inference::orthonormal;
use super::{Estimate, Inference, Model, Test};
use crate::data::nearest;
use crate::formula::{Expr, Mistake, Node, parse, quoted};
use crate::numeric::{Applies, display, dot, norm};

/// Σ multiplesⱼ × bⱼ = target.
#[derive(Clone, Debug)]
pub struct Restriction {
    pub multiples: Vec<f64>,
    pub target: f64,
}

/// Independent and consistent restrictions.
#[derive(Clone, Debug)]
pub struct Restrictions(pub Vec<Restriction>);

/// The parts joined by an operator, from left to right.
fn split<'a>(expr: &'a Expr, operators: &[&str]) -> Vec<&'a Expr> {
    match &expr.node {
        Node::Infix(left, operator, right) if operators.contains(operator) => {
            [split(left, operators), split(right, operators)].concat()
        }
        _ => vec![expr],
    }
}

impl Model {
    /// b0 is the intercept, and b1 the first predictor's coefficient.
    pub fn symbol(&self, coefficient: usize) -> String {
        format!("b{}", coefficient + usize::from(!self.fit.intercept))
    }

    /// The coefficients that an expression names: one, or all those of a term.
    fn named(&self, expr: &Expr) -> Vec<usize> {
        let (title, all) = (expr.title(), 0..self.fit.estimates.len());
        let typed = split(expr, &[":"]);
        let matching = |test: &dyn Fn(usize) -> bool| {
            Some(all.clone().filter(|&j| test(j)).collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        let of_term = |j: usize| {
            self.column_of(j).is_some_and(|column| {
                let is = |part: &crate::formula::Part, typed: &Expr| {
                    let with_level = part.level.as_ref().map(|level| format!("{}{level}", part.subject().title()));
                    part.expr.bare() == typed.bare() || part.subject() == typed || with_level == Some(typed.title())
                };
                column.parts.len() == typed.len()
                    && typed.iter().all(|typed| column.parts.iter().any(|part| is(part, typed)))
            })
        };
        // A label as the table shows it, such as “age × sex: male”.
        let bare = |text: &str| text.replace(' ', "").replace(['×', '*'], ":");
        matching(&|j| self.name(j) == title || self.label(j) == title)
            .or_else(|| matching(&of_term))
            .or_else(|| matching(&|j| matches!(expr.node, Node::Infix(..)) && bare(self.label(j)) == bare(&title)))
            .or_else(|| {
                matching(&|j| {
                    self.symbol(j) == title || (self.column_of(j).is_none() && title.eq_ignore_ascii_case("intercept"))
                })
            })
            .unwrap_or_default()
    }

    /// The multiples of each coefficient, then the constant.
    fn linear(&self, expr: &Expr) -> Result<Vec<f64>, Mistake> {
        let count = self.fit.estimates.len();
        let unit = |at: usize, value: f64| Ok((0..=count).map(|j| if j == at { value } else { 0.0 }).collect());
        let scaled = |form: Vec<f64>, factor: f64| Ok(form.iter().map(|x| x * factor).collect());
        let is_constant = |form: &[f64]| form[..count].iter().all(|&x| x == 0.0);
        let refuse = |message: String| Err(Mistake::at(&expr.span, message));
        match (&self.named(expr)[..], &expr.node) {
            (&[j], _) if self.fit.estimates[j].is_none() => {
                refuse(format!("{expr} was left out as redundant, so it has no coefficient to test."))
            }
            (&[j], _) => unit(j, 1.0),
            (several @ [_, _, ..], _) => {
                let symbols = display::listed(several.iter().map(|&j| self.symbol(j)));
                refuse(format!(
                    "{expr} has several coefficients ({symbols}). Name one, or test them all with {expr} = 0."
                ))
            }
            (_, Node::Number(value)) => unit(count, *value),
            (_, Node::Group(inner) | Node::Prefix("+", inner)) => self.linear(inner),
            (_, Node::Prefix("-", inner)) => scaled(self.linear(inner)?, -1.0),
            (_, Node::Infix(left, operator @ ("+" | "-" | "*" | "/"), right)) => {
                match (self.linear(left)?, *operator, self.linear(right)?) {
                    (a, "+", b) => Ok(a.iter().zip(b).map(|(a, b)| a + b).collect()),
                    (a, "-", b) => Ok(a.iter().zip(b).map(|(a, b)| a - b).collect()),
                    (a, "*", b) if is_constant(&a) => scaled(b, a[count]),
                    (a, "*", b) if is_constant(&b) => scaled(a, b[count]),
                    (a, "/", b) if is_constant(&b) && b[count] != 0.0 => scaled(a, 1.0 / b[count]),
                    _ => refuse(
                        "A restriction must be linear: multiply or divide a coefficient only by a number other than 0."
                            .into(),
                    ),
                }
            }
            (_, Node::Infix(_, "<" | ">" | "<=" | ">=" | "!=", _)) => {
                refuse("A restriction is an equation: use =.".into())
            }
            _ => {
                let near = nearest(&expr.title(), (0..count).map(|j| self.name(j)));
                let hint = near.map_or_else(
                    || format!("Use a term's name, or {} to {}.", self.symbol(0), self.symbol(count - 1)),
                    |near| format!("Did you mean “{near}”?"),
                );
                let fix = near.map(|near| if parse(near).is_ok() { near.into() } else { quoted(near) });
                Err(Mistake::at(&expr.span, format!("The model has no coefficient “{}”. {hint}", expr.title()))
                    .with_fix(fix))
            }
        }
    }

    /// Restrictions are separated by commas or semicolons. One with no = is set to 0.
    pub fn restrictions(&self, text: &str) -> Result<Restrictions, Mistake> {
        let (count, zero) = (self.fit.estimates.len(), Expr::from(Node::Number(0.0)));
        let list = parse(&text.replace(';', ","))?;
        let (mut kept, mut echelon) = (Vec::new(), Vec::<(usize, Vec<f64>)>::new());
        for equation in split(&list, &[",", "&"]) {
            let mut sides = split(equation, &["=", "=="]);
            sides.resize(sides.len().max(2), &zero);
            for pair in sides.windows(2) {
                let lefts = match self.named(pair[0]) {
                    several if several.len() > 1 && pair[1].as_constant() == Some(0.0) => {
                        let estimated = several.into_iter().filter(|&j| self.fit.estimates[j].is_some());
                        estimated.map(|j| (0..=count).map(|k| f64::from(k == j)).collect()).collect()
                    }
                    _ => vec![self.linear(pair[0])?],
                };
                let right = self.linear(pair[1])?;
                for left in lefts {
                    let form: Vec<f64> = left.iter().zip(&right).map(|(left, right)| left - right).collect();
                    match reduce(&echelon, form.clone()) {
                        (Some(pivot), reduced) if pivot < count => echelon.push((pivot, reduced)),
                        (Some(_), _) => {
                            return Err(Mistake::at(
                                &equation.span,
                                "This contradicts itself or an earlier restriction: they cannot both be true.",
                            ));
                        }
                        (None, _) => continue,
                    }
                    kept.push(Restriction { multiples: form[..count].to_vec(), target: -form[count] + 0.0 });
                }
            }
        }
        if kept.is_empty() {
            return Err(Mistake::at(
                &list.span,
                "This is true whatever the coefficients are, so there is nothing to test.",
            ));
        }
        Ok(Restrictions(kept))
    }
}

/// Gaussian elimination against earlier rows: the first entry that survives, and what is left.
fn reduce(echelon: &[(usize, Vec<f64>)], mut form: Vec<f64>) -> (Option<usize>, Vec<f64>) {
    for (pivot, row) in echelon {
        let factor = form[*pivot] / row[*pivot];
        for (entry, other) in form.iter_mut().zip(row) {
            let left = *entry - factor * other;
            *entry = if left.abs() <= 1e-12 * entry.abs() { 0.0 } else { left };
        }
    }
    (form.iter().position(|&entry| entry != 0.0), form)
}

impl Restriction {
    /// The left side's estimate and whitened row.
    pub fn combination(&self, model: &Model) -> (f64, Vec<f64>) {
        let fit = &model.fit;
        let (mut value, mut u) = (0.0, vec![0.0; fit.rank()]);
        for (&j, weights) in fit.kept.iter().zip(&fit.weights).filter(|(j, _)| self.multiples[**j] != 0.0) {
            value += self.multiples[j] * fit.estimates[j].unwrap_or_default();
            u.iter_mut().zip(weights).for_each(|(u, weight)| *u += self.multiples[j] * weight);
        }
        (value, u)
    }

    pub fn estimate(&self, inference: &Inference) -> Estimate {
        let (value, u) = self.combination(inference.model);
        inference.estimate(value, &u)
    }
}

impl Restrictions {
    /// Each one's whitened row, and how far the estimates are from meeting it.
    pub fn hypotheses(&self, model: &Model) -> Vec<(Vec<f64>, f64)> {
        let hypothesis = |restriction: &Restriction| {
            let (value, u) = restriction.combination(model);
            (u, value - restriction.target)
        };
        self.0.iter().map(hypothesis).collect()
    }

    pub fn test(&self, inference: &Inference) -> Applies<Test> {
        inference.wald(self.hypotheses(inference.model))
    }

    /// The least-squares estimates that obey the restrictions, and their √SSE.
    pub fn fit(&self, model: &Model) -> (Vec<Option<f64>>, f64) {
        let basis = orthonormal(self.hypotheses(model));
        let step: Vec<f64> = (0..model.fit.rank()).map(|k| basis.iter().map(|(u, gap)| u[k] * gap).sum()).collect();
        let moved = |(j, estimate): (usize, &Option<f64>)| {
            let (estimate, change) = ((*estimate)?, dot(model.fit.weights_of(j)?, &step));
            Some(if (estimate - change).abs() < 1e-11 * estimate.abs() { 0.0 } else { estimate - change })
        };
        (model.fit.estimates.iter().enumerate().map(moved).collect(), model.fit.residual_length.hypot(norm(&step)))
    }
}

//! A response that is a simple function of one column, and so can be turned back into that column's units.

use crate::data::Kind;
use crate::formula::{Expr, Node};
use crate::model::{Inference, Model};
use crate::numeric::finite;
use crate::plot::Inverse;

#[derive(Clone, Copy, Debug)]
pub struct Transform<'a> {
    pub column: &'a str,
    pub inverse: Inverse,
}

pub fn transform(expr: &Expr) -> Option<Transform<'_>> {
    let (inner, inverse) = match (&expr.bare().node, expr.bare().as_call()) {
        (Node::Name(_), _) => (expr, Inverse::Same),
        (Node::Infix(top, "/", inner), _) => (&**inner, Inverse::Into(top.as_constant()?)),
        (Node::Call(_, arguments), Some((function, inner))) => match (function, arguments.get(1)) {
            ("log" | "ln", None) => (inner, Inverse::Exp),
            ("log", Some((_, base))) => (inner, Inverse::PowerOf(base.as_constant()?)),
            ("log10", _) => (inner, Inverse::PowerOf(10.0)),
            ("log2", _) => (inner, Inverse::PowerOf(2.0)),
            ("log1p", _) => (inner, Inverse::ExpMinusOne),
            ("sqrt", _) => (inner, Inverse::Square),
            _ => return None,
        },
        _ => return None,
    };
    Some(Transform { column: inner.bare().as_name()?, inverse })
}

impl Transform<'_> {
    /// Whether a difference in the response is a ratio in the column.
    pub fn is_log(&self) -> bool {
        matches!(self.inverse, Inverse::Exp | Inverse::PowerOf(_))
    }
}

/// The percent change in the response's column for 1% of a numeric input, with every input at its typical value.
/// For a plain response that is slope × x̄/ȳ, and for a logged one slope × x̄.
pub fn elasticity(inference: &Inference, at: usize) -> Option<f64> {
    let (model, input) = (inference.model, &inference.model.inputs()[at]);
    let is_amount = input.groups.is_none() && input.column.kind == Kind::Number;
    finite(
        inference.slope(&model.typical_case(), at).filter(|_| is_amount)?.value
            * input.typical
            * share_per_unit(model)?,
    )
}

/// The relative change in the response's column for one unit of the response.
pub fn share_per_unit(model: &Model) -> Option<f64> {
    let fit = &model.fit;
    match transform(&model.design.formula.response).map(|transform| transform.inverse) {
        Some(Inverse::Exp) => Some(1.0),
        Some(Inverse::PowerOf(base)) => Some(base.ln()),
        Some(Inverse::Same) if fit.response_mean.abs() * (fit.n as f64).sqrt() > 1e-12 * fit.response_spread => {
            Some(1.0 / fit.response_mean)
        }
        _ => None,
    }
}

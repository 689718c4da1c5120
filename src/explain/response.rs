//! A response that is a simple function of one column, and so can be turned back into that column's units.

use crate::formula::{Expr, Node};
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

//! An expression in another language. Here is what all of them need alike: dates become days, a label stays a label,
//! and functions whose arguments are fixed get them as numbers.

use super::Analysis;
use crate::data::Kind;
use crate::formula::{Expr, Node, arguments};
use crate::numeric::display::plain;

/// A call, with its arguments matched to its parameters.
pub struct Call<'a> {
    pub function: &'a str,
    pub whole: &'a Expr,
    pub x: &'a Expr,
    pub second: Option<&'a Expr>,
    pub third: Option<&'a Expr>,
}

pub trait Dialect {
    fn analysis(&self) -> &Analysis<'_>;
    fn column(&self, name: &str) -> String;
    fn text(&self, text: &str) -> String;
    /// `TRUE`, `FALSE`, `NA` or `pi`.
    fn keyword(&self, word: &str) -> String;
    fn not(&self, inner: &Expr) -> String;
    /// The sides of a comparison come already written.
    fn comparison(&self, left: String, sign: &str, right: String, of_labels: bool) -> String;
    fn infix(&self, left: &Expr, sign: &str, right: &Expr) -> String;
    fn call(&self, call: Call) -> String;
    fn row(&self) -> String;

    /// The value of an argument that is the same in every row.
    fn constant(&self, expr: Option<&Expr>, default: f64) -> f64 {
        expr.and_then(|expr| self.analysis().column(expr)?.values.first().copied()).unwrap_or(default)
    }

    fn is_label(&self, expr: &Expr) -> bool {
        matches!(self.analysis().kind(expr), Kind::Category(_))
    }

    fn compare(&self, left: &Expr, sign: &str, right: &Expr) -> String {
        let side = |own: &Expr, other: &Expr| match (&own.node, self.analysis().kind(other)) {
            (Node::Text(text), Kind::Date) => plain(crate::import::read_date(text).unwrap_or_default()),
            (Node::Text(text), Kind::Number) => plain(crate::import::read_number(text).unwrap_or_default()),
            (Node::Number(value), Kind::Category(_)) => self.text(&plain(*value)),
            _ => self.write(own),
        };
        let of_labels = [left, right].iter().any(|side| self.is_label(side) && !matches!(side.node, Node::Text(_)));
        self.comparison(side(left, right), if sign == "=" { "==" } else { sign }, side(right, left), of_labels)
    }

    fn write(&self, expr: &Expr) -> String {
        match &expr.node {
            Node::Number(value) => plain(*value),
            Node::Text(text) => self.text(text),
            // A curve's parameter.
            Node::Name(name)
                if self.analysis().model.method.curve.is_some()
                    && self.analysis().model.design.columns.iter().any(|own| own.name == *name) =>
            {
                self.column(name)
            }
            Node::Name(name) if self.analysis().table.column(name).is_some() => self.column(name),
            Node::Name(name) => self.keyword(if name == "T" {
                "TRUE"
            } else if name == "F" {
                "FALSE"
            } else {
                "pi"
            }),
            Node::Keyword(word) => self.keyword(word),
            Node::Group(inner) => format!("({})", self.write(inner)),
            Node::Prefix("!", inner) => self.not(inner),
            Node::Prefix(sign, inner) => self
                .infix(&Node::Number(0.0).into(), sign, inner)
                .strip_prefix("0 ")
                .map_or_else(String::new, |rest| format!("({rest})")),
            Node::Infix(left, "%in%", items) => {
                let items = if matches!(items.as_call(), Some(("c", _))) { items.children() } else { vec![&**items] };
                let any = items
                    .into_iter()
                    .map(|item| Expr::infix((**left).clone(), "==", item.clone()))
                    .reduce(|a, b| Expr::infix(a, "|", b));
                let known = Expr::infix(
                    Node::Prefix("!", Expr::call("is.na", (**left).clone()).into()).into(),
                    "&",
                    Node::Group(any.unwrap_or(Node::Keyword("FALSE").into()).into()).into(),
                );
                format!("({})", self.write(&known))
            }
            Node::Infix(left, sign @ ("=" | "==" | "!=" | "<" | "<=" | ">" | ">="), right) => {
                self.compare(left, sign, right)
            }
            Node::Infix(left, sign, right) => self.infix(left, sign, right),
            Node::Call(function, _) => match (function.as_str(), arguments(expr)) {
                ("I", [Some(x), ..]) => format!("({})", self.write(x)),
                ("diff", [Some(x), by, _]) => format!(
                    "({} - {})",
                    self.write(&Node::Group(x.clone().into()).into()),
                    self.call(Call { function: "lag", whole: expr, x, second: by, third: None })
                ),
                (function, [Some(x), second, third]) => self.call(Call {
                    function: if function == "ln" { "log" } else { function },
                    whole: expr,
                    x,
                    second,
                    third,
                }),
                _ => self.row(),
            },
        }
    }

    /// `scale` as arithmetic, with the centre and the spread that Leastwise found.
    fn scaled(&self, call: &Call) -> String {
        let analysis = self.analysis();
        let [x, scaled] = [call.x, call.whole].map(|expr| analysis.column(expr).map(|column| column.values.summary()));
        let (centre, spread) = x.zip(scaled).map_or((0.0, 1.0), |(x, scaled)| {
            let spread = (x.max - x.min) / (scaled.max - scaled.min);
            (x.mean - scaled.mean * spread, spread)
        });
        format!("((({}) - ({})) / {})", self.write(call.x), plain(centre), plain(spread))
    }

    /// The edges of `cut`'s bins, and their labels.
    fn bins(&self, call: &Call) -> (Vec<f64>, Vec<String>) {
        let labels = self.analysis().column(call.whole).and_then(|column| column.levels()).unwrap_or_default().to_vec();
        (
            crate::formula::Evaluator::new(self.analysis().table)
                .edges(call.whole, call.x, call.second.unwrap_or(call.x))
                .unwrap_or_default(),
            labels,
        )
    }
}

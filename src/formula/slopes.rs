//! An expression's derivatives by its parameters, carried along with its values by the chain rule.

use super::eval::{arithmetic, as_numbers, constant, unchained, zip};
use super::functions::elementwise;
use super::{Evaluator, Expr, Mistake, Node, arguments};
use crate::data::{Column, Kind, Values};
use crate::numeric::sample;
use std::f64::consts::{LN_2, LN_10};

const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "^"];

/// A column of one cell in the evaluator's table.
pub struct Parameter {
    pub name: String,
    /// Below this size it counts as near 0.
    pub floor: f64,
}

/// By each parameter; none by one that plays no part.
type Slopes = Vec<Option<Values>>;

struct Sloped {
    column: Column,
    slopes: Slopes,
}

/// Nought times infinity is nought here, so a curve that has levelled off has no slope even where a part of it overflows.
fn times(a: f64, b: f64) -> f64 {
    if (a == 0.0) | (b == 0.0) { 0.0 } else { a * b }
}

/// A function's derivative, from its arguments and its values.
fn derivative(function: &str) -> Option<fn(&Values, &Values) -> Values> {
    Some(match function {
        "log" | "ln" => |x, _| x.map(f64::recip),
        "log10" => |x, _| x.map(|x| 1.0 / (x * LN_10)),
        "log2" => |x, _| x.map(|x| 1.0 / (x * LN_2)),
        "log1p" => |x, _| x.map(|x| 1.0 / (1.0 + x)),
        "exp" => |_, values| values.clone(),
        "sqrt" => |_, values| values.map(|value| 0.5 / value),
        "sin" => |x, _| x.map(f64::cos),
        "cos" => |x, _| x.map(|x| -x.sin()),
        _ => return None,
    })
}

fn sum(left: Slopes, right: Slopes) -> Slopes {
    let add =
        |(a, b): (Option<Values>, Option<Values>)| a.into_iter().chain(b).reduce(|a, b| zip(&a, &b, |a, b| a + b));
    left.into_iter().zip(right).map(add).collect()
}

impl Sloped {
    fn varies(&self) -> bool {
        self.slopes.iter().any(Option::is_some)
    }

    /// The slopes of something that changes with this at `rate`.
    fn onward(&self, rate: impl FnOnce() -> Values) -> Slopes {
        let rate = self.varies().then(rate);
        // A parameter's own slope is 1, which needs no pass over the rows.
        let carry =
            |slope: &Values, rate: &Values| if slope[..] == [1.0] { rate.clone() } else { zip(slope, rate, times) };
        self.slopes.iter().map(|slope| Some(carry(slope.as_ref()?, rate.as_ref()?))).collect()
    }

    fn through(&self, function: &str) -> Self {
        let (apply, derivative) = elementwise(function).zip(derivative(function)).expect("the function has a rule");
        let values = self.column.values.map(apply);
        Self { slopes: self.onward(|| derivative(&self.column.values, &values)), column: Column::number("", values) }
    }

    fn slopes_of_product(&self, right: &Self) -> Slopes {
        sum(self.onward(|| right.column.values.clone()), right.onward(|| self.column.values.clone()))
    }

    /// aᵇ = exp(b log a). The slope by b needs the logarithm anyway, and a power takes longer than both.
    fn raised(&self, exponent: &Self) -> Self {
        let log = self.through("log");
        let column = Column::number("", zip(&log.column.values, &exponent.column.values, times));
        Self { column, slopes: log.slopes_of_product(exponent) }.through("exp")
    }

    fn joined(&self, operator: &str, right: &Self) -> Self {
        if operator == "^" && right.varies() {
            return self.raised(right);
        }
        let (a, b, column) =
            (&self.column.values, &right.column.values, arithmetic(&self.column, operator, &right.column));
        let slopes = match operator {
            "+" => sum(self.slopes.clone(), right.slopes.clone()),
            "-" => sum(self.slopes.clone(), right.onward(|| vec![-1.0].into())),
            "*" => self.slopes_of_product(right),
            "/" => {
                sum(self.onward(|| b.map(f64::recip)), right.onward(|| zip(&column.values, b, |value, b| -value / b)))
            }
            _ => self.onward(|| zip(a, b, |a, b| times(b, a.powf(b - 1.0)))),
        };
        Self { column, slopes }
    }

    fn numeric(self, expr: &Expr) -> Result<Self, Mistake> {
        Ok(Self { column: as_numbers(self.column, expr)?, ..self })
    }
}

impl Evaluator<'_> {
    /// A curve's value in every row, and its derivative there by each parameter.
    pub fn curve(&mut self, expr: &Expr, parameters: &[Parameter]) -> Result<(Values, Vec<Values>), Mistake> {
        let Sloped { column, slopes } = self.sloped(expr, parameters)?;
        if column.is_category() {
            return Err(Mistake::at(&expr.span, "The curve must be a number."));
        }
        let values = self.in_every_row(column).values;
        let filled = |slope: Option<Values>| zip(&values, slope.as_deref().unwrap_or(&[0.0]), |_, slope| slope);
        let slopes = slopes.into_iter().map(filled).collect();
        Ok((values, slopes))
    }

    fn sloped(&mut self, expr: &Expr, parameters: &[Parameter]) -> Result<Sloped, Mistake> {
        let expr = expr.bare();
        let mut part = |part: &Expr| self.sloped(part, parameters)?.numeric(part);
        match (&expr.node, arguments(expr)) {
            (Node::Infix(_, operator, _), _) if ARITHMETIC.contains(operator) => {
                let (first, steps) = unchained(expr, &ARITHMETIC);
                let first = part(first)?;
                steps.into_iter().try_fold(first, |left, (_, operator, right)| Ok(left.joined(operator, &part(right)?)))
            }
            (Node::Prefix(sign @ ("+" | "-"), inner), _) => {
                let zero = Sloped { column: constant(Kind::Number, 0.0), slopes: vec![None; parameters.len()] };
                Ok(zero.joined(sign, &part(inner)?))
            }
            (Node::Call(function, _), [Some(x), None, None]) if derivative(function).is_some() => {
                Ok(part(x)?.through(function))
            }
            _ => {
                let (column, names) = (self.value(expr)?, expr.names());
                let slope = |parameter: &Parameter| match expr.as_name() {
                    _ if !names.contains(&&parameter.name[..]) => Ok(None),
                    Some(_) => Ok(Some(vec![1.0].into())),
                    None => self.difference(expr, &column.values, parameter).map(Some),
                };
                Ok(Sloped { slopes: parameters.iter().map(slope).collect::<Result<_, _>>()?, column })
            }
        }
    }

    /// For a part with no rule, such as `pmax`, whose values are `here`: a central difference, over a shorter step wherever
    /// the part bends within it.
    fn difference(&self, expr: &Expr, here: &[f64], parameter: &Parameter) -> Result<Values, Mistake> {
        let middle = self.table.column(&parameter.name).expect("a parameter is a column").values[0];
        let at = |value: f64| {
            let mut table = self.table.clone();
            let own = table.columns.iter_mut().filter(|column| column.name == parameter.name);
            own.for_each(|column| column.values = vec![value].into());
            self.on(&table).value(expr).map(|column| column.values)
        };
        let largest = |values: &[f64]| sample::range(values.iter().map(|value| value.abs())).1.max(0.0);
        let size = middle.abs().max(parameter.floor);
        let mut step = 3e-6 * size;
        loop {
            let (low, high) = (middle - step, middle + step);
            let (below, above) = (at(low)?, at(high)?);
            let bend = zip(&zip(&above, &below, |up, down| up + down), here, |ends, here| ends - 2.0 * here);
            if step < 1e-13 * size || largest(&bend) <= 1e-9 * largest(here) {
                return Ok(zip(&above, &below, |up, down| (up - down) / (high - low)));
            }
            step /= 30.0;
        }
    }
}

//! The functions that expressions may call.

use super::eval::{Evaluated, Evaluator, cell, zip};
use super::{Expr, Factor, Mistake, Node};
use crate::data::{Column, Kind, Values, categorize, date, nearest};
use crate::numeric::{display, dot, sample};

/// Each function and its parameters; the first `required` must be given.
#[rustfmt::skip]
const SIGNATURES: [(&str, usize, &[&str]); 37] = [
    ("I", 1, &["x"]), ("log", 1, &["x", "base"]), ("ln", 1, &["x"]), ("log10", 1, &["x"]), ("log2", 1, &["x"]),
    ("log1p", 1, &["x"]), ("exp", 1, &["x"]), ("sqrt", 1, &["x"]), ("abs", 1, &["x"]), ("sin", 1, &["x"]),
    ("cos", 1, &["x"]), ("floor", 1, &["x"]), ("ceiling", 1, &["x"]), ("round", 1, &["x", "digits"]),
    ("pmin", 2, &["x", "y"]), ("pmax", 2, &["x", "y"]), ("mean", 1, &["x", "na.rm"]), ("sd", 1, &["x", "na.rm"]),
    ("median", 1, &["x", "na.rm"]), ("min", 1, &["x", "na.rm"]), ("max", 1, &["x", "na.rm"]), ("sum", 1, &["x", "na.rm"]),
    ("scale", 1, &["x", "center", "scale"]), ("factor", 1, &["x"]), ("as.factor", 1, &["x"]), ("as.numeric", 1, &["x"]),
    ("relevel", 2, &["x", "ref"]), ("cut", 2, &["x", "breaks"]), ("ifelse", 3, &["test", "yes", "no"]),
    ("is.na", 1, &["x"]), ("lag", 1, &["x", "k"]), ("diff", 1, &["x", "lag"]), ("row", 0, &[]), ("year", 1, &["x"]),
    ("quarter", 1, &["x"]), ("month", 1, &["x"]), ("poly", 1, &["x", "degree", "raw"]),
];

const MAX_DEGREE: usize = 30;

type Arguments<'a> = [Option<&'a Expr>; 3];

/// Matches arguments to parameters: by name first, then by position.
fn bind<'a>(call: &Expr, function: &str, given: &'a [(Option<String>, Expr)]) -> Result<Arguments<'a>, Mistake> {
    let Some((_, required, parameters)) = SIGNATURES.iter().find(|(name, ..)| *name == function) else {
        let near = nearest(function, SIGNATURES.map(|(name, ..)| name));
        let hint = near.map(|near| format!(" Did you mean “{near}”?")).unwrap_or_default();
        let span = call.span.start..call.span.start + function.len();
        return Err(Mistake::at(&span, format!("There is no function named “{function}”.{hint}"))
            .with_fix(near.map(String::from)));
    };
    let usage =
        |hint: &str| Mistake::at(&call.span, format!("Write this as {function}({}).{hint}", parameters.join(", ")));
    let mut bound: Arguments = [None; 3];
    for (name, value) in given.iter().filter_map(|(name, value)| Some((name.as_ref()?, value))) {
        let slot = parameters.iter().position(|parameter| parameter.starts_with(name.as_str()));
        bound[slot.ok_or_else(|| usage(" To compare two things, use ==."))?] = Some(value);
    }
    for (_, value) in given.iter().filter(|(name, _)| name.is_none()) {
        *bound[..parameters.len()].iter_mut().find(|slot| slot.is_none()).ok_or_else(|| usage(""))? = Some(value);
    }
    if bound[..*required].contains(&None) { Err(usage("")) } else { Ok(bound) }
}

/// A call's arguments in the order of its parameters; none for what is not a sound call.
pub fn arguments(call: &Expr) -> Arguments<'_> {
    if let Node::Call(function, given) = &call.node {
        bind(call, function, given).unwrap_or_default()
    } else {
        [None; 3]
    }
}

pub(super) fn elementwise(function: &str) -> Option<fn(f64) -> f64> {
    Some(match function {
        "log" | "ln" => f64::ln,
        "log10" => f64::log10,
        "log2" => f64::log2,
        "log1p" => f64::ln_1p,
        "exp" => f64::exp,
        "sqrt" => f64::sqrt,
        "abs" => f64::abs,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "floor" => f64::floor,
        "ceiling" => f64::ceil,
        "round" => f64::round_ties_even,
        _ => return None,
    })
}

fn present(values: &[f64]) -> Vec<f64> {
    values.iter().copied().filter(|x| x.is_finite()).collect()
}

fn aggregate(function: &str, values: &[f64]) -> f64 {
    let values = present(values);
    match function {
        "mean" => sample::mean(&values),
        "sd" => sample::sd(&values).unwrap_or(f64::NAN),
        "median" => sample::quantile(&sample::sorted(values), 0.5),
        "min" => sample::range(values).0,
        "max" => sample::range(values).1,
        _ => values.iter().sum(),
    }
}

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Expr, function: &str, given: &[(Option<String>, Expr)]) -> Evaluated {
        let number = |values: Values| Ok(Column::number("", values));
        let [Some(x), second, third] = bind(call, function, given)? else {
            return number(self.table.ids.iter().map(|&id| id.into()).collect());
        };
        match (function, second, third) {
            ("I", ..) => self.value(x),
            ("log", Some(base), _) => number(zip(&self.numbers(x)?, &self.numbers(base)?, f64::log)),
            ("round", Some(digits), _) => {
                let scale = 10f64.powf(self.setting(digits)?);
                number(self.numbers(x)?.map(|x| (x * scale).round_ties_even() / scale))
            }
            ("pmin", Some(y), _) => number(zip(&self.numbers(x)?, &self.numbers(y)?, f64::min)),
            ("pmax", Some(y), _) => number(zip(&self.numbers(x)?, &self.numbers(y)?, f64::max)),
            ("min" | "max", Some(y), _) if !matches!(y.node, Node::Keyword(_)) => {
                Err(Mistake::at(&call.span, format!("To compare two values in each row, use p{function}.")))
            }
            ("mean" | "sd" | "median" | "min" | "max" | "sum", ..) => {
                let values = self.numbers(x)?;
                number(self.remember(call, || vec![aggregate(function, &values)]).into())
            }
            ("scale", ..) => self.scale(call, x, second, third),
            ("factor" | "as.factor", ..) => self.factor(x),
            ("as.numeric", ..) => {
                let column = self.value(x)?;
                number(if let Kind::Category(_) = column.kind {
                    column.values.map(|code| code + 1.0)
                } else {
                    column.values
                })
            }
            ("relevel", Some(reference), _) => self.relevel(x, reference),
            ("cut", Some(breaks), _) => self.cut(call, x, breaks),
            ("ifelse", Some(yes), Some(no)) => self.choose(x, yes, no),
            ("is.na", ..) => Ok(Column::new("", Kind::Logical, self.value(x)?.values.map(|x| f64::from(x.is_nan())))),
            ("lag", ..) => self.lag(x, second),
            ("diff", ..) => number(zip(&self.numbers(x)?, &self.lag(x, second)?.values, |now, before| now - before)),
            ("year" | "quarter" | "month", ..) => match self.value(x)? {
                Column { kind: Kind::Date, values, .. } => number(zip(&values, &[0.0], |days, _| {
                    let (year, month, _) = date::civil(days);
                    f64::from(match function {
                        "year" => year,
                        "quarter" => (month + 2) / 3,
                        _ => month,
                    })
                })),
                _ => Err(Mistake::at(&x.span, format!("{function} needs a date, and {x} is not one."))),
            },
            _ => match elementwise(function) {
                Some(apply) => number(self.numbers(x)?.map(apply)),
                None => Err(Mistake::at(&call.span, "poly makes several columns, so it must be a term of its own.")),
            },
        }
    }

    /// An argument that is one number, the same for all rows.
    fn setting(&mut self, expr: &Expr) -> Result<f64, Mistake> {
        match self.numbers(expr)?[..] {
            [value] if !value.is_nan() => Ok(value),
            _ => Err(Mistake::at(&expr.span, "A single number is needed here.")),
        }
    }

    fn whole(&mut self, expr: Option<&Expr>, least: f64, most: f64) -> Result<f64, Mistake> {
        let Some(expr) = expr else { return Ok(1.0) };
        if let Node::Infix(_, ":", _) = expr.node {
            return Err(Mistake::at(&expr.span, "Give one number here, and write a term for each."));
        }
        let value = self.setting(expr)?;
        if value.fract() == 0.0 && (least..=most).contains(&value) {
            return Ok(value);
        }
        let [least, most] = [least, most].map(display::brief);
        Err(Mistake::at(&expr.span, format!("This must be a whole number from {least} to {most}.")))
    }

    /// `center` and `scale` are each TRUE, FALSE or the number to use, as in R.
    fn scale(&mut self, call: &Expr, x: &Expr, center: Option<&Expr>, scale: Option<&Expr>) -> Evaluated {
        let values = self.numbers(x)?;
        let mut given = |argument: Option<&Expr>, off: f64| -> Result<Option<f64>, Mistake> {
            let Some(argument) = argument else { return Ok(None) };
            let value = self.setting(argument)?;
            Ok(if self.value(argument)?.kind == Kind::Logical { (value == 0.0).then_some(off) } else { Some(value) })
        };
        let (center, scale) = (given(center, 0.0)?, given(scale, 1.0)?);
        let learnt = self.remember(call, || {
            let center = center.unwrap_or_else(|| aggregate("mean", &values));
            let about = present(&values.map(|x| x - center));
            vec![center, scale.unwrap_or_else(|| crate::numeric::norm(&about) / (about.len() as f64 - 1.0).sqrt())]
        });
        Ok(Column::number("", values.map(|x| (x - learnt[0]) / learnt[1])))
    }

    fn factor(&mut self, x: &Expr) -> Evaluated {
        let column = self.value(x)?;
        if column.is_category() {
            return Ok(column.as_category());
        }
        Ok(column.with_levels_at(&self.remember(&Expr::call("factor", x.clone()), || column.distinct())))
    }

    fn relevel(&mut self, x: &Expr, reference: &Expr) -> Evaluated {
        let numeric = !self.value(x)?.is_category();
        let column = self.factor(x)?;
        let levels = column.levels().unwrap_or_default();
        let label = match &reference.node {
            Node::Text(label) => label.clone(),
            // As in R, a number is a position among the levels.
            Node::Number(at) if !numeric => {
                levels.get((*at as usize).wrapping_sub(1)).cloned().unwrap_or(at.to_string())
            }
            _ => reference.title(),
        };
        if !levels.contains(&label)
            || matches!(reference.node, Node::Number(at) if !numeric && at as usize > levels.len())
        {
            let message = format!("Name a level in quotation marks: {x} has {}.", display::listed(levels.iter()));
            let near = nearest(&label, levels.iter().map(String::as_str));
            return Err(Mistake::at(&reference.span, message)
                .with_fix(near.map(|near| Expr::from(Node::Text(near.into())).to_string())));
        }
        Ok(column.reordered(&[label]))
    }

    /// The edges of `cut`'s bins: the given breaks, or a given number of equal widths.
    pub fn edges(&mut self, call: &Expr, x: &Expr, breaks: &Expr) -> Result<Vec<f64>, Mistake> {
        let values = self.numbers(x)?;
        let edges = if let Some(("c", _)) = breaks.as_call() {
            let mut edge = |edge: &Expr| match edge.to_string().as_str() {
                "Inf" => Ok(f64::INFINITY),
                "-Inf" => Ok(f64::NEG_INFINITY),
                _ => self.setting(edge),
            };
            sample::sorted(breaks.children().into_iter().map(&mut edge).collect::<Result<_, _>>()?)
        } else {
            let bins = self.whole(Some(breaks), 2.0, 500.0)? as usize;
            self.remember(call, || {
                let (low, high) = sample::extremes(&values);
                let mut edges = sample::steps(low, high, bins + 1);
                edges[0] -= (high - low) / 1000.0;
                edges[bins] += (high - low) / 1000.0;
                edges
            })
        };
        if edges.len() < 2 || !edges.is_sorted_by(|a, b| a < b) {
            return Err(Mistake::at(&call.span, "Bins need at least two different breaks, each given once."));
        }
        Ok(edges)
    }

    /// Bins that are open on the left.
    fn cut(&mut self, call: &Expr, x: &Expr, breaks: &Expr) -> Evaluated {
        let (values, edges) = (self.numbers(x)?, self.edges(call, x, breaks)?);
        let name = |edge: f64, digits| {
            if edge.is_finite() { display::trimmed(edge, digits) } else { edge.to_string().replace("inf", "∞") }
        };
        let distinct =
            |&digits: &usize| edges.array_windows().all(|&[low, high]| name(low, digits) != name(high, digits));
        let digits = (3..17).find(distinct).unwrap_or(17);
        let levels = edges
            .array_windows()
            .map(|&[low, high]| format!("({}, {}]", name(low, digits), name(high, digits)))
            .collect();
        let bin = |x: f64| match edges.partition_point(|&edge| edge < x) {
            above if above == 0 || above == edges.len() => f64::NAN,
            above => (above - 1) as f64,
        };
        Ok(Column::new("", Kind::Category(levels), values.map(bin)))
    }

    fn choose(&mut self, test: &Expr, yes: &Expr, no: &Expr) -> Evaluated {
        let (test, mut yes, mut no) = (self.condition(test)?, self.value(yes)?, self.value(no)?);
        if matches!(yes.kind, Kind::Category(_)) || matches!(no.kind, Kind::Category(_)) {
            (yes, no) = (yes.as_category(), no.as_category());
            let [first, second] = [&yes, &no].map(|column| column.levels().unwrap_or_default());
            let (levels, codes) = categorize(&[&first[..], &second[..]].concat());
            (yes, no) = (yes.recoded(levels.clone(), &codes), no.recoded(levels, &codes[first.len()..]));
        }
        let pick = |row| match cell(&test, row) {
            1.0 => cell(&yes.values, row),
            0.0 => cell(&no.values, row),
            unknown => unknown,
        };
        let values = Values::from_iter((0..self.table.rows()).map(pick));
        Ok(Column::new("", if yes.kind == no.kind { yes.kind } else { Kind::Number }, values))
    }

    fn lag(&mut self, x: &Expr, by: Option<&Expr>) -> Evaluated {
        let (column, by) = (self.column(x)?, self.whole(by, -1e6, 1e6)? as isize);
        let earlier = |row: usize| row.checked_add_signed(-by).and_then(|row| column.values.get(row).copied());
        Ok(column.with(Values::from_iter((0..column.values.len()).map(|row| earlier(row).unwrap_or(f64::NAN)))))
    }

    /// The columns of a `poly` term; none for any other expression.
    pub(super) fn polynomial(&mut self, call: &Expr) -> Result<Option<Vec<Factor>>, Mistake> {
        let Node::Call(function, given) = &call.node else { return Ok(None) };
        let ("poly", [Some(x), degree, raw]) = (function.as_str(), bind(call, function, given)?) else {
            return Ok(None);
        };
        self.numeric(x)?;
        let (column, degree) = (self.column(x)?, self.whole(degree, 1.0, MAX_DEGREE as f64)? as usize);
        if raw.map(|raw| self.setting(raw)).transpose()?.is_some_and(|raw| raw != 0.0) {
            return Ok(Some((1..=degree).map(|power| Factor::power(&column.values, power as u32)).collect()));
        }
        let recurrence = self.remember(call, || match column.distinct().len() > degree {
            true => learn_recurrence(&present(&column.values), degree),
            false => Vec::new(),
        });
        if recurrence.is_empty() {
            let message =
                format!("A polynomial of degree {degree} needs at least {} different values of {x}.", degree + 1);
            return Err(Mistake::at(&call.span, message));
        }
        let mut basis = Basis::new(&column.values, recurrence[0], recurrence[1]);
        let next = |step: &[f64]| {
            basis.advance(step[0], Some(step[1]));
            Factor::power(&basis.current.clone().into(), 1)
        };
        Ok(Some(recurrence[2..].chunks(2).map(next).collect()))
    }
}

/// Orthonormal polynomials by the three-term recurrence  βₖ₊₁ pₖ₊₁ = (x − αₖ) pₖ − βₖ pₖ₋₁.
struct Basis {
    x: Vec<f64>,
    current: Vec<f64>,
    previous: Vec<f64>,
    beta: f64,
}

impl Basis {
    fn new(x: &[f64], centre: f64, constant: f64) -> Self {
        let x: Vec<f64> = x.iter().map(|x| x - centre).collect();
        Self { current: vec![constant; x.len()], previous: vec![0.0; x.len()], x, beta: 0.0 }
    }

    /// Moves to the next degree; with no `beta` given, the one that makes it length 1 is found.
    fn advance(&mut self, alpha: f64, beta: Option<f64>) {
        for ((previous, x), current) in self.previous.iter_mut().zip(&self.x).zip(&self.current) {
            *previous = (x - alpha) * current - self.beta * *previous;
        }
        std::mem::swap(&mut self.previous, &mut self.current);
        self.beta = beta.unwrap_or_else(|| crate::numeric::norm(&self.current));
        self.current.iter_mut().for_each(|value| *value /= self.beta);
    }
}

/// The centre and p₀, then α and β for each degree.
fn learn_recurrence(x: &[f64], degree: usize) -> Vec<f64> {
    let mut learnt = vec![sample::mean(x), 1.0 / (x.len() as f64).sqrt()];
    let mut basis = Basis::new(x, learnt[0], learnt[1]);
    for _ in 0..degree {
        let alpha = dot(&basis.x, &basis.current.iter().map(|p| p * p).collect::<Vec<_>>());
        basis.advance(alpha, None);
        learnt.extend([alpha, basis.beta]);
    }
    learnt
}

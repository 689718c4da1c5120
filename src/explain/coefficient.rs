//! What one coefficient says, in the variables' own labels and units.

use super::{Transform, amount, transform};
use crate::data::Column;
use crate::formula::{Expr, Node, Part, distinct};
use crate::model::{Inference, Model};
use crate::numeric::display::{self, brief, listed};
use crate::plot::Inverse;
use crate::view::strong;

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub text: String,
    /// False if other terms share its variable, so that the effect must be read from them all.
    pub stands_alone: bool,
}

/// How a column of the design is made from its variable.
enum Shape<'a> {
    /// The rows where it is 1, and those it is compared with if there are such.
    Dummy(String, Option<String>),
    Plain(&'a Column),
    /// With the natural log of the base, and whether 1 was added first.
    Log(&'a Column, f64, bool),
    /// With the numerator.
    Reciprocal(&'a Column, f64),
    Standardized(&'a Column),
    Power,
    Other(String),
}

fn log_base(inverse: Inverse) -> Option<f64> {
    match inverse {
        Inverse::Exp | Inverse::ExpMinusOne => Some(1.0),
        Inverse::PowerOf(base) => Some(base.ln()),
        _ => None,
    }
}

/// A category may be coded differently in each `term`.
fn shape<'a>(model: &'a Model, term: usize, part: &Part) -> Shape<'a> {
    let (subject, column) = (part.subject(), |name: &str| model.table.column(name));
    let name = subject.as_name().and_then(column).map_or_else(|| subject.title(), |column| column.phrase().into());
    match (&part.level, transform(subject).and_then(|own| Some((column(own.column)?, own.inverse)))) {
        (Some(level), _) if level == "TRUE" && subject.as_name().is_none() => {
            Shape::Dummy(name, Some("it is not".into()))
        }
        (Some(level), _) => Shape::Dummy(
            format!("{name} is {level}"),
            model.design.reference_of(term, part).map(|reference| format!("it is {reference}")),
        ),
        (_, Some((own, Inverse::Same)))
            if model.input(&own.name).is_some_and(|at| model.inputs()[at].groups.is_some()) =>
        {
            Shape::Dummy(format!("{name} is 1"), Some("it is 0".into()))
        }
        (_, Some((own, Inverse::Same))) => Shape::Plain(own),
        (_, Some((own, Inverse::Into(top)))) => Shape::Reciprocal(own, top),
        (_, Some((own, inverse))) => {
            log_base(inverse).map_or(Shape::Other(name), |base| Shape::Log(own, base, inverse == Inverse::ExpMinusOne))
        }
        _ => match (subject.as_call(), &subject.node) {
            (Some(("scale", inner)), _) if subject.children().len() == 1 => {
                inner.as_name().and_then(column).map_or(Shape::Other(name), Shape::Standardized)
            }
            (Some(("poly", _)), _) | (_, Node::Infix(_, "^", _)) => Shape::Power,
            _ => Shape::Other(name),
        },
    }
}

impl Shape<'_> {
    /// A difference in the variable, and the difference that it makes in the column.
    fn step(&self) -> Option<(String, f64)> {
        Some(match self {
            Self::Dummy(own, Some(other)) => (
                format!("where {own} and not where {other}")
                    .replace(" and not where it is not", "")
                    .replace(" where it is ", " "),
                1.0,
            ),
            Self::Dummy(own, None) => (format!("where {own}"), 1.0),
            Self::Plain(column) => (format!("where {} is {} higher", column.phrase(), amount(1.0, column)), 1.0),
            Self::Log(column, base, plus) => (
                format!("where {}{} is 1% higher", if *plus { "1 + " } else { "" }, column.phrase()),
                1.01f64.ln() / base,
            ),
            Self::Standardized(column) => (format!("where {} is one standard deviation higher", column.phrase()), 1.0),
            Self::Other(name) => (format!("where {name} is 1 higher"), 1.0),
            Self::Reciprocal(..) | Self::Power => return None,
        })
    }

    /// Where the column is 0.
    fn zero(&self, part: &Part) -> String {
        match self {
            Self::Dummy(own, Some(other)) if other == "it is not" => format!("it is not so that {own}"),
            Self::Dummy(own, Some(other)) => {
                format!("{} {}", own.rsplit_once(" is ").map_or("", |(name, _)| name), &other[3..])
            }
            Self::Plain(column) | Self::Log(column, _, true) => format!("{} is 0", column.phrase()),
            Self::Log(column, ..) => format!("{} is 1", column.phrase()),
            Self::Standardized(column) => format!("{} is at its mean", column.phrase()),
            _ => format!("{} is 0", part.label()),
        }
    }
}

/// Differences in the response, in words.
struct Response<'a> {
    column: &'a Column,
    /// For a log: the natural log of its base, and whether 1 was added first.
    log: Option<(f64, bool)>,
}

impl<'a> Response<'a> {
    fn of(model: &'a Model) -> Self {
        let logged = |own: Transform| {
            Some(Self {
                column: model.table.column(own.column)?,
                log: Some((log_base(own.inverse)?, own.inverse == Inverse::ExpMinusOne)),
            })
        };
        transform(&model.design.formula.response)
            .and_then(logged)
            .unwrap_or(Self { column: &model.design.response, log: None })
    }

    fn name(&self) -> String {
        format!("{}{}", if matches!(self.log, Some((_, true))) { "1 + " } else { "" }, self.column.phrase())
    }

    /// `rough` is the difference by the textbook's rule, and `exact` the true one.
    fn difference(&self, rough: f64, exact: f64) -> String {
        let side = if exact < 0.0 { "lower" } else { "higher" };
        // The rule is for small changes, and nothing falls by more than 100%.
        let is_absurd = self.log.is_some_and(|(base, _)| (base * rough).abs() >= 1.0);
        let is_far = self.log.is_some_and(|(base, _)| (base * rough).abs() > 0.2);
        let [rough, exact] = match self.log {
            Some((base, _)) => [100.0 * base * rough, 100.0 * (base * exact).exp_m1()]
                .map(|percent| format!("{}%", brief(percent.abs()))),
            None => [rough, exact].map(|size| amount(size.abs(), self.column)),
        };
        if rough == exact || is_absurd {
            strong(format!("{exact} {side}"))
        } else if is_far {
            format!("{} (not the rule of thumb’s {rough})", strong(format!("{exact} {side}")))
        } else {
            format!("about {} (exactly {exact})", strong(format!("{rough} {side}")))
        }
    }
}

/// Whether a part is a number that never comes to 0 or crosses it.
fn misses_zero(model: &Model, part: &Part) -> bool {
    let range = model
        .design
        .column_alone(part)
        .map(|at| crate::numeric::sample::range(model.design.matrix.columns[at].at(model.rows())))
        .or_else(|| Some(model.inputs()[model.input(part.expr.as_name()?)?].range));
    part.level.is_none() && range.is_some_and(|(low, high)| low > 0.0 || high < 0.0)
}

/// The prediction where every other column is 0: for all rows, or for the `group` that stands in for an intercept.
fn intercept(model: &Model, b: f64, response: &Response, group: Option<(&str, &Part)>) -> String {
    let (value, y) = (strong(brief(b)), model.design.response.phrase());
    let unlogged = response
        .log
        .map(|(base, _)| format!(", which is {} as {}", brief((base * b).exp()), response.name()))
        .unwrap_or_default();
    if model.design.columns.is_empty() {
        return format!("The {} of {y} is {value}{unlogged}.", super::target(model));
    }
    let kept = model.kept_columns();
    let parts = || kept.iter().flat_map(|&at| &model.design.columns[at].parts);
    let is_other = |part: &Part| part.level.is_some() && group.is_none_or(|(_, own)| own.expr != part.expr);
    let conditions = [
        group.map(|(group, _)| group),
        parts().any(|part| part.level.is_none()).then_some("every numeric term is 0"),
        parts().any(is_other).then_some(if group.is_some() {
            "every other category is at its reference level"
        } else {
            "every category is at its reference level"
        }),
    ];
    match listed(distinct(parts()).into_iter().filter(|part| misses_zero(model, part)).map(Part::label)) {
        far if far.is_empty() => {
            format!("Where {}, the predicted {y} is {value}{unlogged}.", listed(conditions.into_iter().flatten()))
        }
        far => format!(
            "The intercept{}, {value}, has {}: it is the prediction where {far} would be 0, which lies outside the data. It only sets the height of the line.",
            group.map(|(group, _)| format!(" where {group}")).unwrap_or_default(),
            strong("no meaning of its own")
        ),
    }
}

/// The other variables of the formula that are made from the same data, such as a square.
fn relatives(model: &Model, part: &Part) -> String {
    let inputs = part.expr.inputs();
    let is_relative = |expr: &&Expr| **expr != part.expr && expr.inputs().iter().any(|input| inputs.contains(input));
    listed(model.design.formula.variables().into_iter().filter(is_relative).map(|expr| expr.bare().title()))
}

/// Where the terms that hold all of `subjects`, and something beyond the parts `own`, come to 0.
fn conditions(model: &Model, subjects: &[&Part], own: &[Part]) -> Vec<String> {
    let (columns, mut zeros) = (&model.design.columns, Vec::new());
    let holds = |parts: &[Part], part: &Part| parts.iter().any(|other| other.expr == part.expr);
    for column in columns.iter().filter(|column| subjects.iter().all(|part| holds(&column.parts, part))) {
        for other in column.parts.iter().filter(|other| !holds(own, other)) {
            let outside = if misses_zero(model, other) { " (outside the data)" } else { "" };
            let zero = shape(model, column.term, other).zero(other) + outside;
            zeros.extend((!zeros.contains(&zero)).then_some(zero));
        }
    }
    zeros
}

fn only_where(conditions: &[String], rows: &str) -> String {
    if conditions.is_empty() {
        return String::new();
    }
    format!("{}: ", strong(format!("Only among {rows} where {}", listed(conditions))))
}

/// One variable in a term of its own.
fn main_effect(model: &Model, b: f64, (term, part): (usize, &Part), response: &Response, rows: &str) -> Reading {
    let (own, relatives) = (shape(model, term, part), relatives(model, part));
    if !relatives.is_empty() || matches!(part.expr.as_call(), Some(("poly", _))) {
        let bend = match &part.subject().node {
            Node::Infix(_, "^", power) if power.as_constant() == Some(2.0) => format!(
                " Being {}, it bends the curve {}.",
                if b < 0.0 { "negative" } else { "positive" },
                if b < 0.0 { "downwards" } else { "upwards" }
            ),
            _ => String::new(),
        };
        let relatives = if relatives.is_empty() { "the other powers" } else { &relatives };
        return Reading {
            text: format!(
                "This {}: it cannot change while {relatives} stays fixed.{bend}",
                strong("cannot be read alone")
            ),
            stands_alone: false,
        };
    }
    let partners = conditions(model, &[part], std::slice::from_ref(part));
    if let Shape::Dummy(group, None) = &own {
        return Reading { text: intercept(model, b, response, Some((group, part))), stands_alone: partners.is_empty() };
    }
    let has_others = model.inputs().iter().any(|input| !part.expr.inputs().contains(&&input.expr));
    let holding = if partners.is_empty() && has_others {
        "With the other predictors the same, ".into()
    } else {
        only_where(&partners, rows)
    };
    let (y, centre) = (response.name(), super::words::where_measured(model));
    let claim = match (&own, own.step()) {
        (Shape::Reciprocal(column, top), _)
            if model.input(&column.name).is_some_and(|at| model.inputs()[at].range.0 > 0.0) =>
        {
            let x = model.input(&column.name).map_or(f64::NAN, |at| model.inputs()[at].typical);
            let (slope, name) = (-b * top / (x * x), column.phrase());
            format!(
                "the effect fades as {name} grows, and {y} levels off. From the mean, {}, {} more goes with {y} {}.",
                column.brief(x),
                amount(1.0, column),
                response.difference(slope, -b * top / (x * (x + 1.0)))
            )
        }
        (Shape::Log(_, base, _), Some((difference, step))) => {
            let elasticity = response
                .log
                .filter(|(own, plus)| own == base && !plus)
                .map_or("", |_| " The coefficient is an elasticity.");
            format!("{difference}, {y} is {} {centre}.{elasticity}", response.difference(b * 0.01 / base, b * step))
        }
        (_, Some((difference, _))) => format!("{difference}, {y} is {} {centre}.", response.difference(b, b)),
        (_, None) => format!("where {} is 1 higher, {y} is {} {centre}.", part.label(), response.difference(b, b)),
    };
    let caveat = if matches!(response.log, Some((_, true))) {
        format!(" That is a percentage of {} itself only where it is well above 1.", response.column.phrase())
    } else {
        String::new()
    };
    let origin = match own {
        Shape::Plain(column) if column.kind == crate::data::Kind::Date => {
            " A date counts in days from 1 January 1970. For a slope per period, write row() in its place."
        }
        _ => "",
    };
    Reading {
        text: display::capitalized(&format!("{holding}{claim}{caveat}{origin}")),
        stands_alone: partners.is_empty() && !matches!(own, Shape::Power | Shape::Reciprocal(..)),
    }
}

fn interaction(model: &Model, b: f64, (term, parts): (usize, &[Part]), response: &Response, rows: &str) -> String {
    let alone = format!("This {}: it says how an effect changes with other variables.", strong("cannot be read alone"));
    let [first, second] = parts else { return alone };
    // The effect is that of the number, if there is one, and the dummy says where.
    let placing = |part: &Part| match shape(model, term, part) {
        Shape::Dummy(_, reference) => 1 + u8::from(reference.is_none()),
        _ => 0,
    };
    let (subject, place) = if placing(first) > placing(second) { (second, first) } else { (first, second) };
    let (own, other) = (shape(model, term, subject), shape(model, term, place));
    if !relatives(model, subject).is_empty() || !relatives(model, place).is_empty() {
        return alone;
    }
    let (Some(_), Some((difference, step))) = (own.step(), other.step()) else { return alone };
    let effect = match &own {
        Shape::Dummy(_, None) => return alone,
        Shape::Dummy(..) => {
            format!("the gap in {} that goes with “{}”", model.design.response.phrase(), subject.label())
        }
        _ => format!("the slope of {} on {}", model.design.response.phrase(), subject.label()),
    };
    let elsewhere = conditions(model, &[subject], parts);
    if let Shape::Dummy(group, None) = &other {
        return display::capitalized(&format!(
            "{}where {group}, {effect} is {}.",
            only_where(&elsewhere, rows),
            strong(brief(b))
        ));
    }
    let size = format!("{} {}", brief((b * step).abs()), if b < 0.0 { "lower" } else { "higher" });
    let points = response
        .log
        .map(|(base, _)| format!(", or about {} percentage points", brief(100.0 * base * (b * step).abs())))
        .filter(|_| !matches!(own, Shape::Log(..)));
    let main = model
        .design
        .column_alone(subject)
        .filter(|&at| !matches!(shape(model, model.design.columns[at].term, subject), Shape::Dummy(_, None)))
        .and_then(|at| model.fit.estimates[model.coefficient_of(at)]);
    let total = main
        .filter(|_| matches!(other, Shape::Dummy(..)) && elsewhere.is_empty())
        .map(|main| format!(": {} and not {}", brief(main + b), brief(main)));
    display::capitalized(&format!(
        "{}{difference}, {effect} is {}{}{}.",
        only_where(&conditions(model, &[subject, place], parts), rows),
        strong(size),
        points.unwrap_or_default(),
        total.unwrap_or_default()
    ))
}

/// `rows` is what the rows are, such as "workers".
pub fn interpret(inference: &Inference, coefficient: usize, rows: &str) -> Reading {
    let (model, response) = (inference.model, Response::of(inference.model));
    match (
        model.fit.estimates[coefficient],
        model.column_of(coefficient).map(|column| (column.term, &column.parts[..])),
    ) {
        (None, _) => {
            Reading { text: "This is left out, as a combination of earlier terms.".into(), stands_alone: true }
        }
        (Some(b), None) => Reading { text: intercept(model, b, &response, None), stands_alone: true },
        (Some(b), Some((term, [part]))) => main_effect(model, b, (term, part), &response, rows),
        (Some(b), Some(column)) => {
            Reading { text: interaction(model, b, column, &response, rows), stands_alone: false }
        }
    }
}

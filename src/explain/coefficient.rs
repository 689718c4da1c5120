//! What one coefficient says, in the variables' own labels and units.

use super::{Transform, amount, transform};
use crate::data::Column;
use crate::formula::{Expr, Node, Part};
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

fn shape<'a>(model: &'a Model, part: &Part) -> Shape<'a> {
    let (subject, column) = (part.subject(), |name: &str| model.table.column(name));
    let name = subject.as_name().and_then(column).map_or_else(|| subject.title(), |column| column.phrase().into());
    match (&part.level, transform(subject).and_then(|own| Some((column(own.column)?, own.inverse)))) {
        (Some(level), _) if level == "TRUE" && subject.as_name().is_none() => {
            Shape::Dummy(name, Some("it is not".into()))
        }
        (Some(level), _) => Shape::Dummy(
            format!("{name} is {level}"),
            model.design.reference_of(part).map(|reference| format!("it is {reference}")),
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
        let [rough, exact] = match self.log {
            Some((base, _)) => [100.0 * base * rough, 100.0 * (base * exact).exp_m1()]
                .map(|percent| format!("{}%", brief(percent.abs()))),
            None => [rough, exact].map(|size| amount(size.abs(), self.column)),
        };
        if rough == exact {
            strong(format!("{exact} {side}"))
        } else {
            format!("about {} (exactly {exact})", strong(format!("{rough} {side}")))
        }
    }
}

/// Whether 0 lies outside the range of a column of the design.
fn misses_zero(model: &Model, column: usize) -> bool {
    let (low, high) = crate::numeric::sample::range(model.design.matrix.columns[column].at(model.rows()));
    low > 0.0 || high < 0.0
}

fn intercept(model: &Model, b: f64, response: &Response) -> String {
    let value = strong(brief(b));
    let unlogged = response
        .log
        .map(|(base, _)| format!(", which is {} as {}", brief((base * b).exp()), response.name()))
        .unwrap_or_default();
    if model.design.columns.is_empty() {
        return format!("The mean of {} is {value}{unlogged}.", model.design.response.phrase());
    }
    let numeric = model
        .kept_columns()
        .into_iter()
        .filter(|&at| model.design.columns[at].parts.iter().all(|part| part.level.is_none()));
    let groups = if model.design.references.is_empty() { "" } else { " and every category is at its reference level" };
    match listed(numeric.filter(|&at| misses_zero(model, at)).map(|at| &model.design.columns[at].label)) {
        far if far.is_empty() => format!(
            "Where every numeric term is 0{groups}, the predicted {} is {value}{unlogged}.",
            model.design.response.phrase()
        ),
        far => format!(
            "The intercept, {value}, has {}: it is the prediction where {far} would be 0, which lies outside the data. It only sets the height of the line.",
            strong("no meaning of its own")
        ),
    }
}

/// One variable in a term of its own.
fn main_effect(model: &Model, b: f64, part: &Part, response: &Response, rows: &str) -> Reading {
    let (formula, own, inputs) = (&model.design.formula, shape(model, part), part.expr.inputs());
    let shares = |expr: &Expr| expr.inputs().iter().any(|input| inputs.contains(input));
    let relatives = listed(
        formula
            .variables()
            .into_iter()
            .filter(|expr| shares(expr) && **expr != part.expr)
            .map(|expr| expr.bare().title()),
    );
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
    let mut partners: Vec<String> = Vec::new();
    for column in model
        .design
        .columns
        .iter()
        .filter(|column| column.parts.len() > 1 && column.parts.iter().any(|other| other.expr == part.expr))
    {
        let zero = |other: &Part| {
            let alone = model.design.columns.iter().position(|column| column.parts == std::slice::from_ref(other));
            let is_unseen = other.level.is_none() && alone.is_some_and(|at| misses_zero(model, at));
            format!("{}{}", shape(model, other).zero(other), if is_unseen { " (outside the data)" } else { "" })
        };
        let zeros = column.parts.iter().filter(|other| other.expr != part.expr).map(zero);
        partners.extend(zeros.filter(|zero| !partners.contains(zero)).collect::<Vec<_>>());
    }
    let holding = match (partners.is_empty(), formula.inputs().len() > inputs.len()) {
        (false, _) if matches!(own, Shape::Dummy(_, None)) => String::new(),
        (false, _) => format!("{} {}: ", strong(format!("Only among {rows} where")), strong(listed(&partners))),
        (true, true) => "With the other predictors the same, ".into(),
        (true, false) => String::new(),
    };
    let y = response.name();
    let claim = match (&own, own.step()) {
        (Shape::Dummy(group, None), _) => format!(
            "where {group} and every numeric term is 0, the predicted {} is {}.",
            model.design.response.phrase(),
            strong(brief(b))
        ),
        (Shape::Reciprocal(column, top), _) => {
            let x = model.input(&column.name).map_or(f64::NAN, |at| model.inputs()[at].typical);
            let (slope, name) = (-b * top / (x * x), column.phrase());
            format!(
                "the effect fades as {name} grows, and {y} levels off. Near the mean, {}, each {} more goes with {y} {}.",
                column.brief(x),
                amount(1.0, column),
                response.difference(slope, slope)
            )
        }
        (Shape::Log(_, base, _), Some((difference, step))) => {
            let elasticity = response
                .log
                .filter(|(own, plus)| own == base && !plus)
                .map_or("", |_| " The coefficient is an elasticity.");
            format!("{difference}, {y} is {} on average.{elasticity}", response.difference(b * 0.01 / base, b * step))
        }
        (_, Some((difference, _))) => format!("{difference}, {y} is {} on average.", response.difference(b, b)),
        (_, None) => format!("where {} is 1 higher, {y} is {} on average.", part.label(), response.difference(b, b)),
    };
    let caveat = if matches!(response.log, Some((_, true))) {
        format!(" That is a percentage of {} itself only where it is well above 1.", response.column.phrase())
    } else {
        String::new()
    };
    Reading {
        text: display::capitalized(&format!("{holding}{claim}{caveat}")),
        stands_alone: partners.is_empty() && !matches!(own, Shape::Power | Shape::Reciprocal(..)),
    }
}

fn interaction(model: &Model, b: f64, parts: &[Part], response: &Response) -> String {
    let alone = format!("This {}: it says how an effect changes with other variables.", strong("cannot be read alone"));
    let [first, second] = parts else { return alone };
    // The effect is that of the number, if there is one, and the dummy says where.
    let (subject, place) =
        if matches!(shape(model, first), Shape::Dummy(..)) && !matches!(shape(model, second), Shape::Dummy(..)) {
            (second, first)
        } else {
            (first, second)
        };
    let (own, other) = (shape(model, subject), shape(model, place));
    let (Some(_), Some((difference, step))) = (own.step(), other.step()) else { return alone };
    let effect = match &own {
        Shape::Dummy(_, None) => return alone,
        Shape::Dummy(..) => {
            format!("the gap in {} that goes with “{}”", model.design.response.phrase(), subject.label())
        }
        _ => format!("the slope of {} on {}", model.design.response.phrase(), subject.label()),
    };
    if let Shape::Dummy(group, None) = &other {
        return format!("Where {group}, {effect} is {}.", strong(brief(b)));
    }
    let size = format!("{} {}", brief((b * step).abs()), if b < 0.0 { "lower" } else { "higher" });
    let points = response
        .log
        .map(|(base, _)| format!(", or about {} percentage points", brief(100.0 * base * (b * step).abs())))
        .filter(|_| !matches!(own, Shape::Log(..)));
    let main = model
        .design
        .columns
        .iter()
        .position(|column| column.parts == std::slice::from_ref(subject))
        .and_then(|at| model.fit.estimates[model.coefficient_of(at)]);
    let total = main
        .filter(|_| matches!(other, Shape::Dummy(..)))
        .map(|main| format!(": {} and not {}", brief(main + b), brief(main)));
    display::capitalized(&format!(
        "{difference}, {effect} is {}{}{}.",
        strong(size),
        points.unwrap_or_default(),
        total.unwrap_or_default()
    ))
}

/// `rows` is what the rows are, such as "workers".
pub fn interpret(inference: &Inference, coefficient: usize, rows: &str) -> Reading {
    let (model, response) = (inference.model, Response::of(inference.model));
    match (model.fit.estimates[coefficient], model.column_of(coefficient).map(|column| &column.parts[..])) {
        (None, _) => {
            Reading { text: "This is left out, as a combination of earlier terms.".into(), stands_alone: true }
        }
        (Some(b), None) => Reading { text: intercept(model, b, &response), stands_alone: true },
        (Some(b), Some([part])) => main_effect(model, b, part, &response, rows),
        (Some(b), Some(parts)) => Reading { text: interaction(model, b, parts, &response), stands_alone: false },
    }
}

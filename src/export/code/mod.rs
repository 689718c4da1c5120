//! Code that repeats a fit elsewhere. It reads the exported data, in which cells are already as edited, and does the
//! rest itself: computed columns, the filter, exclusions and the standard errors.

mod expression;
mod python;
mod r;
mod r_fit;
mod stata;

use super::csv::guarded;
use super::{Language, changes};
use crate::data::{Column, Kind, Table};
use crate::document::{Document, key};
use crate::formula::{Evaluator, Expr, Formula, Node, parse};
use crate::model::{Errors, Estimator, Inference, Model};
use crate::numeric::display::listed;

/// What any of the languages needs to know.
struct Analysis<'a> {
    model: &'a Model,
    table: &'a Table,
    errors: &'a Errors,
    level: f64,
    file: String,
    /// The formula with a response that is a number.
    formula: Formula,
    filter: Option<Expr>,
    /// Positions from 1.
    excluded: Vec<usize>,
    /// The column that orders the rows, if the standard errors depend on one.
    time: Option<&'a str>,
    weights: Option<&'a str>,
    freq: Option<&'a str>,
    /// The columns in play, in the table's order, each with its expression if it is computed.
    columns: Vec<(&'a Column, Option<Expr>)>,
}

impl<'a> Analysis<'a> {
    fn new(inference: &'a Inference, document: &'a Document, stem: &str) -> Self {
        let (model, table, errors) = (inference.model, &inference.model.table, &inference.errors);
        let (formula, filter) = (model.design.formula.clone(), parse(document.settings.get(key::FILTER)).ok());
        let is_timed = matches!(errors, Errors::NeweyWest(_)) || model.method.estimator == Estimator::Prais;
        let time = document.time().filter(|name| is_timed && table.column(name).is_some());
        let [weights, freq] =
            [key::WEIGHTS, key::FREQ].map(|key| Some(document.settings.get(key)).filter(|name| !name.is_empty()));
        let expressions = formula
            .variables()
            .into_iter()
            .chain([&formula.response])
            .chain(&filter)
            .chain(formula.instruments.iter().flat_map(|listed| listed.variables()));
        let mut needed: Vec<String> =
            expressions.flat_map(Expr::names).chain(time).chain(weights).chain(freq).map(String::from).collect();
        needed.extend(if let Errors::Clustered(name) = errors { Some(name.clone()) } else { None });
        let mut columns = Vec::new();
        for column in table.columns.iter().rev() {
            if needed.contains(&column.name) {
                let computed = column.formula.as_deref().and_then(|text| parse(text).ok());
                needed.extend(computed.iter().flat_map(Expr::names).map(String::from));
                columns.insert(0, (column, computed));
            }
        }
        let mut excluded: Vec<usize> =
            document.excluded.iter().filter_map(|&id| Some(table.position(id)? + 1)).collect();
        excluded.sort_unstable();
        let mut analysis = Self {
            model,
            table,
            errors,
            level: inference.level,
            file: format!("{stem}-data.csv"),
            formula,
            filter,
            excluded,
            time,
            weights,
            freq,
            columns,
        };
        if let (Kind::Category(_), Some(event)) =
            (analysis.kind(&analysis.formula.response), analysis.levels(&analysis.formula.response).pop())
        {
            analysis.formula.response = Expr::infix(analysis.formula.response.clone(), "==", Node::Text(event).into());
        } else if let Some(values) = analysis.column(&analysis.formula.response).filter(|_| model.link().is_some()) {
            let (low, high) = crate::numeric::sample::range(values.values.at(model.rows()));
            if (low, high) != (0.0, 1.0) {
                analysis.formula.response =
                    Expr::infix(analysis.formula.response.clone(), ">", Node::Number((low + high) / 2.0).into());
            }
        }
        analysis
    }

    fn column(&self, expr: &Expr) -> Option<Column> {
        Evaluator::new(self.table).column(expr).ok()
    }

    fn kind(&self, expr: &Expr) -> Kind {
        self.column(expr).map_or(Kind::Number, |column| column.kind)
    }

    /// The levels that have rows in the fit, the reference first; none for a number.
    fn levels(&self, expr: &Expr) -> Vec<String> {
        let Some((column, levels)) =
            self.column(expr).and_then(|column| column.levels().map(|levels| (column, levels)))
        else {
            return Vec::new();
        };
        levels
            .iter()
            .zip(column.frequencies(self.model.rows()))
            .filter(|(_, rows)| *rows > 0)
            .map(|(level, _)| level.clone())
            .collect()
    }

    /// The numbers of the rows that were deleted, which `row()` skips.
    fn deleted(&self) -> Vec<u32> {
        (1..self.table.next_id()).filter(|&id| self.table.position(id).is_none()).collect()
    }

    /// A name for each expression that is safe in any language, and unlike the others.
    fn identifiers(&self, expressions: &[&Expr]) -> Vec<String> {
        const RESERVED: &str = "and as assert async await break byte class continue def del double elif else except False finally float for from global if \
            import in int is lambda long None nonlocal not or pass raise return strL True try using while with yield C I Q Intercept";
        let mut names: Vec<String> = Vec::new();
        for expr in expressions {
            let words = expr
                .bare()
                .title()
                .split(|c: char| !c.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join("_");
            let is_plain =
                words.starts_with(|c: char| c.is_ascii_alphabetic()) && !RESERVED.split(' ').any(|word| word == words);
            let base: String = if is_plain { words } else { format!("x_{words}") }.chars().take(24).collect();
            let mut candidates = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
            names.extend(candidates.find(|name| !names.contains(name)));
        }
        names
    }
}

/// A name or label as the exported data spells it, in a string that R and Python both read.
fn string(text: &str) -> String {
    serde_json::Value::from(guarded(text)).to_string()
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `source` is the table before any edits, and `stem` starts the name of the data's file.
pub fn code(inference: &Inference, document: &Document, source: &Table, stem: &str, language: Language) -> String {
    let (analysis, model) = (Analysis::new(inference, document, stem), inference.model);
    let (mark, body) = match language {
        Language::R => ("#", r::script(&analysis)),
        Language::Python | Language::Stata
            if !matches!(model.method.estimator, Estimator::Binary(_) | Estimator::Quantile(_))
                && !model.is_least_squares() =>
        {
            let mark = if language == Language::Python { "#" } else { "*" };
            return format!("{mark} Leastwise writes “{}” for R only.\n", model.method.estimator.title());
        }
        Language::Python => ("#", python::script(&analysis)),
        Language::Stata => ("*", stata::script(&analysis)),
    };
    let mut notes = vec![
        format!("The fit of {} from Leastwise.", model.formula()),
        format!("It reads {} (Export > Data), with any edits already made.", analysis.file),
    ];
    notes.extend(changes(document, source));
    let redundant = listed(model.fit.redundant.iter().map(|redundancy| model.label(redundancy.coefficient)));
    notes
        .extend((!redundant.is_empty() && language != Language::R).then(|| {
            format!("Leastwise left out {redundant} as redundant. This program may settle that differently.")
        }));
    // Nothing in a comment may end it, or in Stata open a block or run on to the next line.
    let comment = |note: &String| {
        format!(
            "{mark} {}\n",
            note.replace(|c: char| c.is_control() || "\u{2028}\u{2029}".contains(c), " ")
                .replace("/*", "/ *")
                .replace("//", "/ /")
        )
    };
    format!(
        "{}\n{}\n",
        notes.iter().map(comment).collect::<String>(),
        body.join("\n").trim_start().replace("\n\n\n", "\n\n")
    )
}

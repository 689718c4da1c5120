//! The script for R, whose formulas are nearly ours.

use super::expression::{Call, Dialect};
use super::r_fit;
use super::{Analysis, guarded, list, string};
use crate::data::Kind;
use crate::formula::{Cause, Expr, Formula, Node};
use crate::model::{Errors, Estimator};
use crate::numeric::display::plain;

/// Each is defined only if the script calls it.
const HELPERS: [(&str, &str); 4] = [
    (
        "days(",
        "days <- function(x) as.numeric(as.POSIXct(sub(\"^(.{10})$\", \"\\\\1 00:00:00\", x), tz = \"UTC\")) / 86400",
    ),
    ("date_part(", "date_part <- function(x, part) as.numeric(format(.POSIXct(x * 86400, \"UTC\"), part))"),
    ("shift(", "# R's own lag() does not move rows.\nshift <- function(x, k) x[match(seq_along(x) - k, seq_along(x))]"),
    (
        "poly_na(",
        "poly_na <- function(x, degree) poly(x[is.finite(x)], degree)[match(seq_along(x), which(is.finite(x))), , drop = FALSE]",
    ),
];

pub struct R<'a>(pub &'a Analysis<'a>);

impl R<'_> {
    /// As a term of a formula.
    fn variable(&self, expr: &Expr) -> String {
        match (&expr.node, self.write(expr)) {
            (Node::Name(_), text) => text,
            (_, text) if text.starts_with('(') && expr.as_call().is_some() => format!("I{text}"),
            (Node::Call(..), text) => text,
            (_, text) => format!("I({text})"),
        }
    }

    fn branch(&self, expr: Option<&Expr>) -> String {
        expr.map(|expr| {
            if self.is_label(expr) && !matches!(expr.node, Node::Text(_)) {
                format!("as.character({})", self.write(expr))
            } else {
                self.write(expr)
            }
        })
        .unwrap_or_default()
    }

    fn levels(&self, expr: &Expr) -> String {
        format!(
            "c({})",
            list(
                self.0
                    .column(expr)
                    .and_then(|column| column.levels())
                    .unwrap_or_default()
                    .iter()
                    .map(|level| string(level))
            )
        )
    }
}

impl Dialect for R<'_> {
    fn analysis(&self) -> &Analysis<'_> {
        self.0
    }

    fn column(&self, name: &str) -> String {
        const RESERVED: &str = "if else repeat while function for in next break NULL Inf NaN";
        let name = guarded(name);
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c));
        if is_plain && !RESERVED.split(' ').any(|word| word == name) {
            crate::formula::quoted(&name)
        } else {
            format!("`{}`", name.replace('\\', "\\\\").replace('`', "\\`"))
        }
    }

    fn text(&self, text: &str) -> String {
        string(text)
    }

    fn keyword(&self, word: &str) -> String {
        word.into()
    }

    fn not(&self, inner: &Expr) -> String {
        format!("!{}", self.write(inner))
    }

    fn comparison(&self, left: String, sign: &str, right: String, of_labels: bool) -> String {
        // R will not compare two factors with different levels.
        if of_labels && !left.starts_with('"') && !right.starts_with('"') {
            format!("as.character({left}) {sign} {right}")
        } else {
            format!("{left} {sign} {right}")
        }
    }

    fn infix(&self, left: &Expr, sign: &str, right: &Expr) -> String {
        let gap = if sign == "^" { "" } else { " " };
        format!("{}{gap}{sign}{gap}{}", self.write(left), self.write(right))
    }

    fn row(&self) -> String {
        match &self.0.deleted()[..] {
            [] => "seq_len(nrow(.GlobalEnv$d))".into(),
            deleted => format!("setdiff(1:{}, c({}))", self.0.table.next_id() - 1, list(deleted)),
        }
    }

    fn call(&self, call: Call) -> String {
        let (x, column) = (self.write(call.x), self.0.column(call.x));
        let is_whole = column.is_some_and(|column| column.values.is_complete());
        match call.function {
            "mean" | "sd" | "median" | "min" | "max" | "sum" if is_whole => format!("{}({x})", call.function),
            "mean" | "sd" | "median" | "min" | "max" | "sum" => format!("{}(Filter(is.finite, {x}))", call.function),
            "scale" if call.second.or(call.third).is_none() && is_whole => format!("drop(scale({x}))"),
            "scale" => self.scaled(&call),
            "relevel" => format!(
                "relevel(factor({x}), ref = {})",
                string(
                    self.0
                        .column(call.whole)
                        .and_then(|column| column.levels())
                        .unwrap_or_default()
                        .first()
                        .map_or("", String::as_str)
                )
            ),
            "cut" => {
                let edge = |edge: f64| {
                    if edge.is_finite() {
                        plain(edge)
                    } else if edge > 0.0 {
                        "Inf".into()
                    } else {
                        "-Inf".into()
                    }
                };
                format!(
                    "cut({x}, c({}), labels = {})",
                    list(self.bins(&call).0.into_iter().map(edge)),
                    self.levels(call.whole)
                )
            }
            "ifelse" if self.is_label(call.whole) => format!(
                "factor(ifelse({x}, {}, {}), {})",
                self.branch(call.second),
                self.branch(call.third),
                self.levels(call.whole)
            ),
            // R's own round() breaks ties by the binary value, so that 0.15 goes down.
            "round" if call.second.is_some() => {
                let scale = plain(10f64.powf(self.constant(call.second, 0.0)));
                format!("(round(({x}) * {scale}) / {scale})")
            }
            "lag" => format!("shift({x}, {})", self.constant(call.second, 1.0)),
            "quarter" => format!("ceiling(date_part({x}, \"%m\") / 3)"),
            "year" | "month" => format!("date_part({x}, \"{}\")", if call.function == "year" { "%Y" } else { "%m" }),
            "poly" if self.constant(call.third, 0.0) != 0.0 => {
                format!("poly({x}, {}, raw = TRUE)", self.constant(call.second, 1.0))
            }
            "poly" => {
                format!("{}({x}, {})", if is_whole { "poly" } else { "poly_na" }, self.constant(call.second, 1.0))
            }
            function => format!(
                "{function}({})",
                list(
                    std::iter::once(x)
                        .chain([call.second, call.third].into_iter().flatten().map(|expr| self.write(expr)))
                )
            ),
        }
    }
}

fn preparation(r: &R) -> Vec<String> {
    let (analysis, mut lines) = (r.0, Vec::new());
    let texts = analysis
        .columns
        .iter()
        .filter(|(column, _)| column.kind != Kind::Number)
        .map(|(column, _)| format!("{} = \"character\"", string(&column.name)));
    let classes = Some(list(texts))
        .filter(|texts| !texts.is_empty())
        .map(|texts| format!(",\n              colClasses = c({texts})"));
    lines.push(format!(
        "d <- read.csv({}, fileEncoding = \"UTF-8-BOM\", check.names = FALSE, na.strings = c(\"\", \"NA\"){})",
        serde_json::Value::from(&analysis.file[..]),
        classes.unwrap_or_default()
    ));
    for (column, computed) in &analysis.columns {
        let own = format!("d${}", r.column(&column.name));
        lines.extend(match (computed, &column.kind) {
            (Some(expr), Kind::Category(_)) => Some(format!("{own} <- with(d, {})", r.write(expr))),
            (Some(expr), _) => Some(format!("{own} <- with(d, as.numeric({}))", r.write(expr))),
            (None, Kind::Category(_)) => {
                Some(format!("{own} <- factor({own}, {})", r.levels(&Expr::name(&column.name))))
            }
            (None, Kind::Date) => Some(format!("{own} <- days({own})")),
            (None, _) => None,
        });
        lines.extend(
            computed
                .as_ref()
                .filter(|_| !column.is_category() && !column.values.is_complete())
                .map(|_| format!("{own}[!is.finite({own})] <- NA")),
        );
    }
    lines
}

pub fn script(analysis: &Analysis) -> Vec<String> {
    let (r, formula, level) = (R(analysis), &analysis.formula, plain(analysis.level));
    let side = |formula: &Formula| formula.right_side_with(&|expr| r.variable(expr));
    let instruments = formula.instruments.as_ref().map(|listed| format!(" | {}", side(listed))).unwrap_or_default();
    let model = format!("{} ~ {}{instruments}", r.variable(&formula.response), side(formula));
    let mut conditions = Vec::from_iter(analysis.filter.iter().map(|filter| format!("({}) != 0", r.write(filter))));
    conditions.extend(
        (!analysis.excluded.is_empty())
            .then(|| format!("!seq_len(nrow(.GlobalEnv$d)) %in% c({})", list(&analysis.excluded))),
    );
    let is_undefined = |expr: &&Expr| {
        analysis.model.design.dropped.iter().any(|dropped| matches!(dropped.cause, Cause::Undefined(_)))
            && analysis.column(expr).is_some_and(|column| column.values.iter().any(|value| value.is_infinite()))
    };
    conditions.extend(
        formula
            .variables()
            .into_iter()
            .chain([&formula.response])
            .chain(formula.instruments.iter().flat_map(|listed| listed.variables()))
            .filter(is_undefined)
            .map(|expr| format!("is.finite({})", r.write(expr))),
    );
    conditions.extend(analysis.weights.into_iter().chain(analysis.freq).map(|name| format!("{} > 0", r.column(name))));
    let used = |name: &str| {
        format!("d[{}, {}]", if analysis.freq.is_some() { r_fit::ROWS } else { "names(resid(fit))" }, string(name))
    };
    let covariance = match analysis.errors {
        Errors::Classical => None,
        Errors::Robust(kind) => Some((format!("vcovHC(fit, type = \"HC{kind}\")"), "df.residual(fit)".into())),
        Errors::Clustered(name) => {
            conditions.push(format!("!is.na({})", r.column(name)));
            Some((
                format!("vcovCL(fit, cluster = factor({}), type = \"HC1\")", used(name)),
                format!("length(unique({})) - 1", used(name)),
            ))
        }
        Errors::NeweyWest(lags) => {
            let order = analysis.time.map(|time| format!(", order.by = {}", used(time))).unwrap_or_default();
            Some((
                format!("NeweyWest(fit, lag = {lags}, prewhite = FALSE, adjust = TRUE{order})"),
                "df.residual(fit)".into(),
            ))
        }
    };
    let subset = match (format!("which({})", conditions.join(" & ")), analysis.freq) {
        _ if conditions.is_empty() => String::new(),
        (rows, Some(name)) => format!(",\n          subset = rep({rows}, {}[{rows}])", r.column(name)),
        (rows, None) => format!(",\n          subset = {rows}"),
    };
    let mut lines = preparation(&r);
    let estimator = analysis.model.method.estimator;
    lines.extend(std::iter::once(String::new()).chain(r_fit::lines(&r, &model, &subset)));
    let is_summarised = !matches!(estimator, Estimator::Quantile(_) | Estimator::Lowess(_));
    lines.extend(is_summarised.then(|| "print(summary(fit))".into()));
    let covariance =
        covariance.map(|(matrix, df)| (matrix, if analysis.model.link().is_some() { "Inf".into() } else { df }));
    lines.extend(match covariance { None if !is_summarised => Vec::new(),
None if analysis.model.link().is_some() => vec![format!("print(confint.default(fit, level = {level}))")],
None if matches!(estimator, Estimator::Instrumental | Estimator::Nonlinear) => vec![format!("print(lmtest::coefci(fit, level = {level}))")],
None => vec![format!("print(confint(fit, level = {level}))")],
        Some((matrix, df)) => vec![
            format!("\n# {}. These need the packages sandwich and lmtest.", analysis.errors.label().replace(char::is_control, " ")),
            format!("v <- sandwich::{matrix}\ndf <- {df}"),
            format!("print(lmtest::coeftest(fit, v, df = df))\nprint(lmtest::coefci(fit, level = {level}, vcov. = v, df = df))"),
        ],
    });
    let helpers: Vec<String> = HELPERS
        .iter()
        .filter(|(call, _)| lines.iter().any(|line| line.contains(call)))
        .map(|(_, text)| text.to_string())
        .collect();
    [helpers, vec![String::new()], lines].concat()
}

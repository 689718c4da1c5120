//! The do-file for Stata, where a missing number is larger than any other and so every comparison needs a guard.

use super::expression::{Call, Dialect};
use super::{Analysis, guarded, list};
use crate::data::Kind;
use crate::formula::{Expr, Node};
use crate::model::{Errors, Estimator, Link};
use crate::numeric::display::{plain, trimmed};
use std::cell::RefCell;

struct Stata<'a> {
    analysis: &'a Analysis<'a>,
    /// One for each column in play, then one for each variable of the model.
    names: Vec<String>,
    /// An expression may need a line of its own first, as a lag or a mean does.
    lines: RefCell<Vec<String>>,
}

/// Signs that would end a string or start a macro are written by their codes.
fn string(text: &str) -> String {
    let piece = |c: char| {
        if "\"`$\\".contains(c) || c.is_control() { format!("\" + uchar({}) + \"", u32::from(c)) } else { c.into() }
    };
    let body: String = text.chars().map(piece).collect();
    if body == text { format!("\"{body}\"") } else { format!("(\"{body}\")") }
}

/// For a label or a file's name, which cannot be an expression.
fn harmless(text: &str) -> String {
    format!("\"{}\"", text.replace(|c: char| "\"`$\\".contains(c) || c.is_control(), "_"))
}

impl Stata<'_> {
    fn push(&self, line: impl Into<String>) {
        self.lines.borrow_mut().push(line.into());
    }

    /// Stores a value under a new name, by `generate` or `egen`.
    fn stored(&self, command: &str, value: String) -> String {
        let name = format!("_step{}", self.lines.borrow().len());
        self.push(format!("{command} {name} = {value}"));
        name
    }

    fn as_column(&self, expr: &Expr) -> String {
        if expr.as_name().is_some() {
            self.write(expr)
        } else {
            self.stored(if self.is_label(expr) { "generate" } else { "generate double" }, self.write(expr))
        }
    }

    fn labels(&self, expr: &Expr) -> String {
        let x = self.as_column(expr);
        match self.analysis.kind(expr) {
            Kind::Category(_) => x,
            Kind::Logical => format!("cond({x}, \"TRUE\", \"FALSE\", \"\")"),
            Kind::Date => format!("cond(missing({x}), \"\", strofreal({x} + 3653, \"%tdCCYY-NN-DD\"))"),
            Kind::Number => format!(
                "cond(missing({x}), \"\", subinstr(ustrregexrf(strofreal({x}, \"%18.0g\"), \"^\\.\", \"0.\"), \"-.\", \"-0.\", 1))"
            ),
        }
    }

    /// Makes a variable of the model, and gives it as a factor variable.
    fn variable(&self, expr: &Expr, name: &str, is_response: bool) -> String {
        if let (Some(("poly", x)), [_, degree, raw]) = (expr.as_call(), crate::formula::arguments(expr)) {
            let (x, degree) = (self.as_column(x), self.constant(degree, 1.0) as u32);
            let names: Vec<String> = (1..=degree).map(|power| format!("{name}_{power}")).collect();
            if self.constant(raw, 0.0) == 0.0 {
                self.push(format!("orthpoly {x}, generate({}) degree({degree})\nquietly count if !missing({x})\nlocal root = sqrt(r(N))", names.join(" ")));
                names.iter().for_each(|name| self.push(format!("replace {name} = {name} / `root'")));
            } else {
                names
                    .iter()
                    .zip(1..)
                    .for_each(|(name, power)| self.push(format!("generate double {name} = {x}^{power}")));
            }
            return format!("c.({})", names.join(" "));
        }
        let levels = self.analysis.levels(expr);
        if levels.is_empty() || is_response {
            if expr.as_name().is_some() {
                return format!("c.{}", self.write(expr));
            }
            self.push(format!("generate double {name} = {}", self.write(expr.bare())));
            return format!("c.{name}");
        }
        let labels = self.labels(expr);
        self.push(format!("generate long {name} = ."));
        levels.iter().zip(1..).for_each(|(level, code)| {
            self.push(format!("replace {name} = {code} if {labels} == {}", self.text(level)))
        });
        let pairs: Vec<String> =
            levels.iter().zip(1..).map(|(level, code)| format!("{code} {}", harmless(level))).collect();
        self.push(format!("label define {name} {}\nlabel values {name} {name}", pairs.join(" ")));
        format!("i.{name}")
    }
}

impl Dialect for Stata<'_> {
    fn analysis(&self) -> &Analysis<'_> {
        self.analysis
    }

    fn column(&self, name: &str) -> String {
        self.analysis
            .columns
            .iter()
            .zip(&self.names)
            .find(|((column, _), _)| column.name == name)
            .map(|(_, own)| own.clone())
            .unwrap_or_default()
    }

    fn text(&self, text: &str) -> String {
        string(&guarded(text))
    }

    fn keyword(&self, word: &str) -> String {
        [("TRUE", "1"), ("FALSE", "0"), ("NA", ".")]
            .into_iter()
            .find(|(own, _)| *own == word)
            .map_or("_pi", |(_, text)| text)
            .into()
    }

    fn not(&self, inner: &Expr) -> String {
        format!("cond({}, 0, 1, .)", self.write(inner))
    }

    fn comparison(&self, left: String, sign: &str, right: String, _: bool) -> String {
        format!("cond(missing({left}, {right}), ., {left} {sign} {right})")
    }

    fn infix(&self, left: &Expr, sign: &str, right: &Expr) -> String {
        match sign {
            "&" | "|" => {
                let [a, b] = [left, right]
                    .map(|side| self.stored("generate byte", format!("cond({}, 1, 0, .)", self.write(side))));
                let decisive = u8::from(sign == "|");
                format!(
                    "cond({a} == {decisive} | {b} == {decisive}, {decisive}, cond(missing({a}, {b}), ., {}))",
                    1 - decisive
                )
            }
            "%%" => format!("mod({}, {})", self.write(left), self.write(right)),
            "^" if matches!(right.node, Node::Infix(..)) => format!("{}^({})", self.write(left), self.write(right)),
            _ => format!("{} {sign} {}", self.write(left), self.write(right)),
        }
    }

    fn row(&self) -> String {
        let name = self.stored("generate long", "_n".into());
        self.analysis
            .deleted()
            .iter()
            .for_each(|id| self.push(format!("replace {name} = {name} + 1 if {name} >= {id}")));
        name
    }

    fn call(&self, call: Call) -> String {
        let (x, other) =
            (|| self.write(call.x), |expr: Option<&Expr>| expr.map(|expr| self.write(expr)).unwrap_or_default());
        match call.function {
            "log" if call.second.is_some() => format!("(ln({}) / ln({}))", x(), other(call.second)),
            "log2" => format!("(ln({}) / ln(2))", x()),
            "log1p" => format!("ln(1 + ({}))", x()),
            "round" => format!("round({}, {})", x(), plain(10f64.powf(-self.constant(call.second, 0.0)))),
            "pmin" | "pmax" => {
                format!("cond(missing({1}, {2}), ., {0}({1}, {2}))", &call.function[1..], x(), other(call.second))
            }
            "mean" | "sd" | "median" | "min" | "max" | "sum" => {
                self.stored("egen double", format!("{}({})", call.function.replace("sum", "total"), x()))
            }
            "scale" => self.scaled(&call),
            "factor" | "as.factor" | "relevel" => self.labels(call.x),
            "as.numeric" | "cut" => {
                let (x, (edges, labels)) = (self.as_column(call.x), self.bins(&call));
                let (name, cases): (_, Vec<String>) = match self.analysis.kind(call.x) {
                    Kind::Category(levels) => (
                        self.stored("generate long", ".".into()),
                        levels
                            .iter()
                            .zip(1..)
                            .map(|(level, code)| format!("{code} if {x} == {}", self.text(level)))
                            .collect(),
                    ),
                    _ if call.function == "as.numeric" => return x,
                    _ => {
                        let bin = |(label, ends): (&String, &[f64])| {
                            format!(
                                "{} if {x} > {} & {x} <= {}",
                                self.text(label),
                                plain(ends[0].max(-1e300)),
                                plain(ends[1].min(1e300))
                            )
                        };
                        (self.stored("generate", "\"\"".into()), labels.iter().zip(edges.windows(2)).map(bin).collect())
                    }
                };
                cases.iter().for_each(|case| self.push(format!("replace {name} = {case}")));
                name
            }
            "ifelse" if self.is_label(call.whole) => format!(
                "cond({}, {}, \"\")",
                x(),
                list([call.second, call.third].into_iter().flatten().map(|expr| self.labels(expr)))
            ),
            "ifelse" => format!("cond({}, {}, {}, .)", x(), other(call.second), other(call.third)),
            "is.na" => format!("missing({})", x()),
            "lag" => format!("{}[_n - ({})]", self.as_column(call.x), self.constant(call.second, 1.0)),
            "year" | "quarter" | "month" => format!("{}(floor({}) + 3653)", call.function, x()),
            function => format!("{}({})", function.replace("ceiling", "ceil"), x()),
        }
    }
}

fn load(stata: &Stata) {
    let (analysis, table) = (stata.analysis, stata.analysis.table);
    stata.push(format!(
        "import delimited {}, varnames(nonames) rowrange(2) stringcols(_all) encoding(\"utf-8\") clear\nrename v* _v*",
        harmless(&analysis.file)
    ));
    for ((column, computed), name) in analysis.columns.iter().zip(&stata.names) {
        let raw = format!("_v{}", table.names().position(|own| own == column.name).unwrap_or(0) + 1);
        let value = match (computed, &column.kind) {
            (Some(expr), _) => stata.write(expr),
            (None, Kind::Category(_)) => raw,
            // Days are counted from 1970, as in Leastwise.
            (None, Kind::Date) => {
                format!("cond(strlen({raw}) > 10, clock({raw}, \"YMDhms\") / 86400000, date({raw}, \"YMD\")) - 3653")
            }
            (None, _) => format!("real({raw})"),
        };
        stata.push(format!("generate {}{name} = {value}", if column.is_category() { "" } else { "double " }));
    }
    stata.push("drop _v*\n");
}

pub fn script(analysis: &Analysis) -> Vec<String> {
    let formula = &analysis.formula;
    let (columns, variables): (Vec<Expr>, Vec<&Expr>) = (
        analysis.columns.iter().map(|(column, _)| Expr::name(&column.name)).collect(),
        std::iter::once(&formula.response).chain(formula.variables()).collect(),
    );
    let names = analysis.identifiers(&columns.iter().chain(variables.iter().copied()).collect::<Vec<_>>());
    let stata = Stata { analysis, names, lines: RefCell::default() };
    load(&stata);
    let made: Vec<String> = variables
        .iter()
        .zip(&stata.names[columns.len()..])
        .enumerate()
        .map(|(at, (expr, name))| stata.variable(expr, name, at == 0))
        .collect();
    let condition = analysis
        .filter
        .as_ref()
        .map(|filter| stata.stored("generate byte", format!("cond({}, 1, 0, 0)", stata.write(filter))));
    // From the last, so that the positions of the others stay.
    analysis.excluded.iter().rev().for_each(|position| stata.push(format!("drop in {position}")));
    condition.into_iter().for_each(|condition| stata.push(format!("keep if {condition}")));

    let design = &analysis.model.design;
    let part = |term: usize, expr: &Expr| {
        let own = &made[variables.iter().rposition(|own| *own == expr).unwrap_or(0)];
        let first = analysis.levels(expr).into_iter().next();
        let has_no_reference = design
            .columns
            .iter()
            .filter(|column| column.term == term)
            .flat_map(|column| &column.parts)
            .any(|part| part.expr == *expr && part.level.is_some() && part.level == first);
        if has_no_reference { own.replacen("i.", "ibn.", 1) } else { own.clone() }
    };
    let terms = formula
        .terms
        .iter()
        .enumerate()
        .map(|(at, term)| term.iter().map(|expr| part(at, expr)).collect::<Vec<_>>().join("#"));
    let model = std::iter::once(made[0][2..].to_string()).chain(terms).collect::<Vec<_>>().join(" ");
    let options =
        format!("level({}){}", trimmed(100.0 * analysis.level, 4), if formula.intercept { "" } else { " noconstant" });
    let counted = analysis.freq.map(|name| format!("keep if {0} > 0 & !missing({0})\nexpand {0}", stata.column(name)));
    counted.into_iter().for_each(|line| stata.push(line));
    let (estimator, bare) = (analysis.model.method.estimator, if formula.intercept { "" } else { ", noconstant" });
    let weights = match estimator {
        Estimator::Percentage => Some(format!("1 / {}^2", &made[0][2..])),
        Estimator::Feasible => {
            let right = model.split_once(' ').map_or("", |(_, right)| right);
            stata.push(format!("quietly regress {model}{bare}\npredict double _e if e(sample), residuals\ngenerate double _log = ln(_e^2)\nquietly regress _log {right}\npredict double _variance"));
            Some("exp(-_variance)".into())
        }
        _ => analysis.weights.map(|name| stata.column(name)),
    };
    let model = weights.as_ref().map_or(model.clone(), |weights| format!("{model} [aweight = {weights}]"));
    let share = if let Estimator::Quantile(share) = estimator { Some(plain(share)) } else { None };
    let vce = match analysis.errors {
        Errors::Classical => String::new(),
        Errors::Clustered(name) => format!(" vce(cluster {})", stata.column(name)),
        _ => " vce(robust)".into(),
    };
    stata.push(match analysis.errors {
_ if analysis.model.link().is_some() => {
  let (link, caveat) = (if analysis.model.link() == Some(Link::Logit) { "logit" } else { "probit" }, if vce.is_empty() { "" } else { "\n* Stata has its own form of robust errors for a likelihood." });
  format!("{caveat}\nglm {model}, family(binomial) link({link}) irls{vce} {options}") }
_ if share.is_some() => format!("\n* Stata makes its own standard errors.\n{} {}, quantile({}) {options}", if weights.is_some() { "qreg" } else { "bsqreg" }, model.replace("[aweight", "[pweight"), share.unwrap_or_default()),
Errors::Classical => format!("\nregress {model}, {options}"),
        Errors::Robust(0) => format!("\n* Stata has no HC0: multiply these standard errors by sqrt(e(df_r) / e(N)).\nregress {model}, vce(robust) {options}"),
        Errors::Robust(kind) => format!("\nregress {model}, vce({}) {options}", if *kind == 1 { "robust".into() } else { format!("hc{kind}") }),
        Errors::Clustered(name) => format!("\nregress {model}, vce(cluster {}) {options}", stata.column(name)),
        Errors::NeweyWest(lags) => {
            let sort = analysis.time.map(|time| format!("sort {}, stable\n", stata.column(time))).unwrap_or_default();
            format!("\nquietly regress {model}\nkeep if e(sample)\n{sort}generate long _period = _n\ntsset _period\nnewey {model}, lag({lags}) {options}")
        }
    });
    stata.lines.into_inner()
}

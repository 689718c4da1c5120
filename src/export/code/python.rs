//! The script for Python. pandas' nullable types treat missing values as R does, in comparisons and logic too.

use super::expression::{Call, Dialect};
use super::{Analysis, list, string};
use crate::data::Kind;
use crate::formula::{Expr, Node};
use crate::model::{Errors, Estimator, Link};
use crate::numeric::display::plain;

/// Each is defined only if the script calls it.
const HELPERS: [(&str, &str); 5] = [
    (
        "finite(",
        "def finite(x):\n    x = pd.Series(x, index=d.index).astype(\"Float64\").to_numpy(float, na_value=np.nan)\n    return pd.Series(np.where(np.isfinite(x), x, np.nan), index=d.index).astype(\"Float64\")",
    ),
    (
        "days(",
        "def days(x):\n    moments = pd.to_datetime(x.where(x.str.len().fillna(0) != 10, x + \" 00:00:00\"))\n    return finite((moments - pd.Timestamp(0)) / pd.Timedelta(days=1))",
    ),
    (
        "label(",
        "def label(x):\n    return x.map(lambda value: f\"{value:.15g}\", na_action=\"ignore\").astype(\"string\")",
    ),
    (
        "ifelse(",
        "def ifelse(test, yes, no, kind):\n    yes, no = (pd.Series(x, index=d.index).astype(kind) for x in (yes, no))\n    return yes.where(test.fillna(False).astype(bool), no).mask(test.isna())",
    ),
    (
        "poly(",
        "def poly(x, degree):\n    \"\"\"The column of this degree among R's orthogonal polynomials.\"\"\"\n    x = finite(x).dropna().astype(float)\n    q, r = np.linalg.qr(np.vander((x - x.mean()) / x.std(), degree + 1, increasing=True))\n    return pd.Series(q[:, degree] * np.sign(r[degree, degree]), index=x.index).reindex(d.index)",
    ),
];

struct Python<'a>(&'a Analysis<'a>);

impl Python<'_> {
    /// Booleans would add as "or".
    fn number(&self, expr: &Expr) -> String {
        if self.0.kind(expr) == Kind::Logical && !matches!(expr.node, Node::Keyword(_)) {
            format!("finite({})", self.write(expr))
        } else {
            self.write(expr)
        }
    }

    fn condition(&self, expr: &Expr) -> String {
        if self.0.kind(expr) == Kind::Logical && !expr.names().is_empty() {
            self.write(expr)
        } else {
            format!("(finite({}) != 0)", self.write(expr))
        }
    }

    fn labels(&self, expr: &Expr) -> String {
        match self.0.kind(expr) {
            Kind::Category(_) => self.write(expr),
            Kind::Logical => format!("({}).astype(\"string\").str.upper()", self.write(expr)),
            Kind::Date => format!(
                "pd.to_datetime(({}).astype(float), unit=\"D\").dt.strftime(\"%Y-%m-%d\").astype(\"string\")",
                self.write(expr)
            ),
            Kind::Number => format!("label(finite({}))", self.write(expr)),
        }
    }
}

impl Dialect for Python<'_> {
    fn analysis(&self) -> &Analysis<'_> {
        self.0
    }

    fn column(&self, name: &str) -> String {
        format!("d[{}]", string(name))
    }

    fn text(&self, text: &str) -> String {
        string(text)
    }

    fn keyword(&self, word: &str) -> String {
        [("TRUE", "1"), ("FALSE", "0"), ("NA", "np.nan")]
            .into_iter()
            .find(|(own, _)| *own == word)
            .map_or("np.pi", |(_, text)| text)
            .into()
    }

    fn not(&self, inner: &Expr) -> String {
        format!("~{}", self.condition(inner))
    }

    fn comparison(&self, left: String, sign: &str, right: String, _: bool) -> String {
        format!("({left} {sign} {right})")
    }

    fn infix(&self, left: &Expr, sign: &str, right: &Expr) -> String {
        match sign {
            "&" | "|" => format!("({} {sign} {})", self.condition(left), self.condition(right)),
            "%%" => format!("({} % {})", self.number(left), self.number(right)),
            _ => format!("{} {} {}", self.number(left), if sign == "^" { "**" } else { sign }, self.number(right)),
        }
    }

    fn row(&self) -> String {
        format!("finite(np.setdiff1d(np.arange(1, {}), [{}]))", self.0.table.next_id(), list(self.0.deleted()))
    }

    fn call(&self, call: Call) -> String {
        let (x, second) = (self.number(call.x), call.second.map(|expr| self.number(expr)).unwrap_or_default());
        match call.function {
            "log" if call.second.is_some() => format!("finite(np.log({x}) / np.log({second}))"),
            "round" => format!("np.round({x}, {})", self.constant(call.second, 0.0)),
            "pmin" | "pmax" => format!("np.{}imum({x}, {second})", &call.function[1..]),
            "mean" | "sd" | "median" | "min" | "max" | "sum" => {
                format!("finite({x}).{}()", call.function.replace("sd", "std"))
            }
            "scale" => self.scaled(&call),
            "factor" | "as.factor" | "relevel" => self.labels(call.x),
            "as.numeric" => match self.0.kind(call.x) {
                Kind::Category(levels) => format!(
                    "finite({x}.map({{{}}}))",
                    list(levels.iter().zip(1..).map(|(level, code)| format!("{}: {code}", string(level))))
                ),
                _ => format!("({x})"),
            },
            "cut" => {
                let ((edges, labels), edge) = (self.bins(&call), |edge: f64| {
                    if edge.is_finite() { plain(edge) } else { edge.to_string().replace("inf", "np.inf") }
                });
                format!(
                    "pd.cut(({x}).astype(float), [{}], labels=[{}]).astype(\"string\")",
                    list(edges.into_iter().map(edge)),
                    list(labels.iter().map(|label| string(label)))
                )
            }
            "ifelse" => {
                let (is_label, is_logical) = (self.is_label(call.whole), self.0.kind(call.whole) == Kind::Logical);
                let [yes, no] = [call.second, call.third].map(|expr| {
                    expr.map(|expr| if is_label { self.labels(expr) } else { self.number(expr) }).unwrap_or_default()
                });
                format!(
                    "ifelse({}, {yes}, {no}, \"{}\")",
                    self.condition(call.x),
                    if is_label {
                        "string"
                    } else if is_logical {
                        "boolean"
                    } else {
                        "Float64"
                    }
                )
            }
            "is.na" => format!("({}).isna().astype(\"boolean\")", self.write(call.x)),
            "lag" => format!("({}).shift({})", self.write(call.x), self.constant(call.second, 1.0)),
            "year" | "quarter" | "month" => {
                format!("finite(pd.to_datetime(({x}).astype(float), unit=\"D\").dt.{})", call.function)
            }
            function => format!("finite(np.{}({x}))", function.replace("ceiling", "ceil")),
        }
    }
}

/// The lines that put a variable into `m` under a plain name, and the names of its columns there.
fn variable(python: &Python, expr: &Expr, name: &str, is_response: bool) -> (Vec<String>, Vec<String>) {
    let line = |name: &str, value: String| format!("m[\"{name}\"] = {value}");
    if let (Some(("poly", x)), [_, degree, raw]) = (expr.as_call(), crate::formula::arguments(expr)) {
        let (x, is_raw) = (python.number(x), python.constant(raw, 0.0) != 0.0);
        let column = |power: u32| {
            (
                line(
                    &format!("{name}_{power}"),
                    if is_raw {
                        format!("finite(({x}) ** {power}).astype(float)")
                    } else {
                        format!("poly({x}, {power})")
                    },
                ),
                format!("{name}_{power}"),
            )
        };
        return (1..=python.constant(degree, 1.0) as u32).map(column).unzip();
    }
    let value = match &python.0.levels(expr)[..] {
        levels @ [_, ..] if !is_response => {
            format!("pd.Categorical({}, [{}])", python.labels(expr), list(levels.iter().map(|level| string(level))))
        }
        _ if expr.as_name().is_some() => format!("{}.astype(float)", python.write(expr)),
        _ => format!("finite({}).astype(float)", python.write(expr.bare())),
    };
    (vec![line(name, value)], vec![name.into()])
}

pub fn script(analysis: &Analysis) -> Vec<String> {
    let (python, formula) = (Python(analysis), &analysis.formula);
    let kinds = list(analysis.columns.iter().map(|(column, _)| {
        format!("{}: \"{}\"", string(&column.name), if column.kind == Kind::Number { "Float64" } else { "string" })
    }));
    let mut lines = vec![format!(
        "d = pd.read_csv({}, keep_default_na=False, na_values=[\"\", \"NA\"],\n                dtype={{{kinds}}})",
        serde_json::Value::from(&analysis.file[..])
    )];
    for (column, computed) in &analysis.columns {
        let own = python.column(&column.name);
        lines.extend(match (computed, &column.kind) {
            (Some(expr), Kind::Category(_)) => Some(format!("{own} = {}", python.write(expr))),
            (Some(expr), _) => Some(format!("{own} = finite({})", python.write(expr))),
            (None, Kind::Date) => Some(format!("{own} = days({own})")),
            (None, _) => None,
        });
    }
    lines.extend([String::new(), "m = pd.DataFrame(index=d.index)".into()]);
    let variables: Vec<&Expr> = std::iter::once(&formula.response).chain(formula.variables()).collect();
    let mut terms_of = Vec::new();
    for (at, (expr, name)) in variables.iter().zip(analysis.identifiers(&variables)).enumerate() {
        let (own, columns) = variable(&python, expr, &name, at == 0);
        lines.extend(own);
        terms_of.push(if let [only] = &columns[..] { only.clone() } else { format!("({})", columns.join(" + ")) });
    }
    lines.extend((!analysis.excluded.is_empty()).then(|| {
        format!(
            "m = m.drop([{}])  # Python counts rows from 0.",
            list(analysis.excluded.iter().map(|position| position - 1))
        )
    }));
    lines.extend(
        analysis.filter.iter().map(|filter| format!("m = m[{}.fillna(False).loc[m.index]]", python.condition(filter))),
    );
    lines.push("m = m.dropna()".into());
    let cells = |name: &str| format!("{}.loc[m.index]", python.column(name));
    lines.extend(
        analysis
            .weights
            .into_iter()
            .chain(analysis.freq)
            .map(|name| format!("m = m[{}.fillna(0).to_numpy(float) > 0]", cells(name))),
    );
    lines.extend(analysis.freq.map(|name| format!("m = m.loc[m.index.repeat({}.to_numpy(int))]", cells(name))));
    let options = match analysis.errors {
        Errors::Classical => String::new(),
        Errors::Robust(kind) => format!("cov_type=\"HC{kind}\", use_t=True"),
        Errors::Clustered(name) => {
            lines.push(format!("m = m[{}.notna().loc[m.index]]", python.column(name)));
            format!(
                "cov_type=\"cluster\", cov_kwds={{\"groups\": pd.factorize({}.loc[m.index])[0]}}, use_t=True",
                python.column(name)
            )
        }
        Errors::NeweyWest(lags) => {
            lines.extend(analysis.time.map(|time| {
                format!("m = m.loc[{}.loc[m.index].sort_values(kind=\"stable\").index]", python.column(time))
            }));
            format!("cov_type=\"HAC\", cov_kwds={{\"maxlags\": {lags}, \"use_correction\": True}}, use_t=True")
        }
    };
    let right = formula.right_side_with(&|expr| {
        variables.iter().rposition(|own| *own == expr).map(|at| terms_of[at].clone()).unwrap_or_default()
    });
    let (y, model) = (&terms_of[0], format!("\"{} ~ {right}\", data=m", terms_of[0]));
    let weighted = |weights: &str| format!("fit = smf.wls({model}, weights={weights}).fit({options})");
    let fit = match (analysis.model.method.estimator, analysis.weights) {
        (Estimator::Quantile(_), Some(_)) => {
            "raise SystemExit(\"statsmodels has no weighted quantile regression.\")".into()
        }
        (Estimator::Quantile(share), _) => format!(
            "# These standard errors are from a kernel, and not the bootstrap.\nfit = smf.quantreg({model}).fit(q={}, max_iter=100000, p_tol=1e-10)",
            plain(share)
        ),
        (_, Some(name)) => weighted(&format!("{}.to_numpy(float)", cells(name))),
        (Estimator::Percentage, _) => weighted(&format!("1 / m[\"{y}\"] ** 2")),
        (Estimator::Feasible, _) => format!(
            "plain = smf.ols({model}).fit()\nlogs = np.log(plain.resid.to_numpy() ** 2)\nx = np.column_stack([np.ones(len(logs)), plain.model.exog])\n{}",
            weighted("np.exp(-x @ np.linalg.lstsq(x, logs, rcond=None)[0])")
        ),
        (Estimator::Binary(link), _) => {
            let (link, options) =
                (if link == Link::Logit { "Logit" } else { "Probit" }, options.replace("use_t=True", "use_t=False"));
            let caveat = if options.is_empty() {
                ""
            } else {
                "# statsmodels corrects these errors for the sample's size in its own way.\n"
            };
            format!(
                "from statsmodels.genmod import families\nfamily = families.Binomial(families.links.{link}() if hasattr(families.links, \"{link}\") else families.links.probit())\n{caveat}fit = smf.glm({model}, family=family).fit(tol=1e-13, {options})"
            )
        }
        _ => format!("fit = smf.ols({model}).fit({options})"),
    };
    lines.extend([
        String::new(),
        fit,
        format!("print(fit.summary(alpha={}))", crate::numeric::display::trimmed(1.0 - analysis.level, 10)),
    ]);
    let is_called = |call: &str| {
        lines.iter().any(|line| {
            line.contains(call) || (call == "finite(" && ["days(", "poly("].iter().any(|user| line.contains(user)))
        })
    };
    let helpers = HELPERS.iter().filter(|(call, _)| is_called(call)).map(|(_, text)| format!("{text}\n"));
    let imports = "import numpy as np\nimport pandas as pd\nimport statsmodels.formula.api as smf\n";
    std::iter::once(imports.into()).chain(helpers).chain(lines.iter().cloned()).collect()
}

//! The {{figures}} in a lesson's text, worked out from its blocks.

use super::lesson::Passage;
use super::{Fault, Lesson, Part};
use crate::document::Document;
use crate::export;
use crate::formula::{Evaluator, Expr, Node, parse};
use crate::import::Import;
use crate::model::{Effort, Model};
use crate::numeric::display;
use crate::numeric::pace::finish;
use crate::numeric::sample;
use crate::screen::{self, Scene, Subject};
use crate::view::Block;
use serde_json::Value;
use std::cell::OnceCell;

struct Fitted<'a> {
    name: &'a str,
    document: &'a Document,
    import: Import,
    model: Model,
    /// For its tests, which are slow enough to keep.
    report: OnceCell<Value>,
}

pub struct Figures<'a>(Vec<Fitted<'a>>);

fn subject<'a>(document: &'a Document, import: &'a Import) -> Subject<'a> {
    Subject { document, import, table: &import.table, selected: &[] }
}

fn text_of(expr: Option<&&Expr>) -> Result<String, String> {
    match expr.map(|expr| &expr.node) {
        Some(Node::Text(text)) => Ok(text.clone()),
        _ => Err("A name in quotation marks is missing.".into()),
    }
}

impl Fitted<'_> {
    fn scene(&self) -> Result<Scene<'_>, String> {
        Scene::new(subject(self.document, &self.import), &self.model).map_err(|problem| problem.message)
    }

    fn values(&self, expr: Option<&&Expr>) -> Result<Vec<f64>, String> {
        let column = parse(&text_of(expr)?).and_then(|expr| Evaluator::new(&self.model.table).column(&expr));
        Ok(column.map_err(|mistake| mistake.message)?.values.at(self.model.rows()))
    }

    fn prediction(&self, function: &str, given: &[(Option<String>, Expr)]) -> Result<Option<f64>, String> {
        let mut case = self.model.typical_case();
        for (name, value) in given {
            let name = name.as_deref().unwrap_or_default();
            let at = self.model.input(name).ok_or_else(|| format!("The model has no input “{name}”."))?;
            let typed = text_of(Some(&value)).unwrap_or_else(|_| value.to_string());
            case[at] = screen::predict::read_value(&self.model.inputs()[at], &typed)?;
        }
        Ok(self.scene()?.inference.predict(&[case]).pop().flatten().and_then(|own| match function {
            "mean_low" => own.mean.interval.map(|ends| ends.0),
            "mean_high" => own.mean.interval.map(|ends| ends.1),
            "case_low" => own.case.map(|ends| ends.0),
            "case_high" => own.case.map(|ends| ends.1),
            "case_leverage" => Some(own.leverage),
            _ => Some(own.mean.value),
        }))
    }

    /// A statistic by its label, or a table's cell by its table, row and column.
    fn shown(&self, names: &[String]) -> Result<String, String> {
        fn search(block: &Block, names: &[String]) -> Option<String> {
            match (block, names) {
                (Block::Stats(stats), [label]) => {
                    stats.iter().find(|stat| stat.label == *label).map(|stat| stat.value.clone())
                }
                (Block::Grid(grid), [name, row, column]) if grid.name == *name => {
                    let cells = &grid.rows.iter().find(|own| own.cells[0].text == *row)?.cells;
                    Some(cells.get(grid.head.iter().position(|own| own.text == *column)?)?.text.clone())
                }
                _ => block.children().into_iter().find_map(|child| search(child, names)),
            }
        }
        let cards = finish(screen::cards(&self.scene()?, self.document.settings.tab()));
        cards
            .iter()
            .flat_map(|card| &card.blocks)
            .find_map(|block| search(block, names))
            .ok_or_else(|| format!("The block’s tab shows no {}.", names.join(" / ")))
    }

    fn look_up(&self, function: &str, given: &[(Option<String>, Expr)]) -> Result<Option<f64>, String> {
        let (scene, model, arguments) =
            (self.scene()?, &self.model, given.iter().map(|(_, value)| value).collect::<Vec<_>>());
        let report = || self.report.get_or_init(|| finish(screen::report::results(scene.subject, Some(&scene))));
        let (inference, whole) = (&scene.inference, || export::report::model(&scene.inference));
        let item = |list: Value, by: &str, wanted: Value| {
            let found = list.as_array().and_then(|items| items.iter().find(|item| item[by] == wanted).cloned());
            found.ok_or_else(|| format!("{} has no {by} {wanted}.", self.name))
        };
        let renamed = [
            ("b", "estimate"),
            ("beta", "standardized"),
            ("df", "df_residual"),
            ("r2", "r_squared"),
            ("adj_r2", "adj_r_squared"),
            ("s", "sigma"),
            ("sse", "ss_residual"),
            ("test_p", "p"),
        ];
        let key = renamed.into_iter().find(|own| own.0 == function).map_or(function, |own| own.1);
        let anova = model.is_least_squares().then(|| model.fit.anova());
        Ok(match function {
            "b" | "se" | "t" | "p" | "low" | "high" | "vif" | "beta" => {
                item(export::report::terms(inference), "name", text_of(arguments.first())?.into())?[key].as_f64()
            }
            "n" | "df" | "r2" | "adj_r2" | "s" | "f" | "f_p" | "aic" | "bic" | "sse" => whole()[key].as_f64(),
            "statistic" | "test_p" => report()["tests"][text_of(arguments.first())?][key].as_f64(),
            "fitted" | "residual" | "leverage" | "studentized" | "cooks" => item(
                export::report::rows(inference),
                "row",
                (arguments.first().and_then(|row| row.as_constant()).unwrap_or(0.0) as u32).into(),
            )?[key]
                .as_f64(),
            "r" => whole()["r_squared"].as_f64().map(f64::sqrt),
            "ssr" => anova.and_then(|anova| anova.model.0),
            "sst" => anova.and_then(|anova| anova.total.0),
            "t_star" => scene.inference.critical,
            "mean" => Some(sample::mean(&self.values(arguments.first())?)),
            "sd" => sample::sd(&self.values(arguments.first())?),
            "median" => Some(sample::quartiles(&self.values(arguments.first())?)[1]),
            "min" => Some(sample::range(self.values(arguments.first())?).0),
            "max" => Some(sample::range(self.values(arguments.first())?).1),
            "cor" => sample::correlation(&self.values(arguments.first())?, &self.values(arguments.get(1))?),
            "predict" | "mean_low" | "mean_high" | "case_low" | "case_high" | "case_leverage" => {
                self.prediction(function, given)?
            }
            _ => return Err(format!("There is no figure named “{function}”.")),
        })
    }
}

impl<'a> Figures<'a> {
    /// Fits every block of Analyze, and notes those that do not fit.
    pub async fn new(lesson: &'a Lesson, faults: &mut Vec<Fault>) -> Self {
        let mut fits = Vec::new();
        for part in &lesson.parts {
            let Part::View { line, name, document, .. } = part else { continue };
            let Some(import) = document.example().map(|example| example.read(example.text())) else {
                continue;
            };
            let model = subject(document, &import).fit(document.formula(), Effort::Full).await;
            match model.and_then(|model| Scene::new(subject(document, &import), &model).map(drop).map(|()| model)) {
                Ok(model) => fits.push(Fitted { name, document, import, model, report: OnceCell::new() }),
                Err(problem) => faults.push(Fault(*line, problem.message)),
            }
        }
        Self(fits)
    }

    fn block(&self, expr: Option<&Expr>) -> Result<&Fitted<'a>, String> {
        let name = expr.map(Expr::title).unwrap_or_default();
        self.0
            .iter()
            .find(|own| own.name == name)
            .ok_or_else(|| format!("No block with a fitted model is named “{name}”."))
    }

    /// The expression with each look-up replaced by its value.
    fn resolved(&self, expr: &Expr) -> Result<Expr, String> {
        let inner = |expr: &Expr| self.resolved(expr).map(Box::new);
        Ok(Expr::from(match &expr.node {
            Node::Call(function, given) if ["abs", "sqrt", "exp", "log"].contains(&function.as_str()) => Node::Call(
                function.clone(),
                given
                    .iter()
                    .map(|(name, value)| Ok((name.clone(), self.resolved(value)?)))
                    .collect::<Result<_, String>>()?,
            ),
            Node::Call(function, given) => {
                let value = self.block(given.first().map(|first| &first.1))?.look_up(function, &given[1..])?;
                Node::Number(value.ok_or_else(|| format!("{expr} does not apply to that model."))?)
            }
            Node::Group(content) => Node::Group(inner(content)?),
            Node::Prefix(sign, operand) => Node::Prefix(sign, inner(operand)?),
            Node::Infix(left, operator, right) => Node::Infix(inner(left)?, operator, inner(right)?),
            other => other.clone(),
        }))
    }

    fn value(&self, expr: &Expr) -> Result<f64, String> {
        let one_row = crate::data::Table::with_rows(Vec::new(), 1);
        let column = Evaluator::new(&one_row).column(&self.resolved(expr)?).map_err(|mistake| mistake.message)?;
        crate::numeric::finite(column.values[0]).ok_or_else(|| format!("{expr} has no value."))
    }

    fn written(&self, text: &str) -> Result<String, String> {
        let expr = parse(text).map_err(|mistake| mistake.message)?;
        let arguments = expr.children();
        Ok(match expr.as_call() {
            Some(("shown", block)) => self
                .block(Some(block))?
                .shown(&(1..arguments.len()).map(|at| text_of(arguments.get(at))).collect::<Result<Vec<_>, _>>()?)?,
            Some(("percent", inner)) => display::percent(self.value(inner)?),
            Some(("round", inner)) => display::fixed(
                self.value(inner)?,
                arguments.get(1).and_then(|digits| digits.as_constant()).unwrap_or(0.0).clamp(0.0, 15.0) as usize,
            ),
            Some(("p" | "f_p" | "test_p", _)) => display::p_value(self.value(&expr)?),
            _ => match self.value(&expr)? {
                whole if whole.fract() == 0.0 && whole.abs() < 1e9 => display::fixed(whole, 0),
                value => display::significant(value, 3),
            },
        })
    }

    /// The passage with its figures written out.
    pub fn fill(&self, passage: &Passage, faults: &mut Vec<Fault>) -> String {
        let (mut filled, mut rest) = (String::new(), passage.text.as_str());
        while let Some((before, after)) = rest.split_once("{{") {
            filled += before;
            let line = passage.line + passage.text[..passage.text.len() - after.len()].matches('\n').count();
            let Some((figure, after)) = after.split_once("}}") else {
                faults.push(Fault(line, "This {{ is never closed.".into()));
                return filled;
            };
            let text = self.written(figure).map_err(|message| faults.push(Fault(line, message))).unwrap_or_default();
            // In mathematics a comma would be spaced as punctuation.
            let signs = filled
                .rsplit("\n\n")
                .next()
                .unwrap_or_default()
                .replace("\\$", "")
                .replace("$$", "$")
                .matches('$')
                .count();
            filled += &if signs % 2 == 1 {
                text.replace(',', "{,}").replace('%', "\\%").replace('\u{a0}', " ")
            } else {
                text
            };
            rest = after;
        }
        filled + rest
    }
}

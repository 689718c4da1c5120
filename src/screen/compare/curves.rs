//! The textbook's curves for one predictor, ranked on the response's own scale.

use super::Part;
use super::lineup::misses;
use crate::data::{Column, Kind};
use crate::document::{Change, Tab, key};
use crate::formula::{Rows, quoted};
use crate::model::{Effort, Inference, Model};
use crate::numeric::display::{number, share};
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Inverse, Mark, Stroke};
use crate::screen::Scene;
use crate::view::{Action, Block, Cell, Control, Grid, Height, Row};
use crate::working::{Step, known};

/// Each curve's name, its equation, its formula in Y and X, and the way back to y.
#[rustfmt::skip]
const CURVES: [(&str, &str, &str, Inverse); 8] = [
    ("Linear", "a + bx", "Y ~ X", Inverse::Same),
    ("Quadratic", "a + bx + cx²", "Y ~ X + I(X^2)", Inverse::Same),
    ("Cubic", "a + bx + cx² + dx³", "Y ~ X + I(X^2) + I(X^3)", Inverse::Same),
    ("Logarithmic", "a + b log x", "Y ~ log(X)", Inverse::Same),
    ("Hyperbolic", "a + b/x", "Y ~ I(1/X)", Inverse::Same),
    ("Inverse", "1/(a + bx)", "I(1/Y) ~ X", Inverse::Into(1.0)),
    ("Exponential", "a·exp(bx)", "log(Y) ~ X", Inverse::Exp),
    ("Power", "a·x^b", "log(Y) ~ log(X)", Inverse::Exp),
];

/// The numeric columns among the model's inputs, and the one that is chosen.
fn predictors<'a>(scene: &Scene<'a>) -> (Vec<&'a Column>, Option<&'a Column>) {
    let inputs = scene.model.inputs().iter().filter(|input| input.groups.is_none() && input.expr.as_name().is_some());
    let all: Vec<&Column> = inputs.map(|input| &input.column).collect();
    let chosen = all.iter().find(|column| column.name == scene.settings().get(key::X)).or(all.first()).copied();
    (all, chosen)
}

pub fn controls(scene: &Scene) -> Vec<Block> {
    let (all, chosen) = predictors(scene);
    let choice = chosen
        .filter(|_| all.len() > 1)
        .map(|x| Control::names("Predictor", key::X, &x.name, all.iter().map(|column| column.name.as_str())));
    vec![Block::Controls(Vec::from_iter(choice))]
}

pub async fn part(scene: &Scene<'_>) -> Part {
    let (table, rows) = (&scene.model.table, scene.model.rows());
    let response =
        crate::explain::transform(&scene.model.design.formula.response).and_then(|own| table.column(own.column));
    let (Some(x), Some(y)) = (predictors(scene).1, response.filter(|column| column.kind == Kind::Number)) else {
        return Err("Curves need a numeric column as the response, and another as a predictor.".into());
    };
    let (xs, ys) = (x.values.at(rows), y.values.at(rows));
    let mut plot = scene.points((Axis::of(x, sample::extremes(&xs)), &xs), (Axis::of(y, sample::extremes(&ys)), &ys));
    let cases: Vec<Vec<f64>> =
        sample::steps(sample::extremes(&xs).0, sample::extremes(&xs).1, 161).into_iter().map(|x| vec![x]).collect();
    let (mut ranked, mut unfit) = (Vec::new(), Vec::new());
    for (at, (name, equation, pattern, inverse)) in CURVES.into_iter().enumerate() {
        let formula: String = pattern
            .chars()
            .map(|c| [('Y', y), ('X', x)].iter().find(|own| own.0 == c).map_or(c.into(), |own| quoted(&own.1.name)))
            .collect();
        let (title, model) =
            (format!("{name}, {equation}"), Model::new(&formula, table, Rows::only(rows.into()), Effort::Full).await);
        let model = match model {
            Ok(model) if model.fit.n == rows.len() && (model.fit.df() == 0 || !model.fit.redundant.is_empty()) => {
                Err("too few different values")
            }
            Ok(model) if model.fit.n == rows.len() => Ok(model),
            _ => Err(if pattern.contains("log") {
                "needs the log of a value that is not above 0"
            } else {
                "needs 1 over a value of 0"
            }),
        };
        let model = match model {
            Ok(model) => model,
            Err(cause) => {
                unfit.push(Row::remark(title, cause));
                continue;
            }
        };
        let (left, total) = misses(&model, inverse, &ys);
        let index =
            Step::new("On the scale of y", "I", (1.0 - known("Σ(y − ŷ)²", left) / known("Σ(y − ȳ)²", total)).sqrt());
        let spread =
            Step::new("On the scale of y", "s", (known("Σ(y − ŷ)²", left) / known("df", model.fit.df() as f64)).sqrt());
        let cells = [
            scene.worked(
                &format!("Correlation index, {name}"),
                "How closely the curve follows the points, from 0 to 1. For a line it is the size of r.",
                index,
                share,
            ),
            scene.worked(
                &format!("Typical miss, {name}"),
                "The standard error of estimate in y’s own units. It allows for extra coefficients.",
                spread,
                number,
            ),
            Cell::doing(Action::new("Use", [Change::Model(formula), Change::tab(Tab::Fit)])),
        ];
        // A curve that runs off to infinity is broken there, and not joined across.
        let reach = |value: f64| {
            if (value - plot.y.range.0).abs() < 4.0 * (plot.y.range.1 - plot.y.range.0) { value } else { f64::NAN }
        };
        let heights = Inference::classical(&model, 0.95)
            .predict(&cases)
            .into_iter()
            .map(|own| own.map_or(f64::NAN, |own| reach(inverse.apply(own.mean.value))));
        ranked.push((
            left,
            Row::new(title, cells),
            name,
            Ink::Group(at as u8),
            cases.iter().map(|case| case[0]).zip(heights).collect::<Vec<_>>(),
        ));
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut listed = Vec::new();
    for (place, (_, row, name, ink, points)) in ranked.into_iter().enumerate() {
        let stroke = [Stroke::Bold, Stroke::Thin, Stroke::Dashed][place.div_ceil(4)];
        plot.marks.push(Mark::Line(points, ink, stroke));
        plot = plot.keyed(name, ink, stroke);
        listed.push(row);
    }
    let about = format!(
        "Each is fitted by least squares in the form that makes it linear, and then judged as {} itself. A dash is a fit worse than the mean. More coefficients always raise the index, so look at s too.",
        y.name
    );
    let grid = Grid::new("Curves", ["Curve for y", "Correlation index", "s", "Model"], listed.into_iter().chain(unfit));
    Ok((vec![grid.into(), Block::Aside(about)], vec![Block::Plot(plot, Height::Tall)]))
}

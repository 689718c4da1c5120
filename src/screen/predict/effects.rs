//! The effect of one input: predicted curves at values of another, and the marginal effect across it.

use super::read_value;
use crate::document::key;
use crate::model::{Case, Estimate, Input, varied};
use crate::numeric::display::{self, listed};
use crate::numeric::sample;
use crate::plot::{Axis, Ink, MAX_GROUPS, Mark, Plot, Stroke, band};
use crate::screen::Scene;
use crate::screen::fit::{Scatter, estimate_cells};
use crate::view::{self, Block, Card, Cell, Control, Figure, Grid, Of, Row, What, strong};

/// A legend entry, and the estimate at a value along the axis.
type Series<'a> = (String, Box<dyn Fn(f64) -> Option<Estimate> + 'a>);

/// Lines with bands along a number, or dots with intervals along groups.
fn series_plot(along: &Input, title: String, series: &[Series], from_zero: bool) -> Plot {
    let (values, is_grouped) = (
        along.groups.clone().unwrap_or_else(|| sample::steps(along.range.0, along.range.1, 41)),
        along.groups.is_some(),
    );
    let x = if is_grouped {
        Axis::labels(along.column.title(), values.iter().map(|&group| along.column.text(group)).collect())
    } else {
        Axis::of(&along.column, along.range)
    };
    let (mut marks, mut legend, mut heights) = (Vec::new(), Vec::new(), Vec::from_iter(from_zero.then_some(0.0)));
    for (at, (label, estimate)) in series.iter().enumerate() {
        let ink = if series.len() == 1 { Ink::Model } else { Ink::Group(at as u8) };
        let place = |i: usize| {
            if is_grouped { i as f64 + 0.5 * ((at as f64 + 0.5) / series.len() as f64 - 0.5) } else { values[i] }
        };
        let estimates: Vec<(f64, Estimate)> =
            (0..values.len()).filter_map(|i| Some((place(i), estimate(values[i])?))).collect();
        let edges: Vec<_> =
            estimates.iter().filter_map(|(x, estimate)| estimate.interval.map(|(low, high)| (*x, low, high))).collect();
        let points: Vec<_> = estimates.iter().map(|(x, estimate)| (*x, estimate.value)).collect();
        heights.extend(edges.iter().flat_map(|edge| [edge.1, edge.2]).chain(points.iter().map(|point| point.1)));
        if is_grouped {
            marks.push(Mark::Segments(
                edges.iter().map(|&(x, low, high)| [(x, low), (x, high)]).collect(),
                ink,
                Stroke::Bold,
            ));
            marks.extend(points.into_iter().map(|point| Mark::Dot(point, ink)));
        } else {
            marks.extend([Mark::Area(band(&edges), ink, 0.13), Mark::Line(points, ink, Stroke::Bold)]);
        }
        legend.extend((series.len() > 1).then(|| (label.clone(), ink, Some(Stroke::Bold))));
    }
    let (low, high) = sample::range(heights);
    let description =
        format!("{title} against {}, between {} and {}.", x.title, display::brief(low), display::brief(high));
    let plot = Plot { marks, legend, ..Plot::new(x, Axis::new(title, (low, high)), description) };
    if from_zero { plot.with_line(|_| 0.0, Ink::Muted, Stroke::Dashed) } else { plot }
}

/// Its groups, or its quartiles; or both ends, if it takes only a few values.
fn usual_values(scene: &Scene, input: &Input) -> Vec<f64> {
    let quartiles = || input.quartiles(scene.model).to_vec();
    let mut values = input.groups.clone().or_else(|| input.column.few_distinct(3)).unwrap_or_else(quartiles);
    values.dedup();
    values.into_iter().take(MAX_GROUPS).collect()
}

/// Typed values are separated by semicolons if there are any, else by commas.
fn chosen_values(scene: &Scene, input: &Input) -> Result<Vec<f64>, String> {
    let typed = scene.settings().get(key::AT_VALUES);
    let parts: Vec<&str> =
        typed.split(if typed.contains(';') { ';' } else { ',' }).filter(|part| !part.trim().is_empty()).collect();
    match parts.len() {
        0 => Ok(usual_values(scene, input)),
        1..=MAX_GROUPS => parts.into_iter().map(|part| read_value(input, part)).collect(),
        _ => Err(format!("At most {MAX_GROUPS} values can be told apart.")),
    }
}

/// The input whose effect is shown, the other that it is shown across, and that one's values.
struct Effect<'a> {
    scene: &'a Scene<'a>,
    case: &'a Case,
    x: usize,
    by: Option<usize>,
    values: Vec<f64>,
}

impl<'a> Effect<'a> {
    fn input(&self, at: usize) -> &'a Input {
        &self.scene.model.inputs()[at]
    }

    /// The case at each value of `at`, with a label.
    fn cases(&self, at: Option<usize>, values: &[f64]) -> Vec<(String, Case)> {
        let Some(at) = at else { return vec![(String::new(), self.case.clone())] };
        values
            .iter()
            .map(|&value| {
                (
                    format!("{} {}", self.input(at).name(), self.input(at).column.brief(value)),
                    varied(self.case, at, value),
                )
            })
            .collect()
    }

    fn curves(&self) -> Plot {
        let curve = |(label, case): (String, Case)| -> Series {
            (label, Box::new(move |x| Some(self.scene.inference.predict(&[varied(&case, self.x, x)]).pop()??.mean)))
        };
        let series: Vec<Series> = self.cases(self.by, &self.values).into_iter().map(curve).collect();
        series_plot(self.input(self.x), format!("Predicted {}", self.scene.model.design.response.name), &series, false)
    }

    fn turning_points(&self) -> Option<Block> {
        let input = Some(self.input(self.x)).filter(|input| input.groups.is_none())?;
        let sentence = |(label, case): (String, Case)| {
            let turn = self.scene.inference.turning_point(&case, self.x)?;
            let interval = turn.interval.map(|(low, high)| {
                format!(
                    " ({} interval by the delta method: {} to {})",
                    self.scene.level(),
                    input.column.brief(low),
                    input.column.brief(high)
                )
            });
            let outside = if (input.range.0..=input.range.1).contains(&turn.place) {
                ""
            } else {
                " That lies outside the data, so within it the curve only bends."
            };
            let start = if label.is_empty() { "The".into() } else { format!("At {label}, the") };
            let shape = if turn.is_peak { "peaks" } else { "is lowest" };
            Some(format!(
                "{start} curve {shape} where {} is {}{}.{outside}",
                input.name(),
                strong(input.column.brief(turn.place)),
                interval.unwrap_or_default()
            ))
        };
        let sentences: Vec<String> =
            self.cases(self.partner(), &self.values).into_iter().filter_map(sentence).collect();
        (!sentences.is_empty()).then(|| Block::Text(sentences.join(" ")))
    }

    /// The other input, if the effect depends on it.
    fn partner(&self) -> Option<usize> {
        self.by.filter(|&by| self.scene.model.design.formula.joins(&self.input(self.x).expr, &self.input(by).expr))
    }

    /// For a number, the slope; for groups, each one's difference from the reference. Each has a label.
    fn changes(&self, case: &Case) -> Vec<(String, Option<Estimate>, Figure)> {
        let (input, inference) = (self.input(self.x), &self.scene.inference);
        let figure = |ends: &[f64]| What::Estimate.of(Of::Effect, self.x).given([case, ends].concat());
        if input.groups.is_none() {
            return vec![(String::new(), inference.slope(case, self.x), figure(&[]))];
        }
        let from = input.reference;
        let change = |to: f64| (input.contrast(to), inference.difference(case, self.x, from, to), figure(&[from, to]));
        input.others().take(MAX_GROUPS).map(change).collect()
    }

    fn marginal(&self) -> Card {
        let (input, response) = (self.input(self.x), &self.scene.model.design.response.name);
        let along = self.partner().or(input.groups.is_none().then_some(self.x));
        let values = if self.partner().is_some() { self.values.clone() } else { usual_values(self.scene, input) };
        let what = if input.groups.is_some() {
            format!("Difference in {response}")
        } else {
            format!("Slope of {response} on {}", input.name())
        };
        let plot = along.map(|along| {
            let change = |(at, (label, ..)): (usize, (String, _, _))| -> Series {
                (label, Box::new(move |value| self.changes(&varied(self.case, along, value))[at].1))
            };
            Block::plot(series_plot(
                self.input(along),
                what.clone(),
                &self.changes(self.case).into_iter().enumerate().map(change).collect::<Vec<_>>(),
                true,
            ))
        });
        let row = |at: &str, (change, estimate, figure): (String, Option<Estimate>, Figure)| {
            let label =
                [&change[..], at].iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(" at ");
            let cells =
                |estimate: Estimate| estimate_cells(estimate).into_iter().chain([Cell::interval(estimate.interval)]);
            estimate.map_or_else(
                || Row::remark(&label, "The data says nothing about this."),
                |estimate| Row::new(&label, cells(estimate)).why(figure.family()),
            )
        };
        let mut cases = self.cases(along, &values);
        let shown = |(_, case): &(String, Case)| {
            self.changes(case).into_iter().map(|(_, estimate, _)| estimate.map(estimate_cells)).collect::<Vec<_>>()
        };
        if self.partner().is_none() && cases.len() > 1 && cases.iter().all(|case| shown(case) == shown(&cases[0])) {
            cases = vec![(format!("any {}", input.name()), cases.swap_remove(0).1)];
        }
        let rows = cases.iter().flat_map(|(at, case)| self.changes(case).into_iter().map(|change| row(at, change)));
        let grid = Grid::new(
            "Marginal effects",
            [
                "Where",
                "Effect",
                "Std. error",
                self.scene.inference.ratio_name(),
                "p",
                &format!("{} interval", self.scene.level()),
            ],
            rows,
        );
        let about = if along.is_some_and(|along| self.input(along).groups.is_some()) {
            format!("{what}, in each group. Where a bar crosses 0, the data cannot tell the effect from none.")
        } else {
            format!(
                "{what}. A level line means that the effect is the same everywhere; where the band covers 0, the data cannot tell it from none."
            )
        };
        let blocks = plot.into_iter().flat_map(|plot| [Block::Aside(about.clone()), plot]).chain([grid.into()]);
        Card::new("marginal", format!("Marginal effect of {}", input.name()), blocks.collect())
    }
}

/// The input, if any, that the effect of another depends on.
fn partner_of(scene: &Scene, x: usize) -> Option<usize> {
    let inputs = scene.model.inputs();
    (0..inputs.len()).find(|&at| at != x && scene.model.design.formula.joins(&inputs[x].expr, &inputs[at].expr))
}

/// The marginal effect of an input for a typical case, with any turning point.
pub fn marginal_blocks(scene: &Scene, x: usize) -> Vec<Block> {
    let (by, case) = (partner_of(scene, x), scene.model.typical_case());
    let effect = Effect {
        scene,
        case: &case,
        x,
        by,
        values: by.map(|by| usual_values(scene, &scene.model.inputs()[by])).unwrap_or_default(),
    };
    effect.turning_points().into_iter().chain(effect.marginal().blocks).collect()
}

/// Inputs that are not shown are held as in `case`.
pub fn cards(scene: &Scene, case: &Case) -> Vec<Card> {
    let (model, inputs, scatter) = (scene.model, scene.model.inputs(), Scatter::new(scene));
    let Some(x) = scatter.x else { return Vec::new() };
    let others = || (0..inputs.len()).filter(|&at| at != x);
    let partner = partner_of(scene, x);
    let by = model
        .input(scene.settings().get(key::BY))
        .filter(|&at| at != x)
        .or(partner)
        .or(scatter.group)
        .or(others().next());
    let mut controls = Vec::new();
    if let Some(by) = by {
        let usual: Vec<String> = usual_values(scene, &inputs[by])
            .iter()
            .map(|&value| inputs[by].column.brief(value).replace(',', ""))
            .collect();
        controls.extend([
            Control::names("Effect of", key::X, inputs[x].name(), inputs.iter().map(Input::name)),
            Control::names("Across", key::BY, inputs[by].name(), others().map(|at| inputs[at].name()))
                .clearing(key::AT_VALUES),
            Control::setting(scene.settings(), "At the values", key::AT_VALUES, usual.join(", "), view::Input::Long),
        ]);
    }
    let mut blocks = vec![Block::Controls(controls)];
    let values = match by.map(|by| chosen_values(scene, &inputs[by])).transpose() {
        Ok(values) => values.unwrap_or_default(),
        Err(message) => {
            return vec![Card::new(
                "curves",
                "Predicted curves",
                blocks.into_iter().chain([Block::alert(message)]).collect(),
            )];
        }
    };
    let effect = Effect { scene, case, x, by, values };
    let held = listed(
        others()
            .filter(|&at| Some(at) != by)
            .map(|at| format!("{} at {}", inputs[at].name(), inputs[at].column.brief(case[at]))),
    );
    let held = if held.is_empty() { held } else { format!(", holding {held}") };
    blocks.extend([
        Block::plot(effect.curves()),
        Block::Aside(if scene.inference.critical.is_some() {
            format!("With {} intervals for the {}{held}.", scene.level(), crate::explain::target(model))
        } else {
            String::new()
        }),
    ]);
    blocks.extend(effect.turning_points());
    vec![Card::new("curves", "Predicted curves", blocks), effect.marginal()]
}

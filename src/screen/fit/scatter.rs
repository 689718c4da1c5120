//! The response against one input, with the model drawn through it.

use crate::data::Kind;
use crate::diagnose;
use crate::document::key;
use crate::explain::transform;
use crate::model::{Case, Inference, Input, Prediction};
use crate::numeric::display::{self, listed};
use crate::numeric::sample;
use crate::plot::{Axis, Handle, Ink, MAX_GROUPS, Mark, Plot, Point, Points, Stroke, band};
use crate::screen::Scene;
use crate::view::Control;

/// Sticks and squares are drawn for at most this many rows.
const MOST_RESIDUALS: usize = 1000;
const BANDS: [(&str, &str); 4] = [("", "Mean"), ("case", "One case"), ("both", "Both"), ("none", "None")];

pub struct Scatter<'a> {
    scene: &'a Scene<'a>,
    /// Positions among the model's inputs. With no input, the rows stand in their order.
    pub x: Option<usize>,
    pub group: Option<usize>,
    /// Where the other inputs are held.
    pub case: Case,
    pub band: &'static str,
    pub residuals: &'static str,
    /// A value of x that the axis must reach, with its interval.
    pub reach: Option<(f64, (f64, f64))>,
    /// A stretch of x that the axis must cover.
    cover: Option<(f64, f64)>,
}

fn can_colour(input: &Input) -> bool {
    input.groups.as_ref().is_some_and(|groups| (2..=MAX_GROUPS).contains(&groups.len()))
}

/// A group's place in its list.
fn place(groups: &[f64], value: f64) -> usize {
    groups.partition_point(|&group| group < value)
}

impl<'a> Scatter<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        let (model, settings) = (scene.model, scene.settings());
        let inputs = model.inputs();
        let first = inputs.iter().position(|input| input.groups.is_none()).or((!inputs.is_empty()).then_some(0));
        let x = model.input(settings.get(key::X)).or(scene.interest()).or(first);
        let colours = |&at: &usize| Some(at) != x && can_colour(&inputs[at]);
        let group = model.input(settings.get(key::GROUP)).filter(colours).or((0..inputs.len()).find(colours));
        let (band, residuals) = (
            settings.one_of(key::BAND, &Self::band_styles(scene)),
            settings.one_of(key::RESIDUALS, &Self::residual_styles(scene)),
        );
        Self { scene, x, group, case: model.typical_case(), band, residuals, reach: None, cover: None }
    }

    /// The range of x among the rows used.
    pub fn span(&self) -> (f64, f64) {
        self.input(self.x).map_or((f64::NAN, f64::NAN), |input| input.range)
    }

    /// With no band, and the model drawn across this range of x.
    pub fn bare_across(self, span: (f64, f64)) -> Self {
        Self { band: "none", cover: Some(span), ..self }
    }

    fn band_styles(scene: &Scene) -> Vec<(&'static str, &'static str)> {
        match scene.model.has_one_spread() {
            true => BANDS.into(),
            false => vec![("", "Fit"), ("none", "None")],
        }
    }

    fn residual_styles(scene: &Scene) -> Vec<(&'static str, &'static str)> {
        let styles = [("", "Hidden"), ("sticks", "Sticks"), ("squares", "Squares")];
        styles[..if scene.model.fit.n <= MOST_RESIDUALS { 3 } else { 1 }].to_vec()
    }

    fn input(&self, at: Option<usize>) -> Option<&'a Input> {
        at.map(|at| &self.scene.model.inputs()[at])
    }

    fn x_groups(&self) -> Option<&'a [f64]> {
        self.input(self.x)?.groups.as_deref()
    }

    fn colour_groups(&self) -> Option<&'a [f64]> {
        self.input(self.group)?.groups.as_deref()
    }

    pub fn x_choice(&self) -> Option<Control> {
        let inputs = self.scene.model.inputs();
        let x = self.input(self.x).filter(|_| inputs.len() > 1)?;
        Some(Control::names("Against", key::X, x.name(), inputs.iter().map(Input::name)))
    }

    /// Those for what is plotted, and those for how.
    pub fn controls(&self) -> [Vec<Control>; 2] {
        let (settings, inputs, styles) =
            (self.scene.settings(), self.scene.model.inputs(), Self::residual_styles(self.scene));
        let colours: Vec<&str> = inputs
            .iter()
            .enumerate()
            .filter(|(at, input)| Some(*at) != self.x && can_colour(input))
            .map(|(_, input)| input.name())
            .collect();
        let group = self
            .input(self.group)
            .filter(|_| colours.len() > 1)
            .map(|group| Control::names("Lines by", key::GROUP, group.name(), colours));
        let residuals = (styles.len() > 1).then(|| Control::pick(settings, "Residuals", key::RESIDUALS, &styles).1);
        let band = Some(Control::pick(settings, "Band", key::BAND, &Self::band_styles(self.scene)).1);
        [vec![self.x_choice()], vec![band, residuals, group]].map(|controls| controls.into_iter().flatten().collect())
    }

    /// "Holding a at 3 and b at low." Empty if nothing is held.
    pub fn held(&self) -> String {
        let inputs = self
            .scene
            .model
            .inputs()
            .iter()
            .zip(&self.case)
            .enumerate()
            .filter(|(at, _)| ![self.x, self.group].contains(&Some(*at)));
        match listed(inputs.map(|(_, (input, &value))| format!("{} at {}", input.name(), input.column.brief(value)))) {
            held if held.is_empty() => held,
            held => format!("The model is drawn holding {held}; the points are not held, so they need not follow it. "),
        }
    }

    pub fn caption(&self) -> String {
        let level = self.scene.level();
        let band = match self.band {
            _ if self.scene.inference.testable().is_err() => String::new(),
            "" => format!("The band is the {level} interval for the {}. ", crate::explain::target(self.scene.model)),
            "case" => format!("The band is the {level} interval for one case. "),
            "both" => format!("The bands are {level} intervals for the mean (inner) and for one case (outer). "),
            _ => String::new(),
        };
        let drag = self.scene.settings().hint("Drag a point, or double-click to add one.");
        let drag = if self.handle() == Handle::None { "" } else { drag };
        format!("{}{band}{drag}", self.held())
    }

    /// Where a row stands across the plot. Rows of one group are spread out a little, always in the same way.
    fn across(&self, position: usize) -> f64 {
        let id = self.scene.subject.table.ids[position];
        let Some(input) = self.input(self.x) else { return id.into() };
        let value = input.column.values[position];
        let Some(groups) = &input.groups else { return value };
        let (colour, colours) = (self.colour(position).unwrap_or(0), self.colour_groups().map_or(1, <[f64]>::len));
        let jitter = (f64::from(id) * 0.618_033_988_749_895).fract() - 0.5;
        let at = place(groups, value);
        if groups.get(at) == Some(&value) {
            self.slot(at, colour.into()) + 0.45 * jitter / colours as f64
        } else {
            f64::NAN
        }
    }

    /// Where a case stands across the plot.
    pub fn place_of(&self, case: &Case) -> f64 {
        let Some(x) = self.x else { return self.scene.model.row_id(self.scene.model.fit.n / 2).into() };
        let colour = self.group.zip(self.colour_groups()).map_or(0, |(group, groups)| place(groups, case[group]));
        self.x_groups().map_or(case[x], |groups| self.slot(place(groups, case[x]), colour))
    }

    /// The middle of one colour's rows within one group on the axis.
    fn slot(&self, at: usize, colour: usize) -> f64 {
        let colours = self.colour_groups().map_or(1, <[f64]>::len) as f64;
        at as f64 + 0.8 * ((colour as f64 + 0.5) / colours - 0.5)
    }

    fn colour(&self, position: usize) -> Option<u8> {
        Some(place(self.colour_groups()?, self.input(self.group)?.column.values[position]) as u8)
    }

    /// Rows that the user excluded and that the filter would let in.
    fn excluded(&self) -> Vec<usize> {
        let subject = self.scene.subject;
        let shown = if subject.document.excluded.is_empty() { None } else { subject.filtered().ok() };
        let is_shown =
            |&position: &usize| shown.as_ref().is_some_and(|rows| rows.used.binary_search(&(position as u32)).is_ok());
        subject.document.excluded.iter().filter_map(|&id| subject.table.position(id)).filter(is_shown).collect()
    }

    fn x_axis(&self, excluded: &[usize]) -> Axis {
        let model = self.scene.model;
        match self.input(self.x) {
            None => Axis::new("Row", (model.row_id(0).into(), model.row_id(model.fit.n - 1).into())),
            Some(Input { column, groups: Some(groups), .. }) => {
                Axis::labels(column.title(), groups.iter().map(|&group| column.text(group)).collect())
            }
            Some(input) => {
                let extra =
                    excluded.iter().map(|&position| self.across(position)).chain(self.reach.map(|reach| reach.0));
                Axis::of(&input.column, sample::range(extra.chain(<[f64; 2]>::from(self.cover.unwrap_or(input.range)))))
            }
        }
    }

    /// For each colour, the places along x and the predictions there. `inference` may be an earlier fit of the same formula.
    fn curves(&self, inference: &Inference, span: (f64, f64)) -> Vec<Vec<(f64, Option<Prediction>)>> {
        let same_inputs = inference.model.inputs().len() == self.case.len();
        let along = self.x_groups().map_or_else(|| sample::steps(span.0, span.1, 81), <[f64]>::to_vec);
        let curve = |(colour, &group): (usize, &f64)| {
            let case = |&x: &f64| {
                let mut case = self.case.clone();
                [(self.x, x), (self.group, group)]
                    .into_iter()
                    .for_each(|(at, value)| at.into_iter().for_each(|at| case[at] = value));
                case
            };
            let places = along
                .iter()
                .enumerate()
                .map(|(at, &x)| if self.x_groups().is_some() { self.slot(at, colour) } else { x });
            places.zip(inference.predict(&along.iter().map(case).collect::<Vec<_>>())).collect()
        };
        self.colour_groups().unwrap_or(&[0.0]).iter().enumerate().filter(|_| same_inputs).map(curve).collect()
    }

    fn ink(&self, colour: usize) -> Ink {
        if self.group.is_some() { Ink::Group(colour as u8) } else { Ink::Model }
    }

    /// Intervals as bands, or as upright lines where x is a set of groups.
    fn bands(&self, colour: usize, curve: &[(f64, Option<Prediction>)]) -> Vec<Mark> {
        let mark = |interval: fn(&Prediction) -> Option<(f64, f64)>, opacity: f64, stroke: Stroke| {
            let edge = |(x, prediction): &(f64, Option<Prediction>)| {
                interval(prediction.as_ref()?).map(|(low, high)| (*x, low, high))
            };
            let edges: Vec<_> = curve.iter().filter_map(edge).collect();
            match self.x_groups() {
                Some(_) => Mark::Segments(
                    edges.iter().map(|&(x, low, high)| [(x, low), (x, high)]).collect(),
                    Ink::Model,
                    stroke,
                ),
                None => Mark::Area(band(&edges), self.ink(colour), opacity),
            }
        };
        let case = matches!(self.band, "case" | "both").then(|| mark(|prediction| prediction.case, 0.08, Stroke::Thin));
        let mean =
            matches!(self.band, "" | "both").then(|| mark(|prediction| prediction.mean.interval, 0.15, Stroke::Bold));
        case.into_iter().chain(mean).collect()
    }

    fn lines(&self, curve: &[(f64, Option<Prediction>)], ink: Ink, stroke: Stroke) -> Vec<Mark> {
        let points = curve
            .iter()
            .map(|(x, prediction)| (*x, prediction.as_ref().map_or(f64::NAN, |prediction| prediction.mean.value)));
        match self.x_groups() {
            Some(_) => {
                points.map(|point| Mark::Dot(point, if stroke == Stroke::Bold { Ink::Model } else { ink })).collect()
            }
            None => vec![Mark::Line(points.collect(), ink, stroke)],
        }
    }

    fn handle(&self) -> Handle {
        let model = self.scene.model;
        let typed_in = |name: &str| model.table.column(name).filter(|column| column.formula.is_none());
        let movable =
            |name: &str| typed_in(name).is_some_and(|column| matches!(column.kind, Kind::Number | Kind::Date));
        let x = self
            .input(self.x)
            .filter(|input| input.groups.is_none() && movable(input.name()))
            .map(|input| input.name().to_string());
        let y = transform(&model.design.formula.response)
            .filter(|transform| movable(transform.column) && model.link().is_none());
        let held = |(input, &value): (&Input, &f64)| typed_in(input.name()).map(|column| (column.name.clone(), value));
        let rest = model
            .inputs()
            .iter()
            .zip(&self.case)
            .map(held)
            .collect::<Option<Vec<_>>>()
            .filter(|_| x.is_some() && y.is_some());
        if x.is_none() && y.is_none() {
            Handle::None
        } else {
            Handle::Points { x, y: y.map(|y| (y.column.into(), y.inverse)), rest }
        }
    }

    pub fn plot(&self, earlier: Option<&Scene>) -> Plot {
        let (scene, model) = (self.scene, self.scene.model);
        let (response, excluded) = (&model.design.response, self.excluded());
        let x_axis = self.x_axis(&excluded);
        let margin = (x_axis.range.1 - x_axis.range.0) * 0.06 / 1.12;
        let curves = self.curves(&scene.inference, (x_axis.range.0 + margin, x_axis.range.1 - margin));
        let mut marks: Vec<Mark> =
            curves.iter().enumerate().flat_map(|(colour, curve)| self.bands(colour, curve)).collect();

        let (y, rows, ids): (&[f64], _, &[u32]) = (&response.values, model.rows(), &scene.subject.table.ids);
        let summary = response.values.summary();
        let data = if rows.len() == y.len() {
            (summary.min, summary.max)
        } else {
            sample::range(rows.iter().map(|&row| y[row as usize]).chain(excluded.iter().map(|&row| y[row])))
        };
        // The axis makes room for the model, but not so much that the data is squeezed flat.
        let shown = |prediction: &Prediction| {
            match self.band {
                "case" | "both" => prediction.case,
                "" => prediction.mean.interval,
                _ => None,
            }
            .unwrap_or((prediction.mean.value, prediction.mean.value))
        };
        let modelled = curves
            .iter()
            .flatten()
            .filter_map(|(_, prediction)| prediction.as_ref())
            .flat_map(|prediction| <[f64; 2]>::from(shown(prediction)));
        let room =
            modelled.map(|value| value.max(data.0 - (data.1 - data.0) / 2.0).min(data.1 + (data.1 - data.0) / 2.0));
        let y_axis = Axis::of(
            response,
            sample::range(
                room.chain([data.0, data.1]).chain(self.reach.into_iter().flat_map(|reach| <[f64; 2]>::from(reach.1))),
            ),
        );

        let sides = || {
            rows.iter()
                .zip(&model.residuals)
                .map(|(&row, e)| (self.across(row as usize), y[row as usize], e))
                .map(|(x, y, e)| [(x, y), (x, y - e)])
                .collect()
        };
        marks.extend(match self.residuals {
            "sticks" => Some(Mark::Segments(sides(), Ink::Residual, Stroke::Thin)),
            "squares" => Some(Mark::Squares(sides())),
            _ => None,
        });
        let point = |position: usize| -> (Point, u32, Option<u8>) {
            ((self.across(position), y[position]), ids[position], self.colour(position))
        };
        let axes = (&x_axis, &y_axis);
        marks.push(Mark::Points(
            match self.input(self.x).filter(|input| input.groups.is_none() && self.group.is_none()) {
                // The usual case, kept free of branches for the sake of large data.
                Some(Input { column, .. }) => {
                    let x: &[f64] = &column.values;
                    Points::gather(
                        rows.len(),
                        |i| ((x[rows[i] as usize], y[rows[i] as usize]), ids[rows[i] as usize], None),
                        axes,
                        scene.subject.selected,
                    )
                }
                None => Points::gather(rows.len(), |i| point(rows[i] as usize), axes, scene.subject.selected),
            },
        ));
        marks.push(Mark::Points(Points {
            excluded: true,
            ..Points::gather(excluded.len().min(2000), |i| point(excluded[i]), axes, &[])
        }));
        let ghosts = earlier
            .map(|earlier| self.curves(&earlier.inference, (x_axis.range.0 + margin, x_axis.range.1 - margin)))
            .unwrap_or_default();
        marks.extend(ghosts.iter().flat_map(|curve| self.lines(curve, Ink::Muted, Stroke::Dashed)));
        marks.extend(
            curves.iter().enumerate().flat_map(|(colour, curve)| self.lines(curve, self.ink(colour), Stroke::Bold)),
        );

        let group = self
            .input(self.group)
            .into_iter()
            .flat_map(|input| input.groups.iter().flatten().map(|&value| input.column.text(value)));
        let mut legend: Vec<_> =
            group.enumerate().map(|(colour, label)| (label, Ink::Group(colour as u8), None)).collect();
        legend.extend(earlier.map(|_| ("before your changes".into(), Ink::Muted, Some(Stroke::Dashed))));
        let description = self.description(&x_axis, &y_axis, &curves);
        Plot { marks, legend, handle: self.handle(), ..Plot::new(x_axis, y_axis, description) }
    }

    fn description(&self, x: &Axis, y: &Axis, curves: &[Vec<(f64, Option<Prediction>)>]) -> String {
        let ends = |curve: &Vec<(f64, Option<Prediction>)>| {
            let mut values =
                curve.iter().filter_map(|(_, prediction)| Some(display::brief(prediction.as_ref()?.mean.value)));
            Some(format!("from {} to {}", values.next()?, values.next_back()?))
        };
        let course = listed(curves.iter().filter_map(ends));
        let course = if course.is_empty() { course } else { format!(" From left to right the model runs {course}.") };
        format!("{} against {}: {}.{course}", y.title, x.title, display::counted(self.scene.model.fit.n, "point"))
    }
}

pub fn added_variable(scene: &Scene, coefficient: usize) -> Option<Plot> {
    let (model, estimate) = (scene.model, scene.inference.coefficient(coefficient)?);
    let (x, y) = diagnose::added_variable(model, coefficient)?;
    let title = |name: &str| format!("{name}, net of the other predictors");
    let mut plot = scene.points(
        (Axis::over(title(model.label(coefficient)), &x), &x),
        (Axis::over(title(&model.design.response.name), &y), &y),
    );
    if let Some((low, high)) = estimate.interval {
        let edges = [plot.x.range.0, 0.0, plot.x.range.1].map(|x| (x, low * x, high * x));
        plot.marks.insert(0, Mark::Area(band(&edges), Ink::Model, 0.15));
    }
    Some(plot.with_line(|x| estimate.value * x, Ink::Model, Stroke::Bold))
}

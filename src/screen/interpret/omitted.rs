//! The omitted-variable identity. On the same rows, a coefficient in the short model is its value in the long one,
//! plus each omitted coefficient times the omitted column's slope on it: b_short = b_long + Σ b_omitted × δ.

use crate::document::{Change, Tab, key};
use crate::formula::Formula;
use crate::model::{Effort, Fit, Model};
use crate::numeric::display::{self, count, listed, number, shortened};
use crate::plot::{Axis, Ink, Mark, Plot, Point, Scale, Stroke};
use crate::screen::Scene;
use crate::view::{Action, Block, Card, Cell, Control, Figure, Grid, Row, Tone, What, Within, strong};
use crate::working::{Step, known, sum};

/// More omitted columns than this are not traced one by one.
const MOST_PATHS: usize = 40;

/// Two models, one with all the other's columns and more.
struct Nested<'a> {
    short: &'a Model,
    long: &'a Model,
    /// The long model's coefficients that the short one has too, and the rest.
    shared: Vec<usize>,
    omitted: Vec<usize>,
}

impl<'a> Nested<'a> {
    fn of(a: &'a Model, b: &'a Model) -> Option<Self> {
        let (short, long) = if a.fit.rank() < b.fit.rank() { (a, b) } else { (b, a) };
        let is_alike =
            short.design.formula.response == long.design.formula.response && short.fit.intercept == long.fit.intercept;
        let (shared, omitted): (Vec<usize>, Vec<usize>) =
            long.fit.kept.iter().partition(|&&j| short.fit.kept.iter().any(|&k| short.name(k) == long.name(j)));
        let same_coding =
            short.design.references.iter().all(|own| long.design.references.iter().any(|other| own.1 == other.1));
        (is_alike && same_coding && shared.len() == short.fit.rank() && !omitted.is_empty()).then_some(Self {
            short,
            long,
            shared,
            omitted,
        })
    }

    /// The slope to follow: that of the variable of interest, or the chosen one, or the first.
    fn slope(&self, scene: &Scene) -> Option<usize> {
        let slopes = || self.shared.iter().copied().filter(|&j| self.long.column_of(j).is_some());
        let interest = self
            .long
            .input(scene.settings().get(key::INTEREST))
            .and_then(|at| slopes().find(|&j| self.long.involves(j, at)));
        slopes().find(|&j| self.long.name(j) == scene.settings().get(key::TERM)).or(interest).or(slopes().next())
    }

    /// The same coefficient in the short model, on that model's own rows.
    fn before(&self, j: usize) -> Option<f64> {
        self.short.fit.estimates[*self.short.fit.kept.iter().find(|&&k| self.short.name(k) == self.long.name(j))?]
    }

    fn omitted_names(&self) -> String {
        let mut terms: Vec<usize> = self.omitted.iter().filter_map(|&j| Some(self.long.column_of(j)?.term)).collect();
        terms.dedup();
        listed(terms.into_iter().map(|term| self.long.design.term_label(term)))
    }
}

/// `names` are the predictor, what was omitted and the response; `labels` the direct path and the two legs of the other.
fn diagram(names: [&str; 3], labels: [String; 3]) -> Plot {
    let description = format!(
        "{} leads to {} directly, by {}, and through {}: {} then {}.",
        names[0], names[2], labels[0], names[1], labels[1], labels[2]
    );
    let hidden = |high: f64| Axis { range: (0.0, high), ..Axis::new("", (0.0, 0.0)).scaled(Scale::Hidden) };
    let arrow = |from: Point, to: Point, ink| {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let (x, y) = (0.26 * dx / dx.hypot(dy), 0.26 * dy / dx.hypot(dy));
        let barb = |side: f64| (to.0 - x - side * y, to.1 - y + side * x);
        [
            Mark::Line(vec![from, (to.0 - x / 2.0, to.1 - y / 2.0)], ink, Stroke::Bold),
            Mark::Area(vec![to, barb(0.45), barb(-0.45)], ink, 1.0),
        ]
    };
    let mut marks = [
        arrow((2.4, 0.6), (7.6, 0.6), Ink::Model),
        arrow((1.6, 1.1), (4.4, 3.7), Ink::Residual),
        arrow((5.6, 3.7), (8.4, 1.1), Ink::Residual),
    ]
    .concat();
    marks.extend(
        names
            .into_iter()
            .zip([(1.2, 0.35), (5.0, 3.9), (8.8, 0.35)])
            .map(|(name, place)| Mark::Label(place, shortened(name, 16), Ink::Strong)),
    );
    let places = [((5.0, 0.65), Ink::Model), ((2.2, 2.4), Ink::Residual), ((7.8, 2.4), Ink::Residual)];
    marks.extend(labels.into_iter().zip(places).map(|(label, (place, ink))| Mark::Label(place, label, ink)));
    Plot { marks, ..Plot::new(hidden(10.0), hidden(4.6), description) }
}

/// `there` leads from the model on screen to the long one.
async fn identity(nested: &Nested<'_>, j: usize, there: Option<Within>) -> Option<Vec<Block>> {
    let (long, at, name, omitted) =
        (nested.long, nested.shared.binary_search(&j).ok()?, nested.long.label(j), nested.omitted_names());
    let placed = |figure: Figure| there.iter().cloned().fold(figure, Figure::within);
    let on_shared = |response: Option<usize>| {
        placed(What::Estimate.at(at).within(Within::Regression(response, nested.shared.clone())))
    };
    let columns = nested.shared.iter().filter_map(|&k| long.column_of(k).map(|_| long.product(k)));
    let shared = long.design.matrix.with(columns.collect());
    let slope = async |y| Fit::new(&shared, long.fit.intercept, &y, Effort::Full).await.ok()?.estimates[at];
    let short = if nested.short.rows() == long.rows() { nested.before(j) } else { slope(long.design.y()).await }?;
    let (direct, mut paths) = (long.fit.estimates[j]?, Vec::new());
    for &m in &nested.omitted {
        paths.push((m, long.fit.estimates[m]?, slope(long.product(m)).await?));
    }
    let path = |at: usize| {
        known("b_omitted", paths[at].1).linked(placed(What::Estimate.at(paths[at].0)))
            * known("δ", paths[at].2).linked(on_shared(Some(paths[at].0)))
    };
    let formula = known("b_with", direct).linked(placed(What::Estimate.at(j)))
        + if paths.len() == 1 { path(0) } else { sum(paths.len(), path) };
    let step = Step::new("The identity", "b_without", formula).giving(short).noting(format!(
        "δ is the slope on {name} when the omitted column is regressed on the short model’s predictors. The arrows are slopes, not causes."
    ));
    let legs = match paths[..] {
        [(_, b, delta)] => [number(direct), number(delta), number(b)],
        _ => [number(direct), "in all".into(), number(short - direct)],
    };
    let story = format!(
        "Without {omitted}, the coefficient of {name} is {}; with, it is {}. Left out, {omitted} lends {name} part of its own relation with the response, because the two go together.",
        strong(number(short)),
        strong(number(direct))
    );
    let mut words = vec![Block::Text(story)];
    words.extend(crate::working::Derivation::new("", "", vec![step]).blocks());
    let row = |&(m, b, delta): &(usize, f64, f64)| {
        Row::new(long.label(m), [b, delta].map(Cell::number)).why([placed(What::Estimate.at(m)), on_shared(Some(m))])
    };
    words.extend(
        (paths.len() > 1)
            .then(|| Grid::new("Omitted columns", ["Omitted", "Its coefficient", "δ"], paths.iter().map(row)).into()),
    );
    if nested.short.rows() != long.rows() {
        let (own, [more, fewer]) = (nested.before(j)?, [nested.short, long].map(|model| count(model.fit.n)));
        let text = format!(
            "{} The short model uses {more} rows and gives {}. On the {fewer} rows that also have {omitted} it gives {}, so {} of the move comes from the rows alone.",
            strong("The rows differ too."),
            number(own),
            number(short),
            number(short - own)
        );
        words.push(Block::Notice(Tone::Caution, text, Vec::new()));
    }
    Some(vec![Block::Columns(vec![
        words,
        vec![Block::plot(diagram([name, &omitted, &long.design.response.name], legs))],
    ])])
}

/// Compares the model with the formula under [`key::WAS`], or else with itself less its last variable.
pub async fn card(scene: &Scene<'_>) -> Option<Card> {
    let (model, formula, was) = (scene.model, &scene.model.design.formula, scene.settings().get(key::WAS));
    let removable = model.inputs().iter().enumerate().filter(|(at, _)| Some(*at) != scene.interest());
    let without = removable
        .skip(model.inputs().len().saturating_sub(super::MOST_READ))
        .map(|(_, input)| (input.name(), formula.without(input.name())))
        .filter(|(_, short): &(_, Formula)| !short.terms.is_empty() && short != formula);
    let mut options: Vec<(String, String)> =
        without.map(|(name, short)| (short.to_string(), format!("Without {name}"))).collect();
    let earlier = scene.subject.fit(was, Effort::Full).await.ok().filter(|other| Nested::of(model, other).is_some());
    let (text, other) = match earlier {
        Some(other) => (other.design.formula.to_string(), other),
        None => (options.last()?.0.clone(), scene.subject.fit(&options.last()?.0, Effort::Full).await.ok()?),
    };
    if options.iter().all(|(own, _)| *own != text) {
        options.push((text.clone(), shortened(&text, 60)));
    }
    let mut controls = vec![Control::select("Compare with", key::WAS, &text, options)];
    let mut blocks = None;
    if let Some((nested, j)) = Nested::of(model, &other)
        .filter(|nested| nested.omitted.len() <= MOST_PATHS)
        .and_then(|nested| nested.slope(scene).map(|j| (nested, j)))
    {
        let slopes = nested
            .shared
            .iter()
            .filter(|&&j| nested.long.column_of(j).is_some())
            .map(|&j| (nested.long.name(j), nested.long.label(j)));
        controls.push(Control::select("Follow", key::TERM, nested.long.name(j), slopes));
        blocks = identity(
            &nested,
            j,
            (!std::ptr::eq(nested.long, model)).then(|| Within::Changed(vec![Change::Model(text.clone())])),
        )
        .await;
    }
    let blocks = blocks.unwrap_or_else(|| {
        vec![Block::neutral(format!(
            "To trace the move, one model must be the other with at most {MOST_PATHS} columns added."
        ))]
    });
    Some(
        Card::new(
            "omitted",
            "Why a coefficient moves",
            std::iter::once(Block::Controls(controls)).chain(blocks).collect(),
        )
        .wide(),
    )
}

/// For the Fit tab, if a slope moved by a twentieth or more since the formula `was`.
pub async fn movement(scene: &Scene<'_>, was: &str) -> Option<Block> {
    let other = scene.subject.fit(was, Effort::Quick).await.ok()?;
    let nested = Nested::of(scene.model, &other)?;
    let j = nested.slope(scene)?;
    let (short, long, is_added) =
        (nested.before(j)?, nested.long.fit.estimates[j]?, std::ptr::eq(nested.long, scene.model));
    let (verb, from, to) = if is_added { ("Adding", short, long) } else { ("Removing", long, short) };
    let text = format!(
        "{verb} {} moved {} from {} to {}.",
        nested.omitted_names(),
        nested.long.label(j),
        display::number(from),
        strong(display::number(to))
    );
    let see = [
        Change::tab(Tab::Interpret),
        Change::set(key::WAS, was),
        Change::set(key::TERM, nested.long.name(j)),
        Change::set(key::FOCUS, "omitted"),
    ];
    ((long - short).abs() > 0.05 * long.abs().max(short.abs()))
        .then(|| Block::Notice(Tone::Neutral, text, vec![Action::new("See why it moved", see)]))
}

//! A journal's table of models, and a plot of their coefficients.

use super::lineup::{Entrant, Lineup, misses};
use super::{Part, nested};
use crate::document::{Document, key};
use crate::model::Estimator;
use crate::numeric::display::{self, NONE, number, share};
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Inverse, Mark, Plot, Stroke};
use crate::screen::{Scene, method};
use crate::view::{Action, Block, Cell, Control, Figure, Grid, Height, Row, What};
use crate::working::{Step, known};

/// Each coefficient's name and label, in order of first appearance, with the intercept last.
fn terms<'a>(lineup: &'a Lineup) -> Vec<(&'a str, &'a str)> {
    let mut terms = Vec::new();
    for model in lineup.entrants.iter().map(|entrant| &entrant.model) {
        for term in model.fit.kept.iter().map(|&j| (model.name(j), model.label(j))) {
            terms.extend((!terms.contains(&term)).then_some(term));
        }
    }
    terms.sort_by_key(|term| term.0 == "(Intercept)");
    terms
}

fn place(own: &Scene, name: &str) -> Option<usize> {
    own.model.fit.kept.iter().copied().find(|&j| own.model.name(j) == name)
}

/// Σ log |dg/dy| for a response g(y): what turns the likelihood of g(y) into one of y.
fn log_slope(model: &crate::model::Model, inverse: Inverse, y: &[f64]) -> f64 {
    let slope = |y: f64| match inverse {
        Inverse::Same => 1.0,
        Inverse::Exp => 1.0 / y,
        Inverse::ExpMinusOne => 1.0 / (1.0 + y),
        Inverse::PowerOf(base) => 1.0 / (y * base.ln()),
        Inverse::Square => 0.5 / y.sqrt(),
        Inverse::Into(top) => top / (y * y),
    };
    y.iter().enumerate().map(|(i, &y)| model.count(i) * slope(y).abs().ln()).sum()
}

/// The rows under the coefficients, and what to say of them.
fn statistics(scene: &Scene, lineup: &Lineup) -> (Vec<Row>, String) {
    let entrants = &lineup.entrants;
    let row = |label: &str, cell: &dyn Fn(usize, &Entrant) -> Option<Cell>| {
        Row::new(label, entrants.iter().enumerate().map(|(at, own)| cell(at, own).unwrap_or(NONE.into())))
    };
    let shown =
        |own: &Entrant, text: String, what: What| Cell::from(text).why(Figure::from(what).within(own.there([])));
    let goodness = |own: &Entrant| own.model.is_least_squares().then(|| own.model.fit.goodness());
    let mut rows = vec![
        row("n", &|_, own| Some(shown(own, display::count(own.model.cases()), What::Rows))),
        row("R²", &|_, own| Some(shown(own, share(goodness(own)?.r_squared?), What::RSquared))),
        row("Adjusted R²", &|_, own| Some(shown(own, share(goodness(own)?.adjusted?), What::Adjusted))),
        row("s", &|_, own| {
            Some(shown(own, number(own.model.fit.sigma().filter(|_| own.model.has_sigma())?), What::Sigma))
        }),
    ];
    let (scale, mut remark) = (lineup.common_scale().filter(|_| !lineup.has_one_response()), String::new());
    let y = scale
        .as_ref()
        .and_then(|(name, _)| Some(scene.model.table.column(name)?.values.at(entrants[0].model.rows())))
        .unwrap_or_default();
    if let Some((name, inverses)) = &scale {
        rows.push(row(&format!("R² as {name}"), &|at, own| {
            let (left, total) = misses(&own.model, inverses[at], &y);
            let step = Step::new(
                "Turn the fitted values back, and compare",
                "R²",
                1.0 - known("Σ(y − ŷ)²", left) / known("Σ(y − ȳ)²", total),
            );
            Some(scene.worked(
                &format!("R² of model {} as {name}", own.name),
                "The share of the variation explained in the column’s own units.",
                step,
                share,
            ))
        }));
        remark = format!(
            "The responses are on different scales, so their own R² and s cannot be compared. The rows marked “as {name}” can."
        );
    }
    // A likelihood of outcomes is no match for one of measurements, and estimated weights are not counted in either.
    let kind = |own: &Entrant| (own.model.link().is_some(), own.model.cases());
    let has_likelihood = |own: &Entrant| {
        own.model.link().is_some()
            || matches!(own.model.method.estimator, Estimator::Ordinary | Estimator::Weighted | Estimator::Frequency)
    };
    let kinds: Vec<_> = entrants.iter().filter(|own| has_likelihood(own)).map(kind).collect();
    if (scale.is_none() && !lineup.has_one_response()) || kinds.iter().any(|kind| *kind != kinds[0]) {
        return (
            rows,
            "These models are of different responses or cases, or of different kinds, so no measure of fit ranks them."
                .into(),
        );
    }
    for (label, what) in [("AIC", What::Aic), ("BIC", What::Bic)] {
        let mut own_row =
            row(&scale.as_ref().map_or(label.into(), |(name, _)| format!("{label} as {name}")), &|at, own| {
                let title = format!("{label} of model {}", own.name);
                let Some(goodness) = goodness(own).filter(|_| has_likelihood(own)) else {
                    return method::criterion(scene, &title, &own.model, what == What::Bic);
                };
                let value = if what == What::Aic { goodness.aic } else { goodness.bic }?;
                let Some((_, inverses)) = &scale else {
                    return Some(shown(own, display::criterion(value), what));
                };
                let formula = known(label, value).linked(Figure::from(what).within(own.there([])))
                    - 2.0 * known("Σ log|g′(y)|", log_slope(&own.model, inverses[at], &y));
                let step = Step::new("Allow for the change of scale", format!("{label}_y"), formula)
                    .noting("g is the function that makes the response from y.");
                Some(scene.worked(
                    &title,
                    "The criterion for y itself, which can be compared across its scales.",
                    step,
                    display::criterion,
                ))
            });
        let value = |cell: &Cell| crate::import::read_number(&cell.text.replace(',', "").replace('−', "-"));
        let lowest = sample::range(own_row.cells[1..].iter().filter_map(value)).0;
        own_row.cells[1..].iter_mut().for_each(|cell| cell.flagged = kinds.len() > 1 && value(cell) == Some(lowest));
        rows.push(own_row);
    }
    (rows, remark)
}

fn plot(scene: &Scene, lineup: &Lineup, scenes: &[Scene]) -> Vec<Block> {
    let slopes: Vec<_> = terms(lineup).into_iter().filter(|term| term.0 != "(Intercept)").collect();
    let chosen: Vec<_> = slopes.iter().filter(|term| term.0 == scene.settings().get(key::TERM)).collect();
    let shown = if chosen.is_empty() { slopes.iter().take(12).collect() } else { chosen };
    let (mut marks, mut ends) = (Vec::new(), vec![0.0]);
    for (at, own) in scenes.iter().enumerate() {
        for (row, b) in shown
            .iter()
            .rev()
            .enumerate()
            .filter_map(|(row, term)| Some((row, own.inference.coefficient(place(own, term.0)?)?)))
        {
            let (y, ink) = (row as f64 + 0.7 * (0.5 - (at as f64 + 0.5) / scenes.len() as f64), Ink::Group(at as u8));
            let (low, high) = b.interval.unwrap_or((b.value, b.value));
            marks
                .extend([Mark::Segments(vec![[(low, y), (high, y)]], ink, Stroke::Bold), Mark::Dot((b.value, y), ink)]);
            ends.extend([low, high]);
        }
    }
    let y = Axis::labels("", shown.iter().rev().map(|term| display::abridged(term.1, 20)).collect());
    let description = format!(
        "The coefficients of {} in each model, with their intervals.",
        display::listed(shown.iter().map(|term| term.1))
    );
    let legend = lineup
        .entrants
        .iter()
        .enumerate()
        .map(|(at, own)| (own.name.clone(), Ink::Group(at as u8), Some(Stroke::Bold)))
        .collect();
    let plot = Plot {
        marks,
        legend,
        ..Plot::new(Axis::over(format!("Coefficient, with its {} interval", scene.level()), &ends), y, description)
    };
    let choice = Control::select(
        "Show",
        key::TERM,
        scene.settings().get(key::TERM),
        std::iter::once(("", if slopes.len() > 12 { "The first twelve slopes" } else { "All slopes" }))
            .chain(slopes.iter().copied()),
    );
    let blocks = vec![
        Block::Controls(vec![choice]),
        Block::Plot(plot.with_upright(0.0, Ink::Muted, Stroke::Dashed), Height::Tall),
    ];
    if slopes.is_empty() { Vec::new() } else { blocks }
}

pub async fn part(scene: &Scene<'_>) -> Part {
    let lineup = Lineup::of(scene).await?;
    let entrants = &lineup.entrants;
    let scenes = entrants.iter().map(|own| {
        Scene::new(own.subject(scene), &own.model)
            .map_err(|problem| format!("In model {}: {}", own.name, problem.message))
    });
    let scenes = scenes.collect::<Result<Vec<_>, _>>()?;
    let mut rows = vec![Row::new(
        "Response",
        entrants.iter().map(|own| display::abridged(&own.model.design.response.name, 16).into()),
    )];
    for (name, label) in terms(&lineup) {
        let cells = |what: What| {
            scenes.iter().zip(entrants).map(move |(own, entrant)| {
                let Some((j, b)) = place(own, name).and_then(|j| Some((j, own.inference.coefficient(j)?))) else {
                    return Cell::default();
                };
                let text = if what == What::Se { format!("({})", display::optional(b.se)) } else { number(b.value) };
                let stars = [0.05, 0.01, 0.001]
                    .iter()
                    .filter(|&&level| what == What::Estimate && b.p.is_some_and(|p| p < level))
                    .count();
                Cell::from(text + &"*".repeat(stars)).why(what.at(j).within(entrant.there([])))
            })
        };
        rows.extend([Row::new(label, cells(What::Estimate)), Row { muted: true, ..Row::new("", cells(What::Se)) }]);
    }
    let (below, remark) = statistics(scene, &lineup);
    let head = std::iter::once("Model").chain(entrants.iter().map(|own| own.name.as_str()));
    let mut blocks = lineup.remarks.clone();
    blocks.push(Grid::journal("Models", head, rows.into_iter().chain(below)).into());
    blocks.push(Block::Aside(format!("Standard errors are in brackets. * p < 0.05, ** p < 0.01, *** p < 0.001. The lowest AIC and BIC are marked. {remark}")));
    blocks.extend(nested::table(scene, entrants, &scenes).await);
    blocks.extend(entrants.iter().filter(|own| own.slot.is_some() || entrants.len() > 1).map(|own| {
        let actions = |slot| {
            [Action::new("Use", scene.subject.document.recall(slot)), Action::new("Unpin", Document::unpin(slot))]
        };
        let text = format!("{} {}", crate::view::strong(&own.name), own.description());
        Block::Notice(crate::view::Tone::Neutral, text, own.slot.into_iter().flat_map(actions).collect())
    }));
    Ok((blocks, plot(scene, &lineup, &scenes)))
}

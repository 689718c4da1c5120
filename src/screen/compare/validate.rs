//! Each model's misses on the rows that it was fitted to, and on rows that it never saw.

use super::Part;
use super::lineup::{self, Entrant, Lineup};
use crate::document::key;
use crate::formula::Rows;
use crate::model::Effort;
use crate::numeric::display::{self, counted, number, share};
use crate::numeric::pace::pause;
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Inverse, Mark, Plot, Stroke};
use crate::screen::Scene;
use crate::select::Scheme;
use crate::view::{Block, Cell, Control, Grid, Input, Row, Stat};
use crate::working::{Step, known};

const SCHEMES: [(&str, &str); 4] = [
    ("folds", "k-fold"),
    ("loo", "Leave one out"),
    ("random", "Hold out at random"),
    ("last", "Hold out the last rows"),
];
/// Only ordinary least squares can leave a row out without fitting again.
const MOST_REFITS: usize = 1000;

pub fn controls(scene: &Scene) -> Vec<Block> {
    let settings = scene.settings();
    let (id, choice) = Control::pick(settings, "Method", key::SCHEME, &SCHEMES);
    let field = |label: &str, key: &str, usual: f64, ids: [&str; 2]| {
        ids.contains(&id).then(|| Control::setting(settings, label, key, usual, Input::Short))
    };
    let fields = [
        field("Folds", key::FOLDS, 10.0, ["folds"; 2]),
        field("Share held out", key::HOLDOUT, 0.25, ["random", "last"]),
        field("Seed", key::SEED, 1.0, ["folds", "random"]),
    ];
    std::iter::once(Block::Controls(std::iter::once(choice).chain(fields.into_iter().flatten()).collect()))
        .chain(lineup::controls(scene))
        .collect()
}

/// The mean squared miss on the training rows, and the prediction for each row when it was held out.
async fn predictions(
    scene: &Scene<'_>,
    own: &Entrant<'_>,
    inverse: Inverse,
    y: &[f64],
    rounds: &[Vec<usize>],
) -> Result<(f64, Vec<f64>), String> {
    let (model, n) = (&own.model, y.len());
    if rounds.len() == n && model.is_ordinary() {
        let (response, leverage) = (model.response(), model.leverage());
        let left_out = (0..n).map(|i| {
            if leverage[i] < 1.0 {
                inverse.apply(response[i] - model.residuals[i] / (1.0 - leverage[i]))
            } else {
                f64::NAN
            }
        });
        return Ok((lineup::misses(model, inverse, y).0 / n as f64, left_out.collect()));
    }
    if rounds.len() > MOST_REFITS {
        return Err(format!(
            "Leaving one out would fit model {} {} times, and the limit is {}. Use k-fold.",
            own.name,
            display::count(n),
            display::count(MOST_REFITS)
        ));
    }
    let (subject, mut tested, mut training) = (own.subject(scene), vec![f64::NAN; n], (0.0, 0.0));
    let recipe = crate::estimate::Recipe { draws: 0, ..subject.recipe().map_err(|problem| problem.message)? };
    for (done, held) in rounds.iter().enumerate() {
        pause("Validating", done, rounds.len()).await;
        let mut skipped = held.iter().peekable();
        let kept: Vec<usize> = (0..n).filter(|i| skipped.next_if_eq(&i).is_none()).collect();
        let rows = Rows::only(kept.iter().map(|&i| model.rows()[i]).collect());
        let refit =
            crate::estimate::estimate(own.document.formula(), subject.table, rows, &recipe, Effort::Quick).await;
        let refit = refit.map_err(|mistake| format!("Model {}, without the rows held out: {mistake}", own.name))?;
        let values = refit.predicted();
        let value = |i: usize| inverse.apply(values[model.rows()[i] as usize]);
        let is_known = |i: usize| {
            refit.fit.redundant.is_empty()
                || refit.design.columns.len() != model.design.columns.len()
                || refit.fit.can_estimate(&refit.design.matrix.row(model.rows()[i]))
        };
        held.iter().filter(|&&i| is_known(i)).for_each(|&i| tested[i] = value(i));
        training =
            (training.0 + kept.iter().map(|&i| (y[i] - value(i)).powi(2)).sum::<f64>(), training.1 + kept.len() as f64);
    }
    Ok((training.0 / training.1, tested))
}

fn plot(names: Vec<String>, errors: &[[f64; 2]], unit: &str) -> Plot {
    let series = [("on the rows fitted", Ink::Data, Stroke::Dashed), ("on rows held out", Ink::Model, Stroke::Bold)];
    let y = Axis::from_zero(format!("Typical miss in {unit}"), sample::range(errors.concat()).1);
    let mut plot = Plot::new(
        Axis::labels("Model", names),
        y,
        "Each model’s root mean squared error on the rows fitted, and on rows held out.",
    );
    for (side, (label, ink, stroke)) in series.into_iter().enumerate() {
        let points: Vec<_> = errors.iter().enumerate().map(|(at, pair)| (at as f64, pair[side])).collect();
        plot.marks.extend(points.iter().filter(|point| point.1.is_finite()).map(|&point| Mark::Dot(point, ink)));
        plot.marks.push(Mark::Line(points, ink, stroke));
        plot.legend.push((label.into(), ink, (errors.len() > 1).then_some(stroke)));
    }
    plot
}

pub async fn part(scene: &Scene<'_>) -> Part {
    let (lineup, settings) = (Lineup::of(scene).await?, scene.settings());
    let (entrants, first) = (&lineup.entrants, &lineup.entrants.first().ok_or("There is no model to validate.")?.model);
    if entrants.iter().any(|own| own.model.method.counts.is_some()) {
        return Err("Validation holds out rows, and with frequencies a row is many cases.".into());
    }
    let (unit, inverses, y) = match lineup.common_scale() {
        _ if lineup.has_one_response() => {
            (&first.design.response.name[..], vec![Inverse::Same; entrants.len()], first.response())
        }
        Some((name, inverses)) => {
            (name, inverses, first.table.column(name).map(|column| column.values.at(first.rows())).unwrap_or_default())
        }
        None => {
            return Err(
                "These models are of different responses, so their misses cannot be compared. Unpin some.".into()
            );
        }
    };
    if lineup.has_one_response() && entrants.iter().any(|own| own.model.response() != y) {
        return Err("Logit and probit predict 0 or 1. Code the response so, to set other models beside them.".into());
    }
    let held = || settings.share(key::HOLDOUT, "The share held out", 0.25);
    let scheme = match settings.get(key::SCHEME) {
        "loo" => Scheme::LeaveOneOut,
        "random" => Scheme::Random(held()?),
        "last" => Scheme::Last(held()?),
        _ => Scheme::Folds(settings.whole(key::FOLDS, "The number of folds", 10, 2..=100)?),
    };
    let order = Scene::new(entrants[0].subject(scene), first).map_err(|problem| problem.message)?.order();
    let (rounds, mut results) = (scheme.held_out(order, settings.seed()?), Vec::new());
    for (own, &inverse) in entrants.iter().zip(&inverses) {
        results.push(predictions(scene, own, inverse, &y, &rounds).await?);
    }

    let tested: Vec<usize> =
        rounds.concat().into_iter().filter(|&i| results.iter().all(|result| result.1[i].is_finite())).collect();
    if tested.is_empty() {
        return Err("No row that was held out can be predicted from the others.".into());
    }
    let centre = sample::mean(
        &(0..y.len())
            .filter(|i| rounds.len() > 1 || rounds[0].binary_search(i).is_err())
            .map(|i| y[i])
            .collect::<Vec<_>>(),
    );
    let squares = |guess: &dyn Fn(usize) -> f64| tested.iter().map(|&i| (y[i] - guess(i)).powi(2)).sum::<f64>();
    let (mut rows, mut errors, mut stats) = (Vec::new(), Vec::new(), Vec::new());
    for (own, (training, guesses)) in entrants.iter().zip(&results) {
        let press = || known("Σ(y − ŷ)²", squares(&|i| guesses[i]));
        let steps = [
            Step::new("Take the root", "RMSE", known("MSE", *training).sqrt()),
            Step::new("Average over the rows held out", "RMSE", (press() / known("m", tested.len() as f64)).sqrt()),
        ];
        let predicted = Step::new(
            "Compare with the mean",
            "R²_predicted",
            1.0 - press() / known("Σ(y − ȳ)²", squares(&|_| centre)),
        );
        errors.push([steps[0].value, steps[1].value]);
        let [fitted, unseen] = steps;
        let cells = [
            scene.worked(
                &format!("Training error of model {}", own.name),
                "The typical miss on the rows that the model was fitted to, which flatters it.",
                fitted,
                number,
            ),
            scene.worked(
                &format!("Test error of model {}", own.name),
                "The typical miss on rows that the fit never saw.",
                unseen,
                number,
            ),
            scene.worked(
                &format!("Predicted R² of model {}", own.name),
                "R² for rows that the fit never saw. Below 0, the mean predicts better.",
                predicted.noting("Each ŷ is from a fit without that row."),
                share,
            ),
        ];
        if own.slot == scene.subject.document.pin_in_force() {
            let stat = |(label, cell): (&str, &Cell)| Stat {
                figure: cell.figure.clone(),
                ..Stat::new(label, &cell.text, "Of the model in the formula box")
            };
            stats = ["Training error", "Test error", "Predicted R²"].into_iter().zip(&cells).map(stat).collect();
        }
        rows.push(Row::new(format!("{} {}", own.name, own.description()), cells));
    }
    let lowest = sample::range(errors.iter().map(|pair| pair[1])).0;
    rows.iter_mut().zip(&errors).for_each(|(row, pair)| row.cells[2].flagged = errors.len() > 1 && pair[1] == lowest);
    let lost = rounds.concat().len() - tested.len();
    let lost = if lost > 0 {
        format!(" {} could not be predicted from the others, as when a group has one row.", counted(lost, "more row"))
    } else {
        String::new()
    };
    let mut blocks = lineup.remarks.clone();
    blocks.push(if rows.len() == 1 {
        Block::Stats(stats)
    } else {
        Grid::new("Validation", ["Model", "Training error", "Test error", "Predicted R²"], rows).into()
    });
    blocks.push(Block::Aside(format!("Errors are root mean squares of {unit}, tested on {}.{lost} A test error far above the training error is overfitting.", counted(tested.len(), "row"))));
    Ok((blocks, vec![Block::plot(plot(entrants.iter().map(|own| own.name.clone()).collect(), &errors, unit))]))
}

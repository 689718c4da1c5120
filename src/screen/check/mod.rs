//! The Check tab: a card for each assumption, two cautions, and the rows one by one.

mod collinearity;
mod independence;
mod influence;
mod linearity;
mod normality;
mod remedy;
mod variance;

pub use independence::{dated, number_line, watson_tail};
pub use variance::variance_form;

use super::Scene;
use super::fit::{coefficient_row, estimate_cells};
use super::method::offer;
use crate::diagnose::{self, Auxiliary, smooth};
use crate::document::key;
use crate::explain::{Topic, Verdict};
use crate::model::{Estimate, Estimator, Test};
use crate::numeric::{Applies, Because, Distribution, display, norm};
use crate::plot::{Ink, Mark, Plot, Stroke};
use crate::view::{Block, Card, Cell, Grid, Of, Row, Stat, Tone, What, Within, strong};

fn title(topic: Topic) -> &'static str {
    match topic {
        Topic::Linearity => "Linearity",
        Topic::Variance => "Constant variance",
        Topic::Independence => "Independence",
        Topic::Normality => "Normality",
        Topic::Collinearity => "Collinearity",
        Topic::Influence => "Influence",
    }
}

fn verdict_block(verdict: Verdict) -> Block {
    let headline = if verdict.headline.is_empty() { String::new() } else { strong(verdict.headline) };
    Block::Notice(verdict.tone, format!("{headline} {}", verdict.detail).trim().into(), Vec::new())
}

/// A row of a table of tests, or why the test does not apply.
fn test_row(name: &str, of: Of, test: Applies<Test>) -> Row {
    match test {
        Ok(Test { statistic, p, distribution }) => Row::new(
            name,
            [
                Cell::number(statistic).why(What::Statistic.of(of, 0)),
                distribution.map_or(String::new(), |distribution| distribution.to_string()).into(),
                Cell::p(p).why(What::P.of(of, 0)).flag(p < 0.05),
            ],
        ),
        Err(because) => Row::remark(name, because),
    }
}

/// The second regression of a test, in the form that the settings ask for.
pub async fn auxiliary(scene: &Scene<'_>, of: Of) -> Applies<Auxiliary> {
    let (model, settings) = (scene.model, scene.settings());
    match of {
        Of::Reset => {
            diagnose::reset(model, settings.one_of(key::POWERS, &linearity::POWERS).parse().unwrap_or(3)).await
        }
        Of::Squares => diagnose::squares(model).await,
        Of::Pagan => diagnose::breusch_pagan(model, variance_form(scene)).await,
        Of::White => diagnose::white(model, variance_form(scene)).await,
        _ => {
            diagnose::breusch_godfrey(
                model,
                &scene.order(),
                settings.whole(key::LAGS, "The number of lags", 1, 1..=100).map_err(Because)?,
            )
            .await
        }
    }
}

/// A test's row, and the fold that shows its second regression. `name` is the test's, and `form` its variant's.
async fn regression_test(scene: &Scene<'_>, of: Of, name: &str, form: &str) -> (Row, Option<Block>) {
    let auxiliary = auxiliary(scene, of).await;
    let label = if form.is_empty() { display::capitalized(name) } else { format!("{name}, {form}") };
    (
        test_row(&label, of, auxiliary.as_ref().map(|auxiliary| auxiliary.test).map_err(Clone::clone)),
        working(scene, of, name, &auxiliary),
    )
}

fn tests(topic: Topic, rows: impl IntoIterator<Item = Row>) -> Block {
    Grid::new(&format!("Tests of {}", title(topic).to_lowercase()), ["Test", "Statistic", "Compared with", "p"], rows)
        .into()
}

/// The second regression that a test rests on, in a fold.
fn working(scene: &Scene, of: Of, name: &str, auxiliary: &Applies<Auxiliary>) -> Option<Block> {
    let (Auxiliary { response, labels, fit, test, .. }, id) =
        (auxiliary.as_ref().ok()?, format!("{of:?}").to_lowercase());
    let there = Within::Auxiliary(of);
    let content = || {
        let estimate = |j: usize| {
            let se = fit.sigma().zip(fit.weights_of(j)).map(|(sigma, weights)| sigma * norm(weights));
            Some(Estimate::new(fit.estimates[j]?, se, Distribution::T(fit.df() as f64), None))
        };
        let rows = labels
            .iter()
            .enumerate()
            .map(|(j, label)| coefficient_row(label, estimate(j), estimate_cells).why(What::Estimate.at(j).family()));
        let stats = vec![
            Stat::new("n", display::count(fit.n), "").why(What::Rows),
            Stat::new("R²", fit.r_squared().map_or(display::NONE.into(), display::share), "")
                .why(What::RSquared.at(0).within(there.clone())),
            Stat::new("Residual sum of squares", display::optional(fit.anova().residual.0), "")
                .why(What::Residual.at(0).within(there.clone())),
            Stat::new(
                test.distribution.map(|distribution| distribution.to_string()).unwrap_or_default(),
                display::number(test.statistic),
                "",
            )
            .why(What::Statistic.of(of, 0)),
        ];
        let grid = Grid::new(&format!("Regression behind {name}"), ["Term", "Estimate", "Std. error", "t", "p"], rows);
        vec![
            Block::Aside(format!("The response here is {response}.")),
            Block::from(grid).within(&there),
            Block::Stats(stats),
        ]
    };
    Some(Block::folded(scene.settings(), &id, format!("The regression behind {name}"), content))
}

fn with_smoother(mut plot: Plot, x: &[f64], y: &[f64]) -> Plot {
    let curve = smooth(x, y);
    plot.legend.extend((!curve.is_empty()).then(|| ("smoother".into(), Ink::Residual, Some(Stroke::Bold))));
    plot.with(Mark::Line(curve, Ink::Residual, Stroke::Bold))
}

async fn card(scene: &Scene<'_>, topic: Topic) -> Card {
    let mut verdict = topic.verdict(&scene.inference, scene.time_order.as_deref()).await;
    let mut blocks = match topic {
        Topic::Collinearity => collinearity::blocks(scene),
        _ if scene.model.has_residuals().is_err() => Vec::new(),
        Topic::Linearity => linearity::blocks(scene).await,
        Topic::Variance => variance::blocks(scene).await,
        Topic::Independence => independence::blocks(scene).await,
        Topic::Normality => normality::blocks(scene),
        Topic::Influence => influence::blocks(scene).await,
    };
    if matches!(topic, Topic::Normality | Topic::Influence) && !blocks.is_empty() {
        blocks.push(Block::buttons([offer(scene, "Fit the median instead", Estimator::Quantile(0.5))]));
    }
    if let Some(test) = dissent(&blocks).filter(|_| verdict.tone == Tone::Calm) {
        let detail = format!(
            "One test, {test}, is below 0.05, though the main one is not. Let the plot decide whether it matters."
        );
        verdict = Verdict { tone: Tone::Neutral, headline: "The evidence is mixed.".into(), detail, ..verdict };
    }
    let badge = match verdict.tone {
        Tone::Calm => "Nothing found",
        Tone::Caution => "Look at this",
        Tone::Neutral if verdict.headline.is_empty() => "No verdict",
        Tone::Neutral => "Worth knowing",
    };
    let badge = Some((verdict.tone, badge.into()));
    blocks.insert(0, verdict_block(verdict));
    Card { badge, ..Card::new(topic.id(), title(topic), blocks) }
}

/// The name of a test on show that rejects, which a calm verdict must not pass over.
fn dissent(blocks: &[Block]) -> Option<&str> {
    let tables = blocks.iter().filter_map(|block| if let Block::Grid(grid) = block { Some(grid) } else { None });
    let mut rows = tables.filter(|grid| grid.name.starts_with("Tests of")).flat_map(|grid| &grid.rows);
    rows.find(|row| row.cells.iter().any(|cell| cell.flagged))?.cells[0].text.split(',').next()
}

pub async fn cards(scene: &Scene<'_>) -> Vec<Card> {
    let mut cards = Vec::from_iter(remedy::before_and_after(scene).await);
    for topic in [
        Topic::Linearity,
        Topic::Variance,
        Topic::Independence,
        Topic::Normality,
        Topic::Collinearity,
        Topic::Influence,
    ] {
        crate::numeric::pace::pause("Checking", cards.len(), 7).await;
        cards.push(card(scene, topic).await);
    }
    let exogeneity = "The errors must also be unrelated to the predictors. No plot or test here can check that: least squares makes the \
        residuals uncorrelated with every predictor, whatever the errors do. Ask how the data arose. Is a cause of the response left out \
        that goes with a predictor? Could the response affect a predictor? Is a predictor badly measured? Any of these biases the slopes.";
    cards.push(
        Card::new(
            "exogeneity",
            "Exogeneity cannot be read from residuals",
            vec![
                Block::Text(exogeneity.into()),
                Block::buttons([offer(scene, "Use an instrument", Estimator::Instrumental)]),
            ],
        )
        .wide(),
    );
    cards.push(influence::row_table(scene));
    cards
}

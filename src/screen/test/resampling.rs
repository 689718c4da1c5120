//! The bootstrap and the permutation test. Each runs only while its fold is open.

use crate::document::key;
use crate::model::{bootstrap, permute};
use crate::numeric::display::{self, count, number};
use crate::numeric::{Applies, sample};
use crate::plot::{Axis, Ink, Stroke, histogram};
use crate::screen::Scene;
use crate::view::{Block, Card, Cell, Control, Grid, Height, Input, Row, What, strong};

const USUAL_DRAWS: usize = 2000;

/// How many, and their seed.
pub fn draws(settings: &crate::document::Settings) -> Result<(usize, u64), String> {
    let draws = settings.whole(key::DRAWS, "The number of draws", USUAL_DRAWS, 100..=100_000)?;
    Ok((draws, settings.seed()?))
}

async fn pairs(scene: &Scene<'_>, chosen: usize, draws: usize, seed: u64) -> Applies<Vec<Block>> {
    let (model, resampled, tail) =
        (scene.model, bootstrap(scene.model, draws, seed).await?, (1.0 - scene.inference.level) / 2.0);
    let (mut rows, mut blocks) = (Vec::new(), Vec::new());
    for (&j, estimates) in model.fit.kept.iter().zip(resampled.estimates.into_iter().map(sample::sorted)) {
        let (low, high) = (sample::quantile(&estimates, tail), sample::quantile(&estimates, 1.0 - tail));
        rows.push(
            Row::new(
                model.label(j),
                [
                    Cell::number(model.fit.estimates[j]),
                    Cell::number(sample::sd(&estimates)),
                    Cell::interval(Some((low, high))),
                ],
            )
            .why([What::Estimate, What::BootstrapSe, What::BootstrapInterval].map(|what| what.at(j))),
        );
        if j == chosen {
            let plot = histogram(&estimates, |range| {
                Axis::new(format!("Estimate for {} in each resample", model.label(j)), range)
            })
            .0;
            let mut plot =
                plot.with_upright(low, Ink::Model, Stroke::Dashed).with_upright(high, Ink::Model, Stroke::Dashed);
            plot.y.title = "Resamples".into();
            blocks.push(Block::Plot(
                plot.with_upright(model.fit.estimates[j].unwrap_or_default(), Ink::Model, Stroke::Bold),
                Height::Short,
            ));
        }
    }
    blocks.push(
        Grid::new(
            "Bootstrap intervals",
            ["Term", "Estimate", "Bootstrap SE", &format!("{} percentile interval", scene.level())],
            rows,
        )
        .into(),
    );
    let unusable = (resampled.unusable > 0).then(|| {
        format!(" {} lacked the rows to estimate every coefficient, and are left out.", count(resampled.unusable))
    });
    blocks.push(Block::Aside(format!(
        "{} resamples of whole rows, drawn with replacement. It assumes independent rows.{}",
        count(draws),
        unusable.unwrap_or_default()
    )));
    Ok(blocks)
}

async fn shuffles(scene: &Scene<'_>, j: usize, draws: usize, seed: u64) -> Applies<Vec<Block>> {
    if scene.model.column_of(j).is_none() {
        return crate::numeric::because("Shuffling tests a slope, not the intercept.");
    }
    let (observed, statistics) = permute(scene.model, j, draws, seed).await?;
    let extreme = statistics.iter().filter(|t| t.abs() >= observed.abs() * (1.0 - 1e-9)).count();
    // A shuffle of very few rows can fit exactly, and is drawn at the edge.
    let shown: Vec<f64> = statistics.iter().map(|t| t.clamp(-20.0, 20.0)).collect();
    let mut plot = histogram(&shown, |(low, high)| {
        Axis::new("t in each shuffle", (low.min(observed.max(-20.0)), high.max(observed.min(20.0))))
    })
    .0;
    plot.y.title = "Shuffles".into();
    let what = if scene.model.slopes().len() == 1 {
        "the response"
    } else {
        "the residuals of the model without this predictor (Freedman and Lane’s method)"
    };
    let (p, t) = (display::p_equals((extreme + 1) as f64 / (draws + 1) as f64), number(observed));
    let text = format!(
        "Of {} shuffles of {what}, {} gave a classical t as far from 0 as the observed {t}. Counting the data itself, {}.",
        count(draws),
        count(extreme),
        strong(p)
    );
    Ok(vec![Block::Plot(plot.with_upright(observed, Ink::Model, Stroke::Bold), Height::Short), Block::Text(text)])
}

pub async fn card(scene: &Scene<'_>) -> Card {
    let settings = scene.settings();
    let mut blocks = vec![Block::Aside("Intervals and p-values from the data itself, with no normal curve assumed. The same seed gives the same draws.".into())];
    if let Some(j) = scene.coefficient(key::TERM) {
        let fields = [("Draws", key::DRAWS, USUAL_DRAWS), ("Seed", key::SEED, 1)]
            .map(|(label, key, usual)| Control::setting(settings, label, key, usual, Input::Short));
        blocks.push(Block::Controls(
            std::iter::once(scene.coefficient_choice("Resampled term", key::TERM, &scene.model.fit.kept, j))
                .chain(fields)
                .collect(),
        ));
        let said = |outcome: Applies<Vec<Block>>| outcome.unwrap_or_else(|because| vec![Block::neutral(because)]);
        match draws(settings) {
            Ok((draws, seed)) => blocks.extend([
                Block::fold(settings, "bootstrap", "Bootstrap intervals", async {
                    said(pairs(scene, j, draws, seed).await)
                })
                .await,
                Block::fold(settings, "permutation", "Permutation test", async {
                    said(shuffles(scene, j, draws, seed).await)
                })
                .await,
            ]),
            Err(message) => blocks.push(Block::alert(message)),
        }
    }
    Card::new("resampling", "Resampling", blocks)
}

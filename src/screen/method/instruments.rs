//! The first stage of two-stage least squares, and the tests of its instruments.

use crate::estimate::Stages;
use crate::model::Inference;
use crate::screen::{Scene, fit};
use crate::view::{Block, Card, Cell, Grid, Row, Tone, What, Within};
use crate::working::{Step, known};

/// Staiger and Stock's rule of thumb.
const WEAK: f64 = 10.0;

pub async fn card(scene: &Scene<'_>) -> Option<Card> {
    let (model, stages): (_, &Stages) = (scene.model, scene.model.detail()?);
    let row = |title: &str, [statistic, p]: [Cell; 2], test: crate::model::Test| {
        Row::new(title, [statistic, test.distribution.map(|own| own.to_string()).unwrap_or_default().into(), p])
    };
    let f_row = |title: &str, null: &str, comparison: crate::model::Comparison| {
        comparison.test().map_or_else(
            |because| Row::remark(title, because),
            |test| row(title, scene.worked_f(title, null, comparison), test),
        )
    };
    let (mut rows, mut blocks) = (Vec::new(), Vec::new());
    for &(j, _, gain) in &stages.first {
        let name = model.label(j);
        rows.push(f_row(
            &format!("First-stage F, {name}"),
            &format!("the outside instruments said nothing about {name}"),
            gain,
        ));
        if gain.test().is_ok_and(|test| test.statistic < WEAK) {
            let text = format!(
                "The instruments for {name} are weak: F is below {WEAK}, the rule of thumb. The estimate leans towards least squares, and its interval cannot be trusted."
            );
            blocks.push(Block::Notice(Tone::Caution, text, Vec::new()));
        }
    }
    rows.push(f_row("Wu-Hausman", "least squares were unbiased here", stages.hausman));
    rows.push(match stages.overidentification(model.fit.n) {
        Ok(test) => {
            let explained = 1.0 - known("SSE_second", stages.sargan.with) / known("Σe²", stages.sargan.without);
            let step = Step::new(
                "Rows times the share explained",
                "χ²",
                known("n", model.fit.n as f64).linked(What::Rows) * explained,
            );
            let step = step.noting("The second regression is of the residuals on all the instruments.");
            row(
                "Sargan",
                scene.worked_test("Sargan", "every instrument were unrelated to the errors", step, test),
                test,
            )
        }
        Err(because) => Row::remark("Sargan", because),
    });
    let about = "A large first-stage F means strong instruments. A small Wu-Hausman p says that least squares differs by more than chance, and a small Sargan p that the instruments disagree. All three take the errors to have one spread.";
    blocks.extend([
        Grid::new("Tests of the instruments", ["Test", "Statistic", "Compared with", "p"], rows).into(),
        Block::Aside(about.into()),
    ]);
    for (at, (j, ..)) in stages.first.iter().enumerate().take(4) {
        let (first, title) =
            (model.first_stage(at).await?, format!("First stage: {} on the instruments", model.label(*j)));
        let table = fit::coefficients(&Inference::classical(&first, scene.inference.level), &title);
        blocks.extend([Block::Heading(title), table.within(&Within::FirstStage(at))]);
    }
    blocks.push(Block::Heading("Beside least squares".into()));
    Some(Card::new("method", "The instruments", blocks).with(super::others::beside_least_squares(scene).await))
}

//! The best subset of each size, with adjusted R², Mallows' Cp and BIC.

use super::Part;
use super::search::Search;
use crate::numeric::display::{number, share};
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Mark, Plot, Scale, Stroke};
use crate::screen::Scene;
use crate::select::{Subset, best_subsets};
use crate::view::{Block, Cell, Grid, Row};
use crate::working::{Step, known};

pub async fn part(scene: &Scene<'_>) -> Part {
    let search = Search::new(scene).await?;
    let (pool, n) = (&search.pool, search.pool.n as f64);
    let (best, empty, full) = (best_subsets(pool).await?, pool.subset(&[]), pool.subset(&Vec::from_iter(pool.all())));
    let variance = |symbol: &str, own: &Subset| known(symbol, own.squares) / (known("n", n) - own.rank as f64);
    let adjusted = |own: &Subset| {
        Step::new("Compare variances", "R²_adjusted", 1.0 - variance("SSE", own) / variance("SST", &empty))
    };
    let mallows = |own: &Subset| {
        let formula =
            known("SSE", own.squares) / variance("SSE_all", &full) - known("n", n) + 2.0 * known("p", own.rank as f64);
        Step::new("Misfit, plus a penalty", "C_p", formula)
            .noting("p counts the coefficients. The error variance is from the model with every candidate.")
    };
    let scores: Vec<[f64; 3]> = best
        .iter()
        .map(|own| [-adjusted(own).value, mallows(own).value, pool.criterion(own, search.penalty("BIC"))])
        .collect();
    let is_lowest =
        |at: usize, column: usize| scores[at][column] == sample::range(scores.iter().map(|score| score[column])).0;
    let row = |(at, own): (usize, &Subset)| {
        let terms = search.terms(own);
        let cells = [
            scene.worked(
                &format!("Adjusted R² with {terms}"),
                "R² with a penalty for each predictor: higher is better.",
                adjusted(own),
                share,
            ),
            scene.worked(
                &format!("Mallows’ Cp with {terms}"),
                "Near p for a model that leaves out nothing that matters, and larger for one that does.",
                mallows(own),
                number,
            ),
            search.criterion(scene, "BIC", own),
        ];
        let cells = cells.into_iter().enumerate().map(|(column, cell)| cell.flag(is_lowest(at, column)));
        Row::new(format!("{} · {terms}", own.rank - 1), cells.chain([Cell::doing(search.adopt("Use", own))]))
    };
    let mut blocks = search.opening(scene);
    blocks.extend([
        Grid::new("Best subsets", ["Slopes and terms", "Adjusted R²", "Cp", "BIC", "Model"], best.iter().enumerate().map(row)).into(),
        Block::Aside("Each row has the least residual sum of squares for its number of slopes. The best by each measure is marked.".into()),
        search.caution(scene),
    ]);
    let points: Vec<_> = best
        .iter()
        .zip(&scores)
        .map(|(own, score)| (own.rank as f64 - 1.0, score[2]))
        .filter(|point| point.1.is_finite())
        .collect();
    let x = Axis::new("Slopes", sample::range(points.iter().map(|point| point.0))).scaled(Scale::Whole);
    let mut plot = Plot::new(
        x,
        Axis::new("BIC", sample::range(points.iter().map(|point| point.1))),
        "The BIC of the best model of each size.",
    );
    plot.marks = points.iter().map(|&point| Mark::Dot(point, Ink::Model)).collect();
    Ok((
        blocks,
        vec![
            Block::Heading("Lower is better".into()),
            Block::plot(plot.with(Mark::Line(points, Ink::Model, Stroke::Bold))),
        ],
    ))
}

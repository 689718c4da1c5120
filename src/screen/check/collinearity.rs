//! How far the predictors move together. A caution, not an assumption.

use crate::diagnose::{self, Inflation};
use crate::numeric::display::{abridged, optional};
use crate::screen::Scene;
use crate::view::{Block, Cell, Grid, Of, Row, Stat, What, strong};

/// A larger matrix of correlations cannot be read.
const MOST_CORRELATED: usize = 12;

pub fn blocks(scene: &Scene) -> Vec<Block> {
    let (model, slopes) = (scene.model, scene.model.slopes());
    let (Ok(terms), Ok(correlations)) = (diagnose::inflation(model, false), diagnose::correlations(model)) else {
        return Vec::new();
    };
    let row = |&j: &usize| {
        let vif = model.fit.vif(j);
        Row::new(
            model.label(j),
            [
                Cell::number(vif).flag(vif.is_some_and(|vif| vif > 10.0)),
                Cell::number(vif.map(f64::recip)),
                Cell::number(vif.map(f64::sqrt)),
            ],
        )
        .why([What::Vif, What::Tolerance, What::Inflation].map(|what| what.at(j)))
    };
    let head = [
        "Predictor".into(),
        Cell::hinted("VIF", "Variance inflation factor: 1/(1 − R²) of this predictor on the others"),
        Cell::hinted("Tolerance", "1/VIF"),
        Cell::hinted(
            "Std. error ×",
            "How many times larger its standard error is than with unrelated predictors: √VIF",
        ),
    ];
    let mut blocks = vec![Grid::new("Variance inflation", head, slopes.iter().map(row)).into()];
    let whole = |term: &Inflation| {
        Row::new(
            model.design.term_label(term.term),
            [Cell::count(term.df), Cell::number(term.gvif), Cell::number(term.per_column().sqrt())],
        )
        .why([What::TermDf, What::Gvif, What::GvifRoot].map(|what| what.of(Of::Term, term.term)))
    };
    let wide: Vec<Row> = terms.iter().filter(|term| term.df > 1).map(whole).collect();
    blocks.extend(
        (!wide.is_empty())
            .then(|| Grid::new("Generalized VIF", ["Whole term", "df", "GVIF", "GVIF^(1/2df)"], wide).into()),
    );
    let hint = "Belsley’s: columns scaled to length 1 and not centred, the constant included";
    blocks.push(Block::Stats(vec![
        Stat::new("Condition number", optional(diagnose::condition_number(model)), hint).why(What::Condition),
    ]));
    blocks.push(Block::Aside("Rules of thumb: a VIF above 10, or a condition number above 30, is high. The condition number is also high when a predictor is merely far from 0, which does no harm.".into()));

    let shown = &slopes[..slopes.len().min(MOST_CORRELATED)];
    let row = |(i, &j): (usize, &usize)| {
        Row::new(
            model.label(j),
            (0..shown.len()).map(|k| {
                Cell::correlation(Some(correlations[(i, k)]), i != k)
                    .why(What::Correlation.of(Of::Design, j).and(shown[k]))
            }),
        )
    };
    let head = std::iter::once("r".into())
        .chain(shown.iter().map(|&j| Cell::hinted(abridged(model.label(j), 12), model.label(j))));
    let title = if shown.len() < slopes.len() {
        format!("Correlations of the first {MOST_CORRELATED} predictors")
    } else {
        "Correlations of the predictors".into()
    };
    blocks.extend([Block::Heading(title.clone()), Grid::new(&title, head, shown.iter().enumerate().map(row)).into()]);
    blocks.push(Block::Text(format!(
        "{} the estimates stay unbiased and predictions within the data stay good, but each slope is imprecise. Dropping a predictor that belongs \
         would bias the others. Test them together, or collect data in which they vary apart.",
        strong("If it is high:")
    )));
    blocks
}

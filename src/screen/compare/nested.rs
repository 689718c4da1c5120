//! Tests of each model against a larger one that contains it.

use super::lineup::Entrant;
use crate::document::{Change, key};
use crate::model::Comparison;
use crate::model::{Effort, Fit, Model, Test};
use crate::screen::Scene;
use crate::view::{Block, Cell, Grid, Of, Row, What};

fn names(model: &Model) -> Vec<&str> {
    model.fit.kept.iter().map(|&j| model.name(j)).collect()
}

/// By the larger model's own standard errors, if it only adds columns; else by sums of squares, if it can still make them.
async fn test(
    scene: &Scene<'_>,
    title: &str,
    small: &Entrant<'_>,
    large: &Entrant<'_>,
    own: &Scene<'_>,
) -> Option<(Test, [Cell; 2])> {
    let (few, many) = (&small.model, &large.model);
    let extra: Vec<usize> = many.fit.kept.iter().copied().filter(|&j| !names(few).contains(&many.name(j))).collect();
    if few.fit.rank() + extra.len() == many.fit.rank() {
        let test = own.inference.all_zero(extra.iter().copied()).ok()?;
        let zeros = Change::set(
            key::TEST,
            extra.iter().map(|&j| format!("{} = 0", many.symbol(j))).collect::<Vec<_>>().join(", "),
        );
        let figure = |what: What| what.of(Of::Restrictions, 0).within(large.there([zeros.clone()]));
        return Some((
            test,
            [Cell::number(test.statistic).why(figure(What::Statistic)), Cell::p(test.p).why(figure(What::P))],
        ));
    }
    let columns = [many, few].into_iter().flat_map(|model| model.fit.kept.iter().map(|&j| model.product(j))).collect();
    let both = Fit::new(&many.design.matrix.with(columns), false, &many.design.y(), Effort::Quick).await.ok()?;
    let comparison = Comparison::of(&few.fit, &many.fit);
    let is_plain = many.is_ordinary() && own.inference.errors == Default::default() && both.rank() == many.fit.rank();
    Some((
        comparison.test().ok().filter(|_| is_plain)?,
        scene.worked_f(&format!("Nested models, {title}"), "the smaller model were enough", comparison),
    ))
}

pub async fn table(scene: &Scene<'_>, entrants: &[Entrant<'_>], scenes: &[Scene<'_>]) -> Vec<Block> {
    let family = |own: &Entrant| {
        let by = [key::WEIGHTS, key::FREQ].map(|key| own.document.settings.get(key).to_string());
        (own.model.design.formula.response.bare().clone(), own.model.method.estimator, by)
    };
    let mut rows = Vec::new();
    for (large, own) in entrants.iter().zip(scenes).filter(|(large, _)| large.model.method.curve.is_none()) {
        for small in entrants
            .iter()
            .filter(|small| small.model.fit.rank() < large.model.fit.rank() && family(small) == family(large))
        {
            let title = format!("{} within {}", small.name, large.name);
            if let Some((test, [statistic, p])) = test(scene, &title, small, large, own).await {
                rows.push(Row::new(
                    title,
                    [statistic, test.distribution.map(|own| own.to_string()).unwrap_or_default().into(), p],
                ));
            }
        }
    }
    let about =
        "A small p says that the larger model’s extra terms matter. Each test uses the larger model’s standard errors.";
    let is_empty = rows.is_empty();
    let grid = Grid::new("Nested models", ["Pair", "Statistic", "Compared with", "p"], rows);
    if is_empty {
        Vec::new()
    } else {
        vec![
            Block::Heading(
                if entrants.iter().any(|own| own.model.link().is_some()) {
                    "Tests of nested models"
                } else {
                    "Partial F tests"
                }
                .into(),
            ),
            grid.into(),
            Block::Aside(about.into()),
        ]
    }
}

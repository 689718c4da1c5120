//! What each term adds, and how large each slope is.

use crate::diagnose::{TermTest, correlation_test, term_tests};
use crate::explain::elasticity;
use crate::model::Input;
use crate::numeric::{display, sample};
use crate::screen::Scene;
use crate::view::{Block, Card, Cell, Grid, Of, Row, What};

pub fn whole_terms(scene: &Scene) -> Card {
    let (design, tests) = (&scene.model.design, term_tests(&scene.inference));
    let joint = |test: &TermTest| match &test.joint {
        Ok(joint) => {
            let partial = test.partial_r_squared.map_or(display::NONE.into(), display::share);
            Row::new(
                design.term_label(test.term),
                [Cell::count(test.df), Cell::number(joint.statistic), Cell::p(joint.p), partial.into()],
            )
            .why(
                [What::TermDf, What::Statistic, What::P, What::PartialRSquared]
                    .map(|what| what.of(Of::Term, test.term)),
            )
        }
        Err(because) => Row::remark(design.term_label(test.term), because),
    };
    let sequential = |test: &TermTest| {
        let (squares, f) = test.sequential;
        Row::new(
            design.term_label(test.term),
            [
                Cell::count(test.df),
                Cell::number(squares),
                Cell::number(f.map(|f| f.statistic)),
                Cell::p(f.map(|f| f.p)),
            ],
        )
        .why(
            [
                (What::TermDf, Of::Term),
                (What::Sequential, Of::Term),
                (What::Statistic, Of::Sequence),
                (What::P, Of::Sequence),
            ]
            .map(|(what, of)| what.of(of, test.term)),
        )
    };
    let (squares, df) = scene.model.fit.anova().residual;
    let residual = Row::new("Residual", [Cell::count(df), Cell::number(squares), Cell::default(), Cell::default()])
        .why([What::ResidualDf, What::Residual]);
    let interacts = design.formula.terms.iter().any(|term| term.len() > 1);
    let caveat = if interacts {
        " A term that is part of an interaction is tested where its partner is 0 or at its reference level."
    } else {
        ""
    };
    let columns = vec![
        vec![
            Block::Heading("Each term, given all the others".into()),
            Grid::new("Tests of whole terms", ["Term", "df", "F", "p", "Partial R²"], tests.iter().map(joint)).into(),
            Block::Aside(format!("Partial R² is the term’s share of what the others leave unexplained.{caveat} {}", scene.wald_remark().unwrap_or_default())),
        ],
        vec![
            Block::Heading("Each term, given those before it".into()),
            Grid::new("Sequential sums of squares", ["Term", "df", "Sum of squares", "F", "p"], tests.iter().map(sequential).chain([residual])).into(),
            Block::Aside("Sequential (type I) sums of squares with classical F tests, as R’s anova. They depend on the order of the formula.".into()),
        ],
    ];
    let block =
        if tests.is_empty() { Block::neutral("The model has no predictor to test.") } else { Block::Columns(columns) };
    Card::new("terms", "Whole terms", vec![block]).wide()
}

pub fn sizes(scene: &Scene) -> Card {
    let (model, coefficients, slopes) = (scene.model, scene.inference.coefficients(), scene.model.slopes());
    let size = |&j: &usize| {
        Row::new(model.label(j), [model.fit.estimates[j], coefficients[j].standardized].map(Cell::number))
            .why([What::Estimate.at(j), What::Standardized.at(j)])
    };
    let head = ["Predictor".into(), "Estimate".into(), Cell::hinted("Standardized", "Beta: b × sd(x) / sd(y)")];
    let elasticity = |(at, input): (usize, &Input)| {
        Some(
            Row::new(input.name(), [input.typical, elasticity(&scene.inference, at)?].map(Cell::number))
                .why([What::Mean.of(Of::Input, at), What::Elasticity.at(at)]),
        )
    };
    let elasticities: Vec<Row> = model.inputs().iter().enumerate().filter_map(elasticity).collect();
    let response = sample::standardized(&model.response());
    let correlation = |column: usize| {
        let r = response
            .as_ref()
            .and_then(|unit| sample::correlation_with(&model.design.matrix.columns[column].at(model.rows()), unit));
        Row::correlation(
            &model.design.columns[column].label,
            r.map(|r| correlation_test(r, model.fit.n, scene.inference.level)),
            &What::Correlation.of(Of::Response, model.coefficient_of(column)),
        )
    };
    let mut blocks = vec![
        Grid::new("Standardized slopes", head, slopes.iter().map(size)).into(),
        Block::Aside("Standard deviations of the response for one of the predictor. Hard to read for dummies, powers and interactions.".into()),
    ];
    if !elasticities.is_empty() {
        blocks.push(Grid::new("Elasticities", ["Variable", "Mean", "Elasticity at the means"], elasticities).into());
        blocks.push(Block::Aside(
            "Percent of the response for 1% of the variable, in their own units, whether or not the model takes logs."
                .into(),
        ));
    }
    blocks.extend([
        Block::Heading(format!("Each predictor’s own correlation with {}", model.design.response.name)),
        Grid::new(
            "Correlations with the response",
            ["Predictor", "r", "t", "p", &format!("{} Fisher interval", scene.level())],
            model.kept_columns().into_iter().map(correlation),
        )
        .into(),
        Block::Aside(format!(
            "t has n − 2 = {} degrees of freedom. Rule of thumb: weak below 0.3, strong above 0.7.",
            display::count(model.fit.n.saturating_sub(2))
        )),
    ]);
    Card::new(
        "sizes",
        "Size of each slope",
        if slopes.is_empty() { vec![Block::neutral("The model has no slope.")] } else { blocks },
    )
}

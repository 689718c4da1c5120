//! The tables of a fit.

use crate::model::{Errors, Estimate, Inference};
use crate::numeric::display::{self, NONE, optional, share};
use crate::screen::Scene;
use crate::view::{Block, Cell, Figure, Grid, Of, Row, Stat, What};

/// Estimate, standard error, t and p.
pub fn estimate_cells(estimate: Estimate) -> [Cell; 4] {
    let t = estimate.t.map_or(NONE.into(), |t| if t.abs() < 1.0 { display::fixed(t, 3) } else { display::number(t) });
    [Cell::number(estimate.value), Cell::number(estimate.se), t.into(), Cell::p(estimate.p)]
}

/// `cells` for a coefficient that has an estimate; else a remark that it has none.
pub fn coefficient_row<C: IntoIterator<Item = Cell>>(
    label: &str,
    estimate: Option<Estimate>,
    cells: impl FnOnce(Estimate) -> C,
) -> Row {
    estimate.map_or_else(|| Row::remark(label, "left out"), |estimate| Row::new(label, cells(estimate)))
}

fn head(inference: &Inference) -> [Cell; 5] {
    [
        "Term".into(),
        Cell::hinted("Estimate", "Coefficient, b"),
        Cell::hinted("Std. error", "Standard error of the coefficient"),
        Cell::hinted(inference.ratio_name(), "The estimate over its standard error"),
        Cell::hinted("p", "Two-sided p-value, for a true coefficient of 0"),
    ]
}

pub fn coefficients(inference: &Inference, name: &str) -> Block {
    let (model, mut rows, mut term) = (inference.model, Vec::new(), None);
    for j in 0..model.fit.estimates.len() {
        let own = model.column_of(j).map(|column| column.term);
        if std::mem::replace(&mut term, own) != own {
            let references = model.design.references.iter().filter(|(term, _)| Some(*term) == own);
            rows.extend(references.map(|(_, label)| Row::remark(label, "reference level")));
        }
        rows.push(
            coefficient_row(model.label(j), inference.coefficient(j), |estimate| {
                // Each whisker has its own scale: what it shows is how far the interval is from 0.
                let whisker = estimate
                    .interval
                    .map(|(low, high)| [low, estimate.value, high].map(|value| value / low.abs().max(high.abs())));
                estimate_cells(estimate).into_iter().chain([Cell { whisker, ..Cell::interval(estimate.interval) }])
            })
            .why(What::Estimate.at(j).family()),
        );
    }
    let interval = Cell::hinted(format!("{} interval", display::level(inference.level)), "Confidence interval");
    Grid::new(name, head(inference).into_iter().chain([interval]), rows).into()
}

pub fn brief_coefficients(scene: &Scene, name: &str) -> Block {
    let cells = |estimate: Estimate| {
        [
            Cell::from(display::significant(estimate.value, 3)),
            estimate.se.map_or(NONE.into(), |se| display::significant(se, 3)).into(),
            Cell::p(estimate.p),
        ]
    };
    let rows = (0..scene.model.fit.estimates.len()).map(|j| {
        coefficient_row(scene.model.label(j), scene.inference.coefficient(j), cells)
            .why([What::Estimate, What::Se, What::P].map(|what| what.at(j)))
    });
    Grid::new(name, ["Term", "Estimate", "SE", "p"], rows).into()
}

pub fn statistics(scene: &Scene) -> Vec<Stat> {
    let (fit, goodness) = (&scene.model.fit, scene.model.fit.goodness());
    let shown = |value: Option<f64>| value.map_or(NONE.into(), share);
    let mut stats = vec![
        Stat::new(
            "R",
            shown(goodness.r_squared.map(f64::sqrt)),
            "Multiple R: the correlation between the response and its fitted values",
        )
        .why(What::R),
        Stat::new(
            if fit.intercept { "R²" } else { "Uncentred R²" },
            shown(goodness.r_squared),
            "Coefficient of determination: the share of variation explained",
        )
        .why(What::RSquared),
        Stat::new("Adjusted R²", shown(goodness.adjusted), "R² with a penalty for each predictor").why(What::Adjusted),
    ];
    stats.extend(goodness.centred.map(|centred| {
        Stat::new("Centred R²", share(centred), "The usual R², since these columns can make an intercept")
            .why(What::Centred)
    }));
    stats.push(
        Stat::new("s", optional(fit.sigma()), "Standard error of estimate; residual standard error; root MSE")
            .why(What::Sigma),
    );
    if let Ok(test) = scene.inference.overall() {
        let name = test.distribution.map(|distribution| distribution.to_string()).unwrap_or_default();
        let label = if scene.inference.errors == Errors::Classical && scene.model.is_least_squares() {
            name
        } else {
            format!("Wald {name}")
        };
        stats.push(
            Stat::new(
                label,
                display::number(test.statistic),
                &format!("Tests that every slope is 0: {}", display::p_equals(test.p)),
            )
            .why(What::Statistic.of(Of::Overall, 0)),
        );
    }
    stats.push(Stat::new("n", display::count(scene.model.cases()), "Rows used; observations").why(What::Rows));
    stats
}

/// What each row of an ANOVA table shows: df, sum of squares, mean square, F and p.
pub fn anova_figures() -> [Vec<Figure>; 3] {
    let test = [What::Statistic, What::P].map(|what| what.of(Of::Anova, 0));
    [
        [What::ExplainedDf, What::Explained, What::ExplainedMean].map(Figure::from).into_iter().chain(test).collect(),
        [What::ResidualDf, What::Residual, What::ResidualMean].map(Figure::from).into(),
        [What::TotalDf, What::Total].map(Figure::from).into(),
    ]
}

pub fn anova(scene: &Scene) -> Vec<Block> {
    let notation = crate::working::Notation::of(scene.settings());
    let (fit, anova) = (&scene.model.fit, scene.model.fit.anova());
    let row = |label: Cell, (squares, df): (Option<f64>, usize), mean: bool, test: [Cell; 2]| {
        let mean = if mean { Cell::number(squares.map(|squares| squares / df as f64)) } else { Cell::default() };
        Row::new(label, [Cell::count(df), Cell::number(squares), mean].into_iter().chain(test))
    };
    let rows = [
        row(
            Cell::hinted(format!("Explained ({})", notation.explained), "Regression; model"),
            anova.model,
            true,
            [Cell::number(anova.f.map(|f| f.statistic)), Cell::p(anova.f.map(|f| f.p))],
        ),
        row(
            Cell::hinted(format!("Residual ({})", notation.residual), "Error; unexplained"),
            anova.residual,
            true,
            Default::default(),
        ),
        row(
            format!("{} ({})", if fit.intercept { "Total" } else { "Total about 0" }, notation.total).into(),
            anova.total,
            false,
            Default::default(),
        ),
    ];
    let rows = rows.into_iter().zip(anova_figures()).map(|(row, figures)| row.why(figures));
    let head = [
        "Source".into(),
        Cell::hinted("df", "Degrees of freedom"),
        "Sum of squares".into(),
        "Mean square".into(),
        "F".into(),
        Cell::hinted("p", "Significance F"),
    ];
    let robust = if scene.inference.errors == Errors::Classical {
        ""
    } else {
        " This F is the classical one, whichever standard errors are chosen."
    };
    let lost =
        if anova.total.0.is_none() { " Its squares are too large or small to write; change its units." } else { "" };
    let response = scene.model.design.response.phrase();
    let about = format!(
        "The variation in {response} (the dependent variable), split into what the model explains and what is left. F compares the two.{lost}{robust}"
    );
    let goodness = fit.goodness();
    let criteria = vec![
        Stat::new("AIC", optional(goodness.aic), "Akaike’s information criterion, as R computes it").why(What::Aic),
        Stat::new("BIC", optional(goodness.bic), "Schwarz’s criterion, as R computes it").why(What::Bic),
    ];
    vec![Block::Aside(about), Grid::new("Analysis of variance", head, rows).into(), Block::Stats(criteria)]
}

pub fn rows(scene: &Scene, fitted: &[f64]) -> Vec<Block> {
    let model = scene.model;
    let (range, pages) = Block::pages(scene.settings(), model.fit.n, 20);
    let row = |i: usize| {
        let position = model.rows()[i] as usize;
        let cells = [model.design.response.values[position], fitted[i], model.residuals[i]].map(Cell::number);
        Row {
            id: Some(model.row_id(i)),
            ..Row::new(scene.subject.row_heading(position), cells)
                .why([What::Datum, What::Fitted, What::Error].map(|what| what.at(i)))
        }
    };
    let grid = Grid::new(
        "Fitted values and residuals",
        ["Row", &model.design.response.name, "Fitted", "Residual"],
        range.map(row),
    );
    [Some(grid.into()), pages, Some(Block::buttons(super::save_actions(scene)))].into_iter().flatten().collect()
}

//! Which rows the fit leans on, and what it would be without them. A caution, not an assumption.

use crate::data::RowId;
use crate::diagnose::{self, Influence, influence};
use crate::document::{Change, key};
use crate::model::Effort;
use crate::numeric::display::{self, brief, listed};
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Mark, Plot, Stroke};
use crate::screen::{Scene, Subject};
use crate::view::{Action, Block, Card, Cell, Control, Grid, Input, Row, What, Within, strong};

const MOST_DFBETAS: usize = 12;

/// Rows from the largest size of a measure to the smallest.
fn by_size(values: impl Iterator<Item = Option<f64>>) -> Vec<usize> {
    sample::order(values.map(|value| value.map_or(f64::NAN, |value| -value.abs())))
}

/// The few rows with the largest Cook's distances.
fn strongest(scene: &Scene) -> Vec<usize> {
    let mut rows: Vec<(f64, usize)> = Vec::new();
    // A row with leverage 1 has no distance, and more pull than any that has.
    let pull = |row: Influence| row.cooks.or((row.leverage == 1.0).then_some(f64::INFINITY));
    for (i, cooks) in (0..scene.model.fit.n).filter_map(|i| Some((i, pull(influence(scene.model, i))?))) {
        rows.insert(rows.partition_point(|other| other.0 >= cooks), (cooks, i));
        rows.truncate(3);
    }
    rows.into_iter().map(|(_, i)| i).collect()
}

fn leverage_plot(scene: &Scene, named: &[usize]) -> Plot {
    let (model, x) = (scene.model, scene.model.leverage());
    let y: Vec<f64> = (0..model.fit.n).map(|i| influence(model, i).standardized.unwrap_or(f64::NAN)).collect();
    let x_axis = Axis::from_zero("Leverage", sample::extremes(x).1);
    let y_axis = Axis::new("Standardized residual", sample::range(y.iter().copied().chain([-2.5, 2.5])));
    let mut plot = scene.points((x_axis, x), (y_axis, &y)).with_line(|_| 0.0, Ink::Muted, Stroke::Thin);
    // Cook's distance is D along r = ±√(Dp(1 − h)/h).
    for (distance, stroke) in [(0.5, Stroke::Dashed), (1.0, Stroke::Bold)] {
        let along = &sample::steps(0.0, plot.x.range.1.min(1.0), 121)[1..];
        let contour = |sign: f64| {
            along.iter().map(|&h| (h, sign * (distance * model.fit.rank() as f64 * (1.0 - h) / h).sqrt())).collect()
        };
        let contours: [Vec<_>; 2] = [1.0, -1.0].map(contour);
        if contours.iter().flatten().any(|point| (plot.y.range.0..plot.y.range.1).contains(&point.1)) {
            plot.marks.extend(contours.map(|contour| Mark::Line(contour, Ink::Model, stroke)));
            plot = plot.keyed(&format!("Cook’s distance {distance}"), Ink::Model, stroke);
        }
    }
    plot.marks.extend(
        named.iter().map(|&i| Mark::Label((x[i], y[i]), scene.subject.row_name(model.rows()[i] as usize), Ink::Strong)),
    );
    plot
}

/// The rows typed, or else those selected, or else the strongest.
fn rows_to_omit(scene: &Scene, fallback: &[RowId]) -> Result<Vec<RowId>, String> {
    let typed = scene.settings().get(key::WITHOUT).split([',', ';', ' ']).filter(|part| !part.is_empty());
    let row = |part: &str| {
        part.parse()
            .ok()
            .filter(|&id| scene.model.table.position(id).is_some())
            .ok_or_else(|| format!("There is no row “{part}”. Type row numbers, such as 3, 17."))
    };
    let typed = typed.map(row).collect::<Result<Vec<RowId>, _>>()?;
    Ok([&typed[..], scene.subject.selected, fallback]
        .into_iter()
        .find(|rows| !rows.is_empty())
        .unwrap_or_default()
        .to_vec())
}

async fn without(scene: &Scene<'_>, rows: &[RowId]) -> Result<Block, String> {
    let document = scene.subject.document.with([Change::Exclude(rows.to_vec(), true)]);
    let subject = Subject { document: &document, ..scene.subject };
    let other = subject.fit(document.formula(), Effort::Full).await.map_err(|problem| problem.message)?;
    let (model, after) = (scene.model, Scene::new(subject, &other).map_err(|problem| problem.message)?);
    if other.design.references != model.design.references {
        return Err("These are all the rows of a reference level. Without them the coefficients mean something else, so they cannot be compared.".into());
    }
    let row = |&j: &usize| {
        let before = scene.inference.coefficient(j);
        let k = (0..other.fit.estimates.len()).find(|&k| other.name(k) == model.name(j));
        let now = k.and_then(|k| after.inference.coefficient(k));
        let figures = |what: What| {
            [what.at(j), what.at(k.unwrap_or(j)).within(Within::Changed(vec![Change::Exclude(rows.to_vec(), true)]))]
        };
        let [values, ps] = [
            [before, now].map(|side| Cell::number(side.map(|side| side.value))),
            [before, now].map(|side| Cell::p(side.and_then(|side| side.p))),
        ];
        Row::new(model.label(j), values.into_iter().chain(ps))
            .why([What::Estimate, What::P].into_iter().flat_map(figures))
    };
    let gone = if let [id] = rows {
        format!("Without {id}")
    } else {
        format!("Without {}", display::counted(rows.len(), "row"))
    };
    Ok(Grid::new(
        "Estimates with and without the rows",
        ["Term", "As fitted", &gone, "p before", "p after"],
        model.fit.kept.iter().map(row),
    )
    .into())
}

pub async fn blocks(scene: &Scene<'_>) -> Vec<Block> {
    let strongest = strongest(scene);
    let rows = rows_to_omit(scene, &Vec::from_iter(strongest.first().map(|&i| scene.model.row_id(i))));
    let field = Control::setting(
        scene.settings(),
        "Refit without rows (type their numbers, or select them)",
        key::WITHOUT,
        listed(rows.iter().flatten()),
        Input::Long,
    );
    let comparison = match rows {
        Ok(rows) => without(scene, &rows).await.unwrap_or_else(Block::neutral),
        Err(message) => Block::alert(message),
    };
    let advice = "the result rests on it. Find out whether it is a mistake or a real case that the model should explain, and report both fits. \
        Being unusual is no reason to remove a row.";
    vec![
        Block::plot(leverage_plot(scene, &strongest)),
        Block::Controls(vec![field]),
        comparison,
        Block::Text(format!("{} {advice}", strong("If one row pulls hard:"))),
    ]
}

/// A column's id, heading, hint, value, and the rule of thumb past which it is flagged.
type Measure = (&'static str, &'static str, &'static str, fn(&Influence, f64) -> Option<f64>, f64);

const FIGURES: [What; 7] =
    [What::Error, What::Internal, What::External, What::Leverage, What::Mahalanobis, What::Cooks, What::Dffits];

fn measures(n: f64, p: f64) -> [Measure; 7] {
    [
        ("residual", "Residual", "Observed minus fitted", |_, residual| Some(residual), f64::INFINITY),
        ("standardized", "Standardized", "e / (s√(1 − h))", |row, _| row.standardized, 2.0),
        ("studentized", "Studentized", "The same, with s from the fit without this row", |row, _| row.studentized, 2.0),
        ("leverage", "Leverage", "Hat value, h", |row, _| Some(row.leverage), 2.0 * p / n),
        (
            "mahalanobis",
            "Mahalanobis",
            "Squared distance from the predictors’ means",
            |row, _| row.mahalanobis,
            f64::INFINITY,
        ),
        (
            "cooks",
            "Cook’s",
            "Cook’s distance: how far all fitted values move without this row",
            |row, _| row.cooks,
            4.0 / n,
        ),
        (
            "dffits",
            "DFFITS",
            "How far its own fitted value falls without it, in standard errors",
            |row, _| row.dffits,
            2.0 * (p / n).sqrt(),
        ),
    ]
}

pub fn row_table(scene: &Scene) -> Card {
    let (model, settings, n) = (scene.model, scene.settings(), scene.model.fit.n);
    let (measures, coefficients) =
        (measures(n as f64, model.fit.rank() as f64), &model.fit.kept[..model.fit.rank().min(MOST_DFBETAS)]);
    let sort = Some(settings.get(key::ORDER)).filter(|sort| !sort.is_empty()).unwrap_or("cooks");
    let all: Vec<usize> = (0..n).collect();
    let order = match (
        measures.iter().find(|measure| measure.0 == sort),
        coefficients.iter().find(|&&j| model.symbol(j) == sort),
    ) {
        (Some(measure), _) => by_size((0..n).map(|i| measure.3(&influence(model, i), model.residuals[i]))),
        (_, Some(&j)) => by_size(diagnose::dfbetas(model, &all, &[j]).into_iter().map(|row| row[0])),
        _ => all,
    };
    let heading = |id: &str, label: &str, hint: &str| {
        let action = Action::new(
            format!("{label}{}", if id == sort { " ↓" } else { "" }),
            [Change::set(key::ORDER, id), Change::set(key::PAGE, "")],
        );
        Cell { hint: hint.into(), ..Cell::doing(action) }
    };
    let mut head = vec![heading("row", "Row", "")];
    head.extend(measures.iter().map(|measure| heading(measure.0, measure.1, measure.2)));
    let beta = "DFBETAS: how far this coefficient falls without the row, in standard errors";
    head.extend(
        coefficients
            .iter()
            .map(|&j| heading(&model.symbol(j), &format!("Δ {}", display::abridged(model.label(j), 14)), beta)),
    );

    // On paper the first rows are enough, since they are the ones that stand out.
    let paged = if settings.is_on_paper() { &Default::default() } else { settings };
    let ((range, pages), beta_limit) = (Block::pages(paged, n, 12), 2.0 / (n as f64).sqrt());
    let cell =
        |value: Option<f64>, limit: f64| Cell::number(value).flag(value.is_some_and(|value| value.abs() > limit));
    let row = |&i: &usize| {
        let own = influence(model, i);
        let betas =
            diagnose::dfbetas(model, &[i], coefficients).concat().into_iter().map(|value| cell(value, beta_limit));
        let cells = measures.iter().map(|measure| cell(measure.3(&own, model.residuals[i]), measure.4)).chain(betas);
        let figures =
            FIGURES.map(|what| what.at(i)).into_iter().chain(coefficients.iter().map(|&j| What::Dfbetas.at(i).and(j)));
        Row {
            id: Some(model.row_id(i)),
            ..Row::new(scene.subject.row_heading(model.rows()[i] as usize), cells).why(figures)
        }
    };
    let [leverage, cooks, dffits] = [3, 5, 6].map(|at| brief(measures[at].4));
    let rules = format!(
        "{}Δ columns are DFBETAS. Bold marks values past a rule of thumb: a scaled residual of 2, leverage 2p/n = {leverage}, \
         Cook’s 4/n = {cooks} (some books use 1), DFFITS 2√(p/n) = {dffits}, DFBETAS 2/√n = {}. Some rows pass them in any data.",
        settings.hint("Click a heading to sort by size. "),
        brief(beta_limit)
    );
    let blocks =
        [Some(Block::Aside(rules)), Some(Grid::new("Row by row", head, order[range].iter().map(row)).into()), pages];
    Card::new("rows", "Row by row", blocks.into_iter().flatten().collect()).wide()
}

//! Predictions for pasted cases, or else for the rows that have predictors and no response.

use super::{Extent, Unlog, of_case, read_value};
use crate::document::key;
use crate::import::read_block;
use crate::model::{Case, Input, Prediction};
use crate::numeric::display::{self, counted, listed};
use crate::screen::Scene;
use crate::view::{self, Block, Card, Cell, Control, Grid, Row, What};

/// The cells of each line: separated by tabs, semicolons, commas or spaces, the first of those that gives enough.
fn split(text: &str, needed: usize) -> Vec<Vec<String>> {
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let by = |separator: char| {
        lines()
            .map(|line| {
                line.split(separator)
                    .map(|cell| cell.trim().to_string())
                    .filter(|cell| separator != ' ' || !cell.is_empty())
                    .collect()
            })
            .collect()
    };
    match [';', ',', ' '].into_iter().find(|&separator| lines().any(|line| line.trim().contains(separator))) {
        _ if text.contains('\t') => {
            read_block(text).into_iter().filter(|cells| cells.iter().any(|cell| !cell.trim().is_empty())).collect()
        }
        Some(separator) if needed > 1 => by(separator),
        _ => by('\t'),
    }
}

/// One case to a line, in the order of the inputs or under a line of their names.
fn pasted(inputs: &[Input], text: &str) -> Result<Vec<(Cell, Case)>, String> {
    let mut lines = split(text, inputs.len());
    let named: Option<Vec<usize>> = inputs
        .iter()
        .map(|input| lines.first()?.iter().position(|cell| cell.trim().eq_ignore_ascii_case(input.name())))
        .collect();
    let width = if named.is_some() { lines.remove(0).len() } else { inputs.len() };
    let places = named.unwrap_or_else(|| (0..width).collect());
    let case = |(at, cells): (usize, &Vec<String>)| {
        if cells.len() != width {
            return Err(format!(
                "Case {} has {}, and needs {width}: {}.",
                at + 1,
                counted(cells.len(), "value"),
                listed(inputs.iter().map(Input::name))
            ));
        }
        let values = inputs.iter().zip(&places).map(|(input, &place)| {
            read_value(input, &cells[place]).map_err(|message| format!("In case {}: {message}", at + 1))
        });
        Ok((Cell::count(at + 1), values.collect::<Result<_, _>>()?))
    };
    lines.iter().enumerate().map(case).collect()
}

fn awaiting(scene: &Scene) -> Vec<(Cell, Case)> {
    let (model, rows) = (scene.model, scene.subject.filtered().map(|rows| rows.used).unwrap_or_default());
    let open = rows.into_iter().map(|row| row as usize).filter(|&row| model.design.response.values[row].is_nan());
    let cases = open.map(|row| (row, model.inputs().iter().map(|input| input.column.values[row]).collect::<Case>()));
    cases
        .filter(|(_, case)| case.iter().all(|value| value.is_finite()))
        .map(|(row, case)| (scene.subject.row_name(row).into(), case))
        .collect()
}

fn table(scene: &Scene, cases: &[(Cell, Case)], extent: &Extent, unlog: Option<&Unlog>) -> Vec<Block> {
    let (inputs, (range, pages)) = (scene.model.inputs(), Block::pages(scene.settings(), cases.len(), 50));
    let predictions =
        scene.inference.predict(&cases[range.clone()].iter().map(|(_, case)| case.clone()).collect::<Vec<_>>());
    let row = |((heading, case), prediction): (&(Cell, Case), Option<Prediction>)| {
        let mut cells: Vec<Cell> =
            inputs.iter().zip(case).map(|(input, &value)| input.column.text(value).into()).collect();
        match prediction {
            Some(prediction) => {
                cells.extend([
                    Cell::number(prediction.mean.value),
                    Cell::interval(prediction.mean.interval),
                    Cell::interval(prediction.case),
                ]);
                cells.extend(unlog.into_iter().flat_map(|unlog| {
                    [
                        Cell::number(unlog.naive(&prediction)),
                        Cell::number(unlog.smeared(&prediction)),
                        Cell::interval(unlog.interval(prediction.case)),
                    ]
                }));
                let figures = [What::Estimate, What::Interval, What::CaseInterval, What::Naive, What::Smeared]
                    .map(|what| of_case(what, case));
                let figures = figures.into_iter().chain([of_case(What::CaseInterval, case).and(1)]);
                cells[case.len()..]
                    .iter_mut()
                    .zip(figures)
                    .for_each(|(cell, figure)| *cell = std::mem::take(cell).why(figure));
                cells.push(
                    extent
                        .warning(case, &prediction)
                        .map_or_else(Cell::default, |(headline, reason)| Cell::hinted(headline, &reason).flag(true)),
                );
            }
            None => cells.push("The model has no value here.".into()),
        }
        Row::new(heading.clone(), cells)
    };
    let mut head: Vec<String> =
        std::iter::once("Case").chain(inputs.iter().map(Input::name)).map(|name| display::abridged(name, 18)).collect();
    head.extend(["Prediction".into(), format!("Mean, {}", scene.level()), format!("One case, {}", scene.level())]);
    head.extend(
        unlog
            .into_iter()
            .flat_map(|unlog| ["naive", "by smearing", "one case"].map(|how| format!("{}, {how}", unlog.name))),
    );
    head.push("Warning".into());
    std::iter::once(Grid::new("Predictions", head, cases[range].iter().zip(predictions).map(row)).into())
        .chain(pages)
        .collect()
}

pub fn card(scene: &Scene, extent: &Extent, unlog: Option<&Unlog>) -> Option<Card> {
    let (inputs, text) = (scene.model.inputs(), scene.settings().get(key::CASES));
    inputs.first()?;
    let label = format!("Cases, one to a line: {}", inputs.iter().map(Input::name).collect::<Vec<_>>().join(", "));
    let example: Vec<String> = inputs.iter().map(|input| input.column.text(input.range.0)).collect();
    let mut blocks = vec![Block::Controls(vec![Control::setting(
        scene.settings(),
        &label,
        key::CASES,
        example.join(", "),
        view::Input::Lines,
    )])];
    match if text.trim().is_empty() { Ok(awaiting(scene)) } else { pasted(inputs, text) } {
        Ok(cases) if cases.is_empty() => blocks
            .push(Block::Aside("Type them, or paste cells from a spreadsheet, with or without their names.".into())),
        Ok(cases) => {
            blocks.extend(
                text.trim()
                    .is_empty()
                    .then(|| Block::Aside("These rows of the data have every predictor, but no response.".into())),
            );
            blocks.extend(table(scene, &cases, extent, unlog));
        }
        Err(message) => blocks.push(Block::alert(message)),
    }
    Some(Card::new("cases", "Predict several cases", blocks).wide())
}

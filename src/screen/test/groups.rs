//! Chow's test: does one model serve every group, or both sides of a break?

use super::decision::decision;
use crate::data::{Column, Kind};
use crate::diagnose::{Chow, chow};
use crate::document::key;
use crate::import::read_date;
use crate::numeric::{Tail, display, sample};
use crate::screen::Scene;
use crate::view::{Block, Card, Cell, Control, Figure, Grid, Input, Of, Row, What, Within};

const MOST_GROUPS: usize = 12;

/// Each group's label and its rows' positions in the table.
type Groups = Vec<(String, Vec<u32>)>;

/// The first value of the upper half.
fn middle(values: &[f64]) -> f64 {
    let sorted = sample::sorted(values.to_vec());
    sorted[sorted.len() / 2..].iter().copied().find(|&value| value > sorted[0]).unwrap_or(sorted[0])
}

fn split(scene: &Scene, column: &Column, values: &[f64]) -> Result<Groups, String> {
    let (rows, settings) = (scene.model.rows(), scene.settings());
    let having = |test: &dyn Fn(f64) -> bool| {
        rows.iter().zip(values).filter(|(_, value)| test(**value)).map(|(&row, _)| row).collect::<Vec<_>>()
    };
    if values.iter().any(|value| !value.is_finite()) {
        return Err(format!(
            "{0} is missing in some rows of the fit. Leave them out with the filter !is.na({0}).",
            column.name
        ));
    }
    if let Some(levels) = column.levels() {
        let groups =
            levels.iter().enumerate().map(|(code, level)| (level.clone(), having(&|value| value == code as f64)));
        return Ok(groups.filter(|(_, rows)| !rows.is_empty()).collect());
    }
    let at = match settings.get(key::SPLIT_AT).trim() {
        typed if column.kind == Kind::Date && !typed.is_empty() => {
            read_date(typed).ok_or("The break must be a date, such as 2021-02-25.")?
        }
        _ => settings.number(key::SPLIT_AT, "The break", middle(values))?,
    };
    Ok(vec![
        (format!("Below {}", column.text(at)), having(&|value| value < at)),
        (format!("From {}", column.text(at)), having(&|value| value >= at)),
    ])
}

/// None unless a column is chosen to split the rows by.
pub fn groups(scene: &Scene) -> Option<Result<Groups, String>> {
    let column = scene.model.table.column(scene.settings().get(key::SPLIT))?;
    Some(split(scene, column, &column.values.at(scene.model.rows())))
}

async fn outcome(scene: &Scene<'_>, groups: Groups) -> Vec<Block> {
    let (model, (labels, rows)): (_, (Vec<String>, _)) = (scene.model, groups.into_iter().unzip());
    let Chow { test, fits } = match chow(model, rows).await {
        Ok(chow) => chow,
        Err(because) => return vec![Block::neutral(because)],
    };
    let fits = || std::iter::once(&model.fit).chain(&fits);
    let in_each = |figure: Figure| {
        std::iter::once(figure.clone())
            .chain((0..labels.len()).map(move |group| figure.clone().within(Within::Group(group))))
    };
    let mut rows: Vec<Row> = model
        .fit
        .kept
        .iter()
        .map(|&j| {
            Row::new(model.label(j), fits().map(|fit| Cell::number(fit.estimates[j])))
                .why(in_each(What::Estimate.at(j)))
        })
        .collect();
    rows.push(
        Row::new("Residual sum of squares", fits().map(|fit| Cell::number(fit.anova().residual.0)))
            .why(in_each(What::Residual.into())),
    );
    rows.push(Row::new("n", fits().map(|fit| Cell::count(fit.n))).why(in_each(What::Rows.into())));
    let head =
        ["Term".into(), "Together".into()].into_iter().chain(labels.iter().map(|label| display::abridged(label, 18)));
    let (alpha, mut blocks) =
        (scene.settings().alpha().unwrap_or(0.05), vec![Grid::new("The fit in each group", head, rows).into()]);
    blocks.extend(test.distribution.into_iter().flat_map(|distribution| {
        decision(Of::Chow, test.statistic, distribution, Tail::Upper, alpha, "the groups have different coefficients")
    }));
    blocks.push(Block::Aside("This is the classical F. It assumes that the errors have the same variance in every group, and that the split was not picked by looking at the fit.".into()));
    blocks
}

pub async fn card(scene: &Scene<'_>) -> Card {
    let (settings, table) = (scene.settings(), &scene.model.table);
    let usable =
        || table.columns.iter().filter(|column| column.levels().is_none_or(|levels| levels.len() <= MOST_GROUPS));
    let chosen = usable().find(|column| column.name == settings.get(key::SPLIT));
    let options =
        std::iter::once(("", "Choose…")).chain(usable().map(|column| (column.name.as_str(), column.name.as_str())));
    let mut controls = vec![Control::select("Split the rows by", key::SPLIT, settings.get(key::SPLIT), options)];
    let mut results = Vec::new();
    if let Some(column) = chosen {
        let values = column.values.at(scene.model.rows());
        controls.extend((!column.is_category()).then(|| {
            Control::setting(
                settings,
                "Second group starts at",
                key::SPLIT_AT,
                column.text(middle(&values)),
                Input::Short,
            )
        }));
        results = match split(scene, column, &values) {
            Ok(groups) => outcome(scene, groups).await,
            Err(message) => vec![Block::alert(message)],
        };
    }
    let blocks = [
        Block::Aside("H₀ is that every coefficient is the same in each group, or on both sides of a break.".into()),
        Block::Controls(controls),
    ];
    Card::new("chow", "Chow test", blocks.into_iter().chain(results).collect())
}

//! The estimator, the standard errors, the filter and the time order.

use crate::data::{Column, Kind};
use crate::document::{Settings, Tab, key};
use crate::model::Errors;
use crate::numeric::display::{self};
use crate::screen::{Scene, Subject};
use crate::view::{Block, Control, Input, Target};

/// The column most likely to sort the rows into clusters: the category with the most levels, or else whole numbers.
pub fn likely_clusters(subject: Subject<'_>) -> Option<&Column> {
    let is_whole = |column: &Column| column.values.iter().take(200).all(|x| x.is_nan() || x.fract() == 0.0);
    let levels = |column: &&Column| {
        column.levels().map(|levels| levels.len()).filter(|&levels| 2 * levels <= subject.table.rows())
    };
    subject.table.columns.iter().filter(|column| is_whole(column)).max_by_key(levels)
}

pub fn time_choice(subject: Subject) -> Control {
    let columns = subject
        .table
        .columns
        .iter()
        .filter(|column| !column.is_category())
        .map(|column| (column.name.as_str(), column.name.as_str()));
    let options = [(key::NO_ORDER, "None"), (key::ROW_ORDER, "The order of the rows")].into_iter().chain(columns);
    Control::select("Time order", key::TIME, subject.document.time().unwrap_or(key::NO_ORDER), options)
}

pub fn filter_field(subject: Subject) -> Control {
    let column =
        subject.table.columns.iter().find(|column| column.kind == Kind::Number && column.values.summary().count > 0);
    let example = column.map(|column| {
        format!("{} > {}", crate::formula::quoted(&column.name), display::plain(column.values.summary().mean.round()))
    });
    Control::setting(subject.settings(), "Only rows where", key::FILTER, example.unwrap_or_default(), Input::Code)
}

/// `rows` is how many the model uses.
pub fn errors_controls(subject: Subject, rows: Option<usize>) -> Vec<Control> {
    let chosen = subject.settings().errors().unwrap_or_default();
    let cluster = likely_clusters(subject);
    let mut kinds = vec![Errors::Classical, Errors::Robust(1), Errors::Robust(0), Errors::Robust(2), Errors::Robust(3)];
    kinds.extend(if let Errors::Clustered(_) = chosen {
        Some(chosen.clone())
    } else {
        cluster.map(|column| Errors::Clustered(column.name.clone()))
    });
    kinds.push(if let Errors::NeweyWest(_) = chosen {
        chosen.clone()
    } else {
        Errors::NeweyWest(Errors::usual_lags(rows.unwrap_or(subject.table.rows())))
    });
    let option = |kind: &Errors| match kind {
        Errors::Classical => (String::new(), kind.label()),
        Errors::Clustered(_) => (kind.to_string(), "Clustered".into()),
        Errors::NeweyWest(_) => (kind.to_string(), "Newey-West".into()),
        Errors::Robust(_) => (kind.to_string(), kind.label()),
    };
    let mut controls =
        vec![Control::select("Standard errors", key::ERRORS, &chosen.to_string(), kinds.iter().map(option))];
    controls.extend(match &chosen {
        Errors::Clustered(_) => {
            let columns = subject.table.names().map(|name| (Errors::Clustered(name.into()).to_string(), name));
            Some(Control::select("Clusters", key::ERRORS, &chosen.to_string(), columns))
        }
        Errors::NeweyWest(lags) => Some(Control::field(
            "Lags",
            &lags.to_string(),
            Target::Prefixed(key::ERRORS.into(), "hac:".into()),
            Input::Long,
        )),
        _ => None,
    });
    controls
}

pub fn level_field(settings: &Settings, input: Input) -> Control {
    let level = settings.level().map_or_else(|_| settings.get(key::LEVEL).into(), display::level);
    Control::field("Confidence level (%)", level.trim_end_matches('%'), Target::Percent(key::LEVEL.into()), input)
}

pub fn options(subject: Subject, scene: Option<&Scene>) -> Vec<Block> {
    let settings = subject.settings();
    let level = level_field(settings, Input::Long);
    let mut more = vec![filter_field(subject), time_choice(subject)];
    // On the Data tab the filter stands above the rows.
    more.drain(..usize::from(settings.tab() == Tab::Data));
    let open = settings.is_open("options") || !settings.get(key::FILTER).is_empty();
    let fold = Block::Fold("Filter and time order".into(), "options".into(), open.then(|| vec![Block::Controls(more)]));
    let has_choice = subject.document.estimator().unwrap_or_default().has_sandwich();
    let errors = Block::Controls(
        errors_controls(subject, scene.map(|scene| scene.model.fit.n))
            .into_iter()
            .filter(|_| has_choice)
            .chain([level])
            .collect(),
    );
    crate::screen::estimators::blocks(subject).into_iter().chain([errors, fold]).collect()
}

//! What stands beside every tab: the variables and their roles, the options, and what the reader decided.

use super::{Scene, Subject};
use crate::data::{Column, Kind, near_duplicates};
use crate::document::{Change, Edit, Source, Tab, key};
use crate::formula::{Form, Formula};
use crate::model::Errors;
use crate::numeric::display::{self, counted, listed};
use crate::view::{Action, Block, Control, Input, Target, Tone};
use serde::{Deserialize, Serialize};

/// More levels than this make a column a label, not a set of groups.
const MOST_LEVELS: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// Its label, kind and range.
    pub detail: String,
    pub numeric: bool,
    pub positive: bool,
    /// Its labels, or its values if it holds a few whole numbers.
    pub levels: Vec<String>,
    /// Bar heights from 0 to 1.
    pub outline: Vec<f32>,
}

impl Variable {
    pub fn of(column: &Column) -> Self {
        let (summary, counts) = (column.values.summary(), column.values.outline());
        let few_values =
            summary.max - summary.min < 1e4 && column.values.iter().take(200).all(|x| x.is_nan() || x.fract() == 0.0);
        let levels = match column.levels() {
            Some(levels) => Some(levels).filter(|levels| levels.len() <= MOST_LEVELS).map(|levels| levels.to_vec()),
            None if column.kind == Kind::Number && few_values => {
                column.few_distinct(MOST_LEVELS).map(|values| values.iter().map(|&x| column.text(x)).collect())
            }
            None => None,
        };
        let values = match column.levels() {
            Some(levels) => counted(levels.len(), "level"),
            None if summary.count == 0 => "empty".into(),
            None => format!("{} to {}", column.brief(summary.min), column.brief(summary.max)),
        };
        let tallest = counts.iter().copied().max().unwrap_or(0).max(1) as f32;
        let outline = counts
            .iter()
            .filter(|&&count| count > 0 || !column.is_category())
            .map(|&count| count as f32 / tallest)
            .collect();
        let (numeric, positive) = (!column.is_category(), column.kind == Kind::Number && summary.max > 0.0);
        Self {
            name: column.name.clone(),
            detail: format!("{}: {values}", column.title()),
            numeric,
            positive,
            levels: levels.unwrap_or_default(),
            outline,
        }
    }

    /// The model after a click on Y. With no model yet, the variable starts one.
    pub fn as_response(&self, formula: Option<&Formula>) -> String {
        formula.map_or_else(|| Formula::of_mean(&self.name), |formula| formula.with_response(&self.name)).to_string()
    }

    /// The model after a click on X. The response trades places with the first predictor.
    pub fn toggled(&self, formula: &Formula) -> Option<String> {
        let name = &self.name;
        Some(match formula {
            _ if formula.has_predictor(name) => formula.changed_to(formula.without(name)),
            _ if formula.has_response(name) => {
                formula.with_response(formula.variables().first()?.names().first()?).with_predictor(name).to_string()
            }
            _ => formula.changed_to(formula.with_predictor(name)),
        })
    }

    /// Titled groups of choices, each with whether it is in force.
    pub fn menu(&self, formula: &Formula, interest: &str) -> Vec<(&'static str, Vec<(Action, bool)>)> {
        let (name, form, response) = (self.name.as_str(), formula.form(&self.name), formula.has_response(&self.name));
        let item =
            |label: &str, new: Formula, on: bool| (Action::new(label, [Change::Model(formula.changed_to(new))]), on);
        let switch = |label: &str, wanted: Form, on: bool| {
            item(label, formula.with_form(name, if on { &Form::Plain } else { &wanted }), on)
        };
        let grouped = !self.numeric || matches!(form, Some(Form::Category | Form::Reference { .. }));
        let forms = [
            (self.positive).then(|| switch("Log", Form::Log, form == Some(Form::Log))),
            (!response && !grouped)
                .then(|| item("Add its square", formula.toggle_square(name), formula.has_square(name))),
            (!response && self.numeric && (grouped || !self.levels.is_empty()))
                .then(|| switch("As a category", Form::Category, grouped)),
        ];
        let reference = |(at, level): (usize, &String)| {
            let wanted = Form::Reference { level: level.clone(), numeric: self.numeric };
            let on = if let Some(Form::Reference { .. }) = form { form.as_ref() == Some(&wanted) } else { at == 0 };
            let first = if self.numeric { Form::Category } else { Form::Plain };
            item(level, formula.with_form(name, if at == 0 { &first } else { &wanted }), on)
        };
        let inputs = formula.inputs();
        let others = inputs.iter().filter_map(|input| input.as_name()).filter(|other| *other != name && !response);
        let mark = (
            Action::new("Variable of interest", [Change::set(key::INTEREST, if interest == name { "" } else { name })]),
            interest == name,
        );
        let groups = [
            ("Role", Vec::from_iter((formula.has_predictor(name) && inputs.len() > 1).then_some(mark))),
            ("Form", forms.into_iter().flatten().collect::<Vec<_>>()),
            (
                "Reference level",
                self.levels.iter().enumerate().filter(|_| grouped && !response).map(reference).collect(),
            ),
            (
                "Interaction with",
                others
                    .map(|other| {
                        item(other, formula.toggle_interaction(name, other), formula.has_interaction(name, other))
                    })
                    .collect(),
            ),
        ];
        groups.into_iter().filter(|(_, items)| !items.is_empty()).collect()
    }
}

pub fn title(subject: Subject) -> String {
    match (&subject.document.source, subject.document.example()) {
        (_, Some(example)) => example.title.clone(),
        (Source::File(file, _), _) => file.name.clone(),
        _ => "New sheet".into(),
    }
}

/// "16 rows · 4 columns · all used".
pub fn size(subject: Subject, scene: Option<&Scene>) -> String {
    let (rows, columns) = (subject.table.rows(), subject.table.columns.len());
    let used = scene.map(|scene| {
        if scene.model.fit.n == rows {
            " · all used".into()
        } else {
            format!(" · {} used", display::count(scene.model.fit.n))
        }
    });
    format!("{} · {}{}", counted(rows, "row"), counted(columns, "column"), used.unwrap_or_default())
}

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

pub fn errors_controls(subject: Subject) -> Vec<Control> {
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
        Errors::NeweyWest(Errors::usual_lags(subject.table.rows()))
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

pub fn options(subject: Subject) -> Vec<Block> {
    let settings = subject.settings();
    let level = settings.level().map_or_else(|_| settings.get(key::LEVEL).into(), display::level);
    let level = Control::field(
        "Confidence level (%)",
        level.trim_end_matches('%'),
        Target::Percent(key::LEVEL.into()),
        Input::Long,
    );
    let mut more = vec![filter_field(subject), time_choice(subject)];
    // On the Data tab the filter stands above the rows.
    more.drain(..usize::from(settings.tab() == Tab::Data));
    let open = settings.is_open("options") || !settings.get(key::FILTER).is_empty();
    let fold = Block::Fold("Filter and time order".into(), "options".into(), open.then(|| vec![Block::Controls(more)]));
    let has_choice = subject.document.estimator().unwrap_or_default().has_sandwich();
    let errors = Block::Controls(errors_controls(subject).into_iter().filter(|_| has_choice).chain([level]).collect());
    super::estimators::blocks(subject).into_iter().chain([errors, fold]).collect()
}

/// Offers to take names that were typed into a new sheet's first row.
fn names_in_first_row(subject: Subject) -> Option<Block> {
    let table = Some(subject.table).filter(|table| subject.document.source == Source::Blank && table.rows() > 1)?;
    let is_number = |column: &Column, value: &f64| crate::import::read_number(&column.text(*value)).is_some();
    let is_headed = |column: &&Column| {
        column.is_category()
            && !is_number(column, &column.values[0])
            && column.values[1..].iter().any(|value| is_number(column, value))
    };
    table.columns.iter().find(is_headed)?;
    let named = table
        .columns
        .iter()
        .map(|column| (column, column.text(column.values[0])))
        .filter(|(column, name)| column.is_category() && !name.is_empty() && *name != column.name);
    let mut edits = vec![Edit::DeleteRows(vec![table.ids[0]])];
    edits.extend(
        table
            .columns
            .iter()
            .filter(is_headed)
            .map(|column| Edit::Kind { column: column.name.clone(), kind: crate::import::KindChoice::Number }),
    );
    edits.extend(named.map(|(column, name)| Edit::Rename { column: column.name.clone(), name }));
    let action = Action::new("Use as names", edits.into_iter().map(Change::Edit));
    Some(Block::Notice(Tone::Caution, "The first row holds words above numbers.".into(), vec![action]))
}

/// What was decided while reading the file. Doubts come first.
pub fn notes(subject: Subject) -> Vec<Block> {
    let (import, table) = (subject.import, subject.table);
    let mut blocks = Vec::from_iter(names_in_first_row(subject));
    for column in table
        .columns
        .iter()
        .filter(|column| {
            subject.document.example().is_none()
                || import.table.column(&column.name).is_none_or(|own| own.levels() != column.levels())
        })
        .filter(|column| column.formula.is_none() && column.levels().is_some_and(|levels| levels.len() <= 2000))
    {
        if let groups @ [_, ..] = &near_duplicates(column)[..] {
            let spellings = listed(
                groups
                    .iter()
                    .map(|group| group.iter().map(|label| format!("“{label}”")).collect::<Vec<_>>().join(" / ")),
            );
            let text = format!("{} has labels that differ only by case or spaces: {spellings}.", column.name);
            blocks.push(Block::Notice(
                Tone::Caution,
                text,
                vec![Action::edit("Merge them", Edit::Merge(column.name.clone()))],
            ));
        }
    }
    for note in import.notes.iter().filter(|note| note.check) {
        let rows: Vec<_> = note.doubtful_rows.iter().copied().filter(|&row| table.position(row).is_some()).collect();
        if rows.len() == note.doubtful_rows.len() {
            let delete = (!rows.is_empty())
                .then(|| Action::edit(format!("Delete {}", counted(rows.len(), "row")), Edit::DeleteRows(rows)));
            blocks.push(Block::Notice(Tone::Caution, note.text.clone(), Vec::from_iter(delete)));
        }
    }
    if let Source::File(..) = subject.document.source {
        let reading = &import.reading;
        let separator = reading
            .delimiter
            .filter(|&delimiter| delimiter != crate::import::Delimiter::None)
            .map(|delimiter| format!("separated by {}", delimiter.name()));
        let mark = (reading.decimal == Some(crate::import::Mark::Comma)).then(|| "decimal commas".into());
        let names = reading.header.filter(|&line| line > 0).map(|line| format!("names on line {line}"));
        let how: Vec<String> = [separator, mark, names].into_iter().flatten().collect();
        let how = (!how.is_empty()).then(|| format!("{}.", display::capitalized(&how.join(", "))));
        let said: Vec<String> = how
            .into_iter()
            .chain(import.notes.iter().filter(|note| !note.check).map(|note| note.text.clone()))
            .collect();
        if !import.preview.is_empty() {
            let preview =
                Action::new("See how it was read", [Change::tab(Tab::Data), Change::Fold("reading".into(), true)]);
            blocks.push(Block::Notice(Tone::Neutral, said.join(" "), vec![preview]));
        }
    }
    if blocks.len() > 3 {
        let rest = blocks.split_off(2);
        blocks.push(Block::Fold(
            counted(rest.len(), "more note"),
            "notes".into(),
            subject.settings().is_open("notes").then_some(rest),
        ));
    }
    blocks
}

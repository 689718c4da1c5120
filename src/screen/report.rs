//! The Report tab, and the cards that a report is made of.

use super::{Scene, Subject, explore, fit, why};
use crate::document::{Change, Settings, Tab, key};
use crate::export::{self, Export, Language};
use crate::view::{Action, Block, Card, Control, Figure, Input, Of, What};

/// Each section's id and title. The first two are in unless the user says otherwise.
const SECTIONS: [(&str, &str); 10] = [
    ("fit", "The fit"),
    ("words", "In words"),
    ("steps", "Each step"),
    ("hand", "By hand"),
    ("check", "Checks"),
    ("test", "Tests"),
    ("predict", "Predictions"),
    ("compare", "Comparison"),
    ("explore", "The variables"),
    ("code", "Code"),
];
const LANGUAGES: [(&str, &str); 3] = [("", "R"), ("python", "Python"), ("stata", "Stata")];
/// The steps are given for this many coefficients.
const MOST_DERIVED: usize = 30;

fn picked(settings: &Settings) -> Vec<(&'static str, &'static str)> {
    match settings.get(key::SECTIONS) {
        "" => SECTIONS[..2].into(),
        ids => SECTIONS.into_iter().filter(|(id, _)| ids.split(',').any(|own| own == *id)).collect(),
    }
}

fn note(id: &str) -> String {
    format!("{}{id}", key::NOTE)
}

fn language(settings: &Settings) -> Language {
    match settings.get(key::LANGUAGE) {
        "python" => Language::Python,
        "stata" => Language::Stata,
        _ => Language::R,
    }
}

pub fn code(scene: &Scene, language: Language) -> String {
    let subject = scene.subject;
    export::code(&scene.inference, subject.document, &subject.import.table, &subject.file_stem(), language)
}

/// Every result, at full precision.
pub async fn results(subject: Subject<'_>, scene: Option<&Scene<'_>>) -> serde_json::Value {
    let typed = subject.settings().get(key::TEST);
    let restrictions =
        scene.filter(|_| !typed.trim().is_empty()).and_then(|scene| scene.model.restrictions(typed).ok());
    let order = scene.map(Scene::order).unwrap_or_default();
    export::report(subject.table, scene.map(|scene| (&scene.inference, &order[..], restrictions.as_ref()))).await
}

pub fn cards(scene: &Scene) -> Vec<Card> {
    let (settings, chosen) = (scene.settings(), picked(scene.settings()));
    let toggle = |&(id, title): &(&str, &str)| {
        let ids = SECTIONS.iter().filter(|own| chosen.contains(own) != (own.0 == id)).map(|own| own.0);
        let change = Change::set(key::SECTIONS, ids.chain(["data"]).collect::<Vec<_>>().join(","));
        Control::Toggle(Action::new(title, [change]), chosen.contains(&(id, title)))
    };
    let mut blocks = vec![
        Block::Aside("One HTML file that needs no network, and prints to PDF from any browser. Each section is as its tab stands now, with the folds that are open.".into()),
        Block::Controls(vec![
            Control::setting(settings, "Title", &note("title"), super::sidebar::title(scene.subject), Input::Long),
            Control::setting(settings, "Your name", &note("author"), "", Input::Long),
        ]),
        Block::Controls(SECTIONS.iter().map(toggle).collect()),
        Block::Controls(vec![Control::Save("Download the report".into(), Export::Html)]),
    ];
    blocks.push(Block::Controls(
        chosen
            .iter()
            .map(|(id, title)| {
                Control::setting(settings, &format!("Your notes on: {title}"), &note(id), "", Input::Lines)
            })
            .collect(),
    ));
    let own = language(settings);
    let controls = vec![
        Control::pick(settings, "Language", key::LANGUAGE, &LANGUAGES).1.spread(),
        Control::Save("Download the code".into(), Export::Code(own)),
        Control::Save("Download its data".into(), Export::Data),
    ];
    vec![
        Card::new("report", "A report to hand in", blocks),
        Card::new("code", "The same fit in code", vec![Block::Controls(controls), Block::Code(code(scene, own))]),
    ]
}

async fn steps(scene: &Scene<'_>) -> Vec<Card> {
    let whole = [
        What::Total,
        What::Residual,
        What::Explained,
        What::ResidualDf,
        What::Sigma,
        What::RSquared,
        What::Adjusted,
        What::ExplainedMean,
        What::ResidualMean,
    ];
    let own = |&j: &usize| [What::Estimate, What::Spread, What::Se, What::P, What::Interval].map(|what| what.at(j));
    let coefficients = scene.model.fit.kept.iter().take(MOST_DERIVED).flat_map(own);
    let mut cards = Vec::new();
    for figure in whole
        .map(Figure::from)
        .into_iter()
        .chain([What::P.of(Of::Overall, 0), What::Multiplier.into()])
        .chain(coefficients)
    {
        cards.extend(
            why::of_model(scene, &figure).await.map(|derivation| Card::new("", &derivation.title, derivation.blocks())),
        );
    }
    cards
}

/// The report as a page. It always starts with the data and every change made to it.
pub async fn html(shown: &Scene<'_>) -> String {
    let unpaged = shown.subject.document.with([Change::set(key::PAGE, key::WHOLE)]);
    let whole = Scene::new(Subject { document: &unpaged, ..shown.subject }, shown.model);
    let scene = whole.as_ref().unwrap_or(shown);
    let (subject, settings) = (scene.subject, scene.settings());
    let mut data = vec![
        Block::Text(format!("{}: {}.", super::sidebar::title(subject), super::sidebar::size(subject, Some(scene)))),
        Block::Code(scene.model.formula()),
    ];
    data.extend(subject.document.example().map(|example| Block::Aside(format!("Source: {}", example.source))));
    data.extend(subject.import.notes.iter().map(|note| Block::Aside(note.text.clone())));
    let changes = export::changes(subject.document, &subject.import.table);
    data.extend(
        if changes.is_empty() { vec!["No row was filtered out, excluded, edited or moved.".into()] } else { changes }
            .into_iter()
            .map(Block::Text),
    );
    let mut sections = vec![("The data", "", vec![Card::new("", "", data).wide()])];
    let tab = |tab: Tab| super::cards(scene, tab);
    for (id, title) in picked(settings) {
        let cards = match id {
            "fit" => {
                let findings = if scene.model.is_ordinary() { fit::findings(scene).await } else { Vec::new() };
                let cards =
                    tab(Tab::Fit).await.into_iter().map(|card| if card.id == "result" { card.wide() } else { card });
                cards.chain([Card::new("", "", findings).wide()]).collect()
            }
            "words" => tab(Tab::Interpret).await,
            "steps" => steps(scene).await,
            "hand" => tab(Tab::Hand).await,
            "check" => tab(Tab::Check).await,
            "test" => tab(Tab::Test).await.into_iter().filter(|card| card.id != "calculator").collect(),
            "predict" => tab(Tab::Predict).await,
            "compare" => tab(Tab::Compare).await.into_iter().skip(1).collect(),
            "explore" => explore::cards(subject).await.unwrap_or_default(),
            _ => vec![Card::new("", "", vec![Block::Code(code(scene, language(settings)))]).wide()],
        };
        sections.push((title, settings.get(&note(id)), cards));
    }
    let title = Some(settings.get(&note("title")).to_string()).filter(|title| !title.trim().is_empty());
    export::html(&title.unwrap_or_else(|| super::sidebar::title(subject)), settings.get(&note("author")), &sections)
}

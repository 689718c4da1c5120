//! The same kinds of problem with other numbers for each student, and the key to them all.

use super::{KINDS, problem};
use crate::document::{Change, Settings};
use crate::model::Model;
use crate::view::{Action, Block, Card, Control, Export, Input, strong};
use crate::working::Notation;

const VERSIONS: &str = "versions";
const CHOSEN: &str = "problems";
const SHEET_SEED: &str = "sheet";

fn kinds(settings: &Settings) -> Vec<usize> {
    let chosen = Some(settings.get(CHOSEN)).filter(|chosen| !chosen.is_empty()).unwrap_or("line,anova,test,interval");
    (0..KINDS.len()).filter(|&at| chosen.split(',').any(|id| id == KINDS[at].0)).collect()
}

pub fn card(settings: &Settings) -> Card {
    let chosen = kinds(settings);
    let toggle = |at: usize| {
        let ids: Vec<&str> =
            (0..KINDS.len()).filter(|own| chosen.contains(own) != (*own == at)).map(|own| KINDS[own].0).collect();
        Control::Toggle(Action::new(KINDS[at].1, [Change::set(CHOSEN, ids.join(",") + ",")]), chosen.contains(&at))
    };
    let content = || {
        vec![
            Block::Controls((0..KINDS.len()).map(toggle).collect()),
            Block::Controls(vec![
                Control::setting(settings, "Versions", VERSIONS, 30, Input::Short),
                Control::setting(settings, "Worksheet seed", SHEET_SEED, 1, Input::Short),
                Control::Save("Download the worksheets and key".into(), Export::Worksheet),
            ]),
            Block::Aside("One file to print: a page for each version, and the key last. A static site cannot hide answers. Anyone with this app and your seed can make the key, so use these for practice or for supervised work.".into()),
        ]
    };
    Card::new(
        "worksheet",
        "",
        vec![Block::folded(settings, "worksheet", "For instructors: a worksheet in many versions", content)],
    )
    .wide()
}

/// As a page to print.
pub async fn worksheet(settings: &Settings, own: Result<&Model, String>) -> Result<String, String> {
    let (versions, seed) = (
        settings.whole(VERSIONS, "The number of versions", 30, 1..=500)?,
        settings.whole(SHEET_SEED, "The worksheet seed", 1, 0..=999_999)?,
    );
    let (own, kinds) = (
        super::screen::chosen(settings, own)?,
        Some(kinds(settings)).filter(|kinds| !kinds.is_empty()).ok_or("Choose at least one kind of problem.")?,
    );
    let (mut sheets, mut key) = (Vec::new(), Vec::new());
    for version in 1..=versions {
        crate::numeric::pace::pause("Making worksheets", version, versions).await;
        let (mut cards, mut answers) = (Vec::new(), Vec::new());
        for (&kind, number) in kinds.iter().zip(1..) {
            let made = problem(kind, (seed * 1000 + version) as u64, own, Notation::of(settings))?;
            let blank = |ask: &super::Ask| {
                format!(
                    "{}: {}",
                    ask.label,
                    if ask.choices.is_empty() {
                        "__________".into()
                    } else {
                        format!("☐ {}", ask.choices.join("  ☐ "))
                    }
                )
            };
            answers.push(Block::Text(format!(
                "{} {}",
                strong(format!("{number}.")),
                made.asks.iter().map(|ask| format!("{}: {}", ask.label, ask.answer())).collect::<Vec<_>>().join("; ")
            )));
            let blanks = Block::Text(made.asks.iter().map(blank).collect::<Vec<_>>().join("\u{2003}"));
            cards.push(Card::new("", format!("{number}. {}", KINDS[kind].1), made.prompt).with([blanks]).wide());
        }
        sheets.push((format!("Version {version}"), "Name: ______________________________", cards));
        key.push(Card::new("", format!("Version {version}"), answers));
    }
    sheets.push(("Key".into(), "", key));
    let sections: Vec<_> =
        sheets.iter_mut().map(|(title, note, cards)| (title.as_str(), *note, std::mem::take(cards))).collect();
    Ok(crate::export::html("Regression worksheet", "", &sections) + "<style>h2 ~ h2 { break-before: page; }</style>\n")
}

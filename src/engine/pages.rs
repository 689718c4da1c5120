//! The pages other than Analyze, by their paths.

use super::{Ask, Engine, Files, Page, Reply, Request};
use crate::course::{self, glossary, practice};
use crate::document::{Source, key};
use crate::labs::{self, LABS};
use crate::screen;
use crate::view::{Block, Card, Control};

impl<F: Files> Engine<F> {
    pub(super) async fn other_page(&mut self, request: &Request) -> Reply {
        let (asked, mut page) = (&request.document, Page { document: request.document.clone(), ..Page::default() });
        let (settings, path) = (&asked.settings, asked.settings.get(key::PATH));
        let (section, id) = path.split_once('/').unwrap_or((path, ""));

        // Only what asks for the user's model may disturb the data that is open.
        let fitted = match &asked.source {
            _ if id != labs::OWN && settings.get("source") != "own" => Err(String::new()),
            Source::File(file, _) if file.serial == 0 => {
                Err(format!("Open {} in Analyze again, and then come back.", file.name))
            }
            _ => self.fitted(asked.clone(), request).await,
        };
        let scene = fitted
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|fitted| fitted.scene(request).map_err(|problem| format!("In Analyze: {}", problem.message)));
        let scene = scene.as_ref().map_err(Clone::clone);
        if request.ask != Ask::Other {
            let sheet = practice::worksheet(settings, scene.map(|scene| scene.model)).await;
            return sheet.map_or_else(Reply::Refused, |html| Reply::File {
                name: "worksheets.html".into(),
                bytes: html.into(),
            });
        }

        let lesson = if section == "lessons" { course::read(id, settings).await } else { None };
        let (title, lede, cards) = match (section, id, lesson, LABS.iter().find(|lab| lab.id == id), glossary::find(id))
        {
            ("solve", "", ..) => (
                "From summary numbers".into(),
                "No rows of data? Type what the exercise gives, and get the rest with every step.",
                screen::solve::cards(settings),
            ),
            ("labs", "", ..) => (
                "Labs".into(),
                "Here the truth is known, so you can see why regression works, and watch it break.",
                labs::index(),
            ),
            ("labs", _, _, Some(lab), _) => {
                let (cards, then) = labs::cards(lab, asked, &mut self.lab, scene).await;
                page.then = then;
                (lab.title.into(), lab.question, cards)
            }
            ("lessons", "", ..) => (
                "Lessons".into(),
                "A whole course, on real data. Each takes 10 to 15 minutes.",
                course::index(settings),
            ),
            (_, _, Some((title, cards)), ..) => (title, "", cards),
            ("glossary", "", ..) => ("Glossary".into(), "", glossary::cards(None, settings)),
            ("glossary", .., Some(entry)) => (entry.title.into(), "", glossary::cards(Some(entry), settings)),
            ("practice", "", ..) => (
                "Practice".into(),
                "As many problems as you like, each with its marks, a hint and every step.",
                practice::cards(&mut page.document.settings, scene.map(|scene| scene.model)),
            ),
            _ => {
                let back = Block::Controls(vec![Control::Link(format!("Go to {section}"), format!("#/{section}"))]);
                (
                    "No such page".into(),
                    "",
                    vec![
                        Card::new("missing", "", vec![Block::alert(format!("There is nothing at {path}.")), back])
                            .wide(),
                    ],
                )
            }
        };
        Reply::Page(Box::new(Page { title, size: lede.into(), cards: Some(cards), ..page }))
    }
}

//! A lesson as the reader has got through it, and the list of lessons.

use super::figures::Figures;
use super::lesson::Passage;
use super::{Fault, LESSONS, Lesson, Part, markdown};
use crate::document::{Change, Settings, key};
use crate::view::{Action, Block, Card, Control, Tone, escaped};

/// The id of an instructor's own file.
const OWN: &str = "own";

/// The setting that holds one of a lesson's answers, or its text.
fn kept(id: &str, what: impl std::fmt::Display) -> String {
    format!("{}{id}.{what}", key::KEPT)
}

fn text_of<'a>(id: &str, settings: &'a Settings) -> Option<&'a str> {
    let own = Some(settings.get(key::LESSON)).filter(|text| id == OWN && !text.is_empty());
    own.or(LESSONS.iter().find(|lesson| lesson.0 == id).map(|lesson| lesson.1))
}

fn opener() -> Control {
    let changes = [Change::Clear(kept(OWN, "")), Change::set(key::PATH, format!("lessons/{OWN}"))];
    Control::Open(Action::new("Open a lesson file", changes), key::LESSON.into())
}

/// How many questions are done, of how many. A prediction is done once it is made, and any other once it is right.
fn progress(id: &str, lesson: &Lesson, settings: &Settings) -> (usize, usize) {
    let questions = lesson.parts.iter().filter_map(|part| {
        if let Part::Question { answers, is_prediction, .. } = part { Some((answers, is_prediction)) } else { None }
    });
    let done: Vec<bool> = questions
        .enumerate()
        .map(|(at, (answers, is_prediction))| {
            chosen(id, at, settings)
                .and_then(|own| answers.get(own))
                .is_some_and(|answer| answer.is_right || *is_prediction)
        })
        .collect();
    (done.iter().filter(|&&done| done).count(), done.len())
}

fn chosen(id: &str, question: usize, settings: &Settings) -> Option<usize> {
    settings.get(&kept(id, question)).parse().ok()
}

pub fn index(settings: &Settings) -> Vec<Card> {
    let tile = |(id, number): (&str, usize)| {
        let lesson = Lesson::parse(text_of(id, settings)?).0;
        let state = match progress(id, &lesson, settings) {
            (0, _) => String::new(),
            (done, all) if done == all => "<span class=\"badge calm\">Done</span>".into(),
            (done, all) => format!("<span class=\"badge\">{done} of {all}</span>"),
        };
        let (label, title) = (
            if id == OWN { "Your file".into() } else { format!("Lesson {number}") },
            if lesson.title.is_empty() { "Untitled" } else { &lesson.title },
        );
        let summary = if lesson.summary.text.contains("{{") {
            String::new()
        } else {
            markdown::html(&lesson.summary.text, 0, &mut Vec::new())
        };
        Some(format!(
            "<article class=\"card tile\"><p class=\"eyebrow\">{label} {state}</p><h2><a href=\"#/lessons/{id}\">{}</a></h2>{summary}</article>",
            escaped(title)
        ))
    };
    let tiles: String = LESSONS.iter().map(|lesson| lesson.0).chain([OWN]).zip(1..).filter_map(tile).collect();
    let answers = settings
        .iter()
        .filter(|(key, _)| key.starts_with(key::KEPT) && ![key::LESSON, key::EARLIER_LESSON].contains(key))
        .map(|(key, _)| Change::set(key, ""));
    let [now, earlier] = [key::LESSON, key::EARLIER_LESSON].map(|key| settings.get(key));
    let swap = [Change::Clear(kept(OWN, "")), Change::set(key::LESSON, earlier), Change::set(key::EARLIER_LESSON, now)];
    let mut controls = vec![
        Control::Link("Glossary".into(), "#/glossary".into()),
        opener(),
        Control::Button(Action::new("Clear my progress", answers)),
        Control::Note("Progress is kept in this browser.".into()),
    ];
    if !earlier.is_empty() {
        controls.insert(2, Control::Button(Action::new("Bring back your earlier lesson", swap)));
    }
    vec![
        Card::new(
            "index",
            "",
            vec![Block::Controls(controls), Block::Markup(format!("<div class=\"tiles\">{tiles}</div>"))],
        )
        .wide(),
    ]
}

fn ending(id: &str, lesson: &Lesson, settings: &Settings) -> Card {
    let place = LESSONS.iter().position(|lesson| lesson.0 == id);
    let next = place
        .and_then(|at| LESSONS.get(at + 1))
        .map(|(id, text)| Control::Link(format!("Next: {}", Lesson::parse(text).0.title), format!("#/lessons/{id}")));
    let ((done, all), link) =
        (progress(id, lesson, settings), |text: &str, to: &str| Some(Control::Link(text.into(), to.into())));
    let again = Action::new("Start this lesson again", (0..all).map(|at| Change::set(&kept(id, at), "")));
    let controls = [
        next,
        link("All lessons", "#/lessons"),
        link("Practice", "#/practice"),
        Some(Control::Button(again)),
        Some(Control::Note(format!("{done} of {all} questions done"))),
    ];
    Card::new("lesson-end", "", vec![Block::Controls(controls.into_iter().flatten().collect())]).wide()
}

/// A lesson's title, and its cards up to the first prediction not yet made; or every mistake in its file.
pub async fn read(id: &str, settings: &Settings) -> Option<(String, Vec<Card>)> {
    let (lesson, mut faults) = Lesson::parse(text_of(id, settings)?);
    let figures = Figures::new(&lesson, &mut faults).await;
    let mut html = |passage: &Passage| markdown::html(&figures.fill(passage, &mut faults), passage.line, &mut faults);
    let (mut cards, mut questions, mut gate) =
        (vec![Card::new("summary", "", vec![Block::Markup(html(&lesson.summary))])], 0, None);
    for (at, part) in lesson.parts.iter().enumerate() {
        crate::numeric::pace::pause("Opening the lesson", at, lesson.parts.len()).await;
        match part {
            Part::Prose(passage) => {
                cards.push(Card::new(&format!("prose{at}"), "", vec![Block::Markup(html(passage))]))
            }
            Part::View { document, is_shown: true, .. } => {
                cards.push(Card::new(&format!("live{at}"), "", vec![Block::Live(document.clone())]))
            }
            Part::View { .. } => {}
            Part::Question { prompt, answers, is_prediction } => {
                let (setting, own) =
                    (kept(id, questions), chosen(id, questions, settings).filter(|&own| own < answers.len()));
                let is_closed = own.is_some_and(|own| *is_prediction || answers[own].is_right);
                let mut blocks = vec![Block::Markup(html(prompt))];
                for (at, answer) in answers.iter().enumerate() {
                    let (text, feedback) = (html(&answer.text), html(&answer.feedback));
                    let tone = (own == Some(at) || (is_closed && answer.is_right)).then_some(if answer.is_right {
                        Tone::Calm
                    } else {
                        Tone::Caution
                    });
                    blocks.push(Block::Answer(
                        Action::new(
                            text.replace("<p>", "").replace("</p>", ""),
                            (!is_closed).then(|| Change::set(&setting, at)),
                        ),
                        tone.map(|tone| (tone, feedback)),
                    ));
                }
                blocks.extend((*is_prediction && own.is_none()).then(|| {
                    Block::Aside(
                        "Commit to an answer, and the lesson goes on. A wrong guess teaches more than none.".into(),
                    )
                }));
                let badge = own.map(|own| match (answers[own].is_right, is_prediction) {
                    (true, _) => (Tone::Calm, "Right".into()),
                    (false, true) => (Tone::Neutral, "Now see what happens".into()),
                    (false, false) => (Tone::Caution, "Try again".into()),
                });
                cards.push(Card {
                    badge,
                    ..Card::new(
                        &format!("question{at}"),
                        if *is_prediction { "Predict" } else { "Check yourself" },
                        blocks,
                    )
                });
                gate = gate.or((*is_prediction && own.is_none()).then_some(cards.len()));
                questions += 1;
            }
        }
    }
    if !faults.is_empty() {
        faults.sort_by_key(|fault: &Fault| fault.0);
        let alerts = faults.iter().take(30).map(|fault| Block::alert(fault.to_string()));
        return Some((
            "This lesson file needs mending".into(),
            vec![Card::new("faults", "", alerts.chain([Block::Controls(vec![opener()])]).collect()).wide()],
        ));
    }
    cards.push(ending(id, &lesson, settings));
    cards.truncate(gate.unwrap_or(cards.len()));
    Some((lesson.title.clone(), cards))
}

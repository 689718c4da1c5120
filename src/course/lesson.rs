//! A lesson file, cut into its text, its live blocks and its questions. docs/lessons.md gives the format.

use super::Fault;
use crate::document::{Document, Link, Source, key};
use crate::labs::{LABS, OWN};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

const MOST_BYTES: usize = 200_000;
const MOST_BLOCKS: usize = 40;

/// Markdown, and the line of the file on which it starts.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub text: Passage,
    pub feedback: Passage,
    pub is_right: bool,
}

#[derive(Clone, Debug)]
pub enum Part {
    Prose(Passage),
    View { line: usize, name: String, document: Box<Document>, is_shown: bool },
    Question { prompt: Passage, answers: Vec<Answer>, is_prediction: bool },
}

#[derive(Clone, Debug, Default)]
pub struct Lesson {
    pub title: String,
    pub summary: Passage,
    pub parts: Vec<Part>,
}

fn view(kind: &str, line: usize, body: &str) -> Result<Document, Fault> {
    let mut parameters = Vec::new();
    for (text, line) in body.lines().zip(line + 1..).filter(|(text, _)| !text.trim().is_empty()) {
        let (name, value) = text.split_once('=').ok_or_else(|| Fault(line, "Write this as key=value.".into()))?;
        let name = name.trim();
        if kind != "lab" && !key::is_known(name) && !["data", "model", "exclude", key::SHOW].contains(&name) {
            return Err(Fault(line, format!("“{name}” is not a key of Analyze.")));
        }
        if kind == "lab" && name != "lab" && !crate::labs::KEYS.contains(&name) {
            return Err(Fault(line, format!("“{name}” is not a key of any lab.")));
        }
        parameters.push((name.to_string(), value.trim().to_string()));
    }
    let take = |parameters: &mut Vec<(String, String)>, name: &str| {
        parameters.extract_if(.., |own| own.0 == name).last().unwrap_or_default().1
    };
    let path = match (kind, take(&mut parameters, "lab")) {
        ("lab", id) if LABS.iter().any(|lab| lab.id == id && id != OWN) => format!("labs/{id}"),
        ("lab", _) => {
            return Err(Fault(
                line,
                format!("Name the lab, as in lab=sampling. There are {}.", LABS.map(|lab| lab.id)[..10].join(", ")),
            ));
        }
        _ => String::new(),
    };
    match Link::new(&path, parameters).page(&Document::default()) {
        Ok(document) if kind != "lab" && !matches!(document.source, Source::Example(_)) => {
            Err(Fault(line, "Name an example, as in data=treasury.".into()))
        }
        document => document.map_err(|message| Fault(line, message)),
    }
}

fn question(line: usize, body: &str, is_prediction: bool) -> Result<Part, Fault> {
    let (mut prompt, mut answers) = (Passage { line: line + 1, text: String::new() }, Vec::<Answer>::new());
    for (text, line) in body.lines().zip(line + 1..) {
        match (text.split_at_checked(2), answers.last_mut()) {
            (Some((sign @ ("+ " | "- "), text)), _) => {
                answers.push(Answer {
                    text: Passage { line, text: text.into() },
                    feedback: Passage { line: line + 1, text: String::new() },
                    is_right: sign == "+ ",
                });
            }
            (_, Some(answer)) => answer.feedback.text += &format!("{}\n", text.trim()),
            (_, None) => prompt.text += &format!("{text}\n"),
        }
    }
    if let Some(bare) = answers.iter().find(|answer| answer.feedback.text.trim().is_empty()) {
        return Err(Fault(bare.text.line, "This answer needs feedback, on the line below it.".into()));
    }
    if prompt.text.trim().is_empty()
        || answers.len() < 2
        || answers.iter().filter(|answer| answer.is_right).count() != 1
    {
        return Err(Fault(
            line,
            "A question needs its text, one answer that starts with +, and others that start with -.".into(),
        ));
    }
    Ok(Part::Question { prompt, answers, is_prediction })
}

impl Lesson {
    /// All that can be read, and every mistake.
    pub fn parse(text: &str) -> (Self, Vec<Fault>) {
        let (mut lesson, mut faults) = (Self::default(), Vec::new());
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if text.len() > MOST_BYTES || text.contains(['\0', '\u{fffd}']) {
            return (lesson, vec![Fault(1, "A lesson is a text file in UTF-8, of at most 200 kB.".into())]);
        }
        let line_at = |at: usize| 1 + text[..at].matches('\n').count();
        let passage = |from: usize, to: usize| Passage { line: line_at(from), text: text[from..to].into() };
        let start = text.len() - text.trim_start().len();
        let Some((title, rest)) = text[start..].strip_prefix("# ").and_then(|text| text.split_once('\n')) else {
            return (
                lesson,
                vec![Fault(line_at(start), "A lesson starts with its title, as in # Always plot.".into())],
            );
        };
        let (mut done, mut blocks) = (text.len() - rest.trim_start().len(), 0);
        let length = if text[done..].starts_with(['#', '`']) {
            0
        } else {
            text[done..].find("\n\n").unwrap_or(text.len() - done)
        };
        (lesson.title, lesson.summary) = (title.trim().into(), passage(done, done + length));
        done += length;
        for (event, range) in Parser::new(&text).into_offset_iter() {
            let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
            let (kind, name) = info.split_once(' ').map_or((&info[..], ""), |(kind, name)| (kind, name.trim()));
            let (line, fenced) = (line_at(range.start), text[range.clone()].trim_end());
            let body = fenced
                .split_once('\n')
                .and_then(|(_, body)| body.rsplit_once('\n'))
                .filter(|_| fenced.ends_with(['`', '~']));
            let is_taken = lesson
                .parts
                .iter()
                .any(|part| matches!(part, Part::View { name: own, .. } if own == name && !name.is_empty()));
            let part = match (kind, body) {
                ("analyse" | "quiz" | "prediction", _) => {
                    Err(Fault(line, "A block is analyze, model, lab, predict or question.".into()))
                }
                _ if !["analyze", "model", "lab", "predict", "question"].contains(&kind) || range.start < done => {
                    continue;
                }
                (_, None) => Err(Fault(line, "This block is empty, or never closed.".into())),
                _ if is_taken => Err(Fault(line, format!("Another block is already named {name}."))),
                ("predict" | "question", Some((body, _))) => question(line, body, kind == "predict"),
                (_, Some((body, _))) => view(kind, line, body).map(|document| Part::View {
                    line,
                    name: name.into(),
                    document: Box::new(document),
                    is_shown: kind != "model",
                }),
            };
            blocks += 1;
            if blocks > MOST_BLOCKS {
                return (Self::default(), vec![Fault(line, format!("A lesson may have {MOST_BLOCKS} blocks."))]);
            }
            lesson.parts.push(Part::Prose(passage(done, range.start)));
            done = range.end;
            match part {
                Ok(part) => lesson.parts.push(part),
                Err(fault) => faults.push(fault),
            }
        }
        lesson.parts.push(Part::Prose(passage(done, text.len())));
        // A section is one step when the lesson is presented.
        let sections = |part: Part| match part {
            Part::Prose(Passage { line, text }) => {
                let starts = Parser::new(&text)
                    .into_offset_iter()
                    .filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. })))
                    .map(|(_, range)| range.start);
                let cuts: Vec<usize> = std::iter::once(0).chain(starts).chain([text.len()]).collect();
                cuts.windows(2)
                    .map(|cut| {
                        Part::Prose(Passage {
                            line: line + text[..cut[0]].matches('\n').count(),
                            text: text[cut[0]..cut[1]].into(),
                        })
                    })
                    .collect()
            }
            other => vec![other],
        };
        lesson.parts = lesson.parts.drain(..).flat_map(sections).collect();
        lesson.parts.retain(|part| !matches!(part, Part::Prose(passage) if passage.text.trim().is_empty()));
        (lesson, faults)
    }
}

//! Markdown to HTML. Raw HTML stays text, nothing is fetched, and every link within the app must lead somewhere.

use super::mathematics::mathematics;
use super::{Fault, LESSONS, glossary};
use crate::document::{Document, Link, Route};
use crate::view::escaped;
use math_core::MathDisplay;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

fn leads_somewhere(address: &str) -> Result<(), String> {
    let link = Link::parse(address);
    let is_known = match link.path.split_once('/') {
        Some(("lessons", id)) => LESSONS.iter().any(|lesson| lesson.0 == id),
        Some(("labs", id)) => crate::labs::LABS.iter().any(|lab| lab.id == id),
        Some(("glossary", id)) => glossary::find(id).is_some(),
        Some(_) => false,
        None => link.route != Route::Start || link.path.is_empty(),
    };
    if is_known {
        link.document(&Document::default()).map(drop)
    } else {
        Err(format!("There is no page at {address}."))
    }
}

fn anchor(address: &str) -> Result<String, String> {
    match address.split_once(':') {
        Some(("glossary", id)) => {
            let entry = glossary::find(id).ok_or_else(|| format!("The glossary has no entry “{id}”."))?;
            Ok(format!("<a class=\"term\" href=\"#/glossary/{}\">", entry.id))
        }
        _ if address.starts_with("#/") => {
            leads_somewhere(address).map(|()| format!("<a href=\"{}\">", escaped(address)))
        }
        Some(("https" | "http", _)) => {
            Ok(format!("<a href=\"{}\" target=\"_blank\" rel=\"noreferrer\">", escaped(address)))
        }
        _ => Err(format!("A link starts with #/, glossary: or https://, and “{address}” does not.")),
    }
}

/// `line` is where the text starts in its file.
pub fn html(text: &str, line: usize, faults: &mut Vec<Fault>) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_SMART_PUNCTUATION;
    let events = Parser::new_ext(text, options).into_offset_iter().filter_map(|(event, range)| {
        let mut made = |markup: Result<String, String>| {
            let fault = |message| faults.push(Fault(line + text[..range.start].matches('\n').count(), message));
            Some(Event::InlineHtml(markup.map_err(fault).unwrap_or_default().into()))
        };
        match event {
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
            Event::Start(Tag::Link { dest_url, .. }) => made(anchor(&dest_url)),
            Event::InlineMath(latex) => made(mathematics(&latex, MathDisplay::Inline)),
            Event::DisplayMath(latex) => made(
                mathematics(&latex, MathDisplay::Block)
                    .map(|math| format!("<span class=\"display\" tabindex=\"0\">{math}</span>")),
            ),
            // The page has its own first heading.
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => made(Ok("<h2>".into())),
            Event::End(TagEnd::Heading(HeadingLevel::H1)) => made(Ok("</h2>".into())),
            other => Some(other),
        }
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

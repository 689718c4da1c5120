//! The Share part of the dialog: a link, its QR code, a snippet for a course page, and files to save.

use super::{Bundle, Stored};
use crate::document::scenes::{self, desk};
use crate::document::{FORMAT, FileId, Link, Settings};
use crate::numeric::display::{count, counted, listed, shortened};
use crate::view::{Block, Control, Export, Tone, escaped, strong};
use qrcodegen::{QrCode, QrCodeEcc};

/// Longer links get cut in mail and chat.
const MOST_CHARACTERS: usize = 30_000;
/// A denser code cannot be scanned from the back of a room.
const MOST_IN_CODE: usize = 1200;

/// Each different file that the view and the scenes use.
pub fn needed(settings: &Settings) -> Vec<FileId> {
    let mut files = Vec::new();
    for link in scenes::slides(settings).iter().map(|slide| slide.link).chain([settings.get(desk::VIEW)]) {
        files.extend(Link::parse(link).file().filter(|file| !files.contains(file)));
    }
    files
}

/// The address that restores a bundle, after the site's own.
pub fn linked(settings: &Settings, files: Vec<Stored>) -> Result<String, String> {
    let (bundle, view) = (Bundle::new(settings, files), settings.get(desk::VIEW));
    let link = if bundle.is_plain() {
        format!("{view}{}v={FORMAT}", if view.contains('?') { '&' } else { '?' })
    } else {
        format!("#/open?v={FORMAT}&work={}", bundle.text()?)
    };
    Some(link)
        .filter(|link| link.len() <= MOST_CHARACTERS)
        .ok_or_else(|| format!("A link may have {} characters, and this work needs more.", count(MOST_CHARACTERS)))
}

fn code(link: &str) -> Block {
    let Some(code) = QrCode::encode_text(link, QrCodeEcc::Low).ok().filter(|_| link.len() <= MOST_IN_CODE) else {
        return Block::Aside("This link is too long for a QR code that a room can scan. With the data hosted beside the app, it would be short.".into());
    };
    let cells =
        (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y))).filter(|&(x, y)| code.get_module(x, y));
    let (path, side): (String, _) = (cells.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect(), code.size() + 8);
    Block::Markup(format!(
        "<svg class=\"qr\" viewBox=\"-4 -4 {side} {side}\" role=\"img\" aria-label=\"QR code of the link\"><path d=\"{path}\"/></svg>"
    ))
}

/// What of the user's own the link holds.
fn contents(settings: &Settings, files: &[Stored]) -> Block {
    let slides = scenes::slides(settings);
    let has = |part: &str| {
        slides.iter().map(|slide| slide.link).chain([settings.get(desk::VIEW)]).any(|link| link.contains(part))
    };
    let mut own: Vec<String> = files.iter().map(|file| format!("all of {}", shortened(&file.0.name, 40))).collect();
    own.extend(
        [
            ("edits=", "the cells that you typed or moved"),
            ("cases=", "the cases that you typed for prediction"),
            ("note.", "your notes for the report"),
            ("lessons/own", "your lesson file"),
        ]
        .into_iter()
        .filter(|(part, _)| has(part))
        .map(|(_, what)| what.into()),
    );
    let scenes = if slides.is_empty() { String::new() } else { format!(", and {}", counted(slides.len(), "scene")) };
    match listed(own) {
        own if own.is_empty() => {
            Block::Text(format!("This link restores what is on screen{scenes}. It holds no data of yours."))
        }
        own => Block::Notice(
            Tone::Caution,
            format!(
                "{} {own}. Anyone who has the link can read it. It restores what is on screen{scenes}.",
                strong("This link contains your data:")
            ),
            Vec::new(),
        ),
    }
}

fn embedding(settings: &Settings, files: &[Stored]) -> Vec<Block> {
    let mut alone = settings.clone();
    alone.clear(scenes::SCENE);
    let wanted = needed(&alone);
    let files = files.iter().filter(|file| wanted.iter().any(|id| id.is(&file.0))).cloned().collect();
    let snippet = |link: String| {
        let (address, title) =
            (escaped(&format!("{}{link}&embed=yes", settings.get(desk::SITE))), escaped(settings.get(desk::TITLE)));
        format!(
            "<iframe src=\"{address}\" title=\"{title}\" width=\"100%\" height=\"640\" style=\"border: 0\" allowfullscreen></iframe>"
        )
    };
    linked(&alone, files).map(snippet).map_or_else(
        |message| vec![Block::Aside(message)],
        |snippet| {
            vec![
                Block::Code(shortened(&snippet, 400)),
                Block::Controls(vec![Control::Copy("Copy the snippet".into(), snippet)]),
            ]
        },
    )
}

pub fn blocks(settings: &Settings, files: Result<Vec<Stored>, String>) -> Vec<Block> {
    let site = settings.get(desk::SITE);
    let mut blocks = match files.and_then(|files| Ok((site.to_string() + &linked(settings, files.clone())?, files))) {
        Ok((link, files)) => {
            let mut left = vec![
                contents(settings, &files),
                Block::Code(shortened(&link, 300)),
                Block::Controls(vec![Control::Copy("Copy the link".into(), link.clone())]),
            ];
            left.extend(site.starts_with("file:").then(|| Block::Aside("The app is running from a file, so the link works only on this computer. Save one file for others.".into())));
            let embed = Block::folded(settings, "embed", "For a course page", || embedding(settings, &files));
            vec![Block::Columns(vec![left, vec![code(&link)]]), embed]
        }
        Err(message) => vec![Block::neutral(format!("{message} Save it as a file instead."))],
    };
    blocks.extend([
        Block::Heading("As a file".into()),
        Block::Controls(vec![Control::Save("Save a .leastwise file".into(), Export::Work), Control::Save("Save as one file".into(), Export::OneFile)]),
        Block::Aside("Both hold the view, the scenes and all their data. Open the first in Leastwise. The second has the app inside too, and opens by double-click with no network.".into()),
    ]);
    blocks
}

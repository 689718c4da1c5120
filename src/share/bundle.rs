//! A view, scenes and their data as one zip archive. docs/sharing.md gives the format.

use crate::document::key::LESSON;
use crate::document::scenes::{self, desk};
use crate::document::{Change, Document, FORMAT, FileId, Link, NEWER, Settings};
use crate::numeric::display::count;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use std::io::{Cursor, Read, Write};

const INDEX: &str = "work.json";
pub const MOST_SCENES: usize = 100;

/// A file and its content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stored(pub FileId, #[serde(with = "serde_bytes")] pub Vec<u8>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Scene {
    title: String,
    link: String,
    covered: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Entry {
    name: String,
    stamp: u64,
    hosted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Index {
    format: u32,
    view: String,
    scenes: Vec<Scene>,
    /// The content of the first is `data/0`.
    files: Vec<Entry>,
    lesson: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    index: Index,
    pub files: Vec<Stored>,
}

impl Bundle {
    /// Unpacked, a saved file may hold this many bytes.
    pub const MOST_BYTES: u64 = 200_000_000;

    /// From the settings of the dialog.
    pub fn new(settings: &Settings, files: Vec<Stored>) -> Self {
        let scene = |slide: scenes::Slide| Scene {
            title: slide.title.into(),
            link: slide.link.into(),
            covered: slide.is_covered,
        };
        let (view, scenes): (_, Vec<Scene>) =
            (settings.get(desk::VIEW), scenes::slides(settings).into_iter().map(scene).collect());
        let has_lesson = scenes
            .iter()
            .map(|scene| &scene.link[..])
            .chain([view])
            .any(|link| Link::parse(link).path == "lessons/own");
        let entries = files
            .iter()
            .map(|Stored(id, _)| Entry { name: id.name.clone(), stamp: id.stamp, hosted: id.is_hosted })
            .collect();
        Self {
            index: Index {
                format: FORMAT,
                view: view.into(),
                scenes,
                files: entries,
                lesson: has_lesson.then(|| settings.get(LESSON).into()),
            },
            files,
        }
    }

    /// Whether it is only an address.
    pub fn is_plain(&self) -> bool {
        self.files.is_empty() && self.index.scenes.is_empty() && self.index.lesson.is_none()
    }

    /// What makes the dialog's settings hold this, and the page go to its view. With no scenes, those in place stay.
    pub fn changes(&self) -> Vec<Change> {
        let Index { view, scenes, lesson, .. } = &self.index;
        let mut changes = Vec::new();
        if !scenes.is_empty() {
            let ids: Vec<String> = (1..=scenes.len()).map(|id| id.to_string()).collect();
            changes.extend([Change::Clear(scenes::SCENE.into()), Change::set(scenes::ORDER, ids.join(","))]);
            for (id, Scene { title, link, covered }) in ids.iter().zip(scenes) {
                let parts = [("title", &title[..]), ("link", link), ("covered", if *covered { "yes" } else { "" })];
                changes.extend(parts.map(|(part, value)| Change::set(&scenes::key(id, part), value)));
            }
        }
        changes.extend(lesson.iter().flat_map(|text| [Change::Clear("kept.own.".into()), Change::set(LESSON, text)]));
        changes.into_iter().chain([Change::set(desk::WITH, view), Change::set(desk::DO, desk::OPEN)]).collect()
    }

    pub fn pack(&self) -> Result<Vec<u8>, String> {
        let write = || -> Result<Vec<u8>, Box<dyn std::error::Error>> {
            let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
            let options = zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated);
            archive.start_file(INDEX, options)?;
            archive.write_all(&serde_json::to_vec(&self.index)?)?;
            for (at, Stored(_, bytes)) in self.files.iter().enumerate() {
                archive.start_file(
                    format!("data/{at}"),
                    options.compression_level(Some(if bytes.len() > 1_000_000 { 1 } else { 9 })),
                )?;
                archive.write_all(bytes)?;
            }
            Ok(archive.finish()?.into_inner())
        };
        write().map_err(|error| format!("The work could not be packed: {error}"))
    }

    /// `what` is "link" or "file", and `room` the most that it may unpack to.
    pub fn unpack(bytes: &[u8], what: &str, mut room: u64) -> Result<Self, String> {
        let damaged = || format!("This {what} is damaged or cut short, so it was not opened. Your work is as it was.");
        let oversized = format!(
            "This {what} unpacks to more than {} MB, the limit, so it was not opened.",
            count((room / 1_000_000) as usize)
        );
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
        let mut read = |name: &str| {
            let (mut content, entry) = (Vec::new(), archive.by_name(name).map_err(|_| damaged())?);
            room = room.checked_sub(entry.size()).ok_or(oversized.clone())?;
            let size = entry.size();
            entry
                .take(size + 1)
                .read_to_end(&mut content)
                .ok()
                .filter(|&read| read as u64 == size)
                .ok_or_else(damaged)?;
            Ok::<_, String>(content)
        };
        let index: serde_json::Value = serde_json::from_slice(&read(INDEX)?).map_err(|_| damaged())?;
        if index["format"].as_u64().ok_or_else(damaged)? > FORMAT.into() {
            return Err(format!("This {what} {NEWER}"));
        }
        let index: Index = serde_json::from_value(index).map_err(|_| damaged())?;
        if index.scenes.len() > MOST_SCENES || index.files.len() > MOST_SCENES + 1 {
            return Err(format!("This {what} has more than {MOST_SCENES} scenes, the limit, so it was not opened."));
        }
        for link in index.scenes.iter().map(|scene| &scene.link).chain([&index.view]) {
            Link::parse(link.strip_prefix("#/").ok_or_else(damaged)?).document(&Document::default())?;
        }
        let stored = |(at, Entry { name, stamp, hosted }): (usize, &Entry)| {
            let bytes = read(&format!("data/{at}"))?;
            Ok(Stored(
                FileId { name: name.clone(), size: bytes.len() as u64, stamp: *stamp, is_hosted: *hosted, serial: 0 },
                bytes,
            ))
        };
        Ok(Self { files: index.files.iter().enumerate().map(stored).collect::<Result<_, String>>()?, index })
    }

    /// As text that needs no escaping in an address or a page.
    pub fn text(&self) -> Result<String, String> {
        Ok(URL_SAFE_NO_PAD.encode(self.pack()?))
    }

    pub fn of_text(text: &str, what: &str, room: u64) -> Result<Self, String> {
        Self::unpack(&URL_SAFE_NO_PAD.decode(text.trim()).unwrap_or_default(), what, room)
    }
}

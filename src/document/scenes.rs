//! A lecture's scenes, as settings: `scene.order` lists their numbers, and `scene.3.link` is the third one's address.

use super::Settings;

pub const SCENE: &str = "scene.";
pub const ORDER: &str = "scene.order";

#[derive(Clone, Debug, PartialEq)]
pub struct Slide<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub link: &'a str,
    /// Whether its results are hidden at first.
    pub is_covered: bool,
}

pub fn key(id: &str, part: &str) -> String {
    format!("{SCENE}{id}.{part}")
}

pub fn slides(settings: &Settings) -> Vec<Slide<'_>> {
    let slide = |id| {
        let [title, link, covered] = ["title", "link", "covered"].map(|part| settings.get(&key(id, part)));
        (!link.is_empty()).then_some(Slide { id, title, link, is_covered: !covered.is_empty() })
    };
    settings.get(ORDER).split(',').filter_map(slide).collect()
}

/// The settings through which the page and the engine work the dialog for sharing, scenes and recent work.
pub mod desk {
    /// The address and the title of what is on screen, and the address of the app.
    pub const VIEW: &str = "view";
    pub const TITLE: &str = "title";
    pub const SITE: &str = "site";
    /// Followed by a record's name: its text. A record is an address with [`VIEW`] or scenes, and [`TIME`].
    pub const RECENT: &str = "recent.";
    /// In milliseconds.
    pub const TIME: &str = "time";
    /// What the page is to do, and with what.
    pub const DO: &str = "do";
    pub const WITH: &str = "with";
    /// Go to an address, with the scenes as a new lecture.
    pub const OPEN: &str = "open";
    /// Go to the scene at a place in the order, for editing or for the hall.
    pub const VISIT: &str = "visit";
    pub const PRESENT: &str = "present";
    /// Delete one record, or with none named, all that the browser keeps.
    pub const FORGET: &str = "forget";
}

//! The number being explained.

use super::Session;
use super::remote;
use leastwise::document::{Change, key};
use leastwise::engine::{Ask, Reply};
use leastwise::view::Figure;
use leptos::prelude::*;

impl Session {
    /// A number `inside` the explanation adds to the trail that Back retraces; any other starts a new one.
    pub fn explain(self, figure: Figure, inside: bool) {
        if self.trail.read_untracked().last() != Some(&figure) {
            self.trail.update(|trail| {
                trail.truncate(if inside { trail.len() } else { 0 });
                trail.push(figure);
            });
            self.ask_why();
        }
    }

    /// Goes back this many steps. Past the first, the explanation closes.
    pub fn retrace(self, steps: usize) {
        self.trail.update(|trail| trail.truncate(trail.len().saturating_sub(steps)));
        self.ask_why();
    }

    /// The address of the view, with its explanation if one is open, and the card to scroll to.
    pub fn link(self, card: String) -> String {
        let why = Change::set(key::WHY, &self.work.read_value().explained);
        self.page.read().document.with([why, Change::set(key::FOCUS, card)]).link()
    }

    pub(super) fn ask_why(self) {
        if let Some(id) = self.work.write_value().why.take() {
            remote::cancel(id);
            self.hide_progress();
        }
        let Some(figure) = self.trail.read_untracked().last().cloned() else {
            self.work.write_value().explained.clear();
            return self.explanation.set(Default::default());
        };
        let show = move |reply| match reply {
            Reply::Why(title, blocks, explained) => {
                self.work.write_value().explained = explained;
                self.explanation.set((title, blocks));
            }
            Reply::Refused(message) => self.refusal.set(Some(message)),
            _ => unreachable!("an explanation was asked for"),
        };
        let id = self.send(self.request(Ask::Why(figure)), show);
        self.work.write_value().why = Some(id);
    }
}

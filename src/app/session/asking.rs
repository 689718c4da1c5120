//! Keeps the answer on screen in step with the document.

use super::remote::{self, Heard};
use super::{Session, local};
use leastwise::document::{Change, Document, Source, Tab, key};
use leastwise::engine::{Ask, Page, Reply, Request};
use leptos::prelude::*;
use std::time::Duration;

/// On large data, findings wait this long in case the model is about to change again.
const FINDINGS_DELAY: Duration = Duration::from_millis(400);
/// Time for the first frames to reach the screen.
const WORKER_DELAY: Duration = Duration::from_millis(80);

const FRAME: Duration = Duration::from_millis(35);

#[derive(Default)]
pub struct Work {
    ask: Ask,
    /// The document that the history leads up to.
    pub recorded: Document,
    pub gesture: Option<String>,
    pub new_data: bool,
    corner: (usize, usize),
    /// The job for the page, and its document.
    running: Option<(u32, Document)>,
    /// Something changed after that job was sent.
    outdated: bool,
    findings: Option<u32>,
    pub why: Option<u32>,
    /// What a link needs to open the explanation on screen.
    pub explained: String,
    pub exports: Vec<u32>,
    /// The last formula that was fitted to this data, and the one before it.
    fitted: [String; 2],
}

impl Work {
    pub fn new(ask: Ask) -> Self {
        Self { ask, ..Self::default() }
    }
}

impl Session {
    pub fn request(self, ask: Ask) -> Request {
        let (document, dragging, selected) =
            (self.document.get_untracked(), self.dragging.get_untracked(), self.selected.get_untracked());
        self.work.with_value(|work| Request {
            document,
            ask,
            new_data: work.new_data,
            dragging,
            selected,
            corner: work.corner,
        })
    }

    pub fn send(self, request: Request, done: impl Fn(Reply) + 'static) -> u32 {
        let (files, shows_progress) =
            (self.files.read_value().iter().map(|(_, file)| file).collect(), !matches!(request.ask, Ask::Findings(_)));
        remote::ask(request, &files, move |heard| match heard {
            // A view inside a lesson may be gone by now.
            _ if self.busy.is_disposed() => {}
            Heard::Progress(_, None) if self.progress.read_untracked().is_some() => {}
            Heard::Progress(task, share) if shows_progress => self.progress.set(Some((task, share))),
            Heard::Progress(..) => {}
            Heard::Done(reply) => {
                if shows_progress {
                    self.hide_progress();
                }
                done(reply)
            }
        })
    }

    pub(super) fn hide_progress(self) {
        if self.progress.read_untracked().is_some() {
            self.progress.set(None);
        }
    }

    pub(super) fn ask(self) {
        let request = self.request(self.work.read_value().ask.clone());
        if request.document.source == Source::None && request.ask != Ask::Other {
            return self.settle();
        }
        self.busy.set(true);
        let mut work = self.work.write_value();
        work.findings.take().into_iter().chain(work.why.take()).for_each(remote::cancel);
        if let Some((id, running)) = &work.running {
            // A file being read is still needed, and a drag or a slider must show some of its steps. Other jobs give way.
            let is_reading = running.source != self.page.read_untracked().document.source;
            let is_sliding = work.gesture.as_deref().is_some_and(|gesture| gesture != super::OPENING)
                && request.ask == Ask::Other
                && self
                    .progress
                    .read_untracked()
                    .as_ref()
                    .and_then(|(_, share)| *share)
                    .is_none_or(|share| share > 0.1);
            if running.source == request.document.source
                && (is_reading || is_sliding || running.edits != request.document.edits)
            {
                work.outdated = true;
                return;
            }
            remote::cancel(*id);
        }
        (work.running, work.outdated) = (None, false);
        if request.ask == Ask::Teaser || (request.is_for_fit() && !remote::is_ready()) {
            if request.document.example().is_some_and(|example| local::must_fetch(example, move || self.ask())) {
                return;
            }
            if let Some(reply) = local::answer(&request) {
                drop(work);
                // After the first paint, so that loading the worker does not hold it up.
                request_animation_frame(|| set_timeout(remote::start, WORKER_DELAY));
                return self.receive(reply);
            }
        }
        let document = request.document.clone();
        work.running = Some((self.send(request, move |reply| self.receive(reply)), document));
    }

    fn receive(self, reply: Reply) {
        self.work.write_value().running = None;
        match reply {
            Reply::Page(page) => self.show(*page),
            Reply::Refused(message) => {
                self.go_back();
                self.refuse(message);
            }
            _ => unreachable!("a page was asked for"),
        }
    }

    fn show(self, mut page: Page) {
        let (document, large) = (page.document.clone(), page.large);
        let (same_data, same_tab) = self.page.with_untracked(|old| {
            (old.document.source == document.source, old.document.settings.tab() == document.settings.tab())
        });
        let outdated = {
            let mut work = self.work.write_value();
            self.history.write().record(&work.recorded, &document, work.gesture.as_deref());
            work.recorded = document.clone();
            work.new_data &= work.outdated;
            if page.problem.is_none() && (work.fitted[0] != document.formula() || !same_data) {
                work.fitted =
                    [document.formula().into(), if same_data { work.fitted[0].clone() } else { String::new() }];
            }
            work.outdated
        };
        if !same_data {
            self.selected.set(Vec::new());
            self.hovered.set(None);
        }
        if !same_data || !same_tab {
            self.trail.set(Vec::new());
        }
        if let Some(figure) = page.explained.take() {
            self.trail.set(vec![figure]);
        }
        if large || !same_data || !same_tab {
            self.findings.set(Vec::new());
        }
        let (cards, then) = (page.cards.take(), std::mem::take(&mut page.then));
        let has_findings =
            cards.is_some() && document.settings.tab() == Tab::Fit && self.work.read_value().ask == Ask::Page;
        self.stale.set(cards.is_none());
        if cards.is_some() || !same_data || !same_tab {
            self.cards.set(cards.unwrap_or_default());
        }
        self.page.set(page);
        if outdated {
            return self.ask();
        }
        self.document.set(document);
        if !then.is_empty() {
            return self.animate(then);
        }
        self.settle();
        self.ask_why();
        if has_findings && !self.dragging.get_untracked() {
            let revision = self.revision.get_untracked();
            let delay = if large {
                FINDINGS_DELAY
            } else if remote::is_ready() {
                Duration::ZERO
            } else {
                WORKER_DELAY
            };
            request_animation_frame(move || set_timeout(move || self.find(revision), delay));
        }
    }

    /// Goes on to the next frame, unless the user changes something first. With reduced motion, it goes to the end.
    fn animate(self, then: Vec<Change>) {
        let shown = self.document.get_untracked();
        let is_still = window()
            .match_media("(prefers-reduced-motion: reduce)")
            .ok()
            .flatten()
            .is_some_and(|query| query.matches());
        set_timeout(
            move || {
                if self.document.try_get_untracked() == Some(shown) {
                    self.change(if is_still { vec![Change::Clear(key::PILE.into())] } else { then })
                }
            },
            FRAME,
        );
    }

    fn find(self, revision: u32) {
        if self.revision.get_untracked() == revision && !self.busy.get_untracked() {
            let was = self.work.read_value().fitted[1].clone();
            let show =
                move |reply| self.findings.set(if let Reply::Findings(blocks) = reply { blocks } else { Vec::new() });
            let id = self.send(self.request(Ask::Findings(was)), show);
            self.work.write_value().findings = Some(id);
        }
    }

    /// Drops what was asked since the last answer.
    fn go_back(self) {
        let shown = self.page.read_untracked().document.clone();
        self.work.update_value(|work| (work.recorded, work.new_data, work.outdated) = (shown.clone(), false, false));
        self.document.set(shown);
    }

    pub fn cancel(self) {
        self.work.update_value(|work| {
            let running = work.running.take().map(|(id, _)| id);
            running.into_iter().chain(work.why.take()).chain(work.exports.drain(..)).for_each(remote::cancel)
        });
        self.go_back();
        self.settle();
    }

    /// Ends a drag, and asks for the fit at full precision.
    pub fn release(self) {
        let gesture = self.work.read_value().gesture.clone();
        self.dragging.set(false);
        self.go(self.document.get_untracked(), gesture.as_deref());
    }

    /// Asks for the part of the sheet that starts at this row and column.
    pub fn scroll_to(self, corner: (usize, usize)) {
        if std::mem::replace(&mut self.work.write_value().corner, corner) != corner {
            self.ask();
        }
    }
}

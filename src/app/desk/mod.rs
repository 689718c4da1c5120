//! What lasts beyond one view: scenes, saved work, and the dialog for them. The engine makes the dialog's content.

mod autosave;
mod present;

pub use present::bar;

use crate::look::Look;
use crate::reactive::Shared;
use crate::session::{Session, files, kept};
use crate::{cards, pages};
use leastwise::document::scenes::{self, desk};
use leastwise::document::{Change, Link, Route, key};
use leastwise::engine::{Ask, Reply};
use leastwise::share::Stored;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

#[derive(Clone, Copy)]
pub struct Desk {
    /// Its settings hold the scenes.
    own: Session,
    analyze: Session,
    guest: Session,
    pub route: Shared<Route>,
    look: Look,
    is_open: Shared<bool>,
    /// The id of the scene last shown, and the card of a lesson that is being presented.
    scene: Shared<String>,
    step: Shared<usize>,
    /// The names under which the analysis and the scenes are being saved.
    records: StoredValue<[String; 2]>,
}

/// Without a step in the browser's history.
fn go_to(link: &str) {
    let (link, here) = (format!("#/{}", link.trim_start_matches(['#', '/'])), window().location());
    if here.hash().as_ref() == Ok(&link) {
        _ = web_sys::Event::new("hashchange").map(|event| window().dispatch_event(&event));
    } else {
        _ = here.replace(&link);
    }
}

/// The card that the reader has scrolled down to; empty at the top of a page.
fn card_in_view() -> String {
    let middle =
        |size: Result<wasm_bindgen::JsValue, _>| size.ok().and_then(|size| size.as_f64()).unwrap_or(0.0) as f32 / 2.0;
    let element = document().element_from_point(middle(window().inner_width()), middle(window().inner_height()));
    let card = element
        .filter(|_| window().scroll_y().is_ok_and(|y| y > 300.0))
        .and_then(|own| own.closest("[data-card]").ok()?);
    card.and_then(|card| card.get_attribute("data-card")).unwrap_or_default()
}

impl Desk {
    pub fn new(analyze: Session, guest: Session, look: Look) -> Self {
        let (own, route) = (analyze.beside(Ask::Other), Shared::new(Route::Start));
        let desk = Self {
            own,
            analyze,
            guest,
            route,
            look,
            is_open: Shared::new(false),
            scene: Default::default(),
            step: Shared::new(0),
            records: StoredValue::new(Default::default()),
        };
        desk.save_as_it_changes();
        desk.follow_keys();
        Effect::new(move || {
            let [order, with] = [desk::DO, desk::WITH].map(|key| own.document.read().settings.get(key).to_string());
            if !order.is_empty() {
                untrack(|| desk.obey(&order, with));
            }
        });
        desk
    }

    fn obey(self, order: &str, with: String) {
        self.own.change([Change::set(desk::DO, ""), Change::Clear(format!("{}{with}", desk::RECENT))]);
        self.is_open.set(order == desk::FORGET);
        match order {
            desk::OPEN => {
                self.records.write_value()[1].clear();
                if window().location().hash().as_ref() != Ok(&with) {
                    self.scene.set(String::new());
                }
                go_to(&with);
            }
            desk::FORGET => spawn_local(autosave::forget(with)),
            _ => {
                self.look.presenting.set(order == desk::PRESENT || self.look.presenting.get());
                self.show_scene(with.parse().unwrap_or(0));
            }
        }
    }

    /// The session whose page is on screen.
    pub fn in_view(self) -> Session {
        if self.route.get() == Route::Page { self.guest } else { self.analyze }
    }

    /// Opens the dialog at one of its parts.
    pub fn show(self, part: &'static str) {
        let here = window().location();
        let view = if matches!(self.route.get(), Route::Analyze | Route::Page) {
            self.in_view().link(card_in_view())
        } else {
            format!("#/{}", Link::parse(&here.hash().unwrap_or_default()).path)
        };
        let (title, site) = (document().title().replace(" · Leastwise", ""), here.href().unwrap_or_default());
        let mut document = self.own.document.get();
        let settings = &mut document.settings;
        [desk::RECENT, key::KEPT, key::OPEN].into_iter().for_each(|prefix| settings.clear(prefix));
        kept::recall(settings);
        let time = js_sys::Date::now().to_string();
        [
            (key::PATH, part),
            (desk::VIEW, &view),
            (desk::TITLE, &title),
            (desk::SITE, site.split('#').next().unwrap_or_default()),
            (desk::TIME, &time),
        ]
        .into_iter()
        .for_each(|(key, value)| settings.set(key, value));
        self.own.cards.set(Vec::new());
        spawn_local(async move {
            for file in leastwise::share::needed(&document.settings) {
                self.own.find_file(&file).await;
            }
            for (name, text) in autosave::records().await {
                document.settings.set(&format!("{}{name}", desk::RECENT), &text);
            }
            self.own.go(document, Some(crate::session::OPENING));
            self.is_open.set(true);
        });
    }

    /// Saved work, from a link, a file, or inside the app itself. If it `goes`, its view and its scenes take over.
    pub fn unpack(self, ask: Ask, goes: bool) {
        self.analyze.busy.set(true);
        let open = move |reply| match reply {
            Reply::Opened(changes, stored) => {
                for Stored(id, bytes) in stored {
                    files::made(&id, &js_sys::Uint8Array::from(&bytes[..])).map(|file| self.own.add_file(id, file));
                }
                // After a reload, the one file has only to supply its data again.
                let has_scenes = !scenes::slides(&self.own.document.read_untracked().settings).is_empty();
                let here = Change::set(desk::WITH, window().location().hash().unwrap_or_default());
                let changes = changes
                    .into_iter()
                    .filter(|change| goes || !has_scenes || *change == Change::set(desk::DO, desk::OPEN));
                self.own.change(
                    std::iter::once(Change::set(key::PATH, "desk/scenes"))
                        .chain(changes)
                        .chain((!goes).then_some(here)),
                );
            }
            Reply::Refused(message) => {
                self.route.set(Route::Analyze);
                self.analyze.refuse(message);
            }
            _ => unreachable!("saved work was asked for"),
        };
        self.own.send(self.own.request(ask), open);
    }

    pub fn dialog(self) -> AnyView {
        let node = NodeRef::<leptos::html::Dialog>::new();
        Effect::new(move |_| match (node.get(), self.is_open.get()) {
            (Some(dialog), true) => drop(dialog.show_modal()),
            (Some(dialog), false) => dialog.close(),
            (None, _) => {}
        });
        let content = move || {
            provide_context(self.own);
            self.is_open.get().then(|| (cards::cards(), pages::refusal(), pages::progress()))
        };
        view! {
            <dialog class="desk" aria-label="Share, scenes and recent work" node_ref=node on:close=move |_| self.is_open.set(false)>
                <button class="close" on:click=move |_| self.is_open.set(false)>"Close"</button>
                <div class="work">{content}</div>
            </dialog>
        }
        .into_any()
    }
}

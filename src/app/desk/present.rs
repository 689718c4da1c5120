//! Stepping through scenes, and through a lesson's cards, by key, clicker or the bar at the foot of the screen.

use super::{Desk, go_to};
use crate::browser::is_within;
use leastwise::document::scenes::slides;
use leastwise::document::{Route, key};
use leptos::ev;
use leptos::prelude::*;

impl Desk {
    /// Where the scene last shown stands in the order now.
    fn place(self) -> Option<usize> {
        slides(&self.own.document.read().settings).iter().position(|slide| *self.scene.read() == slide.id)
    }

    pub(super) fn show_scene(self, at: usize) {
        let scene = self.own.document.with_untracked(|own| {
            slides(&own.settings).get(at).map(|slide| (slide.id.to_string(), slide.link.to_string(), slide.is_covered))
        });
        if let Some((id, link, is_covered)) = scene {
            self.scene.set(id);
            self.step.set(0);
            self.look.covered.set(is_covered && self.look.presenting.get_untracked());
            // A scene keeps the notation that it was saved in, and not the one in force.
            go_to(&link.replacen("analyze?", "analyze?notation=&k=&", 1));
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    }

    /// How many steps the lesson on screen has so far; 0 for any other page.
    fn steps(self) -> usize {
        let is_lesson = self.route.get() == Route::Page
            && self.guest.page.read().document.settings.get(key::PATH).starts_with("lessons/");
        if is_lesson { self.guest.cards.read().len() } else { 0 }
    }

    /// The step in view, of those that there are now.
    fn shown_step(self) -> usize {
        self.step.get().min(self.steps().saturating_sub(1))
    }

    fn advance(self) {
        let awaits_guess =
            self.steps() > 0 && self.guest.cards.read().last().is_some_and(|card| card.id.starts_with("question"));
        match self.step.get() + 1 {
            _ if self.look.covered.get() => self.look.covered.set(false),
            next if next < self.steps() => self.step.set(next),
            _ if awaits_guess && self.place().is_none() => {}
            _ => self.show_scene(self.place().map_or(0, |at| at + 1)),
        }
    }

    fn retreat(self) {
        match (self.shown_step(), self.place()) {
            (step @ 1.., _) => self.step.set(step - 1),
            (_, Some(at @ 1..)) => self.show_scene(at - 1),
            _ => {}
        }
    }

    pub fn toggle_presenting(self) {
        self.look.presenting.set(!self.look.presenting.get());
        self.look.covered.set(false);
    }

    pub(super) fn follow_keys(self) {
        window_event_listener(ev::keydown, move |event| {
            let is_free = !event.default_prevented() && !is_within(&event, "input, textarea, select, [role=grid]");
            let is_on = self.look.presenting.get()
                && !self.is_open.get()
                && !event.ctrl_key()
                && !event.meta_key()
                && !event.alt_key();
            match event.key().as_str() {
                "F2" if !is_within(&event, "[role=grid]") => self.toggle_presenting(),
                "PageDown" if is_on => self.advance(),
                "PageUp" if is_on => self.retreat(),
                "ArrowRight" if is_on && is_free => self.advance(),
                "ArrowLeft" if is_on && is_free => self.retreat(),
                "c" | "C" | "." if is_on && is_free => self.look.covered.set(!self.look.covered.get()),
                _ => return,
            }
            event.prevent_default();
        });
        Effect::new(move |path: Option<String>| {
            let now = self.guest.page.read().document.settings.get(key::PATH).to_string();
            if path.as_ref() != Some(&now) {
                self.step.set(0);
            }
            now
        });
    }
}

pub fn bar(desk: Desk) -> AnyView {
    let place = move || {
        let own = desk.own.document.read();
        let (slides, steps) = (slides(&own.settings), desk.steps());
        let scene =
            desk.place().and_then(|at| Some(format!("{} of {} · {}", at + 1, slides.len(), slides.get(at)?.title)));
        let step = (steps > 0).then(|| format!("Step {}", desk.shown_step() + 1));
        scene.into_iter().chain(step).collect::<Vec<_>>().join(" · ")
    };
    let one_step = move || {
        // Prose that follows a live view is about it, so the view stays, below the prose.
        let (cards, step) = ("[data-presenting] [data-path^=\"lessons/\"] > .cards > .card", desk.shown_step() + 1);
        format!(
            "{cards}:not(:nth-of-type({step}), [data-card^=live]:has(+ [data-card^=prose]:nth-of-type({step}))) {{ display: none; }}
            {cards}:nth-of-type({step}) {{ order: -1; }}"
        )
    };
    view! {
        <style>{one_step}</style>
        <nav class="stage" aria-label="Presentation">
            <strong aria-live="polite">{place}</strong>
            <button on:click=move |_| desk.retreat()>"Previous"</button>
            <button on:click=move |_| desk.advance()>"Next"</button>
            <button on:click=move |_| desk.look.covered.set(!desk.look.covered.get())>{move || if desk.look.covered.get() { "Reveal" } else { "Cover" }}</button>
            <button on:click=move |_| desk.show("desk/scenes")>"Scenes"</button>
            <button on:click=move |_| desk.toggle_presenting()>"End"</button>
        </nav>
    }
    .into_any()
}

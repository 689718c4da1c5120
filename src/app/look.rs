//! Light and dark, the projector, and the style sheet's colours for the canvases.

use crate::reactive::{Lasting, Shared};
use leastwise::plot::Palette;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::EventTarget;

#[derive(Clone, Copy)]
pub struct Look {
    pub dark: Shared<bool>,
    pub presenting: Shared<bool>,
    /// Results are hidden until the class has guessed.
    pub covered: Shared<bool>,
    /// Inside another page, with no frame of its own.
    pub is_embedded: bool,
    /// That work is not being saved; empty once that has been read.
    pub warning: Shared<Option<&'static str>>,
    pub palette: Lasting<Memo<Palette>>,
    /// Changes when text or pixels must be drawn again.
    pub sharpness: Shared<()>,
}

fn listen(target: &EventTarget, event: &str, action: impl Fn() + 'static) {
    _ = target
        .add_event_listener_with_callback(event, Closure::<dyn Fn()>::new(action).into_js_value().unchecked_ref());
}

/// An attribute for the style sheets.
fn mark(name: &str, is_on: bool) {
    _ = document().document_element().map(|root| root.toggle_attribute_with_force(name, is_on));
}

/// Puts the theme in force and reads its colours.
fn themed(dark: bool) -> Option<Palette> {
    let root = document().document_element()?;
    root.set_attribute("data-theme", if dark { "dark" } else { "light" }).ok()?;
    let style = window().get_computed_style(&root).ok()??;
    let colour = |name: &str| Palette::colour(&style.get_property_value(&format!("--{name}")).unwrap_or_default());
    Some(Palette::of(colour, style.get_property_value("font-family").ok()?, 1.0))
}

impl Look {
    pub fn provide() -> Self {
        let (dark, sharpness) = (Shared::new(false), Shared::new(()));
        if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
            dark.set(query.matches());
            listen(&query.clone(), "change", move || dark.set(query.matches()));
        }
        listen(&document().fonts(), "loadingdone", move || sharpness.notify());
        listen(&window(), "resize", move || sharpness.notify());
        let (presenting, covered) = (Shared::new(false), Shared::new(false));
        let is_embedded =
            leastwise::document::Link::parse(&window().location().hash().unwrap_or_default()).get("embed").is_some();
        mark("data-embedded", is_embedded);
        Effect::new(move || mark("data-covered", covered.get()));
        let palette = Memo::new(move |_| {
            mark("data-presenting", presenting.get());
            themed(dark.get()).expect("the page has a style")
        });
        Effect::new(move || palette.with(|_| ()));
        let look = Self {
            dark,
            presenting,
            covered,
            is_embedded,
            warning: Shared::new(None),
            palette: Lasting(palette),
            sharpness,
        };
        provide_context(look);
        look
    }
}

//! Small adapters for the browser's own interfaces.

use js_sys::Array;
use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, File, HtmlAnchorElement, ResizeObserver, Url};

pub fn text_file(name: &str, text: &str) -> File {
    File::new_with_str_sequence(&Array::of1(&text.into()), name).expect("text makes a file")
}

pub fn download(name: &str, text: &str) -> Result<(), JsValue> {
    let address = Url::create_object_url_with_blob(&text_file(name, text))?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    set_timeout(move || _ = Url::revoke_object_url(&address), Duration::from_secs(60));
    Ok(())
}

/// Whether the event happened in, or inside, an element that matches.
pub fn is_within(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

pub fn has_focus(element: &Element) -> bool {
    document().active_element().as_ref() == Some(element)
}

/// An element's inner size in pixels, kept up to date.
pub fn size_of(node: NodeRef<leptos::html::Div>) -> RwSignal<(f64, f64)> {
    let size = RwSignal::new((0.0, 0.0));
    let measure = move || {
        let Some(element) = node.try_get_untracked().flatten() else { return };
        let measured = (element.client_width().into(), element.client_height().into());
        size.maybe_update(|size| std::mem::replace(size, measured) != measured);
    };
    let callback = Closure::<dyn Fn()>::new(measure).into_js_value();
    let observer = ResizeObserver::new(callback.unchecked_ref()).expect("the browser has ResizeObserver");
    let observer = StoredValue::new_local(observer);
    node.on_load(move |element| _ = observer.try_with_value(|observer| observer.observe(&element)));
    on_cleanup(move || _ = observer.try_with_value(ResizeObserver::disconnect));
    size
}

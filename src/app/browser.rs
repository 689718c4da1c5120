//! Small adapters for the browser's own interfaces.

use js_sys::Array;
use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, Element, Event, File, HtmlAnchorElement, HtmlCanvasElement,
    HtmlDocument, HtmlImageElement, ResizeObserver, ResizeObserverEntry, Url,
};

pub fn text_file(name: &str, text: &str) -> File {
    File::new_with_str_sequence(&Array::of1(&text.into()), name).expect("text makes a file")
}

/// An address for bytes, which lasts a minute.
fn address_of(bytes: &[u8], kind: &str) -> Option<String> {
    let options = BlobPropertyBag::new();
    options.set_type(kind);
    let blob =
        Blob::new_with_u8_array_sequence_and_options(&Array::of1(&js_sys::Uint8Array::from(bytes)), &options).ok()?;
    let address = Url::create_object_url_with_blob(&blob).ok()?;
    let expiring = address.clone();
    set_timeout(move || _ = Url::revoke_object_url(&expiring), Duration::from_secs(60));
    Some(address)
}

fn save(name: &str, address: &str) -> Option<()> {
    let link: HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
    link.set_href(address);
    link.set_download(name);
    link.click();
    Some(())
}

pub fn download(name: &str, bytes: &[u8]) -> Option<()> {
    save(name, &address_of(bytes, "application/octet-stream")?)
}

/// Draws an SVG at three times its size, which is sharp in print.
pub fn download_as_png(name: String, svg: &[u8]) -> Option<()> {
    let (image, canvas): (_, HtmlCanvasElement) =
        (HtmlImageElement::new().ok()?, document().create_element("canvas").ok()?.unchecked_into());
    image.set_src(&address_of(svg, "image/svg+xml")?);
    let loaded = image.clone();
    let draw = move || {
        canvas.set_width(3 * loaded.width());
        canvas.set_height(3 * loaded.height());
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context
            .draw_image_with_html_image_element_and_dw_and_dh(
                &loaded,
                0.0,
                0.0,
                canvas.width().into(),
                canvas.height().into(),
            )
            .ok()?;
        save(&name.replace(".svg", ".png"), &canvas.to_data_url().ok()?)
    };
    image.set_onload(Some(Closure::once_into_js(move || _ = draw()).unchecked_ref()));
    Some(())
}

/// Copies HTML, and the plain text that follows it after a NUL. Unlike the newer interface, this works over plain HTTP.
pub fn copy(both: &str) -> Option<()> {
    let (html, text) = both.split_once('\0').map(|(html, text)| (html.to_string(), text.to_string()))?;
    let listener = window_event_listener(leptos::ev::copy, move |event| {
        event.clipboard_data().map(|data| data.set_data("text/html", &html).and(data.set_data("text/plain", &text)));
        event.prevent_default();
    });
    let is_done = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    listener.remove();
    is_done.ok()?.then_some(())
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
    // Asking the element itself would lay the page out again for each plot.
    let measure = move |entries: Array| {
        let inner = entries.get(0).unchecked_into::<ResizeObserverEntry>().content_rect();
        let measured = (inner.width().round(), inner.height().round());
        size.maybe_update(|size| std::mem::replace(size, measured) != measured);
    };
    let callback = Closure::<dyn Fn(Array)>::new(measure).into_js_value();
    let observer = ResizeObserver::new(callback.unchecked_ref()).expect("the browser has ResizeObserver");
    let observer = StoredValue::new_local(observer);
    node.on_load(move |element| _ = observer.try_with_value(|observer| observer.observe(&element)));
    on_cleanup(move || _ = observer.try_with_value(ResizeObserver::disconnect));
    size
}

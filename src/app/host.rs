//! What src/host/boot.js provides.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// One of the app's own files, as a response.
    #[wasm_bindgen(catch)]
    pub async fn file(name: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch)]
    pub async fn worker() -> Result<JsValue, JsValue>;

    /// The whole app as one page, with this work inside.
    #[wasm_bindgen(catch, js_name = oneFile)]
    pub async fn one_file(work: &str) -> Result<JsValue, JsValue>;

    /// The work that this copy of the app has inside, if any.
    pub fn work() -> String;
}

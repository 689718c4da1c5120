/** Defined by the script that wasm-bindgen writes. */
declare function wasm_bindgen(source: { module_or_path: Promise<WebAssembly.Module> }): Promise<unknown>;

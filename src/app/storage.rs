//! The browser's database, as one table of named values. None means that it is blocked or full.

use js_sys::{Array, Promise};
use leptos::prelude::window;
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransactionMode};

const TABLE: &str = "work";

async fn open() -> Option<IdbDatabase> {
    let request = window().indexed_db().ok()??.open_with_u32("leastwise", 1).ok()?;
    let own = request.clone();
    // It is dropped here, since the browser rarely calls it and could never free it.
    let create = Closure::<dyn Fn() -> bool>::new(move || {
        own.result().map(|database| database.unchecked_into::<IdbDatabase>().create_object_store(TABLE).is_ok()).is_ok()
    });
    request.set_onupgradeneeded(Some(create.as_ref().unchecked_ref()));
    let opened = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    JsFuture::from(opened).await.ok()?;
    Some(request.result().ok()?.unchecked_into())
}

/// The request's result, once its transaction is safely written.
async fn run(request: &dyn Fn(IdbObjectStore) -> Result<IdbRequest, JsValue>) -> Option<JsValue> {
    let database = open().await?;
    let transaction = database.transaction_with_str_and_mode(TABLE, IdbTransactionMode::Readwrite).ok()?;
    let request = request(transaction.object_store(TABLE).ok()?).ok()?;
    database.close();
    let done = Promise::new(&mut |resolve, reject| {
        transaction.set_oncomplete(Some(&resolve));
        transaction.set_onabort(Some(&reject));
    });
    JsFuture::from(done).await.ok()?;
    request.result().ok()
}

pub async fn get(name: &str) -> Option<JsValue> {
    run(&|table| table.get(&name.into())).await
}

pub async fn put(name: &str, value: &JsValue) -> Option<()> {
    run(&|table| table.put_with_key(value, &name.into())).await.map(drop)
}

pub async fn delete(name: &str) -> Option<()> {
    run(&|table| table.delete(&name.into())).await.map(drop)
}

pub async fn clear() -> Option<()> {
    run(&|table| table.clear()).await.map(drop)
}

fn strings(array: Option<JsValue>) -> Vec<String> {
    let array = array.map_or_else(Array::new, JsCast::unchecked_into);
    array.iter().map(|item| item.as_string().unwrap_or_default()).collect()
}

/// In ascending order.
pub async fn names() -> Vec<String> {
    strings(run(&|table| table.get_all_keys()).await)
}

/// Each name with this start, and its text. One transaction reads both, so another tab cannot come between them.
pub async fn texts(start: &str) -> Vec<(String, String)> {
    let names = OnceCell::new();
    let texts = run(&|table| {
        let range = IdbKeyRange::bound(&start.into(), &format!("{start}\u{ffff}").into())?;
        _ = names.set(table.get_all_keys_with_key(&range)?);
        table.get_all_with_key(&range)
    })
    .await;
    strings(names.get().and_then(|names| names.result().ok())).into_iter().zip(strings(texts)).collect()
}

//! The page's own engine, for the start page and for an example's first fit while the worker loads.
//! To keep the first download small it holds only the small examples, and fetches any other.

use leastwise::data::Table;
use leastwise::document::{Edit, Example, FileId, key};
use leastwise::engine::{Engine, Files, Reply, Request};
use leastwise::import::{Import, Options, Refusal};
use leastwise::model::{Effort, Model};
use leastwise::numeric::pace::finish;
use leastwise::screen::{Problem, Scene, Subject};
use leastwise::view::Block;

use std::cell::RefCell;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

struct Examples;

thread_local! {
    static ENGINE: RefCell<Engine<Examples>> = RefCell::new(Engine::new(Examples));
    /// The example last fetched, with its text if it came.
    static FETCHED: RefCell<Option<(&'static Example, Option<String>)>> = const { RefCell::new(None) };
}

fn text_of(example: &Example) -> Option<String> {
    let fetched = || FETCHED.with_borrow(|fetched| fetched.as_ref().filter(|(own, _)| own.id == example.id)?.1.clone());
    example.small_text().map(String::from).or_else(fetched)
}

impl Files for Examples {
    async fn fit(subject: Subject<'_>, effort: Effort) -> Result<Model, Problem> {
        subject.least_squares(subject.document.formula(), effort).await
    }

    fn scene<'a>(subject: Subject<'a>, model: &'a Model) -> Result<Scene<'a>, Problem> {
        Scene::classical(subject, model)
    }

    async fn read(&self, file: &FileId, _: &Options) -> Result<Import, Refusal> {
        Err(Refusal(format!("{} is not open.", file.name)))
    }

    fn example(&self, example: &Example) -> Import {
        example.read(&text_of(example).unwrap_or_default())
    }

    async fn edit(edit: &Edit, table: &Table) -> Result<Table, String> {
        let mut table = table.clone();
        edit.place_point(&mut table).map(|()| table)
    }

    fn notes(_: Subject) -> Vec<Block> {
        Vec::new()
    }
}

async fn download(example: &Example) -> Option<String> {
    let response: web_sys::Response =
        crate::host::file(&format!("examples/{}.csv", example.id)).await.ok()?.unchecked_into();
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

/// False if the example is here or has been tried. Otherwise it is fetched, and `then` follows.
pub fn must_fetch(example: &'static Example, then: impl FnOnce() + 'static) -> bool {
    let is_tried = FETCHED.with_borrow(|fetched| fetched.as_ref().is_some_and(|(own, _)| own.id == example.id));
    if is_tried || example.small_text().is_some() {
        return false;
    }
    wasm_bindgen_futures::spawn_local(async move {
        let text = download(example).await;
        FETCHED.set(Some((example, text)));
        then();
    });
    true
}

/// None unless the request is about an example that is here, with classical errors.
pub fn answer(request: &Request) -> Option<Reply> {
    let document = &request.document;
    let is_simple = document.edits.iter().all(Edit::is_of_point) && document.settings.get(key::ERRORS).is_empty();
    text_of(document.example().filter(|_| is_simple)?)?;
    Some(ENGINE.with_borrow_mut(|engine| finish(engine.answer_fit(request))))
}

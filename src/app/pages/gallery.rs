//! The examples, each with its story and models to try.

use super::set_title;
use leastwise::document::{Change, Document, Example, Source, examples};
use leptos::prelude::*;

fn tile(example: &'static Example) -> AnyView {
    let document = Document::of(Source::Example(example.id.clone()));
    let models = example.models.iter().map(|model| {
        let link = document.with([Change::Model(model.formula.clone())]).link();
        view! { <li><a href=link title=model.formula.as_str()>{model.title.as_str()}</a></li> }
    });
    view! {
        <article class="card tile">
            <p class="eyebrow">{example.teaches.as_str()}</p>
            <h3><a href=format!("#/analyze?data={}", example.id)>{example.title.as_str()}</a></h3>
            <p>{example.story.as_str()}</p>
            <ul aria-label="Models to try">{models.collect_view()}</ul>
            <p class="aside">{example.source.as_str()}</p>
        </article>
    }
    .into_any()
}

pub fn tiles(examples: Vec<&'static Example>) -> AnyView {
    view! { <div class="tiles">{examples.into_iter().map(tile).collect_view()}</div> }.into_any()
}

pub fn gallery() -> AnyView {
    set_title("Examples");
    view! {
        <div class="page">
            <h1>"Examples"</h1>
            <h2 class="lede">"Data sets from the textbooks, in the order a course might meet them."</h2>
            {tiles(examples().iter().collect())}
        </div>
    }
    .into_any()
}

//! The start page: a regression to play with, and the ways on.

use super::{BLANK_SHEET, gallery, open_button, set_title, status};
use crate::cards::cards;
use crate::session::Session;
use leastwise::document::{Change, Document, Source, key};
use leastwise::engine::Ask;
use leptos::prelude::*;

const FEATURED: [&str; 4] = ["galton", "anscombe", "treasury", "cps1985"];

fn playground() -> AnyView {
    let session = Session::new(Ask::Teaser);
    provide_context(session);
    let start = [Change::Model("mpg ~ wt".into()), Change::set(key::RESIDUALS, "sticks")];
    session.go(Document::of(Source::Example("mtcars".into())).with(start), None);
    view! {
        <div class="playground">
            {cards()}
            <div class="controls">
                <span class="hint">"Drag a point and watch the line follow."</span>
                <button disabled=move || session.document.read().untouched().is_none() on:click=move |_| session.change([Change::Reset])>
                    "Reset points"
                </button>
                <a class="button" href=move || session.document.read().link()>"Analyze this"</a>
            </div>
            {status::selection()}
        </div>
    }
    .into_any()
}

pub fn start() -> AnyView {
    set_title("Linear regression you can touch");
    let desk = expect_context::<crate::desk::Desk>();
    let featured = leastwise::document::examples().iter().filter(|example| FEATURED.contains(&example.id.as_str()));
    view! {
        <div class="page">
            <section class="hero">
                <div class="pitch">
                    <h1>"Linear regression you can touch"</h1>
                    <p>"Open your data, click the variables, and watch the line and every number follow each change you make."</p>
                    <div class="controls">
                        {open_button("Open data file", "primary")}
                        <a class="button" href="#/examples">"Pick an example"</a>
                        <a class="button" href="#/lessons">"Take a lesson"</a>
                        <button class="button" on:click=move |_| desk.show("desk/recent")>"Recent work"</button>
                    </div>
                    <p class="aside">
                        "CSV, Excel, OpenDocument or Stata. You can also drop a file here, or paste cells. Your data never leaves this browser."
                    </p>
                    <p class="aside">"No file? " <a href=BLANK_SHEET>"Type in data"</a> ", or " <a href="#/solve">"start from an exercise’s summary numbers."</a></p>
                </div>
                {move || untrack(playground)}
            </section>
            <h2>"Start with a question"</h2>
            {gallery::tiles(featured.collect())}
        </div>
    }
    .into_any()
}

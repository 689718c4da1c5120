//! Any page that the engine makes whole: labs, lessons, the glossary, practice and exercises.

use super::{set_title, status};
use crate::cards::cards;
use crate::reactive::afresh;
use crate::session::Session;
use leastwise::document::key;
use leptos::prelude::*;

pub fn other(guest: Session) -> AnyView {
    provide_context(guest);
    let path = Memo::new(move |_| guest.page.read().document.settings.get(key::PATH).to_string());
    Effect::new(move || set_title(&guest.page.read().title));
    view! {
        <div class="page other" data-path=path hidden=move || *path.read() != guest.document.read().settings.get(key::PATH)>
            <header><h1>{move || guest.page.read().title.clone()}</h1> <p class="lede">{move || guest.page.read().size.clone()}</p></header>
            {afresh(move || Some(path.get()), cards)}
        </div>
        {status::refusal()}
        {status::progress()}
    }
    .into_any()
}

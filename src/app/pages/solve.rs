//! Exercises from summary numbers.

use super::{set_title, status};
use crate::cards::cards;
use crate::session::Session;
use leptos::prelude::*;

pub fn solve(solver: Session) -> AnyView {
    set_title("From summary numbers");
    provide_context(solver);
    view! {
        <div class="page solve">
            <h1>"From summary numbers"</h1>
            <h2 class="lede">"No rows of data? Type what the exercise gives, and get the rest with every step."</h2>
            {cards()}
            {status::refusal()}
        </div>
    }
    .into_any()
}

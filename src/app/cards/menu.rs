//! The small menu that copies, saves or enlarges one table or plot.

use leptos::prelude::*;

/// `choose` gets the place of the item that was clicked.
pub fn save_menu(what: &str, items: &'static [&'static str], choose: Callback<usize>) -> AnyView {
    let item =
        |(at, label): (usize, &&'static str)| view! { <button on:click=move |_| choose.run(at)>{*label}</button> };
    let enlarge = |event: leptos::ev::MouseEvent| {
        _ = event_target::<web_sys::Element>(&event)
            .closest(".plot, .table")
            .ok()
            .flatten()
            .map(|own| own.request_fullscreen())
    };
    view! {
        <details class="menu saving">
            <summary aria-label=format!("Copy or save: {what}") title="Copy or save"></summary>
            <div class="menu-items">{items.iter().enumerate().map(item).collect_view()}<button on:click=enlarge>"Full screen"</button></div>
        </details>
    }
    .into_any()
}

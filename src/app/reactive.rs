//! Elements that stay while their data changes, so that a box keeps its caret and a plot its drag.

use leptos::prelude::*;
use std::sync::Arc;

pub trait Data: Clone + PartialEq + Send + Sync + 'static {}
impl<T: Clone + PartialEq + Send + Sync + 'static> Data for T {}

type Key = (usize, String);

/// Not generic, so that the list logic is compiled once.
fn keyed(keys: Signal<Vec<Key>>, view: Arc<dyn Fn(Key) -> AnyView + Send + Sync>) -> AnyView {
    view! { <For each=move || keys.get() key=Key::clone children=move |key| view(key) /> }.into_any()
}

/// A view of each item. It is kept, and follows its item, for as long as an item with the same key is at that place.
pub fn each<T: Data>(
    items: Signal<Vec<T>>,
    key: fn(&T) -> String,
    view: impl Fn(Memo<T>) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let keys = Memo::new(move |_| items.with(|items| items.iter().map(key).enumerate().collect::<Vec<_>>()));
    let follow = move |(at, own): Key| {
        let find = move || items.with(|items| items.get(at).filter(|item| key(item) == own).cloned());
        let item = Memo::new(move |old: Option<&T>| {
            find().or_else(|| old.cloned()).expect("an item is there when its view is made")
        });
        item.with_untracked(|_| ());
        untrack(|| view(item))
    };
    keyed(keys.into(), Arc::new(follow))
}

/// Follows the inside of one variant of an enum, in a view that [`each`] keyed by that variant.
macro_rules! inside {
    ($whole:expr, $pattern:pat => $part:expr) => {
        Signal::derive(move || {
            $whole.with(|whole| if let $pattern = whole { $part } else { unreachable!("the key fixes the variant") })
        })
    };
}
pub(crate) use inside;

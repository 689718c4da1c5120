//! Elements that stay while their data changes, so that a box keeps its caret and a plot its drag.

use leptos::prelude::*;
use std::sync::Arc;

type Key = (usize, String);
type Lend<T> = dyn Fn(&mut dyn FnMut(&[T])) + Send + Sync;

/// A list inside a signal's value, read in place.
#[derive(Clone)]
pub struct List<T>(Arc<Lend<T>>);

impl<T: 'static> List<T> {
    pub fn within<W: With + Send + Sync + 'static>(whole: W, part: fn(&W::Value) -> &[T]) -> Self {
        Self(Arc::new(move |read| _ = whole.try_with(|whole| read(part(whole)))))
    }

    pub fn with<U: Default>(&self, read: impl Fn(&[T]) -> U) -> U {
        let mut result = U::default();
        self.0(&mut |items| result = read(items));
        result
    }
}

/// Not generic, so that the list logic is compiled once.
fn keyed(keys: Memo<Vec<Key>>, view: Arc<dyn Fn(Key) -> AnyView + Send + Sync>) -> AnyView {
    view! { <For each=move || keys.get() key=Key::clone children=move |key| view(key) /> }.into_any()
}

/// A view that is made afresh for each key, and is absent while there is none.
pub fn afresh(
    key: impl Fn() -> Option<String> + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed(Memo::new(move |_| Vec::from_iter(key().map(|key| (0, key)))), Arc::new(move |_| untrack(&view)))
}

/// A view of each item. It is kept, and follows its item, for as long as an item with the same key is at that place.
pub fn each<T: Clone + PartialEq + Send + Sync + 'static>(
    items: List<T>,
    key: fn(&T) -> String,
    view: impl Fn(Memo<T>) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let all = items.clone();
    let keys = Memo::new(move |_| all.with(|items| items.iter().map(key).enumerate().collect::<Vec<_>>()));
    let follow = move |(at, own): Key| {
        let items = items.clone();
        let item = Memo::new(move |old: Option<&T>| {
            let found = items.with(|items| items.get(at).filter(|item| key(item) == own).cloned());
            found.or_else(|| old.cloned()).expect("an item is there when its view is made")
        });
        item.with_untracked(|_| ());
        untrack(|| view(item))
    };
    keyed(keys, Arc::new(follow))
}

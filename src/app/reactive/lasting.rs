//! Signals that outlive the views that read them.
//!
//! A Leptos signal never forgets a reader that was disposed, so each view that came and went would cost it memory, and
//! time at every change. These are left by their readers.

use leptos::prelude::*;
use leptos::reactive::graph::{AnySource, Observer, Source, Subscriber, ToAnySource};
use std::ops::DerefMut;

#[derive(Clone, Copy, Default)]
pub struct Lasting<S>(pub S);

pub type Shared<T> = Lasting<RwSignal<T>>;

impl<T: Send + Sync + 'static> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(RwSignal::new(value))
    }
}

fn follow(source: AnySource) {
    if let Some(reader) = Observer::get() {
        reader.add_source(source.clone());
        source.add_subscriber(reader.clone());
        on_cleanup(move || source.remove_subscriber(&reader));
    }
}

impl<T: Send + Sync + 'static> Track for Shared<T> {
    fn track(&self) {
        if !self.0.is_disposed() {
            follow(self.0.to_any_source());
        }
    }
}

impl<T: Send + Sync + 'static> Track for Lasting<Memo<T>> {
    fn track(&self) {
        follow(ArcMemo::from(self.0).to_any_source());
    }
}

impl<S: DefinedAt> DefinedAt for Lasting<S> {
    fn defined_at(&self) -> Option<&'static std::panic::Location<'static>> {
        self.0.defined_at()
    }
}

impl<S: IsDisposed> IsDisposed for Lasting<S> {
    fn is_disposed(&self) -> bool {
        self.0.is_disposed()
    }
}

impl<S: ReadUntracked> ReadUntracked for Lasting<S> {
    type Value = S::Value;

    fn try_read_untracked(&self) -> Option<Self::Value> {
        self.0.try_read_untracked()
    }
}

impl<S: Notify> Notify for Lasting<S> {
    fn notify(&self) {
        self.0.notify();
    }
}

impl<S: Write> Write for Lasting<S> {
    type Value = S::Value;

    fn try_write(&self) -> Option<impl UntrackableGuard<Target = Self::Value>> {
        self.0.try_write()
    }

    fn try_write_untracked(&self) -> Option<impl DerefMut<Target = Self::Value>> {
        self.0.try_write_untracked()
    }
}

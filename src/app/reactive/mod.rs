//! What the views need beyond Leptos's own signals and lists.

mod lasting;
mod list;

pub use lasting::{Lasting, Shared};
pub use list::{List, afresh, each};

/// Follows the inside of one variant of an enum, in a view that [`each`] keyed by that variant.
macro_rules! inside {
    ($whole:expr, $pattern:pat => $part:expr) => {
        Signal::derive(move || {
            $whole.with(|whole| if let $pattern = whole { $part } else { unreachable!("the key fixes the variant") })
        })
    };
}
pub(crate) use inside;

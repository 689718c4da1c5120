//! Settings that the browser keeps between visits, such as a lesson's answers.
//! Each is an item of its own, so that two tabs do not undo each other.

use leastwise::document::{Settings, key};
use leptos::prelude::window;

const PREFIX: &str = "leastwise.";

pub fn recall(settings: &mut Settings) -> Option<()> {
    let storage = window().local_storage().ok()??;
    for at in 0..storage.length().ok()? {
        let name = storage.key(at).ok()??;
        if let Some(key) = name.strip_prefix(PREFIX).filter(|key| key.starts_with(key::KEPT)) {
            settings.set(key, &storage.get_item(&name).ok()??);
        }
    }
    Some(())
}

pub fn forget() -> Option<()> {
    let mut all = Settings::default();
    recall(&mut all)?;
    keep(&all, &Settings::default())
}

/// None if something changed that the browser would not keep.
pub fn keep(before: &Settings, after: &Settings) -> Option<()> {
    for (key, _) in before
        .iter()
        .chain(after.iter())
        .filter(|(key, _)| key.starts_with(key::KEPT) && before.get(key) != after.get(key))
    {
        let (storage, name) = (window().local_storage().ok()??, format!("{PREFIX}{key}"));
        // A link may bring a lesson, and must not cost the reader theirs.
        if key == key::LESSON
            && let Some(old) =
                storage.get_item(&name).ok()?.filter(|old| old != after.get(key) && !after.get(key).is_empty())
        {
            storage.set_item(&format!("{PREFIX}{}", key::EARLIER_LESSON), &old).ok()?;
        }
        match after.get(key) {
            "" => storage.remove_item(&name).ok()?,
            value => storage.set_item(&name, value).ok()?,
        }
    }
    Some(())
}

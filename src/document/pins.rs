//! Models kept for comparison. `pin.2` is the second one's formula, and `pin.2.se` one of its options.

use super::{Change, Document, key};

pub const MOST_PINS: usize = 7;

fn name(slot: usize, option: &str) -> String {
    format!("{}{slot}{}{option}", key::PIN, if option.is_empty() { "" } else { "." })
}

impl Document {
    /// The slots in use, from 1.
    pub fn pins(&self) -> Vec<usize> {
        (1..=MOST_PINS).filter(|&slot| !self.settings.get(&name(slot, "")).is_empty()).collect()
    }

    /// The options of the model in force, or of a pinned one, by their usual names.
    fn options_of(&self, slot: Option<usize>) -> Vec<(&str, &str)> {
        let prefix = slot.map(|slot| name(slot, "") + ".").unwrap_or_default();
        self.settings
            .iter()
            .filter_map(|(key, value)| Some((key.strip_prefix(&prefix).filter(|key| key::is_of_fit(key))?, value)))
            .collect()
    }

    /// The changes that put a pinned model in force.
    pub fn recall(&self, slot: usize) -> Vec<Change> {
        let cleared = self.options_of(None).into_iter().map(|(key, _)| (key, ""));
        let options = cleared.chain(self.options_of(Some(slot))).map(|(key, value)| Change::set(key, value));
        options.chain([Change::Model(self.settings.get(&name(slot, "")).into())]).collect()
    }

    /// The slot that holds the model in force.
    pub fn pin_in_force(&self) -> Option<usize> {
        let canonical = |text: &str| crate::formula::parse(text).ok();
        let is_same = |&slot: &usize| {
            canonical(self.settings.get(&name(slot, ""))) == canonical(self.formula())
                && self.options_of(Some(slot)) == self.options_of(None)
        };
        self.pins().into_iter().find(is_same)
    }

    /// The changes that pin the model in force; none if it is pinned already, or there is no room.
    pub fn pin(&self) -> Option<Vec<Change>> {
        let slot =
            (1..=MOST_PINS).find(|slot| !self.pins().contains(slot)).filter(|_| self.pin_in_force().is_none())?;
        let options = self.options_of(None).into_iter().chain([("", self.formula())]);
        Some(options.map(|(option, value)| Change::Set(name(slot, option), value.into())).collect())
    }

    pub fn unpin(slot: usize) -> [Change; 2] {
        [Change::set(&name(slot, ""), ""), Change::Clear(name(slot, "") + ".")]
    }
}

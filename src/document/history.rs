//! Undo and redo.

use super::Document;

const DEPTH: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct History {
    past: Vec<Document>,
    future: Vec<Document>,
    /// What the last step came from. More of the same gesture, such as typing in one box, joins that step.
    gesture: Option<String>,
}

impl Document {
    pub fn without_view(&self) -> Self {
        Self { settings: self.settings.options(), ..self.clone() }
    }
}

impl History {
    /// Changes to the view alone are not steps.
    pub fn record(&mut self, before: &Document, after: &Document, gesture: Option<&str>) {
        if before.without_view() == after.without_view() {
            return;
        }
        if (gesture.is_none() || gesture != self.gesture.as_deref()) && before.source != super::Source::None {
            self.past.drain(..self.past.len().saturating_sub(DEPTH - 1));
            self.past.push(before.clone());
        }
        self.gesture = gesture.map(String::from);
        self.future.clear();
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn undo(&mut self, current: &Document) -> Option<Document> {
        self.gesture = None;
        self.past.pop().inspect(|_| self.future.push(current.clone()))
    }

    pub fn redo(&mut self, current: &Document) -> Option<Document> {
        self.gesture = None;
        self.future.pop().inspect(|_| self.past.push(current.clone()))
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

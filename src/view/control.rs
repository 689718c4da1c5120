//! Controls say what they would change; the page applies it.

use crate::document::{Change, Edit, Settings};
use crate::import::Options;
use serde::{Deserialize, Serialize};

/// With no changes it cannot be chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub label: String,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub options: Vec<Action>,
    pub chosen: usize,
    /// All in view as joined buttons, and not in a list that drops down.
    pub spread: bool,
}

/// Where a field's text goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// These two follow each keystroke; the others wait for Enter.
    Setting(String),
    Model,
    /// The second text is put before what is typed.
    Prefixed(String, String),
    /// A share, typed as 95 or as 0.95.
    Percent(String),
    Name(String),
    Label(String),
    Unit(String),
    Formula(String),
    FooterRows(Options),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Short,
    Long,
    /// For an expression.
    Code,
    Lines,
    /// A number with a slider: its least, greatest and present values, and its step.
    Slider([f64; 4]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub label: String,
    pub value: String,
    pub placeholder: String,
    pub target: Target,
    pub input: Input,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Control {
    Button(Action),
    /// The one that the card is for.
    Primary(Action),
    /// With whether it is on.
    Toggle(Action, bool),
    /// A button that downloads a file.
    Save(String, super::Export),
    /// Its label, and the text that it puts on the clipboard.
    Copy(String, String),
    /// Its text and its address.
    Link(String, String),
    /// A button that reads a text file into a setting, after making other changes.
    Open(Action, String),
    /// As for [`super::Block::Markup`].
    Picture(String),
    Choice(Choice),
    Field(Field),
    Note(String),
    /// Which of a table's rows are shown. Unlike a note, it belongs in a report too.
    Extent(String),
}

impl Action {
    pub fn new(label: impl Into<String>, changes: impl IntoIterator<Item = Change>) -> Self {
        Self { label: label.into(), changes: changes.into_iter().collect() }
    }

    pub fn edit(label: impl Into<String>, edit: Edit) -> Self {
        Self::new(label, [Change::Edit(edit)])
    }
}

impl Target {
    pub fn change(&self, text: String) -> Change {
        match self.clone() {
            Self::Setting(key) => Change::Set(key, text),
            Self::Model => Change::Model(text),
            Self::Prefixed(key, prefix) => Change::Set(key, prefix + text.trim()),
            Self::Percent(key) => match crate::import::read_number(text.trim()) {
                Some(percent) if percent >= 1.0 => Change::Set(key, crate::numeric::display::plain(percent / 100.0)),
                _ => Change::Set(key, text),
            },
            Self::Name(column) => Change::Edit(Edit::Rename { column, name: text }),
            Self::Label(column) => Change::Edit(Edit::Label { column, label: text }),
            Self::Unit(column) => Change::Edit(Edit::Unit { column, unit: text }),
            Self::Formula(name) => Change::Edit(Edit::Compute { name, formula: text }),
            Self::FooterRows(options) => Change::Reread(Options { footer: text.trim().parse().ok(), ..options }),
        }
    }
}

impl Control {
    pub fn list(label: &str, options: Vec<Action>, chosen: usize) -> Self {
        Self::Choice(Choice { label: label.into(), options, chosen, spread: false })
    }

    /// A list that sets `key` to one of (value, label) pairs.
    pub fn select<V: AsRef<str>, L: AsRef<str>>(
        label: &str,
        key: &str,
        chosen: &str,
        options: impl IntoIterator<Item = (V, L)>,
    ) -> Self {
        let (mut actions, mut at) = (Vec::new(), 0);
        for (value, label) in options {
            at = if value.as_ref() == chosen { actions.len() } else { at };
            actions.push(Action::new(label.as_ref(), [Change::set(key, value.as_ref())]));
        }
        Self::list(label, actions, at)
    }

    pub fn names<'a>(label: &str, key: &str, chosen: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::select(label, key, chosen, names.into_iter().map(|name| (name, name)))
    }

    /// One of a fixed list, the first being the default: the choice, and its control.
    pub fn pick<'a>(settings: &Settings, label: &str, key: &str, options: &[(&'a str, &str)]) -> (&'a str, Self) {
        let chosen = settings.one_of(key, options);
        (chosen, Self::select(label, key, chosen, options.iter().copied()))
    }

    pub fn spread(self) -> Self {
        if let Self::Choice(choice) = self { Self::Choice(Choice { spread: true, ..choice }) } else { self }
    }

    /// Each choice also restores the default of a setting that depended on the last.
    pub fn clearing(mut self, key: &str) -> Self {
        if let Self::Choice(choice) = &mut self {
            choice.options.iter_mut().for_each(|option| option.changes.push(Change::set(key, "")));
        }
        self
    }

    pub fn field(label: &str, value: &str, target: Target, input: Input) -> Self {
        Self::Field(Field { label: label.into(), value: value.into(), placeholder: String::new(), target, input })
    }

    /// A box for a setting; `placeholder` is its default or an example.
    pub fn setting(settings: &Settings, label: &str, key: &str, placeholder: impl ToString, input: Input) -> Self {
        let (value, target) = (settings.get(key).into(), Target::Setting(key.into()));
        Self::Field(Field { label: label.into(), value, placeholder: placeholder.to_string(), target, input })
    }
}

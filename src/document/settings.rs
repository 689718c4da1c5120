//! Options and the state of the view, as the text that a link holds. A setting that is absent has its default.

use crate::model::Errors;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub mod key {
    macro_rules! keys {
        ($list:ident: $($constant:ident = $name:literal),* $(,)?) => {
            $(pub const $constant: &str = $name;)*
            pub(in crate::document) const $list: &[&str] = &[$($name),*];
        };
    }

    // These change results, so undo steps through them.
    keys!(OPTIONS: LEVEL = "level", ERRORS = "se", FILTER = "filter", TIME = "time", TEST = "test", ESTIMATOR = "estimator", WEIGHTS = "weights", FREQ = "freq", START = "start");

    keys!(VIEW:
        TAB = "tab", OPEN = "open", PLOT = "plot", X = "x", GROUP = "group", BAND = "band", RESIDUALS = "residuals",
        TERM = "term", PAGE = "page", ORDER = "order", SORT = "sort", AGAINST = "against", SHAPE = "shape",
        POWERS = "powers", VARIANCE = "variance", LAGS = "lags", SERIAL = "serial", WITHOUT = "without",
        NULL = "null", TAIL = "tail", ALPHA = "alpha", DRAWS = "draws", SEED = "seed", SPLIT = "split",
        SPLIT_AT = "split_at", CURVE = "curve", DF = "df", DF2 = "df2", FIND = "find", GIVEN = "given", AREA = "area", NOTATION = "notation", K = "k", LAYOUT = "layout", INTEREST = "interest", WAS = "was",
        WHY = "why", EXERCISE = "exercise", SECTIONS = "sections", LANGUAGE = "language", SIDE = "side",
        CASES = "cases", AT_VALUES = "at", TURN = "turn", VARIABLE = "variable", BY = "by", METHOD = "method",
        BEFORE = "before", FOCUS = "focus", COLUMN = "column", NAME = "name", EXPRESSION = "expression",
        CUTOFF = "cutoff", PART = "part", SEARCH = "search", CRITERION = "criterion", POOL = "pool", LOCK = "lock",
        STEP = "step", SHUFFLE = "shuffle", SCHEME = "scheme", FOLDS = "folds", HOLDOUT = "holdout",
    );

    /// Followed by an input's name: its value on the Predict tab.
    pub const AT: &str = "at.";
    /// Followed by a section's id: what the user wrote for the report. Undo steps through these too.
    pub const NOTE: &str = "note.";
    /// Followed by a coefficient's name: its prior. These and the pins are steps for undo.
    pub const PRIOR_MEAN: &str = "prior.mean.";
    pub const PRIOR_SD: &str = "prior.sd.";
    pub const PRIOR: &str = "prior.";
    pub const PIN: &str = "pin.";

    /// The page, such as `labs/sampling`; absent for Analyze.
    pub const PATH: &str = "(path)";
    /// The cards to show, for a view inside a lesson.
    pub const SHOW: &str = "show";
    /// These start settings that no address holds: what the browser keeps between visits, and the frames of a lab's pile.
    pub const KEPT: &str = "kept.";
    pub const PILE: &str = "pile.";
    /// The text of the user's own lesson, and of the one that it replaced.
    pub const LESSON: &str = "kept.own.text";
    pub const EARLIER_LESSON: &str = "kept.earlier";

    /// Whether it is part of a model, beside the formula.
    pub fn is_of_fit(key: &str) -> bool {
        [ERRORS, ESTIMATOR, WEIGHTS, FREQ, START].contains(&key) || key.starts_with(PRIOR)
    }

    pub(in crate::document) fn is_option(key: &str) -> bool {
        OPTIONS.contains(&key) || [NOTE, PRIOR, PIN].iter().any(|start| key.starts_with(start))
    }

    /// Whether Analyze knows it.
    pub fn is_known(key: &str) -> bool {
        is_option(key) || VIEW.contains(&key) || key.starts_with(AT)
    }

    /// The [`PAGE`] that holds as much of a table as a report can.
    pub const WHOLE: &str = "whole";

    /// Values of [`TIME`] that name no column.
    pub const ROW_ORDER: &str = "(rows)";
    pub const NO_ORDER: &str = "(none)";
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tab {
    Fit,
    Interpret,
    Check,
    Test,
    Predict,
    Compare,
    Hand,
    Explore,
    Data,
    Report,
}

impl Tab {
    pub const ALL: [Self; 10] = [
        Self::Fit,
        Self::Interpret,
        Self::Check,
        Self::Test,
        Self::Predict,
        Self::Compare,
        Self::Hand,
        Self::Explore,
        Self::Data,
        Self::Report,
    ];

    pub fn title(self) -> &'static str {
        ["Fit", "Interpret", "Check", "Test", "Predict", "Compare", "By hand", "Explore", "Data", "Report"]
            [self as usize]
    }

    pub fn id(self) -> String {
        self.title().to_lowercase().replace("by ", "")
    }

    pub fn needs_model(self) -> bool {
        !matches!(self, Self::Explore | Self::Data)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings(BTreeMap<String, String>);

impl Settings {
    pub fn get(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    /// Empty text restores the default.
    pub fn set(&mut self, key: &str, value: &str) {
        if value.is_empty() {
            self.0.remove(key);
        } else {
            self.0.insert(key.into(), value.into());
        }
    }

    /// Restores every setting that starts with this.
    pub fn clear(&mut self, prefix: &str) {
        self.0.retain(|key, _| !key.starts_with(prefix));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Without the state of the view.
    pub fn options(&self) -> Self {
        let mut options = Self::default();
        self.iter().filter(|(key, _)| key::is_option(key)).for_each(|(key, value)| options.set(key, value));
        options
    }

    /// The value if it is among the choices, else the first of them.
    pub fn one_of<'a>(&self, key: &str, choices: &[(&'a str, &str)]) -> &'a str {
        choices.iter().find(|(value, _)| *value == self.get(key)).unwrap_or(&choices[0]).0
    }

    /// A typed number; the error names the setting by `label`.
    pub fn number(&self, key: &str, label: &str, default: f64) -> Result<f64, String> {
        match self.get(key).trim() {
            "" => Ok(default),
            text => crate::import::read_number(text).ok_or_else(|| crate::import::not_a_number(label, text)),
        }
    }

    /// A share strictly between 0 and 1, typed as 0.95 or 95%.
    pub fn share(&self, key: &str, label: &str, default: f64) -> Result<f64, String> {
        let value = self.number(key, label, default)?;
        let share = if self.get(key).contains('%') { value / 100.0 } else { value };
        if share > 0.0 && share < 1.0 {
            Ok(share)
        } else {
            Err(format!("{label} must lie between 0 and 1, as in {default}."))
        }
    }

    pub fn whole(
        &self,
        key: &str,
        label: &str,
        default: usize,
        range: std::ops::RangeInclusive<usize>,
    ) -> Result<usize, String> {
        let value = self.number(key, label, default as f64)?;
        if value.fract() == 0.0 && value >= 0.0 && range.contains(&(value as usize)) {
            return Ok(value as usize);
        }
        let [least, most] = [*range.start(), *range.end()].map(crate::numeric::display::count);
        Err(format!("{label} must be a whole number from {least} to {most}."))
    }

    pub fn level(&self) -> Result<f64, String> {
        self.share(key::LEVEL, "The confidence level", 0.95)
    }

    /// The significance level of a test.
    pub fn alpha(&self) -> Result<f64, String> {
        self.share(key::ALPHA, "α", 0.05)
    }

    pub fn seed(&self) -> Result<u64, String> {
        Ok(self.whole(key::SEED, "The seed", 1, 0..=999_999_999)? as u64)
    }

    pub fn errors(&self) -> Result<Errors, String> {
        Errors::parse(self.get(key::ERRORS))
    }

    pub fn tab(&self) -> Tab {
        let default = if self.get(key::TEST).is_empty() { Tab::Fit } else { Tab::Test };
        Tab::ALL.into_iter().find(|tab| tab.id() == self.get(key::TAB)).unwrap_or(default)
    }

    /// The program whose output the fit is laid out as; none for our own.
    pub fn layout(&self) -> Option<&str> {
        Some(self.get(key::LAYOUT)).filter(|layout| ["excel", "r", "stata"].contains(layout))
    }

    /// Whether the cards are for the report, where nothing can be clicked.
    pub fn is_on_paper(&self) -> bool {
        self.get(key::PAGE) == key::WHOLE
    }

    /// An instruction that makes sense only on screen.
    pub fn hint<'a>(&self, text: &'a str) -> &'a str {
        if self.is_on_paper() { "" } else { text }
    }

    pub fn is_open(&self, fold: &str) -> bool {
        self.get(key::OPEN).split(',').any(|open| open == fold)
    }

    pub fn set_open(&mut self, fold: &str, open: bool) {
        let others = self.get(key::OPEN).split(',').filter(|other| *other != fold && !other.is_empty());
        self.set(key::OPEN, &others.chain(open.then_some(fold)).collect::<Vec<_>>().join(","));
    }
}

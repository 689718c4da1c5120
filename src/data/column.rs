use super::{Values, date};
use crate::numeric::{display, sample};
use std::rc::Rc;

/// What a column's cells stand for.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number,
    /// Days since 1970-01-01.
    Date,
    /// Positions in a list of labels, the first of which is the reference.
    Category(Rc<[String]>),
    /// 0 for false and 1 for true. Only expressions have this kind.
    Logical,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    /// A phrase for the name in sentences and on axes, or empty.
    pub label: String,
    pub unit: String,
    pub kind: Kind,
    pub values: Values,
    /// The expression that a computed column follows.
    pub formula: Option<String>,
}

impl Kind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Date => "date",
            Self::Category(_) | Self::Logical => "category",
        }
    }
}

impl Column {
    pub fn new(name: impl Into<String>, kind: Kind, values: impl Into<Values>) -> Self {
        Self {
            name: name.into(),
            label: String::new(),
            unit: String::new(),
            kind,
            values: values.into(),
            formula: None,
        }
    }

    pub fn number(name: impl Into<String>, values: impl Into<Values>) -> Self {
        Self::new(name, Kind::Number, values)
    }

    /// The same column with other cells.
    pub fn with(&self, values: impl Into<Values>) -> Self {
        Self { values: values.into(), ..self.clone() }
    }

    pub fn levels(&self) -> Option<Rc<[String]>> {
        match &self.kind {
            Kind::Category(levels) => Some(levels.clone()),
            Kind::Logical => Some(["FALSE".to_string(), "TRUE".into()].into()),
            Kind::Number | Kind::Date => None,
        }
    }

    pub fn is_category(&self) -> bool {
        matches!(self.kind, Kind::Category(_) | Kind::Logical)
    }

    /// How often each level occurs in `rows`.
    pub fn frequencies(&self, rows: &[u32]) -> Vec<usize> {
        let mut counts = vec![0; self.levels().map_or(0, |levels| levels.len())];
        let codes = rows.iter().map(|&row| self.values[row as usize]).filter(|code| !code.is_nan());
        codes.for_each(|code| counts[code as usize] += 1);
        counts
    }

    /// The different finite values, ascending.
    pub fn distinct(&self) -> Vec<f64> {
        let mut values = sample::sorted(self.values.iter().copied().filter(|x| x.is_finite()).collect());
        values.dedup();
        values
    }

    /// The same, if there are at most `most`, which may be up to 50.
    pub fn few_distinct(&self, most: usize) -> Option<Vec<f64>> {
        self.values.few().filter(|few| few.len() <= most).map(Vec::from)
    }

    /// A cell as it would be typed; empty if missing.
    pub fn text(&self, value: f64) -> String {
        match &self.kind {
            _ if !value.is_finite() => String::new(),
            Kind::Number => display::plain(value),
            Kind::Date => date::iso(value),
            Kind::Category(levels) => levels.get(value as usize).cloned().unwrap_or_default(),
            Kind::Logical => if value == 0.0 { "FALSE" } else { "TRUE" }.into(),
        }
    }

    /// A cell as it reads in a sentence.
    pub fn brief(&self, value: f64) -> String {
        match self.kind {
            Kind::Number => display::trimmed(value, 4),
            Kind::Date => self.text(value.round()),
            _ => self.text(value),
        }
    }

    /// The label if there is one, else the name.
    pub fn phrase(&self) -> &str {
        if self.label.is_empty() { &self.name } else { &self.label }
    }

    /// The title of an axis.
    pub fn title(&self) -> String {
        let phrase = if self.label.is_empty() { self.name.clone() } else { display::capitalized(&self.label) };
        if self.unit.is_empty() { phrase } else { format!("{phrase} ({})", self.unit) }
    }

    /// A category with a level for each distinct value.
    pub fn as_category(&self) -> Self {
        if let Some(levels) = self.levels() {
            return Self { kind: Kind::Category(levels), ..self.clone() };
        }
        self.with_levels_at(&self.distinct())
    }

    /// A category with a level for each of these ascending values; any other value is missing.
    pub fn with_levels_at(&self, distinct: &[f64]) -> Self {
        let code = |x: f64| distinct.binary_search_by_key(&sample::sort_key(x), |&level| sample::sort_key(level));
        let levels = distinct.iter().map(|&value| self.text(value)).collect();
        Self {
            kind: Kind::Category(levels),
            ..self.with(self.values.map(|x| code(x).map_or(f64::NAN, |at| at as f64)))
        }
    }

    /// A category with new `levels`, where old level i becomes level `codes[i]`.
    pub fn recoded(&self, levels: Vec<String>, codes: &[f64]) -> Self {
        let values = self.values.map(|code| if code.is_nan() { code } else { codes[code as usize] });
        Self { kind: Kind::Category(levels.into()), ..self.with(values) }
    }

    /// A category whose levels start with those of `first` that it has.
    pub fn reordered(&self, first: &[String]) -> Self {
        let old = self.levels().unwrap_or_default();
        let rank = |level| first.iter().position(|name| name == level).map_or(f64::NAN, |at| at as f64);
        let order = sample::order(old.iter().map(rank));
        let mut codes = vec![0.0; old.len()];
        order.iter().enumerate().for_each(|(new, &was)| codes[was] = new as f64);
        self.recoded(order.iter().map(|&was| old[was].clone()).collect(), &codes)
    }
}

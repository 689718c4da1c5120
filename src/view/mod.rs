//! What a tab shows, as data: cards of text, tables, plots and controls. The page only turns these into elements.

mod control;
mod export;
mod figure;
mod grid;
mod sheet;
mod table;
mod text;

pub use control::{Action, Choice, Control, Field, Input, Target};
pub use export::{Export, Language, TableFormat};
pub use figure::{Figure, Of, What, Within};
pub use grid::{Cell, Grid, Row};
pub use sheet::{Sheet, SheetColumn};
pub use text::{Math, Token, escaped, runs, strong};

use crate::document::{Settings, key};
use crate::plot::Plot;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Width {
    #[default]
    Half,
    Full,
    Quarter,
    /// The wider and the narrower of two stacks, side by side.
    Major,
    Minor,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    /// Nothing was found.
    Calm,
    Caution,
    /// The question does not apply.
    Neutral,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Height {
    Short,
    Usual,
    Tall,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// Unique within a tab.
    pub id: String,
    pub title: String,
    pub badge: Option<(Tone, String)>,
    pub width: Width,
    pub blocks: Vec<Block>,
}

/// A labelled figure; the hint gives its other names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stat {
    pub label: String,
    pub value: String,
    pub hint: String,
    pub figure: Option<Figure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    /// May hold parts made by [`strong`].
    Text(String),
    /// In smaller, quieter type.
    Aside(String),
    /// Above headings.
    Title(String),
    Heading(String),
    Notice(Tone, String, Vec<Action>),
    /// What stops something from working.
    Alert(String, Vec<Action>),
    Code(String),
    /// HTML that the library made, in which any text of the user's is escaped.
    Markup(String),
    /// An answer to choose, labelled in markup; and once chosen, how good it is and the markup of its feedback.
    Answer(Action, Option<(Tone, String)>),
    /// A view with a document of its own.
    Live(Box<crate::document::Document>),
    Math(Math),
    Stats(Vec<Stat>),
    Grid(Grid),
    Sheet(Sheet),
    Plot(Plot, Height),
    /// A small plot that does something when clicked.
    Thumbnail(Plot, Action),
    Controls(Vec<Control>),
    /// Its title, its name in the settings, and its content if it is open.
    Fold(String, String, Option<Vec<Block>>),
    /// Side by side where there is room.
    Columns(Vec<Vec<Block>>),
    /// A square of this many blocks to a side.
    Matrix(usize, Vec<Block>),
}

impl Card {
    pub fn new(id: &str, title: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { id: id.into(), title: title.into(), blocks, ..Self::default() }
    }

    pub fn with(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.blocks.extend(blocks);
        self
    }

    pub fn sized(self, width: Width) -> Self {
        Self { width, ..self }
    }

    pub fn wide(self) -> Self {
        self.sized(Width::Full)
    }
}

impl Stat {
    pub fn new(label: impl Into<String>, value: impl Into<String>, hint: &str) -> Self {
        Self { label: label.into(), value: value.into(), hint: hint.into(), figure: None }
    }

    pub fn why(self, figure: impl Into<Figure>) -> Self {
        Self { figure: grid::is_shown(&self.value).then(|| figure.into()), ..self }
    }
}

impl Block {
    /// Content that is only computed while the fold is open.
    pub async fn fold(settings: &Settings, id: &str, title: &str, content: impl Future<Output = Vec<Self>>) -> Self {
        Self::Fold(title.into(), id.into(), if settings.is_open(id) { Some(content.await) } else { None })
    }

    /// The same, for content that needs no pauses.
    pub fn folded(
        settings: &Settings,
        id: &str,
        title: impl Into<String>,
        content: impl FnOnce() -> Vec<Self>,
    ) -> Self {
        Self::Fold(title.into(), id.into(), settings.is_open(id).then(content))
    }

    pub fn plot(plot: Plot) -> Self {
        Self::Plot(plot, Height::Usual)
    }

    pub fn alert(message: impl Into<String>) -> Self {
        Self::Alert(message.into(), Vec::new())
    }

    pub fn neutral(message: impl ToString) -> Self {
        Self::Notice(Tone::Neutral, message.to_string(), Vec::new())
    }

    pub fn buttons(actions: impl IntoIterator<Item = Action>) -> Self {
        Self::Controls(actions.into_iter().map(Control::Button).collect())
    }

    /// The rows of a long table that are in view, and the buttons that turn its pages.
    pub fn pages(settings: &Settings, rows: usize, per_page: usize) -> (std::ops::Range<usize>, Option<Self>) {
        let per_page = if settings.is_on_paper() { 1000 } else { per_page };
        let last = rows.saturating_sub(1) / per_page;
        let page = settings.get(key::PAGE).parse().unwrap_or(0).min(last);
        let range = page * per_page..rows.min((page + 1) * per_page);
        let turn = |label: &str, to: Option<usize>| {
            Control::Button(Action::new(label, to.map(|to| crate::document::Change::set(key::PAGE, to))))
        };
        let [from, to, of] = [range.start + 1, range.end, rows].map(crate::numeric::display::count);
        let controls = vec![
            turn("Previous", page.checked_sub(1)),
            turn("Next", (page < last).then_some(page + 1)),
            Control::Extent(format!("{from} to {to} of {of}")),
        ];
        (range, (last > 0).then_some(Self::Controls(controls)))
    }

    /// The same block, with its numbers those of another model.
    pub fn within(mut self, step: &Within) -> Self {
        let moved = |figure: &mut Figure| figure.within.insert(0, step.clone());
        match &mut self {
            Self::Grid(grid) => grid
                .rows
                .iter_mut()
                .flat_map(|row| &mut row.cells)
                .filter_map(|cell| cell.figure.as_mut())
                .for_each(moved),
            Self::Stats(stats) => stats.iter_mut().filter_map(|stat| stat.figure.as_mut()).for_each(moved),
            Self::Math(math) => math.tokens.iter_mut().for_each(|token| token.for_each_figure(&moved)),
            _ => {}
        }
        self
    }

    /// The blocks inside this one.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Fold(_, _, Some(blocks)) | Self::Matrix(_, blocks) => blocks.iter().collect(),
            Self::Columns(columns) => columns.iter().flatten().collect(),
            _ => Vec::new(),
        }
    }
}

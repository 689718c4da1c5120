//! What passes between the page and an engine. Large data never does.

use crate::data::RowId;
use crate::document::{Change, Document, FileId, Tab};
use crate::screen::Problem;
use crate::screen::sidebar::Variable;
use crate::view::{Block, Card, Export, Figure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    /// The document's tab.
    #[default]
    Page,
    /// The start page's plot.
    Teaser,
    /// The page at the document's path; with no path, the cards that a lesson shows of its tab.
    Other,
    /// With the formula that was fitted before this one.
    Findings(String),
    Why(Figure),
    Export(Export),
    /// Saved work: the text in a link, the text inside a copy of the app, or a file.
    OpenLink(String),
    OpenPacked(String),
    OpenFile(FileId),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub document: Document,
    pub ask: Ask,
    /// The model and options came from other data, and give way if this data lacks their columns.
    pub new_data: bool,
    pub dragging: bool,
    pub selected: Vec<RowId>,
    /// The first row and column in view on the Data tab.
    pub corner: (usize, usize),
}

impl Request {
    /// Whether [`super::Engine::answer_fit`] can answer it.
    pub fn is_for_fit(&self) -> bool {
        let settings = &self.document.settings;
        self.ask == Ask::Teaser
            || (self.ask == Ask::Page
                && settings.tab() == Tab::Fit
                && settings.layout().is_none()
                && settings.get(crate::document::key::WHY).is_empty()
                && self.document.is_ordinary())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// As asked, but with a first model if it needed one.
    pub document: Document,
    pub title: String,
    /// What stands under the title.
    pub size: String,
    pub variables: Vec<Variable>,
    pub options: Vec<Block>,
    pub notes: Vec<Block>,
    pub row_names: Vec<(RowId, String)>,
    pub large: bool,
    pub problem: Option<Problem>,
    /// None if the problem leaves nothing to show.
    pub cards: Option<Vec<Card>>,
    /// What to change for the next frame, while something moves by itself.
    pub then: Vec<Change>,
    /// The number whose explanation the link had open.
    pub explained: Option<Figure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Page(Box<Page>),
    Findings(Vec<Block>),
    /// The title and content of the explanation, and the value of `why` that opens it.
    Why(String, Vec<Block>, String),
    File {
        name: String,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// Saved work: the changes that it makes to the dialog's settings, and its files.
    Opened(Vec<Change>, Vec<crate::share::Stored>),
    /// The file cannot be read or an edit cannot be made, so the document must not be kept.
    Refused(String),
}

/// From the page to the worker, which takes jobs in turn.
#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    Start(u32, Box<Request>),
    Cancel(u32),
}

/// From the worker to the page.
#[derive(Debug, Serialize, Deserialize)]
pub enum News {
    Ready,
    Progress(u32, String, f64),
    Done(u32, Reply),
}

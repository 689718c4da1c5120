//! Request in, reply out. The page runs one engine for the examples' Fit tab, and the worker another for all else.

mod files;
mod first_model;
mod messages;
mod pages;
mod sharing;
mod source;
mod store;

pub use messages::{Ask, News, Order, Page, Reply, Request};
pub use source::Files;

use crate::document::{Change, Document, Tab, key};
use crate::formula::{Expr, Node, quoted};
use crate::model::{Effort, Model};
use crate::screen::{self, Problem, Scene, Subject, sidebar};
use crate::view::{Card, Export};
use std::rc::Rc;
use store::{Data, Store};

/// Above this many rows, the page asks again when the selection changes, and lets findings wait.
const LARGE: usize = 20_000;

pub struct Engine<F> {
    store: Store<F>,
    lab: crate::labs::Memory,
}

/// A document's data and its model, from which a scene borrows.
struct Fitted {
    document: Document,
    data: Data,
    model: Result<Rc<Model>, Problem>,
    staging: for<'a> fn(Subject<'a>, &'a Model) -> Result<Scene<'a>, Problem>,
}

impl Fitted {
    fn subject<'a>(&'a self, request: &'a Request) -> Subject<'a> {
        Subject {
            document: &self.document,
            import: &self.data.import,
            table: &self.data.table,
            selected: &request.selected,
        }
    }

    fn scene<'a>(&'a self, request: &'a Request) -> Result<Scene<'a>, Problem> {
        (self.staging)(self.subject(request), self.model.as_ref().map_err(Clone::clone)?)
    }

    /// Each group of an example that is shown side by side, with the filter that selects it.
    fn groups(&self) -> Vec<(String, String)> {
        let column = self.document.example().and_then(|example| self.data.table.column(example.split.as_ref()?));
        let is_apart = |column: &&crate::data::Column| {
            self.document.settings.get(key::FILTER).is_empty()
                && self.model.as_ref().is_ok_and(|model| model.input(&column.name).is_none())
        };
        let Some(column) = column.filter(is_apart) else { return Vec::new() };
        let group = |level: &String| {
            (level.clone(), format!("{} == {}", quoted(&column.name), Expr::from(Node::Text(level.clone()))))
        };
        column.levels().unwrap_or_default().iter().map(group).collect()
    }
}

impl<F: Files> Engine<F> {
    pub fn new(files: F) -> Self {
        Self { store: Store::new(files), lab: Default::default() }
    }

    async fn fitted(&mut self, mut document: Document, request: &Request) -> Result<Fitted, String> {
        let data = self.store.data(&document).await?;
        if request.new_data || document.model.is_none() {
            first_model::settle(&mut document, &data.table);
        }
        let effort = if request.dragging { Effort::Quick } else { Effort::Full };
        let subject = Subject { document: &document, import: &data.import, table: &data.table, selected: &[] };
        let model = self.store.model(subject, effort).await;
        Ok(Fitted { document, data, model, staging: F::scene })
    }

    /// The fit before points were moved, added or excluded.
    async fn earlier(&mut self, document: &Document, request: &Request) -> Option<Fitted> {
        self.fitted(document.untouched()?, &Request { dragging: false, new_data: false, ..request.clone() }).await.ok()
    }

    async fn fit_cards(&mut self, fitted: &Fitted, scene: &Scene<'_>, request: &Request) -> Vec<Card> {
        let earlier = self.earlier(&fitted.document, request).await;
        let earlier = earlier.as_ref().and_then(|earlier| earlier.scene(request).ok());
        if request.ask == Ask::Teaser {
            return screen::fit::teaser(scene, earlier.as_ref());
        }
        let mut fits = Vec::new();
        for (label, filter) in fitted.groups() {
            let document = fitted.document.with([Change::set(key::FILTER, &filter)]);
            let before = self.earlier(&document, request).await;
            fits.extend(self.fitted(document, request).await.map(|now| (label, filter, now, before)));
        }
        let scenes = fits.iter().filter_map(|(label, filter, now, before)| {
            let (now, before) =
                (now.scene(request).ok()?, before.as_ref().and_then(|before| before.scene(request).ok()));
            let before = before.filter(|before| !same_rows(before, &now));
            Some((label.clone(), filter.clone(), now, before))
        });
        let scenes: Vec<_> = scenes.collect();
        match fitted.document.example().and_then(|example| fitted.data.table.column(example.split.as_ref()?)) {
            Some(column) if !scenes.is_empty() => {
                let pooled = Card {
                    title: "All rows together".into(),
                    ..screen::fit::result(scene).with(earlier.as_ref().map(screen::fit::earlier_notice)).wide()
                };
                screen::fit::side_by_side(column, &scenes).into_iter().chain([pooled]).collect()
            }
            _ => screen::fit::cards(scene, earlier.as_ref()),
        }
    }

    /// Answers a request for the Fit tab. Calling only this leaves every other tab, and the exports, out of a build.
    pub async fn answer_fit(&mut self, request: &Request) -> Reply {
        let fitted = match self.fitted(request.document.clone(), request).await {
            Ok(fitted) => fitted,
            Err(message) => return Reply::Refused(message),
        };
        let scene = fitted.scene(request);
        let cards = match &scene {
            Ok(scene) => Some(self.fit_cards(&fitted, scene, request).await),
            Err(_) => None,
        };
        page::<F>(fitted.subject(request), &scene, cards)
    }

    pub async fn answer(&mut self, request: &Request) -> Reply {
        match &request.ask {
            _ if request.is_for_fit() => return self.answer_fit(request).await,
            Ask::Page if !request.document.settings.get(key::WHY).is_empty() => {
                let document = request.document.with([Change::set(key::WHY, "")]);
                let mut reply = Box::pin(self.answer(&Request { document, ..request.clone() })).await;
                if let Reply::Page(page) = &mut reply {
                    page.explained = serde_json::from_str(request.document.settings.get(key::WHY)).ok();
                }
                return reply;
            }
            Ask::OpenLink(_) | Ask::OpenPacked(_) | Ask::OpenFile(_) | Ask::Export(Export::Work | Export::OneFile) => {
                return self.share(request).await.unwrap_or_else(Reply::Refused);
            }
            Ask::Other if request.document.settings.get(key::PATH).starts_with("desk/") => {
                return self.share(request).await.unwrap_or_else(Reply::Refused);
            }
            Ask::Other | Ask::Export(Export::Worksheet) if !request.document.settings.get(key::PATH).is_empty() => {
                return self.other_page(request).await;
            }
            Ask::Export(format) => {
                if let Some(reply) = files::of_view(format) {
                    return reply;
                }
            }
            _ => {}
        }
        let fitted = match self.fitted(request.document.clone(), request).await {
            Ok(fitted) => fitted,
            Err(message) => return Reply::Refused(message),
        };
        let (subject, scene) = (fitted.subject(request), fitted.scene(request));
        let cards = match (&request.ask, subject.settings().tab(), &scene) {
            (Ask::Export(format), ..) => {
                return files::of_data(format, subject, scene.as_ref()).await.unwrap_or_else(Reply::Refused);
            }
            (Ask::Why(figure), ..) => {
                let (title, blocks) = screen::why::panel(subject, fitted.model.clone().ok(), figure).await;
                let blocks = blocks.into_iter().chain(crate::course::further(figure)).collect();
                return Reply::Why(title, blocks, serde_json::to_string(figure).unwrap_or_default());
            }
            (Ask::Findings(was), _, Ok(scene)) if fitted.groups().is_empty() && scene.model.is_ordinary() => {
                let movement = screen::interpret::movement(scene, was).await;
                return Reply::Findings(movement.into_iter().chain(screen::fit::findings(scene).await).collect());
            }
            (Ask::Findings(_), ..) => return Reply::Findings(Vec::new()),
            (_, Tab::Data, _) => {
                Some(screen::data::cards(subject, scene.as_ref().ok(), &self.store.listed(subject), request.corner))
            }
            (_, Tab::Explore, _) => screen::explore::cards(subject).await,
            (_, _, Err(_)) => None,
            (_, Tab::Fit, Ok(scene)) if scene.model.is_ordinary() => {
                Some(screen::fit::laid_out(scene, self.fit_cards(&fitted, scene, request).await))
            }
            (_, Tab::Fit, Ok(scene)) => {
                let earlier = self.earlier(&fitted.document, request).await;
                Some(
                    screen::method::cards(
                        scene,
                        earlier.as_ref().and_then(|earlier| earlier.scene(request).ok()).as_ref(),
                    )
                    .await,
                )
            }
            (_, tab, Ok(scene)) => Some(screen::cards(scene, tab).await),
        };
        let cards = if request.ask == Ask::Other {
            Some(crate::course::excerpt(subject, cards, scene.as_ref().err()))
        } else {
            cards
        };
        page::<F>(subject, &scene, cards)
    }
}

/// Whether two fits used the same values, though perhaps at different precisions.
fn same_rows(a: &Scene, b: &Scene) -> bool {
    let cells = |scene: &Scene| -> Vec<Vec<f64>> {
        scene
            .model
            .design
            .matrix
            .columns
            .iter()
            .map(|column| column.at(scene.model.rows()))
            .chain([scene.model.response()])
            .collect()
    };
    cells(a) == cells(b)
}

fn page<F: Files>(subject: Subject, scene: &Result<Scene, Problem>, cards: Option<Vec<Card>>) -> Reply {
    let table = subject.table;
    let names = subject
        .naming_column()
        .filter(|_| table.rows() <= 2000)
        .map(|column| table.ids.iter().zip(column.values.iter()).map(|(&id, &value)| (id, column.text(value))));
    // A sheet that is still being typed in has no model yet, and that is no fault.
    let waiting = subject.settings().tab() == Tab::Data && table.rows() < 3 && subject.filtered().is_ok();
    Reply::Page(Box::new(Page {
        explained: None,
        document: subject.document.clone(),
        title: sidebar::title(subject),
        size: sidebar::size(subject, scene.as_ref().ok()),
        variables: table.columns.iter().map(sidebar::Variable::of).collect(),
        options: sidebar::options(subject, scene.as_ref().ok()),
        notes: F::notes(subject),
        row_names: names.into_iter().flatten().collect(),
        large: table.rows() > LARGE,
        problem: scene.as_ref().err().filter(|_| !waiting).cloned(),
        cards,
        then: Vec::new(),
    }))
}

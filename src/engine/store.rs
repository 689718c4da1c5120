//! Data and fits, kept for as long as they are likely to be asked for again.

use super::{Files, LARGE};
use crate::data::{Column, Table};
use crate::document::{Document, Edit, Source, key};
use crate::import::Import;
use crate::model::{Effort, Errors, Model};
use crate::screen::{self, Problem, Subject};
use std::rc::Rc;

#[derive(Clone)]
pub struct Data {
    pub import: Rc<Import>,
    pub table: Table,
}

/// The most recently used values, oldest first.
struct Recent<K, V>(Vec<(K, V)>);

impl<K: PartialEq, V: Clone> Recent<K, V> {
    fn get(&mut self, key: &K) -> Option<V> {
        let at = self.0.iter().position(|(own, _)| own == key)?;
        self.0[at..].rotate_left(1);
        self.0.last().map(|(_, value)| value.clone())
    }

    fn put(&mut self, key: K, value: V, room: usize) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(room));
        self.0.push((key, value));
    }
}

pub struct Store<F> {
    pub files: F,
    /// The source that all below belong to.
    open: Option<(Source, Rc<Import>)>,
    tables: Recent<Vec<Edit>, Table>,
    models: Recent<(Document, Effort), Rc<Model>>,
    listings: Recent<(Document, usize), Rc<Vec<u32>>>,
}

/// The parts of a document that decide which rows there are, and the given settings.
fn essentials(document: &Document, keys: &[&str]) -> Document {
    let mut essentials = Document { edits: document.edits.clone(), ..Document::default() };
    keys.iter().for_each(|key| essentials.settings.set(key, document.settings.get(key)));
    essentials
}

impl<F: Files> Store<F> {
    pub fn new(files: F) -> Self {
        Self { files, open: None, tables: Recent(Vec::new()), models: Recent(Vec::new()), listings: Recent(Vec::new()) }
    }

    /// What is open stays until the new source has been read.
    async fn import(&mut self, document: &Document) -> Result<Rc<Import>, String> {
        if let Some((_, import)) = self.open.as_ref().filter(|(source, _)| *source == document.source) {
            return Ok(import.clone());
        }
        let import = Rc::new(match (&document.source, document.example()) {
            (_, Some(example)) => self.files.example(example),
            (Source::File(file, options), _) => self
                .files
                .read(file, options)
                .await
                .map_err(|refusal| format!("{} was not opened. {refusal}", file.name))?,
            (Source::Blank, _) => Import {
                table: Table::new(["x", "y"].map(|name| Column::number(name, Vec::new())).into()),
                ..Import::default()
            },
            _ => return Err("No data is open.".into()),
        });
        self.open = Some((document.source.clone(), import.clone()));
        (self.tables.0, self.models.0, self.listings.0) = Default::default();
        Ok(import)
    }

    /// Replays only the edits that come after the longest run already made.
    pub async fn data(&mut self, document: &Document) -> Result<Data, String> {
        let (import, edits) = (self.import(document).await?, &document.edits);
        let known = self
            .tables
            .0
            .iter()
            .map(|(made, _)| made)
            .filter(|made| edits.starts_with(made))
            .max_by_key(|made| made.len())
            .cloned();
        let mut table = known.as_ref().and_then(|made| self.tables.get(made)).unwrap_or_else(|| import.table.clone());
        for done in known.map_or(0, |made| made.len())..edits.len() {
            table = F::edit(&edits[done], &table).await?;
            if done + 2 >= edits.len() {
                self.tables.put(edits[..=done].to_vec(), table.clone(), 4);
            }
        }
        Ok(Data { import, table })
    }

    pub async fn model(&mut self, subject: Subject<'_>, effort: Effort) -> Result<Rc<Model>, Problem> {
        let document = subject.document;
        // Of the standard errors, only clustering can drop rows.
        let is_complete = |name: &str| subject.table.column(name).is_some_and(|column| column.values.is_complete());
        let keys = match document.settings.errors() {
            Ok(Errors::Clustered(name)) if !is_complete(&name) => &[key::FILTER, key::ERRORS][..],
            _ => &[key::FILTER],
        };
        let mut key = (
            Document {
                excluded: document.excluded.clone(),
                model: document.model.clone(),
                ..essentials(document, keys)
            },
            effort,
        );
        if !document.is_ordinary() {
            let matters = |own: &str| key::is_of_fit(own) || [key::TIME, key::SEED, key::DRAWS].contains(&own);
            document
                .settings
                .iter()
                .filter(|(own, _)| matters(own))
                .for_each(|(own, value)| key.0.settings.set(own, value));
        }
        if let Some(model) = self.models.get(&key) {
            return Ok(model);
        }
        let model = Rc::new(F::fit(subject, effort).await?);
        self.models.put(key, model.clone(), if subject.table.rows() > LARGE { 2 } else { 12 });
        Ok(model)
    }

    /// The positions of the rows in the order that the Data tab lists them.
    pub fn listed(&mut self, subject: Subject) -> Rc<Vec<u32>> {
        let mut key = essentials(subject.document, &[key::FILTER, key::SORT]);
        // Typing in a sorted column must not move the rows under the cursor.
        key.edits.retain(|edit| !matches!(edit, Edit::Type { .. }));
        let key = (key, subject.table.rows());
        self.listings.get(&key).unwrap_or_else(|| {
            let rows = Rc::new(screen::data::listed(subject));
            self.listings.put(key, rows.clone(), 1);
            rows
        })
    }
}

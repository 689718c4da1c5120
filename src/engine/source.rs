//! Where an engine gets its data, and how much of the library it links.

use crate::data::Table;
use crate::document::{Edit, Example, FileId};
use crate::import::{Import, Options, Refusal};
use crate::model::{Effort, Model};
use crate::screen::{Problem, Scene, Subject};
use crate::view::Block;

/// The files that the user has opened.
pub trait Files {
    /// An engine that fits only by least squares leaves the other estimators out of its build.
    fn fit(subject: Subject, effort: Effort) -> impl Future<Output = Result<Model, Problem>> {
        subject.fit(subject.document.formula(), effort)
    }

    /// Likewise for one that gives only classical standard errors.
    fn scene<'a>(subject: Subject<'a>, model: &'a Model) -> Result<Scene<'a>, Problem> {
        Scene::new(subject, model)
    }

    fn read(&self, file: &FileId, options: &Options) -> impl Future<Output = Result<Import, Refusal>>;

    /// An engine that gets the examples elsewhere leaves their text out of its build.
    fn example(&self, example: &Example) -> Import {
        example.read(example.text())
    }

    /// Likewise for an engine that only moves and adds points.
    fn edit(edit: &Edit, table: &Table) -> impl Future<Output = Result<Table, String>> {
        edit.apply(table)
    }

    /// And for one that reads no file, and so has nothing to say of how it did.
    fn notes(subject: Subject) -> Vec<Block> {
        crate::screen::sidebar::notes(subject)
    }

    /// A file's content; none if it has more than `most` bytes.
    fn bytes(&self, file: &FileId, _most: u64) -> impl Future<Output = Result<Option<Vec<u8>>, Refusal>> {
        async move { Err(Refusal(format!("{} is not open.", file.name))) }
    }
}

/// One file held in memory, whatever the document calls it.
impl Files for Vec<u8> {
    async fn read(&self, _: &FileId, options: &Options) -> Result<Import, Refusal> {
        crate::import::read(&self[..], options).await
    }

    async fn bytes(&self, _: &FileId, most: u64) -> Result<Option<Vec<u8>>, Refusal> {
        Ok((self.len() as u64 <= most).then(|| self.clone()))
    }
}

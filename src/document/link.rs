//! The document as the part of an address after the #, which browsers never send anywhere.

use super::{Document, FileId, Settings, Source, examples, key};
use crate::data::nearest;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// What would end a parameter, or the link itself in a message or a slide.
const RESERVED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'<')
    .add(b'>')
    .add(b'=')
    .add(b'`')
    .add(b'\\')
    .add(b'^')
    .add(b'{')
    .add(b'}')
    .add(b'|')
    .add(b'[')
    .add(b']')
    .add(b'(')
    .add(b')')
    .add(b'\'');

/// The version of links and saved files. A link that gives none is of the first.
pub const FORMAT: u32 = 1;
/// Follows "This link" or "This file".
pub const NEWER: &str = "is from a newer version of Leastwise, so it was not opened. Update the app: accept its offer to reload, or get a newer copy.";

/// The parameters that are not settings.
const OWN: [&str; 10] = ["v", "embed", "data", "file", "size", "stamp", "read", "model", "exclude", "edits"];
const BLANK: &str = "blank";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Start,
    Examples,
    Analyze,
    /// One that the engine makes whole, from its path and its settings.
    Page,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub route: Route,
    pub path: String,
    parameters: Vec<(String, String)>,
}

impl Link {
    /// A path that leads nowhere leads to the start.
    pub fn new(path: &str, parameters: Vec<(String, String)>) -> Self {
        let route = match path.split('/').next().unwrap_or_default() {
            "analyze" | "open" => Route::Analyze,
            "examples" => Route::Examples,
            "solve" | "labs" | "lessons" | "glossary" | "practice" => Route::Page,
            _ => Route::Start,
        };
        Self { route, path: path.into(), parameters }
    }

    pub fn parse(hash: &str) -> Self {
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        Self::new(path.trim_matches(['#', '/']), pairs.map(|(key, value)| (decode(key), decode(value))).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.parameters.iter().rfind(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    /// Every parameter.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        self.parameters.iter().for_each(|(key, value)| settings.set(key, value));
        settings
    }

    /// The file that it names, on the user's disk or beside the app. No example's id has a dot in it.
    pub fn file(&self) -> Option<FileId> {
        let number = |key: &str| self.get(key).and_then(|text| text.parse().ok()).unwrap_or(0);
        match (self.get("data"), self.get("file")) {
            (Some(path), _) => {
                path.contains('.').then(|| FileId { name: path.into(), is_hosted: true, ..FileId::default() })
            }
            (None, name) => {
                Some(FileId { name: name?.into(), size: number("size"), stamp: number("stamp"), ..FileId::default() })
            }
        }
    }

    pub fn check_version(&self) -> Result<(), String> {
        match self.get("v").map_or(Ok(FORMAT), str::parse) {
            Ok(..=FORMAT) => Ok(()),
            Ok(_) => Err(format!("This link {NEWER}")),
            Err(_) => Err("This link is damaged or cut short: its “v” cannot be read.".into()),
        }
    }

    /// The example or file that it names.
    pub fn data_name(&self) -> Option<&str> {
        self.get("data").or(self.get("file"))
    }

    fn json<T: serde::de::DeserializeOwned + Default>(&self, key: &str) -> Result<T, String> {
        let damaged = |_| format!("This link is damaged or cut short: its “{key}” cannot be read.");
        self.get(key).map_or_else(|| Ok(T::default()), |text| serde_json::from_str(text).map_err(damaged))
    }

    /// The document that the link describes. If it names no data, the data that is `open` stays, with its edits.
    /// A file has serial 0 until it is matched with one that has been opened.
    pub fn document(&self, open: &Document) -> Result<Document, String> {
        self.check_version()?;
        let mut document = match (self.get("data"), self.file()) {
            (_, Some(file)) => Document::of(Source::File(file, self.json("read")?)),
            (Some(BLANK), _) => Document::of(Source::Blank),
            (Some(id), _) if examples().iter().any(|example| example.id == id) => {
                Document::of(Source::Example(id.into()))
            }
            (Some(id), _) => {
                let near = nearest(id, examples().iter().map(|example| example.id.as_str()));
                return Err(format!(
                    "There is no example named “{id}”.{}",
                    near.map(|near| format!(" Did you mean “{near}”?")).unwrap_or_default()
                ));
            }
            (None, None) => Document {
                edits: open.edits.clone(),
                excluded: open.excluded.clone(),
                ..Document::of(open.source.clone())
            },
        };
        if self.get("edits").is_some() {
            document.edits = self.json("edits")?;
        }
        if let Some(rows) = self.get("exclude") {
            let rows = rows.split(',').filter(|row| !row.is_empty()).map(|row| row.trim().parse());
            document.excluded = rows
                .collect::<Result<_, _>>()
                .map_err(|_| "This link's “exclude” must be row numbers, such as 3,17.")?;
        }
        document.model = self.get("model").map(String::from).or(document.model);
        // The book stays the same from one data set to the next.
        [key::NOTATION, key::K].into_iter().for_each(|key| document.settings.set(key, open.settings.get(key)));
        self.parameters
            .iter()
            .filter(|(key, _)| key::is_known(key))
            .for_each(|(key, value)| document.settings.set(key, value));
        Ok(document)
    }

    /// The document of a page other than Analyze. Only the pages that can use the open model carry it.
    pub fn page(&self, open: &Document) -> Result<Document, String> {
        let uses_model = ["labs/my-model", "practice"].contains(&self.path.as_str());
        let mut document = self.document(&if uses_model {
            open.clone()
        } else {
            Document { settings: open.settings.clone(), ..Document::default() }
        })?;
        if uses_model && self.data_name().is_none() {
            document.model = self.get("model").map(String::from).or(open.model.clone());
            let carried =
                open.settings.iter().filter(|(key, _)| key::is_of_fit(key) || [key::FILTER, key::TIME].contains(key));
            carried.for_each(|(key, value)| document.settings.set(key, value));
        }
        let own = self.parameters.iter().filter(|(key, _)| !OWN.contains(&key.as_str()) && !key.starts_with(key::KEPT));
        own.for_each(|(key, value)| document.settings.set(key, value));
        document.settings.set(key::PATH, &self.path);
        Ok(document)
    }
}

impl Document {
    pub fn link(&self) -> String {
        let mut parameters: Vec<(&str, String)> = match &self.source {
            Source::None => Vec::new(),
            Source::Blank => vec![("data", BLANK.into())],
            Source::Example(id) => vec![("data", id.clone())],
            Source::File(file, _) if file.is_hosted => vec![("data", file.name.clone())],
            Source::File(file, _) => {
                vec![("file", file.name.clone()), ("size", file.size.to_string()), ("stamp", file.stamp.to_string())]
            }
        };
        if let Source::File(_, options) = &self.source
            && *options != Default::default()
        {
            parameters.extend(serde_json::to_string(options).map(|text| ("read", text)));
        }
        parameters.extend(self.model.clone().map(|model| ("model", model)));
        parameters.extend(
            self.settings
                .iter()
                .filter(|(key, _)| {
                    ![key::PATH, key::SHOW, key::KEPT, key::PILE].iter().any(|start| key.starts_with(start))
                })
                .map(|(key, value)| (key, value.into())),
        );
        if !self.excluded.is_empty() {
            parameters.push(("exclude", self.excluded.iter().map(u32::to_string).collect::<Vec<_>>().join(",")));
        }
        if !self.edits.is_empty() {
            parameters.extend(serde_json::to_string(&self.edits).map(|text| ("edits", text)));
        }
        let pair = |(key, value): &(&str, String)| {
            format!("{}={}", utf8_percent_encode(key, RESERVED), utf8_percent_encode(value, RESERVED))
        };
        let path = Some(self.settings.get(key::PATH)).filter(|path| !path.is_empty()).unwrap_or("analyze");
        format!("#/{path}?{}", parameters.iter().map(pair).collect::<Vec<_>>().join("&")).trim_end_matches('?').into()
    }
}

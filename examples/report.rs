//! Prints the report for a data file: `cargo run --example report -- FILE [FORMULA [KEY=VALUE]...]`.
//! What was decided while reading goes to standard error.

use leastwise::document::{Document, key};
use leastwise::import;
use leastwise::model::Effort;
use leastwise::numeric::pace::finish;
use leastwise::screen::report::results;
use leastwise::screen::{Scene, Subject};
use std::process::ExitCode;

async fn report(path: &str, formula: Option<&str>, options: &[String]) -> Result<serde_json::Value, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    let import = import::read(&bytes[..], &import::Options::default()).await.map_err(|refusal| refusal.0)?;
    import.notes.iter().for_each(|note| eprintln!("{}: {}", if note.check { "warning" } else { "note" }, note.text));
    let mut document = Document { model: formula.map(String::from), ..Document::default() };
    for option in options {
        let (key, value) = option
            .split_once('=')
            .filter(|(name, _)| key::is_known(name))
            .ok_or(format!("“{option}” is not an option of a link"))?;
        document.settings.set(key, value);
    }
    let subject = Subject { document: &document, import: &import, table: &import.table, selected: &[] };
    let Some(formula) = formula else { return Ok(results(subject, None).await) };
    let model = subject.fit(formula, Effort::Full).await.map_err(|problem| problem.message)?;
    if let Some(test) = Some(document.settings.get(key::TEST).trim()).filter(|test| !test.is_empty()) {
        model.restrictions(test).map_err(|mistake| format!("In test: {mistake}"))?;
    }
    Ok(results(subject, Some(&Scene::new(subject, &model).map_err(|problem| problem.message)?)).await)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match &arguments[..] {
        [path] => finish(report(path, None, &[])),
        [path, formula, options @ ..] => finish(report(path, Some(formula), options)),
        _ => Err("Usage: report FILE [FORMULA [KEY=VALUE]...]".into()),
    };
    match result {
        Ok(report) => println!("{report:#}"),
        Err(message) => {
            eprintln!("error: {message}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

//! Prints the report for a data file: `cargo run --example report -- FILE [FORMULA]`.
//! What was decided while reading goes to standard error.

use leastwise::document::Document;
use leastwise::model::Effort;
use leastwise::numeric::pace::finish;
use leastwise::screen::{Scene, Subject};
use leastwise::{export, import};
use std::process::ExitCode;

async fn report(path: &str, formula: Option<&str>) -> Result<serde_json::Value, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    let import = import::read(&bytes[..], &import::Options::default()).await.map_err(|refusal| refusal.0)?;
    import.notes.iter().for_each(|note| eprintln!("{}: {}", if note.check { "warning" } else { "note" }, note.text));
    let Some(formula) = formula else { return Ok(export::report(&import.table, None).await) };
    let subject = Subject { document: &Document::default(), import: &import, table: &import.table, selected: &[] };
    let model = subject.fit(formula, Effort::Full).await.map_err(|problem| problem.message)?;
    let scene = Scene::new(subject, &model).map_err(|problem| problem.message)?;
    Ok(export::report(&import.table, Some((&scene.inference, &scene.order(), None))).await)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match &arguments[..] {
        [path] => finish(report(path, None)),
        [path, formula] => finish(report(path, Some(formula))),
        _ => Err("Usage: report FILE [FORMULA]".into()),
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

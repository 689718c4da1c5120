//! Times the engine natively on each job of `jobs.json`, and leaves its data in `target/bench` for the page's benchmark.
//! `cargo bench --bench library -- [SHAPE or JOB]...` runs only those named; `data` runs none.

mod formats;
mod shapes;

use leastwise::document::{Document, FileId, Link, Source};
use leastwise::engine::{Ask, Engine, Reply, Request};
use leastwise::numeric::pace::finish;
use leastwise::view::Export;
use shapes::{SHAPES, Shape};
use std::error::Error;
use std::time::{Instant, SystemTime};

#[derive(serde::Deserialize)]
struct Job {
    name: String,
    /// `ALL` stands for the shape's terms.
    link: String,
}

const EXPORTS: [(&str, Export); 4] = [
    ("Report (HTML)", Export::Html),
    ("Results (JSON)", Export::Report),
    ("Data (CSV)", Export::Data),
    ("Data with the fit (Excel)", Export::FitWorkbook),
];

/// In milliseconds; or why it was refused.
fn time(engine: &mut Engine<Vec<u8>>, shape: &Shape, link: &str, ask: Ask) -> Result<f64, String> {
    let file = FileId { name: "bench.csv".into(), serial: 1, ..FileId::default() };
    let model = if link.contains("model=") { "" } else { "model=y~ALL&" };
    let link = Link::parse(&format!("analyze?{model}{link}").replace("ALL", &shape.terms()));
    let document = link.document(&Document::of(Source::File(file, Default::default())))?;
    let start = Instant::now();
    match finish(engine.answer(&Request { document, ask, ..Request::default() })) {
        Reply::Refused(message) => Err(message),
        Reply::Page(page) if page.problem.is_some() => Err(page.problem.unwrap_or_default().message),
        _ => Ok(1e3 * start.elapsed().as_secs_f64()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let named: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let (shapes, wanted): (Vec<_>, Vec<_>) = named.iter().partition(|word| SHAPES.iter().any(|own| own.name == *word));
    let jobs: Vec<Job> = serde_json::from_str(include_str!("../jobs.json"))?;
    let jobs = jobs.iter().map(|job| (&job.name[..], &job.link[..], Ask::Page));
    let jobs: Vec<_> = jobs
        .chain(EXPORTS.map(|(name, format)| (name, "", Ask::Export(format))))
        .filter(|(name, ..)| wanted.is_empty() || wanted.iter().any(|word| name.starts_with(*word)))
        .collect();

    let (folder, seed) = (std::path::Path::new("target/bench"), SystemTime::UNIX_EPOCH.elapsed()?.as_secs());
    if named.is_empty() || named == ["data"] {
        std::fs::create_dir_all(folder)?;
        std::fs::write(folder.join("shapes.json"), serde_json::to_vec(&SHAPES.map(|shape| (shape.terms(), shape)))?)?;
        for shape in SHAPES {
            std::fs::write(folder.join(format!("{}.csv", shape.name)), shape.csv(seed))?;
        }
        formats::write(&SHAPES[2].with_rows(100_000).csv(seed), folder)?;
    }
    for shape in
        SHAPES.iter().filter(|own| !jobs.is_empty() && (shapes.is_empty() || shapes.contains(&&own.name.into())))
    {
        let mut engine = Engine::new(shape.csv(seed).into_bytes());
        for (name, link, ask) in [("Open and fit", "", Ask::Page)].iter().chain(&jobs) {
            let outcome = time(&mut engine, shape, link, ask.clone());
            println!("{:7} {name:28} {}", shape.name, outcome.map_or_else(|why| why, |time| format!("{time:9.1} ms")));
            // The next job starts from the plain fit, as it would in the page.
            time(&mut engine, shape, "", Ask::Page)?;
        }
    }
    Ok(())
}

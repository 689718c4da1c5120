//! Times the engine natively: `cargo bench --bench library`. benches/page.mjs times the same work through the page.

use leastwise::document::{Change, Document, FileId, Source, Tab};
use leastwise::engine::{Engine, Reply, Request};
use leastwise::numeric::pace::finish;
use rand::{RngExt, SeedableRng};
use std::time::Instant;

fn csv(rows: usize) -> Vec<u8> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(rows as u64);
    let mut text = format!("y{}\n", (1..=10).map(|j| format!(",x{j}")).collect::<String>());
    for _ in 0..rows {
        let x: [f64; 11] = std::array::from_fn(|_| random.random_range(20.0..80.0));
        text +=
            &format!("{:.4}{}\n", x.iter().sum::<f64>(), x[1..].iter().map(|x| format!(",{x:.4}")).collect::<String>());
    }
    text.into_bytes()
}

fn main() {
    println!(
        "{:>9} {:>8} {:>8} {}",
        "rows, ms",
        "open",
        "refit",
        Tab::ALL.map(|tab| format!("{:>8}", tab.title())).join(" ")
    );
    for rows in [500, 5000, 100_000, 1_000_000] {
        let mut engine = Engine::new(csv(rows));
        let mut document = Document::of(Source::File(
            FileId { name: "bench.csv".into(), size: 0, serial: 1, ..FileId::default() },
            Default::default(),
        ));
        let mut time = |change: Change| {
            document = document.with([change]);
            let start = Instant::now();
            let reply = finish(engine.answer(&Request { document: document.clone(), ..Request::default() }));
            assert!(matches!(reply, Reply::Page(page) if page.cards.is_some()));
            format!("{:8.1}", 1e3 * start.elapsed().as_secs_f64())
        };
        let changes = [Change::Model("y ~ .".into()), Change::Model("y ~ . - x1 + log(x1)".into())]
            .into_iter()
            .chain(Tab::ALL.map(Change::tab));
        println!("{rows:>9} {}", changes.map(&mut time).collect::<Vec<_>>().join(" "));
    }
}

//! What the Fit tab says of each example, and that it stays quiet on data that meets the assumptions.

use crate::support::{example, fit};
use leastwise::data::{Column, Table};
use leastwise::document::{Change, examples};
use leastwise::engine::{Ask, Engine, Reply, Request};
use leastwise::explain::findings;
use leastwise::model::Inference;
use leastwise::numeric::Distribution;
use leastwise::numeric::pace::finish;
use leastwise::view::{Block, runs};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn of_each_example() {
    let mut lines = Vec::new();
    for (id, formula) in
        examples().iter().flat_map(|example| example.models.iter().map(|model| (&example.id, &model.formula)))
    {
        let request = Request {
            document: example(id).with([Change::Model(formula.clone())]),
            ask: Ask::Findings(String::new()),
            ..Request::default()
        };
        let Reply::Findings(found) = finish(Engine::new(Vec::new()).answer(&request)) else {
            panic!("{id} has no answer")
        };
        lines.push(format!("{id}: {formula}"));
        lines.extend(found.iter().filter_map(|block| {
            if let Block::Notice(_, text, _) = block { Some(format!("    {}", runs(text).nth(1)?.0)) } else { None }
        }));
    }
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn false_alarms_are_rare() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let is_alarmed = |rows: &usize| {
        let mut normal = |name| {
            Column::number(
                name,
                (0..*rows).map(|_| Distribution::Normal.critical(random.random_range(1e-9..1.0))).collect::<Vec<_>>(),
            )
        };
        let model = fit(&Table::new(vec![normal("e"), normal("a"), normal("b")]), "I(a + b + e) ~ a + b");
        !finish(findings(&Inference::classical(&model, 0.95), None)).is_empty()
    };
    let alarms = [30, 100, 400].repeat(100).into_iter().filter(is_alarmed).count();
    assert!(alarms <= 15, "{alarms} of 300 clean samples raised a caution");
}

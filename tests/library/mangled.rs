//! Sound formulas, links, tables and lessons with seeded slips in them. None may panic.

use crate::degenerate::assert_sound;
use crate::support::{Screen, linked, opened, set};
use leastwise::course::LESSONS;
use leastwise::document::{Change, Document, Link, Route};
use leastwise::engine::{Ask, Engine, Reply, Request};
use leastwise::numeric::pace::finish;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const FILE: &str = "y,x,z,g\n1,2,0,a\n3,1,1,b\n4,5,0,a\n9,7,1,c\n6,4,1,b\n2,3,0,c\n8,9,1,a\n";
#[rustfmt::skip]
const SLIPS: [&str; 34] = [
    "(", ")", "~", "|", "^", "*", ":", "-", "`", "\"", ",", ";", "=", "&", "%", "%ff", "0", "-1", "1e300", "99999999999999999999",
    ".", " ", "\n", "\t", "é", "−", "😀", "$", "{{", "}}", "```", "\\", "[", "NA",
];

/// `SLIPS=100000` in the environment makes a longer hunt.
fn for_each_slip(sound: &[&str], share: usize, test: impl Fn(&str)) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..std::env::var("SLIPS").map_or(600, |count| count.parse().unwrap()) / share {
        let mut text: Vec<char> = sound.choose(&mut random).unwrap().chars().collect();
        for _ in 0..random.random_range(1..=3) {
            let at = random.random_range(0..=text.len());
            let cut = at..(at + random.random_range(0..3)).min(text.len());
            text.splice(cut, SLIPS.choose(&mut random).filter(|_| random.random_bool(0.8)).unwrap_or(&"").chars());
        }
        let text = String::from_iter(text);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&text)));
        assert!(outcome.is_ok(), "on {text:?}");
    }
}

/// A refusal is as good as a page.
fn ask(ask: Ask, document: Document, file: &str) {
    let reply = finish(Engine::new(file.as_bytes().to_vec()).answer(&Request { document, ask, ..Request::default() }));
    assert!(matches!(&reply, Reply::Page(_)) || matches!(&reply, Reply::Refused(cause) if !cause.is_empty()));
}

#[test]
fn formulas() {
    let sound =
        ["y ~ x + I(x^2) + g", "log(y) ~ (x + z)^2 - 1", "y ~ poly(x, 2) * z", "diff(y) ~ lag(x, 1)", "y ~ x | z + g"];
    for_each_slip(&sound, 1, |text| assert_sound(set(&opened(), &[("model", text)]), FILE));
}

#[test]
fn tables() {
    let sound =
        [FILE, "Sales\n\nx;y\n1;2,5\n2;\"4,5\"\n3;7\nTotal;14\n", "x   y\n2020-01-01  $1,200\n2020-02-01  (40)\n"];
    for_each_slip(&sound, 1, |text| ask(Ask::Page, linked("model=y ~ x"), text));
}

#[test]
fn links() {
    let sound = [
        "analyze?data=treasury&tab=test&test=b1=1&level=90&se=hac:2&exclude=1,2",
        "analyze?data=hald_cement&tab=compare&part=validate&folds=3&pin.1=y~x1&seed=2",
        "analyze?data=hald_cement&tab=compare&part=select&step=2&lock=x1&shuffle=1",
        "analyze?data=hald_cement&model=y~a*x1^b&estimator=nls&start=a=1,b=1&tab=predict&at.x1=3",
        "analyze?data=stackloss&estimator=quantile:0.5&draws=20",
        "analyze?data=hald_cement&estimator=bayes&prior.sd.x1=1&prior.mean.x1=0",
        "labs/sampling?samples=5&n=9&noise=1&sample=2&pile.from=1&pile.frame=3",
        "practice?kind=test&seed=4",
    ];
    for_each_slip(&sound, 1, |text| match Link::parse(text) {
        link if link.route == Route::Page => {
            drop(link.page(&Document::default()).map(|document| ask(Ask::Other, document, "")))
        }
        link => drop(link.document(&opened()).map(|document| ask(Ask::Page, document, FILE))),
    });
}

#[test]
fn lessons() {
    let page = Screen::page("lessons/own").0.document;
    for_each_slip(&[LESSONS[1].1, LESSONS[5].1], 10, |text| {
        let screen = Screen::other(page.with([Change::set("kept.own.text", text)]));
        assert!(!screen.text("").is_empty());
    });
}

//! Each parser, with sound input and what must hold for any input. The fuzzer and the seeded tests share this.

use leastwise::course::LESSONS;
use leastwise::document::{Change, Document, FileId, Link, Route, Source};
use leastwise::engine::{Ask, Engine, Reply, Request};
use leastwise::formula::parse;
use leastwise::numeric::pace::{finish, paused};
use leastwise::share::Bundle;
use leastwise::view::Block;
use std::io::{Cursor, Write};
use std::task::{Context, Poll, Waker};

pub struct Parser {
    pub name: &'static str,
    pub sound: &'static [&'static str],
    pub check: fn(&[u8]),
}

const FILE: &str = "y,x,z,g\n1,2,0,a\n3,1,1,b\n4,5,0,a\n9,7,1,c\n6,4,1,b\n2,3,0,c\n8,9,1,a\n";
/// A job that has paused this often is a long one, which a user could cancel.
const MOST_PAUSES: usize = 300;

pub static PARSERS: [Parser; 5] = [
    Parser {
        name: "formulas",
        sound: &[
            "y ~ x + I(x^2) + g",
            "log(y) ~ (x + z)^2 - 1",
            "y ~ poly(x, 2) * z",
            "diff(y) ~ lag(x, 1)",
            "y ~ x | z + g",
            "y ~ a * x^b / (1 + exp(-b * z)) + pmax(z - a, 0)",
            "y ~ relevel(g, ref = \"b\") + cut(x, c(0, 4, Inf)) + ifelse(z > 0 & !is.na(x), scale(x), 0)",
        ],
        check: formula,
    },
    Parser {
        name: "tables",
        sound: &[
            FILE,
            "Sales\n\nx;y\n1;2,5\n2;\"4,5\"\n3;7\nTotal;14\n",
            "x   y\n2020-01-01  $1,200\n2020-02-01  (40)\n",
            "| x | y |\n|---|---|\n| 1990Q1 | 4% |\n| 1990Q2 | 5% |\n",
        ],
        check: |bytes| ask(Ask::Page, opened(), bytes),
    },
    Parser {
        name: "links",
        sound: &[
            "analyze?data=treasury&tab=test&test=b1=1&level=90&se=hac:2&exclude=1,2",
            "analyze?data=hald_cement&tab=compare&part=validate&folds=3&pin.1=y~x1&seed=2",
            "analyze?data=hald_cement&tab=compare&part=select&step=2&lock=x1&shuffle=1",
            "analyze?data=hald_cement&model=y~a*x1^b&estimator=nls&start=a=1,b=1&tab=predict&at.x1=3",
            "analyze?data=stackloss&estimator=quantile:0.5&draws=20",
            "analyze?data=hald_cement&estimator=bayes&prior.sd.x1=1&prior.mean.x1=0",
            "analyze?tab=check&against=by:x&page=1&order=b1&without=2&time=x&lags=2&before=variance:hc1",
            "analyze?tab=explore&variable=x&by=g&filter=x>1&read={\"header\":1}",
            "analyze?tab=data&sort=-x&edits=[{\"delete_rows\":[2]},{\"rename\":{\"column\":\"x\",\"name\":\"u\"}}]",
            "solve?exercise=slope&at.slope.b=1.670&at.slope.SE=0.157&at.slope.n=14",
            "labs/sampling?samples=5&n=9&noise=1&sample=2&pile.from=1&pile.frame=3",
            "practice?kind=test&seed=4",
        ],
        check: link,
    },
    Parser {
        name: "saved",
        sound: &[r##"{"format":1,"view":"#/analyze?file=a.csv&size=4","lesson":"# A",
            "scenes":[{"title":"A","link":"#/lessons/own","covered":true}],
            "files":[{"name":"a.csv","stamp":1,"hosted":false}]}"##],
        check: saved,
    },
    Parser { name: "lessons", sound: &[LESSONS[1].1, LESSONS[5].1], check: lesson },
];

fn opened() -> Document {
    Document::of(Source::File(FileId { name: "data.csv".into(), serial: 1, ..FileId::default() }, Default::default()))
}

/// No number on show may be NaN or infinite, unless the input spelt it.
fn assert_finite(block: &Block) {
    let texts: Vec<&String> = match block {
        Block::Grid(grid) => grid.rows.iter().flat_map(|row| &row.cells[1..]).map(|cell| &cell.text).collect(),
        Block::Stats(stats) => stats.iter().map(|stat| &stat.value).collect(),
        _ => Vec::new(),
    };
    assert!(!texts.iter().any(|text| ["NaN", "inf", "-inf", "−inf"].contains(&text.as_str())), "{texts:?}");
    block.children().into_iter().for_each(assert_finite);
}

/// The answer must be a page with something on it, or a refusal that gives its cause.
fn ask(ask: Ask, document: Document, file: &[u8]) {
    let (mut engine, request) = (Engine::new(file.to_vec()), Request { document, ask, ..Request::default() });
    let mut job = Box::pin(engine.answer(&request));
    for _ in 0..MOST_PAUSES {
        match job.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => assert!(paused().is_some()),
            Poll::Ready(Reply::Page(page)) => {
                assert!(page.cards.is_some() || page.problem.is_some());
                return page.cards.iter().flatten().flat_map(|card| &card.blocks).for_each(assert_finite);
            }
            Poll::Ready(reply) => return assert!(matches!(reply, Reply::Refused(cause) if !cause.is_empty())),
        }
    }
}

fn formula(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    // Clicks rewrite a formula, so what is written must read back as itself.
    if let Ok(written) = parse(&text).map(|expr| expr.to_string()) {
        assert!(parse(&written).ok().is_none_or(|expr| expr.to_string() == written), "{written}");
    }
    let linear = opened().with([Change::Model(text.into())]);
    let curve = linear.with([Change::set("estimator", "nls"), Change::set("start", "a=1,b=0.5")]);
    [linear, curve].into_iter().for_each(|document| ask(Ask::Page, document, FILE.as_bytes()));
}

fn link(bytes: &[u8]) {
    let link = Link::parse(&String::from_utf8_lossy(bytes));
    let (kind, document) = match link.route {
        Route::Page => (Ask::Other, link.page(&Document::default())),
        _ => (Ask::Page, link.document(&opened())),
    };
    document.into_iter().for_each(|document| ask(kind.clone(), document, FILE.as_bytes()));
}

/// The bytes are tried as a whole file, and as the index inside a sound one, where no checksum stops them.
fn saved(bytes: &[u8]) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    for (name, content) in [("work.json", bytes), ("data/0", b"x\n1\n")] {
        archive.start_file(name, options).unwrap();
        archive.write_all(content).unwrap();
    }
    for file in [bytes, archive.finish().unwrap().get_ref()] {
        if let Ok(bundle) = Bundle::unpack(file, "file", 1_000_000) {
            assert_eq!(Bundle::unpack(&bundle.pack().unwrap(), "file", 9_000_000).as_ref(), Ok(&bundle));
            let document = Document::default().with(bundle.changes());
            ask(Ask::Other, document.with([Change::set("(path)", "desk/scenes")]), b"");
        }
    }
}

fn lesson(bytes: &[u8]) {
    let page = Link::parse("lessons/own").page(&Document::default()).unwrap();
    let document = page.with([Change::set("kept.own.text", String::from_utf8_lossy(bytes))]);
    let request = Request { document, ask: Ask::Other, ..Request::default() };
    let Reply::Page(page) = finish(Engine::new(Vec::new()).answer(&request)) else { panic!("no page") };
    for block in page.cards.unwrap().iter().flat_map(|card| &card.blocks) {
        assert!(!matches!(block, Block::Markup(html) if html.to_lowercase().contains("<script")));
    }
}

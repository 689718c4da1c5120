//! `./dev fuzz PARSER [SECONDS]` runs this under cargo-fuzz.
#![no_main]

mod parsers;

use parsers::{PARSERS, Parser};
use std::sync::LazyLock;

static PARSER: LazyLock<&Parser> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    PARSERS.iter().find(|parser| parser.name == name).expect("PARSER names one of parsers.rs")
});

/// The corpus starts from the sound examples.
fn sow() {
    for (at, text) in PARSER.sound.iter().enumerate() {
        std::fs::write(format!("target/fuzz/{}/sound{at}", PARSER.name), text).expect("the corpus has a folder");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| (PARSER.check)(bytes));

//! Sound input for each parser with seeded slips in it: a quick version of the fuzzer.

#[path = "../fuzz/parsers.rs"]
mod parsers;

use parsers::PARSERS;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[rustfmt::skip]
const SLIPS: [&str; 35] = [
    "(", ")", "~", "|", "^", "*", ":", "-", "`", "\"", ",", ";", "=", "&", "%", "%ff", "0", "-1", "1e300", "99999999999999999999",
    ".", " ", "\n", "\t", "é", "−", "😀", "$", "{{", "}}", "```", "\\", "[", "NA", "<script>",
];

#[test]
fn seeded_slips() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for parser in &PARSERS {
        for _ in 0..if parser.name == "lessons" { 60 } else { 600 } {
            let mut text: Vec<char> = parser.sound.choose(&mut random).unwrap().chars().collect();
            for _ in 0..random.random_range(1..=3) {
                let at = random.random_range(0..=text.len());
                let cut = at..(at + random.random_range(0..3)).min(text.len());
                text.splice(cut, SLIPS.choose(&mut random).filter(|_| random.random_bool(0.8)).unwrap_or(&"").chars());
            }
            let text = String::from_iter(text);
            let outcome = std::panic::catch_unwind(|| (parser.check)(text.as_bytes()));
            assert!(outcome.is_ok(), "{} on {text:?}", parser.name);
        }
    }
}

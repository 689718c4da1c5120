//! Saved work. `tests/files/format1.leastwise` stands for what users keep, and must never be changed.

use leastwise::document::scenes::{desk, slides};
use leastwise::document::{Document, Link, Settings};
use leastwise::share::{Bundle, linked, needed};
use std::io::{Cursor, Write};

const FORMAT_1: &[u8] = include_bytes!("../files/format1.leastwise");

fn unpack(bytes: &[u8]) -> Result<Bundle, String> {
    Bundle::unpack(bytes, "file", 100_000)
}

fn settings_of(bundle: &Bundle) -> Settings {
    let mut settings = Document::default().with(bundle.changes()).settings;
    let view = settings.get(desk::WITH).to_string();
    settings.set(desk::VIEW, &view);
    settings
}

fn archive(index: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("work.json", zip::write::SimpleFileOptions::DEFAULT).unwrap();
    archive.write_all(index.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn format_1_opens_whole() {
    let bundle = unpack(FORMAT_1).unwrap();
    let settings = settings_of(&bundle);
    let scenes: Vec<_> = slides(&settings).iter().map(|slide| (slide.title, slide.is_covered)).collect();
    assert_eq!(scenes, [("Marks", false), ("Sampling", true)]);
    assert_eq!(bundle.files[0].1, b"x,y\n1,2\n2,4.5\n3,6\n4,9\n");
    assert!(needed(&settings)[0].is(&bundle.files[0].0));
}

#[test]
fn a_link_and_a_file_give_back_what_went_in() {
    let bundle = unpack(FORMAT_1).unwrap();
    assert_eq!(unpack(&bundle.pack().unwrap()).unwrap(), bundle);
    let link = linked(&settings_of(&bundle), bundle.files.clone()).unwrap();
    assert_eq!(Bundle::of_text(link.strip_prefix("#/open?v=1&work=").unwrap(), "link", 100_000).unwrap(), bundle);
}

#[test]
fn damage_is_refused_or_harmless() {
    let whole = unpack(FORMAT_1).unwrap();
    for at in 0..FORMAT_1.len() {
        assert!(unpack(&FORMAT_1[..at]).unwrap_err().contains("damaged"), "cut at {at}");
        let mut bytes = FORMAT_1.to_vec();
        bytes[at] ^= 0x10;
        assert!(unpack(&bytes).map_or(true, |bundle| bundle == whole), "changed at {at}");
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let viewing = |view: &str| format!(r#"{{"format": 1, "view": "{view}", "scenes": [], "files": []}}"#);
    for (index, cause) in [
        (r#"{"format": 2}"#.to_string(), "newer"),
        (" ".repeat(200_000), "the limit"),
        (viewing("https://example.org/"), "damaged"),
        (viewing("#/analyze?data=treasury&v=2"), "newer"),
    ] {
        let message = unpack(&archive(&index)).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert!(Link::parse("#/labs/sampling?v=2").page(&Document::default()).unwrap_err().contains("newer"));
}

//! Text files, read a part at a time so that a large one is never held whole.

use super::delimited::{Delimiter, Splitter};
use super::sheet::{Outcome, SAMPLE, Sheet};
use super::{Bytes, Import, Options, Refusal};
use crate::numeric::pace::{finish, pause};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

const PART: usize = 1 << 21;

/// Bytes in any encoding to UTF-8. ASCII is the same in all of them, so nothing is decided until a part is not ASCII.
fn decoding() -> impl FnMut(Vec<u8>, bool) -> Vec<u8> {
    let mut decoder = None;
    move |bytes, last| {
        if decoder.is_none() && bytes.is_ascii() {
            return bytes;
        }
        let decoder = decoder.get_or_insert_with(|| {
            let start = encoding_rs::Encoding::ascii_valid_up_to(&bytes).saturating_sub(16);
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[start..bytes.len().min(start + (1 << 17))], false);
            detector.guess(None, Utf8Detection::Allow).new_decoder()
        });
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        let _fits = decoder.decode_to_string(&bytes, &mut text, last);
        text.into_bytes()
    }
}

/// Makes every line end in \n. `after_return` carries over a \r\n that is split between two parts.
fn unify_line_ends(text: &mut Vec<u8>, after_return: &mut bool) {
    let (mut kept, mut next) = (0, usize::from(*after_return && text.first() == Some(&b'\n')));
    *after_return = text.last().map_or(*after_return, |&last| last == b'\r');
    while next < text.len() {
        let end = memchr::memchr(b'\r', &text[next..]).map_or(text.len(), |at| next + at + 1);
        if kept < next {
            text.copy_within(next..end, kept);
        }
        kept += end - next;
        next = end + usize::from(text.get(end) == Some(&b'\n'));
        if text[kept - 1] == b'\r' {
            text[kept - 1] = b'\n';
        }
    }
    text.truncate(kept);
}

pub async fn read(file: &(impl Bytes + ?Sized), options: &Options) -> Result<Import, Refusal> {
    read_with(file, options, decoding).await
}

/// Text that is already decoded, such as an example.
pub fn read_text(text: &str, options: &Options) -> Result<Import, Refusal> {
    finish(read_with(text.as_bytes(), options, || |bytes, _| bytes))
}

/// Cells copied from a spreadsheet, row by row.
pub fn read_block(text: &str) -> Vec<Vec<String>> {
    let mut text = format!("{text}\n").into_bytes();
    unify_line_ends(&mut text, &mut false);
    let mut rows: Vec<Vec<String>> = Vec::new();
    for record in Delimiter::Tab.first_records(&text, usize::MAX) {
        // A blank line is an empty cell of a single column.
        rows.resize(rows.len().max(if record.cells.len() == 1 { record.line - 1 } else { 0 }), vec![String::new()]);
        rows.push(record.cells);
    }
    rows
}

async fn read_with<D>(
    file: &(impl Bytes + ?Sized),
    options: &Options,
    decoding: impl Fn() -> D,
) -> Result<Import, Refusal>
where
    D: FnMut(Vec<u8>, bool) -> Vec<u8>,
{
    let mut keep_text = Vec::new();
    loop {
        match attempt(file, options, decoding(), &keep_text).await? {
            Outcome::Read(import) => return Ok(*import),
            Outcome::Again(columns) => keep_text.extend(columns),
        }
    }
}

async fn attempt(
    file: &(impl Bytes + ?Sized),
    options: &Options,
    mut decode: impl FnMut(Vec<u8>, bool) -> Vec<u8>,
    keep_text: &[usize],
) -> Result<Outcome, Refusal> {
    let (size, mut fetch) = (file.size(), file.reader());
    let mut after_return = false;
    let mut prepare = |bytes: Vec<u8>, end: usize| {
        let mut text = decode(bytes, end >= size);
        unify_line_ends(&mut text, &mut after_return);
        text.extend((end >= size).then_some(b'\n'));
        text
    };
    let mut text = prepare(fetch(PART).await?, PART);
    // A stray NUL, as fixed-width exports leave, does not make a file binary.
    let opening = &text[..text.len().min(4096)];
    if opening.iter().filter(|byte| matches!(byte, 1..=8 | 14..=25)).count() > opening.len() / 100
        || 3 * memchr::memchr_iter(0, opening).count() > opening.len()
    {
        return Err(Refusal(
            "This is not a text file. Open a CSV, Excel, OpenDocument or Stata file; if it is text, save it as UTF-8."
                .into(),
        ));
    }
    let delimiter = options.delimiter.unwrap_or_else(|| Delimiter::of(&text));
    let start = delimiter.first_records(&text, SAMPLE);
    let lines = memchr::memchr_iter(b'\n', &text).count() as f64 * (size as f64 / PART as f64).max(1.0);
    let mut splitter = Splitter::new(delimiter);
    let sheet = Sheet::new(&start, (1.03 * lines) as usize, Some(delimiter), options, keep_text);
    let mut sheet = sheet.or_else(|refusal| {
        // An unclosed quotation mark hides the rows after it, and is the cause to name.
        let mut ignore = |_, _: super::delimited::Fields| Ok(());
        let mut splitter = Splitter::new(delimiter);
        splitter.feed(&text, &mut ignore)?;
        if start.len() < SAMPLE { splitter.finish(&mut ignore).and(Err(refusal)) } else { Err(refusal) }
    })?;
    for end in (PART..).step_by(PART) {
        splitter.feed(&text, &mut sheet)?;
        if end >= size {
            break;
        }
        pause("Reading", end, size).await;
        text = prepare(fetch(PART).await?, end + PART);
    }
    splitter.finish(&mut sheet)?;
    sheet.finish()
}

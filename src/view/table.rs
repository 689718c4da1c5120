//! A table as the page's markup.

use super::{Cell, Grid, Row, escaped};
use std::fmt::{Result, Write};

fn whisker(out: &mut String, ends: [f64; 3]) -> Result {
    let [low, middle, high] = ends.map(|end| if end.is_finite() { 32.0 + 28.0 * end } else { 32.0 });
    write!(
        out,
        r#"<svg class="whisker" viewBox="0 0 64 16" aria-hidden="true"><path class="zero" d="M32 0v16"/><path d="M{low:.1} 8H{high:.1}"/><path class="point" d="M{middle:.1} 8h0"/></svg>"#
    )
}

/// `opening` is the tag's name and its own attributes. Of a table's numbers only the first is a stop for the Tab key.
fn cell(out: &mut String, opening: &str, cell: &Cell, has_stop: &mut bool) -> Result {
    write!(out, "<{opening}{}", if cell.flagged { " class=flagged" } else { "" })?;
    for (name, value) in [("title", &cell.hint), ("data-pad", &cell.pad)].into_iter().filter(|own| !own.1.is_empty()) {
        write!(out, " {name}=\"{}\"", escaped(value))?;
    }
    if let Some(shade) = cell.shade {
        write!(out, " style=\"--tint: var(--ink-{}); --strength: {:.0}%\"", u8::from(shade < 0.0), 30.0 * shade.abs())?;
    }
    let text = escaped(cell.action.as_ref().map_or(&cell.text, |action| &action.label));
    match (&cell.action, &cell.figure) {
        (Some(action), _) => {
            write!(out, "><button{}>{text}</button>", if action.changes.is_empty() { " disabled" } else { "" })
        }
        (_, Some(_)) => {
            let order = -i8::from(std::mem::replace(has_stop, true));
            write!(out, "><button class=figure tabindex={order}>{text}</button>")
        }
        _ => write!(out, ">{text}"),
    }?;
    cell.whisker.map_or(Ok(()), |ends| whisker(out, ends))
}

impl Grid {
    /// With at most this many of its rows.
    pub fn markup(&self, rows: usize) -> String {
        let class = match self {
            Self { printed: true, .. } => "printed",
            Self { wordy: true, .. } => "wordy",
            _ => "",
        };
        let mut out = format!("<table aria-label=\"{}\" class=\"{class}\"><thead><tr>", escaped(&self.name));
        let mut has_stop = false;
        let _infallible = self.head.iter().try_for_each(|own| cell(&mut out, "th scope=col", own, &mut has_stop));
        out += "<tbody>";
        for Row { cells, id, muted } in self.rows.iter().take(rows) {
            out += match (id, muted) {
                (Some(_), _) => "<tr class=linked tabindex=0>",
                (None, true) => "<tr class=muted>",
                (None, false) => "<tr>",
            };
            let _infallible =
                cells.iter().enumerate().try_for_each(|(at, own)| match self.head.len().saturating_sub(at) {
                    _ if at == 0 => cell(&mut out, "th scope=row", own, &mut has_stop),
                    span @ 2.. if at + 1 == cells.len() => {
                        cell(&mut out, &format!("td colspan={span}"), own, &mut has_stop)
                    }
                    _ => cell(&mut out, "td", own, &mut has_stop),
                });
        }
        out + "</table>"
    }
}

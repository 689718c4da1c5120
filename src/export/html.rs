//! Cards as one page that needs nothing else.

use super::{escaped, svg, table};
use crate::view::{Block, Card, Cell, Control, Grid, Height, Row, Tone, Width, runs};

/// How many digits of a table fit across a printed page.
const PAPER_WIDTH: usize = 86;

fn prose(text: &str) -> String {
    runs(text).map(|(run, strong)| if strong { format!("<b>{}</b>", escaped(run)) } else { escaped(run) }).collect()
}

fn all(blocks: &[Block]) -> String {
    blocks.iter().map(block).collect()
}

/// What was typed into a box is part of the analysis, as is a count of the rows shown; buttons and lists are not.
fn typed(control: &Control) -> Option<String> {
    let field = match control {
        Control::Field(field) => field,
        Control::Extent(text) => {
            return Some(format!("<p class=\"aside\">{}</p>\n", escaped(text)));
        }
        _ => return None,
    };
    let value = if matches!(field.input, crate::view::Input::Slider(_)) && field.value.is_empty() {
        &field.placeholder
    } else {
        &field.value
    };
    (!value.is_empty()).then(|| format!("<p class=\"aside\">{}: {}</p>\n", escaped(&field.label), escaped(value)))
}

/// A table that is too wide for the paper, as several that each repeat its first column.
fn bands(grid: &Grid) -> Vec<Grid> {
    // Cells wrap at spaces, so a column needs room for its longest word and a gap.
    let width = |at: usize| {
        let cells = grid.rows.iter().map(|row| &row.cells).filter(|cells| cells.len() == grid.head.len());
        let words = cells.chain([&grid.head]).filter_map(|cells| cells.get(at)).flat_map(|cell| cell.text.split(' '));
        words.map(|word| word.chars().count() + 1).max().unwrap_or(0)
    };
    let (mut starts, mut used) = (vec![1], width(0));
    for at in 1..grid.head.len() {
        used += width(at);
        if used > PAPER_WIDTH && at > 1 {
            starts.push(at);
            used = width(0) + width(at);
        }
    }
    starts.push(grid.head.len());
    let band = |&[start, end]: &[usize; 2]| {
        let part = |cells: &[Cell]| cells.iter().take(1).chain(cells.iter().take(end).skip(start)).cloned().collect();
        let rows = grid.rows.iter().map(|row| Row { cells: part(&row.cells), ..Row::default() }).collect();
        Grid { head: part(&grid.head), rows, wordy: grid.wordy, ..Grid::default() }
    };
    starts.array_windows().map(band).collect()
}

fn block(block: &Block) -> String {
    match block {
        Block::Text(text) => format!("<p>{}</p>\n", prose(text)),
        Block::Aside(text) => format!("<p class=\"aside\">{}</p>\n", prose(text)),
        Block::Title(text) | Block::Heading(text) => format!("<h4>{}</h4>\n", escaped(text)),
        Block::Notice(Tone::Caution, text, _) | Block::Alert(text, _) => {
            format!("<p class=\"notice caution\">{}</p>\n", prose(text))
        }
        Block::Notice(_, text, _) => format!("<p class=\"notice\">{}</p>\n", prose(text)),
        Block::Code(text) => format!("<pre>{}</pre>\n", escaped(text)),
        Block::Math(math) => format!("<p class=\"math\">{}</p>\n", math.markup(&mut Vec::new())),
        Block::Stats(stats) => format!(
            "<p class=\"stats\">{}</p>\n",
            stats
                .iter()
                .map(|stat| format!("<span>{} <b>{}</b></span> ", escaped(&stat.label), escaped(&stat.value)))
                .collect::<String>()
        ),
        Block::Grid(grid) => bands(grid).iter().map(|band| table::html(band, |cell| cell.text.clone())).collect(),
        Block::Plot(plot, height) => svg(plot, (460.0, if *height == Height::Short { 150.0 } else { 290.0 })),
        Block::Thumbnail(plot, _) => svg(plot, (200.0, 160.0)),
        Block::Controls(controls) => controls.iter().filter_map(typed).collect(),
        Block::Fold(title, _, Some(blocks)) => format!("<h4>{}</h4>\n{}", escaped(title), all(blocks)),
        Block::Columns(columns) => format!(
            "<div class=\"columns\">{}</div>\n",
            columns.iter().map(|column| format!("<div>{}</div>", all(column))).collect::<String>()
        ),
        Block::Matrix(side, cells) => format!("<div class=\"matrix\" style=\"--side: {side}\">{}</div>\n", all(cells)),
        Block::Markup(html) => html.clone(),
        Block::Fold(..) | Block::Sheet(_) | Block::Live(_) | Block::Answer(..) => String::new(),
    }
}

/// None for a card that holds only controls and hints.
fn card(card: &Card) -> Option<String> {
    card.blocks
        .iter()
        .find(|block| !matches!(block, Block::Aside(_) | Block::Controls(_) | Block::Fold(_, _, None)))?;
    let heading = if card.title.is_empty() { String::new() } else { format!("<h3>{}</h3>\n", escaped(&card.title)) };
    // Paper cannot scroll, so a table gets its whole width. Only pictures stand side by side.
    let body = all(&card.blocks);
    let is_half = card.width != Width::Full && body.contains("<svg") && !body.contains("<table");
    Some(format!("<section class=\"{}\">\n{heading}{body}</section>\n", if is_half { "half" } else { "full" }))
}

/// Each section is its title, the author's note on it, and its cards.
pub fn html(title: &str, author: &str, sections: &[(&str, &str, Vec<Card>)]) -> String {
    let section = |(title, note, cards): &(&str, &str, Vec<Card>)| {
        format!(
            "<h2>{}</h2>\n<p class=\"note\">{}</p>\n<div class=\"cards\">\n{}</div>\n",
            escaped(title),
            escaped(note.trim()),
            cards.iter().filter_map(card).collect::<String>()
        )
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{0}</title>\n<style>\n{1}</style>\n<h1>{0}</h1>\n<p class=\"aside\">{2}</p>\n{3}</html>\n",
        escaped(title),
        concat!(include_str!("../../style/math.css"), include_str!("../../style/report.css")),
        escaped(author),
        sections.iter().map(section).collect::<String>(),
    )
}

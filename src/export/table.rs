//! One table, for a document or a spreadsheet.

use super::{TableFormat, escaped, spreadsheet_text};
use crate::view::{Cell, Grid};

/// The heading row, then the others, all as wide as the first.
fn lines(grid: &Grid, text: impl Fn(&Cell) -> String) -> Vec<Vec<String>> {
    let line = |cells: &[Cell]| (0..grid.head.len()).map(|at| cells.get(at).map(&text).unwrap_or_default()).collect();
    std::iter::once(line(&grid.head)).chain(grid.rows.iter().map(|row| line(&row.cells))).collect()
}

/// A typeset number as a spreadsheet reads it; none for any other text.
fn as_number(text: &str) -> Option<String> {
    let lowered = |c: char| {
        "⁰¹²³⁴⁵⁶⁷⁸⁹"
            .chars()
            .position(|raised| raised == c)
            .map_or(if "−⁻".contains(c) { '-' } else { c }, |digit| char::from(b'0' + digit as u8))
    };
    let plain: String = text.replace("\u{a0}×\u{a0}10", "E").replace(',', "").chars().map(lowered).collect();
    fast_float2::parse::<f64, _>(&plain).is_ok_and(f64::is_finite).then_some(plain)
}

fn for_spreadsheet(cell: &Cell) -> String {
    // A label such as 1,5 is no number of ours, and must keep its comma.
    as_number(&cell.text)
        .filter(|_| cell.figure.is_some() || !cell.text.contains(','))
        .unwrap_or_else(|| spreadsheet_text(&cell.text))
}

pub(super) fn html(grid: &Grid, text: impl Fn(&Cell) -> String) -> String {
    let row = |cells: &[Cell], tag: &str| {
        let cell = |(at, cell): (usize, &Cell)| {
            let (span, side) = (
                if at + 1 == cells.len() { grid.head.len().saturating_sub(at).max(1) } else { 1 },
                if at == 0 || grid.wordy { "left" } else { "right" },
            );
            let text = if cell.flagged { format!("<b>{}</b>", escaped(&text(cell))) } else { escaped(&text(cell)) };
            format!("<{tag} colspan=\"{span}\" align=\"{side}\">{text}</{tag}>")
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    format!(
        "<table>\n<thead>{}</thead>\n{}</table>\n",
        row(&grid.head, "th"),
        grid.rows.iter().map(|own| row(&own.cells, "td")).collect::<String>()
    )
}

fn markdown(grid: &Grid) -> String {
    let escape = |cell: &Cell| {
        cell.text.chars().flat_map(|c| "\\`*_[]<>|&~$#".contains(c).then_some('\\').into_iter().chain([c])).collect()
    };
    let mut lines = lines(grid, escape);
    lines.insert(1, (0..grid.head.len()).map(|at| if at == 0 { ":--" } else { "--:" }.into()).collect());
    lines.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect()
}

fn latex_text(cell: &Cell) -> String {
    const MATHS: [(char, &str); 22] = [
        ('−', "-"),
        ('×', "\\times"),
        ('·', "\\cdot"),
        ('<', "<"),
        ('>', ">"),
        ('|', "|"),
        ('±', "\\pm"),
        ('α', "\\alpha"),
        ('β', "\\beta"),
        ('δ', "\\delta"),
        ('χ', "\\chi"),
        ('Δ', "\\Delta"),
        ('Σ', "\\Sigma"),
        ('′', "'"),
        ('↓', "\\downarrow"),
        ('⋮', "\\vdots"),
        ('ŷ', "\\hat y"),
        ('ȳ', "\\bar y"),
        ('⁻', "^{-}"),
        ('\\', "\\backslash"),
        ('~', "\\sim"),
        ('∞', "\\infty"),
    ];
    let letter =
        |c: char| match (MATHS.iter().find(|(own, _)| *own == c), "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|raised| raised == c))
        {
            (Some((_, maths)), _) => format!("${maths}$"),
            (_, Some(digit)) => format!("$^{{{digit}}}$"),
            _ if "&%$#_{}".contains(c) => format!("\\{c}"),
            _ if "[]*".contains(c) => format!("{{{c}}}"),
            _ if c == '^' => "\\^{}".into(),
            _ if c == '\u{a0}' => "~".into(),
            _ => c.into(),
        };
    cell.text.chars().map(letter).collect::<String>().replace("x\u{304}", "$\\bar x$")
}

fn latex(grid: &Grid) -> String {
    let lines: Vec<String> =
        lines(grid, latex_text).iter().map(|line| format!("{} \\\\\n", line.join(" & "))).collect();
    format!(
        "\\begin{{tabular}}{{l{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
        "r".repeat(grid.head.len() - 1),
        lines[0],
        lines[1..].concat()
    )
}

/// The text, and the ending of its file's name.
pub fn table(grid: &Grid, format: TableFormat) -> (String, &'static str) {
    let delimited = |separator: &str| {
        lines(grid, for_spreadsheet).iter().map(|line| line.join(separator) + "\r\n").collect::<String>()
    };
    match format {
        TableFormat::Copy => {
            let text = |cell: &Cell| {
                as_number(&cell.text)
                    .filter(|_| cell.figure.is_some())
                    .unwrap_or_else(|| super::csv::guarded(&cell.text))
            };
            (format!("{}\0{}", html(grid, text), delimited("\t")), "txt")
        }
        TableFormat::Markdown => (markdown(grid), "md"),
        TableFormat::Latex => (latex(grid), "tex"),
        TableFormat::Csv => (format!("\u{feff}{}", delimited(",")), "csv"),
    }
}

//! Answers to requests for a file.

use super::Reply;
use crate::export::{self, Export, Language};
use crate::screen::{Problem, Scene, Subject, report};

/// Letters and digits, joined by hyphens.
pub fn slug(text: &str) -> String {
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect::<Vec<_>>()
        .join("-")
}

/// A table or a plot, which comes with the request and needs no data.
pub fn of_view(format: &Export) -> Option<Reply> {
    let (name, text) = match format {
        Export::Table(grid, format) => {
            let (text, ending) = export::table(grid, *format);
            (format!("{}.{ending}", slug(&grid.name)), text)
        }
        Export::Svg(plot) => (
            format!("{}.svg", slug(&format!("plot {} {}", plot.y.title, plot.x.title))),
            export::svg(plot, (680.0, 420.0)),
        ),
        _ => return None,
    };
    Some(Reply::File { name, bytes: text.into() })
}

pub async fn of_data(
    format: &Export,
    subject: Subject<'_>,
    scene: Result<&Scene<'_>, &Problem>,
) -> Result<Reply, String> {
    let fitted = || scene.map_err(|problem| format!("There is no fit to export. {}", problem.message));
    let (ending, bytes) = match format {
        Export::Data => ("data.csv", export::csv(subject.table, &subject.table.positions()).await.into()),
        Export::FitCsv => {
            ("fit.csv", export::csv(&export::with_fit(fitted()?.model), &subject.table.positions()).await.into())
        }
        Export::FitWorkbook => ("fit.xlsx", export::workbook(&export::with_fit(fitted()?.model)).await?),
        Export::Html => ("report.html", report::html(fitted()?).await.into()),
        Export::Code(language @ Language::R) => ("fit.R", report::code(fitted()?, *language).into()),
        Export::Code(language @ Language::Python) => ("fit.py", report::code(fitted()?, *language).into()),
        Export::Code(language @ Language::Stata) => ("fit.do", report::code(fitted()?, *language).into()),
        Export::Report | Export::Worksheet | Export::Work | Export::OneFile | Export::Table(..) | Export::Svg(_) => {
            ("results.json", format!("{:#}\n", report::results(subject, scene.ok()).await).into())
        }
    };
    Ok(Reply::File { name: format!("{}-{ending}", subject.file_stem()), bytes })
}

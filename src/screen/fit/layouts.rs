//! The same fit, laid out as Excel, R and Stata print it.

use super::anova_figures;
use crate::model::Estimate;
use crate::numeric::display::{self, NONE};
use crate::numeric::sample;
use crate::screen::Scene;
use crate::view::{Block, Cell, Figure, Grid, Of, Row, What};

/// As Excel's General format shows a number in a cell this wide, not counting the sign.
fn general(value: impl Into<Option<f64>>, width: usize) -> Cell {
    let Some(value) = value.into().filter(|value| value.is_finite()) else { return NONE.into() };
    let whole = (value.abs().log10().floor() as i32 + 1).max(1) as usize;
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_string() } else { text.into() }
    };
    let text = match format!("{:.*e}", width - 6, value).split_once('e') {
        Some((digits, power)) if value != 0.0 && (value.abs() < 1e-4 || whole > width) => {
            format!("{}E{:+03}", trim(digits), power.parse::<i32>().unwrap_or(0))
        }
        _ => trim(&format!("{value:.*}", width.saturating_sub(whole + 1))),
    };
    text.strip_prefix('-').map_or_else(|| text.clone(), |size| format!("−{size}")).into()
}

fn printed<H: Into<Cell>>(name: &str, head: impl IntoIterator<Item = H>, rows: impl IntoIterator<Item = Row>) -> Block {
    Grid { printed: true, ..Grid::new(name, head, rows) }.into()
}

fn line(label: &str, cell: Cell, figure: impl Into<Figure>) -> Row {
    Row::new(label, [cell.why(figure)])
}

/// `cells` gives the estimate, its standard error, t and p, and then the ends of the interval if they are shown.
fn coefficient_rows<'a>(
    scene: &'a Scene,
    name: impl Fn(usize) -> String + 'a,
    cells: impl Fn(Estimate) -> Vec<Cell> + 'a,
) -> impl Iterator<Item = Row> + 'a {
    (0..scene.model.fit.estimates.len()).map(move |j| {
        let figures = What::Estimate.at(j).family().into_iter().chain([What::Interval.at(j)]);
        super::coefficient_row(&name(j), scene.inference.coefficient(j), &cells).why(figures)
    })
}

fn parts(b: Estimate) -> [Option<f64>; 6] {
    [Some(b.value), b.se, b.t, b.p, b.interval.map(|ends| ends.0), b.interval.map(|ends| ends.1)]
}

/// df, sum of squares, mean square, F and p for the explained, the residual and the total.
fn anova_rows(scene: &Scene, labels: [&str; 3], widths: [usize; 3]) -> Vec<Row> {
    let anova = scene.model.fit.anova();
    let row = |at: usize| {
        let (squares, df) = [anova.model, anova.residual, anova.total][at];
        let values = [
            Some(df as f64),
            squares,
            squares.map(|squares| squares / df as f64),
            anova.f.map(|f| f.statistic),
            anova.f.map(|f| f.p),
        ];
        Row::new(
            labels[at],
            (0..widths[0]).map(|cell| if cell < widths[at] { general(values[cell], 10) } else { Cell::default() }),
        )
    };
    (0..3).zip(anova_figures()).map(|(at, figures)| row(at).why(figures)).collect()
}

fn excel(scene: &Scene) -> Vec<Block> {
    let (model, fit, goodness, level) = (scene.model, &scene.model.fit, scene.model.fit.goodness(), scene.level());
    let statistics = [
        ("Multiple R", goodness.r_squared.map(f64::sqrt), What::R),
        ("R Square", goodness.r_squared, What::RSquared),
        ("Adjusted R Square", goodness.adjusted, What::Adjusted),
        ("Standard Error", fit.sigma(), What::Sigma),
        ("Observations", Some(fit.n as f64), What::Rows),
    ];
    let ((range, pages), y) = (Block::pages(scene.settings(), fit.n, 16), &model.design.response);
    let residual = |i: usize| {
        let (e, figures) =
            (model.residuals[i], [What::Fitted, What::Error, What::ExcelResidual].map(|what| what.at(i)));
        let cells = [Some(y.values[model.rows()[i] as usize] - e), Some(e), model.excel_residual(i)]
            .map(|value| general(value, 11));
        Row { id: Some(model.row_id(i)), ..Row::new(model.row_id(i).to_string(), cells).why(figures) }
    };
    let head = [
        "Term",
        "Coefficients",
        "Standard Error",
        "t Stat",
        "P-value",
        &format!("Lower {level}"),
        &format!("Upper {level}"),
    ];
    let blocks = [
        printed(
            "Regression Statistics",
            ["Regression Statistics", "Value"],
            statistics.map(|(label, value, what)| line(label, general(value, 10), what)),
        ),
        printed(
            "ANOVA",
            ["ANOVA", "df", "SS", "MS", "F", "Significance F"],
            anova_rows(scene, ["Regression", "Residual", "Total"], [5, 3, 2]),
        ),
        printed(
            "Coefficients",
            head,
            coefficient_rows(scene, |j| model.label(j).into(), |b| parts(b).map(|value| general(value, 10)).into()),
        ),
        Block::Heading("Residual output".into()),
        printed(
            "Residual output",
            ["Observation", &format!("Predicted {}", y.name), "Residuals", "Standard Residuals"],
            range.map(residual),
        ),
    ];
    blocks.into_iter().chain(pages).collect()
}

fn r(scene: &Scene) -> Vec<Block> {
    let (model, fit, goodness) = (scene.model, &scene.model.fit, scene.model.fit.goodness());
    let (sorted, overall) = (sample::sorted(model.residuals.clone()), scene.inference.overall().ok());
    let quartile = |share: f64| {
        Cell::number(sample::quantile(&sorted, share)).why(What::Quartile.of(Of::Residuals, 0).given([share]))
    };
    let p = |p: Option<f64>| match p {
        Some(p) if p < 1e-4 => Cell::from(format!("{:.2e}", p.max(1e-300))),
        p => p.map_or(NONE.into(), |p| display::significant(p, 3)).into(),
    };
    let cells = move |b: Estimate| {
        let stars = [(0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")]
            .into_iter()
            .find(|(level, _)| b.p.is_some_and(|p| p < *level))
            .map_or("", |code| code.1);
        let five = |value: Option<f64>| Cell::from(display::significant(value.unwrap_or(f64::NAN), 5));
        vec![five(Some(b.value)), five(b.se), display::fixed(b.t.unwrap_or(f64::NAN), 3).into(), p(b.p), stars.into()]
    };
    let f_name = format!(
        "F-statistic on {} and {} DF",
        fit.anova().model.1,
        scene.inference.covariance.as_ref().map_or(0, |covariance| covariance.df)
    );
    let foot = [
        line(
            &format!("Residual standard error on {} degrees of freedom", fit.df()),
            Cell::number(fit.sigma()),
            What::Sigma,
        ),
        line("Multiple R-squared", Cell::number(goodness.r_squared), What::RSquared),
        line("Adjusted R-squared", Cell::number(goodness.adjusted), What::Adjusted),
        line(&f_name, Cell::number(overall.map(|test| test.statistic)), What::Statistic.of(Of::Overall, 0)),
        line("p-value", p(overall.map(|test| test.p)), What::P.of(Of::Overall, 0)),
    ];
    vec![
        Block::Code(format!("Call:\nlm(formula = {})", model.design.formula)),
        printed(
            "Residuals",
            ["Quartile", "Min", "1Q", "Median", "3Q", "Max"],
            [Row::new("Residuals:", [0.0, 0.25, 0.5, 0.75, 1.0].map(quartile))],
        ),
        printed(
            "Coefficients",
            ["Coefficients:", "Estimate", "Std. Error", "t value", "Pr(>|t|)", "Signif."],
            coefficient_rows(scene, |j| model.name(j).into(), cells),
        ),
        Block::Code("Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1".into()),
        printed("Summary", ["Fit", "Value"], foot),
    ]
}

fn stata(scene: &Scene) -> Vec<Block> {
    let (model, fit, goodness, overall) =
        (scene.model, &scene.model.fit, scene.model.fit.goodness(), scene.inference.overall().ok());
    let fixed = |value: Option<f64>, decimals| Cell::from(display::fixed(value.unwrap_or(f64::NAN), decimals));
    // Stata prints a tiny p as 0.000, which a student would copy down.
    let p = move |p: Option<f64>, decimals: usize| {
        if p.is_some_and(|p| p < 10f64.powi(-(decimals as i32))) { Cell::p(p) } else { fixed(p, decimals) }
    };
    let f_name = overall.and_then(|test| test.distribution).map_or("F".into(), |distribution| distribution.to_string());
    let statistics = [
        line("Number of obs", Cell::count(fit.n), What::Rows),
        line(&f_name, fixed(overall.map(|test| test.statistic), 2), What::Statistic.of(Of::Overall, 0)),
        line("Prob > F", p(overall.map(|test| test.p), 4), What::P.of(Of::Overall, 0)),
        line("R-squared", fixed(goodness.r_squared, 4), What::RSquared),
        line("Adj R-squared", fixed(goodness.adjusted, 4), What::Adjusted),
        line("Root MSE", general(fit.sigma(), 7), What::Sigma),
    ];
    let mut sources = anova_rows(scene, ["Model", "Residual", "Total"], [3, 3, 2]);
    sources.iter_mut().for_each(|row| row.cells.swap(1, 2));
    let cells = move |b: Estimate| {
        parts(b)
            .into_iter()
            .enumerate()
            .map(|(at, value)| {
                if at == 2 {
                    fixed(value, 2)
                } else if at == 3 {
                    p(value, 3)
                } else {
                    general(value, 8)
                }
            })
            .collect()
    };
    let mut rows: Vec<Row> =
        coefficient_rows(scene, |j| model.column_of(j).map_or("_cons", |column| &column.label).into(), cells).collect();
    rows.rotate_left(usize::from(fit.intercept));
    let head = [
        &model.design.response.name[..],
        "Coefficient",
        "Std. err.",
        "t",
        "P>|t|",
        &format!("[{} conf.", scene.level()),
        "interval]",
    ];
    let top = vec![
        vec![printed("Source", ["Source", "SS", "df", "MS"], sources)],
        vec![printed("Summary", ["Fit", "Value"], statistics)],
    ];
    vec![Block::Columns(top), printed("Coefficients", head, rows)]
}

/// For `excel`, `r` or `stata`.
pub fn blocks(scene: &Scene, layout: &str) -> Vec<Block> {
    match layout {
        "excel" => excel(scene),
        "r" => r(scene),
        _ => stata(scene),
    }
}

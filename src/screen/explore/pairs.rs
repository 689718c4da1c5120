//! Variables two at a time: correlations and the scatter-plot matrix.

use super::Sample;
use crate::data::Column;
use crate::diagnose::correlation_test;
use crate::document::{Change, Tab, key};
use crate::formula::Formula;
use crate::model::Estimate;
use crate::numeric::display::{self, abridged, counted};
use crate::numeric::pace::pause;
use crate::numeric::{dot, sample};
use crate::plot::{Axis, Mark, Plot, Points, Scale};
use crate::view::{Action, Block, Card, Cell, Control, Grid, Row, What};

const MOST_CORRELATED: usize = 20;
const MOST_PLOTTED: usize = 5;
const METHODS: [(&str, &str); 2] = [("", "Pearson"), ("spearman", "Spearman")];

/// For each pair, its correlation and the number of rows that have both values.
async fn correlations(sample: &Sample<'_>, columns: &[&Column], by_rank: bool) -> Vec<Vec<(Option<f64>, usize)>> {
    let scores = |column: &Column, rows: &[u32]| {
        sample::standardized(&if by_rank { sample::ranks(&column.values.at(rows)) } else { column.values.at(rows) })
    };
    // A column with no gaps is scored once, for all its pairs.
    let mut whole = Vec::new();
    let mut matrix = vec![vec![(None, 0); columns.len()]; columns.len()];
    for (i, a) in columns.iter().enumerate() {
        let own = Sample::complete(a, &sample.rows);
        whole.push((own.len() == sample.rows.len()).then(|| scores(a, &own)));
        for (j, b) in columns[..=i].iter().enumerate() {
            pause("Correlating", i * i + j, columns.len().pow(2)).await;
            let r = |a: &Option<Vec<f64>>, b: &Option<Vec<f64>>| Some(dot(a.as_ref()?, b.as_ref()?).clamp(-1.0, 1.0));
            matrix[i][j] = match (&whole[i], &whole[j]) {
                (Some(a), Some(b)) => (r(a, b), own.len()),
                _ => {
                    let both = Sample::complete(b, &own);
                    (r(&scores(a, &both), &scores(b, &both)), both.len())
                }
            };
            matrix[j][i] = matrix[i][j];
        }
    }
    matrix
}

async fn correlation_card(sample: &Sample<'_>, numeric: &[&Column]) -> Card {
    let (settings, columns) = (sample.subject.settings(), &numeric[..numeric.len().min(MOST_CORRELATED)]);
    let ((method, choice), level) =
        (Control::pick(settings, "Method", key::METHOD, &METHODS), settings.level().unwrap_or(0.95));
    let matrix = correlations(sample, columns, method == "spearman").await;
    // Fisher's interval is for Pearson's r.
    let test = |(r, n): (Option<f64>, usize)| {
        r.map(|r| correlation_test(r, n, level))
            .map(|test| Estimate { interval: test.interval.filter(|_| method.is_empty()), ..test })
    };
    let figure = |i: usize, j: usize| {
        sample.figure(What::Correlation, columns[i], sample.figure(What::Count, columns[j], 0).at.0)
    };
    let cell = |i: usize, j: usize| {
        let p = test(matrix[i][j])
            .and_then(|test| test.p)
            .filter(|_| i != j)
            .map(|p| format!(", {}", display::p_equals(p)));
        Cell {
            hint: format!("{}{}", counted(matrix[i][j].1, "row"), p.unwrap_or_default()),
            ..Cell::correlation(matrix[i][j].0, i != j).why(figure(i, j))
        }
    };
    let head = std::iter::once("r".into()).chain(
        columns.iter().map(|column| Cell::hinted(abridged(&column.name, (110 / columns.len()).max(9)), &column.name)),
    );
    let rows = (0..columns.len()).map(|i| Row::new(&columns[i].name, (0..columns.len()).map(|j| cell(i, j))));
    let pair = |(i, j): (usize, usize)| {
        let mut row = Row::correlation(
            &format!("{} and {}", columns[i].name, columns[j].name),
            test(matrix[i][j]),
            &figure(i, j),
        );
        row.cells.insert(1, Cell::count(matrix[i][j].1).why(figure(i, j).its(What::Count).given([2.0])));
        row
    };
    let tests = || {
        let pairs = (0..columns.len()).flat_map(|i| (i + 1..columns.len()).map(move |j| (i, j)));
        let grid = Grid::new(
            "Tests of the correlations",
            ["Pair", "n", "r", "t", "p", &format!("{} Fisher interval", display::level(level))],
            pairs.map(pair),
        );
        vec![grid.into(), Block::Aside("t has n − 2 degrees of freedom; for Spearman’s r it is an approximation. Among many pairs, some pass any test by chance.".into())]
    };
    let more = if numeric.len() > columns.len() {
        format!(" These are the first {MOST_CORRELATED} numeric variables, starting with the model’s.")
    } else {
        String::new()
    };
    let blocks = vec![
        Block::Controls(vec![choice.spread()]),
        Grid::new("Correlation matrix", head, rows).into(),
        Block::Aside(format!(
            "Each pair uses the rows that have both. Rule of thumb: weak below 0.3, strong above 0.7.{more}"
        )),
        Block::folded(settings, "correlations", "Tests", tests),
    ];
    Card::new("correlations", "Correlations", blocks).wide()
}

fn thumbnail(sample: &Sample, y: &Column, x: &Column) -> Block {
    let axis = |column: &Column| {
        Axis::new("", sample::range(sample.rows.iter().map(|&row| column.values[row as usize]))).scaled(Scale::Hidden)
    };
    let plot = Plot::new(axis(x), axis(y), "");
    let (xs, ys, rows): (&[f64], &[f64], _) = (&x.values, &y.values, &sample.rows);
    let points = Points::sketch(
        rows.len(),
        |i| ((xs[rows[i] as usize], ys[rows[i] as usize]), rows[i], None),
        (&plot.x, &plot.y),
    );
    let model = Change::Model(Formula::of_mean(&y.name).with_predictor(&x.name).to_string());
    Block::Thumbnail(
        plot.with(Mark::Points(points)),
        Action::new(format!("Regress {} on {}", y.name, x.name), [model, Change::tab(Tab::Fit)]),
    )
}

async fn scatter_matrix(sample: &Sample<'_>, numeric: &[&Column]) -> Card {
    let (columns, mut cells) = (&numeric[..numeric.len().min(MOST_PLOTTED)], Vec::new());
    for (y, x) in columns.iter().flat_map(|y| columns.iter().map(move |x| (y, x))) {
        pause("Plotting", cells.len(), columns.len().pow(2)).await;
        cells.push(if x.name == y.name { Block::Text(abridged(&x.name, 30)) } else { thumbnail(sample, y, x) });
    }
    let more = if numeric.len() > columns.len() {
        format!(" These are {MOST_PLOTTED} of the variables: the one chosen above, then the model’s, then the rest.")
    } else {
        String::new()
    };
    let click = sample.subject.settings().hint(" Click a plot to fit that regression.");
    let about = format!("Each row’s variable against each column’s.{click}{more}");
    Card::new("matrix", "Scatter-plot matrix", vec![Block::Aside(about), Block::Matrix(columns.len(), cells)])
}

pub async fn cards(sample: &Sample<'_>) -> Vec<Card> {
    let mut numeric: Vec<&Column> = sample.columns.iter().copied().filter(|column| !column.is_category()).collect();
    numeric.sort_by_key(|column| column.name != sample.chosen.name);
    if numeric.len() < 2 {
        Vec::new()
    } else {
        vec![correlation_card(sample, &numeric).await, scatter_matrix(sample, &numeric).await]
    }
}

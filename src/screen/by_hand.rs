//! The By hand tab: the textbook's worksheet for one predictor, and the matrix form of any model.

use super::Scene;
use crate::numeric::display::{abridged, count, trimmed};
use crate::numeric::{BLOCK, add_cross_products, dot};
use crate::view::{Block, Card, Cell, Grid, Math, Of, Row, Token, What};
use crate::working::{Derivation, Step, known};
use nalgebra::DMatrix;

/// A larger matrix is elided.
const MOST: (usize, usize) = (10, 8);

fn cell(value: f64) -> Cell {
    trimmed(value, 6).into()
}

fn worksheet(scene: &Scene) -> Option<Card> {
    let (model, fit) = (scene.model, &scene.model.fit);
    let &[0, j] = &fit.kept[..] else { return None };
    let (x, y, mean) = (model.product(j).at(model.rows()), model.response(), (fit.means[j], fit.response_mean));
    let (slope, spread) = (fit.estimates[j].filter(|_| fit.intercept)?, fit.spreads[j].powi(2));
    let (range, pages) = Block::pages(scene.settings(), fit.n, 25);
    let row = |i: usize| {
        let (dx, dy, e) = (x[i] - mean.0, y[i] - mean.1, model.residuals[i]);
        let fitted = [cell(y[i] - e).why(What::Fitted.at(i)), cell(e).why(What::Error.at(i)), cell(e * e)];
        let cells = [x[i], y[i], dx, dy, dx * dy, dx * dx, dy * dy].map(cell).into_iter().chain(fitted);
        Row { id: Some(model.row_id(i)), ..Row::new(model.row_id(i).to_string(), cells) }
    };
    let (n, products) = (fit.n as f64, slope * spread);
    let sums = [
        n * mean.0,
        n * mean.1,
        0.0,
        0.0,
        products,
        spread,
        fit.response_spread.powi(2),
        n * mean.1,
        0.0,
        fit.residual_length.powi(2),
    ];
    let total = Row::new(
        if pages.is_some() { format!("Sum of all {}", count(fit.n)) } else { "Sum".into() },
        sums.map(|sum| cell(sum).flag(true)),
    );
    let head = ["Row", "x", "y", "x − x̄", "y − ȳ", "(x − x̄)(y − ȳ)", "(x − x̄)²", "(y − ȳ)²", "ŷ", "e", "e²"];
    let (rows, x_bar, y_bar) = (
        || known("n", n).linked(What::Rows),
        known("x̄", mean.0).linked(What::Mean.of(Of::Design, j)),
        known("ȳ", mean.1).linked(What::Mean.of(Of::Response, 0)),
    );
    let b = known("b_1", slope).linked(What::Estimate.at(j));
    let steps = [
        Step::to("Mean of x", &x_bar, known("Σx", sums[0]) / rows()),
        Step::to("Mean of y", &y_bar, known("Σy", sums[1]) / rows()),
        Step::to(
            "Slope",
            &b,
            known("Σ(x − x̄)(y − ȳ)", products) / known("Σ(x − x̄)²", spread).linked(What::Spread.at(j)),
        ),
        Step::new("Intercept", "b_0", y_bar - b * x_bar).giving(fit.estimates[0]?),
    ];
    let columns = steps.map(|step| Derivation::new("", "", vec![step]).blocks());
    let about = Block::Aside(format!(
        "The predictor x is the column “{}”, and the response y is “{}”.",
        model.label(j),
        model.design.response.name
    ));
    let blocks = [
        Some(about),
        Some(Grid::new("Worksheet", head, range.map(row).chain([total])).into()),
        pages,
        Some(Block::Columns(columns.into())),
    ];
    Some(Card::new("worksheet", "The worksheet", blocks.into_iter().flatten().collect()).wide())
}

/// A matrix's name, what it is, and its table. Only the first rows and columns are asked for.
fn matrix(
    name: &str,
    about: &str,
    (rows, columns): (&[String], &[String]),
    height: usize,
    entry: impl Fn(usize, usize) -> Cell,
) -> Vec<Block> {
    let (shown, more) = (columns.len().min(MOST.1), (columns.len() > MOST.1).then(|| Cell::from("…")));
    let row = |i: usize| Row::new(&rows[i], (0..shown).map(|j| entry(i, j)).chain(more.clone()));
    let rest = (height > MOST.0).then(|| Row::remark("⋮", format!("{} more", count(height - MOST.0))));
    let head = std::iter::once(format!("{} × {}", count(height), columns.len()).into())
        .chain(columns[..shown].iter().map(Cell::from))
        .chain(more.clone());
    vec![
        Block::Heading(name.into()),
        Block::Aside(about.into()),
        Grid::new(&format!("Matrix {name}"), head, (0..height.min(MOST.0)).map(row).chain(rest)).into(),
    ]
}

fn matrices(scene: &Scene) -> Card {
    let (model, fit, kept) = (scene.model, &scene.model.fit, &scene.model.fit.kept);
    let columns: Vec<_> = kept.iter().take(MOST.0).map(|&j| model.product(j)).chain([model.design.y()]).collect();
    let (y, mut products) = (columns.len() - 1, DMatrix::zeros(columns.len(), columns.len()));
    for rows in model.rows().chunks(BLOCK) {
        add_cross_products(&mut products, &Vec::from_iter(columns.iter().map(|column| column.at(rows))));
    }
    products.fill_upper_triangle_with_lower_triangle();
    let entry = |i: usize, j: usize| cell(columns[j].at(&[model.rows()[i]])[0]);
    let terms: Vec<String> = kept.iter().map(|&j| abridged(model.label(j), 22)).collect();
    let (ids, response): (Vec<String>, _) = (
        (0..fit.n.min(MOST.0)).map(|i| format!("Row {}", model.row_id(i))).collect(),
        [abridged(&model.design.response.name, 14)],
    );
    let (square, tall, p) = ((&terms[..], &terms[..]), (&terms[..], &response[..]), kept.len());
    let covariance = |i: usize, j: usize| {
        cell(scene.inference.between(kept[i], kept[j]).unwrap_or(f64::NAN))
            .why(What::Covariance.at(kept[i]).and(kept[j]))
    };
    let how = if scene.inference.errors == crate::model::Errors::Classical {
        "s²(X′X)⁻¹".into()
    } else {
        format!("The sandwich (X′X)⁻¹X′ΩX(X′X)⁻¹: {}", scene.inference.errors.label())
    };
    let pairs = [
        [
            matrix("X", "A row for each case, and a column for each coefficient.", (&ids, &terms), fit.n, entry),
            matrix("y", "The response.", (&ids, &response), fit.n, |i, _| entry(i, y)),
        ],
        [
            matrix("X′X", "The sum of the products of each pair of columns.", square, p, |i, j| {
                cell(products[(i, j)])
            }),
            matrix("X′y", "The same for each column with the response.", tall, p, |i, _| cell(products[(i, y)])),
        ],
        [
            matrix(
                "(X′X)⁻¹",
                "The inverse. Leastwise works from shifted columns and a triangular factor, which loses fewer digits.",
                square,
                p,
                |i, j| cell(dot(&fit.weights[i], &fit.weights[j])),
            ),
            matrix("b", "(X′X)⁻¹ times X′y.", tall, p, |i, _| {
                cell(fit.estimates[kept[i]].unwrap_or(f64::NAN)).why(What::Estimate.at(kept[i]))
            }),
        ],
        [
            matrix("Cov(b)", &format!("{how}."), square, p, covariance),
            matrix("SE(b)", "The square roots of the diagonal of Cov(b).", tall, p, |i, _| {
                cell(scene.inference.coefficient(kept[i]).and_then(|b| b.se).unwrap_or(f64::NAN))
                    .why(What::Se.at(kept[i]))
            }),
        ],
    ];
    // In italics a prime runs into the next letter, so a hair space follows it.
    let name = |text: &str| Token::Name(text.replace('′', "′\u{200a}"));
    let inverse = Token::Power(
        vec![Token::Bracket("(".into()), name("X′X"), Token::Bracket(")".into())],
        vec![Token::Number("−1".into())],
    );
    let equation =
        Block::Math(Math { tokens: vec![name("b"), Token::Operator("=".into()), inverse, name("X′y")], lead: true });
    Card::new(
        "matrices",
        "In matrices",
        std::iter::once(equation).chain(pairs.map(|pair| Block::Columns(pair.into()))).collect(),
    )
    .wide()
}

pub fn cards(scene: &Scene) -> Vec<Card> {
    let (sheet, matrices) = (worksheet(scene), (scene.model.fit.rank() > 0).then(|| matrices(scene)));
    let note =
        "With one predictor and an intercept, this tab also has the textbook’s worksheet of deviations and sums.";
    let note = sheet.is_none().then(|| Card::new("worksheet", "", vec![Block::Aside(note.into())]).wide());
    [sheet, matrices, note].into_iter().flatten().collect()
}

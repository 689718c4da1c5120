//! A whole fit from sums, or from X′X, X′y and y′y.

use super::anova::conclusions;
use super::inference::coefficient;
use super::{Exercise, Given, Solution};
use crate::numeric::display::{number, trimmed};
use crate::view::strong;
use crate::working::{Derivation, Step, Term, known, laws, sum};
use nalgebra::DMatrix;

const LARGEST: usize = 12;

pub const SUMS: Exercise = Exercise {
    id: "sums",
    title: "Sums",
    about: "The line for one predictor. With Σy² come its tests too.",
    fields: &[
        ("n", "Rows, n", "10"),
        ("Σx", "Σx", "140"),
        ("Σy", "Σy", "1300"),
        ("Σx²", "Σx²", "2528"),
        ("Σxy", "Σxy", "21040"),
        ("Σy²", "Σy²", "184730"),
    ],
    solve: from_sums,
};

pub const MATRICES: Exercise = Exercise {
    id: "matrices",
    title: "X′X and X′y",
    about: "Any number of predictors. The first column of X is the intercept’s, so X′X starts with n. Separate numbers by spaces.",
    fields: &[
        ("xx", "X′X, a row to a line", "5 15 25\n15 55 81\n25 81 129"),
        ("xy", "X′y", "20 76 109"),
        ("y′y", "y′y", "108"),
    ],
    solve: from_matrices,
};

/// `spreads` are each coefficient's entry on the diagonal of (X′X)⁻¹.
fn inference(given: &Given, n: f64, estimates: &[Step], spreads: Vec<Term>, [total, residual]: [Step; 2]) -> Solution {
    let notation = given.notation;
    if residual.value < -1e-9 * total.value.abs() {
        return Err("No data has these sums: they make the residual sum of squares negative. Check the sum of the squares of y.".into());
    }
    let df = laws::residual_df(notation, known("n", n), known("k", notation.k(estimates.len(), true) as f64), true);
    if df.value < 1.0 && residual.value > 1e-6 * total.value {
        return Err(
            "No data has these sums: with a coefficient for each row, the fit must be exact. Check n and the sums."
                .into(),
        );
    }
    if df.value < 1.0 || residual.value <= 1e-12 * total.value {
        return Ok(vec![Derivation::new(
            "An exact fit",
            "With no error left, tests do not apply.",
            vec![total, residual],
        )]);
    }
    let (explained, slopes) = (
        Step::new("Explained sum of squares", notation.explained, total.result() - residual.result()),
        estimates.len() as f64 - 1.0,
    );
    let means = [
        laws::explained_mean(explained.result(), known("df_model", slopes)),
        laws::residual_mean(residual.result(), df.result()),
    ];
    let (f, s) =
        (laws::f_ratio(means[0].result(), means[1].result()), laws::sigma(residual.result(), df.result()).result());
    let mut parts =
        conclusions(given, [explained.value, residual.value], [slopes, df.value], [&means[..], &[f]].concat())?;
    parts.insert(0, Derivation::new("Sums of squares", "", vec![total, residual, explained, df.clone()]));
    for (j, (b, spread)) in estimates.iter().zip(spreads).enumerate() {
        let se = Step::new("Standard error", "SE", s.clone() * spread.sqrt());
        let mut own = coefficient(given, &format!("β{j}"), (b.result(), se.result()), 0.0, df.value)?;
        own[0].steps.insert(0, se);
        parts.extend(own);
    }
    Ok(parts)
}

fn from_sums(given: &Given) -> Solution {
    let (n, x, y) = (given.whole("n")?, given.number("Σx")?, given.number("Σy")?);
    if n.evaluate() < 2.0 {
        return Err("A line needs at least two rows.".into());
    }
    let squares = given.number("Σx²")?;
    let spread = Step::new("How x varies", "S_xx", squares.clone() - x.clone().squared() / n.clone());
    if spread.value <= 1e-12 * squares.evaluate().abs() {
        return Err("Σx² must be above (Σx)²/n: with these sums x does not vary, or no data has them.".into());
    }
    let products =
        Step::new("How they vary together", "S_xy", given.number("Σxy")? - x.clone() * y.clone() / n.clone());
    let (x_bar, y_bar) =
        (Step::new("Mean of x", "x̄", x / n.clone()), Step::new("Mean of y", "ȳ", y.clone() / n.clone()));
    let slope = Step::new("Slope", "b_1", products.result() / spread.result());
    let intercept = Step::new("Intercept", "b_0", y_bar.result() - slope.result() * x_bar.result());
    let line = format!(
        "ŷ = {} {} {} x",
        number(intercept.value),
        if slope.value < 0.0 { "−" } else { "+" },
        number(slope.value.abs())
    );
    let spreads = vec![1.0 / n.clone() + x_bar.result().squared() / spread.result(), 1.0 / spread.result()];
    let mut parts = vec![Derivation::new(
        "The line",
        strong(line),
        vec![x_bar, y_bar, spread, products.clone(), slope.clone(), intercept.clone()],
    )];
    if given.optional("Σy²")?.is_some() {
        let total =
            Step::new("Total sum of squares", given.notation.total, given.number("Σy²")? - y.squared() / n.clone());
        let residual = Step::new(
            "Residual sum of squares",
            given.notation.residual,
            total.result() - slope.result() * products.result(),
        );
        parts.extend(inference(given, n.evaluate(), &[intercept, slope], spreads, [total, residual])?);
    }
    Ok(parts)
}

fn entries(given: &Given, name: &str) -> Result<Vec<f64>, String> {
    let words = given
        .text(name)
        .split(|c: char| c.is_whitespace() || ";[]()".contains(c))
        .map(|word| word.trim_end_matches(','))
        .filter(|word| !word.is_empty());
    let read = |word: &str| if word.contains(',') { None } else { crate::import::read_number(word) };
    words
        .map(|word| {
            read(word).ok_or_else(|| {
                format!(
                    "In {}, “{word}” is not a plain number. Use a decimal point, and spaces between numbers.",
                    given.field(name).1
                )
            })
        })
        .collect()
}

fn from_matrices(given: &Given) -> Solution {
    let (cross, xy) = (entries(given, "xx")?, entries(given, "xy")?);
    let p = xy.len();
    if !(2..=LARGEST).contains(&p) || cross.len() != p * p {
        return Err(format!(
            "X′y needs from 2 to {LARGEST} numbers, and X′X that many squared. They have {p} and {}.",
            cross.len()
        ));
    }
    let (matrix, n) = (DMatrix::from_row_slice(p, p, &cross), cross[0]);
    if matrix != matrix.transpose() || n.fract() != 0.0 || n < p as f64 {
        return Err("X′X must be symmetric, and start with the number of rows, at least one for each coefficient. Check its entries.".into());
    }
    let root =
        matrix.cholesky().filter(|root| (0..p).all(|j| root.l_dirty()[(j, j)].powi(2) > 1e-11 * cross[j * (p + 1)]));
    let inverse = root.ok_or("X′X has no inverse that data could give: a column is a combination of the others, or an entry is mistyped.")?.inverse();
    let row = |j: usize| (0..p).map(|k| trimmed(inverse[(j, k)], 6)).collect::<Vec<_>>().join("; ");
    let estimate = |j: usize| {
        let formula = sum(p, |k| known("c_k", inverse[(j, k)]) * known("(X′y)_k", xy[k]));
        Step::new(format!("Row {} of (X′X)⁻¹ times X′y", j + 1), format!("b_{j}"), formula)
            .noting(format!("That row, c, is {}.", row(j)))
    };
    let estimates: Vec<Step> = (0..p).map(estimate).collect();
    let meaning = format!(
        "b = (X′X)⁻¹X′y is {}.",
        strong(estimates.iter().map(|b| number(b.value)).collect::<Vec<_>>().join("; "))
    );
    let mut parts = vec![Derivation::new("The coefficients", meaning, estimates.clone())];
    if given.optional("y′y")?.is_some() {
        let total = Step::new(
            "Total sum of squares",
            given.notation.total,
            given.number("y′y")? - known("Σy", xy[0]).squared() / known("n", n),
        );
        let fitted = sum(p, |j| known("b_j", estimates[j].value) * known("(X′y)_j", xy[j]));
        let residual = Step::new("Residual sum of squares", given.notation.residual, given.number("y′y")? - fitted);
        parts.extend(inference(
            given,
            n,
            &estimates,
            (0..p).map(|j| known("(X′X)⁻¹_jj", inverse[(j, j)])).collect(),
            [total, residual],
        )?);
    }
    Ok(parts)
}

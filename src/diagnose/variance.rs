//! Does the spread of the errors depend on the predictors?

use super::auxiliary::{Auxiliary, Columns, n_r_squared, predictors, regress, safe_residuals, standard_fitted};
use crate::formula::{MAX_COLUMNS, Product};
use crate::model::{Fit, Model, Test};
use crate::numeric::{Applies, Distribution, because, norm, sample};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VarianceTest {
    /// n·R² on the predictors: Koenker's form of Breusch-Pagan, and the full form of White.
    Predictors,
    /// Breusch and Pagan's own statistic, which assumes normal errors.
    Original,
    /// On the fitted values: Stata's default `hettest`, and Wooldridge's special case of White.
    Fitted,
}

const FITTED: &str = "fitted value (standardized)";

async fn on_squares(model: &Model, columns: Columns, assume_normal: bool) -> Applies<Auxiliary> {
    let squares = model.spread(safe_residuals(model).iter().map(|e| e * e).collect());
    let test = |fit: &Fit| match n_r_squared(fit, fit.rank() - 1)? {
        // Half the explained sum of squares of e²/(SSE/n).
        _ if assume_normal => Ok(Test::upper(
            (fit.explained_length() / fit.response_mean).powi(2) / 2.0,
            Distribution::ChiSquared(fit.rank() as f64 - 1.0),
        )),
        test => Ok(test),
    };
    regress(model, true, columns, ("squared residual", squares.into()), &[], test).await
}

pub async fn breusch_pagan(model: &Model, form: VarianceTest) -> Applies<Auxiliary> {
    model.has_residuals()?;
    let columns =
        if form == VarianceTest::Fitted { vec![(FITTED.into(), standard_fitted(model)?)] } else { predictors(model) };
    on_squares(model, columns, form != VarianceTest::Predictors).await
}

/// Squares and cross-products too; redundant ones take no degree of freedom.
pub async fn white(model: &Model, form: VarianceTest) -> Applies<Auxiliary> {
    model.has_residuals()?;
    let mut columns =
        if form == VarianceTest::Fitted { vec![(FITTED.into(), standard_fitted(model)?)] } else { predictors(model) };
    let k = columns.len();
    let width = k * (k + 3) / 2;
    if width > MAX_COLUMNS || model.fit.n as f64 * (width as f64).powi(2) > 1e10 {
        return because(format!(
            "The full test needs {width} columns, too many for this data. Its fitted-value form applies."
        ));
    }
    // Products of columns far from 0, such as years, are nearly collinear. Centring them changes no test.
    let centred = |(label, column): &(String, Product)| {
        let cells = column.at(model.rows());
        let (mean, sd) = (sample::mean(&cells), sample::sd(&cells).unwrap_or(0.0));
        if sd == 0.0 || (mean.abs() < 100.0 * sd && (1e-50..1e50).contains(&sd)) {
            return (label.clone(), column.clone());
        }
        (format!("{label} (standardized)"), model.spread(cells.iter().map(|x| (x - mean) / sd).collect()).into())
    };
    columns = columns.iter().map(centred).collect();
    for j in 0..k {
        for i in 0..=j {
            let label =
                if i == j { format!("({})²", columns[j].0) } else { format!("{} × {}", columns[i].0, columns[j].0) };
            columns.push((label, columns[i].1.times(&columns[j].1)));
        }
    }
    on_squares(model, columns, false).await
}

/// How uneven the spread is: the largest root-mean-square residual over the smallest, among the thirds of `along`.
/// Equal values stay together, so for a dummy the groups are compared.
pub fn spread_ratio(residuals: &[f64], along: &[f64]) -> f64 {
    let mut values = along.to_vec();
    let mut third = |at: usize| *values.select_nth_unstable_by(at, f64::total_cmp).1;
    let (low, high) = (third(along.len() / 3), third(along.len() * 2 / 3));
    let mut groups = [Vec::new(), Vec::new(), Vec::new()];
    for (&e, &x) in residuals.iter().zip(along) {
        groups[if low == high {
            usize::from(x >= low) + usize::from(x > low)
        } else {
            usize::from(x > low) + usize::from(x >= high)
        }]
        .push(e);
    }
    let (least, most) = sample::range(
        groups.iter().filter(|group| group.len() > 2).map(|group| norm(group) / (group.len() as f64).sqrt()),
    );
    if least > 0.0 && least <= most { most / least } else { 1.0 }
}

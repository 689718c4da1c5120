//! Whether one model serves several groups.

use crate::formula::Matrix;
use crate::model::{Effort, Fit, Model, Test};
use crate::numeric::{Applies, Distribution, because, display, finite, norm};

#[derive(Clone, Debug)]
pub struct Chow {
    pub test: Test,
    /// The same model in each group.
    pub fits: Vec<Fit>,
}

/// Chow's test that groups of rows (positions in the table) share all their coefficients.
pub async fn chow(model: &Model, groups: Vec<Vec<u32>>) -> Applies<Chow> {
    model.has_residuals()?;
    if groups.len() < 2 || groups.iter().any(Vec::is_empty) {
        return because("The split must leave rows on both sides.");
    }
    let (mut fits, response) = (Vec::new(), model.design.y());
    for rows in groups {
        let matrix = Matrix { columns: model.design.matrix.columns.clone(), rows: rows.into() };
        fits.push(Fit::new(&matrix, model.fit.intercept, &response, Effort::Full).await?);
    }
    let df: usize = fits.iter().map(Fit::df).sum();
    let added = model.fit.df().saturating_sub(df);
    let separate = norm(&fits.iter().map(|fit| fit.residual_length).collect::<Vec<_>>());
    match finite(((model.fit.residual_length / separate).powi(2) - 1.0).max(0.0) * df as f64 / added as f64) {
        Some(f) if df > 0 => Ok(Chow { test: Test::upper(f, Distribution::F(added as f64, df as f64)), fits }),
        _ if added == 0 => because("The model already gives each of these groups its own coefficients."),
        _ => because(format!(
            "With {} each, the groups are fitted exactly.",
            display::counted(model.fit.rank(), "coefficient")
        )),
    }
}

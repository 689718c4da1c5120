//! The numbers of one row, from its data to its influence.

use super::prediction::leverage;
use super::quantities::{Desk, linked};
use crate::diagnose::{dfbetas, influence};
use crate::explain::amount;
use crate::view::{Figure, What, strong};
use crate::working::{Derivation, Step, known, sum};

/// A value of the response, or of the column of coefficient `column − 1`.
fn datum(desk: &Desk, i: usize, column: usize) -> Option<Derivation> {
    let (model, position) = (desk.model, desk.model.rows()[i] as usize);
    let (name, value, inputs) = match column.checked_sub(1) {
        Some(j) => (
            model.label(j),
            desk.x(i, j),
            model
                .design
                .columns
                .get(j.wrapping_sub(model.coefficient_of(0)))?
                .parts
                .iter()
                .flat_map(|part| part.expr.names())
                .collect(),
        ),
        None => (&model.design.response.name[..], desk.y(i), model.design.formula.response.names()),
    };
    let cells = inputs.into_iter().filter(|input| *input != name).filter_map(|input| model.table.column(input));
    let cells = crate::numeric::display::listed(
        cells.map(|column| format!("{} is {}", column.name, column.text(column.values[position]))),
    );
    let note = if cells.is_empty() { cells } else { format!("In this row, {cells}.") };
    Some(Derivation::new(
        format!("{name} in {}", desk.row_name(i)),
        "This is the data itself.",
        vec![Step::found("From the table", value.symbol(), value.evaluate(), note)],
    ))
}

pub fn derive(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let ((i, j), model, kept) = (figure.at, desk.model, &desk.fit.kept);
    let design = model.design_row_of(*model.rows().get(i)?);
    let (row, own, get) = (desk.row_name(i), influence(model, i), |what| desk.get(what));
    let (e, h, whitened) = (desk.e(i), || desk.h(i), || model.whitened_row(i));
    let (r, t) =
        (linked("r_i", own.standardized, What::Internal.at(i)), linked("t_i", own.studentized, What::External.at(i)));
    let (title, meaning, step) = match figure.what {
        What::Datum => return datum(desk, i, j),
        What::Fitted => {
            let part = |at: usize| {
                desk.b(kept[at]).named("b_j")
                    * if model.column_of(kept[at]).is_some() {
                        desk.x(i, kept[at]).named("x_ij")
                    } else {
                        known("x_ij", 1.0)
                    }
            };
            (
                "Fitted value",
                format!("What the model expects of {} here.", desk.response()),
                Step::to("Put the row into the equation", &desk.fitted(i), sum(kept.len(), part)),
            )
        }
        What::Error => {
            let (size, side) = (
                amount(e.evaluate().abs(), &model.design.response),
                if e.evaluate() < 0.0 { "below" } else { "above" },
            );
            (
                "Residual",
                format!("Here {} is {} what the model expects.", desk.response(), strong(format!("{size} {side}"))),
                Step::to("Observed less fitted", &e, desk.y(i) - desk.fitted(i)),
            )
        }
        What::Partialled => {
            desk.fit.weights_of(j)?;
            let (left, x) =
                (desk.partialled(j)(i), if model.column_of(j).is_some() { desk.x(i, j) } else { known("x_i", 1.0) });
            let others: Vec<usize> = kept.iter().copied().filter(|&k| k != j).collect();
            let expected = known("x̂_i", design[j] - left.evaluate());
            let expected = if others.is_empty() {
                expected
            } else {
                expected.linked(What::Fitted.at(i).within(crate::view::Within::Regression(Some(j), others)))
            };
            (
                "What is left of the predictor",
                format!("{} here, less what the other predictors lead one to expect of it.", model.label(j)),
                Step::to("Observed less fitted", &left, x - expected),
            )
        }
        What::Leverage => {
            let meaning =
                "How unusual this row’s predictors are, and so what share of its own fitted value it decides.";
            ("Leverage", meaning.into(), leverage(desk, &design, &whitened()).giving(own.leverage))
        }
        What::Mahalanobis => {
            let step = Step::new("From the leverage", "d²", (get(What::Rows) - 1.0) * (h() - 1.0 / get(What::Rows)))
                .giving(own.mahalanobis?);
            ("Mahalanobis distance", "The squared distance from the predictors’ means, in standard deviations and allowing for their correlation.".into(), step)
        }
        What::Internal => (
            "Standardized residual",
            "The residual in units of its own standard deviation. Few lie beyond 2.".into(),
            Step::to("Scale the residual", &r, e / (get(What::Sigma) * (1.0 - h()).sqrt())),
        ),
        What::External => {
            let step = Step::to(
                "Take the row out of s",
                &t,
                r.clone() * ((get(What::ResidualDf) - 1.0) / (get(What::ResidualDf) - r.squared())).sqrt(),
            );
            (
                "Studentized residual",
                "The standardized residual with s from the other rows, so that an outlier cannot hide by inflating s."
                    .into(),
                step,
            )
        }
        What::Cooks => {
            let step =
                Step::new("Misfit times leverage", "D_i", r.squared() / desk.coefficients() * (h() / (1.0 - h())))
                    .giving(own.cooks?);
            ("Cook’s distance", "How far all the fitted values would move without this row.".into(), step)
        }
        What::Dffits => {
            let step = Step::new("Misfit times leverage", "DFFITS", t * (h() / (1.0 - h())).sqrt()).giving(own.dffits?);
            ("DFFITS", "How many standard errors this row’s fitted value would fall without the row.".into(), step)
        }
        What::Dfbetas => {
            desk.fit.weights_of(j)?;
            let step = Step::new(
                "Misfit times this predictor’s pull",
                "DFBETAS",
                t * desk.partialled(j)(i) / ((1.0 - h()) * desk.spread(j)).sqrt(),
            );
            (
                "DFBETAS",
                format!("How many standard errors the coefficient of {} would fall without this row.", model.label(j)),
                step.giving(dfbetas(model, &[i], &[j])[0][0]?),
            )
        }
        _ => {
            let step =
                Step::new("Scale the residual", "z_i", e / (get(What::Residual) / (get(What::Rows) - 1.0)).sqrt())
                    .giving(model.excel_residual(i)?);
            (
                "Excel’s standard residual",
                "The residual over the residuals’ standard deviation. Unlike R’s, it takes no account of leverage."
                    .into(),
                step,
            )
        }
    };
    Some(Derivation::new(format!("{title}, {row}"), meaning, vec![step]))
}

//! Statistics of a list of values, or of two.

use super::quantities::{Desk, linked};
use crate::diagnose::correlation_test;
use crate::document::key;
use crate::model::bootstrap;
use crate::numeric::display::{self, count};
use crate::numeric::{Distribution, Tail, norm, sample};
use crate::screen::{Subject, explore, test};
use crate::view::{Figure, Of, What};
use crate::working::{Derivation, Step, Term, known, laws, pictures, sum, wording};

/// A named list of finite values.
type List = (String, Vec<f64>);

/// Interpolates between the two sorted values on either side of a share.
fn quantile(title: &str, sorted: &[f64], share: f64) -> Option<Step> {
    let position = share * sorted.len().checked_sub(1)? as f64;
    let (at, part) = (position as usize, position.fract());
    let value = |at: usize| known(format!("x_({})", at + 1), sorted[at]);
    let formula = if part == 0.0 { value(at) } else { value(at) + known("f", part) * (value(at + 1) - value(at)) };
    let note = format!(
        "Of the {} values in order, this is at place 1 + {} × (n − 1) = {}.",
        count(sorted.len()),
        display::trimmed(share, 6),
        display::trimmed(position + 1.0, 10)
    );
    Some(Step::new(title, "q", formula).giving(sample::quantile(sorted, share)).noting(note))
}

/// A quartile's figure is given its share.
fn of_one((name, values): List, figure: &Figure, value: impl Fn(usize, f64) -> Term) -> Option<Derivation> {
    let (n, average) = (values.len(), sample::mean(&values));
    let (rows, mean) = (known("n", n as f64), known("x̄", average));
    let mean = if figure.what == What::Sd { mean.linked(figure.its(What::Mean)) } else { mean };
    let (title, meaning, steps) = match figure.what {
        What::Count => ("Count", "The rows that have a value.", vec![Step::found("Count", "n", n as f64, "")]),
        What::Mean => {
            let total = Step::new("Add", "Σx", sum(n, |i| value(i, values[i]))).giving(average * n as f64);
            (
                "Mean",
                "The balance point of the values.",
                vec![total.clone(), Step::to("Divide", &mean, total.result() / rows)],
            )
        }
        What::Sd => {
            let sd = sample::sd(&values)?;
            let squares = Step::new(
                "Square the deviations, and add",
                "S_xx",
                sum(n, |i| (value(i, values[i]) - mean.clone()).squared()),
            )
            .giving(sd * sd * (n - 1) as f64);
            (
                "Standard deviation",
                "How far a value typically lies from the mean.",
                vec![
                    squares.clone(),
                    Step::new("Average, and take the root", "s", (squares.result() / (rows - 1.0)).sqrt()).giving(sd),
                ],
            )
        }
        _ => {
            let share = *figure.given.first()?;
            let titles = [
                ("Minimum", "No value is smaller."),
                ("First quartile", "A quarter of the values lie below it."),
                ("Median", "Half the values lie below it."),
                ("Third quartile", "Three quarters of the values lie below it."),
                ("Maximum", "No value is larger."),
            ];
            let (title, meaning) = *titles.get((4.0 * share) as usize)?;
            (title, meaning, vec![quantile("Sort, and count along", &sample::sorted(values), share)?])
        }
    };
    Some(Derivation::new(format!("{title} of {name}"), meaning, steps))
}

fn of_two([(a, x), (b, y)]: [List; 2], figure: &Figure, level: f64) -> Option<Derivation> {
    let (n, correlation) = (x.len(), sample::correlation(&x, &y)?);
    let (test, r, rows) = (
        correlation_test(correlation, n, level),
        linked("r", correlation, figure.its(What::Correlation)),
        known("n", n as f64),
    );
    let (t, distribution) =
        (|| Some(laws::correlation_t(r.clone(), rows.clone()).giving(test.t?)), Distribution::T(n as f64 - 2.0));
    let title = |what: &str| format!("{what} of {a} and {b}");
    Some(match figure.what {
        What::Correlation => {
            let deviation = |name: &str, mean: &str, values: &[f64]| {
                let (name, centre, values) = (name.to_string(), known(mean, sample::mean(values)), values.to_vec());
                move |i: usize| known(&name, values[i]) - centre.clone()
            };
            let (dx, dy, [sx, sy]) = (
                deviation("x_i", "x̄", &x),
                deviation("y_i", "ȳ", &y),
                [&x, &y].map(|values| norm(&sample::deviations(values))),
            );
            let mut steps = vec![
                Step::new("How they vary together", "S_xy", sum(n, |i| dx(i) * dy(i))).giving(correlation * sx * sy),
                Step::new(format!("How {a} varies"), "S_xx", sum(n, |i| dx(i).squared())).giving(sx * sx),
                Step::new(format!("How {b} varies"), "S_yy", sum(n, |i| dy(i).squared())).giving(sy * sy),
            ];
            steps.push(Step::to("Compare", &r, steps[0].result() / (steps[1].result() * steps[2].result()).sqrt()));
            Derivation::new(
                title("Correlation"),
                "How closely the two follow a straight line, from −1 to 1. It says nothing of cause.",
                steps,
            )
        }
        What::T => {
            Derivation::new(title("t for the correlation"), "How many standard errors r lies from 0.", vec![t()?])
        }
        What::P => {
            let (t, p) = (t()?, test.p?);
            let (meaning, picture) = (
                format!(
                    "If the two were unrelated, an r this far from 0 would turn up in {} samples.",
                    wording::how_often(p)
                ),
                pictures::tail_picture(distribution, Tail::Both, t.value, 0.05),
            );
            Derivation::new(
                title("p-value for the correlation"),
                meaning,
                vec![t.clone(), laws::p_value(distribution, Tail::Both, t.result()).giving(p)],
            )
            .pictured(picture)
        }
        _ => {
            let (z, multiplier, (low, high)) = (
                Step::new("Fisher’s transformation", "z", r.through("atanh", f64::atanh)),
                laws::multiplier(Distribution::Normal, level),
                test.interval?,
            );
            let back = |end: Step| Some(Step::new(end.title, end.symbol, end.formula?.through("tanh", f64::tanh)));
            let [lower, upper] = laws::ends(z.result(), multiplier.result(), 1.0 / (rows - 3.0).sqrt()).map(back);
            Derivation::new(
                title("Interval for the correlation"),
                "The true correlations that the data is compatible with.",
                vec![z, multiplier, lower?.giving(low), upper?.giving(high)],
            )
        }
    })
}

fn is_of_two(what: What) -> bool {
    matches!(what, What::Correlation | What::T | What::P | What::Interval)
}

/// A pair is the columns of two coefficients if its figure is of the design, and else one of them and the response.
pub fn of_model(desk: &Desk, figure: &Figure) -> Option<Derivation> {
    let (model, (at, second)) = (desk.model, figure.at);
    let column = |j: usize| (j < desk.fit.estimates.len()).then(|| (model.label(j).to_string(), desk.column(j)));
    let response = || (model.design.response.name.clone(), model.response());
    match figure.of {
        of if is_of_two(figure.what) => of_two(
            [column(at)?, if of == Of::Design { column(second)? } else { response() }],
            figure,
            desk.scene.inference.level,
        ),
        Of::Response => of_one(response(), figure, |i, _| desk.y(i).named("x_i")),
        Of::Residuals => {
            of_one(("the residuals".into(), model.residuals.clone()), figure, |i, _| desk.e(i).named("x_i"))
        }
        Of::Design => of_one(column(at)?, figure, |i, _| desk.x(i, at)),
        _ => of_one(
            model.inputs().get(at).map(|input| (input.name().into(), input.column.values.at(model.rows())))?,
            figure,
            |_, value| known("x_i", value),
        ),
    }
}

/// On the Explore tab. The second place is the other column of a pair; or else 0 for all rows, or a group from 1.
/// The count of a pair is given 2.
pub fn of_data(subject: Subject, figure: &Figure) -> Option<Derivation> {
    let (columns, (at, second), settings) = (&subject.table.columns, figure.at, subject.settings());
    let (column, is_pair) =
        (columns.get(at)?, is_of_two(figure.what) || figure.given == [2.0] && figure.what == What::Count);
    let rows = explore::rows(subject, second.checked_sub(1).filter(|_| !is_pair))?;
    let other = if is_pair { columns.get(second)? } else { column };
    let complete: Vec<u32> = rows
        .iter()
        .copied()
        .filter(|&row| [column, other].iter().all(|column| column.values[row as usize].is_finite()))
        .collect();
    let list = |column: &crate::data::Column| match column.values.at(&complete) {
        values if is_pair && settings.get(key::METHOD) == "spearman" => {
            (format!("the ranks of {}", column.name), sample::ranks(&values))
        }
        values => (column.name.clone(), values),
    };
    match (figure.what, &figure.given[..]) {
        (What::Tally, &[rows]) => Some(Derivation::new(
            "Frequency",
            format!("The rows whose {} falls here.", column.name),
            vec![Step::found("Count", "f", rows, "")],
        )),
        (What::Share, &[part, whole]) => {
            let step = Step::new("Divide", "percent", 100.0 * (known("f", part) / known("n", whole)));
            Some(Derivation::new(
                "Share",
                format!("As a percentage of the rows that have a value of {}.", column.name),
                vec![step],
            ))
        }
        (What::Missing, _) => {
            let step = Step::new(
                "Subtract",
                "missing",
                known("rows", rows.len() as f64) - linked("n", complete.len() as f64, figure.its(What::Count)),
            );
            Some(Derivation::new(
                format!("Missing values of {}", column.name),
                "A model that uses this variable leaves these rows out.",
                vec![step],
            ))
        }
        (what, _) if is_of_two(what) => of_two([list(column), list(other)], figure, settings.level().ok()?),
        _ => of_one(list(column), figure, |_, value| known("x_i", value)),
    }
}

pub async fn of_bootstrap(desk: &Desk<'_>, figure: &Figure) -> Option<Derivation> {
    let (j, (draws, seed), tail) =
        (figure.at.0, test::draws(desk.scene.settings()).ok()?, (1.0 - desk.scene.inference.level) / 2.0);
    let at = desk.fit.kept.binary_search(&j).ok()?;
    let (estimates, label) =
        (bootstrap(desk.model, draws, seed).await.ok()?.estimates.swap_remove(at), desk.model.label(j));
    if figure.what == What::BootstrapSe {
        let (mean, sd, n) = (known("mean", sample::mean(&estimates)), sample::sd(&estimates)?, estimates.len());
        let squares = Step::new(
            "Spread of the estimates",
            "S",
            sum(n, |at| (known("b*", estimates[at]) - mean.clone()).squared()),
        )
        .giving(sd * sd * (n - 1) as f64);
        let root =
            Step::new("Average over the B resamples", "SE", (squares.result() / (known("B", n as f64) - 1.0)).sqrt())
                .giving(sd);
        return Some(Derivation::new(
            format!("Bootstrap standard error of {label}"),
            "How much the estimate varies when the rows are drawn again from the data itself.",
            vec![squares, root],
        ));
    }
    let (sorted, meaning) =
        (sample::sorted(estimates), format!("The middle {} of the estimates from the resamples.", desk.scene.level()));
    Some(Derivation::new(
        format!("Bootstrap interval for {label}"),
        meaning,
        vec![quantile("Lower end", &sorted, tail)?, quantile("Upper end", &sorted, 1.0 - tail)?],
    ))
}

//! Problems on the fit itself: a line by hand, and the analysis of variance.

use super::source::{Source, printed, shown, table};
use super::{Ask, Problem};
use crate::numeric::{dot, sample};
use crate::view::Block;
use crate::working::{Step, known, laws, sum};

pub fn line(source: &mut Source) -> Option<Problem> {
    let mut data = source.sample((5, 5), (1, 1));
    data.iter_mut().for_each(|(_, values)| values.iter_mut().for_each(|value| *value = printed(*value, 4)));
    let [(y_name, y), (x_name, x)] = &data[..] else { return None };
    let (n, r) = (x.len(), sample::correlation(x, y).filter(|r| r.abs() > 0.3 && x.len() > 2)?);
    let mean = |title: &str, symbol: &str, values: &[f64]| {
        Step::new(
            title,
            format!("{symbol}\u{304}"),
            sum(n, |i| known(format!("{symbol}_i"), values[i])) / known("n", n as f64),
        )
    };
    let (x_bar, y_bar) = (mean("Mean of x", "x", x), mean("Mean of y", "y", y));
    let (dx, dy) = (|i: usize| known("x_i", x[i]) - x_bar.result(), |i: usize| known("y_i", y[i]) - y_bar.result());
    let products = Step::new("How they vary together", "S_xy", sum(n, |i| dx(i) * dy(i)));
    let squares = Step::new("How x varies", "S_xx", sum(n, |i| dx(i).squared()));
    let slope = Step::new("Slope", "b_1", products.result() / squares.result());
    let intercept = Step::new("Intercept", "b_0", y_bar.result() - slope.result() * x_bar.result());
    let (b, [mx, my]) = (slope.value, [x_bar.value, y_bar.value]);
    let asks = vec![
        Ask::number("Slope", b)
            .slip(r * r / b, "That is the slope of x on y. Divide by the variation in x, the predictor.")
            .slip(r, "That is the correlation. The slope also carries the units: r times sd(y)/sd(x).")
            .slip(dot(x, y) / dot(x, x), "That line is forced through the origin. Subtract the means first.")
            .slip(1.0 / b, "That is upside down. The products go on top."),
        Ask::number("Intercept", intercept.value)
            .scaled((b * mx).abs().max(intercept.value.abs()))
            .slip(my + b * mx, "Subtract the slope times the mean of x, and do not add it.")
            .slip(mx - b * my, "The two means have changed places.")
            .slip(my, "That is the mean of y: the line’s height at the mean of x, and not at 0."),
    ];
    let rows = [(format!("x, {x_name}"), x), (format!("y, {y_name}"), y)]
        .map(|(label, values)| (label, values.iter().map(|&value| shown(value)).collect()));
    let prompt = vec![
        Block::Text(format!(
            "Here are {n} {}. Find the least-squares line that predicts {y_name} from {x_name}.",
            source.rows
        )),
        table("The data", std::iter::once("Row".into()).chain((1..=n).map(|i| i.to_string())), rows),
    ];
    let hint =
        "Find both means. The slope is Σ(x − x̄)(y − ȳ) over Σ(x − x̄)², and the line passes through the two means."
            .into();
    Some(Problem {
        prompt,
        asks,
        hint,
        steps: vec![x_bar.clone(), y_bar.clone(), products, squares, slope, intercept],
        conclusion: String::new(),
    })
}

pub fn anova(source: &mut Source) -> Option<Problem> {
    let (model, notation) = (source.model((12, 40), (1, 3))?, source.notation);
    let (anova, n) = (model.fit.anova(), model.fit.n as f64);
    let (explained, total, k) = (printed(anova.model.0?, 4), printed(anova.total.0?, 5), anova.model.1 as f64);
    Some(()).filter(|()| (0.05..0.98).contains(&(explained / total)))?;
    let (known_explained, known_total) = (known(notation.explained, explained), known(notation.total, total));
    let (left, df) = (
        Step::new("What is left", notation.residual, known_total.clone() - known_explained.clone()),
        source.df(&model),
    );
    let (top, bottom) =
        (laws::explained_mean(known_explained, known("df_model", k)), laws::residual_mean(left.result(), df.result()));
    let (f, share) = (laws::f_ratio(top.result(), bottom.result()), laws::r_squared(left.result(), known_total));
    let (sse, wrong_df) = (
        left.value,
        "The degrees of freedom are off. The residual ones are the rows less every coefficient, the intercept too.",
    );
    let asks = vec![
        Ask::number("Residual sum of squares", sse)
            .slip(total + explained, "The total is the explained plus the residual, so subtract."),
        Ask::number("Residual df", df.value)
            .scaled(0.0)
            .slip(n - k, "The intercept uses one up too.")
            .slip(n - 1.0, "That is the total’s. Each slope uses one more."),
        Ask::number("F", f.value)
            .slip(1.0 / f.value, "That is upside down. The explained mean square goes on top.")
            .slip(explained / sse, "Divide each sum of squares by its degrees of freedom first.")
            .slip(top.value / (sse / (n - k)), wrong_df)
            .slip(top.value / (sse / (n - 1.0)), wrong_df),
        Ask::number("R²", share.value)
            .slip(share.value.sqrt(), "That is R, which Excel calls Multiple R. The share explained is its square.")
            .slip(1.0 - share.value, "That is the share left unexplained.")
            .slip(100.0 * share.value, "That is a percentage. Write it as a share, or add the % sign.")
            .slip(
                1.0 - bottom.value / (total / (n - 1.0)),
                "That is adjusted R². The plain one has no degrees of freedom in it.",
            ),
    ];
    let row = |label: &str, cells: [&str; 4]| (label.to_string(), cells.map(String::from).into());
    let rows = [
        row("Explained", [&shown(k), &shown(explained), "?", "?"]),
        row("Residual", ["?", "?", "?", ""]),
        row("Total", [&shown(n - 1.0), &shown(total), "", ""]),
    ];
    let prompt = vec![
        Block::Text(format!("{} Complete the table, and find R².", source.setting(&model))),
        table("Analysis of variance", ["Source", "df", "Sum of squares", "Mean square", "F"], rows),
    ];
    let hint = "The first two rows add up to the third. A mean square is a sum of squares over its df, and F is the ratio of the two.".into();
    Some(Problem { prompt, asks, hint, steps: vec![left, df, top, bottom, f, share], conclusion: String::new() })
}

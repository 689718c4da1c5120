//! Problems on tests and intervals.

use super::source::{Source, printed, shown, table};
use super::{Ask, Problem};
use crate::model::{Inference, Model};
use crate::numeric::display::{level, listed};
use crate::numeric::{Distribution, Tail};
use crate::plot::round_step;
use crate::view::Block;
use crate::working::{Step, known, laws, wording};

const WRONG_DF: &str = "The degrees of freedom are off. They are the rows less every coefficient, the intercept too.";
const NORMAL: &str = "That uses the normal table. With s estimated from few rows, use t.";

/// Each estimate and standard error as printed, and their table.
fn output(model: &Model) -> Option<(Vec<[f64; 2]>, Block)> {
    let inference = Inference::classical(model, 0.95);
    let pair = |j: usize| inference.coefficient(j).and_then(|b| Some([printed(b.value, 4), printed(b.se?, 3)]));
    let pairs: Vec<[f64; 2]> = (0..model.fit.rank()).map(pair).collect::<Option<_>>()?;
    let rows = pairs.iter().enumerate().map(|(j, pair)| (model.label(j).into(), pair.map(shown).into()));
    let block = table("The fit", ["Term", "Estimate", "Std. error"], rows);
    Some((pairs, block))
}

fn decision(rejects: bool) -> Ask {
    let choices = [
        ("Reject H₀", "The statistic is not past the critical value, on the side that H₁ names."),
        ("Do not reject H₀", "The statistic is past the critical value, which is the rule for rejecting."),
    ];
    Ask::choice("Decision", usize::from(!rejects), &choices)
}

/// What the usual mistakes with a t table give for an upper area, and what to say of each.
fn wrong_tables(model: &Model, area: f64, other_area: f64, tails: &'static str) -> [(f64, &'static str); 4] {
    let (df, at) = (model.fit.df() as f64, |df: f64, area: f64| Distribution::T(df).critical(area));
    [
        (at(df, other_area), tails),
        (Distribution::Normal.critical(area), NORMAL),
        (at(model.fit.n as f64 - 1.0, area), WRONG_DF),
        (at(df + 1.0, area), WRONG_DF),
    ]
}

pub fn test(source: &mut Source) -> Option<Problem> {
    let model = source.model((9, 20), (1, 3))?;
    let ((pairs, block), j, df) = (output(&model)?, source.one_of(&model.slopes()), source.df(&model));
    let ([b, se], alpha, tail) = (
        pairs[j],
        source.one_of(&[0.1, 0.05, 0.05, 0.01]),
        source.one_of(&[Tail::Both, Tail::Both, Tail::Upper, Tail::Lower]),
    );
    let null = crate::numeric::display::tidied(
        ((b + source.one_of(&[-2.5, -1.0, 1.0, 2.5]) * se) / round_step(se)).round()
            * round_step(se)
            * source.one_of(&[0.0, 1.0]),
    ) + 0.0;
    let (t, distribution) = (laws::t_ratio(known("b", b), null, known("SE", se)), Distribution::T(df.value));
    let critical = laws::critical(distribution, tail, alpha);
    Some(()).filter(|()| (t.value.abs() - critical.value.abs()).abs() > 0.05 && t.value.abs() > 0.2)?;
    let (relation, area, other, tails) = match tail {
        Tail::Both => ("≠", alpha / 2.0, alpha, "That puts all of α in one tail. A two-sided test puts half in each."),
        _ => (
            if tail == Tail::Upper { ">" } else { "<" },
            alpha,
            alpha / 2.0,
            "That splits α between two tails. A one-sided test puts all of it in one.",
        ),
    };
    let (p, sign) = (distribution.p_value(t.value, tail), critical.value.signum());
    let label = if tail == Tail::Both { "Upper critical value" } else { "Critical value" };
    let bound = wrong_tables(&model, area, other, tails)
        .into_iter()
        .fold(Ask::number(label, critical.value), |ask, (value, why)| ask.slip(sign * value, why));
    let asks = vec![
        Ask::number("t", t.value)
            .slip(b / se, "That tests against 0. Subtract the value under H₀ first.")
            .slip((b - null) / (se * se), "Divide by the standard error, and not by its square."),
        bound.slip(-critical.value, "That is the wrong tail. Reject on the side that H₁ names."),
        decision(p < alpha),
    ];
    let task = format!(
        "At the {} level, test H₀: β = {null} against H₁: β {relation} {null} for {}.",
        level(alpha),
        model.label(j),
        null = shown(null)
    );
    let hint = "t is the estimate less the value under H₀, over the standard error. Look up t with the residual degrees of freedom, and ask how many tails H₁ has.".into();
    Some(Problem {
        prompt: vec![Block::Text(format!("{} {task}", source.setting(&model))), block],
        asks,
        hint,
        steps: vec![t, df, critical],
        conclusion: wording::decision(p, alpha),
    })
}

pub fn restriction(source: &mut Source) -> Option<Problem> {
    let (model, notation) = (source.model((14, 40), (2, 3))?, source.notation);
    let (last, name) = (model.fit.rank() - 1, |j: usize| model.label(j));
    let (typed, claim) = match source.one_of(&[true, false]) {
        true => (
            format!("b{} = 0, b{last} = 0", last - 1),
            format!("the slopes of {} are both 0", listed([name(last - 1), name(last)])),
        ),
        false => ("b1 = b2".into(), format!("{} have the same slope", listed([name(1), name(2)]))),
    };
    let restrictions = model.restrictions(&typed).ok()?;
    let (bound, free, q, df) = (
        printed(restrictions.fit(&model).1.powi(2), 5),
        printed(model.fit.anova().residual.0?, 5),
        restrictions.0.len() as f64,
        source.df(&model),
    );
    let f = laws::partial_f(
        known(format!("{}_restricted", notation.residual), bound),
        known(notation.residual, free),
        known("q", q),
        df.result(),
    );
    let (critical, at) =
        (laws::critical(Distribution::F(q, df.value), Tail::Upper, 0.05), |top: f64, bottom: f64, area: f64| {
            Distribution::F(top, bottom).critical(area)
        });
    Some(()).filter(|()| f.value > 0.3 && (f.value / critical.value - 1.0).abs() > 0.03)?;
    let asks = vec![
        Ask::number("F", f.value)
            .slip(f.value * free / bound, "The denominator uses the unrestricted model’s sum of squares.")
            .slip(
                f.value * q / (3.0 - q),
                "q counts the restrictions: the equals signs in H₀, and not the coefficients in it.",
            )
            .slip(
                f.value * (df.value + q) / df.value,
                "The degrees of freedom below are those of the unrestricted model.",
            ),
        Ask::number("Critical value", critical.value)
            .slip(at(df.value, q, 0.05), "The two degrees of freedom have changed places. The restrictions come first.")
            .slip(at(3.0 - q, df.value, 0.05), "The first degrees of freedom count the restrictions.")
            .slip(at(q, df.value, 0.025), "An F test rejects in the upper tail alone, so all of α goes there."),
        decision(f.value > critical.value),
    ];
    let text = format!(
        "{} Its residual sum of squares is {}. Made to obey H₀, that {claim}, it leaves {}. Test H₀ at the 5% level.",
        source.setting(&model),
        shown(free),
        shown(bound)
    );
    let hint = "F is the rise in the residual sum of squares for each restriction, over the unrestricted model’s residual mean square.".into();
    let conclusion = wording::decision(Distribution::F(q, df.value).above(f.value), 0.05);
    Some(Problem { prompt: vec![Block::Text(text)], asks, hint, steps: vec![df, f, critical], conclusion })
}

/// Both ends of centre ± t × se, with what each wrong margin would give.
fn ends(steps: &[Step; 2], centre: f64, margins: &[(f64, &str)]) -> Vec<Ask> {
    let end = |(step, side): (&Step, f64)| {
        margins.iter().fold(Ask::number(&step.title, step.value).scaled(step.value - centre), |ask, (margin, why)| {
            ask.slip(centre + side * margin, why)
        })
    };
    steps.iter().zip([-1.0, 1.0]).map(end).collect()
}

const ONE_TAIL: &str = "That t leaves all of the rest in one tail. An interval leaves half in each.";

pub fn interval(source: &mut Source) -> Option<Problem> {
    let model = source.model((9, 20), (1, 3))?;
    let ((pairs, block), j, df, share) =
        (output(&model)?, source.one_of(&model.slopes()), source.df(&model), source.one_of(&[0.9, 0.95, 0.95, 0.99]));
    let ([b, se], multiplier) = (pairs[j], laws::multiplier(Distribution::T(df.value), share));
    let steps = laws::ends(known("b", b), multiplier.result(), known("SE", se));
    let mut margins =
        wrong_tables(&model, (1.0 - share) / 2.0, 1.0 - share, ONE_TAIL).map(|(t, why)| (t * se, why)).to_vec();
    margins
        .push((Distribution::T(df.value).critical(0.025) * se, "That is the t for 95%. Look at the level asked for."));
    margins.push((se, "That is one standard error. Multiply it by the critical value of t."));
    let text = format!(
        "{} Find the {} confidence interval for the slope of {}.",
        source.setting(&model),
        level(share),
        model.label(j)
    );
    let hint = "Go t* standard errors each way from the estimate. t* has the residual degrees of freedom, and for 95% it leaves 2.5% in each tail.".into();
    let conclusion = format!("Of intervals made this way, {} cover the true slope.", level(share));
    Some(Problem {
        prompt: vec![Block::Text(text), block],
        asks: ends(&steps, b, &margins),
        hint,
        steps: [vec![df, multiplier], steps.into()].concat(),
        conclusion,
    })
}

pub fn predict(source: &mut Source) -> Option<Problem> {
    let model = source.model((9, 20), (1, 2))?;
    let ((pairs, block), df) = (output(&model)?, source.df(&model));
    let row = source.one_of(model.rows());
    let case: Vec<f64> = model.design.matrix.row(row).into_iter().map(|x| printed(x, 4)).collect();
    let (mean_se, s) = (
        printed(Inference::classical(&model, 0.95).predict(std::slice::from_ref(&case)).pop()??.mean.se?, 3),
        printed(model.fit.sigma()?, 3),
    );
    let total = case.iter().zip(1..).fold(known("b_0", pairs[0][0]), |total, (&x, j)| {
        total + known(format!("b_{j}"), pairs[j][0]) * known(format!("x_{j}"), x)
    });
    let (value, multiplier) =
        (Step::new("Put the case into the equation", "ŷ", total), laws::multiplier(Distribution::T(df.value), 0.95));
    let se = Step::new(
        "Add the two variances",
        "SE_case",
        (known("s", s).squared() + known("SE_mean", mean_se).squared()).sqrt(),
    );
    let (steps, t) = (laws::ends(value.result(), multiplier.result(), se.result()), multiplier.value);
    let mut margins = vec![
        (t * mean_se, "That is the interval for the mean of all such cases. One case also strays from the mean, by s."),
        (t * s, "That shortcut leaves out the uncertainty in the fitted line."),
        (t * (s + mean_se), "Variances add, and standard errors do not. Square each, add, and take the root."),
    ];
    margins.extend(wrong_tables(&model, 0.025, 0.05, ONE_TAIL).map(|(t, why)| (t * se.value, why)));
    let mut asks = ends(&steps, value.value, &margins);
    asks.insert(
        0,
        Ask::number("Prediction", value.value)
            .scaled(t * se.value)
            .slip(value.value - pairs[0][0], "That leaves out the intercept."),
    );
    let text = format!(
        "{} Predict {} where {}, and find the 95% interval for one such case. s is {}, and the standard error of the predicted mean there is {}.",
        source.setting(&model),
        model.design.response.name,
        listed(case.iter().zip(1..).map(|(&x, j)| format!("{} is {}", model.label(j), shown(x)))),
        shown(s),
        shown(mean_se),
    );
    let hint =
        "One case is uncertain twice over: the mean is estimated, and the case strays from it. Add the two variances."
            .into();
    Some(Problem {
        prompt: vec![Block::Text(text), block],
        asks,
        hint,
        steps: [vec![value, se, df, multiplier], steps.into()].concat(),
        conclusion: String::new(),
    })
}

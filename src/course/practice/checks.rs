//! Problems on the assumptions: residual plots, Durbin-Watson and the VIF.

use super::source::{Source, printed, shown};
use super::{Ask, Problem};
use crate::diagnose::{self, bounds, influence, watson_statistic};
use crate::numeric::display::fixed;
use crate::numeric::pace::finish;
use crate::numeric::sample;
use crate::plot::{Axis, Handle, Ink, Mark, Plot, Points, Stroke};
use crate::simulate::fitted;
use crate::view::Block;
use crate::working::{Step, known};

#[rustfmt::skip]
const PATTERNS: [(&str, &str, &str); 4] = [
    ("Nothing is wrong", "Look again, from left to right: does the middle of the band stay at 0, and its width the same, with no point far out?", "The band is level and of one width. The small clumps in it are chance."),
    ("A missed curve", "A curve shows as an arch or a bowl: the middle of the band leaves 0. Here it does not.", "The middle of the band bends. Add a square, or take a log."),
    ("Uneven spread", "Uneven spread shows as a funnel: the band widens to one side. Here it does not.", "The band widens like a funnel. Use robust standard errors, or weights."),
    ("An outlier", "An outlier is one point far from all the rest. Here no single point stands apart.", "One point stands far from the rest. Find out why before removing it."),
];

/// The errors are simulated on the sample's predictor, and drawn again until the tests see just what was put in.
pub fn residuals(source: &mut Source) -> Option<Problem> {
    let (data, pattern) = (source.sample((70, 100), (1, 1)), source.draws.whole(0, 3) as usize);
    let (name, x) = &data[1];
    let ((low, high), odd) = (sample::extremes(x), source.draws.whole(0, x.len() as i32 - 1) as usize);
    let sign = source.one_of(&[-1.0, 1.0]);
    let error = |(i, x): (usize, &f64)| {
        let (place, noise) = ((x - low) / (high - low), source.draws.normal());
        [
            noise,
            noise + sign * 16.0 * (place - 0.5).powi(2),
            noise * (0.1 + 3.0 * place * place),
            if i == odd { 7.5 * sign } else { noise },
        ][pattern]
    };
    let y: Vec<f64> = x.iter().enumerate().map(error).collect();
    let model = fitted(&crate::simulate::sample([("y", &y), ("x", x)]), true).ok()?;
    let curve = finish(diagnose::reset(&model, 2)).ok()?.test.p;
    let funnel = finish(diagnose::breusch_pagan(&model, diagnose::VarianceTest::Predictors)).ok()?.test.p;
    let farthest = sample::range((0..x.len()).filter_map(|i| influence(&model, i).studentized).map(f64::abs)).1;
    Some(()).filter(|()| {
        [
            curve.min(funnel) > 0.2 && farthest < 2.8,
            curve < 1e-4,
            funnel < 0.003 && farthest < 3.6,
            curve > 0.05 && farthest > 5.0,
        ][pattern]
    })?;

    let (x_axis, y_axis) = (Axis::over(name, x), Axis::over("Residual", &model.residuals));
    let points = Points::gather(x.len(), |i| ((x[i], model.residuals[i]), i as u32 + 1, None), (&x_axis, &y_axis), &[]);
    // The description must let someone who cannot see the plot answer too.
    let order = sample::order(x.iter().copied());
    let part = |rows: &[usize]| sample::range(rows.iter().map(|&i| model.residuals[i]));
    let spans = order
        .chunks(x.len().div_ceil(5))
        .map(part)
        .map(|(low, high)| format!("{} to {}", fixed(low, 1), fixed(high, 1)));
    let plot = Plot::new(
        x_axis,
        y_axis,
        format!("From left to right, in fifths, the residuals run from {}.", crate::numeric::display::listed(spans)),
    );
    let plot = Plot {
        handle: Handle::Knobs(Vec::new()),
        ..plot.with(Mark::Points(points)).with_line(|_| 0.0, Ink::Model, Stroke::Bold)
    };
    let prompt = vec![
        Block::Text(format!(
            "A made-up response was regressed on {name}, with a straight line. What do its residuals show?"
        )),
        Block::plot(plot),
    ];
    let asks = vec![Ask::choice("The plot shows", pattern, &PATTERNS.map(|own| (own.0, own.1)))];
    let hint = "Cut the plot into upright strips. Compare their middles, then their widths, and then look for a point on its own.".into();
    Some(Problem { prompt, asks, hint, steps: Vec::new(), conclusion: PATTERNS[pattern].2.into() })
}

pub fn watson(source: &mut Source) -> Option<Problem> {
    let mut data = source.sample((15, 30), (1, 3));
    let (rho, mut error) = (source.one_of(&[-0.6, 0.0, 0.3, 0.7]), 0.0);
    for y in &mut data[0].1 {
        error = rho * error + source.draws.normal();
        *y = error;
    }
    let model = fitted(&data, true).ok().filter(|model| model.fit.redundant.is_empty() && model.fit.df() > 5)?;
    let (n, k, round) = (model.fit.n, model.fit.rank() - 1, |value: f64| (100.0 * value).round() / 100.0);
    let (d, (lower, upper)) = (
        round(watson_statistic(&model.residuals)),
        bounds(n, k, 0.05).ok().map(|(lower, upper)| (round(lower), round(upper)))?,
    );
    let is_negative = d > 2.0 && source.one_of(&[true, true, false]);
    let step = Step::new(
        if is_negative { "Mirror it about 2" } else { "The statistic" },
        if is_negative { "D′" } else { "D" },
        if is_negative { 4.0 - known("D", d) } else { known("given", d) },
    );
    Some(()).filter(|()| (step.value - lower).abs() > 0.015 && (step.value - upper).abs() > 0.015)?;
    let (side, used) = if is_negative { ("negative", "4 − D") } else { ("positive", "D") };
    let reasons = [
        format!("H₀ is rejected only if {used} is below dL."),
        format!("The test is inconclusive only if {used} lies between dL and dU."),
        format!("There is no evidence only if {used} is above dU."),
    ];
    let zone = usize::from(step.value > lower) + usize::from(step.value > upper);
    let asks = vec![Ask::choice(
        "Decision",
        zone,
        &[("Reject H₀", &reasons[0]), ("Inconclusive", &reasons[1]), ("Do not reject H₀", &reasons[2])],
    )];
    let text = format!(
        "A time series of {n} periods is regressed on {}. Durbin-Watson’s D is {}. At the 5% level, dL is {} and dU is {}. Test H₀, no autocorrelation, against {side} autocorrelation.",
        crate::numeric::display::counted(k, "predictor"),
        fixed(d, 2),
        fixed(lower, 2),
        fixed(upper, 2),
    );
    let hint = "Positive autocorrelation makes D small, so compare D with the two bounds. For negative autocorrelation, compare 4 − D.".into();
    let conclusion = format!(
        "{used} is {}.",
        ["below dL: reject H₀", "between dL and dU: the test is inconclusive", "above dU: do not reject H₀"][zone]
    );
    Some(Problem { prompt: vec![Block::Text(text)], asks, hint, steps: vec![step], conclusion })
}

pub fn vif(source: &mut Source) -> Option<Problem> {
    let model = source.model((20, 60), (2, 3))?;
    let j = source.one_of(&model.slopes());
    let share = Some(printed(1.0 - 1.0 / model.fit.vif(j)?, 3)).filter(|share| *share < 1.0)?;
    let factor = Step::new("Variance inflation factor", "VIF", 1.0 / (1.0 - known("R²_j", share)));
    let (root, vif) = (Step::new("For the standard error", "factor", factor.result().sqrt()), factor.value);
    let asks = vec![
        Ask::number("VIF", vif)
            .slip(1.0 - share, "That is the tolerance. The VIF is 1 over it.")
            .slip(1.0 / (1.0 - share * share), "The R² given is already a square.")
            .slip(1.0 / (1.0 - share.sqrt()), "That uses R. The formula takes R².")
            .slip(
                1.0 / (1.0 - printed(model.fit.r_squared()?, 3)),
                "That uses the model’s own R². The VIF looks only at the predictors.",
            ),
        Ask::number("Standard error is multiplied by", root.value)
            .slip(vif, "The VIF multiplies the variance. The standard error is its root."),
    ];
    let text = format!(
        "{} Its R² is {}. Regressing {name} on the other predictors gives an R² of {}. Find the VIF of {name}, and what it does to that slope’s standard error.",
        source.setting(&model),
        shown(printed(model.fit.r_squared()?, 3)),
        shown(share),
        name = model.label(j),
    );
    let conclusion = format!(
        "By the rule of thumb, a VIF above 10 is high, and this one is {}.",
        if vif > 10.0 { "above it" } else { "not" }
    );
    Some(Problem {
        prompt: vec![Block::Text(text)],
        asks,
        hint: "The VIF is 1 over the share of the predictor that the other predictors leave.".into(),
        steps: vec![factor, root],
        conclusion,
    })
}

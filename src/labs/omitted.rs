//! Sales, price and quality: a variable left out, a variable badly measured, and an instrument.

use super::bench::{Bench, Outcome};
use super::pictures::{Intervals, Series, about, line, pile, scatter, scorecard, table};
use crate::document::Change;
use crate::estimate::{Recipe, Stages};
use crate::formula::Rows;
use crate::model::{Effort, Errors, Estimator, Model, Repeated};
use crate::numeric::display::{brief, fixed};
use crate::numeric::sample::quartiles;
use crate::plot::{Ink, Plot, Stroke};
use crate::simulate::{self, Draws, Process, Sample, estimate, fitted, predictors, sample};
use crate::view::{Control, strong};

/// The true effect of price on sales.
const EFFECT: f64 = -1.0;
const INSTRUMENTED: &str = "sales ~ price | cost";

/// Arrows into price and into sales from a third variable, with their strengths.
fn diagram(third: &str, to_price: &str, to_sales: Option<String>, source: Option<String>) -> Control {
    let arrow = |path: &str, (x, y): (u8, u8), label: &str| {
        format!(
            "<path d=\"{path}\" marker-end=\"url(#tip)\"/><text x=\"{x}\" y=\"{y}\" class=\"weight\">{label}</text>"
        )
    };
    let arrows = [
        Some(arrow("M126 58H178", (152, 52), "−1")),
        Some(arrow("M136 20 110 46", (104, 31), to_price)),
        to_sales.map(|label| arrow("M166 20 192 46", (200, 31), &label)),
        source.map(|label| arrow("M40 58H80", (60, 52), &label) + "<text x=\"20\" y=\"62\">cost</text>"),
    ];
    Control::Picture(format!(
        "<svg class=\"paths\" viewBox=\"0 0 230 68\" role=\"img\" aria-label=\"Path diagram: {third} bears on price, and price on sales\">\
         <marker id=\"tip\" viewBox=\"0 0 6 6\" refX=\"5\" refY=\"3\" markerWidth=\"6\" markerHeight=\"6\" orient=\"auto\"><path d=\"M0 0 6 3 0 6z\"/></marker>\
         <text x=\"151\" y=\"13\">{third}</text><text x=\"103\" y=\"62\">price</text><text x=\"202\" y=\"62\">sales</text>{}</svg>",
        arrows.into_iter().flatten().collect::<String>()
    ))
}

fn picture(data: &Sample) -> Result<Plot, String> {
    let short = line(&fitted(&data[..2].to_vec(), true)?);
    Ok(scatter((about("Price", 0.0, 4.0), &data[1].1), (about("Sales", 0.0, 7.0), &data[0].1))
        .against_truth((0.0, EFFECT), short))
}

fn slope(model: Result<Model, String>) -> [f64; 2] {
    model.map_or([f64::NAN; 2], |model| estimate(&model, 1, &Errors::Classical, None))
}

async fn omitted(bench: &mut Bench<'_>, n: usize) -> Result<Outcome, String> {
    let (link, effect) = (
        bench.slider("Quality → price", "link", 0.7, [-0.9, 0.9, 0.05]),
        bench.slider("Quality → sales", "effect", 2.0, [-2.0, 2.5, 0.1]),
    );
    bench.add(diagram("quality", &fixed(link, 2), Some(fixed(effect, 1)), None));
    let [quality, other] = &predictors(bench.seed, n, 2)[..] else { return Err(String::new()) };
    let price: Vec<f64> =
        quality.iter().zip(other).map(|(quality, own)| link * quality + (1.0 - link * link).sqrt() * own).collect();
    let process =
        Process::new(price.iter().zip(quality).map(|(price, quality)| EFFECT * price + effect * quality), 1.5);
    let mut y = process.response(bench.draws());
    let data = sample([("sales", &y), ("price", &price), ("quality", quality)]);
    let mut fits = [Repeated::new(fitted(&data[..2].to_vec(), true)?), Repeated::new(fitted(&data, true)?)];
    let theories = fits.each_ref().map(|own| process.moments(&own.multiples(1)));
    let [short, short_error, long, long_error] = bench
        .repeat(2 * n, |seed, at| {
            process.fill(Draws::new(seed, at, 0), &mut y);
            let [[a, b], [c, d]] = fits.each_mut().map(|own| estimate(own.fit(&y), 1, &Errors::Classical, None));
            [a, b, c, d]
        })
        .await?;
    let series = [
        Series { label: "short", ink: Ink::Model, values: &short, theory: Some(theories[0]) },
        Series { label: "long", ink: Ink::Residual, values: &long, theory: Some(theories[1]) },
    ];
    let many = pile(bench, about("Slope of price", EFFECT + 0.3, 2.7), Some(EFFECT), &series);
    let rows = [
        ("Short: price alone", Intervals::new(&short, &short_error, n - 2)),
        ("Long: with quality", Intervals::new(&long, &long_error, n - 3)),
    ];
    let formula = format!("{} × {} = {}", fixed(effect, 1), fixed(link, 2), brief(effect * link));
    let verdict = if (effect * link).abs() < 1e-9 {
        "With an arrow at 0 there is none. Every sample has the same qualities, which the short regression counts as noise, so its intervals are cautious."
    } else {
        "More rows only make the short regression surer of the wrong answer. Set either arrow to 0."
    };
    let point =
        format!("The bias is quality’s effect on sales times its slope on price: {}. {verdict}", strong(formula));
    Ok(Outcome {
        plots: [(bench.one(), picture(&data)?), (bench.many("The slope"), many)],
        figures: vec![scorecard(EFFECT, rows)],
        point,
        sample: data,
        changes: vec![Change::Model("sales ~ price".into())],
    })
}

async fn blurred(bench: &mut Bench<'_>, n: usize) -> Result<Outcome, String> {
    let blur = bench.slider("Error in the recorded price", "blur", 0.8, [0.0, 2.0, 0.05]);
    let draw = |seed, at| {
        let [price, noise, slip] = [0, 1, 2].map(|stream| Draws::new(seed, at, stream).normals(n));
        let mix = |a: f64, b: f64, other: &[f64]| {
            price.iter().zip(other).map(|(price, other)| a * price + b * other).collect::<Vec<f64>>()
        };
        sample([
            ("sales", &mix(EFFECT, 1.0, &noise)),
            ("recorded_price", &mix(1.0, blur, &slip)),
            ("true_price", &price),
        ])
    };
    let [recorded, recorded_error, exact, exact_error] = bench
        .repeat(40 * n, |seed, at| {
            let data = draw(seed, at);
            let [[a, b], [c, d]] = [1, 2].map(|x| slope(fitted(&vec![data[0].clone(), data[x].clone()], true)));
            [a, b, c, d]
        })
        .await?;
    let (share, spread) = (1.0 / (1.0 + blur * blur), |left: f64| (left / (n as f64 - 3.0)).sqrt());
    let series = [
        Series {
            label: "recorded",
            ink: Ink::Model,
            values: &recorded,
            theory: Some((EFFECT * share, spread((2.0 - share) * share))),
        },
        Series { label: "true price", ink: Ink::Residual, values: &exact, theory: Some((EFFECT, spread(1.0))) },
    ];
    let (many, data) =
        (pile(bench, about("Slope of price", -0.7, 1.0), Some(EFFECT), &series), draw(bench.seed, bench.shown));
    let rows = [
        ("Recorded price", Intervals::new(&recorded, &recorded_error, n - 2)),
        ("True price", Intervals::new(&exact, &exact_error, n - 2)),
    ];
    let point = format!(
        "Noise in a predictor {} The slope is multiplied by the share of the recorded variance that is real, here {}. More rows do not help.",
        strong("flattens its slope."),
        fixed(share, 2)
    );
    Ok(Outcome {
        plots: [(bench.one(), picture(&data)?), (bench.many("The slope"), many)],
        figures: vec![scorecard(EFFECT, rows)],
        point,
        sample: data,
        changes: vec![Change::Model("sales ~ recorded_price".into())],
    })
}

async fn instrumented(bench: &mut Bench<'_>, n: usize) -> Result<Outcome, String> {
    let strength = bench.slider("Cost → price", "strength", 0.7, [0.02, 1.0, 0.02]);
    bench.add(diagram("quality", "0.70", Some("2.0".into()), Some(fixed(strength, 2))));
    let draw = |seed, at| {
        let [quality, cost, own, noise] = [0, 1, 2, 3].map(|stream| Draws::new(seed, at, stream).normals(n));
        let price: Vec<f64> = (0..n).map(|i| 0.7 * quality[i] + strength * cost[i] + 0.5 * own[i]).collect();
        sample([
            ("sales", &(0..n).map(|i| EFFECT * price[i] + 2.0 * quality[i] + noise[i]).collect::<Vec<_>>()),
            ("price", &price),
            ("cost", &cost),
        ])
    };
    let two_stage = |data: &Sample| {
        let (table, recipe) =
            (simulate::table(data), Recipe { estimator: Estimator::Instrumental, ..Recipe::default() });
        crate::numeric::pace::finish(crate::estimate::estimate(
            INSTRUMENTED,
            &table,
            Rows::all(&table),
            &recipe,
            Effort::Quick,
        ))
        .map_err(|mistake| mistake.message)
    };
    let [plain, plain_error, staged, staged_error, f] = bench
        .repeat(150 * n, |seed, at| {
            let (data, first_f) =
                (draw(seed, at), |model: &Model| Some(model.detail::<Stages>()?.first[0].2.test().ok()?.statistic));
            let model = two_stage(&data);
            let f = model.as_ref().ok().and_then(first_f).unwrap_or(0.0);
            let ([a, b], [c, d]) = (slope(fitted(&data[..2].to_vec(), true)), slope(model));
            [a, b, c, d, f]
        })
        .await?;
    // The limits in large samples: the omitted-variable formula, and σ/(π√n).
    let (variance, root_n) = (0.74 + strength * strength, (n as f64).sqrt());
    let series = [
        Series {
            label: "least squares",
            ink: Ink::Model,
            values: &plain,
            theory: Some((EFFECT + 1.4 / variance, ((5.0 - 1.96 / variance) / variance).sqrt() / root_n)),
        },
        Series {
            label: "instrumented",
            ink: Ink::Residual,
            values: &staged,
            theory: Some((EFFECT, 5f64.sqrt() / strength / root_n)),
        },
    ];
    let (many, data) =
        (pile(bench, about("Slope of price", -0.6, 2.6), Some(EFFECT), &series), draw(bench.seed, bench.shown));
    let row = |label: &str, estimates: &[f64], errors: &[f64]| {
        let [low, middle, high] = quartiles(estimates).map(|value| fixed(value, 2));
        [
            label.into(),
            middle,
            format!("{low} to {high}"),
            Intervals::new(estimates, errors, n - 2).coverage(EFFECT).to_string(),
        ]
    };
    let figures = table(
        ["True slope −1", "Median", "Middle half", "Coverage"],
        [row("Least squares", &plain, &plain_error), row("Instrumented", &staged, &staged_error)],
    );
    let f = quartiles(&f)[1];
    let verdict = if f < 10.0 {
        "It is weak: the estimates scatter wildly, and lean back towards least squares."
    } else {
        "It finds the truth, at the price of a wider spread. Now weaken it."
    };
    let point = format!(
        "Cost moves price and has nothing to do with quality, so it can serve as an instrument. The typical first-stage F is {}. {verdict}",
        strong(brief(f))
    );
    let one = picture(&data)?.ruled("instrumented", line(&two_stage(&data)?), Ink::Residual, Stroke::Dashed);
    Ok(Outcome {
        plots: [(bench.one(), one), (bench.many("The slope"), many)],
        figures: vec![figures],
        point,
        sample: data,
        changes: vec![Change::Model(INSTRUMENTED.into())],
    })
}

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let story = bench.pick(
        "Story",
        "story",
        &[
            ("omitted", "Quality is left out"),
            ("measurement", "Price is badly measured"),
            ("instrument", "Cost as an instrument"),
        ],
    );
    let n = bench.rows(60, 10, 1000);
    match story {
        "measurement" => blurred(bench, n).await,
        "instrument" => instrumented(bench, n).await,
        _ => omitted(bench, n).await,
    }
}

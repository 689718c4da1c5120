//! The user's own line, its residuals, and its place on the surface of the sum that a fit makes least.

use super::bench::{Bench, Outcome};
use super::pictures::{line, scatter};
use crate::document::{Change, key};
use crate::estimate::{Recipe, estimate};
use crate::formula::Rows;
use crate::model::{Effort, Estimator};
use crate::numeric::display::{fixed, percent};
use crate::numeric::sample::steps;
use crate::numeric::solve_decreasing;
use crate::plot::{Axis, Handle, Ink, Knob, Mark, Plot, Point, Stroke};
use crate::simulate::{Draws, Process, sample, table};
use crate::view::{Action, Block, Control, Stat, strong};

const TRUTH: Point = (2.0, 0.6);
/// Where the handle that turns the line stands.
const FAR: f64 = 10.0;

pub async fn run(bench: &mut Bench<'_>) -> Result<Outcome, String> {
    let own = (
        bench.slider("Intercept", "intercept", 6.0, [-6.0, 12.0, 0.01]),
        bench.slider("Slope", "slope", 0.0, [-1.5, 2.5, 0.005]),
    );
    let (n, is_absolute) = (
        bench.rows(10, 3, 60),
        bench.pick("Add up", "loss", &[("squares", "Squared errors"), ("absolute", "Absolute errors")]) == "absolute",
    );
    let is_revealed = !bench.settings.get("reveal").is_empty();
    bench.add(Control::Primary(Action::new(
        if is_revealed { "Hide the best line" } else { "Reveal the best line" },
        [Change::set("reveal", if is_revealed { "" } else { "yes" })],
    )));
    let x = steps(1.0, 9.0, n);
    let y = Process::new(x.iter().map(|x| TRUTH.0 + TRUTH.1 * x), 1.2).response(Draws::new(bench.seed, 1, 0));
    let data = sample([("y", &y), ("x", &x)]);
    let (table, estimator) = (table(&data), if is_absolute { Estimator::Quantile(0.5) } else { Estimator::Ordinary });
    let best = line(
        &estimate("y ~ x", &table, Rows::all(&table), &Recipe { estimator, ..Recipe::default() }, Effort::Full)
            .await
            .map_err(|mistake| mistake.message)?,
    );
    let loss = |(a, b): Point| {
        x.iter().zip(&y).map(|(x, y)| (y - a - b * x).abs().powi(if is_absolute { 1 } else { 2 })).sum::<f64>()
    };

    let mut one = scatter((Axis::new("x", (0.0, FAR)), &x), (Axis::new("y", (-1.0, 11.0)), &y));
    let sides = x.iter().zip(&y).map(|(&x, &y)| [(x, y), (x, own.0 + own.1 * x)]).collect();
    one.marks
        .insert(0, if is_absolute { Mark::Segments(sides, Ink::Residual, Stroke::Bold) } else { Mark::Squares(sides) });
    one = one.ruled("your line", own, Ink::Data, Stroke::Bold);
    let knobs = [
        Knob::new((0.0, own.0)).up("intercept", (0.0, 1.0), (-6.0, 12.0)),
        Knob::new((FAR, own.0 + FAR * own.1)).up("slope", (-own.0 / FAR, 1.0 / FAR), (-1.5, 2.5)),
    ];
    one.marks.extend(knobs.iter().map(|knob| Mark::Dot(knob.place, Ink::Data)));
    one.handle = Handle::Knobs(knobs.into());

    // The sum is convex, so each ray from the best line crosses each contour once.
    let contour = |level: f64| {
        let crossing = |angle: f64| {
            let along =
                |reach: f64| (best.0 + reach * (angle.cos() - 2.0 * angle.sin()), best.1 + reach * 0.4 * angle.sin());
            along(solve_decreasing(|reach| -loss(along(reach)), -level, (0.0, 50.0), 24))
        };
        steps(0.0, std::f64::consts::TAU, 121).into_iter().map(crossing).collect::<Vec<_>>()
    };
    let description =
        format!("Contours of the sum over intercept and slope. Your line’s sum is {}.", fixed(loss(own), 2));
    let mut surface = Plot::new(Axis::new("Intercept", (-4.0, 9.0)), Axis::new("Slope", (-0.7, 1.8)), description);
    let (least, unit) = (loss(best), n as f64 * if is_absolute { 0.25 } else { 0.4 });
    for outline in [1.0, 2.5, 5.0, 9.0, 14.0]
        .map(|step: f64| contour(least + unit * if is_absolute { step } else { step.powf(1.6) }))
    {
        surface.marks.extend([
            Mark::Area(outline.clone(), Ink::Residual, 0.07),
            Mark::Line(outline, Ink::Residual, Stroke::Thin),
        ]);
    }
    surface.marks.extend([
        Mark::Line(contour(loss(own)), Ink::Data, Stroke::Dashed),
        Mark::Dot(own, Ink::Data),
        Mark::Label((own.0, own.1 + 0.08), "you".into(), Ink::Data),
    ]);
    surface.handle = Handle::Knobs(vec![Knob::new(own).across("intercept", (0.0, 1.0), (-6.0, 12.0)).up(
        "slope",
        (0.0, 1.0),
        (-1.5, 2.5),
    )]);
    surface = surface.keyed("lines as good as yours", Ink::Data, Stroke::Dashed);

    let what = if is_absolute { "absolute errors" } else { "squares" };
    let mut stats = vec![Stat::new(format!("Your sum of {what}"), fixed(loss(own), 2), "")];
    let mut point = format!(
        "{} Make the {} as small as you can. In the second plot, every line is one point, and darker is better.",
        strong("Drag the two handles."),
        if is_absolute { "sticks’ total length" } else { "squares’ total area" }
    );
    if is_revealed {
        one = one.ruled("best", best, Ink::Model, Stroke::Bold).ruled("truth", TRUTH, Ink::Strong, Stroke::Thin);
        surface.marks.extend([Mark::Dot(TRUTH, Ink::Strong), Mark::Dot(best, Ink::Model)]);
        stats.extend([
            Stat::new("The least possible", fixed(least, 2), ""),
            Stat::new("Best line", format!("{} + {}x", fixed(best.0, 2), fixed(best.1, 3)).replace("+ −", "− "), ""),
        ]);
        let why = if is_absolute {
            "This bowl has corners, and its best line runs through two of the points."
        } else {
            "The bowl has one lowest point, and a formula finds it."
        };
        point = format!(
            "Your sum is {} {why} The best line is not the truth: it fits this sample’s errors too.",
            strong(format!("{} above the least.", percent((loss(own) / least - 1.0).max(0.0))))
        );
    }
    let changes = vec![
        Change::set(key::RESIDUALS, if is_absolute { "sticks" } else { "squares" }),
        Change::set(key::ESTIMATOR, if is_absolute { "lad" } else { "" }),
    ];
    Ok(Outcome {
        plots: [("Your line".into(), one), (format!("The sum of {what}, for every line"), surface)],
        figures: vec![Block::Stats(stats)],
        point,
        sample: data,
        changes,
    })
}

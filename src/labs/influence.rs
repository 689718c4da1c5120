//! One point to drag, with its leverage and its Cook's distance.

use super::bench::{Bench, Outcome};
use super::pictures::{line, scatter};
use crate::diagnose::influence;
use crate::document::{Change, Tab, key};
use crate::numeric::display::fixed;
use crate::numeric::sample::steps;
use crate::plot::{Axis, Handle, Ink, Knob, Mark, Stroke};
use crate::simulate::{Draws, Process, fitted, sample};
use crate::view::{Block, Stat, strong};

const TRUTH: (f64, f64) = (2.0, 0.8);

pub fn run(bench: &mut Bench) -> Result<Outcome, String> {
    let place = (
        bench.slider("The point’s x", "x", 17.0, [0.0, 20.0, 0.1]),
        bench.slider("The point’s y", "y", 5.0, [-2.0, 22.0, 0.1]),
    );
    let n = bench.rows(15, 5, 200);
    let mut x = steps(2.0, 10.0, n - 1);
    let mut y = Process::new(x.iter().map(|x| TRUTH.0 + TRUTH.1 * x), 1.0).response(Draws::new(bench.seed, 1, 0));
    let without = line(&fitted(&sample([("y", &y), ("x", &x)]), true)?);
    let one = scatter((Axis::new("x", (0.0, 20.0)), &x), (Axis::new("y", (-2.0, 22.0)), &y));
    x.push(place.0);
    y.push(place.1);
    let data = sample([("y", &y), ("x", &x)]);
    let model = fitted(&data, true)?;
    let mut one = one.against_truth(TRUTH, line(&model)).ruled("without it", without, Ink::Muted, Stroke::Dashed);
    one.marks.extend([
        Mark::Dot(place, Ink::Residual),
        Mark::Label((place.0, place.1 + 0.6), "drag me".into(), Ink::Residual),
    ]);
    one.handle =
        Handle::Knobs(vec![Knob::new(place).across("x", (0.0, 1.0), (0.0, 20.0)).up("y", (0.0, 1.0), (-2.0, 22.0))]);

    let (leverages, residuals): (Vec<f64>, Vec<f64>) =
        (0..n).map(|i| influence(&model, i)).map(|row| (row.leverage, row.standardized.unwrap_or(0.0))).unzip();
    let reach = residuals[n - 1].abs().max(4.0);
    let mut map = scatter(
        (Axis::from_zero("Leverage", 0.95), &leverages[..n - 1]),
        (Axis::new("Standardized residual", (-reach, reach)), &residuals),
    );
    for (distance, stroke) in [(1.0, Stroke::Bold), (0.5, Stroke::Dashed)] {
        let curve = |side: f64| {
            steps(0.005, 0.995, 199).into_iter().map(|h| (h, side * (2.0 * distance * (1.0 - h) / h).sqrt())).collect()
        };
        map = map
            .with(Mark::Line(curve(1.0), Ink::Strong, stroke))
            .with(Mark::Line(curve(-1.0), Ink::Strong, stroke))
            .keyed(&format!("Cook’s {distance}"), Ink::Strong, stroke);
    }
    let own = influence(&model, n - 1);
    let (cooks, is_far) = (own.cooks.unwrap_or(0.0), own.leverage > 4.0 / n as f64);
    let stats = [
        ("Leverage", own.leverage),
        ("Standardized residual", residuals[n - 1]),
        ("Cook’s distance", cooks),
        ("Slope with it", line(&model).1),
        ("Without it", without.1),
    ];
    let point = match (cooks > 0.5, is_far, residuals[n - 1].abs() > 2.0) {
        (true, ..) => format!(
            "{} It is unusual in x and off the others’ line, so it drags the fit towards itself. Move it above the middle of the others.",
            strong("This point is influential.")
        ),
        (_, true, _) => format!(
            "{} It is far out in x, but agrees with the others. Move it up or down.",
            strong("High leverage, and little influence.")
        ),
        (.., true) => format!(
            "{} Near the middle of x it can lift the line, but not tilt it.",
            strong("An outlier with little leverage.")
        ),
        _ => format!("{} Influence takes both an unusual x and a large residual.", strong("An ordinary point.")),
    };
    let plots = [
        ("The data".into(), one),
        (
            "Influence is leverage times misfit".into(),
            map.with(Mark::Dot((own.leverage, residuals[n - 1]), Ink::Residual)),
        ),
    ];
    let figures = vec![Block::Stats(stats.map(|(label, value)| Stat::new(label, fixed(value, 2), "")).into())];
    Ok(Outcome {
        plots,
        figures,
        point,
        sample: data,
        changes: vec![Change::tab(Tab::Check), Change::set(key::FOCUS, "influence")],
    })
}

//! Could the errors be normal?

use super::{remedy, test_row, tests};
use crate::diagnose::{self, envelope, normal_score};
use crate::document::{Change, Tab, key};
use crate::explain::Topic;
use crate::numeric::{Distribution, sample};
use crate::plot::{Axis, Ink, Mark, Plot, Stroke, band, box_plot, histogram, stem_and_leaf};
use crate::screen::Scene;
use crate::view::{Action, Block, Control, Of};

const TOPIC: Topic = Topic::Normality;
const SHAPES: [(&str, &str); 4] = [("", "Q-Q"), ("histogram", "Histogram"), ("box", "Box"), ("stem", "Stem and leaf")];

/// Standardized residuals against normal scores, with a pointwise 95% envelope about the line through the quartiles.
pub fn quantile_plot(scene: &Scene) -> Plot {
    let model = scene.model;
    let y: Vec<f64> =
        (0..model.fit.n).map(|i| diagnose::influence(model, i).standardized.unwrap_or(f64::NAN)).collect();
    let order: Vec<usize> = sample::order(y.iter().copied()).into_iter().filter(|&i| y[i].is_finite()).collect();
    let (n, mut x) = (order.len(), vec![f64::NAN; y.len()]);
    order.iter().enumerate().for_each(|(rank, &i)| x[i] = normal_score(rank, n));
    let sorted: Vec<f64> = order.iter().map(|&i| y[i]).collect();
    let (first, third) = (sample::quantile(&sorted, 0.25), sample::quantile(&sorted, 0.75));
    let (middle, slope) = ((first + third) / 2.0, (third - first) / (2.0 * Distribution::Normal.critical(0.25)));
    let mut plot = scene.points((Axis::over("Normal score", &x), &x), (Axis::over("Standardized residual", &y), &y));
    let edge = |z: f64| (z, middle + slope * (z - envelope(z, n)), middle + slope * (z + envelope(z, n)));
    let edges: Vec<_> = sample::steps(plot.x.range.0, plot.x.range.1, 61).into_iter().map(edge).collect();
    plot.marks.insert(0, Mark::Area(band(&edges), Ink::Model, 0.12));
    plot.with_line(|z| middle + slope * z, Ink::Model, Stroke::Bold)
}

fn with_normal_curve(residuals: &[f64]) -> Plot {
    let (mut plot, width) = histogram(residuals, |range| Axis::new("Residual", range));
    let (mean, sd) = (sample::mean(residuals), sample::sd(residuals).unwrap_or(1.0));
    let height = |x: f64| residuals.len() as f64 * width / sd * Distribution::Normal.density((x - mean) / sd);
    plot.y.range.1 = plot.y.range.1.max(1.05 * height(mean).min(2.0 * plot.y.range.1));
    let curve = sample::steps(plot.x.range.0, plot.x.range.1, 121).into_iter().map(|x| (x, height(x))).collect();
    plot.with(Mark::Line(curve, Ink::Model, Stroke::Bold)).keyed("normal curve", Ink::Model, Stroke::Bold)
}

pub fn blocks(scene: &Scene) -> Vec<Block> {
    let (model, (shape, choice)) = (scene.model, Control::pick(scene.settings(), "Plot", key::SHAPE, &SHAPES));
    let rows = || (0..model.fit.n).map(|i| model.row_id(i)).collect();
    let (picture, caption) = match shape {
        "histogram" => (
            Block::plot(with_normal_curve(&model.residuals)),
            "The curve is the normal one with the residuals’ mean and spread.",
        ),
        "box" => (
            Block::plot(box_plot(
                Axis::over("Residual", &model.residuals),
                &[(String::new(), model.residuals.clone(), rows())],
            )),
            "The box holds the middle half. Points lie more than 1.5 box lengths beyond it.",
        ),
        "stem" => (Block::Code(stem_and_leaf(&model.residuals)), "Each digit on the right is one residual."),
        _ => (
            Block::plot(quantile_plot(scene)),
            "Normal errors follow the line, and about 95% of them stay in the band.",
        ),
    };
    let results = [
        test_row("Shapiro-Wilk W", Of::Shapiro, diagnose::shapiro_wilk(model)),
        test_row("Jarque-Bera", Of::JarqueBera, diagnose::jarque_bera(model)),
    ];
    let mut blocks =
        vec![Block::Controls(vec![choice.spread()]), picture, Block::Aside(caption.into()), tests(TOPIC, results)];
    let bootstrap = Action::new(
        "Bootstrap the intervals",
        [Change::tab(Tab::Test), Change::Fold("bootstrap".into(), true), Change::set(key::FOCUS, "resampling")],
    );
    let consequence = "in a small sample, p-values and intervals are only rough. In a large one they hold up, but intervals for one case do not.";
    blocks.extend(remedy::advice(consequence, [remedy::log_response(scene, TOPIC), Some(bootstrap)]));
    blocks
}

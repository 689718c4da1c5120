//! Does each error follow the one before?

use super::{regression_test, remedy, test_row, tests, with_smoother};
use crate::data::{Column, Kind};
use crate::diagnose::{self, Zone};
use crate::document::{Change, key};
use crate::explain::Topic;
use crate::formula::Expr;
use crate::model::{Errors, Estimator, Test};
use crate::numeric::display::{self, fixed};
use crate::numeric::{Applies, Because, Distribution, Tail, sample};
use crate::plot::{Axis, Ink, Mark, Plot, Scale, Stroke, band};
use crate::screen::{Scene, Subject, method, sidebar};
use crate::view::{Action, Block, Control, Height, Input, Of, Tone, strong};

const TOPIC: Topic = Topic::Independence;
const SIDES: [(&str, &str); 3] = [("", "Positive"), ("negative", "Negative"), ("both", "Either")];

pub fn in_order(scene: &Scene) -> Plot {
    let model = scene.model;
    let time = scene.subject.document.time().and_then(|name| model.table.column(name));
    let x = time.map_or_else(
        || (0..model.fit.n).map(|i| model.row_id(i).into()).collect(),
        |time| time.values.at(model.rows()),
    );
    let range = sample::extremes(&x);
    let axis = time.map_or_else(|| Axis::new("Row", range).scaled(Scale::Whole), |time| Axis::of(time, range));
    let mut plot = with_smoother(scene.residual_plot(axis, &x), &x, &model.residuals);
    if let Some(order) = scene.time_order.as_ref().filter(|order| order.len() <= 1000) {
        plot.marks.insert(
            0,
            Mark::Line(order.iter().map(|&i| (x[i], model.residuals[i])).collect(), Ink::Data, Stroke::Thin),
        );
    }
    plot
}

fn correlogram(scene: &Scene, order: &[usize]) -> Vec<Block> {
    let n = order.len() as f64;
    let correlations =
        diagnose::autocorrelations(scene.model, order, ((10.0 * n.log10()) as usize).min(order.len() / 2).min(40));
    let limit = Distribution::Normal.critical(0.025) / n.sqrt();
    let x = Axis { range: (0.3, correlations.len() as f64 + 0.7), ..Axis::new("Lag", (0.0, 0.0)).scaled(Scale::Whole) };
    let y = Axis::new("Autocorrelation", sample::range(correlations.iter().copied().chain([-limit, limit])));
    let description = format!(
        "Autocorrelation of the residuals, from lag 1: {}.",
        display::listed(correlations.iter().map(|&r| fixed(r, 2)))
    );
    let bars = correlations
        .iter()
        .zip(1..)
        .map(|(&r, lag)| [(f64::from(lag) - 0.3, 0.0), (f64::from(lag) + 0.3, r)])
        .collect();
    let chance = band(&[(x.range.0, -limit, limit), (x.range.1, -limit, limit)]);
    let plot =
        Plot::new(x, y, description).with(Mark::Area(chance, Ink::Muted, 0.15)).with(Mark::Bars(bars, Ink::Residual));
    vec![
        Block::plot(plot),
        Block::Aside("With independent errors, about 95% of the bars end inside the grey band.".into()),
    ]
}

pub fn number_line(statistic: f64, (lower, upper): (f64, f64)) -> Plot {
    let x = Axis { range: (0.0, 4.0), ..Axis::new("Durbin-Watson D", (0.0, 0.0)) };
    let description = format!("D is {}; dL is {} and dU is {}.", fixed(statistic, 3), fixed(lower, 2), fixed(upper, 2));
    let zone = |from: f64, to: f64| [(from, 0.45), (to, 0.75)];
    let mut plot = Plot::new(x, Axis::from_zero("", 1.0).scaled(Scale::Hidden), description);
    plot.marks = vec![
        Mark::Bars(vec![zone(0.0, lower), zone(4.0 - lower, 4.0)], Ink::Model),
        Mark::Bars(vec![zone(lower, upper.min(2.0)), zone(4.0 - upper.min(2.0), 4.0 - lower)], Ink::Muted),
        Mark::Bars(vec![zone(upper.min(2.0), 4.0 - upper.min(2.0))], Ink::Residual),
        Mark::Line(vec![(statistic, 0.25), (statistic, 0.75)], Ink::Strong, Stroke::Bold),
        Mark::Label((statistic, 0.02), format!("D = {}", fixed(statistic, 3)), Ink::Strong),
    ];
    let labels = [(lower, "dL"), (upper, "dU"), (4.0 - lower, "4 − dL"), (4.0 - upper, "4 − dU")];
    plot.marks.extend(labels.map(|(at, label)| Mark::Label((at, 0.75), label.into(), Ink::Muted)));
    plot.legend = [("correlated", Ink::Model), ("inconclusive", Ink::Muted), ("no evidence", Ink::Residual)]
        .map(|(label, ink)| (label.into(), ink, Some(Stroke::Bold)))
        .into();
    plot
}

fn bounds_test(scene: &Scene, statistic: f64) -> Applies<Vec<Block>> {
    let (fit, alpha) = (&scene.model.fit, scene.settings().alpha().map_err(Because)?);
    if !fit.spans_constant {
        return crate::numeric::because(
            "The bounds dL and dU need a model with an intercept. The p-value above does not.",
        );
    }
    let bounds = diagnose::bounds(fit.n, fit.rank() - 1, alpha)?;
    let verdict = match Zone::of(statistic, bounds).in_words() {
        _ if scene.time_order.is_none() => "With no time order there is no verdict.".into(),
        _ if scene.model.has_lagged_response() => {
            "A lagged response pulls D towards 2, so there is no verdict: use Breusch-Godfrey.".into()
        }
        (place, verdict) => format!("D is {place}: {}.", strong(verdict)),
    };
    let (n, k, lower, upper) =
        (display::count(fit.n), display::counted(fit.rank() - 1, "predictor"), fixed(bounds.0, 3), fixed(bounds.1, 3));
    let text = format!(
        "For {n} rows, {k} and a one-sided α of {}, dL is {lower} and dU is {upper}. {verdict}",
        display::plain(alpha)
    );
    Ok(vec![Block::Plot(number_line(statistic, bounds), Height::Short), Block::Text(text)])
}

fn remedies(scene: &Scene) -> [Option<Action>; 2] {
    let (model, formula) = (scene.model, &scene.model.design.formula);
    let Some(order) = &scene.time_order else {
        let cluster = sidebar::likely_clusters(scene.subject)
            .filter(|column| column.levels().is_some_and(|levels| levels.len() >= 10));
        return [
            cluster.and_then(|column| {
                remedy::new_errors(
                    scene,
                    TOPIC,
                    format!("Cluster by {}", column.name),
                    &Errors::Clustered(column.name.clone()),
                )
            }),
            None,
        ];
    };
    // A lag shifts rows, so it means "the time before" only if the rows stand in time order.
    let lagged = (order.is_sorted() && !model.has_lagged_response())
        .then(|| formula.with_term(vec![Expr::call("lag", formula.response.clone())]));
    [
        remedy::new_errors(
            scene,
            TOPIC,
            "Use Newey-West standard errors",
            &Errors::NeweyWest(Errors::usual_lags(model.fit.n)),
        ),
        lagged.map(|lagged| {
            remedy::new_model(scene, TOPIC, format!("Add the previous {}", model.design.response.name), &lagged)
        }),
    ]
}

pub fn watson_tail(scene: &Scene) -> Tail {
    match scene.settings().get(key::SERIAL) {
        "negative" => Tail::Upper,
        "both" => Tail::Both,
        _ => Tail::Lower,
    }
}

async fn serial_tests(scene: &Scene<'_>) -> Vec<Block> {
    let (model, settings, order) = (scene.model, scene.settings(), scene.order());
    let (choice, tail) =
        (Control::pick(settings, "Durbin-Watson looks for", key::SERIAL, &SIDES).1, watson_tail(scene));
    let watson = diagnose::durbin_watson(model, &order);
    let name = if watson.as_ref().is_ok_and(|watson| !watson.exact) {
        "Durbin-Watson, normal approximation"
    } else {
        "Durbin-Watson, exact"
    };
    let godfrey = regression_test(scene, Of::Godfrey, "Breusch-Godfrey", "n·R²").await;
    let row = test_row(
        name,
        Of::Watson,
        watson.clone().map(|watson| Test { statistic: watson.statistic, p: watson.p_value(tail), distribution: None }),
    );
    let controls = vec![
        choice,
        Control::setting(settings, "Breusch-Godfrey lags", key::LAGS, 1, Input::Short),
        Control::setting(settings, "α for dL, dU", key::ALPHA, 0.05, Input::Short),
    ];
    let mut blocks = vec![Block::Controls(controls), tests(TOPIC, [row, godfrey.0])];
    blocks.extend(
        watson
            .and_then(|watson| bounds_test(scene, watson.statistic))
            .unwrap_or_else(|because| vec![Block::Aside(because.0)]),
    );
    blocks.push(
        Block::fold(settings, "correlogram", "Autocorrelation at each lag", async { correlogram(scene, &order) }).await,
    );
    blocks.extend(godfrey.1);
    blocks
}

pub async fn blocks(scene: &Scene<'_>) -> Vec<Block> {
    let mut blocks = vec![Block::Controls(vec![sidebar::time_choice(scene.subject)]), Block::plot(in_order(scene))];
    match scene.time_order {
        Some(_) => blocks.extend(serial_tests(scene).await),
        None => blocks.push(
            Block::fold(scene.settings(), "serial", "Serial tests, taking the rows as they stand", serial_tests(scene))
                .await,
        ),
    }
    let consequence = "the data holds less information than its rows suggest, so standard errors are usually too small and findings look surer than they are.";
    blocks.extend(remedy::advice(
        consequence,
        remedies(scene).into_iter().chain([(scene.time_order.is_some() && !scene.model.has_lagged_response())
            .then(|| method::offer(scene, "Use Prais-Winsten", Estimator::Prais))]),
    ));
    blocks
}

/// Offers a column of dates, all different and in order, as the time order that nobody has yet declared.
pub fn dated(subject: Subject) -> Option<Block> {
    let is_clock = |column: &&Column| {
        column.kind == Kind::Date
            && (column.values.is_sorted_by(|a, b| a < b) || column.values.is_sorted_by(|a, b| a > b))
    };
    let is_undeclared = subject.settings().get(key::TIME).is_empty() && subject.document.time().is_none();
    let name = &subject.table.columns.iter().filter(|_| is_undeclared).find(is_clock)?.name;
    let actions = [("Yes, in this order", &name[..]), ("No", key::NO_ORDER)]
        .map(|(label, value)| Action::new(label, [Change::set(key::TIME, value)]));
    let text = format!(
        "The rows run in order of {name}. Are they a time series? If so, their errors can be checked for correlation over time."
    );
    Some(Block::Notice(Tone::Neutral, text, actions.into()))
}

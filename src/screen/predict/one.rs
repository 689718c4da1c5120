//! The prediction for one case, typed or slid.

use super::{Extent, Unlog, of_case, read_value};
use crate::data::Kind;
use crate::document::{Change, key};
use crate::estimate::Serial;
use crate::formula::{Evaluator, arguments};
use crate::model::{Case, Errors, Input, Prediction};
use crate::numeric::display::{self, number};
use crate::plot::{Handle, Ink, Mark, Stroke, round_step};
use crate::screen::Scene;
use crate::screen::fit::Scatter;
use crate::view::{self, Action, Block, Card, Cell, Control, Grid, Height, Math, Row, Stat, Token, Tone, What, strong};

/// Any further inputs are in a fold, so that the prediction stays in view.
const MOST_SHOWN: usize = 10;

fn setting(input: &Input) -> String {
    format!("{}{}", key::AT, input.name())
}

/// An input that was not typed stands at its mean, or its most frequent group.
pub fn typed_case(scene: &Scene) -> Result<Case, String> {
    let value = |input: &Input| match scene.settings().get(&setting(input)).trim() {
        "" => Ok(input.typical),
        text => read_value(input, text),
    };
    scene.model.inputs().iter().map(value).collect()
}

fn control(scene: &Scene, input: &Input) -> Control {
    let (column, key) = (&input.column, setting(input));
    let value = read_value(input, scene.settings().get(&key)).unwrap_or(input.typical);
    if let Some(groups) = &input.groups {
        return Control::select(
            input.name(),
            &key,
            &column.text(value),
            groups.iter().map(|&group| (column.text(group), column.text(group))),
        );
    }
    // The slider reaches a little past the data, so that extrapolation can be seen.
    let (low, high) = input.range;
    let (step, margin) = (round_step((high - low).max(1e-300) / 200.0), (high - low) / 4.0);
    let step = if column.values.iter().take(1000).all(|x| x.is_nan() || x.fract() == 0.0) { step.ceil() } else { step };
    let least = if low >= 0.0 { (low - margin).max(if low > 0.0 { low.min(step) } else { 0.0 }) } else { low - margin };
    let tidy = |end: f64| display::tidied((end / step).ceil() * step);
    let kind = if column.kind == Kind::Date {
        view::Input::Long
    } else {
        view::Input::Slider([tidy(least), tidy(high + margin), value, step])
    };
    let label =
        if column.unit.is_empty() { input.name().into() } else { format!("{} ({})", input.name(), column.unit) };
    Control::setting(scene.settings(), &label, &key, column.brief(input.typical), kind)
}

/// Fills in each lag as it would be in the row after the last.
fn next_period(scene: &Scene) -> Option<Control> {
    let table = &scene.model.table;
    let fill = |input: &Input| {
        let [Some(x), k, _] =
            arguments(&input.expr).map(|own| own.filter(|_| matches!(input.expr.as_call(), Some(("lag", _)))))
        else {
            return None;
        };
        let back = k.map_or(Some(1.0), |k| k.as_constant()).filter(|&back| back >= 1.0)?;
        let value = Evaluator::new(table).column(x).ok()?.values[table.rows().checked_sub(back as usize)?];
        value.is_finite().then(|| Change::set(&setting(input), input.column.text(value)))
    };
    let changes: Vec<Change> = scene.model.inputs().iter().filter_map(fill).collect();
    (!changes.is_empty()).then(|| Control::Button(Action::new("Fill in the lags for the next period", changes)))
}

fn intervals(scene: &Scene, case: &Case, prediction: &Prediction, unlog: Option<&Unlog>) -> Vec<Block> {
    let (inference, value) = (&scene.inference, prediction.mean.value);
    let (Ok(covariance), Some(critical)) = (inference.testable(), inference.critical) else {
        return Vec::from_iter(inference.testable().err().map(Block::neutral));
    };
    let (s, se) = (covariance.sigma, prediction.mean.se);
    let rows = [
        (
            &format!("Confidence, for the {}", crate::explain::target(scene.model))[..],
            "The confidence interval, for all such cases together",
            se,
            prediction.mean.interval,
        ),
        (
            "Prediction, for one case",
            "The prediction interval, for one such case",
            se.map(|se| se.hypot(s)),
            prediction.case,
        ),
        (
            "Shortcut ŷ ± t·s",
            "Ignores the uncertainty in the coefficients, so it is too narrow",
            Some(s),
            Some((value - critical * s, value + critical * s)),
        ),
    ];
    let row = |(label, hint, se, interval)| {
        let own_units = unlog.map(|unlog| Cell::interval(unlog.interval(interval)));
        Row::new(Cell::hinted(label, hint), [Cell::number(se), Cell::interval(interval)].into_iter().chain(own_units))
    };
    let figures = [(What::Se, What::Interval), (What::CaseSe, What::CaseInterval), (What::Sigma, What::Shortcut)];
    let figures =
        figures.map(|(se, interval)| [of_case(se, case), of_case(interval, case), of_case(interval, case).and(1)]);
    let head = ["Interval".into(), "Std. error".into(), format!("{} interval", scene.level())]
        .into_iter()
        .chain(unlog.map(|unlog| format!("As {}", unlog.name)));
    let shown = if scene.model.is_ordinary() { 3 } else { 1 + usize::from(prediction.case.is_some()) };
    let mut remarks = vec![match shown {
        3 => format!(
            "The shortcut ignores that the coefficients are estimates. Here t is {} and s is {}.",
            number(critical),
            number(s)
        ),
        2 => String::new(),
        _ => "This estimator gives no single spread for the errors, and so no interval for one case.".into(),
    }];
    remarks.extend(
        (inference.errors != Errors::Classical && shown > 1)
            .then(|| "The interval for one case still takes the errors to have one spread, s.".into()),
    );
    remarks.extend(unlog.map(|unlog| format!("As {}, the first interval is for the geometric mean.", unlog.name)));
    vec![
        Grid::new(
            "Intervals for the prediction",
            head,
            rows.map(row).into_iter().zip(figures).take(shown).map(|(row, figures)| row.why(figures)),
        )
        .into(),
        Block::Aside(remarks.join(" ")),
    ]
}

fn result(scene: &Scene, case: &Case, prediction: &Prediction, extent: &Extent, unlog: Option<&Unlog>) -> Vec<Block> {
    let response = &scene.model.design.response;
    let mut tokens = vec![
        Token::Word("predicted".into()),
        Token::Name(display::shortened(&response.name, 44)),
        Token::Operator("=".into()),
        Token::Figure(number(prediction.mean.value), of_case(What::Estimate, case)),
    ];
    tokens.extend((!response.unit.is_empty()).then(|| Token::Word(response.unit.clone())));
    let mut blocks = vec![Block::Math(Math { tokens, lead: true })];
    blocks.extend(unlog.map(|unlog| {
        Block::Stats(vec![
            Stat::new(
                format!("{}, naive", unlog.name),
                display::optional(unlog.naive(prediction)),
                "The antilog of the prediction: a typical case, below the mean",
            )
            .why(of_case(What::Naive, case)),
            Stat::new(
                format!("Mean {}, by smearing", unlog.name),
                display::optional(unlog.smeared(prediction)),
                "Duan’s estimate: the naive value times the mean antilog of the residuals",
            )
            .why(of_case(What::Smeared, case)),
        ])
    }));
    blocks.extend(intervals(scene, case, prediction, unlog));
    blocks.extend(scene.model.detail::<Serial>().map(|serial| {
        let last = scene.time_order.as_ref().map_or(scene.model.fit.n - 1, |order| order[order.len() - 1]);
        let (residual, value) = (scene.model.residuals[last], prediction.mean.value);
        Block::Text(format!(
            "That is for a time when the error before is unknown. For the period just after the last row, add ρ × its residual, {} × {}, which gives {}.",
            number(serial.rho),
            number(residual),
            strong(number(value + serial.rho * residual))
        ))
    }));
    let warning = |(headline, reason)| {
        Block::Notice(
            Tone::Caution,
            format!("{} {reason} Nothing in the data says that the model holds here.", strong(format!("{headline}."))),
            Vec::new(),
        )
    };
    blocks.extend(extent.warning(case, prediction).map(warning));
    blocks
}

fn picture(scene: &Scene, case: &Case, prediction: Option<&Prediction>) -> Card {
    let mut scatter = Scatter::new(scene);
    (scatter.case, scatter.band, scatter.residuals) = (case.clone(), "both", "");
    let spread = |prediction: &Prediction| prediction.case.unwrap_or((prediction.mean.value, prediction.mean.value));
    scatter.reach = prediction.map(|prediction| (scatter.place_of(case), spread(prediction)));
    let mut plot = scatter.plot(None);
    plot.handle = Handle::None;
    if let Some((prediction, (x, _))) = prediction.zip(scatter.reach) {
        let upright = |interval: Option<(f64, f64)>, stroke| {
            interval.map(|(low, high)| Mark::Line(vec![(x, low), (x, high)], Ink::Strong, stroke))
        };
        plot.marks.extend(
            [upright(prediction.case, Stroke::Thin), upright(prediction.mean.interval, Stroke::Bold)]
                .into_iter()
                .flatten(),
        );
        plot.marks.extend([
            Mark::Dot((x, prediction.mean.value), Ink::Strong),
            Mark::Label((x, spread(prediction).1), number(prediction.mean.value), Ink::Strong),
        ]);
    }
    let caption = scatter.held()
        + match prediction {
            Some(Prediction { case: Some(_), .. }) => {
                "The diamond is the prediction, with the interval for the mean (thick) and for one case (thin)."
            }
            Some(_) => "The diamond is the prediction.",
            None => "",
        };
    Card::new(
        "case-plot",
        "",
        vec![
            Block::Controls(Vec::from_iter(scatter.x_choice())),
            Block::Plot(plot, Height::Tall),
            Block::Aside(caption),
        ],
    )
}

pub fn cards(scene: &Scene, typed: &Result<Case, String>, extent: &Extent, unlog: Option<&Unlog>) -> Vec<Card> {
    let case = typed.clone().unwrap_or_else(|_| scene.model.typical_case());
    let prediction = scene.inference.predict(std::slice::from_ref(&case)).pop().flatten().filter(|_| typed.is_ok());
    let (inputs, controls) =
        (scene.model.inputs(), |own: &[Input]| Vec::from_iter(own.iter().map(|own| control(scene, own))));
    let is_whole = scene.settings().is_on_paper();
    let (first, rest) = inputs.split_at(if is_whole { inputs.len() } else { inputs.len().min(MOST_SHOWN) });
    let mut blocks = vec![Block::Controls(controls(first).into_iter().chain(next_period(scene)).collect())];
    if !rest.is_empty() {
        let title = format!("The other {}", display::counted(rest.len(), "variable"));
        blocks.push(Block::folded(scene.settings(), "inputs", title, || vec![Block::Controls(controls(rest))]));
    }
    blocks.extend(match (typed, &prediction) {
        (Err(message), _) => vec![Block::alert(message)],
        (_, Some(prediction)) => result(scene, &case, prediction, extent, unlog),
        _ if !scene.model.fit.redundant.is_empty() && scene.model.design_row(&case).is_some() => vec![Block::alert("The data says nothing about this case. A term was left out because it never varies on its own, and here it would.")],
        _ => vec![Block::alert("The model has no value for this case: a term is undefined here, as the log of 0 is, a smooth curve does not reach it, or no row of the data has this combination.")],
    });
    vec![Card::new("case", "Predict one case", blocks), picture(scene, &case, prediction.as_ref())]
}

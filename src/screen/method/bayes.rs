//! The posterior's table, and one coefficient's prior, data and posterior.

use crate::document::key;
use crate::estimate::Beliefs;
use crate::numeric::display::{self, brief};
use crate::numeric::{Distribution, Tail, norm, sample};
use crate::plot::{Axis, Ink, Mark, Plot, Scale, Stroke, round_step};
use crate::screen::{Scene, fit};
use crate::view::{Block, Card, Cell, Control, Grid, Input, What};
use crate::working::{Step, Term, known};

pub fn table(scene: &Scene) -> Block {
    let model = scene.model;
    let row = |j: usize| {
        fit::coefficient_row(model.label(j), scene.inference.coefficient(j), |b| {
            let ratio = known("b", b.value).linked(What::Estimate.at(j)) / known("scale", b.se).linked(What::Se.at(j));
            let step =
                Step::new("Area above 0", "P", Term::Area(scene.inference.distribution(), Tail::Lower, ratio.into()));
            let positive = scene.worked(
                &format!("The chance that {} is above 0", model.label(j)),
                "Given the data, the prior and the model. It is not a p-value.",
                step,
                |p| match p {
                    ..0.0001 => "<\u{a0}0.0001".into(),
                    0.9999.. => ">\u{a0}0.9999".into(),
                    p => display::fixed(p, 4),
                },
            );
            [
                Cell::number(b.value).why(What::Estimate.at(j)),
                Cell::number(b.se).why(What::Se.at(j)),
                positive,
                Cell::interval(b.interval).why(What::Interval.at(j)),
            ]
        })
    };
    let scale = Cell::hinted("Scale", "The scale of the posterior’s t distribution: nearly its standard deviation");
    let head = [
        "Term".into(),
        "Posterior mean".into(),
        scale,
        "P(above 0)".into(),
        format!("{} credible interval", scene.level()).into(),
    ];
    Grid::new("Coefficients", head, (0..model.fit.estimates.len()).map(row)).into()
}

pub fn card(scene: &Scene) -> Option<Card> {
    let (model, settings, Beliefs { priors, data }) = (scene.model, scene.settings(), scene.model.detail()?);
    let chosen = scene.coefficient(key::TERM);
    let Some(&(j, mean, sd)) = priors.iter().find(|prior| Some(prior.0) == chosen).or(priors.first()) else {
        return Some(Card::new(
            "method",
            "",
            vec![Block::neutral("With no slope there is no prior: the intercept’s is flat.")],
        ));
    };
    let (b, se, after) =
        (data.estimates[j]?, data.sigma()? * norm(data.weights_of(j)?), scene.inference.coefficient(j)?);
    let curves = [
        ("prior", mean, sd, Distribution::Normal, Ink::Muted, Stroke::Dashed),
        ("posterior", after.value, after.se?, scene.inference.distribution(), Ink::Model, Stroke::Bold),
        ("data", b, se, Distribution::T(data.df() as f64), Ink::Strong, Stroke::Thin),
    ];
    let reach = 3.0 * sd.min(2.0 * se);
    let span = sample::range(
        [b - 4.0 * se, b + 4.0 * se, after.value]
            .into_iter()
            .chain([mean - reach, mean + reach].into_iter().filter(|_| sd < 8.0 * se)),
    );
    let description = format!(
        "The prior is centred on {}, the data on {}, and the posterior on {}.",
        brief(mean),
        brief(b),
        brief(after.value)
    );
    let top = sample::range(curves.map(|curve| curve.3.density(0.0) / curve.2)).1;
    let mut plot = Plot::new(
        Axis::new(format!("Coefficient of {}", model.label(j)), span),
        Axis::from_zero("", top).scaled(Scale::Hidden),
        description,
    );
    for (label, centre, scale, distribution, ink, stroke) in curves {
        let places = sample::sorted(
            [
                sample::steps(plot.x.range.0, plot.x.range.1, 121),
                sample::steps(centre - 4.0 * scale, centre + 4.0 * scale, 81),
            ]
            .concat(),
        );
        plot.marks.push(Mark::Line(
            places.into_iter().map(|x| (x, distribution.density((x - centre) / scale) / scale)).collect(),
            ink,
            stroke,
        ));
        plot = plot.keyed(label, ink, stroke);
    }
    let step = round_step(se / 20.0);
    let slider = |label: &str, prefix: &str, value: f64, ends: [f64; 2]| {
        let [least, most] = ends.map(|end| display::tidied((end / step).ceil() * step));
        Control::setting(
            settings,
            label,
            &format!("{prefix}{}", model.name(j)),
            brief(value),
            Input::Slider([least, most, value, step]),
        )
    };
    let reach = (8.0 * se).max(b.abs() / 2.0);
    let controls = vec![
        scene.coefficient_choice("Coefficient", key::TERM, &priors.iter().map(|prior| prior.0).collect::<Vec<_>>(), j),
        slider("Prior mean", key::PRIOR_MEAN, mean, [b.min(0.0) - reach, b.max(0.0) + reach]),
        slider("Prior standard deviation", key::PRIOR_SD, sd, [step, 10.0 * se]),
    ];
    let about = "The posterior weighs the prior against the data by their precisions. Each slope’s prior is normal, and by default wide: 2.5 sd(y)/sd(x), when σ is the least-squares s. The intercept’s is flat.";
    Some(Card::new(
        "method",
        "Prior, data and posterior",
        vec![Block::Controls(controls), Block::plot(plot), Block::Aside(about.into())],
    ))
}

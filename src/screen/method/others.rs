//! What is particular to weights, Prais-Winsten, quantiles, nonlinear curves and lowess.

use crate::document::{Change, key};
use crate::estimate::{Search, Serial, Vertex};
use crate::model::Estimator;
use crate::numeric::display::{self, number, share};
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Mark, Plot, Scale, Stroke};
use crate::screen::{Scene, estimators, fit};
use crate::view::{Block, Card, Cell, Control, Grid, Input, Row, Stat, Target, Tone, What, Within};
use crate::working::{Step, known, sum};

fn serial_statistics(scene: &Scene, serial: &Serial) -> Vec<Stat> {
    let (e, pairs) = (&scene.model.residuals, &serial.pairs);
    let over =
        |part: &dyn Fn(usize, usize) -> crate::working::Term| sum(pairs.len(), |at| part(pairs[at].0, pairs[at].1));
    let rho = over(&|before, now| known("e_t", e[now]) * known("e_t−1", e[before]))
        / over(&|before, _| known("e_t−1", e[before]).squared());
    let note = format!(
        "The fit and ρ are worked out from each other in turn. They settled after {}.",
        display::counted(serial.rounds, "round")
    );
    let watson = |label: &str, e: &[f64]| {
        let jumps = pairs.iter().map(|&(before, now)| (e[now] - e[before]).powi(2)).sum::<f64>();
        let step = Step::new(
            "Jumps against size",
            "D",
            known("Σ(eₜ − eₜ₋₁)²", jumps) / known("Σe²", crate::numeric::dot(e, e)),
        );
        scene.worked_stat(label, "Durbin-Watson’s D, which is near 2 for independent errors.", step, number)
    };
    vec![
        scene.worked_stat(
            "ρ",
            "The share of each error that carries into the next.",
            Step::new("Regress each residual on the last", "ρ", rho).giving(serial.rho).noting(note),
            number,
        ),
        watson("D before", &serial.before),
        watson("D after", scene.model.working().2),
    ]
}

pub fn statistics(scene: &Scene) -> Vec<Stat> {
    let (model, y) = (scene.model, scene.model.response());
    let total = |part: &dyn Fn(usize) -> f64| (0..y.len()).map(|i| model.weight(i) * part(i)).sum::<f64>();
    match (model.method.estimator, model.detail()) {
        (_, Some(serial)) => serial_statistics(scene, serial),
        (Estimator::Quantile(tau), _) => {
            let tilted = |e: f64| e * (tau - f64::from(e < 0.0));
            let (mut passed, all) = (0.0, total(&|_| 1.0));
            let flat = sample::order(y.iter().copied()).into_iter().find(|&i| {
                passed += model.weight(i);
                passed >= tau * all
            });
            let (left, at_first) =
                (total(&|i| tilted(model.residuals[i])), total(&|i| tilted(y[i] - y[flat.unwrap_or(0)])));
            let step =
                Step::new("Compare with a flat line", "R¹", 1.0 - known("V_model", left) / known("V_flat", at_first));
            let note = "V adds τ times each positive residual and 1 − τ times the size of each negative one. The fit makes it least.";
            vec![scene.worked_stat(
                "Pseudo R²",
                "Koenker and Machado’s: the share of the tilted absolute misses that the predictors remove.",
                step.noting(note),
                share,
            )]
        }
        (Estimator::Percentage, _) => {
            let relative = (0..y.len()).map(|i| model.count(i) * (model.residuals[i] / y[i]).abs()).sum::<f64>();
            let step = Step::new(
                "Average",
                "MAPE",
                100.0 * known("Σ|e/y|", relative) / known("n", model.cases() as f64).linked(What::Rows),
            );
            vec![scene.worked_stat("Mean miss, %", "The mean absolute percentage error.", step, number)]
        }
        (Estimator::Lowess(_), _) => {
            let step = Step::new(
                "Average",
                "RMSE",
                (known("Σe²", total(&|i| model.residuals[i].powi(2))) / known("n", y.len() as f64).linked(What::Rows))
                    .sqrt(),
            );
            vec![scene.worked_stat(
                "Root mean square miss",
                "How far the rows lie from the curve. A narrower span makes it smaller, and predicts no better.",
                step,
                number,
            )]
        }
        _ => Vec::new(),
    }
}

fn slider(label: &str, name: &str, value: f64, [least, most]: [f64; 2]) -> Block {
    let target = Target::Prefixed(key::ESTIMATOR.into(), format!("{name}:"));
    Block::Controls(vec![Control::field(
        label,
        &display::trimmed(value, 4),
        target,
        Input::Slider([least, most, value, 0.01]),
    )])
}

/// The coefficients beside those of ordinary least squares.
pub async fn beside_least_squares(scene: &Scene<'_>) -> Option<Block> {
    let mut changes = estimators::switch(scene.subject, Estimator::Ordinary);
    changes.extend([
        Change::set(key::FREQ, scene.settings().get(key::FREQ)),
        Change::set(key::FILTER, scene.subject.filter_like(&[scene.model])),
    ]);
    let document = scene.subject.document.with(changes.clone());
    let subject = crate::screen::Subject { document: &document, ..scene.subject };
    let plain = subject.fit(document.formula(), crate::model::Effort::Full).await.ok()?;
    let (plain, there) = (Scene::new(subject, &plain).ok()?, Within::Changed(changes));
    let row = |&j: &usize| {
        let cells = [&scene.inference, &plain.inference]
            .map(|inference| inference.coefficient(j))
            .map(|b| [b.map(|b| b.value), b.and_then(|b| b.se)]);
        let figures = [What::Estimate.at(j), What::Se.at(j)];
        Row::new(scene.model.label(j), cells.concat().into_iter().map(Cell::number))
            .why(figures.clone().into_iter().chain(figures.map(|figure| figure.within(there.clone()))))
    };
    let head = ["Term", "This fit", "Std. error", "Least squares", "Std. error"];
    Some(Grid::new("Beside least squares", head, scene.model.fit.kept.iter().map(row)).into())
}

fn iterations(scene: &Scene, search: &Search) -> Vec<Block> {
    let (model, path) = (scene.model, &search.path);
    let (range, pages) = Block::pages(scene.settings(), path.len(), 12);
    let row = |at: usize| {
        let values = std::iter::once(&path[at].0).chain(&path[at].1);
        Row::new(
            if at == 0 { "Start".into() } else { at.to_string() },
            values.map(|&value| display::significant(value, 6).into()),
        )
    };
    let head = ["Step", "Sum of squares"].into_iter().chain((0..model.fit.rank()).map(|j| model.name(j)));
    let points: Vec<_> = path
        .iter()
        .enumerate()
        .map(|(at, step)| (at as f64, step.0.log10()))
        .filter(|point| point.1.is_finite())
        .collect();
    let x = Axis::new("Step", (0.0, path.len() as f64 - 1.0)).scaled(Scale::Whole);
    let y = Axis::new("log₁₀ SSE", sample::range(points.iter().map(|point| point.1)));
    let plot =
        Plot::new(x, y, "The sum of squares after each step.").with(Mark::Line(points, Ink::Residual, Stroke::Bold));
    let text = format!(
        "The search converged in {}. It finds the nearest low point, so other starting values may find another.",
        display::counted(path.len() - 1, "step")
    );
    let blocks = [
        Block::Notice(Tone::Calm, text, Vec::new()),
        Block::Plot(plot, crate::view::Height::Short),
        Grid::new("Iterations", head, range.map(row)).into(),
    ];
    blocks.into_iter().chain(pages).collect()
}

pub async fn card(scene: &Scene<'_>) -> Option<Card> {
    let (model, settings, aside) = (scene.model, scene.settings(), |text: &str| Block::Aside(text.into()));
    let (title, mut blocks) = match model.method.estimator {
        Estimator::Nonlinear => return Some(Card::new("method", "The search", iterations(scene, model.detail()?))),
        Estimator::Lowess(span) => {
            let about = "At each place, a line is fitted to this share of the rows, the nearest counting most. Three more passes play down outliers.";
            return Some(Card::new(
                "method",
                "How smooth",
                vec![slider("Span", "lowess", span, [0.05, 1.0]), aside(about)],
            ));
        }
        Estimator::Quantile(tau) => {
            let vertex: &Vertex = model.detail()?;
            let mut blocks = vec![slider("Quantile, τ", "quantile", tau, [0.01, 0.99])];
            let tied = "Other coefficients may fit exactly as well, so another program can give different ones.";
            blocks.extend(vertex.is_tied.then(|| Block::Notice(Tone::Caution, tied.into(), Vec::new())));
            blocks.extend(match vertex.resamples.len() {
                _ if matches!(model.method.covariance, Some(Err(_))) => Vec::new(),
                0 => vec![aside(
                    "With this many rows, the standard errors are Powell’s kernel estimate and not the bootstrap’s.",
                )],
                usable => vec![
                    Block::Aside(format!(
                        "Standard errors and intervals are from {} bootstrap resamples of the rows.",
                        display::count(usable)
                    )),
                    Block::Controls(vec![
                        Control::setting(settings, "Resamples", key::DRAWS, 1000, Input::Short),
                        Control::setting(settings, "Seed", key::SEED, 1, Input::Short),
                    ]),
                ],
            });
            ("Which quantile", blocks)
        }
        Estimator::Prais => (
            "Errors that follow each other",
            vec![aside(
                "Each row, less ρ times the row before, has independent errors. Least squares is run on those. s is the spread of what is new in each period.",
            )],
        ),
        Estimator::Frequency => return Some(Card::new("method", "Analysis of variance", fit::anova(scene))),
        Estimator::Percentage => (
            "Weights of 1/y²",
            vec![aside(
                "The fit makes the squared relative misses least, and so runs below the mean. s is a share of y.",
            )],
        ),
        Estimator::Feasible => (
            "Estimated weights",
            vec![aside(
                "The log of each squared least-squares residual is regressed on the predictors. A row’s weight is 1/exp of its fitted value there. s is for a row of weight 1.",
            )],
        ),
        _ => (
            "Given weights",
            vec![aside("A row of weight w is taken to have error variance σ²/w. s is for a row of weight 1.")],
        ),
    };
    blocks.extend(beside_least_squares(scene).await);
    blocks.extend(
        model
            .is_least_squares()
            .then(|| Block::folded(settings, "anova", "Weighted analysis of variance", || fit::anova(scene))),
    );
    Some(Card::new("method", title, blocks))
}

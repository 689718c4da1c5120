//! Logit and probit: odds ratios, average marginal effects beside the linear probability model, and classification.

use crate::document::{Change, key};
use crate::estimate::{Likelihood, Margin, average_effects};
use crate::model::{Effort, Errors, Link, Test};
use crate::numeric::display::{self, brief, number, percent, share};
use crate::numeric::{Distribution, dot};
use crate::screen::{Scene, Subject};
use crate::view::{Block, Card, Cell, Control, Grid, Input, Row, Stat, What, Within, strong};
use crate::working::{Derivation, Step, Term, known, sum};

/// AIC or BIC. `name` is its entry's.
pub fn criterion(scene: &Scene, name: &str, model: &crate::model::Model, is_schwarz: bool) -> Option<Cell> {
    let found: &Likelihood = model.detail()?;
    let penalty = if is_schwarz { known("n", model.cases() as f64).through("ln", f64::ln) } else { 2.0.into() };
    let step = Step::new(
        "Misfit, plus a penalty",
        if is_schwarz { "BIC" } else { "AIC" },
        penalty * known("p", model.fit.rank() as f64) - 2.0 * known("log L", found.log),
    );
    Some(scene.worked(
        name,
        "A score for comparing models of the same response on the same rows: lower is better.",
        step.noting("p counts the coefficients."),
        display::criterion,
    ))
}

pub fn statistics(scene: &Scene) -> Vec<Stat> {
    let (model, y) = (scene.model, scene.model.response());
    let (Some(found), Some(link)) = (model.detail::<Likelihood>(), model.link()) else { return Vec::new() };
    let title = "Log-likelihood";
    let figure = scene.entry(title, || {
        let row = |i: usize| {
            let own = known("P_i", link.probability((2.0 * y[i] - 1.0) * found.index[i])).through("ln", f64::ln);
            if model.method.counts.is_some() { known("f_i", model.count(i)) * own } else { own }
        };
        let note = format!(
            "P is the probability that the model gives to what happened in the row. The maximum took {}.",
            display::counted(found.rounds, "round")
        );
        Derivation::new(
            title,
            "How likely the model makes the data. No other coefficients make it larger.",
            vec![Step::new("Add the logs", "log L", sum(y.len(), row)).giving(found.log).noting(note)],
        )
    });
    let (log, null) = (known("log L", found.log).linked(figure.clone()), known("log L_0", found.null));
    let note = "L₀ is the likelihood with no predictor.";
    let pseudo = Step::new("Compare with no predictor", "R²_McFadden", 1.0 - log.clone() / null.clone()).noting(note);
    let mut stats = vec![
        Stat::new(title, number(found.log), "").why(figure),
        scene.worked_stat(
            "Pseudo R²",
            "McFadden’s. It is not a share of variation, and is usually far below an R².",
            pseudo,
            share,
        ),
    ];
    let slopes = model.slopes().len();
    if slopes > 0 && scene.inference.errors == Errors::Classical {
        let (step, distribution) = (
            Step::new("Twice the gain", "χ²", 2.0 * (log - null)).noting(note),
            Distribution::ChiSquared(slopes as f64),
        );
        let test = Test::upper(step.value.max(0.0), distribution);
        let [statistic, _] = scene.worked_test("The likelihood-ratio test", "every slope were 0", step, test);
        let hint = format!("Tests that every slope is 0: {}", display::p_equals(test.p));
        stats.push(Stat { figure: statistic.figure, ..Stat::new(format!("LR {distribution}"), statistic.text, &hint) });
    }
    stats.extend(
        criterion(scene, "AIC", model, false)
            .map(|cell| Stat {
                figure: cell.figure, ..Stat::new("AIC", cell.text, "Akaike’s information criterion")
            }),
    );
    stats
}

/// A sentence for each slope of a logit.
pub fn odds_in_words(scene: &Scene) -> Vec<Block> {
    let model = scene.model;
    let sentence = |j: usize| {
        let ratio = crate::numeric::finite(model.fit.estimates[j]?.exp())?;
        Some(Block::Text(format!(
            "Where {} is 1 higher and every other term the same, the odds of {} are {} as high.",
            model.label(j),
            model.design.response.name,
            strong(format!("{} times", brief(ratio)))
        )))
    };
    model.slopes().into_iter().filter(|_| model.link() == Some(Link::Logit)).filter_map(sentence).collect()
}

fn odds_ratios(scene: &Scene) -> Block {
    let (model, exp) = (scene.model, |term: Term| term.through("exp", f64::exp));
    let row = |j: usize| {
        let (b, label) = (scene.inference.coefficient(j)?, model.label(j));
        let step = Step::new("Undo the log", "OR", exp(known("b", b.value).linked(What::Estimate.at(j))));
        let ratio = scene.worked(
            &format!("Odds ratio of {label}"),
            "What the odds are multiplied by where this term is 1 higher. It is not a ratio of probabilities.",
            step,
            number,
        );
        let title = format!("Interval for the odds ratio of {label}");
        let interval = b.interval.filter(|ends| ends.1.exp().is_finite()).map(|(low, high)| {
            let end = |name: &str, value: f64| {
                Step::new(
                    format!("Undo the log of the {name} end"),
                    name,
                    exp(known(format!("b_{name}"), value).linked(What::Interval.at(j))),
                )
            };
            let figure = scene.entry(&title, || {
                Derivation::new(
                    &title,
                    "The coefficient’s own interval, as odds ratios. 1 is no effect.",
                    vec![end("low", low), end("high", high)],
                )
            });
            Cell::interval(Some((low.exp(), high.exp()))).why(figure)
        });
        Some(Row::new(label, [ratio, interval.unwrap_or(Cell::interval(None))]))
    };
    Grid::new(
        "Odds ratios",
        ["Term", "Odds ratio", &format!("{} interval", scene.level())],
        model.slopes().into_iter().filter_map(row),
    )
    .into()
}

/// An average effect and its standard error. `own` is the scene of its model, which `there` leads to.
fn margin_cells(scene: &Scene, own: &Scene, margin: &Margin, there: Option<&Within>) -> [Cell; 2] {
    let (model, name) = (own.model, format!("{}{}", margin.label, there.map_or("", |_| ", by least squares")));
    let title = format!("Average effect of {name}");
    let effect = scene.entry(&title, || {
        let row = |i: usize| {
            if model.method.counts.is_some() {
                known("f_i", model.count(i)) * known("Δ_i", margin.effect(i))
            } else {
                known("Δ_i", margin.effect(i))
            }
        };
        let step = Step::new("Average over the rows", "AME", sum(model.fit.n, row) / known("n", model.cases() as f64))
            .giving(margin.estimate.value);
        let note = "Δ is the row’s own change in probability: its slope, or its difference between the two groups.";
        Derivation::new(
            &title,
            "How far the probability moves with this variable, on average over these rows.",
            vec![step.noting(note)],
        )
    });
    let title = format!("Standard error of the average effect of {name}");
    let error = scene.entry(&title, || {
        let kept = &model.fit.kept;
        let pair = |at: usize| {
            let (j, k) = (kept[at / kept.len()], kept[at % kept.len()]);
            let figure = there.into_iter().cloned().fold(What::Covariance.at(j).and(k), crate::view::Figure::within);
            known("g_j", margin.gradient[j])
                * known("g_k", margin.gradient[k])
                * known("Cov_jk", own.inference.between(j, k)).linked(figure)
        };
        let step = Step::new("The delta method", "SE", sum(kept.len().pow(2), pair).sqrt())
            .giving(margin.estimate.se.unwrap_or(f64::NAN));
        Derivation::new(
            &title,
            "How much this average would vary from sample to sample.",
            vec![step.noting("g is how fast the average moves with each coefficient.")],
        )
    });
    [Cell::number(margin.estimate.value).why(effect), Cell::number(margin.estimate.se).why(error)]
}

pub async fn card(scene: &Scene<'_>) -> Option<Card> {
    let (model, formula) = (scene.model, &scene.model.design.formula);
    let mut changes = vec![Change::set(key::ESTIMATOR, "")];
    changes.extend((scene.inference.errors == Errors::Classical).then(|| Change::set(key::ERRORS, "hc1")));
    // Two numbers other than 0 and 1 are recoded here as they were for the curve.
    let values = crate::formula::Evaluator::new(&model.table).column(&formula.response).ok()?;
    let (low, high) = crate::numeric::sample::range(values.values.at(model.rows()));
    if !values.is_category() && (low, high) != (0.0, 1.0) {
        let event = crate::formula::parse(&format!("I(({}) > {})", formula.response, (low + high) / 2.0)).ok()?;
        changes.push(Change::Model(crate::formula::Formula { response: event, ..formula.clone() }.to_string()));
    }
    let (document, there) = (scene.subject.document.with(changes.clone()), Within::Changed(changes));
    let subject = Subject { document: &document, ..scene.subject };
    let line = subject.fit(document.formula(), Effort::Full).await.ok()?;
    let line = Scene::new(subject, &line).ok()?;
    let (curved, straight) = (average_effects(&scene.inference).await, average_effects(&line.inference).await);
    let row = |own: &Margin| {
        let beside = straight
            .iter()
            .find(|other| other.label == own.label)
            .map(|other| margin_cells(scene, &line, other, Some(&there)));
        Row::new(&own.label, margin_cells(scene, scene, own, None).into_iter().chain(beside.unwrap_or_default()))
    };
    let outside = line.model.fitted().iter().filter(|value| !(-1e-9..=1.0 + 1e-9).contains(*value)).count();
    let about = format!(
        "The change in probability for one more unit, averaged over the rows. The linear probability model is least squares on 0 and 1 (errors: {}). It predicts outside 0 to 1 in {}.",
        line.inference.errors.label(),
        display::counted(outside, "row"),
    );
    let head = ["Variable", model.method.estimator.title(), "Std. error", "Linear probability", "Std. error"];
    let mut blocks =
        vec![Grid::new("Average marginal effects", head, curved.iter().map(row)).into(), Block::Aside(about)];
    if model.link() == Some(Link::Logit) {
        blocks.extend([Block::Heading("Odds ratios".into()), odds_ratios(scene)]);
    }
    Some(Card::new("method", "Average marginal effects", blocks))
}

pub fn classification(scene: &Scene) -> Card {
    let (model, field) = (
        scene.model,
        Control::setting(scene.settings(), "Predict 1 from a probability of", key::CUTOFF, 0.5, Input::Short),
    );
    let card = Card::new("residuals", "Classification", vec![Block::Controls(vec![field])]);
    let cutoff = match scene.settings().share(key::CUTOFF, "The cut-off", 0.5) {
        Ok(cutoff) => cutoff,
        Err(message) => return card.with([Block::alert(message)]),
    };
    let mut counts = [[0.0; 2]; 2];
    for (i, (y, p)) in model.response().into_iter().zip(model.fitted()).enumerate() {
        counts[y as usize][usize::from(p >= cutoff - 1e-12)] += model.count(i);
    }
    let cell = |observed: usize, predicted: usize| {
        let step = Step::found(
            "Count",
            "cases",
            counts[observed][predicted],
            format!("1 is predicted where the probability is at least {cutoff}."),
        );
        scene
            .worked(
                &format!("Observed {observed}, predicted {predicted}"),
                "The cases with this outcome and this prediction.",
                step,
                |count| display::count(count as usize),
            )
            .flag(observed == predicted)
    };
    let rows = [0, 1]
        .map(|observed| Row::new(format!("Observed {observed}"), [0, 1].map(|predicted| cell(observed, predicted))));
    let (zeros, ones) = (dot(&counts[0], &[1.0; 2]), dot(&counts[1], &[1.0; 2]));
    let rate = |label: &str, meaning: &str, right: f64, of: f64| {
        scene.worked_stat(
            label,
            meaning,
            Step::new("As a percentage", "%", 100.0 * known("right", right) / known("cases", of)),
            |rate| percent(rate / 100.0),
        )
    };
    let stats = vec![
        rate(
            "Right",
            "The share of cases predicted rightly, among those that the model was fitted to.",
            counts[0][0] + counts[1][1],
            zeros + ones,
        ),
        rate("Sensitivity", "The share of the 1s that are predicted as 1.", counts[1][1], ones),
        rate("Specificity", "The share of the 0s that are predicted as 0.", counts[0][0], zeros),
        rate(
            "Always the commoner",
            "The share that one gets right with no model at all.",
            zeros.max(ones),
            zeros + ones,
        ),
    ];
    card.with([
        Grid::new("Classification", [&model.design.response.name[..], "Predicted 0", "Predicted 1"], rows).into(),
        Block::Stats(stats),
    ])
}

//! The candidates of a search, and stepwise selection one decision at a time.

use super::Part;
use crate::document::{Change, key};
use crate::formula::{Design, Formula};
use crate::numeric::display::{self, counted, listed};
use crate::numeric::sample;
use crate::plot::{Axis, Ink, Mark, Plot, Scale, Stroke};
use crate::screen::Scene;
use crate::select::{Criterion, Decision, Direction, Move, Pool, Subset, stepwise};
use crate::view::{Action, Block, Cell, Control, Grid, Row, Tone, strong};
use crate::working::{Step, known};
use rand::SeedableRng;
use rand::seq::SliceRandom;

const DIRECTIONS: [(&str, &str); 3] = [("forward", "Forward"), ("backward", "Backward"), ("both", "Stepwise")];
const CRITERIA: [(&str, &str); 3] = [("p", "p-value"), ("aic", "AIC"), ("bic", "BIC")];
const POOLS: [(&str, &str); 2] = [("model", "The model’s terms"), ("all", "Every column")];

fn pool_choice(scene: &Scene) -> (&'static str, Control) {
    let mut pools = POOLS;
    pools.rotate_left(usize::from(scene.model.design.formula.terms.len() < 2));
    Control::pick(scene.settings(), "Candidates", key::POOL, &pools)
}

/// The model, with every other column that is a measurement or a few groups if all are wanted.
fn candidates(scene: &Scene) -> Formula {
    let (formula, rows) = (scene.model.design.formula.clone(), scene.model.table.rows());
    let is_usable = |column: &&crate::data::Column| {
        let is_few = column.levels().is_none_or(|levels| levels.len() <= 20.min(rows / 2));
        is_few && 2 * column.values.summary().count > rows && !scene.model.design.formula.has_response(&column.name)
    };
    let others = scene.model.table.columns.iter().filter(|_| pool_choice(scene).0 == "all").filter(is_usable);
    others.fold(formula, |formula, column| formula.with_predictor(&column.name))
}

fn name(formula: &Formula, term: usize) -> String {
    formula.terms[term].iter().map(crate::formula::Expr::title).collect::<Vec<_>>().join(":")
}

/// Locked terms are parted by semicolons, since a term may hold a comma.
fn locks<'a>(scene: &Scene<'a>) -> Vec<&'a str> {
    scene.settings().get(key::LOCK).split(';').filter(|name| !name.is_empty()).collect()
}

pub fn controls(scene: &Scene, is_stepwise: bool) -> Vec<Block> {
    let (settings, formula, locked) = (scene.settings(), candidates(scene), locks(scene));
    let ways = [
        Control::pick(settings, "Search", key::SEARCH, &DIRECTIONS).1,
        Control::pick(settings, "By", key::CRITERION, &CRITERIA).1,
    ];
    let lists = ways
        .into_iter()
        .filter(|_| is_stepwise)
        .chain([pool_choice(scene).1])
        .map(|control| control.clearing(key::STEP));
    let toggle = |term: usize| {
        let own = name(&formula, term);
        let is_on = locked.contains(&own.as_str());
        let rest = locked.iter().copied().filter(|other| *other != own).chain((!is_on).then_some(own.as_str()));
        Control::Toggle(
            Action::new(&own, [Change::set(key::LOCK, rest.collect::<Vec<_>>().join(";")), Change::set(key::STEP, "")]),
            is_on,
        )
    };
    let toggles = || vec![Block::Controls((0..formula.terms.len()).map(toggle).collect())];
    vec![
        Block::Controls(lists.collect()),
        Block::folded(
            settings,
            "locks",
            if locked.is_empty() { "Lock terms in".into() } else { format!("Locked in: {}", listed(&locked)) },
            toggles,
        ),
    ]
}

pub struct Search {
    pub pool: Pool,
    design: Design,
    is_shuffled: bool,
}

impl Search {
    pub async fn new(scene: &Scene<'_>) -> Result<Self, String> {
        let rows = scene.subject.rows().map_err(|problem| problem.message)?;
        let design = Design::new(&candidates(scene), scene.subject.table, rows).map_err(|mistake| mistake.message)?;
        let (rows, seed) =
            (&design.matrix.rows, scene.settings().whole(key::SHUFFLE, "The shuffle", 0, 0..=999_999_999)?);
        let mut y = design.response.values.at(rows);
        if seed > 0 {
            y.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(seed as u64));
        }
        let y = crate::data::Values::scattered(scene.subject.table.rows(), rows, y).into();
        let locked: Vec<usize> = (0..design.formula.terms.len())
            .filter(|&term| locks(scene).contains(&name(&design.formula, term).as_str()))
            .collect();
        Ok(Self { pool: Pool::new(&design, &y, &locked).await?, design, is_shuffled: seed > 0 })
    }

    pub fn terms(&self, subset: &Subset) -> String {
        let labels: Vec<String> = subset.terms.iter().map(|&term| self.design.term_label(term)).collect();
        if labels.is_empty() { "the intercept alone".into() } else { labels.join(", ") }
    }

    /// A model of shuffled data is of no use, and so cannot be chosen.
    pub fn adopt(&self, label: &str, subset: &Subset) -> Action {
        let changes = [Change::Model(self.pool.formula_of(subset).to_string()), Change::tab(crate::document::Tab::Fit)];
        Action::new(label, changes.into_iter().filter(|_| !self.is_shuffled))
    }

    pub fn penalty(&self, label: &str) -> f64 {
        if label == "BIC" { (self.pool.n as f64).ln() } else { 2.0 }
    }

    /// `label` is AIC or BIC.
    pub fn criterion(&self, scene: &Scene, label: &str, subset: &Subset) -> Cell {
        let (n, ln) = (|| known("n", self.pool.n as f64), |term: crate::working::Term| term.through("ln", f64::ln));
        let misfit = n() * (ln(2.0 * known("π", std::f64::consts::PI) * known("SSE", subset.squares) / n()) + 1.0);
        let step = Step::new(
            "Misfit, plus a penalty",
            label,
            misfit + if label == "BIC" { ln(n()) } else { 2.0.into() } * (known("p", subset.rank as f64) + 1.0),
        );
        let step = step.noting("p counts the coefficients. R’s step() leaves out constants, which changes no choice.");
        scene.worked(
            &format!("{label} with {}", self.terms(subset)),
            "A score for comparing models on the same rows: lower is better.",
            step,
            display::criterion,
        )
    }

    /// Which rows are used, and whether the response is the real one.
    pub fn opening(&self, scene: &Scene) -> Vec<Block> {
        let shuffled = format!(
            "{} Its values are dealt to the rows at random, so whatever the search finds is luck.",
            strong("The response is shuffled.")
        );
        let real = Action::new("Use the real response", [Change::set(key::SHUFFLE, "")]);
        let rows =
            format!("Every model here is fitted to the {} that have all the candidates.", counted(self.pool.n, "row"));
        [
            self.is_shuffled.then(|| Block::Notice(Tone::Neutral, shuffled, vec![real])),
            (self.pool.n < scene.model.fit.n).then(|| Block::neutral(rows)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    pub fn caution(&self, scene: &Scene) -> Block {
        let next = scene.settings().get(key::SHUFFLE).parse::<u32>().unwrap_or(0) + 1;
        let shuffle = Action::new(
            if self.is_shuffled { "Shuffle again" } else { "Shuffle the response" },
            [Change::set(key::SHUFFLE, next), Change::set(key::STEP, "end")],
        );
        let text = format!(
            "{} The same rows chose the terms and would test them. See what this search finds when there is nothing to find.",
            strong("The chosen model’s p-values are too small.")
        );
        Block::Notice(Tone::Caution, text, vec![shuffle])
    }

    fn worded(&self, step: &Move) -> String {
        format!("{} {}", if step.adds { "Add" } else { "Remove" }, self.design.term_label(step.term))
    }

    fn table(&self, scene: &Scene, decision: &Decision, label: &str) -> Block {
        let row = |(at, step): (usize, &Move)| {
            let title = self.worded(step);
            let [f, p] = scene.worked_f(&format!("{title}: F"), "this term added nothing", step.comparison);
            let is_taken = at == 0 && !decision.is_last;
            Row::new(title, [f, p, self.criterion(scene, label, &step.to)].map(|cell| cell.flag(is_taken)))
        };
        let stay = Row::new(
            "Stay as it is",
            [Cell::default(), Cell::default(), self.criterion(scene, label, &decision.from).flag(decision.is_last)],
        );
        Grid::new(
            "Moves",
            ["Move", "F", "p", &format!("{label} after")],
            decision.moves.iter().enumerate().take(40).map(row).chain([stay]),
        )
        .into()
    }
}

pub async fn part(scene: &Scene<'_>) -> Part {
    let (search, settings) = (Search::new(scene).await?, scene.settings());
    let direction = match settings.get(key::SEARCH) {
        "backward" => Direction::Backward,
        "both" => Direction::Both,
        _ => Direction::Forward,
    };
    let (by, label) =
        (settings.one_of(key::CRITERION, &CRITERIA), if settings.get(key::CRITERION) == "bic" { "BIC" } else { "AIC" });
    let criterion = if by == "p" { Criterion::P } else { Criterion::Penalty(search.penalty(label)) };
    let path = stepwise(&search.pool, direction, criterion).await?;
    let last = path.len() - 1;
    let at =
        if settings.get(key::STEP) == "end" { last } else { settings.get(key::STEP).parse().unwrap_or(0).min(last) };
    let (decision, go) =
        (&path[at], |label: &str, to: Option<String>| Action::new(label, to.map(|to| Change::set(key::STEP, to))));
    let rule = if by == "p" {
        "A term enters if its p is below 0.05, and leaves if it is above 0.10.".into()
    } else {
        format!("The move to the lowest {label} is taken.")
    };
    let verdict = match decision.moves.first().filter(|_| !decision.is_last) {
        Some(step) if step.p.is_none() => {
            format!("Next: {}, which the other terms make redundant.", strong(search.worded(step)))
        }
        Some(step) => format!("Next: {}.", strong(search.worded(step))),
        None => strong("No move qualifies, so the search stops."),
    };
    let mut blocks = search.opening(scene);
    blocks.extend([
        Block::Controls(vec![
            Control::Button(go("Previous step", at.checked_sub(1).map(|at| at.to_string()))),
            Control::Primary(go("Next step", (at < last).then(|| (at + 1).to_string()))),
            Control::Button(go("Run to the end", (at < last).then(|| "end".into()))),
            Control::Button(search.adopt("Use this model", &decision.from)),
        ]),
        Block::Text(format!(
            "After {}, the model has {}. {verdict}",
            counted(at, "step"),
            strong(search.terms(&decision.from))
        )),
        search.table(scene, decision, label),
        Block::Aside(format!("{rule} A category moves whole, and an interaction keeps its parts.")),
    ]);
    blocks.extend(decision.is_last.then(|| search.caution(scene)));

    let scores: Vec<_> = path
        .iter()
        .enumerate()
        .map(|(at, own)| (at as f64, search.pool.criterion(&own.from, search.penalty(label))))
        .collect();
    let axes = (
        Axis::new("Step", (0.0, last.max(1) as f64)).scaled(Scale::Whole),
        Axis::new(label, sample::range(scores.iter().map(|point| point.1))),
    );
    let taken: Vec<String> = path[..at].iter().map(|own| search.worded(&own.moves[0])).collect();
    let mut plot = Plot::new(axes.0, axes.1, format!("{label} after each step so far.")).with(Mark::Line(
        scores[..=at].into(),
        Ink::Model,
        Stroke::Bold,
    ));
    plot.marks
        .extend(scores[..=at].iter().filter(|point| point.1.is_finite()).map(|&point| Mark::Dot(point, Ink::Model)));
    let history = taken
        .iter()
        .zip(1..)
        .map(|(step, at)| format!("{at}. {}", display::shortened(step, 40)))
        .collect::<Vec<_>>()
        .join("  ");
    Ok((blocks, vec![Block::Heading("The path so far".into()), Block::plot(plot), Block::Aside(history)]))
}

//! The Fit tab: the equation, its meaning and its table, beside the data.

mod layouts;
mod scatter;
mod tables;

pub use scatter::{Scatter, added_variable};
pub use tables::{anova, anova_figures, coefficient_row, coefficients, estimate_cells, rows, statistics};

use super::Scene;
use crate::data::Column;
use crate::document::{Change, Edit, Saved, Tab, key};
use crate::explain;
use crate::model::{Covariance, Errors, Model};
use crate::numeric::display::{self, listed};
use crate::plot::Axis;
use crate::view::{Action, Block, Card, Control, Height, Math, Tone, Width, Within, strong};

/// `earlier` is the fit before points were moved, added or excluded.
pub fn cards(scene: &Scene, earlier: Option<&Scene>) -> Vec<Card> {
    let fitted = scene.model.fitted();
    let residuals = vec![
        Block::Aside("With a good fit this is a shapeless band. Look for a curve or a funnel.".into()),
        Block::plot(scene.residual_plot(scene.fitted_axis(&fitted), &fitted)),
    ];
    let mut details = tables::anova(scene);
    details
        .push(Block::folded(scene.settings(), "rows", "Fitted values and residuals", || tables::rows(scene, &fitted)));
    vec![
        result(scene).sized(Width::Major),
        picture(scene, earlier).with(earlier.map(earlier_notice)).sized(Width::Minor),
        Card::new("anova", "Analysis of variance", details).sized(Width::Major),
        Card::new("residuals", "Residuals against fitted values", residuals).sized(Width::Minor),
    ]
}

/// The start page: only the equation and the scatter.
pub fn teaser(scene: &Scene, earlier: Option<&Scene>) -> Vec<Card> {
    let scatter = Scatter::new(scene);
    let mut blocks = vec![
        Block::Math(explain::equation(scene.model, &scene.model.fit.estimates)),
        Block::Plot(scatter.plot(earlier), Height::Tall),
    ];
    blocks.push(Block::Text(sentences(scene, &scatter)));
    vec![Card::new("teaser", "", blocks).wide()]
}

/// A group's label, the filter that selects it, its fit, and its fit before points were changed.
type Group<'a> = (String, String, Scene<'a>, Option<Scene<'a>>);

/// One model fitted to each of a few groups, on shared axes.
pub fn side_by_side(column: &Column, groups: &[Group]) -> Vec<Card> {
    let x = groups.iter().map(|(_, _, scene, _)| Scatter::new(scene).span());
    let span = crate::numeric::sample::range(x.flat_map(<[f64; 2]>::from));
    let mut plots: Vec<_> = groups
        .iter()
        .map(|(_, _, scene, earlier)| Scatter::new(scene).bare_across(span).plot(earlier.as_ref()))
        .collect();
    let shared = |axis: fn(&crate::plot::Plot) -> &Axis| {
        crate::numeric::sample::range(plots.iter().flat_map(|plot| <[f64; 2]>::from(axis(plot).range)))
    };
    let (x, y) = (shared(|plot| &plot.x), shared(|plot| &plot.y));
    let card = |(at, ((label, filter, scene, _), mut plot)): (usize, (&Group, crate::plot::Plot))| {
        (plot.x.range, plot.y.range, plot.legend) = (x, y, Vec::new());
        if let crate::plot::Handle::Points { rest: Some(rest), .. } = &mut plot.handle {
            rest.push((column.name.clone(), at as f64));
        }
        let title = format!("{} {label}", display::capitalized(column.phrase()));
        let blocks = vec![
            Block::plot(plot),
            Block::Math(Math { lead: false, ..explain::equation(scene.model, &scene.model.fit.estimates) }),
            tables::brief_coefficients(scene, &format!("Coefficients, {title}")),
            Block::Stats(
                tables::statistics(scene)
                    .into_iter()
                    .filter(|stat| ["R²", "s", "n"].contains(&stat.label.as_str()))
                    .collect(),
            ),
            Block::buttons([Action::new("Analyze this one", [Change::set(key::FILTER, filter)])]),
        ];
        let own = Within::Changed(vec![Change::set(key::FILTER, filter)]);
        let blocks = blocks.into_iter().map(|block| block.within(&own)).collect();
        Card { width: Width::Quarter, ..Card::new(&format!("group{at}"), title, blocks) }
    };
    groups.iter().zip(plots.drain(..)).enumerate().map(card).collect()
}

pub fn sentences(scene: &Scene, scatter: &Scatter) -> String {
    let effect = scatter.x.and_then(|x| explain::effect(&scene.inference, x, scene.subject.noun()));
    effect.into_iter().chain(explain::share_explained(scene.model)).collect::<Vec<_>>().join(" ")
}

pub fn result(scene: &Scene) -> Card {
    let model = scene.model;
    let mut blocks = vec![
        Block::Math(explain::equation(model, &model.fit.estimates)),
        Block::Text(sentences(scene, &Scatter::new(scene))),
        with_controls_quiet(scene, coefficients(&scene.inference, "Coefficients")),
        Block::Stats(tables::statistics(scene)),
    ];
    blocks.extend(remarks(scene));
    Card::new("result", "", blocks).with([layout_choice(scene)])
}

fn layout_choice(scene: &Scene) -> Block {
    let layouts = [("standard", "Leastwise"), ("excel", "Excel"), ("r", "R"), ("stata", "Stata")];
    Block::Controls(vec![
        Control::Note("Click any number for its steps. Show as".into()),
        Control::pick(scene.settings(), "Layout", key::LAYOUT, &layouts).1.spread(),
    ])
}

/// Marks the rows that are not about the variable of interest, if there is one.
fn with_controls_quiet(scene: &Scene, mut table: Block) -> Block {
    if let (Block::Grid(grid), Some(interest)) = (&mut table, scene.interest()) {
        for row in &mut grid.rows {
            let coefficient =
                row.cells[1].figure.as_ref().map(|figure| figure.at.0).filter(|&j| scene.model.column_of(j).is_some());
            if coefficient.is_some_and(|j| !scene.model.involves(j, interest)) {
                row.muted = true;
                row.cells[0].text += " (control)";
            }
        }
    }
    table
}

/// The cards with the fit in another program's layout, if one is chosen.
pub fn laid_out(scene: &Scene, cards: Vec<Card>) -> Vec<Card> {
    let Some(layout) = scene.settings().layout() else { return cards };
    let blocks = std::iter::once(layout_choice(scene)).chain(remarks(scene)).chain(layouts::blocks(scene, layout));
    let mut output = Some(Card::new("output", "", blocks.collect()).wide());
    let place = |card: Card| match &card.id[..] {
        "result" | "anova" => output.take(),
        _ if card.width == Width::Minor => Some(card.sized(Width::Half)),
        _ => Some(card),
    };
    cards.into_iter().filter_map(place).collect()
}

/// The fit before points were moved, added or excluded, and the way back to it.
pub fn earlier_notice(earlier: &Scene) -> Block {
    let (model, fit) = (earlier.model, &earlier.model.fit);
    let estimates =
        fit.kept.iter().take(6).map(|&j| format!("{} {}", model.label(j), display::optional(fit.estimates[j])));
    let r_squared = fit.r_squared().map(|share| format!("R² {}", display::share(share)));
    let text =
        format!("{} {}.", strong("Before your changes:"), estimates.chain(r_squared).collect::<Vec<_>>().join(", "));
    Block::Notice(Tone::Neutral, text, vec![Action::new("Reset points", [Change::Reset])])
}

/// Everything that makes this fit other than it seems.
pub fn remarks(scene: &Scene) -> Vec<Block> {
    let (model, design, fit) = (scene.model, &scene.model.design, &scene.model.fit);
    let caution = |text: String| Block::Notice(Tone::Caution, text, Vec::new());
    let mut blocks = Vec::new();
    if let Some(because) = scene.inference.testable().err().filter(|_| fit.rank() > 0 || model.is_ordinary()) {
        let is_undefined = fit.df() > 0 && matches!(scene.inference.errors, Errors::Robust(2 | 3)) && !fit.is_exact();
        blocks.push(Block::Notice(
            Tone::Caution,
            because.0,
            Vec::from_iter(is_undefined.then(|| Action::new("Use HC1", [Change::set(key::ERRORS, "hc1")]))),
        ));
    }
    if fit.n <= fit.rank() && !fit.redundant.is_empty() {
        let names = listed(fit.redundant.iter().map(|redundancy| model.label(redundancy.coefficient)));
        blocks.push(caution(format!(
            "With only {}, nothing is left to estimate {names} from.",
            display::counted(fit.n, "row")
        )));
    } else {
        let left_out = |redundancy: &crate::model::Redundancy| {
            let (name, relation) =
                (strong(model.label(redundancy.coefficient)), explain::dependency(model, redundancy));
            caution(format!("{name} is left out: {relation} in every row used, so it adds nothing."))
        };
        blocks.extend(fit.redundant.iter().take(4).map(left_out));
    }
    blocks.extend(
        design
            .single_level
            .iter()
            .map(|(name, level)| caution(format!("{} is left out: it is {level} in every row used.", strong(name)))),
    );
    blocks.extend(design.formula.idle.iter().map(|term| {
        caution(format!(
            "In a model, − takes a term out, and {term} was not in. To subtract one column from another, use I(a − b)."
        ))
    }));
    if let (Errors::Clustered(_), Ok(covariance @ Covariance { df: ..9, .. })) =
        (&scene.inference.errors, scene.inference.testable())
    {
        blocks.push(caution(format!(
            "There are only {} clusters. Clustered errors need dozens to be trusted.",
            covariance.df + 1
        )));
    }
    let mut small = Vec::new();
    if !design.dropped.is_empty() {
        small.push(format!(
            "{} of {} used. Left out: {}.",
            display::count(fit.n),
            display::counted(model.table.rows(), "row"),
            listed(&design.dropped)
        ));
    }
    if scene.inference.errors != Errors::Classical {
        small.push(format!("Standard errors: {}.", scene.inference.errors.label()));
    }
    if !fit.intercept && model.is_least_squares() {
        small
            .push("With no intercept, R² measures variation about 0 and cannot be compared with the usual one.".into());
    }
    blocks.extend((!small.is_empty()).then(|| Block::Aside(small.join(" "))));
    blocks
}

pub fn picture(scene: &Scene, earlier: Option<&Scene>) -> Card {
    let (settings, slopes) =
        (scene.settings(), if scene.model.is_ordinary() { scene.model.slopes() } else { Vec::new() });
    let (kind, switch) = Control::pick(settings, "Plot", key::PLOT, &[("", "Data"), ("added", "Added variable")]);
    let mut controls = Vec::from_iter((slopes.len() > 1).then(|| switch.spread()));
    if let Some(j) = scene.coefficient(key::TERM).filter(|_| kind == "added" && slopes.len() > 1) {
        let j = if slopes.contains(&j) { j } else { slopes[0] };
        controls.push(scene.coefficient_choice("Predictor", key::TERM, &slopes, j));
        let caption = format!(
            "What is left of each once the other predictors are taken out. The slope is the coefficient, {}.",
            display::optional(scene.model.fit.estimates[j])
        );
        let plot = added_variable(scene, j).map(|plot| Block::Plot(plot, Height::Tall));
        return Card::new(
            "picture",
            "",
            [Some(Block::Controls(controls)), plot, Some(Block::Aside(caption))].into_iter().flatten().collect(),
        );
    }
    let scatter = Scatter::new(scene);
    let [what, how] = scatter.controls();
    controls.extend(what);
    Card::new(
        "picture",
        "",
        vec![
            Block::Controls(controls),
            Block::Plot(scatter.plot(earlier), Height::Tall),
            Block::Controls(how),
            Block::Aside(scatter.caption()),
        ],
    )
}

/// Buttons that keep the model's fitted values or residuals as columns.
pub fn save_actions(scene: &Scene) -> Vec<Action> {
    let (document, model): (_, &Model) = (scene.subject.document, scene.model);
    // A saved column is made again by ordinary least squares whenever the edits are replayed.
    if !model.is_ordinary() {
        return Vec::new();
    }
    [("Save fitted values", "fitted", Saved::Fitted), ("Save residuals", "residual", Saved::Residuals)]
        .map(|(label, name, what)| {
            let mut filter = document.settings.get(key::FILTER).to_string();
            if let Errors::Clustered(column) = &scene.inference.errors {
                filter = format!(
                    "({}) & !is.na({})",
                    if filter.trim().is_empty() { "TRUE" } else { &filter },
                    crate::formula::quoted(column)
                );
            }
            let (name, excluded) = (model.table.free_name(name), document.excluded.clone());
            let choose = Change::set(key::COLUMN, &name);
            let save = Edit::Save { name, what, model: document.formula().into(), filter, excluded };
            Action::new(label, [Change::Edit(save), Change::Model(pinned(scene)), Change::tab(Tab::Data), choose])
        })
        .into()
}

/// The model's text, with a dot spelt out so that it does not take in the new column.
fn pinned(scene: &Scene) -> String {
    let text = scene.subject.document.formula();
    let has_dot = crate::formula::parse(text)
        .is_ok_and(|expr| !expr.find(&|part| part.node == crate::formula::Node::Keyword(".")).is_empty());
    if has_dot { scene.model.design.formula.to_string() } else { text.into() }
}

/// The cautions that the Fit tab shows once they are known.
pub async fn findings(scene: &Scene<'_>) -> Vec<Block> {
    let notice = |verdict: explain::Verdict| {
        let see = Action::new("See why", [Change::tab(Tab::Check), Change::set(key::FOCUS, verdict.topic.id())]);
        Block::Notice(Tone::Caution, format!("{} {}", strong(verdict.headline), verdict.detail), vec![see])
    };
    let found = explain::findings(&scene.inference, scene.time_order.as_deref()).await;
    super::method::two_values(scene)
        .into_iter()
        .chain(super::check::dated(scene.subject))
        .chain(found.into_iter().map(notice))
        .collect()
}

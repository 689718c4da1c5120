//! Linear restrictions, typed or built by click.

use super::decision::decision;
use crate::document::{Change, key};
use crate::explain;
use crate::model::Restrictions;
use crate::numeric::display::{self, number, optional};
use crate::numeric::{Tail, finite};
use crate::screen::{Problem, Scene};
use crate::view::{Action, Block, Card, Cell, Control, Grid, Input, Of, Row, Stat, What};

/// Pairs are offered among this many slopes.
const MOST_PAIRED: usize = 8;

/// A longer list of coefficients is no use in a box.
const MOST_JOINED: usize = 40;

/// Lists whose entries each add one restriction to those typed.
fn builders(scene: &Scene, typed: &str) -> Vec<Control> {
    let (model, slopes) = (scene.model, scene.model.slopes());
    let add = |label: String, text: String| {
        Action::new(label, [Change::set(key::TEST, if typed.is_empty() { text } else { format!("{typed}, {text}") })])
    };
    let list = |label: &str, options: Vec<Action>| {
        let options: Vec<Action> = std::iter::once(Action::new("Choose…", [])).chain(options).collect();
        (options.len() > 1).then(|| Control::list(label, options, 0))
    };
    let paired = &slopes[..slopes.len().min(MOST_PAIRED)];
    let pairs = |relation: fn(&str, &str) -> String| {
        let pairs = paired.iter().enumerate().flat_map(|(at, &a)| paired[at + 1..].iter().map(move |&b| (a, b)));
        pairs
            .map(|(a, b)| add(relation(model.label(a), model.label(b)), relation(&model.symbol(a), &model.symbol(b))))
            .collect()
    };
    let all_zero = |label: String, set: &[usize]| {
        add(label, set.iter().map(|&j| format!("{} = 0", model.symbol(j))).collect::<Vec<_>>().join(", "))
    };
    let term = |j: usize| model.column_of(j).map_or(0, |column| column.term);
    let overall = (2..=MOST_JOINED)
        .contains(&slopes.len())
        .then(|| all_zero("Every slope = 0: the overall F test".into(), &slopes));
    let whole_terms = slopes.chunk_by(|&a, &b| term(a) == term(b)).filter(|set| (2..=MOST_JOINED).contains(&set.len()));
    let zeros = overall
        .into_iter()
        .chain(whole_terms.map(|set| all_zero(format!("All of {} = 0", model.design.term_label(term(set[0]))), set)))
        .chain(model.fit.kept.iter().map(|&j| all_zero(format!("{} = 0", model.label(j)), &[j])))
        .collect();
    let lists = [
        list("Add: is zero", zeros),
        list("Add: are equal", pairs(|a, b| format!("{a} = {b}"))),
        list("Add: sum to one", pairs(|a, b| format!("{a} + {b} = 1"))),
    ];
    lists.into_iter().flatten().collect()
}

fn restricted_fit(scene: &Scene, restrictions: &Restrictions) -> Vec<Block> {
    let (model, (estimates, length)) = (scene.model, restrictions.fit(scene.model));
    let mut rows: Vec<Row> = model
        .fit
        .kept
        .iter()
        .map(|&j| {
            Row::new(model.label(j), [model.fit.estimates[j], estimates[j]].map(Cell::number))
                .why([What::Estimate.at(j), What::Restricted.of(Of::Restrictions, j)])
        })
        .collect();
    rows.push(
        Row::new("Residual sum of squares", [model.fit.anova().residual.0, finite(length * length)].map(Cell::number))
            .why([What::Residual.at(0), What::RestrictedResidual.of(Of::Restrictions, 0)]),
    );
    rows.push(
        Row::new("Residual df", [model.fit.df(), model.fit.df() + restrictions.0.len()].map(Cell::count))
            .why([What::ResidualDf.at(0), What::RestrictedDf.of(Of::Restrictions, 0)]),
    );
    vec![Grid::new("Restricted fit", ["Term", "Unrestricted", "Restricted"], rows).into()]
}

fn outcome(scene: &Scene, typed: &str) -> Result<Vec<Block>, Problem> {
    let (model, alpha) = (scene.model, scene.settings().alpha().unwrap_or(0.05));
    let restrictions = model
        .restrictions(typed)
        .map_err(|mistake| Problem::in_text(mistake, typed, |text| Change::set(key::TEST, text)))?;
    let mut blocks: Vec<Block> = restrictions
        .0
        .iter()
        .take(8)
        .map(|restriction| Block::Math(explain::restriction(model, restriction, "=")))
        .collect();
    blocks.extend((restrictions.0.len() > 8).then(|| Block::Aside(format!("and {} more", restrictions.0.len() - 8))));
    if let [only] = &restrictions.0[..] {
        let estimate = only.estimate(&scene.inference);
        let stats = [
            Stat::new("Left side", number(estimate.value), "The estimate of this combination of the coefficients"),
            Stat::new("Std. error", optional(estimate.se), ""),
            Stat::new(
                scene.inference.ratio_name(),
                optional(estimate.se.and_then(|se| finite((estimate.value - only.target) / se))),
                if scene.model.link().is_some() { "Its square is χ²" } else { "Its square is F" },
            ),
            Stat::new(format!("{} interval", scene.level()), Cell::interval(estimate.interval).text, ""),
        ];
        let figures = [What::Estimate, What::Se, What::T, What::Interval].map(|what| what.of(Of::Restriction, 0));
        blocks.push(Block::Stats(stats.into_iter().zip(figures).map(|(stat, figure)| stat.why(figure)).collect()));
    }
    let claim = if restrictions.0.len() == 1 {
        "the restriction is false"
    } else {
        "at least one of the restrictions is false"
    };
    match restrictions.test(&scene.inference) {
        Ok(test) => blocks.extend(test.distribution.into_iter().flat_map(|distribution| {
            decision(Of::Restrictions, test.statistic, distribution, Tail::Upper, alpha, claim)
        })),
        Err(because) => blocks.push(Block::alert(because.0)),
    }
    blocks.extend(scene.wald_remark().map(Block::Aside));
    blocks.extend(model.is_ordinary().then(|| {
        Block::folded(scene.settings(), "restricted", "The restricted fit", || restricted_fit(scene, &restrictions))
    }));
    Ok(blocks)
}

pub fn card(scene: &Scene) -> Card {
    let (model, typed) = (scene.model, scene.settings().get(key::TEST));
    let example = match model.slopes()[..] {
        [a, b, ..] => format!("{} = {}", model.symbol(a), model.symbol(b)),
        _ => format!("{} = 1", model.symbol(model.fit.estimates.len() - 1)),
    };
    let clear = Control::Button(Action::new("Clear", (!typed.is_empty()).then(|| Change::set(key::TEST, ""))));
    let symbols = model
        .fit
        .kept
        .iter()
        .take(12)
        .map(|&j| format!("{} {}", crate::view::strong(model.symbol(j)), display::shortened(model.label(j), 30)));
    let mut blocks = vec![
        Block::Controls(vec![
            Control::setting(
                scene.settings(),
                "Restrictions (H₀), separated by commas",
                key::TEST,
                example,
                Input::Code,
            ),
            clear,
        ]),
        Block::Aside(format!(
            "{}{}.",
            scene.settings().hint("Use the terms’ names, or: "),
            symbols.collect::<Vec<_>>().join(", ")
        )),
        Block::Controls(builders(scene, typed.trim())),
    ];
    if !typed.trim().is_empty() {
        blocks.extend(outcome(scene, typed).unwrap_or_else(|problem| vec![problem.into()]));
    }
    Card::new("restrictions", "Restrictions", blocks)
}

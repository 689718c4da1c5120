//! Prose, mathematics and labelled figures.

use leastwise::view::{Math, Stat, Token, runs};
use leptos::math::{self, mi, mn, mo, msub, mtext};
use leptos::prelude::*;

pub fn prose(text: &str) -> AnyView {
    let run = |(run, strong): (&str, bool)| {
        if strong { view! { <strong>{run.to_string()}</strong> }.into_any() } else { run.to_string().into_any() }
    };
    runs(text).map(run).collect_view().into_any()
}

fn token(token: &Token) -> AnyView {
    let name = |text: String| mi().attr("mathvariant", "normal").child(text);
    match token.clone() {
        Token::Word(text) => mtext().child(text).into_any(),
        Token::Name(text) => name(text).into_any(),
        Token::Number(text) => mn().attr("class", "given").child(text).into_any(),
        Token::Estimate(text) => mn().attr("class", "estimate").child(text).into_any(),
        Token::Operator(text) => mo().attr("lspace", "0").attr("rspace", "0").child(text).into_any(),
        Token::Subscript(base, below) => msub().child((name(base), mtext().child(below))).into_any(),
    }
}

/// Browsers do not break lines inside MathML, so each operator starts a new element.
pub fn math(math: &Math) -> AnyView {
    let pieces = math
        .tokens
        .chunk_by(|before, next| !matches!(next, Token::Operator(_)) || matches!(before, Token::Operator(_)));
    let pieces = pieces.map(|piece| math::math().child(piece.iter().map(token).collect_view())).collect_view();
    view! { <div class=if math.lead { "math lead" } else { "math" }>{pieces}</div> }.into_any()
}

pub fn stats(stats: &[Stat]) -> AnyView {
    let stat = |Stat { label, value, hint }| view! { <div title=hint><dt>{label}</dt> <dd>{value}</dd></div> };
    view! { <dl class="stats">{stats.iter().cloned().map(stat).collect_view()}</dl> }.into_any()
}

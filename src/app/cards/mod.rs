//! Cards and their blocks as elements.

mod controls;
mod figures;
mod grid;
mod live;
mod menu;
mod sheet;
mod text;

pub use controls::action_button;
pub use figures::unmark;
pub use live::Waiting;
pub use menu::save_menu;

use crate::plot::figure;
use crate::reactive::{List, each, inside};
use crate::session::use_session;
use leastwise::document::{Change, key};
use leastwise::view::{Action, Block, Card, Height, Tone, Width};
use leptos::prelude::*;
use text::prose;

fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Calm => "calm",
        Tone::Caution => "caution",
        Tone::Neutral => "neutral",
    }
}

fn notice(class: &str, text: &str, actions: &[Action]) -> AnyView {
    let buttons = actions.iter().cloned().map(action_button).collect_view();
    view! { <div class=format!("notice {class}")><p role=(class == "alert").then_some("alert")>{prose(text)}</p> {buttons}</div> }.into_any()
}

/// A block that holds no state of its own, and so is simply made again when it changes.
fn plain(block: &Block) -> AnyView {
    match block {
        Block::Text(text) => view! { <p>{prose(text)}</p> }.into_any(),
        Block::Aside(text) => view! { <p class="aside">{prose(text)}</p> }.into_any(),
        Block::Title(text) | Block::Heading(text) => {
            view! { <h3 class=matches!(block, Block::Title(_)).then_some("title")>{text.clone()}</h3> }.into_any()
        }
        Block::Notice(tone, text, actions) => notice(tone_class(*tone), text, actions),
        Block::Alert(text, actions) => notice("alert", text, actions),
        Block::Code(text) => view! { <pre tabindex="0">{text.clone()}</pre> }.into_any(),
        Block::Markup(html) => text::markup(html),
        Block::Live(document) => live::live((**document).clone()),
        Block::Math(math) => text::math(math),
        Block::Stats(stats) => text::stats(stats),
        _ => unreachable!("blocks with state have views of their own"),
    }
}

/// The blocks of a fold or of a matrix.
fn content(block: Memo<Block>) -> AnyView {
    blocks(List::within(block, |block| match block {
        Block::Fold(_, _, Some(blocks)) | Block::Matrix(_, blocks) => blocks,
        _ => &[],
    }))
}

fn columns(block: Memo<Block>) -> AnyView {
    let columns = List::within(block, |block| if let Block::Columns(columns) = block { columns } else { &[] });
    let column = |own| view! { <div class="stack">{blocks(List::within(own, Vec::as_slice))}</div> }.into_any();
    view! { <div class="columns">{each(columns, |_| String::new(), column)}</div> }.into_any()
}

fn fold(block: Memo<Block>) -> AnyView {
    let session = use_session();
    let head = inside!(block, Block::Fold(title, id, content) => (title.clone(), id.clone(), content.is_some()));
    let toggle = move |_| session.change([Change::Fold(head.get().1, !head.get().2)]);
    view! {
        <div class="fold">
            <button aria-expanded=move || head.get().2.to_string() on:click=toggle>{move || head.get().0}</button>
            {content(block)}
        </div>
    }
    .into_any()
}

fn answer(block: Memo<Block>) -> AnyView {
    let (session, action) = (use_session(), inside!(block, Block::Answer(action, _) => action.clone()));
    let feedback = inside!(block, Block::Answer(_, feedback) => feedback.clone());
    let notice = move || {
        feedback
            .get()
            .map(|(tone, html)| view! { <div class=format!("notice {}", tone_class(tone))>{text::markup(&html)}</div> })
    };
    view! {
        <div class="answer">
            <button inner_html=move || action.get().label disabled=move || action.read().changes.is_empty() && feedback.read().is_none()
                on:click=move |_| session.change(action.get().changes)></button>
            <div aria-live="polite">{notice}</div>
        </div>
    }.into_any()
}

fn thumbnail(block: Memo<Block>) -> AnyView {
    let (session, action) = (use_session(), inside!(block, Block::Thumbnail(_, action) => action.clone()));
    let label = move || action.get().label;
    view! {
        <button class="thumbnail" aria-label=label title=label on:click=move |_| session.change(action.get().changes)>
            {figure(inside!(block, Block::Thumbnail(plot, _) => plot.clone()), None)}
        </button>
    }
    .into_any()
}

fn block(block: Memo<Block>) -> AnyView {
    match *block.read() {
        Block::Plot(_, height) => figure(inside!(block, Block::Plot(plot, _) => plot.clone()), Some(height)),
        Block::Grid(_) => grid::grid(block),
        Block::Thumbnail(..) => thumbnail(block),
        Block::Controls(_) => {
            controls::controls(List::within(block, |block| if let Block::Controls(own) = block { own } else { &[] }))
        }
        Block::Sheet(_) => sheet::sheet(inside!(block, Block::Sheet(sheet) => sheet.clone())),
        Block::Fold(..) => fold(block),
        Block::Answer(..) => answer(block),
        Block::Columns(_) => columns(block),
        Block::Matrix(side, _) => {
            view! { <div class="matrix" style=format!("--side: {side}")>{content(block)}</div> }.into_any()
        }
        _ => (move || block.with(|block| untrack(|| plain(block)))).into_any(),
    }
}

/// Blocks with the same key can share an element.
fn block_key(block: &Block) -> String {
    match block {
        Block::Plot(_, Height::Short) => "short plot".into(),
        Block::Plot(_, Height::Tall) => "tall plot".into(),
        Block::Grid(grid) => format!("table {}", grid.name),
        Block::Matrix(side, _) => format!("matrix {side}"),
        Block::Fold(_, id, _) => format!("fold {id}"),
        other => format!("{:?}", std::mem::discriminant(other)),
    }
}

pub fn blocks(blocks: List<Block>) -> AnyView {
    each(blocks, block_key, block)
}

fn reveal(card: &web_sys::Element, is_embedded: bool) {
    // The browser's own way would scroll the course page around the frame too.
    if is_embedded {
        window().scroll_by_with_x_and_y(0.0, card.get_bounding_client_rect().top() - 8.0);
    } else {
        card.scroll_into_view();
    }
}

fn card(card: Memo<Card>) -> AnyView {
    let (session, id, node) = (use_session(), card.read().id.clone(), NodeRef::<leptos::html::Section>::new());
    let is_embedded = expect_context::<crate::look::Look>().is_embedded;
    let is_focus = Memo::new(move |_| session.page.read().document.settings.get(key::FOCUS) == card.read().id);
    Effect::new(move |_| {
        node.get().filter(|_| is_focus.get()).map(|card| request_animation_frame(move || reveal(&card, is_embedded)))
    });
    let class = move || match card.read().width {
        Width::Half => "card",
        Width::Full => "card full",
        Width::Quarter => "card quarter",
        Width::Major => "card major",
        Width::Minor => "card minor",
    };
    let heading = move || {
        let Card { title, badge, .. } = &*card.read();
        let badge =
            badge.clone().map(|(tone, text)| view! { <span class=format!("badge {}", tone_class(tone))>{text}</span> });
        (!title.is_empty()).then(|| view! { <header><h2>{title.clone()}</h2> {badge}</header> })
    };
    // Text that grows or shrinks must not move a plot under the finger that is dragging it.
    let frozen = move || {
        session.dragging.get().then(|| {
            format!("height: {}px; overflow: hidden", node.get_untracked().map_or(0, |card| card.offset_height()))
        })
    };
    // On a wide screen the findings stand under the result. On a narrow one they follow the plot, and so never push it.
    let findings = (id == "picture" && card.read().width == Width::Minor).then(|| view! { <div class="stack findings major" class:waiting=move || session.dragging.get()>{blocks(List::within(session.findings, Vec::as_slice))}</div> });
    let content = blocks(List::within(card, |card| &card.blocks));
    view! { <section class=class style=frozen data-card=id node_ref=node>{heading} {content}</section> {findings} }
        .into_any()
}

/// The session's cards.
pub fn cards() -> AnyView {
    let session = use_session();
    view! { <div class="cards" inert=move || session.stale.get()>{each(List::within(session.cards, Vec::as_slice), |card| card.id.clone(), card)}</div> }.into_any()
}

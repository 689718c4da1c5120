//! A plot on the page: a canvas, with titles and a legend in HTML, and marks for the rows in focus.

mod canvas;
mod gestures;

use crate::browser::size_of;
use crate::look::Look;
use crate::session::{Session, use_session};
use gestures::Gestures;
use leastwise::plot::{Axis, Frame, Handle, Ink, Mark, Plot, Stroke};
use leastwise::view::{Export, Height};
use leptos::prelude::*;

const KEYS: &str = "Arrow keys choose a point, Shift with an arrow moves it, Delete excludes it, and Enter adds one.";

fn legend(plot: &Plot) -> AnyView {
    let entry = |(label, ink, stroke): &(String, Ink, Option<Stroke>)| {
        let shape = match (ink, stroke) {
            (_, Some(Stroke::Dashed)) => "dashed",
            (_, Some(_)) => "solid",
            (Ink::Group(group), None) => ["circle", "triangle", "square", "diamond"][usize::from(group % 4)],
            _ => "circle",
        };
        view! { <li><i class=shape style=format!("color: var(--ink-{})", ink.index())></i> {label.clone()}</li> }
    };
    plot.legend.iter().map(entry).collect_view().into_any()
}

/// Axes hold still during a drag, and afterwards for as long as they still suit the plot.
fn steady_axes(session: Session, plot: Memo<Plot>) -> Memo<(Axis, Axis)> {
    Memo::new(move |old: Option<&(Axis, Axis)>| {
        let (plot, dragging) = (plot.read(), session.dragging.get());
        let steady = |old: Option<&Axis>, new: &Axis| {
            old.filter(|old| dragging || old.can_stand_for(new)).unwrap_or(new).clone()
        };
        (steady(old.map(|old| &old.0), &plot.x), steady(old.map(|old| &old.1), &plot.y))
    })
}

/// Rings on the selected rows, and the name of the row under the pointer here or anywhere else.
fn row_marks(session: Session, plot: Memo<Plot>, frame: Memo<Frame>) -> AnyView {
    let rings = move || {
        let selected = session.selected.read();
        if selected.is_empty() {
            return String::new();
        }
        let (frame, plot, radius) = (frame.read(), plot.read(), if selected.len() > 30 { 5 } else { 8 });
        let marked =
            frame.rows(&plot).filter(|(row, _, pixel)| selected.binary_search(row).is_ok() && frame.holds(*pixel));
        marked.map(|(_, _, (x, y))| format!("M{x:.1} {y:.1}m0 {radius}a{radius} {radius} 0 1 1 .01 0z")).collect()
    };
    let tag = move || {
        let row = session.hovered.get()?;
        let (frame, plot) = (frame.read(), plot.read());
        let (_, _, (x, y)) = frame.rows(&plot).find(|point| point.0 == row && frame.holds(point.2))?;
        let class = if x > 0.6 * frame.size.0 { "tag flipped" } else { "tag" };
        Some(
            view! { <div class=class style=format!("left: {x}px; top: {y}px")><span>{session.row_name(row)}</span></div> },
        )
    };
    view! { <svg aria-hidden="true"><path class="rings" d=rings /></svg> {tag} }.into_any()
}

/// With no height it is a thumbnail: just the picture.
pub fn figure(plot: Signal<Plot>, height: Option<Height>) -> AnyView {
    let (session, look, plot) = (use_session(), expect_context::<Look>(), Memo::new(move |_| plot.get()));
    let (surface, canvas) = (NodeRef::new(), NodeRef::<leptos::html::Canvas>::new());
    let (size, axes) = (size_of(surface), steady_axes(session, plot));
    let frame = Memo::new(move |_| {
        let ((x, y), size) = (axes.get(), size.get());
        let font = match size.0 {
            _ if height.is_none() => 8.0,
            width if look.presenting.get() || document().fullscreen_element().is_some() => {
                (13.0 + width / 90.0).min(30.0)
            }
            width => (9.5 + width / 150.0).clamp(12.0, 15.0),
        };
        Frame::new(x, y, size, font.round())
    });
    let paint = move || {
        let canvas = canvas.try_get_untracked()?.filter(|_| size.get_untracked().0 > 0.0)?;
        let plot = plot.read_untracked();
        let bare = look
            .covered
            .get_untracked()
            .then(|| Plot { marks: plot.points().cloned().map(Mark::Points).collect(), ..Plot::default() });
        canvas::paint(&canvas, bare.as_ref().unwrap_or(&plot), &frame.read_untracked(), &look.palette.read_untracked())
    };
    // A new size is painted at once, since this frame is already being laid out. Anything else waits for the next.
    let is_due = StoredValue::new(false);
    Effect::new(move |painted_size: Option<(f64, f64)>| {
        look.sharpness.track();
        look.covered.track();
        _ = (plot.read(), frame.read(), look.palette.read());
        if painted_size != Some(size.get()) {
            paint();
        } else if !std::mem::replace(&mut *is_due.write_value(), true) {
            request_animation_frame(move || {
                _ = is_due.try_update_value(|is_due| *is_due = false).and_then(|()| paint())
            });
        }
        size.get()
    });
    let Some(height) = height else {
        return view! { <div class="surface" node_ref=surface><canvas node_ref=canvas></canvas></div> }.into_any();
    };

    let gestures = Gestures::new(session, plot, frame, surface);
    let class = match height {
        Height::Short => "plot short",
        Height::Usual => "plot",
        Height::Tall => "plot tall",
    };
    let save = Callback::new(move |at: usize| {
        let (x, y) = axes.get();
        session.export(Export::Svg(Box::new(Plot { x, y, ..plot.get() })), at == 0);
    });
    let keys = move || match &*plot.read() {
        Plot { handle: Handle::Points { .. }, .. } => Some(KEYS),
        Plot { handle: Handle::Knobs(_), .. } => None,
        Plot { handle: Handle::Turn(..), .. } => Some("Arrow keys turn it."),
        plot => plot.points().next().map(|_| "Arrow keys choose a point, and Delete excludes it."),
    };
    view! {
        <figure class=class>
            <ul class="legend">{move || plot.with(legend)}</ul>
            <div class="y-title">{move || plot.read().y.title.clone()}</div>
            <div class="surface" node_ref=surface role="img" aria-label=move || plot.read().description.clone()
                tabindex=move || keys().map(|_| 0) data-keys=keys data-cursor=move || gestures.cursor()
                on:pointerdown=move |event| gestures.press(&event) on:pointermove=move |event| gestures.slide(&event)
                on:pointerup=move |event| gestures.lift(Some(&event)) on:pointercancel=move |_| gestures.lift(None)
                on:pointerleave=move |_| session.hovered.set(None) on:touchstart=move |event| gestures.hold_page(&event)
                on:dblclick=move |event| gestures.double_click(&event) on:keydown=move |event| gestures.key(&event)>
                <canvas node_ref=canvas></canvas>
                {row_marks(session, plot, frame)}
                <div class="brush" style=move || gestures.brush()></div>
            </div>
            <div class="x-title">{move || plot.read().x.title.clone()}</div>
            {crate::cards::save_menu("plot", &["PNG", "SVG"], save)}
        </figure>
    }
    .into_any()
}

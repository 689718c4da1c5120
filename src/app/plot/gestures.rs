//! What the pointer and the keys do on a plot: name, select, move, add and exclude points, or turn a scene.

use crate::session::Session;
use leastwise::data::RowId;
use leastwise::document::{Change, Edit, key};
use leastwise::numeric::sample;
use leastwise::plot::{Frame, Handle, Knob, Plot, Point};
use leptos::prelude::*;
use web_sys::{Event, KeyboardEvent, MouseEvent, PointerEvent};

/// Pixels that a press may wander and still be a click.
const SLACK: f64 = 3.0;
/// Pixels that an arrow key moves a point.
const NUDGE: f64 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    /// A row, and where its point was.
    Point(RowId, Point),
    /// The angles that the scene had.
    Scene(f64, f64),
    /// Which of the plot's knobs.
    Knob(usize),
    Space,
}

#[derive(Clone, Copy, PartialEq)]
struct Press {
    grip: Grip,
    from: Point,
    /// None while it may still be a click.
    to: Option<Point>,
}

#[derive(Clone, Copy)]
pub struct Gestures {
    session: Session,
    plot: Memo<Plot>,
    frame: Memo<Frame>,
    surface: NodeRef<leptos::html::Div>,
    press: RwSignal<Option<Press>>,
}

fn turned((around, above): (f64, f64), (right, down): Point) -> Change {
    Change::set(
        key::TURN,
        format!("{:.0},{:.0}", (around + right / 2.0).rem_euclid(360.0), (above + down / 2.0).clamp(-89.0, 89.0)),
    )
}

impl Gestures {
    pub fn new(session: Session, plot: Memo<Plot>, frame: Memo<Frame>, surface: NodeRef<leptos::html::Div>) -> Self {
        let press = RwSignal::new(None::<Press>);
        // A drag can end its own plot, as when it leaves no model to draw.
        on_cleanup(move || {
            if press.try_get_untracked().flatten().is_some() && session.dragging.try_get_untracked() == Some(true) {
                request_animation_frame(move || session.release());
            }
        });
        Self { session, plot, frame, surface, press }
    }

    fn pixel(self, event: &MouseEvent) -> Point {
        let corner = self
            .surface
            .get()
            .map(|surface| surface.get_bounding_client_rect())
            .map_or((0.0, 0.0), |bounds| (bounds.left(), bounds.top()));
        (f64::from(event.client_x()) - corner.0, f64::from(event.client_y()) - corner.1)
    }

    fn has_rows(self) -> bool {
        !matches!(self.plot.read().handle, Handle::Knobs(_))
    }

    fn nearest(self, pixel: Point, reach: f64) -> Option<(RowId, Point, Point)> {
        self.has_rows().then(|| self.frame.read().nearest(&self.plot.read(), pixel, reach))?
    }

    pub fn cursor(self) -> &'static str {
        match (&self.plot.read().handle, self.session.hovered.get()) {
            (Handle::Turn(..), _) | (Handle::Points { .. }, Some(_)) => "grab",
            (Handle::Knobs(knobs), _) if !knobs.is_empty() => "grab",
            (_, Some(_)) => "pointer",
            _ => "",
        }
    }

    /// The cells that put a point at a pixel, along the axes that are asked for and can move.
    fn cells(self, pixel: Point, (across, up): (bool, bool)) -> Option<Vec<(String, f64)>> {
        let Handle::Points { x, y, .. } = self.plot.read().handle.clone() else { return None };
        let place = self.frame.read().to_values(pixel);
        let cells = [
            x.filter(|_| across).map(|name| (name, place.0)),
            y.filter(|_| up).map(|(name, inverse)| (name, inverse.apply(place.1))),
        ];
        Some(cells.into_iter().flatten().collect::<Vec<_>>())
            .filter(|cells| !cells.is_empty() && cells.iter().all(|cell| cell.1.is_finite()))
    }

    fn add_point(self, pixel: Point) {
        let Handle::Points { rest: Some(mut cells), .. } = self.plot.read().handle.clone() else { return };
        if let Some(placed) = self.cells(pixel, (true, true)) {
            cells.retain(|cell| placed.iter().all(|own| own.0 != cell.0));
            self.session.change([Change::Edit(Edit::AddPoint([cells, placed].concat()))]);
        }
    }

    pub fn press(self, event: &PointerEvent) {
        if event.button() != 0 || !event.is_primary() {
            return;
        }
        let (from, is_touch) = (self.pixel(event), event.pointer_type() == "touch");
        let grip = match (self.plot.read().handle.clone(), self.nearest(from, if is_touch { 22.0 } else { 10.0 })) {
            (Handle::Turn(around, above), _) => Grip::Scene(around, above),
            (Handle::Knobs(knobs), _) => {
                let is_near = |knob: &Knob| {
                    let (x, y) = self.frame.read().to_pixels(knob.place);
                    (x - from.0).hypot(y - from.1) < 28.0
                };
                knobs.iter().position(is_near).map_or(Grip::Space, Grip::Knob)
            }
            (_, Some((row, _, pixel))) => Grip::Point(row, pixel),
            _ => Grip::Space,
        };
        self.surface.get().map(|surface| surface.set_pointer_capture(event.pointer_id()));
        self.press.set(Some(Press { grip, from, to: None }));
    }

    /// A finger that holds something movable must not scroll the page. Anywhere else it may.
    pub fn hold_page(self, event: &Event) {
        if self.press.get().is_some_and(|press| press.grip != Grip::Space) && self.plot.read().handle != Handle::None {
            event.prevent_default();
        }
    }

    pub fn slide(self, event: &PointerEvent) {
        let (session, to) = (self.session, self.pixel(event));
        let Some(press) = self.press.get() else {
            let row = self.nearest(to, 10.0).map(|point| point.0);
            return session.hovered.maybe_update(|hovered| std::mem::replace(hovered, row) != row);
        };
        let moved = (to.0 - press.from.0, to.1 - press.from.1);
        if press.to.is_none() && moved.0.hypot(moved.1) < SLACK {
            return;
        }
        self.press.set(Some(Press { to: Some(to), ..press }));
        match press.grip {
            Grip::Scene(around, above) => session.change([turned((around, above), moved)]),
            Grip::Knob(at) => {
                let Handle::Knobs(knobs) = self.plot.read().handle.clone() else { return };
                let (place, document) = (self.frame.read().to_values(to), session.document.get());
                let changes = knobs[at]
                    .settings(place)
                    .map(|(key, value)| Change::set(key, leastwise::numeric::display::plain(value)));
                session.go(document.with(changes), Some("knob"));
            }
            Grip::Point(row, was) if !event.shift_key() => {
                let Some(cells) = self.cells((was.0 + moved.0, was.1 + moved.1), (true, true)) else { return };
                if !session.dragging.get() {
                    session.history.write().end_gesture();
                    session.dragging.set(true);
                }
                session.adjust("drag", Change::Edit(Edit::Move { row, cells }));
            }
            _ => {}
        }
    }

    /// The corners of the box being drawn around points. Merged points stand for rows that a box could not name.
    fn boxed(self) -> Option<[Point; 2]> {
        let Press { grip, from, to } = self.press.get()?;
        let can_box = self
            .plot
            .with(|plot| plot.points().next().is_some() && plot.points().all(|points| points.counts.is_empty()));
        let to = to.filter(|_| {
            can_box && self.has_rows() && !matches!(grip, Grip::Scene(..)) && !self.session.dragging.get()
        })?;
        Some([(from.0.min(to.0), from.1.min(to.1)), (from.0.max(to.0), from.1.max(to.1))])
    }

    pub fn brush(self) -> String {
        let style = |[(left, top), (right, bottom)]: [Point; 2]| {
            format!("left: {left}px; top: {top}px; width: {}px; height: {}px", right - left, bottom - top)
        };
        self.boxed().map_or("display: none".into(), style)
    }

    /// With no event, the browser took the gesture over.
    pub fn lift(self, event: Option<&PointerEvent>) {
        let (session, boxed, Some(press)) = (self.session, self.boxed(), self.press.get()) else { return };
        self.press.set(None);
        match (event.map(|event| event.shift_key()), boxed, press) {
            _ if session.dragging.get() => session.release(),
            (Some(extend), Some([(left, top), (right, bottom)]), _) => {
                let mut rows = if extend { session.selected.get() } else { Vec::new() };
                let inside = |(x, y): Point| (left..=right).contains(&x) && (top..=bottom).contains(&y);
                rows.extend(
                    self.frame.read().rows(&self.plot.read()).filter(|point| inside(point.2)).map(|point| point.0),
                );
                session.select(rows);
            }
            (Some(extend), _, Press { grip: Grip::Point(row, _), to: None, .. }) => session.pick(row, extend),
            (Some(false), _, Press { to: None, .. }) => session.select(Vec::new()),
            _ => {}
        }
    }

    /// On a point it excludes or includes that point; anywhere else it adds one.
    pub fn double_click(self, event: &MouseEvent) {
        let pixel = self.pixel(event);
        match self.nearest(pixel, 7.0) {
            Some((row, ..)) => {
                self.session.select(vec![row]);
                self.session.toggle_exclusion();
            }
            None if self.frame.read().holds(pixel) => self.add_point(pixel),
            None => {}
        }
    }

    pub fn key(self, event: &KeyboardEvent) {
        let session = self.session;
        let step = match event.key().as_str() {
            "ArrowLeft" => (-NUDGE, 0.0),
            "ArrowRight" => (NUDGE, 0.0),
            "ArrowUp" => (0.0, -NUDGE),
            "ArrowDown" => (0.0, NUDGE),
            "Delete" | "Backspace" => return session.toggle_exclusion(),
            "Enter" => return self.add_point(self.frame.with(|frame| (frame.size.0 / 2.0, frame.size.1 / 2.0))),
            _ => return,
        };
        event.prevent_default();
        if let Handle::Turn(around, above) = self.plot.with(|plot| plot.handle.clone()) {
            return session.change([turned((around, above), (2.0 * step.0, 2.0 * step.1))]);
        }
        // The points in the order that this arrow meets them.
        let mut points: Vec<_> = self.frame.read().rows(&self.plot.read()).collect();
        points = sample::order(points.iter().map(|(_, _, (x, y))| if step.0 == 0.0 { *y } else { *x }))
            .into_iter()
            .map(|at| points[at])
            .collect();
        if step.0 + step.1 < 0.0 {
            points.reverse();
        }
        match points.iter().position(|point| session.is_selected(point.0)) {
            Some(at) if event.shift_key() => {
                let (row, _, (x, y)) = points[at];
                let cells = self.cells((x + step.0, y + step.1), (step.0 != 0.0, step.1 != 0.0));
                cells
                    .into_iter()
                    .for_each(|cells| session.adjust(&format!("nudge {row}"), Change::Edit(Edit::Move { row, cells })));
            }
            at => {
                let next = points.get(at.map_or(0, |at| at + 1)).or(points.last()).map(|point| point.0);
                session.hovered.set(next);
                session.select(Vec::from_iter(next));
            }
        }
    }
}

//! Marks to plotters' shapes.

use super::frame::text_width;
use super::{Frame, Ink, MAX_GROUPS, Mark, Plot, Point, Points, Scale, Stroke, clip};
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{BackendCoord, DrawingErrorKind};
use std::borrow::Borrow;
use std::cell::RefCell;

/// plotters' coordinates are integers, so the surface has this many units to a pixel.
pub const FINE: f64 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Palette {
    /// Data, model, residual, strong and muted, then the groups.
    pub inks: [[u8; 3]; 5 + MAX_GROUPS],
    pub grid: [u8; 3],
    pub paper: [u8; 3],
    pub font: String,
    /// What the backend's text must be multiplied by to come out at its size.
    pub text_scale: f64,
}

impl Palette {
    /// From six hex digits.
    pub fn colour(hex: &str) -> [u8; 3] {
        let [_, red, green, blue] =
            u32::from_str_radix(hex.trim().trim_start_matches('#'), 16).unwrap_or(0).to_be_bytes();
        [red, green, blue]
    }

    /// `colour` looks up one of the style sheet's by name.
    pub fn of(colour: impl Fn(&str) -> [u8; 3], font: String, text_scale: f64) -> Self {
        Self {
            inks: std::array::from_fn(|at| colour(&format!("ink-{at}"))),
            grid: colour("text"),
            paper: colour("paper"),
            font,
            text_scale,
        }
    }
}

impl Ink {
    pub fn index(self) -> usize {
        match self {
            Self::Data => 0,
            Self::Model => 1,
            Self::Residual => 2,
            Self::Strong => 3,
            Self::Muted => 4,
            Self::Group(group) => 5 + usize::from(group) % MAX_GROUPS,
        }
    }
}

impl Points {
    pub fn ink(&self, at: usize) -> Ink {
        self.groups.get(at).map_or(Ink::Data, |&group| Ink::Group(group))
    }
}

fn colour([red, green, blue]: [u8; 3]) -> RGBColor {
    RGBColor(red, green, blue)
}

fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

struct Painter<'a, B: DrawingBackend> {
    backend: RefCell<B>,
    frame: &'a Frame,
    palette: &'a Palette,
    /// The middle and half size of each label drawn so far, and the pixels of the points.
    labels: Vec<[Point; 2]>,
    dots: Vec<Point>,
}

type Drawn<B> = Result<(), DrawingErrorKind<<B as DrawingBackend>::ErrorType>>;

/// Draws all but dense points, which [`super::rasterize`] paints underneath.
pub fn draw<B: DrawingBackend>(backend: B, plot: &Plot, frame: &Frame, palette: &Palette) -> Drawn<B> {
    let dots = plot
        .points()
        .filter(|points| !points.is_dense())
        .flat_map(|points| &points.places)
        .map(|&place| frame.to_pixels(place))
        .collect();
    let mut painter = Painter { backend: backend.into(), frame, palette, labels: Vec::new(), dots };
    painter.axes()?;
    plot.marks.iter().try_for_each(|mark| painter.mark(mark))?;
    painter.backend.into_inner().present()
}

impl<B: DrawingBackend> Painter<'_, B> {
    /// Straight to the backend: a drawing area would clamp the fine coordinates to its size in pixels.
    fn put<'e, E: Drawable<B>>(&self, element: &'e E) -> Drawn<B>
    where
        &'e E: PointCollection<'e, BackendCoord>,
    {
        let (points, (width, height)) =
            (element.point_iter().into_iter().map(|point| *point.borrow()), fine(self.frame.size));
        element.draw(points, &mut self.backend.borrow_mut(), (width as u32, height as u32))
    }

    fn ink(&self, ink: Ink) -> RGBColor {
        colour(self.palette.inks[ink.index()])
    }

    fn width(&self, pixels: f64) -> u32 {
        (pixels * self.frame.font / 13.0 * FINE) as u32
    }

    fn text(&self, text: &str, at: Point, ink: Ink, across: HPos) -> Drawn<B> {
        let font = (self.palette.font.as_str(), self.frame.font * FINE * self.palette.text_scale).into_font();
        self.put(&Text::new(text, fine(at), font.color(&self.ink(ink)).pos(Pos::new(across, VPos::Center))))
    }

    fn axes(&self) -> Drawn<B> {
        let (frame, [(left, _), (right, bottom)]) = (self.frame, self.frame.corners);
        let rule = |from: Point, to: Point, colour: RGBAColor| {
            self.put(&PathElement::new([fine(from), fine(to)], colour.stroke_width(FINE as u32)))
        };
        for (value, label) in &frame.y_ticks {
            let y = frame.to_pixels((0.0, *value)).1.floor() + 0.5;
            rule((left, y), (right, y), colour(self.palette.grid).mix(0.1))?;
            self.text(label, (left - 0.5 * frame.font, y), Ink::Muted, HPos::Right)?;
        }
        let (base, line) = (bottom.floor() + 0.5, colour(self.palette.grid).mix(0.35));
        if frame.x.scale != Scale::Hidden {
            rule((left, base), (right, base), line)?;
        }
        for (value, label) in &frame.x_ticks {
            let (x, half) = (frame.to_pixels((*value, 0.0)).0.floor() + 0.5, text_width(label, frame.font) / 2.0);
            rule((x, base), (x, base + 4.0), line)?;
            self.text(
                label,
                (x.min(frame.size.0 - half).max(half), base + 1.15 * frame.font),
                Ink::Muted,
                HPos::Center,
            )?;
        }
        Ok(())
    }

    fn pixels(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.frame.to_pixels(point)).collect()
    }

    fn line(&self, pixels: &[Point], colour: RGBAColor, stroke: Stroke) -> Drawn<B> {
        clip::line(pixels, self.frame.corners).into_iter().try_for_each(|run| {
            let run: Vec<_> = run.into_iter().map(fine).collect();
            match stroke {
                Stroke::Thin => self.put(&PathElement::new(run, colour.stroke_width(self.width(1.2)))),
                Stroke::Bold => self.put(&PathElement::new(run, colour.stroke_width(self.width(2.6)))),
                Stroke::Dashed => self.put(&DashedPathElement::new(
                    run,
                    self.width(6.0),
                    self.width(4.5),
                    colour.stroke_width(self.width(1.6)),
                )),
            }
        })
    }

    fn fill(&self, pixels: &[Point], colour: RGBAColor) -> Drawn<B> {
        let outline: Vec<_> = clip::polygon(pixels, self.frame.corners).into_iter().map(fine).collect();
        self.put(&Polygon::new(outline, colour.filled()))
    }

    fn rectangle(&self, [(x0, y0), (x1, y1)]: [Point; 2], ink: Ink, opacity: f64) -> Drawn<B> {
        let outline = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)];
        self.fill(&outline, self.ink(ink).mix(opacity))?;
        self.line(&outline, self.ink(ink).mix(0.7), Stroke::Thin)
    }

    /// A circle, triangle, square or diamond.
    fn symbol(&self, (x, y): Point, radius: f64, shape: u8, style: ShapeStyle) -> Drawn<B> {
        let (corners, turn, stretch) = match shape % 4 {
            0 => return self.put(&Circle::new(fine((x, y)), (radius * FINE) as i32, style)),
            1 => (3, 0.0, 1.35),
            2 => (4, 0.5, 1.25),
            _ => (4, 0.0, 1.3),
        };
        let corner = |i: u8| ((f64::from(i) + turn) * std::f64::consts::TAU / f64::from(corners)).sin_cos();
        let outline: Vec<_> = (0..corners)
            .map(corner)
            .map(|(sin, cos)| fine((x + stretch * radius * sin, y - stretch * radius * cos)))
            .collect();
        self.put(&Polygon::new(outline, style))
    }

    fn points(&self, points: &Points) -> Drawn<B> {
        let (radius, few) = (points.radius(self.frame.font), points.rows.len() <= 120);
        for (at, pixel) in
            self.pixels(&points.places).into_iter().enumerate().filter(|(_, pixel)| self.frame.holds(*pixel))
        {
            if points.excluded {
                let arm = 0.3 * self.frame.font;
                for slant in [arm, -arm] {
                    self.line(
                        &[(pixel.0 - arm, pixel.1 - slant), (pixel.0 + arm, pixel.1 + slant)],
                        self.ink(Ink::Muted).into(),
                        Stroke::Bold,
                    )?;
                }
                continue;
            }
            let shape = points.groups.get(at).copied().unwrap_or(0);
            if few {
                self.symbol(pixel, radius + 1.0, shape, colour(self.palette.paper).filled())?;
            }
            self.symbol(pixel, radius, shape, self.ink(points.ink(at)).mix(if few { 1.0 } else { 0.55 }).filled())?;
        }
        Ok(())
    }

    /// Above its place, or on another side if that covers fewer points. One that would cover another is left out.
    fn label(&mut self, place: Point, text: &str, ink: Ink) -> Drawn<B> {
        let ((x, y), font) = (self.frame.to_pixels(place), self.frame.font);
        let half = text_width(text, font) / 2.0;
        let left = if self.frame.y.scale == Scale::Hidden { 0.0 } else { self.frame.corners[0].0 };
        let inside = |(x, y): Point| (x.min(self.frame.size.0 - half).max(left + half), y.max(0.6 * font));
        let reaches = |at: Point, other: Point, (wide, tall): Point| {
            (at.0 - other.0).abs() < half + wide && (at.1 - other.1).abs() < font / 2.0 + tall
        };
        let hidden = |at: &Point| self.dots.iter().filter(|&&dot| reaches(*at, dot, (4.0, 4.0))).count();
        let sides = [(x, y - font), (x, y + 1.1 * font), (x + half + 0.7 * font, y), (x - half - 0.7 * font, y)];
        let at = sides.map(inside).into_iter().min_by_key(hidden).unwrap_or((x, y));
        if !self.frame.holds((x, y)) || self.labels.iter().any(|&[middle, size]| reaches(at, middle, size)) {
            return Ok(());
        }
        self.labels.push([at, (half, font / 2.0)]);
        // A patch of paper keeps it legible over points and lines.
        let corner = |side: f64| fine((at.0 + side * half, at.1 + side * 0.55 * font));
        self.put(&Rectangle::new([corner(-1.0), corner(1.0)], colour(self.palette.paper).mix(0.75).filled()))?;
        self.text(text, at, ink, HPos::Center)
    }

    fn mark(&mut self, mark: &Mark) -> Drawn<B> {
        let ends = |pair: &[Point; 2]| pair.map(|point| self.frame.to_pixels(point));
        match mark {
            Mark::Points(points) if points.is_dense() => Ok(()),
            Mark::Points(points) => self.points(points),
            Mark::Line(points, ink, stroke) => self.line(&self.pixels(points), self.ink(*ink).into(), *stroke),
            Mark::Segments(pairs, ink, stroke) => {
                let colour = self.ink(*ink).mix(if *stroke == Stroke::Thin { 0.6 } else { 1.0 });
                pairs.iter().try_for_each(|pair| self.line(&ends(pair), colour, *stroke))
            }
            Mark::Area(outline, ink, opacity) => self.fill(&self.pixels(outline), self.ink(*ink).mix(*opacity)),
            Mark::Bars(bars, ink) => bars.iter().try_for_each(|bar| self.rectangle(ends(bar), *ink, 0.3)),
            Mark::Squares(sides) => sides.iter().map(ends).try_for_each(|[(x, from), (_, to)]| {
                // A square opens towards the middle, where there is room for it.
                let towards = if 2.0 * x < self.frame.size.0 { 1.0 } else { -1.0 };
                self.rectangle([(x, from), (x + towards * (to - from).abs(), to)], Ink::Residual, 0.12)
            }),
            Mark::Dot(place, ink) => match self.frame.to_pixels(*place) {
                pixel if self.frame.holds(pixel) => {
                    self.symbol(pixel, 0.45 * self.frame.font + 1.5, 3, colour(self.palette.paper).filled())?;
                    self.symbol(pixel, 0.45 * self.frame.font, 3, self.ink(*ink).filled())
                }
                _ => Ok(()),
            },
            Mark::Label(place, text, ink) => self.label(*place, text, *ink),
        }
    }
}

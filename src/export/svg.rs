//! A plot as a picture that stands alone, with its titles and legend.

use super::escaped;
use crate::plot::{FINE, Frame, Ink, Mark, Palette, Plot, Stroke, draw};
use plotters::prelude::SVGBackend;

const FONT: f64 = 15.0;
/// Room for the title of each axis, and for a line of the legend.
const MARGIN: f64 = 26.0;
/// plotters makes the text of an SVG this many times smaller than it is asked to.
const SHRUNK: f64 = 1.24;

/// For paper, whatever the theme on screen: the light colours of style/tokens.css.
fn palette() -> Palette {
    let colour = |name: &str| {
        let hex = include_str!("../../style/tokens.css")
            .split_once(&format!("--{name}: #"))
            .and_then(|(_, rest)| rest.get(..6));
        Palette::colour(hex.unwrap_or_default())
    };
    Palette::of(colour, "Inter, Helvetica, Arial, sans-serif".into(), SHRUNK)
}

fn css(palette: &Palette, ink: Ink) -> String {
    let [red, green, blue] = palette.inks[ink.index()];
    format!("rgb({red},{green},{blue})")
}

/// The entries, and how many lines they take.
fn legend(plot: &Plot, palette: &Palette, width: f64) -> (String, f64) {
    let (mut x, mut lines, mut entries) = (width, 0.0, String::new());
    for (label, ink, stroke) in &plot.legend {
        let length = 0.6 * FONT * (label.chars().count() + 6) as f64;
        if x + length > width {
            (x, lines) = (2.0 * MARGIN, lines + 1.0);
        }
        let sign = match (ink, stroke) {
            (_, Some(Stroke::Dashed)) => "- -",
            (_, Some(_)) => "—",
            (Ink::Group(group), None) => ["●", "▲", "■", "◆"][usize::from(group % 4)],
            _ => "●",
        };
        entries += &format!(
            "<text x=\"{x}\" y=\"{}\"><tspan fill=\"{}\" font-weight=\"bold\">{sign}</tspan> {}</text>\n",
            lines * MARGIN - 8.0,
            css(palette, *ink),
            escaped(label)
        );
        x += length;
    }
    (entries, lines)
}

/// The marks that the screen paints as pixels.
fn dense_points(plot: &Plot, frame: &Frame, palette: &Palette) -> String {
    let all = plot.marks.iter().filter_map(|mark| {
        if let Mark::Points(points) = mark { Some(points).filter(|points| points.is_dense()) } else { None }
    });
    let circles = all.flat_map(|points| {
        let most = points.fullest();
        points
            .places
            .iter()
            .map(|&place| frame.to_pixels(place))
            .enumerate()
            .filter(|(_, pixel)| frame.holds(*pixel))
            .map(move |(at, (x, y))| {
                let (colour, opacity) = (css(palette, points.ink(at)), points.shade(at, most).unwrap_or(0.4));
                format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"2.2\" fill=\"{colour}\" opacity=\"{opacity:.2}\"/>")
            })
    });
    circles.collect()
}

/// `size` is that of the plot itself, in pixels.
pub fn svg(plot: &Plot, size: (f64, f64)) -> String {
    let (palette, frame, mut marks) =
        (palette(), Frame::new(plot.x.clone(), plot.y.clone(), size, FONT), String::new());
    draw(SVGBackend::with_string(&mut marks, ((size.0 * FINE) as u32, (size.1 * FINE) as u32)), plot, &frame, &palette)
        .expect("a string takes anything");
    let ((legend, lines), dense) = (legend(plot, &palette, size.0), dense_points(plot, &frame, &palette));
    let (top, width) = (lines * MARGIN + 6.0, size.0 + MARGIN + 8.0);
    let (height, [description, x, y]) =
        (top + size.1 + MARGIN, [&plot.description, &plot.x.title, &plot.y.title].map(|text| escaped(text)));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"{}\" font-size=\"{FONT}\" fill=\"{}\">\n\
         <title>{description}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{legend}\
         <text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{x}</text>\n<text transform=\"translate(17 {}) rotate(-90)\" text-anchor=\"middle\">{y}</text>\n\
         <g transform=\"translate({MARGIN} {top})\">{dense}<g transform=\"scale({})\" stroke-linejoin=\"round\">{marks}</g></g>\n</svg>\n",
        palette.font,
        css(&palette, Ink::Strong),
        MARGIN + (frame.corners[0].0 + size.0) / 2.0,
        height - 8.0,
        top + frame.corners[1].1 / 2.0,
        1.0 / FINE,
    )
}

//! Plots, drawn to SVG by the code that draws the canvas.

use crate::support::Screen;
use leastwise::plot::{Axis, FINE, Frame, Ink, Mark, Palette, Plot, Points, Stroke, draw, rasterize, stem_and_leaf};
use leastwise::view::Block;
use plotters::prelude::SVGBackend;

const SIZE: (f64, f64) = (400.0, 300.0);

fn palette() -> Palette {
    Palette {
        inks: std::array::from_fn(|at| [at as u8; 3]),
        grid: [200; 3],
        paper: [255; 3],
        font: "Inter".into(),
        text_scale: 1.0,
    }
}

fn frame(plot: &Plot) -> Frame {
    Frame::new(plot.x.clone(), plot.y.clone(), SIZE, 13.0)
}

fn svg(plot: &Plot) -> String {
    let mut text = String::new();
    draw(
        SVGBackend::with_string(&mut text, ((SIZE.0 * FINE) as u32, (SIZE.1 * FINE) as u32)),
        plot,
        &frame(plot),
        &palette(),
    )
    .unwrap();
    text
}

/// Draws each plot of a screen.
pub fn draw_all(screen: &Screen) -> Vec<String> {
    let plots = screen.blocks("").into_iter().filter_map(|block| {
        if let Block::Plot(plot, _) | Block::Thumbnail(plot, _) = block { Some(plot) } else { None }
    });
    plots
        .inspect(|plot| {
            assert!(
                [plot.x.range, plot.y.range].iter().all(|(low, high)| low < high && (high - low).is_finite()),
                "{plot:?}"
            )
        })
        .map(svg)
        .collect()
}

#[test]
fn scatter() {
    insta::assert_snapshot!(draw_all(&Screen::example("ten_points", &[("residuals", "sticks"), ("band", "both")]))[0]);
}

/// plotters would clamp the far end, and so change the slope.
#[test]
fn a_line_that_leaves_the_frame_keeps_its_slope() {
    let line = |end| {
        Plot::new(Axis::from_zero("", 10.0), Axis::from_zero("", 10.0), "").with(Mark::Line(
            vec![(0.0, 0.0), end],
            Ink::Model,
            Stroke::Bold,
        ))
    };
    assert_eq!(svg(&line((1e6, 2e6))), svg(&line((10.0, 20.0))));
}

#[test]
fn merged_points_count_every_row_and_keep_an_outlier() {
    let (axis, rows) = (Axis::new("", (0.0, 100.0)), 100_000);
    let point = |i: usize| {
        (if i == 54_321 { (100.0, 100.0) } else { ((i % 97) as f64 / 10.0, (i % 89) as f64 / 10.0) }, i as u32, None)
    };
    let points = Points::gather(rows, point, (&axis, &axis), &[]);
    assert!(points.rows.len() < 1000 && points.counts.iter().sum::<u32>() == rows as u32);
    let plot = Plot::new(axis.clone(), axis, "").with(Mark::Points(points));
    let ((pixels, width), (x, y)) =
        (rasterize(&plot, &frame(&plot), &palette(), 1.0).unwrap(), frame(&plot).to_pixels((100.0, 100.0)));
    assert!(pixels[y as usize * width + x as usize][3] > 50);
    assert_eq!(frame(&plot).nearest(&plot, (x, y), 5.0).unwrap().0, 54_321);
}

#[test]
fn stems_and_leaves() {
    let lines = stem_and_leaf(&[-12.0, -3.0, 0.0, 4.0, 4.0, 17.0, 21.0, 38.0, 45.0]);
    assert_eq!(
        lines.lines().take(7).map(str::trim).collect::<Vec<_>>(),
        ["−1 | 2", "−0 | 3", "0 | 044", "1 | 7", "2 | 1", "3 | 8", "4 | 5"]
    );
}

#[test]
fn ticks_of_huge_values_keep_their_digits() {
    let ticks = Axis::new("y", (1e300, 2.6e301)).ticks(6);
    assert!(ticks.iter().any(|(_, label)| label.starts_with("1.5")), "{ticks:?}");
}

#[test]
fn a_table_keeps_markup_in_its_cells_as_text() {
    let screen = Screen::linked("model=y ~ g", "y,g\n1,a\n2,a\n4,<img src=x>\n7,<img src=x>\n");
    let markup = screen.grid("Coefficients").markup(9);
    assert!(markup.contains("&lt;img src=x&gt;") && !markup.contains("<img"));
}

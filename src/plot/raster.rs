//! Thousands of points as pixels. A canvas takes about 2 µs to draw a circle, too slow to follow a drag.

use super::points::CELLS;
use super::{Frame, Palette, Plot};

/// RGBA pixels for the plot's dense points at `ratio` device pixels to a pixel, with their width; none if it has none.
pub fn rasterize(plot: &Plot, frame: &Frame, palette: &Palette, ratio: f64) -> Option<(Vec<[u8; 4]>, usize)> {
    plot.points().find(|points| points.is_dense())?;
    let (width, height) = ((frame.size.0 * ratio) as usize, (frame.size.1 * ratio) as usize);
    let mut pixels = vec![[0; 4]; width * height];
    for points in plot.points().filter(|points| points.is_dense()) {
        let [(left, top), (right, bottom)] = frame.corners;
        // A merged point must cover its cell, or the grid would show.
        let cell = ((right - left) / CELLS.0 as f64).hypot((bottom - top) / CELLS.1 as f64);
        let radius =
            (ratio * if points.counts.is_empty() { points.radius(frame.font) } else { (0.7 * cell).max(1.6) }) as f32;
        let most = (points.counts.iter().copied().max().unwrap_or(1).max(30) as f32).ln();
        for (at, &place) in points.places.iter().enumerate() {
            let centre = frame.to_pixels(place);
            if !frame.holds(centre) {
                continue;
            }
            let (x, y) = ((centre.0 * ratio) as f32, (centre.1 * ratio) as f32);
            let [red, green, blue] = palette.inks[points.ink(at).index()];
            let shade = points.counts.get(at).map(|&count| 0.25 + 0.7 * ((count as f32).ln() / most).powi(2));
            let span =
                |centre: f32, limit: usize| (centre - radius) as usize..((centre + radius) as usize + 1).min(limit);
            for (row, column) in span(y, height).flat_map(|row| span(x, width).map(move |column| (row, column))) {
                let distance = ((column as f32 + 0.5 - x).powi(2) + (row as f32 + 0.5 - y).powi(2)).sqrt();
                let cover = (radius + 0.5 - distance).min(1.0);
                if cover > 0.0 {
                    let pixel = &mut pixels[row * width + column];
                    let under = f32::from(pixel[3]);
                    // Single points pile up; merged ones already show their count.
                    let alpha =
                        shade.map_or(under + (255.0 - under) * 0.4 * cover, |shade| under.max(255.0 * shade * cover));
                    *pixel = [red, green, blue, alpha as u8];
                }
            }
        }
    }
    Some((pixels, width))
}

//! Thousands of points as pixels. A canvas takes about 2 µs to draw a circle, too slow to follow a drag.

use super::points::CELLS;
use super::{Frame, Palette, Plot};

/// A disc's centre is placed to within 1/`PHASES` of a pixel.
const PHASES: usize = 4;

/// For each place within a pixel, what a disc there touches: offsets from the corner of its square, and cover of 256.
fn stamps(radius: f64, reach: usize, width: usize) -> Vec<Vec<(usize, u32)>> {
    let square = |side: usize| (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)));
    let stamp = |phase: (usize, usize)| {
        let gap = |at: usize, phase: usize| at as f64 + 0.5 - reach as f64 - (phase as f64 + 0.5) / PHASES as f64;
        let cover =
            |row, column| (256.0 * (radius + 0.5 - gap(row, phase.0).hypot(gap(column, phase.1))).min(1.0)) as u32;
        square(2 * reach + 1)
            .map(|(row, column)| (row * width + column, cover(row, column)))
            .filter(|pixel| pixel.1 > 0)
            .collect()
    };
    square(PHASES).map(stamp).collect()
}

/// RGBA pixels for the plot's dense points at `ratio` device pixels to a pixel, with their width; none if it has none.
pub fn rasterize(plot: &Plot, frame: &Frame, palette: &Palette, ratio: f64) -> Option<(Vec<[u8; 4]>, usize)> {
    plot.points().find(|points| points.is_dense())?;
    let (width, height) = ((frame.size.0 * ratio) as usize, (frame.size.1 * ratio) as usize);
    let mut image = vec![[0; 4]; width * height];
    for points in plot.points().filter(|points| points.is_dense()) {
        let [(left, top), (right, bottom)] = frame.corners;
        // A merged point must cover its cell, or the grid would show.
        let cell = ((right - left) / CELLS.0 as f64).hypot((bottom - top) / CELLS.1 as f64);
        let radius = ratio * if points.counts.is_empty() { points.radius(frame.font) } else { (0.7 * cell).max(1.6) };
        let reach = radius.ceil() as usize;
        let (stamps, pixels) = (stamps(radius, reach, width), &mut image[..]);
        let most = points.fullest();
        for (at, &place) in points.places.iter().enumerate() {
            let centre = frame.to_pixels(place);
            let (x, y) = ((centre.0 * ratio * PHASES as f64) as usize, (centre.1 * ratio * PHASES as f64) as usize);
            let (column, row) = (x / PHASES, y / PHASES);
            if !frame.holds(centre) || column.min(row) < reach || column + reach >= width || row + reach >= height {
                continue;
            }
            let [red, green, blue] = palette.inks[points.ink(at).index()];
            let shade = points.shade(at, most).map_or(0, |shade| (255.0 * shade) as u32);
            let corner = (row - reach) * width + column - reach;
            for &(offset, cover) in &stamps[y % PHASES * PHASES + x % PHASES] {
                let under = pixels[corner + offset][3] as u32;
                // Single points pile up; merged ones already show their count.
                let alpha = if shade == 0 { under + (255 - under) * cover / 640 } else { shade * cover / 256 };
                if alpha >= under {
                    pixels[corner + offset] = [red, green, blue, alpha as u8];
                }
            }
        }
    }
    Some((image, width))
}

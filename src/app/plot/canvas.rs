//! Draws a plot on a canvas, sharp at any pixel ratio.

use leastwise::plot::{FINE, Frame, Palette, Plot, draw, rasterize};
use leptos::prelude::window;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

pub fn paint(canvas: &HtmlCanvasElement, plot: &Plot, frame: &Frame, palette: &Palette) -> Option<()> {
    let ratio = window().device_pixel_ratio();
    let (width, height) = ((frame.size.0 * ratio) as u32, (frame.size.1 * ratio) as u32);
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_transform(ratio / FINE, 0.0, 0.0, ratio / FINE, 0.0, 0.0).ok()?;
    context.set_line_join("round");
    context.clear_rect(0.0, 0.0, (frame.size.0 + 1.0) * FINE, (frame.size.1 + 1.0) * FINE);
    if let Some((pixels, width)) = rasterize(plot, frame, palette, ratio) {
        let image = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), width as u32).ok()?;
        context.put_image_data(&image, 0.0, 0.0).ok()?;
    }
    draw(CanvasBackend::with_canvas_object(canvas.clone())?, plot, frame, palette).ok()
}

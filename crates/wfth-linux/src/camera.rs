//! Pictures, taken from the X server and so also of an app that hangs.

use wfth_model::driver::{Camera, Error, Picture, Result};
use wfth_model::{Deadline, Rect};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, ImageOrder, Window};

use crate::processes::Processes;
use crate::x11::connection::{OrLost, X11};

pub struct Lens {
    pub x11: X11,
    pub processes: Processes,
}

impl Camera for Lens {
    fn shoot(&mut self, _: Deadline) -> Result<Picture> {
        let mut windows = self.x11.windows(Some(&self.processes))?;
        self.x11.drain()?;
        windows.retain(|window| window.is_own && window.is_viewable);
        let around = windows
            .iter()
            .map(|window| window.outer)
            .reduce(Rect::union);
        let screen = self.x11.screen_rect()?;
        let Some(rect) = around.and_then(|rect| rect.intersect(screen)) else {
            self.processes.check(None)?;
            return Err(Error::Stale);
        };
        let mut picture = Picture {
            rect,
            rgb: vec![0; rect.area() as usize * 3],
        };
        if !self.x11.has_extension("XWAYLAND") {
            self.copy(self.x11.root, screen, &mut picture)?;
            return Ok(picture);
        }
        // XWayland has no picture of the screen, only of each window.
        for window in windows.iter().rev() {
            self.copy(window.id, window.surface, &mut picture)?;
        }
        Ok(picture)
    }
}

impl Lens {
    /// Draws the window, which is at `place`, into the picture.
    fn copy(&self, window: Window, place: Rect, picture: &mut Picture) -> Result<()> {
        let Some(part) = place.intersect(picture.rect) else {
            return Ok(());
        };
        let (x, y) = ((part.x - place.x) as i16, (part.y - place.y) as i16);
        let connection = &self.x11.connection;
        let image = connection.get_image(
            ImageFormat::Z_PIXMAP,
            window,
            x,
            y,
            part.w as u16,
            part.h as u16,
            !0,
        );
        let image = image.or_lost()?.reply().map_err(|_| Error::Stale)?;
        let visuals = self
            .x11
            .screen()
            .allowed_depths
            .iter()
            .flat_map(|depth| &depth.visuals);
        let masks = visuals
            .filter(|it| it.visual_id == image.visual)
            .map(|it| [it.red_mask, it.green_mask, it.blue_mask])
            .next();
        let format = connection
            .setup()
            .pixmap_formats
            .iter()
            .find(|it| it.depth == image.depth);
        let (Some(masks), Some(size @ 2..=4)) =
            (masks, format.map(|it| usize::from(it.bits_per_pixel / 8)))
        else {
            return Err(Error::Unsupported(format!(
                "pictures need a display of 16 or more bits, not {}",
                image.depth
            )));
        };
        let is_low_first = connection.setup().image_byte_order == ImageOrder::LSB_FIRST;
        let is_usual = is_low_first && size == 4 && masks == [0xFF_0000, 0xFF00, 0xFF];
        let (left, top) = (
            (part.x - picture.rect.x) as usize * 3,
            (part.y - picture.rect.y) as usize,
        );
        let lines = picture
            .rgb
            .chunks_exact_mut(picture.rect.w as usize * 3)
            .skip(top);
        for (line, source) in lines.zip(image.data.chunks_exact(image.data.len() / part.h as usize))
        {
            let line = &mut line[left..][..part.w as usize * 3];
            for (rgb, pixel) in line.chunks_exact_mut(3).zip(source.chunks_exact(size)) {
                if is_usual {
                    (rgb[0], rgb[1], rgb[2]) = (pixel[2], pixel[1], pixel[0]);
                } else {
                    rgb.copy_from_slice(&unpack(pixel, is_low_first, masks));
                }
            }
        }
        Ok(())
    }
}

fn unpack(bytes: &[u8], is_low_first: bool, masks: [u32; 3]) -> [u8; 3] {
    let join = |pixel: u32, byte: &u8| pixel << 8 | u32::from(*byte);
    let pixel = if is_low_first {
        bytes.iter().rev().fold(0, join)
    } else {
        bytes.iter().fold(0, join)
    };
    masks.map(|mask| (u64::from(pixel & mask) * 255 / u64::from(mask.max(1))) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_bit_pixels_are_widened_to_full_range() {
        assert_eq!(
            unpack(&[0x1F, 0xF8], true, [0xF800, 0x07E0, 0x001F]),
            [255, 0, 255]
        );
    }
}

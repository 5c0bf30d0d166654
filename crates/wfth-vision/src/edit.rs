//! Cutting, painting and resizing.

use std::ops::Range;

use image::imageops::{self, FilterType};
use image::{ImageBuffer, Rgb};
use wfth_model::Rect;
use wfth_model::driver::Picture;

const BLANK: [u8; 3] = [64, 64, 64];

pub(crate) fn pixels(picture: &Picture) -> &[[u8; 3]] {
    picture.rgb.as_chunks().0
}

pub(crate) fn luma([red, green, blue]: [u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue)) >> 8) as u8
}

/// For each row of `area` that lies in `frame`, its indices among the frame's pixels.
pub(crate) fn spans(frame: Rect, area: Rect) -> impl Iterator<Item = Range<usize>> {
    let area = area.intersect(frame).unwrap_or_default();
    (area.y..area.bottom()).map(move |y| {
        let start = (y - frame.y) as usize * frame.w as usize + (area.x - frame.x) as usize;
        start..start + area.w as usize
    })
}

/// The part of `picture` that lies in `area`, if there is one.
pub fn crop(picture: &Picture, area: Rect) -> Option<Picture> {
    let rect = area.intersect(picture.rect)?;
    let mut rgb = Vec::with_capacity(rect.area() as usize * 3);
    for span in spans(picture.rect, rect) {
        rgb.extend_from_slice(picture.rgb.get(span.start * 3..span.end * 3)?);
    }
    Some(Picture { rect, rgb })
}

/// Paints over `areas`, so that nothing of them can be seen.
pub fn blank(picture: &mut Picture, areas: &[Rect]) {
    for span in areas.iter().flat_map(|area| spans(picture.rect, *area)) {
        picture.rgb.as_chunks_mut().0[span].fill(BLANK);
    }
}

/// `picture` at `factor` times its size, from the same corner, and at least one pixel each way.
pub fn scale(picture: &Picture, factor: f64) -> Picture {
    let Rect { x, y, w, h } = picture.rect;
    let source = ImageBuffer::<Rgb<u8>, _>::from_raw(w as u32, h as u32, &*picture.rgb);
    let Some(source) = source.filter(|_| !picture.rect.is_empty()) else {
        return picture.clone();
    };
    let largest = (crate::codec::MOST_PIXELS as f64 / picture.rect.area() as f64).sqrt();
    let [w, h] = [w, h].map(|side| (f64::from(side) * factor.min(largest)).round().max(1.0) as u32);
    Picture {
        rect: Rect::new(x, y, w as i32, h as i32),
        rgb: imageops::resize(&source, w, h, FilterType::CatmullRom).into_raw(),
    }
}

//! A picture as Tesseract reads it best: grey, enlarged, dark on light, with a margin.

use image::GrayImage;
use image::imageops::{self, FilterType};
use wfth_model::Rect;
use wfth_model::driver::Picture;

use crate::edit::{luma, pixels};

const ZOOM: i32 = 2;
/// In enlarged pixels.
const MARGIN: i32 = 16;

pub(super) struct Page {
    /// A PGM file.
    pub file: Vec<u8>,
    frame: Rect,
}

impl Page {
    /// `None` if the picture is all one shade, and so has no text.
    pub fn of(picture: &Picture) -> Option<Self> {
        let frame = picture.rect;
        let mut grey: Vec<_> = pixels(picture).iter().map(|pixel| luma(*pixel)).collect();
        let mut counts = [0_usize; 256];
        grey.iter()
            .for_each(|shade| counts[usize::from(*shade)] += 1);
        let mut paper = (0..=u8::MAX).max_by_key(|shade| counts[usize::from(*shade)])?;
        if counts[usize::from(paper)] == grey.len() {
            return None;
        }
        if paper < 128 {
            paper = !paper;
            grey.iter_mut().for_each(|shade| *shade = !*shade);
        }
        let grey = GrayImage::from_raw(frame.w as u32, frame.h as u32, grey)?;
        let [w, h] = [frame.w, frame.h].map(|side| (side * ZOOM) as u32);
        let large = imageops::resize(&grey, w, h, FilterType::CatmullRom);
        let mut page =
            GrayImage::from_pixel(w + 2 * MARGIN as u32, h + 2 * MARGIN as u32, [paper].into());
        imageops::replace(&mut page, &large, MARGIN.into(), MARGIN.into());
        let header = format!("P5\n{} {}\n255\n", page.width(), page.height());
        Some(Self {
            file: [header.as_bytes(), page.as_raw()].concat(),
            frame,
        })
    }

    /// Where a box on the page is on the screen.
    pub fn place(&self, rect: Rect) -> Option<Rect> {
        let edges = [
            rect.x,
            rect.y,
            rect.right() + ZOOM - 1,
            rect.bottom() + ZOOM - 1,
        ];
        let [left, top, right, bottom] = edges.map(|edge| (edge - MARGIN) / ZOOM);
        Rect::from_edges(left, top, right, bottom)
            .offset(self.frame.x, self.frame.y)
            .intersect(self.frame)
    }
}

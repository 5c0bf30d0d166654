//! Lifting text off a screen. Tesseract is made for paper: it loses light text on a dark bar, and
//! reads the frame of a button as letters.

use image::GrayImage;
use image::imageops::crop_imm;
use wfth_model::Rect;

/// The background of a pixel is the median of those this near.
const REACH: usize = 15;
/// Of 255. A pixel that differs less from its background is no ink.
const FAINTEST: u8 = 24;
/// A straight stroke of this length is a rule or a frame, and no part of a letter.
const RULE: usize = 48;
/// A shorter upright stroke is the side of a frame if each end is this near to a rule.
const CORNER: usize = 3;
/// Kept around the ink, so that its soft edge is not cut.
const RIM: i32 = 2;

/// Black ink on white, without frames, and the part of `grey` that it is cut to.
pub(super) fn lift(grey: &GrayImage) -> Option<(GrayImage, Rect)> {
    let (w, h) = (grey.width() as usize, grey.height() as usize);
    let mut ink = off_background(grey, w, h);
    erase_fills(&mut ink, grey, w);
    erase_frames(&mut ink, w, h);
    let marks = (0..ink.len()).filter(|at| ink[*at] >= FAINTEST);
    let around = marks
        .map(|at| Rect::new((at % w) as i32, (at / w) as i32, 1, 1))
        .reduce(Rect::union)?;
    let around = Rect::new(
        around.x - RIM,
        around.y - RIM,
        around.w + 2 * RIM,
        around.h + 2 * RIM,
    );
    let around = around.intersect(Rect::new(0, 0, w as i32, h as i32))?;
    let page = GrayImage::from_raw(w as u32, h as u32, blacken(&ink, w))?;
    let [x, y, w, h] = [around.x, around.y, around.w, around.h].map(|it| it as u32);
    Some((crop_imm(&page, x, y, w, h).to_image(), around))
}

/// Whether the ink is one band, no taller than a heading.
pub(super) fn is_one_line(page: &GrayImage) -> bool {
    const TALLEST: u32 = 60;
    const SHORTEST: usize = 7;
    let rows = page.chunks(page.width() as usize);
    let is_inked: Vec<_> = rows
        .map(|row| row.iter().any(|shade| *shade < 128))
        .collect();
    let bands = is_inked
        .split(|it| !it)
        .filter(|band| band.len() >= SHORTEST);
    page.height() <= TALLEST && bands.count() <= 1
}

/// How far each pixel is from its background, whether darker or lighter.
fn off_background(grey: &[u8], w: usize, h: usize) -> Vec<u8> {
    let mut ink = Vec::with_capacity(grey.len());
    for y in 0..h {
        let rows = y.saturating_sub(REACH)..(y + REACH + 1).min(h);
        let mut window = Median::default();
        for x in 0..w + REACH {
            for row in rows.clone().map(|y| &grey[y * w..][..w]) {
                if let Some(shade) = row.get(x) {
                    window.count(*shade, 1);
                }
                if let Some(gone) = x.checked_sub(2 * REACH + 1) {
                    window.count(row[gone], -1);
                }
            }
            if let Some(x) = x.checked_sub(REACH) {
                ink.push(grey[y * w + x].abs_diff(window.get()));
            }
        }
    }
    ink
}

/// The median of a set of shades that changes a little at a time.
struct Median {
    counts: [i32; 256],
    total: i32,
    shade: u8,
    darker: i32,
}

impl Default for Median {
    fn default() -> Self {
        Self {
            counts: [0; 256],
            total: 0,
            shade: 0,
            darker: 0,
        }
    }
}

impl Median {
    fn count(&mut self, shade: u8, change: i32) {
        self.counts[usize::from(shade)] += change;
        self.total += change;
        self.darker += if shade < self.shade { change } else { 0 };
    }

    fn get(&mut self) -> u8 {
        while 2 * self.darker > self.total {
            self.shade -= 1;
            self.darker -= self.counts[usize::from(self.shade)];
        }
        while 2 * (self.darker + self.counts[usize::from(self.shade)]) < self.total {
            self.darker += self.counts[usize::from(self.shade)];
            self.shade += 1;
        }
        self.shade
    }
}

/// Erases filled areas, whose corners differ from the median around them: whatever is joined, in
/// one shade, to a block that is thicker than any stroke.
fn erase_fills(ink: &mut [u8], grey: &[u8], w: usize) {
    const BLOCK: usize = 10;
    let mut is_filled = vec![false; grey.len()];
    let (across, down) = (w / BLOCK, grey.len() / w / BLOCK);
    for corner in (0..down).flat_map(|y| (0..across).map(move |x| (y * w + x) * BLOCK)) {
        let shade = grey[corner];
        let is_even = |row: usize| {
            grey[corner + row * w..][..BLOCK]
                .iter()
                .all(|it| *it == shade)
        };
        if is_filled[corner] || !(0..BLOCK).all(is_even) {
            continue;
        }
        let mut edge = vec![corner];
        while let Some(at) = edge.pop() {
            if grey.get(at) == Some(&shade) && !std::mem::replace(&mut is_filled[at], true) {
                ink[at] = 0;
                edge.extend([at.wrapping_sub(w), at + w]);
                edge.extend((at % w > 0).then(|| at - 1));
                edge.extend((at % w + 1 < w).then_some(at + 1));
            }
        }
    }
}

fn erase_frames(ink: &mut [u8], w: usize, h: usize) {
    let is_inked = |at: &usize| ink[*at] >= FAINTEST / 2;
    let mut is_rule = vec![false; ink.len()];
    for y in 0..h {
        // The strokes of neighbouring letters can touch, but not in one even shade.
        let row: Vec<_> = (y * w..(y + 1) * w).collect();
        let runs = row.chunk_by(|a, b| {
            is_inked(a) && is_inked(b) && ink[*a].abs_diff(ink[*b]) < FAINTEST / 2
        });
        runs.filter(|run| run.len() >= RULE)
            .flatten()
            .for_each(|at| is_rule[*at] = true);
    }
    let near = |at: usize, limit: usize| at.saturating_sub(CORNER)..(at + CORNER + 1).min(limit);
    let is_corner =
        |at: &usize| near(at / w, h).any(|y| near(at % w, w).any(|x| is_rule[y * w + x]));
    let mut is_side = vec![false; ink.len()];
    for x in 0..w {
        let column: Vec<_> = (0..h).map(|y| y * w + x).collect();
        for run in column.split(|at| !is_inked(at)) {
            let ends = [run.first(), run.last()];
            let is_short = run.len() <= CORNER;
            // What is left of a round corner is short, and lies at the end of a rule.
            let spans = ends.iter().all(|end| end.is_some_and(is_corner))
                && (!is_short
                    || run
                        .iter()
                        .any(|at| near(at % w, w).any(|x| is_rule[at / w * w + x])));
            let is_border =
                !(2..w.saturating_sub(2)).contains(&x) && h > REACH && run.len() + 2 >= h;
            if spans || is_border || run.len() >= RULE {
                run.iter().for_each(|at| is_side[*at] = true);
            }
        }
    }
    for ((ink, is_rule), is_side) in ink.iter_mut().zip(is_rule).zip(is_side) {
        *ink = if is_rule || is_side { 0 } else { *ink };
    }
}

/// Shades for `ink`, with the boldest of each neighbourhood black, so that grey text is read too.
fn blacken(ink: &[u8], w: usize) -> Vec<u8> {
    const CELL: usize = 12;
    const LEAST: u8 = 64;
    let (across, down) = (w.div_ceil(CELL), (ink.len() / w).div_ceil(CELL));
    let mut boldest = vec![LEAST; across * down];
    let cell = |at: usize| (at % w / CELL, at / w / CELL);
    let near = |at: usize, limit: usize| at.saturating_sub(1)..(at + 2).min(limit);
    for (at, level) in ink.iter().enumerate().filter(|(_, level)| **level > LEAST) {
        let (x, y) = cell(at);
        for index in near(y, down).flat_map(|y| near(x, across).map(move |x| y * across + x)) {
            boldest[index] = boldest[index].max(*level);
        }
    }
    let shade = |(at, level): (usize, &u8)| {
        let (x, y) = cell(at);
        255 - (u16::from(*level) * 255 / u16::from(boldest[y * across + x])) as u8
    };
    ink.iter().enumerate().map(shade).collect()
}

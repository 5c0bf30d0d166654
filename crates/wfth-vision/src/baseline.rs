//! Comparing a picture with a stored one.

use wfth_model::Rect;
use wfth_model::driver::Picture;

use crate::edit::{luma, pixels, spans};

/// Of 255, in any channel. Gradients and smoothing differ by this much between graphics drivers.
const NOISE: u8 = 8;
const DIFFERENT: [u8; 3] = [255, 0, 0];
const MASKED: [u8; 3] = [190, 210, 255];

/// How a picture differs from its baseline.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Mismatch {
    message: String,
    /// The picture, faded, with what differs in red and the masks in blue.
    pub diff: Picture,
}

/// Checks that `actual` has the size of `baseline`, and that at most `tolerance` percent of its
/// pixels outside `masks` differ. The masks are in the coordinates of `actual`.
pub fn compare(
    actual: &Picture,
    baseline: &Picture,
    masks: &[Rect],
    tolerance: f64,
) -> Result<(), Mismatch> {
    let (frame, stored) = (actual.rect, baseline.rect);
    let rect = Rect {
        w: frame.w.max(stored.w),
        h: frame.h.max(stored.h),
        ..frame
    };
    let mut is_masked = vec![false; rect.area() as usize];
    for span in masks.iter().flat_map(|mask| spans(rect, *mask)) {
        is_masked[span].fill(true);
    }
    let pixel = |picture: &Picture, x: i32, y: i32| {
        let index = y as usize * picture.rect.w as usize + x as usize;
        pixels(picture)
            .get(index)
            .copied()
            .filter(|_| x < picture.rect.w)
    };

    let mut rgb = Vec::with_capacity(is_masked.len() * 3);
    let (mut compared, mut different, mut around) = (0_u32, 0_u32, None);
    let places = (0..rect.h).flat_map(|y| (0..rect.w).map(move |x| (x, y)));
    for ((x, y), is_masked) in places.zip(is_masked) {
        compared += u32::from(!is_masked);
        rgb.extend(match (pixel(actual, x, y), pixel(baseline, x, y)) {
            _ if is_masked => MASKED,
            (Some(new), Some(old)) if (0..3).all(|c| new[c].abs_diff(old[c]) <= NOISE) => {
                [192 + luma(new) / 4; 3]
            }
            _ => {
                let spot = Rect::new(x, y, 1, 1);
                different += 1;
                around = Some(spot.union(around.unwrap_or(spot)));
                DIFFERENT
            }
        });
    }

    let percent = f64::from(different) * 100.0 / f64::from(compared.max(1));
    let message = match around {
        _ if (frame.w, frame.h) != (stored.w, stored.h) => format!(
            "the picture is {}x{}, but its baseline is {}x{}",
            frame.w, frame.h, stored.w, stored.h
        ),
        _ if compared == 0 => "the masks cover the whole picture, so nothing was compared".into(),
        Some(Rect { x, y, w, h }) if percent > tolerance => format!(
            "{different} of {compared} pixels ({percent:.3}%) differ from the baseline, within {w}x{h} at \
             {x},{y} of the picture; the tolerance is {tolerance}%"
        ),
        _ => return Ok(()),
    };
    Err(Mismatch {
        message,
        diff: Picture { rect, rgb },
    })
}

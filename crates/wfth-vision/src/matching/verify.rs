//! Whether a place that correlates well really shows the template.

use wfth_model::Rect;
use wfth_model::driver::Picture;

use super::plane::{Mix, Plane, Region};
use super::probe::Probe;
use crate::crop;

/// Red against green, and blue against green. Greys have neither.
const HUES: [Mix; 2] = [[1.0, -1.0, 0.0], [0.0, -1.0, 1.0]];
/// The side of the squares over which colour is averaged. It evens out the fringes of smoothed text.
const COLOUR_TILE: usize = 6;
/// Of 255: how far the brightness of the whole may be off.
const BRIGHTNESS: f32 = 24.0;

/// How closely a place has to agree.
pub(super) struct Strictness {
    /// The least correlation before and after the edges are fitted.
    pub rough: f32,
    pub fitted: f32,
    /// In pixels of the smaller of the two pictures, as are the next two.
    blur: f32,
    /// The side of the squares in which shape is compared.
    tile: usize,
    /// How far each square may move on its own, and how many pixels at the edges are left out.
    play: usize,
    /// The difference in the worst square, as a share of the template's contrast.
    shape: f32,
    /// By what factor contrast may differ.
    contrast: f32,
    /// Of 255: the difference in hue in the worst square.
    colour: f32,
}

/// At the template's own size, the app draws the same pixels.
pub(super) const SAME_SIZE: Strictness = Strictness {
    rough: 0.9,
    fitted: 0.93,
    blur: 0.5,
    tile: 2,
    play: 0,
    shape: 0.12,
    contrast: 1.25,
    colour: 24.0,
};

/// At another, it lays out and draws its text afresh, and strokes land up to a pixel away.
pub(super) const OTHER_SIZE: Strictness = Strictness {
    rough: 0.55,
    fitted: 0.8,
    blur: 0.7,
    tile: 5,
    play: 1,
    shape: 0.16,
    contrast: 1.5,
    colour: 32.0,
};

/// A place that has passed.
pub(super) struct Verified {
    pub rect: Rect,
    pub score: f32,
}

/// A template as it is compared with places of about one size.
pub(super) struct Reference<'a> {
    strictness: &'a Strictness,
    mix: Mix,
    shape: Plane,
    probe: Probe,
    hues: [Plane; 2],
}

impl<'a> Reference<'a> {
    pub fn new(template: &Picture, mix: Mix, scale: f32, strictness: &'a Strictness) -> Self {
        let [w, h] = [template.rect.w, template.rect.h]
            .map(|side| (side as f32 * scale.min(1.0)).round() as usize);
        let sampled = |mix| {
            let plane = Plane::of(template, mix);
            plane.resampled(plane.whole(), w, h, strictness.blur)
        };
        let shape = sampled(mix);
        Self {
            strictness,
            mix,
            probe: Probe::new(shape.clone()),
            shape,
            hues: HUES.map(sampled),
        }
    }

    fn sample(&self, plane: &Plane, region: Region) -> Plane {
        plane.resampled(region, self.shape.w, self.shape.h, self.strictness.blur)
    }

    pub fn verify(&self, screen: &Picture, place: Rect) -> Option<Verified> {
        let limits = self.strictness;
        let [dx, dy] = [place.w, place.h].map(|side| limits.play as i32 * (side / 8 + 4));
        let near = crop(
            screen,
            Rect::new(
                place.x - dx,
                place.y - dy,
                place.w + 2 * dx,
                place.h + 2 * dy,
            ),
        )?;
        let plane = Plane::of(&near, self.mix);
        let [x, y, w, h] = [
            place.x - near.rect.x,
            place.y - near.rect.y,
            place.w,
            place.h,
        ]
        .map(|it| it as usize);
        let (region, score) = self.fit(&plane, Region::new(x, y, w, h));
        let (mean, deviation) = self.sample(&plane, region).spread();
        let (own_mean, own_deviation) = self.shape.spread();
        let gain = own_deviation / deviation;
        if score < limits.fitted
            || (mean - own_mean).abs() > BRIGHTNESS
            || gain.max(1.0 / gain) > limits.contrast
        {
            return None;
        }
        let is_off = |(mix, own): (&Mix, &Plane)| {
            let hue = self.sample(&Plane::of(&near, *mix), region);
            let off = self.tiles(own, &hue, COLOUR_TILE, |own, seen| seen - own);
            off.iter().any(|off| off.abs() > limits.colour)
        };
        if HUES.iter().zip(&self.hues).any(is_off) {
            return None;
        }
        let flaw = self.flaw(&plane, region, |seen| (seen - mean) * gain + own_mean);
        let [left, top, right, bottom] = region.0.map(|edge| edge.round() as i32);
        let rect = Rect::from_edges(left, top, right, bottom).offset(near.rect.x, near.rect.y);
        let rect = rect
            .intersect(screen.rect)
            .filter(|_| flaw <= limits.shape)?;
        Some(Verified { rect, score })
    }

    /// Moves the edges of `start` for as long as that raises the correlation.
    fn fit(&self, plane: &Plane, start: Region) -> (Region, f32) {
        const MOVES: [[f32; 4]; 6] = [
            [1.0, 0.0, 1.0, 0.0],
            [0.0, 1.0, 0.0, 1.0],
            [1.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ];
        const MOST_STRETCH: f32 = 0.12;
        const MOST_ROUNDS: usize = 6;
        let scored = |region| (region, self.probe.score(&self.sample(plane, region), 0, 0));
        let is_near = |region: Region| {
            let ((w, h), (first_w, first_h)) = (region.size(), start.size());
            (w / first_w - 1.0).abs().max((h / first_h - 1.0).abs()) <= MOST_STRETCH
        };
        let mut best = scored(start);
        for step in [1.0, 0.4].into_iter().filter(|_| self.strictness.play > 0) {
            for _ in 0..MOST_ROUNDS {
                let before = best.1;
                for (edges, by) in MOVES
                    .iter()
                    .flat_map(|edges| [(edges, step), (edges, -step)])
                {
                    let region = Region(std::array::from_fn(|edge| {
                        best.0.0[edge] + edges[edge] * by
                    }));
                    let tried = is_near(region).then(|| scored(region));
                    best = tried.filter(|it| it.1 > best.1).unwrap_or(best);
                }
                if best.1 <= before {
                    break;
                }
            }
        }
        best
    }

    /// The difference in the square that agrees least, wherever it is moved within its play.
    fn flaw(&self, plane: &Plane, region: Region, levelled: impl Fn(f32) -> f32) -> f32 {
        let Strictness { tile, play, .. } = *self.strictness;
        let half_pixel = region.size().0 / self.shape.w as f32 / 2.0;
        let shifts = || (-2 * play as i32..=2 * play as i32).map(|it| it as f32 * half_pixel);
        let squares = shifts()
            .flat_map(|dy| shifts().map(move |dx| (dx, dy)))
            .map(|(dx, dy)| {
                let seen = self.sample(plane, region.shifted(dx, dy));
                self.tiles(&self.shape, &seen, tile, |own, seen| {
                    (levelled(seen) - own).powi(2)
                })
            });
        let least = squares.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a.min(b)).collect());
        let (darkest, lightest) = self.shape.range();
        least.into_iter().flatten().fold(0.0, f32::max).sqrt() / (lightest - darkest)
    }

    /// The mean of `difference` in each of the overlapping squares of side `tile`.
    fn tiles(
        &self,
        own: &Plane,
        seen: &Plane,
        tile: usize,
        difference: impl Fn(f32, f32) -> f32,
    ) -> Vec<f32> {
        let edge = self.strictness.play;
        let (w, h) = (own.w - 2 * edge, own.h - 2 * edge);
        let (across, down) = (tile.min(w), tile.min(h));
        let mut rows = Vec::with_capacity(w * h);
        for y in edge..edge + h {
            let pairs = own.row(y).iter().zip(seen.row(y)).skip(edge).take(w);
            let line: Vec<_> = pairs.map(|(own, seen)| difference(*own, *seen)).collect();
            rows.extend(line.windows(across).map(|run| run.iter().sum::<f32>()));
        }
        let stride = w - across + 1;
        let square = |at: usize| {
            (0..down).map(|row| rows[at + row * stride]).sum::<f32>() / (across * down) as f32
        };
        (0..stride * (h - down + 1)).map(square).collect()
    }
}

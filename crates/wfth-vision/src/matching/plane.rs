//! One channel of a picture, as numbers.

use wfth_model::driver::Picture;

use crate::edit::pixels;

/// How much red, green and blue count towards a plane's values.
pub(super) type Mix = [f32; 3];

#[derive(Clone, Default)]
pub(super) struct Plane {
    pub w: usize,
    pub h: usize,
    pub values: Vec<f32>,
}

/// A rectangle whose edges need not lie between pixels: left, top, right and bottom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region(pub [f32; 4]);

impl Region {
    pub fn new(x: usize, y: usize, w: usize, h: usize) -> Self {
        Self([x, y, x + w, y + h].map(|edge| edge as f32))
    }

    pub fn shifted(self, dx: f32, dy: f32) -> Self {
        let [left, top, right, bottom] = self.0;
        Self([left + dx, top + dy, right + dx, bottom + dy])
    }

    pub fn size(self) -> (f32, f32) {
        (self.0[2] - self.0[0], self.0[3] - self.0[1])
    }
}

impl Plane {
    pub fn of(picture: &Picture, [red, green, blue]: Mix) -> Self {
        let mix =
            |&[r, g, b]: &[u8; 3]| red * f32::from(r) + green * f32::from(g) + blue * f32::from(b);
        let w = picture.rect.w.max(1) as usize;
        let values: Vec<_> = pixels(picture).iter().map(mix).collect();
        Self {
            w,
            h: values.len() / w,
            values,
        }
    }

    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.w..][..self.w]
    }

    pub fn whole(&self) -> Region {
        Region::new(0, 0, self.w, self.h)
    }

    pub fn part(&self, x: usize, y: usize, w: usize, h: usize) -> Self {
        let mut values = Vec::with_capacity(w * h);
        for row in y..y + h {
            values.extend_from_slice(&self.row(row)[x..x + w]);
        }
        Self { w, h, values }
    }

    /// The mean and the standard deviation.
    pub fn spread(&self) -> (f32, f32) {
        let count = self.values.len().max(1) as f64;
        let values = self.values.iter().map(|value| f64::from(*value));
        let (sum, squares) = values.fold((0.0, 0.0), |(sum, squares), it| {
            (sum + it, squares + it * it)
        });
        let mean = sum / count;
        (
            mean as f32,
            (squares / count - mean * mean).max(0.0).sqrt() as f32,
        )
    }

    /// The lowest and the highest value.
    pub fn range(&self) -> (f32, f32) {
        let widen = |(low, high): (f32, f32), value: &f32| (low.min(*value), high.max(*value));
        self.values.iter().fold((f32::MAX, f32::MIN), widen)
    }

    /// Smoothed, at half the size. Nothing outside the plane is made up, so that a part of a
    /// picture gives the same values on its own as in its place.
    pub fn halved(&self) -> Self {
        let (w, h) = (self.w.saturating_sub(2) / 2, self.h.saturating_sub(2) / 2);
        let mut values = Vec::with_capacity(w * h);
        let mut line = vec![0.0; self.w];
        for y in (0..h).filter(|_| w > 0) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| self.row(2 * y + row));
            for ((((sum, a), b), c), d) in line.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                *sum = a + d + 3.0 * (b + c);
            }
            let pairs: &[[f32; 2]] = line.as_chunks().0;
            let fours = pairs.iter().zip(&pairs[1..]);
            values.extend(fours.map(|([a, b], [c, d])| (a + d + 3.0 * (b + c)) / 64.0));
        }
        Self { w, h, values }
    }

    /// `region` as `w` by `h` values, blurred by `sigma` of those.
    pub fn resampled(
        &self,
        Region([left, top, right, bottom]): Region,
        w: usize,
        h: usize,
        sigma: f32,
    ) -> Self {
        let across = taps(left, right, self.w, w, sigma);
        let first = across[0].0;
        let mut line = vec![0.0; across[w - 1].0 + across[w - 1].1.len() - first];
        let mut values = Vec::with_capacity(w * h);
        for (start, weights) in taps(top, bottom, self.h, h, sigma) {
            line.fill(0.0);
            for (y, weight) in (start..).zip(weights) {
                for (sum, value) in line.iter_mut().zip(&self.row(y)[first..]) {
                    *sum += weight * value;
                }
            }
            values.extend(across.iter().map(|(start, weights)| {
                let pairs = line[start - first..].iter().zip(weights);
                pairs.map(|(value, weight)| value * weight).sum::<f32>()
            }));
        }
        Self { w, h, values }
    }
}

/// For each of `count` samples between `from` and `to`, its first source pixel and the weights from
/// there on. No pixel outside that stretch, or past `limit`, counts.
fn taps(from: f32, to: f32, limit: usize, count: usize, sigma: f32) -> Vec<(usize, Vec<f32>)> {
    let step = (to - from) / count as f32;
    let sigma = (sigma * step).max(0.3);
    let lowest = (from.round() as usize).min(limit - 1);
    let highest = (to.round() as usize).clamp(lowest + 1, limit) - 1;
    let sample = |index: usize| {
        let centre =
            (from + (index as f32 + 0.5) * step - 0.5).clamp(lowest as f32, highest as f32);
        let reach = 2.5 * sigma;
        let start = ((centre - reach).ceil() as usize).max(lowest);
        let end = ((centre + reach) as usize).min(highest);
        let bell = |at: usize| (-0.5 * ((at as f32 - centre) / sigma).powi(2)).exp();
        let mut weights: Vec<_> = (start..=end).map(bell).collect();
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        (start, weights)
    };
    (0..count).map(sample).collect()
}

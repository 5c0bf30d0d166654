//! Zero-mean normalised correlation. The loops work on fixed runs of values, which vectorise.

use super::plane::Plane;

/// How many places in a row are scored together.
const RUN: usize = 16;
const LANES: usize = 8;
/// Of 255: how far a place's brightness may be from the template's.
const BRIGHTNESS: f32 = 40.0;
/// By what factor its contrast may be.
const CONTRAST: f32 = 2.0;

/// A place for a probe's top left corner, and its correlation there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Peak {
    pub x: usize,
    pub y: usize,
    pub score: f32,
}

/// A template at one size, ready to be correlated.
pub(super) struct Probe {
    /// With a mean of 0 and a length of 1.
    pub shape: Plane,
    mean: f32,
    deviation: f32,
}

impl Probe {
    pub fn new(mut shape: Plane) -> Self {
        let (mean, deviation) = shape.spread();
        let length = deviation.max(1e-3) * (shape.values.len() as f32).sqrt();
        shape
            .values
            .iter_mut()
            .for_each(|value| *value = (*value - mean) / length);
        Self {
            shape,
            mean,
            deviation,
        }
    }

    /// The correlation with the part of `plane` at `x`, `y`, from -1 to 1.
    pub fn score(&self, plane: &Plane, x: usize, y: usize) -> f32 {
        let Plane { w, h, .. } = self.shape;
        if x + w > plane.w || y + h > plane.h {
            return -1.0;
        }
        let mut totals = [[0.0; LANES]; 3];
        let [products, sums, squares] = &mut totals;
        let mut add = |lane: usize, value: f32, weight: f32| {
            let value = value - self.mean;
            products[lane] += value * weight;
            sums[lane] += value;
            squares[lane] += value * value;
        };
        for row in 0..h {
            let (values, last_values) = plane.row(y + row)[x..x + w].as_chunks::<LANES>();
            let (weights, last_weights) = self.shape.row(row).as_chunks::<LANES>();
            for (values, weights) in values.iter().zip(weights) {
                (0..LANES).for_each(|lane| add(lane, values[lane], weights[lane]));
            }
            for (value, weight) in last_values.iter().zip(last_weights) {
                add(0, *value, *weight);
            }
        }
        let [product, sum, square] = totals.map(|lanes| lanes.iter().sum::<f32>());
        product / (square - sum * sum / (w * h) as f32).max(1.0).sqrt()
    }

    /// The best place that is reached by going uphill from `x`, `y`.
    pub fn climb(&self, plane: &Plane, x: usize, y: usize) -> Peak {
        const MOST_MOVES: usize = 4;
        let at = |x, y| Peak {
            x,
            y,
            score: self.score(plane, x, y),
        };
        let mut best = at(x, y);
        for _ in 0..MOST_MOVES {
            let from = best;
            for (x, y) in around(from.x, from.y) {
                best = Some(at(x, y))
                    .filter(|it| it.score > best.score)
                    .unwrap_or(best);
            }
            if best.score <= from.score {
                break;
            }
        }
        best
    }

    /// Every place in `plane` that scores at least `least`, and no less than its neighbours.
    pub fn peaks(&self, plane: &Plane, least: f32) -> Vec<Peak> {
        let scores = self.scores(plane);
        let mut peaks = Vec::new();
        for y in 0..scores.h {
            for (x, &score) in scores.row(y).iter().enumerate().filter(|it| *it.1 >= least) {
                let is_better = |(x, y): (usize, usize)| {
                    x < scores.w && y < scores.h && scores.row(y)[x] > score
                };
                if !around(x, y).any(is_better) {
                    peaks.push(Peak { x, y, score });
                }
            }
        }
        peaks
    }

    /// The score of every place. One whose brightness or contrast rules it out gets 0.
    fn scores(&self, plane: &Plane) -> Plane {
        let Plane { w, h, .. } = self.shape;
        if w > plane.w || h > plane.h {
            return Plane::default();
        }
        let (across, down) = (plane.w - w + 1, plane.h - h + 1);
        let mut values = vec![0.0; across * down];
        let mut windows = Windows::new(plane, w, h);
        let count = (w * h) as f32;
        let usual = self.deviation * self.deviation;
        let (faintest, boldest) = (usual / CONTRAST.powi(2), usual * CONTRAST.powi(2));
        for (y, row) in values.chunks_mut(across).enumerate() {
            // First, one over the length of each window that is worth scoring.
            for (slot, (mean, variance)) in row.iter_mut().zip(windows.at(y)) {
                let is_alike = ((mean - self.mean).abs() <= BRIGHTNESS)
                    & (variance > faintest)
                    & (variance < boldest);
                *slot = if is_alike {
                    1.0 / (variance * count).sqrt()
                } else {
                    0.0
                };
            }
            for (x, run) in (0..).step_by(RUN).zip(row.chunks_mut(RUN)) {
                if run.iter().all(|slot| *slot == 0.0) {
                    continue;
                }
                if run.len() == RUN {
                    let products = self.products(plane, x, y);
                    run.iter_mut()
                        .zip(products)
                        .for_each(|(slot, product)| *slot *= product);
                } else {
                    let worthy = (x..).zip(run).filter(|(_, slot)| **slot > 0.0);
                    worthy.for_each(|(x, slot)| *slot = self.score(plane, x, y));
                }
            }
        }
        Plane {
            w: across,
            h: down,
            values,
        }
    }

    /// The dot products at a run of places from `x`, `y` on.
    fn products(&self, plane: &Plane, x: usize, y: usize) -> [f32; RUN] {
        let mut sums = [0.0; RUN];
        for row in 0..self.shape.h {
            let runs = plane.row(y + row)[x..].array_windows::<RUN>();
            for (weight, values) in self.shape.row(row).iter().zip(runs) {
                for lane in 0..RUN {
                    sums[lane] += weight * values[lane];
                }
            }
        }
        sums
    }
}

fn around(x: usize, y: usize) -> impl Iterator<Item = (usize, usize)> {
    let near = |at: usize| at.saturating_sub(1)..at + 2;
    let all = near(y).flat_map(move |row| near(x).map(move |column| (column, row)));
    all.filter(move |place| *place != (x, y))
}

/// The mean and variance under a window that slides down a plane, a row of places at a time.
struct Windows<'a> {
    plane: &'a Plane,
    w: usize,
    h: usize,
    /// The sum and the sum of squares of each column, over the rows that the window covers.
    columns: Vec<[f64; 2]>,
    /// The totals of the columns to the left of each one.
    running: Vec<[f64; 2]>,
}

impl<'a> Windows<'a> {
    fn new(plane: &'a Plane, w: usize, h: usize) -> Self {
        let (columns, running) = (vec![[0.0; 2]; plane.w], vec![[0.0; 2]; plane.w + 1]);
        let mut windows = Self {
            plane,
            w,
            h,
            columns,
            running,
        };
        (0..h - 1).for_each(|y| windows.add(y, 1.0));
        windows
    }

    fn add(&mut self, y: usize, sign: f64) {
        for ([sum, squares], value) in self.columns.iter_mut().zip(self.plane.row(y)) {
            let value = f64::from(*value);
            *sum += sign * value;
            *squares += sign * value * value;
        }
    }

    /// Each `y` has to be asked for in turn, from 0.
    fn at(&mut self, y: usize) -> impl Iterator<Item = (f32, f32)> {
        self.add(y + self.h - 1, 1.0);
        let mut total = [0.0; 2];
        for (slot, column) in self.running[1..].iter_mut().zip(&self.columns) {
            total = [total[0] + column[0], total[1] + column[1]];
            *slot = total;
        }
        self.add(y, -1.0);
        let share = 1.0 / (self.w * self.h) as f64;
        self.running
            .iter()
            .zip(&self.running[self.w..])
            .map(move |(left, right)| {
                let mean = (right[0] - left[0]) * share;
                (
                    mean as f32,
                    ((right[1] - left[1]) * share - mean * mean) as f32,
                )
            })
    }
}

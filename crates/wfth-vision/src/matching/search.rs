//! From the coarse end of a pyramid to the fine one.

use std::cell::OnceCell;

use super::plane::Plane;
use super::probe::{Peak, Probe};

const LEVELS: usize = 7;
/// A coarse probe needs this many values to tell places apart, and this many each way.
const FEWEST_VALUES: usize = 24;
const SHORTEST_SIDE: usize = 3;
/// A level is used if an exact copy scores this much there, wherever it lies between the cells.
const RELIABLE: f32 = 0.6;
/// A probe with more values is too slow to try everywhere, however unreliable the next level is.
const MOST_VALUES: usize = 4096;
/// How many values may be read in following up the coarse peaks, the best first.
const EFFORT: usize = 50_000_000;

/// A plane at full size, at half, at a quarter and so on. Each is made when it is first needed.
pub(super) struct Pyramid {
    full: Plane,
    smaller: [OnceCell<Plane>; LEVELS],
}

impl Pyramid {
    pub fn new(full: Plane) -> Self {
        Self {
            full,
            smaller: Default::default(),
        }
    }

    pub fn level(&self, level: usize) -> &Plane {
        match level.checked_sub(1) {
            None => &self.full,
            Some(below) => self.smaller[below].get_or_init(|| self.level(below).halved()),
        }
    }
}

/// A template's probe for one level of a pyramid.
struct Stage {
    probe: Probe,
    /// The least that an exact copy scores.
    worst: f32,
}

/// How many full-size pixels a level's probe leaves out at each edge of the template, so that it
/// stays inside a copy that lies up to half a cell away.
fn margin(level: usize) -> usize {
    (1 << level) / 2
}

impl Stage {
    fn new(template: &Plane, level: usize) -> Option<Self> {
        let margin = margin(level);
        let (w, h) = (
            template.w.checked_sub(2 * margin)?,
            template.h.checked_sub(2 * margin)?,
        );
        let reduced = |x, y| (0..level).fold(template.part(x, y, w, h), |plane, _| plane.halved());
        let shape = reduced(margin, margin);
        if shape.values.len() < FEWEST_VALUES || shape.w.min(shape.h) < SHORTEST_SIDE {
            return None;
        }
        let probe = Probe::new(shape);
        let corners = [(0, 0), (0, 2), (2, 0), (2, 2)];
        let scores = corners.map(|(x, y)| probe.score(&reduced(x * margin, y * margin), 0, 0));
        Some(Self {
            probe,
            worst: scores.into_iter().fold(1.0, f32::min),
        })
    }
}

/// The places in `screen` where `template` scores at least `least`, or as much less as lying between
/// the cells of a level can cost.
pub(super) fn search(screen: &Pyramid, template: &Plane, least: f32) -> Vec<Peak> {
    let mut stages = vec![Stage {
        probe: Probe::new(template.clone()),
        worst: 1.0,
    }];
    while let Some(stage) = Stage::new(template, stages.len()).filter(|_| stages.len() <= LEVELS) {
        let is_slow = stages[stages.len() - 1].probe.shape.values.len() > MOST_VALUES;
        if stage.worst < RELIABLE && !is_slow {
            break;
        }
        stages.push(stage);
    }
    let top = stages.len() - 1;
    let bar = |level: usize| stages[level].worst * least;
    let mut peaks = stages[top].probe.peaks(screen.level(top), bar(top));
    peaks.sort_by(|a, b| b.score.total_cmp(&a.score));
    peaks.truncate((EFFORT / template.values.len()).max(64));

    let descend = |peak: Peak, level: usize| {
        let finer = |at: usize| {
            ((at << (level + 1)) + margin(level)).saturating_sub(margin(level + 1)) >> level
        };
        let peak = stages[level]
            .probe
            .climb(screen.level(level), finer(peak.x), finer(peak.y));
        (peak.score >= bar(level)).then_some(peak)
    };
    peaks
        .into_iter()
        .filter_map(|peak| (0..top).rev().try_fold(peak, descend))
        .collect()
}

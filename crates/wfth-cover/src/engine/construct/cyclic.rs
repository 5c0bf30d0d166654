//! Pairwise arrays that a group generates from a few starter rows, which are found by search.
//!
//! The group rotates the columns and, apart from some fixed symbols, the symbols. Pairs fall into
//! a few orbits, and the starters need only one pair from each. Pairs of fixed symbols are left to
//! a small array of their own.

use super::Shape;
use crate::Error;
use crate::engine::strategy::pairwise;
use crate::engine::{Rng, Row};

const MOST_FIXED: usize = 5;
const MOST_STARTERS: usize = 4;
/// Spare columns cost rows, but make starters easier to find.
const MOST_SPARE_COLUMNS: usize = 4;
/// Each orbit that a symbol would leave missing halves its odds this many times.
const COOLNESS: usize = 4;

#[derive(Clone, Copy)]
struct Group {
    width: usize,
    /// Symbols below this rotate.
    moving: usize,
    fixed: usize,
    starters: usize,
}

impl Group {
    /// The size of the array, with a rough figure for the rows of the fixed symbols.
    fn rows(self) -> usize {
        let tail = match self.fixed {
            0 | 1 => self.fixed,
            fixed => fixed * fixed * (self.width.ilog2() as usize + 3) / 4,
        };
        self.starters * self.width * self.moving + tail
    }

    /// Whether the starters have enough pairs at each distance to meet every orbit.
    fn has_room(self) -> bool {
        self.starters * self.width >= self.moving + 2 * self.fixed
    }

    /// The orbit of symbol `a` with `b` so many columns to its right. Orbit 0 is not needed.
    fn orbit(self, distance: usize, a: usize, b: usize) -> usize {
        let Self { moving, fixed, .. } = self;
        let number = |distance: usize, a: usize, b: usize| {
            let kind = match (a < moving, b < moving) {
                (true, true) => (b + moving - a) % moving,
                (false, true) => a,
                (true, false) => b + fixed,
                (false, false) => return 0,
            };
            distance * (moving + 2 * fixed) + kind
        };
        number(distance, a, b).min(number(self.width - distance, b, a))
    }
}

/// The search for the starters of one group.
struct Starters {
    group: Group,
    rows: Vec<Vec<usize>>,
    /// By distance, then the symbol at that distance, then the symbol here.
    orbits: Vec<u32>,
    counts: Vec<u32>,
    missing: usize,
    fewest_missing: usize,
}

/// The smallest such array that could be found under `best` rows, and the work done.
pub(super) fn search(
    shape: &Shape,
    best: usize,
    budget: u64,
    rng: &mut Rng,
) -> Result<(Option<Vec<Row>>, u64), Error> {
    let mut running: Vec<Starters> = groups(shape.sizes[1], shape.large())
        .filter(|group| group.has_room() && group.rows() < best)
        .map(|group| Starters::new(group, rng))
        .collect();
    let mut found: Option<Starters> = None;
    let mut work = 0;
    // Each round drops the groups that are furthest from success.
    const ROUNDS: u64 = 6;
    for _ in 0..ROUNDS {
        let share = budget / ROUNDS / running.len().max(1) as u64;
        let mut unfinished = Vec::new();
        let beats = |found: &Option<Starters>, other: &Starters| {
            (found.as_ref()).is_none_or(|found| other.group.rows() < found.group.rows())
        };
        for mut starters in running {
            if beats(&found, &starters) {
                work += starters.anneal(share, rng);
                if starters.missing == 0 {
                    found = Some(starters);
                } else {
                    unfinished.push(starters);
                }
            }
        }
        unfinished.retain(|starters| beats(&found, starters));
        unfinished.sort_by_key(|starters| (starters.fewest_missing, starters.group.rows()));
        unfinished.truncate(unfinished.len().div_ceil(2).max(2));
        running = unfinished;
    }
    let Some(starters) = found else {
        return Ok((None, work));
    };
    let Group {
        width,
        moving,
        fixed,
        ..
    } = starters.group;
    let mut rows = starters.develop();
    if fixed > 0 {
        work += budget / 8;
        for row in pairwise(
            &vec![fixed; width.min(shape.sizes.len())],
            true,
            budget / 8,
            rng,
        )? {
            rows.push(row.iter().map(|symbol| symbol + moving as u16).collect());
        }
    }
    Ok((Some(rows), work))
}

fn groups(symbols: usize, width: usize) -> impl Iterator<Item = Group> {
    (width..=width + MOST_SPARE_COLUMNS).flat_map(move |width| {
        (0..=MOST_FIXED.min(symbols / 2)).flat_map(move |fixed| {
            (1..=MOST_STARTERS).map(move |starters| Group {
                width,
                moving: symbols - fixed,
                fixed,
                starters,
            })
        })
    })
}

impl Starters {
    fn new(group: Group, rng: &mut Rng) -> Self {
        let (width, symbols) = (group.width, group.moving + group.fixed);
        let mut orbits = vec![0; symbols * symbols];
        for distance in 1..width {
            for pair in 0..symbols * symbols {
                orbits.push(group.orbit(distance, pair % symbols, pair / symbols) as u32);
            }
        }
        // An orbit that is not needed, or does not exist, never falls to zero.
        let mut counts = vec![1; width * (symbols + group.fixed)];
        for &orbit in orbits.iter().filter(|&&orbit| orbit != 0) {
            counts[orbit as usize] = 0;
        }
        let rows: Vec<Vec<usize>> = (0..group.starters)
            .map(|_| (0..width).map(|_| rng.below(symbols)).collect())
            .collect();
        for row in &rows {
            for right in 1..width {
                for left in 0..right {
                    counts[group.orbit(right - left, row[left], row[right])] += 1;
                }
            }
        }
        let missing = counts.iter().filter(|&&count| count == 0).count();
        Self {
            group,
            rows,
            orbits,
            counts,
            missing,
            fewest_missing: missing,
        }
    }

    /// Redraws one cell after another, preferring symbols that leave few orbits missing.
    fn anneal(&mut self, budget: u64, rng: &mut Rng) -> u64 {
        let (width, symbols) = (self.group.width, self.group.moving + self.group.fixed);
        let mut lines = vec![0; width - 1];
        let mut gains = vec![0; symbols];
        let mut odds = vec![0; symbols];
        let mut work = 0;
        while self.missing > 0 && work < budget {
            let (row, column) = (rng.below(self.rows.len()), rng.below(width));
            let row = &mut self.rows[row];
            let others = row[column + 1..].iter().chain(&row[..column]);
            for (index, (line, &other)) in lines.iter_mut().zip(others).enumerate() {
                *line = ((index + 1) * symbols + other) * symbols;
                let count = &mut self.counts[self.orbits[*line + row[column]] as usize];
                *count -= 1;
                self.missing += usize::from(*count == 0);
            }
            // Equal distances to the left and right can meet one orbit, which counts once.
            gains.fill(0);
            for index in 0..width / 2 {
                let right = &self.orbits[lines[index]..][..symbols];
                let left = &self.orbits[lines[width - 2 - index]..][..symbols];
                for ((gain, &right), &left) in gains.iter_mut().zip(right).zip(left) {
                    *gain += usize::from(self.counts[right as usize] == 0)
                        + usize::from((left != right) & (self.counts[left as usize] == 0));
                }
            }
            let most = gains.iter().copied().max().unwrap_or(0);
            for (odds, gain) in odds.iter_mut().zip(&gains) {
                *odds = 1 << (48 - COOLNESS * (most - gain).min(12));
            }
            row[column] = rng.weighted(&odds);
            for line in &lines {
                self.counts[self.orbits[line + row[column]] as usize] += 1;
            }
            self.missing -= gains[row[column]];
            self.fewest_missing = self.fewest_missing.min(self.missing);
            work += (60 + width * (symbols + 3) * 3 / 2) as u64;
        }
        work
    }

    /// Every image of the starters under the group.
    fn develop(&self) -> Vec<Row> {
        let Group { width, moving, .. } = self.group;
        let mut rows = Vec::new();
        for starter in &self.rows {
            for (turn, shift) in (0..width * moving).map(|at| (at / moving, at % moving)) {
                let image = |column: usize| match starter[(column + turn) % width] {
                    symbol if symbol < moving => ((symbol + shift) % moving) as u16,
                    symbol => symbol as u16,
                };
                rows.push((0..width).map(image).collect());
            }
        }
        rows
    }
}

//! Chooses the configurations of each sub-model, and makes each sub-model one more column.

use super::passes::Passes;
use crate::Error;
use crate::engine::{Cell, Formula, Rng, Solver, Space, for_each_subset};
use crate::layout::Layout;

/// The values that a sub-model's parameters may take together.
pub(super) struct Configurations<'m> {
    parameters: &'m [usize],
    pub all: Vec<Vec<Cell>>,
}

impl Configurations<'_> {
    fn add(&mut self, row: &[u16]) {
        let cells = self.parameters.iter().map(|&at| (at, row[at])).collect();
        if !self.all.contains(&cells) {
            self.all.push(cells);
        }
    }

    /// Holds when `column` has the number of the row's configuration.
    pub fn tie(&self, column: usize, sizes: &[usize]) -> Formula {
        let mut clauses = Vec::new();
        for (place, &parameter) in self.parameters.iter().enumerate() {
            for value in 0..sizes[parameter] as u16 {
                for has in [true, false] {
                    let numbers = self
                        .all
                        .iter()
                        .map(|cells| (cells[place].1 == value) != has);
                    let values = (0..sizes[parameter] as u16).map(|own| (own == value) == has);
                    clauses.push(Formula::Any(vec![
                        Formula::In(column, numbers.collect()),
                        Formula::In(parameter, values.collect()),
                    ]));
                }
            }
        }
        Formula::All(clauses)
    }
}

/// Few configurations for each sub-model, which cover it at its own order.
pub(super) fn choose<'m>(
    layout: &Layout<'m>,
    sizes: &[usize],
    passes: &Passes,
    seeds: &[Vec<Cell>],
    budget: u64,
    rng: &mut Rng,
) -> Result<Vec<Configurations<'m>>, Error> {
    let mut chosen = Vec::new();
    for &(group, order) in &layout.sub_models {
        let parameters = &group.parameters;
        let mut space = Space::new(sizes.to_vec());
        for_each_subset(parameters, order, |block| space.add(block));
        let mut own_seeds = seeds.to_vec();
        for seed in &mut own_seeds {
            seed.retain(|cell| parameters.contains(&cell.0));
        }
        own_seeds.retain(|seed| !seed.is_empty());
        own_seeds.sort_unstable();
        own_seeds.dedup();
        let share = budget / layout.sub_models.len() as u64;
        let mut configurations = Configurations {
            parameters,
            all: Vec::new(),
        };
        for row in passes.cover(&space, (parameters.clone(), order), own_seeds, share, rng)? {
            configurations.add(&row);
        }
        chosen.push(configurations);
    }
    if !chosen.is_empty() {
        widen(&mut chosen, layout, sizes, passes, seeds)?;
    }
    Ok(chosen)
}

/// Constraints and shared parameters can leave a seed row, a value, or a combination of a cluster
/// or sub-model with no configurations to go with. Adds some where that is so.
fn widen(
    chosen: &mut [Configurations],
    layout: &Layout,
    sizes: &[usize],
    passes: &Passes,
    seeds: &[Vec<Cell>],
) -> Result<(), Error> {
    let mut required = Space::new(sizes.to_vec());
    for (group, order) in layout.sub_models.iter().chain(&layout.clusters) {
        for_each_subset(&group.parameters, *order, |block| required.add(block));
    }
    layout.loose.iter().for_each(|&at| required.add(&[at]));
    let mut reached = vec![false; required.tuples()];
    for mut solver in passes.solvers(sizes) {
        for seed in seeds {
            reach(chosen, seed.clone(), &mut solver)?;
        }
        for block in 0..required.blocks() {
            for tuple in required.range(block) {
                if !reached[tuple]
                    && let Some(row) =
                        reach(chosen, required.cells(block, tuple).collect(), &mut solver)?
                {
                    for other in (0..required.blocks()).filter_map(|at| required.tuple(at, &row)) {
                        reached[other] = true;
                    }
                }
            }
        }
    }
    Ok(())
}

/// A valid row with `cells`, if there is one. Its configurations are known ones where some fit,
/// and become known where none does.
fn reach(
    chosen: &mut [Configurations],
    mut cells: Vec<Cell>,
    solver: &mut Solver,
) -> Result<Option<Vec<u16>>, Error> {
    let Some(mut row) = solver.complete(&cells)? else {
        return Ok(None);
    };
    for configurations in chosen.iter() {
        for known in &configurations.all {
            let clashes = |a: &Cell| cells.iter().any(|b| a.0 == b.0 && a.1 != b.1);
            if known.iter().any(clashes) {
                continue;
            }
            let joined = [&cells[..], known].concat();
            if let Some(better) = solver.complete(&joined)? {
                (row, cells) = (better, joined);
                break;
            }
        }
    }
    chosen
        .iter_mut()
        .for_each(|configurations| configurations.add(&row));
    Ok(Some(row))
}

//! From a model to its table.

use super::passes::Passes;
use super::{refuse_contradiction, seeds, sub_models};
use crate::engine::{Rng, Row, Solver, Space, for_each_subset};
use crate::error::quoted;
use crate::layout::Layout;
use crate::{Error, Model, Options, Table, Warning};

/// The outcome of [`generate`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Valid rows that have every combination that a valid row can have.
    pub table: Table,
    /// Values that can never occur, and seed rows that could not be used. The warnings from
    /// reading the model are not repeated.
    pub warnings: Vec<Warning>,
}

/// Covers `model` in as few rows as the effort allows.
pub fn generate(model: &Model, options: &Options) -> Result<Generated, Error> {
    let layout = Layout::new(model, options.order)?;
    refuse_contradiction(model)?;
    let mut sizes = model.sizes();
    let mut passes = Passes::new(model);
    let mut warnings = layout.warnings.clone();
    let mut seeds = Vec::new();
    if let Some(mut valid) = passes.solvers(&sizes).next_back() {
        warn_of_impossible_values(model, &mut valid, &mut warnings)?;
        if let Some(table) = &options.seed_rows {
            seeds = seeds::cells(model, table, &mut valid, &mut warnings)?;
        }
    }
    warn_of_tied_sub_models(model, &layout, &mut warnings);

    let rng = &mut Rng::new(options.seed);
    let budget = options.effort.budget() / if layout.sub_models.is_empty() { 1 } else { 2 };
    let chosen = sub_models::choose(&layout, &sizes, &passes, &seeds, budget, rng)?;
    let counts: Vec<usize> = chosen.iter().map(|each| each.all.len()).collect();
    layout.admit(&sizes, &counts)?;
    let mut units = layout.loose.clone();
    for configurations in &chosen {
        passes.restrict(&configurations.tie(sizes.len(), &sizes));
        units.push(sizes.len());
        sizes.push(configurations.all.len());
    }

    let mut space = Space::new(sizes);
    for_each_subset(&units, layout.order, |block| space.add(block));
    for &(cluster, order) in &layout.clusters {
        if order > layout.order || !chosen.is_empty() {
            for_each_subset(&cluster.parameters, order, |block| space.add(block));
        }
    }
    let rows = passes.cover(&space, (units, layout.order), seeds, budget, rng)?;
    Ok(Generated {
        table: spell(model, &rows),
        warnings,
    })
}

fn warn_of_impossible_values(
    model: &Model,
    valid: &mut Solver,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let mut seen: Vec<Vec<bool>> = model
        .sizes()
        .into_iter()
        .map(|size| vec![false; size])
        .collect();
    for (index, parameter) in model.parameters.iter().enumerate() {
        for (place, value) in parameter.values.iter().enumerate() {
            if seen[index][place] {
                continue;
            }
            let Some(row) = valid.complete(&[(index, place as u16)])? else {
                let (value, name) = (quoted(&model.spell(value, 0)), quoted(&parameter.name));
                let message =
                    format!("value {value} of {name} can never occur under the constraints");
                warnings.push(Warning::at(parameter.line, message));
                continue;
            };
            for (seen, value) in seen.iter_mut().zip(row) {
                seen[usize::from(value)] = true;
            }
        }
    }
    Ok(())
}

fn warn_of_tied_sub_models(model: &Model, layout: &Layout, warnings: &mut Vec<Warning>) {
    for (group, order) in &layout.sub_models {
        let crosses = |constraint: &&crate::model::Constraint| {
            let mut read = vec![false; model.parameters.len()];
            constraint.predicate.mark(&mut read);
            let inside = group.parameters.iter().filter(|&&at| read[at]).count();
            inside > 0 && inside < read.iter().filter(|&&is| is).count()
        };
        if *order < group.parameters.len()
            && let Some(constraint) = model.constraints.iter().find(crosses)
        {
            let message = format!(
                "the constraint on line {} ties this sub-model to other parameters, so a \
                 combination that none of its chosen configurations allows is not covered; a \
                 cluster has no such gap",
                constraint.line
            );
            warnings.push(Warning::at(group.line, message));
        }
    }
}

/// The rows as text. Each value takes its names in turn.
fn spell(model: &Model, rows: &[Row]) -> Table {
    let mut uses: Vec<Vec<usize>> = model
        .sizes()
        .into_iter()
        .map(|size| vec![0; size])
        .collect();
    let mut setting = |index: usize, row: &Row| {
        let (parameter, place) = (&model.parameters[index], usize::from(row[index]));
        let value = &parameter.values[place];
        let name = uses[index][place] % value.names.len();
        uses[index][place] += 1;
        (parameter.name.as_str(), model.spell(value, name))
    };
    Table::from_settings(rows.iter().map(|row| {
        let settings = (0..model.parameters.len()).map(|index| setting(index, row));
        settings.collect::<Vec<_>>()
    }))
}

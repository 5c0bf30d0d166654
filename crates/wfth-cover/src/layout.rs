//! What a model asks to have combined at a given order, and whether that is within the limits.

use crate::model::Group;
use crate::{Error, Model, Order, Warning, limits};

pub(crate) struct Layout<'m> {
    /// How many units are combined. A unit is a sub-model, or a parameter that is in none.
    pub order: usize,
    /// The parameters that are in no sub-model.
    pub loose: Vec<usize>,
    /// Each with its order.
    pub sub_models: Vec<(&'m Group, usize)>,
    pub clusters: Vec<(&'m Group, usize)>,
    pub warnings: Vec<Warning>,
}

impl<'m> Layout<'m> {
    pub fn new(model: &'m Model, order: Order) -> Result<Self, Error> {
        let asked = match order {
            Order::Of(0) => return Err(Error::Invalid("an order is at least 1".into())),
            Order::Of(order) => order,
            Order::Max => usize::MAX,
        };
        // A sub-model of one parameter is that parameter.
        let groups = || (model.sub_models.iter()).filter(|group| group.parameters.len() > 1);
        let mut is_loose = vec![true; model.parameters.len()];
        for &parameter in groups().flat_map(|group| &group.parameters) {
            is_loose[parameter] = false;
        }
        let loose: Vec<usize> = (0..is_loose.len()).filter(|&at| is_loose[at]).collect();
        let units = loose.len() + groups().count();
        let mut warnings = Vec::new();
        let mut order_of = |group: &Group| match group.order {
            Some(order) => order,
            None if units == 1 && order != Order::Max && asked > 1 => {
                let message = format!(
                    "this sub-model holds every parameter and gives no order, so, as in PICT, it \
                     is covered at order 1 only; add `@ {}` or remove it",
                    asked.min(group.parameters.len())
                );
                warnings.push(Warning::at(group.line, message));
                1
            }
            None => asked.min(group.parameters.len()),
        };
        let layout = Self {
            order: asked.min(units),
            loose,
            sub_models: groups().map(|group| (group, order_of(group))).collect(),
            clusters: (model.clusters.iter())
                .map(|group| (group, group.order.unwrap_or(group.parameters.len())))
                .collect(),
            warnings,
        };
        layout.admit(&model.sizes(), &[])?;
        Ok(layout)
    }

    /// Refuses what is too large. `configurations` counts those of each sub-model, once known.
    pub fn admit(&self, sizes: &[usize], configurations: &[usize]) -> Result<(), Error> {
        let of = |parameters: &[usize]| parameters.iter().map(|&at| sizes[at]).collect::<Vec<_>>();
        let mut units = of(&self.loose);
        let mut total = Size::default();
        for (index, (group, order)) in self.sub_models.iter().chain(&self.clusters).enumerate() {
            let size = Size::of(&of(&group.parameters), *order);
            total = total.plus(size);
            if index < self.sub_models.len() {
                let least = usize::try_from(size.rows).unwrap_or(usize::MAX);
                let count = configurations.get(index).copied().unwrap_or(least);
                if count > limits::VALUES {
                    return Err(Error::TooLarge(format!(
                        "the sub-model on line {} has at least {} configurations, and the limit is {}",
                        group.line,
                        figure(count as u128),
                        figure(limits::VALUES as u128)
                    )));
                }
                units.push(count);
            }
        }
        match total.plus(Size::of(&units, self.order)).excess() {
            None => Ok(()),
            Some(excess) => Err(Error::TooLarge(format!(
                "{} parameters at order {} {excess}; lower the order, and raise it again with \
                 clusters where it matters",
                sizes.len(),
                self.order
            ))),
        }
    }
}

/// The size of a covering problem, leaving constraints aside. The figures saturate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    combinations: u128,
    members: u128,
    rows: u128,
}

impl Size {
    pub fn of(sizes: &[usize], order: usize) -> Self {
        let mut descending: Vec<u128> = sizes.iter().map(|&size| size as u128).collect();
        descending.sort_unstable_by(|a, b| b.cmp(a));
        let sets = sum_of_products(&vec![1; sizes.len()], order);
        Self {
            combinations: sum_of_products(&descending, order),
            members: sets.saturating_mul(order as u128),
            rows: (descending.into_iter().take(order)).fold(1, u128::saturating_mul),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            combinations: self.combinations.saturating_add(other.combinations),
            members: self.members.saturating_add(other.members),
            rows: self.rows.max(other.rows),
        }
    }

    /// The limit that it passes, in words.
    pub fn excess(self) -> Option<String> {
        let (what, size, limit) = [
            ("combinations", self.combinations, limits::COMBINATIONS),
            ("rows or more", self.rows, limits::ROWS),
            (
                "places in sets of parameters",
                self.members,
                limits::SET_MEMBERS,
            ),
        ]
        .into_iter()
        .find(|(_, size, limit)| size > limit)?;
        let (size, limit) = (figure(size), figure(limit));
        Some(format!("make {size} {what}, and the limit is {limit}"))
    }
}

/// The sum, over each way to take `order` of the numbers, of their product.
fn sum_of_products(numbers: &[u128], order: usize) -> u128 {
    let mut sums = vec![0u128; order + 1];
    sums[0] = 1;
    for &number in numbers {
        for taken in (1..=order).rev() {
            sums[taken] = sums[taken].saturating_add(sums[taken - 1].saturating_mul(number));
        }
    }
    sums[order]
}

fn figure(number: u128) -> String {
    match number {
        0..1000 => number.to_string(),
        u128::MAX => "over 10^38".into(),
        _ => format!("{},{:03}", figure(number / 1000), number % 1000),
    }
}

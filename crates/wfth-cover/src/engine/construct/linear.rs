//! Orthogonal arrays, and stacks of them.

use super::field::Field;
use crate::engine::Row;

/// Every combination of `sizes`, which descend, with one more column for their sum.
pub(super) fn zero_sum(sizes: &[usize]) -> Vec<Row> {
    let row = |mut number: usize| {
        let mut row = Row::new();
        for size in sizes {
            row.push((number % size) as u16);
            number /= size;
        }
        let sum: usize = row.iter().map(|&value| usize::from(value)).sum();
        row.push((sum % sizes[sizes.len() - 1]) as u16);
        row
    };
    (0..sizes.iter().product()).map(row).collect()
}

/// Bush's array: a row for each polynomial of degree below `order`, with its value at each
/// element and its leading coefficient.
pub(super) fn orthogonal(field: &Field, order: usize) -> Vec<Row> {
    let row = |number| {
        let coefficients = field.vector(number, order);
        let at = |x| (coefficients.iter()).fold(0, |sum, &c| field.add(field.multiply(sum, x), c));
        let mut row: Row = (0..field.size as u16).map(at).collect();
        row.push(coefficients[0]);
        // In characteristic 2, a conic has a nucleus, and that is one more column.
        if order == 3 && field.size.is_multiple_of(2) {
            row.push(coefficients[1]);
        }
        row
    };
    (0..field.size.pow(order as u32)).map(row).collect()
}

pub(super) fn stacked_rows(size: usize, depth: usize) -> usize {
    size + depth * (size * size - size)
}

pub(super) fn stacked_columns(size: usize, depth: usize) -> usize {
    size.pow(depth as u32 - 1) * (size + depth)
}

/// The product of `depth` pairwise orthogonal arrays that share their constant rows.
///
/// A column has a slope in each layer, of which at most one is infinite. Two columns differ in
/// some layer, which then has all their pairs but those of the shared rows.
pub(super) fn stacked(field: &Field, depth: usize, width: usize) -> Vec<Row> {
    let size = field.size as u16;
    let slopes = |length: usize| {
        (0..field.size.pow(length as u32)).map(move |number| field.vector(number, length))
    };
    let steep = (0..depth).flat_map(|layer| {
        slopes(depth - 1).map(move |mut column| {
            column.insert(layer, size);
            column
        })
    });
    let columns: Vec<Vec<u16>> = slopes(depth).chain(steep).take(width).collect();
    let shared = |a| {
        let cell = |column: &Vec<u16>| if column.contains(&size) { 0 } else { a };
        columns.iter().map(cell).collect()
    };
    let mut rows: Vec<Row> = (0..size).map(shared).collect();
    for layer in 0..depth {
        for (a, b) in (0..size).flat_map(|a| (1..size).map(move |b| (a, b))) {
            let cell = |column: &Vec<u16>| match column[layer] {
                slope if slope == size => b,
                slope => field.add(a, field.multiply(slope, b)),
            };
            rows.push(columns.iter().map(cell).collect());
        }
    }
    rows
}

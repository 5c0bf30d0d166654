//! The smallest pairwise arrays for two values (Kleitman and Spencer; Katona).

use crate::engine::Row;

/// The fewest rows that cover the pairs of `width` columns.
pub(super) fn rows_for(width: usize) -> usize {
    let capacity = |rows: usize| {
        (0..rows.div_ceil(2)).fold(1, |count, taken| count * (rows - 1 - taken) / (taken + 1))
    };
    (4..).find(|&rows| capacity(rows) >= width).unwrap_or(4)
}

/// The first row is all zeros, and each column has its ones in a different half of the rows.
pub(super) fn array(width: usize) -> Vec<Row> {
    let rows = rows_for(width);
    let halves = (0u32..)
        .step_by(2)
        .filter(|bits| bits.count_ones() as usize == rows.div_ceil(2));
    let columns: Vec<u32> = halves.take(width).collect();
    (0..rows)
        .map(|row| {
            columns
                .iter()
                .map(|bits| (bits >> row & 1) as u16)
                .collect()
        })
        .collect()
}

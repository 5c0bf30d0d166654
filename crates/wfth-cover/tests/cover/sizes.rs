//! How few rows it takes. Work is counted, so these hold on any machine.

use wfth_cover::{Effort, Format, Options};

use crate::support::{model, proven, quick, shaped};

/// So many values, in so many parameters.
type Shape = [(usize, usize)];

fn rows(shape: &Shape, options: &Options) -> usize {
    proven(&model(&shaped(shape)), options).table.rows().len()
}

/// Each shape, with the most rows at low effort, which are PICT's, and at normal effort.
const BENCHMARKS: [(&Shape, usize, usize); 7] = [
    (&[(3, 4)], 12, 9),
    (&[(3, 13)], 19, 15),
    (&[(4, 15), (3, 17), (2, 29)], 38, 31),
    (&[(4, 1), (3, 39), (2, 35)], 28, 22),
    (&[(2, 100)], 16, 10),
    (&[(10, 20)], 213, 190),
    (&[(2, 92), (3, 92), (4, 92), (5, 92), (6, 92)], 136, 122),
];

#[test]
fn well_known_models_take_fewer_rows_than_in_pict() {
    for (shape, low, normal) in BENCHMARKS {
        for (effort, most) in [(Effort::Low, low), (Effort::Normal, normal)] {
            let rows = rows(shape, &Options { effort, ..quick(2) });
            assert!(rows <= most, "{shape:?} at {effort:?}: {rows}");
        }
    }
}

#[test]
fn orthogonal_arrays_are_found_over_each_field() {
    for size in [2, 3, 4, 5, 7, 8, 9, 11, 16, 25, 27] {
        assert_eq!(rows(&[(size, size + 1)], &quick(2)), size * size);
    }
    assert_eq!(rows(&[(4, 6)], &quick(3)), 64);
    assert_eq!(rows(&[(7, 8)], &quick(3)), 343);
    assert_eq!(rows(&[(5, 6)], &quick(4)), 625);
}

#[test]
fn one_parameter_more_than_the_order_costs_no_rows() {
    assert_eq!(rows(&[(12, 1), (10, 2)], &quick(2)), 120);
    assert_eq!(rows(&[(6, 4)], &quick(3)), 216);
    assert_eq!(rows(&[(3, 7)], &quick(6)), 729);
}

#[test]
fn switches_take_the_proven_minimum() {
    for (count, least) in [
        (3, 4),
        (4, 5),
        (10, 6),
        (11, 7),
        (35, 8),
        (126, 10),
        (127, 11),
    ] {
        assert_eq!(rows(&[(2, count)], &quick(2)), least);
    }
}

#[test]
fn stacked_arrays_and_hash_families_beat_search_alone() {
    assert!(rows(&[(5, 35)], &quick(2)) <= 45);
    assert!(rows(&[(7, 63)], &quick(2)) <= 91);
    assert!(rows(&[(5, 12)], &quick(3)) <= 245);
}

/// A change to the search changes the checksum. A change of machine or platform must not.
#[test]
fn a_seed_gives_the_same_table_everywhere() {
    let text =
        shaped(&[(6, 8), (3, 9)]) + "N: 1 (5), 2, ~3\nIF [P0] < [P1] THEN [P9] = 1 OR [N] = 2;";
    let checksum = |seed| {
        let mut bytes = Vec::new();
        let table = proven(&model(&text), &Options { seed, ..quick(2) }).table;
        table.write(Format::Tsv, &mut bytes).unwrap();
        (bytes.iter()).fold(0u32, |sum, &byte| {
            sum.wrapping_mul(31).wrapping_add(byte.into())
        })
    };
    assert_eq!(checksum(0), 256_184_069);
    assert_ne!(checksum(1), checksum(0));
}

//! What the rows must be.

use std::collections::BTreeSet;

use wfth_cover::{Options, Order, Table, generate};

use crate::support::{model, proven, quick, refusal, settings, shaped};

#[test]
fn rows_of_order_one_still_satisfy_the_constraints() {
    let text = "OS: win, mac, linux\nBrowser: edge, safari, firefox\nBits: 32, 64\n\
        IF [Browser] = \"safari\" THEN [OS] = \"mac\";\n\
        IF [Browser] = \"edge\" THEN [OS] = \"linux\";\n\
        IF [OS] <> \"win\" THEN [Bits] = 64;";
    let rows: BTreeSet<String> = (settings(text, 1).iter())
        .map(|row| format!("{} {} {}", row["OS"], row["Browser"], row["Bits"]))
        .collect();
    assert_eq!(
        Vec::from_iter(rows),
        ["linux edge 64", "mac safari 64", "win firefox 32"]
    );
}

#[test]
fn many_parameters_that_depend_on_switches_are_covered() {
    for (switches, dependants) in [(1, 120), (20, 6)] {
        let (mut parameters, mut constraints) = (String::new(), String::new());
        for switch in 0..switches {
            parameters += &format!("S{switch}: on, off\n");
            for index in 0..dependants {
                let name = format!("D{switch}.{index}");
                parameters += &format!("{name}: a, b, c, N/A\n");
                constraints += &format!(
                    "IF [S{switch}] = \"off\" THEN [{name}] = \"N/A\" ELSE [{name}] <> \"N/A\";\n"
                );
            }
        }
        let rows = settings(&(parameters + &constraints), 2);
        assert!(rows.len() <= 50, "{}", rows.len());
        assert!(
            rows.iter()
                .all(|row| (row["S0"] == "off") == (row["D0.5"] == "N/A"))
        );
    }
}

#[test]
fn every_order_is_covered() {
    let model = model(&(shaped(&[(3, 2), (2, 6)]) + "[P0] <> [P1];"));
    let rows = |order| {
        proven(&model, &Options { order, ..quick(2) })
            .table
            .rows()
            .len()
    };
    let counts: Vec<usize> = (1..=6).map(Order::Of).map(rows).collect();
    assert!(counts.is_sorted() && counts[0] == 3, "{counts:?}");
    assert_eq!(rows(Order::Max), 6 * 64);
    assert_eq!(rows(Order::Of(50)), 6 * 64);
}

#[test]
fn a_contradiction_names_only_the_constraints_at_fault() {
    let text =
        "A: 1, 2\nB: 1, 2\nC: 1, 2\n[A] = 1;\n[C] = 2;\nIF [A] = 1\n  THEN [B] = 2;\n[B] < 2;";
    assert_eq!(
        refusal(text),
        "no row can satisfy these constraints together:\n  line 4: [A] = 1;\n  \
         line 6: IF [A] = 1 THEN [B] = 2;\n  line 8: [B] < 2;"
    );
    assert!(refusal("A: 1, ~2\nB: 1, ~2\n[A] = 2 AND [B] = 2;").contains("at most one negative"));
}

#[test]
fn a_value_that_can_never_occur_is_a_warning() {
    let model = model("A: 1, 2\nB: x, y\nIF [A] = 2 THEN [B] = \"x\";\n[B] = \"y\" OR [A] = 1;");
    let warnings = proven(&model, &quick(2)).warnings;
    let texts: Vec<String> = warnings.iter().map(ToString::to_string).collect();
    assert_eq!(
        texts,
        ["line 1: value `2` of `A` can never occur under the constraints"]
    );
}

#[test]
fn negative_values_are_kept_apart_and_mask_nothing() {
    let model = model("A: ~-1, 0, 1, 2\nB: ~-1, 0, 1, 2\nC: x, y");
    let table = proven(&model, &quick(2)).table;
    let negatives = |row: &[String]| row.iter().filter(|cell| *cell == "~-1").count();
    assert_eq!(table.rows().filter(|row| negatives(row) == 0).count(), 9);
    assert_eq!(table.rows().filter(|row| negatives(row) == 1).count(), 6);
    assert_eq!(table.rows().len(), 15);
    assert!(model.settings(&table).iter().any(|row| row["A"] == "-1"));
}

#[test]
fn a_cluster_is_covered_at_its_own_order() {
    let rows = settings(&(shaped(&[(3, 8)]) + "CLUSTER core { P0, P3, P7 } @ 3"), 2);
    let triples: BTreeSet<_> = rows
        .iter()
        .map(|row| [&row["P0"], &row["P3"], &row["P7"]])
        .collect();
    assert_eq!((triples.len(), rows.len()), (27, 27));
}

#[test]
fn a_sub_model_has_few_configurations_and_each_meets_every_other_value() {
    let rows = settings(&(shaped(&[(3, 4), (2, 1)]) + "{ P0, P1, P2, P3 } @ 2"), 2);
    let configurations: BTreeSet<_> = rows
        .iter()
        .map(|row| Vec::from_iter(row.values().take(4)))
        .collect();
    assert_eq!((configurations.len(), rows.len()), (9, 18));
}

#[test]
fn sub_models_that_cover_less_than_it_seems_get_a_warning() {
    let warning =
        |tail| proven(&model(&(shaped(&[(3, 3)]) + tail)), &quick(2)).warnings[0].to_string();
    assert!(warning("{ P0, P1, P2 }").contains("order 1 only; add `@ 2`"));
    assert!(warning("{ P0, P1 } @ 1\n[P0] <= [P2];").contains("line 5 ties this sub-model"));
}

#[test]
fn aliases_take_turns_and_weights_decide_the_spare_cells() {
    let rows = settings(
        &(shaped(&[(40, 1)]) + "OS: a | b\nDisk: fat, ntfs (100)"),
        1,
    );
    let count = |name: &str, value| rows.iter().filter(|row| row[name] == value).count();
    assert_eq!((count("OS", "a"), count("OS", "b")), (20, 20));
    assert!((35..40).contains(&count("Disk", "ntfs")));
}

#[test]
fn seed_rows_come_first_and_what_does_not_fit_is_reported() {
    let model = model("A: 1, 2, 3\nB: 1, 2, 3\nC: 1, 2, 3\n[A] <> [B];");
    let seeds = "A\tB\tC\tOld\n1\t2\t3\tx\n3\t\t1\n2\t2\t2\n2\t9\t2\n";
    let seed_rows = Some(Table::parse(seeds, &model).unwrap());
    let generated = proven(
        &model,
        &Options {
            seed_rows,
            ..quick(2)
        },
    );
    let rows: Vec<&[String]> = generated.table.rows().collect();
    assert_eq!(rows[0], ["1", "2", "3"]);
    assert_eq!(
        [&rows[1][0], &rows[1][2], &rows[2][0], &rows[2][2]],
        ["3", "1", "2", "2"]
    );
    let warnings: Vec<&str> = generated
        .warnings
        .iter()
        .map(|each| &*each.message)
        .collect();
    assert_eq!(
        warnings,
        [
            "the table's column `Old` is not a parameter, and is ignored",
            "seed row 3: it breaks a constraint or has two negative values, and is skipped",
            "seed row 4: `9` is not a value of `B`, and is ignored",
        ]
    );
}

#[test]
fn a_table_given_back_as_seed_rows_is_unchanged() {
    let model = model(&(shaped(&[(4, 3), (3, 5)]) + "N: a | b, c, ~d"));
    let first = proven(&model, &quick(2)).table;
    let seed_rows = Some(first.clone());
    assert_eq!(
        proven(
            &model,
            &Options {
                seed_rows,
                seed: 5,
                ..quick(2)
            }
        )
        .table,
        first
    );
}

#[test]
fn a_model_too_large_is_refused_with_its_size() {
    let error = |shape, order| {
        generate(&model(&shaped(shape)), &quick(order))
            .unwrap_err()
            .to_string()
    };
    assert!(
        error(&[(4, 460)], 3).contains("460 parameters at order 3 make 1,031,489,280 combinations")
    );
    assert!(error(&[(4, 460)], 460).contains("over 10^38"));
    assert!(error(&[(300, 2)], 2).contains("90,000 rows"));
    assert!(error(&[(1, 400)], 3).contains("sets of parameters"));
}

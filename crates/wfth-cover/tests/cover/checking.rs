//! Proofs, and the tables that they are made from.

use wfth_cover::{Format, Order, Proof, Table, check};

use crate::support::{model, proven, quick};

const MODEL: &str = "色: 赤, 青\nZoom: 1.0, 1.5\nOn: true, false\nCLUSTER all { 色, Zoom, On }\n\
    IF [色] = \"青\" THEN [On] = \"true\";";

fn proof(table: &str) -> Result<Proof, String> {
    let model = model(MODEL);
    (Table::parse(table, &model).and_then(|table| check(&model, Order::default(), &table)))
        .map_err(|error| error.to_string())
}

#[test]
fn a_proof_lists_what_is_missing_and_what_is_invalid() {
    let table = "色\tZoom\tOn\n赤\t1.0\ttrue\n赤\t1.5\tfalse\n青\t1.0\ttrue\n青\t1.5\ttrue\n青\t1.0\tfalse\n緑\t1.0\ttrue";
    let expected = "1-wise: 6/6\n2-wise: 10/11\n  missing: Zoom = 1.0, On = false\n\
        cluster all, 3-wise: 4/6\n  missing: 色 = 赤, Zoom = 1.0, On = false\n  \
        missing: 色 = 赤, Zoom = 1.5, On = true\nvalid rows: 4/6\n  \
        row 5 (line 6): it breaks line 5 of the model: IF [色] = \"青\" THEN [On] = \"true\";\n  \
        row 6 (line 7): `緑` is not a value of `色`\nINCOMPLETE: 3 missing, 2 invalid\n";
    assert_eq!(proof(table).unwrap().to_string(), expected);
}

#[test]
fn tables_as_people_save_them_read_like_clean_ones() {
    let clean = proof("色\tZoom\tOn\n赤\t1.0\ttrue\n青\t1.5\ttrue\n")
        .unwrap()
        .to_string();
    for table in [
        "\u{FEFF}色,Zoom,On\r\n赤,1,TRUE\r\n青,1.50,TRUE\r\n,,\r\n",
        "Cases for On\n\nNo;on;zoom;色;\n1;true;1.0;赤;\n2; true ;1.5;青;\n",
        "\"色\",\"Zoom\",\"On\"\n\"赤\",\"1.0\",\"true\"\n\n\"青\",\"1.5\",\"true\"",
        r#"[{"色": "赤", "Zoom": 1, "On": true}, {"On": "true", "色": "青", "Zoom": 1.5}]"#,
    ] {
        assert_eq!(proof(table).unwrap().to_string(), clean, "{table}");
    }
}

#[test]
fn a_table_that_can_not_be_matched_to_the_model_is_refused() {
    for (table, expected) in [
        ("", "no header names a parameter"),
        ("色,Zoom\n赤,1.0", "no column for `On`"),
        ("色,Zoom,On,on\n赤,1.0,true,false", "two columns for `on`"),
        (
            "色,Zoom,On\n赤,1,5,true",
            "line 2: the row has 4 cells, but the header has 3",
        ),
        ("[{\"色\": \"赤\"}", "line 1 column"),
    ] {
        let error = proof(table).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn no_rows_cover_nothing() {
    let proof = proof("[]").unwrap();
    assert!(!proof.complete);
    assert_eq!(
        (proof.coverage[1].covered, proof.coverage[1].feasible),
        (0, 11)
    );
}

#[test]
fn a_pair_seen_only_beside_a_negative_value_is_missing() {
    let model = model("A: 1\nB: 1, 2\nC: 1, ~0");
    let table = Table::parse("A,B,C\n1,1,1\n1,1,~0\n1,2,~0", &model).unwrap();
    let report = check(&model, Order::default(), &table).unwrap().to_string();
    assert!(report.contains("missing: A = 1, B = 2\n"), "{report}");
}

#[test]
fn awkward_text_survives_each_format() {
    for text in [
        "a\tb: \"x\", \"y, z\", x, t\tu, , 1;2, q\"r\n\"B\": \"only\", \"\", \\",
        "A: , a",
    ] {
        let model = model(text);
        let table = proven(&model, &quick(2)).table;
        for format in [Format::Tsv, Format::Csv, Format::Json] {
            let mut bytes = Vec::new();
            table.write(format, &mut bytes).unwrap();
            let read = Table::parse(std::str::from_utf8(&bytes).unwrap(), &model).unwrap();
            let proof = check(&model, Order::default(), &read).unwrap();
            assert!(
                proof.complete && proof.rows == table.rows().len(),
                "{format:?} {proof}"
            );
        }
    }
}

#[test]
fn rows_given_as_settings_can_be_checked() {
    let model = model("A: 1, ~0\nB: x | y, z");
    let settings = model.settings(&proven(&model, &quick(2)).table);
    assert!(
        check(&model, Order::default(), &Table::from_settings(settings))
            .unwrap()
            .complete
    );
}

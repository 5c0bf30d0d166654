//! `wfth cover`.

use serde_json::{Value, json};

use crate::support::{Project, Ran, assert_has};

const MODEL: &str = "\
テーマ: 明, 暗
Zoom: 100, 150, 200
Proxy: on, off
CLUSTER look { テーマ, Zoom, Proxy } @ 3
IF [テーマ] = \"暗\" THEN [Zoom] < 200;
";

fn project() -> Project {
    let project = Project::new();
    project.write("m.pict", MODEL);
    project
}

#[test]
fn a_table_in_each_format_passes_the_check() {
    let project = project();
    for (format, start) in [
        ("tsv", "テーマ\tZoom\tProxy\n"),
        ("csv", "テーマ,Zoom,Proxy\n"),
        ("json", "[\n  {\"テーマ\":"),
    ] {
        let made = project
            .run(&format!("cover m.pict --format {format}"))
            .expect(0, &[]);
        assert!(
            made.stdout.starts_with(start) && made.stderr.is_empty(),
            "{}",
            made.stdout
        );
        project.write("rows", made.stdout);
        assert_eq!(
            project
                .run("cover m.pict --check rows")
                .expect(0, &[])
                .stdout,
            "1-wise: 7/7\n2-wise: 15/15\ncluster look, 3-wise: 10/10\nvalid rows: 10/10\n\
             complete: 0 missing, 0 invalid\n"
        );
    }
}

#[test]
fn a_gap_or_an_invalid_row_exits_4() {
    let project = project();
    let whole = project.run("cover m.pict").stdout;
    project.write("extra.tsv", whole + "暗\t200\ton\n");
    let report = project
        .run("cover m.pict --check extra.tsv")
        .expect(4, &[])
        .stdout;
    assert_has(
        &report,
        &["row 11 (line 12): it breaks line 5", "0 missing, 1 invalid"],
    );

    project.write("few.csv", "テーマ,Zoom,Proxy\n明,100,on\n暗,150,off\n");
    let report = project
        .run("cover m.pict /o:1 --check few.csv --format json")
        .expect(4, &[]);
    let proof: Value = serde_json::from_str(&report.stdout).unwrap();
    assert_eq!(
        proof["coverage"][0],
        json!({"scope": {"kind": "model"}, "order": 1, "covered": 6, "feasible": 7, "missing": [[["Zoom", "200"]]]})
    );
}

#[test]
fn a_gap_exits_4_even_when_nobody_reads_the_report() {
    let project = project();
    project.write("none.json", "[]");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let args = ["cover", "m.pict", "--check", "none.json"];
    Ran::of(project.wfth().args(args).stdout(writer)).expect(4, &[]);
}

#[test]
fn picts_options_and_the_long_ones_give_the_same_table() {
    let project = Project::new();
    project.write("m", "A: 1,5; x/y; !z\na: p; q\nC: 1; 2; 3\nD: 1; 2");
    project.write("seeds", "A\ta\tC\n1,5\tq\t3\n");
    let [slashes, dashes, long] = [
        "/O:3 /d:; /a:/ /n:! /e:seeds /r:7 /c /s",
        "-o:3 -d:; -a:/ -n:! -e:seeds -r:7 -c -s",
        "--order 3 --separator ; --alias-separator / --negative-prefix ! --seed-rows seeds \
         --seed 7 --case-sensitive --stats",
    ]
    .map(|options| {
        project
            .run(&format!("cover m {options}"))
            .expect(0, &["3-wise: 60/60"])
            .stdout
    });
    assert!(slashes.starts_with("A\ta\tC\tD\n1,5\tq\t3\t"), "{slashes}");
    assert_eq!([&dashes, &long], [&slashes; 2]);
}

#[test]
fn a_random_seed_is_printed_and_gives_the_table_again() {
    let project = project();
    let random = project.run("cover m.pict /r").expect(0, &["Used seed: "]);
    let seed = random.stderr.split_whitespace().last().unwrap();
    assert_eq!(
        project.run(&format!("cover m.pict /r:{seed}")).stdout,
        random.stdout
    );
}

#[test]
fn files_saved_as_utf_16_are_read() {
    let project = project();
    let table = project.run("cover m.pict").stdout;
    let saved = |text: &str| -> Vec<u8> {
        let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    project
        .write("wide.pict", saved(MODEL))
        .write("wide.txt", saved(&table));
    assert_eq!(project.run("cover wide.pict").stdout, table);
    project
        .run("cover wide.pict --check wide.txt")
        .expect(0, &[]);
}

#[test]
fn bad_input_exits_1_with_its_cause_and_no_table() {
    let project = project();
    project.write("broken", "A: 1, 2\n[A] = 1");
    project.write("never", "A: 1, 2\n[A] = 1;\n[A] = 2;");
    project.write(
        "huge",
        (0..460)
            .map(|at| format!("P{at}: 1, 2, 3\n"))
            .collect::<String>(),
    );
    for (line, cause) in [
        ("absent", "absent: "),
        ("broken", "broken: line 2: expected `;`"),
        ("never", "line 2: [A] = 1;\n  line 3: [A] = 2;"),
        ("huge /o:3", "435,159,540 combinations"),
        ("m.pict /o:0", "/o:0: an order is a whole number from 1"),
        ("m.pict /o:2 --order 3", "given twice"),
        ("m.pict /x", "/x: no such option"),
        ("m.pict /d:ab", "expected one character"),
        ("m.pict broken", "expected one model"),
        (
            "m.pict --check broken",
            "broken: no header names a parameter",
        ),
        ("m.pict --check broken /r", "--check generates nothing"),
    ] {
        assert_eq!(
            project
                .run(&format!("cover {line}"))
                .expect(1, &[cause])
                .stdout,
            ""
        );
    }
}

#[test]
fn a_value_that_can_never_occur_is_a_warning_on_stderr() {
    let project = Project::new();
    project.write("m", "A: 1, 2\n[A] < 2;");
    let ran = project
        .run("cover m")
        .expect(0, &["warning: m: line 1: value `2` of `A` can never occur"]);
    assert_eq!(ran.stdout, "A\n1\n");
}

//! Values, variables and conditions.

use std::path::Path;
use std::time::Duration;

use wfth_flow::{Piece, Variable, What, parse_locator, parse_step, pieces};
use wfth_model::Step;

use crate::support::{PASSWORD, Project, lines, shown};

#[test]
fn a_value_is_the_text_that_was_typed() {
    for typed in [
        "007",
        "no",
        "1.10",
        "null",
        "0x1F",
        "1e3",
        "2024-01-05",
        "１２",
    ] {
        let step = parse_step(&format!("type: {typed}"), Path::new(".")).unwrap();
        assert_eq!(step, Step::Type(typed.into()));
    }
}

#[test]
fn every_short_form_reads_as_its_long_one() {
    for (short, long) in [
        ("check: { name: a, to: FALSE }", "uncheck: a"),
        ("menu: 削除", "menu: [削除]"),
        (
            "select: { id: a, option: [b] }",
            "select: { id: a, option: b }",
        ),
        ("screenshot", "screenshot: {}"),
        ("- screenshot:", "screenshot: {}"),
        ("screenshot: { mask: a }", "screenshot: { mask: [a] }"),
        (
            "click: { id: a, or: b }",
            "click: { id: a, or: [{ name: b }] }",
        ),
        (
            "click: { id: a, modifiers: shift+ctrl }",
            "click: { id: a, modifiers: [Ctrl, Shift] }",
        ),
        (
            "hover: { cell: { row: 007, column: 2 } }",
            r#"hover: { cell: { row: "007", column: 2 } }"#,
        ),
        (
            r#"{"hover":{"cell":{"row":3,"column":"3"}}}"#,
            r#"hover: { cell: { row: 3, column: "3" } }"#,
        ),
        (r#"{"type":"\u7530\ud83d\ude00\/"}"#, r#"type: 田😀/"#),
        ("{\n\t\"screenshot\": null\n}", "screenshot: {}"),
        (
            "expect: { id: a, matches: '^[^E]*$' }",
            r#"expect: { id: a, matches: "^[^E]*$" }"#,
        ),
    ] {
        assert_eq!(parse_step(short, Path::new(".")).unwrap().to_string(), long);
    }
    assert_eq!(
        parse_locator("保存").unwrap(),
        parse_locator("name: 保存").unwrap()
    );
}

#[test]
fn a_lone_step_refuses_what_only_a_flow_can_honour() {
    for step in [
        "type: ${env.PATH}",
        "click: { id: a, when: false }",
        "use: a",
        "[click: a, click: b]",
        "",
    ] {
        assert!(parse_step(step, Path::new(".")).is_err(), "{step}");
    }
}

#[test]
fn a_substituted_value_is_data() {
    let flow = "params: { A: a, B: b }
steps:
  - fill: { id: x, with: '${A}' }
  - expect: { id: x, matches: '^${B}$' }
  - click: { id: x, when: '${A} == b' }
  - type: $${A} ${env.CITY} ${case.dir} $5";
    assert_eq!(
        lines(flow, &[("A", "b == b, id: ${B}"), ("B", "(株)")]),
        [
            r#"fill: { id: x, with: "b == b, id: $${B}" }"#,
            r#"expect: { id: x, matches: "^\\(株\\)$" }"#,
            "skipped click: { id: x }",
            r#"type: "$${A} 仙台 /case $5""#,
        ]
    );
}

#[test]
fn a_step_that_is_skipped_needs_no_values() {
    let flow = r#"params: { USE: false, PW: "${secret.NOTHING}" }
steps:
  - fill: { id: a, with: "${PROXY}${PW}", when: "${USE}", timeout: "${T}" }
  - press: Enter
    when: ${USE} != true
  - press: Tab
    when: ${env.BLANK} == ''"#;
    assert_eq!(
        lines(flow, &[]),
        [
            r#"skipped fill: { id: a, with: "${PROXY}${PW}" }"#,
            "press: Enter",
            "press: Tab"
        ]
    );
    let on = [("USE", "TRUE"), ("PROXY", "p"), ("PW", "q"), ("T", "1s")];
    assert_eq!(
        lines(flow, &on)[..2],
        ["fill: { id: a, with: pq }", "skipped press: Enter"]
    );
}

#[test]
fn a_value_that_was_read_is_checked_when_it_is_used() {
    let flow = "steps:
  - read: { id: a, into: N }
  - expect: { id: b, rows: '${N}', when: '${N} != none' }";
    let after = |read: &str| {
        let mut cursor = Project::new(&[]).start(flow, &[]).unwrap();
        cursor.next().unwrap().unwrap();
        cursor.bind("N", read);
        cursor
    };
    assert_eq!(shown(after("3")), ["expect: { id: b, rows: 3 }"]);
    assert!(shown(after("none"))[0].starts_with("skipped"));
    let error = after("3件").next().unwrap().unwrap_err().to_string();
    assert!(error.contains("`3件` is not a whole number"), "{error}");
}

#[test]
fn a_secret_stays_one_through_a_parameter_and_an_include() {
    let project = Project::new(&[("login.yaml", "steps: [type: '${PW}']")]);
    let flow = "params: { KEY: '${secret.PASSWORD}' }
steps:
  - include: { flow: login.yaml, with: { PW: '1${KEY}' } }";
    let mut cursor = project.start(flow, &[]).unwrap();
    assert_eq!(cursor.secrets(), [("PASSWORD".into(), PASSWORD.into())]);
    assert!(!format!("{cursor:?}").contains(PASSWORD));
    let What::Step(Step::Type(text)) = cursor.next().unwrap().unwrap().what else {
        panic!("not the step that types");
    };
    assert_eq!(text.expose(), format!("1{PASSWORD}"));
    assert_eq!(text.stand_in(), Some("${PW}"));
}

#[test]
fn options_go_inside_a_step_or_beside_it() {
    let flow = "timeout: 9s
steps:
  - click: &save { id: a, timeout: 500ms, covers: R1 }
  - press: Enter
    timeout: 2m
    covers: [R2, R3]
  - click: b
  - hover: *save";
    let cursor = Project::new(&[]).start(flow, &[]).unwrap();
    let found: Vec<_> = cursor
        .map(Result::unwrap)
        .map(|it| (it.place.line, it.timeout, it.covers.join(" ")))
        .collect();
    let expected = [
        (3, 500, "R1"),
        (4, 120_000, "R2 R3"),
        (7, 9000, ""),
        (8, 500, "R1"),
    ];
    assert_eq!(
        found,
        expected.map(|(line, ms, ids)| (line, Some(Duration::from_millis(ms)), ids.into()))
    );
}

#[test]
fn an_outline_leaves_what_only_a_run_knows_as_symbols() {
    let project = Project::new(&[]);
    let flow = "params: { A: a }
steps:
  - read: { id: x, into: NO }
  - type: ${A}-${NO}${secret.PW}";
    let line = project
        .flow(flow)
        .unwrap()
        .outline()
        .unwrap()
        .last()
        .unwrap();
    let What::Step(Step::Type(text)) = line.unwrap().what else {
        panic!("not the step that types");
    };
    assert_eq!(
        pieces(text.expose()),
        [
            Piece::Text("a-"),
            Piece::Variable(Variable::Named("NO")),
            Piece::Variable(Variable::Secret("PW"))
        ]
    );
    let undecided = project
        .flow("steps: [click: { id: a, when: '${env.X}' }]")
        .unwrap();
    assert!(
        undecided
            .outline()
            .unwrap_err()
            .to_string()
            .contains("only when the flow runs")
    );
}

//! `wfth run` on the samples.

use std::fs;

use wfth::Result;

use crate::support::{Project, Ran, Sample, Stage};

on_every_sample!(
    the_sample_flows_pass_with_only_their_app_changed,
    a_wrong_count_exits_4_and_leaves_evidence
);

fn sample_flow(name: &str, stage: &Stage) -> String {
    let flow = fs::read_to_string(wfth_lab::samples_dir().join("flows").join(name)).unwrap();
    let lines = flow.lines().map(|line| {
        if line.starts_with("app:") {
            format!("app: {}", stage.app())
        } else {
            line.into()
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn the_sample_flows_pass_with_only_their_app_changed(sample: Sample) -> Result<()> {
    let (project, stage) = (Project::new(), sample.stage(&[]));
    for name in ["search.yaml", "add.yaml"] {
        project.write(name, sample_flow(name, &stage));
    }
    let ran = project
        .run("run search.yaml add.yaml --out out")
        .expect(0, &[]);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    let source = match sample {
        Sample::WinForms => "msaa",
        Sample::Qt => "atspi",
        Sample::Web => "cdp",
    };
    assert!(
        project.journal("out", "app")[0]["source"]
            .as_str()
            .unwrap()
            .starts_with(source)
    );
    // The read-backs of fill, select and check are not among them.
    let assertions: Vec<_> = project
        .journal("out", "case_end")
        .iter()
        .map(|end| end["assertions"].clone())
        .collect();
    assert_eq!(assertions, [2, 3]);
    Ok(())
}

fn a_wrong_count_exits_4_and_leaves_evidence(sample: Sample) -> Result<()> {
    let (project, stage) = (Project::new(), sample.stage(&["--fault", "wrong-count"]));
    project.write(
        "search.yaml",
        sample_flow("search.yaml", &stage).replace("1件 }", "1件, timeout: 1s }"),
    );
    project
        .run("run search.yaml --out out")
        .expect(4, &["search.yaml:11", "text: \"1件\"", "text: \"2件\""]);
    let failure = &project.journal("out", "case_end")[0]["failure"];
    for evidence in ["screenshot", "tree"] {
        assert!(
            project
                .path("out")
                .join(failure[evidence].as_str().unwrap())
                .is_file(),
            "{failure}"
        );
    }
    Ok(())
}

#[test]
fn parameters_conditions_includes_and_reads_work_together() {
    let (project, stage) = (Project::new(), Sample::NATIVE.stage(&[]));
    project.write(
        "parts/search.yaml",
        "params: { TEXT: x }\nsteps:\n  - click: { id: tsbSearch }\n  - fill: { id: txtSearchCondition, with: \"${TEXT}\" }\n",
    );
    let flow = r#"
params: { FIELD: 名前, ROW: 1 }
steps:
  - read: { id: dgvCustomers, cell: { row: 3, column: "${FIELD}" }, into: FOUND }
  - include: { flow: parts/search.yaml, with: { TEXT: "${FOUND}" } }
  - select: { id: cmbSearchField, option: "${FIELD}", when: "${FIELD} != 名前" }
  - click: { id: btnNoSuchThing, when: "${FIELD} == 名前" }
  - click: { name: 検索, in: 顧客検索 }
  - expect: { id: dgvResults, cell: { column: 名前 }, values: [試験一郎] }
  - expect: { id: lblCuont, exists: false }
"#;
    project.write("flow.yaml", format!("app: {}{flow}", stage.app()));
    project.run("run flow.yaml --set FIELD=メール").expect(
        0,
        &[
            "skipped",
            "{ id: lblCuont } was expected to be absent, but never matched",
        ],
    );
}

#[test]
fn a_fallback_is_a_warning_and_fails_when_locators_are_strict() {
    let (project, stage) = (Project::new(), Sample::NATIVE.stage(&[]));
    let steps = "
steps:
  - expect: { id: lblStatus, text: 全8件 }
  - click: { id: tsbRenamed, or: [{ name: なし }, { role: Button, name: 検索 }], timeout: 2s }
  - expect: { id: lblCount, text: 8件 }
";
    project.write("flow.yaml", format!("app: {}{steps}", stage.app()));
    project
        .run("run flow.yaml --out out")
        .expect(0, &["warning: { id: tsbRenamed } did not find the element"]);
    let matched = &project.journal("out", "step")[1]["matched"];
    assert_eq!(
        (&matched["strategy"], &matched["fallback"]),
        (&"{ role: Button, name: 検索 }".into(), &2.into())
    );
    project
        .run("run flow.yaml --strict-locators")
        .expect(4, &["locators are strict"]);
}

#[test]
fn two_apps_take_turns_in_one_flow() {
    let project = Project::new();
    let (first, second) = (
        Sample::NATIVE.stage(&["--at", "0,0"]),
        Sample::NATIVE.stage(&["--at", "60,60", "--rows", "20"]),
    );
    let steps = r#"
steps:
  - read: { id: dgvCustomers, cell: { row: 2, column: 名前 }, into: WHO }
  - use: receiver
  - press: Ctrl+F
  - expect: { id: lblCount, text: 20件 }
  - fill: { id: txtSearchCondition, with: "${WHO}" }
  - use: sender
  - click: { id: tsbSearch }
  - expect: { id: lblCount, text: 8件 }
  - use: receiver
  - press: Enter
  - expect: { id: lblCount, text: 1件 }
"#;
    project.write(
        "flow.yaml",
        format!(
            "apps:\n  sender: {}\n  receiver: {}{steps}",
            first.app(),
            second.app()
        ),
    );
    project.run("run flow.yaml").expect(0, &[]);
}

#[test]
fn a_secret_reaches_no_file_and_no_picture() {
    let (project, stage) = (Project::new(), Sample::NATIVE.stage(&[]));
    let steps = r#"
steps:
  - click: { id: tsbAdd }
  - fill: { id: txtPassword, with: "${secret.WORD}" }
  - fill: { id: txtPin, with: "${secret.WORD}" }
  - screenshot: { id: txtPin }
  - fill: { id: txtName, with: "Mr ${secret.WORD}" }
  - click: { id: btnSave }
  - expect: { id: dgvCustomers, rows: 9 }
  - expect: { id: dgvCustomers, cell: { row: 9, column: 名前 }, text: other, timeout: 500ms }
"#;
    project.write("flow.yaml", format!("app: {}{steps}", stage.app()));
    let ran = Ran::of(
        project
            .wfth()
            .args(["run", "flow.yaml", "--out", "out", "--debug"])
            .env("WORD", "Hunter\"2 合言葉"),
    );
    let ran = ran.expect(4, &["Mr ${secret.WORD}"]);
    assert!(!ran.stderr.contains("Hunter"), "{}", ran.stderr);
    for file in project.files("out").iter().filter(|file| file.is_file()) {
        assert!(
            !String::from_utf8_lossy(&fs::read(file).unwrap()).contains("Hunter"),
            "{}",
            file.display()
        );
    }
    let field = project.path("out").join(
        project.journal("out", "step")[3]["screenshot"]
            .as_str()
            .unwrap(),
    );
    let field = wfth_vision::load(&field).unwrap();
    assert!(
        field.rgb.chunks(3).all(|pixel| pixel == &field.rgb[..3]),
        "the field was not blanked"
    );
}

#[cfg(unix)]
#[test]
fn an_absence_seen_before_the_server_answered_passes_only_with_a_warning() {
    wfth_lab::apt::install(wfth_lab::apt::BROWSER).unwrap();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/rows", silent.local_addr().unwrap());
    let project = Project::new();
    let page = format!("<button onclick='fetch(\"{address}\")'>Load</button>");
    project.write("page.html", page);
    let url = format!("file://{}", project.path("page.html").display());
    let steps = "[{ click: Load }, { expect: { id: row, exists: false } }]";
    let flow = format!("app: {{ url: {url:?} }}\nsteps: {steps}\n");
    project.write("flow.yaml", flow);
    let warning = format!("gave up waiting for the request for {address}");
    project
        .run("run flow.yaml --headless --out out")
        .expect(0, &[&warning]);
}

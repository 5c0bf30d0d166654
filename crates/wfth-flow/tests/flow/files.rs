//! Includes, apps and paths.

use std::fs;
use std::time::Duration;

use wfth_flow::{Flow, Param, What};
use wfth_model::Step;
use wfth_model::driver::{Backend, Launch, Target};

use crate::support::{Project, inputs, shown};

#[test]
fn an_include_brings_its_steps_its_effects_and_what_it_reads() {
    let order = "params: { USER: guest, ITEM: pen }
effects: [external-write]
once: true
covers: [R2]
steps:
  - type: ${USER} ${ITEM} ${SHOP}
  - read: { id: no, into: ORDER, effects: mail }
  - click: { image: ok.png }";
    let project = Project::new(&[("parts/order.yaml", order), ("parts/ok.png", "")]);
    let main = "params: { SHOP: east, USER: }
covers: [R0]
steps:
  - include: { flow: parts/order.yaml, with: { USER: admin }, timeout: 7s, covers: R1 }
  - type: ${ORDER}";
    let flow = project.flow(main).unwrap();
    assert_eq!((flow.name(), flow.once()), ("main", true));
    assert_eq!(flow.effects(), ["external-write", "mail"]);
    assert_eq!(
        flow.params()[1],
        Param {
            name: "USER".into(),
            default: None
        }
    );
    assert!(flow.accepts("ITEM") && !flow.accepts("item"));

    let mut cursor = flow
        .start(&inputs(&[("ITEM", "ink"), ("USER", "other")]))
        .unwrap();
    let first = cursor.next().unwrap().unwrap();
    assert_eq!(first.what, What::Step(Step::Type("admin ink east".into())));
    assert_eq!(
        (first.place.file, first.place.line),
        (project.path("parts/order.yaml"), 6)
    );
    assert_eq!(first.timeout, Some(Duration::from_secs(7)));
    assert_eq!(first.covers, ["R1", "R2"]);
    cursor.next().unwrap().unwrap();
    cursor.bind("ORDER", "A-1");
    assert_eq!(shown(cursor)[1], "type: A-1");
}

#[test]
fn includes_that_never_end_or_multiply_are_refused() {
    let project = Project::new(&[
        ("a.yaml", "steps: [include: b.yaml]"),
        ("b.yaml", "steps: [include: ./a.yaml]"),
        ("wide0.yaml", "steps: [press: A]"),
        ("deep0.yaml", "steps: [press: A]"),
    ]);
    for level in 1..20 {
        for (name, times) in [("wide", 10), ("deep", 1)] {
            let steps = format!("  - include: {name}{}.yaml\n", level - 1).repeat(times);
            fs::write(
                project.path(&format!("{name}{level}.yaml")),
                format!("steps:\n{steps}"),
            )
            .unwrap();
        }
    }
    for (file, expected) in [
        ("a.yaml", "a.yaml > b.yaml > a.yaml"),
        ("wide12.yaml", "limit of 100000 steps"),
        ("deep19.yaml", "limit of 16"),
        ("none.yaml", "cannot read"),
        (".", "it is a folder"),
    ] {
        let error = Flow::load(&project.path(file)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn apps_keep_their_order_and_their_paths_start_at_the_flow() {
    let project = Project::new(&[("run.sh", ""), ("頁 1.html", "")]);
    let flow = r"apps:
  z: { launch: 'bin\App.exe', args: [--rows, 007], env: { HOME: '${case.dir}' }, backend: msaa }
  y: { launch: python3, cwd: work, timeout: 1m }
  x: { launch: run.sh }
  w: { url: '頁 1.html#top', auth: auth/session.json }
steps: [use: y]";
    let cursor = project.start(flow, &[]).unwrap();
    let [z, y, x, w] = cursor.apps() else {
        panic!("{:?}", cursor.apps());
    };
    let launch = |program, cwd| Launch {
        program,
        cwd: Some(cwd),
        ..Launch::default()
    };
    let full = Launch {
        args: vec!["--rows".into(), "007".into()],
        env: vec![("HOME".into(), "/case".into())],
        ..launch(project.path("bin/App.exe"), project.root().into())
    };
    assert_eq!(
        (&*z.name, &z.target, z.backend),
        ("z", &Target::Launch(full), Some(Backend::Msaa))
    );
    assert_eq!(
        y.target,
        Target::Launch(launch("python3".into(), project.path("work")))
    );
    assert_eq!(y.timeout, Some(Duration::from_secs(60)));
    assert_eq!(
        x.target,
        Target::Launch(launch(project.path("run.sh"), project.root().into()))
    );
    assert_eq!(w.auth, Some(project.path("auth/session.json")));
    let is_file_url =
        |url: &str| url.starts_with("file:///") && url.ends_with("/%E9%A0%81%201.html#top");
    assert!(
        matches!(&w.target, Target::Url(url) if is_file_url(url)),
        "{w:?}"
    );
    assert_eq!(shown(cursor), ["use: y"]);
}

#[test]
fn a_flow_saved_by_notepad_reads_like_a_clean_one() {
    let project = Project::new(&[]);
    let text = "\u{FEFF}steps:\r\n  - type: |-\r\n      田中\r\n      太郎\r\n";
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(project.path("a.yaml"), bytes).unwrap();
    for flow in [Flow::load(&project.path("a.yaml")), project.flow(text)] {
        assert_eq!(
            shown(flow.unwrap().start(&inputs(&[])).unwrap()),
            [r#"type: "田中\n太郎""#]
        );
    }
}

#[test]
fn every_example_in_the_manual_is_a_flow() {
    let manual = include_str!("../../../../docs/flows.md");
    let project = Project::new(&[
        ("images/chart.png", ""),
        ("login.yaml", "steps: [type: '${USER}']"),
    ]);
    let examples: Vec<_> = manual.split("```yaml\n").skip(1).collect();
    assert!(examples.len() > 3);
    for example in examples {
        let example = example.split("```").next().unwrap();
        project.start(example, &[]).unwrap();
    }
}

//! Short flows on the programs that come with Wine.

use crate::support::{Project, assert_has};

/// One of the programs that come with Wine. Windows itself has other ones, or none by that name.
pub fn wine_program(name: &str) -> Option<String> {
    let system = std::path::Path::new(&std::env::var("SystemRoot").ok()?).join("system32");
    if !system.join("winecfg.exe").exists() {
        eprintln!("skipped: this is not Wine");
        return None;
    }
    Some(system.join(name).to_string_lossy().into_owned())
}

fn outline(project: &Project, program: &str) -> String {
    project
        .run(&format!("inspect tree --format text --launch {program}"))
        .expect(0, &[])
        .stdout
}

#[test]
fn notepad_is_inspected_and_edited() {
    let Some(notepad) = wine_program("notepad.exe") else {
        return;
    };
    let project = Project::new();
    assert_has(
        &outline(&project, &notepad),
        &["Edit = \"\"", "{ role: Edit }"],
    );
    // Wine 10's Notepad crashes when anyone has it replace.
    let steps = r#"
steps:
  - fill: { role: Edit, with: "一行目\n見本 text" }
  - press: Ctrl+H
  - fill: { name: 検索する文字列, with: 見本 }
  - fill: { name: 置換後の文字列, with: 試験 }
  - expect: { name: すべてを置換, enabled: true }
  - click: キャンセル
  - expect: { role: Edit, text: 一行目 見本 text }
  - press: Ctrl+End
  - type: 試験
  - expect: { role: Edit, text: 一行目 見本 text試験 }
"#;
    project.write(
        "flow.yaml",
        format!("app: {{ launch: '{notepad}' }}{steps}"),
    );
    project.run("run flow.yaml").expect(0, &[]);
}

#[test]
fn winecfg_is_inspected_and_set() {
    let Some(winecfg) = wine_program("winecfg.exe") else {
        return;
    };
    let project = Project::new();
    assert_has(
        &outline(&project, &winecfg),
        &[
            "TabItem \"画面\"",
            "ComboBox \"Windows バージョン:\" = \"Windows 10\"",
        ],
    );
    let steps = "
steps:
  - expect: { name: 適用, enabled: false }
  - select: { name: Windows バージョン, option: Windows 7 }
  - expect: { name: 適用, enabled: true }
  - select: { role: Tab, option: 画面 }
  - check: { role: CheckBox, nth: 1 }
  - expect: { role: CheckBox, nth: 1, checked: true }
  - click: キャンセル
";
    project.write(
        "flow.yaml",
        format!("app: {{ launch: '{winecfg}' }}{steps}"),
    );
    project.run("run flow.yaml").expect(0, &[]);
}

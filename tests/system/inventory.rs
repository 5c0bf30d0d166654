//! `wfth inventory`, from a window to rows that its flow applies.

use serde_json::Value;

use crate::support::{Project, Ran, assert_has};

/// Takes the inventory into `out`, and returns its listing.
fn take(project: &Project, flags: &[String], steps: &[&str]) -> Vec<Value> {
    let mut command = project.wfth();
    command.args(["inventory", "--out", "out"]).args(flags);
    let ran = Ran::of(command.args(steps.iter().flat_map(|step| ["--step", step]))).expect(0, &[]);
    assert!(!ran.stderr.contains("put back"), "{}", ran.stderr);
    ran.stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// `name: condition` for each input that has one.
fn conditions(listing: &[Value]) -> Vec<String> {
    let line = |it: &Value| {
        Some(format!(
            "{}: {}",
            it["name"].as_str()?,
            it["enabledWhen"].as_str()?
        ))
    };
    listing.iter().filter_map(line).collect()
}

/// The rows that hold each value of the model once.
fn rows(project: &Project) -> Vec<Vec<(String, String)>> {
    let table = project
        .run("cover out/model.pict --order 1")
        .expect(0, &[])
        .stdout;
    let mut lines = table
        .lines()
        .map(|line| line.split('\t').map(String::from).collect::<Vec<_>>());
    let names = lines.next().unwrap();
    lines
        .map(|values| names.iter().cloned().zip(values).collect())
        .collect()
}

fn apply(project: &Project, row: &[(String, String)]) {
    let settings = row
        .iter()
        .flat_map(|(name, value)| ["--set".into(), format!("{name}={value}")]);
    Ran::of(project.wfth().args(["run", "out/flow.yaml"]).args(settings)).expect(0, &[]);
}

#[cfg(unix)]
#[test]
fn every_input_and_dependency_of_the_qt_settings_is_found_and_each_row_is_applied() {
    let project = Project::new();
    let saved = project.path("saved.json");
    let stage = crate::support::Sample::Qt.stage(&["--settings", saved.to_str().unwrap()]);
    let listing = take(&project, &stage.flags(), &["menu: [ツール, 設定]"]);
    assert!(!saved.exists(), "a button was pressed");
    assert_eq!(listing.len(), 40);
    assert_eq!(
        conditions(&listing),
        [
            "numAutoSaveMinutes: chkAutoSave = true",
            "txtAccent: cmbTheme = カスタム",
            "txtProxyHost: chkUseProxy = true",
            "numProxyPort: chkUseProxy = true",
            "chkProxyAuth: chkUseProxy = true",
            "txtProxyUser: chkUseProxy = true and chkProxyAuth = true",
            "txtNotifyAddress: grpNotifyBy = メール",
            "sldVolume: chkSound = true",
            "cmbDelimiter: cmbExportFormat = CSV",
            "numGenerations: chkBackup = true",
            "cmbLogLevel: chkExpert = true",
            "sldCacheSize: chkExpert = true",
        ]
    );
    let port = listing
        .iter()
        .find(|it| it["name"] == "numProxyPort")
        .unwrap();
    assert_eq!(port["values"], serde_json::json!(["1", "8080", "65535"]));

    let flow = std::fs::read_to_string(project.path("out/flow.yaml")).unwrap();
    project.write(
        "out/flow.yaml",
        flow + "  - click: 保存\n  - expect: { id: SettingsForm, exists: false }\n",
    );
    for row in rows(&project) {
        apply(&project, &row);
        let settings: Value = serde_json::from_slice(&std::fs::read(&saved).unwrap()).unwrap();
        std::fs::remove_file(&saved).unwrap();
        for (name, value) in row.iter().filter(|(_, value)| value != "N/A") {
            let kept = &settings[name[3..4].to_lowercase() + &name[4..]];
            let kept = kept.as_str().map_or_else(|| kept.to_string(), String::from);
            match (&name[..3], value.as_str()) {
                ("txt", "japanese") => assert_has(&kept, &["表示テスト"]),
                ("txt", class) => assert_eq!(kept.is_empty(), class == "empty", "{name}"),
                _ => assert_eq!(kept, *value, "{name}"),
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn a_web_form_shows_inputs_that_need_two_boxes_or_appear_later() {
    wfth_lab::apt::install(wfth_lab::apt::BROWSER).unwrap();
    let project = Project::new();
    project.write("form.html", include_str!("html/order.html"));
    let url = format!("file://{}", project.path("form.html").display());
    let listing = take(&project, &["--url".into(), url], &[]);
    assert_eq!(
        conditions(&listing),
        [
            "card: gift = true and wrap = true",
            "store: delivery = Pick up"
        ]
    );
    let values =
        |name: &str| listing.iter().find(|it| it["name"] == name).unwrap()["values"].to_string();
    assert_eq!(values("count"), r#"["1","2","9"]"#);
    assert_eq!(values("price"), r#"["Free","option2"]"#);
    assert_eq!(values("word"), "[]");
    rows(&project).iter().for_each(|row| apply(&project, row));
}

#[cfg(unix)]
#[test]
fn mousepads_preferences_are_surveyed_in_a_throwaway_home() {
    wfth_lab::apt::install(wfth_lab::apt::OTHER_SOFTWARE).unwrap();
    let project = Project::new();
    let listing = take(
        &project,
        &["--launch", "mousepad", "--in", "Toolbar"].map(String::from),
        &[
            "menu: [Edit, Preferences]",
            "select: { role: Tab, in: Mousepad Preferences, option: Window }",
        ],
    );

    assert_eq!(
        conditions(&listing),
        [
            "Icon_Size: Show_toolbar = true",
            "Style: Show_toolbar = true"
        ]
    );
    apply(&project, &rows(&project)[0]);
}

#[cfg(windows)]
#[test]
fn winecfg_is_surveyed_where_there_is_one() {
    let Some(winecfg) = crate::foreign::wine_program("winecfg.exe") else {
        return;
    };
    let project = Project::new();
    let listing = take(
        &project,
        &["--launch", &winecfg, "--in", "{ role: Pane }"].map(String::from),
        &["select: { role: Tab, option: 画面 }"],
    );
    assert_has(
        &conditions(&listing).join("\n"),
        &["デスクトップの大きさ: 仮想デスクトップをエミュレートする = true"],
    );
    assert!(rows(&project).len() > 1);
    apply(&project, &[]);
}

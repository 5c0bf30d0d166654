//! A toolkit that speaks only UI Automation.

use wfth_model::Role;

use crate::support::*;

#[test]
fn qt_is_read_and_clicked_through_ui_automation() {
    let desktop = desktop();
    let script = wfth_lab::samples_dir().join("qt").join("app.py");
    let mut app = desktop.launch(wfth_lab::python().unwrap(), &[script.to_str().unwrap()]);
    assert_eq!(app.driver.about().source, "uia");
    let root = app.tree();
    let node = |id| {
        root.walk()
            .find(|it| it.has_id(id))
            .unwrap_or_else(|| panic!("{id} in {root:#?}"))
    };
    assert_eq!(
        (node("tsbSearch").control_type, &*node("tsbSearch").name),
        (Role::Button, "検索")
    );
    assert_eq!(node("tsbEdit").enabled, Some(false));
    assert_eq!(node("lblStatus").name, "全8件");
    app.click(&id("chart"));
    app.driver.settle(soon()).unwrap();
    assert_ne!(
        app.driver
            .element(node("lblChart").handle, soon())
            .unwrap()
            .name,
        "未選択"
    );
}

//! The browser's message boxes.

use wfth_model::Rows;
use wfth_model::driver::{Query, Reach, Wanted};

use crate::app::{App, soon};
use crate::site::page;

#[test]
fn a_message_box_is_a_modal_window_and_the_page_behind_it_can_be_read() {
    let mut app = App::open(&page("dialogs.html"));
    app.click("Alert");
    let dialog = app.tree().children.pop().unwrap();
    assert!(dialog.modal && dialog.top_level && dialog.z_order == Some(0));
    let parts: Vec<_> = dialog.children.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(parts, ["注意 \u{FFFD}", "OK"]);
    assert_eq!(app.text("#out"), "before");
    let grid = app.find("#grid").handle;
    assert_eq!(
        app.0.grid(grid, &Rows::Range(0..9), soon()).unwrap().rows[0].cells[0].text,
        "1"
    );
    assert!(matches!(app.reach("Confirm"), Reach::Covered(by) if by.contains("注意")));
    let by_css = Query {
        wanted: vec![Wanted {
            css: Some("p".into()),
            ..Wanted::default()
        }],
        ..Query::default()
    };
    assert!(app.0.tree(&by_css, soon()).unwrap().children_omitted);
    let picture = app.0.camera().unwrap().shoot(soon()).unwrap();
    assert!(picture.rgb.contains(&0) && picture.rgb.ends_with(&[255; 3]));
    app.click("OK");
    assert_eq!(app.text("#out"), "after");

    for (button, answer) in [("OK", "true"), ("Cancel", "false")] {
        app.click("Confirm");
        app.click(button);
        assert_eq!(app.text("#out"), answer);
    }

    app.click("Prompt");
    assert_eq!(app.text("名前は?"), "見本");
    app.fill("名前は?", "田中\n");
    assert_eq!(app.text("#out"), "田中");
    app.click("Prompt");
    app.press("Escape");
    assert_eq!(app.text("#out"), "none");

    app.click("Twice");
    app.press("Enter");
    assert_eq!(app.text("two"), "two");
    app.click("OK");

    app.click("Guard");
    app.click("Leave");
    app.click("Cancel");
    assert_eq!(app.tree().name, "Dialogs");
    app.click("Leave");
    app.click("OK");
    assert_eq!(app.tree().name, "Inner");
}

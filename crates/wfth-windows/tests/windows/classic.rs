//! A plain Win32 app.

use wfth_model::driver::{Action, Button};

use crate::classic_app::ClassicApp;
use crate::support::*;

#[test]
fn a_menu_bar_and_a_context_menu_are_read_and_clicked() {
    let desktop = desktop();
    let (_window, mut app) = ClassicApp::start(&desktop);
    app.click(&named("File"));
    assert_eq!(app.text(&id("100")), "Open...");
    app.click(&id("100"));
    assert_eq!(app.text(&id("10")), "command 100");

    let at = app.reach(&id("10"));
    app.send(&[click_at(at, Button::Right)]);
    app.click(&named("Copy"));
    assert_eq!(app.text(&id("10")), "command 200");
}

#[test]
fn settling_is_not_fooled_by_a_handler_that_repaints_the_window() {
    let desktop = desktop();
    let (_window, mut app) = ClassicApp::start(&desktop);
    for text in ["abcdefghijklmnop", "0123456789"] {
        app.fill(&id("11"), text);
        assert_eq!(app.text(&id("11")), text);
    }
    assert_eq!(app.find(&id("11")).name, "Slow:");
}

#[test]
fn a_slider_tells_its_range_and_is_set_so_that_the_app_knows() {
    let desktop = desktop();
    let (_window, mut app) = ClassicApp::start(&desktop);
    app.perform(&id("13"), Action::Enter("42".into()));
    assert_eq!([app.text(&id("13")), app.text(&id("10"))], ["42", "slid"]);
    let slider = app.find(&id("13")).handle;
    assert_eq!(app.driver.bounds(slider, soon()), Ok(Some((0.0, 50.0))));
}

//! What `settle` waits for, on a page that also polls, and what it says when it gives up.

use std::time::Duration;

use wfth_model::Deadline;
use wfth_model::driver::Error;

use crate::app::{App, click_at, soon};
use crate::site::page;

fn assert_gives_up(app: &mut App, what: &str) {
    let settled = || app.0.settle(Deadline::after(Duration::from_secs(3))).ok();
    std::iter::repeat_with(settled)
        .take(20)
        .flatten()
        .next()
        .unwrap();
    let mut notes = app.0.notes();
    notes.retain(|it| it.source == "warning");
    assert!(
        notes.len() == 1 && notes[0].text.contains(what),
        "{notes:?}"
    );
}

#[test]
fn a_slow_first_request_is_waited_for_and_an_endless_body_is_warned_of() {
    let mut app = App::open(&page("late.html"));
    assert_eq!(app.text("#out"), "loaded");
    assert!(app.0.notes().iter().all(|it| it.source != "warning"));
    for (button, what) in [("#body", "the body of an answer"), ("#stream", "a stream")] {
        let at = app.point(button);
        app.0.input(&[click_at(at, 1)], soon()).unwrap();
        assert_gives_up(&mut app, what);
    }
}

#[test]
fn all_that_an_input_starts_has_been_rendered() {
    let mut app = App::open(&page("work.html"));
    for work in [
        "chain", "xhr", "frame", "sliced", "lazy", "closing", "push", "back",
    ] {
        app.click(&format!("#{work}"));
        assert_eq!(app.text("#out"), work);
    }
    app.fill("#debounced", "田中");
    assert_eq!(app.text("#out"), "田中");

    for stays in ["Anchor", "Download"] {
        app.click(stays);
        assert_eq!(app.tree().name, "Work");
    }
    let old = app.find("#out").handle;
    app.click("Slow link");
    assert_eq!(app.tree().name, "Inner");
    assert_eq!(app.0.element(old, soon()), Err(Error::Stale));

    app.0.navigate("work.html", soon()).unwrap();
    app.0.settle(soon()).unwrap();
    app.click("Submit");
    assert_eq!(app.text("#echo"), "-");
}

#[test]
fn loops_and_held_requests_are_not_waited_for_and_a_hung_page_is_reported() {
    let mut app = App::open(&page("work.html"));
    let at = app.point("#freeze");
    app.0.input(&[click_at(at, 1)], soon()).unwrap();
    let moment = || Deadline::after(Duration::from_millis(300));
    assert!(matches!(
        app.0.settle(moment()),
        Err(Error::Unresponsive(_))
    ));
    app.0.settle(soon()).unwrap();
    assert_eq!(app.text("#out"), "thawed");

    app.0.notes();
    app.click("#noisy");
    let notes = app.0.notes();
    let noted = |source: &str, text: &str, error: bool| {
        let mut notes = notes.iter();
        notes.any(|it| it.source == source && it.text.contains(text) && it.error == error)
    };
    assert!(
        noted("console", "合計 3 null", false) && noted("console", "wrong", true),
        "{notes:?}"
    );
    assert!(
        noted(
            "network",
            &format!("GET {} 500", page("inner.html?broken")),
            true
        ),
        "{notes:?}"
    );
    assert!(noted("exception", "boom", true), "{notes:?}");

    let at = app.point("#hold");
    app.0.input(&[click_at(at, 1)], soon()).unwrap();
    assert!(matches!(
        app.0.settle(moment()),
        Err(Error::Unresponsive(_))
    ));
    assert_gives_up(&mut app, "the request for inner.html");

    app.click("#poll");
    assert_eq!(app.text("#out"), "poll");
    app.click("#chain");
    assert_eq!(app.text("#out"), "chain");
}

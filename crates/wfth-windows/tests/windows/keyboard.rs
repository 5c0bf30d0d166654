//! Typing and hearing keys, in whichever layout the desktop has.

#![allow(unsafe_code)]

use wfth_model::driver::{Event, Input};
use windows::Win32::UI::Input::KeyboardAndMouse::*;

use crate::support::*;

/// Queues the keys all at once, faster than any app can follow.
fn burst(keys: &[u8]) {
    let event = |key: u8, flags| INPUT {
        r#type: INPUT_KEYBOARD,
        Anonymous: INPUT_0 {
            ki: KEYBDINPUT {
                wVk: VIRTUAL_KEY(key.into()),
                dwFlags: flags,
                ..Default::default()
            },
        },
    };
    let both = |key: &u8| {
        [
            event(*key, Default::default()),
            event(*key, KEYEVENTF_KEYUP),
        ]
    };
    inject(&keys.iter().flat_map(both).collect::<Vec<_>>());
}

fn inject(events: &[INPUT]) {
    // SAFETY: the slice carries its length.
    let sent = unsafe { SendInput(events, size_of::<INPUT>() as i32) };
    assert_eq!(sent as usize, events.len());
}

#[test]
fn the_same_text_arrives_under_caps_lock_and_what_keys_type_is_heard() {
    let desktop = desktop();
    let mut app = desktop.sample(&[]);
    app.click(&id("tsbAdd"));
    let text = "qaZ 1@é田😀";
    let events = app.hear(|app| {
        app.fill(&id("txtName"), "");
        app.send(&[
            key("CapsLock"),
            Input::Text(text.into()),
            key("Q"),
            key("CapsLock"),
        ]);
        app.send(&[key("Q"), key("Shift+Z"), key("Comma"), key("Ctrl+C")]);
    });
    let shown = app.text(&id("txtName"));
    assert!(shown.starts_with(&format!("{text}QqZ")), "{shown}");
    assert_eq!(typed(&events), shown);
}

#[test]
fn a_password_is_secret_however_fast_it_is_tabbed_into() {
    let desktop = desktop();
    let mut app = desktop.sample(&[]);
    app.click(&id("tsbAdd"));
    app.click(&id("txtEmail"));
    app.driver.settle(soon()).unwrap();
    let events = app.hear(|_| burst(b"AB\t\t\t\t\tSECRET\tPIN"));
    assert_eq!(app.text(&id("txtPin")), "pin");
    assert_eq!(typed(&events), "ab******pin", "{events:#?}");
}

#[test]
fn no_key_or_click_of_a_burst_of_ten_thousand_is_lost() {
    const EACH: usize = 5000;
    // A thread's queue has a limit, past which the system itself drops input.
    const AT_ONCE: usize = 1000;
    let desktop = desktop();
    let mut app = desktop.sample(&[]);
    app.parts("一覧");
    app.click(&named("項目001"));
    let label = app.reach(&id("lblParts"));
    app.send(&[Input::Move(label)]);
    let click = [MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP].map(|flags| INPUT {
        r#type: INPUT_MOUSE,
        Anonymous: INPUT_0 {
            mi: MOUSEINPUT {
                dwFlags: flags,
                ..Default::default()
            },
        },
    });
    let events = app.hear(|app| {
        for _ in 0..EACH / AT_ONCE {
            burst(&[b'X'; AT_ONCE]);
            inject(&click.repeat(AT_ONCE));
            app.driver.settle(soon()).unwrap();
        }
    });
    let count = |test: fn(&Event) -> bool| events.iter().filter(|it| test(it)).count();
    assert_eq!(typed(&events).matches('x').count(), EACH);
    assert_eq!(count(|it| matches!(it, Event::Key { .. })), 2 * EACH);
    assert_eq!(count(|it| matches!(it, Event::Button { .. })), 2 * EACH);
}

//! Typing and hearing keys, in whichever layout the desktop has.

#![allow(unsafe_code)]

use wfth_model::driver::Input;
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
    let events: Vec<_> = keys.iter().flat_map(both).collect();
    // SAFETY: the slice carries its length.
    let sent = unsafe { SendInput(&events, size_of::<INPUT>() as i32) };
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

use std::io::{BufRead, BufReader, Write, pipe};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use wfth_pipeline::aggregate::{Timeouts, run};

use crate::support::{Recording, aggregated, parse, ts};

/// Each action as its type and the field that says most.
fn brief(recording: &Recording) -> Vec<String> {
    let brief = |line: &Value| {
        let modifiers = line["modifiers"].as_array().into_iter().flatten();
        let words = [&line["type"]]
            .into_iter()
            .chain(modifiers)
            .chain([&line["text"], &line["key"]]);
        words
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    };
    recording.actions().iter().map(brief).collect()
}

#[test]
fn a_press_and_its_release_are_a_click_at_the_press() {
    let actions = Recording::default()
        .within(220, 140)
        .mouse(0, "LeftDown", 450, 320)
        .mouse(50, "Move", 452, 322)
        .mouse(100, "LeftUp", 453, 321)
        .actions();
    let expected = json!({"ts": ts(0), "type": "Click", "button": "Left", "sx": 450, "sy": 320, "rx": 230, "ry": 180, "endTs": ts(100)});
    assert_eq!(actions, [expected]);
}

#[test]
fn a_slow_press_is_a_click_that_was_held() {
    let actions = Recording::default()
        .mouse(0, "LeftDown", 1, 1)
        .mouse(400, "LeftUp", 1, 1)
        .click(450, 1, 1)
        .actions();
    assert_eq!(
        (&actions[0]["type"], &actions[0]["held"]),
        (&json!("Click"), &json!(0.4))
    );
    assert_eq!(actions.len(), 2);
}

#[test]
fn a_press_that_travels_is_a_drag() {
    let actions = Recording::default()
        .mouse(0, "LeftDown", 100, 200)
        .mouse(50, "Move", 200, 300)
        .mouse(900, "LeftUp", 300, 400)
        .actions();
    let fields =
        ["type", "startSx", "startSy", "endSx", "endRy"].map(|name| actions[0][name].clone());
    assert_eq!(json!(fields), json!(["DragAndDrop", 100, 200, 300, 400]));
}

#[test]
fn two_clicks_are_a_double_click_only_when_quick_and_in_one_place() {
    assert_eq!(
        brief(Recording::default().click(0, 9, 9).click(300, 11, 9)),
        ["DoubleClick"]
    );
    assert_eq!(
        brief(Recording::default().click(0, 9, 9).click(501, 9, 9)),
        ["Click", "Click"]
    );
    assert_eq!(
        brief(Recording::default().click(0, 9, 9).click(100, 90, 9)),
        ["Click", "Click"]
    );
    assert_eq!(
        brief(
            Recording::default()
                .click(0, 9, 9)
                .write(60, "a")
                .click(200, 9, 9)
        ),
        ["Click", "TextInput a", "Click"]
    );
}

#[test]
fn the_right_button_and_the_wheel_have_actions_of_their_own() {
    let mut recording = Recording::default();
    recording
        .mouse(0, "RightDown", 1, 1)
        .mouse(40, "RightUp", 1, 1);
    recording
        .mouse(100, "WheelDown", 1, 1)
        .mouse(150, "WheelDown", 1, 1)
        .mouse(200, "WheelUp", 1, 1);
    assert_eq!(
        brief(&recording),
        ["RightClick", "WheelScroll", "WheelScroll"]
    );
    assert_eq!(
        (
            &recording.actions()[1]["direction"],
            &recording.actions()[1]["count"]
        ),
        (&json!("Down"), &json!(2))
    );
}

#[test]
fn keys_join_into_text_until_a_pause_or_a_special_key() {
    let mut recording = Recording::default();
    recording
        .write(0, "abc")
        .write(700, "ab")
        .press(900, "Enter");
    assert_eq!(
        brief(&recording),
        ["TextInput abc", "TextInput ab", "SpecialKey Enter"]
    );
    let first = &recording.actions()[0];
    assert_eq!(
        (&first["startTs"], &first["endTs"]),
        (&json!(ts(0)), &json!(ts(100)))
    );
}

#[test]
fn shift_and_alt_gr_make_text_and_other_modifiers_make_shortcuts() {
    let mut recording = Recording::default();
    recording
        .key(0, "down", "ShiftLeft", None)
        .write(10, "T")
        .key(30, "up", "ShiftLeft", None);
    recording
        .key(100, "down", "ControlLeft", None)
        .key(100, "down", "AltRight", None)
        .key(110, "down", "Q", Some("@"));
    recording
        .key(120, "up", "AltRight", None)
        .write(200, "s")
        .click(300, 1, 1)
        .key(400, "up", "ControlLeft", None);
    recording
        .press(500, "Shift+Tab")
        .press(600, "Shift")
        .press(700, "Alt");
    assert_eq!(
        brief(&recording),
        [
            "TextInput T@",
            "SpecialKey Ctrl S",
            "Click Ctrl",
            "SpecialKey Shift Tab",
            "SpecialKey Alt"
        ]
    );
}

#[test]
fn a_held_key_repeats_and_a_dead_key_is_no_action() {
    let mut recording = Recording::default();
    recording
        .key(0, "down", "A", Some("a"))
        .key(30, "down", "A", Some("a"))
        .key(40, "up", "A", None);
    recording
        .press(100, "Quote")
        .write(150, "é")
        .key(200, "down", "Backspace", None)
        .press(230, "Backspace");
    assert_eq!(
        brief(&recording),
        [
            "TextInput aaé",
            "SpecialKey Backspace",
            "SpecialKey Backspace"
        ]
    );
}

#[test]
fn alt_is_not_stuck_after_a_visit_to_another_app() {
    let window = |action| json!({"type": "window", "action": action});
    let mut recording = Recording::default();
    recording
        .key(0, "down", "AltLeft", None)
        .line(50, window("deactivated"))
        .line(4000, window("activated"))
        .write(4100, "ok");
    assert_eq!(brief(&recording), ["window", "window", "TextInput ok"]);
}

#[test]
fn masked_keys_are_masked_text_that_does_not_tell_its_length() {
    let mut recording = Recording::default();
    recording.write(0, "me");
    (0..7).for_each(|at| {
        _ = recording.line(
            100 + at,
            json!({"type": "key", "action": "down", "masked": true}),
        )
    });
    assert_eq!(brief(&recording), ["TextInput me", "TextInput ***"]);
    assert_eq!(recording.actions()[1]["masked"], true);
}

#[test]
fn other_lines_pass_through_in_time_order_and_split_nothing() {
    let mut recording = Recording::default();
    recording
        .line(
            0,
            json!({"type": "session", "action": "start", "extra": [1]}),
        )
        .mouse(10, "LeftDown", 1, 1);
    recording
        .line(20, json!({"type": "screenshot", "timing": "before"}))
        .mouse(30, "LeftUp", 1, 1)
        .write(100, "a");
    recording
        .line(120, json!({"type": "system", "action": "app_hung"}))
        .line(130, json!({"type": "novel", "key": 5}))
        .write(150, "b");
    assert_eq!(
        brief(&recording),
        [
            "session",
            "Click",
            "screenshot",
            "TextInput ab",
            "system",
            "novel"
        ]
    );
    assert_eq!(recording.actions()[0], recording.lines[0]);
}

#[test]
fn input_that_lacks_what_it_needs_is_skipped_rather_than_guessed() {
    let lines = [
        json!({"ts": ts(0), "type": "mouse", "action": "LeftDown", "sx": 1}),
        json!({"ts": "yesterday", "type": "key", "action": "down", "char": "x"}),
        json!({"ts": ts(5), "type": "KEY ", "action": "down", "char": "x"}),
        json!({"ts": ts(9), "type": "key", "action": "down", "char": "y"}),
    ];
    let actions = parse(&aggregated(lines.map(|line| format!("{line}\n")).concat()));
    assert_eq!(
        actions.iter().map(|it| &it["text"]).collect::<Vec<_>>(),
        ["y"]
    );
}

#[test]
fn a_live_pipe_gets_each_action_without_waiting_for_more_input() {
    let ((source, mut input), (output, sink)) = (pipe().unwrap(), pipe().unwrap());
    let running = std::thread::spawn(move || run(source, "pipe", sink, Timeouts::default()));
    for line in &Recording::default().write(0, "hi").lines {
        writeln!(input, "{line}").unwrap();
    }
    let mut first = String::new();
    BufReader::new(output).read_line(&mut first).unwrap();
    assert_eq!(parse(&first)[0]["text"], "hi");
    drop(input);
    running.join().unwrap().unwrap();
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_press_is_lost_and_time_never_goes_back(events in prop::collection::vec((0..14usize, 0..700i64, 0..9i32), 0..60)) {
        const MOUSE: [&str; 9] = ["LeftDown", "LeftDown", "RightDown", "MiddleDown", "LeftUp", "LeftUp", "RightUp", "Move", "WheelUp"];
        let (mut recording, mut now) = (Recording::default(), 0);
        let (mut presses, mut keys, mut others) = (0, 0, 0);
        for (kind, pause, x) in events {
            now += pause * pause / 700;
            match kind {
                ..9 => recording.mouse(now, MOUSE[kind], x, 0),
                9 => recording.key(now, "down", "A", Some("a")),
                10 => recording.key(now, "down", "Enter", None),
                11 => recording.key(now, "down", "ControlLeft", None),
                12 => recording.key(now, "up", "ControlLeft", None),
                _ => recording.line(now, json!({"type": "window"})),
            };
            presses += usize::from(kind < 4);
            keys += usize::from(kind == 9 || kind == 10);
            others += usize::from(kind == 13);
        }
        let actions = recording.actions();
        let count = |kinds: &[&str]| actions.iter().filter(|it| kinds.iter().any(|kind| it["type"] == *kind)).count();
        let typed: usize = actions.iter().filter_map(|it| it["text"].as_str()).map(str::len).sum();
        prop_assert_eq!(count(&["Click", "RightClick", "DragAndDrop"]) + 2 * count(&["DoubleClick"]), presses);
        prop_assert_eq!(typed + count(&["SpecialKey"]), keys);
        prop_assert_eq!(count(&["window"]), others);
        prop_assert!(actions.is_sorted_by_key(|it| it["ts"].as_str()));
    }
}

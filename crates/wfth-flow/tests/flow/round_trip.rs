//! What a step displays is what the reader reads.

use std::path::Path;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wfth_flow::{Flow, What, parse_locator, parse_step};
use wfth_model::{CellRef, Check, Chord, Key, Locator, Modifiers, Pick, Role, Step};

use crate::support::inputs;

fn text() -> BoxedStrategy<String> {
    let awkward = r#"(\$\{|null|\.\.\.|---|100|[-a01 名\u{3000}：,:#&*!|>'"%@`?$\\\[\]{}\n\t\u{85}\u{2028}]){0,5}"#;
    prop_oneof![3 => awkward, 1 => "[^\\x00]{0,4}"].boxed()
}

fn word() -> BoxedStrategy<String> {
    text()
        .prop_filter("blank", |it| !it.trim().is_empty())
        .boxed()
}

fn file() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml")
}

fn plain() -> BoxedStrategy<Locator> {
    let role = proptest::sample::select(Role::ALL);
    let key = prop_oneof![
        word().prop_map(Locator::by_id),
        word().prop_map(Locator::by_name),
        (role, option::of(word())).prop_map(|(role, name)| Locator {
            name,
            ..Locator::by_role(role)
        }),
        (word(), word()).prop_map(|(class, css)| Locator {
            class: Some(class),
            css: Some(css),
            path: r#"Window["顧客 > 検索"] > Button[a]"#.parse().ok(),
            ..Locator::default()
        }),
    ];
    key.boxed()
}

fn locator() -> BoxedStrategy<Locator> {
    let pick = || {
        prop_oneof![
            (1..999_usize).prop_map(Pick::Number),
            text().prop_map(Pick::Text)
        ]
    };
    let cell = (pick(), option::of(pick())).prop_map(|(row, column)| CellRef {
        row: Some(row),
        column,
    });
    let fallback = prop_oneof![
        plain(),
        Just(Locator {
            image: Some(file()),
            ..Locator::default()
        }),
        word().prop_map(|it| Locator {
            ocr: Some(regex::escape(&it)),
            ..Locator::default()
        }),
    ];
    let more = (
        option::of(cell),
        option::of(1..9_usize),
        option::of(plain()),
        vec(fallback, 0..3),
    );
    let full = (plain(), more).prop_map(|(own, (cell, nth, within, or))| Locator {
        cell,
        nth,
        within: within.map(Box::new),
        or,
        ..own
    });
    prop_oneof![plain(), full].boxed()
}

fn step() -> impl Strategy<Value = Step> {
    let modifiers = any::<[bool; 4]>().prop_map(|[ctrl, alt, shift, meta]| Modifiers {
        ctrl,
        alt,
        shift,
        meta,
    });
    let values = (
        word(),
        text(),
        vec(word(), 1..4),
        any::<bool>(),
        1..999_i32,
        1..255_u16,
    );
    (0..21, locator(), locator(), modifiers, values).prop_map(
        |(kind, target, other, modifiers, values)| {
            let (word, text, words, flag, number, key) = values;
            match kind {
                0 => Step::Click { target, modifiers },
                1 => Step::DoubleClick(target),
                2 => Step::RightClick(target),
                3 => Step::Hover(target),
                4 => Step::Invoke(target),
                5 => Step::Fill {
                    target,
                    with: text.into(),
                },
                6 => Step::Select {
                    target,
                    option: words,
                },
                7 => Step::Check { target, to: flag },
                8 => Step::Expand { target, to: flag },
                9 => Step::Menu(words),
                10 => Step::Drag {
                    from: target,
                    to: other,
                },
                11 => Step::Scroll {
                    target,
                    down: number,
                    right: -i32::from(flag),
                },
                12 => Step::Type(text.into()),
                13 => Step::Press(Chord {
                    modifiers,
                    key: Key(key),
                }),
                14 => Step::Goto(word),
                15 => Step::Read {
                    target,
                    into: format!("番号{number}"),
                },
                16 => Step::Screenshot {
                    target: flag.then_some(target),
                    baseline: Some(file()),
                    mask: vec![other],
                    tolerance: f64::from(number) / 100.0,
                },
                17 => Step::Expect {
                    target,
                    checks: vec![Check::Exists(flag)],
                },
                18 => Step::Expect {
                    target,
                    checks: vec![
                        Check::Values(words),
                        Check::Rows(key.into()),
                        Check::Contains(word),
                    ],
                },
                19 => Step::Expect {
                    target,
                    checks: vec![Check::Text(text), Check::Matches(regex::escape(&word))],
                },
                _ => Step::Expect {
                    target,
                    checks: [
                        Check::Visible,
                        Check::Enabled,
                        Check::Checked,
                        Check::Selected,
                    ]
                    .map(|it| it(flag))
                    .into(),
                },
            }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_written_step_reads_back_the_same(step in step()) {
        prop_assert_eq!(&parse_step(&step.to_string(), Path::new(".")).unwrap(), &step);
        let flow = Flow::parse(&format!("steps:\n  - {step}\n"), Path::new("a.yaml")).unwrap();
        let line = flow.start(&inputs(&[])).unwrap().next().unwrap().unwrap();
        prop_assert_eq!(line.what, What::Step(step));
    }

    #[test]
    fn a_written_locator_reads_back_the_same(locator in locator()) {
        prop_assert_eq!(&parse_locator(&locator.brief()).unwrap(), &locator);
    }

    #[test]
    fn a_damaged_flow_is_read_or_explained(step in step(), at in any::<prop::sample::Index>(), noise in text()) {
        let mut text: Vec<_> = format!("name: 検索\nsteps:\n  - {step}\n").chars().collect();
        let at = at.index(text.len());
        text.splice(at..=at, noise.chars());
        if let Err(error) = Flow::parse(&String::from_iter(text), Path::new("a.yaml")) {
            prop_assert!(error.to_string().contains("a.yaml:"), "{error}");
        }
    }
}

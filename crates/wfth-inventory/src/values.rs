//! The values worth trying for each kind of input.

use wfth_cover::ModelWriter;
use wfth_model::{Node, Step};

use crate::input::{Input, Kind, NOT_APPLICABLE, Value};

/// A longer list, such as one of fonts, is sampled evenly.
pub const MOST_OPTIONS: usize = 24;

/// The class of text that stands for all that are not empty when dependencies are sought.
pub const USUAL: &str = "usual";
pub const EMPTY: &str = "empty";
pub const LONG: &str = "long";

/// Names each step by its text, or by its place where a model or a condition could not carry that.
pub fn labelled(steps: impl IntoIterator<Item = (String, Step)>) -> Vec<Value> {
    let mut values: Vec<Value> = Vec::new();
    for (place, (text, step)) in steps.into_iter().enumerate() {
        let is_taken = |text: &str| {
            values
                .iter()
                .any(|it| it.label.to_lowercase() == text.to_lowercase())
        };
        let is_plain = ModelWriter::check_value(&text).is_ok()
            && !text.is_empty()
            && !text.contains(['"', '\'', '$', '=', '&', '\\'])
            && !text.eq_ignore_ascii_case(NOT_APPLICABLE);
        let numbered = (place + 1..).map(|number| format!("option{number}"));
        let label = is_plain
            .then_some(text)
            .into_iter()
            .chain(numbered)
            .find(|it| !is_taken(it));
        values.push(Value {
            label: label.unwrap_or_default(),
            was_taken: None,
            step,
        });
    }
    values
}

/// Fills in the values of `input` from `node`, its options and its bounds, and notes the present one.
pub fn choose(input: &mut Input, node: &Node) {
    let target = || input.locator.clone();
    let fill = |label: &str, text: &str| {
        (
            label.to_owned(),
            Step::Fill {
                target: target(),
                with: text.into(),
            },
        )
    };
    let now = node.value.clone().unwrap_or_default();
    let (steps, original): (Vec<_>, _) = match input.kind {
        Kind::Radio | Kind::Password => return,
        Kind::Check => {
            let steps = [true, false].map(|to| {
                (
                    to.to_string(),
                    Step::Check {
                        target: target(),
                        to,
                    },
                )
            });
            (
                steps.into(),
                node.checked.map(|checked| usize::from(!checked)),
            )
        }
        Kind::Choice => {
            let options = sample(&input.options, &now);
            let original = options.iter().position(|option| *option == now);
            let select = |option: String| {
                (
                    option.clone(),
                    Step::Select {
                        target: target(),
                        option: vec![option],
                    },
                )
            };
            (options.into_iter().map(select).collect(), original)
        }
        Kind::Number => {
            let present = now.replace(',', "").trim().parse::<f64>().ok();
            let mut numbers: Vec<_> = input
                .bounds
                .iter()
                .flat_map(|(min, max)| [*min, *max])
                .chain(present)
                .collect();
            numbers.sort_by(f64::total_cmp);
            numbers.dedup();
            let original = numbers.iter().position(|number| Some(*number) == present);
            (
                numbers
                    .iter()
                    .map(f64::to_string)
                    .map(|number| fill(&number, &number))
                    .collect(),
                original,
            )
        }
        Kind::Date => {
            let mut dates = vec![now.as_str(), "2000-01-01", "2024-02-29"];
            dates.retain(|date| !date.is_empty());
            dates.sort_unstable();
            dates.dedup();
            (
                dates.iter().map(|date| fill(date, date)).collect(),
                dates.iter().position(|date| *date == now),
            )
        }
        Kind::Text => {
            let classes = [
                fill(EMPTY, ""),
                fill(USUAL, if now.is_empty() { "sample" } else { &now }),
                fill(LONG, &"abcdefghij".repeat(26)),
                fill("japanese", "表示テスト髙ｱ①"),
                fill("invalid", r#"<'"%\/*?>"#),
            ];
            (
                classes.into(),
                node.value.as_ref().map(|_| usize::from(!now.is_empty())),
            )
        }
    };
    (input.values, input.original) = (labelled(steps), original);
}

/// At most [`MOST_OPTIONS`] distinct options, with the first, the last and the present one.
fn sample(options: &[String], present: &str) -> Vec<String> {
    let last = options.len().saturating_sub(1);
    let is_sampled = |at: usize| {
        options.len() <= MOST_OPTIONS
            || (0..MOST_OPTIONS - 1).any(|n| n * last / (MOST_OPTIONS - 2) == at)
    };
    let is_unique = |option: &String| options.iter().filter(|other| *other == option).count() == 1;
    let kept = options
        .iter()
        .enumerate()
        .filter(|(at, option)| (is_sampled(*at) || *option == present) && is_unique(option));
    kept.map(|(_, option)| option.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_a_model_cannot_carry_is_named_by_its_place() {
        let texts = ["普通", "1,000円", "", "N/A", "Abc", "ABC", "${x}"];
        let values = labelled(texts.map(|text| (text.to_owned(), Step::Goto(String::new()))));
        let labels: Vec<_> = values.iter().map(|value| value.label.as_str()).collect();
        assert_eq!(
            labels,
            [
                "普通", "option2", "option3", "option4", "Abc", "option6", "option7"
            ]
        );
    }

    #[test]
    fn a_long_list_keeps_its_ends_and_the_present_choice() {
        let options: Vec<_> = (0..400).map(|number| number.to_string()).collect();
        let kept = sample(&options, "123");
        assert!(
            kept.len() <= MOST_OPTIONS
                && ["0", "123", "399"]
                    .iter()
                    .all(|it| kept.iter().any(|kept| kept == it))
        );
    }
}

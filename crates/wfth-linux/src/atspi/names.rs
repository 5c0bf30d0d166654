//! Making ids, names and values out of what toolkits report.

use wfth_model::{Node, Rect};

/// Qt's id is a dotted path of object names, with the class name for an object that has none.
pub fn set_qt_id(node: &mut Node, id: String) {
    let last = id.rsplit('.').next().unwrap_or_default();
    let is_class = matches!(last.as_bytes(), [b'Q', second, ..] if second.is_ascii_uppercase());
    if is_class {
        node.class_name = last.into();
    }
    node.generated_id = is_class || last.starts_with("qt_");
    if !node.generated_id {
        node.alt_id = last.into();
    }
    node.automation_id = id;
}

/// GTK 4 calls a nameless widget by its class.
pub fn is_gtk_class(name: &str) -> bool {
    let rest = name
        .strip_prefix("Gtk")
        .or_else(|| name.strip_prefix("Adw"));
    rest.is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_uppercase())
            && rest.chars().all(|c| c.is_ascii_alphanumeric())
    })
}

/// GTK 4 leaves the mark of the access key in some captions. `file_name` has no such mark.
pub fn without_underscore(caption: &str) -> String {
    let mark = caption.match_indices('_').map(|(at, _)| at).find(|at| {
        caption[at + 1..].starts_with(char::is_alphanumeric)
            && caption[..*at]
                .chars()
                .next_back()
                .is_none_or(|c| c == ' ' || c == '(')
    });
    match mark {
        Some(at) => [&caption[..at], &caption[at + 1..]].concat(),
        None => caption.into(),
    }
}

/// GTK 4 reads a masked entry out like any other, so its label is all there is to go by.
pub fn suggests_password(label: &str) -> bool {
    let label = label.to_lowercase();
    [
        "password",
        "passphrase",
        "passwd",
        "パスワード",
        "パスフレーズ",
        "暗証番号",
    ]
    .iter()
    .any(|word| label.contains(word))
}

/// The year, month and day in a text like `2024-04-01`, `2024/4/1` or `2024年4月1日`.
fn date_parts(text: &str) -> Option<[&str; 3]> {
    let mut parts = text
        .strip_suffix('日')
        .unwrap_or(text)
        .split(['-', '/', '.', '年', '月']);
    let date = [parts.next()?, parts.next()?, parts.next()?];
    let is_within =
        |part: &str, most: u32| part.parse().is_ok_and(|n: u32| (1..=most).contains(&n));
    let is_date = date[0].len() == 4
        && is_within(date[0], 9999)
        && is_within(date[1], 12)
        && is_within(date[2], 31);
    (is_date && parts.next().is_none()).then_some(date)
}

/// A date that starts with its year, as `YYYY-MM-DD`. Other orders can't be told apart.
pub fn iso_date(text: &str) -> Option<String> {
    let [year, month, day] = date_parts(text)?;
    Some(format!("{year}-{month:0>2}-{day:0>2}"))
}

/// `date`, written with the separators of `example`.
pub fn date_like(example: &str, date: &str) -> Option<String> {
    let (old, new) = (date_parts(example)?, date_parts(date)?);
    let separators = example
        .chars()
        .filter(|c| !c.is_ascii_digit())
        .map(Some)
        .chain([None]);
    let mut text = String::new();
    for ((old, new), separator) in old.into_iter().zip(new).zip(separators) {
        text += &format!(
            "{:0>width$}",
            new.trim_start_matches('0'),
            width = old.len()
        );
        text.extend(separator);
    }
    Some(text)
}

/// How far a label is from a field, if it is where the field's label would be: before it on its
/// line, or just above it.
pub fn label_distance(label: Rect, field: Rect) -> Option<i32> {
    let (left, above) = (field.x - label.right(), field.y - label.bottom());
    let middle = label.center().y;
    if left >= -2 && (field.y..field.bottom()).contains(&middle) {
        return Some(left.max(0));
    }
    let is_over = (-2..=label.h).contains(&above) && (label.x - field.x).abs() <= label.h;
    // A label on the same line wins.
    is_over.then_some(i32::from(i16::MAX) + above)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_qt_id_answers_to_its_last_part_unless_that_is_a_class() {
        let (mut named, mut nameless) = (Node::default(), Node::default());
        set_qt_id(&mut named, "QApplication.Form.Quantity".into());
        set_qt_id(&mut nameless, "QApplication.Form.QPushButton".into());
        assert!(named.has_id("Quantity") && !named.generated_id);
        assert!(!nameless.has_id("QPushButton") && nameless.generated_id);
        assert_eq!(nameless.class_name, "QPushButton");
    }

    #[test]
    fn only_dates_that_start_with_the_year_are_dates() {
        assert_eq!(iso_date("2024年4月1日").as_deref(), Some("2024-04-01"));
        for text in [
            "1/4/2024",
            "2024",
            "2024.5",
            "2024-13-01",
            "2024-04-01 10:00",
            "1000.1.1.1",
        ] {
            assert_eq!(iso_date(text), None, "{text}");
        }
    }

    #[test]
    fn a_date_is_entered_in_the_fields_own_form() {
        assert_eq!(
            date_like("2024年4月1日", "2025-03-15").unwrap(),
            "2025年3月15日"
        );
        assert_eq!(date_like("2024/04/01", "2025-03-05").unwrap(), "2025/03/05");
    }

    #[test]
    fn an_underscore_inside_a_word_is_no_access_key() {
        assert_eq!(without_underscore("Page _1"), "Page 1");
        assert_eq!(without_underscore("開く(_O)"), "開く(O)");
        assert_eq!(without_underscore("file_name"), "file_name");
    }
}

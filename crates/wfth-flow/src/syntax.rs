//! Guesses at what was meant, where a line is not the YAML that its writer took it for.

const WIDE_SPACES: [char; 2] = ['\u{3000}', '\u{A0}'];

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// A slip of the keyboard or the input method in `line`.
pub(crate) fn mistyped(line: &str) -> Option<&'static str> {
    let follows_a_word = |mark: &str| {
        line.match_indices(mark)
            .any(|(at, _)| line[..at].ends_with(is_word))
    };
    let start = line.trim_start_matches([' ', '-', '{']);
    let after_key = start.trim_start_matches(is_word).strip_prefix(':');
    if follows_a_word("：") {
        Some("`：` is a full-width colon; write `:` and a space")
    } else if [":\u{3000}", "-\u{3000}", ",\u{3000}", "{\u{3000}"]
        .iter()
        .any(|it| line.contains(it))
        || line.starts_with('\u{3000}')
    {
        Some("there is a full-width space here; write an ordinary one")
    } else if line.contains('\u{A0}') {
        Some("there is a no-break space here; write an ordinary one")
    } else if follows_a_word("，") || follows_a_word("、") {
        Some("keys are separated by `,`, not by a full-width comma")
    } else if line.contains(['｛', '｝']) {
        Some("there is a full-width brace here; write `{` and `}`")
    } else if after_key.is_some_and(|it| it.starts_with(|c| c != ' ')) {
        Some("put a space after the `:`")
    } else if line
        .trim_start()
        .strip_prefix('-')
        .is_some_and(|it| it.starts_with(is_word))
    {
        Some("put a space after the `-`")
    } else {
        None
    }
}

/// Whether a key or a list item is indented by spaces that YAML takes for text.
pub(crate) fn has_wide_indent(line: &str) -> bool {
    let content = line.trim_start();
    let is_structure = content.starts_with("- ")
        || (content.starts_with(is_word) && content.trim_start_matches(is_word).starts_with(':'));
    is_structure && line[..line.len() - content.len()].contains(WIDE_SPACES)
}

/// Whether `line` starts with `key` and something that only looks like a colon and a space.
pub(crate) fn lacks_colon(line: &str, key: &str) -> bool {
    line.strip_prefix(key).is_some_and(|rest| {
        let after = rest.strip_prefix(':');
        rest.starts_with('：') || after.is_some_and(|it| it.starts_with(WIDE_SPACES))
    })
}

/// What to try when the parser says `complaint` about `line`.
pub(crate) fn advice(complaint: &str, line: &str) -> String {
    let indent = &line[..line.len() - line.trim_start().len()];
    if indent.contains('\t') {
        "indent with spaces; YAML allows no tabs there".into()
    } else if line.starts_with("```") {
        "remove the Markdown fence around the flow".into()
    } else if let Some(value) = unquoted_variable(line) {
        format!("inside {{ }} and [ ], a value with a variable needs quotes: \"{value}\"")
    } else if complaint.contains("escape") || complaint.contains("hexadecimal") {
        "`\\` starts an escape inside \"...\"; put a path or a pattern in '...'".into()
    } else if complaint.contains("anchor") {
        "put a text that starts with `*` or `&` in quotes".into()
    } else {
        mistyped(line)
            .unwrap_or(
                "check the indentation, and that each quote and bracket is closed; \
                 put a text in quotes if it has any of : , # [ ] { } in it",
            )
            .into()
    }
}

/// The first value in brackets that has `${` outside quotes.
fn unquoted_variable(line: &str) -> Option<&str> {
    let (at, _) = line.match_indices("${").find(|(at, _)| {
        let before = &line[..*at];
        let is_closed = |quote| before.matches(quote).count().is_multiple_of(2);
        is_closed('"') && is_closed('\'') && before.replace("${", "").contains(['{', '['])
    })?;
    let start = line[..at].rfind([' ', '[', ',']).map_or(0, |it| it + 1);
    let close = at + line[at..].find('}')? + 1;
    let end = line[close..]
        .find([' ', ',', ']'])
        .map_or(line.len(), |it| close + it);
    Some(&line[start..end])
}

//! C#'s literals, names and layout.

use std::time::Duration;

use crate::codegen::naming::pascal_case;

/// C#'s keywords, and the names that a test or a page inherits or uses itself.
pub(super) const RESERVED: &str = "abstract as async await base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally fixed float for foreach \
    goto if implicit in int interface internal is lock long nameof namespace new null object operator out override \
    params private protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct \
    switch this throw true try typeof uint ulong unchecked unsafe ushort using var virtual void volatile while \
    App AppInstance CaseDir CloseApp CreateLaunchConfig Directory Element Environment Equals Finalize FormPage \
    GetHashCode GetType Here LaunchApp LaunchConfig MemberwiseClone Path ReferenceEquals Regex ReportFailure Secret \
    Strategy Task TimeSpan ToString Variable WaitForLoadAsync Window";

/// A string literal that reads back as `text`.
pub(super) fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal += "\\n",
            '\t' => literal += "\\t",
            c if c.is_control()
                || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}') =>
            {
                literal += &format!("\\u{:04X}", u32::from(c));
            }
            c => literal.push(c),
        }
    }
    literal + "\""
}

pub(super) fn duration(duration: Duration) -> String {
    match duration.subsec_millis() {
        0 => format!("TimeSpan.FromSeconds({})", duration.as_secs()),
        _ => format!("TimeSpan.FromMilliseconds({})", duration.as_millis()),
    }
}

pub(super) fn camel_case(words: &[String]) -> String {
    match words.split_first() {
        Some((first, rest)) => first.clone() + &pascal_case(rest),
        None => String::new(),
    }
}

/// `head`, and then `body` between braces. Each part of the body is one or more lines.
pub(super) fn block(head: &str, body: &[String]) -> String {
    let lines = body.iter().flat_map(|part| part.split('\n'));
    let lines: String = lines
        .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
        .collect();
    format!("{head}\n{{\n{lines}}}")
}

#[cfg(test)]
mod tests {
    use super::string;

    #[test]
    fn no_text_ends_its_literal_or_its_line() {
        assert_eq!(
            string("\"); \\\r\n\u{85}\u{2028}田{0}"),
            r#""\"); \\\u000D\n\u0085\u2028田{0}""#
        );
    }
}

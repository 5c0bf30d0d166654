//! `when`: true, false, `A == B` or `A != B`.

use crate::error::Result;
use crate::node::Node;
use crate::reader::{Reader, parse_flag};

const FORMS: &str = "write \"${FLAG}\", \"${A} == text\" or \"${A} != text\"";

impl Reader<'_> {
    /// Whether the condition holds. One that cannot be told yet may.
    pub fn condition(self, node: &Node) -> Result<bool> {
        // The operator is looked for in what was written, so that no value can bring one in.
        let written = node.scalar()?;
        let operator = ["==", "!="]
            .into_iter()
            .filter_map(|it| written.find(it))
            .min();
        let Some(at) = operator else {
            return self.flag(node).map_err(|error| error.help(FORMS));
        };
        if !written.contains("${") {
            return Err(node
                .error("this compares two fixed texts, so it always comes out the same")
                .help(FORMS));
        }
        let operand = |text: &str| {
            let text = text.trim();
            let quoted = ['"', '\''].into_iter().find_map(|quote| {
                let inner = text.strip_prefix(quote)?.strip_suffix(quote)?;
                (!inner.contains(quote)).then_some(inner)
            });
            let has_operator = text.starts_with('=')
                || ["==", "!=", "&&", "||"].iter().any(|it| text.contains(it));
            if quoted.is_none() && (has_operator || text.is_empty()) {
                return Err(node
                    .error("a condition is one comparison of two values")
                    .help(format!("{FORMS}; '' is the empty text")));
            }
            self.expand(quoted.unwrap_or(text), node, str::to_owned)
        };
        let (left, right) = (operand(&written[..at])?, operand(&written[at + 2..])?);
        if !self.is_ready(&left, node)? || !self.is_ready(&right, node)? {
            return Ok(true);
        }
        // A spreadsheet writes `TRUE` for `true`.
        let is_equal = left.text == right.text
            || (parse_flag(&left.text).is_ok() && left.text.eq_ignore_ascii_case(&right.text));
        Ok(is_equal == written[at..].starts_with('='))
    }
}

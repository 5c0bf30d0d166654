//! Paths through the tree: `Window["顧客検索"] > Pane > Button[btnClose]`.

use std::fmt::{self, Write};
use std::iter::Peekable;
use std::str::{Chars, FromStr};

use crate::{Node, NodeId, Role, RoleFilter, Tree, text};

/// The way from the root, which is left out, down to a node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ElementPath(Vec<Segment>);

#[derive(Clone, Debug, PartialEq)]
struct Segment {
    role: RoleFilter,
    mark: Mark,
}

#[derive(Clone, Debug, PartialEq)]
enum Mark {
    None,
    Id(String),
    Name(String),
}

impl Segment {
    fn of(node: &Node) -> Self {
        let mark = match node.stable_id() {
            Some(id) => Mark::Id(id.to_owned()),
            None if node.name.is_empty() => Mark::None,
            None => Mark::Name(node.name.clone()),
        };
        Self {
            role: node.control_type.into(),
            mark,
        }
    }

    fn matches(&self, node: &Node) -> bool {
        self.role.accepts(node.control_type)
            && match &self.mark {
                Mark::None => true,
                Mark::Id(id) => node.has_id(id),
                Mark::Name(name) => text::name_matches(&node.name, name),
            }
    }

    fn parse(chars: &mut Peekable<Chars<'_>>) -> Result<Self, String> {
        skip_spaces(chars);
        let role: String =
            std::iter::from_fn(|| chars.next_if(char::is_ascii_alphabetic)).collect();
        if role.is_empty() {
            return Err(format!(
                "each part starts with a control type, such as {}",
                Role::Button
            ));
        }
        let mark = match chars.next_if_eq(&'[').map(|_| chars.next_if_eq(&'"')) {
            None => Mark::None,
            Some(None) => Mark::Id(read_until(chars, ']')?),
            Some(Some(_)) => {
                let name = read_until(chars, '"')?;
                chars
                    .next_if_eq(&']')
                    .ok_or("a `]` is missing after the name")?;
                Mark::Name(name)
            }
        };
        skip_spaces(chars);
        Ok(Self {
            role: role.parse()?,
            mark,
        })
    }
}

fn skip_spaces(chars: &mut Peekable<Chars<'_>>) {
    while chars.next_if(|c| c.is_whitespace()).is_some() {}
}

fn read_until(chars: &mut Peekable<Chars<'_>>, end: char) -> Result<String, String> {
    let mut text = String::new();
    loop {
        match chars.next() {
            Some(c) if c == end => return Ok(text),
            Some('\\') => text.extend(chars.next()),
            Some(c) => text.push(c),
            None => return Err(format!("a closing `{end}` is missing")),
        }
    }
}

fn write_escaped(f: &mut fmt::Formatter<'_>, text: &str, special: &str) -> fmt::Result {
    text.chars().try_for_each(|c| {
        if special.contains(c) {
            f.write_char('\\')?;
        }
        f.write_char(c)
    })
}

impl ElementPath {
    pub(crate) fn leads_to(&self, tree: &Tree<'_>, id: NodeId) -> bool {
        let end = self.0.iter().rev().try_fold(id, |at, segment| {
            segment
                .matches(&tree[at])
                .then(|| tree.parent(at))
                .flatten()
        });
        end == Some(Tree::ROOT)
    }
}

impl Tree<'_> {
    /// The path to `id`. That of the root is empty.
    pub fn path(&self, id: NodeId) -> ElementPath {
        let upward = std::iter::once(id)
            .chain(self.ancestors(id))
            .filter(|id| *id != Self::ROOT);
        let mut segments: Vec<_> = upward.map(|id| Segment::of(&self[id])).collect();
        segments.reverse();
        ElementPath(segments)
    }
}

impl FromStr for ElementPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut chars = text.chars().peekable();
        let mut segments = Vec::new();
        loop {
            segments.push(Segment::parse(&mut chars).map_err(|why| format!("bad path: {why}"))?);
            match chars.next() {
                Some('>') => {}
                Some(c) => return Err(format!("bad path: expected ` > ` but found `{c}`")),
                None => return Ok(Self(segments)),
            }
        }
    }
}

impl fmt::Display for ElementPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, segment) in self.0.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { " > " }, segment.role)?;
            let (open, text, special, close) = match &segment.mark {
                Mark::None => continue,
                Mark::Id(id) => ("[", id, "\\]\"", "]"),
                Mark::Name(name) => ("[\"", name, "\\\"", "\"]"),
            };
            f.write_str(open)?;
            write_escaped(f, text, special)?;
            f.write_str(close)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::testing::node;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn a_written_path_leads_back_to_its_node(id in r#"[a\]\["\\> 名]{0,6}"#, name in r#"[a\]\["\\> 名]{0,6}"#) {
            let pane = node(Role::Pane, &id, "", [node(Role::Button, "", &name, [])]);
            let root = node(Role::Window, "", "", [pane]);
            let tree = Tree::new(&root);
            let button = tree.ids().last().unwrap();
            let path: ElementPath = tree.path(button).to_string().parse().unwrap();
            prop_assert!(path.leads_to(&tree, button));
            prop_assert!(!path.leads_to(&tree, Tree::ROOT));
        }
    }

    #[test]
    fn a_broken_path_is_refused() {
        for bad in [
            "",
            "Button[a",
            "Button[\"a\"",
            "Button >",
            "Button Edit",
            "Knob",
        ] {
            assert!(bad.parse::<ElementPath>().is_err(), "{bad}");
        }
    }
}

//! From YAML text to [`Node`]s, within limits.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput, Tag};
use wfth_model::yaml;

use crate::error::{Error, Result, Source, Spot};
use crate::keys;
use crate::node::{Field, Node, Shape};
use crate::syntax;

/// In bytes.
pub(crate) const LARGEST_FILE: u64 = 4 << 20;
const DEEPEST: usize = 32;
/// How much anchors and aliases may copy in all, in about bytes.
const MOST_COPIED: usize = 4 << 20;

/// Reads the one document in `source`.
pub(crate) fn parse(mut source: Source) -> Result<Node> {
    if source.text.len() as u64 > LARGEST_FILE {
        return Err(Error::new(format!(
            "{} is larger than the limit of {} KiB",
            source.label,
            LARGEST_FILE / 1024
        )));
    }
    let text = source.text.trim_start_matches('\u{FEFF}');
    source.text = text.replace("\r\n", "\n").replace('\r', "\n");
    let source = Arc::new(source);
    let mut builder = Builder {
        parser: Parser::new_from_str(&source.text),
        places: Places::new(&source),
        anchors: HashMap::new(),
        unused: HashMap::new(),
        copied: 0,
    };
    builder.check_lines()?;
    builder.document()
}

/// Turns the parser's lines and columns, which count characters, into byte offsets.
struct Places {
    source: Arc<Source>,
    /// The offset of each character, and of the end.
    offsets: Vec<usize>,
    /// The index of each line's first character.
    lines: Vec<usize>,
}

impl Places {
    fn new(source: &Arc<Source>) -> Self {
        let text = &source.text;
        let breaks = text.chars().enumerate().filter(|(_, c)| *c == '\n');
        Self {
            source: source.clone(),
            offsets: text
                .char_indices()
                .map(|it| it.0)
                .chain([text.len()])
                .collect(),
            lines: [0].into_iter().chain(breaks.map(|it| it.0 + 1)).collect(),
        }
    }

    fn offset(&self, mark: Marker) -> usize {
        let line = self.lines.get(mark.line().saturating_sub(1));
        let offset = line.and_then(|start| self.offsets.get(start + mark.col()));
        offset.copied().unwrap_or(self.source.text.len())
    }

    fn spot(&self, span: Span) -> Spot {
        let start = self.offset(span.start);
        Spot {
            source: self.source.clone(),
            bytes: start..self.offset(span.end).max(start),
            line: span.start.line().clamp(1, self.lines.len()),
        }
    }

    fn point(&self, line: usize, column: usize) -> Spot {
        self.spot(Span::empty(Marker::new(0, line, column)))
    }
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    places: Places,
    anchors: HashMap<usize, Node>,
    /// Anchors on texts that no alias has named.
    unused: HashMap<usize, Spot>,
    copied: usize,
}

impl<'a> Builder<'a> {
    fn check_lines(&self) -> Result<()> {
        for (index, line) in self.places.source.text.lines().enumerate() {
            if let Some(column) = line.chars().position(|c| c == '\0') {
                return Err(nul(&self.places.point(index + 1, column)));
            }
            // The parser would complain of the line after it.
            if let Some(key) = keys::FLOW.iter().find(|key| syntax::lacks_colon(line, key)) {
                return Err((self.places.point(index + 1, key.len()))
                    .error(format!("`{key}` has no `: ` after it"))
                    .maybe_help(syntax::mistyped(line)));
            }
            if syntax::has_wide_indent(line) {
                return Err((self.places.point(index + 1, 0))
                    .error("this line is indented by a full-width or no-break space")
                    .help("indent with ordinary spaces"));
            }
        }
        Ok(())
    }

    fn next(&mut self) -> Result<(Event<'a>, Spot)> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.places.spot(span))),
            None => Ok((Event::StreamEnd, self.places.point(1, 0))),
            Some(Err(error)) => {
                let mut spot = self.places.spot(Span::empty(*error.marker()));
                if spot.rest().trim().is_empty() {
                    // What was left open is easier to see in the last line than after it.
                    let written = spot.source.text.trim_end();
                    spot.line = written.lines().count().max(1);
                    spot.bytes = written.len()..written.len();
                }
                let advice = syntax::advice(error.info(), spot.in_line().0);
                Err(spot
                    .error(format!("this is not valid YAML: {}", error.info()))
                    .help(advice))
            }
        }
    }

    fn document(&mut self) -> Result<Node> {
        let mut root = Node {
            spot: self.places.point(1, 0),
            shape: Shape::Empty,
        };
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => break,
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, spot) => match self.node(event, spot, 0)? {
                    node if node.is_empty() => {}
                    node if root.is_empty() => root = node,
                    node => {
                        return Err(node
                            .error("a second document starts here")
                            .help("a file holds one flow; remove the `---` above"));
                    }
                },
            }
        }
        // `name: &Save as` would otherwise be read as "as".
        match self.unused.values().min_by_key(|spot| spot.bytes.start) {
            Some(spot) => Err(spot
                .error("`&` starts a YAML anchor, and nothing uses this one")
                .help("put a text that starts with `&` in quotes")),
            None => Ok(root),
        }
    }

    fn node(&mut self, event: Event<'a>, mut spot: Spot, depth: usize) -> Result<Node> {
        if depth > DEEPEST {
            return Err(too_deep(&spot));
        }
        let (shape, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, &spot, depth),
            Event::Scalar(text, style, anchor, tag) => {
                if anchor != 0 {
                    self.unused.insert(anchor, spot.clone());
                }
                (scalar(&text, style, tag.as_deref(), &spot)?, anchor)
            }
            Event::SequenceStart(anchor, None) => (self.list(&mut spot, depth)?, anchor),
            Event::MappingStart(anchor, None) => (self.map(&mut spot, depth)?, anchor),
            _ => return Err(tagged(&spot)),
        };
        let node = Node { spot, shape };
        if anchor != 0 {
            self.count_copy(measure(&node).0, &node.spot)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, spot: &Spot, depth: usize) -> Result<Node> {
        self.unused.remove(&anchor);
        let node = self.anchors.get(&anchor).cloned();
        let node =
            node.ok_or_else(|| spot.error("this alias is inside the value that it names"))?;
        let (size, height) = measure(&node);
        self.count_copy(size, spot)?;
        match depth + height > DEEPEST {
            true => Err(too_deep(spot)),
            false => Ok(node),
        }
    }

    fn count_copy(&mut self, size: usize, spot: &Spot) -> Result<()> {
        self.copied += size;
        if self.copied > MOST_COPIED {
            let limit = MOST_COPIED / 1024;
            return Err(spot
                .error(format!("aliases repeat more than the limit of {limit} KiB"))
                .help("put steps that repeat in a file, and `include` it"));
        }
        Ok(())
    }

    fn list(&mut self, whole: &mut Spot, depth: usize) -> Result<Shape> {
        let mut items: Vec<Node> = Vec::new();
        loop {
            let (event, spot) = self.next()?;
            if event == Event::SequenceEnd {
                whole.bytes.end = whole.bytes.end.max(spot.bytes.end);
                return Ok(Shape::List(items));
            }
            let item = self.node(event, spot, depth + 1)?;
            if let Some(last) = items.last().filter(|last| splits_a_number(last, &item)) {
                let joined = format!("{},{}", last.spot.text(), item.spot.text());
                return Err(last
                    .error(format!("`{joined}` could be one item or two"))
                    .help(format!(
                        "write \"{joined}\" for one, or a space after the comma for two"
                    )));
            }
            items.push(item);
        }
    }

    fn map(&mut self, whole: &mut Spot, depth: usize) -> Result<Shape> {
        let mut fields: Vec<Field> = Vec::new();
        let mut seen = HashSet::new();
        loop {
            let (event, spot) = self.next()?;
            if event == Event::MappingEnd {
                whole.bytes.end = whole.bytes.end.max(spot.bytes.end);
                return Ok(Shape::Map(fields));
            }
            let Node { spot, shape } = self.node(event, spot, depth + 1)?;
            let Shape::Scalar { text: key, quoted } = shape else {
                return Err(spot.error("expected a key here").help(
                    "a variable is written \"${NAME}\"; put a text with brackets in it in quotes",
                ));
            };
            let (event, value_spot) = self.next()?;
            let is_alias = matches!(event, Event::Alias(_));
            let mut value = self.node(event, value_spot, depth + 1)?;
            // JSON, which quotes its keys, has `null` for nothing. In YAML it stays as typed.
            if value.is_empty() || (quoted && value.spot.text() == "null") {
                if !is_alias && !spot.rest().trim_start().starts_with(':') {
                    return Err(lone_key(&key, &spot, fields.last()));
                }
                value = Node {
                    spot: spot.clone(),
                    shape: Shape::Empty,
                };
            }
            if !seen.insert(key.clone()) {
                let first = fields.iter().find(|field| field.key == key);
                return Err(spot
                    .error(format!("`{key}` is given twice"))
                    .maybe_help(first.map(|it| {
                        format!(
                            "it is in line {} too; keep one, or start a new step with `- `",
                            it.spot.line
                        )
                    })));
            }
            fields.push(Field { key, spot, value });
        }
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>, spot: &Spot) -> Result<Shape> {
    if tag.is_some_and(|tag| !tag.is_yaml_core_schema() || tag.suffix != "str") {
        return Err(tagged(spot));
    }
    if text.contains('\0') {
        return Err(nul(spot));
    }
    let quoted = style != ScalarStyle::Plain || tag.is_some();
    Ok(match text.is_empty() && !quoted {
        true => Shape::Empty,
        false => Shape::Scalar {
            text: text.into(),
            quoted,
        },
    })
}

/// About how many bytes a node takes, and how many levels.
fn measure(node: &Node) -> (usize, usize) {
    const OVERHEAD: usize = 16;
    let add = |(size, height): (usize, usize), (more, below): (usize, usize)| {
        (size + more, height.max(below + 1))
    };
    let keyed = |field: &Field| {
        let (size, height) = measure(&field.value);
        (size + field.key.len(), height)
    };
    match &node.shape {
        Shape::Empty => (OVERHEAD, 0),
        Shape::Scalar { text, .. } => (OVERHEAD + text.len(), 0),
        Shape::List(items) => items.iter().map(measure).fold((OVERHEAD, 0), add),
        Shape::Map(fields) => fields.iter().map(keyed).fold((OVERHEAD, 0), add),
    }
}

/// Whether two items are the halves of something like `1,000円`.
fn splits_a_number(first: &Node, second: &Node) -> bool {
    let digits = second.spot.text().bytes().take_while(u8::is_ascii_digit);
    first.spot.bytes.end + 1 == second.spot.bytes.start
        && first.spot.rest().starts_with(',')
        && first.spot.text().ends_with(|c: char| c.is_ascii_digit())
        && digits.count() == 3
}

/// The error for a key without a colon, which is mostly the rest of a value with a comma in it.
fn lone_key(key: &str, spot: &Spot, before: Option<&Field>) -> Error {
    let cut = before.filter(|it| {
        matches!(it.value.shape, Shape::Scalar { quoted: false, .. })
            && it.value.spot.bytes.end <= spot.bytes.start
    });
    let quoting = cut.map(|field| {
        let rest = spot.rest();
        let more = rest.split(',').skip(1);
        let more = more.take_while(|part| {
            rest.starts_with(',') && part.starts_with(|c: char| c.is_ascii_digit())
        });
        let start = &spot.source.text[field.value.spot.bytes.start..spot.bytes.end];
        let whole = [start]
            .into_iter()
            .chain(more)
            .collect::<Vec<_>>()
            .join(",");
        let whole = whole
            .split(['}', '\n'])
            .next()
            .unwrap_or_default()
            .trim_end();
        format!(
            "a comma ends a value unless it is in quotes: {}: {}",
            field.key,
            yaml::quoted(whole)
        )
    });
    spot.error(format!("`{key}` is read as a key, and has no value"))
        .maybe_help(syntax::mistyped(key))
        .maybe_help(quoting)
        .help("write `key: value`, or leave the braces out")
}

fn too_deep(spot: &Spot) -> Error {
    spot.error(format!(
        "this is nested deeper than the limit of {DEEPEST} levels"
    ))
}

fn tagged(spot: &Spot) -> Error {
    spot.error("`!` starts a YAML tag, and flows have none")
        .help("put a text that starts with `!` in quotes")
}

fn nul(spot: &Spot) -> Error {
    spot.error("a flow cannot hold a NUL character")
        .help("put a path with `\\0` in it in '...'")
}

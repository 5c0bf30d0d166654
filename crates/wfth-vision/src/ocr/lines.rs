//! From Tesseract's table of words to lines of text.

use std::ops::Range;

use wfth_model::Rect;

use super::spelling::{is_japanese, normalise};

/// Words that stand side by side, with no wide gap between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextLine {
    /// Its words, joined and [normalised](crate::normalise).
    pub text: String,
    /// Where it is.
    pub rect: Rect,
    /// Its words, from the left.
    pub words: Vec<Word>,
}

/// A word, or in Japanese, a character or a few.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// Which bytes of its line's text it is.
    pub bytes: Range<usize>,
    /// Where it is.
    pub rect: Rect,
}

impl TextLine {
    fn push(&mut self, word: &str, rect: Rect) {
        if !(self.text.is_empty()
            || self.text.ends_with(is_japanese)
            || word.starts_with(is_japanese))
        {
            self.text.push(' ');
        }
        let bytes = self.text.len()..self.text.len() + word.len();
        self.text.push_str(word);
        self.rect = self.rect.union(rect);
        self.words.push(Word { bytes, rect });
    }

    /// Whether a word at `rect` carries on from its end.
    fn goes_on_at(&self, rect: Rect) -> bool {
        let shared = self.rect.bottom().min(rect.bottom()) - self.rect.y.max(rect.y);
        let gap = rect.x - self.rect.right();
        2 * shared >= self.rect.h.min(rect.h)
            && rect.x >= self.rect.x
            && gap <= self.rect.h.max(rect.h)
    }

    /// Where these bytes of its text are. A part of a word takes its share of the word's width.
    pub(super) fn place_of(&self, bytes: Range<usize>) -> Option<Rect> {
        let part = |word: &Word| {
            let (start, end) = (
                bytes.start.max(word.bytes.start),
                bytes.end.min(word.bytes.end),
            );
            let width = |end: usize| {
                let before = self.text[word.bytes.start..end].chars();
                before.map(|c| 1 + i32::from(is_japanese(c))).sum::<i32>()
            };
            let edge = |at| word.rect.x + word.rect.w * width(at) / width(word.bytes.end);
            (start < end)
                .then(|| Rect::from_edges(edge(start), word.rect.y, edge(end), word.rect.bottom()))
        };
        self.words.iter().filter_map(part).reduce(Rect::union)
    }
}

/// The lines in Tesseract's TSV output, in reading order. `place` puts a box on the screen.
pub(super) fn parse(table: &str, place: impl Fn(Rect) -> Option<Rect>) -> Vec<TextLine> {
    let word = |row: &str| {
        let cells: Vec<_> = row.split('\t').collect();
        let ["5", .., x, y, w, h, _confidence, text] = cells[..] else {
            return None;
        };
        let rect = place(Rect::new(
            x.parse().ok()?,
            y.parse().ok()?,
            w.parse().ok()?,
            h.parse().ok()?,
        ))?;
        Some((normalise(text), rect)).filter(|(text, _)| !text.is_empty())
    };
    let mut lines: Vec<TextLine> = Vec::new();
    for (text, rect) in table.lines().filter_map(word) {
        let index = lines
            .iter()
            .rposition(|line| line.goes_on_at(rect))
            .unwrap_or_else(|| {
                lines.push(TextLine {
                    text: String::new(),
                    rect,
                    words: Vec::new(),
                });
                lines.len() - 1
            });
        lines[index].push(&text, rect);
    }
    lines.sort_by_key(|line| line.rect.center().y);
    let is_level = |a: &TextLine, b: &TextLine| {
        2 * (b.rect.center().y - a.rect.center().y) <= a.rect.h.min(b.rect.h)
    };
    for row in lines.chunk_by_mut(is_level) {
        row.sort_by_key(|line| line.rect.x);
    }
    lines
}

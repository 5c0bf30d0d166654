//! Names for code, from the ids and captions of an app.

use std::collections::HashSet;

use wfth_model::Locator;

const MOST_WORDS: usize = 8;
const LONGEST_WORD: usize = 24;

/// What an id's prefix says, as the word to put after the rest. Most need none.
#[rustfmt::skip]
const PREFIXES: &[(&str, &str)] = &[
    ("btn", "button"), ("tsb", "button"), ("cmd", "button"), ("lnk", "link"), ("mnu", "menu"),
    ("tab", "tabs"), ("tree", "tree"), ("tvw", "tree"), ("grp", "group"), ("pnl", "panel"),
    ("txt", ""), ("lbl", ""), ("cmb", ""), ("cbo", ""), ("chk", ""), ("rdo", ""), ("dgv", ""),
    ("lst", ""), ("lvw", ""), ("dtp", ""), ("num", ""), ("pic", ""), ("frm", ""), ("dlg", ""),
];

/// Letters that every language takes in a name: Latin, kana, kanji and hangul.
fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || matches!(c, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='þ' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '一'..='\u{9FA5}' | '가'..='힣')
}

/// The lower-case words of `txtSearchCondition`, `order-no` or `Save as…`.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in text.chars().map(|c| if is_letter(c) { c } else { ' ' }) {
        if c.is_uppercase()
            && spaced.ends_with(|last: char| last.is_lowercase() || last.is_ascii_digit())
        {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let short = |word: &str| word.to_lowercase().chars().take(LONGEST_WORD).collect();
    spaced
        .split_whitespace()
        .take(MOST_WORDS)
        .map(short)
        .collect()
}

/// What to call the element of `locator`.
pub(super) fn element(locator: &Locator) -> Vec<String> {
    let locator = locator.strategies().into_iter().next().unwrap_or_default();
    let role = locator
        .role
        .map(|role| words(&role.to_string()))
        .unwrap_or_default();
    let picture = locator
        .image
        .as_ref()
        .and_then(|file| file.file_stem()?.to_str());
    let caption = locator.name.as_deref().map(wfth_model::text::bare_caption);
    let sources = [
        locator.id.as_deref(),
        caption,
        locator.css.as_deref(),
        picture,
        locator.class.as_deref(),
    ];
    let mut name = sources
        .into_iter()
        .flatten()
        .map(words)
        .find(|it| !it.is_empty())
        .unwrap_or_default();
    let prefix = PREFIXES
        .iter()
        .find(|it| locator.id.is_some() && name.len() > 1 && name[0] == it.0);
    if let Some((_, suffix)) = prefix {
        name.remove(0);
        name.extend(words(suffix));
    } else if name.is_empty() || (locator.id.is_none() && role == ["button"]) {
        name.extend(role);
    }
    if name.is_empty() {
        name.push(
            if locator.ocr.is_some() {
                "text"
            } else {
                "element"
            }
            .into(),
        );
    }
    name.extend(locator.nth.map(|nth| nth.to_string()));
    name
}

/// What to call the page of `scope`, without the word "page".
pub(super) fn page(scope: &Locator) -> Vec<String> {
    let mut name = element(scope);
    let is_noise =
        |word: &mut String| ["form", "dialog", "window", "page"].contains(&word.as_str());
    if name.len() > 1 {
        name.pop_if(is_noise);
    }
    name
}

pub(super) fn snake_case(words: &[String]) -> String {
    words.join("_")
}

pub(super) fn pascal_case(words: &[String]) -> String {
    let capital = |word: &String| {
        let mut chars = word.chars();
        let first = chars.next().into_iter().flat_map(char::to_uppercase);
        first.chain(chars).collect::<String>()
    };
    words.iter().map(capital).collect()
}

/// The names that are taken in one scope of the generated code.
pub(super) struct Names(HashSet<String>);

impl Names {
    /// `reserved` has the language's keywords and the like, with spaces between.
    pub fn new(reserved: &str) -> Self {
        Self(reserved.split_whitespace().map(String::from).collect())
    }

    /// A free name made of `words`. Where they alone will not do, `kind` is added, then a number.
    pub fn claim(
        &mut self,
        words: &[String],
        kind: &str,
        spell: fn(&[String]) -> String,
    ) -> String {
        let mut words = words.to_vec();
        if words
            .first()
            .is_none_or(|word| word.starts_with(|c: char| c.is_ascii_digit()))
        {
            words.insert(0, kind.into());
        }
        let with = |last: String| spell(&[&words[..], &[last]].concat());
        let kinded = words
            .iter()
            .all(|word| word != kind)
            .then(|| with(kind.into()));
        let mut choices = [spell(&words)]
            .into_iter()
            .chain(kinded)
            .chain((2..).map(|it| with(it.to_string())));
        choices
            .find(|name| self.0.insert(name.clone()))
            .unwrap_or_default()
    }
}

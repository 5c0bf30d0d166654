//! Reading text files in the encodings that people save them in.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

/// Why a file could not be read as text.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is larger than this many bytes.
    #[error("the file is larger than the limit of {} KiB", .0 / 1024)]
    TooLarge(u64),
    /// It is in no encoding that can be told for sure.
    #[error("line {0} is not UTF-8, UTF-16 or Shift_JIS text; save the file as UTF-8")]
    NotText(usize),
}

/// Reads a file of at most `limit` bytes, and [`decode`]s it.
pub fn read_text(path: &Path, limit: u64) -> Result<String, ReadError> {
    decode(&read_limited(File::open(path)?, limit)?)
}

/// Reads all of `source`, but stops as soon as it is known to be longer than `limit` bytes.
pub fn read_limited(source: impl Read, limit: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    if source
        .take(limit.saturating_add(1))
        .read_to_end(&mut bytes)? as u64
        > limit
    {
        return Err(ReadError::TooLarge(limit));
    }
    Ok(bytes)
}

/// The Unicode encoding that the first bytes of a file show, and the length of its byte-order mark.
pub fn sniff(start: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(start).or(match start {
        [1..=0x7F, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=0x7F, ..] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

/// Decodes UTF-8, UTF-16 or Shift_JIS, with or without a byte-order mark. Lines end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    let strictly = |encoding: &'static Encoding, bytes| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes)
    };
    let text = match sniff(bytes) {
        Some((encoding, mark)) => strictly(encoding, &bytes[mark..]),
        None => strictly(UTF_8, bytes)
            .or_else(|| strictly(SHIFT_JIS, bytes).filter(|text| looks_japanese(text))),
    };
    match text {
        Some(text) if !text.contains('\0') => Ok(text
            .trim_start_matches('\u{FEFF}')
            .trim_end_matches('\u{1A}')
            .replace("\r\n", "\n")
            .replace('\r', "\n")),
        _ => {
            let good = &bytes[..Encoding::utf8_valid_up_to(bytes)];
            let good = good.split(|byte| *byte == 0).next().unwrap_or_default();
            Err(ReadError::NotText(
                1 + good.iter().filter(|byte| **byte == b'\n').count(),
            ))
        }
    }
}

/// Other legacy text can pass for Shift_JIS. Western text turns into stray kanji inside Latin
/// words, and EUC-JP or damaged UTF-8 into runs of half-width kana and rare kanji.
fn looks_japanese(text: &str) -> bool {
    let chars: Vec<char> = format!(" {text} ").chars().collect();
    let is_common = |c: char| {
        let mut buffer = [0; 4];
        let (bytes, ..) = SHIFT_JIS.encode(c.encode_utf8(&mut buffer));
        matches!(*bytes, [0x81..=0x98, _])
    };
    let stands_in_a_word = |w: &[char]| {
        w[0].is_ascii()
            && w[2].is_ascii()
            && (w[0].is_ascii_alphabetic() || w[2].is_ascii_alphabetic())
    };
    let foreign: Vec<_> = chars
        .windows(3)
        .filter(|w| !w[1].is_ascii())
        .take(2000)
        .collect();
    let common = foreign
        .iter()
        .filter(|w| is_common(w[1]) && !stands_in_a_word(w))
        .count();
    common * 4 >= foreign.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "name: 顧客を検索\nwho: 田中\n";

    #[test]
    fn files_as_people_save_them_read_like_clean_ones() {
        let crlf = TEXT.replace('\n', "\r\n");
        let utf16 = |text: &str| {
            text.encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>()
        };
        for bytes in [
            format!("\u{FEFF}{crlf}").into_bytes(),
            utf16(&format!("\u{FEFF}{crlf}")),
            utf16(&crlf),
            SHIFT_JIS.encode(&crlf).0.into_owned(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), TEXT);
        }
    }

    #[test]
    fn another_encoding_is_refused_rather_than_misread() {
        let western = encoding_rs::WINDOWS_1252
            .encode("a: 1\nname: Pr\u{e9}nom\n")
            .0;
        assert!(matches!(decode(&western), Err(ReadError::NotText(2))));
        assert!(decode(&encoding_rs::EUC_JP.encode(TEXT).0).is_err());
    }

    #[test]
    fn endless_input_is_refused() {
        assert!(matches!(
            read_limited(io::repeat(b'a'), 1024),
            Err(ReadError::TooLarge(_))
        ));
    }
}

//! UTF-8 and UTF-16 files, decoded so that they can be written back byte for byte.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::yaml::Problem;

const BOM: &str = "\u{feff}";
const HOLDS_NUL: &str = "this holds NUL characters, as UTF-16 without a byte order mark does; save the file as UTF-8";
const MALFORMED: &str = "this is neither UTF-8 nor UTF-16 text; save the file as UTF-8";

/// How a file was stored.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Encoding {
    /// What its byte order mark names. A file without one is UTF-8.
    marked_as: Option<&'static encoding_rs::Encoding>,
}

/// The text of a file, without its byte order mark.
pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), Problem> {
    let (text, decoded_as, is_malformed) = UTF_8.decode(&bytes);
    // The YAML parser would take a NUL for the end of the file.
    if text.contains('\0') {
        return Err(Problem::new(first_line_with('\0', &text), HOLDS_NUL));
    }
    if is_malformed {
        return Err(Problem::new(first_line_with(char::REPLACEMENT_CHARACTER, &text), MALFORMED));
    }
    let marked_as = encoding_rs::Encoding::for_bom(&bytes).map(|_| decoded_as);
    let text = match text {
        Cow::Owned(text) => text,
        Cow::Borrowed(end) => {
            let start = bytes.len() - end.len();
            utf8_from(bytes, start)
        }
    };
    Ok((text, Encoding { marked_as }))
}

/// Takes over bytes that are known to be UTF-8, since a copy would double the memory that a large file needs.
fn utf8_from(mut bytes: Vec<u8>, start: usize) -> String {
    bytes.drain(..start);
    String::from_utf8(bytes).expect("encoding_rs borrows only valid UTF-8")
}

fn first_line_with(wanted: char, text: &str) -> usize {
    1 + text.lines().take_while(|line| !line.contains(wanted)).count()
}

impl Encoding {
    pub fn is_utf8(self) -> bool {
        self.marked_as.is_none_or(|encoding| encoding == UTF_8)
    }

    /// The text, after a byte order mark if the file had one.
    pub fn with_bom(self, text: &str) -> String {
        [if self.marked_as.is_some() { BOM } else { "" }, text].concat()
    }

    /// encoding_rs reads UTF-16, but does not write it.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = self.with_bom(text);
        if self.marked_as == Some(UTF_16LE) {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.marked_as == Some(UTF_16BE) {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a: é\r\nb: 🚀\n";

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn a_file_is_written_back_as_it_was_read() {
        let marked = [BOM, TEXT].concat();
        let files = [TEXT.into(), utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into()];
        for bytes in files {
            let (text, encoding) = decode(bytes.clone()).unwrap();
            assert_eq!(text, TEXT);
            assert_eq!(encoding.encode(&text), bytes);
        }
    }

    #[test]
    fn what_is_no_text_is_refused_with_its_line_and_cause() {
        let marked = utf16(&[BOM, TEXT].concat(), u16::to_le_bytes);
        for (bytes, line, cause) in [
            (utf16(TEXT, u16::to_le_bytes), 1, HOLDS_NUL),
            (utf16(TEXT, u16::to_be_bytes), 1, HOLDS_NUL),
            (b"a: 1\nb: \0\n".to_vec(), 2, HOLDS_NUL),
            (b"a: 1\nb: caf\xe9\n".to_vec(), 2, MALFORMED),
            ([&marked[..], b"c"].concat(), 3, MALFORMED),
            ([&marked[..], b"\x00\xd8c\x00"].concat(), 3, MALFORMED),
        ] {
            assert_eq!(decode(bytes), Err(Problem::new(line, cause)));
        }
    }
}

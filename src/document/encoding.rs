//! UTF-8 and UTF-16 files, decoded so that they can be written back byte for byte.

use super::yaml::Problem;

const BOM: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Encoding {
    unit: Unit,
    has_bom: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Unit {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
}

pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), Problem> {
    let (unit, mut text) = match bytes.as_slice() {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => (Unit::Utf16Little, utf16(&bytes, u16::from_le_bytes)?),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => (Unit::Utf16Big, utf16(&bytes, u16::from_be_bytes)?),
        _ => {
            let text = String::from_utf8(bytes)
                .map_err(|error| not_text(&error.as_bytes()[..error.utf8_error().valid_up_to()]))?;
            (Unit::Utf8, text)
        }
    };
    // The YAML parser would take a NUL for the end of the file.
    if let Some(at) = text.find('\0') {
        return Err(not_text(&text.as_bytes()[..at]));
    }
    let has_bom = text.starts_with(BOM);
    if has_bom {
        text.drain(..BOM.len());
    }
    Ok((text, Encoding { unit, has_bom }))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Problem> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(c.map_err(|_| not_text(text.as_bytes()))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(not_text(text.as_bytes())) }
}

fn not_text(valid: &[u8]) -> Problem {
    let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
    Problem::new(line, "this is neither UTF-8 nor UTF-16 text; save the file as UTF-8")
}

impl Encoding {
    pub fn is_utf8(self) -> bool {
        self.unit == Unit::Utf8
    }

    pub fn with_bom(self, text: &str) -> String {
        [if self.has_bom { BOM } else { "" }, text].concat()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = self.with_bom(text);
        match self.unit {
            Unit::Utf8 => text.into_bytes(),
            Unit::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Unit::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

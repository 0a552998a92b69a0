//! Finds where a JSON string or collection ends, many bytes at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

const BLOCK: usize = 64;
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// The number of bytes before the first quote, backslash or control character.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    // Most strings are too short to pay for asking what the processor has.
    dispatch!(Level::baseline(), simd => plain_length_with(simd, bytes))
}

#[inline(always)]
fn plain_length_with<S: Simd>(simd: S, bytes: &[u8]) -> usize {
    let (blocks, tail) = bytes.as_chunks::<16>();
    for (index, block) in blocks.iter().enumerate() {
        let block = u8x16::simd_from(simd, *block);
        let stops = (block.simd_lt(b' ') | block.simd_eq(b'"') | block.simd_eq(b'\\')).to_bitmask();
        if stops != 0 {
            return 16 * index + stops.trailing_zeros() as usize;
        }
    }
    16 * blocks.len() + tail.iter().take_while(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')).count()
}

/// The length of what follows from a backslash, for as long as escapes are so close that blocks would not pay.
pub fn escaped_run(bytes: &[u8]) -> usize {
    let mut at = 0;
    let mut last_escape = 0;
    loop {
        match bytes.get(at) {
            Some(b'\\') => (last_escape, at) = (at, at + 2),
            Some(byte) if *byte >= b' ' && *byte != b'"' && at - last_escape < 16 => at += 1,
            _ => return at,
        }
    }
}

/// The length of the map or list that `bytes` starts with; `None` if it does not end.
pub fn collection_length(bytes: &[u8]) -> Option<usize> {
    dispatch!(Level::new(), simd => collection_length_with(simd, bytes))
}

/// Works on a bit for each byte of a block, as described for simdjson by Langdale and Lemire.
#[inline(always)]
fn collection_length_with<S: Simd>(simd: S, bytes: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    let mut starts_escaped = false;
    let mut starts_in_string = false;
    for start in (0..bytes.len()).step_by(BLOCK) {
        let block = u8x64::simd_from(simd, padded(&bytes[start..]));
        let quotes = block.simd_eq(b'"').to_bitmask();
        let mut backslashes = block.simd_eq(b'\\').to_bitmask();
        // Square brackets differ from braces in this one bit.
        let folded = block | 0x20;
        let mut opens = folded.simd_eq(b'{').to_bitmask();
        let mut closes = folded.simd_eq(b'}').to_bitmask();
        // A byte is escaped if an odd run of backslashes ends before it. The addition carries through each run.
        backslashes &= !u64::from(starts_escaped);
        let follows_backslash = backslashes << 1 | u64::from(starts_escaped);
        let carried;
        (carried, starts_escaped) = (backslashes & !EVEN_BITS & !follows_backslash).overflowing_add(backslashes);
        let mut in_string = quotes & !((EVEN_BITS ^ (carried << 1)) & follows_backslash);
        // Each bit becomes the parity of the quotes up to it.
        for shift in [1, 2, 4, 8, 16, 32] {
            in_string ^= in_string << shift;
        }
        in_string ^= 0_u64.wrapping_sub(starts_in_string.into());
        starts_in_string = in_string >> 63 == 1;
        (opens, closes) = (opens & !in_string, closes & !in_string);
        // Most blocks cannot close the collection, and then the order of their brackets is of no interest.
        if (closes.count_ones() as usize) < depth {
            depth = depth + opens.count_ones() as usize - closes.count_ones() as usize;
            continue;
        }
        let mut brackets = opens | closes;
        while brackets != 0 {
            let index = brackets.trailing_zeros() as usize;
            depth = (depth + 2 * (opens >> index & 1) as usize).checked_sub(1)?;
            if depth == 0 {
                return Some(start + index + 1);
            }
            brackets &= brackets - 1;
        }
    }
    None
}

#[inline(always)]
fn padded(bytes: &[u8]) -> [u8; BLOCK] {
    match bytes.first_chunk() {
        Some(whole) => *whole,
        None => std::array::from_fn(|index| bytes.get(index).copied().unwrap_or_default()),
    }
}

#[test]
fn the_oldest_processor_and_this_one_find_the_end_at_every_place_in_a_block() {
    for filler in 0..3 * BLOCK {
        let collection = format!(r#"{{"a":[["{}\\\"]}}\\",{{}}],[[]]],"é":{{"}}":1}}}}"#, "x".repeat(filler));
        serde_json::from_str::<serde_json::Value>(&collection).unwrap();
        for level in [Level::baseline(), Level::new()] {
            let length = |text: &str| dispatch!(level, simd => collection_length_with(simd, text.as_bytes()));
            assert_eq!(length(&format!("{collection}]}}[[[[")), Some(collection.len()));
            assert_eq!(length(&collection[..collection.len() - 1]), None);
        }
    }
}

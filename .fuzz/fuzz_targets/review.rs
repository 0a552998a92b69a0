#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| mirrorgate::harness::FUZZED.check_review(input));

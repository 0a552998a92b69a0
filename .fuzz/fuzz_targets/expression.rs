#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| mirrorgate::harness::FUZZED.check_expression(input));

#![no_main]

use std::time::{Duration, Instant};

use mirrorgate::harness::{FUZZED, UNCONFIGURED, reviews_from};
use peak_alloc::PeakAlloc;

/// A replica has 12 MiB of its own, and up to 16 MiB of bodies.
const MAX_HEAP_BYTES: usize = 36 << 20;
/// Instrumented for coverage, loops over bytes are a hundred times slower. This catches only what is not linear.
const MAX_TIME: Duration = Duration::from_secs(8);

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

libfuzzer_sys::fuzz_target!(|recipe: &str| {
    let bodies = reviews_from(recipe);
    let held = bodies.last().map(|update| (&*UNCONFIGURED, update));
    for (harness, body) in bodies.iter().map(|body| (&*FUZZED, body)).chain(held) {
        HEAP.reset_peak_usage();
        let (heap, start) = (HEAP.current_usage(), Instant::now());
        harness.mutate(body.as_bytes());
        let (heap, time) = (HEAP.peak_usage().saturating_sub(heap), start.elapsed());
        assert!(heap <= MAX_HEAP_BYTES && time <= MAX_TIME, "one review took {heap} bytes and {time:?}");
        harness.check_budget(body.as_bytes());
    }
});

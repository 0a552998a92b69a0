//! The decision, the reference parser and `check`, with no network.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use mirrorgate::harness::{Harness, is_image};

fn benchmarks(criterion: &mut Criterion) {
    let harness = Harness::new(include_str!("../examples/config.yaml")).unwrap();
    for size in ["typical", "large"] {
        let body = std::fs::read(format!("benches/data/pod-{size}.json")).unwrap();
        assert!(String::from_utf8(harness.mutate(&body).unwrap()).unwrap().contains("JSONPatch"));
        criterion.bench_function(&format!("decision/{size}"), |bench| bench.iter(|| harness.mutate(black_box(&body))));
    }
    let by_digest = format!("registry.redhat.io/ubi9/httpd-24:1@sha256:{}", "0".repeat(64));
    for (name, image) in [("short", "nginx"), ("digest", &by_digest)] {
        assert!(is_image(image));
        criterion.bench_function(&format!("reference/{name}"), |bench| bench.iter(|| is_image(black_box(image))));
    }
    let check = || harness.count_references("examples/gitops".into());
    assert_eq!(check(), 4);
    criterion.bench_function("check/example", |bench| bench.iter(check));
}

criterion_group!(all, benchmarks);
criterion_main!(all);

//! `check` over a corpus, and over ten copies of it.

use std::process::Command;

use crate::measure::{Goals, interleaved, median, run};
use crate::support::*;

pub fn scaling(goals: &mut Goals) {
    let folder = Folder::new();
    let corpus = std::env::var("MIRRORGATE_TEST_CORPUS").unwrap_or_else(|_| {
        println!("MIRRORGATE_TEST_CORPUS is not set, so the corpus is 500 copies of the example.");
        let example = std::fs::read("examples/gitops/shop.yaml").unwrap();
        (0..500).for_each(|index| drop(folder.write(&format!("example/{index}.yaml"), &example)));
        folder.path("example")
    });
    std::fs::create_dir(folder.path("ten")).unwrap();
    for copy in 0..10 {
        execute(
            Command::new("cp").args(["-rL", "--no-preserve=mode", &corpus, &folder.path(&format!("ten/{copy}"))]),
            b"",
        )
        .exits(0);
    }
    let check =
        |arm: usize| run(&[&["check", "-o", "json", &folder.path(["ten/0", "ten"][arm])], &EXAMPLES[..]].concat());
    let [one, ten] = [0, 1].map(check);
    let count = |output: &[u8]| list(&serde_json::from_slice::<Value>(output).unwrap()["results"]).len();
    assert_eq!(count(&one.output) * 10, count(&ten.output));
    let rounds = interleaved::<2>(9, |arm| check(arm).seconds);
    println!("{} references; peaks of {:.1} and {:.1} MiB", count(&one.output), one.peak_mebibytes, ten.peak_mebibytes);
    goals.at_most("the corpus, seconds", median(rounds.iter().map(|round| round[0])), 1.0);
    goals.at_most("ten times the input, time", median(rounds.iter().map(|round| round[1] / round[0])), 12.0);
    goals.at_most("ten times the input, memory", ten.peak_mebibytes / one.peak_mebibytes, 12.0);
}

//! The file commands on inputs of awkward shapes, each at two sizes.

use std::os::unix::fs::symlink;

use crate::measure::{Goals, capped, interleaved, median, run};
use crate::support::*;

const SETTINGS: [&str; 4] = ["--mirror", ROOT, "--cluster-version", "4.22"];

/// Its name, the command, the smaller size, and the input of a size.
type Shape = (&'static str, &'static [&'static str], usize, fn(usize) -> String);

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn pods(count: usize) -> String {
    let pod = "---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: pN\nspec:\n  containers:\n  - name: c\n    image: quay.io/a/bN:1\n";
    repeated(count, |index| pod.replace('N', &format!("{index:06}")))
}

fn config_map(data: String) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n{data}")
}

fn helm_values(count: usize) -> String {
    let images = repeated(count, |index| format!("        {index}image: quay.io/b{index}\n"));
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    helm:\n      values: |\n{images}"
    )
}

const SHAPES: [Shape; 6] = [
    ("rewrite --diff of 1 and 10 MB", &["rewrite", "--diff"], 9000, pods),
    ("1,000 and 10,000 images in one block", &["check"], 1000, |count| {
        config_map(format!("  a: |\n{}", repeated(count, |index| format!("    image: quay.io/a/b{index}:1\n"))))
    }),
    ("1,000 and 10,000 images in Helm values, rewritten", &["rewrite", "--diff", "--uncovered"], 1000, helm_values),
    ("1,000 and 10,000 images in one map", &["check"], 1000, |count| {
        config_map(repeated(count, |index| format!("  k{index}: quay.io/a/b{index}:1\n")))
    }),
    ("one line of 64 and 640 kB that holds curl", &["check"], 2000, |count| {
        config_map(format!("  a: curl{}\n", repeated(count, |index| format!(" -a -b https://a.example/{index:07}"))))
    }),
    ("check of 1 and 10 MB", &["check"], 9000, pods),
];

fn compare(goals: &mut Goals, name: &str, args: &[&str], paths: [String; 2]) {
    let seconds = |arm: usize| run(capped().args(args).arg(&paths[arm]).args(SETTINGS));
    let [small, large] = [0, 1].map(|arm| seconds(arm).output.len());
    assert!(large > 9 * small, "{name}: the larger input gave {large} bytes, and the smaller {small}");
    let rounds = interleaved::<2>(7, |arm| seconds(arm).seconds);
    let larger = median(rounds.iter().map(|round| round[1]));
    let ratio = median(rounds.iter().map(|round| round[1] / round[0]));
    goals.at_most(&format!("{name} (the larger in {larger:.2} s), times as long"), ratio, 12.0);
}

pub fn shapes(goals: &mut Goals) {
    let folder = Folder::new();
    for (name, args, size, input) in SHAPES {
        compare(goals, name, args, [size, 10 * size].map(|size| folder.write(&format!("{size:06}.yaml"), input(size))));
    }
    let chains = [3, 30].map(|length| {
        for index in 0..length {
            folder.write(&format!("chain{length:02}/{index:02}/pods.yaml"), pods(500));
            let (link, next) =
                (folder.path(&format!("chain{length:02}/{index:02}/link")), format!("../{:02}", index + 1));
            ["a", "b"].iter().for_each(|name| symlink(&next, format!("{link}{name}")).unwrap());
        }
        folder.path(&format!("chain{length:02}"))
    });
    compare(goals, "3 and 30 folders that each link twice to the next", &["check"], chains);

    let large = folder.write("large.yaml", pods(900_000));
    assert!(std::fs::metadata(&large).unwrap().len() >= 100_000_000);
    for format in ["text", "json", "sarif"] {
        let check = run(capped().args(["check", &large, "-o", format]).args(SETTINGS));
        assert_has(String::from_utf8_lossy(&check.output[check.output.len() - 2000..]), &["b899999"]);
        goals.at_most(
            &format!("check of 100 MB as {format} in {:.0} s, peak MiB", check.seconds),
            check.peak_mebibytes,
            300.0,
        );
    }
}

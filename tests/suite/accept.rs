//! `--accept`

use crate::support::objects::*;
use crate::support::*;

/// One Subscription that is denied, and one Application that is uncovered.
fn check_with(accepted: &str, format: &str) -> Output {
    let folder = Folder::new();
    let application = application("web", json!({"repoURL": "https://gitlab.com/acme/web.git", "path": "."}));
    folder.write("apps/all.yaml", stream(&[subscription("nfd", "community-operators"), application]));
    folder.write("accept.yaml", accepted);
    let examples = EXAMPLES.map(|word| word.replace("examples", concat!(env!("CARGO_MANIFEST_DIR"), "/examples")));
    let mut command = command();
    command.current_dir(folder.path("")).args(["check", "./apps", "--fail-on", "uncovered", "--accept", "accept.yaml"]);
    execute(command.args(["-o", format]).args(examples), b"")
}

const BOTH: &str = "
- {code: catalog-disabled, name: nfd, reason: comes with the next mirror, until: 2999-01-31}
- from: https://gitlab.com/*
  file: apps/*.yaml
  reason: never synced
";

#[test]
fn an_accepted_result_keeps_its_outcome_and_fails_no_gate() {
    check_with("# none yet\n", "json").exits(1);
    let output = check_with(BOTH, "json").exits(0);
    assert_eq!(output.err, "");
    assert_eq!(output.row("nfd")["outcome"], "denied");
    assert_eq!(output.row("nfd")["accepted"], json!({"reason": "comes with the next mirror", "until": "2999-01-31"}));
    assert_eq!(output.row("web")["accepted"], json!({"reason": "never synced"}));
    assert_has(check_with(BOTH, "text").exits(0).out, &["accepted until 2999-01-31: comes with", "; 2 accepted"]);
    let junit = check_with(BOTH, "junit").exits(0).out;
    assert_has(&junit, &["failures=\"0\"", "<skipped message=\"accepted: never synced\""]);
    let suppressions = &check_with(BOTH, "sarif").exits(0).json()["runs"][0]["results"][1]["suppressions"];
    assert_eq!(*suppressions, json!([{"kind": "external", "status": "accepted", "justification": "never synced"}]));
}

#[test]
fn every_key_of_an_entry_has_to_match() {
    for key in ["code: download", "kind: Pod", "namespace: other", "name: n", "file: other/*", "from: redhat-*"] {
        let other = if key.starts_with("name:") { "kind: Subscription" } else { "name: nfd" };
        let output =
            check_with(&format!("- {{kind: Application, reason: r}}\n- {{{key}, {other}, reason: r}}"), "json")
                .exits(1);
        assert_has(&output.json()["warnings"], &["accept.yaml:2: this entry matches nothing"]);
    }
}

#[test]
fn an_entry_that_has_ended_accepts_nothing_and_says_so() {
    let output = check_with(&BOTH.replace("2999", "2020"), "json").exits(1);
    assert_eq!(output.row("nfd").get("accepted"), None);
    assert_has(output.err, &["accept.yaml:2: this entry ended on 2020-01-31"]);
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line() {
    for (entry, cause) in [
        ("- {name: a}", "no reason"),
        ("- {name: a, reason: ' '}", "no text"),
        ("- {reason: r}", "would accept all"),
        ("- {nmae: a, reason: r}", "unknown key `nmae`"),
        ("- {code: uncovered, reason: r}", "no finding has this code"),
        ("- {name: [a, b], reason: r}", "write one value"),
        ("- {name: a, reason: r, until: 01/02/2027}", "like 2027-03-31"),
        ("- {name: a, reason: r, until: 2027-02-30}", "like 2027-03-31"),
        ("- {name: a, name: b, reason: r}", "a key twice"),
        ("name: a", "no list"),
    ] {
        assert_has(check_with(&format!("# team shop\n{entry}"), "json").exits(2).err, &["accept.yaml:2:", cause]);
    }
}

#[test]
fn an_entry_is_reported_once_its_problem_is_gone() {
    let folder = Folder::new();
    let accepted = folder.write("accept.yaml", "[{name: p, reason: not mirrored yet}]");
    let warnings = |image: &str| {
        check(&stream(&[pod("p", &[image])]), &["--accept", &accepted, "--imageset", "examples/imageset.yaml"])
            .exits(0)
            .err
    };
    assert_eq!(warnings("nginx:1.27"), "");
    assert_has(warnings("nginx:1.26"), &["accept.yaml:1: this entry matches nothing that needs it"]);
}

#[test]
fn a_pattern_that_is_too_much_to_compile_is_an_error() {
    for pattern in ["a*".repeat(100_000), "a".repeat(200_000), "{a,".repeat(1000) + &"}".repeat(1000)] {
        let refused = check_with(&format!("- reason: r\n  from: '{pattern}'"), "json").exits(2);
        assert_has(refused.err, &["accept.yaml:2: from is too long or too intricate a pattern; shorten it"]);
    }
}

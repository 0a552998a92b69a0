//! Server CPU for each Pod review, with default logging and metrics, and the examples' mirror sets.

use crate::load::{Target, body};
use crate::measure::{Goals, interleaved, median};
use crate::opa::Opa;
use crate::support::objects::{pod, tag_mirror};
use crate::support::*;

const ROUNDS: usize = 11;

fn spec_after(target: &Target, body: &[u8]) -> Value {
    let sent = serde_json::from_slice::<Value>(body).unwrap()["request"]["object"].take();
    let stored = patched(&sent, &target.ask(body));
    assert_ne!(stored["spec"], sent["spec"]);
    stored["spec"].clone()
}

/// Prints both costs, and returns the median of the rounds' ratios, second over first.
fn compare(names: [&str; 2], arms: [(&Target, &[u8], usize); 2]) -> f64 {
    let rounds = interleaved::<2>(ROUNDS, |arm| arms[arm].0.cost(arms[arm].1, arms[arm].2));
    let [first, second] = [0, 1].map(|arm| median(rounds.iter().map(|round| round[arm])));
    let ratios = || rounds.iter().map(|round| round[1] / round[0]);
    let (least, most) = (ratios().fold(f64::MAX, f64::min), ratios().fold(0.0, f64::max));
    println!("{}: {first:.1} µs; {}: {second:.1} µs; ratios from {least:.2} to {most:.2}", names[0], names[1]);
    median(ratios())
}

pub fn against_opa(goals: &mut Goals) {
    // OPA's policy takes every host.
    let config = std::fs::read_to_string("examples/config.yaml").unwrap() + "outside: ['*']\n";
    let server = Server::spawn(command(), &config, &["--from", "examples/cluster-resources"], None).ready();
    let opa = Opa::start();
    let ours = Target::for_server(&server);
    for (size, counts, goal) in [("typical", [30_000, 1500], 25.0), ("large", [6000, 200], 45.0)] {
        let body = body(size);
        assert!(spec_after(&ours, &body) == spec_after(&opa.target, &body), "the results differ");
        let ratio = compare(["mirrorgate", "OPA"], [(&ours, &body, counts[0]), (&opa.target, &body, counts[1])]);
        goals.at_least(&format!("{size} body, OPA's CPU over mirrorgate's"), ratio, goal);
    }
    assert_eq!(server.metric("dropped_log_lines_total", &[]), 0.0, "not every decision was logged");
}

pub fn growth(goals: &mut Goals) {
    let with_rules = |count: usize| {
        let rule =
            |index| json!({"source": format!("quay.io/team-{index}"), "mirror": format!("m.example/rule-{index}")});
        let set = |index| {
            tag_mirror(&format!("s{index}"), &format!("ghcr.io/team-{index}"), &format!("m.example/set-{index}"))
        };
        let config = json!({"images": {"rules": (0..count / 2).map(rule).collect::<Vec<_>>()}});
        Server::with_facts(config, &(0..count / 2).map(set).collect::<Vec<_>>(), &[])
    };
    let (servers, typical) = ([10, 5000].map(with_rules), body("typical"));
    let [few, many] = servers.each_ref().map(Target::for_server);
    assert_eq!(spec_after(&few, &typical), spec_after(&many, &typical));
    assert_eq!(servers[1].image("ghcr.io/team-2499/a:1"), "m.example/set-2499/a:1");
    let ratio = compare(["10 rules", "5,000 rules"], [(&few, &typical, 30_000), (&many, &typical, 30_000)]);
    goals.at_most("5,000 rules over 10", ratio, 1.2);

    let declared = |index| {
        json!({
            "key": format!("widgets{index}"), "group": "acme.example", "kind": format!("Widget{index}"),
            "plural": format!("widgets{index}"), "fields": [{"path": format!("spec.image{index}"), "holds": "image"}],
        })
    };
    let servers =
        [0, 50].map(|count| Server::with_facts(json!({"kinds": Vec::from_iter((0..count).map(declared))}), &[], &[]));
    let [none, fifty] = servers.each_ref().map(Target::for_server);
    assert_eq!(spec_after(&none, &typical), spec_after(&fifty, &typical));
    let arms = [(&none, &typical[..], 30_000), (&fifty, &typical, 30_000)];
    goals.at_most("50 declared kinds over none", compare(["no declared kind", "50 kinds"], arms), 1.05);

    for count in [10, 100] {
        let [small, large] =
            [count, count * 10].map(|size| review(&pod("p", &vec!["quay.io/a/b:1"; size])).to_string());
        assert_eq!(spec_after(&few, large.as_bytes())["containers"][count * 10 - 1]["image"], mirrored("a/b:1"));
        let arms = [(&few, small.as_bytes(), 300_000 / count), (&few, large.as_bytes(), 30_000 / count)];
        goals.at_most("ten times the containers", compare([&format!("{count} containers"), "ten times"], arms), 12.0);
    }
}

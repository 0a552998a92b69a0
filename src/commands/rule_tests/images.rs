//! The table of tests/fixtures/images.json.

use super::support::*;

#[test]
fn every_image_case_gives_its_answer() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../../../tests/fixtures/images.json")).unwrap();
    let mut wrong = Vec::new();
    assert!(cases.len() > 50);
    for cases in cases.chunk_by(|a, b| a["rules"] == b["rules"]) {
        let given = &cases[0]["rules"];
        let facts = [
            openshift("ImageDigestMirrorSet", "d", json!({"imageDigestMirrors": given["digestMirrors"]})),
            openshift("ImageTagMirrorSet", "t", json!({"imageTagMirrors": given["tagMirrors"]})),
        ];
        let rules = Rules::new(json!({"mirror": given["mirrorRoot"], "outside": ["*"]}), &facts);
        for case in cases {
            let sent = within(case["namespace"].as_str().unwrap_or("default"), pod("p", &[text(&case["image"])]));
            let sent = with(sent, json!({"spec": {"runtimeClassName": case["runtimeClassName"]}}));
            let (stored, warnings) = rules.admit(&sent).unwrap();
            let got = &stored["spec"]["containers"][0]["image"];
            let is_right = match text(&case["expect"]) {
                "unchanged" => stored == sent,
                "invalid" => stored == sent && rules.results(&sent).len() == 1,
                expected => got == expected && rules.admit(&stored).unwrap().0 == stored,
            };
            wrong.extend((!is_right).then(|| format!("{case}\n  got {got} {warnings}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

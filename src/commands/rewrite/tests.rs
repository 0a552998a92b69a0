//! Tables of checkouts, and what `rewrite` makes of each. No program is run, so no Helm value is tried on a render.

use super::options::RewriteOptions;
use super::rewriter::rewrite;
use crate::checkout::input::Batch;
use crate::commands::test_checkout::{TestCheckout, pod, settings};
use crate::engine::resolve::Snapshot;

#[derive(Default)]
struct Case<'c> {
    name: &'c str,
    files: &'c [(&'c str, &'c str)],
    config: &'c str,
    writes_uncovered: bool,
    /// Each file that changes, with its new text.
    changed: &'c [(&'c str, &'c str)],
    /// The start of each remark.
    remarks: &'c [&'c str],
}

/// The changed files and the remarks.
fn rewritten(files: &[(&str, &str)], case: &Case<'_>) -> (Vec<(String, String)>, Vec<String>) {
    let checkout = TestCheckout::new(files);
    let (config, mut facts) = settings(case.config);
    let batch = Batch::read(&checkout.paths, &[], &mut facts);
    let options = RewriteOptions {
        paths: &checkout.paths,
        namespace: None,
        edits_recipes: true,
        writes_uncovered: case.writes_uncovered,
        allows_empty: false,
        bounds: None,
        upgrade: None,
        rendering: None,
    };
    let result = rewrite(&Snapshot::new(config, facts), &batch, &[], options).unwrap();
    let changed = result.files.iter().flat_map(|file| file.changed());
    let remarks = result.remarks.iter().map(|remark| checkout.relative(&format!("{}: {remark}", remark.label.name())));
    (changed.map(|file| (checkout.relative(&file.old.input.name), file.new.clone())).collect(), remarks.collect())
}

/// Also sees that a second run changes nothing.
fn check(cases: &[Case<'_>]) {
    for case in cases {
        let (changed, remarks) = rewritten(case.files, case);
        let changed = Vec::from_iter(changed.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        assert_eq!(changed, case.changed, "{}: {remarks:#?}", case.name);
        let is_as_expected = remarks.iter().zip(case.remarks).all(|(remark, start)| remark.starts_with(start));
        assert!(is_as_expected && remarks.len() == case.remarks.len(), "{}: {remarks:#?}", case.name);
        assert_eq!(rewritten(&[case.files, &changed].concat(), case).0, [], "{}, the second time", case.name);
    }
}

const WITH_PIN: &str = "{resources: [pod.yaml], images: [{name: web, newName: ghcr.io/acme/web}]}";
const WITH_MAPPED_PIN: &str = "{resources: [pod.yaml], images: [{name: web, newName: m.example/r/acme/web}]}";

fn flux(images: &str) -> String {
    format!(
        "{{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, spec: {{path: app, images: [{images}]}}}}"
    )
}

#[test]
fn manifests() {
    let subscription = |source| {
        format!(
            "apiVersion: operators.coreos.com/v1alpha1\nkind: Subscription\nspec:\n  source: {source} # ours\n  sourceNamespace: openshift-marketplace\n"
        )
    };
    let settings = |image| format!("{{apiVersion: v1, kind: ConfigMap, data: {{image: {image}}}}}");
    check(&[
        Case {
            name: "an image moves to the root",
            files: &[("a.yaml", &pod("quay.io/acme/web"))],
            changed: &[("a.yaml", &pod("m.example/r/acme/web"))],
            ..Case::default()
        },
        Case {
            name: "a catalog moves, and its comment stays",
            files: &[("a.yaml", &subscription("redhat-operators"))],
            changed: &[("a.yaml", &subscription("cs-redhat-operator-index-v4-22"))],
            ..Case::default()
        },
        Case {
            name: "a reachable host stays",
            files: &[("a.yaml", &pod("quay.io/acme/web"))],
            config: "reachable: [quay.io]",
            ..Case::default()
        },
        Case { name: "an undeclared field stays", files: &[("a.yaml", &settings("quay.io/a/b"))], ..Case::default() },
        Case {
            name: "unless that is asked for",
            files: &[("a.yaml", &settings("quay.io/a/b"))],
            writes_uncovered: true,
            changed: &[("a.yaml", &settings("m.example/r/a/b"))],
            ..Case::default()
        },
        Case {
            name: "a folder after an image stays",
            files: &[("a.yaml", &settings("'oci://quay.io/a/b:1!chat'"))],
            writes_uncovered: true,
            changed: &[("a.yaml", &settings("'oci://m.example/r/a/b:1!chat'"))],
            ..Case::default()
        },
        Case {
            name: "an image that is written out in a template is named",
            files: &[
                ("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"),
                ("templates/a.yaml", "name: {{ .Release.Name }}\nimage: quay.io/a/b:1\n"),
            ],
            remarks: &[
                "warning: templates/a.yaml: skipped",
                "left: templates/a.yaml:2: quay.io/a/b:1: a template is not edited; write m.example/r/a/b:1",
            ],
            ..Case::default()
        },
        Case {
            name: "a broken file is named",
            files: &[("a.yaml", "kind: Pod\napiVersion: [v1\n")],
            remarks: &["error: a.yaml:"],
            ..Case::default()
        },
    ]);
}

#[test]
fn helm_values() {
    let mapped = "repositories: [{source: 'https://github.com/acme', mirror: 'https://git.example/acme'}]";
    check(&[
        Case {
            name: "a catalog and a mapped URL need no render",
            files: &[("values.yaml", "source: redhat-operators\nrepo: https://github.com/acme/a\n")],
            config: mapped,
            changed: &[("values.yaml", "source: cs-redhat-operator-index-v4-22\nrepo: https://git.example/acme/a\n")],
            ..Case::default()
        },
        Case {
            name: "a URL stays beside its password",
            files: &[("values.yaml", "repo: https://github.com/acme/a\npassword: secret\n")],
            config: mapped,
            remarks: &["left: values.yaml:1: https://github.com/acme/a: password may be for the old host"],
            ..Case::default()
        },
        Case {
            name: "an image stays until a render has shown it",
            files: &[("values.yaml", "web:\n  image: quay.io/acme/web:1\n")],
            remarks: &["left: values.yaml:2: quay.io/acme/web:1: no render shows"],
            ..Case::default()
        },
        Case {
            name: "the values in a kustomization count too",
            files: &[(
                "kustomization.yaml",
                "helmCharts:\n- name: a\n  valuesInline:\n    image: quay.io/acme/web:1\n",
            )],
            writes_uncovered: true,
            changed: &[(
                "kustomization.yaml",
                "helmCharts:\n- name: a\n  valuesInline:\n    image: m.example/r/acme/web:1\n",
            )],
            remarks: &["warning: edited untried: 1 image"],
            ..Case::default()
        },
    ]);
}

#[test]
fn pins() {
    let web = pod("web");
    check(&[
        Case {
            name: "the pin gets the mirror's name, and the manifest keeps what it matches",
            files: &[("app/pod.yaml", &web), ("app/kustomization.yaml", WITH_PIN)],
            changed: &[("app/kustomization.yaml", WITH_MAPPED_PIN)],
            remarks: &["kept: app/pod.yaml:1: web: app/kustomization.yaml:1 matches on this name"],
            ..Case::default()
        },
        Case {
            name: "Flux's pin on a folder with no kustomization",
            files: &[("app/pod.yaml", &web), ("flux.yaml", &flux("{name: web, newName: ghcr.io/acme/web}"))],
            changed: &[("flux.yaml", &flux("{name: web, newName: m.example/r/acme/web}"))],
            remarks: &["kept: app/pod.yaml:1: web: flux.yaml:1 matches on this name"],
            ..Case::default()
        },
        Case {
            name: "a Flux pin that only sets the tag does not get the name of another image",
            files: &[
                ("app/pod.yaml", &web),
                ("app/kustomization.yaml", WITH_PIN),
                ("flux.yaml", &flux("{name: web, newTag: '2'}")),
            ],
            changed: &[("app/kustomization.yaml", WITH_MAPPED_PIN)],
            remarks: &[
                "kept: app/pod.yaml:1: web",
                "left: flux.yaml:1: web:2: a newer Flux takes its newName from app/",
            ],
            ..Case::default()
        },
        Case {
            name: "a pin that kustomize refuses",
            files: &[
                ("pod.yaml", &web),
                ("kustomization.yaml", "{resources: [pod.yaml], images: [{name: web, newName: y}]}"),
            ],
            remarks: &[
                "kept: pod.yaml:1: web",
                "left: kustomization.yaml:1: true: kustomization.yaml:1 is refused by kustomize",
            ],
            ..Case::default()
        },
        Case {
            name: "a value that a patch tests",
            files: &[
                ("pod.yaml", &pod("quay.io/a/b")),
                ("patch.yaml", "target: {kind: Pod}\npatch: '[{op: test, path: /spec/x, value: quay.io/a/b}]'"),
            ],
            remarks: &["left: pod.yaml:1: quay.io/a/b: the patch at patch.yaml:1 tests this value"],
            ..Case::default()
        },
    ]);
}

#[test]
fn a_stream_is_rewritten_alike_in_parts_and_whole() {
    let documents = [
        &pod("quay.io/a/b:1"),
        "{apiVersion: v1, kind: ConfigMap, data: {image: 'quay.io/a/c:1'}}",
        "{apiVersion: v1, kind: Pod, metadata: {annotations: {x: &a quay.io/a/d:1}}, spec: {containers: [{image: *a}]}}",
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {chartRef: {name: shop}}}",
        &pod("web"),
    ];
    let in_values = "{apiVersion: helm.cattle.io/v1, kind: HelmChart, spec: {valuesContent: 'a: quay.io/a/e/f:1'}}";
    for kustomization in ["{}", WITH_PIN] {
        let with_last = |last: &str| {
            let stream = format!("{}\n---\n{last}\n", documents.join("\n---\n"));
            let files = [("pod.yaml", stream.as_str()), ("kustomization.yaml", kustomization)];
            let (mut changed, remarks) = rewritten(&files, &Case { writes_uncovered: true, ..Case::default() });
            (changed.pop_if(|(name, _)| name == "pod.yaml").map(|(_, text)| text), remarks)
        };
        let (in_parts, remarks) = with_last("");
        let in_parts = in_parts.unwrap();
        assert_eq!(in_parts.matches("m.example/r/a/").count(), 2, "{in_parts}");
        assert_eq!(in_parts.contains("m.example/r/library/web"), kustomization == "{}", "{in_parts}");
        assert!(remarks.iter().any(|it| it.contains("quay.io/a/d:1: an anchor shares")), "{remarks:#?}");
        assert!(remarks.iter().any(|it| it.contains("the chart shop is someone else's")), "{remarks:#?}");

        // A value that needs a trial has the file read again, whole.
        let (whole, mut of_whole) = with_last(in_values);
        of_whole.retain(|remark| !remark.contains("edited untried"));
        assert!(whole.unwrap().starts_with(in_parts.trim_end()));
        assert_eq!(of_whole, remarks);

        let (broken, of_broken) = with_last("a: [");
        assert!(broken.is_none() && of_broken.iter().all(|it| !it.contains("shop")), "{of_broken:#?}");
    }
}

#[test]
fn a_pin_is_named_as_left_if_its_file_turns_out_to_be_unusable() {
    for last in ["{{ if x }}\na: b\n{{ end }}", "a: ["] {
        let deployer = format!("{}\n---\n{last}\n", flux("{name: web, newName: ghcr.io/acme/web}"));
        let files = [
            ("flux.yaml", &*deployer),
            ("app/pod.yaml", &pod("web")),
            ("app/kustomization.yaml", "{resources: [pod.yaml]}"),
        ];
        let (changed, remarks) = rewritten(&files, &Case { writes_uncovered: true, ..Case::default() });
        assert!(changed.iter().all(|(name, _)| name != "flux.yaml"), "{changed:?}");
        assert!(remarks.iter().any(|it| it.starts_with("left: flux.yaml:1: ghcr.io/acme/web")), "{remarks:#?}");
    }
}

#[test]
fn a_pin_is_mapped_whatever_else_its_object_holds() {
    let deep = ["[".repeat(190), "]".repeat(190)].concat();
    for other in [&deep, r#"{"$serde_json::private::RawValue": x}"#, r#""a\x85b\u2028c""#] {
        let object = pod("web").replacen('{', &format!("{{extra: {other}, "), 1);
        let (changed, remarks) =
            rewritten(&[("pod.yaml", &object), ("kustomization.yaml", WITH_PIN)], &Case::default());
        assert_eq!(changed, [("kustomization.yaml".into(), WITH_MAPPED_PIN.into())], "{other}: {remarks:#?}");
    }
}

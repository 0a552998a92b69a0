//! `check` and `explain`.

use crate::support::objects::*;
use crate::support::*;

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n    - name: c\n      image: nginx:1\n";

fn outcomes(object: &Value) -> Vec<String> {
    check(&object.to_string(), &[])
        .results()
        .iter()
        .map(|row| format!("{} {}", text(&row["outcome"]), text(&row["from"])))
        .collect()
}

fn custom(api_version: &str, kind: &str, spec: Value) -> Value {
    object(api_version, kind, "default", "x", spec)
}

#[test]
fn a_result_has_its_documented_fields() {
    let report = check(POD, &["-n", "shop"]).exits(0).json();
    assert_eq!(report["summary"], json!({"rewritten": 1, "deferred": 0, "unchanged": 0, "denied": 0, "uncovered": 0}));
    let expected = json!([{
        "file": "-", "line": 7, "kind": "Pod", "namespace": "shop", "name": "p", "path": "/spec/containers/0/image",
        "type": "image", "outcome": "rewritten", "from": "nginx:1", "to": mirrored("library/nginx:1"),
        "code": "image-root", "message": "mapped to the mirror root",
    }]);
    assert_eq!(report["results"], expected);
}

#[test]
fn every_way_of_writing_a_manifest_is_read() {
    let sent = pod("p", &["nginx:1"]);
    let bare = with(sent.clone(), json!({"kind": null, "apiVersion": null}));
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", POD.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let texts = [
        format!("---\n# only a comment\n---\n\n---\n{POD}...\n"),
        format!("\u{feff}{}", POD.replace('\n', "\r\n")),
        POD.replace("image: nginx:1", "image: first\n      image: nginx:1"),
        POD.replace("spec:", "x: &base {image: 'nginx:1'}\nspec:").replace("image: nginx:1", "<<: *base"),
        serde_json::to_string_pretty(&sent).unwrap().replace("  ", "\t"),
        format!("{}\n{sent}", namespace("n")),
        json!([sent]).to_string(),
        json!({"apiVersion": "v1", "kind": "List", "items": [sent]}).to_string(),
        json!({"apiVersion": "v1", "kind": "PodList", "items": [bare]}).to_string(),
        review(&sent).to_string(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        let output = execute(command().args(["check", "-", "-o", "json", "--mirror", ROOT]), &bytes).exits(0);
        let rewritten: Vec<Value> = output.results().into_iter().filter(|row| row["outcome"] == "rewritten").collect();
        assert_eq!(rewritten.len(), 1, "{}", String::from_utf8_lossy(&bytes));
        assert_eq!([&rewritten[0]["path"], &rewritten[0]["from"]], ["/spec/containers/0/image", "nginx:1"]);
    }
    assert_has(check(&format!("{POD}kind: Pod\n"), &[]).exits(0).err, &["-:8", "duplicate key"]);
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_with_its_cause() {
    let bytes: Vec<u8> = POD.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let output = execute(command().args(["check", "-", "--mirror", ROOT]), &bytes).exits(2);
    assert_has(output.err, &["-:1:", "UTF-16 without a byte order mark", "save the file as UTF-8"]);
}

#[test]
fn a_folder_skips_what_is_no_manifest_and_names_what_is_broken() {
    let folder = Folder::new();
    folder.write("a/values.yaml", "image: nginx\n");
    folder.write("a/kustomization.yaml", "resources: [pod.yaml]\n");
    folder.write("a/templates/pod.yaml", POD.replace("nginx:1", "{{ .Values.image }}"));
    folder.write("a/README.md", "# a\n");
    folder.write("a/pod.yaml", POD);
    let report = mirrorgate(&["check", &folder.path("a"), "--mirror", ROOT], "").exits(1).out;
    assert_has(
        &report,
        &["skipped 1 file: a kustomization", "unrendered template", "values", "not YAML", "pod.yaml:7"],
    );
    assert!(
        report.contains("1 object in 1 file: 1 rewritten, 0 deferred, 0 unchanged, 0 denied, 1 uncovered\n"),
        "{report}"
    );

    folder.write("a/broken.yaml", format!("{POD}---\na: 1\n b: 2\n"));
    let output = mirrorgate(&["check", &folder.path("a"), &folder.path("gone.yaml"), "--mirror", ROOT], "").exits(2);
    assert_has(output.err, &["broken.yaml:10: not valid YAML", "gone.yaml: cannot read it"]);
    assert_has(output.out, &["2 rewritten", "2 inputs not checked"]);
    assert_has(mirrorgate(&["check", &folder.path("a/values.yaml")], "").exits(2).err, &["no Kubernetes object"]);
}

#[test]
fn bombs_are_refused_and_long_honest_files_are_not() {
    let levels = (1..30).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    assert_has(check(&format!("a0: &a0 x\n{}", levels.collect::<String>()), &[]).exits(2).err, &["aliases expand"]);
    assert_has(check(&"[".repeat(100_000), &[]).exits(2).err, &["-:1"]);
    assert_has(check(&"- ".repeat(100_000), &[]).exits(2).err, &["-:1"]);
    assert_eq!(check(&format!("---\n{POD}").repeat(3000), &[]).exits(0).results().len(), 3000);
}

#[test]
fn what_is_born_later_is_deferred() {
    let (template, policy) = (json!({"template": pod("p", &["a:1"])}), "policy.open-cluster-management.io/v1");
    let workloads = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].map(|kind| ("apps/v1", kind));
    let others = [
        ("v1", "ReplicationController"),
        ("batch/v1", "Job"),
        ("apps.openshift.io/v1", "DeploymentConfig"),
        ("argoproj.io/v1alpha1", "Rollout"),
    ];
    for (api_version, kind) in workloads.into_iter().chain(others) {
        assert_eq!(outcomes(&custom(api_version, kind, template.clone())), ["deferred a:1"], "{kind}");
    }
    assert_eq!(outcomes(&custom("batch/v1", "CronJob", json!({"jobTemplate": {"spec": template}}))), ["deferred a:1"]);

    let subscribed = subscription("s", "redhat-operators");
    let inner = custom(policy, "ConfigurationPolicy", json!({"object-templates": [{"objectDefinition": subscribed}]}));
    let hub = custom("operator.open-cluster-management.io/v1", "MultiClusterHub", json!({}));
    for outer in [
        custom(policy, "Policy", json!({"policy-templates": [{"objectDefinition": inner}]})),
        custom(
            policy,
            "OperatorPolicy",
            json!({"subscription": with(subscribed["spec"].clone(), json!({"namespace": "a"}))}),
        ),
        annotated(
            hub,
            "installer.open-cluster-management.io/mce-subscription-spec",
            r#"{"source": "redhat-operators"}"#,
        ),
    ] {
        assert_eq!(outcomes(&outer), ["deferred redhat-operators"]);
        assert_eq!(check(&outer.to_string(), &[]).results()[0]["kind"], outer["kind"]);
    }
    let set = custom("argoproj.io/v1alpha1", "ApplicationSet", json!({"template": acm("a", "community-operators")}));
    assert_eq!(outcomes(&set), ["deferred quay.io/validatedpatterns", "denied community-operators"]);
}

#[test]
fn what_nothing_fixes_is_uncovered() {
    let (image, git) = ("quay.io/a/b:1", "https://github.com/a/b.git");
    let container = |more: Value| with(pod("p", &[]), json!({"spec": {"containers": [more]}}));
    let hosted = custom("hypershift.openshift.io/v1beta1", "HostedCluster", json!({}));
    for (sent, from) in [
        (
            custom(
                "image.openshift.io/v1",
                "ImageStream",
                json!({"tags": [{"from": {"kind": "DockerImage", "name": "redis"}}]}),
            ),
            "redis",
        ),
        (custom("build.openshift.io/v1", "BuildConfig", json!({"source": {"git": {"uri": git}}})), git),
        (
            custom(
                "apps.open-cluster-management.io/v1",
                "Channel",
                json!({"type": "HelmRepo", "pathname": "https://charts.example"}),
            ),
            "https://charts.example",
        ),
        (annotated(hosted, "hypershift.openshift.io/redhat-operators-catalog-image", image), image),
        (container(json!({"command": ["sh", "-c", format!("git clone {git} && ls")]})), git),
        (container(json!({"env": [{"name": "RELATED_IMAGE_B", "value": image}]})), image),
        (
            application("a", json!({"helm": {"parameters": [{"name": "url", "value": "https://get.example/x"}]}})),
            "https://get.example/x",
        ),
        (custom("example.com/v1", "Database", json!({"backup": {"image": image}})), image),
        (
            custom(
                "example.com/v1",
                "Database",
                json!({"image": {"registry": "quay.io", "repository": "a/b", "tag": 1}}),
            ),
            "quay.io",
        ),
        (custom("example.com/v1", "Agent", json!({"xml": format!("<pod>\n <image>{image}</image>\n</pod>")})), image),
        (
            container(json!({"env": [{"name": "INIT", "value": "https://get.example/a.sh"}]})),
            "https://get.example/a.sh",
        ),
    ] {
        assert_eq!(outcomes(&sent), [format!("uncovered {from}")], "{sent}");
    }
}

#[test]
fn look_alikes_raise_no_alarm() {
    let volume = with(pod("p", &[]), json!({"spec": {"volumes": [{"name": "v", "rbd": {"image": "foo"}}]}}));
    let prose = annotated(
        custom("example.com/v1", "Thing", json!({"apiGroup": "storage.k8s.io/v1"})),
        "docs",
        "https://github.com/a/b",
    );
    assert!(outcomes(&volume).is_empty() && outcomes(&prose).is_empty());
    let codes = check(&pod("p", &["$(params.IMAGE)", "{{ x }}"]).to_string(), &[]).results();
    assert!(codes.len() == 2 && codes.iter().all(|row| row["code"] == "unresolved"));
}

#[test]
fn the_exit_status_follows_denials_and_fail_on() {
    assert_eq!(check(&subscription("s", "community-operators").to_string(), &[]).code, 1);
    assert_eq!(
        ["uncovered", "uncovered,rewritten", "nonsense"].map(|outcome| check(POD, &["--fail-on", outcome]).code),
        [0, 1, 2]
    );
}

#[test]
fn a_version_alone_stands_for_oc_mirrors_names_and_nothing_at_all_denies_nothing() {
    let sent = subscription("s", "redhat-operators").to_string();
    let result = |flags: &[&str], code| {
        mirrorgate(&[&["check", "-", "-o", "json"], flags].concat(), &sent).exits(code).results().remove(0)
    };
    assert_eq!(result(&["--cluster-version", "4.22"], 0)["to"], RED_HAT);
    assert_eq!(result(&[], 1)["code"], "catalog-unknown");
}

#[test]
fn every_format_keeps_users_text_as_text() {
    let sent = stream(&[pod("<a>\u{1b}[2J&", &["nginx"]), subscription("s", "community-operators")]);
    let report = |format| mirrorgate(&[&["check", "-", "-o", format], &EXAMPLES[..]].concat(), &sent).exits(1);
    let run = &report("sarif").json()["runs"][0];
    assert_eq!(
        list(&run["results"]).iter().map(|result| text(&result["level"])).collect::<Vec<_>>(),
        ["note", "error"]
    );
    assert_eq!(run["results"][1]["locations"][0]["physicalLocation"]["region"]["startLine"], 4);
    assert_has(report("junit").out, &["tests=\"2\"", "failures=\"1\"", "&lt;a&gt;"]);
    assert!(["text", "junit", "json", "sarif"].iter().all(|format| !report(format).out.contains('\u{1b}')));
}

#[test]
fn colour_needs_a_terminal_and_no_no_color() {
    let is_coloured = |variable: &str| {
        let line = format!("env -i TERM=xterm {variable} {BINARY} check examples/gitops");
        execute(std::process::Command::new("script").args(["-qc", &line, "/dev/null"]), b"").out.contains('\u{1b}')
    };
    assert_eq!(["", "NO_COLOR=1"].map(is_coloured), [true, false]);
}

#[test]
fn explain_shows_the_steps_up_to_the_one_that_decided() {
    let explain = |args: &[&str]| mirrorgate(&[&["explain"], args, &EXAMPLES[..]].concat(), "");
    assert_has(
        explain(&["nginx:1"]).exits(0).out,
        &["images.rules match? No.", "root set? Yes.", &mirrored("library/nginx:1")],
    );
    assert_has(explain(&["community-operators"]).exits(1).out, &["disabled or absent? Yes.", "catalogs.map"]);
    assert_has(
        explain(&["git@github.com:validatedpatterns/a"]).out,
        &["repositories match? Yes.", "git.corp.example/vp/a"],
    );
    assert_has(explain(&["https://charts.validatedpatterns.io"]).out, &[&mirrored("validatedpatterns")]);
    let ubi = format!("registry.redhat.io/ubi9/ubi@{DIGEST}");
    let code =
        |more: &[&str]| explain(&[&[&ubi, "-n", "openshift-x", "-o", "json"], more].concat()).json()["code"].take();
    assert_eq!([code(&[]), code(&["--runtime-class", "kata-cc"])], ["image-node-redirects", "image-mirror-set"]);
}

#[test]
fn explain_says_what_check_says_of_the_same_reference() {
    let folder = Folder::new();
    let strict = json!({"images": {"requireMirror": true}, "reachable": ["*.corp.example"]});
    let off = labelled(namespace("off"), "mirrorgate.io/mode", "off");
    let facts =
        folder.write("facts.yaml", stream(&[off, red_hat_catalog(22), tag_mirror("t", "ghcr.io/a", "m.example/a")]));
    let mut last_steps = std::collections::BTreeSet::new();
    for config in [json!({"mirror": ROOT}), with(json!({"mirror": ROOT}), strict.clone()), strict] {
        let settings = ["-c", &folder.write("config.yaml", config.to_string()), "--from", &facts, "-o", "json"];
        for namespace in ["shop", "kube-system", "off"] {
            let images = ["nginx:1", "ghcr.io/a/b:1", "git.corp.example/a:1", "quay.io/A"]
                .map(|image| (image, pod("p", &[image])));
            let catalogs = ["redhat-operators", "community-operators"].map(|name| (name, subscription("s", name)));
            for (reference, object) in images.into_iter().chain(catalogs) {
                let checked =
                    mirrorgate(&[&["check", "-"], &settings[..]].concat(), &within(namespace, object).to_string());
                let explained = mirrorgate(&[&["explain", reference, "-n", namespace], &settings[..]].concat(), "");
                let (row, answer) = (checked.results().remove(0), explained.exits(checked.code).json());
                for key in ["outcome", "code", "to", "message"] {
                    assert_eq!(answer[key], row[key], "{key} of {reference} in {namespace} with {config}");
                }
                last_steps.insert(text(&list(&answer["steps"]).last().unwrap()["step"]).to_owned());
            }
        }
    }
    assert_has(format!("{last_steps:?}"), &["images.requireMirror forbid", "webhook is never called", "turned off"]);
}

#[test]
fn a_sarif_fingerprint_outlasts_moved_lines_and_tells_results_apart() {
    let fingerprints = |before: &str| {
        let input = before.to_owned() + &stream(&[pod("a", &["nginx", "nginx"]), pod("b", &["nginx"])]);
        let log = mirrorgate(&["check", "-", "--mirror", ROOT, "-osarif"], &input).json();
        let results = list(&log["runs"][0]["results"]).iter();
        Vec::from_iter(results.map(|it| text(&it["partialFingerprints"]["primaryLocationLineHash"]).to_owned()))
    };
    assert_eq!(fingerprints(""), fingerprints("# moved\n\n"));
    assert_eq!(std::collections::BTreeSet::from_iter(fingerprints("")).len(), 3);
}

#[test]
fn junit_has_a_case_for_a_clean_run_and_a_failures_text_in_its_element() {
    let junit =
        |object: Value| mirrorgate(&[&["check", "-", "-ojunit"], &EXAMPLES[..]].concat(), &object.to_string()).out;
    assert_has(junit(namespace("a")), &["tests=\"1\"", "failures=\"0\"", "<testcase name=\"no reference was found\""]);
    assert_has(junit(subscription("s", "community-operators")), &[">denied community-operators: ", "</failure>"]);
    let script = json!({"data": {"run.sh": "curl https://github.com/a/b.git https://gitlab.com/c/d.git"}});
    let twice = junit(with(object("v1", "ConfigMap", "", "c", Value::Null), script));
    assert_has(twice, &["/data/run.sh\"", "/data/run.sh (2)\""]);
}

#[test]
fn the_text_names_each_reference_once_with_blockers_first_and_ends_with_the_verdict() {
    let mut objects = Vec::from_iter((0..50).map(|index| pod(&format!("p{index}"), &["nginx:1"])));
    objects.push(subscription("s", "community-operators"));
    let report =
        |flags: &[&str]| mirrorgate(&[&["check", "-"], &EXAMPLES[..], flags].concat(), &stream(&objects)).exits(1).out;
    let short = report(&[]);
    assert!(short.starts_with("denied: ") && short.lines().count() < 16, "{short}");
    assert_has(&short, &["Pod default/p1, and 48 more\n", "set catalogs.map in examples/config.yaml"]);
    assert!(
        short.ends_with("Not ready: 1 result to mend, with 1 cause. What the mirror holds was not checked.\n"),
        "{short}"
    );
    assert_eq!(
        (report(&["-v"]).matches("Pod default/p").count(), report(&["-v"]).matches("nginx:1 ->").count()),
        (50, 1)
    );
}

#[test]
fn the_command_that_check_offers_mends_the_files() {
    let folder = Folder::new();
    let settings =
        with(object("v1", "ConfigMap", "shop", "c", Value::Null), json!({"data": {"image": "quay.io/a/b:1"}}));
    let file = folder.write("it's here.yaml", settings.to_string());
    let check = || mirrorgate(&["check", &file, "--mirror", ROOT], "").exits(0).out;
    let offered = check().lines().last().unwrap().replacen("mirrorgate", BINARY, 1);
    execute(std::process::Command::new("sh").args(["-c", &offered]), b"").exits(0);
    assert_has(check(), &["\nReady."]);
}

#[test]
fn each_commands_help_shows_only_its_own_options_and_formats() {
    for (command, shown, hidden) in [
        ("check", "text, json, sarif, junit, html", "yaml\n"),
        ("doctor", "text, json, html", "sarif"),
        ("plan", "text, json", "--kubeconfig"),
        ("manifests", "yaml, json", "--from"),
        ("rewrite", "--kubeconfig", "--output"),
        ("schema", "--help", "--mirror"),
    ] {
        let help = mirrorgate(&[command, "--help"], "").exits(0).out;
        assert!(help.contains(shown) && !help.contains(hidden), "{help}");
    }
    mirrorgate(&["--mirror", ROOT, "schema", "--context", "unused"], "").exits(0);
}

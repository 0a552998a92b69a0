//! `--imageset`

use crate::support::objects::*;
use crate::support::*;

fn compare(objects: &[Value], mirror: Value) -> Output {
    let folder = Folder::new();
    let set = json!({"apiVersion": "mirror.openshift.io/v2alpha1", "kind": "ImageSetConfiguration", "mirror": mirror});
    check(&stream(objects), &["--imageset", &folder.write("set.yaml", set.to_string())])
}

fn images(names: &[&str]) -> Value {
    json!({"additionalImages": names.iter().map(|name| json!({"name": name})).collect::<Vec<_>>()})
}

#[test]
fn what_it_prints_is_ready_to_paste_and_then_enough() {
    let chart = |url: &str| application("a", json!({"repoURL": url, "chart": "web", "targetRevision": "1.2.3+b"}));
    let by_digest = format!("quay.io/a/b@{DIGEST}");
    let objects = [
        pod("p", &["redis", &by_digest]),
        subscription("nfd", "redhat-operators"),
        chart("oci://bob:pw@ghcr.io/a/web"),
        chart("https://bob:pw@charts.example#token"),
    ];
    let additions = documents(text(&compare(&objects, json!({})).exits(1).json()["imageset"]["additions"])).remove(0);
    let expected = json!({
        "operators": [{
            "catalog": "registry.redhat.io/redhat/redhat-operator-index:v4.22",
            "packages": [{"name": "nfd", "defaultChannel": "stable", "channels": [{"name": "stable"}]}],
        }],
    });
    assert_eq!(
        additions["mirror"],
        with(expected, images(&["docker.io/library/redis:latest", "ghcr.io/a/web:1.2.3_b", &by_digest]))
    );
    assert_eq!(compare(&objects, additions["mirror"].clone()).exits(0).json()["imageset"]["additions"], "");
}

#[test]
fn another_tag_channel_or_spelling_does_not_count() {
    let problem =
        |object: Value, mirror| compare(&[object], mirror).exits(1).results().remove(0)["imageset"]["message"].take();
    let vault = "registry.connect.redhat.com/hashicorp/vault";
    assert_has(
        problem(pod("p", &[&format!("{vault}:2.1.2-ubi")]), images(&[&format!("{vault}:1.21.4-ubi")])),
        &["only", "1.21.4-ubi"],
    );
    assert_has(
        problem(pod("p", &["redis:7"]), images(&["docker.io/redis:7"])),
        &["lands at redis, not at library/redis"],
    );
    let catalog = "registry.redhat.io/redhat/redhat-operator-index:v4.22";
    let operators =
        json!({"operators": [{"catalog": catalog, "packages": [{"name": "s", "channels": [{"name": "fast"}]}]}]});
    assert_has(problem(subscription("s", "redhat-operators"), operators), &["channel stable of s"]);
    assert_has(problem(acm("a", "own"), images(&["quay.io/validatedpatterns/acm:0.2.0"])), &["only"]);
    compare(&[acm("a", "own")], images(&["quay.io/validatedpatterns/acm:0.1.27"])).exits(0);
}

#[test]
fn a_repository_without_a_tag_is_not_taken_for_an_image() {
    let helm = json!({"parameters": [{"name": "global.multiSourceRepoUrl", "value": "quay.io/validatedpatterns"}]});
    let report = compare(&[application("a", json!({"helm": helm}))], json!({})).exits(0).json();
    assert_eq!((&report["summary"]["uncovered"], &report["imageset"]["additions"]), (&json!(1), &json!("")));
}

#[test]
fn hosts_share_a_path_and_unlike_images_collide() {
    let compared = |wanted, listed| compare(&[pod("p", &[wanted])], images(&[listed]));
    let aliases = compared("reg.kyverno.io/kyverno/x:1", "ghcr.io/kyverno/x:1").exits(0).json();
    assert_eq!(aliases["imageset"]["collisions"], json!([]));
    let unlike = compared("quay.io/team/x:1", "docker.io/team/x:1").exits(1).json();
    assert_has(&unlike["imageset"]["collisions"], &["docker.io/team/x and quay.io/team/x"]);
    assert_has(&unlike["results"][0]["imageset"], &["missing", "another host's image"]);
    assert_eq!(unlike["imageset"]["additions"], "", "it would overwrite the other");
}

#[test]
fn a_chart_at_an_address_that_cannot_be_mirrored_is_not_passed_over() {
    let source = json!({"repoURL": "deploy@charts.example:a/b", "chart": "web", "targetRevision": "1.2.3"});
    let report = compare(&[application("a", source)], json!({})).json();
    assert_eq!(report["results"][0]["imageset"]["status"], "unknown");
    assert_eq!(report["imageset"]["additions"], "");
}

fn statuses(output: &Output) -> Vec<String> {
    output.results().iter().map(|row| text(&row["imageset"]["status"]).into()).collect()
}

fn fixture(name: &str) -> Output {
    let [objects, set] = ["yaml", "set.yaml"].map(|ending| format!("tests/fixtures/imageset/{name}.{ending}"));
    mirrorgate(&["check", &objects, "--imageset", &set, "--mirror", ROOT, "--cluster-version", "4.22", "-ojson"], "")
}

const INDEX: &str = "registry.redhat.io/redhat/redhat-operator-index:v4.22";

fn packages(packages: Value) -> Value {
    json!({"operators": [{"catalog": INDEX, "packages": packages}]})
}

fn starting_at(version: &str) -> Value {
    with(subscription("s", "redhat-operators"), json!({"spec": {"startingCSV": format!("s.v{version}")}}))
}

#[test]
fn what_is_blocked_filtered_out_or_outside_a_range_is_missing() {
    let filtered = fixture("filtered").exits(1);
    assert_eq!(statuses(&filtered), ["missing"; 3]);
    assert_has(&filtered.json()["imageset"]["byHand"], &["blockedImages"]);
    assert_eq!(statuses(&fixture("ranges")), ["missing", "missing", "present"]);
    let blocked =
        with(images(&["quay.io/a/b:1", "quay.io/c/d:1"]), json!({"blockedImages": [{"name": "^quay.io/a/.*"}]}));
    assert_eq!(statuses(&compare(&[pod("p", &["quay.io/a/b:1", "quay.io/c/d:1"])], blocked)), ["missing", "present"]);
}

#[test]
fn a_version_is_present_only_if_the_bounds_show_it() {
    let in_channel =
        |bounds: Value| packages(json!([{"name": "s", "channels": [with(json!({"name": "stable"}), bounds)]}]));
    for (version, set, expected) in [
        ("1.2.0", packages(json!([{"name": "s"}])), "unknown"),
        ("1.2.0", packages(json!([])), "unknown"),
        ("1.2.0", json!({"operators": [{"catalog": INDEX, "full": true}]}), "present"),
        ("1.2.0", packages(json!([{"name": "s", "minVersion": "1.3"}])), "missing"),
        ("1.2.0", in_channel(json!({"minVersion": "1.2.0", "maxVersion": "1.2.0"})), "present"),
        ("1.2.0-3", in_channel(json!({"minVersion": "1.2.0"})), "missing"),
        ("1.2.0-3", in_channel(json!({"minVersion": "1.1.0"})), "unknown"),
        ("1.2.0-3", in_channel(json!({"minVersion": "1.1.0-0"})), "present"),
        ("odd", in_channel(json!({"minVersion": "1.1.0"})), "unknown"),
    ] {
        assert_eq!(statuses(&compare(&[starting_at(version)], set.clone())), [expected], "{version} in {set}");
    }
    let selector = json!({"matchLabels": {"olm.operatorframework.io/metadata.name": "openshift-redhat-operators"}});
    let pinned = with(extension("s", selector), json!({"spec": {"source": {"catalog": {"version": "1.0.0"}}}}));
    assert_eq!(statuses(&compare(&[pinned], in_channel(json!({"minVersion": "1.1.0"})))), ["missing"]);
}

#[test]
fn a_set_that_oc_mirror_refuses_is_refused_with_its_line() {
    assert_has(fixture("misspelt").exits(2).err, &["misspelt.set.yaml:8:", "`package`", "packages"]);
    let catalog = json!({"catalog": INDEX});
    for (mirror, cause) in [
        (json!({"operators": [catalog, catalog]}), "listed twice"),
        (packages(json!([{"name": "s"}, {"name": "s"}])), "the package s is listed twice"),
        (
            packages(json!([{"name": "s", "defaultChannel": "a", "channels": [{"name": "b"}]}])),
            "not among the channels",
        ),
        (packages(json!([{"name": "s", "channels": [{"name": 4.2}]}])), "put quotes around it"),
        (packages(json!([{"name": "s", "minVersion": "latest"}])), "no semantic version"),
        (
            packages(json!([{"name": "s", "minVersion": "1", "channels": [{"name": "b", "maxVersion": "2"}]}])),
            "on its channel",
        ),
        (packages(json!(["s"])), "needs keys"),
        (json!({"blockedImages": [null]}), "an empty entry"),
        (packages(json!([{"name": "s", "minVersion": "2", "maxVersion": "1"}])), "above maxVersion"),
        (json!({"additionalImages": {"name": "a:1"}}), "no list"),
    ] {
        assert_has(compare(&[pod("p", &["a:1"])], mirror).exits(2).err, &["set.yaml:1: oc-mirror refuses", cause]);
    }
    let folder = Folder::new();
    let twice = folder.write("set.yaml", "kind: ImageSetConfiguration\nmirror:\n  operators: []\n  operators: []\n");
    assert_has(check("", &["--imageset", &twice]).exits(2).err, &["set.yaml:4:", "duplicate key"]);
}

#[test]
fn what_oc_mirror_accepts_in_another_spelling_is_read() {
    compare(&[pod("p", &["quay.io/a/b:1"])], json!({"AdditionalImages": [{"Name": "docker://quay.io/a/b:1"}]}))
        .exits(0);
    let first_version = json!({
        "apiVersion": "mirror.openshift.io/v1alpha2", "kind": "ImageSetConfiguration",
        "storageConfig": {"local": {"path": "."}}, "mirror": images(&["redis"]),
    });
    let folder = Folder::new();
    check(&stream(&[pod("p", &["redis"])]), &["--imageset", &folder.write("set", first_version.to_string())]).exits(0);
}

#[test]
fn a_package_that_is_listed_is_pasted_whole_and_valid() {
    let listed = packages(json!([{"name": "other"}, {"name": "s", "channels": [{"name": "fast"}]}]));
    let report = compare(&[starting_at("1.2.0")], listed).exits(1).json();
    let channels = json!([{"name": "fast"}, {"name": "stable", "minVersion": "1.2.0-0"}]);
    let expected = packages(json!([{"name": "s", "defaultChannel": "fast", "channels": channels}]));
    assert_eq!(documents(text(&report["imageset"]["additions"]))[0]["mirror"], expected);
    assert_has(&report["imageset"]["additions"], &["in place of the entry that you have"]);
    assert_eq!(statuses(&compare(&[starting_at("1.2.0")], expected)), ["present"]);
}

#[test]
fn a_renamed_catalog_serves_only_what_names_it() {
    let renamed =
        json!({"operators": [{"catalog": INDEX, "targetCatalog": "acme/small", "packages": [{"name": "s"}]}]});
    let report = compare(&[subscription("s", "redhat-operators"), subscription("s", "cs-small-v4-22")], renamed);
    assert_eq!(statuses(&report), ["missing", "present"]);
    assert_has(&report.results()[0]["imageset"]["message"], &["cs-small-v4-22", "catalogs.map"]);
}

#[test]
fn an_http_chart_needs_an_exact_version_and_is_never_in_a_registry_by_that() {
    let status = |url: &str, listed: Value| {
        let chart = application("a", json!({"repoURL": url, "chart": "web", "targetRevision": "1.2.*"}));
        let charts = [with(json!({"name": "web"}), json!({"version": listed}))];
        statuses(&compare(&[chart], json!({"helm": {"repositories": [{"name": "r", "url": url, "charts": charts}]}})))
            .remove(0)
    };
    assert_eq!(status("https://charts.example", json!("1.2.3")), "present");
    for listed in [Value::Null, json!("1.2.*"), json!("1.2"), json!("1.3.0")] {
        assert_eq!(status("https://charts.example", listed), "missing");
    }
    assert_eq!(status("https://charts.validatedpatterns.io", json!("1.2.3")), "unknown");
}

#[test]
fn patterns_operators_built_in_channel_and_chart_versions_are_asked_for() {
    let with_versions = |channel: &str, group: &str, gitea: &str| {
        let charts = [
            format!("quay.io/validatedpatterns/clustergroup:{group}"),
            format!("quay.io/validatedpatterns/gitea:{gitea}"),
        ];
        let operators = packages(json!([{"name": "openshift-gitops-operator", "channels": [{"name": channel}]}]));
        let output =
            compare(&[pattern(), patterns_config(json!({}))], with(operators, images(&[&charts[0], &charts[1]])));
        statuses(&output).into_iter().filter(|status| !status.is_empty()).collect::<Vec<_>>()
    };
    assert_eq!(with_versions("gitops-1.21", "0.9.4", "0.0.3"), ["present"; 3]);
    assert_eq!(with_versions("latest", "0.8.4", "0.1.0"), ["missing"; 3]);
}

#[test]
fn what_is_already_rewritten_is_named_by_its_original_or_left_to_the_user() {
    let (folder, on_mirror) = (Folder::new(), mirrored("a/b:1"));
    let set = folder.write("set.yaml", "{kind: ImageSetConfiguration, mirror: {}}");
    let plain =
        mirrorgate(&["check", "-", "--mirror", ROOT, "--imageset", &set], &stream(&[pod("p", &[&on_mirror])])).exits(1);
    assert_has(&plain.out, &["by hand:", "1 missing"]);
    assert!(!plain.out.contains("nothing to add"), "{}", plain.out);
    let additions = |from: &str| {
        let original = json!({"containers/c0": {"from": from, "to": on_mirror}}).to_string();
        compare(&[annotated(pod("p", &[&on_mirror]), "mirrorgate.io/original", &original)], json!({})).json()["imageset"]["additions"].take()
    };
    assert_has(additions("ghcr.io/a/b:1"), &["- name: ghcr.io/a/b:1"]);
    assert_eq!(additions("ghcr.io/other/image:1"), "", "that name does not lead here");
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn audit_names_what_the_webhook_has_rewritten_by_its_outside_name() {
    let cluster = Cluster::new();
    let _server = cluster.install_example();
    let chart = json!({"repoURL": "ghcr.io/acme/charts", "chart": "web", "targetRevision": "1.2.3"});
    let stored = cluster.put(&pod("p", &["redis:7"]));
    assert_eq!(stored["spec"]["containers"][0]["image"], mirrored("library/redis:7"));
    cluster.put(&application("a", chart));
    let folder = Folder::new();
    let set = folder.write("set.yaml", "{kind: ImageSetConfiguration, mirror: {}}");
    let audit =
        |more: &[&str]| cluster.mirrorgate(&[&["audit", "-n", "default", "--imageset", &set, "-ojson"], more].concat());
    let additions = documents(text(&audit(&[]).exits(1).json()["imageset"]["additions"])).remove(0);
    assert_eq!(additions["mirror"], images(&["docker.io/library/redis:7", "ghcr.io/acme/charts/web:1.2.3"]));
    audit(&["--accept", &folder.write("accept.yaml", "[{namespace: default, reason: on the next disk}]")]).exits(0);
}

#[test]
fn what_an_oc_mirror_of_this_version_cannot_take_does_not_pass() {
    let folder = Folder::new();
    let compared = |version: &str, entry: Value| {
        let set = json!({"kind": "ImageSetConfiguration", "mirror": {"additionalImages": [{"name": "quay.io/a/b:1"}, entry]}});
        let flags =
            ["--mirror", ROOT, "--cluster-version", version, "--imageset", &folder.write("set.yaml", set.to_string())];
        mirrorgate(&[&["check", "-", "-ojson"], &flags[..]].concat(), &stream(&[pod("p", &["quay.io/a/b:1"])]))
    };
    compared("4.21", json!({"name": "quay.io/c/d"})).exits(0);
    assert_has(
        &compared("4.22", json!({"name": "quay.io/c/d"})).exits(1).json()["imageset"]["byHand"],
        &["it has no tag"],
    );
    assert_has(compared("4.21", json!({"name": "quay.io/c/d:1", "targetRepo": "d"})).err, &["4.21 refuses targetRepo"]);
}

#[test]
fn a_set_for_oc_mirror_1_keeps_its_own_keys_and_has_a_wrong_type_named_by_its_line() {
    let folder = Folder::new();
    let compare = |full: &str| {
        let start = "apiVersion: mirror.openshift.io/v1alpha2\nkind: ImageSetConfiguration\nstorageConfig: {}\nmirror:";
        let set = format!(
            "{start}\n  additionalImages: [{{name: nginx}}]\n  operators:\n  - catalog: a.example/b:1\n    full: {full}\n"
        );
        check(&pod("p", &["nginx"]).to_string(), &["--imageset", &folder.write("set.yaml", set)])
    };
    assert_eq!(compare("yes").exits(0).json()["results"][0]["imageset"]["status"], "present");
    assert_has(compare("[a]").exits(2).err, &["set.yaml:8: ", "full is no flag"]);
}

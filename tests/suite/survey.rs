//! What a report finds beyond the declared fields, and the advice that it gives.

use crate::support::objects::*;
use crate::support::*;

const IMAGE: &str = "quay.io/a/b:1";
const POLICY: &str = "policy.open-cluster-management.io/v1";

fn resource(api_version: &str, kind: &str, spec: Value) -> Value {
    object(api_version, kind, "shop", "x", spec)
}

fn widget(spec: Value) -> Value {
    resource("shop.example/v1", "Widget", spec)
}

fn yaml(text: &str) -> Value {
    documents(text).remove(0)
}

/// `settings` are merged into a configuration that maps every image, GitHub, and one chart repository.
fn run(args: &[&str], settings: Value, input: &Value) -> Output {
    let repositories = json!([
        {"source": "https://github.com", "mirror": "https://git.corp.example"},
        {"source": "https://charts.example", "mirror": mirrored("charts")},
    ]);
    let config = with(json!({"mirror": ROOT, "reachable": ["*.corp.example"], "repositories": repositories}), settings);
    let folder = Folder::new();
    let config = folder.write("config.yaml", config.to_string());
    mirrorgate(&[args, &["-", "-c", &config, "--from", "examples/cluster-resources"]].concat(), &input.to_string())
}

fn results_with(settings: Value, input: &Value) -> Vec<Value> {
    run(&["check", "-o", "json"], settings, input).results()
}

/// Each result as `outcome from to`, with `M` for the root.
fn advice_with(settings: Value, input: &Value) -> Vec<String> {
    let line = |row: &Value| ["outcome", "from", "to"].map(|key| text(&row[key])).join(" ").trim().replace(ROOT, "M");
    results_with(settings, input).iter().map(line).collect()
}

fn advice(input: &Value) -> Vec<String> {
    advice_with(json!({}), input)
}

fn codes(input: &Value) -> Vec<String> {
    results_with(json!({}), input).iter().map(|row| text(&row["code"]).into()).collect()
}

fn rewritten(input: &Value) -> Value {
    yaml(&run(&["rewrite"], json!({}), input).out)
}

/// The images that `--imageset` asks to add to an empty set.
fn needed_images(input: &Value) -> Vec<String> {
    let folder = Folder::new();
    let set = json!({"apiVersion": "mirror.openshift.io/v2alpha1", "kind": "ImageSetConfiguration", "mirror": {}});
    let report = run(&["check", "--imageset", &folder.write("set.yaml", set.to_string())], json!({}), input).out;
    report.lines().filter_map(|line| line.trim().strip_prefix("- name: ")).map(str::to_owned).collect()
}

/// The object with the `to` of each result in place of its `from`.
fn with_advice_taken(input: &Value) -> Value {
    let mut changed = input.clone();
    for row in results_with(json!({}), input) {
        let field = changed.pointer_mut(text(&row["path"])).unwrap();
        *field = text(field).replace(text(&row["from"]), text(&row["to"])).into();
    }
    changed
}

#[track_caller]
fn assert_advice_works(input: &Value) {
    let after = codes(&with_advice_taken(input));
    assert!(after.iter().all(|code| code == "already-mirrored"), "{input}: {after:?}");
}

#[test]
fn an_operators_containers_are_deferred_and_rewritten() {
    let specs = |image: &str| {
        let list = json!([{"name": "c", "image": image}]);
        [
            json!({"template": {"spec": {"containers": list}}}),
            json!({"workers": [{"podTemplate": {"spec": {"initContainers": list}}}]}),
            json!({"podSpec": {"containers": list}}),
            json!({"server": {"sidecars": list}}),
            json!({"extraContainers": list}),
            json!({"podSpec": {"containers": [], "volumes": [{"name": "v", "image": {"reference": image}}]}}),
        ]
    };
    for (spec, fixed) in specs("busybox").into_iter().zip(specs(&mirrored("library/busybox"))) {
        assert_eq!(advice(&widget(spec.clone())), ["deferred busybox M/library/busybox"], "{spec}");
        assert_eq!(rewritten(&widget(spec)), widget(fixed));
    }
}

#[test]
fn an_operators_containers_are_decided_as_their_pod() {
    let containers = json!([{"name": "c", "image": IMAGE}]);
    let template = |more: Value| widget(json!({"template": with(json!({"spec": {"containers": containers}}), more)}));
    let never = json!({"spec": {"containers": [{"image": IMAGE, "imagePullPolicy": "Never"}]}});
    assert_eq!(codes(&template(never)), ["image-never-pulled"]);
    assert_eq!(codes(&template(json!({"metadata": {"labels": {"mirrorgate.io/mode": "off"}}}))), ["exempt"]);
    assert_eq!(codes(&template(json!({"metadata": {"labels": {"nifi_cr": "a"}}}))), ["pod-controller-compares"]);
    assert_eq!(codes(&within("kube-system", template(json!({})))), ["pod-system-namespace"]);
    assert_eq!(codes(&labelled(widget(json!({"containers": containers})), "nifi_cr", "a")), ["image-root"]);

    let redirected = json!([{"image": format!("registry.redhat.io/ubi9/ubi@{DIGEST}")}]);
    let in_class = |class: &str| {
        codes(&within("openshift-x", widget(json!({"runtimeClassName": class, "containers": redirected}))))
    };
    assert_eq!([in_class("crun"), in_class("kata-cc")], [["image-node-redirects"], ["image-mirror-set"]]);
}

#[test]
fn the_containers_of_an_operator_that_compares_are_uncovered() {
    let spec = json!({"sidecars": [{"name": "c", "image": IMAGE}]});
    for group in [
        "postgresql.cnpg.io",
        "acid.zalan.do",
        "asdb.aerospike.com",
        "nifi.konpyutaika.com",
        "kafka.banzaicloud.io",
        "psmdb.percona.com",
        "apps.foundationdb.org",
        "crdb.cockroachlabs.com",
        "apps.kubeblocks.io",
    ] {
        let cluster = resource(&format!("{group}/v1"), "Cluster", spec.clone());
        assert_eq!(codes(&cluster), ["pod-controller-compares"], "{group}");
        assert_eq!(rewritten(&cluster), cluster);
    }
    let trusting = json!({"images": {"skipPodLabels": ["!application"]}});
    let cluster = resource("acid.zalan.do/v1", "postgresql", spec);
    assert_eq!(advice_with(trusting, &cluster), ["deferred quay.io/a/b:1 M/a/b:1"]);
}

#[test]
fn containers_that_are_no_pods_of_this_cluster_are_not_edited() {
    let pod_spec = json!({"spec": {"containers": [{"name": "c", "image": "busybox"}]}});
    let rule = |rule: Value| resource("kyverno.io/v1", "ClusterPolicy", json!({"rules": [rule]}));
    let manifests = json!({"workload": {"manifests": [deployment("d", &["busybox"])]}});
    // Inside another object, no declaration of their kinds applies.
    let wrapped = |inner: Value| widget(json!({"resource": inner}));
    for sent in [
        resource("work.open-cluster-management.io/v1", "ManifestWork", manifests),
        rule(json!({"mutate": {"patchStrategicMerge": pod_spec}})),
        widget(json!({"values": pod_spec})),
        wrapped(resource("serving.knative.dev/v1", "Service", json!({"template": pod_spec}))),
        wrapped(resource("tekton.dev/v1", "Task", json!({"steps": [{"image": "busybox"}]}))),
        wrapped(resource(
            "argoproj.io/v1alpha1",
            "Workflow",
            json!({"templates": [{"containerSet": pod_spec["spec"]}]}),
        )),
        wrapped(resource(
            "argoproj.io/v1alpha1",
            "Workflow",
            json!({"templates": [{"container": {"image": "busybox"}}]}),
        )),
    ] {
        assert_eq!(advice(&sent), ["uncovered busybox M/library/busybox"], "{sent}");
        assert_eq!(rewritten(&sent), sent);
    }
    for sent in [
        rule(json!({"validate": {"pattern": pod_spec}})),
        resource("constraints.gatekeeper.sh/v1beta1", "K8sImages", json!({"parameters": pod_spec})),
        widget(json!({"templates": [{"complianceType": "mustnothave", "objectDefinition": pod_spec}]})),
    ] {
        assert_eq!(advice(&sent), [""; 0], "{sent}");
    }
}

#[test]
fn a_split_image_has_one_result_whose_to_fits_its_field() {
    let digest = format!("quay.io/a/b@{DIGEST}");
    for (spec, expected, whole) in [
        (
            "driver: {repository: nvcr.io/nvidia, image: driver, version: 550.90.07}",
            "nvcr.io/nvidia M/nvidia",
            "nvcr.io/nvidia/driver:550.90.07",
        ),
        ("image: {repository: quay.io/a/b, tag: 1}", "quay.io/a/b M/a/b", IMAGE),
        ("image: {repository: redis, tag: '7'}", "redis M/library/redis", "docker.io/library/redis:7"),
        ("image: {registry: quay.io, repository: a/b, tag: '1'}", "quay.io M", IMAGE),
        (
            "image: {registry: docker.io, repository: redis, tag: '7'}",
            "docker.io M/library",
            "docker.io/library/redis:7",
        ),
        ("image: {registry: quay.io/, repository: a, name: b, tag: '1'}", "quay.io/ M/", IMAGE),
        ("image: {name: quay.io/a/b, tag: '1', digest: ''}", "quay.io/a/b M/a/b", IMAGE),
        ("image: {registry: quay.io, org: a, repository: b, tag: '1'}", "quay.io M", IMAGE),
        ("{registry: quay.io/a, image: 'b:1'}", "quay.io/a M/a", IMAGE),
        ("{name: web, image: quay.io/a/b, version: '1'}", "quay.io/a/b M/a/b", IMAGE),
        ("containers: [{name: web, image: quay.io/a/b, tag: '1'}]", "quay.io/a/b M/a/b", IMAGE),
        ("{proxyImage: quay.io/a/b, proxyImageTag: '1'}", "quay.io/a/b M/a/b", IMAGE),
        ("images: [{name: quay.io/a/old, newName: quay.io/a/b, newTag: '1'}]", "quay.io/a/b M/a/b", IMAGE),
        (
            "{global: {imageRegistry: quay.io}, image: {registry: docker.io, repository: a/b, tag: '1'}}",
            "quay.io M",
            IMAGE,
        ),
        (&format!("image: {{repository: quay.io/a/b, digest: '{DIGEST}'}}"), "quay.io/a/b M/a/b", &digest),
        (&format!("{{repository: quay.io/a, image: b, version: '{DIGEST}'}}"), "quay.io/a M/a", &digest),
    ] {
        let sent = widget(yaml(spec));
        assert_eq!(advice(&sent), [format!("uncovered {expected}")], "{spec}");
        assert_eq!(needed_images(&sent), [whole], "{spec}");
        assert_advice_works(&sent);
    }
}

#[test]
fn a_split_image_is_found_in_every_form_of_helm_values() {
    let values = json!({"web": {"image": {"registry": "quay.io", "repository": "a/b", "tag": "1"}}});
    let parameters = [("registry", "quay.io"), ("repository", "a/b"), ("tag", "1")]
        .map(|(key, value)| json!({"name": format!("web.image.{key}"), "value": value}));
    for helm in
        [json!({"valuesObject": values}), json!({"values": values.to_string()}), json!({"parameters": parameters})]
    {
        let sent = application("a", json!({"helm": helm}));
        assert_eq!(advice(&sent), ["uncovered quay.io M"], "{helm}");
        assert_eq!(needed_images(&sent), [IMAGE]);
    }
    let twice = application("a", json!({"helm": {"values": format!("image: {IMAGE}\na: {IMAGE}\nb: {IMAGE}\n")}}));
    let rows = results_with(json!({}), &twice);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| text(&row["innerPath"]))), ["/image", "/a", "/b"]);
    let beside_tag = application("a", json!({"helm": {"values": "image: quay.io/a/b\ntag: '1'\n"}}));
    assert_eq!(advice(&beside_tag), ["rewritten quay.io/a/b M/a/b"]);
    assert_eq!(needed_images(&beside_tag), [IMAGE]);
}

#[test]
fn a_split_image_gets_no_advice_that_is_a_guess() {
    let untagged = widget(yaml("image: {repository: quay.io/a/b, tag: ''}"));
    assert_eq!(advice(&untagged), ["uncovered quay.io/a/b M/a/b"]);
    assert_eq!(needed_images(&untagged), [""; 0]);

    let renaming = json!({"images": {"rules": [{"source": "quay.io/a/b", "mirror": mirrored("other")}]}});
    let rows = results_with(renaming, &widget(yaml("image: {registry: quay.io, repository: a/b, tag: '1'}")));
    assert!(rows.len() == 1 && rows[0]["to"].is_null());
    assert_has(&rows[0]["message"], &[&mirrored("other:1")]);

    assert_eq!(advice(&widget(yaml("images: [{name: quay.io/a/b, newTag: '1'}]"))), ["uncovered quay.io/a/b"]);
    assert_eq!(advice(&widget(yaml("imageRepository: registry.k8s.io"))), ["uncovered registry.k8s.io M"]);
    let runner = widget(yaml("{repository: shop/web, image: 'a/runner:2'}"));
    assert_eq!(advice(&runner), ["uncovered a/runner:2 M/a/runner:2"]);
}

#[test]
fn a_to_keeps_the_spelling_of_its_field() {
    for (from, to) in [
        ("oci://quay.io/a/b:1", "oci://M/a/b:1"),
        ("oci+fetch://quay.io/a/b:1", "oci+fetch://M/a/b:1"),
        ("docker://quay.io/a/b:1", "docker://M/a/b:1"),
        ("oci://docker.io/charts", "oci://M/charts"),
        ("git::https://github.com/a/b", "git::https://git.corp.example/a/b"),
        ("https://github.com/a/b/", "https://git.corp.example/a/b/"),
    ] {
        let sent = widget(json!({"from": from}));
        assert_eq!(advice(&sent), [format!("uncovered {from} {to}")]);
        assert_eq!(needed_images(&sent), Vec::from_iter(from.ends_with(":1").then_some(IMAGE)), "{from}");
        assert_advice_works(&sent);
    }
    let url = "https://charts.example";
    assert_eq!(advice(&widget(json!({"repoURL": url}))), [format!("uncovered {url} M/charts")]);
    assert_eq!(advice(&widget(json!({"repository": url}))), [format!("uncovered {url}")]);
    assert!(results_with(json!({}), &widget(json!({"repo": "https://github.com/a/b?ref=v1"})))[0]["to"].is_null());
}

const STAGES: &str = r#"apiVersion: shop.example/v1
kind: Widget
metadata: {name: x}
spec:
  dockerfile: |
    ARG BASE=registry.access.redhat.com/ubi9/ubi:9.6
    ARG GO=1.22
    # FROM commented:1
    FROM --platform=$BUILDPLATFORM golang:${GO} AS Build
    RUN <<EOF python3
    from os import path
    EOF
    from \
      node:20 as web
    LABEL source=https://github.com/a/label
    RUN git clone https://github.com/a/b
    FROM build AS test
    FROM scratch
    COPY --from=0 /a /a
    COPY --chown=1 --from=web /a /a
    COPY --from=quay.io/a/b:1 /a /a
    FROM ${BASE}
"#;

#[test]
fn a_dockerfile_gives_its_real_bases_with_their_lines() {
    let rows = check(STAGES, &[]).results();
    let line = |row: &Value| format!("{} {} {}", row["line"], text(&row["from"]), text(&row["to"])).replace(ROOT, "M");
    let expected = [
        "6 registry.access.redhat.com/ubi9/ubi:9.6 M/ubi9/ubi:9.6",
        "9 golang:${GO} M/library/golang:${GO}",
        "14 node:20 M/library/node:20",
        "16 https://github.com/a/b ",
        "21 quay.io/a/b:1 M/a/b:1",
    ];
    assert_eq!(Vec::from_iter(rows.iter().map(line)), expected);
    assert!(rows.iter().all(|row| row["outcome"] == "uncovered"));
    assert!(needed_images(&yaml(STAGES)).contains(&"docker.io/library/golang:1.22".into()));
    assert_advice_works(&yaml(STAGES));
}

#[test]
fn a_build_replaces_parts_of_its_dockerfile() {
    let build = resource(
        "build.openshift.io/v1",
        "BuildConfig",
        json!({
            "source": {
                "dockerfile": "ARG TOOLS=old:1\nFROM $TOOLS\nFROM assets\nFROM replaced:1\n",
                "images": [{"from": {"kind": "ImageStreamTag", "name": "assets:1"}, "as": ["assets"]}],
            },
            "strategy": {"dockerStrategy": {
                "from": {"kind": "ImageStreamTag", "name": "base:1"},
                "buildArgs": [{"name": "TOOLS", "value": IMAGE}],
            }},
        }),
    );
    assert_eq!(advice(&build), ["uncovered quay.io/a/b:1 M/a/b:1"]);
    assert_advice_works(&build);
}

#[test]
fn what_is_pushed_or_uploaded_gives_nothing() {
    let output = json!({"output": {"to": {"kind": "DockerImage", "name": IMAGE}}});
    for sent in [
        resource("build.openshift.io/v1", "BuildConfig", output),
        resource("shipwright.io/v1beta1", "Build", json!({"output": {"image": IMAGE}})),
        resource("kpack.io/v1alpha2", "Image", json!({"tag": IMAGE})),
        widget(json!({"params": [{"name": "output-image", "value": IMAGE}]})),
        widget(json!({"args": [format!("--destination={IMAGE}"), "--destination", IMAGE]})),
        widget(json!({"script": format!("buildah bud -t {IMAGE} . && buildah push \\\n docker://{IMAGE}")})),
        widget(json!({"backup": {"store": {"path": "s3://shop/db"}}})),
        widget(json!({"env": [{"name": "WAL_S3_PREFIX", "value": "s3://shop/db"}]})),
        widget(json!({"command": ["aws", "s3", "sync", "/data", "s3://shop/db", "--delete"]})),
    ] {
        assert_eq!(advice(&sent), [""; 0], "{sent}");
    }
    let copy = widget(json!({"script": format!("skopeo copy docker://{IMAGE} docker://quay.io/a/copy:1")}));
    assert_eq!(advice(&copy), ["uncovered docker://quay.io/a/b:1 docker://M/a/b:1"]);
    assert_eq!(advice(&widget(json!({"pushGatewayImage": IMAGE}))), ["uncovered quay.io/a/b:1 M/a/b:1"]);
}

#[test]
fn a_download_has_no_to() {
    for url in ["hf://shop/model", "s3://shop/model", "gs://shop/model", "ftp://files.example/model"] {
        for spec in
            [json!({"model": url}), json!({"args": ["--model", url]}), json!({"script": format!("tool cp {url} /m")})]
        {
            assert_eq!(advice(&widget(spec.clone())), [format!("uncovered {url}")]);
            assert_eq!(codes(&widget(spec)), ["download"]);
        }
    }
    assert_eq!(advice(&widget(json!({"a": "pvc://models/a", "b": "ftp://files.corp.example/a"}))), [""; 0]);
}

#[test]
fn of_a_repository_secret_only_the_url_is_read() {
    let secret = |content: Value| with(resource("v1", "Secret", Value::Null), content);
    let of_argo = |kind: &str, content: Value| labelled(secret(content), "argocd.argoproj.io/secret-type", kind);
    let plain = json!({"stringData": {"url": "https://bob:hunter2@github.com/a/b", "password": "quay.io/hunter2/b:1"}});
    // https://bob:hunter2@github.com/a/b
    let encoded = json!({"data": {"url": "aHR0cHM6Ly9ib2I6aHVudGVyMkBnaXRodWIuY29tL2EvYg=="}});
    let nested = widget(json!({"manifests": [of_argo("repository", plain.clone())]}));
    for sent in [of_argo("repository", plain.clone()), of_argo("repo-creds", encoded), nested] {
        assert_eq!(advice(&sent), ["uncovered https://***@github.com/a/b"]);
        let report = run(&["check"], json!({}), &sent).out;
        assert_has(&report, &["repository-secret", "repo-creds", "https://git.corp.example/a/b"]);
        assert!(!report.contains("hunter2"));
        assert_eq!(rewritten(&sent), sent);
    }
    let with_url = |url: &str| of_argo("repository", json!({"stringData": {"url": url}}));
    assert_eq!(codes(&with_url("https://git.corp.example/a")), ["already-mirrored"]);
    assert_eq!(codes(&with_url("quay.io/charts")), ["repository-secret"]);
    assert_eq!(advice(&with_url("hunter2")), ["unchanged"]);
    for other in [secret(plain.clone()), of_argo("cluster", plain.clone()), widget(json!({"a": secret(plain)}))] {
        assert_eq!(advice(&other), [""; 0]);
    }
}

#[test]
fn a_placeholder_with_spaces_maps_as_one_without() {
    for placeholder in ["{{.Team}}", "{{ .Team }}", "{{ .team | default \"a#b\" }}"] {
        let (url, to) = (
            format!("https://github.com/a/{placeholder}.git"),
            format!("https://git.corp.example/a/{placeholder}.git"),
        );
        let set = |url: &str| {
            let source = json!({"repoURL": url, "helm": {"parameters": [{"name": "repo", "value": url}]}});
            let spec = json!({"generators": [{"git": {"repoURL": url}}], "template": {"spec": {"source": source}}});
            resource("argoproj.io/v1alpha1", "ApplicationSet", spec)
        };
        assert_eq!(rewritten(&set(&url)), set(&to));
    }
    let url = "https://github.com/a/{{ .team }}.git";
    for spec in [json!({"url": url}), json!({"script": format!("git clone {url} /src")})] {
        assert_eq!(advice(&widget(spec)), [format!("uncovered {url} https://git.corp.example/a/{{{{ .team }}}}.git")]);
    }
}

#[test]
fn values_that_cannot_be_read_get_a_warning_and_a_result() {
    let sent = application("a", json!({"helm": {"values": format!("a: 1\nargs: [\"a\"]#c\nimage: {IMAGE}\n")}}));
    assert_eq!(codes(&sent), ["values-unreadable", "outside-image"]);
    let (_, warnings) = Server::example(&[]).admit(&review(&sent)).unwrap();
    assert_has(warnings, &["/spec/source/helm/values", "line 2"]);

    let template = application("a", json!({"helm": {"values": "a: {{ .a }}-{{ .b }}\n"}}));
    assert_eq!(
        codes(&resource("argoproj.io/v1alpha1", "ApplicationSet", json!({"template": template}))),
        ["unresolved"]
    );
}

fn operator_policy(more: Value) -> Value {
    let subscription = with(subscription("s", "redhat-operators")["spec"].take(), json!({"namespace": "a"}));
    resource(POLICY, "OperatorPolicy", with(json!({"subscription": subscription}), more))
}

#[test]
fn a_template_of_a_kind_that_is_off_is_uncovered() {
    let image = "uncovered nginx M/library/nginx";
    let set = json!({"template": application("a", json!({"repoURL": "https://github.com/a/b"}))});
    for (key, sent, expected) in [
        ("pods", pod("p", &["nginx"]), image),
        ("pods", deployment("d", &["nginx"]), image),
        ("pods", widget(json!({"containers": [{"image": "nginx"}]})), image),
        (
            "applications",
            resource("argoproj.io/v1alpha1", "ApplicationSet", set),
            "uncovered https://github.com/a/b https://git.corp.example/a/b",
        ),
        ("subscriptions", operator_policy(json!({})), &format!("uncovered redhat-operators {RED_HAT}")),
    ] {
        let off = json!({"modes": {key: "off"}});
        assert_eq!(advice_with(off.clone(), &sent), [expected], "{sent}");
        assert_eq!(yaml(&run(&["rewrite"], off, &sent).out), sent);
    }
}

#[test]
fn a_mirrored_catalog_that_does_not_exist_fails_a_gate() {
    let status = |sent: Value| run(&["check", "--fail-on", "uncovered"], json!({}), &sent).code;
    let gone = "cs-redhat-operator-index-v4-20";
    assert_eq!([gone, "cs-shop-index-v1", RED_HAT, "team"].map(|name| status(subscription("s", name))), [1, 1, 0, 0]);
    assert_eq!(codes(&subscription("s", gone)), ["catalog-missing"]);
    assert_eq!(status(application("a", json!({"helm": {"valuesObject": {"source": gone}}}))), 1);
}

#[test]
fn an_operator_policy_is_deferred_only_if_acm_gets_to_its_subscription() {
    let outcome = |more: Value| advice(&operator_policy(more));
    assert_eq!(outcome(json!({})), [format!("deferred redhat-operators {RED_HAT}")]);
    let incomplete = json!({"subscription": {"sourceNamespace": null}});
    assert_eq!(outcome(incomplete), [format!("uncovered redhat-operators {RED_HAT}")]);
    let forbidden = json!({"complianceType": "mustnothave", "subscription": {"source": "community-operators"}});
    assert_eq!(outcome(forbidden), [""; 0]);
}

#[test]
fn the_variable_of_olms_unpack_job_gives_nothing() {
    let job = |name: &str, program: &str| {
        let env = json!([{"name": "CONTAINER_IMAGE", "value": IMAGE}]);
        let spec = json!({"containers": [{"name": name, "command": [program], "env": env}]});
        resource("batch/v1", "Job", json!({"template": {"spec": spec}}))
    };
    assert_eq!(advice(&job("extract", "opm")), [""; 0]);
    assert_eq!(advice(&job("launcher", "launch")), ["uncovered quay.io/a/b:1 M/a/b:1"]);
}

#[test]
fn what_fetches_nothing_raises_no_alarm() {
    for spec in [
        "args: ['--logout-url=https://console.example/bye']",
        "script: echo see https://docs.example/setup",
        "allowedImages: ['quay.io/a/b:1']",
        "tags: [{name: quay.io/a/b}]",
        "source: {repository: shop/web, tag: v1}",
        "source: {repository: github.com/shop/web, tag: v1}",
        "values.yaml: 'description: made from quay.io/a/b:1'",
    ] {
        assert_eq!(advice(&widget(yaml(spec))), [""; 0], "{spec}");
    }
}

#[test]
fn a_field_that_says_what_it_holds_is_found() {
    for (spec, from) in [
        ("git: {url: 'https://forge.example/a/b'}", "https://forge.example/a/b"),
        ("params: [{name: git-url, value: 'https://forge.example/a/b'}]", "https://forge.example/a/b"),
        ("url: https://gitlab.com/a/b/c", "https://gitlab.com/a/b/c"),
        ("params: [{name: bundle, value: 'registry.example/a/b:1'}]", "registry.example/a/b:1"),
        ("images: {proxy: 'a/proxy:1'}", "a/proxy:1"),
        ("global: {imageRegistry: quay.io}", "quay.io"),
        ("values.yaml: 'image: redis:7'", "redis:7"),
    ] {
        let rows = results_with(json!({}), &widget(yaml(spec)));
        assert_eq!(Vec::from_iter(rows.iter().map(|row| [&row["outcome"], &row["from"]])), [["uncovered", from]]);
    }
}

#[test]
fn a_placeholder_does_not_hide_a_public_registry() {
    for (image, to) in [("quay.io/a/b:${TAG}", "M/a/b:${TAG}"), ("quay.io/a/$(NAME):1", "M/a/$(NAME):1")] {
        assert_eq!(advice(&widget(json!({"image": image}))), [format!("uncovered {image} {to}")]);
    }
    for image in ["${REGISTRY}/a/b:1", "registry.corp.example/a/b:${TAG}", "${IMAGE}"] {
        assert!(advice(&widget(json!({"image": image}))).is_empty(), "{image}");
    }
}

#[test]
fn a_bucket_with_no_url_is_found_where_it_is_read() {
    let bucket = |endpoint: &str| resource("source.toolkit.fluxcd.io/v1", "Bucket", json!({"endpoint": endpoint}));
    assert_eq!(codes(&bucket("s3.amazonaws.com")), ["download"]);
    assert!(codes(&bucket("minio.corp.example:9000")).is_empty());
    let artifacts = json!({"artifacts": [{"s3": {"endpoint": "s3.amazonaws.com"}}, {"gcs": {"bucket": "models"}}]});
    let workflow = |side: &str| resource("argoproj.io/v1alpha1", "Workflow", json!({"templates": [{side: artifacts}]}));
    assert_eq!(codes(&workflow("inputs")), ["download", "download"]);
    assert!(codes(&workflow("outputs")).is_empty());
    let source = json!({"source": {"s3": {"url": "https://s3.amazonaws.com/disks/fedora"}}});
    assert_eq!(codes(&resource("cdi.kubevirt.io/v1beta1", "DataVolume", source)), ["outside-url"]);
}

#[test]
fn advice_for_a_url_names_the_credentials_beside_it() {
    let private = widget(json!({"url": "https://github.com/shop/web.git", "secretRef": {"name": "github"}}));
    assert_has(run(&["check"], json!({}), &private).out, &["the secretRef beside it may be for the old host"]);
}

#[test]
fn a_steps_image_with_a_parameter_is_decided_by_what_stands_before_that() {
    for (image, outcome, to) in [
        ("quay.io/a/b@$(params.digest)", "uncovered", "M/a/b@$(params.digest)"),
        ("bitnami/kubectl-$(params.v):1", "uncovered", "M/bitnami/kubectl-$(params.v):1"),
        ("docker.io/$(params.name)", "uncovered", ""),
        ("index.docker.io/$(params.name)", "uncovered", ""),
        ("registry.corp.example:$(params.port)/app:1", "unchanged", ""),
        ("$(params.registry)/app:1", "unchanged", ""),
    ] {
        let task = resource("tekton.dev/v1", "Task", json!({"steps": [{"image": image}]}));
        let advice = advice(&task);
        assert!(advice.len() == 1 && advice[0].starts_with(outcome), "{image}: {advice:?}");
        assert_eq!(advice[0].split(' ').nth(2).unwrap_or_default(), to, "{image}");
    }
}

#[test]
fn only_the_labels_that_reach_a_pod_exempt_its_image() {
    let template = json!({"metadata": {"labels": {"team": "a"}}, "container": {"image": IMAGE, "command": ["run"]}});
    let workflow = resource("argoproj.io/v1alpha1", "Workflow", json!({"templates": [template]}));
    assert_eq!(codes(&labelled(workflow.clone(), "mirrorgate.io/mode", "off")), ["image-root"]);
    let off = json!({"spec": {"podMetadata": {"labels": {"mirrorgate.io/mode": "off"}}}});
    assert_eq!(codes(&with(workflow, off)), ["exempt"]);
}

//! Images and catalogs that worked as they were, and so keep their names.

use crate::support::objects::*;
use crate::support::*;

fn owned(pod: Value, api_version: &str, kind: &str) -> Value {
    let owner = json!({"apiVersion": api_version, "kind": kind, "name": "owner", "uid": "u", "controller": true});
    with(pod, json!({"metadata": {"ownerReferences": [owner]}}))
}

/// `check` of one object, with the root and these facts.
fn checked(object: &Value, facts: &[Value]) -> Value {
    let folder = Folder::new();
    let from = folder.write("facts.yaml", stream(facts));
    mirrorgate(&["check", "-", "--mirror", ROOT, "--from", &from, "-o", "json"], &object.to_string())
        .results()
        .remove(0)
}

#[test]
fn pods_of_operators_that_compare_are_left() {
    let server = Server::example(&[]);
    let sent = |labels: &Value| with(pod("p", &["quay.io/a/b:1"]), json!({"metadata": {"labels": labels}}));
    for labels in [
        json!({"application": "spilo", "cluster-name": "orders"}),
        json!({"app": "aerospike-cluster", "aerospike.com/cr": "cache"}),
        json!({"app": "nifi", "nifi_cr": "ingest"}),
        json!({"kafka_cr": "events", "brokerId": "0"}),
        json!({"olm.catalogSource": ""}),
        json!({"app": "longhorn-manager"}),
        json!({"longhorn.io/component": "backing-image-data-source"}),
        json!({"catalogsource.operators.coreos.com/update": "own"}),
        json!({"app.kubernetes.io/managed-by": "percona-server-mongodb-operator", "app.kubernetes.io/replset": "rs0"}),
        json!({"foundationdb.org/fdb-process-group-id": "storage-1"}),
        json!({"app.kubernetes.io/name": "cockroachdb", "app.kubernetes.io/component": "database"}),
        json!({"workloads.kubeblocks.io/managed-by": "InstanceSet"}),
    ] {
        assert_eq!(server.create(&sent(&labels)), sent(&labels));
        assert_has(server.warnings(&sent(&labels)), &["its controller compares images"]);
    }
    for labels in
        [json!({"application": "shop"}), json!({"kafka_cr": "events"}), json!({"kubevirt.io": "virt-handler"})]
    {
        assert_eq!(server.first_image(&sent(&labels)), mirrored("a/b:1"));
    }
    let (database, set) = (sent(&json!({"application": "spilo"})), [tag_mirror("t", "quay.io/a", &mirrored("a"))]);
    assert_eq!(checked(&database, &set)["outcome"], "unchanged");
    assert_eq!(checked(&guest(database), &set)["outcome"], "uncovered", "no mirror set helps a guest");
}

#[test]
fn a_launcher_keeps_its_own_image_and_its_disks_are_mapped() {
    let launcher = format!("registry.redhat.io/cnv/virt-launcher-rhel9@{DIGEST}");
    let build = |disk: &str| {
        let spec = json!({
            "initContainers": [{"name": "guest-console-log", "image": launcher}],
            "containers": [{"name": "volumeroot", "image": disk}, {"name": "compute", "image": launcher}],
            "volumes": [{"name": "launcher-volume", "image": {"reference": launcher}}, {"name": "data", "image": {"reference": disk}}],
        });
        let pod = labelled(with(pod("vm", &[]), json!({"spec": spec})), "kubevirt.io", "virt-launcher");
        owned(pod, "kubevirt.io/v1", "VirtualMachineInstance")
    };
    for facts in [vec![], vec![digest_mirror("d", "registry.redhat.io/cnv", &mirrored("cnv"))]] {
        let stored = Server::with_facts(json!({}), &facts, &[]).create(&build("quay.io/containerdisks/fedora:42"));
        assert_eq!(stored["spec"], build(&mirrored("containerdisks/fedora:42"))["spec"]);
    }
}

#[test]
fn skip_labels_add_to_the_built_in_ones_unless_they_take_one_out() {
    let labels = ["own=yes", "!cnpg.io/cluster", "!kubevirt.io", "!app=aerospike-cluster", "!misspelt"];
    let server = Server::with_facts(json!({"images": {"skipPodLabels": labels}}), &[], &[]);
    for (key, value, is_left) in [
        ("own", "yes", true),
        ("own", "no", false),
        ("olm.catalogSource", "a", true),
        ("app", "longhorn-manager", true),
        ("cnpg.io/cluster", "db", false),
        ("kubevirt.io", "virt-launcher", false),
        ("app", "aerospike-cluster", false),
    ] {
        assert_eq!(server.first_image(&labelled(pod("p", &["a:1"]), key, value)) == "a:1", is_left, "{key}={value}");
    }
    server.await_log("names no built-in label");
    assert_eq!(server.log().matches("names no built-in label").count(), 1);
}

#[test]
fn a_custom_resources_pod_is_left_only_where_the_node_redirects_it() {
    let rules = json!([{"source": "quay.io/a/same", "mirror": mirrored("a/same")}, {"source": "quay.io/a/other", "mirror": "other.example/b"}]);
    let facts = [tag_mirror("t", "quay.io/a", &mirrored("a"))];
    let server = Server::with_facts(json!({"images": {"rules": rules, "requireMirror": true}}), &facts, &[]);
    let operated = |image: &str| owned(pod("p", &[image]), "db.example/v1", "Database");
    assert_eq!(server.admit(&review(&operated("quay.io/a/b:1"))).unwrap(), (operated("quay.io/a/b:1"), String::new()));
    assert_eq!(server.first_image(&operated("quay.io/a/same:1")), "quay.io/a/same:1");
    assert_eq!(server.first_image(&operated("quay.io/a/other:1")), "other.example/b:1");
    assert_eq!(server.first_image(&operated("quay.io/z/b:1")), mirrored("z/b:1"));
    assert_eq!(server.first_image(&guest(operated("quay.io/a/b:1"))), mirrored("a/b:1"));
    for (api_version, kind) in [
        ("apps/v1", "ReplicaSet"),
        ("batch/v1", "Job"),
        ("v1", "ReplicationController"),
        ("build.openshift.io/v1", "Build"),
    ] {
        assert_eq!(server.first_image(&owned(pod("p", &["quay.io/a/b:1"]), api_version, kind)), mirrored("a/b:1"));
    }
}

#[test]
fn several_mirrors_are_left_to_the_node_and_others_get_the_one_in_the_roots_layout() {
    let image = format!("registry.redhat.io/ubi9/ubi@{DIGEST}");
    let on = |mirror: &str| format!("{mirror}/ubi@{DIGEST}");
    let (team_a, team_b, in_layout) = (mirrored("team-a/ubi9"), mirrored("team-b/ubi9"), "quay.example/mirror/ubi9");
    for (second, for_guests) in [(team_b.as_str(), team_a.as_str()), (in_layout, in_layout)] {
        let set = |name, mirror| digest_mirror(name, "registry.redhat.io/ubi9", mirror);
        let first = openshift(
            "ImageDigestMirrorSet",
            "a",
            json!({"imageDigestMirrors": [{"source": "registry.redhat.io/ubi9", "mirrors": [team_a, second]}]}),
        );
        let server = Server::with_facts(json!({}), &[first, set("b", second)], &[]);
        assert_eq!(server.image(&image), image);
        assert_eq!(server.first_image(&guest(pod("p", &[&image]))), on(for_guests));
        let artifact = server.create(&application("a", json!({"repoURL": format!("oci://{image}")})));
        assert_eq!(artifact["spec"]["source"]["repoURL"], format!("oci://{}", on(for_guests)));
    }
    let twice = ["a", "b"].map(|name| digest_mirror(name, "registry.redhat.io/ubi9", &team_a));
    assert_eq!(Server::with_facts(json!({}), &twice, &[]).image(&image), on(&team_a));
}

#[test]
fn an_image_that_is_left_to_the_node_still_has_to_be_in_the_image_set() {
    let (folder, sent) = (Folder::new(), || pod("p", &["ghcr.io/acme/app:1"]));
    let set = || tag_mirror("t", "ghcr.io/acme", &mirrored("acme"));
    for (sent, facts) in [
        (sent(), vec![set(), signature_policy("signed", "ghcr.io/acme", Value::Null)]),
        (sent(), vec![set(), tag_mirror("second", "ghcr.io/acme", &mirrored("second"))]),
        (labelled(sent(), "application", "spilo"), vec![set()]),
        (owned(sent(), "db.example/v1", "Database"), vec![set()]),
    ] {
        let from = folder.write("facts.yaml", stream(&facts));
        let args =
            ["check", "-", "--mirror", ROOT, "--from", &from, "--imageset", "examples/imageset.yaml", "-o", "json"];
        let report = mirrorgate(&args, &sent.to_string()).exits(1);
        assert_eq!(report.row("p")["outcome"], "unchanged");
        assert_has(&report.json()["imageset"]["additions"], &["ghcr.io/acme/app:1"]);
    }
}

fn signature_policy(name: &str, scope: &str, identity: Value) -> Value {
    openshift("ClusterImagePolicy", name, json!({"scopes": [scope], "policy": {"signedIdentity": identity}}))
}

#[test]
fn an_image_is_rewritten_only_if_its_signature_is_still_demanded_and_accepted() {
    let plain = |scope: &str| signature_policy(scope, scope, Value::Null);
    let target = mirrored("acme");
    let remap = |signed: &str| {
        let identity =
            json!({"matchPolicy": "RemapIdentity", "remapIdentity": {"prefix": target, "signedPrefix": signed}});
        signature_policy("remap", &target, identity)
    };
    let exact = |repository: &str| {
        signature_policy(
            "exact",
            &target,
            json!({"matchPolicy": "ExactRepository", "exactRepository": {"repository": repository}}),
        )
    };
    let (source, set) = (|| plain("ghcr.io/acme"), || tag_mirror("t", "ghcr.io/acme", &target));
    let of_team = |policy: Value| with(policy, json!({"kind": "ImagePolicy", "metadata": {"namespace": "team"}}));
    for (facts, expected) in [
        (vec![source()], "uncovered"),
        (vec![source(), set()], "unchanged"),
        (vec![source(), plain(&target), set()], "unchanged"),
        (vec![source(), plain(&target)], "uncovered"),
        (vec![source(), remap("ghcr.io/acme"), set()], "rewritten"),
        (vec![source(), remap("ghcr.io/other")], "uncovered"),
        (vec![source(), exact("ghcr.io/acme/app")], "rewritten"),
        (vec![source(), exact("ghcr.io/acme/other")], "uncovered"),
        // The narrowest scope decides, and every policy on it has to agree.
        (vec![source(), remap("ghcr.io/acme"), plain("quay.example:443")], "rewritten"),
        (vec![source(), remap("ghcr.io/acme"), plain(&mirrored("acme/app:1"))], "uncovered"),
        (vec![source(), remap("ghcr.io/acme"), plain(&target)], "uncovered"),
        (vec![source(), of_team(remap("ghcr.io/acme")), plain("*.example")], "uncovered"),
        (vec![of_team(source())], "uncovered"),
        (vec![with(of_team(source()), json!({"metadata": {"namespace": "other"}}))], "rewritten"),
        // A policy on the mirror alone would be new to a pull that works, and is no loss to one that cannot.
        (vec![plain(&target), set()], "unchanged"),
        (vec![plain(&target)], "rewritten"),
    ] {
        let result = checked(&within("team", pod("p", &["ghcr.io/acme/app:1"])), &facts);
        assert_eq!(result["outcome"], expected, "{}", json!(facts));
        assert_eq!(result["code"] == "image-signature-policy", expected != "rewritten");
    }
    for (scope, image, expected) in [
        ("*.jfrog.io", "vendor.jfrog.io:5000/app:1", "uncovered"),
        ("vendor.jfrog.io", "vendor.jfrog.io:5000/app:1", "rewritten"),
        ("docker.io/library/app:latest", "app", "uncovered"),
        (&format!("ghcr.io/app@{DIGEST}"), &format!("ghcr.io/app:1@{DIGEST}"), "uncovered"),
    ] {
        assert_eq!(checked(&pod("p", &[image]), &[plain(scope)])["outcome"], expected, "{scope}");
    }
}

#[test]
fn a_signature_policy_is_named_and_yields_to_guests_and_to_the_setting() {
    let facts = [signature_policy("signed", "quay.io/signed", Value::Null)];
    let (server, sent) = (Server::with_facts(json!({}), &facts, &[]), pod("p", &["quay.io/signed/app:1"]));
    assert_eq!(server.create(&sent), sent);
    assert_has(server.warnings(&sent), &["ClusterImagePolicy signed", "RemapIdentity", &mirrored("signed/app")]);
    assert_eq!(server.first_image(&guest(sent.clone())), mirrored("signed/app:1"));
    assert_has(server.warnings(&guest(sent)), &["RemapIdentity"]);
    let overridden = Server::with_facts(json!({"images": {"ignoreSignaturePolicies": true}}), &facts, &[]);
    assert_eq!(overridden.image("quay.io/signed/app:1"), mirrored("signed/app:1"));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_signature_policy_that_is_served_only_as_v1alpha1_is_read_and_followed() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT, "outside": ["*"]}));
    cluster.define_other("config.openshift.io", "v1alpha1", "ClusterImagePolicy", false);
    let policy = |name, scope| {
        with(signature_policy(name, scope, Value::Null), json!({"apiVersion": "config.openshift.io/v1alpha1"}))
    };
    cluster.put(&policy("vendor", "*.vendor.example"));
    cluster.prepare(&config);
    let (server, image) = (cluster.replica(&config, &[]).ready(), "reg.vendor.example:5000/app:1");
    assert_eq!(server.image(image), image);
    assert_eq!(
        cluster.mirrorgate(&["explain", image, "--cluster", "-o", "json"]).json()["code"],
        "image-signature-policy"
    );
    assert_eq!(server.image("quay.io/a/b:1"), mirrored("a/b:1"));
    cluster.put(&policy("later", "quay.io/a"));
    eventually("the later policy", || server.image("quay.io/a/b:1") == "quay.io/a/b:1");
}

fn searching(registries: &[&str]) -> Value {
    openshift("Image", "cluster", json!({"registrySources": {"containerRuntimeSearchRegistries": registries}}))
}

#[test]
fn a_short_name_is_docker_hubs_only_if_the_node_searches_nowhere_else() {
    let short = pod("p", &["team/app:1"]);
    for (registries, expected) in [
        (vec!["quay.example:443", "docker.io"], "unchanged"),
        (vec!["quay.io", "docker.io"], "uncovered"),
        (vec!["docker.io"], "rewritten"),
    ] {
        assert_eq!(checked(&short, &[searching(&registries)])["outcome"], expected, "{registries:?}");
    }
    for (registry, is_admitted) in [("quay.example:443", true), ("quay.io", false)] {
        let strict = Server::with_facts(json!({"images": {"requireMirror": true}}), &[searching(&[registry])], &[]);
        assert_eq!(strict.admit(&review(&short)).is_ok(), is_admitted);
    }
    let rules = ["--registry-overrides", "docker.io=m.example/hub,docker.io/library/ubi9=m.example/ubi9"];
    let server = Server::with_facts(json!({}), &[searching(&["registry.corp.example"])], &rules);
    let sent = ["team/app:1", "ubi9:1", "docker.io/team/app:1"];
    assert_eq!(sent.map(|image| server.image(image)), ["team/app:1", "m.example/ubi9:1", "m.example/hub/team/app:1"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn the_clusters_image_configuration_is_read_and_nothing_is_decided_without_it() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT, "outside": ["*"]}));
    cluster.define(&["Image"]);
    let routes = json!({"spec": {"externalRegistryHostnames": ["own.example"]}, "status": {"externalRegistryHostnames": ["default-route.apps.example"]}});
    cluster.put(&with(searching(&["registry.corp.example"]), routes));
    cluster.prepare(&config);
    let server = cluster.replica(&config, &[]).ready();
    for image in ["app:1", "own.example/shop/app:1", "default-route.apps.example:443/shop/app:1"] {
        assert_eq!(server.image(image), image);
    }
    assert_eq!(server.image("other.apps.example/shop/app:1"), mirrored("shop/app:1"));

    let released = documents(&std::fs::read_to_string("tests/fixtures/install-v1/self-managed.yaml").unwrap());
    cluster.put(released.iter().find(|object| object["kind"] == "ClusterRole").unwrap());
    eventually("a role without it", || {
        let as_replica = "--as=system:serviceaccount:mirrorgate:mirrorgate";
        cluster.kubectl(&["auth", "can-i", "list", "images.config.openshift.io", as_replica], "").code == 1
    });
    let server = cluster.replica(&config, &[]);
    server.await_log("forbidden");
    eventually("only that is waited for", || server.admin("/readyz").1.starts_with("waiting for images;"));
    let limited = cluster.kubeconfig_of("mirrorgate", "mirrorgate");
    for command in [&["repoint", "--pods", "--apply"][..], &["explain", "app:1", "--cluster"]] {
        let refused = cluster.mirrorgate(&[command, &["--mirror", ROOT, "--kubeconfig", &limited]].concat());
        assert_has(refused.exits(2).err, &["images", "forbidden"]);
    }
}

#[test]
fn istios_placeholder_is_left_and_in_no_image_set() {
    let server = Server::with_facts(json!({"images": {"requireMirror": true}}), &[], &[]);
    assert_eq!(["auto", "auto:1"].map(|image| server.image(image)), ["auto".into(), mirrored("library/auto:1")]);
    let gateway = deployment("edge", &["auto"]).to_string();
    assert_eq!(mirrorgate(&["rewrite", "-", "--mirror", ROOT], &gateway).exits(0).out, gateway);
    let report = check(&gateway, &["--imageset", "examples/imageset.yaml"]).exits(0).json();
    assert_eq!((&report["results"][0]["outcome"], &report["imageset"]["additions"]), (&json!("unchanged"), &json!("")));
}

#[test]
fn a_pod_that_already_names_the_mirror_gets_the_pull_secret() {
    let config = json!({"reachable": ["*.corp.example"], "images": {"pullSecret": "mirror-pull"}});
    let (server, sent) = (Server::with_facts(config.clone(), &[], &[]), pod("p", &[&mirrored("a/b:1")]));
    let stored = server.create(&sent);
    assert_eq!(stored, with(sent.clone(), json!({"spec": {"imagePullSecrets": [{"name": "mirror-pull"}]}})));
    assert_eq!(server.create(&labelled(sent.clone(), "cnpg.io/cluster", "db"))["spec"], stored["spec"]);
    for left in [stored, pod("p", &["r.corp.example/a:1"]), within("kube-system", sent.clone())] {
        assert_eq!(server.create(&left), left);
    }
    assert_eq!(server.admit(&update(&pod("p", &["a:1"]), &sent)).unwrap().0, sent, "the list is immutable");
    assert_has(Server::with_facts(config, &[], &["--mode=audit"]).warnings(&sent), &["would add the pull secret"]);
}

#[test]
fn a_chart_on_a_service_is_left_and_a_wildcard_host_adds_nothing() {
    let server = Server::example(&[]);
    let sources = json!([
        {"repoURL": "https://harbor:5000/charts", "chart": "web"}, {"repoURL": "oci://harbor:5000/charts/web"},
        {"repoURL": "oci://harbor/charts/web"}, {"repoURL": "harbor:5000/charts", "chart": "web"},
    ]);
    let permitted =
        ["oci://*.dkr.ecr.us-east-1.amazonaws.com/*", "oci://*", "oci://**", "oci://harbor/*", "oci://{a,b}.example/*"];
    for sent in [with(application("a", Value::Null), json!({"spec": {"sources": sources}})), project("p", &permitted)] {
        assert_eq!(server.create(&sent)["spec"], sent["spec"]);
    }
}

#[test]
fn a_catalog_in_helm_values_never_moves_without_its_namespace() {
    let facts = [within("team", catalog("mine", "r.example/i:1")), red_hat_catalog(22)];
    let discovering = Server::with_facts(json!({}), &facts, &[]);
    let mapping = Server::with_facts(json!({"catalogs": {"map": {"redhat-operators": "team/mine"}}}), &facts, &[]);
    let spellings: [fn(&str, &str) -> Value; 4] = [
        |name, namespace| json!({"valuesObject": {"op": {"source": name, "sourceNamespace": namespace}}}),
        |name, namespace| json!({"values": format!("ops:\n- catalog_source: {name}\n  catalog_source_namespace: {namespace}")}),
        |name, namespace| json!({"parameters": [{"name": "op.source", "value": name}], "values": format!("op: {{sourceNamespace: {namespace}}}")}),
        |name, namespace| json!({"valuesObject": {"catalog": name, "catalogSourceNamespace": namespace, "namespace": "other"}}),
    ];
    for helm in spellings {
        for (server, namespace, expected) in [
            (&mapping, MARKETPLACE, "redhat-operators"),
            (&mapping, "team", "mine"),
            (&discovering, MARKETPLACE, RED_HAT),
            (&discovering, "team", "redhat-operators"),
        ] {
            let build = |name| {
                application("a", json!({"repoURL": mirrored("charts"), "chart": "op", "helm": helm(name, namespace)}))
            };
            assert_eq!(server.create(&build("redhat-operators"))["spec"], build(expected)["spec"]);
        }
    }
    let both = json!([{"source": "redhat-operators", "sourceNamespace": MARKETPLACE}, {"source": "mine", "sourceNamespace": "team"}]);
    let listed = application(
        "a",
        json!({"repoURL": mirrored("charts"), "chart": "op", "helm": {"valuesObject": {"ops": both}}}),
    );
    assert_eq!(mapping.create(&listed)["spec"], listed["spec"]);
    assert_eq!(discovering.create(&listed)["spec"]["source"]["helm"]["valuesObject"]["ops"][0]["source"], RED_HAT);
    let helm = spellings[0]("redhat-operators", "team");
    let sent = application("a", json!({"repoURL": mirrored("charts"), "chart": "op", "helm": helm})).to_string();
    let rewritten = mirrorgate(&[&["rewrite", "-"], &EXAMPLES[..]].concat(), &sent).exits(1);
    assert_eq!(rewritten.out, sent);
    assert_has(rewritten.err, &["left: -:1: redhat-operators", "set both by hand"]);
}

#[test]
fn a_default_name_is_judged_by_who_provides_the_catalog() {
    let disabled = || openshift("OperatorHub", "cluster", json!({"disableAllDefaultSources": true}));
    let own = || with(stock_catalog(), json!({"metadata": {"annotations": null}}));
    let set = || tag_mirror("t", "registry.redhat.io/redhat", &mirrored("redhat"));
    let hosted = || with(own(), json!({"spec": {"image": null, "address": "redhat-operators:50051"}}));
    let (failing, mirror) = (|catalog| in_state(catalog, "TRANSIENT_FAILURE"), || red_hat_catalog(22));
    for (facts, expected) in [
        (vec![own(), disabled(), set()], "catalog-own"),
        (vec![own(), disabled(), mirror()], "catalog-own"),
        (vec![failing(own()), disabled(), set(), mirror()], "catalog-own"),
        (vec![failing(own()), disabled(), mirror()], "catalog-mirrored"),
        // The marketplace operator takes over what it is to provide, and deletes only what it has annotated.
        (vec![own(), mirror()], "catalog-mirrored"),
        (vec![stock_catalog(), disabled(), set()], "catalog-disabled"),
        (vec![failing(hosted()), mirror()], "catalog-mirrored"),
        (vec![hosted(), mirror()], "catalog-enabled"),
        (vec![in_state(hosted(), "IDLE"), mirror()], "catalog-enabled"),
        (vec![in_state(own(), "CONNECTING"), disabled()], "catalog-own"),
        (vec![failing(hosted()), failing(mirror())], "catalog-not-mirrored"),
        (vec![failing(hosted())], "catalog-not-mirrored"),
        (vec![failing(catalog("redhat-operators", &mirrored("own:1"))), mirror()], "catalog-own"),
    ] {
        assert_eq!(checked(&subscription("s", "redhat-operators"), &facts)["code"], expected, "{}", json!(facts));
    }
    let recovered = Server::with_facts(json!({}), &[hosted(), mirror()], &[]);
    let resent = update(&subscription("s", RED_HAT), &subscription("s", "redhat-operators"));
    assert_eq!(recovered.admit(&resent).unwrap().0["spec"]["source"], RED_HAT, "it moved back");
}

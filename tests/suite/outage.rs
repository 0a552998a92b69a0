//! While the webhook is down, only a write that brings a new or changed reference waits.

use crate::support::objects::*;
use crate::support::*;

const OUTSIDE: &str = "https://github.com/validatedpatterns/a";
const OTHER: &str = "https://github.com/validatedpatterns/b";

/// An object, the merge patches that go on, and those that wait.
type Case = (Value, Vec<Value>, Vec<Value>);

fn spec(spec: Value) -> Value {
    json!({"spec": spec})
}

fn set(name: &str, more: Value) -> Value {
    let template = with(application("a", json!({"repoURL": OUTSIDE})), json!({"apiVersion": null, "kind": null}));
    let generators = json!([{"git": {"repoURL": OUTSIDE, "revision": "main"}}]);
    let spec = with(json!({"generators": generators, "template": template}), more);
    object("argoproj.io/v1alpha1", "ApplicationSet", "default", name, spec)
}

fn of_applications() -> Vec<Case> {
    let inside = "https://git.corp.example/vp/a";
    let source = |more: Value| spec(json!({"source": more}));
    let parameter = |name: &str, value: &str| source(json!({"helm": {"parameters": [{"name": name, "value": value}]}}));
    let sync = |sync: Value| json!({"operation": {"sync": sync}});
    let (first, second) =
        (json!({"repoURL": inside, "path": "a"}), json!({"repoURL": mirrored("charts"), "chart": "b"}));
    let single = (
        application("single", json!({"repoURL": OUTSIDE, "path": "a"})),
        vec![
            spec(json!({"syncPolicy": {"automated": {"enabled": false}}, "project": "other"})),
            source(json!({"targetRevision": "v2", "path": "b"})),
            parameter("image.tag", "1.2.3"),
            sync(json!({"revision": "abc"})),
            sync(json!({"source": {"repoURL": inside, "path": "a", "targetRevision": "v0"}})),
            json!({"status": {"sync": {"status": "Synced"}}}),
        ],
        vec![
            source(json!({"repoURL": OUTSIDE})),
            source(json!({"chart": "b"})),
            source(json!({"kustomize": {"images": ["nginx:1"]}})),
            source(json!({"helm": {"values": "image: quay.io/a/b:1"}})),
            source(json!({"helm": {"valuesObject": {"image": "quay.io/a/b:1"}}})),
            parameter("image", "quay.io/a/b:1"),
            parameter("operator.source", "redhat-operators"),
            sync(json!({"source": {"repoURL": OTHER}})),
            sync(json!({"sources": [{"repoURL": OTHER}]})),
            spec(json!({"sourceHydrator": {
                "drySource": {"repoURL": OTHER, "path": "a", "targetRevision": "main"}, "syncSource": {"path": "a", "targetBranch": "b"},
            }})),
        ],
    );
    let sources = |sources: Value| spec(json!({"sources": sources}));
    let several = (
        with(application("several", Value::Null), sources(json!([first, second]))),
        vec![
            sources(json!([second, first])),
            sources(json!([first])),
            sync(json!({"source": first, "sources": [first, second]})),
        ],
        vec![sources(json!([first, second, {"repoURL": OTHER}]))],
    );
    vec![single, several]
}

fn of_other_kinds() -> Vec<Case> {
    let repos = |repos: &[&str]| spec(json!({"sourceRepos": repos}));
    let generator =
        |url: &str, revision: &str| spec(json!({"generators": [{"git": {"repoURL": url, "revision": revision}}]}));
    let template = |source: Value| spec(json!({"template": {"spec": {"source": source}}}));
    let rolling = json!({"strategy": {"type": "RollingSync"}});
    let selector = |name: &str| json!({"matchLabels": {"olm.operatorframework.io/metadata.name": name}});
    let in_catalog = |catalog: Value| spec(json!({"source": {"catalog": catalog}}));
    vec![
        (
            subscription("s", "redhat-operators"),
            vec![spec(json!({"channel": "fast", "installPlanApproval": "Manual"}))],
            vec![spec(json!({"source": "redhat-operators"})), spec(json!({"sourceNamespace": "olm"}))],
        ),
        (
            project("granted", &[OUTSIDE]),
            vec![spec(json!({"syncWindows": [{"kind": "deny", "schedule": "* * * * *", "duration": "1h"}]}))],
            vec![repos(&[OUTSIDE, "https://git.corp.example/vp/a", OTHER]), repos(&["https://git.corp.example/vp/a"])],
        ),
        (project("own", &["https://git.corp.example/own"]), vec![repos(&[])], vec![repos(&[OTHER])]),
        (
            set("at-once", json!({})),
            vec![generator("https://git.corp.example/vp/a", "v2"), template(json!({"repoURL": OTHER}))],
            vec![generator(OTHER, "main"), spec(rolling.clone())],
        ),
        (
            set("rolling", rolling),
            vec![
                template(json!({"targetRevision": "v2"})),
                spec(json!({"syncPolicy": {"applicationsSync": "create-only"}})),
            ],
            vec![template(json!({"repoURL": OTHER}))],
        ),
        (
            extension("e", selector("own")),
            vec![in_catalog(json!({"version": "2.0.0"}))],
            vec![in_catalog(json!({"selector": selector("other")}))],
        ),
        (
            with(catalog("own", "quay.io/a/index:1"), json!({"status": null})),
            vec![spec(json!({"priority": 5}))],
            vec![spec(json!({"image": "quay.io/a/index:2"}))],
        ),
        (
            pattern(),
            vec![spec(json!({"gitSpec": {"targetRevision": "v2"}}))],
            vec![
                spec(json!({"gitSpec": {"targetRepo": OTHER}})),
                spec(json!({"multiSourceConfig": {"helmRepoUrl": null}})),
                spec(json!({"extraParameters": [{"name": "a.source", "value": "redhat-operators"}]})),
            ],
        ),
    ]
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn only_a_new_or_changed_reference_waits_and_each_write_is_sent_once() {
    let (cluster, cases) = (Cluster::new(), [of_applications(), of_other_kinds()].concat());
    cluster.put(&red_hat_catalog(22));
    let example = documents(&std::fs::read_to_string("examples/config.yaml").unwrap()).remove(0);
    let server = cluster.install(with(example, json!({"catalogs": {"rewriteImages": true}})));
    cases.iter().for_each(|(object, ..)| drop(cluster.put(object)));
    let everywhere = [
        json!({"metadata": {"labels": {"a": "b"}}}),
        json!({"metadata": {"annotations": {"argocd.argoproj.io/refresh": "normal"}}}),
        json!({"metadata": {"finalizers": ["example.test/a"]}}),
    ];
    let try_patch =
        |object: &Value, patch: &Value| cluster.request("merge", &(Cluster::path(object) + "?dryRun=All"), Some(patch));

    for (object, going_on, waiting) in &cases {
        for patch in everywhere.iter().chain(going_on).chain(waiting).filter(|patch| patch["status"].is_null()) {
            let calls = server.metric("requests_total", &["mutate"]);
            try_patch(object, patch).accepted();
            assert_eq!(server.metric("requests_total", &["mutate"]) - calls, 1.0, "{patch} of {object}");
        }
    }
    drop(server);
    for (object, going_on, waiting) in &cases {
        for patch in everywhere.iter().chain(going_on) {
            let reply = try_patch(object, patch);
            assert_eq!(reply.status, 200, "{patch} of {object}: {}", reply.body);
        }
        for patch in waiting {
            assert_has(format!("{patch}: {}", try_patch(object, patch).body), &["failed calling webhook"]);
        }
        assert_has(
            cluster.dry_run(&with(object.clone(), json!({"metadata": {"name": "new"}}))).body,
            &["failed calling webhook"],
        );
    }
    for names_nothing in [project("new", &[]), extension("new", Value::Null)] {
        cluster.dry_run(&names_nothing).accepted();
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn the_api_server_can_afford_the_conditions_for_large_objects() {
    let cluster = Cluster::new();
    let _server = cluster.install_example();
    let many = |count: usize, item: &dyn Fn(usize) -> Value| Value::from_iter((0..count).map(item));
    let parameters = |count| many(count, &|index| json!({"name": format!("a{index}"), "value": "b".repeat(150)}));
    let source = |index: usize, count| json!({"repoURL": format!("https://git.corp.example/{index}"), "helm": {"parameters": parameters(count)}});
    let with_sources = |name: &str, sources: Value| {
        with(
            application(name, Value::Null),
            json!({"spec": {"sources": sources}, "operation": {"sync": {"sources": sources}}}),
        )
    };
    for large in [
        with_sources("many-sources", many(1000, &|index| source(index, 0))),
        with_sources("most-that-are-compared", many(150, &|index| source(index, 0))),
        with_sources("many-of-both", many(40, &|index| source(index, 50))),
        with_sources("many-parameters", many(1, &|index| source(index, 2000))),
        with(
            project("p", &[]),
            spec(json!({"sourceRepos": many(5000, &|index| json!(format!("https://git.corp.example/{index}")))})),
        ),
        set(
            "s",
            json!({"strategy": {"type": "RollingSync"}, "generators": [{"list": {"elements": parameters(3000)}}]}),
        ),
    ] {
        let stored = cluster.put(&large);
        let patch = json!({"metadata": {"labels": {"a": "b"}}, "spec": {"description": "new"}});
        cluster.request("merge", &Cluster::path(&stored), Some(&patch)).accepted();
        // In another order, each item has to be looked for among the stored ones.
        let mut reordered = stored["spec"].clone();
        reordered.as_object_mut().unwrap().values_mut().filter_map(Value::as_array_mut).for_each(|list| list.reverse());
        cluster.request("merge", &Cluster::path(&stored), Some(&spec(reordered))).accepted();
    }
}

//! Several clusters in one report.

use crate::page::{assert_fits_each_width, in_chromium};
use crate::support::objects::*;
use crate::support::*;

/// A kubeconfig with a context of each name, and a second one of the first cluster, as `oc project` makes it.
fn kubeconfig(folder: &Folder, clusters: &[(&str, Value)]) -> String {
    let named = |key: &str| {
        let entry = |(name, own): &(&str, Value)| with(own[format!("{key}s")][0].clone(), json!({"name": name}));
        Vec::from_iter(clusters.iter().map(entry))
    };
    let context = |name: &str, of: &str| json!({"name": name, "context": {"cluster": of, "user": of}});
    let first = clusters[0].0;
    let mut contexts = vec![with(context("another-project", first), json!({"context": {"namespace": "shop"}}))];
    contexts.extend(clusters.iter().map(|(name, _)| context(name, name)));
    let config =
        json!({"current-context": first, "clusters": named("cluster"), "users": named("user"), "contexts": contexts});
    folder.write("fleet", config.to_string())
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn each_cluster_is_judged_by_its_own_configuration_and_one_that_is_away_is_not_checked() {
    let (east, west) = (Cluster::bare(&[]), Cluster::bare(&[]));
    east.prepare(&json!({"mirror": ROOT}));
    west.prepare(&json!({"mirror": "west.example/m", "mode": "audit"}));
    east.put(&pod("web", &["nginx:1"]));
    west.put(&pod("web", &["nginx:1"]));
    let own = |cluster: &Cluster| serde_json::from_str::<Value>(&cluster.folder.read("admin")).unwrap();
    let mut away = own(&east);
    away["clusters"][0]["cluster"]["server"] = format!("https://127.0.0.1:{}", free_port()).into();
    let fleet = kubeconfig(&east.folder, &[("east", own(&east)), ("west", own(&west)), ("away", away)]);
    let audit = |flags: &[&str]| mirrorgate(&[&["audit", "-n", "default", "--kubeconfig", &fleet], flags].concat(), "");

    let all = audit(&["--all-contexts", "-ojson"]).exits(2);
    let clusters = json!([
        {"name": "away", "status": "not checked"},
        {"name": "east", "status": "checked", "mode": "enforce", "installed": false},
        {"name": "west", "status": "checked", "mode": "audit", "installed": false},
    ]);
    assert_eq!(all.json()["clusters"], clusters);
    let targets = Vec::from_iter(all.results().iter().map(|row| json!([row["cluster"], row["to"]])));
    assert_eq!(
        targets,
        [json!(["east", mirrored("library/nginx:1")]), json!(["west", "west.example/m/library/nginx:1"])]
    );
    assert_has(&all.json()["errors"][0], &["away: not checked: no answer"]);
    assert_has(
        audit(&["--all-contexts"]).out,
        &["    east: ", "west: mirrorgate is not installed", "away: not checked"],
    );
    assert_has(audit(&["--all-contexts", "-ohtml"]).out, &["<h1>Not fully checked</h1>", "away: not checked"]);

    assert_eq!(audit(&["--contexts", "west, east,west", "-ojson"]).exits(0).results().len(), 2);
    let typo = audit(&["--contexts", "east,wets", "-ojson"]).exits(2);
    assert_eq!(typo.results().len(), 1);
    assert_has(typo.err, &["wets: not checked: the kubeconfig has no context wets"]);
    assert_has(audit(&["--contexts", ""]).exits(2).err, &["it names none"]);

    let one = audit(&["-ojson", "--cluster-version", "4.22"]).exits(0).json();
    assert_eq!([&one["cluster"], &one["mode"], &one["version"]], ["east", "enforce", env!("CARGO_PKG_VERSION")]);
    assert_eq!(one["clusters"][0]["version"], "4.22");
    assert!(text(&one["time"]).parse::<k8s_openapi::jiff::Timestamp>().is_ok(), "{}", one["time"]);
}

/// docs/audit-page.png is a picture of this page, which is left in the file that `MIRRORGATE_TEST_PAGE` names.
#[test]
#[ignore = "needs an API server and chromium; scripts/test runs it"]
fn in_a_browser_two_clusters_have_their_own_rows_and_commands() {
    let (east, west) = (Cluster::new(), Cluster::new());
    let no_route = "pinging container registry quay.io: dial tcp: lookup quay.io: no such host";
    for (cluster, mode) in [(&east, "enforce"), (&west, "audit")] {
        cluster.put_all(&[red_hat_catalog(22), namespace("shop"), namespace("monitoring")]);
        cluster.put(&within("shop", subscription("amq-streams", "redhat-operators")));
        cluster.put_all(
            &["web", "cart", "search"].map(|name| within("shop", pod(name, &[&mirrored(&format!("shop/{name}:2"))]))),
        );
        cluster.prepare(&json!({"mirror": ROOT, "mode": mode}));
    }
    east.put(&within("shop", stuck("worker", "quay.io/shop/worker:2", no_route)));
    west.put(&within("monitoring", subscription("grafana", "community-operators")));
    let own = |cluster: &Cluster| serde_json::from_str::<Value>(&cluster.folder.read("admin")).unwrap();
    let fleet = kubeconfig(&east.folder, &[("east", own(&east)), ("west", own(&west))]);
    let html = execute(command().env("KUBECONFIG", fleet).args(["audit", "--contexts", "east,west", "-ohtml"]), b"")
        .exits(1)
        .out;
    if let Some(file) = std::env::var_os("MIRRORGATE_TEST_PAGE") {
        std::fs::write(file, &html).unwrap();
    }
    let script =
        r#"tell([...document.querySelectorAll("tr.blocks:not([hidden]) .remedy code")].map((it) => it.textContent));"#;
    let commands =
        json!(["mirrorgate repoint --pods --apply --context east", "mirrorgate repoint --apply --context east"]);
    assert_eq!(in_chromium(&Folder::new(), &html, "#cluster=east", script), commands);
    assert_fits_each_width(&html);
}

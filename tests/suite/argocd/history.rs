//! One history of commits, through a cluster without the webhook and through one with it.
//!
//! Each file of `tests/fixtures/argocd-history` is a case, with its commits in order. The first cluster's Git has the
//! inside spelling of each `${name}`, and the lines that start with `#inside`.

use std::collections::BTreeMap;

use super::programs::*;
use crate::support::objects::*;
use crate::support::*;

const COMMITS: usize = 4;
const WAYS_TO_SYNC: [(&str, Option<&str>); 3] =
    [("plain", None), ("ssa", Some("ServerSideApply=true")), ("respect", Some("RespectIgnoreDifferences=true"))];
/// Those that hold a rewritten object in their first commit.
const DRIFTING: [&str; 9] =
    ["catalog", "dropped-approval", "null-parameter", "pattern", "pod", "project", "sets", "sources", "values"];
const COLLECTIONS: [&str; 11] = [
    "/api/v1/configmaps",
    "/api/v1/pods",
    "/api/v1/services",
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
    "/apis/apps/v1/deployments",
    "/apis/argoproj.io/v1alpha1/applications",
    "/apis/argoproj.io/v1alpha1/applicationsets",
    "/apis/argoproj.io/v1alpha1/appprojects",
    "/apis/batch/v1/jobs",
    "/apis/gitops.hybrid-cloud-patterns.io/v1alpha1/patterns",
    "/apis/operators.coreos.com/v1alpha1/subscriptions",
];

/// By name: outside, and inside.
fn spellings(git: &GitServer) -> Vec<(&'static str, String, String)> {
    vec![
        ("catalog", "redhat-operators".into(), RED_HAT.into()),
        ("olm", "olm".into(), MARKETPLACE.into()),
        ("charts", "https://charts.public.example/stable".into(), mirrored("stable")),
        ("git", PUBLIC_GIT.into(), git.url.clone()),
        ("escaped", PUBLIC_GIT.replace('/', "\\/"), git.url.clone()),
        ("quay", "quay.io/acme".into(), mirrored("acme")),
        ("library", "docker.io/library".into(), mirrored("library")),
        ("docker", "docker.io".into(), mirrored("library")),
        ("pin", "nginx".into(), format!("nginx={}", mirrored("library/nginx"))),
        ("patterns", String::new(), mirrored("patterns")),
        ("empty", "''".into(), mirrored("patterns")),
    ]
}

fn cases() -> BTreeMap<String, Vec<String>> {
    let files = std::fs::read_dir("tests/fixtures/argocd-history").unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| {
        let commits = std::fs::read_to_string(&path).unwrap().split("# next commit\n").map(String::from).collect();
        (path.file_stem().unwrap().to_string_lossy().into_owned(), commits)
    };
    files.map(read).collect()
}

/// Each Application's name, case and sync option.
fn applications() -> Vec<(String, String, Option<&'static str>)> {
    let of_case = |case: String| WAYS_TO_SYNC.map(|(way, option)| (format!("{case}-{way}"), case.clone(), option));
    cases().into_keys().flat_map(of_case).collect()
}

struct Site<'g> {
    argo: ArgoCd,
    git: &'g GitServer,
    is_connected: bool,
}

impl Site<'_> {
    fn repository(&self) -> &str {
        if self.is_connected { "connected" } else { "gap" }
    }

    fn commit(&self, number: usize) -> String {
        let cases = cases();
        for (name, case, _) in applications() {
            let mut manifests = cases[&case][number.min(cases[&case].len() - 1)].replace("${name}", &name);
            for (variable, outside, inside) in spellings(self.git) {
                manifests =
                    manifests.replace(&format!("${{{variable}}}"), if self.is_connected { &inside } else { &outside });
            }
            let manifests = if self.is_connected { manifests.replace("#inside ", "") } else { manifests };
            self.git.folder.write(&format!("{}/{name}/all.yaml", self.repository()), format!("---\n{manifests}"));
        }
        self.git.commit(self.repository())
    }

    fn create_applications(&self) {
        let url = format!("{}/{}", if self.is_connected { &self.git.url } else { PUBLIC_GIT }, self.repository());
        for (name, _, option) in applications() {
            self.argo.cluster.put(&labelled(automated(&name, &url, &name, option), "history", "yes"));
        }
    }

    fn roots(&self) -> Vec<Value> {
        self.argo.list("/apis/argoproj.io/v1alpha1/namespaces/argocd/applications?labelSelector=history")
    }

    fn refresh(&self) {
        self.roots().iter().for_each(|root| self.argo.refresh(root));
    }

    /// Each has either found nothing to do, or tried to sync, or cannot compare.
    fn await_commit(&self, commit: &str) {
        let is_done = |root: &Value| {
            let status = &root["status"];
            let has_tried = status["operationState"]["syncResult"]["revision"] == commit;
            status["sync"]["revision"] == commit
                && (has_tried || (is_idle(root) && status["sync"]["status"] != "OutOfSync"))
        };
        eventually_empty(&format!("{} has dealt with {commit}", self.repository()), || {
            let busy = self.roots().into_iter().filter(|root| !is_done(root));
            busy.map(|root| format!("{}: {}", root["metadata"]["name"], root["status"])).collect()
        });
    }

    fn sync_statuses(&self) -> BTreeMap<String, Value> {
        let status =
            |root: Value| (text(&root["metadata"]["name"]).to_owned(), root["status"]["sync"]["status"].clone());
        self.roots().into_iter().map(status).collect()
    }

    fn stored(&self) -> BTreeMap<String, Value> {
        let widgets = WAYS_TO_SYNC.map(|(way, _)| format!("/apis/crd-new-field-{way}.test/v1/widgets"));
        let mut objects = BTreeMap::new();
        for collection in COLLECTIONS.into_iter().chain(widgets.iter().map(String::as_str)) {
            for object in self.argo.list(collection) {
                let metadata = &object["metadata"];
                if metadata["annotations"]["argocd.argoproj.io/tracking-id"].is_string()
                    || metadata["ownerReferences"][0]["kind"] == "ApplicationSet"
                    || text(&metadata["name"]).starts_with("widgets.")
                {
                    objects.insert(
                        format!("{collection} {}/{}", text(&metadata["namespace"]), text(&metadata["name"])),
                        object,
                    );
                }
            }
        }
        objects
    }

    /// What Argo CD has deployed, less what differs between any two clusters.
    fn deployed(&self) -> BTreeMap<String, Value> {
        let content = |object: Value| {
            let mut annotations = object["metadata"]["annotations"].as_object().cloned().unwrap_or_default();
            annotations
                .retain(|key, _| !key.ends_with("/last-applied-configuration") && key != "mirrorgate.io/original");
            let mut spec = object["spec"].clone();
            if spec["clusterIP"].is_string() {
                spec = spec["ports"].take();
            } else if spec["backoffLimit"].is_number() {
                spec = spec["template"]["spec"].take();
            }
            json!({"annotations": annotations, "data": object["data"], "spec": spec})
        };
        self.stored().into_iter().map(|(name, object)| (name, content(object))).collect()
    }
}

fn differences(connected: &BTreeMap<String, Value>, gap: &BTreeMap<String, Value>) -> Vec<String> {
    let names = connected.keys().chain(gap.keys().filter(|name| !connected.contains_key(*name)));
    let differing = names.filter(|name| connected.get(*name) != gap.get(*name));
    differing
        .map(|name| format!("{name}\n connected: {}\n gap:       {}", json!(connected.get(name)), json!(gap.get(name))))
        .collect()
}

fn deploy(sites: &[Site<'_>; 2], number: usize) {
    let before = sites[0].deployed();
    let commits = sites.each_ref().map(|site| site.commit(number));
    for site in sites {
        if site.roots().is_empty() { site.create_applications() } else { site.refresh() }
    }
    sites.iter().zip(&commits).for_each(|(site, commit)| site.await_commit(commit));
    // Else the two could agree by both doing nothing.
    eventually_empty("the connected cluster is Synced, but for what server-side apply refuses", || {
        let mut statuses = sites[0].sync_statuses();
        statuses.retain(|name, status| status != "Synced" && !is_refused_anywhere(name));
        statuses.into_keys().map(|name| format!("{name}: {}", sites[0].argo.application(&name)["status"])).collect()
    });
    eventually_empty(&format!("the clusters agree after commit {number}"), || {
        differences(&sites[0].deployed(), &sites[1].deployed())
    });
    assert_ne!(sites[0].deployed(), before);
}

/// Argo CD cannot compare or sync these under server-side apply, with or without the webhook.
fn is_refused_anywhere(name: &str) -> bool {
    ["variable-twice-ssa", "null-parameter-ssa", "crd-new-field-ssa"].contains(&name)
}

fn await_same_statuses(sites: &[Site<'_>; 2]) {
    eventually_empty("each Application is as Synced as on the connected cluster", || {
        differences(&sites[0].sync_statuses(), &sites[1].sync_statuses())
    });
}

fn assert_quiet(site: &Site<'_>) {
    eventually("no sync runs", || site.roots().iter().all(is_idle));
    let syncs =
        || Vec::from_iter(site.roots().iter().map(|root| root["status"]["operationState"]["startedAt"].clone()));
    let (syncs_before, deployed_before) = (syncs(), site.deployed());
    for _ in 0..2 {
        site.refresh();
        eventually("the refresh", || site.roots().iter().all(is_idle));
    }
    assert_eq!(syncs(), syncs_before);
    assert_eq!(differences(&deployed_before, &site.deployed()), [""; 0]);
}

/// Each changes a field that is rewritten, or the text around one.
fn edit_by_hand(site: &Site<'_>) {
    for (way, _) in WAYS_TO_SYNC {
        let patch = |case: &str, object: Value, pointer: &str, change: &dyn Fn(&str) -> String| {
            let object = site.argo.cluster.get(&within(&format!("{case}-{way}"), object));
            let value = change(object.pointer(pointer).map_or("", text));
            let operation = if pointer.ends_with('-') { "add" } else { "replace" };
            let patch = json!([{"op": operation, "path": pointer, "value": value}]);
            let edited = site.argo.cluster.request("json", &Cluster::path(&object), Some(&patch)).accepted();
            assert_ne!(edited["spec"], object["spec"]);
        };
        let child = || application("child", Value::Null);
        patch("catalog", subscription("same", ""), "/spec/source", &|_| "by-hand".into());
        patch("sources", child(), "/spec/sources/0/repoURL", &|_| format!("{PUBLIC_GIT}/by-hand"));
        patch("values", child(), "/spec/source/helm/values", &|values| values.replace("replicas: 1", "replicas: 7"));
        patch("project", project("team", &[]), "/spec/sourceRepos/-", &|_| "quay.io/by-hand".into());
        patch("pod", pod("bare", &[]), "/spec/containers/0/image", &|_| "quay.io/acme/by-hand:1".into());
    }
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn every_commit_deploys_as_on_a_connected_cluster() {
    with_no_route_out(|| {
        let git = GitServer::start();
        for folder in ["envs/dev", "envs/prod", "rolled/dev", "rolled/prod"] {
            git.folder.write(&format!("shop/{folder}/README"), "");
        }
        git.commit("shop");
        let sites = [true, false].map(|is_connected| Site { argo: ArgoCd::start(), git: &git, is_connected });
        let (gap, mut config) = (&sites[1], git.config());
        let patterns = json!({"source": "https://charts.validatedpatterns.io", "mirror": mirrored("patterns")});
        config["repositories"].as_array_mut().unwrap().push(patterns);
        let _webhook = gap.argo.cluster.install(config);

        deploy(&sites, 0);
        let drifting = Vec::from_iter(DRIFTING.iter().map(|case| format!("{case}-plain")));
        eventually_empty("only the Applications that hold a rewritten object are OutOfSync", || {
            let mut statuses = gap.sync_statuses();
            statuses
                .retain(|name, status| name.ends_with("-plain") && (status == "OutOfSync") != drifting.contains(name));
            statuses.into_keys().collect()
        });
        let cures = [
            "warn [argocd-drift]",
            "argocd/catalog-plain",
            "mirrorgate rewrite",
            "mirrorgate repoint --argocd --apply",
        ];
        assert_has(gap.argo.cluster.mirrorgate(&["doctor"]).out, &cures);
        (1..COMMITS).for_each(|number| deploy(&sites, number));

        let repointed = gap.argo.cluster.mirrorgate(&["repoint", "--argocd", "--apply"]).exits(0);
        assert_eq!(repointed.err, "");
        await_same_statuses(&sites);
        for number in (0..COMMITS).chain([0]) {
            deploy(&sites, number);
            await_same_statuses(&sites);
        }
        assert_quiet(gap);
        assert_has(gap.argo.cluster.mirrorgate(&["doctor", "-v"]).out, &["pass  argocd-drift"]);

        edit_by_hand(gap);
        eventually_empty("the edits are healed", || differences(&sites[0].deployed(), &gap.deployed()));
        await_same_statuses(&sites);
    });
}

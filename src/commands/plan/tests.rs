//! Tables of checkouts, and the plan for each. They hold only manifests, so no program is run.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::catalogs::GivenCatalogs;
use super::checkout::RenderedCheckout;
use super::make::{Inputs, make};
use super::start::{GivenSet, Start};
use crate::checkout::input::{Input, Text};
use crate::checkout::render::{AddressBook, Renderer, Settings, TargetCluster};
use crate::commands::shared::global_flags::runtime;
use crate::commands::shared::render::for_scan;
use crate::commands::test_checkout::{ROOT, TestCheckout, VERSION, config_text, pod, settings};
use crate::engine::resolve::Snapshot;
use crate::scan::imageset::{Earlier, ImageSet};
use crate::scan::report::Accepted;
use crate::syntax::document::{commented, yaml};

#[derive(Default)]
struct Case<'c> {
    name: &'c str,
    objects: &'c [&'c str],
    /// The value of `mirror` in the user's image set.
    given: &'c str,
    /// Those of the plan before this one.
    earlier_objects: &'c [&'c str],
    accept: &'c str,
    prunes: bool,
    /// The value of `delete` in delete.yaml.
    deleted: &'c str,
    /// The value of `mirror` in the new image set.
    set: &'c str,
    /// What config.yaml has beside its version and its root.
    config: &'c str,
    /// The references that fail the plan.
    unresolved: &'c [&'c str],
    by_hand: &'c [&'c str],
}

struct Planned {
    set: String,
    config: String,
    unresolved: Vec<String>,
    by_hand: Vec<String>,
    deleted: Value,
}

fn plan(objects: &[&str], case: &Case<'_>, earlier_set: Option<&Earlier>) -> Planned {
    let files = TestCheckout::new(&[("all.yaml", &objects.join("\n---\n"))]);
    let (config, mut facts) = settings("");
    let target = TargetCluster { version: Some(VERSION), platform: "None".into(), domain: "apps.example".into() };
    let timeout = Duration::from_secs(60);
    let render = Settings {
        paths: &files.paths,
        exclusions: &[],
        mappings: Vec::new(),
        address_book: AddressBook::on_either_side(&config, &facts),
        plain_plugins: Vec::new(),
        access: None,
        target,
        default_namespace: "",
        timeout,
    };
    let renderer = &Renderer::new(render, runtime().unwrap()).unwrap();
    let (batch, ref rendering) = for_scan(renderer, &mut facts).unwrap();
    let given = Text {
        input: Input::file(Path::new("given.yaml")),
        content: format!("kind: ImageSetConfiguration\nmirror: {{{}}}", case.given),
        encoding: Default::default(),
    };
    let set = ImageSet::read_for_merging(&given, VERSION).unwrap().0;
    let given = GivenSet { set, text: &given.content, is_untouched_plan: false };
    let inputs = Inputs {
        snapshot: Snapshot::new(config, facts),
        root: ROOT.into(),
        version: VERSION,
        config: &config_text(""),
        start: Start::new(given, earlier_set, Default::default(), VERSION),
        releases: &[],
        prunes: case.prunes,
        earlier_config: "",
        catalogs: GivenCatalogs::read(&[], VERSION).unwrap(),
        accepted: Accepted::read("accept.yaml", case.accept, time::Date::MIN).unwrap(),
    };
    let (files, summary) =
        make(RenderedCheckout { batch, rendering, default_namespace: None, renderer }, inputs).unwrap();
    assert_eq!(summary.errors, [""; 0], "{}", case.name);
    let failures = summary.unresolved.into_iter().filter(|item| item.accepted.is_none());
    Planned {
        set: files.image_set_heading + &commented::write(&files.image_set),
        config: commented::write(&files.config),
        unresolved: failures.map(|item| item.from).collect(),
        deleted: files.deletions.map_or(parsed("{}"), |file| parsed(&commented::write(&file))["delete"].take()),
        by_hand: summary.by_hand.into_iter().map(|item| item.from).collect(),
    }
}

fn parsed(text: &str) -> Value {
    yaml::load(text).documents[0].root.to_value()
}

fn check(cases: &[Case<'_>]) {
    for case in cases {
        let has_earlier = !case.earlier_objects.is_empty();
        let earlier = has_earlier.then(|| Earlier::read(&plan(case.earlier_objects, case, None).set).unwrap());
        let planned = plan(case.objects, case, earlier.as_ref());
        assert_eq!(parsed(&planned.set)["mirror"], parsed(&format!("{{{}}}", case.set)), "{}", case.name);
        let config = format!("version: 1\n{}", config_text(case.config));
        assert_eq!(parsed(&planned.config), parsed(&config), "{}", case.name);
        assert_eq!(planned.unresolved, case.unresolved, "{}", case.name);
        assert_eq!(planned.deleted, parsed(&format!("{{{}}}", case.deleted)), "{}", case.name);
        assert_eq!(planned.by_hand, case.by_hand, "{}", case.name);
    }
}

fn subscription(package: &str, more: &str) -> String {
    let spec = format!("{{name: {package}, source: redhat-operators, sourceNamespace: openshift-marketplace, {more}}}");
    format!("{{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {{name: s}}, spec: {spec}}}")
}

fn object(api_version: &str, kind: &str, spec: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: o}}, spec: {{{spec}}}}}")
}

fn of_red_hat(packages: &str) -> String {
    format!("operators: [{{catalog: 'registry.redhat.io/redhat/redhat-operator-index:v4.22', packages: [{packages}]}}]")
}

#[test]
fn images() {
    check(&[
        Case {
            name: "a short name is spelled out, and listed once",
            objects: &[&pod("nginx"), &pod("docker.io/library/nginx:latest")],
            set: "additionalImages: [{name: 'docker.io/library/nginx:latest'}]",
            ..Case::default()
        },
        Case {
            name: "a host that is carried becomes known to be outside",
            objects: &[&pod("registry.vendor.com/a/b:1")],
            set: "additionalImages: [{name: 'registry.vendor.com/a/b:1'}]",
            config: "outside: [registry.vendor.com]",
            ..Case::default()
        },
        Case {
            name: "a private address is not carried",
            objects: &[&pod("10.0.0.1:5000/a/b:1")],
            by_hand: &["10.0.0.1:5000/a/b:1"],
            ..Case::default()
        },
        Case {
            name: "of two images with one path, one moves, and the webhook is told",
            objects: &[&pod("quay.io/a/b:1"), &pod("ghcr.io/a/b:1")],
            set: "additionalImages: [{name: 'ghcr.io/a/b:1', targetRepo: ghcr/a/b}, {name: 'quay.io/a/b:1'}]",
            config: "images: {rules: [{source: ghcr.io/a, mirror: m.example/r/ghcr/a}]}",
            ..Case::default()
        },
        Case {
            name: "the user's targetRepo gets its rule",
            objects: &[&pod("quay.io/a/b:1")],
            given: "additionalImages: [{name: 'quay.io/a/b:1', targetRepo: x/b}]",
            set: "additionalImages: [{name: 'quay.io/a/b:1', targetRepo: x/b}]",
            config: "images: {rules: [{source: quay.io/a, mirror: m.example/r/x}]}",
            ..Case::default()
        },
        Case {
            name: "a blocked image is unresolved, and what plan does not read stays",
            objects: &[&pod("quay.io/a/b:1")],
            given: "blockedImages: [{name: quay.io/a}], platform: {graph: true}",
            set: "blockedImages: [{name: quay.io/a}], platform: {graph: true}",
            unresolved: &["quay.io/a/b:1"],
            ..Case::default()
        },
        Case { name: "an invalid name", objects: &[&pod("A B")], unresolved: &["A B"], ..Case::default() },
        Case {
            name: "the same, accepted",
            objects: &[&pod("A B")],
            accept: "- {code: image-invalid, reason: a sample}",
            ..Case::default()
        },
        Case {
            name: "what an earlier plan added stays",
            earlier_objects: &[&pod("quay.io/a/b:1")],
            objects: &[&pod("quay.io/a/b:2")],
            set: "additionalImages: [{name: 'quay.io/a/b:1'}, {name: 'quay.io/a/b:2'}]",
            ..Case::default()
        },
    ]);
}

#[test]
fn operators() {
    check(&[
        Case {
            name: "a channel becomes the default one",
            objects: &[&subscription("a", "channel: fast")],
            set: &of_red_hat("{name: a, defaultChannel: fast, channels: [{name: fast}]}"),
            ..Case::default()
        },
        Case {
            name: "a starting version becomes a bound",
            objects: &[&subscription("a", "channel: fast, startingCSV: a.v1.2.3")],
            set: &of_red_hat("{name: a, defaultChannel: fast, channels: [{name: fast, minVersion: 1.2.3-0}]}"),
            ..Case::default()
        },
        Case {
            name: "the user's entry is widened",
            objects: &[&subscription("a", "channel: fast")],
            given: &of_red_hat("{name: a, channels: [{name: stable}]}"),
            set: &of_red_hat("{name: a, defaultChannel: stable, channels: [{name: fast}, {name: stable}]}"),
            ..Case::default()
        },
        Case {
            name: "a whole catalog gets no package, which would drop the others",
            objects: &[&subscription("a", "")],
            given: &of_red_hat(""),
            set: &of_red_hat(""),
            ..Case::default()
        },
        Case {
            name: "an earlier plan's package stays in its catalog",
            earlier_objects: &[&subscription("b", "")],
            objects: &[&subscription("a", "")],
            set: &of_red_hat("{name: a}, {name: b}"),
            ..Case::default()
        },
    ]);
}

#[test]
fn nothing_is_listed_that_cannot_be_pulled() {
    check(&[
        Case { name: "the cluster's own route", objects: &[&pod("registry.apps.example/a/b:1")], ..Case::default() },
        Case {
            name: "an image that is given up",
            objects: &[&pod("latest")],
            accept: "- {from: latest, reason: a build fills this tag}",
            by_hand: &["latest"],
            ..Case::default()
        },
        Case {
            name: "a tag that stands elsewhere is not guessed",
            objects: &[&object("acme.example/v1", "Database", "version: v8, pd: {baseImage: quay.io/a/pd}")],
            unresolved: &["quay.io/a/pd"],
            ..Case::default()
        },
        Case {
            name: "a placeholder",
            objects: &[&pod("'quay.io/a/b:${TAG}'")],
            unresolved: &["quay.io/a/b:${TAG}"],
            ..Case::default()
        },
    ]);
}

#[test]
fn what_operators_bring() {
    let hub = object("operator.open-cluster-management.io/v1", "MultiClusterHub", "");
    let acm = |channel: &str| subscription("advanced-cluster-management", &format!("channel: {channel}"));
    let on = |name: &str, channel: &str| {
        format!("{{name: {name}, defaultChannel: {channel}, channels: [{{name: {channel}}}]}}")
    };
    let virtualization = |spec| object("hco.kubevirt.io/v1beta1", "HyperConverged", spec);
    check(&[
        Case {
            name: "ACM brings its engine, on the matching channel",
            objects: &[&acm("release-2.14"), &hub],
            set: &of_red_hat(
                &[on("advanced-cluster-management", "release-2.14"), on("multicluster-engine", "stable-2.9")].join(","),
            ),
            ..Case::default()
        },
        Case {
            name: "no channel is guessed for a release that the table lacks",
            objects: &[&acm("release-9.0")],
            set: &of_red_hat(&(on("advanced-cluster-management", "release-9.0") + ", {name: multicluster-engine}")),
            by_hand: &["multicluster-engine"],
            ..Case::default()
        },
        Case { name: "a hub by itself", objects: &[&hub], by_hand: &["multicluster-engine"], ..Case::default() },
        Case { name: "boot images", objects: &[&virtualization("")], by_hand: &["HyperConverged"], ..Case::default() },
        Case {
            name: "no boot images",
            objects: &[&virtualization("enableCommonBootImageImport: false")],
            ..Case::default()
        },
    ]);
}

#[test]
fn releases() {
    let name = |version: &str| format!("quay.io/openshift-release-dev/ocp-release{version}");
    let release =
        |version| object("hive.openshift.io/v1", "ClusterImageSet", &format!("releaseImage: '{}'", name(version)));
    let platform = |architectures: &str, min: &str, max: &str| {
        format!(
            "platform: {{architectures: [{architectures}], channels: [{{name: stable-4.22, minVersion: {min}, maxVersion: {max}}}]}}"
        )
    };
    let digest = format!("@sha256:{}", "ab".repeat(32));
    check(&[
        Case {
            name: "a release is no single image",
            objects: &[&release(":4.22.3-x86_64")],
            set: &platform("amd64", "4.22.3", "4.22.3"),
            ..Case::default()
        },
        Case {
            name: "the user's channel is widened",
            objects: &[&release(":4.22.9-multi")],
            given: &platform("amd64", "4.22.3", "4.22.3"),
            set: &platform("amd64, multi", "4.22.3", "4.22.9"),
            ..Case::default()
        },
        Case {
            name: "an earlier plan's release stays",
            earlier_objects: &[&release(":4.22.3-x86_64")],
            objects: &[&release(":4.22.9-x86_64")],
            set: &platform("amd64", "4.22.3", "4.22.9"),
            ..Case::default()
        },
        Case {
            name: "a digest does not tell the version",
            objects: &[&release(&digest)],
            unresolved: &[&name(&digest)],
            ..Case::default()
        },
    ]);
}

#[test]
fn catalogs_and_signatures() {
    let extension = object(
        "olm.operatorframework.io/v1",
        "ClusterExtension",
        "source: {sourceType: Catalog, catalog: {packageName: db}}",
    );
    let catalog = "{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, spec: {image: 'quay.io/a/index:latest'}, \
        metadata: {name: own, namespace: openshift-marketplace, annotations: \
        {olm.catalogImageTemplate: 'quay.io/a/index:v{kube_major_version}.{kube_minor_version}'}}}";
    let verified = "url: 'oci://quay.io/a/b', ref: {tag: '2'}, verify: {provider: cosign}";
    check(&[
        Case {
            name: "an extension that names no catalog",
            objects: &[&extension],
            unresolved: &["db"],
            ..Case::default()
        },
        Case {
            name: "the same, with its package in the user's set",
            objects: &[&extension],
            given: &of_red_hat("{name: db}"),
            set: &of_red_hat("{name: db}"),
            ..Case::default()
        },
        Case {
            name: "OLM writes the template over the image",
            objects: &[catalog, &subscription("a", "").replace("redhat-operators", "own")],
            set: "operators: [{catalog: 'quay.io/a/index:v1.35', packages: [{name: a}]}]",
            ..Case::default()
        },
        Case {
            name: "a signature is by hand",
            objects: &[&object("source.toolkit.fluxcd.io/v1", "OCIRepository", verified)],
            set: "additionalImages: [{name: 'quay.io/a/b:2'}]",
            by_hand: &["oci://quay.io/a/b"],
            ..Case::default()
        },
    ]);
}

#[test]
fn manual_approval() {
    let pinned = |version: &str| {
        subscription("a", &format!("channel: s, installPlanApproval: Manual, startingCSV: a.v{version}"))
    };
    let with_bounds =
        |bounds: &str| of_red_hat(&format!("{{name: a, defaultChannel: s, channels: [{{name: s, {bounds}}}]}}"));
    check(&[
        Case {
            name: "only that version",
            objects: &[&pinned("1.2.0")],
            set: &with_bounds("minVersion: 1.2.0, maxVersion: 1.2.0"),
            ..Case::default()
        },
        Case {
            name: "two pins take all between them",
            objects: &[&pinned("1.4.0"), &pinned("1.2.0")],
            set: &with_bounds("minVersion: 1.2.0, maxVersion: 1.4.0"),
            ..Case::default()
        },
        Case {
            name: "another Subscription needs the head",
            objects: &[&pinned("1.2.0"), &subscription("a", "channel: s")],
            set: &with_bounds("minVersion: 1.2.0-0"),
            ..Case::default()
        },
        Case {
            name: "with no version, the head is installed",
            objects: &[&subscription("a", "channel: s, installPlanApproval: Manual")],
            set: &with_bounds(""),
            ..Case::default()
        },
        Case {
            name: "the user's entry is not narrowed",
            objects: &[&pinned("1.2.0")],
            given: &with_bounds(""),
            set: &with_bounds("minVersion: 1.2.0-0"),
            ..Case::default()
        },
        Case {
            name: "the way from last month's version stays",
            earlier_objects: &[&pinned("1.2.0")],
            objects: &[&pinned("1.4.0")],
            set: &with_bounds("minVersion: 1.2.0, maxVersion: 1.4.0"),
            ..Case::default()
        },
        Case {
            name: "until it is pruned, and no version of a channel in use is deleted",
            earlier_objects: &[&pinned("1.2.0"), &subscription("b", "")],
            objects: &[&pinned("1.4.0")],
            prunes: true,
            set: &with_bounds("minVersion: 1.4.0, maxVersion: 1.4.0"),
            deleted: &of_red_hat("{name: b}"),
            ..Case::default()
        },
    ]);
}

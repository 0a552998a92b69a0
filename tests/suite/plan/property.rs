//! What holds of any plan.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;

use super::workspace::*;
use crate::support::objects::*;
use crate::support::*;

fn image() -> impl Strategy<Value = String> {
    let hosts = select(
        &["", "docker.io/", "quay.io/", "ghcr.io/", "reg.kyverno.io/", "r.example:5000/", "registry.redhat.io/"][..],
    );
    let versions = select(vec![String::new(), ":1".into(), ":2".into(), format!("@{DIGEST}"), format!(":1@{DIGEST}")]);
    (hosts, select(&["web", "acme/web", "acme/db", "acme/team/web"][..]), versions)
        .prop_map(|(host, path, version)| format!("{host}{path}{version}"))
}

fn any_subscription() -> impl Strategy<Value = Value> {
    let wishes = [
        ("", ""),
        ("", "1.0.0"),
        ("stable", ""),
        ("stable", "1.1.0"),
        ("fast", ""),
        ("fast", "2.0.0"),
        ("fast", "2.1.0-3"),
    ];
    (select(&["a", "b"][..]), select(wishes.to_vec())).prop_map(|(name, (channel, version))| {
        subscribed(
            name,
            json!({"channel": channel, "startingCSV": (!version.is_empty()).then(|| format!("{name}.v{version}"))}),
        )
    })
}

fn own_set() -> impl Strategy<Value = Value> {
    let packages = select(vec![
        json!({"name": "lib"}),
        json!({"name": "a"}),
        json!({"name": "a", "minVersion": "1.1.0"}),
        json!({"name": "b", "defaultChannel": "fast", "channels": [{"name": "fast", "maxVersion": "2.0.0"}]}),
        json!({"name": "b", "channels": [{"name": "stable", "minVersion": "1.1.0"}]}),
    ]);
    let images = select(vec![
        json!({"name": "quay.io/else/x:1"}),
        json!({"name": "docker.io/web:1"}),
        json!({"name": "ghcr.io/acme/web:0"}),
        json!({"name": "ghcr.io/acme/web:1", "targetRepo": "gh/web"}),
        json!({"name": "quay.io/acme/db:1", "targetRepo": "renamed"}),
    ]);
    (packages, images).prop_map(|(package, image)| json!({"operators": [{"catalog": INDEX, "packages": [package]}], "additionalImages": [image]}))
}

#[test]
fn check_finds_nothing_missing_from_a_plan_and_a_plan_of_a_plan_is_the_same() {
    let channels: &[(&str, &[&str])] = &[("stable", &["1.0.0", "1.1.0"]), ("fast", &["2.0.0", "2.1.0-3"])];
    let catalog = [("a", json!([requires("lib", ">=2.0.0")])), ("b", json!([])), ("lib", json!([]))];
    let catalog = stream(&catalog.map(|(name, properties)| package_blobs(name, channels, properties)).concat());
    let cases = (
        prop::collection::vec(image(), 1..7),
        prop::collection::vec(any_subscription(), 0..4),
        prop::option::of(own_set()),
        any::<bool>(),
    );
    let complete = Cell::new(0);
    let holds = |(images, mut objects, set, has_catalog): (Vec<String>, Vec<Value>, Option<Value>, bool)| {
        objects.extend(images.iter().map(|image| pod("p", &[image])));
        let workspace = Workspace::with(&objects);
        workspace.folder.write("catalog.yaml", &catalog);
        let catalog: &[&str] = if has_catalog { &["--catalog", "redhat-operator-index=catalog.yaml"] } else { &[] };
        let flags = [catalog, &Vec::from_iter(set.into_iter().flat_map(|set| workspace.set(set)))].concat();
        let first = workspace.plan(&flags);
        prop_assert!(first.code < 2, "{}", first.err);
        let files = workspace.files();
        // Reading the set also holds it against what oc-mirror accepts.
        let check =
            workspace.run(&["check", "in", "-c", "out/config.yaml", "--imageset", "out/imageset.yaml", "-ojson"]);
        let unresolved = first.json()["unresolved"].to_string();
        for row in check.results().iter().filter(|row| row["imageset"]["status"] == "missing") {
            prop_assert!(unresolved.contains(&row["from"].to_string()), "{row} in\n{}", files[0]);
        }
        complete.set(complete.get() + usize::from(first.code == 0));

        workspace.plan(&[catalog, &["--imageset", "out/imageset.yaml", "-c", "out/config.yaml"]].concat());
        prop_assert_eq!(&workspace.files(), &files);
        objects.reverse();
        workspace.folder.write("in/all.yaml", stream(&objects));
        workspace.plan(&flags);
        prop_assert_eq!(&workspace.files(), &files);
        Ok(())
    };
    runner(100).run(&cases, holds).unwrap();
    // Calling everything unresolved would pass too.
    assert!(complete.get() > 75, "{complete:?}");
}

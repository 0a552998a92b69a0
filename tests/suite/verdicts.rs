//! The verdict of `check`, and the commands that it offers.

use crate::support::objects::*;
use crate::support::*;

const FACTS: [&str; 2] = ["--from", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cluster-resources")];
const VERSION: [&str; 2] = ["--cluster-version", "4.22"];

fn report(objects: &[Value], flags: &[&str]) -> String {
    let folder = Folder::new();
    folder.write("-a.yaml", stream(objects));
    folder.write("accept.yaml", "- {from: 'quay.io/a/kept:1', reason: stays public}");
    folder.write("set.yaml", "{apiVersion: mirror.openshift.io/v2alpha1, kind: ImageSetConfiguration, mirror: {}}");
    let mut check = command();
    check.current_dir(folder.path("")).args(["check", "--mirror", ROOT]).args(flags).args(["--", "-a.yaml"]);
    execute(&mut check, b"").out
}

fn uncovered(image: &str) -> Value {
    object("a.example/v1", "Worker", "shop", "w", json!({"workerImage": image}))
}

#[test]
fn only_a_catalog_that_is_known_to_exist_is_ready() {
    let wanted = subscription("s", "own");
    let own = |namespace| within(namespace, catalog("own", &mirrored("a/index:1")));
    assert_has(report(std::slice::from_ref(&wanted), &FACTS), &["Not ready", "does not exist"]);
    assert_has(report(&[wanted.clone(), own("elsewhere")], &FACTS), &["Not ready", "does not exist"]);
    assert_has(report(std::slice::from_ref(&wanted), &VERSION), &["Not fully checked", "catalogs exist: own."]);
    for flags in [FACTS, VERSION] {
        let said = report(&[wanted.clone(), own("openshift-marketplace")], &flags);
        assert!(said.contains("\nReady.") && !said.contains("does not exist"), "{said}");
        assert!(said.ends_with(" ./-a.yaml --registry\n"), "{said}");
    }
}

#[test]
fn rewrite_is_offered_in_place_only_if_all_its_edits_are_wanted() {
    let worker = uncovered("quay.io/a/worker:1");
    assert_has(report(std::slice::from_ref(&worker), &VERSION), &["rewrite ./-a.yaml", "--uncovered --in-place"]);
    for other in [uncovered("quay.io/a/kept:1"), pod("p", &["registry.vendor.example/a/b:1"])] {
        let said = report(&[worker.clone(), other], &["--accept", "accept.yaml"]);
        assert!(said.contains("--uncovered --diff") && !said.contains("--in-place"), "{said}");
    }
}

#[test]
fn what_the_image_set_lacks_hides_no_other_cause() {
    let objects = [subscription("s", "community-operators"), uncovered("quay.io/a/b:1"), pod("p", &["quay.io/a/c:1"])];
    let said = report(&objects, &[&FACTS[..], &["--imageset", "set.yaml"]].concat());
    assert_has(said, &["[catalog-disabled]", "[outside-image]", "--in-place", "[imageset]", "with 3 causes"]);
}

//! Tables for the reader and the overlays.

use serde_json::{Value, json};

use super::*;
use crate::syntax::document::yaml;

fn read(text: &str) -> Kustomization {
    Kustomization::read(&yaml::load(text).documents[0]).unwrap()
}

/// Each pin as `name=newName:version`.
fn pins(kustomization: &Kustomization) -> Vec<String> {
    kustomization.pins.iter().map(|pin| format!("{}={}{}", pin.name(), pin.new_name(), pin.new_version())).collect()
}

fn pins_after(own: &Value, overlay: &Overlay) -> Vec<String> {
    let mut kustomization = read(&json!({"images": own}).to_string());
    overlay.apply_to(&mut kustomization, |_| false);
    pins(&kustomization)
}

#[test]
fn keys_are_read_in_any_case_and_older_lists_join_the_newer() {
    let kustomization = read(
        "RESOURCES: [a]\nbases: [b]\nimages: [{Name: web, NEWTAG: '1'}]\nimageTags: [{name: db, newName: pg}]\n\
         patchesStrategicMerge: [p.yaml]\nNameſpace: shop\nhelmChartInflationGenerator: [{chartName: c, chartVersion: 2}]",
    );
    let resources = kustomization.resources.iter().map(|entry| (entry.text(), entry.at.pointer.as_str()));
    assert_eq!(Vec::from_iter(resources), [("a", "/RESOURCES/0"), ("b", "/bases/0")]);
    assert_eq!(pins(&kustomization), ["web=:1", "db=pg"]);
    assert_eq!(kustomization.patches[0].source().unwrap().text(), "p.yaml");
    assert_eq!(kustomization.namespace(), "shop");
    assert_eq!([kustomization.charts[0].name().text(), &kustomization.charts[0].version()], ["c", "2"]);
    assert!(kustomization.unbuildable.is_empty() && kustomization.wrong_types.is_empty());
}

#[test]
fn what_kustomize_would_refuse_is_named_with_its_place() {
    let kustomization = read("resource: [a]\nImages: web\ncomponents:\n");
    let mistakes = kustomization.unbuildable.iter().chain(&kustomization.wrong_types);
    assert_eq!(
        Vec::from_iter(mistakes.map(|mistake| (mistake.at.pointer.as_str(), mistake.cause.as_str()))),
        [
            ("/resource", "resource is no known field of a kustomization; correct it"),
            ("/Images", "images is no list; start each entry with a dash"),
        ]
    );
}

#[test]
fn every_named_file_is_found_with_its_key() {
    for (text, expected) in [
        ("crds: [a.json]", vec!["/crds/0 a.json"]),
        ("openapi: {path: a, Path: b}", vec!["/openapi/path a", "/openapi/Path b"]),
        ("replacements: [{path: r.yaml}, {source: {name: a}}]", vec!["/replacements/0/path r.yaml"]),
        ("secretGenerator: [{env: .env, literals: [a=b]}]", vec!["/secretGenerator/0/env .env"]),
        ("configMapGenerator: [{files: [k=a/b]}]", vec!["/configMapGenerator/0/files/0 k=a/b"]),
        ("configMapGenerator: [{files: [a/b=c]}]", vec!["/configMapGenerator/0/files/0 bc=a/b=c"]),
        ("commonLabels: {path: a}", vec![]),
    ] {
        let shown = |file: NamedFile| {
            let (FileContent::At(path) | FileContent::Inline(path)) = file.content;
            format!("{} {}{path}", file.at.pointer, file.key.map(|key| key + "=").unwrap_or_default())
        };
        assert_eq!(Vec::from_iter(read(text).other_files().into_iter().map(shown)), expected, "{text}");
    }
}

#[test]
fn a_charts_own_home_beats_the_shared_one() {
    for (text, home) in [
        ("helmCharts: [{name: a}]", "charts"),
        ("helmGlobals: {chartHome: all}\nhelmCharts: [{name: a}]", "all"),
        ("helmGlobals: {chartHome: all}\nhelmChartInflationGenerator: [{chartName: a, chartHome: own}]", "own"),
    ] {
        let kustomization = read(text);
        assert_eq!(kustomization.home_of(&kustomization.charts[0]), home);
    }
}

#[test]
fn argo_cd_sets_images_as_kustomize_edit_does() {
    let own = json!([{"name": "web", "newName": "ghcr.io/acme/web", "newTag": "1"}]);
    for (own, arguments, expected) in [
        (&own, vec!["web:2"], vec!["web=:2"]),
        (&own, vec!["web=*:2"], vec!["web=ghcr.io/acme/web:2"]),
        (&own, vec!["web=quay.io/web:*"], vec!["web=quay.io/web:1"]),
        (&own, vec!["web=a.example:5000/web@sha256:0"], vec!["web=a.example:5000/web@sha256:0"]),
        (&own, vec!["web:2", "web:3"], vec!["web=:3"]),
        (&own, vec!["api=*:2"], vec!["api=:2", "web=ghcr.io/acme/web:1"]),
        (&json!([{"name": "b", "newTag": "1"}, {"name": "a"}, {"name": "b"}]), vec!["c"], vec!["a=", "b=:1", "c="]),
        (&json!([{"name": "b"}, {"name": "a"}]), vec![], vec!["b=", "a="]),
    ] {
        let overlay = Overlay::of_argo(Located::root(json!({"images": arguments})));
        assert_eq!(pins_after(own, &overlay), expected, "{arguments:?}");
    }
}

#[test]
fn flux_replaces_or_merges_a_pin_of_the_same_name() {
    let own = json!([{"name": "web", "newName": "ghcr.io/acme/web", "digest": "sha256:0"}]);
    for (pin, replaced, merged) in [
        (json!({"name": "web", "newTag": "2"}), "web=:2", "web=ghcr.io/acme/web:2"),
        (json!({"name": "web", "newName": "quay.io/web"}), "web=quay.io/web", "web=quay.io/web@sha256:0"),
        (json!({"name": "web", "newName": "a/b", "newTag": "2"}), "web=a/b:2", "web=a/b:2"),
    ] {
        for (version, expected) in [(FluxVersion::Replacing, replaced), (FluxVersion::Merging, merged)] {
            let overlay = Overlay::of_flux(Located::root(json!({"images": [pin]})), version);
            assert_eq!(pins_after(&own, &overlay), [expected], "{pin} {version:?}");
        }
    }
}

#[test]
fn a_missing_component_is_dropped_only_on_request() {
    for (ignores, expected) in [(true, vec!["own", "here"]), (false, vec!["own", "here", "gone"])] {
        let spec =
            json!({"components": ["here", "gone"], "ignoreMissingComponents": ignores, "targetNamespace": "shop"});
        let mut kustomization = read("components: [own]\nnamespace: other");
        Overlay::of_flux(Located::root(spec), FluxVersion::Merging).apply_to(&mut kustomization, |path| path == "gone");
        assert_eq!(Vec::from_iter(kustomization.components.iter().map(Located::text)), expected);
        assert_eq!(kustomization.namespace(), "shop");
    }
}

/// As kustomize 5.8 does, whichever stands first.
#[test]
fn of_two_spellings_of_a_key_the_lower_case_one_counts() {
    for text in [
        "images: [{name: a, newName: real, NewName: other}]\nImages: [{name: b}]",
        "Images: [{name: b}]\nimages: [{name: a, NewName: other, newName: real}]",
    ] {
        let kustomization = read(text);
        assert_eq!(pins(&kustomization), ["a=real"]);
        assert_eq!(kustomization.pins[0].entry.get("newName").at.pointer, "/images/0/newName");
    }
}

#[test]
fn a_post_renderer_has_only_pins_and_patches() {
    let settings = json!({"images": [{"name": "a"}], "namespace": "other", "namePrefix": "a-", "components": ["c"]});
    let mut kustomization = Kustomization::default();
    Overlay::of_post_renderer(Located::root(settings)).apply_to(&mut kustomization, |_| false);
    assert_eq!(pins(&kustomization), ["a="]);
    assert!(kustomization.other_fields.is_empty() && kustomization.components.is_empty());
}

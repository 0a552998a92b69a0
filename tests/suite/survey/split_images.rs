//! Images whose registry, repository and tag stand in separate fields.

use super::*;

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

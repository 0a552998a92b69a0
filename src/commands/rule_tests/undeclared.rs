//! What is found in fields that no kind declares, and what is not.

use super::support::*;

const IMAGE: &str = "quay.io/a/b:1";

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
        let rows = Rules::usual().results(&widget(yaml(spec)));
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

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

#[test]
fn each_image_of_a_list_in_one_string_is_found() {
    for list in [
        "quay.io/a/a:1,quay.io/a/b:1",
        "a=quay.io/a/a:1,b=quay.io/a/b:1",
        "3.7=quay.io/a/a:1\n3.8=quay.io/a/b:1\n",
        r#"["quay.io/a/a:1","quay.io/a/b:1"]"#,
    ] {
        let expected = ["uncovered quay.io/a/a:1 M/a/a:1", "uncovered quay.io/a/b:1 M/a/b:1"];
        assert_eq!(advice(&widget(json!({"env": [{"name": "BROKER_IMAGES", "value": list}]}))), expected, "{list}");
    }
}

#[test]
fn a_folder_after_an_image_is_no_part_of_its_name() {
    let plugin = widget(json!({"package": "oci://quay.io/a/b:1!chat"}));
    assert_eq!(advice(&plugin), ["uncovered oci://quay.io/a/b:1 oci://M/a/b:1"]);
}

#[test]
fn a_placeholder_does_not_hide_a_host_outside() {
    for script in ["wget https://dl.acme.io/$VERSION/a.tgz", "git clone https://github.com/acme/${REPO}.git"] {
        let rows = Rules::usual().results(&widget(json!({"script": script})));
        assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["outcome"])), ["uncovered"], "{script}");
    }
    let source = json!({"source": {"repoURL": "https://code.acme.io/{{ .team | lower }}/r"}});
    let set = resource("argoproj.io/v1alpha1", "ApplicationSet", json!({"template": {"spec": source}}));
    assert_eq!(Rules::usual().results(&set)[0]["outcome"], "uncovered");
}

#[test]
fn a_download_by_name_is_found_unless_it_has_a_source_of_its_own() {
    for script in ["pip install acme", "apk add --no-cache jq", "sudo dnf -y install git", "hf download \"$MODEL\""] {
        assert_eq!(codes(&widget(json!({"script": script}))), ["download"], "{script}");
    }
    for script in ["pip install --no-index acme", "pip list", "go build ./..."] {
        assert_eq!(codes(&widget(json!({"script": script}))), [""; 0], "{script}");
    }
    assert_eq!(codes(&widget(json!({"env": [{"name": "MODEL_ID", "value": "acme/chat-1b"}]}))), ["download"]);
}

#[test]
fn an_annotation_is_read_if_something_fetches_what_it_names() {
    let codes_of = |key: &str, value: &str| {
        let mut object = widget(json!({}));
        object["metadata"]["annotations"] = json!({key: value});
        codes(&object)
    };
    assert_eq!(codes_of("sidecar.istio.io/proxyImage", IMAGE), ["outside-image"]);
    assert_eq!(codes_of("pipelinesascode.tekton.dev/task-1", "[git-clone, .tekton/own.yaml]"), ["download"]);
    assert_eq!(codes_of("openshift.io/image", IMAGE), [""; 0]);
}

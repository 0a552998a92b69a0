//! The Helm values that must not get this cluster's mirror: credentials' URLs, push targets, and other clusters' values.

use crate::support::objects::*;
use crate::support::*;

const URL: &str = "https://github.com/validatedpatterns/shop.git";
const IMAGE: &str = "ghcr.io/acme/web:1";

fn release(spec: Value) -> Value {
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "default", "r", spec)
}

fn with_helm(helm: Value) -> Value {
    application("a", json!({"helm": helm}))
}

fn as_parameters(name: &str, values: &Value) -> Vec<Value> {
    match values {
        Value::Object(map) => {
            map.iter().flat_map(|(key, value)| as_parameters(&format!("{name}.{key}"), value)).collect()
        }
        Value::Array(list) => {
            list.iter().enumerate().flat_map(|(index, item)| as_parameters(&format!("{name}[{index}]"), item)).collect()
        }
        _ => vec![json!({"name": name[1..], "value": values.as_str().map_or(values.to_string(), str::to_owned)})],
    }
}

fn rolling_set(generator: Value, application: &Value) -> Value {
    let template = json!({"metadata": {"name": "a"}, "spec": application["spec"]});
    let spec = json!({"generators": [generator], "strategy": {"type": "RollingSync"}, "template": template});
    object("argoproj.io/v1alpha1", "ApplicationSet", "default", "s", spec)
}

/// Each object in which a chart can be given these values.
fn carriers(values: &Value) -> [Value; 6] {
    let inside =
        json!({"gitSpec": {"targetRepo": "https://git.corp.example/p"}, "multiSourceConfig": {"enabled": false}});
    [
        with_helm(json!({"valuesObject": values})),
        with_helm(json!({"values": serde_saphyr::to_string(values).unwrap()})),
        with_helm(json!({"parameters": as_parameters("", values)})),
        rolling_set(json!({"list": {"elements": []}}), &with_helm(json!({"valuesObject": values}))),
        release(json!({"values": values})),
        with(pattern(), json!({"spec": with(inside, json!({"extraParameters": as_parameters("", values)}))})),
    ]
}

#[test]
fn a_url_stays_with_the_credentials_that_may_be_for_it() {
    let server = Server::example(&[]);
    let variable = |name: &str, value: &str| json!({"name": name, "value": value});
    for (values, stays) in [
        (json!({"git": {"url": URL, "username": "bot", "password": "hunter2"}}), true),
        (json!({"url": URL, "password": 1234}), true),
        (json!({"url": URL, "password": "p@ss.word:hunter2"}), true),
        (json!({"sync": {"repo": {"url": URL}, "auth": {"password": "hunter2"}}}), true),
        (json!({"sync": {"repo": {"url": URL}, "https": {"existingSecret": {"name": "bot"}}}}), true),
        (json!({"source": {"url": URL}, "auth": {"token": "hunter2"}}), true),
        (json!({"source": {"url": URL}, "secrets": {"githubToken": "hunter2"}}), true),
        (json!({"sync": {"urls": [URL], "sshPrivateKey": "hunter2"}}), true),
        (json!({"job": {"vars": [variable("SOURCE", URL), variable("SOURCE_TOKEN", "hunter2")]}}), true),
        (json!({"url": URL, "APIToken": "hunter2"}), true),
        (json!({"url": URL, "pwd": "hunter2"}), true),
        (json!({"url": URL, "deployKey": "hunter2"}), true),
        (json!({"git": {"url": URL, "headers": {"Authorization": "Bearer hunter2"}}}), true),
        (json!({"git": {"url": URL, "headers": ["Authorization: Bearer hunter2"]}}), true),
        (json!({"git": {"url": URL, "extraArgs": ["--depth=1", "--password=hunter2"]}}), true),
        (json!({"sync": {"url": URL}, "extraEnv": [variable("GITSYNC_PASSWORD", "hunter2")]}), true),
        (json!({"git": {"url": URL, "extraArgs": ["--depth=1"], "note": "no password: it is open"}}), false),
        (json!({"git": {"url": URL}, "postgresql": {"auth": {"password": "hunter2"}}}), false),
        (json!({"git": {"url": URL}, "adminPassword": "hunter2"}), false),
        (json!({"repos": [{"url": URL}, {"url": "https://git.corp.example/a", "password": "hunter2"}]}), false),
        (json!({"apps": {"shop": {"repoURL": URL}, "external-secrets": {"chart": "eso", "name": "eso"}}}), false),
        (json!({"url": URL, "password": "", "auth": {"enabled": false}, "imagePullSecrets": [{"name": "a"}]}), false),
    ] {
        for sent in carriers(&values) {
            let (stored, warnings) = server.admit(&review(&sent)).unwrap();
            assert_eq!((stored == sent, warnings.contains("for the old host")), (stays, stays), "{sent}");
            assert!(!warnings.contains("hunter2"), "{warnings}");
        }
    }
}

#[test]
fn credentials_count_wherever_the_chart_gets_them_from() {
    let (server, values) = (Server::example(&[]), json!({"git": {"url": URL}}));
    let from = |reference: Value| release(json!({"values": values, "valuesFrom": [reference]}));
    let beside = |more: Value| with_helm(with(json!({"valuesObject": values}), more));
    let generated = with_helm(json!({"valuesObject": {"git": {"url": "{{url}}", "token": "{{token}}"}}}));
    for (sent, stays) in [
        (beside(json!({"parameters": [{"name": "git.token", "value": "a"}]})), true),
        (beside(json!({"values": "git: {token: a}"})), true),
        (beside(json!({"fileParameters": [{"name": "git.sshKey", "path": "key"}]})), true),
        (beside(json!({"valueFiles": ["secrets://secrets.yaml"]})), true),
        (beside(json!({"valueFiles": ["values-prod.yaml"]})), false),
        (from(json!({"kind": "Secret", "name": "a"})), true),
        (from(json!({"kind": "Secret", "name": "a", "targetPath": "git.token"})), true),
        (from(json!({"kind": "Secret", "name": "a", "targetPath": "db.password"})), false),
        (from(json!({"kind": "ConfigMap", "name": "a"})), false),
        (rolling_set(json!({"list": {"elements": [{"url": URL, "token": "a"}]}}), &generated), true),
    ] {
        assert_eq!(server.create(&sent) == sent, stays, "{sent}");
    }
}

#[test]
fn a_push_target_is_neither_changed_nor_reported() {
    let server = Server::example(&[]);
    let values = json!({
        "outputImage": IMAGE, "buildOutputImage": IMAGE, "targetImage": IMAGE, "PUSH_IMAGE": IMAGE, "pushUrl": URL,
        "build": {"output": {"image": IMAGE}}, "jib": {"to": {"image": IMAGE}}, "publish": [{"repo": URL}],
        "env": [{"name": "PUSH_REPO", "value": URL}],
    });
    for sent in carriers(&values) {
        assert_eq!(server.create(&sent), sent);
    }
    for sent in carriers(&with(values, json!({"env": null}))) {
        let results = check(&sent.to_string(), &[]).results();
        assert!(results.iter().all(|result| result["outcome"] == "unchanged"), "{results:?}");
    }
    for pulled in [json!({"pushGatewayImage": IMAGE}), json!({"builder": {"image": IMAGE}}), json!({"targetRepo": URL})]
    {
        let sent = with_helm(json!({"valuesObject": pulled}));
        assert_ne!(server.create(&sent), sent);
    }
}

#[test]
fn rewrite_leaves_both_in_a_file_of_values_even_with_uncovered() {
    let folder = Folder::new();
    let values = json!({"outputImage": IMAGE, "git": {"repo": {"url": URL}, "auth": {"password": "hunter2"}}});
    let file = folder.write("values.yaml", serde_saphyr::to_string(&values).unwrap());
    let output = mirrorgate(&[&["rewrite", "--in-place", "--uncovered", &file], &EXAMPLES[..]].concat(), "");
    assert_has(output.err, &["git.auth.password may be for the old host"]);
    assert_eq!(documents(&folder.read("values.yaml")), [values]);
}

#[test]
fn a_set_gets_the_mirror_only_if_it_deploys_nowhere_else() {
    let server = Server::example(&[]);
    let (here, edge) = ("https://kubernetes.default.svc", "https://api.edge.example:6443");
    let list = |servers: &[&str]| {
        let elements = Vec::from_iter(servers.iter().map(|server| json!({"server": server, "image": IMAGE})));
        json!({"list": {"elements": elements}})
    };
    let overlay = json!({"list": {"template": {"spec": {"source": {"kustomize": {"images": [IMAGE]}}}}}});
    for (destination, generator, is_here) in [
        (here, list(&[edge]), true),
        (edge, list(&[here]), false),
        (edge, with(list(&[here]), overlay), false),
        ("{{server}}", list(&[here, here]), true),
        ("{{server}}", list(&[here, edge]), false),
        ("{{server}}", json!({"clusters": {}}), false),
    ] {
        let values =
            json!({"image": IMAGE, "sidecar": {"image": "{{image}}"}, "repo": URL, "source": "redhat-operators"});
        let destination = json!({"spec": {"destination": {"name": null, "server": destination}}});
        let rolling = rolling_set(generator, &with(with_helm(json!({"valuesObject": values})), destination));
        assert_eq!(server.create(&rolling) != rolling, is_here, "{rolling}");
        let plain = with(rolling, json!({"spec": {"strategy": null}}));
        let rewritten = mirrorgate(&[&["rewrite", "-"], &EXAMPLES[..]].concat(), &plain.to_string());
        assert_eq!(rewritten.json() != plain, is_here, "{plain}");
    }
}

#[test]
fn rewrite_leaves_the_images_of_a_flux_kustomization_for_another_cluster() {
    for (more, is_edited) in [(json!({}), true), (json!({"kubeConfig": {"secretRef": {"name": "edge"}}}), false)] {
        let folder = Folder::new();
        let spec = with(json!({"path": "./app", "images": [{"name": "web", "newName": "ghcr.io/acme/web"}]}), more);
        let flux = object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "default", "k", spec);
        folder.write("flux.yaml", serde_saphyr::to_string(&flux).unwrap());
        folder.write("app/web.yaml", serde_saphyr::to_string(&deployment("web", &["web"])).unwrap());
        let output = mirrorgate(&["rewrite", "--in-place", &folder.path(""), "--mirror", ROOT], "");
        assert_eq!(folder.read("flux.yaml").contains(ROOT), is_edited, "{}", output.err);
        assert_eq!(output.err.contains("for another cluster"), !is_edited, "{}", output.err);
    }
}

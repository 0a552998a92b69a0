//! URLs: their spellings, and the credentials around them.

use super::*;

#[test]
fn a_to_keeps_the_spelling_of_its_field() {
    for (from, to) in [
        ("oci://quay.io/a/b:1", "oci://M/a/b:1"),
        ("oci+fetch://quay.io/a/b:1", "oci+fetch://M/a/b:1"),
        ("docker://quay.io/a/b:1", "docker://M/a/b:1"),
        ("oci://docker.io/charts", "oci://M/charts"),
        ("git::https://github.com/a/b", "git::https://git.corp.example/a/b"),
        ("https://github.com/a/b/", "https://git.corp.example/a/b/"),
    ] {
        let sent = widget(json!({"from": from}));
        assert_eq!(advice(&sent), [format!("uncovered {from} {to}")]);
        assert_eq!(needed_images(&sent), Vec::from_iter(from.ends_with(":1").then_some(IMAGE)), "{from}");
        assert_advice_works(&sent);
    }
    let url = "https://charts.example";
    assert_eq!(advice(&widget(json!({"repoURL": url}))), [format!("uncovered {url} M/charts")]);
    assert_eq!(advice(&widget(json!({"repository": url}))), [format!("uncovered {url}")]);
    assert!(results_with(json!({}), &widget(json!({"repo": "https://github.com/a/b?ref=v1"})))[0]["to"].is_null());
}

#[test]
fn a_placeholder_with_spaces_maps_as_one_without() {
    for placeholder in ["{{.Team}}", "{{ .Team }}", "{{ .team | default \"a#b\" }}"] {
        let (url, to) = (
            format!("https://github.com/a/{placeholder}.git"),
            format!("https://git.corp.example/a/{placeholder}.git"),
        );
        let set = |url: &str| {
            let source = json!({"repoURL": url, "helm": {"parameters": [{"name": "repo", "value": url}]}});
            let spec = json!({"generators": [{"git": {"repoURL": url}}], "template": {"spec": {"source": source}}});
            resource("argoproj.io/v1alpha1", "ApplicationSet", spec)
        };
        assert_eq!(rewritten(&set(&url)), set(&to));
    }
    let url = "https://github.com/a/{{ .team }}.git";
    for spec in [json!({"url": url}), json!({"script": format!("git clone {url} /src")})] {
        assert_eq!(advice(&widget(spec)), [format!("uncovered {url} https://git.corp.example/a/{{{{ .team }}}}.git")]);
    }
}

#[test]
fn of_a_repository_secret_only_the_url_is_read() {
    let secret = |content: Value| with(resource("v1", "Secret", Value::Null), content);
    let of_argo = |kind: &str, content: Value| labelled(secret(content), "argocd.argoproj.io/secret-type", kind);
    let plain = json!({"stringData": {"url": "https://bob:hunter2@github.com/a/b", "password": "quay.io/hunter2/b:1"}});
    // https://bob:hunter2@github.com/a/b
    let encoded = json!({"data": {"url": "aHR0cHM6Ly9ib2I6aHVudGVyMkBnaXRodWIuY29tL2EvYg=="}});
    let nested = widget(json!({"manifests": [of_argo("repository", plain.clone())]}));
    for sent in [of_argo("repository", plain.clone()), of_argo("repo-creds", encoded), nested] {
        assert_eq!(advice(&sent), ["uncovered https://***@github.com/a/b"]);
        let report = run(&["check"], json!({}), &sent).out;
        assert_has(&report, &["repository-secret", "repo-creds", "https://git.corp.example/a/b"]);
        assert!(!report.contains("hunter2"));
        assert_eq!(rewritten(&sent), sent);
    }
    let with_url = |url: &str| of_argo("repository", json!({"stringData": {"url": url}}));
    assert_eq!(codes(&with_url("https://git.corp.example/a")), ["already-mirrored"]);
    assert_eq!(codes(&with_url("quay.io/charts")), ["repository-secret"]);
    assert_eq!(advice(&with_url("hunter2")), ["unchanged"]);
    for other in [secret(plain.clone()), of_argo("cluster", plain.clone()), widget(json!({"a": secret(plain)}))] {
        assert_eq!(advice(&other), [""; 0]);
    }
}

#[test]
fn advice_for_a_url_names_the_credentials_beside_it() {
    let private = widget(json!({"url": "https://github.com/shop/web.git", "secretRef": {"name": "github"}}));
    assert_has(run(&["check"], json!({}), &private).out, &["the secretRef beside it may be for the old host"]);
}

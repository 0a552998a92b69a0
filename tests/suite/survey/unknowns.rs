//! What cannot be read or does not exist is said, and not passed.

use super::*;

#[test]
fn values_that_cannot_be_read_get_a_warning_and_a_result() {
    let sent = application("a", json!({"helm": {"values": format!("a: 1\nargs: [\"a\"]#c\nimage: {IMAGE}\n")}}));
    assert_eq!(codes(&sent), ["values-unreadable", "outside-image"]);
    let (_, warnings) = Server::example(&[]).admit(&review(&sent)).unwrap();
    assert_has(warnings, &["/spec/source/helm/values", "line 2"]);

    let template = application("a", json!({"helm": {"values": "a: {{ .a }}-{{ .b }}\n"}}));
    assert_eq!(
        codes(&resource("argoproj.io/v1alpha1", "ApplicationSet", json!({"template": template}))),
        ["unresolved"]
    );
}

#[test]
fn a_mirrored_catalog_that_does_not_exist_fails_a_gate() {
    let status = |sent: Value| run(&["check", "--fail-on", "uncovered"], json!({}), &sent).code;
    let gone = "cs-redhat-operator-index-v4-20";
    assert_eq!([gone, "cs-shop-index-v1", RED_HAT, "team"].map(|name| status(subscription("s", name))), [1, 1, 0, 0]);
    assert_eq!(codes(&subscription("s", gone)), ["catalog-missing"]);
    assert_eq!(status(application("a", json!({"helm": {"valuesObject": {"source": gone}}}))), 1);
}

//! What service-ca and cert-manager need in order to provide the certificate.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::names::{NAME, service_host};
use super::options::{Install, Tls};

const CERT_MANAGER: &str = "cert-manager.io/v1";
const SELF_SIGNED: &str = "mirrorgate-self-signed";
const AUTHORITY: &str = "mirrorgate-ca";
const SERVING_SECRET: &str = "service.beta.openshift.io/serving-cert-secret-name";
const INJECT_SERVICE_CA: &str = "service.beta.openshift.io/inject-cabundle";
const INJECT_CERT_MANAGER: &str = "cert-manager.io/inject-ca-from";

/// The Issuers and Certificates. A CA of its own keeps `caBundle` the same while the serving certificate is renewed.
pub(super) fn cert_manager_objects(install: &Install<'_>) -> [Value; 4] {
    let object = |kind: &str, name: &str, spec: Value| {
        let metadata = install.metadata(name);
        json!({"apiVersion": CERT_MANAGER, "kind": kind, "metadata": metadata, "spec": spec})
    };
    let authority = json!({
        "isCA": true, "commonName": AUTHORITY, "secretName": AUTHORITY, "duration": "87600h",
        "issuerRef": {"name": SELF_SIGNED},
    });
    let host = service_host(install.namespace());
    let serving = json!({"dnsNames": [host], "secretName": install.tls.secret(), "issuerRef": {"name": AUTHORITY}});
    [
        object("Issuer", SELF_SIGNED, json!({"selfSigned": {}})),
        object("Certificate", AUTHORITY, authority),
        object("Issuer", AUTHORITY, json!({"ca": {"secretName": AUTHORITY}})),
        object("Certificate", NAME, serving),
    ]
}

/// The annotations that ask service-ca for a certificate.
pub(super) fn service_annotations(install: &Install<'_>) -> Option<BTreeMap<String, String>> {
    if install.tls != Tls::ServiceCa {
        return None;
    }
    Some(BTreeMap::from([
        (SERVING_SECRET.into(), install.tls.secret().into()),
        // After ten failures, however long ago, service-ca never tries again until their count is reset.
        ("service.beta.openshift.io/serving-cert-generation-error-num".into(), "0".into()),
    ]))
}

pub(super) fn asks_service_ca(service: &Value) -> bool {
    service["metadata"]["annotations"][SERVING_SECRET].is_string()
}

/// The annotations that ask the provider to set a webhook configuration's `caBundle`.
pub(super) fn webhook_annotations(install: &Install<'_>) -> Option<BTreeMap<String, String>> {
    match install.tls {
        Tls::SelfManaged => None,
        Tls::ServiceCa => Some([(INJECT_SERVICE_CA.into(), "true".into())].into()),
        Tls::CertManager => Some([(INJECT_CERT_MANAGER.into(), format!("{}/{NAME}", install.namespace()))].into()),
    }
}

/// Whether service-ca or cert-manager sets the `caBundle` of this webhook configuration.
pub fn is_injected(configuration: &Value) -> bool {
    provider(configuration) != Tls::SelfManaged
}

/// Who sets the `caBundle` of this webhook configuration.
pub fn provider(configuration: &Value) -> Tls {
    let annotations = &configuration["metadata"]["annotations"];
    if annotations[INJECT_SERVICE_CA] == "true" {
        Tls::ServiceCa
    } else if annotations[INJECT_CERT_MANAGER].is_string() {
        Tls::CertManager
    } else {
        Tls::SelfManaged
    }
}

//! What service-ca and cert-manager need in order to provide the certificate.

use serde_json::{Value, json};

use super::{Install, NAME, Tls, service_host};

const CERT_MANAGER: &str = "cert-manager.io/v1";
const SELF_SIGNED: &str = "mirrorgate-self-signed";
const AUTHORITY: &str = "mirrorgate-ca";
const INJECT_SERVICE_CA: &str = "service.beta.openshift.io/inject-cabundle";
const INJECT_CERT_MANAGER: &str = "cert-manager.io/inject-ca-from";

/// A CA of its own keeps `caBundle` the same while the serving certificate is renewed.
pub fn objects(install: &Install<'_>) -> Vec<Value> {
    if install.tls != Tls::CertManager {
        return Vec::new();
    }
    let object = |kind, name, spec: Value| install.object(CERT_MANAGER, kind, name, json!({"spec": spec}));
    let authority = json!({
        "isCA": true, "commonName": AUTHORITY, "secretName": AUTHORITY, "duration": "87600h",
        "issuerRef": {"name": SELF_SIGNED},
    });
    let host = service_host(install.namespace());
    let serving = json!({"dnsNames": [host], "secretName": install.tls.secret(), "issuerRef": {"name": AUTHORITY}});
    vec![
        object("Issuer", SELF_SIGNED, json!({"selfSigned": {}})),
        object("Certificate", AUTHORITY, authority),
        object("Issuer", AUTHORITY, json!({"ca": {"secretName": AUTHORITY}})),
        object("Certificate", NAME, serving),
    ]
}

pub fn annotate_service(install: &Install<'_>, service: &mut Value) {
    if install.tls == Tls::ServiceCa {
        service["metadata"]["annotations"] = json!({
            "service.beta.openshift.io/serving-cert-secret-name": install.tls.secret(),
            // After ten failures, however long ago, service-ca never tries again until their count is reset.
            "service.beta.openshift.io/serving-cert-generation-error-num": "0",
        });
    }
}

pub fn annotate_webhooks(install: &Install<'_>, configuration: &mut Value) {
    configuration["metadata"]["annotations"] = match install.tls {
        Tls::SelfManaged => return,
        Tls::ServiceCa => json!({INJECT_SERVICE_CA: "true"}),
        Tls::CertManager => json!({INJECT_CERT_MANAGER: format!("{}/{NAME}", install.namespace())}),
    };
}

/// Whether service-ca or cert-manager sets the `caBundle` of this webhook configuration.
pub fn is_injected(configuration: &Value) -> bool {
    let annotations = &configuration["metadata"]["annotations"];
    annotations[INJECT_SERVICE_CA] == "true" || annotations[INJECT_CERT_MANAGER].is_string()
}

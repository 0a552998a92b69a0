//! The ServiceAccount and exactly the permissions that `serve` uses.

use serde_json::{Value, json};

use super::{Install, NAME, TLS_SECRET, Tls, cluster_object};
use crate::facts::Source;
use crate::model::resource::{MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS};

pub const RBAC: &str = "rbac.authorization.k8s.io/v1";

pub fn rule(group: &str, resources: &[&str], verbs: &[&str]) -> Value {
    json!({"apiGroups": [group], "resources": resources, "verbs": verbs})
}

fn only(name: &str, mut rule: Value) -> Value {
    rule["resourceNames"] = json!([name]);
    rule
}

pub fn binding(role_kind: &str, role: &str, namespace: &str, account: &str) -> Value {
    json!({
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": role_kind, "name": role},
        "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": namespace}],
    })
}

pub fn objects(install: &Install<'_>) -> Vec<Value> {
    let read = |source: Source| {
        let verbs: &[&str] = if source == Source::PackageManifests { &["list"] } else { &["list", "watch"] };
        rule(source.resource().group, &[source.resource().plural], verbs)
    };
    let mut rules: Vec<Value> = Source::ALL.map(read).into();
    rules.push(rule("", &["events"], &["create", "patch"]));
    let mut objects = vec![install.object("v1", "ServiceAccount", NAME, Value::Null)];
    if install.tls == Tls::SelfManaged {
        let maintain = ["get", "list", "watch", "update"];
        let webhooks = [MUTATING_WEBHOOKS.plural, VALIDATING_WEBHOOKS.plural];
        rules.push(only(NAME, rule(MUTATING_WEBHOOKS.group, &webhooks, &maintain)));
        // RBAC cannot limit `create` to a name.
        let own = [
            rule("", &["secrets"], &["create"]),
            only(TLS_SECRET, rule("", &["secrets"], &maintain)),
            only(NAME, rule("", &["serviceaccounts"], &["get"])),
        ];
        objects.push(install.object(RBAC, "Role", NAME, json!({"rules": own})));
        objects.push(install.object(RBAC, "RoleBinding", NAME, binding("Role", NAME, install.namespace(), NAME)));
    }
    objects.push(cluster_object(RBAC, "ClusterRole", NAME, json!({"rules": rules})));
    let bound = binding("ClusterRole", NAME, install.namespace(), NAME);
    objects.push(cluster_object(RBAC, "ClusterRoleBinding", NAME, bound));
    objects
}

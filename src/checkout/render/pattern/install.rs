//! What `make install` creates from values-global.yaml: two operators, and the Pattern.

use serde_json::{Value, json};

use super::operator::default_chart_version;
use crate::checkout::input::GLOBAL_VALUES;
use crate::checkout::render::data;
use crate::checkout::render::location::Location;
use crate::checkout::render::output::{Output, Part};
use crate::checkout::render::sources::Sources;
use crate::engine::decide::rules::pattern::{DEFAULT_CATALOG, GITOPS_CHANNEL, GITOPS_PACKAGE};
use crate::engine::facts::MARKETPLACE;
use crate::syntax::document::text::strip_credentials;
use crate::syntax::document::{Lenient, map_in};
use crate::syntax::reference::repo_url::{RepoUrl, Transport};

/// `named` is values-global.yaml, or the values of the cluster group to take instead of the main one.
pub fn objects(sources: &Sources<'_>, root: &Location, named: &Location) -> Result<Output, String> {
    let file = root.join(GLOBAL_VALUES)?;
    let values = data::parse(&file.read()?, &file)?;
    let main = &values["main"];
    let named_values = data::parse(&named.read()?, named)?;
    let own_group = main["variant"].text_or(main["clusterGroupName"].text_or("hub"));
    let group =
        if named.id() == file.id() { own_group } else { named_values["clusterGroup"]["name"].text_or(own_group) };
    let mut multi_source = main["multiSourceConfig"].clone();
    let has_own_chart = root.has("common/clustergroup/Chart.yaml");
    map_in(&mut multi_source).entry("enabled").or_insert((!has_own_chart).into());
    // The webhook sees only the Pattern, and cannot tell which chart the operator picks for this layout.
    if multi_source["clusterGroupChartVersion"].is_blank() {
        multi_source["clusterGroupChartVersion"] = default_chart_version(root).into();
    }
    let folder_name = root.path().file_name().unwrap_or_default().to_string_lossy();
    let operator = &main["patternsOperator"];
    let namespace = operator["subscriptionNamespace"].text_or("openshift-operators");
    let pattern = json!({
        "apiVersion": "gitops.hybrid-cloud-patterns.io/v1alpha1",
        "kind": "Pattern",
        "metadata": {"name": values["global"]["pattern"].text_or(&folder_name), "namespace": namespace},
        "spec": {
            "clusterGroupName": group,
            "gitSpec": {"targetRepo": url_of(sources, root), "targetRevision": "HEAD"},
            "multiSourceConfig": multi_source,
            "experimentalCapabilities": main["experimentalCapabilities"],
            "extraParameters": main["extraParameters"],
            "extraValueFiles": values["global"]["extraValueFiles"],
        },
    });
    let own_operator = json!({
        "name": "patterns-operator",
        "channel": operator["channel"].text_or("fast"),
        "source": operator["source"].text_or("community-operators"),
        "sourceNamespace": operator["sourceNamespace"].text_or(MARKETPLACE),
    });
    let gitops = json!({
        "name": GITOPS_PACKAGE,
        "channel": main["gitops"]["channel"].text_or(GITOPS_CHANNEL),
        "source": main["gitops"]["operatorSource"].text_or(DEFAULT_CATALOG),
        "sourceNamespace": MARKETPLACE,
    });
    let subscription = |spec: Value| {
        let metadata = json!({"name": spec["name"], "namespace": namespace});
        let object = json!({"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription", "metadata": metadata, "spec": spec});
        Part { is_assumed: true, ..file.part(object.to_string()) }
    };
    let own_operator = Some(own_operator).filter(|_| operator["enableSubscription"] != false);
    let parts = own_operator.into_iter().chain([gitops]).map(subscription).chain([file.part(pattern.to_string())]);
    Ok(Output { parts: parts.collect(), covered: file.user_paths(), ..Output::default() })
}

/// The install takes it from the checkout, over HTTPS.
fn url_of(sources: &Sources<'_>, root: &Location) -> String {
    match sources.checkouts.url_of(root.path()).and_then(|url| Some((url, RepoUrl::parse(url)?))) {
        Some((url, parsed)) if Transport::of(url) == Transport::Ssh => {
            format!("https://{}/{}", parsed.host, parsed.path)
        }
        Some((url, _)) => strip_credentials(url).into(),
        None => {
            sources.warn(format!(
                "{root} has no origin of its own, so the pattern's URL was not checked; give --repo URL={root}"
            ));
            sources.make_up_url(root)
        }
    }
}

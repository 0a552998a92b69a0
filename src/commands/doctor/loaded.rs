//! Whether the replicas run on the configuration that is stored.

use futures_util::future::join_all;

use super::check::{Check, CheckName, ReadObject, named};
use crate::cluster::{Api, Failure, Parts, Query, probe};
use crate::engine::config::ConfigSource;
use crate::engine::model::object::name_of;
use crate::engine::model::pulls::has_ended;
use crate::engine::model::resource::PODS;
use crate::scan::report::Remedy;
use crate::webhook::install::{CONFIG_KEY, NAME, REPLICA_SELECTOR, WEBHOOK_PORT};

const LOADED: CheckName = CheckName("configuration-loaded");

/// `of_dry_run` is the fingerprint from the replica that happened to answer a dry run.
pub async fn examine(
    api: &Api,
    namespace: &str,
    config_map: ReadObject,
    of_dry_run: Option<&str>,
    apply: &Remedy,
) -> Check {
    let config_map = match config_map {
        Ok(found) => found.unwrap_or_default(),
        Err(failure) => return LOADED.unchecked(&failure),
    };
    let Some(text) = config_map["data"][CONFIG_KEY].as_str() else {
        return LOADED
            .unchecked_since(format!("there is no {CONFIG_KEY} in a ConfigMap {namespace}/{NAME}"), apply.clone());
    };
    compare(api, namespace, text, of_dry_run).await.unwrap_or_else(|failure| LOADED.unchecked(&failure))
}

async fn compare(api: &Api, namespace: &str, text: &str, of_dry_run: Option<&str>) -> Result<Check, Failure> {
    let source = ConfigSource { path: Some(CONFIG_KEY.into()), ..ConfigSource::default() };
    let stored = match source.parse(text.into()) {
        Ok((config, _)) => config.fingerprint,
        Err(cause) => return Ok(LOADED.fail(format!("no replica can load the stored {cause:#}"), "correct it")),
    };
    let mut pods = api.objects(&Query::labelled(PODS, namespace, REPLICA_SELECTOR.into()), &Parts::for_pulls()).await?;
    pods.retain(|pod| pod["status"]["phase"].text() == "Running" && !has_ended(pod));
    let ask = pods.iter().map(async |pod| (name_of(pod), probe::replica(api, pod, WEBHOOK_PORT).await));
    let answers = join_all(ask).await;

    let mut behind = Vec::new();
    let mut silent = Vec::new();
    for (name, answer) in &answers {
        match answer {
            Ok(loaded) if *loaded == stored => {}
            Ok(_) => behind.push(name.to_string()),
            Err(failure) => silent.push(format!("{name} ({failure})")),
        }
    }
    if behind.is_empty() && of_dry_run.is_some_and(|loaded| loaded != stored) {
        behind.push("the one that answered a dry run".into());
    }
    Ok(if let Some(names) = named(behind) {
        LOADED
            .warn(
                format!("these replicas have not yet loaded the stored configuration: {names}"),
                "the kubelet delivers it within about a minute; if this lasts, read their log",
            )
            .about(&names)
    } else if let Some(names) = named(silent) {
        LOADED.unchecked_for(&names, "run doctor as a user who may create pods/proxy there").about(&names)
    } else if !answers.is_empty() {
        LOADED.pass("every running replica has loaded the stored configuration")
    } else if of_dry_run.is_some() {
        LOADED.pass("the replica that answered a dry run has loaded the stored configuration")
    } else {
        LOADED.unchecked_since("no replica told which configuration it has", "start the replicas")
    })
}

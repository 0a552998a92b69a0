//! Compares the kinds that a user has declared with those that the cluster serves.

use super::api::Api;
use super::failure::Failure;
use crate::engine::config::Config;

/// Where the declarations and the cluster differ. Either would make a kind look as if it had nothing to report.
#[derive(Debug, Default)]
pub struct Differences {
    /// A message for each kind that is served under another name or scope.
    pub mistakes: Vec<String>,
    /// A message for each that is not served. Its operator may simply not be installed.
    pub unserved: Vec<String>,
}

pub async fn compare(api: &Api, config: &Config) -> Result<Differences, Failure> {
    let mut differences = Differences::default();
    for kind in config.kinds_to_list("").filter(|kind| !kind.is_built_in) {
        let key = kind.key();
        match api.served(kind.resource()).await?.first() {
            None => differences
                .unserved
                .push(format!("the cluster does not serve the declared kind {key} (check its group and plural)")),
            Some(served) if served.kind != kind.declared.kind || served.is_namespaced != kind.is_namespaced() => {
                let scope = if served.is_namespaced { "Namespaced" } else { "Cluster" };
                differences.mistakes.push(format!(
                    "the cluster serves {key} with kind {} and scope {scope}, not as it is declared",
                    served.kind
                ));
            }
            Some(_) => {}
        }
    }
    Ok(differences)
}

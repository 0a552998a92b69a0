//! What a plan carries that the one before it did not, and what it no longer needs.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::extras;
use crate::scan::imageset::FROM_EARLIER_PLAN;
use crate::syntax::document::{Lenient, commented, yaml};

/// The difference between two plans.
#[derive(Debug, Serialize)]
pub struct Changes {
    pub added: Vec<Cargo>,
    /// Also what is still in the set, since it has not been pruned.
    pub removed: Vec<Cargo>,
}

/// One thing that crosses the gap.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Cargo {
    #[serde(rename = "type")]
    pub sort: &'static str,
    pub name: String,
}

/// All of one plan, each with whether it is there for more than an earlier plan's sake.
pub struct CargoList(BTreeMap<Cargo, bool>);

impl CargoList {
    /// From the texts of imageset.yaml and extras.sh, since the earlier plan is known in no other form.
    pub fn read(image_set: &str, script: &str) -> CargoList {
        let mut all = BTreeMap::new();
        let mut add = |sort: &'static str, name: String, marked: &[&Value]| {
            all.insert(Cargo { sort, name }, marked.iter().all(|entry| commented::comments_in(entry).next().is_none()));
        };
        let documents = yaml::load(image_set).documents;
        let file =
            documents.first().map(|it| commented::read(image_set, it, |comment| comment.contains(FROM_EARLIER_PLAN)));
        let mirror = &file.unwrap_or_default()["mirror"];
        for channel in mirror["platform"]["channels"].items() {
            add("release", with_versions(channel), &[channel]);
        }
        for catalog in mirror["operators"].items() {
            add("catalog", catalog["catalog"].scalar(), &[catalog]);
            for package in catalog["packages"].items() {
                if package["channels"].items().is_empty() {
                    add("package", with_versions(package), &[package]);
                }
                for channel in package["channels"].items() {
                    add(
                        "package",
                        format!("{} on {}", package["name"].scalar(), with_versions(channel)),
                        &[package, channel],
                    );
                }
            }
        }
        for image in mirror["additionalImages"].items() {
            add("image", image["name"].scalar(), &[image]);
        }
        for (sort, name) in extras::carried_by(script) {
            add(sort, name, &[]);
        }
        CargoList(all)
    }

    pub fn changes_since(&self, earlier: &CargoList) -> Changes {
        let added = self.0.keys().filter(|cargo| !earlier.0.contains_key(cargo));
        let is_gone = |(cargo, was_needed): &(&Cargo, &bool)| {
            self.0.get(cargo).is_none_or(|is_needed| **was_needed && !is_needed)
        };
        Changes {
            added: added.cloned().collect(),
            removed: earlier.0.iter().filter(is_gone).map(|(cargo, _)| cargo.clone()).collect(),
        }
    }
}

fn with_versions(entry: &Value) -> String {
    let bounds = [("minVersion", "from"), ("maxVersion", "to")].into_iter().filter(|(key, _)| !entry[key].is_blank());
    entry["name"].scalar() + &bounds.map(|(key, word)| format!(" {word} {}", entry[key].scalar())).collect::<String>()
}

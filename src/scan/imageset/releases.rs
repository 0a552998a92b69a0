//! `platform`. A release's image names some two hundred others, and oc-mirror follows those only from there.

use semver::Version;
use serde_json::{Value, json};

use super::entries::EntryId;
use super::packages::parse_version;
use super::presence::{Presence, PresenceStatus};
use super::release_demand::ReleaseDemand;
use super::set::ImageSet;
use crate::syntax::document::{Lenient, list_at};

const DEFAULT_ARCHITECTURE: &str = "amd64";

impl ImageSet {
    pub(super) fn presence_of_release(&self, demand: &ReleaseDemand) -> Presence {
        let platform = &self.mirror().platform;
        if platform["release"] == demand.image {
            return Presence::PRESENT;
        }
        let Some((version, architecture)) = &demand.version else {
            let problem = "its name does not say which release it is; list that under platform in the image set".into();
            return if platform.is_blank() { Presence::missing(problem) } else { Presence::doubtful(problem) };
        };
        let channels = platform["channels"].items().iter().enumerate();
        let answers = channels.map(|(index, channel)| in_channel(channel, version).at(EntryId::Release(index)));
        match answers.min_by_key(Presence::badness).filter(|best| best.status != PresenceStatus::Missing) {
            None => Presence::missing(format!("the image set's platform lacks the release {version}")),
            Some(_) if !architectures_of(platform).contains(architecture) => {
                Presence::missing(format!("the image set's platform lacks the architecture {architecture}"))
            }
            Some(best) => best,
        }
    }

    /// What the set had, it still has.
    pub(super) fn add_release(&mut self, demand: &ReleaseDemand) -> Result<(), String> {
        let platform = &self.mirror().platform;
        let is_settled = self.presence_of_release(demand).status == PresenceStatus::Present;
        // oc-mirror takes neither of those keys beside the ones that are written here.
        let takes_channels = platform["release"].is_blank() && platform["platforms"].is_blank();
        if let Some((version, architecture)) = demand.version.as_ref().filter(|_| !is_settled && takes_channels) {
            add_architecture(&mut self.file.mirror.platform, architecture);
            add_version(list_at(&mut self.file.mirror.platform, &["channels"]), version);
        }
        self.presence_of_release(demand).problem.map_or(Ok(()), Err)
    }
}

pub(super) fn architectures_of(platform: &Value) -> Vec<&str> {
    let of_platforms = platform["platforms"].items().iter().map(|entry| &entry["architecture"]);
    let listed: Vec<&str> = platform["architectures"].items().iter().chain(of_platforms).map(Lenient::text).collect();
    if listed.is_empty() { vec![DEFAULT_ARCHITECTURE] } else { listed }
}

pub(super) fn add_architecture(platform: &mut Value, architecture: &str) {
    if architectures_of(platform).contains(&architecture) && !platform["channels"].is_blank() {
        return;
    }
    let keeps_default = !platform["channels"].is_blank() && platform["architectures"].is_blank();
    let listed = list_at(platform, &["architectures"]);
    listed.extend(keeps_default.then(|| DEFAULT_ARCHITECTURE.into()));
    if !listed.contains(&architecture.into()) {
        listed.push(architecture.into());
    }
}

fn is_channel_of(channel: &Value, version: &Version) -> bool {
    channel["name"].text().ends_with(&format!("-{}.{}", version.major, version.minor)) && channel["type"] != "okd"
}

pub(super) fn bounds_of(channel: &Value) -> [Option<Version>; 2] {
    ["minVersion", "maxVersion"].map(|key| parse_version(channel[key].text()))
}

fn in_channel(channel: &Value, version: &Version) -> Presence {
    let name = channel["name"].text();
    let bounds = bounds_of(channel);
    let [min, max] = &bounds;
    let is_between = min.as_ref().is_none_or(|min| min <= version) && max.as_ref().is_none_or(|max| version <= max);
    if bounds.contains(&Some(version.clone())) {
        Presence::PRESENT
    } else if !is_channel_of(channel, version) || !is_between {
        Presence::missing(String::new())
    } else if channel["shortestPath"].is_true() {
        Presence::doubtful(format!("the shortest path through {name} may pass {version} by; remove shortestPath"))
    } else if bounds == [None, None] && !channel["full"].is_true() {
        Presence::doubtful(format!(
            "the image set keeps only the head of {name}, which may not be {version}; set minVersion"
        ))
    } else {
        Presence::PRESENT
    }
}

pub(super) fn add_version(channels: &mut Vec<Value>, version: &Version) {
    if channels.iter().any(|channel| in_channel(channel, version).status == PresenceStatus::Present) {
        return;
    }
    let written = version.to_string();
    let Some(channel) = channels.iter_mut().find(|channel| is_channel_of(channel, version)) else {
        let stream = if version.pre.is_empty() { "stable" } else { "candidate" };
        let name = format!("{stream}-{}.{}", version.major, version.minor);
        return channels.push(json!({"name": name, "minVersion": written, "maxVersion": written}));
    };
    // Other ends would give another path, which may leave out what the set has now.
    if channel["shortestPath"].is_true() {
        return;
    }
    match bounds_of(channel) {
        [_, Some(max)] if max < *version => channel["maxVersion"] = written.into(),
        _ => channel["minVersion"] = written.into(),
    }
}

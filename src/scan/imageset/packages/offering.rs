//! Whether a set holds what an object needs of a package.

use serde_json::Value;

use super::filter::{Filter, Need};
use super::naming::generated_name;
use crate::scan::imageset::demand::{CatalogDemand, PackageDemand};
use crate::scan::imageset::presence::Presence;
use crate::scan::imageset::set::ImageSet;
use crate::syntax::document::Lenient;

impl ImageSet {
    pub(in crate::scan::imageset) fn presence_of_package(&self, demand: &PackageDemand) -> Presence {
        self.offers(&demand.catalog, &demand.wanted.package, &Need::of(&demand.wanted))
    }

    pub fn offers(&self, catalog: &CatalogDemand, package: &str, need: &Need) -> Presence {
        let answers = self.catalogs_serving(catalog).map(|(index, entry)| {
            match self.images.blocking(entry["catalog"].text(), "") {
                Some(problem) => Presence::missing(problem),
                None => in_catalog(entry, &format!("/mirror/operators/{index}"), package, need),
            }
        });
        let best = answers.min_by_key(Presence::badness);
        best.unwrap_or_else(|| {
            let renamed = self.mirror()["operators"].items().iter().find(|entry| catalog.is_index(entry["catalog"].text()));
            match (renamed, self.image_of_catalog(catalog)) {
                (Some(entry), _) => Presence::missing(format!(
                    "the image set renames its {} to cs-{}, which is not {}; set catalogs.map, or add an entry that keeps the name",
                    entry["catalog"].text(),
                    generated_name(entry),
                    catalog.name
                )),
                (None, Ok(image)) => Presence::missing(format!("the image set lacks the package {package} in {image}")),
                (None, Err(_)) if let Some(default) = catalog.default => {
                    Presence::missing(format!("the image set lacks the package {package} in {}", default.index))
                }
                (None, Err(_)) => Presence::UNKNOWN,
            }
        })
    }
}

fn in_catalog(catalog: &Value, pointer: &str, name: &str, need: &Need) -> Presence {
    let lacks =
        |what: String| Presence::missing(format!("the image set lacks {what} in {}", catalog["catalog"].text()));
    let packages = catalog["packages"].items();
    let (package, pointer) = match packages.iter().position(|package| package["name"] == name) {
        Some(index) => (&packages[index], format!("{pointer}/packages/{index}")),
        None if packages.is_empty() => (&Value::Null, pointer.into()),
        None => return lacks(format!("the package {name}")),
    };
    let channels = package["channels"].items();
    let default = package["defaultChannel"].as_str().filter(|name| !name.is_empty());
    // Without a defaultChannel, oc-mirror insists on the catalog's own being listed.
    let only = channels.first().filter(|_| channels.len() == 1).map(|channel| channel["name"].text());
    let channel_name = need.channel.as_deref().or(default).or(only);
    let channel = match channel_name.filter(|_| !channels.is_empty()) {
        Some(wanted) => match channels.iter().find(|channel| channel["name"] == wanted) {
            Some(channel) => channel,
            None => return lacks(format!("the channel {wanted} of {name}")),
        },
        None => &Value::Null,
    };
    let filter = Filter::of(catalog, package, channel);
    let presence = match (&need.version, &need.unread_version, default.filter(|_| need.channel.is_none())) {
        (Some(version), ..) if filter.keeps(version) == Some(false) => {
            return lacks(format!("{name} {version}, which is outside its minVersion and maxVersion,"));
        }
        (Some(version), ..) if filter == Filter::Head => Presence::doubtful(format!(
            "the image set keeps only the head of {name}, which may not be {version}; set minVersion"
        )),
        (Some(version), ..) if filter.keeps(version).is_none() => Presence::doubtful(format!(
            "{name} {version} is a pre-release, which a plain minVersion or maxVersion may drop; end those in -0"
        )),
        (_, Some(written), _) if filter != Filter::All => {
            Presence::doubtful(format!("only the catalog can tell whether the image set has `{written}` of {name}"))
        }
        (.., Some(default)) => Presence::doubtful(format!(
            "it names no channel, so it follows the image set's defaultChannel {default}, which may not be the catalog's own"
        )),
        (None, ..)
            if need.channel.is_some() && matches!(Filter::of(catalog, package, &Value::Null), Filter::Between(..)) =>
        {
            Presence::doubtful(format!(
                "the bounds on {name} may leave nothing of this channel; put them on its channels"
            ))
        }
        _ => Presence::PRESENT,
    };
    presence.at(&pointer)
}

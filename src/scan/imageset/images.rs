//! Whether a set holds an image, and its entry in `additionalImages` if not.

use super::demand::ImageDemand;
use super::entries::ImageEntry;
use super::mirrored_images::MirroredImage;
use super::presence::{Presence, PresenceStatus};
use super::schema::TARGET_REPO_SINCE;
use super::set::ImageSet;
use crate::checkout::render::Inspections;
use crate::syntax::document::text::{MAX_LISTED, some_of};
use crate::syntax::reference::helm_range::as_tag;
use crate::syntax::reference::image::is_tag;

const SEPARATE: &str = "give the images of one's whole namespace a targetRepo, which needs oc-mirror 4.22, and an entry in \
                        images.rules; `plan` does that only for a namespace that is not in the set yet";

fn overwriting(first: &MirroredImage, second: &MirroredImage) -> String {
    let name = std::cmp::min(&first.written, &second.written);
    let other = std::cmp::max(&first.written, &second.written);
    if first.is_additional == second.is_additional {
        format!("the image set's {name} and {other} overwrite each other; {SEPARATE}")
    } else {
        format!("the image set has {name} as a catalog and as an additional image; remove the second")
    }
}

impl ImageSet {
    pub fn mirrored_images(&self) -> impl Iterator<Item = &MirroredImage> {
        self.images.all()
    }

    /// A sentence for each two entries of which one overwrites the other.
    pub fn overwrites(&self) -> impl Iterator<Item = String> {
        self.mirrored_images().filter_map(|mirrored| Some(overwriting(mirrored, self.images.rival_of(mirrored)?)))
    }

    pub(super) fn presence_of_image(&self, demand: &ImageDemand) -> Presence {
        let path = demand.path.as_str();
        let name = demand.source.as_deref().unwrap_or_default();
        let other_paths = || self.images.paths_of(name).filter(|other| *other != path);
        let mut fitting = self.images.fitting(path, demand);
        // oc-mirror wrote the mirror set, so that set knows where the image went.
        let elsewhere = other_paths().filter(|_| demand.follows_set).flat_map(|path| self.images.fitting(path, demand));
        fitting.extend(elsewhere.filter(|mirrored| &*mirrored.name == name));
        let answers =
            fitting.iter().filter(|mirrored| mirrored.is_from_source_of(demand)).map(|it| self.judge(it, demand));
        if let Some(presence) = answers.min_by_key(Presence::badness) {
            return presence;
        }
        // Operator bundles and the release bring images of their own, by digest, and only their mirror sets say which.
        let has_bundles = !self.mirror().operators.is_empty() || !self.mirror().platform.is_null();
        if demand.suffix.starts_with('@') && (demand.follows_set || demand.source.is_none()) && has_bundles {
            return Presence::UNKNOWN;
        }
        let others: Vec<&str> = self.images.at(path).take(MAX_LISTED + 1).map(|it| &*it.written).collect();
        Presence::missing(match (fitting.first(), others.is_empty(), other_paths().next()) {
            (Some(other), ..) => format!("the image set puts another host's image there, {}", other.written),
            (_, true, None) => format!("the image set puts nothing at {path}"),
            (_, true, Some(other)) => format!("the image set's {name} lands at {other}, not at {path}"),
            _ => format!("the image set has only {}", some_of(&others)),
        })
    }

    /// For an entry that names the image that is asked for.
    fn judge(&self, mirrored: &MirroredImage, demand: &ImageDemand) -> Presence {
        let rival = self.images.rival_of(mirrored).filter(|_| !demand.suffix.starts_with('@'));
        let too_old = self.version.filter(|version| mirrored.is_renamed && *version < TARGET_REPO_SINCE);
        let presence = match (self.images.blocking(&mirrored.written, &demand.target), rival, too_old) {
            (Some(problem), ..) => Presence::missing(problem),
            (_, Some(rival), _) => Presence::missing(overwriting(mirrored, rival)),
            (.., Some(version)) => {
                Presence::doubtful(format!("its entry needs a later oc-mirror than that of {version}"))
            }
            _ if demand.is_beside_root => Presence::doubtful(format!(
                "its mirror is not below the root, so oc-mirror has to be run for {} too",
                demand.target
            )),
            _ => Presence::PRESENT,
        };
        presence.at(mirrored.entry())
    }

    /// Spelled in full, since oc-mirror adds no `library/` and no tag.
    pub(super) fn add_image(&mut self, demand: &ImageDemand, charts: &Inspections) -> Result<(), String> {
        let pinned = demand.pinned(charts);
        let presence = self.presence_of_image(pinned.as_ref().unwrap_or(demand));
        if presence.entry.is_some() {
            return presence.problem.filter(|_| presence.status == PresenceStatus::Missing).map_or(Ok(()), Err);
        }
        let Some(source) = &demand.source else {
            return Err(format!(
                "{} is on the mirror already, so its source is not known; list that in the image set",
                demand.target
            ));
        };
        let demand = pinned?;
        let name = [source.as_str(), &demand.suffix].concat();
        if let Some(cause) = self.images.blocking(&name, &demand.target) {
            return Err(cause);
        }
        if let Some(other) =
            self.images.fitting(&demand.path, &demand).first().filter(|_| demand.suffix.starts_with(':'))
        {
            return Err(format!("{name} would overwrite {} on the mirror; {SEPARATE}", other.written));
        }
        let mut entry = ImageEntry { name: name.clone(), ..ImageEntry::default() };
        if source.split_once('/').is_some_and(|(_, path)| path != demand.path) {
            if let Some(version) = self.version.filter(|version| *version < TARGET_REPO_SINCE) {
                return Err(format!(
                    "{name} has to land at {}, which oc-mirror {version} cannot do; copy it there with skopeo",
                    demand.path
                ));
            }
            entry.target_repo.clone_from(&demand.path);
        }
        let mirrored = MirroredImage::of_image(&entry, self.mirror().additional_images.len())
            .map_err(|cause| format!("oc-mirror cannot take {name}, since {cause}"))?;
        self.images.insert(mirrored);
        self.file.mirror.additional_images.push(entry.into());
        Ok(())
    }
}

impl ImageDemand {
    /// With the one version that its range stands for.
    pub fn pinned(&self, charts: &Inspections) -> Result<ImageDemand, String> {
        let Some(chart) = self.unpinned.as_deref() else { return Ok(self.clone()) };
        let name = self.source.as_ref().unwrap_or(&self.target);
        let range = &chart.version;
        let remedy = match charts.get(chart) {
            Some(Ok(inspection))
                if let tag = as_tag(&inspection.version)
                    && is_tag(&tag) =>
            {
                return Ok(ImageDemand { suffix: format!(":{tag}"), unpinned: None, ..self.clone() });
            }
            Some(Err(cause)) => cause,
            _ => "add it by hand, or give --render",
        };
        Err(format!("{name} needs {}: {remedy}", range.described()))
    }
}

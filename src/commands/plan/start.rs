//! The image set that a plan starts from: the user's entries, and apart from them those of earlier plans.

use std::collections::{BTreeMap, HashSet};

use crate::engine::model::version::Version;
use crate::scan::imageset::demand::Demand;
use crate::scan::imageset::entries::Mirror;
use crate::scan::imageset::{Earlier, EntryKey, ImageSet};
use crate::syntax::reference::image::ImageRef;

/// The file of `--imageset`.
pub struct GivenSet<'g> {
    pub set: ImageSet,
    /// Empty if there is none.
    pub text: &'g str,
    /// It is the very file that the last plan wrote, and nobody has edited that.
    pub is_untouched_plan: bool,
}

/// The two sorts of entries.
pub struct Start {
    /// What the user has given, to which the plan adds.
    pub set: ImageSet,
    /// What earlier plans have added, be that in `set` or not.
    pub own: Mirror,
    /// The entries that are the user's.
    pub users: HashSet<EntryKey>,
    /// `own` may hold entries of the user's, since it comes from a set that did not mark those.
    pub is_mixed: bool,
    /// What has been pruned, and may not have been deleted yet.
    pub deletions: Mirror,
    /// The source of each of all these images, by its path below the root. `None` for a path with several.
    sources: BTreeMap<Box<str>, Option<Box<str>>>,
    /// The plan's own entries in each earlier file, for `forget`.
    files: Vec<Earlier>,
}

impl Start {
    /// `replaced` is the set in `--out`, unless that is the one that is given. `deletions` are those of the last delete.yaml.
    pub fn new(given: GivenSet<'_>, replaced: Option<&Earlier>, deletions: Mirror, version: Version) -> Start {
        let GivenSet { mut set, text, is_untouched_plan } = given;
        let in_given = Earlier::read(text).ok();
        let marked = in_given.as_ref().filter(|it| it.marks_users).map(|it| it.own.clone());
        let mut own = marked.unwrap_or_default();
        let mut without_own = set.clone();
        without_own.remove(&own);
        let users = without_own.mirror().keys().into_iter().map(|(_, key)| key).collect();
        // An edit inside one of the plan's entries would be lost if that were written anew.
        if is_untouched_plan {
            set = without_own;
        } else {
            // A pin has to move or go with its Subscription.
            set.remove(&pinned_among(&own));
        }
        if let Some(replaced) = replaced {
            own.absorb(&replaced.own);
        }
        let mut sources = BTreeMap::new();
        let mut earlier = ImageSet::of_entries(&own, version);
        earlier.keep(&deletions);
        for image in earlier.mirrored_images().chain(set.mirrored_images()) {
            let source = sources.entry(image.path.clone()).or_insert_with(|| Some(image.name.clone()));
            source.take_if(|source| *source != image.name);
        }
        let is_mixed = replaced.is_some_and(|replaced| !replaced.marks_users);
        Start {
            set,
            own,
            users,
            is_mixed,
            deletions,
            sources,
            files: in_given.into_iter().chain(replaced.cloned()).collect(),
        }
    }

    /// Drops from the plans' own entries those that must not stay.
    pub fn forget_charts_and(&mut self, is_dropped: impl Fn(&str) -> bool) {
        for file in &mut self.files {
            self.set.remove(&file.forget_charts_and(&is_dropped));
        }
        self.own.additional_images.retain(|image| !is_dropped(&image.name));
    }

    /// Each name on the mirror that has one source, with that.
    pub fn origins<'s>(&'s self, root: &'s str) -> impl Iterator<Item = (String, String)> + 's {
        self.sources.keys().filter_map(move |path| Some((format!("{root}/{path}"), self.source_of(path)?.into())))
    }

    fn source_of(&self, path: &str) -> Option<&str> {
        self.sources.get(path)?.as_deref()
    }

    /// After `rewrite`, only an earlier set tells where a name below the root came from.
    pub fn trace_back(&self, demand: &mut Demand, root: &str) {
        match demand {
            Demand::Image(image) if image.source.is_none() => {
                image.source = self.source_of(&image.path).map(str::to_owned)
            }
            Demand::Package(package) if package.catalog.source.is_none() && package.catalog.default.is_none() => {
                let Ok(image) = ImageRef::parse(&package.catalog.mirrored_image) else { return };
                let source =
                    image.name.strip_prefix(root).and_then(|path| self.source_of(path.trim_start_matches('/')));
                package.catalog.source = source.map(|source| [source, image.suffix].concat());
            }
            _ => {}
        }
    }
}

fn pinned_among(own: &Mirror) -> Mirror {
    let mut operators = own.operators.clone();
    for catalog in &mut operators {
        catalog.packages.retain(|package| {
            let mut bounds = package.channels.iter().map(|channel| &channel.bounds).chain([&package.bounds]);
            bounds.any(|bounds| bounds.is_set() && bounds.min() == bounds.max())
        });
    }
    operators.retain(|catalog| !catalog.packages.is_empty());
    Mirror { operators, ..Mirror::default() }
}

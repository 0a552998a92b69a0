//! Which names may change, so that every render differs from the one before only by the mapping.
//!
//! Each image is followed along each of its routes. A value may change only if, on all of them, it is the last to name
//! the image, and they all want the same name. No such edit then depends on another.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::files::Place;
use super::image_trace::{ImageTrace, wanted_images};
use super::layer::{Layer, Transform};
use super::pin_list::PinList;
use super::routes::{Route, RouteFinder};
use super::search::PinSearch;
use super::tested_values::TestedValues;
use super::traced_pin::TracedPin;
use super::workloads::ImageHolder;
use crate::checkout::input::shown;
use crate::scan::Scan;
use crate::syntax::document::Edit;
use crate::syntax::reference::image::split_image;

/// A value that names an image: a manifest's field, or a pin.
#[derive(Debug, Default)]
pub struct ImageValue {
    /// The image that it gives, on the first route that was followed.
    pub image: String,
    /// The name that the routes want here.
    wanted: Option<String>,
    /// Why it must stay as it is.
    pub reason_to_stay: Option<String>,
    /// A new name could do harm here even if it were written by hand.
    is_risky: bool,
    /// If it stays, something that is deployed points outside; and this is how to mend that by hand.
    remedy: Option<String>,
    new_name_pointer: Option<String>,
}

impl ImageValue {
    /// `None` if nothing that is deployed needs it to change.
    pub fn advice(&self) -> Option<&str> {
        let careful = "the webhook maps it in its Pods, so change it only while comparing the renders";
        self.remedy.as_deref().map(|remedy| if self.is_risky { careful } else { remedy })
    }
}

/// What may and what has to change in the images and pins of the given files.
#[derive(Debug, Default)]
pub struct PinEdits {
    /// Those of the given files.
    pub values: BTreeMap<Place, ImageValue>,
    pub warnings: Vec<String>,
    pub tested_values: TestedValues,
    /// Pins that may be meant for files that their routes were not seen to reach.
    untraced_pins: PinList,
    /// Those of them that act on a remote base or a chart.
    pins_on_unseen: BTreeSet<Place>,
    mentions: HashMap<String, Place>,
}

struct Tracer<'p> {
    edits: PinEdits,
    given: &'p BTreeSet<PathBuf>,
    scan: Scan<'p>,
    pins_that_match: BTreeSet<Place>,
    untraced_pins: BTreeMap<Place, TracedPin>,
}

impl PinEdits {
    /// `paths` are those of the command line, and `given` the files in them, canonical.
    pub fn make(paths: &[PathBuf], given: &BTreeSet<PathBuf>, scan: Scan<'_>) -> Result<PinEdits> {
        let PinSearch { folders, deployers, tested_values, roots_outside_git, warnings } =
            PinSearch::around(paths, given);
        let edits = PinEdits { warnings, tested_values, ..PinEdits::default() };
        let mut tracer =
            Tracer { edits, given, scan, pins_that_match: BTreeSet::new(), untraced_pins: BTreeMap::new() };
        let mut finder = RouteFinder::default();
        let mut plain_builds = Vec::new();
        for folder in &folders {
            if let Some(layer) = Layer::read_in(folder, None).filter(|layer| !layer.is_component) {
                plain_builds.push((folder, finder.through(folder, &layer, Vec::new())?));
            }
        }
        for deployment in &deployers.deployments {
            let routes = finder.through(&deployment.folder, &deployment.layer, Vec::new())?;
            tracer.follow(&routes, Some(&deployment.place.to_string()));
        }
        // A base has to stay right by itself too, but only what is deployed has to end up on the mirror.
        let deployed: BTreeSet<&PathBuf> = deployers.deployments.iter().map(|deployment| &deployment.folder).collect();
        for (folder, routes) in plain_builds {
            if finder.included.contains(folder) || deployed.contains(folder) {
                tracer.follow(&routes, None);
            } else {
                // The empty name adds a final slash.
                let name = shown(folder).join("").display().to_string();
                tracer.follow(&routes, Some(if name.is_empty() { "./" } else { &name }));
            }
        }
        let Tracer { mut edits, pins_that_match, mut untraced_pins, .. } = tracer;
        for place in &deployers.pins_of_other_clusters {
            if let Some(value) = edits.values.get_mut(place) {
                value.reason_to_stay = Some("it is for another cluster, which may have another mirror".into());
            }
        }
        let is_untraced = |pin: &TracedPin| deployers.has_patched_path || !pins_that_match.contains(&pin.place);
        untraced_pins.extend(deployers.pins.into_iter().filter(is_untraced).map(|pin| (pin.place.clone(), pin)));
        for root in &roots_outside_git {
            if edits.values.keys().any(|place| place.file.starts_with(root)) {
                let root = root.display();
                edits
                    .warnings
                    .push(format!("{root} is in no Git checkout, so overlays outside it were not looked for"));
            }
        }
        Ok(PinEdits { untraced_pins: untraced_pins.into_values().collect(), mentions: deployers.mentions, ..edits })
    }

    /// Why the value at `place` may not become the image `to`. The caller checks `untraced_match` too.
    pub fn objection(&self, place: &Place, to: &str) -> Option<String> {
        let value = self.values.get(place)?;
        let is_unwanted = value.wanted.as_deref().is_some_and(|wanted| wanted != split_image(to).0);
        value.reason_to_stay.clone().or(is_unwanted.then(|| DISAGREEMENT.into()))
    }

    /// Whether no pin and no patch has a say in any name.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
            && self.untraced_pins.is_empty()
            && self.mentions.is_empty()
            && self.tested_values.is_empty()
    }

    /// What may match on either name, though it was not seen to reach them.
    pub fn untraced_match(&self, from: &str, to: &str) -> Option<String> {
        self.match_among(|_| true, from, to)
    }

    /// As `untraced_match`, for the pin at `place`. The pins on one remote base do not stand in each other's way.
    pub fn untraced_match_on_pin(&self, place: &Place, from: &str, to: &str) -> Option<String> {
        let is_peer = |other: &Place| self.pins_on_unseen.contains(place) && self.pins_on_unseen.contains(other);
        self.match_among(|other| !is_peer(other), from, to)
    }

    pub fn pin_on_chart_that_matches(&self, image: &str) -> Option<&Place> {
        self.first_untraced(|place| self.pins_on_unseen.contains(place), image)
    }

    /// The places in patches that set each image.
    pub fn places_in_patches(&self) -> HashMap<&str, Vec<&Place>> {
        let mut places = HashMap::<&str, Vec<&Place>>::new();
        for (place, value) in self.values.iter().filter(|(place, _)| place.in_patch.is_some()) {
            places.entry(&value.image).or_default().push(place);
        }
        places
    }

    /// The place of the first untraced pin that matches, among those whose place is wanted.
    fn first_untraced(&self, is_wanted: impl Fn(&Place) -> bool, image: &str) -> Option<&Place> {
        let pins = &self.untraced_pins;
        Some(&pins[pins.first_match(image, |position| is_wanted(&pins[position].place))?].place)
    }

    fn match_among(&self, is_wanted: impl Fn(&Place) -> bool, from: &str, to: &str) -> Option<String> {
        let pinned = [from, to].into_iter().filter_map(|image| self.first_untraced(&is_wanted, image)).min();
        let place = pinned.or_else(|| self.mentions.get(split_image(from).0))?;
        Some(format!(
            "{place} may match on this name, and cannot be followed from here; give the image its mirrored name there"
        ))
    }

    /// The pins of one file that can give their images the mirror's name, each with that edit.
    pub fn renames_in<'p>(&'p self, file: &'p Rc<Path>) -> impl Iterator<Item = (&'p Place, &'p str, Edit)> {
        let first = Place::of_line(file.clone(), 0);
        let values = self.values.range(first..).take_while(move |(place, _)| place.file == *file);
        values.filter(|(_, value)| value.reason_to_stay.is_none()).filter_map(|(place, value)| {
            let wanted = value.wanted.as_deref().filter(|wanted| *wanted != split_image(&value.image).0)?;
            Some((place, value.image.as_str(), Edit::add(value.new_name_pointer.as_ref()?, wanted)))
        })
    }
}

const DISAGREEMENT: &str = "it stands for images that need different names, such as one that has to stay as it is";

impl Tracer<'_> {
    /// `deployed_by` says what deploys these routes, if anything does.
    fn follow(&mut self, routes: &[Route], deployed_by: Option<&str>) {
        for route in routes {
            let Some(holders) = &route.holders else {
                for pin in route.transforms.iter().flat_map(|transform| transform.pins.iter()) {
                    self.follow_unseen(pin, &route.transforms, deployed_by);
                }
                continue;
            };
            for holder in holders.iter() {
                self.follow_holder(holder, &route.transforms, deployed_by);
            }
        }
    }

    fn follow_holder(&mut self, holder: &ImageHolder, transforms: &[Rc<Transform>], deployed_by: Option<&str>) {
        let traces: Vec<ImageTrace<'_>> =
            holder.images.iter().map(|image| ImageTrace::follow(image, transforms)).collect();
        for (pin, _) in traces.iter().flat_map(|trace| &trace.matches) {
            self.pins_that_match.insert(pin.place.clone());
            self.pins_that_match.extend(pin.retagged_by.clone());
        }
        if !traces.iter().flat_map(ImageTrace::places).any(|place| self.given.contains(&*place.file)) {
            return;
        }
        let obstacle = transforms.iter().find_map(|transform| transform.obstacle.as_deref());
        for (trace, wanted) in traces.iter().zip(wanted_images(self.scan, holder, &traces, transforms)) {
            self.settle(trace, &wanted, obstacle, deployed_by.filter(|_| wanted != trace.rendered));
        }
    }

    /// `needed_by` is set if something that is deployed renders this image pointing outside.
    fn settle(&mut self, trace: &ImageTrace<'_>, wanted: &str, obstacle: Option<&str>, needed_by: Option<&str>) {
        let places = trace.places();
        let name = split_image(wanted).0;
        let mut last_given = None;
        for (place, (next_pin, image)) in places.iter().zip(&trace.matches) {
            if let Some(value) = self.value(place, image) {
                value.reason_to_stay.get_or_insert_with(|| format!("{} matches on this name", next_pin.place));
                last_given = Some(*place);
            }
        }
        let last = places[trace.matches.len()];
        if let Some(value) = self.value(last, &trace.rendered) {
            value.new_name_pointer = trace.matches.last().and_then(|(pin, _)| pin.new_name_pointer.clone());
            // A name that has to stay on this route is as much a wish as a new one.
            let is_disputed = value.wanted.get_or_insert_with(|| name.into()) != name;
            let mut reason_to_stay = obstacle.map(str::to_owned).or_else(|| trace.reason_not_to_rename(wanted));
            if is_disputed {
                reason_to_stay.get_or_insert_with(|| DISAGREEMENT.into());
            }
            value.is_risky |= reason_to_stay.is_some();
            value.reason_to_stay = value.reason_to_stay.take().or(reason_to_stay);
            last_given = Some(last);
        }
        self.settle_retagging_pins(trace, name);
        if let (Some(root), Some(value)) = (needed_by, last_given.and_then(|place| self.edits.values.get_mut(place))) {
            value.remedy.get_or_insert_with(|| {
                if last_given == Some(last) {
                    format!("for {root}, give the image the newName {name} by hand")
                } else {
                    format!("give rewrite {} too", shown(&last.file).display())
                }
            });
        }
    }

    /// An overlay's pin that only sets the tag has its name from another pin. A `newName` in it would take that one's
    /// place, so it may get only the name that this route ends with.
    fn settle_retagging_pins(&mut self, trace: &ImageTrace<'_>, name: &str) {
        for (index, (pin, _)) in trace.matches.iter().enumerate() {
            let Some(value) = pin.retagged_by.as_ref().and_then(|place| self.value(place, &trace.rendered)) else {
                continue;
            };
            let is_last = index + 1 == trace.matches.len();
            if !is_last || value.wanted.get_or_insert_with(|| name.into()) != name {
                value.is_risky = true;
                value.reason_to_stay.get_or_insert_with(|| {
                    format!("a newer Flux takes its newName from {}, and an older one does not", pin.place)
                });
            }
        }
    }

    /// A pin that also acts on a remote base or a chart. Of their images, it can only meet those of its own name.
    fn follow_unseen(&mut self, pin: &TracedPin, transforms: &[Rc<Transform>], deployed_by: Option<&str>) {
        self.untraced_pins.insert(pin.place.clone(), pin.clone());
        self.edits.pins_on_unseen.insert(pin.place.clone());
        // An Application's entry is the webhook's to change, with no more knowledge than this.
        if pin.new_name_pointer.is_none() {
            return;
        }
        if !transforms.iter().any(|transform| transform.pins.has_pattern) {
            return self.follow_holder(&ImageHolder::unseen(&pin.name), transforms, deployed_by);
        }
        let image = pin.applied_to(&pin.name);
        let verdict = self.scan.image(&image);
        if let Some(value) = self.value(&pin.place, &image) {
            value.reason_to_stay.get_or_insert_with(|| "it also acts on objects that are not in files here".into());
            let name = verdict.rewrite().map(|to| split_image(to).0);
            value.remedy = value.remedy.take().or(name.map(|name| format!("give it the newName {name} by hand")));
        }
    }

    /// `None` outside the given files.
    fn value(&mut self, place: &Place, image: &str) -> Option<&mut ImageValue> {
        let new = || ImageValue { image: image.into(), ..ImageValue::default() };
        self.given.contains(&*place.file).then(|| self.edits.values.entry(place.clone()).or_insert_with(new))
    }
}

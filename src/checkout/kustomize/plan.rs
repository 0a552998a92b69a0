//! Which names may change, so that every render differs from the one before only by the mapping.
//!
//! Each image is followed along each of its routes. A value may change only if, on all of them, it is the last to name
//! the image, and they all want the same name. No such edit then depends on another.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use serde_json::Value;

use super::files::{Place, shown};
use super::guards::Guards;
use super::kustomization::{Kustomization, Step};
use super::passage::{Passage, rendered};
use super::pin::Pin;
use super::renders::{Renders, Route};
use super::search::Search;
use super::workloads::Workload;
use crate::syntax::document::Edit;
use crate::syntax::reference::image::split_image;

/// The edits that `rewrite` would make in this object, given the namespace of objects that name none.
pub type Mapping<'m> = &'m dyn Fn(&Value, &str) -> Vec<Edit>;

/// A value that names an image: a manifest's field, or a pin.
#[derive(Debug, Default)]
pub struct Slot {
    /// The image that it gives, on the first route that was followed.
    pub image: String,
    /// The name that the routes want here.
    wanted: Option<String>,
    /// Why it must stay as it is.
    pub hold: Option<String>,
    /// A new name could do harm here even if it were written by hand.
    is_risky: bool,
    /// If it stays, something that is deployed points outside; and this is how to mend that by hand.
    remedy: Option<String>,
    new_name_pointer: Option<String>,
}

impl Slot {
    /// `None` if nothing that is deployed needs it to change.
    pub fn advice(&self) -> Option<&str> {
        let careful = "the webhook maps it in its Pods, so change it only while comparing the renders";
        self.remedy.as_deref().map(|remedy| if self.is_risky { careful } else { remedy })
    }
}

#[derive(Debug, Default)]
pub struct Plan {
    /// Those of the given files.
    pub slots: BTreeMap<Place, Slot>,
    pub warnings: Vec<String>,
    pub guards: Guards,
    /// Pins that may be meant for files that their routes were not seen to reach.
    stray_pins: BTreeMap<Place, Pin>,
    /// Those of them that act on a remote base or a chart.
    pins_on_unseen: BTreeSet<Place>,
    mentions: HashMap<String, Place>,
}

struct Planner<'p> {
    plan: Plan,
    given: &'p BTreeSet<PathBuf>,
    mapping: Mapping<'p>,
    pins_that_match: BTreeSet<Place>,
}

impl Plan {
    /// `paths` are those of the command line, and `given` the files in them, canonical.
    pub fn make(paths: &[PathBuf], given: &BTreeSet<PathBuf>, mapping: Mapping<'_>) -> Result<Plan> {
        let Search { folders, deployers, guards, roots_outside_git, warnings } = Search::around(paths, given);
        let plan = Plan { warnings, guards, ..Plan::default() };
        let mut planner = Planner { plan, given, mapping, pins_that_match: BTreeSet::new() };
        let (mut renders, mut plain_renders) = (Renders::default(), Vec::new());
        for folder in &folders {
            if let Some(kustomization) = Kustomization::read_in(folder).filter(|found| !found.is_component) {
                plain_renders.push((folder, renders.through(folder, &kustomization, Vec::new())?));
            }
        }
        for deployment in &deployers.deployments {
            let routes = renders.through(&deployment.folder, &deployment.kustomization, Vec::new())?;
            planner.follow(&routes, Some(&deployment.place.to_string()));
        }
        // A base has to stay right by itself too, but only what is deployed has to end up on the mirror.
        let deployed: BTreeSet<&PathBuf> = deployers.deployments.iter().map(|deployment| &deployment.folder).collect();
        for (folder, routes) in plain_renders {
            let is_outermost = !renders.included.contains(folder) && !deployed.contains(folder);
            planner.follow(&routes, is_outermost.then(|| shown(folder).join("").display().to_string()).as_deref());
        }
        let Planner { mut plan, pins_that_match, .. } = planner;
        for place in &deployers.pins_of_other_clusters {
            if let Some(slot) = plan.slots.get_mut(place) {
                slot.hold = Some("it is for another cluster, which may have another mirror".into());
            }
        }
        let is_stray = |pin: &Pin| deployers.has_patched_path || !pins_that_match.contains(&pin.place);
        plan.stray_pins.extend(deployers.pins.into_iter().filter(is_stray).map(|pin| (pin.place.clone(), pin)));
        for root in &roots_outside_git {
            if plan.slots.keys().any(|place| place.file.starts_with(root)) {
                let root = root.display();
                plan.warnings.push(format!("{root} is in no Git checkout, so overlays outside it were not looked for"));
            }
        }
        Ok(Plan { mentions: deployers.mentions, ..plan })
    }

    /// Why the value at `place` may not become the image `to`. The caller checks `stray_match` too.
    pub fn objection(&self, place: &Place, to: &str) -> Option<String> {
        let slot = self.slots.get(place)?;
        let is_unwanted = slot.wanted.as_deref().is_some_and(|wanted| wanted != split_image(to).0);
        slot.hold.clone().or(is_unwanted.then(|| DISAGREEMENT.into()))
    }

    /// What may match on either name, though it was not seen to reach them.
    pub fn stray_match(&self, from: &str, to: &str) -> Option<String> {
        self.match_among(self.stray_pins.values(), from, to)
    }

    /// As `stray_match`, for the pin at `place`. The pins on one remote base do not stand in each other's way.
    pub fn stray_match_on_pin(&self, place: &Place, from: &str, to: &str) -> Option<String> {
        let is_peer = |pin: &&Pin| self.pins_on_unseen.contains(place) && self.pins_on_unseen.contains(&pin.place);
        self.match_among(self.stray_pins.values().filter(|pin| !is_peer(pin)), from, to)
    }

    pub fn pin_on_chart_that_matches(&self, image: &str) -> Option<&Place> {
        self.pins_on_unseen.iter().find(|place| self.stray_pins.get(place).is_some_and(|pin| pin.matches(image)))
    }

    /// The places in patches that set each image.
    pub fn places_in_patches(&self) -> HashMap<&str, Vec<&Place>> {
        let mut places = HashMap::<&str, Vec<&Place>>::new();
        for (place, slot) in self.slots.iter().filter(|(place, _)| place.pointer.contains('#')) {
            places.entry(&slot.image).or_default().push(place);
        }
        places
    }

    fn match_among<'p>(&'p self, mut pins: impl Iterator<Item = &'p Pin>, from: &str, to: &str) -> Option<String> {
        let pinned = pins.find(|pin| pin.matches(from) || pin.matches(to)).map(|pin| &pin.place);
        let place = pinned.or_else(|| self.mentions.get(split_image(from).0))?;
        Some(format!(
            "{place} may match on this name, and cannot be followed from here; give the image its mirrored name there"
        ))
    }

    /// The pins of one file that can give their images the mirror's name, each with that edit.
    pub fn renames_in<'p>(&'p self, file: &'p Rc<Path>) -> impl Iterator<Item = (&'p Place, &'p str, Edit)> {
        let first = Place { file: file.clone(), document: 0, line: 0, pointer: String::new() };
        let slots = self.slots.range(first..).take_while(move |(place, _)| place.file == *file);
        slots.filter(|(_, slot)| slot.hold.is_none()).filter_map(|(place, slot)| {
            let wanted = slot.wanted.as_deref().filter(|wanted| *wanted != split_image(&slot.image).0)?;
            Some((place, slot.image.as_str(), Edit::add(slot.new_name_pointer.as_ref()?, wanted)))
        })
    }
}

const DISAGREEMENT: &str = "it stands for images that need different names, such as one that has to stay as it is";

impl Planner<'_> {
    /// `deployed_by` says what deploys these routes, if anything does.
    fn follow(&mut self, routes: &[Route], deployed_by: Option<&str>) {
        for route in routes {
            match &route.workloads {
                Some(workloads) => {
                    workloads.iter().for_each(|workload| self.follow_workload(workload, &route.steps, deployed_by))
                }
                None => {
                    let pins = route.steps.iter().flat_map(|step| &step.pins);
                    pins.for_each(|pin| self.follow_unseen(pin, &route.steps, deployed_by))
                }
            }
        }
    }

    fn follow_workload(&mut self, workload: &Workload, steps: &[Rc<Step>], deployed_by: Option<&str>) {
        let passages: Vec<Passage<'_>> = workload.images.iter().map(|image| Passage::follow(image, steps)).collect();
        let matching = passages.iter().flat_map(|passage| &passage.matches);
        self.pins_that_match
            .extend(matching.flat_map(|(pin, _)| [&pin.place].into_iter().chain(&pin.retagged_by)).cloned());
        if !passages.iter().flat_map(Passage::places).any(|place| self.given.contains(&*place.file)) {
            return;
        }
        let edits = (self.mapping)(
            &rendered(workload, &passages, steps),
            steps.last().map_or("", |step| &step.default_namespace),
        );
        let mapped: HashMap<&str, &str> =
            edits.iter().filter_map(|edit| Some((edit.pointer.as_str(), edit.value.as_str()?))).collect();
        let obstacle = steps.iter().find_map(|step| step.obstacle.as_deref());
        for passage in &passages {
            let wanted = mapped.get(passage.image.pointer.as_str()).copied().unwrap_or(&passage.rendered);
            self.settle(passage, wanted, obstacle, deployed_by.filter(|_| wanted != passage.rendered));
        }
    }

    /// `needed_by` is set if something that is deployed renders this image pointing outside.
    fn settle(&mut self, passage: &Passage<'_>, wanted: &str, obstacle: Option<&str>, needed_by: Option<&str>) {
        let (places, name) = (passage.places(), split_image(wanted).0);
        let mut last_given = None;
        for (place, (next_pin, image)) in places.iter().zip(&passage.matches) {
            if let Some(slot) = self.slot(place, image) {
                slot.hold.get_or_insert_with(|| format!("{} matches on this name", next_pin.place));
                last_given = Some(*place);
            }
        }
        let last = places[passage.matches.len()];
        if let Some(slot) = self.slot(last, &passage.rendered) {
            slot.new_name_pointer = passage.matches.last().and_then(|(pin, _)| pin.new_name_pointer.clone());
            // A name that has to stay on this route is as much a wish as a new one.
            let is_disputed = slot.wanted.get_or_insert_with(|| name.into()) != name;
            let hold =
                obstacle.map(str::to_owned).or(passage.doubt(wanted)).or(is_disputed.then(|| DISAGREEMENT.into()));
            slot.is_risky |= hold.is_some();
            slot.hold = slot.hold.take().or(hold);
            last_given = Some(last);
        }
        if let (Some(root), Some(slot)) = (needed_by, last_given.and_then(|place| self.plan.slots.get_mut(place))) {
            slot.remedy.get_or_insert_with(|| match last_given == Some(last) {
                true => format!("for {root}, give the image the newName {name} by hand"),
                false => format!("give rewrite {} too", shown(&last.file).display()),
            });
        }
    }

    /// A pin that also acts on a remote base or a chart. Of their images, it can only meet those of its own name.
    fn follow_unseen(&mut self, pin: &Pin, steps: &[Rc<Step>], deployed_by: Option<&str>) {
        self.plan.stray_pins.insert(pin.place.clone(), pin.clone());
        self.plan.pins_on_unseen.insert(pin.place.clone());
        // An Application's entry is the webhook's to change, with no more knowledge than this.
        if pin.new_name_pointer.is_none() {
            return;
        }
        if steps.iter().flat_map(|step| &step.pins).all(Pin::names_one_image) {
            return self.follow_workload(&Workload::unseen(&pin.name), steps, deployed_by);
        }
        let image = pin.applied_to(&pin.name);
        let edits = (self.mapping)(&Workload::pod_with(&image), "");
        if let Some(slot) = self.slot(&pin.place, &image) {
            slot.hold.get_or_insert_with(|| "it also acts on objects that are not in files here".into());
            let name = edits.first().and_then(|edit| edit.value.as_str()).map(|to| split_image(to).0);
            slot.remedy = slot.remedy.take().or(name.map(|name| format!("give it the newName {name} by hand")));
        }
    }

    /// `None` outside the given files.
    fn slot(&mut self, place: &Place, image: &str) -> Option<&mut Slot> {
        let new = || Slot { image: image.into(), ..Slot::default() };
        self.given.contains(&*place.file).then(|| self.plan.slots.entry(place.clone()).or_insert_with(new))
    }
}

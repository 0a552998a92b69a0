//! Finds the first pin that matches an image, for most names without trying each.

use std::collections::HashMap;
use std::ops::Deref;

use super::traced_pin::TracedPin;

/// A usual image has about ten. Their number grows with the square of a text's length.
const MAX_ENDS: usize = 64;

/// Pins in their order.
#[derive(Debug, Clone, Default)]
pub struct PinList {
    pins: Vec<TracedPin>,
    /// Positions, by the `literal_end` of the pin's name.
    by_end: HashMap<String, Vec<usize>>,
    /// The positions of patterns, and of names that have no such end.
    others: Vec<usize>,
    pub has_pattern: bool,
}

impl FromIterator<TracedPin> for PinList {
    fn from_iter<I: IntoIterator<Item = TracedPin>>(pins: I) -> PinList {
        let mut list = PinList { pins: pins.into_iter().collect(), ..PinList::default() };
        for (position, pin) in list.pins.iter().enumerate() {
            list.has_pattern |= !pin.names_one_image();
            match literal_end(&pin.name).filter(|_| pin.names_one_image()) {
                Some(end) => list.by_end.entry(end.into()).or_default().push(position),
                None => list.others.push(position),
            }
        }
        list
    }
}

impl Deref for PinList {
    type Target = [TracedPin];

    fn deref(&self) -> &[TracedPin] {
        &self.pins
    }
}

impl PinList {
    /// The position of the first that matches, among those whose position is wanted.
    pub fn first_match(&self, image: &str, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let is_match = |position: &usize| is_wanted(*position) && self.pins[*position].matches(image);
        if self.by_end.is_empty() || ends_of(image).nth(MAX_ENDS).is_some() {
            return (0..self.len()).find(is_match);
        }
        let candidates = ends_of(image).filter_map(|end| self.by_end.get(end)).chain([&self.others]);
        candidates.filter_map(|positions| positions.iter().copied().find(is_match)).min()
    }
}

/// The segments after the last one with a dot, since a dot matches any character.
fn literal_end(name: &str) -> Option<&str> {
    match name.rsplit_once('.') {
        Some((_, after_dot)) => Some(after_dot.split_once('/')?.1),
        None => Some(name),
    }
}

/// Each text that can be the `literal_end` of a name that matches: from a segment's start to where a version may begin.
fn ends_of(image: &str) -> impl Iterator<Item = &str> {
    let last_segment = image.rfind('/').map_or(0, |slash| slash + 1);
    let versions = image[last_segment..].match_indices([':', '@']).map(move |(at, _)| last_segment + at);
    versions.chain([image.len()]).flat_map(move |end| {
        let starts = [0].into_iter().chain(image.match_indices('/').map(|(slash, _)| slash + 1));
        starts.map(move |start| &image[start..end])
    })
}

#[test]
fn the_index_finds_what_trying_each_pin_finds() {
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    use serde_json::json;

    use super::files::Place;
    use crate::checkout::kustomize::Kustomization;
    use crate::syntax::document::yaml;

    let config = Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let inputs = (proptest::collection::vec(r"[aa./:*]{1,4}", 0..12), r"[aaé./:@]{0,6}", 0..3usize);
    let agrees = |(names, image, skipped): (Vec<String>, String, usize)| {
        let text = json!({"images": Vec::from_iter(names.iter().map(|name| json!({"name": name})))}).to_string();
        let pins = Kustomization::read(&yaml::load(&text).documents[0]).unwrap().pins;
        let place = Place::of_line(std::path::Path::new("").into(), 1);
        let list = PinList::from_iter(pins.iter().map(|pin| TracedPin::new(pin, &|_| place.clone()).unwrap()));
        let expected = (skipped..list.len()).find(|position| list[*position].matches(&image));
        proptest::prop_assert_eq!(list.first_match(&image, |position| position >= skipped), expected);
        Ok(())
    };
    TestRunner::new(config).run(&inputs, agrees).unwrap();
}

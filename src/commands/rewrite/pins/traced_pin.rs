//! What a pin does to an image, as kustomize's api/filters/imagetag applies it.

use regex_lite::Regex;

use super::files::Place;
use crate::checkout::kustomize::{Pin, WrittenAt};
use crate::syntax::reference::image::{is_unresolved, split_image};

/// A pin that is ready to be matched, with its place.
#[derive(Debug, Clone)]
pub struct TracedPin {
    pub place: Place,
    /// An overlay's pin that was merged into this one. A `newName` there would win.
    pub retagged_by: Option<Place>,
    /// The pointer of its `newName`, present or not. `None` for Argo CD's `name=new:tag`.
    pub new_name_pointer: Option<String>,
    pub name: String,
    matcher: Matcher,
    new_name: String,
    /// `:tag`, `@digest`, both or nothing.
    new_suffix: String,
    pub has_tag_suffix: bool,
}

/// kustomize reads a name as a regular expression.
#[derive(Debug, Clone)]
enum Matcher {
    /// Only a dot is special in it.
    Plain,
    Pattern(Regex),
    /// A placeholder, or a pattern that cannot be read here.
    Anything,
}

impl Matcher {
    fn of(name: &str) -> Matcher {
        if name.contains("{{") || name.contains("${") {
            Matcher::Anything
        } else if regex_lite::escape(name).replace("\\.", ".").replace("\\-", "-") == name {
            Matcher::Plain
        } else {
            Regex::new(&format!("^{name}(:[\\w.{{}}-]*)?(@[^:]+:[\\w.{{}}-]*)?$"))
                .map_or(Matcher::Anything, Matcher::Pattern)
        }
    }
}

impl TracedPin {
    /// `None` for one that has no name.
    pub fn new(pin: &Pin, place_of: &dyn Fn(&WrittenAt) -> Place) -> Option<TracedPin> {
        let name = Some(pin.name()).filter(|name| !name.is_empty())?;
        let version = pin.new_version();
        Some(TracedPin {
            place: place_of(&pin.entry.at),
            retagged_by: pin.retagged_at.as_ref().map(place_of),
            new_name_pointer: (!pin.is_one_text).then(|| pin.entry.get("newName").at.pointer),
            matcher: Matcher::of(&name),
            name,
            new_name: pin.new_name(),
            // A placeholder for the tag does not hide which name has to be mapped.
            new_suffix: if is_unresolved(&version) { ":latest".into() } else { version },
            has_tag_suffix: pin.has_tag_suffix(),
        })
    }

    /// Stands for pins whose names a template fills in.
    pub fn unknown(place: Place) -> TracedPin {
        TracedPin {
            place,
            retagged_by: None,
            new_name_pointer: None,
            name: String::new(),
            matcher: Matcher::Anything,
            new_name: String::new(),
            new_suffix: String::new(),
            has_tag_suffix: false,
        }
    }

    pub fn matches(&self, image: &str) -> bool {
        match &self.matcher {
            Matcher::Plain => image.split_at_checked(self.name.len()).is_some_and(|(start, rest)| {
                let is_same =
                    self.name.bytes().zip(start.bytes()).all(|(wanted, other)| wanted == other || wanted == b'.');
                is_same && (rest.is_empty() || (rest.starts_with([':', '@']) && !rest.contains('/')))
            }),
            Matcher::Pattern(pattern) => pattern.is_match(image),
            Matcher::Anything => true,
        }
    }

    /// Whether `matches` can be trusted when it says yes.
    pub fn is_certain(&self) -> bool {
        !matches!(self.matcher, Matcher::Anything)
    }

    /// False for a pattern.
    pub fn names_one_image(&self) -> bool {
        matches!(self.matcher, Matcher::Plain)
    }

    /// What an image that matches becomes.
    pub fn applied_to(&self, image: &str) -> String {
        self.renaming(image, &self.new_name)
    }

    /// As `applied_to`, if the pin had this `newName`.
    pub fn renaming(&self, image: &str, new_name: &str) -> String {
        let (name, suffix) = split_image(image);
        let name = if new_name.is_empty() { name } else { new_name };
        [name, if self.new_suffix.is_empty() { suffix } else { &self.new_suffix }].concat()
    }
}

//! One entry of kustomize's `images`, as api/filters/imagetag applies it.

use regex_lite::Regex;

use super::files::{Place, Sheet, setting};
use crate::syntax::document::Field;
use crate::syntax::reference::image::{is_unresolved, split_image, split_pin};

/// In `kustomize edit set image`, keeps what the kustomization has.
const KEEP: &str = "*";

#[derive(Debug, Clone)]
pub struct Pin {
    pub place: Place,
    /// An Application's pin that gives this one its tag.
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

impl Pin {
    /// Takes a map as in a kustomization, or a string as in an Application.
    pub fn read(sheet: Sheet<'_>, entry: &Field<'_>) -> Option<Pin> {
        let place = sheet.place(entry);
        if let Some(text) = entry.node.as_str() {
            let (name, image) = split_pin(text);
            let (new_name, suffix) = split_image(image);
            return Pin::new(place, name, new_name, suffix.into());
        }
        let part = |mark: &str, key: &str| match setting(entry, key).node.scalar() {
            value if value.is_empty() => String::new(),
            value => [mark, &value].concat(),
        };
        let new_name = setting(entry, "newName");
        let pin = Pin::new(place, &part("", "name"), new_name.text(), part(":", "newTag") + &part("@", "digest"))?;
        Some(Pin { new_name_pointer: Some(new_name.pointer), has_tag_suffix: !part("", "tagSuffix").is_empty(), ..pin })
    }

    /// Stands for pins whose names a template fills in.
    pub fn unknown(place: Place) -> Option<Pin> {
        Pin::new(place, "{{ name }}", "", String::new())
    }

    fn new(place: Place, name: &str, new_name: &str, new_suffix: String) -> Option<Pin> {
        let matcher = if name.contains("{{") || name.contains("${") {
            Matcher::Anything
        } else if regex_lite::escape(name).replace("\\.", ".").replace("\\-", "-") == name {
            Matcher::Plain
        } else {
            Regex::new(&format!("^{name}(:[\\w.{{}}-]*)?(@[^:]+:[\\w.{{}}-]*)?$"))
                .map_or(Matcher::Anything, Matcher::Pattern)
        };
        // A placeholder for the tag does not hide which name has to be mapped.
        let new_suffix = if is_unresolved(&new_suffix) { ":latest".into() } else { new_suffix };
        let (name, new_name) = (name.to_owned(), new_name.to_owned());
        let pin = Pin {
            place,
            retagged_by: None,
            new_name_pointer: None,
            name,
            matcher,
            new_name,
            new_suffix,
            has_tag_suffix: false,
        };
        (!pin.name.is_empty()).then_some(pin)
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
        let name = if matches!(new_name, "" | KEEP) { name } else { new_name };
        [name, if self.new_suffix.is_empty() { suffix } else { &self.new_suffix }].concat()
    }

    /// This pin of an Application, in the place of the kustomization's pin of the same name.
    pub fn set_over(&self, existing: Option<&Pin>) -> Pin {
        let kept_suffix = existing.map_or("", |existing| &existing.new_suffix);
        let new_suffix = if self.new_suffix.ends_with(KEEP) { kept_suffix } else { &self.new_suffix };
        let named_by = existing.filter(|_| self.new_name == KEEP).unwrap_or(self);
        Pin { new_suffix: new_suffix.into(), retagged_by: Some(self.place.clone()), ..named_by.clone() }
    }

    /// This pin of a Flux Kustomization, with what it leaves out taken from the kustomization's pin of the same name.
    pub fn merged_into(&self, existing: &Pin) -> Pin {
        let named_by = if self.new_name.is_empty() { existing } else { self };
        let versioned_by = if self.new_suffix.is_empty() { existing } else { self };
        Pin { new_suffix: versioned_by.new_suffix.clone(), has_tag_suffix: existing.has_tag_suffix, ..named_by.clone() }
    }
}

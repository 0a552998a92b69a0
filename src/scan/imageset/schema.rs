//! What oc-mirror v2 accepts of an ImageSetConfiguration. It refuses the whole file for one unknown key.
//!
//! This lists every key, to name the line of a mistake. `entries` has types only for those that mirrorgate reads.

use std::collections::HashSet;

use regex_lite::Regex;
use serde_json::{Map, Value};

use super::entries::{Mirror, PackageEntry, VersionBounds};
use super::packages::{mirrored_name_of, parse_version};
use crate::engine::model::version::Version;
use crate::syntax::document::text::redact;
use crate::syntax::document::yaml::{Mark, Style};
use crate::syntax::document::yaml_1_1;
use crate::syntax::document::{Field, Lenient, child_pointer};

pub const TARGET_REPO_SINCE: Version = Version { major: 4, minor: 22 };
/// It also refuses a pattern in `blockedImages` that does not compile.
const PLATFORMS_SINCE: Version = Version { major: 4, minor: 23 };

enum Expected {
    Text,
    Flag,
    Number,
    Any,
    List(&'static Expected),
    Map(&'static [(&'static str, Expected)]),
    /// An earlier oc-mirror does not know this key.
    Since(Version, &'static Expected),
}

use Expected::{Any, Flag, List, Map as Keys, Number, Since, Text};

const FILE: Expected = Keys(&[("apiVersion", Text), ("kind", Text), ("archiveSize", Number), ("mirror", MIRROR)]);
const MIRROR: Expected = Keys(&[
    ("platform", PLATFORM),
    ("operators", List(&CATALOG)),
    ("additionalImages", List(&IMAGE)),
    ("helm", Keys(&[("repositories", List(&REPOSITORY)), ("local", List(&CHART))])),
    ("blockedImages", List(&Keys(&[("name", Text)]))),
    ("samples", List(&Keys(&[("name", Text)]))),
]);
const PLATFORMS: (&str, Expected) = ("platforms", Since(PLATFORMS_SINCE, &Any));
const PLATFORM: Expected = Keys(&[
    ("graph", Flag),
    ("channels", List(&RELEASE_CHANNEL)),
    ("architectures", List(&Text)),
    ("release", Text),
    ("kubeVirtContainer", Flag),
    PLATFORMS,
]);
const RELEASE_CHANNEL: Expected = Keys(&[
    ("name", Text),
    ("type", Text),
    ("minVersion", Text),
    ("maxVersion", Text),
    ("shortestPath", Flag),
    ("full", Flag),
]);
const CATALOG: Expected = Keys(&[
    ("catalog", Text),
    ("packages", List(&PACKAGE)),
    ("targetCatalog", Text),
    ("targetTag", Text),
    ("full", Flag),
    ("skipDependencies", Flag),
    ("targetCatalogSourceTemplate", Text),
    PLATFORMS,
]);
const PACKAGE: Expected = Keys(&[
    ("name", Text),
    ("channels", List(&Keys(&[("name", Text), ("minVersion", Text), ("maxVersion", Text)]))),
    ("defaultChannel", Text),
    ("minVersion", Text),
    ("maxVersion", Text),
]);
const IMAGE: Expected = Keys(&[
    ("name", Text),
    ("targetRepo", Since(TARGET_REPO_SINCE, &Text)),
    ("targetTag", Since(TARGET_REPO_SINCE, &Text)),
    PLATFORMS,
]);
const REPOSITORY: Expected = Keys(&[("name", Text), ("url", Text), ("charts", List(&CHART))]);
const CHART: Expected =
    Keys(&[("name", Text), ("version", Text), ("path", Text), ("imagePaths", List(&Text)), PLATFORMS]);

/// A JSON pointer into the file, and what is wrong there.
pub type SetMistake = (String, String);

/// oc-mirror reads YAML 1.1, in which `4.20` without quotes is a number, and `yes` a flag.
pub fn type_plain_words(field: &Field<'_>, mark: &Mark, file: &mut Value) {
    let children = field.items().chain(field.entries().map(|(_, child)| child));
    for (child, mark) in children.zip(&mark.children) {
        type_plain_words(&child, mark, file);
    }
    let number = field.text().parse().ok().and_then(serde_json::Number::from_f64);
    let typed = yaml_1_1::boolean(field.text()).map(Value::Bool).or(number.map(Value::Number));
    if let Some((value, typed)) = file.pointer_mut(&field.pointer).zip(typed).filter(|_| mark.style == Style::Plain) {
        *value = typed;
    }
}

/// Gives the keys their usual case, which oc-mirror ignores. Returns the keys that are too new for `version`.
pub fn conform(file: &mut Value, version: Option<Version>) -> Result<Vec<SetMistake>, SetMistake> {
    let mut validator = Validator { version, too_new: Vec::new(), allows_unknown_keys: false };
    validator.conform(file, &FILE, "")?;
    if file.get("mirror").is_none() {
        return Err((String::new(), "it has no `mirror`; put the lists below that key".into()));
    }
    Ok(validator.too_new)
}

/// The same for a file of oc-mirror v1, which has more keys. Those that v2 has too are of the same types.
pub fn conform_version_1(file: &mut Value) -> Result<(), SetMistake> {
    Validator { version: None, too_new: Vec::new(), allows_unknown_keys: true }.conform(file, &FILE, "")
}

struct Validator {
    allows_unknown_keys: bool,
    version: Option<Version>,
    too_new: Vec<SetMistake>,
}

impl Validator {
    fn conform(&mut self, value: &mut Value, expected: &Expected, pointer: &str) -> Result<(), SetMistake> {
        let key = pointer.rsplit('/').find(|segment| segment.parse::<usize>().is_err()).unwrap_or_default();
        let refuse = |cause: &str| Err((pointer.to_owned(), format!("{key} {cause}")));
        match (expected, &mut *value) {
            (Since(first, expected), _) => {
                if let Some(version) = self.version.filter(|version| version < first) {
                    let cause =
                        format!("oc-mirror {version} refuses {key}; remove it, or use that of {first} or later");
                    self.too_new.push((pointer.into(), cause));
                }
                self.conform(value, expected, pointer)
            }
            (_, Value::Null) if pointer.rsplit('/').next() != Some(key) => {
                refuse("has an empty entry; remove its dash")
            }
            (Any, _) | (_, Value::Null) | (Text, Value::String(_)) | (Flag, Value::Bool(_)) => Ok(()),
            (Number, Value::Number(_)) => Ok(()),
            (Text, Value::Number(_) | Value::Bool(_)) => refuse("has to be text; put quotes around it"),
            (Text, _) => refuse("has to be text; write one value"),
            (Flag, _) => refuse("is no flag; write true or false, without quotes"),
            (Number, _) => refuse("is no number; write one, without quotes"),
            (List(expected), Value::Array(items)) => (items.iter_mut().enumerate())
                .try_for_each(|(index, item)| self.conform(item, expected, &format!("{pointer}/{index}"))),
            (List(_), _) => refuse("is no list; start each entry with a dash"),
            (Keys(known), Value::Object(map)) => self.conform_map(map, known, pointer),
            (Keys(known), _) => refuse(&format!("needs keys here; write `{}: ...`", known[0].0)),
        }
    }

    fn conform_map(
        &mut self,
        map: &mut Map<String, Value>,
        known: &[(&str, Expected)],
        at: &str,
    ) -> Result<(), SetMistake> {
        for (written, mut child) in std::mem::take(map) {
            let (mark, bare) = written.split_at(usize::from(written.starts_with('#')));
            let found = known.iter().find(|(key, _)| key.eq_ignore_ascii_case(bare));
            let pointer = child_pointer(at, bare);
            match found {
                _ if !mark.is_empty() => {}
                Some((_, expected)) => self.conform(&mut child, expected, &pointer)?,
                None if self.allows_unknown_keys => {}
                None => {
                    let keys = known.iter().map(|(key, _)| *key).collect::<Vec<_>>().join(", ");
                    return Err((pointer, format!("the key `{}` is unknown here; write one of {keys}", redact(bare))));
                }
            }
            map.insert([mark, found.map_or(bare, |(key, _)| key)].concat(), child);
        }
        Ok(())
    }
}

/// What oc-mirror refuses of a file whose keys and types are right.
pub fn check_entries(mirror: &Mirror, version: Option<Version>) -> Result<(), SetMistake> {
    let checks_patterns = version.is_some_and(|version| version >= PLATFORMS_SINCE);
    // Go knows some escapes that this library does not.
    let is_broken =
        |pattern: &str| Regex::new(pattern).is_err() && ![r"\p", r"\P", r"\Q"].iter().any(|it| pattern.contains(it));
    if let Some(index) = mirror.blocked_images.iter().position(|blocked| checks_patterns && is_broken(&blocked.name)) {
        let cause = "this entry of blockedImages is no regular expression; write .* for any text".into();
        return Err((format!("/mirror/blockedImages/{index}"), cause));
    }
    let catalogs = mirror.operators.iter().map(|catalog| mirrored_name_of(catalog));
    each_once(catalogs, "/mirror/operators", "catalog")?;
    for (index, catalog) in mirror.operators.iter().enumerate() {
        let at = format!("/mirror/operators/{index}/packages");
        each_once(catalog.packages.iter().map(|package| package.name.clone()), &at, "package")?;
        for (index, package) in catalog.packages.iter().enumerate() {
            check_package(package, &format!("{at}/{index}"), catalog.full)?;
        }
    }
    let release_channels = mirror.platform["channels"].items().iter().map(|channel| channel["name"].text().into());
    each_once(release_channels, "/mirror/platform/channels", "channel")
}

fn each_once(names: impl Iterator<Item = String>, at: &str, what: &str) -> Result<(), SetMistake> {
    let mut seen = HashSet::new();
    for (index, name) in names.enumerate() {
        let cause = match name.as_str() {
            "" => format!("this {what} has no name; add one"),
            _ if !seen.insert(name.clone()) => format!("the {what} {} is listed twice; merge the two", redact(&name)),
            _ => continue,
        };
        return Err((format!("{at}/{index}"), cause));
    }
    Ok(())
}

fn check_package(package: &PackageEntry, at: &str, is_full: bool) -> Result<(), SetMistake> {
    each_once(package.channels.iter().map(|channel| channel.name.clone()), &format!("{at}/channels"), "channel")?;
    let default = &package.default_channel;
    if !default.is_empty() && !package.channels.is_empty() && package.channel(default).is_none() {
        let cause = format!("the defaultChannel {default} is not among the channels; list it, or name one of them");
        return Err((format!("{at}/defaultChannel"), cause));
    }
    let beside_full = is_full.then_some("cannot stand beside `full: true`; remove one of them");
    check_bounds(&package.bounds, at, beside_full)?;
    let twice = package.bounds.is_set().then_some("cannot stand on a package and on its channel; keep the channel's");
    for (index, channel) in package.channels.iter().enumerate() {
        check_bounds(&channel.bounds, &format!("{at}/channels/{index}"), beside_full.or(twice))?;
    }
    Ok(())
}

/// `conflict` says why no bound may stand here.
fn check_bounds(bounds: &VersionBounds, at: &str, conflict: Option<&str>) -> Result<(), SetMistake> {
    let is_empty_range = bounds.min().zip(bounds.max()).is_some_and(|(min, max)| max < min);
    for (key, written) in [("minVersion", &bounds.min_version), ("maxVersion", &bounds.max_version)] {
        let cause = if written.is_empty() {
            continue;
        } else if parse_version(written).is_none() {
            "is no semantic version; write one such as 1.2.3"
        } else if is_empty_range {
            "is above maxVersion, so no version is left; correct one of them"
        } else if let Some(conflict) = conflict {
            conflict
        } else {
            continue;
        };
        return Err((format!("{at}/{key}"), format!("{key} {cause}")));
    }
    Ok(())
}

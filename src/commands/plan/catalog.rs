//! A file-based catalog, as `opm render` prints it or as it lies in an index image's `/configs`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use semver::Version;
use serde_json::Value;

use crate::checkout::input::{Input, find};
use crate::scan::imageset::ImageSet;
use crate::scan::imageset::packages::{Channels, Need, parse_version};
use crate::syntax::document::Lenient;
use crate::syntax::document::yaml::Stream;
use crate::syntax::reference::helm_range::satisfies_for_olm;

/// The packages of one catalog.
#[derive(Debug, Default)]
pub struct CatalogContent {
    pub packages: HashMap<String, PackageContent>,
    /// By API: the packages of which a bundle provides it.
    providers: HashMap<String, BTreeSet<String>>,
}

/// One operator, with its channels and bundles.
#[derive(Debug, Default)]
pub struct PackageContent {
    pub default_channel: String,
    pub channels: BTreeMap<String, ChannelContent>,
    bundles: HashMap<String, Bundle>,
    /// The names of bundles.
    deprecated: HashSet<String>,
}

/// The bundles of one channel.
#[derive(Debug)]
pub struct ChannelContent {
    entries: Vec<String>,
    /// The entry that no other replaces or skips.
    pub head: String,
}

/// One version of an operator.
#[derive(Debug)]
pub struct Bundle {
    pub name: String,
    pub package: String,
    pub version: Version,
    provides: Vec<String>,
    pub requires: Vec<Requirement>,
}

/// Something that a bundle depends on.
#[derive(Debug)]
pub enum Requirement {
    Package {
        name: String,
        range: String,
    },
    /// As `group/version Kind`.
    Api(String),
    AnyOf(Vec<Requirement>),
    /// A rule in CEL, a label, or a nested constraint.
    Unread,
}

impl CatalogContent {
    /// A file or a folder. JSON is read as a stream, since a whole index takes hundreds of megabytes.
    pub fn read(path: &Path) -> Result<CatalogContent> {
        let mut catalog = CatalogContent::default();
        for input in find(&[path.into()]) {
            match input.map_err(anyhow::Error::msg)? {
                input if !input.may_be_manifest() => {}
                Input { name, path: Some(file), .. } if name.ends_with(".json") => catalog.read_json(&file)?,
                input => catalog.read_yaml(input)?,
            }
        }
        catalog.packages.retain(|_, package| !package.channels.is_empty());
        ensure!(
            !catalog.packages.is_empty(),
            "{}: holds no package with a channel; give the output of `opm render INDEX`, or an index's configs folder",
            path.display()
        );
        Ok(catalog)
    }

    fn read_json(&mut self, path: &Path) -> Result<()> {
        let name = path.display();
        let file =
            File::open(path).with_context(|| format!("{name}: cannot read it; check the path and its permissions"))?;
        let text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(file));
        for blob in serde_json::Deserializer::from_reader(text).into_iter() {
            self.add(&blob.map_err(|error| {
                anyhow!("{name}:{}: not valid JSON: {error}; render the index again", error.line())
            })?);
        }
        Ok(())
    }

    fn read_yaml(&mut self, input: Input) -> Result<()> {
        let text = input.read().map_err(anyhow::Error::msg)?;
        let mut documents = Stream::new(&text.content);
        for document in documents.by_ref() {
            self.add(&document.root.to_value());
        }
        match documents.error {
            Some(problem) => bail!(problem.in_file(&text.input.name)),
            None => Ok(()),
        }
    }

    fn add(&mut self, blob: &Value) {
        let name = blob["name"].scalar();
        let schema = blob["schema"].text();
        let owner = if schema == "olm.package" { name.clone() } else { blob["package"].scalar() };
        let package = self.packages.entry(owner.clone()).or_default();
        match schema {
            "olm.package" => package.default_channel = blob["defaultChannel"].scalar(),
            "olm.channel" => {
                package.channels.insert(name, ChannelContent::read(blob["entries"].items()));
            }
            "olm.deprecations" => {
                let references = blob["entries"].items().iter().map(|entry| &entry["reference"]);
                let bundles = references.filter(|reference| reference["schema"] == "olm.bundle");
                package.deprecated.extend(bundles.map(|bundle| bundle["name"].scalar()));
            }
            "olm.bundle" if let Some(bundle) = Bundle::read(blob) => {
                for api in &bundle.provides {
                    self.providers.entry(api.clone()).or_default().insert(owner.clone());
                }
                package.bundles.insert(name, bundle);
            }
            _ => {}
        }
    }

    /// The packages of which a bundle may meet the requirement.
    pub fn candidates<'c>(&'c self, requirement: &'c Requirement) -> Vec<(&'c str, &'c PackageContent)> {
        let names: Vec<&String> = match requirement {
            Requirement::Package { name, .. } => vec![name],
            Requirement::Api(api) => self.providers.get(api).into_iter().flatten().collect(),
            Requirement::AnyOf(all) => return all.iter().flat_map(|one| self.candidates(one)).collect(),
            Requirement::Unread => Vec::new(),
        };
        names.into_iter().filter_map(|name| Some((name.as_str(), self.packages.get(name)?))).collect()
    }
}

impl PackageContent {
    pub fn bundles_in<'p>(&'p self, channel: &str) -> impl Iterator<Item = &'p Bundle> + use<'p> {
        let entries = self.channels.get(channel).into_iter().flat_map(|channel| &channel.entries);
        entries.filter_map(|name| self.bundles.get(name))
    }

    pub fn is_head(&self, channel: &str, bundle: &Bundle) -> bool {
        self.channels.get(channel).is_some_and(|channel| channel.head == bundle.name)
    }

    pub fn is_deprecated(&self, bundle: &Bundle) -> bool {
        self.deprecated.contains(&bundle.name)
    }

    pub fn channel_names(&self) -> Vec<&str> {
        self.channels.keys().map(String::as_str).collect()
    }

    pub fn need_for(&self, channel: &str, bundle: &Bundle) -> Need {
        let mut later = self.bundles_in(channel).filter(|other| other.version >= bundle.version);
        let has_only_releases = later.all(|other| other.version.pre.is_empty());
        Need {
            channel: Some(channel.into()),
            version: Some(bundle.version.clone()),
            unread_version: None,
            has_only_releases,
            is_pinned: false,
        }
    }

    /// `catalog` is the position of its entry in the set.
    pub fn add_to(&self, set: &mut ImageSet, catalog: usize, name: &str, needs: &[Need]) {
        set.add_package(
            catalog,
            name,
            needs,
            Some(Channels { default: &self.default_channel, all: &self.channel_names() }),
        );
    }
}

impl ChannelContent {
    fn read(entries: &[Value]) -> ChannelContent {
        let older = entries.iter().flat_map(|entry| entry["skips"].items().iter().chain([&entry["replaces"]]));
        let older: HashSet<&str> = older.map(Lenient::text).collect();
        let entries: Vec<String> = entries.iter().map(|entry| entry["name"].scalar()).collect();
        let head = entries.iter().rfind(|name| !older.contains(name.as_str())).cloned().unwrap_or_default();
        ChannelContent { entries, head }
    }
}

impl Bundle {
    /// `None` for one without a version, which oc-mirror cannot keep either.
    fn read(blob: &Value) -> Option<Bundle> {
        let mut version = None;
        let mut provides = Vec::new();
        let mut requires = Vec::new();
        for property in blob["properties"].items() {
            let value = &property["value"];
            match property["type"].text() {
                "olm.package" => version = parse_version(&value["version"].scalar()),
                "olm.gvk" => provides.push(api_name(value)),
                "olm.package.required" => requires.push(Requirement::package(value)),
                "olm.gvk.required" => requires.push(Requirement::Api(api_name(value))),
                "olm.label.required" => requires.push(Requirement::Unread),
                "olm.constraint" => requires.extend(Requirement::all_in(value)),
                _ => {}
            }
        }
        Some(Bundle {
            name: blob["name"].scalar(),
            package: blob["package"].scalar(),
            version: version?,
            provides,
            requires,
        })
    }

    pub fn meets(&self, requirement: &Requirement) -> bool {
        match requirement {
            Requirement::Package { name, range } => {
                *name == self.package && (range.is_empty() || satisfies_for_olm(&self.version.to_string(), range))
            }
            Requirement::Api(api) => self.provides.contains(api),
            Requirement::AnyOf(all) => all.iter().any(|one| self.meets(one)),
            Requirement::Unread => false,
        }
    }
}

fn api_name(api: &Value) -> String {
    format!("{}/{} {}", api["group"].text(), api["version"].text(), api["kind"].text())
}

impl Requirement {
    fn package(value: &Value) -> Requirement {
        let name = value["packageName"].text_or(value["name"].text());
        Requirement::Package { name: name.into(), range: value["versionRange"].scalar() }
    }

    fn all_in(constraint: &Value) -> Vec<Requirement> {
        let inner = |key: &str| constraint[key]["constraints"].items().iter().map(Requirement::all_in);
        let only = |all: Vec<Requirement>| <[_; 1]>::try_from(all).map_or(Requirement::Unread, |[one]| one);
        match ["package", "gvk", "all", "any", "not"].into_iter().find(|key| !constraint[key].is_null()) {
            Some("package") => vec![Requirement::package(&constraint["package"])],
            Some("gvk") => vec![Requirement::Api(api_name(&constraint["gvk"]))],
            Some("all") => inner("all").flatten().collect(),
            Some("any") => vec![Requirement::AnyOf(inner("any").map(only).collect())],
            // What must not be installed needs no mirror.
            Some(_) => Vec::new(),
            None => vec![Requirement::Unread],
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Requirement::Package { name, range } => format!("the package {name} {range}").trim_end().into(),
            Requirement::Api(api) => format!("the API {api}"),
            Requirement::AnyOf(all) => all.iter().map(Requirement::describe).collect::<Vec<_>>().join(" or "),
            Requirement::Unread => "what a constraint in CEL or a label selects".into(),
        }
    }
}

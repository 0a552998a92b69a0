//! The configuration in the form that decisions read, and the checks that lead to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::file::{ConfigFile, KindMode, Rule};
use super::host_list::HostList;
use super::mirror_secrets::{MirrorSecret, MirrorSecrets};
use crate::engine::kinds::{self, Kind, Kinds, Switch};
use crate::engine::model::mode::Mode;
use crate::engine::model::object::is_object_name;
use crate::syntax::document::Node;
use crate::syntax::document::child_pointer;
use crate::syntax::document::text::redact;
use crate::syntax::reference::location::{self, PrefixMap, canonical, host_of, parse_location, parse_source};
use crate::syntax::reference::repo_url::{Form, RepoUrl};
use crate::syntax::reference::{glob, image, public_registries};

pub const DEFAULT_NAMESPACE: &str = "mirrorgate";

/// A target in `catalogs.map`.
#[derive(Debug, Clone, PartialEq)]
pub struct CatalogName {
    pub namespace: Option<String>,
    pub name: String,
}

/// An entry of `repositories`.
#[derive(Debug, Clone)]
pub struct Repository {
    /// The source's `RepoUrl::key`.
    pub source: String,
    pub mirror: String,
    pub form: Form,
}

/// A configuration that has passed its checks, with its rules in tables.
#[derive(Debug, Clone, Default)]
pub struct Config {
    /// With its root and its lists of hosts in checked form.
    pub file: ConfigFile,
    /// Where mirrorgate itself runs.
    pub own_namespace: String,
    /// Why the real configuration could not be loaded, if this one only stands in for it.
    pub fault: Option<String>,
    /// Tells one file's settings from another's, whatever flags say. Empty for a stand-in.
    pub fingerprint: String,
    pub kinds: Kinds,
    pub image_rules: PrefixMap<String>,
    /// The root and every rule's mirror, canonical.
    pub image_mirrors: PrefixMap<()>,
    /// The root and the earlier ones, canonical, since one may lie inside another. True for an earlier one.
    roots: PrefixMap<bool>,
    pub repositories: PrefixMap<Repository>,
    pub repository_mirrors: PrefixMap<()>,
    pub mirror_secrets: MirrorSecrets,
    pub catalog_map: BTreeMap<String, CatalogName>,
    private_root_host: Option<String>,
    reachable: HostList,
    outside: HostList,
}

/// A refused setting: its JSON pointer in the file, and why.
#[derive(Debug)]
pub(super) struct Refusal {
    pub pointer: String,
    pub cause: String,
}

fn refuse(pointer: impl Into<String>, what: &str, value: &str, cause: &str) -> Refusal {
    Refusal { pointer: pointer.into(), cause: format!("{what} {:?} {cause}", redact(value)) }
}

impl Config {
    pub(super) fn compile(file: ConfigFile) -> Result<Config, Refusal> {
        if file.version != 1 {
            let cause = "is unknown to this release; write 1, or upgrade mirrorgate";
            return Err(refuse("/version", "version", &file.version.to_string(), cause));
        }
        let mut config = Config { file: file.clone(), ..Config::default() };
        if let Some(written) = &file.mirror {
            let root = parse_location(written).map_err(|cause| refuse("/mirror", "the mirror root", written, cause))?;
            let host = canonical(host_of(&root)).into_owned();
            config.private_root_host = (!public_registries::is_shared(&host)).then_some(host);
            config.image_mirrors.insert(&canonical(&root), ());
            config.file.mirror = Some(root);
        }
        for (index, written) in file.previous_mirrors.iter().enumerate() {
            config.add_previous_mirror(index, written)?;
        }
        config.file.reachable = parse_hosts("reachable", &file.reachable)?;
        config.file.outside = parse_hosts("outside", &file.outside)?;
        config.reachable = HostList::of(&config.file.reachable);
        config.outside = HostList::of(&config.file.outside);
        for (index, rule) in file.images.rules.iter().enumerate() {
            config.add_image_rule(rule, &format!("/images/rules/{index}"))?;
        }
        for (index, rule) in file.repositories.iter().enumerate() {
            config.add_repository(rule, &format!("/repositories/{index}"))?;
        }
        for (from, to) in &file.catalogs.map {
            config.add_catalog(from, to, &file.catalogs.map)?;
        }
        if let Some(secret) = file.images.pull_secret.as_deref().filter(|secret| !is_object_name(secret)) {
            return Err(refuse("/images/pullSecret", "pullSecret", secret, "is not a Secret's name; correct it"));
        }
        config.kinds = Kinds::with_declared(&file.kinds).map_err(|mistake| Refusal {
            pointer: format!("/kinds{}", mistake.pointer),
            cause: format!("kinds: {}", mistake.cause),
        })?;
        if let Some(key) = file.modes.0.keys().find(|key| !config.kinds.has_key(key)) {
            let keys: Vec<String> = config.kinds.iter().map(|kind| format!("`{}`", kind.key())).collect();
            let cause = format!("modes: unknown key `{}`, expected one of {}", redact(key), keys.join(", "));
            return Err(Refusal { pointer: child_pointer("/modes", key), cause });
        }
        for (index, entry) in file.mirror_secrets.iter().enumerate() {
            config.add_mirror_secret(entry, &format!("/mirrorSecrets/{index}"))?;
        }
        Ok(config)
    }

    /// The configuration of the same installation, with these settings in the place of its own.
    pub fn with_settings(&self, file: ConfigFile) -> anyhow::Result<Config> {
        let config = Config::compile(file).map_err(|refusal| anyhow::Error::msg(refusal.cause))?;
        Ok(Config { own_namespace: self.own_namespace.clone(), ..config })
    }

    /// Knows of no mirror, and takes any kind for one that the lost file may have declared.
    pub(super) fn standing_in(fault: String) -> Config {
        Config { fault: Some(fault), kinds: Kinds::incomplete(), ..Config::default() }
    }

    fn add_previous_mirror(&mut self, index: usize, written: &str) -> Result<(), Refusal> {
        let refusal = |cause| refuse(format!("/previousMirrors/{index}"), "the previous mirror", written, cause);
        let previous = parse_location(written).map_err(refusal)?;
        let root = self.file.mirror.as_deref().ok_or_else(|| refusal("has nowhere to move to; set mirror"))?;
        if canonical(root) == canonical(&previous) {
            return Err(refusal(
                "is the mirror root itself; remove it, or give the new root in mirror and in any --mirror",
            ));
        }
        self.roots.insert(&canonical(root), false);
        self.roots.insert(&canonical(&previous), true);
        self.file.previous_mirrors[index] = previous;
        Ok(())
    }

    fn add_image_rule(&mut self, rule: &Rule, pointer: &str) -> Result<(), Refusal> {
        let source = parse_source(&rule.source)
            .map_err(|cause| refuse(format!("{pointer}/source"), "the source", &rule.source, cause))?;
        let mirror = parse_location(&rule.mirror)
            .map_err(|cause| refuse(format!("{pointer}/mirror"), "the mirror", &rule.mirror, cause))?;
        self.image_mirrors.insert(&canonical(&mirror), ());
        self.image_rules.insert(&source, mirror);
        Ok(())
    }

    fn add_repository(&mut self, rule: &Rule, pointer: &str) -> Result<(), Refusal> {
        let source = parse_repository(&rule.source)
            .map_err(|cause| refuse(format!("{pointer}/source"), "the source", &rule.source, cause))?;
        let mirror = parse_repository(&rule.mirror)
            .map_err(|cause| refuse(format!("{pointer}/mirror"), "the mirror", &rule.mirror, cause))?;
        self.repository_mirrors.insert(&mirror.key(), ());
        let written = rule.mirror.trim().trim_end_matches('/').to_owned();
        self.repositories
            .insert(&source.key(), Repository { source: source.key(), mirror: written, form: mirror.form });
        Ok(())
    }

    fn add_mirror_secret(&mut self, entry: &MirrorSecret, pointer: &str) -> Result<(), Refusal> {
        let about_mirror = |cause: &str| refuse(format!("{pointer}/mirror"), "the mirror", &entry.mirror, cause);
        let mirror = parse_repository(&entry.mirror).map_err(about_mirror)?;
        if entry.kinds.is_empty() || (entry.secret.is_none() && entry.cert_secret.is_none()) {
            return Err(about_mirror("needs kinds, and a secret or a certSecret; add them"));
        }
        for (key, name) in [("secret", &entry.secret), ("certSecret", &entry.cert_secret)] {
            if let Some(name) = name.as_deref().filter(|name| !is_object_name(name)) {
                return Err(refuse(format!("{pointer}/{key}"), key, name, "is not a Secret's name; correct it"));
            }
        }
        let known = Vec::from_iter(self.kinds.iter().filter(|kind| kind.takes_secrets()).map(|kind| kind.key()));
        for (index, key) in entry.kinds.iter().enumerate() {
            let about_kind = |cause: &str| refuse(format!("{pointer}/kinds/{index}"), "the kind", key, cause);
            if !known.contains(&key.as_str()) {
                return Err(about_kind(&format!(
                    "names no Secret that could be replaced; write one of {}",
                    known.join(", ")
                )));
            }
            if !self.mirror_secrets.insert(key, &mirror, entry) {
                return Err(about_kind("has Secrets for this mirror already; keep one entry"));
            }
        }
        Ok(())
    }

    fn add_catalog(&mut self, from: &str, to: &str, all: &BTreeMap<String, String>) -> Result<(), Refusal> {
        let pointer = child_pointer("/catalogs/map", from);
        if let Some(bad) = [from, to].into_iter().find(|name| !name.splitn(2, '/').all(is_object_name)) {
            return Err(refuse(pointer, "the catalog", bad, "is not a name; write name or namespace/name"));
        }
        let (namespace, name) = to.split_once('/').map_or((None, to), |(namespace, name)| (Some(namespace), name));
        if [to, name].iter().any(|key| all.get(*key).is_some_and(|next| next != to)) {
            return Err(refuse(pointer, "the target", to, "is itself mapped; name the final catalog"));
        }
        let target = CatalogName { namespace: namespace.map(str::to_owned), name: name.to_owned() };
        self.catalog_map.insert(from.to_owned(), target);
        Ok(())
    }

    pub fn root(&self) -> Option<&str> {
        self.file.mirror.as_deref()
    }

    /// For a name under one of `previousMirrors`: the root, and the rest of the name.
    pub fn moved<'n>(&self, name: &'n str) -> Option<(&str, &'n str)> {
        if self.roots.is_empty() {
            return None;
        }
        let canonical_name = canonical(name);
        let (_, rest) = self.roots.longest(&canonical_name).filter(|(is_previous, _)| **is_previous)?;
        Some((self.root()?, &name[name.len() - rest.len()..]))
    }

    /// Whether an object is left alone for this value of its label `mirrorgate.io/mode`.
    pub fn exempts(&self, mode_label: Option<&str>) -> bool {
        self.file.object_exemptions && mode_label == Some("off")
    }

    /// The mode of a kind before any label; `None` if the kind is turned off.
    pub fn mode(&self, kind: &Kind) -> Option<Mode> {
        if kind.traits.only_with.is_some_and(|switch| !self.is_on(switch)) {
            return None;
        }
        match self.file.modes.0.get(kind.key()).copied().flatten() {
            None if kind.traits.opt_in => None,
            None => Some(self.file.mode),
            Some(KindMode::Enforce) => Some(Mode::Enforce),
            Some(KindMode::Audit) => Some(Mode::Audit),
            Some(KindMode::Off) => None,
        }
    }

    /// Whether the replicas heal Pods, and so need the right to change them.
    pub fn heals(&self) -> bool {
        self.file.images.heal && self.fault.is_none() && self.mode(kinds::pods()) == Some(Mode::Enforce)
    }

    /// The kinds that are not turned off, and that can be in this namespace. An empty one is the whole cluster.
    pub fn kinds_to_list(&self, namespace: &str) -> impl Iterator<Item = &Arc<Kind>> {
        self.kinds.iter().filter(|kind| self.mode(kind).is_some() && (kind.is_namespaced() || namespace.is_empty()))
    }

    /// Whether a Pod with this spec runs in a VM that pulls for itself.
    pub fn is_guest(&self, spec: &Node<'_>) -> bool {
        let mut patterns = self.file.images.guest_runtime_classes.iter();
        spec["runtimeClassName"].as_str().is_some_and(|class| patterns.any(|pattern| glob::matches(pattern, class)))
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        match switch {
            Switch::RewriteImages => self.file.catalogs.rewrite_images,
            Switch::RequireMirror => self.file.images.require_mirror,
        }
    }

    /// Whether a host, in canonical form, is inside the air gap.
    pub fn is_reachable(&self, host: &str) -> bool {
        self.private_root_host.as_deref() == Some(host)
            || location::is_cluster_local(host)
            || self.reachable.covers(host)
    }

    /// Whether a host, in canonical form, is a public registry or in `outside`.
    pub fn is_outside(&self, host: &str) -> bool {
        public_registries::is_public(host) || self.outside.covers(host)
    }
}

fn parse_hosts(key: &str, patterns: &[String]) -> Result<Vec<String>, Refusal> {
    let parse = |(index, written): (usize, &String)| {
        let host = written.trim().to_ascii_lowercase();
        if !image::is_host(&host.replace('*', "x")) {
            let cause = "is not a host; write a name such as git.corp.example or *.corp.example, with no path";
            return Err(refuse(format!("/{key}/{index}"), key, written, cause));
        }
        Ok(host)
    };
    patterns.iter().enumerate().map(parse).collect()
}

fn parse_repository(text: &str) -> Result<RepoUrl<'_>, &'static str> {
    if location::is_placeholder(text) {
        return Err("is a placeholder; write the real URL");
    }
    let url = RepoUrl::parse(text).ok_or("is not a repository URL; write one such as https://git.corp.example/team")?;
    if url.has_secret || !url.query.is_empty() {
        return Err("holds credentials or a query; remove them, and give Argo CD a repository Secret");
    }
    Ok(url)
}

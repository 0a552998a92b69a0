//! References in fields that no kind declares. They are only reported, and recognised by their shape.

use std::collections::HashSet;

use super::context::Survey;
use crate::document::{Field, Node};
use crate::engine::values::{is_catalog_key, is_picture, key_ends_in};
use crate::facts::{DefaultCatalog, FactSource, Family};
use crate::model::codes::Code;
use crate::model::decision::Decision;
use crate::model::finding::{Finding, RefType};
use crate::model::object::group_of;
use crate::model::verdict::Verdict;
use crate::reference::image::{ImageRef, without_transport};
use crate::reference::location::{canonical, is_public_registry};
use crate::reference::repo_url::{Form, RepoUrl};
use crate::resolve::catalogs::{self, CatalogUse};
use crate::resolve::images::{self, Pull, Puller};
use crate::resolve::repositories::{self, Content};

const GIT_HOSTS: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];
const REPOSITORY_KEYS: [&str; 4] = ["repoURL", "repo_url", "repo", "repository"];
/// Each value and each finding below a key holds a copy of that key.
const MAX_POINTER_BYTES: usize = 2048;
/// Prose, bookkeeping and patterns, in which a reference fetches nothing.
const IGNORED_KEYS: [&str; 12] = [
    "status",
    "managedFields",
    "ownerReferences",
    "labels",
    "description",
    "links",
    "info",
    "rbd",
    "openAPIV3Schema",
    "sourceRepos",
    "imageContentSources",
    "registrySources",
];

/// Where a string stands, which says how readily it is taken for a reference.
#[derive(Debug, Clone, Copy, Default)]
struct Place<'a> {
    /// Its key, or the name beside a `value`.
    key: &'a str,
    parent_key: &'a str,
    is_command: bool,
    is_helm: bool,
    is_annotation: bool,
    /// The field is known to hold an image, or a URL that is fetched.
    holds: Option<RefType>,
}

struct Search<'s> {
    survey: &'s Survey<'s>,
    kind: &'s str,
    claimed: HashSet<String>,
    findings: Vec<Finding>,
    /// Pointer and text of what is already reported from inside a string.
    reported: HashSet<(String, String)>,
}

pub fn search(survey: &Survey<'_>, object: &Field<'_>, mut claimed: HashSet<String>, decision: &mut Decision) {
    let kind = object.node["kind"].text();
    let source = FactSource::find(group_of(object.node), kind);
    let lists_patterns =
        |source| FactSource::MIRROR_SETS.contains(&source) || kind.ends_with("ImagePolicy") || kind == "OperatorHub";
    if source.is_some_and(lists_patterns) {
        return;
    }
    let mut reported = HashSet::new();
    for finding in &decision.findings {
        // A finding about no one reference leaves those in its field to be found.
        if finding.inner.is_none() && !finding.from.is_empty() {
            claimed.insert(finding.path.clone());
        }
        reported.insert((finding.path.clone(), finding.from.clone()));
    }
    let mut search = Search { survey, kind, claimed, findings: Vec::new(), reported };
    search.visit(object, Place::default());
    decision.findings.append(&mut search.findings);
}

impl Search<'_> {
    fn visit<'a>(&mut self, field: &Field<'a>, place: Place<'a>) {
        if self.claimed.contains(&field.pointer) {
            return;
        }
        if field.pointer.len() > MAX_POINTER_BYTES {
            let message =
                format!("the keys on the way here are over {MAX_POINTER_BYTES} bytes, so it was not searched");
            let verdict = Verdict::new(Code::OverBudget).with_message(message);
            let above = &field.pointer[..field.pointer.rfind('/').unwrap_or(0)];
            return self.findings.push(Finding::new(above, RefType::Url, "", verdict));
        }
        match field.node {
            Node::Text(text) => self.text(&field.pointer, text, place),
            Node::List(_) => field.items().for_each(|item| self.visit(&item, place)),
            _ => {
                for (key, child) in field.entries().filter(|(key, _)| !IGNORED_KEYS.contains(key)) {
                    let inner = self.place_of(field.node, key, place);
                    match (key == "repository").then(|| assembled_image(field.node)).flatten() {
                        Some(image) if !self.claimed.contains(&child.pointer) => {
                            self.word(&child.pointer, &image, inner)
                        }
                        _ => self.visit(&child, inner),
                    }
                }
            }
        }
    }

    fn place_of<'a>(&self, map: &'a Node<'a>, key: &'a str, outer: Place<'a>) -> Place<'a> {
        let holds = match (self.kind, outer.key, key) {
            (_, _, "name") if map["kind"].text() == "DockerImage" => Some(RefType::Image),
            ("ImageStream", _, "dockerImageRepository") => Some(RefType::Image),
            ("BuildConfig" | "Build", "git", "uri" | "url") => Some(RefType::Git),
            ("Channel", "spec", "pathname") if key_ends_in(map["type"].text(), &["git", "github"]) => {
                Some(RefType::Git)
            }
            ("Channel", "spec", "pathname") | ("HelmChartRepository" | "ProjectHelmChartRepository", _, "url") => {
                Some(RefType::Chart)
            }
            ("DataVolume" | "VirtualMachine" | "DataImportCron", "http", "url") => Some(RefType::Url),
            _ => None,
        };
        Place {
            key: map["name"].as_str().filter(|_| matches!(key, "value" | "default")).unwrap_or(key),
            parent_key: outer.key,
            is_command: matches!(key, "command" | "args" | "script" | "dockerfile"),
            is_helm: outer.is_helm || matches!(key, "helm" | "extraParameters"),
            is_annotation: outer.is_annotation || (outer.key, key) == ("metadata", "annotations"),
            holds,
        }
    }

    fn text(&mut self, pointer: &str, text: &str, place: Place<'_>) {
        if place.is_annotation && !place.key.starts_with("hypershift.openshift.io/") {
            return;
        }
        let text = text.trim();
        if !text.contains(char::is_whitespace) && !place.is_command {
            return self.word(pointer, text, place);
        }
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
            let fetches = ["git ", "curl ", "wget ", "helm "].iter().any(|program| line.contains(program));
            let (is_command, runs_git) = (place.is_command || fetches, line.contains("git "));
            let mut key = "";
            for word in line
                .split([' ', '\t', '"', '\'', '`', ',', ';', '(', ')', '<', '>'])
                .filter(|word| !matches!(*word, "" | "-" | ":"))
            {
                let (nearest_key, value) =
                    word.split_once('=').filter(|(key, _)| !key.contains('/')).unwrap_or((key, word));
                let is_fetched = runs_git && value.contains(':') && place.is_command;
                let holds = if key == "FROM" && place.key == "dockerfile" {
                    Some(RefType::Image)
                } else {
                    is_fetched.then_some(RefType::Git)
                };
                // In free text a short name proves too little.
                let key_here = if nearest_key == "image" && !value.contains('.') { "" } else { nearest_key };
                self.word(pointer, value, Place { key: key_here, parent_key: "", is_command, holds, ..place });
                key = word.trim_end_matches(':');
            }
        }
    }

    fn word(&mut self, pointer: &str, word: &str, place: Place<'_>) {
        let found = (self.catalog(word, place).map(|verdict| (RefType::Catalog, verdict)))
            .or_else(|| self.image(word, place).map(|verdict| (image_or_charts(word, place), verdict)))
            .or_else(|| self.url(word, place));
        if let Some((kind, verdict)) = found {
            let finding = Finding::new(pointer, kind, word, verdict);
            if self.reported.insert((pointer.into(), finding.from.clone())) {
                self.findings.push(finding);
            }
        }
    }

    fn catalog(&self, word: &str, place: Place<'_>) -> Option<Verdict> {
        DefaultCatalog::named(Family::CatalogSource, word).filter(|_| is_catalog_key(place.key))?;
        let verdict = catalogs::decide(self.survey.snapshot, CatalogUse::new(Family::CatalogSource, word));
        Some(verdict.left_alone(Code::OutsideCatalog))
    }

    fn image(&self, word: &str, place: Place<'_>) -> Option<Verdict> {
        let name = without_transport(word);
        let is_image_key =
            |key: &str| key_ends_in(key, &["image", "images", "imageName", "imageRef", "pullSpec", "image_name"]);
        let is_named = is_image_key(place.key)
            || place.key.contains("IMAGE")
            || (is_image_key(place.parent_key) && matches!(place.key, "repository" | "ref" | "name" | "reference"));
        if !is_named && place.holds.is_none() && !name.contains('/') {
            return None;
        }
        let image = ImageRef::parse(name).ok().filter(|image| !is_picture(image.path()))?;
        let is_public = image.names_host && is_public_registry(&canonical(image.host())) && !is_api_group(&image);
        let is_image = place.holds == Some(RefType::Image)
            || name != word
            || (image.names_host && (is_named || image.digest.is_some()))
            || (is_public && (image.tag.is_some() || image.path().contains('/') || place.is_helm))
            || (is_named && !image.suffix.is_empty() && image.written.contains(|c: char| c.is_ascii_lowercase()))
            || (place.key == "image" && image.written.contains('/'));
        let verdict =
            || images::decide(self.survey.snapshot, name, Pull::new(Puller::Client, self.survey.default_namespace));
        is_image.then(|| match verdict().left_alone(Code::OutsideImage) {
            verdict if self.kind == "CatalogSource" && verdict.code() == Code::OutsideImage => {
                verdict.with_message("write the mirrored name here, or set catalogs.rewriteImages".into())
            }
            verdict => verdict,
        })
    }

    fn url(&self, word: &str, place: Place<'_>) -> Option<(RefType, Verdict)> {
        if !word.contains(':') {
            return None;
        }
        let url = RepoUrl::parse(word).filter(|url| url.form != Form::Bare)?;
        let is_forge = GIT_HOSTS.contains(&url.host.as_str()) && url.path.matches('/').count() == 1;
        let is_git = url.stem() != url.path || !word.contains("://") || word.starts_with("ssh://") || is_forge;
        let kind = match place.holds {
            Some(kind) => kind,
            None if is_git && !place.is_helm => RefType::Git,
            None if url.form == Form::Oci => RefType::Chart,
            None if place.is_helm || (place.is_command && url.host.contains('.')) => RefType::Url,
            None if key_ends_in(place.key, &REPOSITORY_KEYS) || is_download(&url) => RefType::Url,
            None => return None,
        };
        let verdict = repositories::decide(self.survey.snapshot, word, Content::Unknown);
        Some((kind, verdict.left_alone(Code::OutsideUrl)))
    }
}

/// `repoURL: quay.io/team` parses as an image, but names none that could be mirrored.
fn image_or_charts(word: &str, place: Place<'_>) -> RefType {
    let is_bare = ImageRef::parse(word).is_ok_and(|image| image.suffix.is_empty());
    if is_bare && key_ends_in(place.key, &["url", "repo", "repository", "registry"]) {
        RefType::Url
    } else {
        RefType::Image
    }
}

fn is_download(url: &RepoUrl<'_>) -> bool {
    url.host.ends_with(".githubusercontent.com")
        || key_ends_in(url.path, &[".jar", ".tgz", ".tar.gz", ".zip", ".sh", ".qcow2"])
}

/// Charts often spell an image as `registry`, `repository` and `tag`.
fn assembled_image(map: &Node<'_>) -> Option<String> {
    let (registry, repository, tag) = (map["registry"].text(), map["repository"].as_str()?, map["tag"].scalar());
    let name = format!("{registry}{}{repository}:{tag}", if registry.is_empty() { "" } else { "/" });
    ImageRef::parse(&name).is_ok().then_some(name)
}

/// `storage.k8s.io/v1` and `node.k8s.io/gpu` end in a registry's domain, but only a few such hosts are registries.
fn is_api_group(image: &ImageRef<'_>) -> bool {
    let host = image.host();
    [".k8s.io", "redhat.com", "redhat.io"].iter().any(|domain| host.ends_with(domain)) && !host.starts_with("registry.")
}

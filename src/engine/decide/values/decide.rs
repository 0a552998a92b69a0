//! What becomes of each value that an object passes to a chart.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::credentials::CredentialKeys;
use super::walk::{COST_OF_BYTE, VisitValue, WalkValues, each_plain_value, each_value, map_and_key};
use crate::engine::decide::embedded::{Unread, decide_in_text, try_in_text};
use crate::engine::decide::keys::{MAX_NAME_BYTES, is_push_target, key_ends_in};
use crate::engine::decide::subject::{Subject, Writer};
use crate::engine::facts::{DefaultCatalog, Family, MARKETPLACE};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::object::MAX_NAMESPACE_BYTES;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Verdict;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::catalogs::Occasion;
use crate::engine::resolve::catalogs::{self, CatalogUse};
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::engine::resolve::repositories::{self, Content};
use crate::syntax::document::text::{redact_secrets, shortened};
use crate::syntax::document::{Budget, Field, OverBudget};
use crate::syntax::reference::image::{ImageRef, is_unresolved, split_image};
use crate::syntax::reference::repo_url::RepoUrl;

/// An admission warning has little room.
const MAX_CAUSE_BYTES: usize = 120;

/// Decides the values that one object passes to its charts.
pub struct Values<'a> {
    snapshot: &'a Snapshot,
    owner: ValuesOwner<'a>,
    /// Where the chart is installed.
    destination: &'a str,
    is_this_cluster: bool,
    /// The stored object's values under catalog keys: the first, and all. By name without positions, since lists get
    /// reordered.
    stored: HashMap<String, (String, HashSet<String>)>,
    /// The values that name a catalog's namespace, by the name of the map that holds them, then by key.
    catalog_namespaces: HashMap<String, HashMap<String, BTreeSet<String>>>,
    /// The items of lists that name a push target, as `env[0]` does with `name: PUSH_REPO`.
    push_variables: HashSet<String>,
    pub credentials: CredentialKeys,
}

/// What has to be known of the object or the file that holds the values.
#[derive(Debug, Clone, Copy)]
pub struct ValuesOwner<'a> {
    /// `None` if it can end up in any.
    namespace: Option<&'a str>,
    upgrade: Option<Version>,
    occasion: Occasion,
    /// An ApplicationSet's template that is rewritten itself, placeholders and all.
    is_template: bool,
    /// A controller will make the object from this one.
    is_generated: bool,
}

impl<'a> ValuesOwner<'a> {
    pub fn of_object(subject: &Subject<'a>) -> ValuesOwner<'a> {
        ValuesOwner {
            namespace: subject.known_namespace(),
            upgrade: subject.upgrade,
            // Whether the chart has installed its operator cannot be seen from here.
            occasion: subject.occasion(true),
            is_template: subject.is_template,
            is_generated: subject.writer == Writer::Other,
        }
    }

    pub fn of_file(upgrade: Option<Version>) -> ValuesOwner<'a> {
        ValuesOwner { namespace: None, upgrade, occasion: Occasion::Ordinary, is_template: false, is_generated: false }
    }
}

pub fn is_catalog_key(key: &str) -> bool {
    key_ends_in(key, &["source", "catalog"])
}

/// The map's name, and the key in lower case and without separators.
fn split_name(name: &str) -> (&str, String) {
    let (map, key) = map_and_key(name);
    (map, key.replace(['_', '-'], "").to_ascii_lowercase())
}

fn without_positions(name: &str) -> String {
    name.split(['[', ']']).step_by(2).collect()
}

impl<'a> Values<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        owner: ValuesOwner<'a>,
        destination: &'a str,
        is_this_cluster: bool,
    ) -> Values<'a> {
        Values {
            snapshot,
            owner,
            destination: if destination.len() > MAX_NAMESPACE_BYTES { "" } else { destination },
            is_this_cluster,
            stored: HashMap::new(),
            catalog_namespaces: HashMap::new(),
            push_variables: HashSet::new(),
            credentials: CredentialKeys::default(),
        }
    }

    pub fn remember(&mut self, name: &str, field: &Field<'_>, budget: &mut Budget) -> Result<(), OverBudget> {
        if !is_catalog_key(name) {
            return Ok(());
        }
        let (_, all) = self.stored.entry(without_positions(name)).or_insert((field.text().into(), HashSet::new()));
        all.insert(field.text().into());
        pay_for_keeping(name, field, budget)
    }

    /// Takes the `helm` field of a stored source.
    pub fn remember_helm(&mut self, helm: &Field<'_>, budget: &mut Budget) -> Result<(), OverBudget> {
        each_plain_value(helm, &mut |name, field| self.remember(name, &field, budget))?;
        let within = decide_in_text(&helm.get("values"), budget, |root, inner| {
            each_value("", root, &mut |name, field| self.remember(name, &field, &mut inner.budget))
        });
        within.map(drop)
    }

    /// Has to see all of a chart's values before one of them is decided. Those of the last chart are forgotten.
    pub fn notice(&mut self, walk: WalkValues<'_>, budget: &mut Budget) -> Result<(), OverBudget> {
        self.catalog_namespaces.clear();
        self.push_variables.clear();
        self.credentials = CredentialKeys::default();
        let mut has_url = false;
        walk(&mut |name, field| {
            has_url = has_url || self.url(field.text(), budget)?.is_some();
            let (item, key) = map_and_key(name);
            if key == "name" && field.text().len() <= MAX_NAME_BYTES && is_push_target("", field.text()) {
                self.push_variables.insert(item.into());
                pay_for_keeping(name, &field, budget)?;
            }
            self.notice_namespace(name, &field, budget)
        })?;
        if has_url { self.credentials.notice(walk, budget) } else { Ok(()) }
    }

    /// As `notice`, for a source's `helm` field and the parsed text of its `values`.
    fn notice_helm(
        &mut self,
        helm: &Field<'_>,
        text: Option<&Field<'_>>,
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let walk = |visit: VisitValue<'_>| {
            each_plain_value(helm, visit)?;
            helm.get("fileParameters")
                .items()
                .try_for_each(|file| visit(file.node["name"].text(), file.get("path")))?;
            text.map_or(Ok(()), |root| each_value("", root.clone(), visit))
        };
        self.notice(&walk, budget)?;
        // The helm-secrets plugin decrypts these.
        if helm.node["valueFiles"].strings().any(|file| file.starts_with("secrets") && file.contains("://")) {
            self.credentials.notice_unseen("an encrypted file of valueFiles");
        }
        Ok(())
    }

    fn notice_namespace(&mut self, name: &str, field: &Field<'_>, budget: &mut Budget) -> Result<(), OverBudget> {
        if !key_ends_in(name, &["namespace"]) || field.text().is_empty() || is_unresolved(field.text()) {
            return Ok(());
        }
        let (map, key) = split_name(name);
        if key.strip_suffix("namespace").is_some_and(is_catalog_key) {
            let by_key = self.catalog_namespaces.entry(map.into()).or_default();
            by_key.entry(key).or_default().insert(field.text().into());
        }
        pay_for_keeping(name, field, budget)
    }

    pub fn decide_helm(&mut self, helm: &Field<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
        let values = helm.get("values");
        let mut is_noticed = false;
        let within = try_in_text(&values, &mut decision.budget, |root, inner| {
            is_noticed = true;
            self.notice_helm(helm, Some(&root), &mut inner.budget)?;
            each_value("", root, &mut |name, field| self.decide(name, field, inner))
        })?;
        if !is_noticed {
            self.notice_helm(helm, None, &mut decision.budget)?;
        }
        if matches!(within, Err(Unread::TooLarge)) {
            self.credentials.notice_unseen("a part of values, which is too large to read,");
        }
        each_plain_value(helm, &mut |name, field| self.decide(name, field, decision))?;
        match within {
            Ok(within) => decision.absorb(within),
            Err(unread) => self.report_unread(&values, unread, decision)?,
        }
        Ok(())
    }

    /// Says why the text of values in this field was not looked at.
    pub fn report_unread(&self, values: &Field<'_>, why: Unread, decision: &mut Decision) -> Result<(), OverBudget> {
        let is_template = self.owner.is_template || self.owner.is_generated;
        let verdict = match why {
            Unread::Empty => return Ok(()),
            Unread::TooLarge => Verdict::new(Code::ValuesTooLarge),
            // The values of a template may only become YAML once it is filled in.
            Unread::Broken(_) if is_template && values.text().contains("{{") => Verdict::new(Code::Unresolved),
            Unread::Broken(problem) => Verdict::new(Code::ValuesUnreadable).with_message(format!(
                "nothing in these Helm values is rewritten; correct their line {}: {}",
                problem.line,
                shortened(&redact_secrets(&problem.cause), MAX_CAUSE_BYTES),
            )),
        };
        decision.report(Finding::new(&values.pointer, RefType::Url, "", verdict))
    }

    pub fn decide(&self, name: &str, field: Field<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
        let Some((kind, verdict)) = self.judge(name, field.text(), &mut decision.budget)? else { return Ok(()) };
        decision.record_finding(Finding::of_helm_value(field, kind, verdict))
    }

    /// `None` for a value that is no reference, or that is written to.
    pub fn judge(&self, name: &str, text: &str, budget: &mut Budget) -> Result<Option<(RefType, Verdict)>, OverBudget> {
        if let Some(verdict) = self.catalog(name, text, budget)? {
            return Ok(Some((RefType::Catalog, verdict)));
        }
        if is_full_image(name, &self.with_some_version(text)) {
            return Ok((!self.is_pushed_to(name)).then(|| (RefType::Image, self.image(text))));
        }
        let Some(verdict) = self.url(text, budget)?.filter(|_| !self.is_pushed_to(name)) else { return Ok(None) };
        let verdict = self.kept_with_credentials(name, text, verdict, budget)?;
        Ok(Some((RefType::Url, self.left_if_elsewhere(verdict, RefType::Url))))
    }

    fn is_pushed_to(&self, name: &str) -> bool {
        match map_and_key(name) {
            (item, "value") => self.push_variables.contains(item),
            _ => is_push_target("", name),
        }
    }

    fn kept_with_credentials(
        &self,
        name: &str,
        url: &str,
        verdict: Verdict,
        budget: &mut Budget,
    ) -> Result<Verdict, OverBudget> {
        let host = |url| RepoUrl::parse(url).map(|url| url.host);
        if verdict.rewrite().is_none_or(|to| host(to) == host(url)) {
            return Ok(verdict);
        }
        let Some(credential) = self.credentials.serving(name, budget)? else { return Ok(verdict) };
        let message = format!("{credential} may be for the old host; write the mirror's URL and credentials by hand");
        Ok(verdict.left_alone(Code::CredentialsLeft).with_message(message))
    }

    fn left_if_elsewhere(&self, verdict: Verdict, kind: RefType) -> Verdict {
        if self.is_this_cluster || verdict.rewrite().is_none() {
            return verdict;
        }
        let message = "it may be for another cluster, with another mirror; if that uses this one, write it here";
        verdict.left_alone(kind.outside_code()).with_message(message.into())
    }

    fn catalog(&self, name: &str, text: &str, budget: &mut Budget) -> Result<Option<Verdict>, OverBudget> {
        if !is_catalog_key(name) {
            return Ok(None);
        }
        let namespaces = self.namespaces_beside(name);
        budget.spend(COST_OF_BYTE * (name.len() + namespaces.len()))?;
        let namespace = namespaces.iter().copied().find(|namespace| *namespace != MARKETPLACE).unwrap_or(MARKETPLACE);
        let stored = self.stored.get(&without_positions(name)).map(|(first, all)| all.get(text).unwrap_or(first));
        let asked = CatalogUse {
            namespace,
            stored: stored.map(|stored| (namespace, stored.as_str())),
            asker: self.owner.namespace,
            upgrade: self.owner.upgrade,
            occasion: self.owner.occasion,
            ..CatalogUse::new(Family::CatalogSource, text)
        };
        let facts = &self.snapshot.facts;
        let is_mirrored =
            || facts.catalog(asked.family, MARKETPLACE, text).is_some_and(|catalog| catalog.mirrors.is_some());
        if DefaultCatalog::named(asked.family, text).is_none() && catalogs::outdated(facts, asked).is_none() {
            return Ok(is_mirrored().then(|| Verdict::new(Code::Mirrored)));
        }
        if !self.is_this_cluster {
            return Ok(Some(Verdict::new(Code::CatalogElsewhere)));
        }
        budget.spend(asked.cost(self.snapshot))?;
        let verdict = catalogs::decide(self.snapshot, asked);
        Ok(Some(if verdict.outcome() == Outcome::Denied && !asked.is_in_sight(self.snapshot) {
            // The chart's Subscription may be in that namespace, and have a catalog of this name there.
            verdict.left_alone(Code::CatalogNamespace)
        } else if namespaces.iter().all(|namespace| Some(*namespace) == verdict.new_catalog_namespace()) {
            verdict
        } else {
            // Which value a chart takes for the namespace is only a guess, so a name never moves without it.
            verdict.rewrite_left_alone(Code::CatalogNamespace)
        }))
    }

    /// The namespace that goes with the catalog under `name`, as `sourceNamespace` does with `source`. There are several
    /// if a parameter and the values disagree.
    fn namespaces_beside(&self, name: &str) -> Vec<&str> {
        let (map, key) = split_name(name);
        let by_key = self.catalog_namespaces.get(map);
        let keys = [&(key + "namespace"), "sourcenamespace", "catalogsourcenamespace", "catalognamespace"];
        let namespaces = keys.into_iter().find_map(|key| by_key?.get(key));
        namespaces.map_or(vec![MARKETPLACE], |all| all.iter().map(String::as_str).collect())
    }

    /// In a template, an image whose tag or digest is a placeholder goes where any other version of it would.
    fn with_some_version<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let Some((literal, _)) = text.split_once("{{").filter(|_| self.owner.is_template) else { return text.into() };
        match split_image(literal) {
            (_, "") => text.into(),
            // The placeholder is a port.
            _ if !literal.contains('/') && text.contains('/') => text.into(),
            (name, version) if version.contains('@') => format!("{name}@sha256:{:064}", 0).into(),
            (name, _) => format!("{name}:0").into(),
        }
    }

    pub fn image(&self, text: &str) -> Verdict {
        let verdict = match self.with_some_version(text) {
            Cow::Borrowed(whole) => self.whole_image(whole),
            Cow::Owned(example) => {
                let version = &text[split_image(&example).0.len()..];
                self.whole_image(&example).spelled(|to| [split_image(&to).0, version].concat())
            }
        };
        let verdict = self.left_if_elsewhere(verdict, RefType::Image);
        // Only a generated Application shows its namespace, whose signature policy a new name could escape.
        let may_be_signed = self.snapshot.facts.has_signature_policy_of_a_namespace()
            && !self.snapshot.config.file.images.ignore_signature_policies;
        if self.owner.is_template && may_be_signed { verdict.deferred() } else { verdict }
    }

    /// A policy of the destination keeps the image as it is, but is named only to an Application beside it.
    fn whole_image(&self, text: &str) -> Verdict {
        let mut verdict = images::decide(self.snapshot, text, Pull::new(Puller::Node, self.destination));
        let is_foreign = self.owner.namespace.is_some_and(|namespace| namespace != self.destination);
        if is_foreign && verdict.code() == Code::ImageSigned {
            let by_cluster = images::decide(self.snapshot, text, Pull::new(Puller::Node, ""));
            verdict.message =
                if by_cluster.code() == verdict.code() { by_cluster.message } else { verdict.code().text().into() };
        }
        verdict
    }

    pub fn repository(&self, url: &str, content: Content<'_>, budget: &mut Budget) -> Result<Verdict, OverBudget> {
        if self.owner.is_template && url.contains("{{") {
            budget.spend(COST_OF_BYTE * self.snapshot.config.file.repositories.len())?;
            if repositories::has_rule_below_placeholder(self.snapshot, url) {
                return Ok(Verdict::new(Code::Unresolved));
            }
        }
        Ok(repositories::decide(self.snapshot, url, content))
    }

    /// Only what `repositories` or `previousMirrors` maps, or has mapped. `check` reports the rest.
    fn url(&self, text: &str, budget: &mut Budget) -> Result<Option<Verdict>, OverBudget> {
        if RepoUrl::parse(text).is_none_or(|url| !url.query.is_empty()) {
            return Ok(None);
        }
        budget.spend(repositories::cost(self.snapshot, text))?;
        let verdict = self.repository(text, Content::Unknown, budget)?;
        Ok(matches!(verdict.code(), Code::RepositoryMapped | Code::MirrorMoved | Code::Mirrored).then_some(verdict))
    }
}

fn pay_for_keeping(name: &str, field: &Field<'_>, budget: &mut Budget) -> Result<(), OverBudget> {
    budget.spend_on_values(2)?;
    budget.spend(COST_OF_BYTE * (name.len() + field.text().len()))
}

pub fn is_full_image(name: &str, text: &str) -> bool {
    // A logo such as `cdn.example/logo.png` parses as an image too.
    let is_full = |image: ImageRef<'_>| image.names_host && (!image.suffix.is_empty() || !is_picture(image.path()));
    key_ends_in(name, &["image"]) && ImageRef::parse(text).is_ok_and(is_full)
}

pub fn is_picture(path: &str) -> bool {
    key_ends_in(path, &[".png", ".jpg", ".jpeg", ".svg", ".gif", ".ico", ".webp"])
}

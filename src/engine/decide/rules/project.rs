//! Argo CD AppProjects: whatever a project says of a repository, it should say of its mirror too.

use std::collections::{BTreeSet, HashSet};

use crate::engine::decide::annotation::grants::{self, SOURCE_REPOS};
use crate::engine::decide::subject::Subject;
use crate::engine::facts::project::normalised;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::original::FORM_SEPARATOR;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::repositories::{self, Content};
use crate::syntax::document::{Edit, OverBudget};
use crate::syntax::reference::glob;
use crate::syntax::reference::location::{canonical, is_under};
use crate::syntax::reference::repo_url::{Form, RepoUrl};

/// A pattern has to permit whatever its matches become, so one match is mapped, with this name or tag for the wildcard.
const EXAMPLE: &str = "mirrorgate-example";
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
const COST_OF_RULE: usize = 256;
/// A segment of a rule's source has a few dozen bytes.
const COST_OF_WILD_BYTE: usize = 32;

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let revoked = grants::revoke(subject, decision)?;
    let list = subject.object.at(SOURCE_REPOS);
    let entries = || list.items().enumerate().filter(|(index, _)| !revoked.contains(index)).map(|(_, entry)| entry);
    let mut present: HashSet<String> = entries().map(|entry| entry.text().to_owned()).collect();
    for entry in entries().filter(|entry| !entry.text().is_empty()) {
        let (sign, pattern) = entry.text().split_at(usize::from(entry.text().starts_with('!')));
        decision.budget.spend(cost(snapshot, pattern))?;
        let forms = mirrored_forms(snapshot, pattern).into_iter().map(|form| [sign, &form].concat());
        let added: Vec<String> = forms.filter(|form| present.insert(form.clone())).collect();
        let append =
            |form: &String| Edit::add(format!("{}/-", list.pointer), form.as_str()).grouped_with(&entry.pointer);
        decision.edit(added.iter().map(append))?;
        let verdict = match added.as_slice() {
            [] => Verdict::new(Code::RepositoryPattern),
            _ => Verdict::with_target(Code::RepositoryPermitted, added.join(FORM_SEPARATOR)),
        };
        decision.report(Finding::new(&entry.pointer, RefType::Url, entry.text(), verdict))?;
    }
    Ok(())
}

/// The most that `mirrored_forms` can take, in units of a budget. Any rule may lie inside a wildcard, and is then
/// matched against it.
fn cost(snapshot: &Snapshot, pattern: &str) -> usize {
    let wild = pattern.find(WILDCARDS).map_or(0, |first| pattern.len() - first);
    let rules = if wild == 0 {
        0
    } else {
        snapshot.config.file.repositories.len() + snapshot.config.file.previous_mirrors.len()
    };
    3 * repositories::cost(snapshot, pattern) + rules * (COST_OF_RULE + COST_OF_WILD_BYTE * wild + pattern.len())
}

pub fn mirrored_forms(snapshot: &Snapshot, pattern: &str) -> BTreeSet<String> {
    let Some(first_wildcard) = pattern.find(WILDCARDS) else {
        return mapped(snapshot, pattern).into_iter().collect();
    };
    let (fixed, open) = pattern.split_at(pattern[..first_wildcard].rfind(['/', ':']).map_or(0, |end| end + 1));
    let example = mapped(snapshot, &[fixed, EXAMPLE].concat());
    let whole = example.and_then(|to| Some([to.strip_suffix(EXAMPLE)?, open].concat()));
    whole.into_iter().chain(rules_within(snapshot, fixed, open)).collect()
}

fn mapped(snapshot: &Snapshot, url: &str) -> Option<String> {
    // An oci:// entry names an artifact, and any other the repository above one.
    let content = if RepoUrl::parse(url)?.form == Form::Oci { Content::Git } else { Content::AnyChart };
    repositories::decide(snapshot, url, content).rewrite().map(str::to_owned)
}

/// The mirrors of rules whose source lies inside the wildcard, as `github.com/team` does in `github.com/**`.
/// An earlier root counts as such a rule.
fn rules_within(snapshot: &Snapshot, fixed: &str, open: &str) -> Vec<String> {
    let (Some(url), config) = (RepoUrl::parse(fixed), &snapshot.config) else { return Vec::new() };
    let base = url.key();
    if config.repository_mirrors.covers(&base) {
        return Vec::new();
    }
    let open = normalised(open);
    let is_within = |source: &str| source != base && is_under(source, &base);
    let rules = config.repositories.values().filter(|rule| is_within(&rule.source));
    let mut within: Vec<(String, String)> = rules.map(|rule| (rule.source.clone(), rule.mirror.clone())).collect();
    if let Some(root) = config.root().filter(|_| url.form != Form::Remote) {
        let scheme = if url.form == Form::Oci { "oci://" } else { "" };
        let earlier_roots = config.file.previous_mirrors.iter().map(|earlier| canonical(earlier).into_owned());
        within.extend(
            earlier_roots.filter(|earlier| is_within(earlier)).map(|earlier| (earlier, [scheme, root].concat())),
        );
    }
    let forms = within.into_iter().filter_map(|(source, mirror)| {
        let mut segments = open.split('/');
        for fixed_segment in source[base.len() + 1..].split('/') {
            match segments.next()? {
                "**" => return Some(vec![format!("{mirror}/**"), mirror]),
                segment if glob::matches(segment, fixed_segment) => {}
                _ => return None,
            }
        }
        Some(vec![segments.fold(mirror, |form, segment| form + "/" + segment)])
    });
    forms.flatten().collect()
}

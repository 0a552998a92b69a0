//! Facts from files, for `--from`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};

use super::{Manifest, OUTSIDE_LINK, Skip, Unusable, find};
use crate::engine::facts::{FactSource, FactState, Facts, Record};
use crate::engine::model::object::{group_of, name_of, namespace_of};
use crate::engine::model::version::Version;
use crate::syntax::document::Node;

/// The facts and any warnings. What is not in the files is known not to exist.
pub fn read_facts(paths: &[PathBuf], version: Option<Version>) -> Result<(Facts, Vec<String>)> {
    let mut records = BTreeMap::new();
    let mut warnings = Vec::new();
    let mut states: HashMap<FactSource, FactState> =
        FactSource::ALL.into_iter().map(|source| (source, FactState::Known)).collect();
    states.insert(FactSource::PackageManifests, FactState::Absent);
    for input in find(paths) {
        let input = input.map_err(|cause| anyhow!(cause))?;
        // A fact that is not read would count as known not to exist.
        ensure!(input.skip != Some(Skip::OutsideLink), "{}: {OUTSIDE_LINK}", input.name);
        if let Some(skip) = input.skip {
            if skip.is_notable() {
                warnings.push(skip.warning(&input.name));
            }
            continue;
        }
        let text = input.read().map_err(|cause| anyhow!(cause))?;
        let name = &text.input.name;
        let mut manifest = match Manifest::parse(&text) {
            Ok(Manifest { error: Some(cause), .. }) | Err(Unusable::Broken(cause)) => bail!(cause),
            Ok(manifest) => manifest,
            Err(Unusable::Skipped(skip)) => {
                warnings.push(skip.warning(name));
                continue;
            }
        };
        ensure!(!text.input.is_piped() || !text.content.trim().is_empty(), text.input.came_empty());
        warnings.append(&mut manifest.warnings);
        for (position, object) in manifest.objects().iter().enumerate() {
            let node = &*object.node;
            let line = manifest.documents[object.document].line_of(&object.pointer);
            let Some(source) = FactSource::find(group_of(node), node["kind"].text()) else {
                warnings.extend(in_wrong_group(node).map(|warning| format!("{name}:{line}: {warning}")));
                continue;
            };
            let mut skipped = Vec::new();
            let record = Record::read(source, node, &mut skipped);
            warnings.extend(skipped.iter().map(|warning| format!("{name}:{line}: {warning}")));
            // oc-mirror reuses mirror set names from run to run, and package names repeat across catalogs.
            let may_repeat = FactSource::MIRROR_SETS.contains(&source) || source == FactSource::PackageManifests;
            let origin = may_repeat.then(|| (name.clone(), position));
            let key = (source, namespace_of(node).to_owned(), name_of(node).to_owned(), origin);
            records.extend(record.map(|record| (key, record)));
            states.insert(source, FactState::Known);
        }
    }
    if records.is_empty() {
        warnings.push("--from: the files hold no catalog, mirror set or other fact".into());
    }
    Ok((Facts::new(states, records.values(), version), warnings))
}

/// The warning for a mirror set that no cluster would take.
fn in_wrong_group(object: &Node<'_>) -> Option<String> {
    let mut resources = FactSource::MIRROR_SETS.into_iter().map(FactSource::resource);
    let meant = resources.find(|resource| resource.kind.eq_ignore_ascii_case(object["kind"].text()))?;
    let kind = meant.kind;
    let group = meant.group;
    let name = name_of(object);
    Some(format!("{kind} {name}: skipped for its kind or apiVersion; write {kind}, in the group {group}"))
}

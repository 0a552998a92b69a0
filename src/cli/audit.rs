//! `mirrorgate audit`

use std::sync::Arc;

use anyhow::Result;

use super::Exit;
use super::output::progress;
use super::reporting::Reporting;
use super::shared::{Shared, runtime};
use crate::cluster::{Api, Parts, Query, whole};
use crate::document::{Bounded, Budget, Field, Node};
use crate::engine::rules::{Kind, pattern};
use crate::engine::survey::{ImageStreams, Survey};
use crate::model::object::{label, namespace_of, owner_of};
use crate::report::{Entry, Origin, Report, Row};
use crate::resolve::World;

/// Check what a cluster already holds, as if each object were created now
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate audit
  mirrorgate audit -n shop --registry
  mirrorgate audit --mirror quay.example:443/mirror --imageset imageset.yaml -o json")]
pub struct Audit {
    #[command(flatten)]
    reporting: Reporting,
}

impl Audit {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let (reporter, runtime) = (self.reporting.prepare(shared)?, runtime()?);
        let connection = runtime.block_on(shared.connect(None))?;
        connection.warn_of_unread_optional_facts();
        let mut entries: Vec<Entry> = connection.unread_required_facts().into_iter().map(Entry::Error).collect();
        let world = World::new(connection.config, connection.facts);
        let namespace = runtime.block_on(shared.scope(&connection.api))?;
        for kind in Kind::ALL.into_iter().filter(|kind| kind.is_namespaced() || namespace.is_empty()) {
            if world.config.mode(kind).is_some() {
                runtime.block_on(survey(&connection.api, &world, kind, namespace, &mut entries));
            }
        }
        reporter.finish(&world, Report::default(), entries.into_iter())
    }
}

async fn survey(api: &Api, world: &World, kind: Kind, namespace: &str, entries: &mut Vec<Entry>) {
    let plural = kind.resource().plural;
    let bar = progress(None, format!("reading {plural}"));
    let survey =
        Survey { world, default_namespace: "", image_streams: &ImageStreams::default(), budget: Budget::REVIEW };
    let mut count = 0;
    let visit = |object: Bounded<'_>| {
        let object = match whole(object) {
            Ok(object) => object,
            Err(failure) => return entries.push(Entry::Error(format!("one of the {plural} not checked: {failure}"))),
        };
        let decision = survey.of_request(&Field::root(&object), None, pattern::presumed_writer(world, kind, &object));
        let owner = workload_of(&object).filter(|_| kind == Kind::Pod);
        let origin = Arc::new(Origin { owner, ..Origin::of(&object, namespace_of(&object)) });
        let row = |finding| Row { origin: origin.clone(), line: None, finding, lookups: Vec::new() };
        entries.extend(decision.findings.into_iter().map(row).map(Entry::Row));
        count += 1;
        bar.inc(1);
    };
    match api.list(&Query::of(kind, namespace), &Parts::whole_objects(), visit).await {
        Err(failure) if !failure.is_not_found() => {
            entries.push(Entry::Error(format!("{plural} not checked: {failure}")))
        }
        _ => {}
    }
    entries.push(Entry::Objects(count));
}

/// A ReplicaSet is named after its Deployment, plus the template's hash.
fn workload_of(pod: &Node<'_>) -> Option<String> {
    let owner = owner_of(pod)?;
    let (kind, name) = (owner["kind"].text(), owner["name"].text());
    let deployment = label(pod, "pod-template-hash").and_then(|hash| name.strip_suffix(hash)?.strip_suffix('-'));
    Some(match deployment {
        Some(deployment) if kind == "ReplicaSet" => format!("Deployment {deployment}"),
        _ => format!("{kind} {name}"),
    })
}

//! `mirrorgate audit`

use std::sync::Arc;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::cluster::{ClusterEntries, ClusterScan, forbidden};
use super::publish::{Publication, publish};
use crate::checkout::parallel::on_threads;
use crate::cluster::{self, Api};
use crate::commands::shared::exit::Exit;
use crate::commands::shared::global_flags::{GlobalFlags, runtime};
use crate::commands::shared::output::{complain, progress};
use crate::commands::shared::repeating::own_command;
use crate::commands::shared::reporting::Reporting;
use crate::engine::facts::FactSource;
use crate::engine::resolve::Snapshot;
use crate::scan::report::{AuditedCluster, Coverage, Entry, Report};

const CLUSTERS_AT_ONCE: usize = 8;

/// Check what a cluster already holds, as if each object were created now
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate audit
  mirrorgate audit -n shop --registry
  mirrorgate audit --all-contexts -o html > audit.html
  mirrorgate audit --mirror quay.example:443/mirror --imageset imageset.yaml -o json")]
pub struct AuditCommand {
    /// Audit these contexts of the kubeconfig, in one report
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', conflicts_with = "imageset")]
    contexts: Vec<String>,
    /// Audit every cluster of the kubeconfig
    #[arg(long, conflicts_with_all = ["contexts", "imageset"])]
    all_contexts: bool,
    /// Also store the results in the cluster, as a PolicyReport in each namespace
    #[arg(long)]
    publish: bool,
    /// Exit with 0 whatever is found; what cannot be read or published is still exit 2
    #[arg(long)]
    exit_zero: bool,
    #[command(flatten)]
    reporting: Reporting,
}

/// What has come of one cluster.
struct ClusterOutcome {
    cluster: AuditedCluster,
    entries: ClusterEntries,
    /// `None` if the cluster was not checked.
    reached: Option<(Api, Snapshot)>,
}

impl AuditCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let contexts = self.chosen_contexts(global)?;
        let mut reporter = self.reporting.prepare(global)?;
        // A connection lives on the runtime that made it, and `--publish` uses it again.
        let runtime = cluster_runtime(contexts.len())?;
        let bar = progress(None, "reading".into());
        let visits = if contexts.is_empty() {
            vec![runtime.block_on(visit(global, global.context.as_deref(), &bar))?]
        } else {
            on_threads(CLUSTERS_AT_ONCE, &contexts, |context| {
                let visited = runtime.block_on(visit(global, Some(context), &bar)).and_then(|visit| {
                    // Without a kubeconfig, a Pod's own cluster answers to any name.
                    ensure!(*visit.cluster.name == **context, "there is no kubeconfig; give --kubeconfig");
                    Ok(visit)
                });
                visited.unwrap_or_else(|error| ClusterOutcome::not_checked(context, &error)).naming_its_cluster()
            })
        };
        drop(bar);

        let mut report =
            Report { own_command: own_command(), only_namespace: global.namespace.clone(), ..Report::default() };
        let mut entries = ClusterEntries::new();
        let mut reached = Vec::new();
        for mut visit in visits {
            entries.append(&mut visit.entries);
            reached.extend(visit.reached.map(|(api, snapshot)| (visit.cluster.clone(), api, snapshot)));
            report.clusters.push(visit.cluster);
        }
        let snapshot = reached.first().map(|(.., snapshot)| snapshot);
        let mut entries: ClusterEntries = reporter.judge(snapshot, &mut report, entries.into_iter(), None)?.collect();
        for (cluster, api, _) in reached.iter().filter(|_| self.publish) {
            let namespace = global.namespace.as_deref().unwrap_or_default();
            let publication = Publication { api, cluster, namespace, fail_on: &report.fail_on };
            let (summary, problems) = runtime.block_on(publish(&publication, &entries));
            complain("note", &format!("{}: {summary}", cluster.name));
            entries.extend(problems);
        }
        let exit = reporter.print(report, entries.into_iter())?;
        Ok(if self.exit_zero && exit == Exit::Failed { Exit::Fine } else { exit })
    }

    /// Empty for the one cluster that every command takes.
    fn chosen_contexts(&self, global: &GlobalFlags) -> Result<Vec<String>> {
        if self.all_contexts {
            return cluster::all_contexts(global.kubeconfig.as_deref());
        }
        let mut names = Vec::new();
        for name in self.contexts.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        ensure!(names.is_empty() == self.contexts.is_empty(), "--contexts: it names none; write --contexts a,b");
        Ok(names)
    }
}

fn cluster_runtime(contexts: usize) -> Result<&'static tokio::runtime::Runtime> {
    if contexts <= 1 {
        return runtime();
    }
    // Each list that is being read takes a thread, and a slow cluster must not hold up the others.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    // Never dropped, as the usual one.
    Ok(Box::leak(Box::new(runtime)))
}

/// Whether `--accept` can excuse a user who may not list these. They only add a warning or hold a rewrite back, while
/// the other facts decide where a reference goes.
fn may_be_accepted_unread(source: FactSource) -> bool {
    !source.is_awaited() || source == FactSource::ImageConfig || source.is_of_verifier()
}

async fn visit(global: &GlobalFlags, context: Option<&str>, bar: &ProgressBar) -> Result<ClusterOutcome> {
    let mut connection = global.connect_quietly(context, None).await?;
    let namespace = global.scope(&connection.api).await?;
    let refused =
        connection.unread.extract_if(.., |source, failure| failure.is_forbidden() && may_be_accepted_unread(*source));
    let refused = Vec::from_iter(refused.map(|(source, _)| source.resource()));
    let warnings = std::mem::take(&mut connection.warnings).into_iter().chain(connection.unread_optional_facts());
    let mut entries = ClusterEntries::from_iter(warnings.map(Entry::Warning));
    for resource in refused {
        entries.extend(forbidden(&connection.api, resource).await);
    }
    entries.extend(connection.unread_required_facts().into_iter().map(Entry::Error));
    let installed = connection.is_installed;
    let api = connection.api;
    let snapshot = Snapshot::new(connection.config, connection.facts);
    let name: Arc<str> = api.context().into();
    let progress = |plural: &str| {
        bar.set_message(format!("reading {plural}"));
        bar.inc(1);
    };
    let scan = ClusterScan { api: &api, snapshot: &snapshot, cluster: name.clone(), namespace, progress: &progress };
    entries.append(&mut scan.entries().await);

    let is_whole =
        !entries.iter().any(|entry| matches!(entry, Entry::Error(_) | Entry::NotListed(_) | Entry::Forbidden { .. }));
    if is_whole && !entries.iter().any(|entry| matches!(entry, Entry::Objects(1..))) {
        entries.push_back(Entry::Warning("there was no object to check".into()));
    }
    let status = if is_whole { Coverage::Checked } else { Coverage::Incomplete };
    let cluster = AuditedCluster {
        name,
        status,
        version: snapshot.facts.version.map(|version| version.to_string()),
        mode: Some(snapshot.config.file.mode),
        installed,
        only_audited: scan.only_audited(),
        settings: global.settings_in_use(&snapshot.config, true),
        flags: global.repeated(context),
    };
    Ok(ClusterOutcome { cluster, entries, reached: Some((api, snapshot)) })
}

impl ClusterOutcome {
    fn not_checked(context: &str, error: &anyhow::Error) -> ClusterOutcome {
        ClusterOutcome {
            cluster: AuditedCluster { name: context.into(), ..AuditedCluster::default() },
            entries: [Entry::Error(format!("not checked: {error:#}"))].into(),
            reached: None,
        }
    }

    fn naming_its_cluster(mut self) -> ClusterOutcome {
        for entry in &mut self.entries {
            if let Entry::Warning(text)
            | Entry::NotListed(text)
            | Entry::Error(text)
            | Entry::Forbidden { message: text, .. } = entry
            {
                *text = format!("{}: {text}", self.cluster.name);
            }
        }
        self
    }
}

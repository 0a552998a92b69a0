//! Renders as the input of a scan.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::unrendered::not_rendered;
use super::{fetches, secrets};
use crate::checkout::input::{LineGuesser, Lines, Object, Readings};
use crate::checkout::kustomize::Remote;
use crate::checkout::parallel::in_parallel;
use crate::checkout::render::{Downloaded, Gap, Part, Render, Rendering, Site, brief};
use crate::engine::decide::subject::Writer;
use crate::engine::model::finding::{Finding, Needs};
use crate::engine::model::steps::Question;
use crate::scan::Scan;
use crate::scan::report::{Entry, Origin, Row};
use crate::syntax::document::yaml::Stream;
use crate::syntax::reference::wanted_version::WantedVersion;

pub fn entries(scan: Scan<'_>, rendering: &Rendering) -> Vec<Entry> {
    let mut entries: Vec<Entry> = rendering.errors.iter().cloned().map(Entry::Error).collect();
    entries.extend(rendering.warnings.iter().map(|warning| Entry::Warning(brief(warning))));
    let mut seen = HashSet::new();
    let of_renders = in_parallel(&rendering.renders, |render| entries_of(scan, render));
    for (render, own) in rendering.renders.iter().zip(of_renders) {
        // A base that many overlays share fetches the same for each.
        let downloads =
            render.source.output.downloads.iter().map(|it| (it.site.as_ref().unwrap_or(&render.site), &it.wanted));
        let new = downloads.filter(|(site, wanted)| seen.insert((&site.place, &site.name, &site.pointer, *wanted)));
        let fetched = new.filter_map(|(site, wanted)| download_row(scan, render, site, wanted)).map(Entry::from);
        for mut entry in fetched.chain(own) {
            if let Entry::Row(row) = &mut entry {
                secrets::mask(row, &render.source.output.secrets);
            }
            entries.push(entry);
        }
    }
    entries
}

fn entries_of(scan: Scan<'_>, render: &Render) -> Vec<Entry> {
    // Only a render's own namespace counts, since that of the command line has gone into it.
    let scan = Scan { default_namespace: None, ..scan }.in_namespace(&render.source.namespace);
    let mut guesser = LineGuesser::default();
    let mut entries: Vec<Entry> =
        render.source.output.gaps.iter().map(|gap| Entry::from(gap_row(render, gap))).collect();
    entries.extend(render.source.output.parts.iter().flat_map(|part| part_entries(scan, render, part, &mut guesser)));
    entries
}

fn part_entries(scan: Scan<'_>, render: &Render, part: &Part, guesser: &mut LineGuesser) -> Vec<Entry> {
    let via: Vec<String> = render.via.iter().chain(&part.foreign_origin).cloned().collect();
    let (nearest_file, nearest_line) = render.site.place.clone().unzip();
    let file = part.file.as_ref().map(|file| file.name.clone()).or(nearest_file);
    let mut documents = Stream::new(&part.text);
    let mut readings = Readings::new(&part.text);
    let mut lines = Lines::new(&part.text);
    let mut rows = Vec::new();
    let mut objects = 0;
    for (index, document) in documents.by_ref().enumerate() {
        readings.survey(
            (index, &document),
            |object| scan.survey(object),
            |object, mut decision| {
                if part.is_assumed {
                    decision.revise(|verdict, _, _| verdict.without_rejection(Question::MayNotReject));
                }
                let line_of = |finding: &Finding| match &part.file {
                    Some(_) if part.is_verbatim => Some(lines.find(&document, finding)),
                    Some(file) => Some(guesser.line_of_finding(&file.path, &object.node, finding)),
                    None => nearest_line,
                };
                let found_at = Origin { file: file.as_deref().map(Arc::from), via: via.clone(), ..Origin::default() };
                rows.extend(scan.rows_of(decision, object, found_at, line_of));
                objects += 1;
            },
        );
    }
    let name = part.foreign_origin.as_ref().or(file.as_ref()).map_or("", String::as_str);
    rows.extend(documents.error.map(|problem| {
        let cause =
            format!("what {name} renders is broken, in line {} of that render: {}", problem.line, problem.text());
        gap_row(render, &Gap { subject: None, cause })
    }));
    rows.into_iter().map(Entry::from).chain([Entry::Objects(objects)]).collect()
}

fn gap_row(render: &Render, gap: &Gap) -> Row {
    let (site, kind, reference) = match &gap.subject {
        Some(subject) => (&subject.site, subject.kind, &subject.reference),
        None => (&render.site, render.source.kind, &render.source.reference),
    };
    // Before it is shortened, which could cut a value in two.
    let cause = render.source.output.secrets.mask(&gap.cause);
    row_at(render, site, not_rendered(&site.pointer, kind, reference, brief(&cause)))
}

fn download_row(scan: Scan<'_>, render: &Render, site: &Site, wanted: &Downloaded) -> Option<Row> {
    let (finding, to_paste) = match wanted {
        Downloaded::FluxChart { repository, name, version, is_verified } => {
            let mut finding = flux_chart(scan, site, repository, name, version)?;
            if *is_verified {
                finding.mark_as_verified();
            }
            (finding, None)
        }
        Downloaded::Chart { repository, name, version } => {
            (fetches::chart(scan.snapshot, &site.pointer, repository, name, version), None)
        }
        Downloaded::Base(entry) => fetches::remote(scan.snapshot, &site.pointer, &Remote::base(entry)?),
        Downloaded::File(url) => fetches::remote(scan.snapshot, &site.pointer, &Remote::file(url)?),
    };
    Some(Row { to_paste, ..row_at(render, site, finding) })
}

/// The chart comes from wherever its HelmRepository is pointed.
fn flux_chart(scan: Scan<'_>, site: &Site, repository: &Value, name: &str, version: &WantedVersion) -> Option<Finding> {
    let findings = scan.survey(&Object::alone(repository.into(), Writer::OfFile)).findings;
    let finding = findings.into_iter().find(|finding| finding.path == "/spec/url")?;
    let note = format!("the chart {name} {version} comes from this HelmRepository");
    let needs = Needs::Chart { name: name.into(), version: Box::new(version.clone()) };
    Some(Finding { path: site.pointer.clone(), needs, verdict: finding.verdict.deferred().with_note(note), ..finding })
}

fn row_at(render: &Render, site: &Site, finding: Finding) -> Row {
    let (file, line) = site.place.clone().or_else(|| render.site.place.clone()).unzip();
    let file = file.map(Arc::from);
    let [kind, namespace, name] = [&site.kind, &site.namespace, &site.name].map(|text| text.as_str().into());
    Row::new(
        &Arc::new(Origin { file, kind, namespace, name, via: render.via.clone(), ..Origin::default() }),
        line,
        finding,
    )
}

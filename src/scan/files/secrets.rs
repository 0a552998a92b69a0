//! Keeps the values of Secrets out of the results of a render.

use std::sync::Arc;

use thin_vec::thin_vec;

use crate::checkout::render::Secrets;
use crate::engine::model::finding::{Finding, Needs, WantedPackage};
use crate::engine::model::verdict::Note;
use crate::scan::report::{Origin, Row};

pub fn mask(row: &mut Row, secrets: &Secrets) {
    let mask = |text: &mut String| *text = secrets.mask(text);
    let Origin { namespace, name, via, .. } = &*row.origin;
    if secrets.is_any_in(namespace) || secrets.is_any_in(name) || via.iter().any(|step| secrets.is_any_in(step)) {
        let Origin { namespace, name, via, .. } = Arc::make_mut(&mut row.origin);
        *namespace = secrets.mask(namespace).into();
        *name = secrets.mask(name).into();
        via.iter_mut().for_each(mask);
    }
    if secrets.is_any_in(&row.finding.message()) {
        let verdict = &mut row.finding.verdict;
        verdict.message = secrets.mask(&verdict.message).into();
        verdict.notes = verdict.notes.iter().map(|note| Note::Other(secrets.mask(note.text()))).collect();
    }
    let is_secret = names_in(&row.finding).into_iter().chain(row.original.as_deref()).any(|it| secrets.is_any_in(it));
    let Finding { path, inner, from, stripped, verdict, needs, .. } = &mut row.finding;
    std::iter::once(path).chain(inner).for_each(mask);
    if is_secret {
        // What is left of the name cannot be looked up or carried.
        row.holds_secret = true;
        row.original = None;
        *stripped = None;
        *needs = Needs::Unknown;
        mask(from);
        // What is made from the name may hold a part of the value, which no search for the whole would find.
        verdict.to = None;
        row.to_paste = None;
        verdict.unknown_host = None;
        verdict.message = verdict.code().text().into();
        verdict.node_pulls.clear();
        verdict.notes =
            thin_vec![Note::Other("it holds a Secret's value, so look for it on the mirror by hand".into())];
    }
}

/// All that a report, an image set or a plan may repeat of a reference.
fn names_in(finding: &Finding) -> Vec<&str> {
    let mut names: Vec<&str> = match &finding.needs {
        Needs::Chart { name, version } => vec![name, &version.text],
        Needs::WholeImage { source, .. } => vec![source],
        Needs::Package(wanted) => {
            let WantedPackage { package, channel, starting_csv, range, extension_channels, .. } = &**wanted;
            let channels = extension_channels.iter().flatten();
            [package, channel, starting_csv, range].into_iter().chain(channels).map(String::as_str).collect()
        }
        Needs::Reference | Needs::ImageAfter(_) | Needs::Unknown => Vec::new(),
    };
    names.push(&finding.from);
    names
}

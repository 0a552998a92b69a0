//! What `plan` prints. The JSON's fields are public.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};

use serde::Serialize;

use super::changes::Changes;
use super::extra_charts::ExtraChart;
use super::extra_repositories::ExtraRepository;
use super::extras::Extras;
use crate::checkout::input::{Skip, is_values_by_name};
use crate::engine::model::codes::Code;
use crate::scan::imageset::ImageSet;
use crate::scan::report::paint::{BAD, CAUTION, GOOD, HEADING, QUIET, paint};
use crate::scan::report::{Acceptance, Report, Row};
use crate::syntax::document::Lenient;
use crate::syntax::document::text::{counted, printable};

const USE_VALUES: &str = "if they are deployed, give the output of `helm template --values` too";

/// What a plan carries, and what it leaves to the user.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Those that were written.
    pub files: Vec<String>,
    images: Vec<String>,
    packages: Vec<ListedPackage>,
    /// The channels of `platform`.
    releases: Vec<String>,
    charts: Vec<ExtraChart>,
    repositories: Vec<ExtraRepository>,
    /// `None` if no plan was in the folder.
    pub changes: Option<Changes>,
    pub by_hand: Vec<SummaryItem>,
    pub unresolved: Vec<SummaryItem>,
    /// References that are carried, but that the webhook does not change.
    pub uncovered: usize,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct ListedPackage {
    catalog: String,
    name: String,
}

/// One thing that is left to the user, with the first result that stands for it.
#[derive(Debug, Default, Serialize)]
pub struct SummaryItem {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub from: String,
    pub message: String,
    #[serde(flatten)]
    pub result: Option<FirstResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Acceptance>,
}

/// What is printed of that result.
#[derive(Debug, Serialize)]
pub struct FirstResult {
    code: Code,
    file: String,
    line: usize,
    kind: String,
    namespace: String,
    name: String,
    #[serde(skip)]
    title: String,
}

impl SummaryItem {
    pub fn of(row: &Row, message: String, accepted: Option<Acceptance>) -> SummaryItem {
        let origin = &row.origin;
        let result = FirstResult {
            code: row.finding.verdict.code(),
            file: origin.file.as_deref().unwrap_or_default().into(),
            line: row.line.unwrap_or(1),
            kind: origin.kind.to_string(),
            namespace: origin.namespace.to_string(),
            name: origin.name.to_string(),
            title: origin.title(),
        };
        SummaryItem { from: row.finding.from.clone(), message, result: Some(result), accepted }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let place =
            self.result.as_ref().map(|it| format!("{}:{}  {}  [{}]", it.file, it.line, it.title, it.code.name()));
        let lines = place.iter().chain([&self.from, &self.message]).filter(|line| !line.is_empty());
        for (index, line) in lines.enumerate() {
            writeln!(out, "{}{}", if index == 0 { "  " } else { "    " }, printable(line))?;
        }
        self.accepted.iter().try_for_each(|acceptance| writeln!(out, "    {}", paint(GOOD, &acceptance.sentence())))
    }
}

impl Summary {
    pub fn new(report: Report) -> Summary {
        let mut warnings = Vec::new();
        for (skip, files) in report.skipped.iter().filter(|(skip, _)| skip.is_notable()) {
            warnings.extend(files.iter().map(|file| skip.warning(file)));
        }
        for file in report.skipped.get(&Skip::Data).into_iter().flatten() {
            if is_values_by_name(file.as_ref()) {
                warnings.push(format!(
                    "{file}: no render has used these values, so their images are not in the plan; {USE_VALUES}"
                ));
            }
        }
        if let Some(files) = report.skipped.get(&Skip::Excluded) {
            warnings.push(format!("skipped {}: {}", counted(files.len(), "file"), Skip::Excluded.reason()));
        }
        warnings.extend(report.warnings);
        Summary { warnings, errors: report.errors, ..Summary::default() }
    }

    pub fn add_entries_of(&mut self, set: &ImageSet) {
        let mirror = set.mirror();
        self.images = mirror.additional_images.iter().map(|image| image.name.clone()).collect();
        for entry in &mirror.operators {
            for package in entry.packages.iter() {
                self.packages.push(ListedPackage { catalog: entry.catalog.clone(), name: package.name.clone() });
            }
        }
        self.images.sort();
        self.packages.sort();
        self.releases = mirror.platform["channels"].items().iter().map(|channel| channel["name"].scalar()).collect();
    }

    /// Each only once.
    pub fn add_faults_of(&mut self, set: &ImageSet) {
        let reported: HashSet<&String> = self.unresolved.iter().map(|item| &item.message).collect();
        let new =
            BTreeSet::from_iter(set.loose_charts().chain(set.overwrites()).filter(|cause| !reported.contains(cause)));
        self.unresolved.extend(new.into_iter().map(|message| SummaryItem { message, ..SummaryItem::default() }));
    }

    pub fn add_extras(&mut self, extras: Extras) {
        (self.charts, self.repositories) =
            (extras.charts.into_values().collect(), extras.repositories.into_values().collect());
        let unmapped = self.repositories.iter().filter(|repository| repository.mirror.is_none());
        let advice = "fill in its address inside the gap in config.yaml, and plan again with -c and that file";
        self.by_hand.extend(unmapped.map(|it| SummaryItem {
            from: it.url.clone(),
            message: advice.into(),
            ..SummaryItem::default()
        }));
        for repository in &self.repositories {
            let item = |advice: &String| SummaryItem {
                from: repository.url.clone(),
                message: advice.clone(),
                ..SummaryItem::default()
            };
            self.by_hand.extend(repository.by_hand.iter().map(item));
        }
        self.by_hand.extend(self.charts.iter().filter(|chart| chart.registry().is_none()).map(|chart| {
            let message = format!(
                "extras.sh downloads {} {}, but its mirror is no registry; put it there",
                chart.name, chart.version
            );
            SummaryItem { from: chart.url.clone(), message, ..SummaryItem::default() }
        }));
    }

    pub fn failures(&self) -> usize {
        self.unresolved.iter().filter(|item| item.accepted.is_none()).count()
    }

    pub fn accepted(&self) -> usize {
        self.unresolved.len() - self.failures()
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut packages =
            format!("{}, {}", counted(self.images.len(), "image"), counted(self.packages.len(), "package"));
        if !self.releases.is_empty() {
            packages += &format!(", releases of {}", printable(&self.releases.join(" and ")));
        }
        let repositories = if self.repositories.len() == 1 { "repository" } else { "repositories" };
        let extras =
            format!("{} Git {repositories}, {}", self.repositories.len(), counted(self.charts.len(), "HTTP chart"));
        let contents = [
            &*packages,
            "the webhook's configuration",
            &extras,
            "what to do with these",
            "what nothing needs any more",
        ];
        let width = self.files.iter().map(|file| file.chars().count()).max().unwrap_or_default();
        for (file, content) in self.files.iter().zip(contents) {
            writeln!(out, "{}  {}", paint(HEADING, &format!("{file:width$}")), content)?;
        }
        if let Some(Changes { added, removed }) = &self.changes {
            let doubt = if self.unresolved.is_empty() || removed.is_empty() { "" } else { " or unresolved" };
            writeln!(out, "\nSince the last plan: {} added, {} gone{doubt}", added.len(), removed.len())?;
            for (sign, all) in [('+', added), ('-', removed)] {
                all.iter()
                    .try_for_each(|cargo| writeln!(out, "  {sign} {:7}  {}", cargo.sort, printable(&cargo.name)))?;
            }
        }
        for (style, heading, items) in [(CAUTION, "By hand:", &self.by_hand), (BAD, "Unresolved:", &self.unresolved)] {
            if !items.is_empty() {
                writeln!(out, "\n{}", paint(style, heading))?;
                items.iter().try_for_each(|item| item.write(out))?;
            }
        }
        if self.uncovered > 0 {
            let count = counted(self.uncovered, "reference");
            let advice = format!(
                "The webhook will not change {count}. `check --render` lists those, and `rewrite` edits them in Git."
            );
            writeln!(out, "\n{}", paint(QUIET, &advice))?;
        }
        let accepted = if self.accepted() > 0 { format!(", {} accepted", self.accepted()) } else { String::new() };
        writeln!(out, "\n{} by hand, {} unresolved{accepted}", self.by_hand.len(), self.failures())
    }
}

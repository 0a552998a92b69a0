//! What `repoint` prints, as text or as JSON.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::drift;
use super::moves::{Move, MoveStatus, Moves};
use crate::commands::shared::exit::Exit;
use crate::commands::shared::output::{complain, print, write_manifest};
use crate::engine::decide::healing::prognosis::Cure;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::Finding;
use crate::engine::model::object::{name_of, namespace_of, qualified, qualified_name};
use crate::engine::resolve::upgrades::Upgrade;
use crate::scan::report::paint::{BAD, CAUTION, GOOD, paint};
use crate::scan::report::{Format, write_json};
use crate::syntax::document::text::{printable, redact};

/// The result of any sort of `repoint`.
pub struct Printed<'p> {
    objects: Vec<PrintedObject<'p>>,
    /// The text of the objects has been printed, one by one.
    are_told: bool,
    refreshed: &'p [String],
    errors: &'p [String],
    warnings: &'p [String],
}

struct PrintedObject<'p> {
    status: MoveStatus,
    is_evicted: bool,
    title: String,
    lines: Vec<String>,
    manifest: &'p str,
    json: Value,
}

impl<'p> Printed<'p> {
    pub fn of_plan(plan: &'p Moves, are_told: bool) -> Printed<'p> {
        let objects = plan.moves.iter().map(of_move).collect();
        Printed { objects, are_told, refreshed: &plan.refreshed, errors: &plan.errors, warnings: &plan.warnings }
    }

    pub fn of_drift(report: &'p drift::ArgoReport) -> Printed<'p> {
        let object = |change: &'p drift::ArgoChange| PrintedObject {
            status: change.status,
            is_evicted: false,
            title: format!("{} {}", change.kind, qualified(&change.namespace, &change.name)),
            lines: vec![change.reason.clone()],
            manifest: &change.manifest,
            json: json!(change),
        };
        let objects = report.changes.iter().map(object).collect();
        let drift::ArgoReport { refreshed, errors, warnings, .. } = report;
        Printed { objects, are_told: false, refreshed, errors, warnings }
    }

    pub fn print(&self, format: Format, is_applied: bool) -> Result<Exit> {
        for warning in self.warnings {
            complain("warning", warning);
        }
        for error in self.errors {
            complain("error", error);
        }
        print(format == Format::Text, |out| match format {
            Format::Json => write_json(&self.as_json(), out),
            _ => self.write_text(is_applied, out),
        })?;
        Ok(Exit::from_problems(false, !self.errors.is_empty() || self.count(MoveStatus::Failed) > 0))
    }

    fn count(&self, status: MoveStatus) -> usize {
        self.objects.iter().filter(|object| object.status == status).count()
    }

    fn as_json(&self) -> Value {
        let summary = json!({
            "planned": self.count(MoveStatus::Planned), "repointed": self.count(MoveStatus::Repointed),
            "skipped": self.count(MoveStatus::Skipped), "failed": self.count(MoveStatus::Failed),
        });
        let results = Vec::from_iter(self.objects.iter().map(|object| &object.json));
        json!({"summary": summary, "results": results, "refreshed": self.refreshed, "errors": self.errors, "warnings": self.warnings})
    }

    fn write_text(&self, is_applied: bool, out: &mut dyn Write) -> io::Result<()> {
        for object in self.objects.iter().filter(|_| !self.are_told) {
            object.write_text(out)?;
        }
        self.refreshed.iter().try_for_each(|name| writeln!(out, "refreshed  Application {}", printable(name)))?;
        let [planned, repointed, skipped, failed] =
            [MoveStatus::Planned, MoveStatus::Repointed, MoveStatus::Skipped, MoveStatus::Failed]
                .map(|status| self.count(status));
        if is_applied {
            writeln!(out, "{repointed} repointed, {skipped} skipped, {failed} failed")
        } else {
            writeln!(out, "{planned} to repoint, {skipped} skipped, {failed} failed; nothing changes without --apply")
        }
    }
}

impl PrintedObject<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let status = match self.status {
            MoveStatus::Planned => paint(GOOD, "planned  "),
            MoveStatus::Repointed if self.is_evicted => paint(GOOD, "evicted  "),
            MoveStatus::Repointed => paint(GOOD, "repointed"),
            MoveStatus::Skipped => paint(CAUTION, "skipped  "),
            MoveStatus::Failed => paint(BAD, "failed   "),
        };
        writeln!(out, "{status}  {}", printable(&self.title))?;
        self.lines.iter().try_for_each(|line| writeln!(out, "{:11}{}", "", printable(line)))?;
        if !self.manifest.is_empty() {
            writeln!(out, "{:11}if you keep it in Git, merge this into it, also within a text of YAML:", "")?;
            write_manifest(self.manifest, out)?;
        }
        Ok(())
    }
}

/// For a move whose end is known. JSON is one document, so beside it the changes go to standard error.
pub fn tell_at_once(done: &Move, format: Format) {
    let object = of_move(done);
    if format == Format::Text {
        // If the output is closed, printing the summary says so.
        let _ = print(true, |out| object.write_text(out));
    } else if done.status == MoveStatus::Repointed {
        complain("note", &format!("changed {}: {}", object.title, object.lines.join("; ")));
    }
}

fn target(change: &Finding) -> Option<String> {
    change.verdict.to.as_deref().map(|to| redact(to).into())
}

fn of_move(planned: &Move) -> PrintedObject<'_> {
    let change = |change: &Finding| match target(change) {
        Some(to) => format!("{} -> {to}", change.from),
        None if change.verdict.code() == Code::RepositoryRevoked => format!("{}: {}", change.from, change.message()),
        None => change.from.clone(),
    };
    let mut lines: Vec<String> = planned.changes.iter().map(change).collect();
    match planned.status {
        MoveStatus::Skipped | MoveStatus::Failed => lines.push(planned.reason.clone()),
        _ if planned.cure.is_some() => lines.push(planned.reason.clone()),
        _ => lines.extend(planned.forecast.as_ref().map(|forecast| forecast.reason.clone())),
    }
    lines.extend(planned.left.iter().map(|left| format!("left {}: {}", left.from, left.message())));
    PrintedObject {
        status: planned.status,
        is_evicted: planned.cure == Some(Cure::Evict),
        title: format!("{} {}", planned.kind.resource().kind, qualified_name(&planned.object)),
        lines,
        manifest: "",
        json: move_as_json(planned),
    }
}

fn move_as_json(planned: &Move) -> Value {
    let change = |change: &Finding| json!({"path": change.path, "from": change.from, "to": target(change)});
    let upgrade = planned.forecast.as_ref().map_or(Upgrade::No, |forecast| forecast.upgrade);
    let mut result = json!({
        "kind": planned.kind.resource().kind, "namespace": namespace_of(&planned.object), "name": name_of(&planned.object),
        "status": planned.status, "reason": planned.reason, "upgrade": upgrade, "upgradeReason": planned.forecast.as_ref().map(|forecast| &forecast.reason),
        "upgradesByItself": matches!(upgrade, Upgrade::Will | Upgrade::May),
        "changes": planned.changes.iter().map(change).collect::<Vec<_>>(),
    });
    if !planned.left.is_empty() {
        result["left"] =
            planned.left.iter().map(|it| json!({"path": it.path, "from": it.from, "reason": it.message()})).collect();
    }
    if let Some(cure) = planned.cure {
        result["action"] = json!(cure);
    }
    result
}

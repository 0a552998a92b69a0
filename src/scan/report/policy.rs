//! One namespace's results as a PolicyReport of wgpolicyk8s.io/v1alpha2.

use serde_json::{Map, Value, json};

use super::replicas::{Replicas, merged};
use super::row::Row;
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::resource::{REPORT_NAME, Resource};
use crate::syntax::document::text::{printable, shortened};

pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const LEFT_OUT: &str = "mirrorgate.io/results-left-out";
/// Of all the results in one report, as JSON. etcd takes six times as much.
const MAX_BYTES: usize = 250 * 1024;
const MAX_TEXT_BYTES: usize = 1000;

/// A PolicyReport's `result`, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Error,
    Fail,
    Warn,
    Skip,
    Pass,
}

impl Grade {
    const NAMES: [&str; 5] = ["error", "fail", "warn", "skip", "pass"];

    fn of(row: &Row, fail_on: &[Outcome]) -> Grade {
        match row.outcome() {
            _ if row.is_failure(fail_on) => Grade::Fail,
            _ if row.accepted.is_some() || row.finding.verdict.code() == Code::Exempt => Grade::Skip,
            Outcome::Deferred | Outcome::Unchanged if !row.has_remark() => Grade::Pass,
            _ => Grade::Warn,
        }
    }
}

/// The summary counts every result. The list holds those that people should see, the worst first, as many as fit.
pub fn report(resource: Resource<'_>, namespace: &str, rows: &[&Row], fail_on: &[Outcome], is_whole: bool) -> Value {
    let mut graded = Vec::from_iter(merged(rows.iter().copied()).map(|same| (Grade::of(same.row, fail_on), same)));
    graded.sort_by_key(|(grade, _)| *grade);
    let mut counts = [0; Grade::NAMES.len()];
    for (grade, _) in graded.iter() {
        counts[*grade as usize] += 1;
    }
    counts[Grade::Error as usize] = usize::from(!is_whole);
    graded.retain(|(grade, same)| *grade == Grade::Fail || same.row.is_notable());

    let timestamp = json!({"seconds": time::OffsetDateTime::now_utc().unix_timestamp(), "nanos": 0});
    // The cause may name another tenant's object.
    let incomplete = json!({
        "source": REPORT_NAME, "policy": REPORT_NAME, "rule": "not-checked", "result": "error", "timestamp": timestamp,
        "message": "the audit could not read everything, so this report may lack results; its output says what",
    });
    let mut bytes = 0;
    let fitting = graded.iter().map(|(grade, same)| result(*grade, same, &timestamp)).take_while(|result| {
        bytes += result.to_string().len() + 1;
        bytes <= MAX_BYTES
    });
    let mut results = Vec::from_iter(fitting);
    let left_out = graded.len() - results.len();
    results.splice(..0, (!is_whole).then_some(incomplete));

    let mut metadata = json!({"name": REPORT_NAME, "labels": {MANAGED_BY: REPORT_NAME}});
    if !namespace.is_empty() {
        metadata["namespace"] = namespace.into();
    }
    if left_out > 0 {
        metadata["annotations"] = json!({LEFT_OUT: left_out.to_string()});
    }
    let summary = Map::from_iter(Grade::NAMES.into_iter().zip(counts).map(|(name, count)| (name.into(), count.into())));
    json!({
        "apiVersion": resource.api_version_at(resource.version.unwrap_or_default()), "kind": resource.kind,
        "metadata": metadata, "summary": summary, "results": results,
    })
}

fn result(grade: Grade, Replicas { row, count }: &Replicas<&Row>, timestamp: &Value) -> Value {
    let text = |text: &str| shortened(&printable(text), MAX_TEXT_BYTES).into_owned();
    let origin = &row.origin;
    let finding = &row.finding;
    let properties = [
        ("outcome", Some(row.outcome().name().to_owned())),
        ("path", Some(finding.location().into_owned())),
        ("from", Some(finding.from.clone())),
        ("to", row.to()),
        ("owner", origin.owner.as_deref().map(str::to_owned)),
        ("objects", (*count > 1).then(|| count.to_string())),
        ("accepted", row.accepted.as_ref().map(|acceptance| acceptance.reason.clone())),
    ];
    let properties = properties.into_iter().filter_map(|(key, value)| Some((key.to_owned(), text(&value?).into())));
    let severity = match grade {
        Grade::Error | Grade::Fail => "high",
        Grade::Warn => "medium",
        Grade::Skip | Grade::Pass => "low",
    };
    json!({
        "source": REPORT_NAME, "policy": REPORT_NAME, "rule": finding.verdict.code(), "category": finding.kind,
        "result": Grade::NAMES[grade as usize], "severity": severity, "message": text(&row.sentence()),
        "resources": [{
            "apiVersion": origin.api_version, "kind": origin.kind, "namespace": origin.namespace, "name": origin.name,
        }],
        "properties": Map::from_iter(properties), "timestamp": timestamp,
    })
}

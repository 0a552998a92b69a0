//! What a finding needs to be in a registry.

use super::codes::Code;
use super::finding::{Finding, Needs, RefType};
use super::outcome::Outcome;
use crate::syntax::reference::helm_range::{as_tag, is_partial};
use crate::syntax::reference::image::{ImageRef, is_digest, is_tag, split_pin, without_transport};
use crate::syntax::reference::repo_url::{Form, RepoUrl};
use crate::syntax::reference::wanted_version::WantedVersion;

/// An image or an OCI chart, as image references.
#[derive(Debug, Clone, PartialEq)]
pub struct Artifact {
    /// Its name outside; `None` if it already names the mirror, or comes from an HTTP chart repository.
    pub source: Option<String>,
    /// Its name on the mirror; `None` if no mirror is known.
    pub target: Option<String>,
    /// A chart's version range. The names then carry no tag.
    pub range: Option<WantedVersion>,
}

impl Artifact {
    /// `None` if the finding needs nothing of a registry, or does not tell what.
    pub fn needed_by(finding: &Finding) -> Option<Artifact> {
        let verdict = &finding.verdict;
        let (written, to, node_pulls) = match &finding.needs {
            Needs::WholeImage { source, target } => {
                (&**source, target.as_deref(), verdict.node_pulls.first().and(target.as_deref()))
            }
            _ => (finding.without_credentials(), verdict.to.as_deref(), verdict.node_pulls.first().map(String::as_str)),
        };
        let (source, target) = match verdict.outcome() {
            Outcome::Unchanged if verdict.code() == Code::Mirrored => (None, Some(written)),
            Outcome::Unchanged if let Some(first) = node_pulls => (Some(written), Some(first)),
            Outcome::Unchanged if verdict.code() == Code::NodeRedirects => (Some(written), None),
            Outcome::Unchanged => return None,
            _ if verdict.code().hides_the_name() || verdict.code() == Code::RegistryBlocked => return None,
            _ if verdict.is_at_private_address => return None,
            _ => (Some(written), to),
        };
        let (source, target, range) = match (&finding.needs, finding.kind) {
            (Needs::Chart { name, version: wanted }, _) => {
                let version = &wanted.text;
                let tag = as_tag(version);
                let is_wild = tag == "HEAD" || tag.split('.').any(|part| matches!(part, "x" | "X"));
                // For Helm, `1.2` is any 1.2.x.
                let is_partial = !name.is_empty() && is_partial(version);
                let is_range = !is_tag(&tag) || is_wild || is_partial || wanted.is_always_range();
                let suffix = if is_digest(version) {
                    format!("@{version}")
                } else if is_range {
                    String::new()
                } else {
                    format!(":{tag}")
                };
                let chart = |url| chart_name(url, name).map(|name| name + &suffix);
                (source.and_then(chart), target.and_then(chart), suffix.is_empty().then(|| (**wanted).clone()))
            }
            (Needs::Unknown, _) => return None,
            (Needs::ImageAfter(prefix), _) => {
                let image = |text: &str| image_name(text.strip_prefix(prefix.as_str()).unwrap_or(text));
                (source.and_then(image), target.and_then(image), None)
            }
            (Needs::WholeImage { .. }, _) | (_, RefType::Image) => {
                (source.and_then(image_name), target.and_then(image_name), None)
            }
            _ => return None,
        };
        (source.is_some() || target.is_some()).then_some(Artifact { source, target, range })
    }
}

/// Also reads kustomize's `old=new`.
fn image_name(text: &str) -> Option<String> {
    let name = split_pin(without_transport(text)).1;
    ImageRef::parse(name).is_ok().then(|| name.into())
}

fn chart_name(url: &str, chart: &str) -> Option<String> {
    RepoUrl::parse(url).filter(|url| url.form != Form::Remote)?;
    let repository = url.trim().trim_start_matches("oci://").trim_end_matches('/');
    image_name(&if chart.is_empty() { repository.into() } else { format!("{repository}/{chart}") })
}

//! Argo CD's repository Secrets. Of these only the URL is read, and of other Secrets nothing.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::engine::model::argo::SECRET_TYPE;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::object::label;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::survey::context::Survey;
use crate::syntax::document::Field;
use crate::syntax::reference::image::is_unresolved;
use crate::syntax::reference::repo_url::{Form, RepoUrl};

pub fn finding(survey: &Survey<'_>, secret: &Field<'_>) -> Option<Finding> {
    label(secret.node, SECRET_TYPE).filter(|kind| matches!(*kind, "repository" | "repo-creds"))?;
    let (pointer, text) = url_of(secret)?;
    let Some(url) = RepoUrl::parse(&text) else {
        // What is no URL could be anything, so it is not shown.
        let code = if is_unresolved(&text) { Code::Unresolved } else { Code::RepositoryInvalid };
        return Some(Finding::new(pointer, RefType::Url, "", Verdict::new(code)));
    };
    let content = if url.form == Form::Remote { Content::Unknown } else { Content::AnyChart };
    let mut verdict = repositories::decide(survey.snapshot, &text, content).left_alone(Code::RepositorySecret);
    // Written into this Secret, the new URL would send the old host's password to the mirror.
    if let Some(mirror) = verdict.to.take() {
        verdict = verdict.with_note(format!("the mirror is {mirror}"));
    }
    Some(Finding::new(pointer, RefType::Url, text.trim(), verdict))
}

/// As in the API server, `stringData` wins.
fn url_of(secret: &Field<'_>) -> Option<(String, String)> {
    let plain = secret.at("/stringData/url");
    let encoded = secret.at("/data/url");
    if let Some(text) = plain.node.as_str() {
        return Some((plain.pointer, text.into()));
    }
    let text = encoded.node.as_str()?;
    let decoded = STANDARD.decode(text.replace(['\r', '\n'], "")).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let placeholder = || if is_unresolved(text) { "${}".into() } else { String::new() };
    Some((encoded.pointer, decoded.unwrap_or_else(placeholder)))
}

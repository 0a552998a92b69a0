//! Keeps the credentials for a reference's old host from going to the mirror.

use crate::engine::config::MirrorSecret;
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::{Holds, Match, is_set};
use crate::engine::model::codes::Code;
use crate::engine::model::steps::Question;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Edit, Field};
use crate::syntax::reference::image::split_image;
use crate::syntax::reference::repo_url::{RepoUrl, Transport};

/// Why a reference cannot move.
pub struct Obstacle {
    code: Code,
    message: String,
}

impl Obstacle {
    pub fn leave(self, verdict: Verdict) -> Verdict {
        let mut left = Verdict::new(self.code).with_message(self.message);
        left.to.clone_from(&verdict.to);
        verdict.overruled(Question::HasCredentials, left)
    }
}

/// The edits that put the mirror's Secrets in the place of the old host's, when the reference becomes `to`.
pub fn exchange(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    to: &str,
) -> Result<Vec<Edit>, Obstacle> {
    let from = found.value.text();
    let is_git = found.declared.holds == Holds::Git && found.declared.secret.is_some();
    let changes_transport = is_git && Transport::of(from) != Transport::of(to);
    let hosts = [from, to].map(|reference| location(found, reference).map(|url| url.host));
    if hosts[0].is_some() && hosts[0] == hosts[1] && !changes_transport {
        return Ok(Vec::new());
    }
    let left = |path: &str, remedy: &str| Obstacle {
        code: Code::CredentialsLeft,
        message: format!("its {} is for the old host; remove that, or {remedy}", key_of(path)),
    };
    if let Some(path) = found.passing(&found.declared.traits.bound_by).next() {
        return Err(left(path, "write the mirror here by hand"));
    }
    let named = named_for(snapshot, subject, found, to);
    let mut edits = Vec::new();
    let mut has_mirrors_secret = false;
    for (path, setting) in secret_paths(found).filter(|(path, _)| is_set(found.near(path).node)) {
        let Some(name) = named.and_then(|named| setting.name_in(named)) else {
            let setting = setting.key();
            let kind = subject.kind.key();
            let remedy = format!("name the mirror's {setting} for {kind} in mirrorSecrets");
            let message = format!("its {} is for the old host and protocol; {remedy}", key_of(path));
            return Err(if changes_transport {
                Obstacle { code: Code::CredentialsLeft, message }
            } else {
                left(path, &remedy)
            });
        };
        has_mirrors_secret |= setting == SecretSetting::Secret;
        let secret = found.near(path);
        if secret.text() != name {
            edits.push(Edit::replace(secret.pointer, name));
        }
    }
    // SSH needs a key, and Flux refuses a git:// URL.
    if changes_transport && (!has_mirrors_secret || Transport::of(to) == Transport::Git) {
        let message = "its mirror is reached over another protocol, which needs other credentials; \
                       map it to a URL of its own protocol in repositories";
        return Err(Obstacle { code: Code::RepositoryLeft, message: message.into() });
    }
    Ok(edits)
}

/// For a write that changes credentials beside a reference that was rewritten before, and does not send that again.
pub fn warning_of_new_secret(snapshot: &Snapshot, subject: &Subject<'_>, found: &Match<'_, '_>) -> Option<String> {
    let named = named_for(snapshot, subject, found, found.value.text());
    let secrets = secret_paths(found).filter(|(path, setting)| {
        let secret = found.near(path);
        is_set(secret.node) && named.and_then(|named| setting.name_in(named)) != Some(secret.text())
    });
    let is_new = |sent: Field<'_>| subject.stored_at(&sent.pointer) != Some(sent.node);
    let mut paths = secrets.map(|(path, _)| path).chain(found.passing(&found.declared.traits.bound_by));
    let path = paths.find(|path| is_new(found.near(path)))?;
    Some(goes_to_mirror(key_of(path)))
}

pub fn goes_to_mirror(key: &str) -> String {
    format!("its new {key} goes to the mirror; if that is for the old host, take it out at once")
}

/// Every value that holds credentials for the reference, or names them.
pub fn all<'o>(found: &Match<'_, 'o>) -> impl Iterator<Item = Field<'o>> {
    let bonds = found.passing(&found.declared.traits.bound_by);
    secret_paths(found)
        .map(|(path, _)| path)
        .chain(bonds)
        .map(|path| found.near(path))
        .filter(|field| is_set(field.node))
}

/// The keys of an entry of `mirrorSecrets` that name a Secret.
#[derive(Debug, Clone, Copy, PartialEq)]
enum SecretSetting {
    Secret,
    CertSecret,
}

impl SecretSetting {
    fn key(self) -> &'static str {
        match self {
            SecretSetting::Secret => "secret",
            SecretSetting::CertSecret => "certSecret",
        }
    }

    fn name_in(self, entry: &MirrorSecret) -> Option<&str> {
        match self {
            SecretSetting::Secret => entry.secret.as_deref(),
            SecretSetting::CertSecret => entry.cert_secret.as_deref(),
        }
    }
}

fn secret_paths<'k>(found: &Match<'k, '_>) -> impl Iterator<Item = (&'k str, SecretSetting)> + use<'k> {
    let paths = [
        (&found.declared.secret, SecretSetting::Secret),
        (&found.declared.traits.cert_secret, SecretSetting::CertSecret),
    ];
    paths.into_iter().filter_map(|(path, setting)| Some((path.as_deref()?, setting)))
}

fn named_for<'s>(
    snapshot: &'s Snapshot,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    reference: &str,
) -> Option<&'s MirrorSecret> {
    snapshot.config.mirror_secrets.find(subject.kind.key(), &location(found, reference)?)
}

/// `None` for an image's short name, which is never the mirror's.
fn location<'t>(found: &Match<'_, '_>, reference: &'t str) -> Option<RepoUrl<'t>> {
    if matches!(found.declared.holds, Holds::Git | Holds::Chart | Holds::Url) {
        return RepoUrl::parse(reference);
    }
    let mut prefixes = found.declared.prefix.iter().chain(&found.declared.traits.prefix_before_port);
    let image = prefixes.find_map(|prefix| reference.strip_prefix(prefix)).unwrap_or(reference);
    RepoUrl::parse(split_image(image).0)
}

/// The writer of `../sourceSecret.name` knows it as `sourceSecret`.
fn key_of(path: &str) -> &str {
    path.trim_start_matches("../").split('.').next().unwrap_or(path)
}

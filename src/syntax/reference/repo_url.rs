//! Git and chart repository URLs, reduced to a key that is the same for every spelling.

use super::image::{is_host, looks_like_host};
use super::location::without_port;

/// The longest name in DNS, with a port.
const MAX_HOST_BYTES: usize = 253 + ":65535".len();

/// How a repository URL is spelled, which tells Argo CD how to fetch it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    /// `https://`, `ssh://` and the like, or `git@host:path`.
    Remote,
    /// `oci://host/path`.
    Oci,
    /// `host/path`, which Argo CD takes for an OCI chart repository.
    Bare,
}

/// How a Git URL is reached. Each takes credentials of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transport {
    Http,
    Ssh,
    Git,
}

impl Transport {
    pub fn of(url: &str) -> Transport {
        match url.trim().split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase()).as_deref() {
            None | Some("ssh" | "git+ssh") => Transport::Ssh,
            Some("git") => Transport::Git,
            Some(_) => Transport::Http,
        }
    }
}

/// Spells `git@host:path` as an `ssh://` URL, and leaves any other as it is.
pub fn with_ssh_scheme(url: String) -> String {
    let is_short_form = !url.contains("://") && RepoUrl::parse(&url).is_some_and(|url| url.form == Form::Remote);
    match url.split_once(':').filter(|_| is_short_form) {
        Some((authority, path)) => format!("ssh://{authority}/{}", path.trim_start_matches('/')),
        None => url,
    }
}

/// The URL of a Git or chart repository, in its parts.
#[derive(Debug, Clone, PartialEq)]
pub struct RepoUrl<'a> {
    pub form: Form,
    /// Lower case, without the scheme's default port.
    pub host: String,
    /// As written, without slashes at either end.
    pub path: &'a str,
    /// From `?` or `#` on.
    pub query: &'a str,
    pub has_secret: bool,
}

impl<'a> RepoUrl<'a> {
    pub fn parse(text: &'a str) -> Option<RepoUrl<'a>> {
        let text = text.trim();
        if !is_one_word(text) {
            return None;
        }
        let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
        let (mut form, default_port) = match scheme.to_ascii_lowercase().as_str() {
            "" => (Form::Bare, ":443"),
            "oci" => (Form::Oci, ":443"),
            "https" => (Form::Remote, ":443"),
            "http" => (Form::Remote, ":80"),
            "ssh" | "git+ssh" => (Form::Remote, ":22"),
            "git" => (Form::Remote, ":9418"),
            _ => return None,
        };
        let authority_end = rest.find('/').unwrap_or(rest.len());
        let (user, rest) = rest[..authority_end].rfind('@').map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
        let (rest, query) =
            rest.split_at(find_outside_placeholders(rest, |c| matches!(c, '?' | '#')).unwrap_or(rest.len()));
        let (mut host, mut path) = rest.split_once('/').unwrap_or((rest, ""));
        if form == Form::Bare && !user.is_empty() {
            form = Form::Remote;
            (host, path) = rest.split_once(':')?;
        }
        let is_address = host.starts_with('[') && without_port(host).ends_with(']');
        if host.len() > MAX_HOST_BYTES
            || !(is_host(host) || is_address)
            || (form == Form::Bare && !looks_like_host(host))
        {
            return None;
        }
        Some(RepoUrl {
            form,
            host: host.strip_suffix(default_port).unwrap_or(host).to_ascii_lowercase(),
            path: path.trim_matches('/'),
            query,
            has_secret: user.contains(':') || (!user.is_empty() && scheme.starts_with("http")),
        })
    }

    /// The path without a final `.git`.
    pub fn stem(&self) -> &'a str {
        match self.path.split_at_checked(self.path.len().saturating_sub(4)) {
            Some((stem, ending)) if ending.eq_ignore_ascii_case(".git") => stem,
            _ => self.path,
        }
    }

    /// Ends in the lower-cased stem, so a rest of the key is as long as the same rest of the stem.
    pub fn key(&self) -> String {
        match self.stem() {
            "" => self.host.clone(),
            stem => format!("{}/{}", self.host, stem.to_ascii_lowercase()),
        }
    }
}

/// The same for every spelling of a URL.
pub fn key_of(url: &str) -> Option<String> {
    RepoUrl::parse(url).map(|url| url.key())
}

/// Spaces inside a `{{ placeholder }}` do not count, since they are gone once it is filled in.
pub fn is_one_word(text: &str) -> bool {
    !text.contains(char::is_whitespace)
        || (!text.contains(['\n', '\r']) && find_outside_placeholders(text, char::is_whitespace).is_none())
}

fn find_outside_placeholders(text: &str, is_wanted: fn(char) -> bool) -> Option<usize> {
    let mut start = 0;
    loop {
        let rest = &text[start..];
        let placeholder = rest.find("{{").and_then(|open| Some(open..open + rest[open..].find("}}")? + "}}".len()));
        let before = placeholder.as_ref().map_or(rest, |placeholder| &rest[..placeholder.start]);
        if let Some(at) = before.find(is_wanted) {
            return Some(start + at);
        }
        start += placeholder?.end;
    }
}

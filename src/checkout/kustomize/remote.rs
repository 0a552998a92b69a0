//! An entry of a kustomization that is fetched: a folder of a Git repository, or one file from a web server.

use crate::syntax::document::text::redact;
use crate::syntax::reference::repo_url::{Form, RepoUrl};

/// What kustomize reads in a repository's query. Anything else there may be a credential.
const PARAMETERS: [&str; 4] = ["ref", "version", "submodules", "timeout"];

/// A remote entry, in the parts that kustomize splits it into.
#[derive(Debug)]
pub struct Remote<'a> {
    /// The repository's URL, or the file's.
    pub url: String,
    pub is_file: bool,
    /// As written, less the query.
    address: &'a str,
    pub folder: &'a str,
    parameters: Vec<&'a str>,
    has_other_parameters: bool,
}

impl<'a> Remote<'a> {
    /// For an entry that can only be a file. `None` unless it is a URL.
    pub fn file(text: &'a str) -> Option<Remote<'a>> {
        is_web(text).then(|| Remote {
            url: text.into(),
            is_file: true,
            address: text,
            folder: "",
            parameters: Vec::new(),
            has_other_parameters: false,
        })
    }

    /// For an entry of `resources` and the like. `None` if it reads as a local path.
    pub fn base(text: &'a str) -> Option<Remote<'a>> {
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let written = strip_prefix(address, "git::").unwrap_or(address);
        let (host, path) = split_host(written)?;
        if is_web(text) && names_a_file(host, path) {
            return Remote::file(text);
        }
        let (repository, folder) = split_path(path);
        let is_known = |parameter: &&str| parameter.split_once('=').is_some_and(|(name, _)| PARAMETERS.contains(&name));
        let (parameters, others): (Vec<_>, Vec<_>) =
            query.split('&').filter(|part| !part.is_empty()).partition(is_known);
        let url = match host.to_ascii_lowercase().as_str() {
            "github.com/" | "github.com:" => format!("https://github.com/{repository}"),
            _ if !host.contains(['@', ':']) => format!("https://{host}{repository}"),
            // kustomize also takes a slash after `git@host`.
            _ if !host.contains("://") => format!("{}:{repository}", &host[..host.len() - 1]),
            _ => [host, repository].concat(),
        };
        if RepoUrl::parse(&url).is_none() {
            // The question mark may be part of a password, so the text stays in one piece.
            return Some(Remote {
                url: text.into(),
                is_file: false,
                address: text,
                folder: "",
                parameters: Vec::new(),
                has_other_parameters: false,
            });
        }
        Some(Remote { url, is_file: false, address, folder, parameters, has_other_parameters: !others.is_empty() })
    }

    /// Empty for the repository's default branch.
    pub fn revision(&self) -> &'a str {
        let value_of = |name: &str| self.parameters.iter().find_map(|parameter| parameter.strip_prefix(name));
        value_of("ref=").or(value_of("version=")).unwrap_or_default()
    }

    /// The entry with its credentials masked.
    pub fn shown(&self) -> String {
        let mut parameters = self.parameters.clone();
        if self.has_other_parameters {
            parameters.push("***");
        }
        let address = strip_prefix(self.address, "git::").unwrap_or(self.address);
        let prefix = &self.address[..self.address.len() - address.len()];
        [prefix, &redact(address), &query(&parameters)].concat()
    }

    /// The entry for the same folder and revision of the repository at `mirror`.
    pub fn on(&self, mirror: &str) -> String {
        let is_split_right = split_host(mirror).is_some_and(|(_, path)| split_path(path).1.is_empty());
        let separator = if self.is_file || (self.folder.is_empty() && is_split_right) { "" } else { "//" };
        [&redact(mirror), separator, self.folder, &query(&self.parameters)].concat()
    }
}

fn query(parameters: &[&str]) -> String {
    if parameters.is_empty() { String::new() } else { format!("?{}", parameters.join("&")) }
}

fn strip_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

fn is_web(text: &str) -> bool {
    strip_prefix(text, "https://").or(strip_prefix(text, "http://")).is_some()
}

/// kustomize tries a download first and a clone next. Without a network, only the name tells which would work.
fn names_a_file(host: &str, path: &str) -> bool {
    [".yaml", ".yml", ".json"].iter().any(|ending| path.ends_with(ending))
        || host.ends_with(".githubusercontent.com/")
        || path.contains("/releases/download/")
}

/// All up to the path, separator included, and the path.
fn split_host(text: &str) -> Option<(&str, &str)> {
    if let Some((scheme, rest)) = text.split_once("://") {
        return Some(text.split_at(rest.find('/').map_or(text.len(), |slash| scheme.len() + 3 + slash + 1)));
    }
    let (host, path) = text.split_at(text.find([':', '/'])? + 1);
    let is_github = host[..host.len() - 1].eq_ignore_ascii_case("github.com");
    if is_github || host.contains('@') {
        return Some((host, path));
    }
    // Older versions of kustomize take any host without a scheme.
    let is_marked = path.contains("//") || path.contains(".git");
    let has_host = RepoUrl::parse(text).is_some_and(|url| url.form == Form::Bare);
    (is_marked && has_host).then_some((host, path))
}

/// The repository, and the folder in it. With no mark between them, the repository has two segments.
fn split_path(path: &str) -> (&str, &str) {
    let segment_end = |start: usize| path[start..].find('/').map_or(path.len(), |slash| start + slash);
    let end = (path.find("_git/").map(|mark| segment_end(mark + "_git/".len())))
        .or_else(|| path.find("//"))
        .or_else(|| path.find(".git/").map(|mark| mark + ".git".len()))
        .or_else(|| path.ends_with(".git").then_some(path.len()))
        .unwrap_or_else(|| path.match_indices('/').nth(1).map_or(path.len(), |(slash, _)| slash));
    (&path[..end], path[end..].trim_start_matches('/'))
}

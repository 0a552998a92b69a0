//! Image references, as both the kubelet and CRI-O must be able to read them.
//!
//! Here and in `location`, a pattern such as `['/']` is meant: on short names it is quicker than `'/'`.

use std::borrow::Cow;

pub const DOCKER_HUB: &str = "docker.io";
/// CRI-O's limit, which counts the host too.
const MAX_NAME: usize = 255;
const MAX_TAG: usize = 128;

/// Why a text is no image reference.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum ReferenceError {
    #[error("it is empty")]
    Empty,
    #[error("an image has no scheme such as https://")]
    Scheme,
    #[error("it holds credentials, which belong in a pull secret")]
    Credentials,
    #[error("the host is not a host name with an optional port")]
    Host,
    #[error("a path may hold only lower-case letters and digits, joined by . _ - or /")]
    Path,
    #[error("a tag is 1 to 128 ASCII letters, digits, _ . or -")]
    Tag,
    #[error("a digest is sha256, sha384 or sha512 in lower-case hex, at full length")]
    Digest,
    #[error("64 hex digits are an image ID, not a name")]
    ImageId,
    #[error("the name is longer than 255 characters")]
    TooLong,
    #[error("the kubelet reads its first part as a host, but CRI-O cannot")]
    DisputedHost,
}

/// A valid image reference, in its parts.
#[derive(Debug, Clone, PartialEq)]
pub struct ImageRef<'a> {
    /// Host and path, with Docker Hub's defaults filled in.
    pub name: Cow<'a, str>,
    /// The name as it was written.
    pub written: &'a str,
    /// `:tag`, `@digest`, both or nothing.
    pub suffix: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
    pub names_host: bool,
    host_len: usize,
}

impl<'a> ImageRef<'a> {
    pub fn parse(text: &'a str) -> Result<ImageRef<'a>, ReferenceError> {
        if text.trim().is_empty() {
            return Err(ReferenceError::Empty);
        }
        if text.len() == 64 && is_lower_hex(text) {
            return Err(ReferenceError::ImageId);
        }
        let (rest, digest) = split_at_first(text, b'@').map_or((text, None), |(rest, digest)| (rest, Some(digest)));
        if digest.is_some_and(|after| after.contains('/')) && !rest.contains('/') {
            return Err(ReferenceError::Credentials);
        }
        let (written, tag) = match rest.rsplit_once([':']) {
            Some((_, after)) if after.starts_with("//") => return Err(ReferenceError::Scheme),
            Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
            _ => (rest, None),
        };
        let (host, path) = split_host(written)?;
        if !path.split(['/']).all(is_path_component) {
            return Err(ReferenceError::Path);
        }
        if tag.is_some_and(|tag| !is_tag(tag)) {
            return Err(ReferenceError::Tag);
        }
        if digest.is_some_and(|digest| !is_digest(digest)) {
            return Err(ReferenceError::Digest);
        }
        let (name, host_len): (Cow<'a, str>, usize) = match host {
            Some(host) if host != DOCKER_HUB && host != "index.docker.io" => (written.into(), host.len()),
            _ if path.contains('/') => ([DOCKER_HUB, "/", path].concat().into(), DOCKER_HUB.len()),
            _ => ([DOCKER_HUB, "/library/", path].concat().into(), DOCKER_HUB.len()),
        };
        if name.len() > MAX_NAME {
            return Err(ReferenceError::TooLong);
        }
        let suffix = &text[written.len()..];
        Ok(ImageRef { name, written, suffix, tag, digest, names_host: host.is_some(), host_len })
    }

    /// The place where a registry keeps charts: a host and any path, to which a chart's name is still to be added.
    pub fn parse_repository(text: &'a str) -> Result<ImageRef<'a>, ReferenceError> {
        let (host, path) = text.split_at(text.find('/').unwrap_or(text.len()));
        if !looks_like_host(host) || !is_host(host) {
            return Err(ReferenceError::Host);
        }
        if !path.split('/').skip(1).all(is_path_component) {
            return Err(ReferenceError::Path);
        }
        let host = if host == "index.docker.io" { DOCKER_HUB } else { host };
        // What lies directly below Docker Hub is in its library.
        let path = if host == DOCKER_HUB && path.is_empty() { "/library" } else { path };
        let name: Cow<'a, str> = [host, path].concat().into();
        if name.len() >= MAX_NAME {
            return Err(ReferenceError::TooLong);
        }
        Ok(ImageRef {
            name,
            written: text,
            suffix: "",
            tag: None,
            digest: None,
            names_host: true,
            host_len: host.len(),
        })
    }

    pub fn host(&self) -> &str {
        &self.name[..self.host_len]
    }

    pub fn path(&self) -> &str {
        self.name[self.host_len..].trim_start_matches('/')
    }

    /// Whether the two have the same last segment and the same suffix, as an image and its rewrite usually do.
    pub fn ends_like(&self, other: &ImageRef<'_>) -> bool {
        self.suffix == other.suffix && self.path().rsplit('/').next() == other.path().rsplit('/').next()
    }

    /// What a registry is asked for: the digest beats the tag.
    pub fn version(&self) -> &str {
        self.digest.or(self.tag).unwrap_or("latest")
    }

    /// The full name with `version`, and nothing else.
    pub fn versioned_name(&self) -> String {
        format!("{}{}{}", self.name, if self.digest.is_some() { '@' } else { ':' }, self.version())
    }
}

/// The text less a leading `docker://`, with which skopeo and oc-mirror say that an image is in a registry.
pub fn without_transport(text: &str) -> &str {
    text.strip_prefix("docker://").unwrap_or(text)
}

/// The name, and `:tag`, `@digest`, both or nothing. Like kustomize, it takes any text.
pub fn split_image(text: &str) -> (&str, &str) {
    let path_start = text.find('/').unwrap_or(0);
    text.split_at(text[path_start..].find([':', '@']).map_or(text.len(), |end| path_start + end))
}

/// An Application's entry of `kustomize.images`, `name:tag` or `name=new:tag`: the name that it matches, and the image
/// that this becomes.
pub fn split_pin(entry: &str) -> (&str, &str) {
    entry.split_once('=').unwrap_or((split_image(entry).0, entry))
}

/// As `split_once` for an ASCII character, whose search takes longer to set up than a short name takes to read.
fn split_at_first(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

fn split_host(name: &str) -> Result<(Option<&str>, &str), ReferenceError> {
    match split_at_first(name, b'/') {
        Some((first, _)) if first.starts_with('[') && first.contains(']') => Err(ReferenceError::DisputedHost),
        Some((first, path)) if looks_like_host(first) => {
            if is_host(first) {
                Ok((Some(first), path))
            } else {
                Err(ReferenceError::Host)
            }
        }
        Some((first, _)) if is_host(first) && first.bytes().any(|byte| byte.is_ascii_uppercase()) => {
            Err(ReferenceError::DisputedHost)
        }
        _ => Ok((None, name)),
    }
}

pub fn looks_like_host(segment: &str) -> bool {
    segment == "localhost" || segment.bytes().any(|byte| matches!(byte, b'.' | b':'))
}

pub fn is_host(text: &str) -> bool {
    let (name, port) = split_at_first(text, b':').unwrap_or((text, "0"));
    let is_label = |label: &[u8]| {
        !matches!(label, [] | [b'-', ..] | [.., b'-'])
            && label.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
    };
    name.as_bytes().split(|byte| *byte == b'.').all(is_label)
        && !port.is_empty()
        && port.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_path_component(component: &str) -> bool {
    let is_word = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_separator = |gap: &[u8]| matches!(gap, b"." | b"_" | b"__") || gap.iter().all(|byte| *byte == b'-');
    let bytes = component.as_bytes();
    // Most have only dashes between their words, of which any number will do.
    bytes.first().is_some_and(is_word)
        && bytes.last().is_some_and(is_word)
        && (bytes.iter().all(|byte| is_word(byte) || *byte == b'-') || bytes.split(is_word).all(is_separator))
}

pub fn is_tag(tag: &str) -> bool {
    (1..=MAX_TAG).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-'))
}

pub fn is_digest(digest: &str) -> bool {
    digest.split_once(':').is_some_and(|(algorithm, hex)| {
        matches!((algorithm, hex.len()), ("sha256", 64) | ("sha384", 96) | ("sha512", 128)) && is_lower_hex(hex)
    })
}

fn is_lower_hex(text: &str) -> bool {
    // Without an early exit, it takes many bytes at a time.
    text.bytes().fold(true, |is_hex, byte| is_hex & matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Whether something else is still to fill this value in: `{{ x }}`, `${X}`, `$(params.x)`, `$X` or `<x>`.
pub fn is_unresolved(text: &str) -> bool {
    text.contains('$') || text.contains("{{") || text.contains("{hub") || (text.contains('<') && text.contains('>'))
}

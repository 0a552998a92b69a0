//! Whether one word is a reference, and what to write in its place.

use super::by_name;
use super::field_context::FieldContext;
use crate::engine::decide::keys::{has_word, is_image_key};
use crate::engine::decide::values::{is_catalog_key, is_picture, key_ends_in};
use crate::engine::facts::{DefaultCatalog, Family, identify};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::{Note, Verdict};
use crate::engine::resolve::catalogs::{self, CatalogUse};
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::survey::context::Survey;
use crate::syntax::document::secret_paths::{masked_tokens, masked_webhook};
use crate::syntax::document::text::redact;
use crate::syntax::reference::image::{DOCKER_HUB, ImageRef, without_transport};
use crate::syntax::reference::location::{canonical, host_of};
use crate::syntax::reference::public_registries;
use crate::syntax::reference::repo_url::{Form, RepoUrl};

pub const GIT_HOSTS: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];
const REPOSITORY_KEYS: [&str; 4] = ["repoURL", "repo_url", "repo", "repository"];
/// What follows these is a bucket, or a name at a model hub.
const STORE_SCHEMES: [&str; 14] =
    ["hf", "ngc", "ollama", "s3", "s3a", "s3n", "gs", "gcs", "oss", "az", "abfs", "abfss", "wasb", "wasbs"];
/// What follows these is a host, which may be inside the gap.
const FILE_SERVER_SCHEMES: [&str; 5] = ["ftp", "ftps", "sftp", "hdfs", "webhdfs"];
const DOWNLOAD_ENDINGS: [&str; 16] = [
    ".jar",
    ".tgz",
    ".tar",
    ".gz",
    ".xz",
    ".zip",
    ".sh",
    ".qcow2",
    ".iso",
    ".img",
    ".rpm",
    ".whl",
    ".wasm",
    ".gguf",
    ".onnx",
    ".safetensors",
];
/// An image under a key with one of these words is for the eye.
const PICTURE_WORDS: [&str; 7] = ["background", "banner", "logo", "icon", "cover", "header", "profile"];
/// A URL under a key with one of these words is for a browser.
const LINK_WORDS: [&str; 9] =
    ["logout", "redirect", "callback", "href", "link", "homepage", "docs", "documentation", "runbook"];

pub fn recognise(survey: &Survey<'_>, pointer: &str, word: &str, context: FieldContext<'_>) -> Option<Finding> {
    let found = (catalog(survey, word, context))
        .or_else(|| by_name::download(word, context).map(|verdict| (RefType::Url, verdict, Needs::Reference)))
        .or_else(|| download(survey, word, context))
        .or_else(|| bucket(survey, word, context))
        .or_else(|| oci_artifact(survey, word, context))
        .or_else(|| registry(survey, word, context))
        .or_else(|| image(survey, word, context))
        .or_else(|| unfinished_image(survey, word, context))
        .or_else(|| url(survey, word, context));
    let (kind, mut verdict, needs) = found?;
    if let Some(key) = context.credentials.filter(|_| verdict.to.is_some() && word.contains("://")) {
        verdict.notes.push(Note::beside_credentials(key));
    }
    let Some(masked) = without_secret_path(word, kind, &verdict, context) else {
        return Some(Finding { needs, ..Finding::new(pointer, kind, word, verdict) });
    };
    // Its new value and its message would repeat the path.
    verdict.message = verdict.code().text().into();
    verdict.to = None;
    Some(Finding::new(pointer, RefType::Url, &masked, verdict))
}

fn without_secret_path(word: &str, kind: RefType, verdict: &Verdict, context: FieldContext<'_>) -> Option<String> {
    let url = RepoUrl::parse(word)?;
    // Any URL in a line that runs git has been taken for a repository.
    let is_guess = kind == RefType::Git && context.is_command && url.stem() == url.path && !is_forge(&url);
    if kind != RefType::Url && !is_guess {
        return None;
    }
    let is_file = is_download(&url, context) || key_ends_in(url.path, &[".yaml", ".yml", ".json"]);
    // A URL that a rule maps is a source that the user knows of, however random its name looks.
    let word = redact(word);
    let is_mapped = verdict.to.is_some();
    masked_webhook(&word, is_file).or_else(|| masked_tokens(&word, is_file).filter(|_| !is_mapped))
}

type Recognised = (RefType, Verdict, Needs);

pub fn decide_image(survey: &Survey<'_>, name: &str) -> Verdict {
    let pull = Pull::new(Puller::Client, survey.default_namespace);
    images::decide(survey.snapshot, name, pull).left_alone(Code::OutsideImage)
}

pub fn is_public(image: &ImageRef<'_>) -> bool {
    image.names_host && is_registry(image.host())
}

/// `storage.k8s.io/v1` and `node.k8s.io/gpu` end in a registry's domain, but only a few such hosts are registries.
fn is_registry(host: &str) -> bool {
    let is_shared_domain = [".k8s.io", "redhat.com", "redhat.io"].iter().any(|domain| host.ends_with(domain));
    public_registries::is_shared(&canonical(host)) && (!is_shared_domain || host.starts_with("registry."))
}

fn catalog(survey: &Survey<'_>, word: &str, context: FieldContext<'_>) -> Option<Recognised> {
    if !is_catalog_key(context.key) {
        return None;
    }
    let asked = CatalogUse { upgrade: survey.upgrade, ..CatalogUse::new(Family::CatalogSource, word) };
    let decide = || catalogs::decide(survey.snapshot, asked);
    let verdict = match DefaultCatalog::named(Family::CatalogSource, word) {
        Some(_) => decide().left_alone(Code::OutsideCatalog),
        None if catalogs::outdated(&survey.snapshot.facts, asked).is_some() => {
            decide().rewrite_left_alone(Code::OutsideCatalog)
        }
        None if word.starts_with("cs-") && identify(word, "").0.is_some() => {
            Some(decide()).filter(|verdict| verdict.code() == Code::CatalogMissing)?
        }
        None => return None,
    };
    Some((RefType::Catalog, verdict, Needs::Reference))
}

/// Every word comes here, and a search for `://` takes longer to set up than most take to read.
fn split_scheme(word: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = word.split_once([':'])?;
    Some((scheme, rest.strip_prefix("//")?))
}

fn download(survey: &Survey<'_>, word: &str, context: FieldContext<'_>) -> Option<Recognised> {
    let (scheme, rest) = split_scheme(word).filter(|(_, rest)| !rest.is_empty() && !context.is_upload)?;
    let is_download =
        STORE_SCHEMES.contains(&scheme) || (FILE_SERVER_SCHEMES.contains(&scheme) && is_outside(survey, rest));
    is_download.then(|| (RefType::Url, Verdict::new(Code::Download), Needs::Reference))
}

/// Flux's Buckets and Argo Workflows' artifacts name their storage without a URL.
fn bucket(survey: &Survey<'_>, word: &str, context: FieldContext<'_>) -> Option<Recognised> {
    let is_download = match (context.parent_key, context.key) {
        _ if context.kind != "Bucket" && !context.kind.contains("Workflow") => false,
        ("spec" | "s3" | "oss" | "azure", "endpoint") => is_outside(survey, word.rsplit("://").next()?),
        (parent, key) => (parent, key) == ("gcs", "bucket"),
    };
    (is_download && !context.is_upload).then(|| (RefType::Url, Verdict::new(Code::Download), Needs::Reference))
}

/// For a host, and any path.
fn is_outside(survey: &Survey<'_>, location: &str) -> bool {
    let url = format!("https://{}", host_of(location));
    repositories::decide(survey.snapshot, &url, Content::Unknown).outcome() != Outcome::Unchanged
}

/// After `oci://`, or one of KServe's variants such as `oci+fetch://`.
fn oci_artifact(survey: &Survey<'_>, word: &str, context: FieldContext<'_>) -> Option<Recognised> {
    let (scheme, name) = split_scheme(word).filter(|(scheme, _)| *scheme == "oci" || scheme.starts_with("oci+"))?;
    let prefix = format!("{scheme}://");
    let plain = format!("oci://{name}");
    let url = RepoUrl::parse(&plain)?;
    let is_versioned = url.path.contains([':', '@']);
    let content = if is_versioned { Content::Git } else { Content::AnyChart };
    let verdict = repositories::decide(survey.snapshot, &plain, content);
    let verdict = verdict.spelled(|to| to.replacen("oci://", &prefix, 1));
    let is_chart = !is_versioned || has_word(context.key, &["chart"]) || context.holds == Some(RefType::Chart);
    let kind = if is_chart { RefType::Chart } else { RefType::Image };
    let needs = if is_versioned { Needs::ImageAfter(prefix) } else { Needs::Unknown };
    Some((kind, verdict.left_alone(kind.outside_code()), needs))
}

/// A place in a registry, to which something else adds the name of a chart or an image.
fn registry(survey: &Survey<'_>, word: &str, context: FieldContext<'_>) -> Option<Recognised> {
    let is_for_images = key_ends_in(context.key, &["imageRegistry", "image_registry"])
        || (key_ends_in(context.key, &["imageRepository"]) && !word.contains('/'));
    let is_place =
        is_for_images || key_ends_in(context.key, &["repoURL", "repo_url", "registry"]) || context.key == "hub";
    let is_certain = word.contains('/') || context.is_helm || is_for_images;
    if !is_place || !is_certain || !is_registry(ImageRef::parse_repository(word).ok()?.host()) {
        return None;
    }
    let mut verdict = repositories::decide(survey.snapshot, word, Content::AnyChart).left_alone(Code::OutsideUrl);
    // `nginx` and `bitnami/redis` land at different depths of the mirror.
    if word == DOCKER_HUB
        && let Some(to) = verdict.to.take()
    {
        let root = to.trim_end_matches("/library");
        let message = format!("the webhook does not change this field; write {root}, or {to} for official images");
        verdict = verdict.with_message(message);
    }
    Some((RefType::Url, verdict, Needs::Reference))
}

fn image(survey: &Survey<'_>, word: &str, context: FieldContext<'_>) -> Option<Recognised> {
    let name = without_transport(word);
    let is_named = is_image_key(context.key)
        || context.key.contains("IMAGE")
        || (is_image_key(context.parent_key) && matches!(context.key, "repository" | "ref" | "name" | "reference"));
    if !is_named && context.holds.is_none() && !name.contains('/') {
        return None;
    }
    let image = ImageRef::parse(name).ok().filter(|image| !is_picture(image.path()))?;
    let is_tagged_path = image.tag.is_some() && image.written.contains('/');
    let is_image = context.holds == Some(RefType::Image)
        || name != word
        || (image.names_host && (is_named || image.digest.is_some()))
        || (is_public(&image) && (image.tag.is_some() || image.path().contains('/') || context.is_helm))
        || (is_named && !image.suffix.is_empty() && image.written.contains(|c: char| c.is_ascii_lowercase()))
        || (key_ends_in(context.key, &["image"])
            && !has_word(context.key, &PICTURE_WORDS)
            && image.written.contains('/'))
        || (is_tagged_path && (is_image_key(context.parent_key) || has_word(context.key, &["image", "bundle"])));
    if !is_image {
        return None;
    }
    let mut verdict = decide_image(survey, name).spelled(|to| [&word[..word.len() - name.len()], &to].concat());
    if context.kind == "CatalogSource" && verdict.code() == Code::OutsideImage {
        verdict = verdict.with_message("write the mirrored name here, or set catalogs.rewriteImages".into());
    }
    // `repository: quay.io/team` parses as an image, but names none that could be mirrored.
    let is_location = image.suffix.is_empty() && key_ends_in(context.key, &["url", "repo", "repository", "registry"]);
    let kind = if is_location && name == word && context.holds.is_none() { RefType::Url } else { RefType::Image };
    // Only to a container runtime does a name alone mean `latest`. Any other reader may take its tag from elsewhere.
    let has_tag = !image.suffix.is_empty() || context.holds == Some(RefType::Image) || kind == RefType::Url;
    // Flux lists the tags of this one.
    Some((kind, verdict, if has_tag && context.kind != "ImageRepository" { Needs::Reference } else { Needs::Unknown }))
}

/// An image of a public registry whose tag, or the end of whose name, is a placeholder.
fn unfinished_image(survey: &Survey<'_>, word: &str, context: FieldContext<'_>) -> Option<Recognised> {
    let name = without_transport(word);
    let is_image = is_image_key(context.key) || context.holds == Some(RefType::Image);
    let verdict =
        images::decide_unfinished(survey.snapshot, name).filter(|_| is_image || is_registry(host_of(name)))?;
    Some((RefType::Image, verdict.spelled(|to| [&word[..word.len() - name.len()], &to].concat()), Needs::Unknown))
}

fn url(survey: &Survey<'_>, word: &str, context: FieldContext<'_>) -> Option<Recognised> {
    // Terraform and pip say with a prefix that a URL is Git's.
    let text = word.strip_prefix("git::").or(word.strip_prefix("git+").filter(|rest| rest.starts_with("http")));
    let (prefix, text) = text.map_or(("", word), |text| (&word[..word.len() - text.len()], text));
    if !text.contains(':') || has_word(context.key, &LINK_WORDS) && context.holds.is_none() {
        return None;
    }
    let url = RepoUrl::parse(text).filter(|url| url.form == Form::Remote)?;
    let is_git = url.stem() != url.path
        || !prefix.is_empty()
        || !text.starts_with("http")
        || is_forge(&url)
        || (has_word(context.key, &["git"]) && !url.path.is_empty());
    let kind = match context.holds {
        Some(RefType::Image) => RefType::Url,
        Some(kind) => kind,
        None if is_git && !context.is_helm => RefType::Git,
        None if context.is_helm || (context.is_command && url.host.contains('.')) => RefType::Url,
        None if key_ends_in(context.key, &REPOSITORY_KEYS) || is_download(&url, context) => RefType::Url,
        None => return None,
    };
    let verdict = repositories::decide(survey.snapshot, text, Content::Unknown).left_alone(Code::OutsideUrl);
    let verdict = fitted_to_field(verdict, text, &url, context).spelled(|to| [prefix, &to].concat());
    Some((kind, verdict, Needs::Reference))
}

/// Keeps a new URL only if it works in place of the old one.
fn fitted_to_field(mut verdict: Verdict, text: &str, url: &RepoUrl<'_>, context: FieldContext<'_>) -> Verdict {
    let Some(to) = verdict.to.take() else { return verdict };
    let is_registry = RepoUrl::parse(&to).is_some_and(|to| to.form != Form::Remote);
    // Argo CD, whose key this is, takes a bare host for a registry.
    let obstacle = if is_registry && !key_ends_in(context.key, &["repoURL"]) {
        "which is an OCI registry, and may need another spelling or other fields here"
    } else if !url.query.is_empty() {
        "to which you have to add its query, unless that is a credential for the old host"
    } else {
        // To a web server, a folder's final slash matters.
        let slash = if text.ends_with('/') && !is_registry { "/" } else { "" };
        verdict.to = Some(to + slash);
        return verdict;
    };
    verdict.with_message(format!("the webhook does not change this URL; its mirror is {to}, {obstacle}"))
}

/// The front page of a repository. GitLab nests groups, and puts `/-/` before any other page.
fn is_forge(url: &RepoUrl<'_>) -> bool {
    let depth = url.path.matches('/').count();
    GIT_HOSTS.contains(&url.host.as_str())
        && (depth == 1 || (depth > 1 && url.host == "gitlab.com" && !url.path.contains("/-/")))
}

fn is_download(url: &RepoUrl<'_>, context: FieldContext<'_>) -> bool {
    url.host.ends_with(".githubusercontent.com")
        || url.path.contains("/releases/download/")
        || url.path.ends_with("/download")
        || key_ends_in(url.path, &DOWNLOAD_ENDINGS)
        || key_ends_in(context.key, &["storageUri", "downloadUrl", "download_url"])
}

//! Downloads that are asked for by a name and no address: packages, models, and tasks from a hub.

use super::field_context::FieldContext;
use crate::engine::decide::keys::{has_word, is_image_key};
use crate::engine::model::codes::Code;
use crate::engine::model::verdict::Verdict;
use crate::syntax::reference::image::looks_like_host;

/// Programs, and the verbs with which they fetch from a public server unless they are set up otherwise.
const INSTALLERS: [(&[&str], &[&str]); 9] = [
    (&["pip", "pip3", "pipx", "gem", "cargo", "ansible-galaxy", "conda", "mamba", "micromamba"], &["install"]),
    (&["apt", "apt-get", "dnf", "microdnf", "yum", "zypper"], &["install", "update", "upgrade"]),
    (&["apk"], &["add", "update", "upgrade"]),
    (&["npm", "pnpm", "yarn"], &["install", "i", "ci", "add"]),
    (&["uv", "poetry"], &["add", "sync", "install"]),
    (&["go"], &["install", "get", "download"]),
    (&["huggingface-cli", "hf"], &["download"]),
    (&["ollama"], &["pull", "run"]),
    (&["grafana-cli"], &["install"]),
];
/// With one of these, the command fetches nothing, or from an address that is judged by itself.
const OWN_SOURCE_FLAGS: [&str; 6] =
    ["--no-index", "--offline", "--no-network", "--index-url", "--registry", "--repository"];
const TASKS_ANNOTATION: &str = "pipelinesascode.tekton.dev/";
/// These annotations tell of an image, and start none.
const DESCRIBING_DOMAINS: [&str; 5] =
    ["openshift.io", "operatorframework.io", "opencontainers.org", "argoproj.io", "artifacthub.io"];

/// For the words of one command: its program and verb, such as `pip install`, if it is such a download.
pub fn installation(words: &[&str]) -> Option<String> {
    let names_source = |word: &&str| OWN_SOURCE_FLAGS.iter().any(|flag| word.split('=').next() == Some(flag));
    let mut operands = words.iter().filter(|word| !word.starts_with('-'));
    let (program, verbs) = operands.find_map(|word| {
        let program = word.rsplit('/').next()?;
        INSTALLERS.iter().find(|(programs, _)| programs.contains(&program)).map(|(_, verbs)| (program, verbs))
    })?;
    // One word may stand between, as in `ansible-galaxy collection install`.
    let verb = operands.take(2).find(|word| verbs.contains(word))?;
    (!words.iter().any(names_source)).then(|| format!("{program} {verb}"))
}

pub fn of_installation() -> Verdict {
    let message =
        "it downloads from a public server; put that into the image, or point the program at a server inside the gap";
    Verdict::new(Code::Download).with_message(message.into())
}

/// For a model such as `acme/chat-1b`, or a task that Pipelines as Code takes from its hub.
pub fn download(word: &str, context: FieldContext<'_>) -> Option<Verdict> {
    let is_name = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    if names_tasks(context.parent_key) {
        let is_in_repository = word.ends_with(".yaml") || word.ends_with(".yml");
        let is_fetched = word.contains("://") && !word.starts_with("http") || !is_in_repository && !word.contains('/');
        return is_fetched.then(|| Verdict::new(Code::Download));
    }
    let (owner, name) = word.split_once('/')?;
    let is_model_key =
        has_word(context.key, &["model"]) && !has_word(context.key, &["path", "dir", "file", "image", "served"]);
    (is_model_key && is_name(owner) && is_name(name) && !looks_like_host(owner)).then(|| Verdict::new(Code::Download))
}

/// Such as `pipelinesascode.tekton.dev/task-1`.
pub fn names_tasks(annotation: &str) -> bool {
    let name = annotation.strip_prefix(TASKS_ANNOTATION).unwrap_or_default();
    matches!(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'), "task" | "pipeline")
}

/// Whether an injector or a controller fetches what this annotation names, as with `sidecar.istio.io/proxyImage`.
pub fn is_fetched_annotation(key: &str) -> bool {
    let Some((domain, name)) = key.split_once('/') else { return false };
    let is_description = DESCRIBING_DOMAINS.iter().any(|describing| domain.ends_with(describing));
    domain == "hypershift.openshift.io" || names_tasks(key) || (is_image_key(name) && !is_description)
}

//! URLs whose path is their password, such as a chat's webhook. Nothing marks those, so they are told by their looks.

use super::text::MASK;

/// In a host's name, or as a segment of the path.
const HOOK_WORDS: [&str; 5] = ["hook", "hooks", "webhook", "webhooks", "incomingwebhook"];
const HOOK_HOSTS: [&str; 7] = [
    "api.telegram.org",
    "cronitor.link",
    "hc-ping.com",
    "maker.ifttt.com",
    "nosnch.in",
    "ntfy.sh",
    "events.pagerduty.com",
];
const SHORTEST_TOKEN: usize = 16;

/// Splits after the host.
fn split(url: &str) -> Option<(&str, &str)> {
    let host = url.find("://").filter(|end| url[..*end].ends_with("http") || url[..*end].ends_with("https"))? + 3;
    Some(url.split_at(host + url[host..].find('/')?))
}

/// With its whole path masked, if it is a webhook's. A file in a folder `hooks` is none.
pub fn masked_webhook(url: &str, is_file: bool) -> Option<String> {
    let (server, path) = split(url).filter(|(_, path)| *path != "/")?;
    let host = server.rsplit(['/', '@']).next()?.split(':').next()?.to_ascii_lowercase();
    let is_hook_word = |word: &str| HOOK_WORDS.iter().any(|hook| word.eq_ignore_ascii_case(hook));
    let folders = path.rsplit_once('/')?.0;
    let is_hook = HOOK_HOSTS.contains(&host.as_str())
        || (!is_file && (host.split('.').any(is_hook_word) || folders.split('/').any(is_hook_word)));
    is_hook.then(|| format!("{server}/{MASK}"))
}

/// With each segment masked that looks random, if it has one. In a file's path, a commit or a checksum is no secret.
pub fn masked_tokens(url: &str, is_file: bool) -> Option<String> {
    let (server, path) = split(url)?;
    let (path, query) = path.split_at(path.find(['?', '#']).unwrap_or(path.len()));
    let is_hash = |word: &str| matches!(word.len(), 40 | 64) && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_random = |word: &str| {
        let is_mixed = word.contains(|c: char| c.is_ascii_digit()) && word.contains(|c: char| c.is_ascii_alphabetic());
        word.len() >= SHORTEST_TOKEN && is_mixed && !(is_file && is_hash(word))
    };
    let is_token = |segment: &str| {
        let is_uuid = segment.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
        is_uuid || segment.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
    };
    let segments = Vec::from_iter(path.split('/').map(|segment| if is_token(segment) { MASK } else { segment }));
    Some(segments.join("/")).filter(|masked| masked != path).map(|masked| [server, &masked, query].concat())
}

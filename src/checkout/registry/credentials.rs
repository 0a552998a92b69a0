//! The auth files that podman, docker and oc-mirror share.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::header::HeaderValue;
use serde_json::Value;

use crate::syntax::document::encoding;
use crate::syntax::reference::location::{PrefixMap, canonical};

/// Logins, by the registry or repository that they are for.
#[derive(Clone, Default)]
pub struct Logins {
    /// One for each file. The first that knows a name wins.
    files: Vec<PrefixMap<Login>>,
}

/// A user name and its password or token.
#[derive(Clone, Default)]
pub struct Login {
    pub basic: Option<HeaderValue>,
    /// An OAuth refresh token, which takes the password's place at a token service.
    pub identity_token: Option<String>,
}

impl Logins {
    /// That file alone, or else the usual ones.
    pub fn load(explicit: Option<&Path>) -> Result<Logins> {
        match explicit {
            Some(path) => Ok(Logins { files: vec![read(path)?] }),
            None => Logins::load_before_usual(&[]),
        }
    }

    pub fn load_before_usual(first: &[PathBuf]) -> Result<Logins> {
        let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let below = |name: &str, rest: &str| variable(name).map(|folder| folder.join(rest));
        let usual = [
            variable("REGISTRY_AUTH_FILE"),
            below("XDG_RUNTIME_DIR", "containers/auth.json")
                .or(Some(format!("/run/containers/{}/auth.json", rustix::process::getuid().as_raw()).into())),
            below("XDG_CONFIG_HOME", "containers/auth.json").or(below("HOME", ".config/containers/auth.json")),
            below("DOCKER_CONFIG", "config.json").or(below("HOME", ".docker/config.json")),
        ];
        let paths = first.iter().chain(usual.iter().flatten().filter(|path| path.exists()));
        Ok(Logins { files: paths.map(|path| read(path)).collect::<Result<_>>()? })
    }

    pub fn for_name(&self, name: &str) -> Option<&Login> {
        let name = canonical(name);
        self.files.iter().find_map(|file| file.longest(&name)).map(|(login, _)| login)
    }
}

fn read(path: &Path) -> Result<PrefixMap<Login>> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).with_context(|| format!("{name}: cannot read this auth file"))?;
    let (text, _) = encoding::decode(bytes).map_err(|problem| anyhow!(problem.in_file(&name)))?;
    // `touch` is a common way to quiet docker.
    let file: Value = serde_json::from_str(if text.trim().is_empty() { "{}" } else { &text })
        .map_err(|error| anyhow!("{name}:{}: this auth file is not JSON; log in again to rewrite it", error.line()))?;
    let mut all = PrefixMap::default();
    for (key, entry) in file["auths"].as_object().into_iter().flatten() {
        let pair = entry["username"].as_str().zip(entry["password"].as_str());
        let spelled_out = pair.map(|(user, password)| STANDARD.encode(format!("{user}:{password}")));
        let encoded = entry["auth"].as_str().filter(|auth| !auth.is_empty()).map(str::to_owned).or(spelled_out);
        let basic = encoded.and_then(|encoded| header("Basic", &encoded));
        let identity_token = entry["identitytoken"].as_str().filter(|token| !token.is_empty()).map(str::to_owned);
        if basic.is_some() || identity_token.is_some() {
            all.insert(&canonical(&scope_of(key)), Login { basic, identity_token });
        }
    }
    Ok(all)
}

/// A key with a scheme is Docker's older form, in which the path means nothing.
fn scope_of(key: &str) -> String {
    let scope = key.split_once("://").map_or(key, |(_, rest)| rest.split('/').next().unwrap_or_default());
    scope.trim_end_matches('/').replace("index.docker.io", "docker.io")
}

pub fn header(scheme: &str, secret: &str) -> Option<HeaderValue> {
    let mut header = HeaderValue::from_str(&format!("{scheme} {}", secret.trim())).ok()?;
    header.set_sensitive(true);
    Some(header)
}

//! Reads the JSON that a registry answers, up to a limit.

use reqwest::Response;
use serde_json::Value;

use super::problem::RegistryProblem;

/// What registries allow a manifest, and far more than a page of tags takes.
const MAX_ANSWER_BYTES: usize = 4 << 20;

pub async fn json_of(mut response: Response) -> Result<Value, RegistryProblem> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_ANSWER_BYTES {
            return Err(RegistryProblem::NoRegistry);
        }
    }
    serde_json::from_slice(&body).map_err(|_| RegistryProblem::NoRegistry)
}

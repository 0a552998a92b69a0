//! The AdmissionReview that is sent back.

use base64::Engine;
use json_patch::Patch;
use serde::Serialize;
use serde_json::value::RawValue;

/// Room for the patch or the answer for a usual Pod, so that neither is copied as it grows.
const USUAL_BYTES: usize = 2048;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AnsweredReview<'a> {
    api_version: &'a str,
    kind: &'static str,
    response: AdmissionResponse<'a>,
}

/// The `response` of that review.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AdmissionResponse<'a> {
    pub uid: &'a str,
    pub allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<ResponseStatus<'a>>,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    pub warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit_annotations: Option<AuditAnnotations<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch_type: Option<&'static str>,
    /// The patch's JSON, in base64. That needs no escapes, and serde_json would test each byte of a `String` for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Box<RawValue>>,
}

/// Why an object is rejected.
#[derive(Serialize)]
pub struct ResponseStatus<'a> {
    pub code: u16,
    pub reason: &'static str,
    pub message: &'a str,
}

/// What goes into the API server's audit log.
#[derive(Serialize)]
pub struct AuditAnnotations<'a> {
    pub action: &'static str,
    pub detail: &'a str,
}

impl AdmissionResponse<'_> {
    pub fn set_patch(&mut self, patch: Patch) {
        let json = to_json(&patch);
        // A patch can be megabytes long, so no more than two forms of it are held at once.
        drop(patch);
        self.patch_type = Some("JSONPatch");
        let encoded = base64_engine().encode(json);
        self.patch = Some(RawValue::from_string(["\"", &encoded, "\""].concat()).expect("base64 in quotes is JSON"));
    }

    /// The JSON of an AdmissionReview with this response.
    pub fn into_review(self, api_version: &str) -> Vec<u8> {
        to_json(&AnsweredReview { api_version, kind: "AdmissionReview", response: self })
    }
}

#[cfg(target_arch = "x86_64")]
fn base64_engine() -> &'static impl Engine {
    use std::sync::LazyLock;

    use base64::engine::{Simd, general_purpose};

    static ENGINE: LazyLock<Simd> = LazyLock::new(|| Simd::standard(general_purpose::PAD));
    &*ENGINE
}

/// The library has no `Simd` for Power or Z, on which OpenShift runs too.
#[cfg(not(target_arch = "x86_64"))]
fn base64_engine() -> &'static impl Engine {
    &base64::engine::general_purpose::STANDARD
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::with_capacity(USUAL_BYTES);
    serde_json::to_writer(&mut json, value).expect("every key is a string");
    json
}

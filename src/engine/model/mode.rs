//! Whether mirrorgate acts or only reports, and the labels that say so.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// On a namespace: `enforce`, `audit` or `off`. On any other object: `off`.
pub const MODE_LABEL: &str = "mirrorgate.io/mode";
/// OpenShift starts the namespaces of levels 0 and 1 before any webhook.
pub const RUN_LEVEL_LABEL: &str = "openshift.io/run-level";
/// The webhook answers an object with this annotation by a warning that names its mode there.
pub const PROBE: &str = "mirrorgate.io/probe";
pub const PROBE_ANSWER: &str = "mirrorgate: the probe reached the webhook, whose mode here is ";
/// A second warning, which ends in the fingerprint of the replica's configuration.
pub const PROBE_CONFIG: &str = "mirrorgate: its configuration has the fingerprint ";

/// Whether to patch and reject, or only to report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Enforce,
    Audit,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Mode::Enforce => "enforce",
            Mode::Audit => "audit",
        }
    }

    pub fn parse(name: &str) -> Option<Mode> {
        [Mode::Enforce, Mode::Audit].into_iter().find(|mode| mode.name() == name)
    }
}

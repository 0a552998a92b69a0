//! How things are written: JSON and YAML, image names and URLs. Knows nothing of Kubernetes.

pub mod document;
pub mod reference;

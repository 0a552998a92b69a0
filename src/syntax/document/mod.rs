//! JSON and YAML documents as one borrowed tree, and edits to them. Knows nothing of Kubernetes.

mod budget;
pub mod commented;
pub mod diff;
mod edit;
pub mod encoding;
pub mod fingerprint;
pub mod hash;
mod lengths;
mod lenient;
mod node;
mod pointer;
mod scan;
pub mod secret_paths;
mod shape;
mod shifts;
pub mod splice;
pub mod template;
pub mod text;
pub mod yaml;
pub mod yaml_1_1;

pub use budget::{Budget, OverBudget};
pub use edit::{Edit, patched};
pub use lenient::{Lenient, list_at, list_in, map_in};
pub use node::{Field, NULL, Node};
pub use pointer::{child_pointer, pointer_segments};
pub use scan::scan;
pub use shape::{Bounded, Shape};
pub use shifts::Shifts;

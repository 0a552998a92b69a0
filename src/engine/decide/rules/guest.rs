//! CRI-O hands a guest the name under which the node last pulled its image. So the node has to pull the new name.

use std::collections::HashMap;

use crate::syntax::document::{Edit, Node};

const POLICY: &str = "imagePullPolicy";
const ALWAYS: &str = "Always";

pub fn policies_by_name<'n>(containers: &'n [Node<'_>]) -> HashMap<&'n str, &'n str> {
    containers.iter().map(|container| (container["name"].text(), container[POLICY].text())).collect()
}

/// The edit that goes with a rewrite of the image at `pointer`.
///
/// The API server refuses to change a stored policy. So an update gets `Always` only if the container has that already.
pub fn pull_always(pointer: &str, sent: &str, stored: Option<&str>) -> Option<Edit> {
    let is_wanted = !matches!(sent, ALWAYS | "Never") && stored.is_none_or(|stored| stored == ALWAYS);
    let container = pointer.strip_suffix("image").filter(|_| is_wanted)?;
    Some(Edit::add([container, POLICY].concat(), ALWAYS).grouped_with(pointer))
}

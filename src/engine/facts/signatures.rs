//! ClusterImagePolicies and ImagePolicies, as a node applies them.

use std::collections::HashMap;
use std::sync::Arc;

use crate::syntax::document::Node;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::location::{host_of, is_under, without_port};

/// What is kept of a policy: which name a signature has to carry.
#[derive(Debug, Clone, PartialEq)]
pub struct SignaturePolicy {
    /// Kind and name, for messages.
    pub title: String,
    identity: SignedIdentity,
}

/// Which repository a signature has to name.
#[derive(Debug, Clone, PartialEq)]
enum SignedIdentity {
    /// The one that is pulled.
    Same,
    Exact(String),
    Remapped {
        prefix: String,
        signed_prefix: String,
    },
}

impl SignaturePolicy {
    pub fn read(title: String, spec: &Node<'_>) -> SignaturePolicy {
        let signed = &spec["policy"]["signedIdentity"];
        let text = |pointer| signed.at(pointer).text().to_owned();
        let identity = match signed["matchPolicy"].text() {
            "ExactRepository" => SignedIdentity::Exact(text("/exactRepository/repository")),
            "RemapIdentity" => SignedIdentity::Remapped {
                prefix: text("/remapIdentity/prefix"),
                signed_prefix: text("/remapIdentity/signedPrefix"),
            },
            _ => SignedIdentity::Same,
        };
        SignaturePolicy { title, identity }
    }

    pub fn bytes(&self) -> usize {
        self.title.len()
            + match &self.identity {
                SignedIdentity::Same => 0,
                SignedIdentity::Exact(repository) => repository.len(),
                SignedIdentity::Remapped { prefix, signed_prefix } => prefix.len() + signed_prefix.len(),
            }
    }

    /// The repository that a signature has to name, for an image that is pulled from `repository`.
    pub fn demands(&self, repository: &str) -> String {
        match &self.identity {
            SignedIdentity::Exact(exact) => exact.clone(),
            SignedIdentity::Remapped { prefix, signed_prefix } if is_under(repository, prefix) => {
                [signed_prefix, &repository[prefix.len()..]].concat()
            }
            _ => repository.into(),
        }
    }
}

const MAX_POLICIES_OF_SCOPE: usize = 8;

/// By namespace, then scope. The namespace "" is the whole cluster.
#[derive(Debug, Default)]
pub struct SignaturePolicies(HashMap<String, HashMap<String, Vec<Arc<SignaturePolicy>>>>);

impl SignaturePolicies {
    pub fn insert(&mut self, namespace: &str, scope: &str, policy: Arc<SignaturePolicy>) {
        let policies = self.0.entry(namespace.into()).or_default().entry(scope.into()).or_default();
        // Policies that demand so many different identities accept no image anyway.
        if policies.len() < MAX_POLICIES_OF_SCOPE && policies.iter().all(|known| known.identity != policy.identity) {
            policies.push(policy);
        }
    }

    pub fn has_any_of_a_namespace(&self) -> bool {
        self.0.keys().any(|namespace| !namespace.is_empty())
    }

    /// The policies of the narrowest scope, all of which have to accept the image. The cluster's beat a namespace's.
    pub fn applying_to(&self, image: &ImageRef<'_>, namespace: &str) -> &[Arc<SignaturePolicy>] {
        let mut levels = ["", namespace].into_iter().filter_map(|namespace| self.0.get(namespace));
        let narrowest = levels.find_map(|by_scope| scopes_of(image).iter().find_map(|scope| by_scope.get(scope)));
        narrowest.map_or(&[], Vec::as_slice)
    }
}

/// Narrowest first, as in containers/image's docker/policyconfiguration. Only a wildcard ignores the port.
fn scopes_of(image: &ImageRef<'_>) -> Vec<String> {
    let name = &*image.name;
    let parents = name.rmatch_indices('/').map(|(slash, _)| name[..slash].to_owned());
    let host = without_port(host_of(name));
    let wildcards = host.match_indices('.').map(|(dot, _)| format!("*{}", &host[dot..]));
    [image.versioned_name(), name.to_owned()].into_iter().chain(parents).chain(wildcards).collect()
}

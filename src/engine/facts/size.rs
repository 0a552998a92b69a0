//! How much memory a record takes, and how much one may.

use super::{MARKETPLACE, Record};

/// The limit for an object that a tenant can write. An AppProject with a thousand repositories fits.
const MAX_TENANT_BYTES: usize = 256 * 1024;
/// For one that serves the whole cluster. A mirror set with the most entries that etcd stores fits.
const MAX_SHARED_BYTES: usize = 8 << 20;
/// A record, its key, and its place in a snapshot.
const RECORD: usize = 384;
/// A string, however short.
const TEXT: usize = 56;
/// An entry of a mirror set, or a scope of a policy, in the table that is built from it.
const TABLE_ENTRY: usize = 512;

/// Whether what is in this namespace serves all others, so that only an administrator can write it. On OpenShift a
/// tenant could create `olm`, so that one does not count.
pub fn is_shared(namespace: &str) -> bool {
    namespace.is_empty() || namespace == MARKETPLACE
}

fn bytes_of<'t>(texts: impl IntoIterator<Item = &'t String>) -> usize {
    texts.into_iter().map(|text| TEXT + text.len()).sum()
}

impl Record {
    pub(super) fn is_too_large(&self, namespace: &str) -> bool {
        self.bytes() > if is_shared(namespace) { MAX_SHARED_BYTES } else { MAX_TENANT_BYTES }
    }

    /// An estimate.
    pub fn bytes(&self) -> usize {
        let of_parts = match self {
            Record::Catalog(catalog) => {
                2 * bytes_of([&catalog.namespace, &catalog.name, &catalog.image].into_iter().chain(&catalog.state))
            }
            Record::Hub(hub) => 2 * bytes_of(hub.disabled.keys()),
            Record::Version(_) => 0,
            Record::MirrorSet(entries) => {
                let texts = entries.iter().flat_map(|entry| entry.mirrors.iter().chain([&entry.source]));
                TABLE_ENTRY * entries.len() + 2 * bytes_of(texts)
            }
            Record::Namespace(name, _) | Record::LeftOut { namespace: name, .. } => name.len(),
            Record::Project(project) => bytes_of(project.texts()),
            Record::SignaturePolicy { scopes, policy, .. } => {
                TABLE_ENTRY * scopes.len() + 2 * bytes_of(scopes) + policy.bytes()
            }
            Record::ImageConfig(config) => {
                2 * bytes_of(config.search_registries.iter().chain(&config.internal_hosts).chain(&config.blocked))
            }
            Record::Verifications { all, .. } => all.iter().map(|it| RECORD + bytes_of(it.texts())).sum(),
            Record::Package(package) => {
                let channels = package.channels.iter();
                let texts = channels.flat_map(|channel| {
                    channel.versions.iter().chain([&channel.name, &channel.head, &channel.skip_range])
                });
                bytes_of(texts.chain([&package.catalog.0, &package.catalog.1, &package.name, &package.default_channel]))
            }
            Record::Pattern { name, cluster_group } => 2 * bytes_of([name, cluster_group]),
        };
        RECORD + of_parts
    }
}

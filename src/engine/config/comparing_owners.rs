//! Operators that compare a running Pod's image with the one that they want. A rewrite never lets them settle.
//!
//! Each row was read in the source that its comment names. docs/rules.md lists the operators that were read and
//! do not compare.

use std::sync::LazyLock;

use crate::engine::model::object::is_in_group;
use crate::syntax::document::Node;

/// Which of a Pod's images have to keep their names.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Compared {
    All,
    /// That of this container, wherever in the Pod it is used.
    ImageOf(&'static str),
}

/// One such operator.
struct ComparingOperator {
    /// The API group of a resource of its that lists containers, if it has one.
    group: Option<&'static str>,
    /// `key` or `key=value`. A Pod has to carry all of them.
    labels: &'static [&'static str],
    compared: Compared,
}

const fn all_images(labels: &'static [&'static str]) -> ComparingOperator {
    ComparingOperator { group: None, labels, compared: Compared::All }
}

const fn of_group(group: &'static str, labels: &'static [&'static str]) -> ComparingOperator {
    ComparingOperator { group: Some(group), ..all_images(labels) }
}

const BUILT_IN: &[ComparingOperator] = &[
    // operator-framework/operator-lifecycle-manager@992bb09, reconciler/grpc.go, correctImages: replaces a catalog's
    // Pod for ever. The second label is that of the Pod that polls for a newer index.
    all_images(&["olm.catalogSource"]),
    all_images(&["catalogsource.operators.coreos.com/update"]),
    // kubevirt/kubevirt@d923fdb, workload-updater.go, isOutdated: migrates or evicts the VM for ever. Nothing compares
    // a containerDisk.
    ComparingOperator { group: None, labels: &["kubevirt.io=virt-launcher"], compared: Compared::ImageOf("compute") },
    // cloudnative-pg/cloudnative-pg@a95a534, cluster_upgrade.go, checkPodImageIsOutdated: rolls the cluster for ever.
    of_group("postgresql.cnpg.io", &["cnpg.io/cluster"]),
    // zalando/postgres-operator@a7aaad0, pkg/cluster/sync.go, syncStatefulSet: recreates the Pods on every sync.
    of_group("acid.zalan.do", &["application=spilo"]),
    // aerospike/aerospike-kubernetes-operator@82b77c4, statefulset.go, allContainersAreOnDesiredImages: the upgrade
    // of a rack never ends.
    of_group("asdb.aerospike.com", &["app=aerospike-cluster"]),
    // konpyutaika/nifikop@b7fab3d, pkg/resources/nifi/nifi.go, reconcileNifiPod: deletes the Pod for ever.
    of_group("nifi.konpyutaika.com", &["nifi_cr"]),
    // banzaicloud/koperator@9b59b31, pkg/resources/kafka/kafka.go, handleRollingUpgrade: deletes brokers for ever.
    of_group("kafka.banzaicloud.io", &["kafka_cr", "brokerId"]),
    // percona/percona-server-mongodb-operator@b15af50, backup.go, isPodUpToDate: backups are never set up.
    of_group(
        "psmdb.percona.com",
        &["app.kubernetes.io/managed-by=percona-server-mongodb-operator", "app.kubernetes.io/replset"],
    ),
    // FoundationDB/fdb-kubernetes-operator@95ecac2, controllers/update_status.go: reports IncorrectSidecarImage, so
    // the cluster is never reconciled.
    of_group("apps.foundationdb.org", &["foundationdb.org/fdb-process-group-id"]),
    // cockroachdb/cockroach-operator@f019f0e, update_cockroach_version_common.go: an upgrade times out on its first Pod.
    of_group("crdb.cockroachlabs.com", &["app.kubernetes.io/name=cockroachdb", "app.kubernetes.io/component=database"]),
    // longhorn/longhorn-manager@5ddaa36, upgrade/upgrade.go, isOldManagerPod: a manager waits for itself, then fails.
    all_images(&["app=longhorn-manager"]),
    // The same, backing_image_data_source_controller.go: the Pod never counts as ready.
    all_images(&["longhorn.io/component=backing-image-data-source"]),
    // apecloud/kubeblocks@30c8209 (1.0.2), instanceset/in_place_update_util.go, equalField: updates the Pod for ever.
    of_group("kubeblocks.io", &["workloads.kubeblocks.io/managed-by=InstanceSet"]),
];

/// A label's key, and its value unless any will do.
type LabelSelector<'t> = (&'t str, Option<&'t str>);

/// The labels of each of those, split only once, since every Pod is tested for them.
static SELECTORS: LazyLock<Vec<Vec<LabelSelector<'static>>>> =
    LazyLock::new(|| BUILT_IN.iter().map(|owner| owner.labels.iter().copied().map(selector).collect()).collect());

/// What the Pod's controller compares, if anything. `skip_labels` is `images.skipPodLabels`.
pub fn compared_in(pod: &Node<'_>, skip_labels: &[String]) -> Option<Compared> {
    let labels = &pod["metadata"]["labels"];
    let is_carried = |&(key, wanted): &LabelSelector<'_>| {
        labels[key].as_str().is_some_and(|value| wanted.is_none_or(|wanted| wanted == value))
    };
    if skip_labels.iter().any(|text| is_carried(&selector(text))) {
        return Some(Compared::All);
    }
    let is_taken_out = |owner: &ComparingOperator| removals(skip_labels).any(|removal| owner.is_named_by(removal));
    let owners = BUILT_IN.iter().zip(&*SELECTORS).filter(|(_, selectors)| selectors.iter().all(is_carried));
    owners.map(|(owner, _)| owner).find(|owner| !is_taken_out(owner)).map(|owner| owner.compared)
}

fn selector(text: &str) -> LabelSelector<'_> {
    text.split_once('=').map_or((text, None), |(key, value)| (key, Some(value)))
}

/// The labels, as key and value, that the Pods made from a resource of this API group will carry.
pub fn labels_of_pods_from(group: &str) -> Vec<(&'static str, &'static str)> {
    let owners = BUILT_IN.iter().filter(|owner| owner.group.is_some_and(|domain| is_in_group(group, domain)));
    let labels = owners.flat_map(|owner| owner.labels).copied().map(selector);
    labels.map(|(key, value)| (key, value.unwrap_or_default())).collect()
}

/// Whether this entry of `images.skipPodLabels` is a `!label` that takes nothing out.
pub fn removes_nothing(entry: &str) -> bool {
    entry.strip_prefix('!').is_some_and(|removal| !BUILT_IN.iter().any(|owner| owner.is_named_by(removal)))
}

fn removals(skip_labels: &[String]) -> impl Iterator<Item = &str> {
    skip_labels.iter().filter_map(|entry| entry.strip_prefix('!'))
}

impl ComparingOperator {
    /// By one of its labels, with or without the value.
    fn is_named_by(&self, text: &str) -> bool {
        self.labels.iter().any(|label| *label == text || selector(label).0 == text)
    }
}

#[test]
fn the_manual_lists_every_built_in_label() {
    let page = include_str!("../../../docs/rules.md");
    for selector in BUILT_IN.iter().flat_map(|owner| owner.labels) {
        assert!(page.contains(&format!("`{selector}`")), "{selector}");
    }
}

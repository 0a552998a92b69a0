//! Results in a cluster that differ only in which of an owner's Pods they are about.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use super::row::Row;
use crate::syntax::document::text::counted;

/// One row, which stands for `count` of them.
pub struct Replicas<R> {
    pub row: R,
    pub count: usize,
}

impl<R: Borrow<Row>> Replicas<R> {
    /// Such as "Deployment web (3 Pods)".
    pub fn title(&self) -> String {
        let origin = &self.row.borrow().origin;
        let replicas = origin.owner.as_ref().map(|_| format!(" ({})", counted(self.count, &origin.kind)));
        origin.outermost() + &replicas.unwrap_or_default()
    }
}

/// In the order of cluster, namespace, owner and path.
pub fn merged<R: Borrow<Row>>(rows: impl Iterator<Item = R>) -> impl Iterator<Item = Replicas<R>> {
    let hasher = RandomState::new();
    let mut groups = BTreeMap::<_, Vec<(u64, Replicas<R>)>>::new();
    for held in rows {
        let row: &Row = held.borrow();
        let origin = &row.origin;
        // An accepted Pod must not stand for a replica that is not.
        let acceptance = row.accepted.as_ref().map(|acceptance| acceptance.sentence());
        let content = hasher.hash_one((row.sentence(), acceptance, &origin.kind, &row.finding.inner));
        let place = (origin.cluster.clone(), origin.namespace.clone(), origin.outermost(), row.finding.path.clone());
        let alike = groups.entry(place).or_insert_with(|| Vec::with_capacity(1));
        match alike.iter_mut().find(|(other, _)| *other == content) {
            Some((_, same)) => same.count += 1,
            None => alike.push((content, Replicas { row: held, count: 1 })),
        }
    }
    groups.into_values().flatten().map(|(_, same)| same)
}

//! The packages of one catalog entry. Each is looked up by its name, which a plain list would make quadratic.

use std::collections::HashMap;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::entries::PackageEntry;
use crate::syntax::document::commented::Commented;

type Package = Commented<PackageEntry>;

/// Packages in their order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Package>", into = "Vec<Package>")]
pub struct PackageList {
    packages: Vec<Package>,
    /// Of the first with each name.
    positions: HashMap<String, usize>,
}

impl PackageList {
    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// Appends it, unless one of its name is listed. Returns the position of that or this one.
    pub fn add(&mut self, package: Package) -> usize {
        *self.positions.entry(package.name.clone()).or_insert_with(|| {
            self.packages.push(package);
            self.packages.len() - 1
        })
    }

    /// Their names and their order have to stay.
    pub fn editable(&mut self) -> &mut [Package] {
        &mut self.packages
    }

    pub fn retain(&mut self, keeps: impl FnMut(&Package) -> bool) {
        let mut packages = std::mem::take(&mut self.packages);
        packages.retain(keeps);
        *self = packages.into();
    }
}

impl Deref for PackageList {
    type Target = [Package];

    fn deref(&self) -> &[Package] {
        &self.packages
    }
}

impl From<Vec<Package>> for PackageList {
    fn from(packages: Vec<Package>) -> PackageList {
        let positions = packages.iter().enumerate().rev().map(|(position, package)| (package.name.clone(), position));
        PackageList { positions: positions.collect(), packages }
    }
}

impl From<PackageList> for Vec<Package> {
    fn from(list: PackageList) -> Vec<Package> {
        list.packages
    }
}

#[test]
fn positions_follow_the_list() {
    let package = |name: &str| Package::from(PackageEntry { name: name.into(), ..PackageEntry::default() });
    let mut list = PackageList::from(vec![package("a"), package("b"), package("a")]);
    assert_eq!([list.add(package("a")), list.add(package("c")), list.len()], [0, 3, 4]);
    list.retain(|package| package.name != "a");
    assert_eq!(["a", "b", "c"].map(|name| list.position_of(name)), [None, Some(0), Some(1)]);
}

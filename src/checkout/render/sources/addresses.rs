//! A repository's two addresses, outside the gap and on the mirror, and which of them to fetch from.

use std::collections::HashMap;
use std::sync::Arc;

use crate::engine::config::Config;
use crate::engine::facts::Facts;
use crate::engine::model::codes::Code;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::backwards::{place_of, possible_sources};
use crate::engine::resolve::repositories::{self, Content};

/// The mapping, in both directions.
#[derive(Clone)]
pub struct AddressBook {
    snapshot: Snapshot,
    /// Names outside by their place on the mirror, where no rule tells them.
    origins: Arc<HashMap<String, String>>,
    /// A plan is of what lies outside, whatever the mirror has by now.
    pub(super) is_outside: bool,
}

/// One of these is the URL that was asked for.
#[derive(Debug, Default)]
pub struct Addresses {
    pub outside: Option<String>,
    pub on_mirror: Option<String>,
}

impl AddressBook {
    pub fn on_either_side(config: &Config, facts: &Facts) -> AddressBook {
        let mut own_facts = Facts::default();
        own_facts.mirror_sets.clone_from(&facts.mirror_sets);
        AddressBook { snapshot: Snapshot::new(config.clone(), own_facts), origins: Arc::default(), is_outside: false }
    }

    /// `origins` gives a whole name on the mirror, and then the one outside.
    pub fn outside(config: &Config, facts: &Facts, origins: impl Iterator<Item = (String, String)>) -> AddressBook {
        let origins = Arc::new(origins.map(|(mirror, source)| (place_of(&mirror), source)).collect());
        AddressBook { origins, is_outside: true, ..AddressBook::on_either_side(config, facts) }
    }

    pub fn addresses(&self, url: &str, content: Content<'_>) -> Addresses {
        let verdict = repositories::decide(&self.snapshot, url, content);
        if verdict.code() == Code::Mirrored {
            Addresses { outside: self.source_of(url, content), on_mirror: Some(url.into()) }
        } else {
            Addresses { outside: Some(url.into()), on_mirror: verdict.rewrite().map(str::to_owned) }
        }
    }

    fn source_of(&self, url: &str, content: Content<'_>) -> Option<String> {
        let leads_here = |source: &String| {
            repositories::decide(&self.snapshot, source, content).to.is_some_and(|to| place_of(&to) == place_of(url))
        };
        let by_rule = Vec::from_iter(possible_sources(&self.snapshot, url, false).filter(leads_here));
        match (&by_rule[..], content) {
            ([only], _) => Some(only.clone()),
            (_, Content::Chart(name)) => {
                let whole = self.origins.get(&format!("{}/{name}", place_of(url)))?;
                Some(whole.strip_suffix(name)?.trim_end_matches('/').into())
            }
            _ => self.origins.get(&place_of(url)).map(|name| format!("oci://{name}")),
        }
    }
}

impl Addresses {
    /// `asked` first.
    pub fn all<'a>(&'a self, asked: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        let others = self.outside.iter().chain(&self.on_mirror).map(String::as_str);
        [asked].into_iter().chain(others.filter(move |other| *other != asked))
    }
}

//! Fetches a source from the side of the gap that this machine is on.

use super::addresses::Addresses;
use super::network::{Fetched, Network, Recall};
use crate::syntax::document::text::redact;

/// What is to be fetched, as messages speak of it.
pub struct SoughtSource<'s> {
    pub name: &'s str,
    pub version: &'s str,
    /// Says what is lacking without `--fetch`.
    pub absence: &'s str,
    /// The one to give to `--repo`.
    pub url: &'s str,
    pub addresses: &'s Addresses,
}

impl SoughtSource<'_> {
    /// `fetch` is given one address at a time. Also returns why not, if the mirror should have given it and has not.
    pub fn fetch(
        &self,
        network: &Network,
        is_outside: bool,
        fetch: impl Fn(&str, Recall) -> Result<Fetched, String>,
    ) -> Result<(Fetched, Option<String>), String> {
        let usual = |url: &str| fetch(url, Recall::Allowed).map(|fetched| (fetched, None));
        let outside = self.addresses.outside.as_deref();
        let Some(mirror) = self.addresses.on_mirror.as_deref().filter(|_| outside.is_none() || !is_outside) else {
            return usual(outside.unwrap_or(self.url));
        };
        if !network.is_listening(mirror) {
            let Some(outside) = outside else { return usual(mirror) };
            return match usual(outside) {
                // A proxy may still lead to a mirror that the object itself names.
                Err(_) if self.url == mirror => usual(mirror),
                Err(cause) => Err(format!("{cause}; the mirror {} does not answer either", redact(mirror))),
                fetched => fetched,
            };
        }
        // The cache may have come across the gap, and says nothing of what the mirror has.
        let cause = match fetch(mirror, Recall::Never) {
            Ok(fetched) => return Ok((fetched, None)),
            Err(cause) => format!("the mirror {} does not give it: {cause}", redact(mirror)),
        };
        match outside.map(|outside| fetch(outside, Recall::Never)) {
            Some(Ok(fetched)) => Ok((fetched, Some(cause))),
            _ => Err(cause),
        }
    }
}

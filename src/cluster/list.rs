//! Lists that are read as they arrive. kube's `Api::list` holds a whole page, which can be hundreds of megabytes.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, Read};
use std::pin::Pin;
use std::time::Duration;

use futures_util::{AsyncRead, AsyncReadExt};
use kube::api::{ApiResource, ListParams};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::api::{Api, requests_for};
use super::client::{REQUEST_TIMEOUT, in_time};
use super::failure::{Failure, Reason};
use super::query::Query;
use super::shapes::Parts;
use crate::engine::model::object::{name_of, namespace_of, qualified_name};
use crate::syntax::document::{Bounded, Node};

const PAGE_SIZE: u32 = 250;
/// How often one list may outlast the revision that it reads.
const MAX_EXPIRIES: u32 = 5;

/// For all the pages of a list, since a server may send them slowly, or without end.
const LIST_TIMEOUT: Duration = Duration::from_secs(600);

/// The body of one page, not yet read.
type PageBody = Pin<Box<dyn AsyncRead + Send>>;

/// Where a watch goes on after a list.
#[derive(Debug)]
pub struct Listed {
    /// The kind, at the version that answered.
    pub(super) served: ApiResource,
    pub(super) resource_version: String,
}

impl Api {
    /// Visits each object once, as it arrives. A kind that is served at no version fails as not found.
    pub async fn list(
        &self,
        query: &Query<'_>,
        parts: &Parts,
        visit: impl FnMut(Bounded<'static>),
    ) -> Result<Listed, Failure> {
        let listed = self.list_pages(query, parts, visit).await;
        // RBAC is asked first, so a kind that does not exist is forbidden to all but administrators.
        let is_forbidden = listed.as_ref().is_err_and(Failure::is_forbidden);
        if is_forbidden && self.served(query.resource).await.is_ok_and(|versions| versions.is_empty()) {
            return Err(Failure::no_such_kind(query.resource));
        }
        listed
    }

    /// Visits each object as it arrives, or why it cannot be read whole. A kind that the cluster does not serve has none.
    pub async fn each_object(
        &self,
        query: &Query<'_>,
        parts: &Parts,
        mut visit: impl FnMut(Result<Node<'static>, Failure>),
    ) -> Result<(), Failure> {
        match self.list(query, parts, |object| visit(whole(object))).await {
            Err(failure) if !failure.is_not_found() => Err(failure),
            _ => Ok(()),
        }
    }

    /// As `each_object`, but one object that cannot be read fails the list.
    pub async fn objects(&self, query: &Query<'_>, parts: &Parts) -> Result<Vec<Node<'static>>, Failure> {
        let mut all = Vec::new();
        self.each_object(query, parts, |object| all.push(object)).await?;
        all.into_iter().collect()
    }

    /// As `list`, but a 403 always stays one. An API server that is starting can both forbid a kind and lack it in
    /// discovery, and a replica must not drop its facts for that.
    pub(super) async fn list_pages(
        &self,
        query: &Query<'_>,
        parts: &Parts,
        visit: impl FnMut(Bounded<'static>),
    ) -> Result<Listed, Failure> {
        let late = |_| Failure::unanswered(format!("the list has not ended in {} s", LIST_TIMEOUT.as_secs()));
        timeout(LIST_TIMEOUT, self.visit_pages(query, parts, visit)).await.map_err(late)?
    }

    async fn visit_pages(
        &self,
        query: &Query<'_>,
        parts: &Parts,
        mut visit: impl FnMut(Bounded<'static>),
    ) -> Result<Listed, Failure> {
        let open_first = |served| async move { Ok((self.open_page(query, &served, None).await?, served)) };
        let (mut page, served) = self.at_served_version(query.resource, open_first).await?;
        let mut progress = Progress::default();
        let mut first_revision = None;
        loop {
            let metadata = read_page(page, parts, |item| {
                if progress.is_new(&item.node) {
                    visit(Bounded { node: identified(item.node, &served), ..item });
                }
            })
            .await?;
            // Pages after an expiry are newer. A watch has to start at the oldest, or it would miss changes.
            let revision = first_revision.get_or_insert_with(|| metadata["resourceVersion"].text().to_owned());
            page = match metadata["continue"].text() {
                "" => return Ok(Listed { served, resource_version: revision.clone() }),
                token => self.open_next_page(query, &served, token, &mut progress).await?,
            };
        }
    }

    /// After a 410, goes on with the token that the API server offers, or else from the start.
    async fn open_next_page(
        &self,
        query: &Query<'_>,
        served: &ApiResource,
        token: &str,
        progress: &mut Progress,
    ) -> Result<PageBody, Failure> {
        let mut token = Some(token.to_owned());
        loop {
            match self.open_page(query, served, token).await {
                Err(Failure { reason: Reason::Expired { continue_token }, .. }) if progress.expiries < MAX_EXPIRIES => {
                    progress.expiries += 1;
                    if continue_token.is_none() {
                        progress.start_over();
                    }
                    token = continue_token;
                }
                page => return page,
            }
        }
    }

    async fn open_page(
        &self,
        query: &Query<'_>,
        served: &ApiResource,
        continue_token: Option<String>,
    ) -> Result<PageBody, Failure> {
        let params = ListParams {
            field_selector: query.field_selector.clone(),
            label_selector: query.label_selector.clone(),
            limit: Some(PAGE_SIZE),
            continue_token,
            ..ListParams::default()
        };
        let requests = requests_for(served, &query.namespace);
        let request = if query.is_metadata_only { requests.list_metadata(&params) } else { requests.list(&params) };
        Ok(Box::pin(in_time(self.client.request_stream(request?)).await?))
    }
}

/// The object, unless it was too large or too deep to be read whole.
fn whole(object: Bounded<'_>) -> Result<Node<'_>, Failure> {
    if !object.is_cut {
        return Ok(object.node);
    }
    let name = qualified_name(&object.node);
    Err(Failure::malformed(format!("{name} is nested too deeply to read; flatten it")))
}

/// What a list has visited so far, as hashes of the names, in case it has to start over.
#[derive(Default)]
struct Progress {
    expiries: u32,
    hasher: RandomState,
    in_this_pass: Vec<u64>,
    /// Only these are skipped: within a pass, two catalogs' PackageManifests can share a name.
    in_earlier_passes: HashSet<u64>,
}

impl Progress {
    fn is_new(&mut self, object: &Node<'_>) -> bool {
        let hash = self.hasher.hash_one((namespace_of(object), name_of(object)));
        self.in_this_pass.push(hash);
        !self.in_earlier_passes.contains(&hash)
    }

    fn start_over(&mut self) {
        self.in_earlier_passes.extend(self.in_this_pass.drain(..));
    }
}

/// Returns the page's metadata. serde reads only from a blocking source, so it runs on a thread of its own.
async fn read_page(
    body: PageBody,
    parts: &Parts,
    mut visit: impl FnMut(Bounded<'static>),
) -> Result<Node<'static>, Failure> {
    let reader = BufReader::new(BlockingBody { body, runtime: Handle::current() });
    let (sender, mut items) = mpsc::channel(1);
    let parts = parts.clone();
    let parsed = tokio::task::spawn_blocking(move || {
        parts.item.parse_items(reader, parts.max_values, &mut |item| drop(sender.blocking_send(item)))
    });
    while let Some(item) = items.recv().await {
        visit(item);
    }
    Ok(parsed.await.map_err(Failure::malformed)??)
}

/// The object with its `apiVersion` and `kind`, which a list's items may lack.
fn identified(object: Node<'static>, served: &ApiResource) -> Node<'static> {
    let mut entries = object.into_entries();
    entries.push(("apiVersion".into(), Node::Text(served.api_version.clone().into())));
    entries.push(("kind".into(), Node::Text(served.kind.clone().into())));
    Node::map(entries)
}

/// A response's body for a blocking reader, with a timeout on each read.
struct BlockingBody {
    body: PageBody,
    runtime: Handle,
}

impl Read for BlockingBody {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.runtime.block_on(async { timeout(REQUEST_TIMEOUT, self.body.read(buffer)).await? })
    }
}

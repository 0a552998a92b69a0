//! The results that neither the image set nor extras.sh accounts for. Each is named, so that none passes for carried.

use std::borrow::Cow;
use std::collections::HashSet;

use super::extras::Extras;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::RefType;
use crate::engine::model::outcome::Outcome;
use crate::scan::imageset::demand::Demand;
use crate::scan::report::Row;
use crate::syntax::reference::image::{ImageRef, is_unresolved, without_transport};
use crate::syntax::reference::repo_url::{Form, RepoUrl, key_of};

/// Something may lie behind each of these that was not seen, or cannot be mirrored.
const UNSEEN: [Code; 12] = [
    Code::NotRendered,
    Code::OverBudget,
    Code::ValuesTooLarge,
    Code::ValuesUnreadable,
    Code::MergeAmbiguous,
    Code::NotAsDeclared,
    Code::ImageInvalid,
    Code::ImageAmbiguous,
    Code::ImageTooLong,
    Code::ImageShortName,
    Code::RepositoryInvalid,
    Code::RegistryBlocked,
];
/// What their values and templates come to is in their renders.
const RENDERED_KINDS: [&str; 4] = ["Application", "ApplicationSet", "HelmRelease", "Pattern"];

/// Why a result is left to the user.
pub enum Leftover {
    /// What has to be mirrored for it is not known.
    Unresolved(String),
    /// It is known, and is for the user to copy.
    ByHand(String),
}

/// The names that the plan carries something of: images without their versions, and the keys of repositories.
pub struct Carried<'d>(HashSet<Cow<'d, str>>);

impl<'d> Carried<'d> {
    pub fn of(demands: &'d [Option<Demand>], extras: &'d Extras) -> Carried<'d> {
        let mut names: HashSet<Cow<'d, str>> = extras.repositories.keys().map(Cow::from).collect();
        for demand in demands.iter().flatten() {
            match demand {
                Demand::Image(image) => names.extend(image.source.as_ref().map(Cow::from)),
                Demand::Chart(demand) => names.extend(key_of(&demand.chart.repository).map(Cow::from)),
                _ => {}
            }
        }
        let folders: HashSet<String> =
            names.iter().filter_map(|name| Some(name.rsplit_once('/')?.0.to_owned() + "/")).collect();
        names.extend(folders.into_iter().map(Cow::from));
        Carried(names)
    }

    pub fn leftover(&self, row: &Row, demand: Option<&Demand>) -> Option<Leftover> {
        let finding = &row.finding;
        let code = row.finding.verdict.code();
        let text = finding.without_credentials().trim();
        let is_rendered = RENDERED_KINDS.contains(&&*row.origin.kind);
        if UNSEEN.contains(&code) {
            return Some(Leftover::Unresolved(finding.message()));
        }
        if finding.verdict.is_at_private_address {
            let advice =
                "its address is private, so it is not carried; add it to reachable, or to outside and plan again";
            return Some(Leftover::ByHand(advice.into()));
        }
        let is_inside = match row.holds_secret {
            // No demand stands for it, even if it has to be on the mirror.
            true => matches!(code, Code::Reachable | Code::Exempt),
            false => finding.verdict.outcome() == Outcome::Unchanged && code != Code::Unresolved,
        };
        let is_carried = demand.is_some_and(|demand| !matches!(demand, Demand::Unknown));
        if is_carried && (finding.is_verified || code == Code::ImageSigned) {
            let advice =
                "its signature is checked, and neither oc-mirror nor extras.sh carries every sort; copy that too";
            return Some(Leftover::ByHand(advice.into()));
        }
        if is_inside || is_carried {
            return None;
        }
        let unresolved = |cause: &str| (!is_rendered).then(|| Leftover::Unresolved(cause.into()));
        let by_hand = |what: &str| Some(Leftover::ByHand(what.into()));
        let url = RepoUrl::parse(text);
        match finding.kind {
            _ if row.holds_secret => {
                by_hand("it is made with a Secret's value, which no plan holds; carry it yourself")
            }
            _ if is_unresolved(text) => {
                unresolved("it holds a placeholder; list what that becomes in --imageset, and accept this")
            }
            // Istio's `auto`, whose image stands in its injector's settings.
            _ if code == Code::Unresolved => None,
            _ if code == Code::Download => by_hand(&finding.message()),
            _ if matches!(code, Code::RepositoryPermitted | Code::RepositorySecret) => None,
            _ if url.as_ref().is_some_and(|url| self.0.contains(&*url.key())) => None,
            RefType::Image
                if ImageRef::parse(without_transport(text)).is_ok_and(|image| self.0.contains(&*image.name)) =>
            {
                None
            }
            RefType::Image => unresolved("its tag is not known; list the image in --imageset, and accept this"),
            RefType::Catalog => {
                unresolved("the package that is taken from it is not known; list that in --imageset, and accept this")
            }
            _ if url.as_ref().is_some_and(|url| {
                url.form != Form::Remote && (is_rendered || self.0.contains(&*(url.key() + "/")))
            }) =>
            {
                None
            }
            RefType::Chart => by_hand("no chart was seen to come from here; copy those that you need"),
            RefType::Git | RefType::Url => {
                by_hand("it is neither an image, a chart nor a Git repository; copy it if it is needed")
            }
        }
    }
}

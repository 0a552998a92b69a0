//! From what an object asks of a Git repository to one commit.

use std::fmt;

use serde::Serialize;

use crate::syntax::reference::helm_range::is_version;
use crate::syntax::reference::wanted_version::WantedVersion;

/// A change is checked before it is merged into one of these, so they stand for the files as they lie.
const MAIN_LINE: [&str; 5] = ["HEAD", "main", "master", "refs/heads/main", "refs/heads/master"];

/// A branch, a tag, a commit, or a range of tags.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Revision {
    /// What is looked up if there is no range, or no tag in it. Empty if nothing is.
    name: String,
    range: Option<WantedVersion>,
    /// Stands before the version in each tag.
    tag_prefix: String,
}

/// The commit that a revision stood for, and the ref that has to lead there inside the gap.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct GitPin {
    /// `HEAD` or a full name. Empty if the commit itself was asked for.
    #[serde(rename = "ref", skip_serializing_if = "String::is_empty")]
    pub reference: String,
    /// Abbreviated if it was asked for so.
    pub commit: String,
}

/// The branches and tags of a repository.
#[derive(Debug, Default)]
pub struct Refs {
    /// Each full name, with its commit.
    pub(super) commits: Vec<(String, String)>,
    /// The full name of the branch that HEAD is on.
    pub(super) current: String,
}

impl Revision {
    pub fn named(name: &str) -> Revision {
        Revision { name: if name.is_empty() { "HEAD" } else { name }.into(), range: None, tag_prefix: String::new() }
    }

    /// Argo CD tries a range before a name, but takes `1.2` for one version, which is a tag's very name.
    pub fn of_argo(text: &str, tag_prefix: &str) -> Revision {
        let named = Revision::named(text);
        if is_version(text) && !is_commit(text) {
            Revision::named(&[tag_prefix, text].concat())
        } else if named.is_main_line() || is_commit(text) {
            named
        } else {
            Revision { range: Some(WantedVersion::for_helm(text)), tag_prefix: tag_prefix.into(), ..named }
        }
    }

    pub fn flux_range(range: &str) -> Revision {
        Revision { name: String::new(), range: Some(WantedVersion::flux_range(range, "")), tag_prefix: String::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_main_line(&self) -> bool {
        MAIN_LINE.contains(&self.name.as_str())
    }

    /// Whether a later tag could take the place of this pin's.
    pub fn took_from_range(&self, pin: &GitPin) -> bool {
        let is_named = |tag: &str| tag == self.name || pin.reference == self.name;
        self.range.is_some() && pin.reference.strip_prefix("refs/tags/").is_some_and(|tag| !is_named(tag))
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.range {
            Some(range) => write!(formatter, "{}{range}", self.tag_prefix),
            None => formatter.write_str(&self.name),
        }
    }
}

impl Refs {
    pub fn resolve(&self, revision: &Revision) -> Option<GitPin> {
        let name = revision.name.as_str();
        let pin = |reference: String, stored_as: &str| Some(GitPin { commit: self.commit_of(stored_as)?, reference });
        let full_name = |reference: String| pin(reference.clone(), &reference);
        let in_range = revision.range.as_ref().and_then(|range| {
            let start = format!("refs/tags/{}", revision.tag_prefix);
            let versions = self.commits.iter().filter_map(|(name, _)| name.strip_prefix(&start));
            full_name([&start, range.best(versions, |version| version)?].concat())
        });
        // The cluster deploys the server's branch, and a checkout's own one of that name may be far behind.
        let branch = name.strip_prefix("refs/heads/").unwrap_or(name);
        let of_server =
            || pin(format!("refs/heads/{branch}"), &format!("refs/remotes/origin/{branch}")).filter(|_| name != "HEAD");
        let by_name = || ["", "refs/heads/", "refs/tags/"].iter().find_map(|start| full_name([start, name].concat()));
        let by_commit =
            || is_commit(name).then(|| GitPin { reference: String::new(), commit: name.to_ascii_lowercase() });
        in_range.or_else(of_server).or_else(by_name).or_else(by_commit)
    }

    /// For a revision that means the working tree.
    pub fn head_as(&self, revision: &Revision) -> Option<GitPin> {
        let reference = match revision.name.trim_start_matches("refs/heads/") {
            "HEAD" => "HEAD".into(),
            branch => format!("refs/heads/{branch}"),
        };
        Some(GitPin { reference, commit: self.head()? })
    }

    pub fn head(&self) -> Option<String> {
        self.commit_of("HEAD")
    }

    /// On `main`, a `master` that exists is a branch like any other.
    pub fn means_working_tree(&self, revision: &Revision) -> bool {
        let is_second_main_line = self.is_on_main_line() && revision.name != "HEAD" && self.resolve(revision).is_some();
        self.is_current_branch(revision) || (revision.is_main_line() && !is_second_main_line)
    }

    /// The branch whose files are taken for a main line that is at another commit.
    pub fn branch_in_place_of(&self, revision: &Revision) -> Option<&str> {
        let branch = self.current.strip_prefix("refs/heads/")?;
        let asked = match revision.name.as_str() {
            "HEAD" => self.commit_of("refs/remotes/origin/HEAD")?,
            _ => self.resolve(revision)?.commit,
        };
        (revision.is_main_line() && !self.is_on_main_line() && Some(asked) != self.head()).then_some(branch)
    }

    fn is_on_main_line(&self) -> bool {
        MAIN_LINE.contains(&self.current.as_str())
    }

    fn is_current_branch(&self, revision: &Revision) -> bool {
        let name = revision.name.trim_start_matches("refs/heads/");
        self.current.strip_prefix("refs/heads/") == Some(name)
    }

    fn commit_of(&self, name: &str) -> Option<String> {
        self.commits.iter().rfind(|(full, _)| full == name).map(|(_, commit)| commit.clone())
    }
}

fn is_commit(text: &str) -> bool {
    (7..=40).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_whole_commit(text: &str) -> bool {
    text.len() == 40 && is_commit(text)
}

#[test]
fn each_revision_leads_to_the_ref_that_its_program_takes() {
    let names = "heads/1.x heads/prod remotes/origin/prod heads/own tags/v1.2.0 tags/v1.3 tags/shop/v1.1.0 tags/later";
    let commits = names.split(' ').map(|name| (format!("refs/{name}"), name.to_owned())).collect();
    let refs = Refs { commits, current: String::new() };
    let cases = [
        (Revision::of_argo("1.x", ""), Some(("refs/tags/v1.3", "tags/v1.3", true))),
        (Revision::of_argo("v1.*", "shop/"), Some(("refs/tags/shop/v1.1.0", "tags/shop/v1.1.0", true))),
        (Revision::of_argo("v1.1.0", "shop/"), Some(("refs/tags/shop/v1.1.0", "tags/shop/v1.1.0", false))),
        (Revision::of_argo("v1.2", ""), None),
        (Revision::of_argo("1.2.0", ""), None),
        (Revision::of_argo("later", ""), Some(("refs/tags/later", "tags/later", false))),
        (Revision::of_argo("prod", ""), Some(("refs/heads/prod", "remotes/origin/prod", false))),
        (Revision::of_argo("1234567", ""), Some(("", "1234567", false))),
        (Revision::flux_range("1.x"), Some(("refs/tags/v1.2.0", "tags/v1.2.0", true))),
        (Revision::flux_range("1.2.0"), Some(("refs/tags/v1.2.0", "tags/v1.2.0", true))),
        (Revision::named("1.x"), Some(("refs/heads/1.x", "heads/1.x", false))),
        (Revision::named("refs/heads/own"), Some(("refs/heads/own", "heads/own", false))),
    ];
    for (revision, expected) in cases {
        let pin = refs.resolve(&revision);
        let found = pin.as_ref().map(|pin| (&*pin.reference, &*pin.commit, revision.took_from_range(pin)));
        assert_eq!(found, expected, "{revision:?}");
    }
}

//! Asks git, with the user's own configuration and credentials.
//!
//! In a checkout, it only reads a setting. All else goes through `ls-remote` and `fetch`, which are safe to aim at a
//! repository that is not trusted.

use std::ffi::OsStr;
use std::path::Path;

use crate::checkout::render::programs::{Program, Programs};
use crate::checkout::render::scratch::{cannot_write, write_file};
use crate::syntax::reference::helm_range;

/// A hook that calls mirrorgate has these set, and they would aim every command at its repository.
const REPOSITORY_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"];

/// Runs git.
#[derive(Clone, Copy)]
pub struct Git<'p>(pub &'p Programs);

/// The branches and tags of a repository.
#[derive(Debug, Default)]
pub struct Refs {
    /// Each full name, with its commit.
    commits: Vec<(String, String)>,
    /// The full name of the branch that HEAD is on.
    current: String,
}

impl Git<'_> {
    fn run(self, folder: Option<&Path>, arguments: &[&dyn AsRef<OsStr>]) -> Result<String, String> {
        self.0.run(Program::Git, |command| {
            for variable in REPOSITORY_VARIABLES {
                command.env_remove(variable);
            }
            command.env("GIT_TERMINAL_PROMPT", "0").env("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file");
            command.args(["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "gc.auto=0"]);
            if let Some(folder) = folder {
                command.arg("-C").arg(folder);
            }
            command.args(arguments)
        })
    }

    pub fn origin_of(self, checkout: &Path) -> Option<String> {
        if !self.0.has(Program::Git) {
            return None;
        }
        // A pipeline's checkout often belongs to another user.
        let arguments: [&dyn AsRef<OsStr>; 5] =
            [&"-c", &"safe.directory=*", &"config", &"--local", &"remote.origin.url"];
        self.run(Some(checkout), &arguments).ok().map(|url| url.trim().to_owned())
    }

    /// `repository` is a URL that has been parsed, or an absolute path.
    pub fn refs(self, repository: &OsStr) -> Result<Refs, String> {
        let patterns = ["HEAD", "refs/heads/*", "refs/tags/*", "refs/remotes/origin/*"];
        self.list(repository, &patterns)
    }

    /// For a ref that is no branch or tag, such as that of a pull request.
    pub fn list(self, repository: &OsStr, patterns: &[&str]) -> Result<Refs, String> {
        let mut arguments: Vec<&dyn AsRef<OsStr>> = vec![&"ls-remote", &"--symref", &"--", &repository];
        arguments.extend(patterns.iter().map(|pattern| pattern as &dyn AsRef<OsStr>));
        let mut refs = Refs::default();
        for (target, name) in self.run(None, &arguments)?.lines().filter_map(|line| line.split_once('\t')) {
            match target.strip_prefix("ref: ") {
                Some(branch) if name == "HEAD" => refs.current = branch.into(),
                Some(_) => {}
                // An annotated tag's commit follows the tag itself, and replaces it.
                None => refs.commits.push((name.trim_end_matches("^{}").into(), target.into())),
            }
        }
        Ok(refs)
    }

    /// Writes the files of a commit into an empty folder.
    pub fn export(self, repository: &OsStr, commit: &str, into: &Path) -> Result<(), String> {
        let here = Some(into);
        let own_folder = into.join(".git");
        self.run(here, &[&"init", &"--quiet", &"--template="])?;
        // Otherwise the repository's .gitattributes could call a filter of the user's, such as Git LFS.
        write_file(&own_folder.join("info/attributes"), "* -filter -ident -text\n")?;
        let fetch_one = || self.run(here, &[&"fetch", &"--quiet", &"--depth=1", &"--", &repository, &commit]);
        // An abbreviated commit cannot be asked for, and not every server gives a single one.
        if !is_whole_commit(commit) || fetch_one().is_err() {
            self.run(here, &[&"fetch", &"--quiet", &"--update-shallow", &"--", &repository, &"+refs/*:refs/all/*"])?;
        }
        self.run(here, &[&"checkout", &"--quiet", &"--no-recurse-submodules", &"--detach", &commit, &"--"])?;
        std::fs::remove_dir_all(&own_folder).map_err(|error| cannot_write(&own_folder, &error))
    }
}

impl Refs {
    /// The commit, perhaps abbreviated, of a branch, a tag, a range of versions or a commit.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let revision = if revision.is_empty() { "HEAD" } else { revision };
        let named = |name: &str| self.commits.iter().rfind(|(full, _)| full == name).map(|(_, commit)| commit.clone());
        let prefixes = ["", "refs/heads/", "refs/tags/", "refs/remotes/origin/"];
        let by_name = prefixes.iter().find_map(|prefix| named(&[prefix, revision].concat()));
        by_name.or_else(|| is_commit(revision).then(|| revision.to_ascii_lowercase())).or_else(|| {
            let tags = self.commits.iter().filter_map(|(name, _)| name.strip_prefix("refs/tags/"));
            named(&format!("refs/tags/{}", helm_range::best(tags, |tag| tag, revision)?))
        })
    }

    pub fn is_current_branch(&self, revision: &str) -> bool {
        self.current == revision || self.current.strip_prefix("refs/heads/") == Some(revision)
    }
}

fn is_commit(text: &str) -> bool {
    (7..=40).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_whole_commit(text: &str) -> bool {
    text.len() == 40 && is_commit(text)
}

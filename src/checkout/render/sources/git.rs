//! Asks git, with the user's own configuration and credentials.
//!
//! In a checkout, it only reads a setting. All else goes through `ls-remote` and `fetch`, which are safe to aim at a
//! repository that is not trusted.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::revisions::{Refs, is_whole_commit};
use crate::checkout::input::CHART_FILE;
use crate::checkout::render::programs::{Program, Programs};
use crate::checkout::render::scratch::{cannot_write, write_file};

/// A hook that calls mirrorgate has these set, and they would aim every command at its repository.
const REPOSITORY_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"];

const SETTINGS_ENDINGS: [&str; 6] = [".yaml", ".yml", ".json", ".tpl", ".env", ".properties"];

/// Runs git.
#[derive(Clone, Copy)]
pub struct Git<'p>(pub &'p Programs);

/// A file that has been edited, deleted or added since a commit.
#[derive(Debug, Clone)]
pub struct GitChange {
    pub file: PathBuf,
    /// The commit has it.
    pub is_tracked: bool,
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
        let own_folder = into.join(".git");
        self.fetch_commit(repository, commit, into, "* -filter -ident -text\n")?;
        self.run(Some(into), &[&"checkout", &"--quiet", &"--no-recurse-submodules", &"--detach", &commit, &"--"])?;
        std::fs::remove_dir_all(&own_folder).map_err(|error| cannot_write(&own_folder, &error))
    }

    /// The files in which a checkout differs from one of its commits. `spare` is an empty folder. It stands in for the
    /// checkout's own `.git`, whose settings could start programs.
    pub fn changes(self, checkout: &Path, commit: &str, spare: &Path) -> Result<Vec<GitChange>, String> {
        self.fetch_commit(checkout.as_os_str(), commit, spare, "* -filter\n")?;
        self.run(Some(spare), &[&"read-tree", &commit])?;
        let own_folder = spare.join(".git");
        let list = |arguments: &str, is_tracked: bool| -> Result<Vec<GitChange>, String> {
            let words = Vec::from_iter(arguments.split(' '));
            let mut all: Vec<&dyn AsRef<OsStr>> = vec![&"-c", &"core.fileMode=false", &"--git-dir", &own_folder];
            all.extend(words.iter().map(|word| word as &dyn AsRef<OsStr>));
            let printed = self.run(Some(checkout), &all)?;
            Ok(printed.split_terminator('\0').map(|name| GitChange { file: checkout.join(name), is_tracked }).collect())
        };
        let mut changes =
            list("--work-tree=. diff -z --name-only --no-ext-diff --no-textconv --ignore-submodules=all", true)?;
        changes.extend(list("--work-tree=. ls-files -z --others --exclude-standard", false)?);
        let ignored = list("--work-tree=. ls-files -z --others --exclude-standard --ignored", false)?;
        changes.extend(own_settings_among(&ignored).cloned());
        Ok(changes)
    }

    /// Makes an empty folder a repository that holds the commit. The attributes beat those of the commit, which could
    /// call a filter of the user's, such as Git LFS.
    fn fetch_commit(self, repository: &OsStr, commit: &str, into: &Path, attributes: &str) -> Result<(), String> {
        let here = Some(into);
        self.run(here, &[&"init", &"--quiet", &"--template="])?;
        write_file(&into.join(".git/info/attributes"), attributes)?;
        let fetch_one = || self.run(here, &[&"fetch", &"--quiet", &"--depth=1", &"--", &repository, &commit]);
        // An abbreviated commit cannot be asked for, and not every server gives a single one.
        if !is_whole_commit(commit) || fetch_one().is_err() {
            self.run(here, &[&"fetch", &"--quiet", &"--update-shallow", &"--", &repository, &"+refs/*:refs/all/*"])?;
        }
        Ok(())
    }
}

/// Of the files that Git ignores, those that can change a render. A chart that was downloaded is planned by itself.
fn own_settings_among(ignored: &[GitChange]) -> impl Iterator<Item = &GitChange> {
    let metadata = ignored.iter().filter(|change| change.file.ends_with(CHART_FILE));
    let charts: HashSet<&Path> = metadata.filter_map(|change| change.file.parent()).collect();
    ignored.iter().filter(move |GitChange { file, .. }| {
        let name = file.as_os_str().to_string_lossy();
        SETTINGS_ENDINGS.iter().any(|ending| name.ends_with(ending)) && !file.ancestors().any(|it| charts.contains(it))
    })
}

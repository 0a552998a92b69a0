//! The folder of `--out`. A file there is replaced only if nothing of it is lost.

use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;

use super::make::Plan;
use crate::document::encoding;
use crate::document::hash::sha256;
use crate::imageset::OWN_COMMENT;

const MADE_BY: &str = "Made by mirrorgate plan, which sees by this sum whether it was edited:";
const HAS_EDITS: &str = "it was";

pub struct Folder {
    path: PathBuf,
    files: [File; 3],
}

struct File {
    name: &'static str,
    /// The flag with which it can be merged into the next plan.
    flag: Option<&'static str>,
    /// What that flag was given, canonical.
    merged: Option<PathBuf>,
}

impl Folder {
    /// Refuses at once, before any long work.
    pub fn open(path: &Path, image_set: Option<&Path>, config: Option<&Path>) -> Result<Folder> {
        let file =
            |name, flag, input: Option<&Path>| File { name, flag, merged: input.and_then(|it| it.canonicalize().ok()) };
        let files = [
            file("imageset.yaml", Some("--imageset"), image_set),
            file("config.yaml", Some("-c"), config),
            file("extras.sh", None, None),
        ];
        ensure!(path.is_dir() || !path.exists(), "{}: it is no folder; give --out a folder", path.display());
        let folder = Folder { path: path.into(), files };
        folder.check()?;
        Ok(folder)
    }

    /// Returns the names of those that hold edits.
    fn check(&self) -> Result<Vec<&str>> {
        let mut edited = Vec::new();
        for File { name, flag, merged } in &self.files {
            let path = self.path.join(name);
            let found = match path.symlink_metadata() {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                found => {
                    found.with_context(|| format!("{}: cannot look at it; check the permissions", path.display()))?
                }
            };
            let bytes = found.is_file().then(|| std::fs::read(&path).ok()).flatten();
            let text = bytes.and_then(|bytes| encoding::decode(bytes).ok()).map(|(text, _)| text.replace("\r\n", "\n"));
            let Some((sum, rest)) = text.as_deref().and_then(without_mark) else {
                bail!(
                    "{}: plan did not make this file, so it wrote nothing; move the file, or give another --out",
                    path.display()
                );
            };
            let is_edited = sum != sum_of(&rest);
            let is_merged = merged.is_some() && *merged == path.canonicalize().ok();
            let keep = flag.map(|flag| format!("give it to {flag} to keep the edits, or ")).unwrap_or_default();
            ensure!(
                !is_edited || is_merged,
                "{}: it has been edited, so plan wrote nothing; {keep}move it",
                path.display()
            );
            edited.extend(is_edited.then_some(*name));
        }
        Ok(edited)
    }

    /// Returns the files' names.
    pub fn write(&self, plan: &Plan) -> Result<Vec<String>> {
        let edited = self.check()?;
        std::fs::create_dir_all(&self.path)
            .with_context(|| format!("{}: cannot make this folder", self.path.display()))?;
        let mut drafts = Vec::new();
        for (File { name, .. }, text) in self.files.iter().zip([&plan.image_set, &plan.config, &plan.extras]) {
            let path = self.path.join(name);
            // Edits that were merged once stay protected, or the next plan would take the file for all its own.
            let sum = if edited.contains(name) { HAS_EDITS.into() } else { sum_of(text) };
            let is_private = plan.is_private && *text == plan.image_set;
            let draft =
                draft(&path, text, &sum, is_private).with_context(|| format!("{}: cannot write it", path.display()))?;
            drafts.push((draft, path.display().to_string()));
        }
        drafts
            .into_iter()
            .map(|(draft, name)| draft.commit().map(|()| name.clone()).context(format!("{name}: cannot write it")))
            .collect()
    }
}

fn draft(path: &Path, text: &str, sum: &str, is_private: bool) -> std::io::Result<AtomicWriteFile> {
    let (shebang, rest) =
        text.split_at(if text.starts_with("#!") { text.find('\n').map_or(0, |end| end + 1) } else { 0 });
    let mut file = AtomicWriteFile::open(path)?;
    write!(file, "{shebang}# {OWN_COMMENT} {MADE_BY} {sum}\n{rest}")?;
    if is_private {
        file.set_permissions(PermissionsExt::from_mode(0o600))?;
    }
    if !shebang.is_empty() {
        let mode = file.metadata()?.permissions().mode();
        // Whoever may read it may run it.
        file.set_permissions(PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))?;
    }
    Ok(file)
}

fn sum_of(text: &str) -> String {
    sha256(text.as_bytes())[..12].into()
}

/// The sum in a file's mark, and the file without that line.
fn without_mark(text: &str) -> Option<(&str, String)> {
    let (before, marked) = text.split_once(&format!("# {OWN_COMMENT} {MADE_BY} "))?;
    let (sum, after) = marked.split_once('\n')?;
    Some((sum, [before, after].concat()))
}

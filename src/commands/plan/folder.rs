//! The folder of `--out`. A file there is replaced only if nothing of it is lost.

use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;

use super::changes::{CargoList, Changes};
use super::losses;
use super::make::PlanFiles;
use super::start::GivenSet;
use crate::scan::imageset::{Earlier, ImageSet, OWN_COMMENT};
use crate::syntax::document::commented;
use crate::syntax::document::encoding;
use crate::syntax::document::hash::sha256;
use crate::syntax::document::text::printable;

const MADE_BY: &str = "Made by mirrorgate plan, which sees by this sum whether it was edited:";
const HAS_EDITS: &str = "it was, so it has none";
/// Follows the sum, before what was merged into the file.
const MADE_FROM: &str = "; from ";

/// What the user has given for the next plan to build on.
pub struct Merged<'m> {
    pub image_set: Option<&'m Path>,
    pub config: Option<&'m Path>,
    /// The flags that change the configuration, other than its root. Empty if there are none.
    pub config_flags: String,
}

/// The files, as they were before this plan.
pub struct PlanFolder {
    path: PathBuf,
    files: [PlanFile; 5],
}

struct PlanFile {
    path: PathBuf,
    /// The flag with which it can be merged into the next plan.
    flag: Option<&'static str>,
    /// What that flag was given, canonical.
    merged: Option<PathBuf>,
    other_flags: String,
    /// As it was before any input was read.
    earlier: Option<EarlierFile>,
}

/// A file of an earlier plan.
#[derive(PartialEq)]
struct EarlierFile {
    /// Without its mark.
    text: String,
    is_edited: bool,
    made_from: Option<String>,
}

impl PlanFolder {
    /// Refuses at once, before any long work. Call it before reading what is merged, so that no edit falls in between.
    pub fn open(path: &Path, merged: Merged<'_>) -> Result<PlanFolder> {
        ensure!(path.is_dir() || !path.exists(), "{}: it is no folder; give --out a folder", path.display());
        let files = [
            PlanFile::open(path.join("imageset.yaml"), Some("--imageset"), merged.image_set)?,
            PlanFile {
                other_flags: merged.config_flags,
                ..PlanFile::open(path.join("config.yaml"), Some("-c"), merged.config)?
            },
            PlanFile::open(path.join("extras.sh"), None, None)?,
            PlanFile::open(path.join("steps.md"), None, None)?,
            PlanFile::open(path.join("delete.yaml"), None, None)?,
        ];
        Ok(PlanFolder { path: path.into(), files })
    }

    /// `None` if there is none, or if it is merged whole.
    pub fn earlier_image_set(&self) -> Result<Option<Earlier>> {
        let file = &self.files[0];
        let earlier = file.replaced().map(|earlier| Earlier::read(&earlier.text)).transpose();
        earlier.with_context(|| format!("{}: it is no image set that plan can read; move it", file.path.display()))
    }

    /// Empty if there is none, or if it is merged whole.
    pub fn earlier_config(&self) -> &str {
        self.files[1].replaced().map_or("", |earlier| &earlier.text)
    }

    /// Empty if there is none.
    pub fn earlier_deletions(&self) -> &str {
        self.files[4].earlier_text()
    }

    /// `set` and `text` are those of `--imageset`, which may name this folder's own.
    pub fn given_set<'g>(&self, set: ImageSet, text: &'g str) -> GivenSet<'g> {
        let file = &self.files[0];
        let is_untouched_plan =
            file.is_merged_whole() && file.earlier.as_ref().is_some_and(|earlier| !earlier.is_edited);
        GivenSet { set, text, is_untouched_plan }
    }

    /// `None` if it holds no plan yet.
    pub fn changes_by(&self, plan: &PlanFiles) -> Option<Changes> {
        let [image_set, _, extras, ..] = &self.files;
        let earlier = CargoList::read(&image_set.earlier.as_ref()?.text, extras.earlier_text());
        Some(CargoList::read(&commented::write(&plan.image_set), &plan.extras).changes_since(&earlier))
    }

    /// `earlier_set` is what `earlier_image_set` has given. Returns the files' names.
    pub fn write(&self, plan: &PlanFiles, steps: String, earlier_set: Option<&Earlier>) -> Result<Vec<String>> {
        let [image_set, config, .., deletions] = &self.files;
        std::fs::create_dir_all(&self.path)
            .with_context(|| format!("{}: cannot make this folder", self.path.display()))?;
        image_set.refuse_loss(|_| losses::first_loss(&earlier_set?.users, &plan.image_set))?;
        config.refuse_loss(|old| losses::in_config(&old.text, &plan.config, old.made_from.is_some()))?;
        let mut drafts = Vec::new();
        let texts = [
            (plan.image_set_heading.clone() + &commented::write(&plan.image_set), plan.has_credentials),
            (commented::write(&plan.config), false),
            (plan.extras.clone(), false),
            (steps, false),
        ];
        let to_delete = plan.deletions.as_ref().map(|file| (commented::write(file), false));
        for (file, (text, is_private)) in self.files.iter().zip(texts.into_iter().chain(to_delete)) {
            let name = file.path.display().to_string();
            let draft = draft(&file.path, &text, &file.mark(&text), is_private);
            drafts.push((draft.with_context(|| format!("{name}: cannot write it"))?, name));
        }
        for PlanFile { path, earlier, .. } in &self.files {
            ensure!(
                EarlierFile::read(path)? == *earlier,
                "{}: it has changed while plan ran, so plan wrote nothing; run it again",
                path.display()
            );
        }
        if plan.deletions.is_none() && deletions.earlier.is_some() {
            let path = &deletions.path;
            std::fs::remove_file(path).with_context(|| format!("{}: it is out of date; remove it", path.display()))?;
        }
        drafts
            .into_iter()
            .map(|(draft, name)| draft.commit().map(|()| name.clone()).context(format!("{name}: cannot write it")))
            .collect()
    }
}

impl PlanFile {
    fn open(path: PathBuf, flag: Option<&'static str>, input: Option<&Path>) -> Result<PlanFile> {
        let earlier = EarlierFile::read(&path)?;
        let merged = input.and_then(|input| input.canonicalize().ok());
        let file = PlanFile { path, flag, merged, other_flags: String::new(), earlier };
        let keep = flag.map(|flag| format!("give it to {flag} to keep the edits, or ")).unwrap_or_default();
        ensure!(
            file.replaced().is_none_or(|earlier| !earlier.is_edited),
            "{}: it has been edited, so plan wrote nothing; {keep}move it",
            file.path.display()
        );
        Ok(file)
    }

    fn earlier_text(&self) -> &str {
        self.earlier.as_ref().map_or("", |earlier| &earlier.text)
    }

    fn is_merged_whole(&self) -> bool {
        self.merged.is_some() && self.merged == self.path.canonicalize().ok()
    }

    /// The earlier file, unless the new one is built on it.
    fn replaced(&self) -> Option<&EarlierFile> {
        self.earlier.as_ref().filter(|_| !self.is_merged_whole())
    }

    /// What has been taken out of the very file that was merged last time, the user has taken out.
    fn refuse_loss(&self, first_loss: impl FnOnce(&EarlierFile) -> Option<String>) -> Result<()> {
        let of_other_input = self.replaced().filter(|old| old.made_from.is_none() || old.made_from != self.made_from());
        let Some(lost) = of_other_input.and_then(first_loss) else { return Ok(()) };
        let path = self.path.display();
        let flag = self.flag.unwrap_or_default();
        bail!(
            "{path}: it holds what this run was not given ({lost}), so plan wrote nothing; \
             give the same {flag} and flags as last time, or {flag} {path}, or move the file to start afresh"
        )
    }

    /// The same wherever the checkout lies.
    fn made_from(&self) -> Option<String> {
        if self.is_merged_whole() {
            return self.earlier.as_ref()?.made_from.clone().filter(|_| self.other_flags.is_empty());
        }
        let input = self.merged.as_ref()?;
        let folder = self.path.parent()?.canonicalize().ok()?;
        let shared = folder.iter().zip(input).take_while(|(own, other)| own == other).count();
        let way =
            PathBuf::from_iter(folder.iter().skip(shared).map(|_| "..".as_ref()).chain(input.iter().skip(shared)));
        let flags = (!self.other_flags.is_empty()).then(|| format!(" and flags {}", sum_of(&self.other_flags)));
        Some(printable(&way.to_string_lossy()).into_owned() + &flags.unwrap_or_default())
    }

    fn mark(&self, text: &str) -> String {
        // Edits that were merged once stay protected, or the next plan would take the file for all its own.
        if self.earlier.as_ref().is_some_and(|earlier| earlier.is_edited) {
            return HAS_EDITS.into();
        }
        sum_of(text) + &self.made_from().map(|input| format!("{MADE_FROM}{input}")).unwrap_or_default()
    }
}

impl EarlierFile {
    /// `None` if there is no such file.
    fn read(path: &Path) -> Result<Option<EarlierFile>> {
        let found = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            found => found.with_context(|| format!("{}: cannot look at it; check the permissions", path.display()))?,
        };
        let bytes = found.is_file().then(|| std::fs::read(path).ok()).flatten();
        let text = bytes.and_then(|bytes| encoding::decode(bytes).ok()).map(|(text, _)| text.replace("\r\n", "\n"));
        let Some((mark, text)) = text.as_deref().and_then(without_mark) else {
            bail!(
                "{}: plan did not make this file, so it wrote nothing; move the file, or give another --out",
                path.display()
            );
        };
        let (sum, made_from) =
            mark.split_once(MADE_FROM).map_or((mark, None), |(sum, input)| (sum, Some(input.into())));
        Ok(Some(EarlierFile { is_edited: sum != sum_of(&text), text, made_from }))
    }
}

fn draft(path: &Path, text: &str, mark: &str, is_private: bool) -> std::io::Result<AtomicWriteFile> {
    // A script has to start with its shebang, and in Markdown the mark stands in a comment.
    let opening = text.split_inclusive('\n').next().filter(|line| line.starts_with("#!") || *line == "<!--\n");
    let (opening, rest) = text.split_at(opening.map_or(0, str::len));
    let mut file = AtomicWriteFile::open(path)?;
    write!(file, "{opening}# {OWN_COMMENT} {MADE_BY} {mark}\n{rest}")?;
    if is_private {
        file.set_permissions(PermissionsExt::from_mode(0o600))?;
    }
    if opening.starts_with("#!") {
        let mode = file.metadata()?.permissions().mode();
        // Whoever may read it may run it.
        file.set_permissions(PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))?;
    }
    Ok(file)
}

fn sum_of(text: &str) -> String {
    sha256(text.as_bytes())[..12].into()
}

/// What a file's mark says, and the file without that line.
fn without_mark(text: &str) -> Option<(&str, String)> {
    let (before, marked) = text.split_once(&format!("# {OWN_COMMENT} {MADE_BY} "))?;
    let (mark, after) = marked.split_once('\n')?;
    Some((mark, [before, after].concat()))
}

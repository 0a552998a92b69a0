//! The folder that kustomize builds in: numbered copies, and the way back from each to its original.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;

use crate::checkout::input::Input;
use crate::checkout::parallel::Memo;
use crate::checkout::render::limits::Copied;
use crate::checkout::render::location::Location;
use crate::checkout::render::output::Part;
use crate::checkout::render::programs::{Program, Programs};
use crate::checkout::render::scratch::{Scratch, Temporary, cannot_write, write_file};

const ORIGIN: &str = "\n    config.kubernetes.io/origin: |\n";

/// One copy of each file for all builds, which link to it. Writing a base again for each overlay would add a tenth to
/// kustomize's own time.
pub struct Pool<'p> {
    scratch: &'p Scratch,
    /// Each copy's path and size.
    files: Memo<PathBuf, Result<(PathBuf, u64), String>>,
}

impl<'p> Pool<'p> {
    pub fn new(scratch: &'p Scratch) -> Pool<'p> {
        Pool { scratch, files: Memo::default() }
    }

    fn copy_of(&self, file: &Location) -> Result<(PathBuf, u64), String> {
        self.files.get(file.path().into(), || {
            let path = self.scratch.new_path();
            let bytes = file.bytes()?;
            write_file(&path, &bytes).map(|()| (path, bytes.len() as u64))
        })
    }
}

/// The copies for one build.
pub struct Copies<'c> {
    pool: &'c Pool<'c>,
    root: Temporary,
    copied: Copied,
    /// By the name of each copy: what to call it in a message, and where objects from it come from.
    originals: HashMap<String, (String, Part)>,
}

impl<'c> Copies<'c> {
    pub fn new(pool: &'c Pool<'c>) -> Result<Copies<'c>, String> {
        Ok(Copies { pool, root: pool.scratch.temporary()?, copied: Copied::default(), originals: HashMap::new() })
    }

    /// Makes the folder for a kustomization's copy, and returns its name.
    pub fn add_folder(&mut self, original: &Location) -> Result<String, String> {
        let name = self.register(original.to_string(), original.part(String::new()));
        std::fs::create_dir(self.path(&name)).map_err(|error| cannot_write(&self.root, &error)).map(|()| name)
    }

    fn register(&mut self, shown: String, origin: Part) -> String {
        let name = format!("copy-{}", self.originals.len());
        self.originals.insert(name.clone(), (shown, origin));
        name
    }

    /// Returns its name in `folder`.
    pub fn add_file(&mut self, folder: &str, file: &Location) -> Result<String, String> {
        let (copy, size) = self.pool.copy_of(file)?;
        self.copied.add_file(size)?;
        let name = self.register(file.to_string(), file.part(String::new()));
        let link = self.path(folder).join(&name);
        std::fs::hard_link(copy, &link).map_err(|error| cannot_write(&link, &error)).map(|()| name)
    }

    /// Returns its name in `folder`.
    pub fn add_text(&mut self, folder: &str, mut part: Part) -> Result<String, String> {
        let text = std::mem::take(&mut part.text);
        let shown = part.foreign_origin.clone().or(part.file.clone().map(|file| file.name)).unwrap_or_default();
        let name = self.register(shown, Part { is_verbatim: false, ..part });
        self.write(folder, &name, text.as_bytes()).map(|()| name)
    }

    pub fn add_kustomization(&mut self, folder: &str, kustomization: &Value) -> Result<(), String> {
        self.write(folder, "kustomization.yaml", kustomization.to_string().as_bytes())
    }

    fn write(&mut self, folder: &str, name: &str, content: &[u8]) -> Result<(), String> {
        self.copied.add_file(content.len() as u64)?;
        write_file(&self.path(folder).join(name), content)
    }

    pub fn read(&self, folder: &str, name: &str) -> Result<String, String> {
        let text = Input::file(&self.path(folder).join(name)).read();
        Ok(text.map_err(|cause| self.with_original_names(&cause))?.content)
    }

    fn path(&self, folder: &str) -> PathBuf {
        self.root.join(folder)
    }

    /// What kustomize prints.
    pub fn build(&self, programs: &Programs, folder: &str) -> Result<String, String> {
        let built = programs.run(Program::Kustomize, |command| command.arg(self.path(folder)));
        built.map_err(|cause| self.with_original_names(&cause))
    }

    fn with_original_names(&self, message: &str) -> String {
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
        let restore = |word: &str| {
            let (path, after) = word.split_at(word.find(|c| !is_in_path(c)).unwrap_or(word.len()));
            [self.original_of(path).map_or(path, |(shown, _)| shown), after].concat()
        };
        let message = message.replace(&format!("{}/", self.root.display()), "");
        message.split_inclusive(|c| !is_in_path(c)).map(restore).collect()
    }

    /// `path` is such as `../copy-1/copy-2`, or `../copy-1/kustomization.yaml`.
    fn original_of(&self, path: &str) -> Option<&(String, Part)> {
        self.originals.get(path.rsplit('/').find(|name| *name != "kustomization.yaml")?)
    }

    /// The objects that a build of `folder` has printed, each with the origin that its annotation names.
    pub fn parts(&self, folder: &str, printed: &str) -> Vec<Part> {
        let part = |object: &str| {
            let origin = object.rsplit_once(ORIGIN).and_then(|(_, origin)| origin.lines().next()?.rsplit(' ').next());
            let original = origin.and_then(|path| self.original_of(path)).or_else(|| self.original_of(folder));
            Part { text: object.into(), ..original.map(|(_, part)| part.clone()).unwrap_or_default() }
        };
        // kustomize indents every line of a text, so this stands only between objects.
        printed.split_inclusive("\n---\n").map(part).collect()
    }
}

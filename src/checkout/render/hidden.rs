//! The files that a source leaves out, by rules in the form of .gitignore.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use super::globs::Dialect;

const MAX_RULES: usize = 1000;

/// A list of rules, of which the last that matches a file or a folder above it decides.
#[derive(Debug)]
pub struct HiddenFiles {
    /// The same for equal rules over one source.
    pub key: String,
    rules: Vec<HidingRule>,
    /// If there are any, all that lies outside them is hidden too.
    kept_folders: Vec<PathBuf>,
}

#[derive(Debug)]
struct HidingRule {
    pattern: GlobMatcher,
    is_for_folders: bool,
    is_exception: bool,
}

impl HiddenFiles {
    pub fn new(key: String) -> HiddenFiles {
        HiddenFiles { key, rules: Vec::new(), kept_folders: Vec::new() }
    }

    /// `folder` is where the text lies: empty, or a path with a final slash.
    pub fn add_rules(&mut self, folder: &str, text: &str) -> Result<(), String> {
        for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if self.rules.len() == MAX_RULES {
                return Err(format!("its source has over {MAX_RULES} rules for what to ignore; join them"));
            }
            let written = line.strip_prefix('!').unwrap_or(line);
            let path = written.trim_end_matches('/').replace('{', r"\{").replace('}', r"\}");
            let at_any_depth = if path.contains('/') { "" } else { "**/" };
            let pattern = [&globset::escape(folder), at_any_depth, path.trim_start_matches('/')].concat();
            self.rules.push(HidingRule {
                pattern: Dialect::DoubleStar.compile(&pattern)?,
                is_for_folders: written.ends_with('/'),
                is_exception: written != line,
            });
        }
        Ok(())
    }

    pub fn keep_only<'f>(&mut self, folders: impl Iterator<Item = &'f str>) {
        self.kept_folders.extend(folders.map(|folder| folder.trim_start_matches("./").into()));
    }

    /// `file` is its path below the root.
    pub fn hides(&self, file: &Path) -> bool {
        let matches = |rule: &&HidingRule| {
            let paths = file.ancestors().skip(usize::from(rule.is_for_folders));
            paths.take_while(|path| *path != Path::new("")).any(|path| rule.pattern.is_match(path))
        };
        let is_kept = self.kept_folders.is_empty() || self.kept_folders.iter().any(|folder| file.starts_with(folder));
        !is_kept || self.rules.iter().rfind(matches).is_some_and(|rule| !rule.is_exception)
    }
}

#[test]
fn the_last_rule_that_matches_decides() {
    let cases: [(&str, &str, &[&str], &[&str]); 5] = [
        ("", "/k/old/", &["k/old/a.yaml", "k/old/b/c.yaml"], &["k/old", "x/k/old/a.yaml", "k/older/a.yaml"]),
        ("", "*.md\ntests", &["a/b.md", "a/tests/c.yaml", "tests"], &["a/b.yaml"]),
        ("", "/*\n!/deploy\n/deploy/**/*.md", &["a.yaml", "b/a.yaml", "deploy/a.md"], &["deploy/b/a.yaml"]),
        ("", "# a\n\n{a,b}", &["{a,b}"], &["a", "# a"]),
        ("sub/", "/a.yaml\nb.yaml", &["sub/a.yaml", "sub/c/b.yaml"], &["a.yaml", "b.yaml", "sub/c/a.yaml"]),
    ];
    for (folder, rules, hidden, kept) in cases {
        let mut files = HiddenFiles::new(String::new());
        files.add_rules(folder, rules).unwrap();
        assert!(hidden.iter().all(|path| files.hides(path.as_ref())), "{rules}");
        assert!(!kept.iter().any(|path| files.hides(path.as_ref())), "{rules}");
    }
}

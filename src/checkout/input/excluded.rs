//! `--exclude`: paths below a folder that are not read.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

/// One pattern. As in .gitignore, one with no slash but at its end matches at any depth.
#[derive(Debug, Clone)]
pub struct Exclusion {
    /// As it was given.
    pub written: String,
    pattern: GlobMatcher,
}

impl Exclusion {
    pub fn parse(written: &str) -> Result<Exclusion, String> {
        let path = written.trim().trim_end_matches('/');
        let at_any_depth = if path.contains('/') { "" } else { "**/" };
        let path = path.trim_start_matches("./").trim_start_matches('/');
        if path.is_empty() || path.split('/').any(|name| matches!(name, "." | "..")) {
            return Err("write a path below the folders that you give, such as docs or 'apps/*/samples'".into());
        }
        let glob = GlobBuilder::new(&[at_any_depth, path].concat()).literal_separator(true).build();
        let glob = glob.map_err(|error| format!("{}; correct the pattern", error.kind()))?;
        Ok(Exclusion { written: written.into(), pattern: glob.compile_matcher() })
    }

    /// Also all that lies in a folder that it matches. `path` counts from the folder that was given.
    pub fn holds(&self, path: &Path) -> bool {
        path.ancestors().any(|path| path != Path::new("") && self.pattern.is_match(path))
    }
}

#[test]
fn a_pattern_holds_what_lies_below_it() {
    let cases: [(&str, &[&str], &[&str]); 5] = [
        ("docs", &["docs/a.yaml", "a/docs/b/c.yaml"], &["docs.yaml", "a/mydocs/b.yaml"]),
        ("./docs/", &["docs/a.yaml"], &["a/docs/b.yaml"]),
        ("docs/**", &["docs/a/b.yaml"], &["a/docs/b.yaml"]),
        ("*.sample.yaml", &["a.sample.yaml", "a/b.sample.yaml"], &["a.yaml"]),
        ("apps/*/test", &["apps/a/test/b.yaml"], &["apps/a/b/test/c.yaml"]),
    ];
    for (written, excluded, kept) in cases {
        let exclusion = Exclusion::parse(written).unwrap();
        assert!(excluded.iter().all(|path| exclusion.holds(path.as_ref())), "{written}");
        assert!(!kept.iter().any(|path| exclusion.holds(path.as_ref())), "{written}");
    }
    assert!(["", "/", "../a", "a["].iter().all(|written| Exclusion::parse(written).is_err()));
}

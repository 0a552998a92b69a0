//! The public names in the docs are the ones in the code.

use std::fs::read_to_string;

use crate::support::*;

#[test]
fn every_finding_code_is_documented_with_its_outcome() {
    let (page, source) =
        (read_to_string("docs/findings.md").unwrap(), read_to_string("src/engine/model/codes.rs").unwrap());
    let lines =
        source.split("codes! {").last().unwrap().lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let codes =
        lines.filter(|words| words.len() > 3 && words[1].starts_with('"') && words[0].starts_with(char::is_uppercase));
    let rows: Vec<String> =
        codes.map(|words| format!("| `{}` | {} |", words[1].trim_matches('"'), words[2].to_lowercase())).collect();
    assert_eq!(
        rows.len(),
        page.lines().filter(|line| line.starts_with("| `") && line.matches('|').count() == 4).count()
    );
    assert_has(page, &rows.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn every_metric_is_documented() {
    let server = Server::example(&[]);
    server.image("a");
    let metrics = server.admin("/metrics").1;
    let names: Vec<&str> =
        metrics.lines().filter_map(|line| line.strip_prefix("# TYPE mirrorgate_")?.split(' ').next()).collect();
    assert!(names.len() > 8);
    assert_has(read_to_string("docs/operations.md").unwrap(), &names);
}

#[test]
fn the_cores_modules_and_types_say_what_they_are_for() {
    let paths = walkdir::WalkDir::new("src/engine").into_iter().map(|entry| entry.unwrap().into_path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let file = syn::parse_file(&read_to_string(&path).unwrap()).unwrap();
        let has_doc =
            |attributes: &[syn::Attribute]| attributes.iter().any(|attribute| attribute.path().is_ident("doc"));
        assert!(has_doc(&file.attrs), "{} has no //! comment", path.display());
        for item in &file.items {
            let (visibility, name, attributes) = match item {
                syn::Item::Struct(item) => (&item.vis, &item.ident, &item.attrs),
                syn::Item::Enum(item) => (&item.vis, &item.ident, &item.attrs),
                _ => continue,
            };
            let is_private = matches!(visibility, syn::Visibility::Inherited);
            assert!(is_private || has_doc(attributes), "{name} in {} has no /// comment", path.display());
        }
    }
}

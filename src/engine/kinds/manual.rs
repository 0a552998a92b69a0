//! Writes the table of built-in kinds in docs/kinds.md.

use super::declaration::{FieldDeclaration, Holds};
use super::field_traits::Fixed;
use super::kind::Kind;
use super::registry::built_in;

const PAGE: &str = "docs/kinds.md";
const HEAD: &str = "| key | kind | fields | webhook |\n|---|---|---|---|\n";

fn as_written(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap().into()
}

/// Of further paths, only the number is given.
const MAX_PATHS: usize = 3;

fn where_fixed(field: &FieldDeclaration) -> String {
    match &field.traits.fixed {
        _ if field.holds == Holds::PodImage => "in the Pod".into(),
        Fixed::AtAdmission => as_written(field.holds),
        Fixed::In(key) => format!("in `{key}`"),
        Fixed::InGit | Fixed::ByAnotherResolver => "in Git".into(),
        Fixed::ByImageConfig | Fixed::ByContentSources => "left".into(),
    }
}

/// Each path once, with all that can become of it. Neighbours that share that are listed together.
fn fields(kind: &Kind) -> String {
    let mut paths: Vec<(&str, Vec<String>)> = Vec::new();
    for field in &kind.declared.fields {
        let known = paths.iter().position(|(path, _)| *path == field.path);
        let (_, ends) = match known {
            Some(index) => &mut paths[index],
            None => paths.push_mut((&field.path, Vec::new())),
        };
        let end = where_fixed(field);
        if !ends.contains(&end) {
            ends.push(end);
        }
    }
    let (shown, further) = paths.split_at(paths.len().min(MAX_PATHS));
    let mut lines = Vec::new();
    for alike in shown.chunk_by(|one, next| one.1 == next.1) {
        let names: Vec<String> = alike.iter().map(|(path, _)| format!("`{path}`")).collect();
        lines.push(format!("{}: {}", names.join(", "), alike[0].1.join(" or ")));
    }
    if !further.is_empty() {
        lines.push(format!("and {} more", further.len()));
    }
    if kind.traits.rules.is_some() {
        lines.push("its own rules".into());
    }
    lines.join("<br>")
}

fn webhook(kind: &Kind) -> String {
    let traits = &kind.traits;
    let outage = match (kind.declared.admit, traits.fails_closed.is_some()) {
        (false, _) => "none",
        (true, true) => "fails closed",
        (true, false) => "fails open",
    };
    match traits.rejects_only_with {
        Some(switch) => format!("{outage}, can reject with `{}`", as_written(switch)),
        None if traits.rejects => format!("{outage}, can reject"),
        None => outage.into(),
    }
}

fn key(kind: &Kind) -> String {
    let mut key = format!("`{}`", kind.declared.key);
    key.extend(kind.traits.only_with.map(|switch| format!(", with `{}`", as_written(switch))));
    if kind.traits.opt_in {
        key.push_str(", opt-in");
    }
    key
}

/// One row for kinds of one group that are handled alike.
fn row(kinds: &[&Kind]) -> String {
    let first = kinds[0];
    let keys: Vec<String> = kinds.iter().map(|kind| key(kind)).collect();
    let names: Vec<&str> = kinds.iter().map(|kind| kind.declared.kind.as_str()).collect();
    let group = if first.declared.group.is_empty() { "core" } else { &first.declared.group };
    let mut name = format!("{} ({group})", names.join(", "));
    name.extend(first.traits.name.as_ref().map(|only| format!(", named `{only}`")));
    format!("| {} | {name} | {} | {} |\n", keys.join(", "), fields(first), webhook(first))
}

fn rows() -> String {
    let kinds: Vec<&Kind> = built_in().collect();
    let traits = |kind: &Kind| (kind.declared.group.clone(), kind.traits.name.clone(), fields(kind), webhook(kind));
    kinds.chunk_by(|one, next| traits(one) == traits(next)).map(row).collect()
}

#[test]
fn the_manuals_table_is_that_of_the_declarations() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (before, rest) = page.split_once(HEAD).expect("the table's head has changed");
    let after = rest.split_inclusive('\n').skip_while(|line| line.starts_with('|'));
    let current = [before, HEAD, &rows(), &String::from_iter(after)].concat();
    if std::env::var_os("MIRRORGATE_UPDATE_GOLDEN").is_some() {
        return std::fs::write(PAGE, current).unwrap();
    }
    assert!(page == current, "{PAGE} is out of date; run MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib");
}

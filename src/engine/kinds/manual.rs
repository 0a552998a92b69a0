//! Writes the table of built-in kinds in docs/kinds.md.

use super::declaration::{FieldDeclaration, Holds};
use super::field_traits::Fixed;
use super::kind::Kind;
use super::registry::built_in;

const PAGE: &str = "docs/kinds.md";
const HEAD: &str = "| key | kind | fields | while the webhook is down | can be rejected |\n|---|---|---|---|---|\n";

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

/// Each path once, with all that can become of it.
fn paths(kind: &Kind) -> Vec<String> {
    let mut paths: Vec<(&str, Vec<String>)> = Vec::new();
    for field in &kind.declared.fields {
        let known = paths.iter().position(|(path, _)| *path == field.path);
        let (_, ends) = match known {
            Some(index) => &mut paths[index],
            None => paths.push_mut((&field.path, Vec::new())),
        };
        let end = where_fixed(field);
        ends.extend((!ends.contains(&end)).then_some(end));
    }
    let more = paths.len().checked_sub(MAX_PATHS + 1).map(|more| format!("and {} more", more + 1));
    paths.iter().take(MAX_PATHS).map(|(path, ends)| format!("`{path}`: {}", ends.join(", or "))).chain(more).collect()
}

fn row(kind: &Kind) -> String {
    let (declared, traits) = (&kind.declared, &kind.traits);
    let mut key = format!("`{}`", declared.key);
    key.extend(traits.only_with.map(|switch| format!(", with `{}`", as_written(switch))));
    key.extend(traits.opt_in.then_some(", opt-in"));
    let mut name = format!("{} ({})", declared.kind, if declared.group.is_empty() { "core" } else { &declared.group });
    name.extend(traits.name.as_ref().map(|only| format!(", named `{only}`")));
    let mut fields = paths(kind);
    let page = if kind.is_later_addition() { "fetchers.md" } else { "rules.md" };
    fields.extend(traits.rules.map(|_| format!("[its own rules]({page})")));
    let outage = match (declared.admit, traits.fails_closed.is_some()) {
        (false, _) => "not sent to the webhook",
        (true, true) => "fails closed",
        (true, false) => "fails open",
    };
    let rejected = match traits.rejects_only_with {
        Some(switch) => format!("with `{}`", as_written(switch)),
        None => if traits.rejects { "yes" } else { "no" }.into(),
    };
    format!("| {key} | {name} | {} | {outage} | {rejected} |\n", fields.join("<br>"))
}

#[test]
fn the_manuals_table_is_that_of_the_declarations() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (before, rest) = page.split_once(HEAD).expect("the table's head has changed");
    let after = rest.split_inclusive('\n').skip_while(|line| line.starts_with('|'));
    let current = [before, HEAD, &String::from_iter(built_in().map(row)), &String::from_iter(after)].concat();
    if std::env::var_os("MIRRORGATE_UPDATE_GOLDEN").is_some() {
        return std::fs::write(PAGE, current).unwrap();
    }
    assert!(page == current, "{PAGE} is out of date; run MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib");
}

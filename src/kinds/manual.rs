//! Writes the table of built-in kinds in docs/kinds.md.

use super::declaration::Holds;
use super::kind::Kind;
use super::registry::built_in;

const PAGE: &str = "docs/kinds.md";
const HEAD: &str = "| key | kind | fields | while the webhook is down | can be rejected |\n|---|---|---|---|---|\n";

fn as_written(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap().into()
}

fn row(kind: &Kind) -> String {
    let (declared, traits) = (&kind.declared, &kind.traits);
    let mut key = format!("`{}`", declared.key);
    key.extend(traits.only_with.map(|switch| format!(", with `{}`", as_written(switch))));
    let mut name = format!("{} ({})", declared.kind, if declared.group.is_empty() { "core" } else { &declared.group });
    name.extend(traits.name.as_ref().map(|only| format!(", named `{only}`")));
    let field = |path: &str, holds: Holds| format!("`{path}`: {}", as_written(holds));
    let mut fields = Vec::from_iter(declared.fields.iter().map(|declared| field(&declared.path, declared.holds)));
    fields.extend(traits.rules.map(|_| "[its own rules](rules.md)".into()));
    let outage = match (declared.admit, traits.fails_closed) {
        (false, _) => "never admitted",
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

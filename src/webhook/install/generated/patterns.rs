//! The binary's parsers as regular expressions, for Helm, which reads Go's syntax.
//!
//! They are not in `mirrorgate schema`, which was released without them. tests/suite/chart.rs compares them with the
//! parsers.

use serde_json::{Value, json};

/// The start of a URL or an image's name that holds a password or a token.
pub const CREDENTIALS: &str = r"^\s*(https?://[^/@]*@|([a-zA-Z+]+://)?[^/@:]+:[^/@][^@]*@)";
pub const ADDRESS_RANGE: &str = r"^[0-9A-Fa-f:.]+/[0-9]{1,3}$";
/// A field's path whose last part is each item of a list.
pub const ENDS_IN_A_LIST: &str = r"\[[*]?\]\s*$";

const HOST_LABEL: &str = "[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?";
const OBJECT_NAME: &str = "[a-z0-9]([a-z0-9.-]*[a-z0-9])?";

/// A registry and its path, such as quay.example:443/mirror, with no tag.
pub fn location() -> String {
    let host = format!("localhost|{HOST_LABEL}(([.]{HOST_LABEL})+(:[0-9]+)?|:[0-9]+)");
    format!(r"^\s*(docker://|https://)?({host})(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*/*\s*$")
}

/// A location, or hosts such as *.example.com.
pub fn image_source() -> String {
    format!(r"{}|^\s*[*]([.]{HOST_LABEL})+\s*$", location())
}

/// A host such as git.corp.example or *.corp.example, with no path.
pub fn reachable_host() -> String {
    let label = "[A-Za-z0-9*]([A-Za-z0-9*-]*[A-Za-z0-9*])?";
    format!(r"^\s*{label}([.]{label})*(:[0-9]+)?\s*$")
}

pub fn object_name() -> String {
    format!("^{OBJECT_NAME}$")
}

/// A name, or namespace/name.
pub fn catalog() -> String {
    format!("^({OBJECT_NAME}/)?{OBJECT_NAME}$")
}

/// A URL such as https://git.corp.example/team, with no query or placeholder.
pub fn repository() -> Value {
    let with_scheme =
        r"(?i:https?|oci|git|(git[+])?ssh)://([^\s:/@]+@)?([A-Za-z0-9.-]+|\[[^\s/]*\])(:[0-9]+)?(/[^\s?#$]*)?";
    let like_scp = r"[^\s:/@]+@[A-Za-z0-9.-]+:[^\s?#$]*";
    let like_an_image = r"(localhost|[A-Za-z0-9-]+([.][A-Za-z0-9.-]+(:[0-9]+)?|:[0-9]+))(/[^\s?#$]*)?";
    let placeholder = "[{][{]|<.*>|/__";
    json!({"pattern": format!(r"^\s*({with_scheme}|{like_scp}|{like_an_image})\s*$"), "not": {"pattern": placeholder}})
}

/// A declared field's path: it starts with a key, has at most 32 parts, and names what a writer can set.
pub fn field_path() -> Value {
    let plain_key = r"[\p{L}\p{M}\p{N}_-]+";
    // A quoted key ends at the first quote that a bracket follows.
    let quoted = |quote: char| format!(r"\[{quote}(([^{quote}]|{quote}+[^{quote}\]])+{quote}*|{quote}+){quote}\]");
    let quoted_key = format!("{}|{}", quoted('"'), quoted('\''));
    let start = r"^\s*[$]*";
    let later_part = format!(r"[.]({plain_key}|[*])|\[[*]?\]|{quoted_key}");
    let whole = format!(r"{start}([.]?{plain_key}|{quoted_key})({later_part}){{0,31}}\s*$");

    let key_named = |names: &str| format!(r#"([.]?({names})|\["({names})"\]|\['({names})'\])"#);
    let starting_with = |names: &str| json!({"pattern": format!(r"{start}{}([.\[]|\s*$)", key_named(names))});
    let annotations = format!("{start}{}{}", key_named("metadata"), key_named("annotations"));
    let one_annotation = json!({"pattern": format!("{annotations}([.]{plain_key}|{quoted_key})")});
    let refused = [
        starting_with("apiVersion|kind|status"),
        json!({"allOf": [starting_with("metadata"), {"not": one_annotation}]}),
        json!({"pattern": format!(r#"{annotations}\[["']mirrorgate[.]io/"#)}),
    ];
    json!({"pattern": whole, "not": {"anyOf": refused}})
}

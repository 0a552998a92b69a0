//! Refuses a declaration that could not work, or that would show the webhook what it must not see.

use std::sync::Arc;

use super::declaration::{Declaration, FieldDeclaration, Holds, MAX_FIELDS, MAX_KINDS};
use super::kind::Kind;
use super::path::{self, Segment};
use crate::engine::model::object::{is_dns_label, is_object_name};
use crate::engine::model::resource::SECRETS;
use crate::syntax::document::text::redact;

const MAX_SEGMENTS: usize = 32;
/// The webhook entry for mirrorgate's own ConfigMap, and the metrics' label for an unknown kind.
pub const RESERVED_KEYS: [&str; 2] = ["config", "other"];

/// Where a declaration is wrong, as a JSON pointer, and the cause with its remedy.
#[derive(Debug)]
pub struct DeclarationMistake {
    pub pointer: String,
    pub cause: String,
}

impl DeclarationMistake {
    fn new(key: &str, value: &str, cause: &str) -> DeclarationMistake {
        DeclarationMistake { pointer: format!("/{key}"), cause: format!("the {key} {:?} {cause}", redact(value)) }
    }

    pub(super) fn below(self, parent: &str) -> DeclarationMistake {
        DeclarationMistake { pointer: [parent, &self.pointer].concat(), ..self }
    }
}

fn ensure(is_fine: bool, key: &str, value: &str, cause: &str) -> Result<(), DeclarationMistake> {
    if is_fine { Ok(()) } else { Err(DeclarationMistake::new(key, value, cause)) }
}

/// `index` is the declaration's place in the configuration, and `known` are the kinds before it.
pub fn checked(index: usize, declared: &Declaration, known: &[Arc<Kind>]) -> Result<Kind, DeclarationMistake> {
    let too_many = format!("is one kind too many; declare at most {MAX_KINDS}");
    ensure(index < MAX_KINDS, "key", &declared.key, &too_many)?;
    check_names(declared, known)?;
    if !(1..=MAX_FIELDS).contains(&declared.fields.len()) {
        let cause = format!(
            "a kind has 1 to {MAX_FIELDS} fields, such as {{path: spec.image, holds: image}}; correct the list"
        );
        return Err(DeclarationMistake { pointer: "/fields".into(), cause });
    }
    check_fields(&declared.fields)?;
    Kind::new(declared.clone(), None).map_err(|cause| DeclarationMistake::new("key", &declared.key, cause))
}

pub fn check_names(declared: &Declaration, known: &[Arc<Kind>]) -> Result<(), DeclarationMistake> {
    let Declaration { key, group, kind, plural, .. } = declared;
    for (name, value) in [("group", group), ("kind", kind), ("plural", plural)] {
        ensure(!value.contains('*'), name, value, "would send everything to the webhook; name one")?;
    }
    let entry_name = key.to_ascii_lowercase();
    ensure(
        is_dns_label(&entry_name),
        "key",
        key,
        "is not a name; write up to 63 letters, digits and dashes, such as widgets",
    )?;
    let is_version = group.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_group = group.is_empty() || (is_object_name(group) && (group.contains('.') || !is_version));
    ensure(
        is_group,
        "group",
        group,
        r#"is not an API group; write one such as acme.example with no version, or "" for the core group"#,
    )?;
    let is_kind = kind.starts_with(|c: char| c.is_ascii_uppercase()) && is_dns_label(&kind.to_ascii_lowercase());
    ensure(is_kind, "kind", kind, "is not a kind; write it as the objects do, such as Widget")?;
    ensure(
        is_dns_label(plural),
        "plural",
        plural,
        "is not a resource's name; write it as `oc api-resources` does, such as widgets",
    )?;

    let secrets = "would send Secrets to the webhook, which must never see them; remove this kind";
    ensure(group != SECRETS.group || !kind.eq_ignore_ascii_case(SECRETS.kind), "kind", kind, secrets)?;
    ensure(group != SECRETS.group || plural != SECRETS.plural, "plural", plural, secrets)?;

    if let Some(other) = known.iter().find(|other| other.has_resource_of(declared)) {
        let cause = if other.is_built_in {
            format!("is built in, under the key {}; remove this declaration", other.key())
        } else {
            format!("is declared already, under the key {}; correct it, or keep one declaration", other.key())
        };
        let (name, value) = if other.declared.kind == *kind { ("kind", kind) } else { ("plural", plural) };
        return Err(DeclarationMistake::new(name, value, &cause));
    }
    ensure(
        !known.iter().any(|other| other.has_key_of(declared)) && !RESERVED_KEYS.contains(&entry_name.as_str()),
        "key",
        key,
        "is taken; choose another",
    )
}

pub fn check_fields(fields: &[FieldDeclaration]) -> Result<(), DeclarationMistake> {
    let mut earlier = Vec::new();
    let mut moving = Vec::new();
    fields.iter().enumerate().try_for_each(|(index, field)| {
        let checked = check_path(field).and_then(|path| {
            for key in field.beside.moving_keys().chain(field.secret.as_deref()) {
                let moved = (path[..path.len() - 1].to_vec(), key);
                let is_shared = path.last() == Some(&Segment::EachKey) || moving.contains(&moved);
                let cause = format!(
                    "shares {key:?} with other values, which could not all be rewritten with it; take it out of beside or secret"
                );
                ensure(!is_shared, "path", &field.path, &cause)?;
                moving.push(moved);
            }
            let place = (path, field.prefix.as_deref());
            ensure(
                !earlier.contains(&place),
                "path",
                &field.path,
                "is declared twice; keep one, or give each its prefix",
            )?;
            earlier.push(place);
            check_options(field)
        });
        checked.map_err(|mistake| mistake.below(&format!("/fields/{index}")))
    })
}

fn check_path(field: &FieldDeclaration) -> Result<Vec<Segment>, DeclarationMistake> {
    let refuse = |cause: &str| DeclarationMistake::new("path", &field.path, cause);
    let path = path::parse(&field.path).map_err(refuse)?;
    let key = |index: usize| if let Some(Segment::Key(key)) = path.get(index) { Some(key.as_str()) } else { None };
    match (key(0), key(1), key(2)) {
        _ if path.len() > MAX_SEGMENTS => Err(refuse(&format!("has more than {MAX_SEGMENTS} parts; shorten it"))),
        (None, ..) => Err(refuse("would catch every part of the object; start it with a key, such as spec")),
        (Some("apiVersion" | "kind" | "status"), ..) => {
            Err(refuse("is not the writer's to set; name a field under spec"))
        }
        (Some("metadata"), Some("annotations"), Some(name)) if !name.starts_with("mirrorgate.io/") => Ok(path),
        (Some("metadata"), ..) => Err(refuse(
            r#"is in metadata; only an annotation can be named there, as metadata.annotations["a.example/b"]"#,
        )),
        _ if path.last() == Some(&Segment::EachItem)
            && (field.beside != Default::default() || field.secret.is_some()) =>
        {
            Err(refuse("ends in a list, whose items have no keys beside them; remove beside and secret"))
        }
        _ => Ok(path),
    }
}

/// An option that its field cannot use would be ignored in silence.
fn check_options(field: &FieldDeclaration) -> Result<(), DeclarationMistake> {
    use Holds::{Catalog, CatalogImage, CatalogSelector, Chart, Git, Image, PodImage, Url};
    let beside = &field.beside;
    let options: [(&str, &Option<String>, &[Holds], &str); 8] = [
        ("prefix", &field.prefix, &[Image, PodImage, CatalogImage], "an image"),
        ("registryPrefix", &field.registry_prefix, &[Chart], "a chart"),
        ("secret", &field.secret, &[Image, Git, Chart, Url], "an image or a URL that its own client fetches"),
        ("beside/namespace", &beside.namespace, &[Catalog], "a catalog"),
        ("beside/package", &beside.package, &[Catalog, CatalogSelector], "a catalog"),
        ("beside/channel", &beside.channel, &[Catalog, CatalogSelector], "a catalog"),
        ("beside/chart", &beside.chart, &[Chart], "a chart"),
        ("beside/version", &beside.version, &[Chart, Catalog, CatalogSelector], "a chart or a catalog"),
    ];
    for (option, value, used_by, what) in options {
        let Some(value) = value else { continue };
        let cause = match option {
            _ if !used_by.contains(&field.holds) => format!("is only for a field that holds {what}; remove it"),
            "registryPrefix" if !["oci://", ""].contains(&value.as_str()) => r#"is oci:// or ""; correct it"#.into(),
            "registryPrefix" => continue,
            "secret" if !value.split('.').all(is_plain_key) => {
                "is not keys joined by dots; write it like secretRef.name".into()
            }
            _ if value.is_empty() => "is empty; remove it".into(),
            _ => continue,
        };
        return Err(DeclarationMistake {
            pointer: format!("/{option}"),
            cause: format!("{} {cause}", option.replace('/', ".")),
        });
    }
    Ok(())
}

fn is_plain_key(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
}

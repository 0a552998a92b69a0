//! Reads `built-in.yaml`.

use std::sync::Arc;

use serde_json::Value;

use super::declaration::{Declaration, FieldDeclaration};
use super::kind::Kind;
use crate::syntax::document::Node;
use crate::syntax::document::yaml::Stream;

pub fn kinds() -> Vec<Kind> {
    // Every command starts with this, so it takes the reader with the least to do.
    let file = Stream::new(include_str!("built-in.yaml")).next().expect("built-in.yaml is YAML");
    file.root.items().iter().map(Node::to_value).map(kind).collect()
}

fn kind(mut entry: Value) -> Kind {
    let traits = take_traits(&mut entry);
    let fields = std::mem::replace(&mut entry["fields"], Value::Array(Vec::new()));
    let fields = fields.as_array().into_iter().flatten().map(|entry| field(entry.clone()));
    let declared = Declaration {
        fields: fields.flat_map(one_for_each_path).collect(),
        ..serde_json::from_value(entry).expect("each built-in kind is a declaration")
    };
    Kind::new(declared, Some(traits)).expect("the paths of the built-in kinds are valid")
}

/// A field's declaration, with its `traits`.
pub fn field(mut entry: Value) -> FieldDeclaration {
    let traits = Arc::new(take_traits(&mut entry));
    FieldDeclaration { traits, ..serde_json::from_value(entry).expect("each built-in field is a declaration") }
}

fn take_traits<T: Default + serde::de::DeserializeOwned>(entry: &mut Value) -> T {
    let traits = entry.as_object_mut().and_then(|keys| keys.remove("traits"));
    traits.map_or_else(T::default, |traits| serde_json::from_value(traits).expect("the built-in traits are valid"))
}

/// `a.{b,c}` stands for `a.b` and `a.c`.
fn one_for_each_path(field: FieldDeclaration) -> Vec<FieldDeclaration> {
    let Some((before, rest)) = field.path.split_once('{') else { return vec![field] };
    let (choices, after) = rest.split_once('}').expect("each brace in a built-in path is closed");
    let with = |choice| FieldDeclaration { path: [before, choice, after].concat(), ..field.clone() };
    choices.split(',').map(with).flat_map(one_for_each_path).collect()
}

#[test]
fn serde_saphyr_reads_the_file_in_the_same_way() {
    let text = include_str!("built-in.yaml");
    assert_eq!(Stream::new(text).next().unwrap().root.to_value(), serde_saphyr::from_str::<Value>(text).unwrap());
}

//! All the kinds: the built-in ones, and after them those of a configuration.

use std::sync::{Arc, LazyLock};

use super::declaration::Declaration;
use super::kind::Kind;
use super::load;
use super::traits::Rules;
use super::validation::{self, DeclarationMistake};
use crate::engine::model::object::{group_of, name_of};
use crate::engine::model::resource::SUBSCRIPTIONS;
use crate::syntax::document::Node;

static BUILT_IN: LazyLock<Vec<Arc<Kind>>> = LazyLock::new(|| load::kinds().into_iter().map(Arc::new).collect());

pub fn built_in() -> impl Iterator<Item = &'static Kind> {
    BUILT_IN.iter().map(Arc::as_ref)
}

fn with_rules(rules: Rules) -> &'static Kind {
    built_in().find(|kind| kind.has_rules(rules)).expect("built-in.yaml names each of the rules")
}

pub fn pods() -> &'static Kind {
    with_rules(Rules::Pod)
}

pub fn subscriptions() -> &'static Kind {
    built_in().find(|kind| kind.resource() == SUBSCRIPTIONS).expect("built-in.yaml declares Subscriptions")
}

pub fn applications() -> &'static Kind {
    with_rules(Rules::Application)
}

pub fn patterns_config() -> &'static Kind {
    with_rules(Rules::PatternsConfig)
}

/// The registry. Every list of kinds in the program is a filter of it.
#[derive(Debug, Clone)]
pub struct Kinds {
    all: Vec<Arc<Kind>>,
    /// Any other kind may be one that a configuration declares that could not be loaded.
    is_incomplete: bool,
}

impl Default for Kinds {
    fn default() -> Kinds {
        Kinds { all: BUILT_IN.clone(), is_incomplete: false }
    }
}

impl Kinds {
    /// The built-in kinds and these. A mistake's pointer starts at the list of declarations.
    pub fn with_declared(declarations: &[Declaration]) -> Result<Kinds, DeclarationMistake> {
        Kinds::default().extended(declarations)
    }

    fn extended(mut self, declarations: &[Declaration]) -> Result<Kinds, DeclarationMistake> {
        let is_redeclared = |kind: &Kind| {
            declarations.iter().any(|declared| kind.has_resource_of(declared) || kind.has_key_of(declared))
        };
        self.all.retain(|kind| kind.traits.reserved || !is_redeclared(kind));
        for (index, declared) in declarations.iter().enumerate() {
            let kind = validation::checked(index, declared, &self.all);
            self.all.push(kind.map_err(|mistake| mistake.below(&format!("/{index}")))?.into());
        }
        Ok(self)
    }

    /// For a replica that has no configuration.
    pub fn incomplete() -> Kinds {
        Kinds { is_incomplete: true, ..Kinds::default() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Kind>> {
        self.all.iter()
    }

    /// Also true of a built-in kind that has given way.
    pub fn has_key(&self, key: &str) -> bool {
        self.all.iter().chain(BUILT_IN.iter()).any(|kind| kind.key() == key)
    }

    /// The built-in kinds that have given way to a declaration.
    pub fn displaced(&self) -> impl Iterator<Item = &'static Kind> {
        built_in().filter(|kind| !self.all.iter().any(|known| known.is_built_in && known.key() == kind.key()))
    }

    pub fn find(&self, group: &str, kind: &str, name: &str) -> Option<Arc<Kind>> {
        match self.all.iter().find(|known| known.resource().is(group, kind)) {
            Some(known) => known.traits.name.as_ref().is_none_or(|only| only == name).then(|| known.clone()),
            None => self.is_incomplete.then(|| Kind::undeclared(group, kind).into()),
        }
    }

    pub fn kind_of(&self, object: &Node<'_>) -> Option<Arc<Kind>> {
        self.find(group_of(object), object["kind"].text(), name_of(object))
    }
}

#[test]
fn the_built_in_kinds_pass_the_checks_that_a_users_kinds_do() {
    for (index, kind) in BUILT_IN.iter().enumerate() {
        validation::check_names(&kind.declared, &BUILT_IN[..index]).unwrap();
        // Only a built-in field can go up a level for its Secret, or share its path with another by a condition.
        for field in &kind.declared.fields {
            let secret = field.secret.as_ref().map(|path| path.replace("../", ""));
            validation::check_fields(&[super::FieldDeclaration { secret, ..field.clone() }]).unwrap();
            if let super::Fixed::In(key) = &field.traits.fixed {
                assert!(built_in().any(|later| later.key() == key && later.declared.admit), "{key} is not admitted");
            }
        }
        assert!(kind.traits.rules.is_some() || !kind.declared.fields.is_empty(), "{} decides nothing", kind.key());
    }
}

#[test]
fn a_declaration_outlives_a_later_built_in_kind_of_its_name() {
    let declared = |key: &str, kind: &str| -> Declaration {
        let fields = serde_json::json!([{"path": "spec.image", "holds": "image"}]);
        let names = serde_json::json!({"key": key, "group": "a.example", "kind": kind, "plural": kind.to_lowercase(), "fields": fields});
        serde_json::from_value(names).unwrap()
    };
    let later = [("as", "A"), ("bs", "B"), ("cs", "C")]
        .map(|(key, kind)| Kind::new(declared(key, kind), Some(Default::default())));
    let release = Kinds { all: later.map(|kind| kind.unwrap().into()).into(), is_incomplete: false };
    let kinds = release.extended(&[declared("mine", "A"), declared("bs", "D")]).unwrap();
    assert_eq!(
        Vec::from_iter(kinds.iter().map(|kind| (kind.key(), kind.is_built_in))),
        [("cs", true), ("mine", false), ("bs", false)]
    );
}

//! JSON pointers, which are kept as text since reports and annotations show them.

use json_patch::jsonptr::{Pointer, Token};

/// The pointer to the value under `key`.
pub fn child_pointer(parent: &str, key: &str) -> String {
    [parent, "/", Token::new(key).encoded()].concat()
}

/// The keys and positions along a pointer. Text that is no pointer has none.
pub fn pointer_segments(pointer: &str) -> impl Iterator<Item = String> {
    Pointer::parse(pointer).into_iter().flat_map(Pointer::tokens).map(|token| token.decoded().into_owned())
}

#[test]
fn any_key_comes_back_from_its_pointer() {
    let pointer = child_pointer(&child_pointer("", "a/~1"), "");
    assert_eq!(pointer, "/a~1~01/");
    assert_eq!(Vec::from_iter(pointer_segments(&pointer)), ["a/~1", ""]);
}

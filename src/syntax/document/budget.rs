//! A bound on work that counts what is done, not how long it takes, so that every replica and command agrees.

use super::edit::Edit;
use super::lengths::plain_length;
use super::node::Node;

/// A value in a tree, with its share of the list or map around it.
const VALUE: usize = 256;
/// A pointer is built, escaped and hashed several times. `VALUE` covers that for one of a usual length.
const USUAL_POINTER_BYTES: usize = 256;
const EXCESS_POINTER_BYTE: usize = 6;
/// An edit, however short.
const EDIT: usize = 512;

/// What is left, in units. One unit stands for about a byte of memory, or three nanoseconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Budget {
    remaining: usize,
}

/// The work was given up, since its budget ran out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OverBudget;

impl Default for Budget {
    fn default() -> Budget {
        Budget::REVIEW
    }
}

impl Budget {
    /// For one review. `scripts/bench reviews` measures the worst ways to spend it.
    pub const REVIEW: Budget = Budget::of_values(80_000);

    /// For each byte of a text that is passed on: it is copied into JSON, into base64 and into the answer.
    pub const TEXT_COPY: usize = 5;

    /// As much as it takes to read this many short values, and do nothing else.
    pub const fn of_values(count: usize) -> Budget {
        Budget { remaining: count.saturating_mul(VALUE) }
    }

    pub const fn values(self) -> usize {
        self.remaining / VALUE
    }

    /// Once this has failed, it always does.
    pub fn spend(&mut self, units: usize) -> Result<(), OverBudget> {
        self.remaining = self.remaining.saturating_sub(units);
        self.check()
    }

    pub fn check(self) -> Result<(), OverBudget> {
        if self.remaining > 0 { Ok(()) } else { Err(OverBudget) }
    }

    pub fn spend_on_values(&mut self, count: usize) -> Result<(), OverBudget> {
        self.spend(count.saturating_mul(VALUE))
    }

    /// Pays for holding a tree, and for walking it with a pointer to each value. One long key is in many pointers.
    pub fn spend_on_tree(&mut self, node: &Node<'_>, pointer_bytes: usize) -> Result<(), OverBudget> {
        let excess = pointer_bytes.saturating_sub(USUAL_POINTER_BYTES);
        self.spend(VALUE + pointer_bytes + EXCESS_POINTER_BYTE * excess + cost_of_text(node.text()))?;
        node.items().iter().try_for_each(|item| self.spend_on_tree(item, pointer_bytes + "/0".len()))?;
        node.entries().iter().try_for_each(|(key, child)| self.spend_on_tree(child, pointer_bytes + 1 + key.len()))
    }

    pub fn spend_on_edit(&mut self, edit: &Edit) -> Result<(), OverBudget> {
        let bytes = cost_of_text(&edit.pointer) + cost_of_text(edit.value.as_str().unwrap_or_default());
        self.spend(EDIT + bytes * Budget::TEXT_COPY)
    }
}

/// A character that JSON escapes takes several times as long to read, and up to six bytes to write.
fn cost_of_text(text: &str) -> usize {
    let after_plain = &text.as_bytes()[plain_length(text.as_bytes())..];
    text.len() + 6 * after_plain.iter().filter(|byte| matches!(byte, ..b' ' | b'"' | b'\\')).count()
}

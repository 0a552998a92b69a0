//! The children of the lists or maps that are being read, the innermost last.

use super::marks::Mark;

/// Fewer children than this are always copied off the stack.
const MANY: usize = 4096;

/// Collections grow on this, and not each by itself, so that a finished one has no spare room.
pub struct ChildStack<T> {
    pub values: Vec<T>,
    /// One for each value.
    pub marks: Vec<Mark>,
}

impl<T> Default for ChildStack<T> {
    fn default() -> Self {
        ChildStack { values: Vec::new(), marks: Vec::new() }
    }
}

impl<T> ChildStack<T> {
    pub fn push(&mut self, value: T, mark: Mark) {
        self.values.push(value);
        self.marks.push(mark);
    }

    /// Takes the children from this position on.
    pub fn split_off(&mut self, start: usize) -> (Vec<T>, Box<[Mark]>) {
        (take_end(&mut self.values, start), take_end(&mut self.marks, start).into_boxed_slice())
    }
}

/// A large end keeps the stack's memory, since a copy of it would double the peak.
fn take_end<T>(stack: &mut Vec<T>, start: usize) -> Vec<T> {
    if stack.len() - start < MANY.max(start) {
        return stack.drain(start..).collect();
    }
    let below = stack.drain(..start).collect();
    stack.shrink_to_fit();
    std::mem::replace(stack, below)
}

#[test]
fn an_end_of_any_size_leaves_the_rest_as_it_was() {
    for (start, length) in [(0, 0), (3, 5), (0, 2 * MANY), (3, 2 * MANY), (3 * MANY, 5 * MANY)] {
        let mut stack = Vec::from_iter(0..length);
        assert_eq!(take_end(&mut stack, start), Vec::from_iter(start..length));
        assert_eq!(stack, Vec::from_iter(0..start));
    }
}

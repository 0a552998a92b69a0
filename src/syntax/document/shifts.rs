//! Where values end up once items have been removed from their lists.

use foldhash::HashMap;

use super::edit::Edit;

/// The positions that are removed from each list, in ascending order.
pub struct Shifts<'e>(HashMap<&'e str, Vec<usize>>);

impl<'e> Shifts<'e> {
    /// The removals from one list have to come last item first.
    pub fn after(removals: &'e [Edit]) -> Shifts<'e> {
        let mut lists = HashMap::<&str, Vec<usize>>::default();
        for (list, position) in removals.iter().rev().map(Edit::split) {
            lists.entry(list).or_default().extend(position.parse::<usize>());
        }
        Shifts(lists)
    }

    /// Where a value stands after the removals; `None` if it goes with one of them.
    pub fn new_pointer(&self, pointer: &str) -> Option<String> {
        let mut shifted = String::new();
        let mut parent_end = 0;
        for segment in pointer.split('/').skip(1) {
            let segment_now = match (self.0.get(&pointer[..parent_end]), segment.parse::<usize>()) {
                (Some(removed), Ok(position)) => (position - removed.binary_search(&position).err()?).to_string(),
                _ => segment.into(),
            };
            shifted.extend(["/", &segment_now]);
            parent_end += 1 + segment.len();
        }
        Some(shifted)
    }
}

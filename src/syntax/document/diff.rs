//! A unified diff of changes whose places are known. A diff algorithm would take quadratic time to find them again.

use std::fmt::Write;
use std::ops::Range;

use super::splice::{TextChange, applied};

/// Old lines, by their indexes, and the lines that take their place.
struct Replacement {
    old: Range<usize>,
    new: Vec<String>,
}

/// The hunks, without the two lines that name the file. `changes` are in order, and do not overlap.
pub fn hunks(text: &str, changes: &[TextChange], context_lines: usize) -> String {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let replacements = replacements(text, &lines, changes);
    // Room that is not used costs no memory, and growing would copy all of it.
    let mut diff = String::with_capacity(3 * text.len());
    let mut lines_added = 0;
    let mut lines_removed = 0;
    for hunk in replacements.chunk_by(|earlier, later| later.old.start - earlier.old.end <= 2 * context_lines) {
        let start = hunk[0].old.start.saturating_sub(context_lines);
        let end = lines.len().min(hunk[hunk.len() - 1].old.end + context_lines);
        let new_start = start + lines_added - lines_removed;
        lines_added += hunk.iter().map(|replacement| replacement.new.len()).sum::<usize>();
        lines_removed += hunk.iter().map(|replacement| replacement.old.len()).sum::<usize>();
        // Writing to a String cannot fail.
        let _ = writeln!(diff, "@@ -{} +{} @@", span(start..end), span(new_start..end + lines_added - lines_removed));
        let mut written = start;
        for replacement in hunk {
            write_lines(&mut diff, ' ', &lines[written..replacement.old.start]);
            write_lines(&mut diff, '-', &lines[replacement.old.clone()]);
            write_lines(&mut diff, '+', &replacement.new);
            written = replacement.old.end;
        }
        write_lines(&mut diff, ' ', &lines[written..end]);
    }
    diff
}

fn replacements(text: &str, lines: &[&str], changes: &[TextChange]) -> Vec<Replacement> {
    let starts: Vec<usize> = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let line_at = |offset: usize| starts.partition_point(|start| *start <= offset) - 1;
    let mut all = Vec::new();
    for group in changes.chunk_by(|earlier, later| line_at(earlier.bytes.end) == line_at(later.bytes.start)) {
        let first = line_at(group[0].bytes.start);
        let last = line_at(group[group.len() - 1].bytes.end);
        let new_text = applied(text, starts[first]..starts.get(last + 1).copied().unwrap_or(text.len()), group);
        let old = &lines[first..lines.len().min(last + 1)];
        let new = Vec::from_iter(new_text.split_inclusive('\n'));
        if old.len() == new.len() {
            // A block of text is one change, though most of its lines stay.
            for index in (0..old.len()).filter(|&index| old[index] != new[index]) {
                add(&mut all, first + index..first + index + 1, &new[index..=index]);
            }
        } else {
            let before = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
            let ends = old[before..].iter().rev().zip(new[before..].iter().rev());
            let after = ends.take_while(|(old, new)| old == new).count();
            add(&mut all, first + before..first + old.len() - after, &new[before..new.len() - after]);
        }
    }
    all
}

fn add(all: &mut Vec<Replacement>, old: Range<usize>, new: &[&str]) {
    let new = new.iter().map(|line| (*line).to_owned());
    match all.last_mut().filter(|last| last.old.end == old.start) {
        Some(last) => {
            last.old.end = old.end;
            last.new.extend(new);
        }
        None => all.push(Replacement { old, new: new.collect() }),
    }
}

/// Lines count from one. An empty span is named by the line before it.
fn span(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn write_lines(diff: &mut String, sign: char, lines: &[impl AsRef<str>]) {
    for line in lines.iter().map(AsRef::as_ref) {
        diff.push(sign);
        diff.extend([line, if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }]);
    }
}

#[test]
fn another_implementation_applies_the_hunks() {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    // Each piece is text that stays, text that goes, and text that comes.
    let pieces = prop::collection::vec(("[ab\n]{0,24}", "[ab\n]{0,3}", "[ac\n]{0,3}"), 1..6);
    let config = Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let applies = |(pieces, context_lines): (Vec<(String, String, String)>, usize)| {
        let mut old = String::new();
        let mut new = String::new();
        let mut changes = Vec::new();
        for (kept, removed, added) in pieces {
            old += &kept;
            changes.push(TextChange { bytes: old.len()..old.len() + removed.len(), text: added.clone() });
            old += &removed;
            new += &(kept + &added);
        }
        let diff = format!("--- a\n+++ a\n{}", hunks(&old, &changes, context_lines));
        prop_assert_eq!(diffy::apply(&old, &diffy::Patch::from_str(&diff).unwrap()).unwrap(), new);
        Ok(())
    };
    TestRunner::new(config).run(&(pieces, 1..4_usize), applies).unwrap();
}

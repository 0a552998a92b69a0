//! What blocks, and what mends it. The text, the page and the exit status of `check`, `audit` and `doctor` all go by this.

use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::{HashMap, HashMapExt};

use super::remedy::Remedy;
use crate::syntax::document::text::counted;

pub const MIRROR_UNCHECKED: &str = "What the mirror holds was not checked.";

/// How much something matters, the worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Weight {
    Fails,
    /// It will not work in the gap, but fails no gate unless that is asked for.
    Blocks,
    NotLookedAt,
    Remark,
    /// The webhook sees to it.
    Routine,
    Fine,
}

impl Weight {
    /// Whether the exit status is 1.
    pub fn fails(self) -> bool {
        matches!(self, Weight::Fails | Weight::NotLookedAt)
    }

    /// Whether it stands in the way of "Ready".
    pub fn blocks(self) -> bool {
        self <= Weight::NotLookedAt
    }
}

/// What results have in common if one thing mends them all.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TaskCause {
    pub weight: Weight,
    /// Such as "denied" or "warn".
    pub label: &'static str,
    /// May be empty.
    pub text: String,
    /// A finding's code, or a check's name.
    pub code: &'static str,
    pub remedy: Remedy,
}

/// One cause, and all that has it.
#[derive(Debug)]
pub struct Task {
    /// Stays the same when the tasks are sorted.
    pub id: usize,
    pub cause: TaskCause,
    pub count: usize,
    pub subjects: Vec<TaskSubject>,
}

/// One reference, or one message of `doctor`.
#[derive(Debug)]
pub struct TaskSubject {
    /// Its title, and then any notes.
    pub lines: Rc<[String]>,
    pub count: usize,
    /// The first few, each with its count.
    pub places: Vec<(String, usize)>,
}

/// Gathers results as they go by.
pub struct Tasks {
    all: Vec<Task>,
    by_cause: HashMap<TaskCause, usize>,
    by_subject: HashMap<(usize, Rc<[String]>), usize>,
    max_places: usize,
}

impl Tasks {
    pub fn new(max_places: usize) -> Tasks {
        Tasks { all: Vec::new(), by_cause: HashMap::new(), by_subject: HashMap::new(), max_places }
    }

    /// Adds `count` results in one place, and returns the id of their task.
    pub fn add(&mut self, cause: TaskCause, lines: Vec<String>, count: usize, place: impl FnOnce() -> String) -> usize {
        let id = *self.by_cause.entry(cause).or_insert_with_key(|cause| {
            self.all.push(Task { id: self.all.len(), cause: cause.clone(), count: 0, subjects: Vec::new() });
            self.all.len() - 1
        });
        let task = &mut self.all[id];
        task.count += count;
        let index = *self.by_subject.entry((id, lines.into())).or_insert_with_key(|(_, lines)| {
            task.subjects.push(TaskSubject { lines: lines.clone(), count: 0, places: Vec::with_capacity(1) });
            task.subjects.len() - 1
        });
        let subject = &mut task.subjects[index];
        subject.count += count;
        if subject.places.len() < self.max_places {
            match (place(), subject.places.last_mut()) {
                (place, Some((last, same))) if *last == place => *same += count,
                (place, _) => subject.places.push((place, count)),
            }
        }
        id
    }

    /// The worst first, and of those the most frequent.
    pub fn into_sorted(mut self) -> Vec<Task> {
        self.all.sort_by_key(|task| (task.cause.weight, Reverse(task.count)));
        self.all
    }
}

/// The verdict.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Readiness {
    Ready,
    /// All would be well, if the webhook were enforcing.
    ReadyToEnforce,
    /// Nothing that was looked at is in the way, but not all was.
    NotFullyChecked,
    NotReady,
}

impl Readiness {
    /// `is_whole` says that nothing but the tasks tells of what was not looked at.
    pub fn of(tasks: &[Task], is_whole: bool) -> Readiness {
        match tasks.iter().map(|task| task.cause.weight).min() {
            Some(Weight::Fails | Weight::Blocks) => Readiness::NotReady,
            Some(Weight::NotLookedAt) => Readiness::NotFullyChecked,
            _ if is_whole => Readiness::Ready,
            _ => Readiness::NotFullyChecked,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Readiness::Ready => "Ready",
            Readiness::ReadyToEnforce => "Ready to enforce",
            Readiness::NotFullyChecked => "Not fully checked",
            Readiness::NotReady => "Not ready",
        }
    }
}

/// All that a report says to people, in the terminal or on the page.
pub struct Assessment {
    pub readiness: Readiness,
    /// Sorted.
    pub tasks: Vec<Task>,
    /// What could not be read.
    pub gaps: Vec<String>,
    /// What the verdict does not speak for.
    pub caveats: Vec<String>,
    /// What to run if the first blocker has no command, and why.
    pub otherwise_next: Option<(&'static str, String)>,
}

impl Assessment {
    pub fn blockers(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| task.cause.weight.blocks())
    }

    /// Such as "10 results to mend, with 2 causes". Empty if none does.
    pub fn extent(&self) -> String {
        let (causes, results) = (self.blockers().count(), self.blockers().map(|task| task.count).sum());
        if causes == 0 {
            String::new()
        } else {
            format!("{} to mend, with {}", counted(results, "result"), counted(causes, "cause"))
        }
    }

    /// A command, and the words that lead to it.
    pub fn next(&self) -> Option<(&str, &str)> {
        // A later blocker's command may not work until the first is mended.
        let first = self.blockers().next().map(|task| &task.cause.remedy).filter(|remedy| remedy.before.is_empty());
        let own = first.and_then(|remedy| Some(("Next, run", remedy.command.as_deref()?)));
        own.or(self.otherwise_next.as_ref().map(|(words, command)| (*words, command.as_str())))
    }
}

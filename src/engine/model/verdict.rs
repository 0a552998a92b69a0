//! What a rule says of one reference, and the named steps by which that can change.

use std::borrow::Cow;

use thin_vec::ThinVec;

use super::codes::Code;
use super::outcome::Outcome;
use super::steps::{Question, Step, Steps};

/// A warning that does not change the outcome.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    CatalogNotReady(String),
    /// An installed operator gets another catalog, and may upgrade.
    OperatorMoves(String),
    /// The new value is not right by itself, so `rewrite` does not write it for the user.
    NeedsMore(String),
    Other(String),
}

impl Note {
    pub fn beside_credentials(key: &str) -> Note {
        Note::NeedsMore(format!("the {key} beside it may be for the old host; if so, change that too"))
    }

    pub fn text(&self) -> &str {
        let (Note::CatalogNotReady(text) | Note::OperatorMoves(text) | Note::NeedsMore(text) | Note::Other(text)) =
            self;
        text
    }
}

/// A second value, which has to be written together with the new reference.
#[derive(Debug, Clone, PartialEq)]
pub enum Companion {
    /// That of the new catalog. A ClusterCatalog's is empty.
    CatalogNamespace(String),
    /// A rule has renamed the chart.
    ChartName(String),
}

/// A rule's answer, before it is tied to a field.
///
/// The code gives the outcome. After that, both change only through the methods in the second `impl` block,
/// and `steps` shows why. Some commands hold one for every reference, so what most lack takes only a pointer.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    code: Code,
    outcome: Outcome,
    must_change: bool,
    steps: Vec<Step>,
    /// The new value, or for an uncovered reference the one to write by hand.
    pub to: Option<String>,
    pub companion: Option<Box<Companion>>,
    pub message: Cow<'static, str>,
    pub notes: ThinVec<Note>,
    /// For an image that could have been rewritten, but is left to the node: the names that the node tries.
    pub node_pulls: ThinVec<String>,
    /// With the code `catalog-missing`: the namespace in which creating that catalog would mend it.
    pub lacks_catalog_in: Option<Box<str>>,
    /// With the code `host-unknown`: that host, in canonical form.
    pub unknown_host: Option<Box<str>>,
    /// Nothing maps it, and its host is more likely inside the gap than outside. So nothing is mirrored from it.
    pub is_at_private_address: bool,
    /// What it has cost beyond the usual, in units of a budget. Its finding pays for that.
    pub extra_cost: usize,
}

impl Verdict {
    pub fn new(code: Code) -> Verdict {
        Verdict {
            code,
            outcome: code.outcome(),
            must_change: false,
            steps: Vec::new(),
            to: None,
            companion: None,
            message: code.text().into(),
            notes: ThinVec::new(),
            node_pulls: ThinVec::new(),
            lacks_catalog_in: None,
            unknown_host: None,
            is_at_private_address: false,
            extra_cost: 0,
        }
    }

    pub fn with_target(code: Code, to: String) -> Verdict {
        Verdict { to: Some(to), ..Verdict::new(code) }
    }

    /// Runs a rule, and keeps the questions that it has asked.
    pub fn reached_by(rule: impl FnOnce(&mut Steps) -> Verdict) -> Verdict {
        let mut asked = Steps::new();
        let mut verdict = rule(&mut asked);
        let mut steps = asked.into_vec();
        steps.append(&mut verdict.steps);
        Verdict { steps, ..verdict }
    }

    pub fn with_message(self, mut message: String) -> Verdict {
        message.shrink_to_fit();
        Verdict { message: message.into(), ..self }
    }

    pub fn with_note(mut self, note: String) -> Verdict {
        self.notes.push(Note::Other(note));
        self
    }

    /// Gives the new value the spelling of its field.
    pub fn spelled(self, spell: impl FnOnce(String) -> String) -> Verdict {
        Verdict { to: self.to.map(spell), ..self }
    }

    pub fn code(&self) -> Code {
        self.code
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Whether the value cannot work, so that `/validate` rejects it if the patch was not made.
    pub fn must_change(&self) -> bool {
        self.must_change
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The value to write, if the webhook writes one.
    pub fn rewrite(&self) -> Option<&str> {
        self.to.as_deref().filter(|_| self.outcome == Outcome::Rewritten)
    }

    /// The namespace of the catalog that a rewrite names.
    pub fn new_catalog_namespace(&self) -> Option<&str> {
        match self.companion.as_deref() {
            Some(Companion::CatalogNamespace(namespace)) if self.outcome == Outcome::Rewritten => Some(namespace),
            _ => None,
        }
    }

    /// The name that a rewrite gives the chart, if that is a new one.
    pub fn new_chart_name(&self) -> Option<&str> {
        match self.companion.as_deref() {
            Some(Companion::ChartName(name)) if self.outcome == Outcome::Rewritten => Some(name),
            _ => None,
        }
    }
}

/// The steps that change a verdict.
impl Verdict {
    /// Another verdict takes this one's place, since the answer to `question` is yes.
    pub fn overruled(self, question: Question, by: Verdict) -> Verdict {
        self.after_yes(question).followed_by(by)
    }

    /// The new value was decided in its turn, and that verdict stands.
    pub fn followed_by(mut self, mut next: Verdict) -> Verdict {
        self.steps.append(&mut next.steps);
        Verdict { steps: self.steps, extra_cost: self.extra_cost + next.extra_cost, ..next }
    }

    /// Nothing may change the reference here, for the reason that `code` names. One that would get no change
    /// anywhere keeps its verdict.
    pub fn left_alone(mut self, code: Code) -> Verdict {
        if self.outcome == Outcome::Unchanged || self.code.lacks_evidence() {
            return self;
        }
        let question = match code {
            Code::ImageSigned => Question::SignaturePolicy,
            Code::ImageRestored => Question::RewriteFailed,
            Code::SystemPod => Question::SystemNamespace,
            Code::ComparedPod | Code::OwnerCompares => Question::OwnerCompares,
            _ => Question::CannotChangeHere,
        };
        let left =
            Verdict { to: self.to.take(), is_at_private_address: self.is_at_private_address, ..Verdict::new(code) };
        self.overruled(question, left)
    }

    /// It points outside and holds a placeholder, so the webhook decides it once that is filled in.
    pub fn awaiting_its_value(self) -> Verdict {
        Verdict { outcome: Outcome::Deferred, ..self }
            .with_message("it points outside, and is decided once its placeholder is filled in".into())
    }

    /// As `left_alone`, but only for a rewrite: a denial stands.
    pub fn rewrite_left_alone(self, code: Code) -> Verdict {
        if self.outcome == Outcome::Rewritten { self.left_alone(code) } else { self }
    }

    /// The webhook does not make this rewrite, though `rewrite` does.
    pub fn fixed_only_in_git(mut self, code: Code) -> Verdict {
        let notes = std::mem::take(&mut self.notes);
        Verdict { notes, ..self.rewrite_left_alone(code) }
    }

    /// The reference stands in a template, so its rewrite is made in what is born from that.
    pub fn deferred(self) -> Verdict {
        match self.outcome {
            Outcome::Rewritten => Verdict { outcome: Outcome::Deferred, ..self.after_yes(Question::ChangedLater) },
            _ => self,
        }
    }

    /// The image keeps its name, and needs no other, since the node finds it under these.
    pub fn found_by_node(self, node_pulls: Vec<String>) -> Verdict {
        let node_pulls = node_pulls.into();
        Verdict { outcome: Outcome::Unchanged, to: None, node_pulls, ..self.after_yes(Question::FoundByNode) }
    }

    /// The reference is known not to work, and nothing will replace it.
    pub fn stranded(self) -> Verdict {
        Verdict { outcome: Outcome::Uncovered, ..self }
    }

    /// The value as it was sent cannot work, so an object that escapes the rewrite is rejected.
    pub fn insisting_on_rewrite(self) -> Verdict {
        Verdict { must_change: self.outcome == Outcome::Rewritten, ..self }
    }

    /// `images.requireMirror` rejects the object, for the reason that this verdict gives.
    pub fn denied_by_require_mirror(self) -> Verdict {
        let message = format!("images.requireMirror is set, and {}", self.message).into();
        Verdict { outcome: Outcome::Denied, message, ..self.after_yes(Question::MirrorRequired) }
    }

    /// The reference is still reported, but is no reason to reject, since the answer to `question` is yes.
    pub fn without_rejection(self, question: Question) -> Verdict {
        match self.outcome {
            Outcome::Denied => Verdict { outcome: Outcome::Uncovered, must_change: false, ..self.after_yes(question) },
            _ => Verdict { must_change: false, ..self },
        }
    }

    fn after_yes(mut self, question: Question) -> Verdict {
        self.steps.push(Step { question, is_yes: true });
        self
    }
}
